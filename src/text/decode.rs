//! Byte-order marks, UTF-16 and CRLF, turned into plain UTF-8 with LF.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::show_path;
use crate::diagnostic::{Diagnostic, Place, Result};
use crate::units::Bytes;

/// What the first bytes of a file say about the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8WithMark,
    Utf16 { big_endian: bool, mark: bool },
    Utf32 { big_endian: bool },
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Self {
        // Without a mark, UTF-16 shows itself as ASCII text with a NUL beside every character.
        let spaced_ascii = |text_at: usize| {
            let pairs = bytes.chunks_exact(2).take(32);
            let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
            bytes.len() >= 4
                && bytes.len().is_multiple_of(2)
                && pairs.into_iter().all(|pair| is_text(pair[text_at]) && pair[1 - text_at] == 0)
        };
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8WithMark,
            [0xFF, 0xFE, 0, 0, ..] => Self::Utf32 { big_endian: false },
            [0, 0, 0xFE, 0xFF, ..] => Self::Utf32 { big_endian: true },
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, mark: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, mark: true },
            _ if spaced_ascii(0) => Self::Utf16 { big_endian: false, mark: false },
            _ if spaced_ascii(1) => Self::Utf16 { big_endian: true, mark: false },
            _ => Self::Plain,
        }
    }

    fn decode(self, bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
        let text: Option<String> = match self {
            Self::Plain => return Some(bytes.into()),
            Self::Utf8WithMark => return Some(bytes[3..].into()),
            Self::Utf16 { big_endian, mark } => {
                let read = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let (units, []) = bytes[if mark { 2 } else { 0 }..].as_chunks() else {
                    return None;
                };
                char::decode_utf16(units.iter().copied().map(read)).map(|c| c.ok()).collect()
            }
            Self::Utf32 { big_endian } => {
                let read = if big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
                let (units, []) = bytes[4..].as_chunks() else { return None };
                units.iter().copied().map(read).map(char::from_u32).collect()
            }
        };
        text.map(|text| text.into_bytes().into())
    }
}

/// Drops a byte-order mark, converts UTF-16 and UTF-32, and turns CRLF into LF. So does a lone
/// CR in a file with no LF at all. The error is the cause, for a file that is cut or corrupt.
pub fn normalize(bytes: &[u8]) -> Result<Cow<'_, [u8]>, &'static str> {
    let decoded = Encoding::of(bytes)
        .decode(bytes)
        .ok_or("it starts like UTF-16 or UTF-32 but is not valid in that encoding")?;
    if memchr::memchr(b'\r', &decoded).is_none() {
        return Ok(decoded);
    }
    let only_cr = memchr::memchr(b'\n', &decoded).is_none();
    let mut plain = Vec::with_capacity(decoded.len());
    let mut from = 0;
    for at in memchr::memchr_iter(b'\r', &decoded) {
        if only_cr || decoded.get(at + 1) == Some(&b'\n') {
            plain.extend_from_slice(&decoded[from..at]);
            plain.extend(only_cr.then_some(b'\n'));
            from = at + 1;
        }
    }
    plain.extend_from_slice(&decoded[from..]);
    Ok(plain.into())
}

/// Reads a regular file of at most `most` bytes as normalized UTF-8 text.
pub fn read_text(path: &Path, most: Bytes) -> Result<String> {
    let failed = |error| Diagnostic::file("read", path, &error);
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(Diagnostic::usage(format!("{} is not a regular file", show_path(path)))
            .with_help("put a text file in its place"));
    }
    if metadata.len() > most.get() {
        let size = Bytes::new(metadata.len());
        return Err(Diagnostic::usage(format!(
            "{} is {size}, over the limit of {most} for this kind of file",
            show_path(path)
        ))
        .with_help("keep large cases in NAME.in and NAME.out files, which may have any size"));
    }
    let mut raw = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)
        .and_then(|file| file.take(most.get()).read_to_end(&mut raw))
        .map_err(failed)?;
    let unreadable = |cause: &str| {
        Diagnostic::usage(format!("cannot read {}: {cause}", show_path(path)))
            .with_help("save the file as UTF-8")
    };
    let plain = normalize(&raw).map_err(unreadable)?.into_owned();
    String::from_utf8(plain).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        unreadable("it is not UTF-8").at(Place::new(show_path(path), error.as_bytes(), at..at + 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_reads_the_same() {
        let forms: [&[u8]; 7] = [
            b"1 2\n3\n",
            b"1 2\r\n3\r\n",
            b"1 2\r3\r",
            b"\xEF\xBB\xBF1 2\n3\n",
            b"\xFF\xFE1\0 \x002\0\r\0\n\x003\0\r\0\n\0",
            b"\xFE\xFF\x001\0 \x002\0\n\x003\0\n",
            b"1\0 \x002\0\n\x003\0\n\0",
        ];
        for form in forms {
            assert_eq!(normalize(form).unwrap().as_ref(), b"1 2\n3\n", "{form:?}");
        }
    }

    #[test]
    fn a_carriage_return_inside_a_line_is_data() {
        assert_eq!(normalize(b"a\rb\r\n").unwrap().as_ref(), b"a\rb\n");
    }

    #[test]
    fn cut_utf16_is_refused() {
        assert!(normalize(b"\xFF\xFE1\x002").is_err());
    }
}
