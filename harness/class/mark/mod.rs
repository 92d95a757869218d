//! A student's mark: the report with the instructor's decisions applied, and what is still open.

use std::collections::BTreeMap;

use super::batch::{Done, State};
use super::decisions::{self, Decision, Decisions, LateRule, Undecided};
use super::groups::{self, Bug};
use super::layout::{Late, Student};
use super::{one_line, sentence};
use crate::model::report::{Finding, Report, RuleResult, Status, points, rounded};
use crate::submission::some_of;

/// What is kept of a student for the class as a whole.
#[derive(Debug, Clone, Default)]
pub struct Row {
    pub student: Student,
    pub late: Late,
    /// `None` when nothing is decided, which is not the same as 0.
    pub score: Option<f64>,
    /// The score before any decision or penalty.
    pub automatic: Option<f64>,
    /// The instructor has given points.
    pub is_decided: bool,
    /// The score before the late penalty.
    pub earned: f64,
    /// The points that lateness costs. `None` while it is not known how late the work is.
    pub penalty: Option<f64>,
    pub max_score: f64,
    pub undecided: f64,
    /// The program was built and played.
    pub ran: bool,
    /// It was not graded through a fault of the harness or the machine.
    pub harness_failed: bool,
    /// Why the instructor has to look. Empty if they don't.
    pub review: Vec<String>,
    /// It needs a look that no group's decision can give, or did before the instructor's own.
    pub needs_own_look: bool,
    pub bugs: Vec<Bug>,
    /// The ids of the bugs that still have undecided points.
    pub open_bugs: Vec<String>,
    /// The ids of the rules that fail.
    pub fails: Vec<String>,
    pub mistakes: Vec<Finding>,
    /// The feedback in a few lines, for a gradebook's column of comments.
    pub in_short: String,
}

/// A decision as it bears on one student.
#[derive(Debug, Clone)]
pub struct Applied {
    /// With the rules that it came to, and the points that they earn by it.
    pub decision: Decision,
    pub group: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Mark {
    pub row: Row,
    /// As the harness graded it. If nothing could be graded, every rule is undecided.
    pub automatic: Report,
    /// With the decisions on its rules applied.
    pub report: Report,
    /// Why nothing could be graded.
    pub reason: Option<String>,
    pub applied: Vec<Applied>,
    /// The points that the instructor gave, by rule.
    pub given: BTreeMap<String, f64>,
    /// The score that the instructor gave in place of the rules' sum.
    pub whole_score: Option<f64>,
}

impl Mark {
    pub fn new(student: &Student, late: Late, done: &Done, automatic: Report, decisions: &Decisions) -> Self {
        let reason = match &done.state {
            State::Graded | State::Unchanged => None,
            State::Unusable(reason) => Some(sentence(reason)),
            State::Failed(error) => {
                Some(sentence(&format!("the harness failed, through no fault of the student: {error}")))
            }
        };
        let own = decisions.of_student(&student.id);
        let ran = reason.is_none() && automatic.build_error.is_none();
        let row = Row {
            student: student.clone(),
            late: own.iter().find_map(|decision| decision.days_late).map_or(late, Late::by),
            automatic: score(&automatic),
            max_score: automatic.max_score,
            ran,
            harness_failed: matches!(done.state, State::Failed(_)),
            bugs: if ran { groups::bugs(&automatic) } else { Vec::new() },
            ..Row::default()
        };
        let (report, applied, given) = (automatic.clone(), Vec::new(), BTreeMap::new());
        let mut mark = Self { row, automatic, report, reason, applied, given, whole_score: None };
        let mut problems = mark.take_decisions(decisions);
        mark.settle_rules();
        mark.sum_up(decisions.late);
        problems.extend(mark.doubts(own, done));
        let is_unmeasured = decisions.late.is_some_and(|rule| percent_lost(rule, late).is_none());
        mark.row.needs_own_look =
            !ran || is_unmeasured || !problems.is_empty() || !done.remarks.doubts.is_empty();
        mark.row.review = mark.undecided().into_iter().chain(problems).map(|it| one_line(&it)).collect();
        mark
    }

    /// `replay (2 / 4): the comment`, for each decision that the student is to see.
    pub fn said(&self) -> impl Iterator<Item = (String, &Applied)> {
        let shown =
            self.applied.iter().filter(|it| it.decision.points.is_some() || !it.decision.comment.is_empty());
        shown.map(|applied| {
            let Decision { rules, points: given, comment, .. } = &applied.decision;
            let what = if rules.is_empty() { "Overall".into() } else { some_of(rules) };
            let most = decisions::most(&self.automatic, rules);
            let given = given.map(|given| format!(" ({} / {})", points(given), points(most)));
            let colon = if comment.is_empty() { "" } else { ": " };
            (format!("{what}{}{colon}{comment}", given.unwrap_or_default()), applied)
        })
    }

