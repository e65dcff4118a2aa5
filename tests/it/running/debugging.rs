//! `--debug`: checks that an ordinary build lacks, and the line of the crash.

use super::{ok_scene, places};
use crate::scene::installed;

#[test]
fn an_index_out_of_bounds_is_caught_with_its_line_at_every_level() {
    if !installed(&["gcc"]) {
        return;
    }
    for place in places::everywhere() {
        let scene = ok_scene();
        scene.write("main.c", "#include <stdio.h>\n#include <stdlib.h>\nint main() {\n  volatile int *a = malloc(12);\n  a[3] = 1;\n  puts(\"ok\");\n}");
        place
            .run(&scene, "judge main.c --debug")
            .exits(1)
            .says("crashed at main.c:5: `a[3] = 1;`")
            .says("heap-buffer-overflow");
    }
}

#[test]
fn containers_and_arithmetic_are_checked() {
    if !installed(&["g++", "rustc", "javac"]) {
        return;
    }
    let scene = ok_scene();
    scene.write("a.cpp", "#include <cstdio>\n#include <vector>\nint main() {\n  std::vector<int> v(1); v.reserve(9);\n  v[2] = 1;\n  std::puts(\"ok\");\n}");
    scene.write("b.cpp", "#include <cstdio>\nint main(int n, char **) {\n  volatile int x = 2147483647;\n  x = x + n;\n  std::puts(\"ok\");\n}");
    scene.write(
        "c.rs",
        "fn main() {\n    let _ = std::hint::black_box(255u8) + 1;\n    println!(\"ok\");\n}",
    );
    scene.write("d.java", "public class Main { public static void main(String[] a) {\nassert false;\nSystem.out.println(\"ok\"); } }");
    scene.json("judge a.cpp b.cpp c.rs d.java").verdicts(&["AC"; 4]);
    let ran = scene.json("judge a.cpp b.cpp c.rs d.java --debug").verdicts(&["RE"; 4]);
    let ran = ran
        .says("crashed at a.cpp:5")
        .says("out-of-bounds")
        .says("crashed at b.cpp:4")
        .says("crashed at c.rs:2")
        .says("crashed at d.java:2");
    assert_eq!(ran.report()["results"][0]["limits"]["time_ms"], 20_000.0);
}
