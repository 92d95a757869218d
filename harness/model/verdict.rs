//! What judging finds out about a program, before it is turned into points.

use super::ids::{CaseId, RuleId, VariantId};
use super::report::Evidence;
use super::transcript::Input;

/// What became of one case. `F` is a judge's own account of a fault, and later its [`Explanation`].
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict<F> {
    Right,
    Wrong(F),
    /// A person has to decide.
    Unclear(F),
    /// No run gets there, because of a fault in this rule.
    Blocked(RuleId),
    /// Another rule's fault keeps it from ever happening, and its rule is decided by other cases of the same event.
    Moot,
    /// No run gets there, because the program does not do the assignment at all. Nothing is left to decide.
    Missing(F),
    /// The submission's CPU time was used up first.
    OverBudget,
}

#[derive(Debug, Clone)]
pub struct CaseVerdict<F> {
    pub case: CaseId,
    /// What was typed in the run that decided it.
    pub inputs: Vec<Input>,
    pub verdict: Verdict<F>,
}

/// All verdicts on one program.
#[derive(Debug, Clone)]
pub struct Examination<F> {
    pub cases: Vec<CaseVerdict<F>>,
    /// The readings and mistakes that the program follows.
    pub variants: Vec<VariantId>,
    /// Remarks that cost no points.
    pub notes: Vec<String>,
}

/// A fault or a doubt, as a report gives it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Explanation {
    /// In sentences. It never shows a hidden case.
    pub message: String,
    pub evidence: Option<Evidence>,
    pub mistake: Option<VariantId>,
    /// An earlier rule that fails for the same reason.
    pub cause: Option<RuleId>,
    /// See [`super::report::RuleResult::symptom`].
    pub symptom: Option<String>,
    /// See [`super::report::RuleResult::question`].
    pub question: Option<String>,
}

impl<F> Examination<F> {
    /// The same verdicts, with each fault given in another form.
    pub fn map<G>(self, mut convert: impl FnMut(CaseId, F) -> G) -> Examination<G> {
        let cases = self.cases.into_iter().map(|CaseVerdict { case, inputs, verdict }| {
            let verdict = match verdict {
                Verdict::Right => Verdict::Right,
                Verdict::Moot => Verdict::Moot,
                Verdict::Wrong(fault) => Verdict::Wrong(convert(case, fault)),
                Verdict::Unclear(fault) => Verdict::Unclear(convert(case, fault)),
                Verdict::Blocked(cause) => Verdict::Blocked(cause),
                Verdict::Missing(fault) => Verdict::Missing(convert(case, fault)),
                Verdict::OverBudget => Verdict::OverBudget,
            };
            CaseVerdict { case, inputs, verdict }
        });
        Examination { cases: cases.collect(), variants: self.variants, notes: self.notes }
    }
}
