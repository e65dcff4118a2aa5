//! Each language's driver on the problems in tests/fixtures/functions, and its error messages.

use super::problem;
use crate::scene::{CHECKOUT, Scene, installed, skip};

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
fn gccs_header_of_everything_is_there_with_libcxx_too() {
    let scene = problem("f(a: int) -> int", "");
    scene.write("probe.cpp", "#include <vector>");
    let probe = scene.program("clang++").args(["-stdlib=libc++", "-E", "probe.cpp"]).output();
    if probe.is_ok_and(|it| it.status.success()) || skip("clang++ with libc++ is not installed") {
        let table = "languages: { cpp: { compiler: clang++, flags: -stdlib=libc++ } }";
        let program = "#include <bits/stdc++.h>\nint main() { std::cout << std::gcd(2, 3); }";
        scene.write("tribunal.yaml", table).case("1", "1", "1").write("whole.cpp", program);
        scene.write("f.cpp", "int f(int a) { return set<int>{a}.size(); }");
        scene.json("judge f.cpp whole.cpp").verdicts(&["AC", "AC"]);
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
