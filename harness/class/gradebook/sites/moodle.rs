//! Moodle's offline grading worksheet. Its titles are in the user's language, so columns are also found
//! by their contents and their order: identifier, name, logins, status, group, grade, maximum, whether the
//! grade can be changed, two times, and comments.

use std::sync::LazyLock;

use anyhow::{Result, bail};
use regex::Regex;

use super::{Late, Layout, Line, Person, Table, Wanted, body, cells, columns};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

/// `Participant 123`, in any language.
static PARTICIPANT: LazyLock<Regex> = LazyLock::new(|| regex(r"^(\p{L}[^\d,]*?)(\d+)\D{0,8}$"));
/// Moodle writes no thousands mark, and as many decimals as the item has.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(r"^[0-9]+(?:[.,][0-9]+)?$"));
/// Between the parts of a status.
static DASH: LazyLock<Regex> = LazyLock::new(|| regex(r"\s\p{Pd}\s"));
/// A time, or the dash for none.
static TIME: LazyLock<Regex> = LazyLock::new(|| regex(r"^'?-$|\d{4}|\d:\d\d"));
static NO: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^(no|non|não|nein|nee|nej|nei|ne|nie|nem|nu|ei|ez|hayır|όχι|нет|ні|いいえ|否|아니오|아니요|لا)$",
    )
});
/// A length of time that starts with days, and one that starts with hours, minutes or seconds.
static DAYS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^\D*([0-9]+)\s*(?:d[aiíz]|tag|jour|giorn|zi|egun|gün|päiv|ημ|дн|ден|日|天|일|يوم|أيام)\D*(\d?)",
    )
});
static HOURS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^\D*\d+\s*(?:h|or|u[ur]|st|tim|tun|godz|val|saa|ώρ|час|год|時|小时|시|سا|min|dak|λεπ|мин|хв|分|분|دق|se[ckg]|сек|秒|초)",
    )
});

pub fn read(lines: &[Line], header: usize, wanted: Wanted) -> Option<Result<Table>> {
    let titles = &lines[header];
    let titled_id = titles.titled(&["Identifier"]);
    let id = titled_id.or(titles.cells().position(|cell| !cell.is_empty()))?;
    let label = |row: &Line| Some(PARTICIPANT.captures(row.cell(id))?[1].trim().to_string());
    let first = body(lines, header).find_map(|(_, row)| label(row))?;
    let rows: Vec<_> = body(lines, header).filter(|(_, row)| label(row).as_ref() == Some(&first)).collect();
    let is_header = titles.cells().filter(|it| !it.is_empty()).count() >= 4
        && !titles.cells().any(|it| NUMBER.is_match(it));
    if titled_id.is_none() && !is_header {
        return None;
    }
    let width = titles.cells().count();
    let all = |column, test: &dyn Fn(&str) -> bool| rows.iter().all(|(_, row)| test(row.cell(column)));
    let is_time = |column| all(column, &|cell| TIME.is_match(cell));
    let is_maximum = |&column: &usize| {
        let first = rows[0].1.cell(column);
        let is_grade = |cell: &str| cell.is_empty() || NUMBER.is_match(cell) || first.contains('\n');
        (NUMBER.is_match(first) || first.contains('\n'))
            && all(column, &|cell| cell == first)
            && all(column - 1, &is_grade)
            && (column + 1..width).any(is_time)
    };
    let maximum = titles.titled(&["Maximum Grade", "Scale"]).filter(|_| titled_id.is_some());
    let maximum = maximum.or_else(|| (id + 2..width).rfind(is_maximum));
    let grade =
        titled_id.and(titles.titled(&["Grade"])).or(maximum.and_then(|column| column.checked_sub(1)))?;
    let last = width - 1;
    let follows_a_time = last > grade + 2 && is_time(last - 1) && !is_time(last);
    let comments = titles.titled(&["Feedback comments"]).or(follows_a_time.then_some(last));
    let people = people(titles, &rows, id, grade);
    let table = Table {
        site: Layout::Moodle,
        header,
        grade,
        upload: (0..width).collect(),
        comments,
        people,
        ..Table::default()
    };
    Some(checked(table, titles, maximum.map(|column| rows[0].1.cell(column)), wanted))
}

