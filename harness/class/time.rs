//! The times of attempts and of the deadline, read just well enough to compare them.

use std::sync::LazyLock;

use regex::Regex;

/// A date and time as a clock showed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    /// Seconds on that clock, from a fixed day.
    clock: i64,
    /// Seconds ahead of UTC, where the text says.
    offset: Option<i64>,
}

static FORM: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"[T -](\d\d?)[:-](\d\d)(?:[:-](\d\d)(?:\.\d+)?)?";
    Regex::new(&format!(r"^(\d{{4}})-(\d\d)-(\d\d)(?:{time} ?(Z|UTC|([+-])(\d\d):?(\d\d)?)?)?$")).unwrap()
});

impl Moment {
    /// A time without seconds means the end of that minute, and a date alone the end of that day.
    pub fn parse(text: &str) -> Result<Self, String> {
        let wrong =
            || "write it as 2025-03-14T23:59, or with a time zone as 2025-03-14T23:59-05:00".to_string();
        let parts = FORM.captures(text.trim()).ok_or_else(wrong)?;
        let part = |index, default| parts.get(index).and_then(|m| m.as_str().parse().ok()).unwrap_or(default);
        let (year, month, day): (i64, i64, i64) = (part(1, 0), part(2, 0), part(3, 0));
        let (hour, minute, second) = (part(4, 23), part(5, 59), part(6, 59));
        let length = days(year, month + 1) - days(year, month);
        if !(1..=12).contains(&month) || !(1..=length).contains(&day) || hour > 23 || minute.max(second) > 59
        {
            return Err("there is no such date or time; the order is year, month, day".into());
        }
        let sign = if parts.get(8).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
        Ok(Self {
            clock: (((days(year, month) + day) * 24 + hour) * 60 + minute) * 60 + second,
            offset: parts.get(7).map(|_| sign * (part(9, 0) * 60 + part(10, 0)) * 60),
        })
    }

    /// For ordering the moments of one download.
    pub fn instant(self) -> i64 {
        self.clock - self.offset.unwrap_or(0)
    }

    /// `None` when this moment has a time zone and the deadline has none.
    pub fn is_after(self, due: Self) -> Option<bool> {
        match (self.offset, due.offset) {
            (None, _) => Some(self.clock > due.clock),
            (Some(_), Some(_)) => Some(self.instant() > due.instant()),
            (Some(_), None) => None,
        }
    }
}

/// The days before a month. Years are counted from March, so that a leap day comes last.
fn days(year: i64, month: i64) -> i64 {
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(time: &str, due: &str) -> Option<bool> {
        Moment::parse(time).unwrap().is_after(Moment::parse(due).unwrap())
    }

    #[test]
    fn the_last_minute_is_on_time() {
        assert_eq!(after("2024-02-29-23-59-59", "2024-02-29 23:59"), Some(false));
        assert_eq!(after("2024-02-29-23-59-59", "2024-02-29"), Some(false));
        assert_eq!(after("2024-03-01-00-00-00", "2024-02-29"), Some(true));
    }

    #[test]
    fn time_zones_count_and_are_never_guessed() {
        assert_eq!(after("2024-01-01 04:59:05.678901000 Z", "2023-12-31T23:59-05:00"), Some(false));
        assert_eq!(after("2023-12-31 21:00:00 -08:00", "2023-12-31T23:59-05:00"), Some(true));
        assert_eq!(after("2024-01-01 04:59:05 Z", "2023-12-31T23:59"), None);
    }

    #[test]
    fn impossible_dates_are_refused() {
        for text in ["2023-02-29", "2024-14-03", "2024-01-01 24:30", "01/02/2024"] {
            assert!(Moment::parse(text).is_err(), "{text}");
        }
    }
}
