//! The result model, and the functions that turn it into bytes.

pub mod cases;
pub mod diff;
pub mod endings;
pub mod game;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod layout;
pub mod lesson;
pub mod markdown;
mod plain;
pub mod results;
pub mod screens;
pub mod text;