fn checked(table: Table, titles: &Line, maximum: Option<&str>, wanted: Wanted) -> Result<Table> {
    if let Some(column) = wanted.column.filter(|column| titles.titled(&[column]) != Some(table.grade)) {
        let grade = titles.cell(table.grade);
        bail!("a Moodle worksheet takes its grades in \"{grade}\", not \"{column}\". Leave --column out");
    }
    match maximum {
        None => Ok(table),
        Some(scale) if scale.contains('\n') || titles.titled(&["Scale"]).is_some() => bail!(
            "the assignment is graded on a scale ({}). Set it to points in Moodle, and download it again",
            scale.lines().collect::<Vec<_>>().join(", ")
        ),
        // A fourth decimal keeps `100.000` from being read as a hundred thousand.
        Some(number) if NUMBER.is_match(number) && number.contains(['.', ',']) => {
            table.with_maximum(&format!("{number}000"))
        }
        Some(other) => table.with_maximum(other),
    }
}

fn people(titles: &Line, rows: &[(usize, &Line)], id: usize, grade: usize) -> Vec<Person> {
    let column = |column| rows.iter().map(move |(_, row)| row.cell(column));
    // With blind marking there are no names, and the status follows the identifier.
    let is_named = id + 2 < grade
        && (rows.len() == 1 || column(id + 1).any(|it| it != rows[0].1.cell(id + 1)))
        || titles.titled(&["Status"]).is_some_and(|status| status > id + 1);
    let name = titles
        .titled(&["Full name"])
        .or(is_named.then_some(id + 1))
        .filter(|&it| titles.cell(it) != "Status");
    let mut logins = columns(titles, &["ID number", "Username"]);
    logins.extend((id + 1..grade).filter(|&it| column(it).any(|cell| cell.contains('@'))));
    let mut others: Vec<_> = (id + 1..grade).filter(|it| Some(*it) != name && !logins.contains(it)).collect();
    let titled_group = titles.titled(&["Group"]);
    // The status is a phrase, so it is longer than a group's name or a number.
    let letters = |it: &usize| column(*it).flat_map(str::chars).filter(|c| c.is_alphabetic()).count();
    let longest = others.iter().copied().filter(|&it| Some(it) != titled_group).max_by_key(letters);
    let status = titles.titled(&["Status"]).or(longest);
    let groups = titled_group.map_or_else(|| std::mem::take(&mut others), |group| vec![group]);
    let changeable =
        titles.titled(&["Grade can be changed"]).map_or(vec![grade + 2, grade + 3], |it| vec![it]);
    let person = |&(line, row): &(usize, &Line)| {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let mut status = DASH.split(cell(status));
        Some(Person {
            line,
            id: PARTICIPANT.captures(row.cell(id))?[2].into(),
            name: cell(name).into(),
            logins: cells(row, &logins),
            groups: cells(row, &groups),
            // Only `Draft (not submitted)` has brackets.
            is_draft: status.next()?.contains(['(', '（']),
            late: status.map(lateness).max().unwrap_or_default(),
            is_locked: cells(row, &changeable).iter().any(|cell| NO.is_match(cell)),
        })
    };
    rows.iter().filter_map(person).collect()
}

/// Of a part of the status. Only `2 days 3 hours late` has numbers and is no date, as an extension is.
fn lateness(part: &str) -> Late {
    let is_a_length = part.contains(char::is_numeric) && part.contains(char::is_alphabetic);
    if !is_a_length || TIME.is_match(part) || part.contains("early") {
        Late::No
    } else if HOURS.is_match(part) {
        Late::Days(1)
    } else {
        let days =
            |parts: regex::Captures| Some(parts[1].parse::<u32>().ok()? + u32::from(!parts[2].is_empty()));
        DAYS.captures(part).and_then(days).map_or(Late::Unmeasured, Late::by)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lateness_is_read_in_any_language() {
        for (part, late) in [
            ("2 hours 5 mins late", Late::Days(1)),
            ("2 uren laat", Late::Days(1)),
            ("5 dakika sonrası", Late::Days(1)),
            ("2 days late", Late::Days(2)),
            ("1 Tag 3 Stunden zu spät", Late::Days(2)),
            ("En retard de 3 jours 1 heure", Late::Days(4)),
            ("1 日 2 時間 遅く提出", Late::Days(2)),
            ("2 wiki kuchelewa", Late::Unmeasured),
            ("Graded", Late::No),
            ("Extension granted until: Friday, 14 March 2025, 10:00 AM", Late::No),
        ] {
            assert_eq!(lateness(part), late, "{part}");
        }
    }
}
