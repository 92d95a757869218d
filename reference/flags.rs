//! Readings and mistakes as named flags, declared in one table for each game.

use std::marker::PhantomData;
use std::sync::Arc;

/// A reading or a mistake that a game can be played with.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Flag {
    /// Its name, without dashes in front.
    pub name: &'static str,
    /// What it changes.
    pub help: &'static str,
    /// Whether it is given as `name=number`.
    pub takes_number: bool,
    /// Whether it is a reading, and so no mistake.
    pub is_reading: bool,
}

/// Declares the enum `F` and the table `FLAGS` in one order. A name that ends in `=` takes a number.
macro_rules! declare {
    (readings { $($r:ident $rn:literal $rh:literal,)* } mistakes { $($m:ident $mn:literal $mh:literal,)* }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum F { $($r,)* $($m,)* }

        pub const FLAGS: &[$crate::Flag] =
            &[$($crate::flags::entry($rn, $rh, true),)* $($crate::flags::entry($mn, $mh, false),)*];

        pub type Flags = $crate::flags::Set<F>;

        impl From<F> for usize {
            fn from(flag: F) -> usize {
                flag as usize
            }
        }
    };
}
pub(crate) use declare;

pub(crate) const fn entry(name: &'static str, help: &'static str, is_reading: bool) -> Flag {
    let takes_number = name.as_bytes()[name.len() - 1] == b'=';
    Flag { name: name.split_at(name.len() - takes_number as usize).0, help, takes_number, is_reading }
}

/// Keeps every sum that a flag's number enters far from overflow.
const LARGEST: i64 = 999;

/// The flags that are on, with their numbers.
#[derive(Debug, Clone)]
pub struct Set<F>(Arc<[Option<i64>]>, PhantomData<F>);

impl<F: Into<usize> + Copy> Set<F> {
    pub fn parse(table: &[Flag], given: &[&str]) -> Result<Self, String> {
        let mut values = vec![None; table.len()];
        for text in given {
            let (name, number) = text.split_once('=').map_or((*text, None), |(name, n)| (name, Some(n)));
            let at = table.iter().position(|flag| flag.name == name);
            let at = at.ok_or_else(|| format!("this game has no flag `{name}`"))?;
            values[at] = Some(match (table[at].takes_number, number.map(str::parse::<i64>)) {
                (false, None) => 1,
                (false, Some(_)) => return Err(format!("`{name}` takes no number")),
                (true, Some(Ok(n))) if (-LARGEST..=LARGEST).contains(&n) => n,
                (true, _) => {
                    return Err(format!("`{name}` takes a whole number from -{LARGEST} to {LARGEST}"));
                }
            });
        }
        Ok(Self(values.into(), PhantomData))
    }

    pub fn on(&self, flag: F) -> bool {
        self.number(flag).is_some()
    }

    pub fn number(&self, flag: F) -> Option<i64> {
        self.0[flag.into()]
    }

    /// The first of `flags` that is on.
    pub fn first(&self, flags: &[F]) -> Option<F> {
        flags.iter().copied().find(|&flag| self.on(flag))
    }
}
