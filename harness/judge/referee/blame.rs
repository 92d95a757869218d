//! Charges each miss to one rule: that of the situation which foretells it best.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::misses::{At, Miss, Problem, breaking_point, events};
use super::observed::{Mark, Observed, Shown, Skipped};
use super::run::Run;
use super::{Reading, Record};
use crate::model::ids::{CaseId, EventId, FactId, RuleId};
use crate::model::thresholds::{BENEFIT_OF_DOUBT, FEW, REPEATS, SIGHTINGS};
use crate::suite::Suite;
use crate::suite::case::Case;

/// One time that a situation came up.
#[derive(Debug, Clone)]
pub struct Occurrence {
    pub run: usize,
    pub span: RangeInclusive<At>,
    /// It was seen through, and all that the situation is about was right.
    pub is_right: bool,
    /// The first event in it that only a person can read.
    pub unread: Option<At>,
    /// The misses that it may be at fault for.
    pub misses: Vec<usize>,
}

pub struct Blame {
    pub misses: Vec<Miss>,
    /// For each miss, the rule that pays.
    pub charges: Vec<Option<RuleId>>,
    /// The misses that repeat so surely that their rule fails, whatever its cases say.
    pub established: BTreeSet<usize>,
    /// For each case.
    pub occurrences: Vec<Vec<Occurrence>>,
}

struct Situation {
    rule: RuleId,
    occurrences: Vec<Occurrence>,
}

impl Blame {
    pub fn new(record: &Record, mut misses: Vec<Miss>) -> Self {
        let suite = record.referee.suite;
        // A bad line that no case gave was only typed to get past a prompt that takes no valid one.
        misses.retain(|miss| {
            miss.problem != Problem::TookBadLine || record.runs[miss.run].steps[miss.at.step].is_own()
        });
        let mut suspected: HashMap<(usize, At, RuleId), Vec<usize>> = HashMap::new();
        for (id, miss) in misses.iter().enumerate() {
            miss.suspects
                .iter()
                .for_each(|&(at, rule)| suspected.entry((miss.run, at, rule)).or_default().push(id));
        }
        let mut by_kind: BTreeMap<Option<EventId>, Vec<(usize, At)>> = BTreeMap::new();
        for (run, reading) in record.readings.iter().enumerate() {
            let end = breaking_point(reading);
            for (at, event) in events(reading).take_while(|(at, _)| end.is_none_or(|end| *at <= end)) {
                by_kind.entry(event.kind).or_default().push((run, at));
            }
        }
        let pooled = |case: &Case, rule: RuleId, kind: Option<EventId>| -> Vec<Occurrence> {
            let all = by_kind.get(&kind).into_iter().flatten();
            let fitting = all.filter(|&&(run, at)| {
                case.until.as_ref().is_none_or(|it| it.matches(&record.event(run, at).event))
            });
            let occurrence = |&(run, at): &(usize, At)| {
                let mut own = suspected.get(&(run, at, rule)).cloned().unwrap_or_default();
                // A draw that was only guessed says nothing about a narrow situation.
                own.retain(|&id| {
                    is_shown_by(suite, case, &misses[id]) && (case.until.is_none() || !is_guess(&misses[id]))
                });
                Occurrence { misses: own, ..occurrence(suite, case, run, &record.readings[run], at..=at) }
            };
            fitting.map(occurrence).collect()
        };
        let of_case = |id: CaseId| -> Vec<Occurrence> {
            let (case, Some(rule)) = (&suite[id], suite.rule_id(&suite[id].rule)) else { return Vec::new() };
            if record.is_pooled(id) {
                let kinds = suite
                    .event_ids()
                    .filter(|&kind| case.until.as_ref().is_some_and(|it| it.names(&suite[kind].name)));
                return kinds.flat_map(|kind| pooled(case, rule, Some(kind))).collect();
            }
            let runs = record
                .runs
                .iter()
                .zip(record.readings)
                .enumerate()
                .filter(|(_, (run, _))| run.case == Some(id));
            runs.filter_map(|(at, (run, reading))| in_own_run(suite, case, (at, run, reading), &misses))
                .collect()
        };
        let occurrences: Vec<_> = suite.case_ids().map(of_case).collect();

        // Beside the cases, each kind of event is a situation of each rule that it is suspected under.
        let suspects = suspected.keys().map(|&(run, at, rule)| (record.event(run, at).kind, rule));
        let any = Case::default();
        let broad = suspects
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|(kind, rule)| Situation { rule, occurrences: pooled(&any, rule, kind) });
        let narrow = suite.case_ids().filter(|&id| record.is_pooled(id)).filter_map(|id| {
            Some(Situation { rule: suite.rule_id(&suite[id].rule)?, occurrences: occurrences[id.0].clone() })
        });
        let situations: Vec<Situation> = broad.chain(narrow).collect();

