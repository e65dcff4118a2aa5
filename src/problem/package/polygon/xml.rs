//! The elements of `problem.xml`, with errors that point into it.

use std::ops::RangeInclusive;

use roxmltree::{Document, Node};

use crate::diagnostic::{Diagnostic, Place, Result};

const HELP: &str = "export the package from Polygon again";
/// The parser recurses, and Polygon nests eight deep.
const DEEPEST: usize = 100;

pub fn parse<'a>(origin: &str, text: &'a str) -> Result<Document<'a>> {
    let fail = |at: usize, cause: String| {
        Diagnostic::usage(cause).at(Place::new(origin, text.as_bytes(), at..at + 1)).with_help(HELP)
    };
    if let Some(at) = too_deep(text) {
        return Err(fail(at, "the elements are nested too deeply".to_owned()));
    }
    Document::parse(text).map_err(|error| {
        let position = error.pos();
        let mut lines = text.split_inclusive('\n');
        let before: usize = lines.by_ref().take(position.row as usize - 1).map(str::len).sum();
        let line = lines.next().unwrap_or_default().chars().take(position.col as usize - 1);
        fail(before + line.map(char::len_utf8).sum::<usize>(), format!("this is not XML: {error}"))
    })
}

fn too_deep(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    text.match_indices('<').map(|(at, _)| at).find(|&at| {
        let tag = text[at + 1..].split(['<', '>']).next().unwrap_or_default();
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['?', '!']) && !tag.ends_with('/') {
            depth += 1;
        }
        depth > DEEPEST
    })
}

#[derive(Debug, Clone, Copy)]
pub struct Element<'a> {
    origin: &'a str,
    node: Node<'a, 'a>,
}

impl<'a> Element<'a> {
    pub fn root(origin: &'a str, document: &'a Document<'a>) -> Self {
        Self { origin, node: document.root_element() }
    }

    /// Points `error` at this element.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        let text = self.node.document().input_text().as_bytes();
        error.at(Place::new(self.origin, text, self.node.range()))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::usage(message))
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(&self, path: &str) -> Vec<Self> {
        let nodes = path.split('/').fold(vec![self.node], |nodes, name| {
            nodes.iter().flat_map(Node::children).filter(|node| node.has_tag_name(name)).collect()
        });
        nodes.into_iter().map(|node| Self { node, ..*self }).collect()
    }

    pub fn child(&self, name: &str) -> Result<Self> {
        self.all(name).first().copied().ok_or_else(|| self.lacks(&format!("<{name}>")))
    }

    /// An attribute, unless it is empty.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn attribute(&self, name: &str) -> Result<&'a str> {
        self.get(name).ok_or_else(|| self.lacks(&format!("`{name}`")))
    }

    fn lacks(&self, what: &str) -> Diagnostic {
        self.error(format!("<{}> has no {what}", self.node.tag_name().name())).with_help(HELP)
    }

    pub fn text(&self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// The text as a whole number of `unit`.
    pub fn number(&self, range: RangeInclusive<u64>, unit: &str) -> Result<u64> {
        self.text().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (low, high) = range.into_inner();
            self.error(format!("expected a number of {unit} from {low} to {high}")).with_help(HELP)
        })
    }

    pub fn points(&self) -> Result<Option<f64>> {
        let parse = |text: &str| {
            let points = text.parse().ok().filter(|points| (0.0..=1e12).contains(points));
            points.ok_or_else(|| self.error("`points` must be a number, 0 or more").with_help(HELP))
        };
        self.get("points").map(parse).transpose()
    }
}
