//! The languages that the harness builds from source.

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A programming language.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    C,
    #[serde(rename = "c++")]
    Cpp,
    Java,
    Python,
}

impl Language {
    /// Of a folder with programs in several, the first is graded: a script beside a compiled program is
    /// most often a helper.
    pub const ALL: [Self; 4] = [Self::C, Self::Cpp, Self::Java, Self::Python];

    /// The language of a source file, by its name. A header has none.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let name = plain_name(&path.as_ref().file_name()?.to_string_lossy());
        Self::ALL.into_iter().find(|language| language.endings().iter().any(|end| name.ends_with(end)))
    }

    /// The endings of its source files, the usual one first.
    pub fn endings(self) -> &'static [&'static str] {
        match self {
            Self::C => &[".c"],
            Self::Cpp => &[".cpp", ".cc", ".cxx", ".c++"],
            Self::Java => &[".java"],
            Self::Python => &[".py"],
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Java => "Java",
            Self::Python => "Python",
        })
    }
}

/// A file's name in lower case, without the `.txt` that Notepad adds.
pub fn plain_name(name: &str) -> String {
    let name = name.to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).to_owned()
}
