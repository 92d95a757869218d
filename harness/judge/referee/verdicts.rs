//! Decides each case from its occurrences, and says which ones need more runs.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::blame::Blame;
use super::blocked::{self, Ways};
use super::draws::{Draws, Fairness};
use super::findings::Finding;
use super::misses::{At, Miss, Problem, events};
use super::observed::{Shown, Slip};
use super::occurrences::Occurrence;
use super::run::Run;
use super::suspects::misses;
use super::{Record, expected, labels, own_lines, restart, stale};
use crate::model::ids::{CaseId, RuleId, VariantId};
use crate::model::thresholds::REPEATS;
use crate::model::transcript::Ending;
use crate::model::verdict::Verdict;
use crate::parallel;

/// What the runs so far say about a case.
#[derive(Debug, Clone)]
pub enum Standing {
    /// Right, in this run up to this step.
    Right(usize, usize),
    /// Wrong in these misses.
    Wrong(Vec<Miss>),
    /// Wrong in this miss, which has not repeated.
    Doubtful(Miss),
    /// It has words that only a person can read.
    Unread(Miss),
    NotReached,
}

pub struct Sheet<'a> {
    pub(super) record: &'a Record<'a>,
    /// Those that the runs were read under.
    pub(super) variants: &'a [VariantId],
    blame: Blame,
    pub(super) findings: OnceCell<Vec<(RuleId, Finding)>>,
    /// For each case.
    pub standings: Vec<Standing>,
}

impl<'a> Sheet<'a> {
    pub fn new(record: &'a Record<'a>, variants: &'a [VariantId]) -> Self {
        let suite = record.referee.suite;
        let mut draws =
            BTreeMap::from_iter(suite.random_cases().map(|it| (it.fact, Draws::new(record, it.fact))));
        let mut found =
            record.each_run(|id, run, reading| misses(&record.referee, id, run, reading)).concat();
        // Other draws say that a line was misread only where nothing else has gone wrong before, a setting aside.
        let is_setting = |miss: &Miss| {
            let mut settings = record.referee.wording.settings.iter();
            settings.any(|&(fact, slot)| {
                miss.marks().iter().any(|it| it.fact == fact && it.number.is_some_and(|it| it.slot == slot))
            })
        };
        let is_first =
            |miss: &Miss| !found.iter().any(|it| it.run == miss.run && it.at <= miss.at && !is_setting(it));
        let surprises: Vec<Miss> = draws.values().flat_map(Draws::surprises).filter(is_first).collect();
        found.extend(surprises);
        found.extend(stale::misses(record));
        stale::suspect_unmade(record, &mut found);
        if restart::suspect(record, &mut found) {
            draws.values_mut().for_each(Draws::end_at_restart);
        }
        // A bad line that no case gave was only typed to get past a prompt that takes no valid one.
        found.retain(|miss| {
            miss.problem != Problem::TookBadLine || record.runs[miss.run].steps[miss.at.step].is_own()
        });
        let has_misses = !found.is_empty();
        let fairness = || Vec::from_iter(suite.random_cases().map(|it| draws[&it.fact].fairness(has_misses)));
        let (blame, fairness) = parallel::both(record.jobs, || Blame::new(record, found), fairness);
        let mut sheet = Self {
            record,
            variants,
            findings: OnceCell::new(),
            standings: suite.case_ids().map(|id| standing(record, &blame, id)).collect(),
            blame,
        };

        for (random, fairness) in suite.random_cases().zip(fairness) {
            let (id, draws) = (random.case, &draws[&random.fact]);
            sheet.standings[id.0] = match fairness {
                Fairness::Fair => Standing::Right(
                    record.runs.iter().position(|run| run.case == Some(id)).unwrap_or(0),
                    usize::MAX,
                ),
                Fairness::NotYetKnown => Standing::NotReached,
                Fairness::Unfair(miss) => Standing::Wrong(vec![miss]),
            };
            if let Some((rule, miss)) = random.unseeded.and_then(|rule| Some((rule, draws.unseeded(id)?))) {
                for case in suite.usual_cases(rule) {
                    sheet.standings[case.0] = Standing::Wrong(vec![miss.clone()]);
                }
            }
        }
        for &variant in variants {
            let rules = suite[variant].breaks.iter().filter_map(|rule| suite.rule_id(rule));
            for (rule, (run, at)) in rules.filter_map(|rule| Some((rule, first_sign(record)?))) {
                sheet.fail(rule, Miss { run, at, problem: Problem::Follows(variant), suspects: Vec::new() });
            }
        }
        sheet.keep_one_extra();
        for id in sheet.blame.established.clone() {
            sheet.blame.charges[id]
                .into_iter()
                .for_each(|rule| sheet.fail(rule, sheet.blame.misses[id].clone()));
        }
        sheet
    }

    /// A fault that none of its rule's cases shows costs the case that is nearest to it.
    fn fail(&mut self, rule: RuleId, miss: Miss) {
        let (suite, tag) = (self.record.referee.suite, self.record.event(miss.run, miss.at).event.tag());
        let nearest = suite.usual_cases(rule).min_by_key(|&id| {
            (!suite[id].from.iter().chain(&suite[id].until).any(|it| it.names(tag)), &suite[id].name)
        });
        if let Some(case) = nearest.filter(|_| !self.fails(rule)) {
            self.standings[case.0] = Standing::Wrong(vec![miss]);
        }
    }

