//! A pasted Rust solution, with the names that it has on LeetCode.

use supplied::*;

/// Imported with `*`, so that the pasted code's own definitions and imports take precedence.
mod supplied {
    pub use std::cell::RefCell;
    pub use std::cmp::{Ordering, Reverse};
    pub use std::collections::*;
    pub use std::rc::Rc;

    pub struct Solution;

    #[derive(PartialEq, Eq, Clone, Debug)]
    pub struct ListNode {
        pub val: i32,
        pub next: Option<Box<ListNode>>,
    }

    impl ListNode {
        pub fn new(val: i32) -> Self {
            Self { val, next: None }
        }
    }

    #[derive(PartialEq, Eq, Debug)]
    pub struct TreeNode {
        pub val: i32,
        pub left: Option<Rc<RefCell<TreeNode>>>,
        pub right: Option<Rc<RefCell<TreeNode>>>,
    }

    impl TreeNode {
        pub fn new(val: i32) -> Self {
            Self { val, left: None, right: None }
        }
    }
}

mod pasted {
    use super::supplied::*;

    include!("tribunal_pasted.rs");

    /// Inside `pasted`, so that it can reach what is private there.
    pub mod tribunal {
        include!("tribunal_driver.rs");
    }
}

fn main() {
    pasted::tribunal::main();
}
