//! Reports from real runs, and what GitHub is told.

use super::{SLIPS, workspace};
use crate::scene::{BINARY, CHECKOUT, Scene};

/// A failing solution whose name and output would each be markup or a command.
pub fn hostile() -> Scene {
    let scene = workspace("");
    let output = r"</script><img src=x onerror=document.title=1>]]> ```\n::error::evil\n##[group]evil\033[2J\n";
    let solution = format!("printf '{output}'; printf '{output}' >&2\n");
    scene.write("problems/double/solutions/<b>|`\n::error::evil ##[group]\x1b[2J.sh", solution);
    scene
}

#[test]
fn a_saved_report_gives_the_same_files_as_the_run() {
    let scene = workspace("");
    scene.write("problems/double/solutions/wrong.sh", SLIPS);
    let files = |name| {
        format!("--json {name}.json --junit {name}.xml --html {name}.html --markdown {name}.md")
    };
    for command in ["verify", "judge problems/double/solutions/wrong.sh"] {
        let run = scene.run(&format!("{command} {}", files("run"))).exits(1);
        let again = scene.run(&format!("report run.json {}", files("again"))).exits(1);
        assert_eq!(run.stdout, again.stdout);
        for kind in ["json", "xml", "html", "md"] {
            assert_eq!(scene.read(&format!("run.{kind}")), scene.read(&format!("again.{kind}")));
        }
    }
}

#[test]
fn in_junit_an_expected_failure_passes() {
    let scene = workspace("expect: {solutions/wrong.sh: WA}");
    scene.write("problems/double/solutions/wrong.sh", SLIPS);
    scene.write("problems/double/solutions/broken.sh", SLIPS);
    let xml = scene.run("verify --junit -").exits(1).stdout;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failed = document.descendants().filter(|node| node.has_tag_name("failure"));
    let names: Vec<_> = failed.filter_map(|node| node.parent()?.attribute("name")).collect();
    assert_eq!(names, ["solutions/broken.sh"]);
    assert_eq!(document.root_element().attribute("tests"), Some("3"));
}

#[test]
fn github_gets_annotations_and_a_summary_with_no_flag() {
    let scene = workspace("");
    scene.write("problems/double/solutions/wrong.sh", SLIPS);
    scene.run("verify").exits(1).never_says("::error");
    let (summary, checkout) = (scene.path("summary.md"), scene.outside(""));
    let scene = scene
        .with_env("GITHUB_ACTIONS", "true")
        .with_env("GITHUB_STEP_SUMMARY", summary.to_str().unwrap())
        .with_env("GITHUB_WORKSPACE", checkout.to_str().unwrap());
    scene.write("summary.md", "earlier\n");
    scene.run("verify").exits(1).says("\n::error file=problem/problems/double/solutions/wrong.sh,");
    assert!(scene.read("summary.md").starts_with("earlier\n## ❌ tribunal verify: failed"));
}

#[test]
fn neither_output_nor_a_file_name_becomes_a_command() {
    let scene = hostile().with_env("GITHUB_ACTIONS", "true");
    for flags in ["", "-v", "--json -", "--junit -", "--markdown -", "--html -"] {
        let ran = scene.run(&format!("verify {flags}")).exits(1).says("evil");
        let ran = ran.never_says("##[").never_says("\x1b");
        let lines = ran.stdout.lines().chain(ran.stderr.lines());
        let commands: Vec<_> = lines.filter(|line| line.trim_start().starts_with("::")).collect();
        assert!(
            matches!(commands[..], [only] if only.starts_with("::error file=")),
            "{commands:?}"
        );
    }
}

#[test]
fn no_name_becomes_a_command_in_a_list_or_a_profile() {
    let scene = Scene::new();
    scene.write("##[evil]/spec.yaml", "input: int(1..9)").write("##[evil]/a.sh", "echo 1");
    let profile = "profile '##[evil]/a.sh'";
    for command in ["list --json", &format!("{profile} --json"), &format!("{profile} --html")] {
        scene.run(&format!("{command} -")).exits(0).never_says("##[");
    }
}

#[test]
fn a_counterexample_is_an_annotation_on_the_solutions_file() {
    let scene = workspace("input: 'n: int(1..9)'\nreference: solutions/right.sh");
    let file = "problems/double/solutions/wrong.sh";
    let scene = scene.with_env("GITHUB_ACTIONS", "true");
    scene.write(file, SLIPS);
    for command in [&format!("stress {file} --json saved.json"), "report saved.json"] {
        let ran = scene.run(command).exits(1).says(&format!("::error file={file},"));
        ran.says("WA found after").says("\nsandbox: ");
    }
}

#[test]
fn two_reports_cannot_go_to_one_place_under_two_names() {
    for flags in ["--json a --junit ./a", "--json - --junit /dev/stdout"] {
        workspace("").run(&format!("verify {flags}")).exits(2).says("two reports");
    }
}

#[test]
fn the_action_passes_its_inputs_as_words_and_runs_none_of_them() {
    let action = std::fs::read_to_string(format!("{CHECKOUT}/action.yml")).unwrap();
    let action: serde_yaml::Value = serde_yaml::from_str(&action).unwrap();
    let steps = action["runs"]["steps"].as_sequence().unwrap();
    let script =
        steps.iter().find(|step| step["name"] == "Verify").unwrap()["run"].as_str().unwrap();
    let scene = workspace("");
    let folder = std::path::Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    for (args, shard) in [("", ""), ("--json 'a $(touch b).json'\n-j 1", "1/2")] {
        let mut step = scene.program("bash");
        step.args(["-eo", "pipefail", "-c", script]).envs([
            ("PATH", &*path),
            ("ARGS", args),
            ("SHARD", shard),
        ]);
        crate::scene::Ran::from(step.output().unwrap()).exits(0).says("1 solution as expected");
    }
    assert!(scene.read("a $(touch b).json").contains("\"shard\"") && !scene.path("b").exists());
}
