//! Watches all that the reference and its variants print, for the patterns that never match.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Remark;
use crate::model::transcript::Transcript;
use crate::read::screen;
use crate::suite::Suite;
use crate::suite::pattern::Pattern;
use crate::suite::problem::Origin;

pub struct Watch<'a>(Vec<Watched<'a>>);

struct Watched<'a> {
    what: String,
    origin: Origin,
    pattern: &'a Pattern,
    /// The named group that has to take part in the match.
    group: Option<&'a str>,
    has_matched: AtomicBool,
}

impl<'a> Watch<'a> {
    /// Labels, the further meanings of words and absent facts are about other programs' output, and are left out.
    pub fn new(suite: &'a Suite) -> Self {
        let mut all = Vec::new();
        let mut add = |what, origin: &Origin, pattern, group| {
            all.push(Watched { what, origin: origin.clone(), pattern, group, has_matched: false.into() });
        };
        for event in &suite.events {
            let Some(pattern) = &event.pattern else { continue };
            add(format!("the pattern of the event `{}`", event.name), &event.origin, pattern, None);
            for group in pattern.regex().capture_names().flatten() {
                add(
                    format!("the group `{group}` of the event `{}`", event.name),
                    &event.origin,
                    pattern,
                    Some(group),
                );
            }
        }
        for fact in suite.facts.iter().filter(|fact| !fact.absent) {
            let what = format!("`matches` of the fact `{}`", fact.name);
            fact.matches.iter().for_each(|pattern| add(what.clone(), &fact.origin, pattern, None));
        }
        for (name, pattern) in &suite.sides {
            add(format!("the side `{name}`"), &suite.origin(), pattern, None);
        }
        Self(all)
    }

    pub fn read(&self, transcript: &Transcript) {
        let open: Vec<_> =
            self.0.iter().filter(|watched| !watched.has_matched.load(Ordering::Relaxed)).collect();
        for exchange in transcript.exchanges.iter().filter(|_| !open.is_empty()) {
            let text = screen::text(&exchange.output);
            for watched in &open {
                let mut matches = watched.pattern.regex().captures_iter(text.as_bytes());
                if matches.any(|found| watched.group.is_none_or(|group| found.name(group).is_some())) {
                    watched.has_matched.store(true, Ordering::Relaxed);
                }
            }
        }
    }

    /// `None` if the suite has no patterns.
    pub fn unmatched(&self) -> Option<Vec<Remark>> {
        let mut unmatched: Vec<_> =
            self.0.iter().filter(|watched| !watched.has_matched.load(Ordering::Relaxed)).collect();
        unmatched
            .dedup_by(|later, first| std::ptr::eq(later.pattern, first.pattern) && first.group.is_none());
        let remark = |watched: &Watched| {
            let text =
                format!("{} matches nothing that the reference prints. Mend it, or add a case", watched.what);
            Remark::fault(&watched.origin, text)
        };
        (!self.0.is_empty()).then(|| unmatched.into_iter().map(remark).collect())
    }
}
