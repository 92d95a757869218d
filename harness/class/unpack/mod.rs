//! Puts one student's files in a scratch folder, with the archives among them opened.

mod renamed;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::archive::download::Download;
use super::archive::tree::{Limits, Stop, Tree};
use super::archive::{Kind, extract, paths};
use super::layout::{Handin, Layout};
use crate::model::language::Language;
use crate::submission::some_of;

const SUBMISSION: Limits = Limits { megabytes: 50, files: 2000 };
const NESTING: usize = 3;
/// Ends the name of an archive while it is opened, and stays if it is broken.
pub const PACKED: &str = ".packed";

/// Extensions that promise an archive, and those of archives that can't be opened here.
const ARCHIVES: [&str; 4] = ["zip", "tar", "gz", "tgz"];
const OTHER_ARCHIVES: [&str; 6] = ["rar", "7z", "xz", "bz2", "zst", "zipx"];

/// What the instructor is told about a submission, apart from its score.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Remarks {
    pub notes: Vec<String>,
    /// Each puts the submission in the review list.
    pub doubts: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Unpacked {
    pub fingerprint: String,
    pub remarks: Remarks,
    /// Why there is nothing to grade.
    pub refusal: Option<String>,
    /// The paths of the files in the folder. None, if unpacking had to stop.
    pub files: Vec<String>,
}

/// The parts of a class that unpacking needs.
#[derive(Clone, Copy)]
pub struct Unpacker<'a> {
    pub download: &'a Download,
    pub layout: Layout,
    /// The file names that the suite asks for.
    pub prefer: &'a [String],
}

impl Unpacker<'_> {
    /// An error is the machine's. What is wrong with the files themselves is in the result.
    pub fn unpack(&self, handin: &Handin, folder: &Path) -> io::Result<Unpacked> {
        let mut tree = Tree::new(folder, SUBMISSION);
        let mut remarks = Remarks { notes: handin.notes.clone(), doubts: handin.doubts.clone() };
        let mut broken = Vec::new();
        let mut refusal = match self.fill(&mut tree, handin, &mut remarks, &mut broken) {
            Ok(()) => None,
            Err(Stop::Machine(error)) => return Err(error),
            Err(stop) => Some(stop.to_string()),
        };
        let files = tree.files.keys().filter(|_| refusal.is_none()).cloned().collect();
        if !tree.links.is_empty() {
            remarks.notes.push(format!("Links are not followed: {}.", some_of(&tree.links)));
        }
        let has_source = tree.files.keys().any(|path| Language::of(path).is_some());
        if has_source || refusal.is_some() {
            remarks.doubts.extend(broken);
        } else if !broken.is_empty() {
            refusal = Some(broken.join(" "));
        } else if tree.files.is_empty() {
            let what = if tree.links.is_empty() { "It is empty" } else { "It holds only links" };
            refusal = Some(format!("{what}: no file was handed in."));
        }
        Ok(Unpacked { fingerprint: tree.fingerprint(), remarks, refusal, files })
    }

    fn fill(
        &self,
        tree: &mut Tree,
        handin: &Handin,
        remarks: &mut Remarks,
        broken: &mut Vec<String>,
    ) -> Result<(), Stop> {
        for (entry, path) in &handin.files {
            let written = match self.download.entries[*entry].kind {
                Kind::Folder => Ok(()),
                Kind::Link => tree.leave_out_link(path),
                Kind::File => (self.download.read(*entry, |file| tree.write(path, file)))
                    .unwrap_or_else(|error| Err(Stop::Broken(format!("{path} can't be read ({error})")))),
            };
            match written {
                Err(Stop::Broken(reason)) => broken.push(format!("{reason}.")),
                other => other?,
            }
        }
        if self.layout == Layout::Canvas {
            let names: Vec<_> = handin.files.iter().map(|(_, path)| path.as_str()).collect();
            renamed::restore(tree, &names, self.prefer, remarks)?;
        }
        let files: Vec<_> = tree.files.keys().cloned().collect();
        files.iter().try_for_each(|path| open_archive(tree, path, 1, broken))
    }
}

/// Replaces a file that is an archive with a folder of its name, and so on for the archives in it.
fn open_archive(tree: &mut Tree, path: &str, depth: usize, broken: &mut Vec<String>) -> Result<(), Stop> {
    let extension = paths::extension(path);
    let promised = ARCHIVES.contains(&extension.as_str());
    let foreign = OTHER_ARCHIVES.contains(&extension.as_str());
    // Documents such as .docx are zips too, so only a few other names are looked into.
    if !(promised || foreign || ["", "c", "txt"].contains(&extension.as_str())) {
        return Ok(());
    }
    let Some(format) = extract::format_of(&tree.on_disk(path)).map_err(Stop::Machine)? else {
        if foreign {
            broken.push(format!("{path} can't be opened: only zip, tar and tar.gz archives can."));
        } else if promised {
            broken.push(format!("{path} is a broken archive: it is empty, or does not start as one."));
        }
        return Ok(());
    };
    if depth > NESTING {
        return Err(Stop::Refused(format!(
            "Its archives are nested more than {NESTING} deep, which is the limit."
        )));
    }
    let aside = format!("{path}{PACKED}");
    tree.rename(path, &aside)?;
    let name = path.rsplit('/').next().unwrap_or(path);
    let (prefix, single) = (format!("{path}/"), name.strip_suffix(".gz").unwrap_or(name));
    let result = extract::extract(&tree.on_disk(&aside), format, &prefix, single, tree);
    let inside: Vec<_> = tree.files.keys().filter(|file| file.starts_with(&prefix)).cloned().collect();
    match result {
        Ok(()) => {
            tree.remove(&aside)?;
            inside.iter().try_for_each(|file| open_archive(tree, file, depth + 1, broken))
        }
        Err(Stop::Broken(cause)) => {
            broken.push(format!("{path} is a broken archive: {cause}."));
            // Half of a program would be graded as if its student had written no more.
            inside.iter().try_for_each(|file| tree.remove(file))
        }
        Err(stop) => Err(stop),
    }
}
