//! The bars of the chart of scores.

use crate::model::report::points;

/// The most bars below the one for full marks.
const BARS: f64 = 10.0;

/// The students whose score is from `from` up to, but not with, the next bar's.
#[derive(Debug, Default)]
pub struct Bar {
    pub from: f64,
    /// Where it ends, as `–95`. Empty if all its scores can only be `from`.
    pub to: String,
    pub settled: usize,
    /// Those whose score may still rise.
    pub open: usize,
}

/// Bars of a round width, from the lowest score to full marks, which have a bar of their own. Each score
/// comes with whether it may still rise.
pub fn bars(scores: &[(f64, bool)], max_score: f64) -> Vec<Bar> {
    let lowest = scores.iter().map(|&(score, _)| score).fold(max_score, f64::min);
    let are_whole = scores.iter().all(|(score, _)| score.fract() == 0.0);
    let widths = (if are_whole { 0 } else { -1 }..)
        .flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
    let steps = |width: f64| ((lowest / width + 1e-9).floor(), (max_score / width - 1e-9).ceil());
    let width = widths.take(40).find(|&width| steps(width).1 - steps(width).0 <= BARS).unwrap_or(max_score);
    let (first, end) = steps(width);
    let bar = |step: i64| {
        let (from, to) = (step as f64 * width, ((step + 1) as f64 * width).min(max_score));
        let to = if are_whole { to.ceil() - 1.0 } else { to };
        Bar {
            from, to: if to > from { format!("–{}", points(to)) } else { String::new() }, ..Bar::default()
        }
    };
    let mut bars: Vec<_> =
        (first as i64..end as i64).map(bar).chain([Bar { from: max_score, ..Bar::default() }]).collect();
    for &(score, may_rise) in scores {
        if let Some(bar) = bars.iter_mut().rfind(|bar| bar.from <= score + 1e-9) {
            *(if may_rise { &mut bar.open } else { &mut bar.settled }) += 1;
        }
    }
    bars
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(scores: &[f64], max_score: f64) -> String {
        let bars = bars(&scores.iter().map(|&score| (score, false)).collect::<Vec<_>>(), max_score);
        bars.iter()
            .map(|bar| format!("{}{}:{}", points(bar.from), bar.to, bar.settled))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn the_bars_fit_the_scores() {
        assert_eq!(shown(&[97.0, 99.0, 100.0, 100.0], 100.0), "97:1 98:0 99:1 100:2");
        assert_eq!(shown(&[3.0, 10.0, 29.0], 30.0), "0–4:1 5–9:0 10–14:1 15–19:0 20–24:0 25–29:1 30:0");
        assert_eq!(shown(&[2.7, 2.99], 3.0), "2.7–2.8:1 2.8–2.9:0 2.9–3:1 3:0");
        assert_eq!(shown(&[], 10.0), "10:0");
    }
}
