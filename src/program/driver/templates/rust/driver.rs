// Calls a pasted Rust solution. The bytes that it reads and writes are described in wire.rs.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::unix::io::FromRawFd;

extern "C" {
    fn dup(descriptor: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
}

struct Channel {
    input: BufReader<File>,
    output: Vec<u8>,
}

impl Channel {
    /// The tag is 0 at the end of the input.
    fn read_head(&mut self) -> (u8, i64) {
        let mut head = [0; 9];
        let _ = self.input.read_exact(&mut head);
        let [tag, word @ ..] = head;
        (tag, i64::from_le_bytes(word))
    }

    fn read_word(&mut self, tags: &[u8]) -> i64 {
        let (tag, word) = self.read_head();
        if tags.contains(&tag) { word } else { misfit() }
    }

    fn write_head(&mut self, tag: u8, word: i64) {
        self.output.push(tag);
        self.output.extend(word.to_le_bytes());
    }
}

fn misfit() -> ! {
    eprintln!("the code declares a parameter that cannot hold what the signature passes");
    std::process::exit(1)
}

trait Argument {
    fn read(from: &mut Channel) -> Self;
}

trait Answer {
    fn write(&self, to: &mut Channel);
}

macro_rules! integers {
    ($($kind:ty)*) => {$(
        impl Argument for $kind {
            fn read(from: &mut Channel) -> Self {
                std::convert::TryFrom::try_from(from.read_word(b"i")).unwrap_or_else(|_| misfit())
            }
        }

        impl Answer for $kind {
            fn write(&self, to: &mut Channel) {
                match std::convert::TryFrom::try_from(*self) {
                    Ok(word) => to.write_head(b'i', word),
                    Err(_) => write_text(to, b'?', &self.to_string()),
                }
            }
        }
    )*};
}

integers!(i32 i64 i128 isize u32 u64 usize);

impl Argument for bool {
    fn read(from: &mut Channel) -> Self {
        from.read_word(b"b") != 0
    }
}

impl Answer for bool {
    fn write(&self, to: &mut Channel) {
        to.write_head(b'b', *self as i64);
    }
}

impl Argument for f64 {
    fn read(from: &mut Channel) -> Self {
        match from.read_head() {
            (b'd', bits) => f64::from_bits(bits as u64),
            (b'i', word) => word as f64,
            _ => misfit(),
        }
    }
}

impl Answer for f64 {
    fn write(&self, to: &mut Channel) {
        to.write_head(b'd', self.to_bits() as i64);
    }
}

impl Argument for String {
    fn read(from: &mut Channel) -> Self {
        let mut bytes = vec![0; from.read_word(b"s") as usize];
        from.input.read_exact(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }
}

impl Argument for char {
    fn read(from: &mut Channel) -> Self {
        String::read(from).parse().unwrap_or_else(|_| misfit())
    }
}

fn write_text(to: &mut Channel, tag: u8, text: &str) {
    to.write_head(tag, text.len() as i64);
    to.output.extend(text.as_bytes());
}

impl Answer for String {
    fn write(&self, to: &mut Channel) {
        write_text(to, b's', self);
    }
}

impl Answer for &str {
    fn write(&self, to: &mut Channel) {
        write_text(to, b's', self);
    }
}

impl Answer for char {
    fn write(&self, to: &mut Channel) {
        write_text(to, b's', self.encode_utf8(&mut [0; 4]));
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read(from: &mut Channel) -> Self {
        (0..from.read_word(b"[I")).map(|_| T::read(from)).collect()
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn write(&self, to: &mut Channel) {
        to.write_head(b'[', self.len() as i64);
        self.iter().for_each(|item| item.write(to));
    }
}

impl Answer for () {
    fn write(&self, to: &mut Channel) {
        to.write_head(b'n', 0);
    }
}

fn serve(mut step: impl FnMut(i64, &mut Channel)) {
    // SAFETY: each file owns a descriptor that was just made for it.
    let (input, mut replies) = unsafe { (File::from_raw_fd(dup(0)), File::from_raw_fd(dup(1))) };
    // SAFETY: this touches no memory.
    unsafe { dup2(2, 1) };
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = io::stdout().flush();
        report(panic);
    }));
    let mut channel = Channel { input: BufReader::new(input), output: Vec::new() };
    while let (b'B', steps) = channel.read_head() {
        channel.write_head(b'B', 0);
        for _ in 0..steps {
            let (_, method) = channel.read_head();
            channel.read_head();
            step(method, &mut channel);
        }
        let length = channel.output.len() as i64 - 9;
        channel.output[1..9].copy_from_slice(&length.to_le_bytes());
        replies.write_all(&channel.output).unwrap();
        channel.output.clear();
    }
}