        let mut blame =
            Self { charges: vec![None; misses.len()], misses, established: BTreeSet::new(), occurrences };
        blame.charge_cases(record, |miss| is_about_own_line(record, miss));
        blame.charge_alike(record, |miss| miss.problem == Problem::RefusedValidLine);
        blame.charge_situations(
            record,
            &situations,
            |_| true,
            |wrong, all| wrong >= REPEATS && 2 * wrong > all,
        );
        blame.spare_bystanders();
        blame.charge_cases(record, |miss| !is_either(miss));
        blame.charge_the_rest(record, &situations);
        blame
    }

    /// Gives each case that has runs of its own the misses in them that pass `is_open`. Another rule's miss is
    /// the case's only if the case gives the lines, and the same miss does not come without them.
    fn charge_cases(&mut self, record: &Record, is_open: impl Fn(&Miss) -> bool) {
        let suite = record.referee.suite;
        for id in suite.case_ids().filter(|&id| !record.is_pooled(id)) {
            let (case, rule) = (&suite[id], suite.rule_id(&suite[id].rule));
            let is_outside =
                |miss: &Miss| record.runs[miss.run].case.is_none_or(|other| suite[other].rule != case.rule);
            for &at in self.occurrences[id.0].iter().flat_map(|occurrence| &occurrence.misses) {
                let miss = &self.misses[at];
                let is_own = || {
                    // Two rules may give bad lines to the same prompt, and then neither clears the other.
                    let refused = refused_before(record, miss);
                    let is_apart =
                        |other: &Miss| refused.is_none() || refused_before(record, other) != refused;
                    let mut others = self.misses.iter().filter(|other| is_outside(other));
                    let is_suspected = miss.suspects.iter().any(|&(_, suspect)| Some(suspect) == rule);
                    let is_like = |other: &Miss| {
                        are_alike(record, miss, other)
                            || !is_about_own_line(record, miss) && are_about_the_same(record, miss, other)
                    };
                    is_suspected
                        || case.gives_lines() && !others.any(|other| is_like(other) && is_apart(other))
                };
                if self.charges[at].is_none() && is_open(miss) && is_own() {
                    self.charges[at] = rule;
                }
            }
        }
    }

    /// Again and again, gives the open misses to the situation that goes wrong most reliably.
    fn charge_situations(
        &mut self,
        record: &Record,
        situations: &[Situation],
        is_sure: impl Fn(&Miss) -> bool,
        is_fault: impl Fn(usize, usize) -> bool,
    ) {
        loop {
            let is_open = |&&id: &&usize| {
                self.charges[id].is_none() && !is_either(&self.misses[id]) && is_sure(&self.misses[id])
            };
            let weigh = |situation: &Situation| {
                let (wrong, rest): (Vec<_>, Vec<_>) =
                    situation.occurrences.iter().partition(|it| it.misses.iter().any(|id| is_open(&id)));
                let all = wrong.len() + rest.iter().filter(|it| it.is_right).count();
                let open: Vec<usize> =
                    wrong.iter().flat_map(|it| &it.misses).filter(is_open).copied().collect();
                // Of two that are as reliable, the misses' likeliest suspect comes first.
                let is_first = open.iter().any(|&id| self.misses[id].rule() == Some(situation.rule));
                let rate =
                    wrong.len() as f64 / (all + BENEFIT_OF_DOUBT * if is_first { 1 } else { 2 }) as f64;
                is_fault(wrong.len(), all).then_some((rate, situation.rule, open))
            };
            let Some((_, rule, open)) =
                situations.iter().filter_map(weigh).max_by(|a, b| a.0.total_cmp(&b.0))
            else {
                return;
            };
            let kin: BTreeSet<_> = open.iter().filter_map(|&id| kinship(record, &self.misses[id])).collect();
            for (miss, charge) in self.misses.iter().zip(&mut self.charges).filter(|_| !kin.is_empty()) {
                *charge = charge.or(kinship(record, miss).filter(|it| kin.contains(it)).map(|_| rule));
            }
            for id in open {
                self.charges[id] = Some(rule);
                self.established.insert(id);
            }
        }
    }

    /// Gives each miss that passes `is_open` to the rule that pays for one like it.
    fn charge_alike(&mut self, record: &Record, is_open: impl Fn(&Miss) -> bool) {
        for id in (0..self.misses.len()).filter(|&id| is_open(&self.misses[id])) {
            let mut charged = self.misses.iter().zip(&self.charges).filter(|(_, charge)| charge.is_some());
            self.charges[id] = self.charges[id]
                .or_else(|| *charged.find(|(other, _)| are_alike(record, &self.misses[id], other))?.1);
        }
    }

    /// A rule pays for nothing if each of its misses has a likelier suspect that pays anyway.
    fn spare_bystanders(&mut self) {
        let charged = || {
            self.misses.iter().zip(&self.charges).filter_map(|(miss, rule)| Some((miss.rule()?, (*rule)?)))
        };
        let guilty = BTreeSet::from_iter(charged().filter(|(first, rule)| first == rule).map(|it| it.1));
        let needed = BTreeSet::from_iter(
            charged().filter(|(first, rule)| first == rule || !guilty.contains(first)).map(|it| it.1),
        );
        for &id in &self.established {
            if self.charges[id].is_some_and(|rule| !needed.contains(&rule)) {
                self.charges[id] = self.misses[id].rule();
            }
        }
    }

    /// What is left is a fault if it is a crash, or comes too often to be a misreading. A refusal is hard to misread,
    /// so it counts however many lines were taken.
    fn charge_the_rest(&mut self, record: &Record, situations: &[Situation]) {
        self.charge_alike(record, |_| true);
        self.charge_situations(
            record,
            situations,
            |miss| !is_guess(miss),
            |wrong, all| wrong >= SIGHTINGS && wrong as f64 >= FEW * all as f64,
        );
        let paying: BTreeSet<RuleId> = self.charges.iter().flatten().copied().collect();
        let either = self.misses.iter().filter(|miss| is_either(miss)).count();
        let open = self.misses.iter().zip(&self.charges).filter(|(_, charge)| charge.is_none());
        let refusals = open.filter(|(miss, _)| is_plain_refusal(record, miss)).count();
        for (id, miss) in self.misses.iter().enumerate() {
            let is_fault = match miss.problem {
                Problem::Ended(_) => true,
                Problem::RefusedValidLine => refusals >= SIGHTINGS && is_plain_refusal(record, miss),
                _ => is_either(miss) && either >= REPEATS,
            };
            if self.charges[id].is_none() && is_fault {
                let paid = miss.suspects.iter().map(|(_, rule)| *rule).find(|rule| paying.contains(rule));
                self.charges[id] = paid.or(miss.rule());
                self.established.extend(paid.is_none().then_some(id));
            }
        }
    }
}

