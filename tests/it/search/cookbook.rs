//! Every example in the page on the input language.

use std::fs;

use crate::scene::{CHECKOUT, Scene};

/// Each `yaml` block is a spec, and the `text` block after it is one of its inputs.
#[test]
fn each_description_accepts_its_example_and_what_it_generates() {
    let page = fs::read_to_string(format!("{CHECKOUT}/docs/input-language.md")).unwrap();
    let blocks: Vec<(&str, &str)> =
        page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect();
    let specs = blocks.iter().filter(|block| block.0 == "yaml").count();
    let scene = Scene::new();
    let mut checked = 0;
    for pair in blocks.windows(2) {
        if let [("yaml", spec), ("text", example)] = pair {
            checked += 1;
            scene.write(format!("problems/{checked}/spec.yaml"), spec);
            scene.write(format!("cases/{checked}/example.in"), example);
            scene
                .run(&format!("gen -p {checked} --count 4 --seed 1 --out cases/{checked}"))
                .exits(0);
            let ran = scene.json(&format!("judge -p {checked} --cmd true"));
            assert_eq!(
                ran.report()["results"][0]["cases"].as_array().map(Vec::len),
                Some(5),
                "{spec}\n{ran}"
            );
            ran.never_says("invalid");
        }
    }
    assert!(checked == specs && checked >= 15, "{checked} of {specs}");
}