    pub fn fails(&self, rule: RuleId) -> bool {
        self.wrong(rule).next().is_some()
    }

    pub fn fails_any(&self) -> bool {
        self.standings.iter().any(|it| matches!(it, Standing::Wrong(_)))
    }

    pub(super) fn wrong(&self, rule: RuleId) -> impl Iterator<Item = &Miss> {
        let suite = self.record.referee.suite;
        let cases = suite.case_ids().filter(move |&id| suite[id].rule == suite[rule].id);
        cases.flat_map(
            |id| if let Standing::Wrong(misses) = &self.standings[id.0] { &misses[..] } else { &[] },
        )
    }

    /// Each miss, with the rule that pays or is suspected first.
    pub(super) fn charged(&self) -> impl Iterator<Item = (&Miss, RuleId)> + Clone {
        let all = self.blame.misses.iter().zip(&self.blame.charges);
        all.filter_map(|(miss, rule)| Some((miss, rule.or(miss.rule())?)))
    }

    /// Those of the rules that fail.
    pub(super) fn faults(&self) -> impl Iterator<Item = (&Miss, RuleId)> + Clone {
        let failing = Vec::from_iter(self.record.referee.suite.rule_ids().map(|rule| self.fails(rule)));
        self.charged().filter(move |(_, rule)| failing[rule.0])
    }

    /// Whether the program takes no part in the game: it never reads, or never answers, or ends at its first line.
    fn does_not_play(&self) -> bool {
        let runs = self.record.runs;
        let is_silent = |run: &Run| run.steps[1..].iter().all(|step| step.output.text.trim().is_empty());
        let is_cut_short =
            self.record.readings.iter().flatten().any(|step| matches!(step.slip, Some(Slip::Ended(_))));
        let ends_at_once =
            |run: &Run| run.steps.len() <= 2 && run.transcript.ending == Ending::Exited(0) && is_cut_short;
        let says_the_same =
            |run: &Run| run.transcript.exchanges.windows(2).all(|pair| pair[0].output == pair[1].output);
        let shows_facts = self
            .record
            .readings
            .iter()
            .flatten()
            .flat_map(|step| step.marks())
            .any(|mark| mark.number.is_some());
        !shows_facts
            && runs.iter().all(|run| {
                run.transcript.ending.is_sound()
                    && (is_silent(run) || ends_at_once(run) || says_the_same(run))
            })
    }

    /// The verdict on each case.
    pub fn verdicts(mut self, ways: Ways) -> Vec<Verdict<Finding>> {
        let (record, suite) = (self.record, self.record.referee.suite);
        for id in suite.case_ids() {
            if let Some(miss) = expected::other_miss(record, id, &self.blame.occurrences[id.0]) {
                self.standings[id.0] = Standing::Wrong(vec![miss]);
                self.findings.take();
            }
        }
        let earlier = self.findings();
        let plain = |miss: &Miss| Finding::plain(miss.clone());
        let (is_idle, is_out_of_time) =
            (self.does_not_play(), record.runs.iter().any(|run| run.transcript.ending == Ending::OverBudget));
        let has_mistake = |rule: RuleId, of: Option<&Finding>| {
            let mistake = of.and_then(|it| it.mistake).filter(|&it| suite[it].reorders);
            mistake.is_some() && earlier.iter().any(|(other, it)| *other == rule && it.mistake == mistake)
        };
        let mut barred = Vec::new();
        let verdict = |id: CaseId| {
            let rule = suite.rule_id(&suite[id].rule);
            let own = earlier.iter().find(|(other, _)| Some(*other) == rule).map(|(_, it)| it.clone());
            let not_reached =
                Miss { run: 0, at: At::default(), problem: Problem::NotReached, suspects: Vec::new() };
            match &self.standings[id.0] {
                _ if !record.is_played(id) => Verdict::Moot,
                Standing::Right(..) | Standing::Unread(_) | Standing::NotReached if suite[id].extra => {
                    Verdict::Moot
                }
                Standing::Doubtful(_) if suite[id].extra && !earlier.is_empty() => Verdict::Moot,
                Standing::Right(_, 1..) if is_idle => Verdict::Missing(own.unwrap_or(plain(&not_reached))),
                Standing::Right(..) => Verdict::Right,
                Standing::Wrong(misses) => {
                    let miss = misses.iter().min_by_key(|miss| rule.map(|rule| self.obscurity(miss, rule)));
                    let miss = miss.unwrap_or(&not_reached).clone();
                    Verdict::Wrong(own.map_or(plain(&miss), |own| Finding { miss, ..own }))
                }
                _ if is_idle => Verdict::Missing(
                    own.unwrap_or(Finding { cause: earlier.first().map(|it| it.0), ..plain(&not_reached) }),
                ),
                Standing::Unread(miss) => Verdict::Unclear(plain(miss)),
                // A single miss in a situation that a fault bars is a misreading.
                Standing::Doubtful(miss) if self.barrier(id, ways).is_none() => Verdict::Unclear(plain(miss)),
                Standing::Doubtful(_) | Standing::NotReached => {
                    let barrier = self.mistake_in_the_way(id, ways).or_else(|| self.barrier(id, ways));
                    let barrier = barrier.or_else(|| self.dead_end(id, ways).filter(|_| !is_out_of_time));
                    barred.extend(barrier.map(|cause| (id, cause)));
                    match barrier {
                        None if is_out_of_time => Verdict::OverBudget,
                        barrier => match barrier.or_else(|| self.hindrance(id)) {
                            // A rule's own fault that bars the way to its other cases costs those too.
                            Some(cause) if Some(cause) == rule || has_mistake(cause, own.as_ref()) => {
                                own.map_or(Verdict::Blocked(cause), Verdict::Wrong)
                            }
                            Some(cause) => Verdict::Blocked(cause),
                            None => Verdict::Unclear(plain(&not_reached)),
                        },
                    }
                }
            }
        };
        let mut verdicts: Vec<_> = suite.case_ids().map(verdict).collect();
        blocked::waive(suite, &barred, &mut verdicts);
        blocked::share_causes(suite, &mut verdicts);
        let misplaced = || {
            let miss = labels::swapped(record).or_else(|| own_lines::without_new_value(record))?;
            Some((miss.rule()?, miss))
        };
        if let Some((rule, miss)) = self.stray_miss().or_else(misplaced).filter(|it| !self.fails(it.0))
            && let Some(case) = suite.usual_cases(rule).min_by_key(|&id| &suite[id].name)
        {
            verdicts[case.0] = Verdict::Unclear(Finding::plain(miss));
        }
        verdicts
    }
}