/// Whether a miss could as well be another rule's, which nothing in this step shows.
fn is_either(miss: &Miss) -> bool {
    miss.marks().iter().any(|mark| matches!(mark.shown, Shown::InsteadOrGiven(_)))
}

/// Whether a valid line is refused, in a run whose running values have all changed as the program said.
fn is_plain_refusal(record: &Record, miss: &Miss) -> bool {
    let is_plain = |event: &Observed| {
        event.marks.iter().all(|it| it.before.is_none() || it.shown == Shown::Right || event.announces(it))
    };
    miss.problem == Problem::RefusedValidLine
        && events(&record.readings[miss.run][..miss.at.step]).all(|(_, event)| is_plain(event))
}

fn is_guess(miss: &Miss) -> bool {
    miss.marks().iter().any(Mark::is_guessed)
}

/// What misses have in common that are one fault, though the reference puts them down to different rules.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    /// None of these facts is shown after this prompt. With its draw only guessed, the event is of any kind.
    Silent(&'static str, Vec<FactId>),
    /// The run ends after an event of this kind, where it should go on.
    EndsAfter(Option<EventId>),
}

fn kinship(record: &Record, miss: &Miss) -> Option<Kinship> {
    if let Problem::Branch { observed: Some(observed), .. } = miss.problem
        && record.referee.suite[observed].ends
    {
        let before = At { event: miss.at.event.checked_sub(1)?, ..miss.at };
        return Some(Kinship::EndsAfter(record.event(miss.run, before).kind));
    }
    let marks = &record.event(miss.run, miss.at).marks;
    let line = record.runs[miss.run].steps[miss.at.step].line.as_ref()?;
    (is_guess(miss) && marks.iter().all(|mark| mark.number.is_none()))
        .then(|| Kinship::Silent(line.prompt, marks.iter().map(|mark| mark.fact).collect()))
}

