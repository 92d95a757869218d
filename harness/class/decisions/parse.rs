//! Reads the decisions file, and says on which line anything is wrong.

use std::collections::HashMap;
use std::sync::LazyLock;

use anyhow::{Result, anyhow, bail, ensure};
use regex::Regex;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Decision, Decisions, FILE, LateRule, Undecided, Who};
use crate::model::report::{Report, points, rounded};

/// A stub that was filled in with its `#` left on.
static BEHIND_A_HASH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\s*#[#\s]*(points|undecided)\s*=\s*[^\s#]"#).unwrap());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    suite: Option<String>,
    late: Option<Spanned<LateTable>>,
    #[serde(default)]
    decision: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct LateTable {
    per_day: Option<Value>,
    cap: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    student: Option<Value>,
    group: Option<Value>,
    rule: Option<Value>,
    points: Option<Value>,
    undecided: Option<Undecided>,
    #[serde(default)]
    comment: String,
    days_late: Option<Value>,
    main: Option<String>,
    #[serde(default)]
    checked: bool,
    submission: Option<String>,
}

/// `blank` has the suite's name and rules. A table that decides nothing is a stub, and is passed over.
pub fn parse(text: &str, blank: &Report) -> Result<Decisions> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    ensure!(!text.contains('\0'), "its text can't be read. Save it as UTF-8");
    let newlines: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |offset: usize| newlines.partition_point(|&at| at < offset) + 1;
    let file: File = toml::from_str(&text).map_err(|error| {
        let line = line_of(error.span().map_or(0, |span| span.start));
        let written = text.lines().nth(line - 1).unwrap_or_default().trim();
        anyhow!("line {line}: {}{}\n    {written}", error.message().trim(), hint(written))
    })?;
    if let Some(version @ 2..) = file.version {
        bail!("version {version} of this file needs a newer harness");
    }
    let mut decisions = Decisions { suite: file.suite, ..Decisions::default() };
    if let Some(table) = file.late {
        let line = line_of(table.span().start);
        decisions.late =
            late_rule(table.get_ref()).map_err(|cause| anyhow!("[late] at line {line}: {cause}"))?;
    }
    let (mut lines, mut without_points) = (HashMap::new(), Vec::new());
    for table in file.decision {
        let line = line_of(table.span().start);
        let (whose, decision) = read(table.into_inner(), blank)
            .map_err(|cause| anyhow!("the decision at line {line}: {cause}"))?;
        without_points.extend((!decision.gives_points()).then_some(line));
        for who in whose {
            let (Who::Student(id) | Who::Group(id)) = &who;
            for what in settled_by(&decision) {
                if let Some(first) = lines.insert((format!("{who:?}"), what.clone()), line) {
                    bail!("lines {first} and {line} both give {id} {what}. Remove one of them");
                }
            }
            decisions.made.entry(who).or_default().push(Decision { line, ..decision.clone() });
        }
    }
    decisions.warnings = left_behind_a_hash(&text, &without_points);
    Ok(decisions)
}

/// What no second table may give to the same student or group.
fn settled_by(decision: &Decision) -> Vec<String> {
    let mut given: Vec<_> = match (&decision.rules[..], decision.gives_points()) {
        (_, false) => Vec::new(),
        ([], true) => vec!["points for the whole score".into()],
        (rules, true) => rules.iter().map(|rule| format!("points for {rule}")).collect(),
    };
    given.extend(decision.days_late.map(|_| "days-late".into()));
    given.extend(decision.main.as_ref().map(|_| "a main".into()));
    given
}

/// Looks in the tables that start at these lines. A table that is behind `#` as a whole was meant to be.
fn left_behind_a_hash(text: &str, tables: &[usize]) -> Vec<String> {
    let lines: Vec<_> = (1..).zip(text.lines()).collect();
    let is_header = |line: &str| line.trim_start_matches(['#', ' ', '\t']).starts_with('[');
    let within =
        tables.iter().flat_map(|&start| lines.iter().skip(start).take_while(|(_, line)| !is_header(line)));
    let warning = |(number, line): &(usize, &str)| {
        format!("{FILE}, line {number}, counts for nothing while it starts with #: {}", line.trim())
    };
    within.filter(|(_, line)| BEHIND_A_HASH.is_match(line)).map(warning).collect()
}

