//! From the seed to the heights of the throws.

use super::flags::{F, Flags};
use crate::random::{Library, RANGE, Rand};

/// A throw reaches at most this far above the net.
pub const HEADROOM: i64 = 16;

#[derive(Debug, Clone)]
pub struct Thrower {
    seeded: Rand,
    rand: Rand,
}

impl Thrower {
    pub fn new(seed: i64, flags: &Flags) -> Self {
        let library = match flags.first(&[F::Glibc, F::MacOs, F::Musl]) {
            Some(F::MacOs) => Library::MacOs,
            Some(F::Musl) => Library::Musl,
            _ => Library::Glibc,
        };
        // C starts as if seeded with 1.
        let seeded = Rand::new(library, if flags.on(F::SeedUnused) { 1 } else { seed as u32 });
        Self { rand: seeded.clone(), seeded }
    }

    pub fn reseed(&mut self) {
        self.rand = self.seeded.clone();
    }

    pub fn throw(&mut self, net: i64, flags: &Flags) -> i64 {
        if flags.on(F::SeededEachThrow) {
            self.reseed();
        }
        if flags.on(F::SpareDraw) {
            self.rand.draw();
        }
        let (lowest, highest) = match (flags.number(F::ThrowOffset), flags.number(F::ThrowFromOne)) {
            (Some(offset), _) => (offset, offset + net - 1),
            (None, Some(top)) => (1, net + top),
            (None, None) => (0, net + flags.number(F::ThrowTop).unwrap_or(HEADROOM)),
        };
        let (span, drawn) = ((highest - lowest + 1).max(1), self.rand.draw());
        let scaled = flags.first(&[F::Modulo, F::Scaled]) == Some(F::Scaled);
        lowest + if scaled { drawn * span / RANGE } else { drawn % span }
    }
}
