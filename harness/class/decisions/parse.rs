//! Reads the decisions file, and says on which line anything is wrong.

use std::collections::HashMap;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::Decision;
use crate::model::report::{points, rounded};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    #[serde(default)]
    decision: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    student: Value,
    rule: Option<String>,
    points: Option<Value>,
    #[serde(default)]
    comment: String,
    submission: Option<String>,
}

/// `rules` has each rule's id and points. A table with no points and no comment is a stub, and is passed over.
pub fn parse(text: &str, rules: &[(&str, f64)]) -> Result<Vec<Decision>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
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
    let (mut decisions, mut lines) = (Vec::new(), HashMap::new());
    for table in file.decision {
        let line = line_of(table.span().start);
        let read = read(table.into_inner(), rules)
            .map_err(|cause| anyhow!("the decision at line {line}: {cause}"))?;
        for decision in read {
            if decision.points.is_some()
                && let Some(first) = lines.insert((decision.student.clone(), decision.rule.clone()), line)
            {
                let (student, what) =
                    (&decision.student, decision.rule.as_deref().unwrap_or("the whole score"));
                bail!("lines {first} and {line} both give {student} points for {what}. Remove one of them");
            }
            decisions.push(Decision { line, ..decision });
        }
    }
    Ok(decisions)
}

fn hint(line: &str) -> &'static str {
    match () {
        () if line.contains(['“', '”', '‘', '’']) => ". Put text between straight quotes (\")",
        () if line.contains('\u{a0}') => ". This line holds a no-break space: type its spaces again",
        () if line.starts_with("points") && line.contains(',') => ". Write decimals with a point, as in 2.5",
        () if line.starts_with("comment") && line.contains('\\') => {
            ". Put text with a \\ between single quotes (')"
        }
        () if line.starts_with(['s', 'r', 'c']) && !line.contains(['"', '\'']) => {
            ". Put text between quotes (\")"
        }
        () => "",
    }
}

fn read(table: Table, rules: &[(&str, f64)]) -> Result<Vec<Decision>> {
    let Table { student, rule, points: given, comment, submission } = table;
    let comment = comment.trim().to_string();
    if given.is_none() && comment.is_empty() {
        return Ok(Vec::new());
    }
    let most = match &rule {
        None => rules.iter().map(|(_, points)| points).sum(),
        Some(rule) => points_of(rule, rules)?,
    };
    let given = given.as_ref().map(number).transpose()?;
    if let Some(given) = given.filter(|given| !(0.0..=rounded(most)).contains(given)) {
        let what = rule.as_deref().unwrap_or("the whole score");
        bail!("{what} has from 0 to {} points, so it can't be given {given}", points(most));
    }
    let decision = Decision { rule, points: given.map(rounded), comment, submission, ..Decision::default() };
    let students = student.as_array().map_or(std::slice::from_ref(&student), Vec::as_slice);
    let for_one = |student: &Value| match student {
        Value::String(id) => Ok(Decision { student: id.trim().into(), ..decision.clone() }),
        Value::Integer(id) => Ok(Decision { student: id.to_string(), ..decision.clone() }),
        _ => bail!("`student` has to be an id from grades.csv in quotes, or a list of them"),
    };
    students.iter().map(for_one).collect()
}

fn points_of(rule: &str, rules: &[(&str, f64)]) -> Result<f64> {
    match rules.iter().min_by_key(|(id, _)| strsim::damerau_levenshtein(id, rule)) {
        Some(&(id, points)) if id == rule => Ok(points),
        Some((id, _)) if strsim::jaro(id, rule) > 0.7 => {
            bail!("the suite has no rule `{rule}`. Did you mean `{id}`?")
        }
        _ => bail!("the suite has no rule `{rule}`. The rules are the columns of grades.csv"),
    }
}

fn number(value: &Value) -> Result<f64> {
    let number = match value {
        Value::Integer(whole) => Some(*whole as f64),
        Value::Float(number) => Some(*number),
        Value::String(text) => text.trim().replace(',', ".").parse().ok(),
        _ => None,
    };
    number.ok_or_else(|| anyhow!("`points` has to be a number, such as 2.5"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decide(body: &str) -> Result<Vec<Decision>> {
        parse(&format!("version = 1\r\n\r\n[[decision]]\r\n{body}"), &[("welcome", 2.0), ("replay", 8.0)])
    }

    #[test]
    fn a_group_a_bare_id_and_a_decimal_comma() {
        let decisions = decide("student = [123, 'bo']\nrule = 'replay'\npoints = '2,5'").unwrap();
        let read: Vec<_> = decisions.iter().map(|d| (d.student.as_str(), d.points, d.line)).collect();
        assert_eq!(read, [("123", Some(2.5), 3), ("bo", Some(2.5), 3)]);
    }

    #[test]
    fn a_stub_decides_nothing() {
        assert_eq!(decide("student = 'a'\nrule = 'gone'\n# points =\ncomment = ''").unwrap(), []);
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
            ("student = 'a'\npoint = 1", "line 5: unknown field `point`"),
            ("student = 'a'\npoints = 1\n[[decision]]\nstudent = 'a'\npoints = 2", "lines 3 and 6 both"),
        ] {
            let error = decide(body).unwrap_err().to_string();
            assert!(error.contains(said), "{error}");
        }
    }
}
