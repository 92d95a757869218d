//! Charges each miss to one rule: that of the situation which foretells it best.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Record;
use super::alike::{
    are_about_the_same, are_alike, end_alike, is_about_own_line, is_in_retry, kinship, refused_before,
};
use super::blocked::commonest;
use super::misses::{At, Miss, Problem, breaking_point, events};
use super::observed::{Observed, Shown};
use super::occurrences::{Occurrence, in_own_run, is_shown_by, occurrence};
use super::run::Run;
use crate::model::ids::{CaseId, EventId, RuleId};
use crate::model::thresholds::{BENEFIT_OF_DOUBT, FEW, REPEATS, SIGHTINGS};
use crate::parallel;
use crate::suite::case::Case;
use crate::suite::selector::Selector;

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

/// How a miss bears on an event that it is suspected of.
#[derive(Clone, Copy, PartialEq)]
enum Bearing {
    /// The event's own facts or branch.
    Own,
    /// Its running value alone, which may as well have been wrong before.
    Running,
    /// A running value that is not its own, or a step that is cut short after it.
    Beside,
}

impl Situation {
    /// One for each bearing, so that an event which always goes wrong in one way does not take the blame for whatever
    /// else happens there.
    fn each(record: &Record, misses: &[Miss], rule: RuleId, all: &[Occurrence]) -> [Self; 3] {
        let bearing = |event: &Observed, miss: &Miss| {
            let mut moved = miss.marks().iter().filter(|mark| mark.moves_wrongly());
            let is_cut = matches!(miss.problem, Problem::Branch { .. }) && miss.rule() != Some(rule);
            match miss.marks() {
                _ if !event.has_running_value() => Bearing::Own,
                _ if is_cut || moved.any(|mark| event.marks.iter().all(|it| it.fact != mark.fact)) => {
                    Bearing::Beside
                }
                [mark] if mark.moves_wrongly() && !record.event(miss.run, miss.at).announces(mark) => {
                    Bearing::Running
                }
                _ => Bearing::Own,
            }
        };
        [Bearing::Own, Bearing::Running, Bearing::Beside].map(|wanted| {
            let part = |it: &Occurrence| {
                let event = record.event(it.run, *it.span.start());
                let of = |&id: &usize| bearing(event, &misses[id]);
                // An event's wrong facts are nothing to another rule, which only decides what comes after it.
                let is_foreign =
                    event.has_running_value() && record.referee.suite.event_rule(event.kind) != Some(rule);
                let is_cleared = match wanted {
                    Bearing::Own => is_foreign,
                    Bearing::Running => is_foreign || it.misses.iter().any(|id| of(id) == Bearing::Own),
                    Bearing::Beside => it.misses.iter().any(|id| of(id) != wanted),
                };
                Occurrence {
                    is_right: it.is_right || is_cleared,
                    misses: it.misses.iter().copied().filter(|id| of(id) == wanted).collect(),
                    span: it.span.clone(),
                    ..*it
                }
            };
            Self { rule, occurrences: all.iter().map(part).collect() }
        })
    }
}

