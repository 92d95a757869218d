//! Short names for contents, by which the harness sees that something has changed.

use sha2::{Digest as _, Sha256};

#[derive(Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// Sixteen hexadecimal digits: few enough for a person to copy.
    pub fn finish(self) -> String {
        self.0.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// The digest of several texts, and of where each ends.
pub fn of<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut digest = Digest::default();
    for part in parts {
        digest.add(part.as_ref().as_bytes());
        digest.add(&[0xff]);
    }
    digest.finish()
}
