//! `harness grade`, from a download to the files that it leaves.

mod browser;
mod course;
mod decisions;
mod downloads;
mod pages;
mod resume;
mod review;
