//! Decides verdicts and points. Nothing here does I/O or asks for a run.

pub mod cases;
pub mod compare;
pub mod dice;
pub mod drawing;
pub mod lesson;
pub mod likeness;
pub mod referee;
pub mod score;