    /// The automatic results of these rules.
    fn rules(&self, ids: &[String]) -> Vec<&RuleResult> {
        self.automatic.rules.iter().filter(|rule| ids.contains(&rule.id)).collect()
    }

    /// Takes the student's own decisions, then their groups'. Gives a sentence for each that does not fit.
    fn take_decisions(&mut self, decisions: &Decisions) -> Vec<String> {
        let mut own: Vec<_> = decisions.of_student(&self.row.student.id).iter().collect();
        // One that settles whatever is open comes after those that name their rules.
        own.sort_by_key(|decision| decision.rules.is_empty() && decision.undecided.is_some());
        let mut problems: Vec<_> = own.into_iter().filter_map(|decision| self.take(decision, None)).collect();
        let (has_own_score, own_rules) = (self.whole_score.is_some(), self.given.clone());
        for bug in self.row.bugs.clone() {
            for decision in decisions.of_group(&bug.id) {
                let is_whole = decision.rules.is_empty() && decision.points.is_some();
                let rules = if decision.rules.is_empty() && !is_whole { &bug.rules } else { &decision.rules };
                let gives_way = has_own_score
                    || if is_whole {
                        !own_rules.is_empty()
                    } else {
                        rules.iter().all(|it| own_rules.contains_key(it))
                    };
                if gives_way && decision.gives_points() {
                    continue;
                }
                let is_taken = |rule: &String| self.given.contains_key(rule) && !own_rules.contains_key(rule);
                if decision.gives_points()
                    && (rules.iter().any(is_taken) || is_whole && self.whole_score.is_some())
                {
                    problems.push(misfit(decision, "another group's decision gives these points too"));
                    continue;
                }
                problems
                    .extend(self.take(&Decision { rules: rules.clone(), ..decision.clone() }, Some(&bug.id)));
            }
        }
        problems
    }

    /// Points that a rule already has by a decision stay.
    fn take(&mut self, decision: &Decision, group: Option<&str>) -> Option<String> {
        let mut decision = decision.clone();
        if decision.rules.is_empty() && decision.undecided.is_some() {
            let open = self.automatic.rules.iter().filter(|rule| rule.undecided > 0.0);
            decision.rules = open.map(|rule| rule.id.clone()).collect();
        }
        let rules = self.rules(&decision.rules);
        let most = decisions::most(&self.automatic, &decision.rules);
        if decision.points.is_some_and(|given| given > rounded(most)) {
            return Some(misfit(&decision, &format!("rules were skipped, so the most is {}", points(most))));
        }
        let shares = match (decision.points, decision.undecided) {
            (Some(total), _) => shares(total, &rules),
            (_, Some(Undecided::Full)) => rules.iter().map(|rule| rule.points + rule.undecided).collect(),
            (_, Some(Undecided::Zero)) => rules.iter().map(|rule| rule.points).collect(),
            (None, None) => Vec::new(),
        };
        let counted = rules.iter().zip(shares).filter(|(rule, _)| rule.status != Status::Skipped);
        let shares: Vec<_> = counted.map(|(rule, share)| (rule.id.clone(), rounded(share))).collect();
        if decision.rules.is_empty() {
            self.whole_score = self.whole_score.or(decision.points);
        } else if decision.gives_points() {
            let given = shares.into_iter().map(|(rule, share)| *self.given.entry(rule).or_insert(share));
            decision.points = Some(rounded(given.sum()));
        }
        self.applied.push(Applied { decision, group: group.map(String::from) });
        None
    }

    fn settle_rules(&mut self) {
        let report = &mut self.report;
        for rule in &mut report.rules {
            let Some(&given) = self.given.get(&rule.id) else { continue };
            report.score = rounded(report.score + given - rule.points);
            report.undecided -= rule.undecided;
            settle(rule, given);
        }
        // The rules' figures are rounded one by one, so their sums can be a hundredth off.
        let open = report.rules.iter().any(|rule| rule.undecided > 0.0);
        report.undecided = if open { rounded(report.undecided) } else { 0.0 };
        report.score =
            if report.is_clean() { report.max_score } else { report.score.clamp(0.0, report.max_score) };
        report.mistakes.retain(|mistake| {
            let named = report.rules.iter().filter(|rule| rule.mistake.as_ref() == Some(&mistake.id));
            named.map(|rule| rule.status != Status::Pass).max().unwrap_or(true)
        });
    }

