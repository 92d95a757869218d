//! Tells what a reply says of its own round from what it repeats of earlier ones, as in a table of all results.

use std::collections::{BTreeSet, HashMap};

use super::Reply;
use crate::model::thresholds::NEARLY_ALL;
use crate::read::words::masked;

/// Whether the second reply of a run is nearly always longer than the first. A verdict that is left over by mistake
/// makes it longer only after another result.
pub fn is_kept(replies: &[Reply]) -> bool {
    let seconds = replies.iter().filter(|reply| reply.round == 1);
    let longer = seconds.clone().filter(|it| it.text.lines().count() > it.previous.lines().count());
    longer.count() as f64 > NEARLY_ALL * seconds.count() as f64
}

/// The replies' texts, less the numbered rows that the reply before had. Such a row is new in one round only, whatever
/// the run.
pub fn without_old_rows(replies: &[Reply]) -> Option<Vec<String>> {
    if !is_kept(replies) {
        return None;
    }
    let firsts = replies.iter().filter(|reply| reply.round == 1).map(|reply| reply.previous);
    let mut rounds: HashMap<&str, BTreeSet<usize>> =
        firsts.clone().flat_map(str::lines).map(|line| (line, [0].into())).collect();
    for reply in replies {
        let old = BTreeSet::from_iter(reply.previous.lines());
        for line in reply.text.lines().filter(|line| !old.contains(line)) {
            rounds.entry(line).or_default().insert(reply.round);
        }
    }
    // A heading or a score is in every first reply too.
    let forms = firsts.map(|text| BTreeSet::from_iter(text.lines().map(masked)));
    let routine = forms.reduce(|all, own| &all & &own)?;
    rounds.retain(|line, rounds| rounds.len() == 1 && !routine.contains(&masked(line)));
    let rest = |reply: &Reply| {
        let old = BTreeSet::from_iter(reply.previous.lines().filter(|line| rounds.contains_key(line)));
        reply.text.split_inclusive('\n').filter(|line| !old.contains(line.trim_end_matches('\n'))).collect()
    };
    Some(replies.iter().map(rest).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_an_earlier_round_is_left_out_and_a_heading_is_not() {
        let (won, lost) = ("results\n1 won\n", "results\n1 lost\n");
        let reply = |text, previous| Reply { text, previous, round: 1, ..Reply::default() };
        let replies = [reply("results\n1 won\n2 tie\n", won), reply("results\n1 lost\n2 won\n", lost)];
        assert_eq!(without_old_rows(&replies).unwrap(), ["results\n2 tie\n", "results\n2 won\n"]);
        assert_eq!(without_old_rows(&[reply(lost, won)]), None);
    }
}
