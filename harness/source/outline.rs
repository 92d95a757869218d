//! What a C program is made of, as plain data: the value that `submission` hands to `judge`.

use std::collections::BTreeSet;
use std::fmt;

/// The student's own code, after preprocessing. Nothing in it comes from a system header or a support file.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// The files that are part of the program.
    pub files: Vec<String>,
    pub system_headers: Vec<Named>,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub prototypes: Vec<Prototype>,
    pub constants: Vec<Constant>,
    pub comments: Vec<Comment>,
    /// Names that are used outside the student's functions: in a table of pointers, or by a supplied `main`.
    pub entry_points: BTreeSet<String>,
    pub unset: Vec<super::unset::Unset>,
    /// Code that compiles, but that the parser could not follow.
    pub doubts: Vec<Doubt>,
    /// Why there is nothing here, if the source could not be read at all.
    pub unreadable: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

#[derive(Debug, Clone)]
pub struct Named {
    pub name: String,
    pub place: Place,
}

/// A variable at file scope.
#[derive(Debug, Clone)]
pub struct Global {
    pub name: String,
    pub place: Place,
    pub is_const: bool,
}

/// A function's definition.
#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    /// Where it starts.
    pub place: Place,
    /// The lines of its two braces.
    pub body_line: usize,
    pub last_line: usize,
    /// The type that it returns: as written, then behind each `typedef`.
    pub returns: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub uses: Vec<Use>,
}

/// A parameter's type: as written, then behind each `typedef`. An array is a pointer.
#[derive(Debug, Clone)]
pub struct Parameter(pub Vec<String>);

/// A call, or a name whose value is taken and that may be a function's.
#[derive(Debug, Clone)]
pub struct Use {
    /// `None` for a call through a pointer.
    pub name: Option<String>,
    pub place: Place,
    pub how: How,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum How {
    /// Called, and the result is used.
    ResultUsed,
    ResultDropped,
    /// Called, and the result goes into this variable, from which it is never read.
    ResultUnread(String),
    /// Named without being called.
    Pointer,
}

#[derive(Debug, Clone)]
pub struct Prototype {
    pub name: String,
    pub place: Place,
    pub last_line: usize,
}

/// A `#define`, an enumerator or a `const` variable that stands for a whole number.
#[derive(Debug, Clone)]
pub struct Constant {
    pub name: String,
    pub place: Place,
    /// `None` if it could not be worked out.
    pub value: Option<i64>,
}

/// A comment, or a run of them with no blank line in between.
#[derive(Debug, Clone)]
pub struct Comment {
    pub place: Place,
    pub last_line: usize,
    pub text: String,
    /// The line on which the code before it ends.
    pub code_before: Option<usize>,
    /// The line on which the code after it starts.
    pub code_after: Option<usize>,
    /// The code before it ends with `{`.
    pub opens_block: bool,
    /// Only preprocessor lines come before it.
    pub in_preamble: bool,
}

#[derive(Debug, Clone)]
pub struct Doubt {
    pub place: Place,
    /// The words of the function or declaration that it is in.
    pub words: BTreeSet<String>,
    pub at_file_scope: bool,
}
