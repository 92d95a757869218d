//! What `build.rs` and a run have to agree on, for an object file of one to serve the other.

use std::path::Path;

pub const FLAGS: [&str; 6] = ["-w", "-pipe", "-fPIC", "-c", "-x", "c"];

/// Tells one installed compiler from another, and from a later version of itself.
pub fn of(compiler: &Path) -> Option<String> {
    let file = compiler.metadata().ok()?;
    Some(format!("{} {:?}", file.len(), file.modified().ok()?))
}
