//! What a path from a stranger's archive means, and whether it may be used.

/// Folders that systems, editors and tools make, and that can hold thousands of files.
const CLUTTER: [&str; 9] =
    ["__MACOSX", ".git", ".svn", ".vs", ".idea", ".venv", "node_modules", "__pycache__", ".DS_Store"];

/// The path with `/` between its parts, and without empty or `.` parts. An absolute path stays so.
pub fn normalised(path: &str) -> String {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let root = if path.starts_with(['/', '\\']) && !parts.is_empty() { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

pub fn is_clutter(path: &str) -> bool {
    let by_windows =
        |part: &str| ["thumbs.db", "desktop.ini"].iter().any(|name| part.eq_ignore_ascii_case(name));
    path.split('/').any(|part| CLUTTER.contains(&part) || part.starts_with("._") || by_windows(part))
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