/// Whether a miss is in how a case's own line, or the valid line after it, was taken.
fn is_about_own_line(record: &Record, miss: &Miss) -> bool {
    let (steps, reading) = (&record.runs[miss.run].steps, &record.readings[miss.run]);
    let follows_refusal = |step: usize| {
        step > 0 && steps[step - 1].is_own() && reading[step - 1].is_refusal(record.referee.suite)
    };
    match miss.problem {
        Problem::Facts(_) => miss.at.event == 0 && steps[miss.at.step].is_own() && !is_either(miss),
        Problem::Lost => miss.suspects.iter().any(|(at, _)| steps[at.step].is_own()),
        _ => miss.at.event == 0 && (steps[miss.at.step].is_own() || follows_refusal(miss.at.step)),
    }
}

/// The prompt at which a case's bad line was last refused, before a miss.
fn refused_before(record: &Record, miss: &Miss) -> Option<&'static str> {
    let mut steps = record.runs[miss.run].steps.iter().zip(&record.readings[miss.run][..miss.at.step]);
    let (step, _) = steps.rfind(|(step, read)| {
        step.is_own() && read.is_refusal(record.referee.suite) && !read.has_branched()
    })?;
    Some(step.line.as_ref()?.prompt)
}

/// Whether two misses are the same thing gone wrong in the same way.
pub fn are_alike(record: &Record, a: &Miss, b: &Miss) -> bool {
    let line = |miss: &Miss| record.runs[miss.run].steps[miss.at.step].typed();
    let is_usual = |miss: &Miss| !record.runs[miss.run].steps[miss.at.step].is_own();
    let is_by_own_line = |miss: &Miss| {
        !is_usual(miss) && record.readings[miss.run][miss.at.step].marks().all(|mark| mark.draw.is_none())
    };
    let is_same = |(a, b): (&Mark, &Mark)| {
        a.fact == b.fact && a.shown == b.shown && (a.expected == b.expected || a.shown == Shown::Missing)
    };
    record.event(a.run, a.at).kind == record.event(b.run, b.at).kind
        && match (&a.problem, &b.problem) {
            (Problem::Facts(a), Problem::Facts(b)) => a.len() == b.len() && a.iter().zip(b).all(is_same),
            // A program that refuses some usual lines by itself may refuse any.
            (Problem::RefusedValidLine, Problem::RefusedValidLine)
                if is_usual(a) && !is_about_own_line(record, b) =>
            {
                true
            }
            (Problem::TookBadLine | Problem::RefusedValidLine | Problem::NoReply, _) => {
                a.problem == b.problem && line(a) == line(b)
            }
            (Problem::Ended(_), _) if a.at.event == 0 || [a, b].into_iter().all(is_by_own_line) => {
                a.problem == b.problem && line(a) == line(b)
            }
            _ => a.problem == b.problem,
        }
}

/// Whether two misses are in the same facts of the same kind of event, whatever their values.
fn are_about_the_same(record: &Record, a: &Miss, b: &Miss) -> bool {
    let [own, other] = [a, b].map(|miss| miss.marks().iter().map(|mark| mark.fact));
    !a.marks().is_empty() && own.eq(other) && record.event(a.run, a.at).kind == record.event(b.run, b.at).kind
}

fn is_shown_by(suite: &Suite, case: &Case, miss: &Miss) -> bool {
    miss.marks().is_empty() || miss.marks().iter().any(|mark| case.is_about(&suite[mark.fact].name))
}

