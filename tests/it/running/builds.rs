//! What makes a build happen again, and what bounds a compiler.

use super::{c_program, eventually, ok_scene};
use crate::scene::{Scene, installed};

fn entries(scene: &Scene, area: &str) -> usize {
    std::fs::read_dir(scene.cache().join("tribunal-v1").join(area)).map_or(0, Iterator::count)
}

#[test]
fn a_build_is_reused_until_its_source_flags_or_compiler_change() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene().with_own_cache();
    let compiler =
        |flag: &str| scene.script("bin/mycc", format!("#!/bin/sh\nexec gcc {flag} \"$@\""));
    let judged = |verdict, builds| {
        scene.json("judge main.c").verdicts(&[verdict]);
        assert_eq!(entries(&scene, "builds"), builds);
    };
    scene.write("main.c", c_program(r#"puts(A + B == 2 ? "ok" : "no");"#));
    scene.write("tribunal.yaml", "languages: { c: { compiler: bin/mycc, flags: -DA=1 } }");
    compiler("-DB=1");
    judged("AC", 1);
    judged("AC", 1);
    compiler("-DB=2");
    judged("WA", 2);
    scene.write("tribunal.yaml", "languages: { c: { compiler: bin/mycc, flags: -DA=0 } }");
    judged("AC", 3);
    scene.write("main.c", c_program(r#"puts("no");"#));
    judged("WA", 4);
    let left: Vec<_> = std::fs::read_dir(scene.path("")).unwrap().collect();
    assert_eq!(left.len(), 4, "only bin, test, main.c and tribunal.yaml: {left:?}");
}

#[test]
fn a_file_that_only_the_compiler_knows_of_is_tracked_too() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene().with_own_cache();
    scene.write(
        "src/main.c",
        "#include <stdio.h>\n#define NAME \"../my word.h\"\n#include NAME\nint main() { puts(WORD); }",
    );
    for (word, verdict) in [("ok", "AC"), ("no", "WA"), ("ok", "AC")] {
        scene
            .write("my word.h", format!("#define WORD \"{word}\""))
            .json("judge src/main.c -p . --allow-read .")
            .verdicts(&[verdict]);
    }
    assert_eq!(entries(&scene, "builds"), 2);
}

#[test]
fn build_time_is_not_the_solutions() {
    let scene = ok_scene().with_own_cache();
    scene
        .script("slow", "#!/bin/sh\nsleep 1.5; cp \"$1\" \"$2\"")
        .write("main.x", "#!/bin/sh\necho ok");
    scene.write("tribunal.yaml", "languages: { x: { extensions: x, compiler: ./slow, version: [], compile: '{compiler} {source} {binary}' } }");
    scene.json("judge main.x --time 100ms").verdicts(&["AC"]);
}

#[test]
fn a_compiler_that_floods_or_swells_is_stopped_and_that_is_ce() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene();
    scene
        .write("zero.c", "#include \"/dev/zero\"\n")
        .json("judge zero.c")
        .verdicts(&["CE"])
        .says("the compiler used more than 2 GiB of memory");
    scene.write("main.x", "").write(
        "tribunal.yaml",
        "languages: { x: { extensions: x, compiler: 'yes', version: [], compile: '{compiler}' } }",
    );
    assert!(
        scene
            .run("judge main.x")
            .exits(1)
            .says("the compiler printed more than 8 MiB")
            .stdout
            .len()
            < 2000
    );
}

#[test]
fn a_compiler_may_write_one_file_as_large_as_all_its_room() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene().with_own_cache();
    let main = c_program(r#"static volatile char a[270 << 20] = {1}; if (a[0]) puts("ok");"#);
    scene.write("main.c", main).json("judge main.c").verdicts(&["AC"]);
    scene.script(
        "sparse",
        "#!/bin/sh\ndd if=/dev/zero of=\"$1\" bs=1024k seek=1024 count=1 || exit",
    );
    scene.write("main.x", "").write("tribunal.yaml", "languages: { x: { extensions: x, compiler: ./sparse, version: [], compile: '{compiler} {binary}' } }");
    scene
        .json("judge main.x")
        .verdicts(&["CE"])
        .says("the compiler wrote more than 1 GiB of files");
}

#[test]
fn a_compiler_that_cannot_build_anything_is_never_the_solutions_fault() {
    let scene = ok_scene();
    scene
        .script("broken", "#!/bin/sh\n[ \"$1\" = --version ] || { echo cc1 is missing; exit 1; }")
        .write("main.c", "int main() {}");
    scene.write("tribunal.yaml", "languages: { c: { compiler: ./broken } }");
    scene.run("judge main.c").exits(3).says("cannot build an empty program").says("cc1 is missing");
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_that_several_problems_want_is_made_before_the_first_build() {
    if !installed(&["g++"]) {
        return;
    }
    let scene = Scene::new().with_own_cache();
    scene.write("tribunal.yaml", "languages: { cpp: { header: cstdio, flags: -H } }");
    for id in ["a", "b", "c", "d"] {
        scene.write(format!("{id}/problem.yaml"), "");
        scene
            .write(format!("{id}/data/secret/1.in"), "")
            .write(format!("{id}/data/secret/1.ans"), "");
        let code = format!("#include <cstdio>\n#error stop {id}");
        scene.write(format!("{id}/submissions/accepted/bad.cpp"), code);
    }
    let report = scene.json("verify").exits(1).report();
    assert!(report["results"][0]["message"].as_str().unwrap().contains("cstdio.gch"), "{report:#}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_header_is_precompiled_after_the_first_build_and_serves_the_next() {
    if !installed(&["g++"]) {
        return;
    }
    // `-H` lists the headers read, with `!` before a precompiled one; the error makes it show.
    let scene = ok_scene().with_own_cache();
    scene.write("tribunal.yaml", "languages: { cpp: { header: cstdio, flags: -H } }");
    scene
        .write("bad.cpp", "#include <cstdio>\n#error stop")
        .run("judge bad.cpp")
        .exits(1)
        .never_says("cstdio.gch");
    eventually("the header was made", || entries(&scene, "headers") == 1);
    scene.run("judge bad.cpp").exits(1).says("cstdio.gch");
    scene
        .write(
            "twice.cpp",
            "#include <cstdio>\n#include <cstdio>\nint main() { std::puts(\"ok\"); }",
        )
        .run("judge twice.cpp")
        .exits(0);
}

#[test]
fn an_interpreter_is_run_past_its_shim() {
    if !installed(&["python3"]) {
        return;
    }
    let scene = ok_scene();
    scene.script(
        "shims/python3",
        format!("#!/bin/sh\necho >> {:?}\nexec python3 \"$@\"", scene.path("calls")),
    );
    scene
        .write("tribunal.yaml", "languages: { python: { interpreter: shims/python3 } }")
        .write("main.py", "print('ok')");
    for _ in 0..2 {
        scene.run("judge main.py --sandbox none").exits(0);
    }
    assert_eq!(scene.read("calls"), "\n");
}
