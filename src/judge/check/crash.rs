//! Telling a crash from a rejection. Python, Java and Node exit with 1 on an uncaught exception,
//! and that is also testlib's code for a wrong answer.

/// Exceptions that come of reading past the end of the input.
const AT_END: [&str; 4] =
    ["EOFError", "with base 10: ''", "got 0)", "java.util.NoSuchElementException"];
/// Exceptions that come of reading malformed input.
const MALFORMED: [&str; 8] = [
    "ValueError",
    "IndexError",
    "StopIteration",
    "UnicodeDecodeError",
    "'NoneType' object",
    "NumberFormatException",
    "InputMismatchException",
    "IndexOutOfBoundsException",
];

/// The line that names an uncaught exception.
#[derive(Debug, Clone, Copy)]
pub struct Exception<'a>(pub &'a str);

impl<'a> Exception<'a> {
    pub fn find(stderr: &'a str) -> Option<Self> {
        let python = || {
            let (_, trace) = stderr.rsplit_once("Traceback (most recent call last):\n")?;
            trace.lines().find(|line| !line.starts_with(' '))
        };
        let java = || stderr.lines().find(|line| line.starts_with("Exception in thread "));
        let node = || {
            let (error, _) =
                stderr.split_once("\n    at ").filter(|_| stderr.contains("Node.js v"))?;
            error.lines().rev().find(|line| line.contains("Error")).or(error.lines().last())
        };
        python().or_else(java).or_else(node).map(Self)
    }

    /// A failed `assert` is how many short checkers reject.
    pub fn is_assertion(self) -> bool {
        self.0.contains("AssertionError")
    }

    pub fn is_at_end(self) -> bool {
        AT_END.iter().any(|sign| self.0.contains(sign))
    }

    pub fn is_about_the_input(self) -> bool {
        self.is_assertion() || self.is_at_end() || MALFORMED.iter().any(|s| self.0.contains(s))
    }
}
