//! Finds the students who go wrong in the same way. A bug's id comes from one report alone, and from none of
//! the program's words, so it is the same for every student who has the bug, and in every regrade.

use std::collections::{BTreeMap, BTreeSet};

use super::{count, digest, one_line, sentence};
use crate::model::report::{Report, RuleResult, Status, points, rounded};
use crate::report::html::by_cause;
use crate::submission::some_of;

/// One thing that is wrong or unclear in a program, with all the rules that it costs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bug {
    pub id: String,
    pub says: String,
    /// It is a question about the program's wording. The rules may differ among those who share it.
    pub is_question: bool,
    pub rules: Vec<String>,
    /// The sums over those rules, before any decision.
    pub points: f64,
    pub undecided: f64,
    pub max_points: f64,
}

/// The students who share a bug.
#[derive(Debug, Clone)]
pub struct Group {
    /// As its first member has it.
    pub bug: Bug,
    /// Indexes of students, in the class's order. The first is the example.
    pub members: Vec<usize>,
}

/// What makes two failing rules one bug.
#[derive(Debug, PartialEq)]
enum Sign<'a> {
    Question(&'a str),
    Mistake(&'a str),
    Symptom(&'a str),
    /// A rule about the source, which has no cases.
    Rule(&'a str),
    /// Only the cases tell. All such rules of one status are taken together, since they may have one cause.
    Cases(Status),
}

/// A program that was not built has none: each needs a look of its own.
pub fn bugs(report: &Report) -> Vec<Bug> {
    let mut found: Vec<(Sign, Vec<&RuleResult>)> = Vec::new();
    for rules in by_cause(report).into_iter().filter(|_| report.build_error.is_none()) {
        let sign = sign(report, rules[0]);
        match found.iter_mut().find(|(other, _)| *other == sign) {
            Some((_, all)) => all.extend(rules),
            None => found.push((sign, rules)),
        }
    }
    found.iter().map(|(sign, rules)| bug(report, sign, rules)).collect()
}

/// The groups of a class, largest first, from each student's bugs.
pub fn gather<'a>(students: impl Iterator<Item = &'a [Bug]>) -> Vec<Group> {
    let mut groups = BTreeMap::new();
    for (student, bugs) in students.enumerate() {
        for bug in bugs {
            let group =
                groups.entry(&bug.id).or_insert_with(|| Group { bug: bug.clone(), members: Vec::new() });
            group.members.push(student);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
    groups
}

fn sign<'a>(report: &Report, rule: &'a RuleResult) -> Sign<'a> {
    match (&rule.question, &rule.mistake, &rule.symptom) {
        (Some(question), _, _) => Sign::Question(question),
        (_, Some(mistake), _) => Sign::Mistake(mistake),
        (_, _, Some(symptom)) => Sign::Symptom(symptom),
        _ if !report.cases.iter().any(|case| case.rule == rule.id) => Sign::Rule(&rule.id),
        _ => Sign::Cases(rule.status),
    }
}

fn bug(report: &Report, sign: &Sign, rules: &[&RuleResult]) -> Bug {
    // The ids are in instructors' decisions, so what goes into them must not change.
    let verdict = |rule: &&RuleResult| {
        let cases = report.cases.iter().filter(|case| case.rule == rule.id).map(|case| case.status.name());
        let share = if rule.max_points > 0.0 { rule.points / rule.max_points } else { 0.0 };
        let cases = cases.collect::<Vec<_>>().join(" ");
        let detail = if cases.is_empty() { format!("{share:.2}") } else { cases };
        format!("{} {} {detail}", rule.id, rule.status.name())
    };
    let verdicts: BTreeSet<_> = rules.iter().map(verdict).collect();
    let (name, key) = match *sign {
        Sign::Question(question) => ("question", digest::of([question.to_lowercase()])),
        Sign::Mistake(how) | Sign::Symptom(how) => {
            (&*rules[0].id, digest::of(verdicts.iter().map(|it| &**it).chain([how])))
        }
        Sign::Rule(_) | Sign::Cases(_) => (&*rules[0].id, digest::of(&verdicts)),
    };
    let sum = |part: fn(&RuleResult) -> f64| rounded(rules.iter().map(|rule| part(rule)).sum());
    Bug {
        id: format!("{}-{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "-"), &key[..8]),
        says: one_line(&says(report, sign, rules)),
        is_question: matches!(sign, Sign::Question(_)),
        rules: rules.iter().map(|rule| rule.id.clone()).collect(),
        points: sum(|rule| rule.points),
        undecided: sum(|rule| rule.undecided),
        max_points: sum(|rule| rule.max_points),
    }
}

fn says(report: &Report, sign: &Sign, rules: &[&RuleResult]) -> String {
    let first = rules[0];
    match *sign {
        Sign::Question(text) => sentence(text),
        Sign::Symptom(text) => {
            sentence(&format!("{}{}", text.trim_end_matches('.'), in_cases(report, rules)))
        }
        Sign::Mistake(id) => {
            let named = report.mistakes.iter().find(|mistake| mistake.id == id);
            named.map_or_else(|| format!("It makes the mistake {id}."), |mistake| sentence(&mistake.says))
        }
        Sign::Rule(id) => format!(
            "It earns {} of {} for {id}: {}",
            points(first.points),
            points(first.max_points),
            first.text
        ),
        Sign::Cases(status) => {
            let ids: Vec<_> =
                rules.iter().filter(|rule| rule.status == status).map(|rule| &rule.id).collect();
            let what = if status == Status::Fail { "It fails" } else { "The harness can't judge" };
            format!("{what} {}{}.", some_of(&ids), in_cases(report, rules))
        }
    }
}

/// `, in “a mean of 5” and 2 more cases`. It tells apart groups that have one symptom.
fn in_cases(report: &Report, rules: &[&RuleResult]) -> String {
    let own = report.cases.iter().filter(|case| rules.iter().any(|rule| rule.id == case.rule));
    let cases: Vec<_> = own.filter(|case| case.status == rules[0].status).collect();
    match (cases.iter().find(|case| !case.hidden), cases.len()) {
        (_, 0) => String::new(),
        (None, hidden) => format!(", in {}", count(hidden, "hidden case")),
        (Some(case), 1) => format!(", in “{}”", case.name),
        (Some(case), all) => format!(", in “{}” and {}", case.name, count(all - 1, "more case")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::report::CaseResult;

    /// A report from each rule's id and its cases, as `p`, `f`, `u` and `b`. `words` stands for the program's own.
    fn report(words: &str, rules: &[(&str, &str)]) -> Report {
        let status = |letter| {
            [Status::Pass, Status::Fail, Status::Unclear, Status::Blocked]["pfub".find(letter).unwrap()]
        };
        let mut report = Report::default();
        for &(id, cases) in rules {
            let worst = "fubp".chars().find(|&letter| cases.contains(letter)).unwrap();
            let message = format!("{id}: {words}");
            report.rules.push(RuleResult { message, ..RuleResult::new(id, "", 2.0, status(worst)) });
            report.cases.extend(cases.chars().enumerate().map(|(number, letter)| CaseResult {
                name: format!("{id} {number}"),
                rule: id.into(),
                status: status(letter),
                ..CaseResult::default()
            }));
        }
        report
    }

    fn members(reports: &[Report]) -> Vec<Vec<usize>> {
        let bugs: Vec<_> = reports.iter().map(bugs).collect();
        gather(bugs.iter().map(Vec::as_slice)).into_iter().map(|group| group.members).collect()
    }

    #[test]
    fn the_cases_make_a_group_and_the_words_do_not() {
        let reports = [("Summe", "fp"), ("total", "pf"), ("sum", "pf"), ("sum", "pp")];
        let reports = reports.map(|(words, cases)| report(words, &[("sum", cases), ("mean", "p")]));
        assert_eq!(members(&reports), [vec![1, 2], vec![0]]);
        let bug = &bugs(&reports[1])[0];
        assert_eq!((&*bug.id, &*bug.says), ("sum-cef84284", "It fails sum, in “sum 1”."));
    }

    #[test]
    fn a_student_with_two_bugs_is_in_both_groups() {
        let with = |symptoms: [Option<&str>; 2]| {
            let cases = symptoms.map(|symptom| if symptom.is_some() { "f" } else { "p" });
            let mut report = report("", &[("sum", cases[0]), ("mean", cases[1])]);
            (report.rules[0].symptom, report.rules[1].symptom) =
                symptoms.map(|it| it.map(String::from)).into();
            report
        };
        let reports = [
            [Some("adds 3"), None],
            [Some("adds 3"), Some("rounds")],
            [Some("adds 3"), None],
            [None, Some("rounds")],
            [Some("adds 4"), None],
        ];
        assert_eq!(members(&reports.map(with)), [vec![0, 1, 2], vec![1, 3], vec![4]]);
    }

    #[test]
    fn a_bug_takes_in_what_it_blocks() {
        let mut crashed = report("", &[("start", "f"), ("sum", "b"), ("mean", "b")]);
        (crashed.rules[1].cause, crashed.rules[2].cause) = (Some("start".into()), Some("sum".into()));
        let rules: Vec<_> = bugs(&crashed).into_iter().map(|bug| bug.rules).collect();
        assert_eq!(rules, [["start", "sum", "mean"]]);
    }

    #[test]
    fn a_question_is_asked_once_whatever_its_cases() {
        let asking = |rules: &[(&str, &str)]| {
            let mut report = report("", rules);
            report
                .rules
                .iter_mut()
                .for_each(|rule| rule.question = Some("Does \"bisiesto\" mean \"leap\"?".into()));
            report
        };
        assert_eq!(
            members(&[asking(&[("leap", "up")]), asking(&[("leap", "uu"), ("century", "u")])]),
            [[0, 1]]
        );
    }
}