impl Blame {
    pub fn new(record: &Record, misses: Vec<Miss>) -> Self {
        let suite = record.referee.suite;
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
                // A narrow situation is not at fault where only a guessed draw or the wrong value itself makes it.
                let is_in = |miss: &Miss, until: &Selector| {
                    !miss.is_guess()
                        && miss.marks().iter().all(|it| until.allows(&suite[it.fact].name, it.expected))
                };
                own.retain(|&id| {
                    is_shown_by(suite, case, &misses[id])
                        && case.until.as_ref().is_none_or(|it| is_in(&misses[id], it))
                });
                Occurrence { misses: own, ..occurrence(suite, case, run, &record.readings[run], at..=at) }
            };
            fitting.map(occurrence).collect()
        };
        let is_about = |id: CaseId, kind: Option<EventId>| {
            let until = suite[id].until.as_ref().zip(kind);
            until.is_some_and(|(until, kind)| until.names(&suite[kind].name)) && record.is_pooled(id)
        };
        let of_case = |id: CaseId| -> Vec<Occurrence> {
            let (case, Some(rule)) = (&suite[id], suite.rule_id(&suite[id].rule)) else { return Vec::new() };
            if record.is_pooled(id) {
                let kinds = suite.event_ids().map(Some).filter(|&kind| is_about(id, kind));
                return kinds.flat_map(|kind| pooled(case, rule, kind)).collect();
            }
            // Where the case gives no lines, a run for another case of its rule may get there too.
            let is_open = !case.gives_lines() && case.vars.is_empty() && case.until.is_some();
            let of_run = |(at, (run, reading)): (usize, (&Run, _))| {
                let own =
                    run.case.filter(|&other| other == id || is_open && suite[other].rule == case.rule)?;
                let found = in_own_run(suite, case, (at, run, reading), &misses);
                found.filter(|it| own == id || it.is_right && it.misses.is_empty())
            };
            record.runs.iter().zip(record.readings).enumerate().filter_map(of_run).collect()
        };
        let occurrences = parallel::map(&Vec::from_iter(suite.case_ids()), record.jobs, |&id| of_case(id));

        // Beside a rule's own cases, its situations are each kind of event that it is suspected in, and the other
        // rules' cases about that kind.
        let suspects = suspected.keys().map(|&(run, at, rule)| (record.event(run, at).kind, rule));
        let (any, mut situations) = (Case::default(), Vec::new());
        for (kind, rule) in BTreeSet::from_iter(suspects) {
            let others =
                suite.case_ids().filter(|&id| suite[id].rule != suite[rule].id && is_about(id, kind));
            let cases = [&any].into_iter().chain(others.map(|id| &suite[id]));
            situations.extend(
                cases.flat_map(|case| Situation::each(record, &misses, rule, &pooled(case, rule, kind))),
            );
        }
        for id in suite.case_ids().filter(|&id| record.is_pooled(id)) {
            let own = suite.rule_id(&suite[id].rule);
            situations.extend(
                own.into_iter().flat_map(|rule| Situation::each(record, &misses, rule, &occurrences[id.0])),
            );
        }
        // Most have no miss, and the rest are weighed many times.
        situations.retain(|situation| situation.occurrences.iter().any(|it| !it.misses.is_empty()));

        let mut blame =
            Self { charges: vec![None; misses.len()], misses, established: BTreeSet::new(), occurrences };
        blame.charge_cases(record, |miss| {
            is_about_own_line(record, miss) || is_in_retry(record, miss) && !miss.is_either()
        });
        blame.charge_alike(record, |miss| miss.problem == Problem::RefusedValidLine);
        blame.charge_situations(
            record,
            &situations,
            |_| true,
            |wrong, all| wrong >= REPEATS && 2 * wrong > all,
        );
        blame.spare_bystanders();
        blame.charge_cases(record, |miss| !miss.is_either());
        blame.charge_the_rest(record, &situations);
        blame.charge_crashes_once(record);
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
                    // A refusal is suspected of whatever follows it, so that alone proves nothing.
                    is_suspected && (miss.rule() == rule || !is_in_retry(record, miss))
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
                self.charges[id].is_none() && !self.misses[id].is_either() && is_sure(&self.misses[id])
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

    /// A rule pays for nothing if each of its misses has a likelier suspect that also pays for one in the same facts
    /// without it.
    fn spare_bystanders(&mut self) {
        let charged = self.misses.iter().zip(&self.charges).filter_map(|(miss, rule)| Some((miss, (*rule)?)));
        let facts = |miss: &Miss| Vec::from_iter(miss.marks().iter().map(|mark| mark.fact));
        let pays_alone = |(first, rule, wrong): &(RuleId, RuleId, Vec<_>)| {
            let mut own =
                charged.clone().filter(|(miss, paying)| paying == first && miss.rule() == Some(*first));
            own.any(|(miss, _)| {
                miss.suspects.iter().all(|(_, suspect)| suspect != rule) && facts(miss) == *wrong
            })
        };
        let kinds = BTreeSet::from_iter(
            charged.clone().filter_map(|(miss, rule)| Some((miss.rule()?, rule, facts(miss)))),
        );
        let needed = Vec::from_iter(kinds.into_iter().filter(|it| !pays_alone(it)).map(|it| it.1));
        for &id in &self.established {
            if self.charges[id].is_some_and(|rule| !needed.contains(&rule)) {
                self.charges[id] = self.misses[id].rule();
            }
        }
    }

    /// A crash whose rule is established costs that rule alone, whichever events and cases run into it.
    fn charge_crashes_once(&mut self, record: &Record) {
        let is_crash = |id: &usize| matches!(self.misses[*id].problem, Problem::Ended(it) if !it.is_sound());
        let (charges, sure) =
            (self.charges.clone(), Vec::from_iter(self.established.iter().copied().filter(is_crash)));
        for id in (0..self.misses.len()).filter(is_crash) {
            let alike = sure.iter().filter(|&&it| end_alike(record, &self.misses[id], &self.misses[it]));
            self.charges[id] = commonest(alike.filter_map(|&it| charges[it])).or(charges[id]);
        }
    }

    /// What is left is a fault if it is a crash, or comes too often to be a misreading. A refusal is hard to misread,
    /// so it counts however many lines were taken.
    fn charge_the_rest(&mut self, record: &Record, situations: &[Situation]) {
        self.charge_alike(record, |_| true);
        self.charge_situations(
            record,
            situations,
            |miss| !miss.is_guess(),
            |wrong, all| wrong >= SIGHTINGS && wrong as f64 >= FEW * all as f64,
        );
        let paying: BTreeSet<RuleId> = self.charges.iter().flatten().copied().collect();
        let either = self.misses.iter().filter(|miss| miss.is_either()).count();
        let open = self.misses.iter().zip(&self.charges).filter(|(_, charge)| charge.is_none());
        let refusals = open.filter(|(miss, _)| is_plain_refusal(record, miss)).count();
        for (id, miss) in self.misses.iter().enumerate() {
            let is_fault = match miss.problem {
                Problem::Ended(_) => true,
                Problem::RefusedValidLine => refusals >= SIGHTINGS && is_plain_refusal(record, miss),
                _ => miss.is_either() && either >= REPEATS,
            };
            if self.charges[id].is_none() && is_fault {
                let paid = miss.suspects.iter().map(|(_, rule)| *rule).find(|rule| paying.contains(rule));
                // Where its own rule is never proven wrong, the fact that is not shown is the likelier fault.
                let unshown = miss.suspects.last().filter(|_| miss.is_either()).map(|(_, rule)| *rule);
                self.charges[id] = paid.or(unshown).or(miss.rule());
                self.established.extend(paid.is_none().then_some(id));
            }
        }
    }
}

/// Whether a valid line is refused, in a run whose running values have all changed as the program said.
fn is_plain_refusal(record: &Record, miss: &Miss) -> bool {
    let is_plain = |event: &Observed| {
        event.marks.iter().all(|it| it.before.is_none() || it.shown == Shown::Right || event.announces(it))
    };
    miss.problem == Problem::RefusedValidLine
        && events(&record.readings[miss.run][..miss.at.step]).all(|(_, event)| is_plain(event))
}