    fn sum_up(&mut self, late_rule: Option<LateRule>) {
        let (row, report) = (&mut self.row, &self.report);
        let earned = self.whole_score.or(score(report));
        let percent = late_rule.map_or(Some(0.0), |rule| percent_lost(rule, row.late));
        row.penalty = percent.map(|percent| rounded(row.max_score * percent / 100.0));
        row.earned = earned.unwrap_or(0.0);
        row.score = earned.map(|earned| rounded((earned - row.penalty.unwrap_or(0.0)).max(0.0)));
        row.undecided = if self.whole_score.is_some() { 0.0 } else { report.undecided };
        row.is_decided = self.whole_score.is_some() || !self.given.is_empty();
        let is_open = |id: &String| report.rules.iter().any(|rule| rule.id == *id && rule.undecided > 0.0);
        let open = row.bugs.iter().filter(|bug| row.undecided > 0.0 && bug.rules.iter().any(is_open));
        row.open_bugs = open.map(|bug| bug.id.clone()).collect();
        // A rule that was undecided and got fewer than all its points is no finding about the class.
        let rules = report.rules.iter().zip(&self.automatic.rules);
        let failed =
            rules.filter(|(now, before)| now.status == Status::Fail && before.status == Status::Fail);
        row.fails = failed.map(|(rule, _)| rule.id.clone()).collect();
        row.mistakes.clone_from(&report.mistakes);
    }

    fn undecided(&self) -> Option<String> {
        let open: Vec<_> =
            self.report.rules.iter().filter(|it| it.undecided > 0.0).map(|it| &it.id).collect();
        (self.row.undecided > 0.0).then(|| match (&self.reason, &self.report.build_error) {
            (Some(reason), _) => format!("Not graded. {reason}"),
            (_, Some(errors)) => {
                let first = errors.lines().find(|line| line.contains("error")).or(errors.lines().next());
                format!("It does not compile: {}", first.unwrap_or_default())
            }
            _ => format!("Undecided: {} of the points, in {}.", points(self.row.undecided), some_of(&open)),
        })
    }

    /// What waits for the instructor, other than undecided points.
    fn doubts(&self, own: &[Decision], done: &Done) -> Vec<String> {
        let shows_a_look = |it: &Decision| it.checked || it.gives_points() || !it.comment.is_empty();
        let has_looked = own.iter().any(|it| it.rules.is_empty() && !it.stale && shows_a_look(it));
        let mut doubts = if has_looked { Vec::new() } else { done.remarks.doubts.clone() };
        if self.row.penalty.is_none() {
            doubts.push("It is late, and the site does not say by how much. Give its days-late.".into());
        }
        if let Some(main) =
            own.iter().find_map(|it| it.main.as_ref()).filter(|it| done.main.as_ref() != Some(it))
        {
            doubts.push(format!("{main} is to be graded. Run the same `harness grade` again."));
        }
        doubts.extend(own.iter().filter(|decision| decision.stale).map(|decision| {
            format!(
                "The submission has changed since the decision at line {} of {}, which still counts. To keep \
                 it, save it again in `harness review`, or give it submission = \"{}\"",
                decision.line,
                decisions::FILE,
                done.fingerprint
            )
        }));
        doubts
    }
}

/// `None` while all points are undecided.
fn score(report: &Report) -> Option<f64> {
    (report.undecided == 0.0 || report.undecided < report.max_score).then_some(report.score)
}

/// `None` if it depends on a number of days that is not known.
fn percent_lost(rule: LateRule, late: Late) -> Option<f64> {
    let cap = rule.cap.unwrap_or(100.0);
    match late {
        Late::No => Some(0.0),
        Late::Days(days) => Some((rule.per_day * f64::from(days)).min(cap)),
        Late::Unmeasured => (rule.per_day >= cap || rule.per_day == 0.0).then_some(rule.per_day.min(cap)),
    }
}

/// Spreads a total over rules. What is added goes where points are missing, in proportion, and what is taken
/// comes from those that were earned.
fn shares(total: f64, rules: &[&RuleResult]) -> Vec<f64> {
    let earned: f64 = rules.iter().map(|rule| rule.points).sum();
    let weight =
        |rule: &RuleResult| if total >= earned { rule.max_points - rule.points } else { rule.points };
    let (mut left, mut weights) = (total - earned, rules.iter().map(|rule| weight(rule)).sum::<f64>());
    let share = |rule: &&RuleResult| {
        let part = if weights > 1e-9 { rounded(left * weight(rule) / weights) } else { 0.0 };
        (left, weights) = (left - part, weights - weight(rule));
        rule.points + part
    };
    rules.iter().map(share).collect()
}

fn settle(rule: &mut RuleResult, given: f64) {
    let failed = rule.status == Status::Fail;
    (rule.points, rule.undecided, rule.question) = (given, 0.0, None);
    rule.status = if given >= rounded(rule.max_points) { Status::Pass } else { Status::Fail };
    if rule.status == Status::Pass {
        (rule.message, rule.evidence, rule.cause) = (String::new(), None, None);
    } else if !failed {
        rule.message = "Your instructor set these points.".into();
    }
}

fn misfit(decision: &Decision, why: &str) -> String {
    format!("The decision at line {} of {} was not used: {why}.", decision.line, decisions::FILE)
}

#[cfg(test)]
mod tests;
