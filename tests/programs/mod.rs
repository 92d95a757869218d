//! How programs are found, built, contained and reported on.

mod bad_input;
mod built;
mod cleanup;
mod course_c;
mod fallback;
mod formats;
mod gradescope;
mod languages;
mod launching;
mod limits;
mod manual;
mod released;
mod sandbox;
mod saved_sources;
mod shell_suite;
mod source_rules;
mod student;
