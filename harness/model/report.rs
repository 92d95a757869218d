//! The one result model that feeds every format. Its JSON form is a public interface.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The version of the JSON form.
pub const VERSION: u32 = 1;

/// The result of grading one submission.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    pub suite: String,
    pub score: f64,
    /// The points of all rules that were not skipped.
    pub max_score: f64,
    /// Points that are not in the score, and are for a person to settle.
    pub undecided: f64,
    pub rules: Vec<RuleResult>,
    pub cases: Vec<CaseResult>,
    /// The readings, other than the defaults, that the program follows.
    #[serde(default)]
    pub readings: Vec<Finding>,
    /// The named mistakes that were found.
    #[serde(default)]
    pub mistakes: Vec<Finding>,
    /// Remarks that cost no points.
    #[serde(default)]
    pub notes: Vec<String>,
    /// The compiler's first errors, when the source did not build.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build_error: Option<String>,
}

/// What became of a rule or a case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Every situation was reached and was right.
    Pass,
    /// A situation was reached and was wrong.
    Fail,
    /// No route gets there, because of another fault.
    Blocked,
    /// The output can't be read with confidence.
    #[default]
    Unclear,
    /// It needs the source, and there is none.
    Skipped,
}

/// The verdict on one rule.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RuleResult {
    pub id: String,
    pub status: Status,
    pub points: f64,
    pub max_points: f64,
    pub undecided: f64,
    /// What went wrong, in sentences; empty for a pass. It never shows a hidden case.
    pub message: String,
    /// The rule, in a sentence.
    #[serde(default)]
    pub text: String,
    /// The named mistake that explains a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
    /// The earlier rule whose fault blocks this one, or has the same cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// How the program goes wrong, in none of its own words. It is the same for programs with the same bug.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub symptom: Option<String>,
    /// What a person has to answer to settle an unclear rule. It is the same for programs with the same words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// The run that shows the fault. A hidden case's is left out unless it is asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

/// A run that shows a fault. Control bytes in it are already spelled out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// The name of the case.
    pub case: String,
    /// Only the instructor may see this.
    pub hidden: bool,
    /// The lines to type to see it again.
    pub stdin: Vec<String>,
    /// End of input (Ctrl-D) follows the lines.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub end_of_input: bool,
    /// What fixed the program's clock and entropy in this run, for `harness run --replay`.
    #[serde(skip)]
    pub entropy: Option<u64>,
    /// The arguments to start the program with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// The reference's screen lines around the fault, typed input included.
    pub reference: Vec<String>,
    /// The program's screen lines around the fault, typed input included.
    pub program: Vec<String>,
    /// A unified diff of the two screens, for the `text` and `exact` comparisons.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
}

/// The verdict on one case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    pub name: String,
    pub rule: String,
    /// The lines that were typed; empty for a hidden case.
    pub stdin: Vec<String>,
    pub status: Status,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

/// A reading or a mistake that the program shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: String,
    /// It, in a sentence.
    pub says: String,
}

impl Report {
    /// Whether no rule is failed or undecided.
    pub fn is_clean(&self) -> bool {
        let is_clean = |rule: &RuleResult| matches!(rule.status, Status::Pass | Status::Skipped);
        self.build_error.is_none() && self.rules.iter().all(is_clean)
    }

    /// The report as its student may see it.
    pub fn without_hidden(mut self) -> Self {
        for rule in &mut self.rules {
            rule.evidence.take_if(|evidence| evidence.hidden);
        }
        self
    }
}

impl RuleResult {
    /// A result with no points yet.
    pub fn new(id: &str, text: &str, max_points: f64, status: Status) -> Self {
        Self { id: id.to_owned(), text: text.to_owned(), max_points, status, ..Self::default() }
    }
}

impl Status {
    /// The name that JSON uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Blocked => "blocked",
            Self::Unclear => "unclear",
            Self::Skipped => "skipped",
        }
    }
}

/// Rounds points to the two places that are shown.
pub fn rounded(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}

/// Points as they are shown: `3`, `2.5`, `1.67`.
pub fn points(value: f64) -> String {
    rounded(value).to_string()
}
