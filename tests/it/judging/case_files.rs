//! Cases as people write and save them.

use std::os::unix::fs::symlink;

use super::{cat, names};
use crate::scene::Scene;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn samples_come_first_and_numbers_in_order() {
    let scene = Scene::new();
    for name in ["10", "2", "1", "big/10", "big/9", "sample-2", "sample-10"] {
        scene.case(name, "1", "1");
    }
    scene.write("test/more.yaml", "- {name: z, input: 1, output: 1}\n- {input: 1, output: 1}\n");
    let order = ["sample-2", "sample-10", "1", "2", "10", "big/9", "big/10", "more/z", "more/2"];
    assert_eq!(names(&scene.json("judge --cmd cat -j 4").exits(0)), order);
}

#[test]
fn yaml_values_are_the_text_as_typed() {
    let typed = [
        "0023",
        "-0127",
        "8e1",
        "1.10",
        "NO",
        "true",
        "null",
        "~",
        "0x1F",
        "1_000",
        "12:30",
        ".5",
        "+1",
        "1333335333334000000",
        "123456789012345678901234567890123456789012",
        "[1, 2,3]",
        "a#b",
        "?3??",
    ];
    let scene = Scene::new();
    let case = |text: &&str| {
        format!("- input: {text}\n  output: \"{text}\\n\"\n- input: '{text}'\n  output: {text}\n")
    };
    let extra = r#"
- input: "\n a\n\n"
  output: |2+

     a

- input: 1 2
    3
  output: "1 2\n3"
- input: 7 # a remark
  output: 7
- input: [1, "] #"] # a[0] is 1
  output: '[1, "] #"]'
- {
  input: 8,
  output: "8" }
- input: [
    [1, 2], # the first row
    [3]
  ]
  output: "[\n[1, 2],\n[3]\n]"
"#;
    scene.write("cases/all.yaml", typed.iter().map(case).collect::<String>() + extra);
    let ran = scene.json("judge --cmd cat --compare exact").exits(0);
    assert_eq!(names(&ran).len(), 2 * typed.len() + 6);
}

#[test]
fn text_that_yaml_would_lose_is_an_error() {
    for (input, line) in
        [("#.#", 1), (".. #.", 1), ("\n    ..#\n    #..", 3), ("# # #", 1), ("&x", 1)]
    {
        let scene = Scene::new();
        scene.write("cases/grid.yaml", format!("- input: {input}\n  output: 1\n"));
        scene
            .run("judge --cmd cat")
            .exits(2)
            .says("would be lost")
            .says(&format!("grid.yaml:{line}:"));
    }
}

#[test]
fn quotes_stay_where_the_value_is_a_leetcode_string() {
    let scene = Scene::new();
    scene.write("spec.yaml", "function: 'same(text: string) -> string'\n");
    let cases = "- {input: '\"a\"', output: '\"a\"'}\n- input: \"0011\"\n  output: \"0011\"\n- input: \"\"\n  output: \"\"\n";
    scene.write("cases/a.yaml", cases);
    cat(&scene).case_verdicts(&["AC"; 3]);
}

#[test]
fn a_broken_case_file_names_its_line_and_the_remedy() {
    for (text, place, cause) in [
        ("- input: 1\n  ouput: 2\n", "a.yaml:2:", "did you mean `output`?"),
        ("- input: 1\n- output: 2\n", "a.yaml:2:", "has no `input`"),
        ("- input: 1\n  input: 2\n", "a.yaml:2:", "given twice"),
        ("```yaml\n- input: 1\n```\n", "a.yaml:1:", "belong to Markdown"),
        ("- input:\u{a0}1\n  output: 2\n", "a.yaml:2:", "no-break space"),
        ("input: 1\noutput: 2\n", "a.yaml:1:", "a case file is a list"),
        ("- input: 1\n\toutput: 2\n", "a.yaml:", "tabs"),
        ("- input: 1\n- name: 1\n  input: 2\n", "a.yaml:2:", "already a case `a/1`"),
        ("- name: pair\n  input: 2\n", "a.yaml:1:", "cases/a/pair.in"),
        ("- name: ../x\n  input: 2\n", "a.yaml:1:", "cannot be a case's name"),
    ] {
        let scene = Scene::new();
        scene.write("cases/a.yaml", text).write("cases/a/pair.in", "1");
        scene.run("judge --cmd cat").exits(2).says(place).says(cause).says("help");
    }
}

#[test]
fn yaml_beyond_the_limits_is_refused() {
    let level = |n: usize| format!("- &a{} [{}]\n", n + 1, format!("*a{n},").repeat(20));
    let aliases = "- &a0 [x]\n".to_owned() + &(0..9).map(level).collect::<String>();
    for (text, cause) in [
        (aliases, "aliases"),
        ("[".repeat(200_000), "nested more than 128 deep"),
        ("#".repeat(17 << 20), "over the limit of 16 MiB"),
    ] {
        let scene = Scene::new();
        scene.write("cases/a.yaml", text).run("judge --cmd cat").exits(2).says(cause);
    }
}

