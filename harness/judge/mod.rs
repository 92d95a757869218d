//! Decides verdicts. Nothing here does I/O.

pub mod source;
