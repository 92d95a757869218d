//! The times of attempts and of the deadline.

use std::sync::LazyLock;

use jiff::SignedDuration;
use jiff::civil::DateTime;
use regex::Regex;

/// A date and time as a clock showed it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    clock: DateTime,
    /// How far that clock is ahead of UTC, where the text says.
    offset: Option<SignedDuration>,
}

/// ISO 8601, and the looser forms of it that Blackboard, Gradescope and people write.
static FORM: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"[T -](\d\d?)[:-](\d\d)(?:[:-](\d\d)(?:\.\d+)?)?";
    Regex::new(&format!(r"^(\d{{4}}-\d\d-\d\d)(?:{time} ?(Z|UTC|([+-])(\d\d):?(\d\d)?)?)?$")).unwrap()
});

impl Moment {
    /// A time without seconds means the end of that minute, and a date alone the end of that day.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let parts = (FORM.captures(text.trim()))
            .ok_or("write it as 2025-03-14T23:59, or with a time zone as 2025-03-14T23:59-05:00")?;
        let part = |index, default| parts.get(index).and_then(|m| m.as_str().parse().ok()).unwrap_or(default);
        let clock = format!("{}T{:02}:{:02}:{:02}", &parts[1], part(2, 23), part(3, 59), part(4, 59));
        let sign: i64 = if parts.get(6).is_some_and(|sign| sign.as_str() == "-") { -1 } else { 1 };
        Ok(Self {
            clock: clock
                .parse()
                .map_err(|_| "there is no such date or time; the order is year, month, day")?,
            offset: parts.get(5).map(|_| SignedDuration::from_mins(sign * (part(7, 0) * 60 + part(8, 0)))),
        })
    }

    /// A time with no zone, in a `strptime` format.
    pub fn in_format(format: &str, text: &str) -> Option<Self> {
        Some(Self { clock: DateTime::strptime(format, text).ok()?, offset: None })
    }

    /// For ordering the moments of one download.
    pub fn instant(self) -> DateTime {
        self.clock.saturating_sub(self.offset.unwrap_or_default())
    }

    /// The days that have begun since the deadline. `None` when this moment has a time zone and the
    /// deadline has none.
    pub fn days_after(self, due: Self) -> Option<u32> {
        let since = match (self.offset, due.offset) {
            (None, _) => self.clock.duration_since(due.clock),
            (Some(_), Some(_)) => self.instant().duration_since(due.instant()),
            (Some(_), None) => return None,
        };
        Some((since.as_secs_f64() / SignedDuration::from_hours(24).as_secs_f64()).ceil() as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(time: &str, due: &str) -> Option<u32> {
        Moment::parse(time).unwrap().days_after(Moment::parse(due).unwrap())
    }

    #[test]
    fn the_last_minute_is_on_time_and_a_day_counts_once_it_begins() {
        assert_eq!(after("2024-02-29-23-59-59", "2024-02-29 23:59"), Some(0));
        assert_eq!(after("2024-02-20-23-59-59", "2024-02-29"), Some(0));
        assert_eq!(after("2024-03-01-00-00-00", "2024-02-29"), Some(1));
        assert_eq!(after("2024-03-01-23-59-59", "2024-02-29"), Some(1));
        assert_eq!(after("2024-03-02-00-00-00", "2024-02-29"), Some(2));
    }

    #[test]
    fn time_zones_count_and_are_never_guessed() {
        assert_eq!(after("2024-01-01 04:59:05.678901000 Z", "2023-12-31T23:59-05:00"), Some(0));
        assert_eq!(after("2023-12-31 21:00:00 -08:00", "2023-12-31T23:59-05:00"), Some(1));
        assert_eq!(after("2024-01-01 04:59:05 Z", "2023-12-31T23:59"), None);
    }

    #[test]
    fn impossible_dates_are_refused() {
        for text in ["2023-02-29", "2024-14-03", "2024-01-01 24:30", "01/02/2024"] {
            assert!(Moment::parse(text).is_err(), "{text}");
        }
    }
}
