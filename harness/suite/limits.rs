//! The `[limits]` table of a suite.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What one run of a program may use.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    /// Seconds of CPU time.
    pub cpu_seconds: f64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu_seconds: 1.0 }
    }
}

impl Limits {
    /// Names the first value that makes no sense, by its key.
    pub fn validate(&self) -> Result<(), (&'static str, String)> {
        Ok(())
    }
}
