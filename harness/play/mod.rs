//! The only code that asks for runs. It chooses what to type, and hands what comes back to the judge.

pub mod cases;
pub mod chance;
pub mod executor;
pub mod game;
pub mod key;
pub mod signs;
pub mod template;
