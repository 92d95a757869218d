//! From the verdicts on a rule's cases to its status and points, which the cases share equally.

use crate::model::report::{Status, rounded};
use crate::model::verdict::Verdict;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Score {
    pub status: Status,
    pub points: f64,
    pub undecided: f64,
}

pub fn status<F>(verdict: &Verdict<F>) -> Status {
    match verdict {
        Verdict::Right => Status::Pass,
        Verdict::Wrong(_) | Verdict::Missing(_) => Status::Fail,
        Verdict::Unclear(_) | Verdict::OverBudget => Status::Unclear,
        Verdict::Blocked(_) => Status::Blocked,
        Verdict::Moot => Status::Skipped,
    }
}

/// A case that is skipped has no share. A rule with no cases is unclear.
pub fn score(max_points: f64, cases: &[Status]) -> Score {
    let count = |status| cases.iter().filter(|&&case| case == status).count() as f64;
    let share = |status| max_points * count(status) / (cases.len() as f64 - count(Status::Skipped)).max(1.0);
    let worst = [Status::Fail, Status::Unclear, Status::Blocked, Status::Pass]
        .into_iter()
        .find(|s| cases.contains(s));
    let points = rounded(share(Status::Pass));
    let undecided = rounded(rounded(max_points - share(Status::Fail)) - points);
    Score { status: worst.unwrap_or(Status::Unclear), points, undecided }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Status::*;

    #[test]
    fn only_a_fault_costs_points_and_a_case_that_cannot_happen_has_no_share() {
        let verdicts =
            [Verdict::Right, Verdict::Missing(()), Verdict::OverBudget, Verdict::Moot, Verdict::Unclear(())];
        let cases = verdicts.each_ref().map(status);
        assert_eq!(score(8.0, &cases), Score { status: Fail, points: 2.0, undecided: 4.0 });
    }

    #[test]
    fn cases_share_the_points_equally() {
        let of = |cases: &[Status]| {
            let Score { status, points, undecided } = score(2.0, cases);
            (status, points, undecided)
        };
        assert_eq!(of(&[Pass, Pass, Fail]), (Fail, 1.33, 0.0));
        assert_eq!(of(&[Pass, Blocked, Unclear, Fail]), (Fail, 0.5, 1.0));
        assert_eq!(of(&[Pass, Blocked]), (Blocked, 1.0, 1.0));
        assert_eq!(of(&[Pass, Skipped, Fail]), (Fail, 1.0, 0.0));
        assert_eq!(of(&[]), (Unclear, 0.0, 2.0));
    }
}
