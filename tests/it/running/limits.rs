//! Every verdict from a real program, and each limit over the whole process tree.

use super::{c_program, ok_scene, places};
use crate::scene::{BINARY, Ran, Scene, installed};

fn judge_c(body: &str, flags: &str) -> Option<Ran> {
    installed(&["gcc"])
        .then(|| ok_scene().write("main.c", c_program(body)).json(&format!("judge main.c {flags}")))
}

const TOUCH_200_MIB: &str =
    "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) p[i] = 1;";

#[test]
fn each_verdict_comes_out_the_same_at_every_level() {
    if !installed(&["gcc"]) {
        return;
    }
    let body = r#"switch (getchar()) {
        case 'a': puts("ok"); break;
        case 'w': puts("no"); break;
        case 't': puts("no"); fflush(stdout); for (volatile int i = 0;; i++);
        case 's': sleep(60); break;
        case 'm': for (int i = 0; i < 1000; i++) { volatile char *p = malloc(1 << 20); for (int j = 0; j < 1 << 20; j += 4096) p[j] = 1; } break;
        case 'o': for (;;) puts("a line that goes on and on and on and on and on and on and on and on");
        case 'r': abort();
        case 'x': puts("ok"); return 3;
    }"#;
    for place in places::everywhere() {
        let scene = Scene::new();
        scene.write("main.c", c_program(body)).write(
            "spec.yaml",
            "limits: { time: 300ms, wall: 500ms, memory: 16MiB, output: 1MiB }",
        );
        for (number, input) in "awtsmorx".chars().enumerate() {
            scene.case(&number.to_string(), input.to_string(), "ok");
        }
        let ran = place.run(&scene, "judge main.c --json - -j 1").exits(1).verdicts(&["WA"]);
        let cases = ran
            .case_verdicts(&["AC", "WA", "TLE", "TLE", "MLE", "OLE", "RE", "RE"])
            .report()["results"][0]["cases"]
            .take();
        assert_eq!((&cases[6]["signal"], &cases[7]["exit_code"]), (&6.into(), &3.into()));
    }
}

