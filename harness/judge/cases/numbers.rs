//! Judges each number in the place where the program shows it.

use std::collections::{BTreeMap, BTreeSet};

use super::slots::{Slot, Wanted};
use super::{Check, Marking, Miss, Problem, Trial};
use crate::judge::compare::has_value;
use crate::judge::lesson::{Expected, Kind};
use crate::read::places::{At, Nature, Place, Shown, places, repeats};
use crate::read::printout::Printout;
use crate::read::tokens::{Number, tokens};

pub fn mark(marking: &mut Marking) {
    let numeric = (0..marking.facts.len()).filter(|&at| marking.facts[at].kind.is_number());
    let mut all: Vec<Wanted> = numeric.map(|fact| marking.wanted(fact)).collect();
    let is_echo = marking.facts.iter().any(|fact| fact.kind == Kind::Echo);
    if all.is_empty() && !is_echo {
        return;
    }
    let places = places(&marking.programs(), marking.suite.labels.as_ref());
    marking.choose_slots(&mut all, &places);
    for run in 0..marking.trials.len() {
        let mut misses = marking.swaps(&all, run);
        if ![false, true].iter().any(|&with_idle| marking.shows_just_the_facts(&places, run, with_idle)) {
            all.iter().for_each(|wanted| misses.extend(marking.wrong_values(wanted, &all, run)));
            if misses.is_empty() {
                misses.extend(marking.wrong_order(&all, run));
            }
        }
        misses.extend(marking.changed_echo(&places, &all, run));
        marking.misses[run].extend(misses);
    }
}

fn written(run: &Printout, step: usize, shown: &[Shown]) -> Vec<String> {
    shown.iter().map(|it| run.text(step)[it.span.clone()].to_owned()).collect()
}

fn numbers_in(text: &str) -> Vec<Number> {
    tokens(text).iter().filter_map(|it| it.number()).cloned().collect()
}

fn as_text(number: &Number) -> String {
    format!("{:.*}", number.decimals.max(0) as usize, number.value)
}

impl<'a> Marking<'a> {
    /// Whether the numbers of a run are the facts and no more, in the reference's order: those that vary, or all
    /// but the prompts' and the echoes.
    fn shows_just_the_facts(&self, places: &[Place], run: usize, with_idle: bool) -> bool {
        let Trial { case, expected, .. } = self.trials[run];
        let is_plain = |it: &&Expected| self.facts[it.fact].kind.is_number();
        let values = expected.values.iter().filter(is_plain);
        let mut wanted: Vec<_> =
            values.flat_map(|it| it.numbers().iter().map(move |n| (it.step, n.1, it.fact, &n.0))).collect();
        let mut shown: Vec<(usize, &Shown)> = Vec::new();
        for place in places.iter().filter(|it| {
            !it.nature.is_idle() || with_idle && matches!(it.nature, Nature::Constant | Nature::Counter)
        }) {
            let counts = |column: &&Place| column.nature == Nature::Counter;
            let parts = match place.columns.first().filter(counts) {
                Some(_) if place.is_regular() && !with_idle => &place.columns[1..],
                _ => std::slice::from_ref(place),
            };
            shown.extend(
                parts
                    .iter()
                    .flat_map(|it| it.in_run(run))
                    .flat_map(|(step, all)| all.iter().map(move |it| (step, it))),
            );
        }
        wanted.sort_by_key(|it| (it.0, it.1));
        shown.sort_by_key(|it| (it.0, it.1.span.start));
        let is_absent = |fact| self.declared(fact).is_some_and(|it| it.absent);
        wanted.len() == shown.len()
            && wanted.iter().zip(shown).all(|(&(step, _, fact, number), (at, it))| {
                (case.eof || step == at) && !is_absent(fact) && self.is_right(fact, run, number, &it.number)
            })
    }

