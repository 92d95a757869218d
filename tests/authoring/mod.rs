//! An instructor's own suites.

mod custom_suites;
mod docs;
mod extends;
mod snapshots;
mod suite_errors;
mod writing;
