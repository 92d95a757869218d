//! The one place where a stranger's files are written. It makes plain files and folders and never a
//! link, so a path without `..` can't lead outside.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::paths;
use crate::class::digest::{self, Digest};

const FOLDER_DEPTH: usize = 32;

/// What one tree may hold. Archives count, and so does what is in them.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub megabytes: u64,
    pub files: usize,
}

/// Why unpacking stopped.
#[derive(Debug)]
pub enum Stop {
    /// It breaks a limit or tries to get out, so none of it is graded.
    Refused(String),
    /// One file or archive can't be read, and the rest may do without it.
    Broken(String),
    /// The fault is the machine's, such as a full disk.
    Machine(io::Error),
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Refused(reason) | Self::Broken(reason) => out.write_str(reason),
            Self::Machine(error) => error.fmt(out),
        }
    }
}

impl std::error::Error for Stop {}

/// A folder that is being filled.
#[derive(Debug)]
pub struct Tree {
    root: PathBuf,
    pub limits: Limits,
    bytes: u64,
    count: usize,
    /// The digest of each file, by its path.
    pub files: BTreeMap<String, String>,
    /// The links that were left out.
    pub links: Vec<String>,
}

impl Tree {
    pub fn new(root: &Path, limits: Limits) -> Self {
        Self { root: root.into(), limits, bytes: 0, count: 0, files: BTreeMap::new(), links: Vec::new() }
    }

    pub fn on_disk(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn too_large(&self) -> Stop {
        Stop::Refused(format!("It holds more than {} MB, which is the limit.", self.limits.megabytes))
    }

    pub fn too_many(&self) -> Stop {
        Stop::Refused(format!("It holds more than {} files, which is the limit.", self.limits.files))
    }

    /// The bytes that may still be written.
    pub fn room(&self) -> u64 {
        (self.limits.megabytes << 20).saturating_sub(self.bytes)
    }

    /// Counts a file against the limits, and checks its path.
    fn admit(&mut self, path: &str) -> Result<(), Stop> {
        self.count += 1;
        if !paths::stays_inside(path) {
            Err(Stop::Refused(format!("It holds a path that leads outside its folder: {path}")))
        } else if self.count > self.limits.files {
            Err(self.too_many())
        } else if path.matches('/').count() > FOLDER_DEPTH {
            Err(Stop::Refused(format!("Its folders are more than {FOLDER_DEPTH} deep, which is the limit.")))
        } else {
            Ok(())
        }
    }

    pub fn leave_out_link(&mut self, path: &str) -> Result<(), Stop> {
        self.admit(path)?;
        self.links.push(path.to_string());
        Ok(())
    }

    pub fn folder(&mut self, path: &str) -> Result<(), Stop> {
        self.admit(path)?;
        fs::create_dir_all(self.on_disk(path)).map_err(|error| unwritable(path, error))
    }

    /// Counts the bytes that really come, whatever size an archive claims.
    pub fn write(&mut self, path: &str, from: &mut dyn Read) -> Result<(), Stop> {
        self.admit(path)?;
        let target = self.on_disk(path);
        let mut file = fs::create_dir_all(target.parent().unwrap_or(&self.root))
            .and_then(|()| OpenOptions::new().write(true).create(true).truncate(true).open(&target))
            .map_err(|error| unwritable(path, error))?;
        self.files.insert(path.to_string(), String::new());
        let (mut digest, mut buffer) = (Digest::default(), vec![0; 1 << 16]);
        loop {
            let read = match from.read(&mut buffer) {
                Ok(0) => break,
                Ok(read) => read,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.remove(path)?;
                    return Err(Stop::Broken(format!("{path} can't be read ({error})")));
                }
            };
            if read as u64 > self.room() {
                return Err(self.too_large());
            }
            self.bytes += read as u64;
            digest.add(&buffer[..read]);
            file.write_all(&buffer[..read]).map_err(Stop::Machine)?;
        }
        self.files.insert(path.to_string(), digest.finish());
        Ok(())
    }

    pub fn remove(&mut self, path: &str) -> Result<(), Stop> {
        self.files.remove(path);
        match fs::remove_file(self.on_disk(path)) {
            // Where case is ignored, `A.c` has gone with `a.c`.
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Stop::Machine(error)),
            _ => Ok(()),
        }
    }

    pub fn rename(&mut self, from: &str, to: &str) -> Result<(), Stop> {
        let digest = self.files.remove(from).unwrap_or_default();
        self.files.insert(to.to_string(), digest);
        fs::rename(self.on_disk(from), self.on_disk(to)).map_err(|error| unwritable(to, error))
    }

    /// Changes with any file's name or content, and not with dates or the way it was packed.
    pub fn fingerprint(&self) -> String {
        digest::of(self.files.iter().flat_map(|(path, digest)| [path, digest]))
    }
}

fn unwritable(path: &str, error: io::Error) -> Stop {
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::IsADirectory => {
            Stop::Refused(format!("It holds a file and a folder of one name, at {path}"))
        }
        ErrorKind::InvalidFilename | ErrorKind::InvalidInput => {
            Stop::Refused(format!("It holds a name that no file can have here: {path}"))
        }
        _ => Stop::Machine(error),
    }
}
