//! Finding the class to run among those that a compiler wrote.

use std::path::Path;

use walkdir::WalkDir;

use crate::program::recipe::Files;

/// The class with a `main`, by its full name. Of several: the one asked for, then the file's own.
pub fn main_class(out: &Path, files: &Files) -> Option<String> {
    let paths = WalkDir::new(out)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(walkdir::DirEntry::into_path);
    let classes = paths.filter(|path| path.extension().is_some_and(|found| found == "class"));
    let runnable = classes
        .filter(|path| std::fs::read(path).is_ok_and(|class| has_main(&class) == Some(true)));
    let names = runnable.filter_map(|path| {
        Some(path.strip_prefix(out).ok()?.with_extension("").to_str()?.replace('/', "."))
    });
    let stem = files.main.file_stem().unwrap_or_default().to_string_lossy();
    let code = String::from_utf8_lossy(files.main_code());
    names.min_by_key(|name| {
        let simple = name.rsplit('.').next().unwrap_or(name);
        let asked_for = files.entry.as_ref().is_some_and(|entry| entry == name || entry == simple);
        (!asked_for, simple != stem, !code.contains(&format!("class {simple}")), simple != "Main")
    })
}

/// Whether a class file declares a method named `main` that the launcher could call.
fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = Reader(class.get(8..)?);
    let mut texts: Vec<&[u8]> = vec![&[]];
    let constants = reader.number(2)?;
    while texts.len() < constants {
        let tag = reader.number(1)?;
        let length = match tag {
            1 => reader.number(2)?,
            5 | 6 => 8,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            _ => 4,
        };
        texts.push(reader.take(length)?);
        // A long or a double takes two places.
        texts.extend(matches!(tag, 5 | 6).then_some(&[][..]));
    }
    reader.take(6)?;
    let interfaces = reader.number(2)?;
    reader.take(2 * interfaces)?;
    reader.members()?;
    let is_main = |&(name, kind): &(usize, usize)| {
        texts.get(name) == Some(&&b"main"[..])
            && texts
                .get(kind)
                .is_some_and(|kind| [&b"([Ljava/lang/String;)V"[..], b"()V"].contains(kind))
    };
    Some(reader.members()?.iter().any(is_main))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The fields or the methods: where each one's name and type are among the constants.
    fn members(&mut self) -> Option<Vec<(usize, usize)>> {
        let count = self.number(2)?;
        let member = |_| {
            self.take(2)?;
            let member = (self.number(2)?, self.number(2)?);
            for _ in 0..self.number(2)? {
                self.take(2)?;
                let length = self.number(4)?;
                self.take(length)?;
            }
            Some(member)
        };
        (0..count).map(member).collect()
    }
}
