//! LeetCode's values and function signatures.

/// How a problem's cases are written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Notation {
    /// Text for standard input.
    #[default]
    Plain,
    /// One JSON value a line.
    Leetcode,
}

/// A value in LeetCode's notation. Lists and trees are `List`s; a `char` is a `Text`.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i128),
    Real(f64),
    Text(String),
    List(Vec<Value>),
}

/// The type of a parameter or a result.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    Int,
    Long,
    Double,
    Bool,
    Char,
    String,
    Array(Box<Type>),
    ListNode,
    TreeNode,
}

/// One parameter of a function.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Param {
    pub name: String,
    pub kind: Type,
}
