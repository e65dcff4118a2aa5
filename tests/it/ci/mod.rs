//! `verify` and `report`: the checks, the cache, baselines, shards and the reports.

mod baseline;
mod browser;
mod cache;
mod checks;
mod reports;
mod shards;

use serde_json::Value;

use crate::scene::Scene;

const DOUBLES: &str = "read n; echo $((n * 2))\n";
/// Wrong only on the input 3.
const SLIPS: &str = "read n; [ $n = 3 ] && n=0; echo $((n * 2))\n";

/// Adds a problem whose cases `1..=cases` ask for twice their number, and a right solution.
fn add_problem(scene: &Scene, id: &str, spec: &str, cases: u32) {
    scene.write(format!("problems/{id}/spec.yaml"), spec);
    scene.write(format!("problems/{id}/solutions/right.sh"), DOUBLES);
    (1..=cases).for_each(|n| add_case(scene, &format!("{id}/{n}"), n));
}

fn add_case(scene: &Scene, name: &str, n: u32) {
    scene.write(format!("cases/{name}.in"), format!("{n}\n"));
    scene.write(format!("cases/{name}.out"), format!("{}\n", n * 2));
}

/// A workspace with the problem `double`, which has four cases.
fn workspace(spec: &str) -> Scene {
    let scene = Scene::new().with_own_cache();
    add_problem(&scene, "double", spec, 4);
    scene
}

/// A C program that is right after `ms` of CPU time, whatever the machine's speed.
fn burns(ms: u32) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\n\
         int main(void) {{ int n; scanf(\"%d\", &n);\n\
         while (clock() < {ms} * (CLOCKS_PER_SEC / 1000)) {{}}\n\
         printf(\"%d\\n\", 2 * n); }}\n"
    )
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
