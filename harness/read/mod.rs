//! Reads what a program printed: its screen, numbers and words. Nothing here does I/O or knows of points.

pub mod columns;
pub mod messages;
pub mod output;
pub mod pauses;
pub mod phrases;
pub mod places;
pub mod printout;
pub mod prompts;
pub mod rows;
pub mod screen;
mod series;
pub mod sides;
pub mod slots;
pub mod tokens;
pub mod words;
