//! The `source` table of a rule: what is asked of the C source.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a rule asks of the source.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SourceCheck {}
