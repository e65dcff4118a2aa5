//! The README and the manual say what the binary does.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::scene::{BINARY, CHECKOUT, Ran, Scene, installed};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(Path::new(CHECKOUT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([Path::new(CHECKOUT).join("README.md")]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// A pattern for what a transcript shows. Measured figures and the sandbox's level may differ, and
/// a line `...` stands for any lines.
fn pattern(shown: &str) -> Regex {
    let measured = r" *[\d.,]+ (ms|s|MiB|KiB|tests?|runs?|tries|a second)\b|sandbox: \w+";
    let varying = Regex::new(measured).unwrap();
    let line = |line: &str| match line {
        "..." => "(.*\n)*".to_owned(),
        _ => {
            varying
                .split(line)
                .map(regex_lite::escape)
                .collect::<Vec<_>>()
                .join(&format!("({measured})"))
                + " *\n"
        }
    };
    Regex::new(&format!("^{}$", shown.lines().map(line).collect::<String>())).unwrap()
}

/// Runs each page's transcripts in a workspace with the examples. A code block that starts with a
/// file's name in a comment is written first.
#[test]
fn transcripts_are_true() {
    if !installed(&["g++", "python3", "rustc"]) {
        return;
    }
    let named = Regex::new(r"^(?:#|//) ([\w/.-]+\.\w+)\n").unwrap();
    let mut checked = 0;
    for (path, page) in pages().into_iter().filter(|(_, page)| page.contains("```console")) {
        let scene = Scene::new();
        scene.run("init --examples").exits(0);
        for (kind, block) in
            page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            if let Some(name) = named.captures(block) {
                scene.write(&name[1], block);
            }
            let lines = format!("\n{block}");
            let steps = lines.split("\n$ ").skip(1).filter(|_| kind == "console");
            for (command, shown) in steps
                .filter_map(|step| step.split_once('\n'))
                .filter(|(_, shown)| !shown.is_empty())
            {
                let script = format!("tribunal() {{ \"$0\" \"$@\"; }}; exec 2>&1; {command}");
                let ran =
                    Ran::from(scene.program("sh").args(["-c", &script, BINARY]).output().unwrap());
                assert!(
                    pattern(shown).is_match(&ran.stdout),
                    "{path:?} is out of date for `{command}`: {ran}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 0);
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let link = Regex::new(r"\]\(([^):#]+)[)#]").unwrap();
    let readme = std::fs::read_to_string(Path::new(CHECKOUT).join("README.md")).unwrap();
    for (path, page) in pages() {
        let prose: String =
            page.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        for found in link.captures_iter(&prose) {
            assert!(
                path.with_file_name("").join(&found[1]).exists(),
                "{path:?} links to {}",
                &found[1]
            );
        }
        let name = path.strip_prefix(CHECKOUT).unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(&format!("({name})")),
            "the README lacks {name}"
        );
    }
}
