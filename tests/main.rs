//! The tests of the commands, in one binary.

mod authoring;
mod class;
mod common;
mod games;
mod programs;
