//! Decides verdicts and points. Nothing here does I/O or asks for a run.

pub mod compare;
pub mod score;
