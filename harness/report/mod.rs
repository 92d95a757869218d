//! The result model, and the functions that turn it into bytes.

pub mod html;
pub mod model;
pub mod text;
