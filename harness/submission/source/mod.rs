//! Reads C text.

pub mod lex;
pub mod survey;
