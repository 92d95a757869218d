//! The result model, and the functions that turn it into bytes.

pub mod model;
pub mod text;
