//! How programs are found, built, contained and reported on.

mod bad_input;
mod cleanup;
mod desk;
mod fallback;
mod formats;
mod gradescope;
mod languages;
mod launching;
mod limits;
mod manual;
mod sandbox;
mod saved_sources;
mod source_rules;
mod trial;
