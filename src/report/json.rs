//! The JSON report: writing it, reading it back, and its schema.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde::Deserialize;
use serde_json::error::Category;

use crate::diagnostic::{Diagnostic, Place, Result};
use crate::results::{FORMAT, Report};
use crate::text::{clip, normalize, show_path};

pub(super) fn write(report: &Report, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(Guarded { out, recent: [0; 5] });
    serde_json::to_writer_pretty(&mut out, report)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// JSON on one line that is safe inside a `<script>` element.
pub(super) fn embedded(value: &impl serde::Serialize) -> io::Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(json.replace('<', r"\u003c").replace("##[", r"##\u005b").replace("##vso[", r"##vso\u005b"))
}

/// Spells the bracket of `##[` and `##vso[` as an escape, for JSON that is printed to a CI log.
/// They can only occur inside a string, so the value stays the same.
struct Guarded<W> {
    out: W,
    recent: [u8; 5],
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let joined = [&self.recent, bytes].concat();
        let mut from = self.recent.len();
        for at in memchr::memchr_iter(b'[', bytes).map(|at| at + self.recent.len()) {
            if joined[..at].ends_with(b"##") || joined[..at].ends_with(b"##vso") {
                self.out.write_all(&joined[from..at])?;
                self.out.write_all(br"\u005b")?;
                from = at + 1;
            }
        }
        self.out.write_all(&joined[from..])?;
        self.recent.copy_from_slice(&joined[bytes.len()..]);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Reads a report that was saved with `--json`.
pub fn read(path: &Path) -> Result<Report> {
    let failed = |error| Diagnostic::file("read", path, &error);
    let is_device = |kind: fs::FileType| std::os::unix::fs::FileTypeExt::is_char_device(&kind);
    if is_device(fs::metadata(path).map_err(failed)?.file_type()) {
        return Err(not_a_report(&show_path(path), "it is a device"));
    }
    parse(&show_path(path), &fs::read(path).map_err(failed)?)
}

fn parse(origin: &str, saved: &[u8]) -> Result<Report> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let json = normalize(saved).map_err(|cause| not_a_report(origin, cause))?;
    let parsed = serde_json::from_slice::<Report>(&json);
    // A later format need not parse as this one, so its number is looked at first.
    let format = match &parsed {
        Ok(report) => Some(report.format.into()),
        Err(_) => serde_json::from_slice::<Version>(&json).ok().map(|version| version.format),
    };
    if let Some(format) = format.filter(|&format| format > FORMAT.into()) {
        return Err(Diagnostic::usage(format!(
            "{origin} is a report in format {format}, and this release reads up to format {FORMAT}"
        ))
        .with_help("upgrade Tribunal, or make the report again with this release"));
    }
    let report = parsed.map_err(|error| misread(origin, &json, &error))?;
    if report.results.is_none() && report.search.is_none() {
        return Err(not_a_report(origin, "it has neither `results` nor a whole search"));
    }
    if let Some(shard) = report.shard.filter(|shard| !shard.is_valid()) {
        return Err(not_a_report(origin, &format!("there is no shard {shard}")));
    }
    Ok(report)
}

fn misread(origin: &str, json: &[u8], error: &serde_json::Error) -> Diagnostic {
    if json.trim_ascii().is_empty() {
        return not_a_report(origin, "it is empty");
    }
    let message = error.to_string();
    let cause = match error.classify() {
        Category::Eof => "it ends too soon".to_owned(),
        _ => clip(message.rsplit_once(" at line ").map_or(&*message, |(c, _)| c).as_bytes(), 300),
    };
    let lines = json.split_inclusive(|&byte| byte == b'\n');
    let line_start: usize = lines.take(error.line().saturating_sub(1)).map(<[u8]>::len).sum();
    let at = line_start + error.column().saturating_sub(1);
    not_a_report(origin, &cause).at(Place::new(origin, json, at..at + 1))
}

fn not_a_report(origin: &str, cause: &str) -> Diagnostic {
    Diagnostic::usage(format!("{origin} is not a Tribunal report: {cause}"))
        .with_help("name a file that `--json FILE` wrote")
}

/// The JSON Schema of the report.
pub fn schema() -> String {
    let mut schema = schemars::schema_for!(Report);
    schema.insert("title".to_owned(), "Tribunal report".into());
    format!("{:#}\n", schema.as_value())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::samples;

    fn saved(report: &Report) -> String {
        let mut json = Vec::new();
        write(report, &mut json).unwrap();
        String::from_utf8(json).unwrap()
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        for report in [samples::judged(), samples::stressed(), samples::hostile()] {
            let json = saved(&report);
            assert_eq!(saved(&parse("r.json", json.as_bytes()).unwrap()), json);
            assert_eq!(parse("r.json", json.as_bytes()).unwrap().results, report.results);
        }
    }

    #[test]
    fn a_command_split_between_writes_is_still_escaped() {
        let mut guarded = Guarded { out: Vec::new(), recent: [0; 5] };
        for piece in ["[\"#", "#", "[x\"]"] {
            guarded.write_all(piece.as_bytes()).unwrap();
        }
        assert_eq!(guarded.out, br###"["##\u005bx"]"###);
    }

    #[test]
    fn a_bad_report_is_refused_with_its_cause() {
        let good = saved(&samples::judged());
        let refused = |json: &str| parse("r.json", json.as_bytes()).unwrap_err().to_string();
        assert!(refused("").ends_with("it is empty"));
        assert!(refused(&good[..good.len() / 2]).ends_with("it ends too soon"));
        assert!(refused("{\n\"name\": 1}").starts_with("r.json:2:"));
        assert!(refused(&good.replacen("\"WA\"", "\"XX\"", 1)).contains("`XX`"));
        assert!(refused(&good.replace("\"results\"", "\"other\"")).contains("neither"));
        assert!(refused(r#"{"format": 2, "results": 5}"#).contains("in format 2"));
        assert!(refused(&good.replace("\"format\": 1", "\"format\": 2")).contains("in format 2"));
    }
}
