//! The only code that asks for runs. It chooses what to type, and hands what comes back to the judge.

pub mod executor;
pub mod template;