    fn wrong_values(&self, wanted: &Wanted, all: &[Wanted], run: usize) -> Vec<Miss> {
        let (fact, Trial { case, program, .. }) = (wanted.fact, self.trials[run]);
        let values = wanted.values.get(&run).map_or(&[][..], Vec::as_slice);
        let (declared, in_run) = (self.declared(fact), wanted.in_run(run));
        let is_whole = case.eof && self.are_right(fact, run, values, in_run.iter().map(|it| it.1));
        let mut misses = Vec::from_iter(self.unwanted(wanted, run).filter(|_| !is_whole));
        let mut drift = 0.0;
        for &expected in values {
            let at = (run, expected.step);
            let found = wanted.at(at).map(|it| (expected.step, it));
            let found =
                found.or_else(|| Some((at.1 + 1, wanted.at((run, at.1 + 1)).filter(|_| expected.is_late)?)));
            let shown = found.map_or(&[][..], |it| it.1.1);
            let is_in = |step: usize| {
                let numbers = numbers_in(program.text(step));
                matches!(expected.numbers(), [(only, _)] if numbers.iter().any(|it| self.is_right(fact, run, only, it)))
            };
            let mut is_right = is_whole || self.are_right(fact, run, &[expected], shown.iter());
            // After a wrong running value, only the change is judged.
            if let ([(number, _)], [it], true) =
                (expected.numbers(), shown, declared.is_some_and(|it| it.carried))
            {
                let mut moved = number.clone();
                moved.value += std::mem::replace(&mut drift, it.number.value - number.value);
                is_right |= self.is_right(fact, run, &moved, &it.number);
            }
            let text = Vec::from_iter(expected.numbers().iter().map(|it| as_text(&it.0))).join(", ");
            let mut seen = match found {
                _ if case.eof && values.len() == 1 => in_run
                    .iter()
                    .flat_map(|&(step, it)| written(program, step, std::slice::from_ref(it)))
                    .collect(),
                Some((step, _)) => written(program, step, shown),
                None => Vec::new(),
            };
            // Which number of a wrong row was meant as which is only a guess, so the row is quoted whole.
            let row = found.filter(|(_, (slot, _))| slot.column.is_some());
            let row = row.and_then(|(step, (slot, _))| {
                Some(written(program, step, slot.whole.shown.get(&(run, step))?))
            });
            let rivals = found.and_then(|(step, (slot, _))| self.rivals(slot, all, (run, step)));
            let problem = match declared {
                Some(it) if it.absent => {
                    if is_in(expected.step) {
                        Problem::Unwanted
                    } else {
                        continue;
                    }
                }
                Some(it) if it.optional && shown.is_empty() => continue,
                _ if is_right => match rivals.filter(|_| self.facts[fact].kind != Kind::Part) {
                    Some(row) => {
                        seen = row;
                        Problem::Extra
                    }
                    None => continue,
                },
                _ if seen.len() > expected.numbers().len() && is_in(expected.step) => Problem::Extra,
                _ if !seen.is_empty() => {
                    seen = row.filter(|_| self.facts[fact].column.is_some()).unwrap_or(seen);
                    Problem::Instead
                }
                _ if is_in(expected.step) => Problem::Elsewhere,
                _ if program.text(expected.step).is_empty() && is_in(expected.step + 1) => Problem::Late,
                _ => Problem::Missing,
            };
            let is_doubt = self.facts[fact].is_doubtful
                && wanted.slot_in(run).is_none_or(|it| {
                    it.place.label != self.facts[fact].label && it.place.nature != Nature::Varies
                });
            if !(is_doubt && problem == Problem::Elsewhere) {
                misses.push(Miss::of(expected, problem).with(text, seen.join(", ")).doubted(is_doubt));
            }
        }
        misses
    }

