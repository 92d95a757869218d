//! The built-in games: their reference, and the marks and reports of programs for them.

mod explore;
mod fairness;
mod reference;
mod reports;
mod run;
mod statistics;
mod wordings;
