//! Each language's driver on the problems in tests/fixtures/functions, and its error messages.

use super::problem;
use crate::scene::{CHECKOUT, Scene, installed};

/// Judges `NAME.EXTENSION` in each of the fixture `problems`.
fn accepts(extension: &str, flags: &str, problems: &[(&str, &str)]) {
    for (problem, name) in problems {
        let folder = format!("{CHECKOUT}/tests/fixtures/functions/{problem}");
        let folder = shlex::try_quote(&folder).unwrap();
        let judge = format!("judge {folder}/{name}.{extension} -p {folder}/{problem}.yaml {flags}");
        Scene::new().json(&judge).verdicts(&["AC"]).exits(0);
    }
}

const CORE: [(&str, &str); 2] = [("kit", "kit"), ("mirror", "mirror")];
const WITH_STAND_INS: [(&str, &str); 3] = [CORE[0], CORE[1], ("libraries", "agree")];

/// `code` prints `seen` with no line break and then crashes on line 3, where `CRASH` is. With
/// nonsense there, it does not compile. `place` is how the language names that line of `my f.EXT`.
fn points_at_the_line(extension: &str, code: &str, crash: &str, place: &str) {
    let scene = problem("addUp(a: int[]) -> int", "limits: { time: 20s }");
    let name = format!("src/my f.{extension}");
    let judge = format!("judge '{name}' -p .");
    scene.case("1", "[1,2]", "3").write(&name, code.replace("CRASH", crash));
    let crashed = scene.json(&judge).verdicts(&["RE"]).says("`addUp([1,2])`");
    let stderr = crashed.first_case()["detail"]["stderr"].to_string();
    assert!(stderr.contains("seen") && !stderr.to_lowercase().contains("tribunal"), "{crashed}");
    if extension != "cpp" {
        crashed.says(&format!("{name}{place}"));
    }
    scene.write(&name, code.replace("CRASH", "1 2"));
    scene.json(&judge).verdicts(&["CE"]).says(&format!("{name}{place}")).never_says("tribunal_");
    scene.write(&name, code.replace("addUp", "addUps").replace("add_up", "add_ups"));
    scene.json(&judge).verdicts(&["CE"]).says("the code has no").says("`addUp(a: int[]) -> int`");
}

#[test]
fn python() {
    if installed(&["python3"]) {
        accepts("py", "", &WITH_STAND_INS);
        let code = "class Solution:\n def addUp(self, a):\n  print('seen', end=''); return CRASH\n";
        points_at_the_line("py", code, "a[5]", "\", line 3");
    }
}

#[test]
fn pypy() {
    if installed(&["pypy3"]) {
        accepts("py", "--lang pypy", &CORE);
    }
}

#[test]
fn javascript() {
    if installed(&["node"]) {
        accepts("js", "", &WITH_STAND_INS);
        let code = "var addUp = function (a) {\n process.stdout.write('seen');\n return CRASH;\n};";
        points_at_the_line("js", code, "a[5].x", ":3");
    }
}

#[test]
fn cpp() {
    if installed(&["g++"]) {
        accepts("cpp", "", &CORE);
        let code = "struct Solution {\n int addUp(vector<int>& a) {\n cout << \"seen\"; return CRASH; }\n};";
        points_at_the_line("cpp", code, "a.at(5)", ":3:");
    }
}

#[test]
fn the_stand_in_for_gccs_header_compiles() {
    if installed(&["g++"]) {
        // In quotes, the name finds the stand-in even where the system has the header.
        let code = "#include \"bits/stdc++.h\"\nint f(int a) { return a; }";
        let scene = problem("f(a: int) -> int", "");
        scene.case("1", "1", "1").write("f.cpp", code).json("judge f.cpp").verdicts(&["AC"]);
    }
}

#[test]
fn java() {
    if installed(&["javac"]) {
        accepts("java", "", &CORE);
        let code = "class Solution {\n int addUp(int[] a) {\n System.out.print(\"seen\"); return CRASH; }\n}";
        points_at_the_line("java", code, "a[5]", ":3");
    }
}

#[test]
fn go() {
    if installed(&["go"]) {
        accepts("go", "", &WITH_STAND_INS);
        let code = "func addUp(a []int) int {\n fmt.Print(\"seen\")\n return CRASH\n}";
        points_at_the_line("go", code, "a[5]", ":3");
    }
}

#[test]
fn rust() {
    if installed(&["rustc"]) {
        accepts("rs", "", &CORE);
        let code =
            "impl Solution {\n fn add_up(a: Vec<i32>) -> i32 {\n print!(\"seen\"); CRASH }\n}";
        points_at_the_line("rs", code, "a[5]", ":3:");
    }
}

#[test]
fn a_language_without_a_driver_is_refused_by_name() {
    let scene = problem("f(a: int) -> int", "");
    scene.case("1", "1", "1").write("f.sh", "cat");
    scene.json("judge f.sh").verdicts(&["AC"]);
    scene.json("judge f.sh --style function").verdicts(&["CE"]).says("a function in shell");
}
