//! Which lines each prompt takes. `again` says that the line before was refused.

use super::flags::{F, Flags};
use crate::number;

pub fn name<'a>(line: &'a str, again: bool, flags: &Flags) -> Option<&'a str> {
    let name = if flags.on(F::NameFirstWord) { first_word(line) } else { line };
    let limit = flags.number(F::NameLimitLower).or(flags.number(F::NameLimitHigher)).unwrap_or(7);
    let length = name.chars().filter(|&c| c != ' ' || !flags.on(F::NameSpacesUncounted)).count();
    let short = length as i64 <= limit || flags.on(F::NameLengthUnchecked);
    let checked = match flags.first(&[F::NameLettersUnchecked, F::NameFirstOnly, F::NameLastUnchecked]) {
        None => usize::MAX,
        Some(F::NameFirstOnly) => 1,
        Some(F::NameLastUnchecked) => name.chars().count().saturating_sub(1),
        Some(_) => 0,
    };
    let letters = name.chars().take(checked).all(|c| match c {
        ' ' => !flags.on(F::NameNoSpaces),
        _ if flags.on(F::NameSymbolsAllowed) => !c.is_ascii_digit(),
        _ if flags.on(F::NameWideRange) => ('A'..='z').contains(&c),
        _ => c.is_ascii_alphabetic(),
    });
    (short && letters && !name.trim().is_empty() || again && flags.on(F::NameCheckedOnce)).then_some(name)
}

pub fn seed(line: &str, again: bool, flags: &Flags) -> Option<i64> {
    let text = if flags.on(F::SeedFirstWord) { first_word(line) } else { line };
    if again && flags.on(F::SeedCheckedOnce) {
        return Some(number::leading(text));
    }
    let seed = if flags.on(F::SeedLeadingNumber) { number::leading(text) } else { number::digits(text)? };
    let lowest = 1 + i64::from(flags.on(F::SeedOneRefused)) - i64::from(flags.on(F::SeedZeroAllowed));
    let highest = 99_999 - i64::from(flags.on(F::SeedTopRefused));
    let short =
        text.len() <= 5 - usize::from(flags.on(F::SeedFourDigits)) || flags.on(F::SeedLengthUnchecked);
    (short && (lowest..=highest).contains(&seed) || flags.on(F::SeedRangeUnchecked)).then_some(seed)
}

/// The net's height in inches.
pub fn net(line: &str, flags: &Flags) -> Option<i64> {
    let (feet, rest) = measure(line, "ft", flags)?;
    let (inches, rest) = measure(rest, "in", flags)?;
    let least_feet = i64::from(!flags.on(F::NetZeroAllowed));
    let least_inches = least_feet.min(i64::from(!flags.on(F::NetZeroInchesAllowed)));
    let in_range = (least_feet..=99).contains(&feet) && (least_inches..=99).contains(&inches);
    if !rest.is_empty() || !(in_range || flags.on(F::NetRangeUnchecked)) {
        return None;
    }
    let first_digit = |n: i64| n / 10_i64.pow(n.max(1).ilog10());
    Some(match flags.first(&[F::NetFeetTwice, F::NetInchesDropped, F::NetSumFirst, F::NetOneDigit]) {
        Some(F::NetFeetTwice) => feet * 12 + feet,
        Some(F::NetInchesDropped) => feet * 12,
        Some(F::NetSumFirst) => (feet + inches) * 12,
        Some(_) => first_digit(feet) * 12 + first_digit(inches),
        None => {
            feet * flags.number(F::NetFootLength).unwrap_or(12)
                + inches
                + flags.number(F::NetOffset).unwrap_or(0)
        }
    })
}

/// A number with its unit, and the text after them.
fn measure<'a>(text: &'a str, unit: &str, flags: &Flags) -> Option<(i64, &'a str)> {
    let text = text.trim_start_matches(' ');
    let (digits, text) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let (word, rest) = text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
    let word = word.trim_matches(' ');
    let letters = word.chars().filter(|&c| c != ' ' || flags.on(F::NetUnitsUnspaced));
    let folded = letters.map(|c| if flags.on(F::NetLowerCaseOnly) { c } else { c.to_ascii_lowercase() });
    let right = folded.eq(unit.chars()) || flags.on(F::NetUnitsUnchecked) && !word.is_empty();
    number::digits(digits).filter(|_| right).map(|n| (n, rest))
}

/// Why a bet is refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadBet {
    NoNumber,
    OutOfRange,
    AboveTotal,
}

pub const HIGHEST_BET: i64 = 11;

pub fn bet(line: &str, total: i64, again: bool, flags: &Flags) -> Result<i64, BadBet> {
    let bet = number::whole(line).ok_or(BadBet::NoNumber)?;
    let lowest = 1 + i64::from(flags.on(F::BetOneRefused)) - i64::from(flags.on(F::BetZeroAllowed));
    let highest =
        HIGHEST_BET + i64::from(flags.on(F::BetTwelveAllowed)) - i64::from(flags.on(F::BetElevenRefused));
    if again && flags.on(F::BetCheckedOnce) {
        Ok(bet)
    } else if bet > highest || bet < lowest && !flags.on(F::BetNoMinimum) {
        Err(BadBet::OutOfRange)
    } else if bet > total - i64::from(flags.on(F::BetTotalRefused)) && !flags.on(F::BetAboveTotal) {
        Err(BadBet::AboveTotal)
    } else {
        Ok(bet)
    }
}

pub fn yes_or_no(line: &str) -> Option<bool> {
    match line {
        "Y" | "y" => Some(true),
        "N" | "n" => Some(false),
        _ => None,
    }
}

fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or("")
}