fn occurrence(
    suite: &Suite,
    case: &Case,
    run: usize,
    reading: &Reading,
    span: RangeInclusive<At>,
) -> Occurrence {
    let (first, last) = (span.start().step, span.end().step);
    let later = events(&reading[first..]).map(|(at, event)| (At { step: at.step + first, ..at }, event));
    let later = later.skip_while(|(at, _)| at < span.start());
    let inside = later.clone().take_while(|(at, _)| at <= span.end());
    let marks = inside.clone().flat_map(|(at, event)| event.marks.iter().map(move |mark| (at, mark)));
    let wanted = marks.clone().filter(|(_, mark)| case.is_about(&suite[mark.fact].name));
    let is_shown = |fact| {
        later.clone().flat_map(|(_, it)| &it.marks).any(|mark| mark.fact == fact && mark.number.is_some())
    };
    let is_seen_through = (last == 0 || reading[last..].iter().any(|step| step.is_in_step()))
        && breaking_point(reading).is_none_or(|end| *span.end() < end)
        && (!inside.clone().any(|(_, event)| event.resets)
            || reading[last].after.running.iter().all(|it| is_shown(it.fact)));
    let is_unmarked = |(_, event): (At, &Observed)| {
        suite.facts_of(event.kind).any(|fact| {
            suite[fact].optional
                && case.is_about(&suite[fact].name)
                && event.marks.iter().all(|it| it.fact != fact)
        })
    };
    let (step, end) = (&reading[last].events, span.end().event);
    let is_instead = span.start() == span.end() && reading[last].is_instead(end);
    let is_own_branch =
        |skipped: Skipped| skipped.is_first || skipped.rule == suite.event_rule(step[end].kind);
    let is_skipped = step[end].skipped.is_some()
        || step.iter().any(|it| it.kind == step[end].kind && it.skipped.is_some_and(is_own_branch));
    let is_guessed = marks.clone().any(|(_, mark)| mark.is_guessed());
    let is_unjudged =
        is_instead || is_skipped || is_guessed || first == last && inside.clone().any(is_unmarked);
    let is_right =
        is_seen_through && !is_unjudged && wanted.clone().all(|(_, mark)| mark.shown == Shown::Right);
    let unread = wanted.clone().find(|(_, mark)| matches!(mark.shown, Shown::Unread(_))).map(|(at, _)| at);
    Occurrence { run, span, is_right, unread, misses: Vec::new() }
}

/// A case in a run that was played for it: from its `from` event to its `until` event, or as far as the run got.
fn in_own_run(
    suite: &Suite,
    case: &Case,
    (id, run, reading): (usize, &Run, &Reading),
    misses: &[Miss],
) -> Option<Occurrence> {
    let (first, last) =
        (case.from.as_ref().or(case.until.as_ref()), case.until.as_ref().or(case.from.as_ref()));
    let end = breaking_point(reading);
    let all = events(reading).take_while(|(at, _)| end.is_none_or(|end| *at <= end));
    let (from, start) =
        all.clone().find(|(_, event)| first.is_none_or(|first| first.matches(&event.event)))?;
    let is_last =
        |event: &Observed| event.skipped.is_none() && last.is_some_and(|last| last.matches(&event.event));
    let until = all.clone().find(|(at, event)| *at >= from && is_last(event)).map(|(at, _)| at);
    let span = from..=until.or(all.clone().last().map(|(at, _)| at))?;
    let is_inside =
        |miss: &Miss| span.contains(&miss.at) || miss.suspects.iter().any(|(at, _)| span.contains(at));
    let own = misses
        .iter()
        .enumerate()
        .filter(|(_, miss)| miss.run == id && is_inside(miss) && is_shown_by(suite, case, miss));
    let mut occurrence = Occurrence {
        misses: own.map(|(id, _)| id).collect(),
        ..occurrence(suite, case, id, reading, span.clone())
    };
    if case.gives_lines() {
        // The lines have done their part once the program has taken one more, whatever goes wrong later.
        let own = run.steps.iter().rposition(|step| step.is_own()).unwrap_or(0).max(from.step);

        let goes_on = reading
            .iter()
            .skip(own)
            .any(|step| step.is_in_step() && (!step.is_refusal(suite) || last.is_none()));
        // A line that went another way is not right, even where it is too doubtful to be a miss.
        let is_mistaken = reading
            .iter()
            .zip(&run.steps)
            .skip(from.step)
            .any(|(step, typed)| (first.is_none() || typed.is_own()) && step.has_branched_at_once());
        occurrence.is_right = goes_on && start.skipped.is_none() && !is_mistaken;
        occurrence.unread = occurrence.unread.filter(|at| {
            suite.event_rule(reading[at.step].events[at.event].kind) == suite.rule_id(&case.rule)
        });
    } else {
        // The same goes for a branch of the case's own rule.
        let is_own_branch = |(at, event): (At, &Observed)| {
            span.contains(&at) && event.skipped.is_some_and(|it| it.rule == suite.rule_id(&case.rule))
        };
        occurrence.is_right &= (until.is_some() || last.is_none()) && !all.clone().any(is_own_branch);
    }
    Some(occurrence)
}
