//! One self-contained page. The report goes in as JSON, and the page's script draws it, setting
//! every piece of text as text.

use std::io::{self, Write};

use serde::Serialize;

use super::text::inert;
use super::troubles::troubles;
use super::{json, words};
use crate::results::Report;
use crate::text::escape;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

#[derive(Serialize)]
struct Data<'a> {
    headline: String,
    effort: String,
    report: &'a Report,
}

pub(super) fn write(report: &Report, mut out: impl Write) -> io::Result<()> {
    let data = Data { headline: words::headline(report), effort: words::effort(report), report };
    // The template is split once, so that nothing put into it is searched for slots.
    for (at, piece) in PAGE.split("@@").enumerate() {
        match piece {
            _ if at % 2 == 0 => out.write_all(piece.as_bytes()),
            "style" => out.write_all(STYLE.as_bytes()),
            "script" => out.write_all(SCRIPT.as_bytes()),
            "data" => json::embed(&data, &mut out),
            _ => out.write_all(without_script(report).as_bytes()),
        }?;
    }
    Ok(())
}

/// What is seen where scripts are blocked, as Jenkins does by default.
fn without_script(report: &Report) -> String {
    const MOST_TROUBLES: usize = 50;
    let mut text = escape(words::headline(report).as_bytes()) + "\n";
    for trouble in troubles(report).iter().take(MOST_TROUBLES) {
        let problem = escape(trouble.problem.as_bytes());
        text += &format!("\n{problem}: {}\n{}", trouble.title, trouble.body);
    }
    inert(&text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
