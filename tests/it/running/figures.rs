//! Time and memory, against programs that know what they use.

#![cfg(target_os = "linux")]

use std::sync::atomic::{AtomicBool, Ordering};

use super::{c_program, ok_scene, places};
use crate::scene::{Scene, installed};

#[test]
fn cpu_time_and_peak_memory_match_a_calibrated_program() {
    if !installed(&["gcc"]) {
        return;
    }
    let body = r#"volatile char *p = malloc(48 << 20); for (int i = 0; i < 48 << 20; i += 4096) p[i] = 1;
        while (clock() < CLOCKS_PER_SEC * 3 / 10);
        char line[256]; FILE *status = fopen("/proc/self/status", "r");
        while (fgets(line, sizeof line, status)) if (!strncmp(line, "VmHWM:", 6)) printf("%d\n", atoi(line + 6));"#;
    for place in places::everywhere() {
        let scene = Scene::new();
        scene.write("1.in", "").write("main.c", c_program(body));
        let case = place.run(&scene, "judge main.c --json -").first_case();
        let own_kib: f64 = case["detail"]["output"].as_str().unwrap().parse().unwrap();
        assert!((case["memory_kib"].as_f64().unwrap() - own_kib).abs() <= 2048.0, "{case}");
        assert!((285.0..=315.0).contains(&case["cpu_ms"].as_f64().unwrap()), "{case}");
    }
}

#[test]
fn what_the_judge_holds_is_not_counted() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = Scene::new();
    scene.case("1", vec![b'1'; 60 << 20], "ok").write("main.c", c_program(r#"puts("ok");"#));
    let case = scene.json("judge main.c").exits(0).first_case();
    // An unoptimized helper is about 10 MiB; `cargo bench` holds a release build to 2 MiB.
    assert!(case["memory_kib"].as_u64().unwrap() < 20 << 10, "{case}");
}

#[test]
fn the_kill_follows_the_cpu_limit_closely() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene();
    scene.write("main.c", c_program("for (volatile int i = 0;; i++);"));
    // The figure is CPU time, but a helper that waits for a core is late: one good run shows the tick.
    let used = |_| {
        scene.json("judge main.c --time 100ms").verdicts(&["TLE"]).first_case()["cpu_ms"]
            .as_f64()
            .unwrap()
    };
    assert!((0..5).map(used).any(|ms| (100.0..=120.0).contains(&ms)));
}

#[test]
fn waiting_for_a_core_does_not_count_as_wall_time() {
    if !installed(&["gcc"]) {
        return;
    }
    let scene = ok_scene();
    scene.write("spec.yaml", "limits: { time: 400ms, wall: 400ms }");
    scene.write("main.c", c_program(r#"while (clock() < CLOCKS_PER_SEC / 4); puts("ok");"#));
    scene.run("judge main.c").exits(0);
    let done = AtomicBool::new(false);
    let ran = std::thread::scope(|scope| {
        let started = std::time::Instant::now();
        for _ in 0..4 * std::thread::available_parallelism().unwrap().get() {
            let done = &done;
            scope.spawn(
                move || while !done.load(Ordering::Relaxed) && started.elapsed().as_secs() < 20 {},
            );
        }
        let ran = scene.json("judge main.c");
        done.store(true, Ordering::Relaxed);
        ran
    });
    ran.verdicts(&["AC"]);
}