    /// The whole row, if a column stands beside numbers that are no fact, no echo and not the reference's.
    fn rivals(&self, slot: Slot, all: &[Wanted], at: At) -> Option<Vec<String>> {
        let (Trial { reference, program, .. }, own) = (self.trials[at.0], slot.place.shown.get(&at)?);
        slot.column?;
        let known = numbers_in(reference.text(at.1));
        let is_rival = |other: &Place| {
            let Some(shown) = other.shown.get(&at) else { return false };
            let is_beside =
                matches!(other.nature, Nature::Echo(_) | Nature::Counter) && shown[0].row == own[0].row;
            let is_claimed = all.iter().flat_map(|it| &it.slots).any(|slot| std::ptr::eq(slot.place, other));
            // A suite's events may leave out some of the reference's numbers.
            let is_left_out = !self.suite.events.is_empty()
                && known.iter().any(|it| has_value(&shown[0].number, it, self.suite.tolerance));
            !(is_beside || is_claimed || is_left_out)
        };
        slot.whole.columns.iter().any(is_rival).then(|| written(program, at.1, &slot.whole.shown[&at]))
    }

    /// An answer where the reference gives none: to a refused line, in a run that has no answer, or among
    /// numbers that are picked from the input.
    fn unwanted(&self, wanted: &Wanted, run: usize) -> Option<Miss> {
        let Trial { reference, program, expected, .. } = self.trials[run];
        let fact = &self.facts[wanted.fact];
        let is_single = wanted.values.values().all(|all| all.len() == 1);
        let has_none =
            fact.declared.is_none() && expected.values.iter().all(|it| !self.facts[it.fact].kind.is_number());
        let due: BTreeSet<usize> = wanted.values.get(&run).into_iter().flatten().map(|it| it.step).collect();
        let refused: BTreeSet<usize> =
            expected.refusals.iter().filter(|it| it.is_judged).map(|it| it.step).collect();
        let typed = numbers_in(&program.typed.join(" "));
        let is_unwanted = |&(step, it): &(usize, &Shown)| {
            let is_own =
                || it.number.value != 0.0 && !typed.iter().any(|typed| repeats(&it.number, typed.value));
            let is_list = || wanted.values.values().flatten().any(|it| it.numbers().len() > 1);
            match fact.kind {
                _ if due.contains(&step) || fact.is_doubtful => false,
                Kind::Selection => step > 0,
                _ => {
                    is_single && refused.contains(&step) && is_own()
                        || has_none
                            && program.is_final(step)
                            && (is_own() || is_list() && it.span.start == it.row)
                }
            }
        };
        let (step, _) = wanted.in_run(run).into_iter().find(is_unwanted)?;
        let mut shown = written(program, step, wanted.at((run, step))?.1);
        // "INF" reads as a number, and may be the reference's own verdict.
        shown.retain(|it| it.contains(|c: char| c.is_ascii_digit()) || !reference.text(step).contains(it));
        let check = if refused.contains(&step) { Check::Refusal } else { Check::Fact(wanted.fact) };
        Some(Miss::new(check, step, Problem::Unwanted).with("", shown.join(", ")))
    }

    /// Two numbers under each other's labels.
    fn swaps(&self, all: &[Wanted], run: usize) -> Vec<Miss> {
        let mut misses = Vec::new();
        for (a, b) in
            all.iter().flat_map(|a| all.iter().map(move |b| (a, b))).filter(|(a, b)| a.fact != b.fact)
        {
            let Some((x, y)) = a.slot_in(run).zip(b.slot_in(run)) else { continue };
            let crossed = [self.affinity(a, y), self.affinity(b, x)];
            if !crossed.contains(&0)
                && crossed.iter().sum::<usize>() > self.affinity(a, x) + self.affinity(b, y)
            {
                let theirs: BTreeMap<At, &Expected> =
                    b.values.get(&run).into_iter().flatten().map(|it| ((run, it.step), *it)).collect();
                let differs = |own: &&&Expected| {
                    let Some((other, (_, shown))) = theirs.get(&(run, own.step)).zip(a.at((run, own.step)))
                    else {
                        return false;
                    };
                    !self.are_right(b.fact, run, &[other], shown.iter())
                };
                let label = Vec::from_iter(x.place.label.words()).join(" ");
                let miss =
                    |it: &&Expected| Miss::of(it, Problem::Swapped).with(as_text(&it.numbers()[0].0), label);
                misses.extend(a.values.get(&run).into_iter().flatten().find(differs).map(miss));
            }
        }
        misses
    }

