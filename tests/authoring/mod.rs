//! An instructor's own suites.

mod chance;
mod custom_suites;
mod docs;
mod extends;
mod learning;
mod snapshots;
mod suite_errors;
mod writing;
