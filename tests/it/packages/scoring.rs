//! Subtasks and partial points: in a spec, and in both generations of the ICPC format.

use super::*;

fn score(scene: &Scene, code: &str) -> Value {
    scene.write("mine.sh", code).json("judge mine.sh").report()["results"][0]["score"].take()
}

fn subtasks(more: &str) -> Scene {
    let scene = Scene::new();
    let groups = "groups:\n  small: { points: 30 }\n  large: { points: 70, needs: [small] }\n";
    scene.write("spec.yaml", format!("{groups}{more}"));
    scene.case("small/1", "1\n", "2\n").case("small/2", "2\n", "4\n").case("large/3", "3\n", "6\n");
    scene
}

#[test]
fn a_spec_scores_by_groups_and_expects_scores() {
    let scene = subtasks(
        "expect:\n  solutions/part.sh: 30\n  solutions/*none.sh: 0..10\n  solutions/bad.sh: 70\n",
    );
    scene.write("solutions/all.sh", DOUBLE).write("solutions/part.sh", double_unless(3, WRONG));
    scene.write("solutions/none.sh", double_unless(1, CRASH));
    scene.write("solutions/bad.sh", double_unless(2, WRONG));
    let ran = scene.json("verify").exits(1).says("scored 0, expected 70");
    only_the_bad_fail(&ran, 4);
    assert_eq!(result_of(&ran, "all.sh")["score"], 100.0);
    assert_eq!(result_of(&ran, "part.sh")["groups"][0]["score"], 30.0);
}

#[test]
fn a_checkers_points_are_a_share_of_a_group_or_else_add_up() {
    let scene = subtasks("checker: check.sh\n");
    let half_on_3 = |say| format!(r#"[ $(cat "$1") = 3 ] || exit 0; echo "{say}" >&2; exit"#);
    scene.write("check.sh", half_on_3("points 0.5 nearly") + " 7");
    assert_eq!(score(&scene, DOUBLE), 65.0);
    scene.write("check.sh", half_on_3("partially correct (10) nearly") + " 10");
    assert_eq!(score(&scene, DOUBLE), 37.0);
    scene
        .write("spec.yaml", "checker: check.sh\n")
        .write("check.sh", "echo points 2.5 >&2; exit 7");
    assert_eq!(score(&scene, DOUBLE), 7.5);
}

const GROUPED: [&str; 4] = ["sample/1", "secret/a/2", "secret/a/3", "secret/b/4"];

fn olympiad(config: &str) -> Scene {
    let scene = package(&format!("type: scoring\nlimits: {{ time_limit: 1 }}\n{config}"), &GROUPED);
    scene
        .write(
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
        )
        .write("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted")
        .write(
            "data/secret/a/testdata.yaml",
            "on_reject: break\ngrader_flags: min\naccept_score: 40",
        )
        .write(
            "data/secret/b/testdata.yaml",
            "on_reject: break\ngrader_flags: min\naccept_score: 60",
        );
    scene
}

#[test]
fn legacy_groups_inherit_their_settings_and_stop_early() {
    let scene = olympiad("");
    scene.write("submissions/partially_accepted/b.sh", double_unless(2, WRONG));
    scene.write("submissions/partially_accepted/bad.sh", WRONG);
    let ran = scene.json("verify").exits(1);
    only_the_bad_fail(&ran, 3);
    let partial = result_of(&ran, "/b.sh");
    assert_eq!((&partial["verdict"], &partial["score"]), (&"AC".into(), &60.0.into()));
    assert_eq!(partial["cases"][2]["verdict"], "SKIP");
    assert_eq!(score(&scene, &double_unless(1, WRONG)), 100.0);
}

#[test]
fn a_legacy_validator_scores_and_a_grader_combines() {
    let scene = olympiad("validation: custom score\n");
    scene.write("output_validators/score.sh", r#"read n; echo $n > "$3/score.txt"; exit 42"#);
    assert_eq!(score(&scene, DOUBLE), 12.0);
    scene.write("data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: 3");
    scene.write("graders/times.sh", "read verdict score; echo $verdict $((${score%.*} * $1))");
    assert_eq!(score(&scene, DOUBLE), 28.0);
    scene
        .write("graders/times.sh", "echo fine")
        .json("judge mine.sh")
        .exits(3)
        .says("printed `fine`");
    scene.write("graders/times.sh", "echo AC 500").json("judge mine.sh").exits(3).says("0 to 100");
    scene
        .write("output_validators/score.sh", "exit 42")
        .json("judge mine.sh")
        .exits(3)
        .says("score");
}

#[test]
fn groups_of_2025_aggregate_and_require_each_other() {
    let config = "problem_format_version: 2025-09\ntype: scoring\nlimits: { time_limit: 1 }\n";
    let scene = package(config, &GROUPED);
    scene.write("data/secret/a/test_group.yaml", "max_score: 40\nscore_aggregation: sum");
    scene.write("data/secret/b/test_group.yaml", "max_score: 60\nrequire_pass: sample");
    assert_eq!(score(&scene, &double_unless(2, WRONG)), 80.0);
    assert_eq!(score(&scene, &double_unless(1, WRONG)), 40.0);

    let half = |cases| {
        format!(
            r#"case $(cat "$1") in {cases}) echo 0.5 > "$3/score_multiplier.txt"; esac; exit 42"#
        )
    };
    scene.write("output_validator/half.sh", half("1|2"));
    assert_eq!(score(&scene, DOUBLE), 90.0);
    scene
        .write("output_validator/half.sh", half("4"))
        .json("judge mine.sh")
        .exits(3)
        .says("pass or fail");
    scene.write("data/secret/b/test_group.yaml", "").json("verify").exits(2).says("max_score");
}

#[test]
fn a_group_says_that_an_unchecked_case_has_cost_its_points() {
    let scene = subtasks("");
    scene.write("test/large/4.in", "4\n").write("mine.sh", DOUBLE);
    scene.run("judge mine.sh").exits(0).says("30/100").says("a case is unchecked");
}
