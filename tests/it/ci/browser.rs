//! The HTML report in a real browser.

use serde_json::{Value, json};

use super::SLIPS;
use super::reports::hostile;
use crate::scene::{Ran, installed};

#[test]
fn a_reader_filters_the_grid_and_opens_a_failure() {
    if !installed(&["chromium"]) {
        return;
    }
    let scene = hostile();
    scene.write("problems/double/solutions/wrong.sh", SLIPS);
    let page = scene.run("verify --html -").exits(1).stdout;
    scene.write("page.html", format!("{page}<script>{}</script>", include_str!("browser.js")));

    let mut chromium = scene.program("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    // Chromium does not start as root with its own sandbox on.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", scene.outside("profile").display()));
    chromium.args(["--window-size=500,800", "--dump-dom"]).arg(scene.path("page.html"));
    let ran = Ran::from(chromium.output().unwrap()).exits(0);
    let seen =
        ran.stdout.split("SEEN").nth(1).and_then(|seen| serde_json::from_str::<Value>(seen).ok());
    let expected = json!({
        "all": {"rows": 3, "cells": 12}, "plots": 6, "closed": [],
        "failures": {"rows": 2, "cells": 8}, "named": {"rows": 1, "cells": 1},
        "opened": {"input": "3", "marked": ["6", "0"]}, "dialog": ["6", "0"],
        "nothing": "Nothing matches.", "injected": 0, "showsMarkup": true, "overflows": false,
    });
    assert_eq!(seen, Some(expected), "{}", ran.stderr);
}
