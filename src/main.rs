//! The `tribunal` command.

fn main() -> std::process::ExitCode {
    tribunal::run_command_line()
}