fn hint(line: &str) -> &'static str {
    match () {
        () if line.contains(['“', '”', '‘', '’']) => ". Put text between straight quotes (\")",
        () if line.contains('\u{a0}') => ". This line holds a no-break space: type its spaces again",
        () if line.starts_with("points") && line.contains(',') => ". Write decimals with a point, as in 2.5",
        () if line.starts_with("comment") && line.contains('\\') => {
            ". Put text with a \\ between single quotes (')"
        }
        () if line.starts_with(['s', 'r', 'c', 'g', 'm', 'u'])
            && !line.starts_with("cap")
            && !line.contains(['"', '\'']) =>
        {
            ". Put text between quotes (\")"
        }
        () => "",
    }
}

/// A stub is for nobody.
fn read(table: Table, blank: &Report) -> Result<(Vec<Who>, Decision)> {
    let Table {
        student,
        group,
        rule,
        points: given,
        undecided,
        comment,
        days_late,
        main,
        checked,
        submission,
    } = table;
    let given = given.map(|given| number(&given, "points")).transpose()?;
    let days_late = days_late.map(|days| number(&days, "days-late")).transpose()?;
    ensure!(
        days_late.is_none_or(|days| days >= 0.0 && days.fract() == 0.0),
        "`days-late` has to be 0, 1, 2 or more"
    );
    let days_late = days_late.map(|days| days as u32);
    let comment = comment.trim().to_string();
    let mut decision = Decision {
        points: given.map(rounded),
        undecided,
        comment,
        days_late,
        main,
        checked,
        ..Decision::default()
    };
    if decision == Decision::default() {
        return Ok((Vec::new(), decision));
    }
    decision.submission = submission;
    decision.rules = rule.map_or(Ok(Vec::new()), |rule| names(&rule, "rule"))?;
    let most = match &decision.rules[..] {
        [] => blank.max_score,
        rules => rules.iter().map(|rule| points_of(rule, blank)).sum::<Result<f64>>()?,
    };
    if let Some(given) = given.filter(|given| !(0.0..=rounded(most)).contains(given)) {
        let what =
            if decision.rules.is_empty() { "the whole score".into() } else { decision.rules.join(" + ") };
        bail!("{what} has from 0 to {} points, so it can't be given {given}", points(most));
    }
    ensure!(given.is_none() || undecided.is_none(), "give `points` or `undecided`, not both");
    let is_personal = days_late.is_some() || decision.main.is_some() || checked;
    let whose = match (student, group) {
        (Some(ids), None) => names(&ids, "student")?.into_iter().map(Who::Student).collect(),
        (None, Some(_)) if is_personal => {
            bail!("`days-late`, `main` and `checked` are for a student, not a group")
        }
        (None, Some(ids)) => names(&ids, "group")?.into_iter().map(Who::Group).collect(),
        _ => bail!("it needs either a `student` or a `group`"),
    };
    Ok((whose, decision))
}

fn late_rule(table: &LateTable) -> Result<Option<LateRule>> {
    let percent = |value: &Value, key| match number(value, key)? {
        percent @ 0.0..=100.0 => Ok(percent),
        other => bail!("`{key}` is a percentage from 0 to 100, so it can't be {other}"),
    };
    let cap = table.cap.as_ref().map(|cap| percent(cap, "cap")).transpose()?;
    let Some(per_day) = &table.per_day else {
        ensure!(cap.is_none(), "a `cap` needs a `per-day`");
        return Ok(None);
    };
    Ok(Some(LateRule { per_day: percent(per_day, "per-day")?, cap }))
}

/// One name or a list of them, sorted.
fn names(value: &Value, key: &str) -> Result<Vec<String>> {
    let name = |value: &Value| match value {
        Value::String(id) => Ok(id.trim().to_string()),
        Value::Integer(id) => Ok(id.to_string()),
        _ => bail!("`{key}` has to be an id in quotes, or a list of them"),
    };
    let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    ensure!(key != "rule" || !list.is_empty(), "`rule` is an empty list");
    let mut names = list.iter().map(name).collect::<Result<Vec<_>>>()?;
    names.sort();
    names.dedup();
    Ok(names)
}

