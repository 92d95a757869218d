//! A submission's files, as a page shows them beside the evidence.

use super::Mode;
use crate::class::archive::paths::extension;
use crate::class::folder::Folder;
use crate::class::marked::Class;
use crate::class::sources;
use crate::model::decode::decode;
use crate::model::language::Language;
use crate::model::visible::visible;
use crate::submission::is_source;

/// How much text a page holds. The other files are only named.
const BYTES: u64 = 300_000;
const FILES: usize = 30;

/// What a browser shows with no script of the file's own, and its media type.
const SHOWN: [(&str, &str); 5] = [
    ("pdf", "application/pdf"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
];
/// What a browser hands to another program.
const HANDED_ON: [&str; 12] =
    ["doc", "docx", "odt", "rtf", "pages", "pptx", "xlsx", "zip", "rar", "7z", "gz", "tgz"];

#[derive(Debug)]
pub struct Listing {
    /// From the output folder.
    pub folder: String,
    pub texts: Vec<(String, String)>,
    /// Each other file, and whether it is safe to link to.
    pub others: Vec<(String, bool)>,
}

/// `None` for a file that is not safe to let a browser show as what it is.
pub fn media_type(name: &str) -> Option<&'static str> {
    SHOWN.iter().find(|(ending, _)| *ending == extension(name)).map(|(_, media)| *media)
}

impl Listing {
    pub fn of(out: &Folder, class: &Class, student: usize, mode: Mode) -> Self {
        let (handin, done) = class.submission(student);
        let mut listing = Self { folder: sources::folder_of(handin), texts: Vec::new(), others: Vec::new() };
        let (mut names, mut room) = (done.files.clone(), BYTES);
        names.sort_by_key(|name| (Language::of(name).is_none(), !is_source(name)));
        for name in names {
            let is_document = media_type(&name).is_some() || HANDED_ON.contains(&extension(&name).as_str());
            let is_wanted = !is_document && listing.texts.len() < FILES;
            let bytes =
                is_wanted.then(|| out.read_inside(&format!("{}/{name}", listing.folder), room)).flatten();
            match bytes.map(|bytes| (bytes.len(), decode(&bytes).0)).filter(|(_, text)| !text.contains('\0'))
            {
                Some((size, text)) => {
                    room = room.saturating_sub(size as u64);
                    let text = text.replace("\r\n", "\n").replace('\r', "\n");
                    listing.texts.push((name, visible(text.as_bytes())));
                }
                // From the folder, a browser would run a student's HTML. The server sends that as text.
                None => listing.others.push((name, is_document || mode == Mode::Live)),
            }
        }
        listing
    }
}
