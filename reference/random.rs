//! The `rand` of three C libraries, so that a game is the same on every platform.

/// One more than the largest value of any of them.
pub const RANGE: i64 = 1 << 31;

const PRIME: i64 = RANGE - 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Library {
    Glibc,
    MacOs,
    Musl,
}

/// A generator after `srand`.
#[derive(Debug, Clone)]
pub enum Rand {
    /// Each word is the sum of those 3 and 31 places back; `oldest` points at the latter.
    Additive {
        words: [u32; 31],
        oldest: usize,
    },
    Lehmer(i64),
    Congruential(u64),
}

impl Rand {
    pub fn new(library: Library, seed: u32) -> Self {
        match library {
            Library::Glibc => {
                let mut words = [seed.max(1); 31];
                for i in 1..words.len() {
                    words[i] = (i64::from(words[i - 1] as i32) * 16807).rem_euclid(PRIME) as u32;
                }
                // The first 310 values are thrown away, which is ten times round the words.
                for _ in 0..10 {
                    for i in 3..words.len() {
                        words[i] = words[i].wrapping_add(words[i - 3]);
                    }
                    for i in 0..3 {
                        words[i] = words[i].wrapping_add(words[i + 28]);
                    }
                }
                Self::Additive { words, oldest: 3 }
            }
            // From 0 it would give nothing but zeros, so macOS starts from another number.
            Library::MacOs => Self::Lehmer(if seed == 0 { 123_459_876 } else { i64::from(seed) }),
            Library::Musl => Self::Congruential(u64::from(seed.wrapping_sub(1))),
        }
    }

    pub fn draw(&mut self) -> i64 {
        match self {
            Self::Additive { words, oldest } => {
                let recent = if *oldest < 3 { *oldest + 28 } else { *oldest - 3 };
                let sum = words[*oldest].wrapping_add(words[recent]);
                words[*oldest] = sum;
                *oldest = if *oldest == 30 { 0 } else { *oldest + 1 };
                i64::from(sum >> 1)
            }
            Self::Lehmer(state) => {
                *state = *state * 16807 % PRIME;
                *state
            }
            Self::Congruential(state) => {
                *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                (*state >> 33) as i64
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn it_is_the_c_librarys_rand_for_many_seeds() {
        let library = match () {
            () if cfg!(target_os = "macos") => Library::MacOs,
            () if cfg!(target_env = "musl") => Library::Musl,
            () => Library::Glibc,
        };
        let folder = tempfile::tempdir().unwrap();
        let (source, program) = (folder.path().join("rand.c"), folder.path().join("rand"));
        let text = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {
            for (int seed = 1; seed <= 99999; seed += 49) {
                srand(seed);
                printf(\"%d\", seed);
                for (int i = 0; i < 70; i++) printf(\" %d\", rand());
                puts(\"\");
            }
        }";
        std::fs::write(&source, text).unwrap();
        assert!(Command::new("cc").arg(&source).arg("-o").arg(&program).status().unwrap().success());
        let printed = String::from_utf8(Command::new(&program).output().unwrap().stdout).unwrap();
        assert_eq!(printed.lines().count(), 2041);
        for line in printed.lines() {
            let numbers: Vec<i64> = line.split(' ').map(|n| n.parse().unwrap()).collect();
            let mut rand = Rand::new(library, numbers[0] as u32);
            let ours: Vec<i64> = (0..70).map(|_| rand.draw()).collect();
            assert_eq!(ours, numbers[1..], "seed {}", numbers[0]);
        }
    }

    #[test]
    fn the_macos_generator_is_the_minimal_standard() {
        let mut rand = Rand::new(Library::MacOs, 1);
        assert_eq!((0..10_000).map(|_| rand.draw()).last(), Some(1_043_618_065));
    }
}
