//! Reading a case's input or answer as a solution is to see it.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;

use crate::diagnostic::{Diagnostic, Result};
use crate::problem::Data;
use crate::process::{Blob, memory_file};
use crate::text::{self, Encoding};

const PIECE: usize = 1 << 20;

/// The bytes, with no byte-order mark and with LF for CRLF.
pub fn load(data: &Data) -> Result<Blob> {
    let path = match data {
        Data::Inline(bytes) => return Ok(bytes.clone().into()),
        Data::File(path) => path,
    };
    let failed = |error| Diagnostic::file("read", path, &error);
    // Opening a named pipe would otherwise wait for a writer.
    let file =
        OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path).map_err(failed)?;
    let saved = Blob::of_file(&file, u64::MAX).map_err(failed)?;
    let encoding = Encoding::of(&saved);
    if encoding == Encoding::Plain && memchr::memchr(b'\r', &saved).is_none() {
        return Ok(saved);
    }
    let is_utf8 = matches!(encoding, Encoding::Plain | Encoding::Utf8WithMark);
    if saved.len() > PIECE && is_utf8 && memchr::memchr(b'\n', &saved).is_some() {
        return without_carriage_returns(saved.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&saved))
            .map_err(failed);
    }
    let plain = text::normalize(&saved).map_err(|cause| {
        Diagnostic::usage(format!("cannot read {}: {cause}", text::show_path(path)))
            .with_help("save the file as UTF-8")
    })?;
    Ok(plain.into_owned().into())
}

/// Adds the line break that an editor may have left off the end of a text.
pub fn with_final_newline(text: Blob) -> Result<Blob> {
    let is_binary = || memchr::memchr(0, &text).is_some();
    if text.last().is_none_or(|&byte| byte == b'\n') || is_binary() {
        return Ok(text);
    }
    if text.len() <= PIECE {
        return Ok([&text[..], b"\n"].concat().into());
    }
    let copy = || {
        let mut file = memory_file()?;
        file.write_all(&text)?;
        file.write_all(b"\n")?;
        Blob::of_file(&file, u64::MAX)
    };
    copy().map_err(|error| Diagnostic::harness(format!("cannot copy an input: {error}")))
}

/// A large file is converted outside the heap.
fn without_carriage_returns(saved: &[u8]) -> io::Result<Blob> {
    let file = memory_file()?;
    let mut plain = io::BufWriter::with_capacity(PIECE, &file);
    let mut from = 0;
    for at in memchr::memmem::find_iter(saved, b"\r\n") {
        plain.write_all(&saved[from..at])?;
        from = at + 1;
    }
    plain.write_all(&saved[from..])?;
    plain.flush()?;
    Blob::of_file(&file, u64::MAX)
}
