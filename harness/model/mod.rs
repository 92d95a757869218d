//! The plain data that every other part speaks of.

pub mod decode;
pub mod ids;
pub mod language;
pub mod limits;
pub mod report;
pub mod thresholds;
pub mod transcript;
pub mod verdict;
pub mod visible;
