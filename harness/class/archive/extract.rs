//! Reads zip, tar and gzip into a tree.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::ZipArchive;
use zip::result::{ZipError, ZipResult};

use super::tree::{Stop, Tree};
use super::{Kind, paths};
use crate::model::decode::decode;

/// How much is read to list a zip, and of a tar's headers. A list is held in memory, clutter and all.
const LIST_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Zip,
    Tar,
    TarGz,
    /// One compressed file.
    Gz,
}

/// Goes by a file's first bytes, since names are often wrong.
pub fn format_of(path: &Path) -> io::Result<Option<Format>> {
    fn start(from: impl Read) -> Vec<u8> {
        let mut start = Vec::new();
        // What is damaged shows when it is unpacked.
        let _ = from.take(512).read_to_end(&mut start);
        start
    }
    let is_tar = |start: &[u8]| start.get(257..262) == Some(b"ustar");
    Ok(match &start(File::open(path)?)[..] {
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Format::Zip),
        [0x1f, 0x8b, ..] if is_tar(&start(MultiGzDecoder::new(File::open(path)?))) => Some(Format::TarGz),
        [0x1f, 0x8b, ..] => Some(Format::Gz),
        start => is_tar(start).then_some(Format::Tar),
    })
}

/// The path and kind of a zip's entry.
pub fn describe<R: Read + Seek>(zip: &ZipArchive<R>, index: usize) -> ZipResult<(String, Kind)> {
    let entry = zip.by_index_data(index)?;
    let name = entry.name()?;
    let kind = match () {
        () if entry.is_dir() => Kind::Folder,
        () if entry.is_symlink() => Kind::Link,
        () => Kind::File,
    };
    Ok((paths::normalised(&name), kind))
}

/// Unpacks an archive, with `prefix` before each path. A `Gz` becomes the file `single`.
pub fn extract(from: &Path, format: Format, prefix: &str, single: &str, tree: &mut Tree) -> Result<(), Stop> {
    let file = BufReader::new(File::open(from).map_err(Stop::Machine)?);
    match format {
        Format::Zip => unzip(file, prefix, tree),
        Format::Tar => untar(file, prefix, tree),
        Format::TarGz => untar(MultiGzDecoder::new(file), prefix, tree),
        Format::Gz => tree.write(&format!("{prefix}{single}"), &mut MultiGzDecoder::new(file)),
    }
}

fn broken(error: impl std::fmt::Display) -> Stop {
    Stop::Broken(error.to_string())
}

fn unzip(mut file: impl Read + Seek, prefix: &str, tree: &mut Tree) -> Result<(), Stop> {
    // A zip ends with a record that points to its list. Without one, the library searches the whole file.
    let mut tail = Vec::new();
    let length = file.seek(SeekFrom::End(0)).map_err(Stop::Machine)?;
    (file.seek(SeekFrom::Start(length.saturating_sub(1 << 17))).and_then(|_| file.read_to_end(&mut tail)))
        .map_err(Stop::Machine)?;
    if !tail.windows(4).any(|mark| mark == b"PK\x05\x06") {
        return Err(broken("it is cut short"));
    }
    let left = Cell::new(LIST_BYTES);
    let mut zip = ZipArchive::new(Metered { inner: file, left: &left }).map_err(|error| match error {
        ZipError::InvalidArchive(_) | ZipError::Io(_) if left.get() == 0 => tree.too_many(),
        ZipError::InvalidArchive(_) => broken("its list of files is damaged"),
        error => broken(error),
    })?;
    left.set(u64::MAX);
    let (mut wanted, mut claimed) = (Vec::new(), 0_u64);
    for index in 0..zip.len() {
        let (path, kind) = describe(&zip, index).map_err(broken)?;
        if kind != Kind::Folder && !paths::is_clutter(&path) {
            let entry = zip.by_index_data(index).map_err(broken)?;
            if entry.encrypted() {
                return Err(broken("it has a password"));
            }
            claimed = claimed.saturating_add(entry.size());
            wanted.push((index, format!("{prefix}{path}"), kind));
        }
    }
    if wanted.len() > tree.limits.files {
        return Err(tree.too_many());
    }
    if claimed > tree.room() {
        return Err(tree.too_large());
    }
    wanted.iter().try_for_each(|(index, path, kind)| match kind {
        Kind::Link => tree.leave_out_link(path),
        _ => tree.write(path, &mut zip.by_index(*index).map_err(broken)?),
    })
}

fn untar(file: impl Read, prefix: &str, tree: &mut Tree) -> Result<(), Stop> {
    // What is skipped has to be decompressed too, so the stream as a whole has a limit.
    let left = Cell::new(tree.room() + LIST_BYTES);
    let mut tar = tar::Archive::new(Metered { inner: file, left: &left });
    let mut unpack = || {
        for entry in tar.entries().map_err(broken)? {
            let mut entry = entry.map_err(broken)?;
            let name = paths::normalised(&decode(&entry.path_bytes()).0);
            if name.is_empty() || paths::is_clutter(&name) {
                continue;
            }
            let path = format!("{prefix}{name}");
            match entry.header().entry_type() {
                EntryType::XGlobalHeader => {}
                EntryType::Directory => tree.folder(&path)?,
                EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                    let size = entry.size();
                    if size > tree.room() {
                        return Err(tree.too_large());
                    }
                    tree.write(&path, &mut entry)?;
                }
                _ => tree.leave_out_link(&path)?,
            }
        }
        Ok(())
    };
    let result = unpack();
    // A gzip's checksum comes after the tar's last entry.
    let result =
        result.and_then(|()| io::copy(&mut tar.into_inner(), &mut io::sink()).map(drop).map_err(broken));
    if left.get() == 0 { Err(tree.too_large()) } else { result }
}

/// A reader that fails once it has given `left` bytes.
struct Metered<'a, R> {
    inner: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.get() == 0 {
            return Err(io::Error::other("too large"));
        }
        let read = self.inner.read(buffer)?;
        self.left.set(self.left.get().saturating_sub(read as u64));
        Ok(read)
    }
}

impl<R: Seek> Seek for Metered<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}