/// Where a mistake that all runs are read under shows: in the first draw, or else in the first step that it changes.
fn first_sign(record: &Record) -> Option<(usize, At)> {
    let first_draw = record.readings.iter().enumerate().find_map(|(run, reading)| {
        let (at, _) = events(reading).find(|(_, it)| it.marks.iter().any(|mark| mark.draw.is_some()))?;
        Some((run, at))
    });
    first_draw.or_else(|| {
        let plain = record.reference.game(&[]).ok()?;
        let tags = |game, step| expected::events_under(game, record, 0, step).into_iter().map(|it| it.tag());
        let step = (0..record.readings.first()?.len())
            .find(|&step| tags(&plain, step).ne(tags(record.referee.game, step)))?;
        Some((0, At { step, event: 0 }))
    })
}

fn standing(record: &Record, blame: &Blame, id: CaseId) -> Standing {
    let (suite, occurrences) = (record.referee.suite, &blame.occurrences[id.0]);
    let rule = suite.rule_id(&suite[id].rule);
    let own =
        |occurrence: &Occurrence| occurrence.misses.iter().find(|&&at| blame.charges[at] == rule).copied();
    let wrong: Vec<usize> = occurrences.iter().filter_map(own).collect();
    // A miss that no rule has been charged with may yet repeat.
    let is_open = |occurrence: &&Occurrence| {
        record.is_pooled(id) && occurrence.misses.iter().any(|&at| blame.charges[at].is_none())
    };
    let open = occurrences.iter().filter(is_open).count();
    let right: Vec<_> = occurrences
        .iter()
        .filter(|it| it.is_right && it.unread.is_none() && own(it).is_none() && !is_open(it))
        .collect();
    let unread: Vec<_> = occurrences.iter().filter_map(|it| Some((it.run, it.unread?))).collect();
    let is_sure = |&at: &usize| {
        blame.established.contains(&at) || matches!(blame.misses[at].problem, Problem::Ended(_))
    };
    let shortest = right.iter().min_by_key(|it| it.span.end().step);
    match (shortest, unread.iter().min_by_key(|(_, at)| at.step)) {
        (Some(it), _) if suite[id].any => Standing::Right(it.run, it.span.end().step),
        _ if (wrong.len() >= REPEATS || wrong.iter().any(is_sure)) && wrong.len() > right.len() => {
            let all = occurrences.iter().flat_map(|it| &it.misses).filter(|&&at| blame.charges[at] == rule);
            Standing::Wrong(
                BTreeSet::from_iter(all).into_iter().map(|&at| blame.misses[at].clone()).collect(),
            )
        }
        (Some(it), _) if right.len() > wrong.len() + open + unread.len() => {
            Standing::Right(it.run, it.span.end().step)
        }
        (_, Some(&(run, at))) => {
            let marks =
                record.event(run, at).marks.iter().filter(|mark| matches!(mark.shown, Shown::Unread(_)));
            Standing::Unread(Miss {
                run,
                at,
                problem: Problem::Facts(marks.cloned().collect()),
                suspects: Vec::new(),
            })
        }
        _ => match wrong.first().or(occurrences.iter().find(is_open).and_then(|it| it.misses.first())) {
            Some(&at) => Standing::Doubtful(blame.misses[at].clone()),
            None => Standing::NotReached,
        },
    }
}