#[test]
fn a_crash_shows_its_signal_and_the_end_of_stderr() {
    let Some(ran) =
        judge_c(r#"for (int i = 0; i < 99999; i++) fprintf(stderr, "step %d\n", i); abort();"#, "")
    else {
        return;
    };
    ran.exits(1).verdicts(&["RE"]).says("SIGABRT").says("step 99998").never_says("step 500\n");
}

#[test]
fn a_compile_error_shows_the_compilers_message() {
    let Some(ran) = judge_c("no_such_name;", "") else { return };
    ran.exits(1)
        .verdicts(&["CE"])
        .case_verdicts(&["SKIP"])
        .says("main.c:14:1")
        .says("no_such_name");
}

#[test]
fn a_failing_reference_is_je_and_a_case_with_no_answer_is_unchecked() {
    let scene = Scene::new();
    scene.write("1.in", "1\n").script("reference", "#!/bin/sh\necho broken >&2; exit 4");
    scene.json("judge --cmd cat").exits(2).verdicts(&["UNCHECKED"]);
    scene
        .json("judge --cmd cat --reference reference")
        .exits(3)
        .verdicts(&["JE"])
        .says("exited with code 4")
        .says("broken");
}

#[test]
fn an_endless_loop_meets_the_default_limit() {
    let Some(ran) = judge_c("for (volatile int i = 0;; i++);", "") else { return };
    ran.verdicts(&["TLE"]).says("used more than 2 s of CPU time");
}

#[test]
fn a_broken_limit_outranks_a_crash_and_an_ignored_signal() {
    let flood = "signal(SIGXFSZ, SIG_IGN); static char b[1 << 20]; for (int i = 0; i < 65; i++) write(1, b, sizeof b);";
    let Some(ran) = judge_c(flood, "") else { return };
    assert!(ran.verdicts(&["OLE"]).stderr.len() < 4000);
    judge_c(&format!("{TOUCH_200_MIB} abort();"), "--memory 100MiB").unwrap().verdicts(&["MLE"]);
}

#[test]
fn memory_is_the_sum_over_all_processes_with_shared_pages_counted_once() {
    let Some(ran) = judge_c(&format!("fork(); {TOUCH_200_MIB} sleep(4);"), "--time 5s") else {
        return;
    };
    ran.verdicts(&["MLE"]);
    let shared = format!(
        r#"{TOUCH_200_MIB} if (!fork()) _exit(usleep(200000)); wait(0); system("true"); puts("ok");"#
    );
    judge_c(&shared, "").unwrap().verdicts(&["AC"]);
}

#[test]
fn cpu_time_is_the_sum_over_threads_and_children_even_hidden_ones() {
    let hidden = r#"signal(SIGCHLD, SIG_IGN);
        for (int i = 0; i < 8; i++) { if (!fork()) { while (clock() < CLOCKS_PER_SEC / 10); _exit(0); } wait(0); }
        puts("ok");"#;
    let Some(ran) = judge_c(hidden, "--time 400ms") else { return };
    ran.verdicts(&["TLE"]).says("of CPU time");
}

#[test]
fn the_stack_is_as_large_as_memory_allows() {
    if !installed(&["gcc", "javac", "node", "ruby"]) {
        return;
    }
    let scene = ok_scene();
    scene.write("deep.c", "#include <stdio.h>\nint f(int n) { volatile char a[100]; a[0] = 1; return n ? f(n - 1) * a[0] : 1; }\nint main() { volatile char a[20 << 20]; a[0] = 1; if (f(1000000) == a[0]) puts(\"ok\"); }");
    scene.write("Deep.java", "class Deep { static int f(int n) { return n == 0 ? 0 : 1 + f(n - 1); } public static void main(String[] a) { if (f(1000000) > 0) System.out.println(\"ok\"); } }");
    scene
        .write("deep.js", "const f = n => n ? 1 + f(n - 1) : 0; if (f(1000000)) console.log('ok')");
    scene.write("deep.rb", "def f(n)\n  n > 0 ? f(n - 1) : 'ok'\nend\nputs f(500000)");
    scene.json("judge deep.c Deep.java deep.js deep.rb --time 10s").verdicts(&["AC"; 4]);
}

#[test]
#[cfg(target_os = "linux")]
fn low_hard_limits_are_used_as_they_are_with_a_warning() {
    let scene = ok_scene();
    let script = "ulimit -s 4096; ulimit -n 200; ulimit -t 100; exec \"$0\" judge --cmd 'echo ok'";
    Ran::from(scene.program("sh").args(["-c", script, BINARY]).output().unwrap())
        .exits(0)
        .says("the stack is limited to 4 MiB");
}

#[test]
fn runtimes_start_under_a_small_limit_and_their_own_refusals_are_mle() {
    if !installed(&["javac", "node", "go"]) {
        return;
    }
    let scene = Scene::new();
    scene.case("1", "1", "1").case("2", "200", "200");
    scene.write("M.java", "public class M { public static void main(String[] a) { System.out.println(new byte[new java.util.Scanner(System.in).nextInt() << 20].length >> 20); } }");
    scene.write(
        "m.js",
        "console.log(Buffer.alloc(require('fs').readFileSync(0, 'utf8') << 20, 1).length >> 20)",
    );
    scene.write("m.go", "package main\nimport (\"bytes\"; \"fmt\")\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(len(bytes.Repeat([]byte{1}, n<<20)) >> 20) }");
    for solution in ["M.java", "m.js", "m.go"] {
        scene
            .json(&format!("judge {solution} --memory 64MiB --time 10s"))
            .case_verdicts(&["AC", "MLE"]);
        scene.json(&format!("judge {solution} --time 10s")).case_verdicts(&["AC", "AC"]);
    }
}

#[test]
fn large_data_flows_and_input_with_no_last_newline_ends() {
    let scene = Scene::new();
    let large = "0123456789 abcdefghi\r\n".repeat(500_000);
    scene.case("large", &large, &large).case("open", "5", "5\n");
    scene.json("judge --cmd cat --compare lines").case_verdicts(&["AC", "AC"]);
    scene.json("judge --cmd 'grep -c i$' --case large").says("got `500000`");
}

#[test]
fn a_tle_that_shared_the_machine_is_run_again_alone() {
    // Without a sandbox the runs can meet: each is slow only the first time.
    let scene = Scene::new();
    scene
        .write("spec.yaml", "limits: { time: 200ms, wall: 500ms }")
        .case("1", "a", "ok")
        .case("2", "b", "ok");
    scene.script(
        "main",
        format!("#!/bin/sh\nread name; mkdir {:?}/$name && sleep 30; echo ok", scene.path("")),
    );
    scene.json("judge main -j 2 --sandbox none").case_verdicts(&["AC", "AC"]);
    scene
        .case("1", "c", "ok")
        .case("2", "d", "ok")
        .json("judge main -j 1 --sandbox none")
        .case_verdicts(&["TLE", "TLE"]);
}

#[test]
fn fail_fast_gives_the_same_report_with_any_number_of_jobs() {
    let scene = Scene::new();
    for (number, input) in ["ok", "slow", "no", "ok"].iter().enumerate() {
        scene.case(&number.to_string(), input, "ok");
    }
    scene.script("main", "#!/bin/sh\nread word; [ $word = slow ] && sleep 0.3; echo $word");
    for jobs in [1, 4] {
        scene
            .json(&format!("judge main --fail-fast -j {jobs}"))
            .exits(1)
            .case_verdicts(&["AC", "WA", "SKIP", "SKIP"]);
    }
}

#[test]
fn no_output_is_lost_when_two_processes_print_at_once() {
    if installed(&["gcc"]) {
        let scene = Scene::new();
        let body = r#"int child = fork(); for (int i = 0; i < 50000; i++) write(1, "a\n", 2); if (child) wait(0);"#;
        scene.case("1", "", "a\n".repeat(100_000)).write("main.c", c_program(body));
        scene.json("judge main.c --time 10s").verdicts(&["AC"]);
    }
}
