//! Writes an input as plain text.

use crate::input::node::Node;
use crate::input::schema::{Atom, Body, Field, Kind};
use crate::input::{bintree, number};

pub fn write(root: &Body, node: &Node) -> Vec<u8> {
    let mut writer = Writer { out: Vec::with_capacity(64), starts_line: true };
    writer.body(root, node);
    writer.out
}

struct Writer {
    out: Vec<u8>,
    starts_line: bool,
}

impl Writer {
    fn body(&mut self, body: &Body, node: &Node) {
        for (item, node) in body.items.iter().zip(node.children()) {
            match (&item.kind, node) {
                (Kind::Field(field), _) => {
                    self.field(field, node);
                    if item.ends_line && !field.spans_lines() {
                        self.end_line();
                    }
                }
                (Kind::Either(branches), Node::Branch(chosen, _)) => {
                    self.body(&branches[*chosen], node);
                }
                _ => node.children().iter().for_each(|row| self.body(&item.bodies()[0], row)),
            }
        }
    }

    fn field(&mut self, field: &Field, node: &Node) {
        match field {
            Field::Single { atom, .. } => self.value(atom, node.numbers()),
            Field::Array { atom, .. } => node.values().for_each(|value| self.value(atom, value)),
            Field::Matrix { atom, .. } => {
                for row in node.children() {
                    row.values().for_each(|value| self.value(atom, value));
                    self.end_line();
                }
            }
            Field::Graph { rules, weight, .. } => {
                for (index, edge) in node.child(0).numbers().chunks_exact(2).enumerate() {
                    self.vertex(edge[0]);
                    if !rules.parents {
                        self.vertex(edge[1]);
                        weight.iter().for_each(|atom| self.value(atom, node.child(1).value(index)));
                        self.end_line();
                    }
                }
            }
            Field::Bintree { atom, .. } => self.bintree(atom, node),
        }
    }

    fn bintree(&mut self, atom: &Atom, node: &Node) {
        self.separate();
        self.out.push(b'[');
        for (position, entry) in bintree::level_order(node.child(1).numbers()).iter().enumerate() {
            if position > 0 {
                self.out.push(b',');
            }
            match entry {
                Some(index) => self.spell(atom, node.child(0).value(*index)),
                None => self.out.extend_from_slice(b"null"),
            }
        }
        self.out.push(b']');
    }

    fn vertex(&mut self, label: i128) {
        self.separate();
        number::write(&mut self.out, label, 0);
    }

    fn value(&mut self, atom: &Atom, value: &[i128]) {
        if !value.is_empty() {
            self.separate();
            self.spell(atom, value);
        }
    }

    fn spell(&mut self, atom: &Atom, value: &[i128]) {
        match atom {
            Atom::Number { decimals, .. } => {
                number::write(&mut self.out, value[0], decimals.unwrap_or(0));
            }
            Atom::Word(words) => self.out.extend_from_slice(words[value[0] as usize].as_bytes()),
            Atom::Text { class, .. } => class.spell(value).for_each(|c| match u8::try_from(c) {
                Ok(byte) if byte.is_ascii() => self.out.push(byte),
                _ => self.out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }),
        }
    }

    fn separate(&mut self) {
        if !std::mem::take(&mut self.starts_line) {
            self.out.push(b' ');
        }
    }

    fn end_line(&mut self) {
        self.out.push(b'\n');
        self.starts_line = true;
    }
}
