//! The `[build]` table of a suite.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::language::Language;

/// How a submission's sources become a program.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Build {
    /// The languages that a submission may be in. All will do if this is left out.
    pub languages: Vec<Language>,
    /// Flags for the C or C++ compiler, after the harness's own.
    pub flags: Vec<String>,
    /// Files of the suite, such as a header, that are built with every submission.
    pub support: Vec<String>,
    /// Which file to take when several define `main`: names, best first, in which `*` and `?` are wildcards.
    pub prefer: Vec<String>,
}

impl Build {
    pub fn takes(&self, language: Language) -> bool {
        self.languages.is_empty() || self.languages.contains(&language)
    }
}
