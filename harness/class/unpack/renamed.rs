//! Undoes Canvas's renaming of a file that was handed in again: `game.h` becomes `game-1.h`.
//! A student's own `lab-1.c` looks the same, so the other files are asked which it is.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::LazyLock;

use globset::GlobBuilder;
use regex::Regex;

use super::Remarks;
use crate::class::archive::paths::extension;
use crate::class::archive::tree::{Stop, Tree};
use crate::model::decode::decode;
use crate::submission::is_source;

static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(.+?)-(?:[1-7]|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(\.[^.]*|\.tar\.gz)?$").unwrap()
});

static MAIN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bmain\s*\(").unwrap());

/// `names` are oldest first. A name in `prefer` is the suite's, and is left alone.
pub fn restore(
    tree: &mut Tree,
    names: &[&str],
    prefer: &[String],
    remarks: &mut Remarks,
) -> Result<(), Stop> {
    let names: Vec<&str> = names.iter().copied().filter(|name| tree.files.contains_key(*name)).collect();
    let code: BTreeMap<&str, String> = names.iter().map(|name| (*name, code(tree, name))).collect();
    let is_own = |name: &str| {
        prefer.iter().any(|preferred| preferred.eq_ignore_ascii_case(name))
            || code.iter().any(|(other, text)| *other != name && text.contains(name))
    };
    let mut versions: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for &name in &names {
        let original = if is_own(name) { name.into() } else { SUFFIX.replace(name, "$1$2") };
        versions.entry(original.into_owned()).or_default().push(name);
    }
    for (original, versions) in versions {
        let Some((&latest, earlier)) = versions.split_last() else { continue };
        let has_main = |name: &&str| MAIN.is_match(&code[name]);
        let is_asked_for = |name: &&str| prefer.iter().any(|glob| fits(glob, name) != fits(glob, &original));
        // A download holds one attempt, so these were handed in together. They are versions of one
        // file only if its plain name is among them, and neither the code nor the suite tells them apart.
        let are_versions = versions.contains(&original.as_str())
            && earlier.iter().all(|name| has_main(name) == has_main(&latest))
            && !versions.iter().any(is_asked_for);
        if !earlier.is_empty() && !are_versions {
            continue;
        }
        if !earlier.is_empty() {
            let said = format!("{latest} was taken as the latest version of {}.", earlier.join(" and "));
            let differ = earlier.iter().any(|name| tree.files.get(*name) != tree.files.get(latest));
            if differ {
                remarks.doubts.push(format!("{said} Check that they are not separate programs."));
            } else {
                remarks.notes.push(said);
            }
        }
        earlier.iter().try_for_each(|name| tree.remove(name))?;
        if latest != original {
            tree.rename(latest, &original)?;
        }
    }
    Ok(())
}

fn fits(glob: &str, name: &str) -> bool {
    let glob = GlobBuilder::new(glob).case_insensitive(true).build();
    glob.is_ok_and(|glob| glob.compile_matcher().is_match(name))
}

/// The text of a file that could name another: a source, a header or a Makefile.
fn code(tree: &Tree, name: &str) -> String {
    let mut bytes = Vec::new();
    if is_source(name) || ["mk", ""].contains(&extension(name).as_str()) {
        // A file that can't be read is reported when it is built.
        let _ = std::fs::File::open(tree.on_disk(name))
            .and_then(|file| file.take(1 << 20).read_to_end(&mut bytes));
    }
    decode(&bytes).0
}