#[test]
fn every_saved_form_gives_the_same_case() {
    let scene = Scene::new();
    let clean = "é 2\n3\n";
    scene.case("mark", "\u{feff}é 2\n3\n", clean).case("crlf", "é 2\r\n3\r\n", clean);
    scene.case("wide", utf16("é 2\r\n3\r\n"), clean).case("wide answer", clean, utf16(clean));
    scene.write("test/it's ü.IN", clean).write("test/it's ü.ANS", clean);
    scene.write("test/list.YML", utf16("- input: |\r\n    é 2\r\n    3\r\n  output: \"é 2\\n3\""));
    scene.case("unended", "é 2\n3", clean).case("unended answer", clean, "é 2\n3");
    scene.write("spec.yaml", "\u{feff}compare: exact\r\n");
    cat(&scene).case_verdicts(&["AC"; 8]).never_says("warning");
}

#[test]
fn what_lies_about_is_no_case() {
    let scene = Scene::new();
    scene.write("1.in", "1").write("1.out", "1").write("a.out", b"\x7fELF");
    for name in [
        "1.in~",
        "#1.in#",
        ".1.in.swp",
        "._1.in",
        "1.in.bak",
        "2.in.orig",
        "notes/3.in",
        "compose.yaml",
    ] {
        scene.write(name, "key: 2");
    }
    symlink("nobody@nowhere", scene.path(".#1.in")).unwrap();
    assert_eq!(names(&cat(&scene).exits(0).never_says("warning")), ["1"]);
}

#[test]
fn files_that_may_be_mistakes_are_named() {
    let scene = Scene::new();
    scene
        .case("1", "1", "2")
        .write("test/1.ans", "1")
        .write("test/2.out", "")
        .write("test/3.in.txt", "");
    symlink(".", scene.path("test/loop")).unwrap();
    let ran =
        cat(&scene).exits(0).says("test/2.out has no input").says("test/3.in.txt is not read");
    assert_eq!(names(&ran.says("test/1.out differs").says("test/loop forms a loop")), ["1"]);
}

#[test]
fn a_case_that_cannot_be_read_is_an_error() {
    let scene = Scene::new();
    scene.case("1", "1", "1");
    assert!(scene.program("mkfifo").arg("test/2.in").status().unwrap().success());
    scene.run("judge --cmd cat").exits(2).says("test/2.in is not a regular file");
    std::fs::remove_file(scene.path("test/2.in")).unwrap();
    symlink("gone", scene.path("test/2.in")).unwrap();
    scene.run("judge --cmd cat").exits(2).says("test/2.in is a link that leads to no file");
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_only_some_file_systems_allow_are_handled() {
    use std::os::unix::ffi::OsStrExt;

    let scene = Scene::new();
    scene.write(std::ffi::OsStr::from_bytes(b"test/\xff\x1b.in"), "1").case("1", "1", "1");
    assert_eq!(names(&cat(&scene)), ["1", r"\xff\x1b"]);
    scene.write("test/1.IN", "2").run("judge --cmd cat").exits(2).says("the same file of one case");
}

#[test]
fn a_missing_answer_comes_from_the_reference_or_is_unchecked() {
    let scene = Scene::new();
    scene.write("test/1.in", "ab\n");
    cat(&scene).exits(2).case_verdicts(&["UNCHECKED"]);
    scene.script("upper", "#!/bin/sh\ntr a-z A-Z\n").write("spec.yaml", "reference: upper\n");
    cat(&scene).exits(1).says("expected `AB`, got `ab`");
    scene.script("upper", "#!/bin/sh\ncat\n");
    cat(&scene).exits(0).case_verdicts(&["AC"]);
}

#[test]
fn a_list_of_cases_may_have_a_name_that_settings_go_by() {
    let scene = Scene::new();
    scene.write("cases/testdata.yaml", "- {input: 1, output: 1}");
    scene.write("cases/test_group.yaml", "max_score: 30");
    assert_eq!(names(&cat(&scene).exits(0)), ["testdata/1"]);
}

#[test]
fn a_brute_force_answers_what_it_can() {
    let scene = Scene::new();
    scene.write("test/1.in", "1").write("test/2.in", "2");
    scene.write("slow.sh", "read n; while [ $n = 2 ]; do :; done; echo $n");
    scene.write("spec.yaml", "brute: slow.sh\nlimits: { time: 200ms }");
    cat(&scene).exits(0).case_verdicts(&["AC", "UNCHECKED"]).says("beyond the brute force's");
}

#[test]
fn a_reference_that_prints_no_value_is_a_judge_error() {
    let scene = Scene::new();
    scene.write("test/1.in", "1").write("words.sh", "echo two words");
    let ran = scene.json("judge --cmd cat --notation leetcode --reference words.sh");
    ran.exits(3).verdicts(&["JE"]).says("the reference words.sh gave no answer");
}
