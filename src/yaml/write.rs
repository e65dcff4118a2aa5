//! Text as YAML that reads back byte for byte.

/// Characters that YAML forbids, drops, or takes for a line break.
fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// On one line, in double quotes.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' => quoted.extend(c.escape_default()),
            _ if needs_escape(c) => quoted += &format!("\\u{:04x}", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// A value and its line break: a block after `|` where that keeps the text, else in quotes.
pub fn block(text: &str, indent: &str) -> String {
    let fits = text.starts_with(|c: char| !c.is_whitespace())
        && text.strip_suffix('\n').is_some_and(|body| !body.ends_with('\n'))
        && !text.contains(|c| c != '\n' && needs_escape(c));
    if !fits {
        return quoted(text) + "\n";
    }
    let line = |line| [if line == "\n" { "" } else { indent }, line];
    std::iter::once("|\n").chain(text.split_inclusive('\n').flat_map(line)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::yaml::Document;

    const PIECES: [&str; 20] = [
        "\n", "\n", "\n", " ", "a", "0", "#", "\"", "'", "\\", "\t", "\r", ": ", "- ", "[", "---",
        "é", "\u{85}", "\u{2028}", "\u{feff}",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn written_text_reads_back(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..7),
            end in prop::sample::select(&["", "\n", "\n"][..]),
        ) {
            let text = pieces.concat() + end;
            let value = block(&text, "    ");
            let document = Document::parse(String::new(), format!("- a: {value}  b: {value}"))?;
            for (_, node) in document.root().items()?[0].entries()? {
                prop_assert_eq!(&node.as_typed()?, &text);
            }
        }
    }
}