    /// Numbers keep the reference's order, unless their labels say which is which.
    fn wrong_order(&self, all: &[Wanted], run: usize) -> Option<Miss> {
        let shown = |expected: &'a Expected| {
            let wanted = all.iter().find(|it| it.fact == expected.fact)?;
            let (slot, shown) = wanted.at((run, expected.step))?;
            Some((expected, wanted, slot, &shown[0]))
        };
        let in_order: Vec<_> = self.trials[run].expected.values.iter().filter_map(shown).collect();
        in_order.windows(2).find_map(|pair| {
            let [(first, a, x, early), (second, b, y, late)] = [pair[0], pair[1]];
            let is_turned = first.step == second.step
                && early.span.start > late.span.start
                && !early.number.is_same(&late.number);
            let is_named = self.affinity(a, x) + self.affinity(b, y) > 0;
            let has_labels = !x.place.label.words().eq(y.place.label.words());
            let (one, other) = (&self.facts[a.fact], &self.facts[b.fact]);
            let is_row = one.column.is_some() && other.column.is_some() && one.label == other.label;
            // A suite's own events leave the order of separate answers free.
            let is_free = is_named && has_labels
                || one.declared.is_some() && !is_row && (has_labels || one.owner != other.owner);
            (is_turned && !is_free).then(|| {
                let label = |slot: Slot| Vec::from_iter(slot.place.label.words()).join(" ");
                let miss = Miss::of(first, Problem::Order).with(
                    format!("{} before {}", as_text(&first.numbers()[0].0), as_text(&second.numbers()[0].0)),
                    label(x),
                );
                Miss { is_judged: first.is_judged || second.is_judged, ..miss.doubted(has_labels) }
            })
        })
    }

    /// A program that repeats the input under the reference's own label has to repeat it unchanged.
    fn changed_echo(&self, places: &[Place], all: &[Wanted], run: usize) -> Option<Miss> {
        let Trial { program, expected, .. } = self.trials[run];
        let typed = numbers_in(&program.typed.join(" "));
        expected.values.iter().filter(|it| self.facts[it.fact].kind == Kind::Echo).find_map(|expected| {
            let is_free = |place: &&Place| {
                !all.iter().flat_map(|it| &it.slots).any(|slot| std::ptr::eq(slot.whole, *place))
            };
            let place = places
                .iter()
                .filter(is_free)
                .find(|it| it.label == self.facts[expected.fact].label && it.nature != Nature::Prompt)?;
            let shown = place.shown.get(&(run, expected.step))?;
            let is_near = |a: &Number, b: &Number| {
                repeats(a, b.value) || repeats(b, a.value) || a.value == b.value.trunc()
            };
            let known = || expected.numbers().iter().map(|it| &it.0);
            let is_kept = shown.iter().all(|it| known().any(|known| is_near(&it.number, known)))
                || matches!(place.nature, Nature::Echo(_))
                    && shown.iter().all(|it| typed.iter().any(|known| is_near(&it.number, known)));
            let text = Vec::from_iter(known().map(as_text)).join(", ");
            (!is_kept).then(|| {
                Miss::of(expected, Problem::Instead)
                    .with(text, written(program, expected.step, shown).join(", "))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::judge::cases::tests::problems;

    const MOST: [&str; 3] = ["«19 44 31»Oldest: 44", "«52 8 27»Oldest: 52", "«12 30 61»Oldest: 61"];
    const RANGE: [&str; 2] = ["«9 3 5»Low 3 High 9", "«1 4 7»Low 1 High 7"];
    const SUMS: [&str; 2] = ["«3»«4»Sums: 3 7", "«5»«-9»«1»Sums: 5 -4 -3"];

    #[test]
    fn an_answer_is_judged_where_the_program_gives_it() {
        let echoing = [
            "«19 44 31»Of 19, 44 and 31: 44",
            "«52 8 27»Of 52, 8 and 27: 52",
            "«12 30 61»Of 12, 30 and 61: 61",
        ];
        assert_eq!(problems(&MOST, &echoing), "- - -");
        let wrong = [
            "«19 44 31»a 19, b 44, c 31, top 44",
            "«52 8 27»a 52, b 8, c 27, top 27",
            "«12 30 61»a 12, b 30, c 61, top 61",
        ];
        assert_eq!(problems(&MOST, &wrong), "- Instead -");
    }

    #[test]
    fn an_answer_among_others_is_none() {
        assert_eq!(
            problems(&MOST, &["«19 44 31»19 31 44", "«52 8 27»8 27 52", "«12 30 61»12 30 61"]),
            "Extra Extra Extra"
        );
    }

    #[test]
    fn labelled_numbers_come_in_any_order_but_not_under_each_others_labels() {
        assert_eq!(problems(&RANGE, &["«9 3 5»high=9 low=3", "«1 4 7»high=7 low=1"]), "- -");
        assert_eq!(problems(&RANGE, &["«9 3 5»high=3 low=9", "«1 4 7»high=1 low=7"]), "Swapped Swapped");
        assert_eq!(problems(&RANGE, &["«9 3 5»9 3", "«1 4 7»7 1"]), "Order Order");
        assert_eq!(problems(&RANGE, &["«9 3 5»alto 9, bajo 3", "«1 4 7»alto 7, bajo 1"]), "Order? Order?");
    }

    #[test]
    fn a_list_has_any_layout_but_no_further_items_and_its_own_signs() {
        assert_eq!(problems(&SUMS, &["«3»3\n«4»7\n", "«5»5\n«-9»-4\n«1»-3\n"]), "- -");
        assert_eq!(problems(&SUMS, &["«3»«4»1. 3\n2. 7", "«5»«-9»«1»1. 5\n2. -4\n3. -3"]), "- -");
        assert_eq!(problems(&SUMS, &["«3»«4»[0, 3, 7]", "«5»«-9»«1»[5, 4, 3]"]), "Instead Instead");
    }

    #[test]
    fn every_number_of_a_row_counts_though_one_is_always_the_first_typed() {
        let reference = ["«6 1 2»1 2 6", "«9 7 3»3 7 9"];
        assert_eq!(problems(&reference, &["«6 1 2»1\n2\n6", "«9 7 3»3\n7\n0"]), "- Instead");
    }

    #[test]
    fn the_input_in_every_row_of_a_table_is_an_echo() {
        let reference = ["«3»3 x 1 = 3\n3 x 2 = 6", "«7»7 x 1 = 7\n7 x 2 = 14"];
        assert_eq!(problems(&reference, &["«3»3 6", "«7»7 15"]), "- Instead");
    }

    #[test]
    fn an_echo_does_not_stand_in_for_an_answer_that_is_left_out() {
        let reference = ["«12»21", "«345»543", "«0»0"];
        assert_eq!(problems(&reference, &["«12»Of 12: 21", "«345»Of 345: 543", "«0»Of 0:"]), "- - Elsewhere");
    }

    #[test]
    fn a_wrong_running_value_is_judged_in_its_own_place_though_a_last_line_repeats_it() {
        let reference = [
            "«a»Sum 3«q»Last sum 3",
            "«b»Sum 5«q»Last sum 5",
            "«c»Sum 2«d»Sum 9«e»Sum 10«f»Sum 14«g»Sum 20«q»Last sum 20",
        ];
        let program = [
            "«a»sum=3«q»end sum=3",
            "«b»sum=5«q»end sum=5",
            "«c»sum=2«d»sum=11«e»sum=21«f»sum=35«g»sum=55«q»end sum=55",
        ];
        assert_eq!(problems(&reference, &program), "- - Instead");
    }

    #[test]
    fn an_echo_is_free_but_may_not_be_changed() {
        let reference = ["«12»Reverse of 12 is 21", "«345»Reverse of 345 is 543"];
        assert_eq!(problems(&reference, &["«12»21", "«345»543"]), "- -");
        assert_eq!(
            problems(&reference, &["«12»Reverse of 0 is 21", "«345»Reverse of 0 is 543"]),
            "Instead Instead"
        );
    }
}
