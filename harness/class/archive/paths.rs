//! What a path from a stranger's archive means, and whether it may be used.

/// What systems, editors and tools leave behind. Some of these folders hold thousands of files.
const CLUTTER: [&str; 11] = [
    "__MACOSX",
    ".git",
    ".svn",
    ".vs",
    ".idea",
    ".venv",
    "node_modules",
    "__pycache__",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
];

/// The path with `/` between its parts, and without empty or `.` parts. An absolute path stays so.
pub fn normalised(path: &str) -> String {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let root = if path.starts_with(['/', '\\']) && !parts.is_empty() { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

pub fn is_clutter(path: &str) -> bool {
    path.split('/').any(is_clutter_name)
}

/// The folder that holds the clutter in a path.
pub fn before_clutter(path: &str) -> String {
    path.split('/').take_while(|part| !is_clutter_name(part)).collect::<Vec<_>>().join("/")
}

fn is_clutter_name(name: &str) -> bool {
    CLUTTER.iter().any(|clutter| clutter.eq_ignore_ascii_case(name)) || name.starts_with("._")
}

/// Whether a path names something inside the folder that it is joined to.
pub fn stays_inside(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains('\0'))
}

/// In lower case, and empty if there is none.
pub fn extension(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}
