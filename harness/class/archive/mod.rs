//! Reads archives and folders that strangers made, within limits. It knows nothing of students.

mod disk;
pub mod download;
pub mod extract;
pub mod paths;
pub mod tree;

/// What an entry of an archive or a folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A link, a device or a pipe, which is never opened.
    Link,
}

/// A zip of these files. A name that ends in `/` is a folder.
#[cfg(test)]
pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    use std::io::Write;
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