fn points_of(id: &str, blank: &Report) -> Result<f64> {
    match blank.rules.iter().min_by_key(|rule| strsim::damerau_levenshtein(&rule.id, id)) {
        Some(rule) if rule.id == id => Ok(rule.max_points),
        Some(rule) if strsim::jaro(&rule.id, id) > 0.7 => {
            bail!("the suite has no rule `{id}`. Did you mean `{}`?", rule.id)
        }
        _ => bail!("the suite has no rule `{id}`. The rules are the columns of grades.csv"),
    }
}

fn number(value: &Value, key: &str) -> Result<f64> {
    let number = match value {
        Value::Integer(whole) => Some(*whole as f64),
        Value::Float(number) => Some(*number),
        Value::String(text) => text.trim().replace(',', ".").parse().ok(),
        _ => None,
    };
    number.ok_or_else(|| anyhow!("`{key}` has to be a number, such as 2.5"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::report::{RuleResult, Status};

    fn read(text: &str) -> Result<Decisions> {
        let rules = [("welcome", 2.0), ("replay", 8.0)]
            .map(|(id, most)| RuleResult::new(id, "", most, Status::Blocked));
        parse(
            text,
            &Report { suite: "game".into(), max_score: 10.0, rules: rules.into(), ..Report::default() },
        )
    }

    fn decide(body: &str) -> Result<Decisions> {
        read(&format!("version = 1\r\n\r\n[[decision]]\r\n{body}"))
    }

    #[test]
    fn a_list_a_bare_id_and_a_decimal_comma() {
        let decisions = decide("student = [123, 'bo']\nrule = 'replay'\npoints = '2,5'").unwrap();
        for id in ["123", "bo"] {
            assert!(matches!(decisions.of_student(id), [Decision { points: Some(2.5), line: 3, .. }]));
        }
    }

    #[test]
    fn a_stub_decides_nothing_and_points_behind_its_hash_get_a_warning() {
        let stub = decide("student = 'a'\nrule = 'gone'\n# points =\ncomment = ''").unwrap();
        assert!(stub.made.is_empty() && stub.warnings.is_empty());
        let warnings = |body| decide(body).unwrap().warnings;
        assert!(warnings("student = 'a'\n#points = 84\ncomment = 'Good.'")[0].contains("line 5"));
        assert!(warnings("student = 'a'\n# points = 3\npoints = 4").is_empty());
        assert!(warnings("student = 'a'\n# [[decision]]\n# student = 'b'\n# points = 4").is_empty());
    }

    #[test]
    fn another_suites_decisions_are_refused_and_its_stubs_are_not() {
        let file = "suite = 'other'\n[[decision]]\nstudent = 'a'\n";
        assert!(read(file).unwrap().check_suite("game", None).is_ok());
        assert!(
            read(&format!("{file}points = 1"))
                .unwrap()
                .check_suite("game", Some("game"))
                .unwrap_err()
                .to_string()
                .contains("under the suite other")
        );
    }

    #[test]
    fn each_slip_is_named_with_its_line() {
        for (body, said) in [
            (
                "student = 'a'\nrule = 'welcom'\npoints = 1",
                "line 3: the suite has no rule `welcom`. Did you mean `welcome`?",
            ),
            ("student = 'a'\nrule = 'welcome'\npoints = 3", "from 0 to 2 points"),
            ("student = 'a'\npoints = nan", "from 0 to 10 points"),
            ("student = 'a'\npoints = 2,5", "decimals with a point"),
            ("student = “a”", "straight quotes"),
            ("student = ada", "between quotes"),
            ("points = 1", "either a `student` or a `group`"),
            ("group = 'g'\nrule = ['welcome', 'replay']\npoints = 11", "from 0 to 10 points"),
            ("group = 'g'\ndays-late = 1", "for a student, not a group"),
            ("student = 'a'\ndays-late = '1.5'", "0, 1, 2 or more"),
            ("student = 'a'\n[late]\nper-day = 150", "percentage from 0 to 100"),
            ("student = 'a'\npoint = 1", "line 5: unknown field `point`"),
            ("student = 'a'\npoints = 1\n[[decision]]\nstudent = 'a'\npoints = 2", "lines 3 and 6 both"),
        ] {
            let error = decide(body).unwrap_err().to_string();
            assert!(error.contains(said), "{error}");
        }
    }
}
