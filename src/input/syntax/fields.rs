//! Fields, their ranges and their modifiers.

use std::sync::Arc;

use super::Parser;
use crate::diagnostic::{self, Diagnostic, Result};
use crate::input::expr::Expr;
use crate::input::schema::{Atom, Bounds, Field, Order, Rules, Span};

const KINDS: [&str; 12] = [
    "int", "real", "string", "oneof", "perm", "tree", "graph", "bintree", "repeat", "tests",
    "either", "require",
];
const TREE: [&str; 5] = ["rooted", "parents", "shuffled", "from", "weights"];
const GRAPH: [&str; 7] = ["connected", "directed", "acyclic", "loops", "multi", "from", "weights"];

/// The modifiers after a field.
#[derive(Default)]
struct Modifiers {
    order: Order,
    rules: Rules,
    weight: Option<Atom>,
}

impl Parser<'_> {
    pub(super) fn field(&mut self) -> Result<Field> {
        match self.scanner.word() {
            Some("perm") => self.perm(),
            Some("tree") => self.tree(),
            Some("graph") => self.graph(),
            Some("bintree") => self.bintree(),
            _ => self.values(),
        }
    }

    /// A single value, an array or a matrix.
    fn values(&mut self) -> Result<Field> {
        let atom = self.atom()?;
        let mut lengths = Vec::new();
        while self.scanner.sees("[") {
            if lengths.len() == 2 {
                let error = self.scanner.expected("at most two lengths");
                return Err(error.with_help("put the matrix inside a `repeat`"));
            }
            self.scanner.eat("[");
            lengths.push(self.length()?);
            self.scanner.expect("]", "int(1..9)[n]")?;
        }
        let start = self.scanner.at;
        let order = self.modifiers(&["distinct", "sorted"])?.order;
        Ok(match lengths[..] {
            [length] => Field::Array { atom, length, order },
            [rows, columns] => Field::Matrix { atom, rows, columns, order },
            _ => {
                if order != Order::default() {
                    self.order_across_repeats(self.scanner.since(start))?;
                }
                Field::Single { atom, order }
            }
        })
    }

    fn order_across_repeats(&mut self, span: Span) -> Result<()> {
        let (slot, blocks) = (self.slot(), &mut self.schema.blocks);
        let Some(&block) = self.scope.iter().rfind(|&&block| blocks[block].count.is_some()) else {
            return Err(self
                .scanner
                .error(span, "one value has no others to be compared with")
                .with_help("put this after an array's length, or the field inside a `repeat`"));
        };
        blocks[block].ordered.push(slot);
        Ok(())
    }

    fn open(&mut self, usage: &str) -> Result<()> {
        self.scanner.eat(self.scanner.word().unwrap_or_default());
        self.scanner.expect("(", usage)
    }

    fn atom(&mut self) -> Result<Atom> {
        let (usage, read): (_, fn(&mut Self, &str) -> Result<Atom>) = match self.scanner.word() {
            None if self.scanner.sees("\"") => return Ok(Atom::Word([self.word()?].into())),
            Some("int") => ("int(1..10^9)", Self::int),
            Some("real") => ("real(0..1, 6)", Self::real),
            Some("string") => ("string([a-z], 1..100)", Self::string),
            Some("oneof") => ("oneof(\"YES\", \"NO\")", Self::oneof),
            word => return Err(self.not_a_value(word)),
        };
        self.open(usage)?;
        let atom = read(self, usage)?;
        self.scanner.expect(")", usage)?;
        Ok(atom)
    }

    fn not_a_value(&self, word: Option<&str>) -> Diagnostic {
        let named = self.scanner.after_word().starts_with(char::is_alphabetic);
        let help = match word {
            Some(word) if KINDS.contains(&word) => {
                let error = self.scanner.expected("`int`, `real`, `string` or `oneof`");
                return error.with_help("a block or a `require` starts a line of its own");
            }
            Some("long" | "integer") => "use `int`, which has any range".to_owned(),
            Some("float" | "double") => "use `real`, as in `real(0..1, 6)`".to_owned(),
            Some("char") => "use a string of one character: `string([a-z], 1)`".to_owned(),
            Some(word) if named && diagnostic::nearest(word, KINDS).is_none() => {
                format!("a name is followed by a colon: `{word}: int(1..100)`")
            }
            Some(word) => diagnostic::suggest(word, &KINDS),
            None => {
                "write it as in `n: int(1..100)`; a fixed word goes in double quotes".to_owned()
            }
        };
        self.scanner.expected("a field").with_help(help)
    }

    fn int(&mut self, usage: &str) -> Result<Atom> {
        let written = self.written_range(Some(usage))?;
        Ok(Atom::Number { range: self.range(written, None)?, decimals: None })
    }

    fn real(&mut self, usage: &str) -> Result<Atom> {
        let written = self.written_range(Some(usage))?;
        self.scanner.expect(",", usage)?;
        let (decimals, scale, span) = self.number()?;
        let decimals = decimals.constant().filter(|n| scale == 0 && (0..=18).contains(n));
        let wrong = || self.scanner.error(span, "expected a number of decimals from 0 to 18");
        let decimals = Some(decimals.ok_or_else(wrong)? as u32);
        Ok(Atom::Number { range: self.range(written, decimals)?, decimals })
    }

    fn string(&mut self, usage: &str) -> Result<Atom> {
        let start = self.scanner.at;
        let class = Arc::new(self.scanner.class()?);
        if class.characters.iter().any(char::is_ascii_whitespace) {
            self.only_in_leetcode(
                self.scanner.since(start),
                "a class cannot hold a blank in plain notation, where blanks separate values",
                "describe the line as an array of words, or set `notation: leetcode`",
            );
        }
        self.scanner.expect(",", usage)?;
        Ok(Atom::Text { class, length: self.length()? })
    }

    fn oneof(&mut self, _usage: &str) -> Result<Atom> {
        let mut words = vec![self.word()?];
        while self.scanner.eat(",") {
            let word = self.word()?;
            if !words.contains(&word) {
                words.push(word);
            }
        }
        Ok(Atom::Word(words.into()))
    }

    fn word(&mut self) -> Result<String> {
        let start = self.scanner.at;
        let word = self.scanner.quoted()?;
        self.spend(&self.scanner.since(start))?;
        if word.trim_ascii() != word {
            let message = "a word cannot begin or end with a blank in plain notation";
            self.only_in_leetcode(self.scanner.since(start), message, "remove the blank");
        }
        Ok(word)
    }

    fn perm(&mut self) -> Result<Field> {
        self.open("perm(n)")?;
        let length = self.length()?;
        self.scanner.expect(")", "perm(n)")?;
        let base = self.modifiers(&["from"])?.rules.base;
        let Bounds { span, .. } = self.schema.bounds(length).clone();
        let high = Some(self.schema.bounds(length).high().clone().plus(base - 1));
        let range = self.chosen(Bounds { low: Expr::Constant(base), high, step: None, span });
        let order = Order { distinct: true, sorted: false, permutation: true };
        Ok(Field::Array { atom: Atom::Number { range, decimals: None }, length, order })
    }

    fn tree(&mut self) -> Result<Field> {
        let start = self.scanner.at;
        self.open("tree(n)")?;
        let vertices = self.length()?;
        self.scanner.expect(")", "tree(n)")?;
        let Bounds { low, high, step, span } = self.schema.bounds(vertices).clone();
        let high = high.map(|high| high.plus(-1));
        let edges = self.chosen(Bounds { low: low.plus(-1), high, step, span });
        let Modifiers { rules, weight, .. } = self.modifiers(&TREE)?;
        let fail =
            |message, help| self.scanner.error(self.scanner.since(start), message).with_help(help);
        if rules.parents && weight.is_some() {
            let help = "describe the weights as an array of n-1 values on the next line";
            return Err(fail("a line of `parents` has no place for weights", help));
        }
        if rules.shuffled && (rules.rooted || !rules.parents) {
            let help = "write `tree(n) parents shuffled`, or leave it out";
            return Err(fail("`shuffled` goes with `parents`, and not with `rooted`", help));
        }
        let rules = Rules { tree: true, connected: true, acyclic: true, ..rules };
        Ok(Field::Graph { vertices, edges, rules, weight })
    }

    fn graph(&mut self) -> Result<Field> {
        self.open("graph(n, m)")?;
        let vertices = self.length()?;
        if self.schema.is_ranged(vertices) {
            let span = self.schema.bounds(vertices).span.clone();
            return Err(self
                .scanner
                .error(span, "the edges do not tell how many vertices a graph has")
                .with_help("make that a field: `n: int(1..100); graph(n, 0..200)`"));
        }
        self.scanner.expect(",", "graph(n, m)")?;
        let edges = self.length()?;
        self.scanner.expect(")", "graph(n, m)")?;
        let Modifiers { rules, weight, .. } = self.modifiers(&GRAPH)?;
        Ok(Field::Graph { vertices, edges, rules, weight })
    }

    fn bintree(&mut self) -> Result<Field> {
        const USAGE: &str = "bintree(1..100, int(0..9))";
        self.open(USAGE)?;
        let nodes = self.length()?;
        self.scanner.expect(",", USAGE)?;
        let atom = self.atom()?;
        let inner = self.modifiers(&["distinct", "sorted"])?.order;
        self.scanner.expect(")", USAGE)?;
        let mut order = self.modifiers(&["distinct", "sorted"])?.order;
        order.distinct |= inner.distinct;
        order.sorted |= inner.sorted;
        Ok(Field::Bintree { atom, nodes, order })
    }

    fn modifiers(&mut self, allowed: &[&str]) -> Result<Modifiers> {
        let mut found = Modifiers::default();
        found.rules.base = 1;
        let mut seen = Vec::new();
        while let Some(word) = self.scanner.word() {
            if self.scanner.after_word().starts_with([':', '(']) {
                return Err(self.scanner.expected("`,` or the end of the line"));
            }
            let span = self.scanner.at..self.scanner.at + word.len();
            if !allowed.contains(&word) {
                let error = self.scanner.error(span, format!("`{word}` cannot follow this field"));
                return Err(error.with_help(diagnostic::suggest(word, allowed)));
            }
            if seen.contains(&word) {
                return Err(self.scanner.error(span, format!("`{word}` is given twice")));
            }
            seen.push(word);
            self.scanner.eat(word);
            match word {
                "from" => found.rules.base = self.base()?,
                "weights" => {
                    self.weight_name = self.scanner.label();
                    found.weight = Some(self.atom()?);
                }
                _ => {}
            }
        }
        let has = |word| seen.contains(&word);
        found.order =
            Order { distinct: has("distinct"), sorted: has("sorted"), permutation: false };
        found.rules = Rules {
            rooted: has("rooted"),
            parents: has("parents"),
            shuffled: has("shuffled"),
            connected: has("connected"),
            directed: has("directed"),
            acyclic: has("acyclic"),
            loops: has("loops"),
            multi: has("multi"),
            ..found.rules
        };
        Ok(found)
    }

    fn base(&mut self) -> Result<i128> {
        match self.number()? {
            (Expr::Constant(base @ (0 | 1)), 0, _) => Ok(base),
            (.., span) => Err(self.scanner.error(span, "expected `from 0` or `from 1`")),
        }
    }
}
