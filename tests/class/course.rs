//! A small course in a folder of its own: a suite, programs for it, and ways to read what comes out.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;

const SUITE: &str = r#"
name = "double"
reference = "solution.c"
compare = "behaviour"

[build]
prefer = ["step3.c"]

[[rule]]
id = "small"
text = "Doubles a small number."
points = 6

[[rule]]
id = "large"
text = "Doubles a large number."
points = 4

[[event]]
name = "twice"
pattern = 'Twice: (?<twice>\d+)'

[[case]]
name = "three"
rule = "small"
stdin = ["3"]

[[case]]
name = "a secret number"
rule = "large"
stdin = ["70707"]
hidden = true
"#;

/// A program that prints this expression of the number `n`.
pub fn program(expression: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n  int n;\n  printf(\"Number? \");\n  \
         if (scanf(\"%d\", &n) == 1) printf(\"Twice: %d\\n\", {expression});\n  return 0;\n}}\n"
    )
}

pub fn right() -> String {
    program("2 * n")
}

/// Fails the rule `large`, whose case is hidden.
pub fn capped() -> String {
    program("n < 100 ? 2 * n : 0")
}

pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tar_gz(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.as_ref().len() as u64);
        archive.append_data(&mut header, name, bytes.as_ref()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

pub struct Course(tempfile::TempDir);

impl Course {
    pub fn new() -> Self {
        let course = Self(tempfile::tempdir().unwrap());
        course.write("suite/suite.toml", SUITE);
        course.write("suite/solution.c", right());
        course
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Grades the download `in` into the folder `out`.
    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_harness"));
        command.current_dir(&self.0).args(["grade", "in", "--suite", "./suite", "--out", "out"]);
        command
    }

    pub fn grade(&self, flags: &[&str]) -> Assert {
        self.command().args(flags).assert()
    }

    /// The lines of `grades.csv` below its header.
    pub fn grades(&self) -> Vec<String> {
        self.read("out/grades.csv").lines().skip(1).map(String::from).collect()
    }

    pub fn results(&self) -> Value {
        serde_json::from_str(&self.read("out/results.json")).unwrap()
    }

    /// Each name in `feedback.zip`, with the first line of its text.
    pub fn feedback_zip(&self) -> Vec<String> {
        let mut zip = zip::ZipArchive::new(fs::File::open(self.path("out/feedback.zip")).unwrap()).unwrap();
        let count = zip.len();
        let entry = |index| {
            let file = zip.by_index(index).unwrap();
            let name = file.name().unwrap().to_string();
            format!("{name}: {}", std::io::read_to_string(file).unwrap().lines().next().unwrap())
        };
        (0..count).map(entry).collect()
    }

    pub fn student(&self, id: &str) -> Value {
        self.results()["students"]
            .as_array()
            .unwrap()
            .iter()
            .find(|student| student["student"] == id)
            .unwrap()
            .clone()
    }

    /// The `feedback` or the `page` of a student.
    pub fn file_of(&self, id: &str, kind: &str) -> String {
        self.read(&format!("out/{}", self.student(id)[kind].as_str().unwrap()))
    }
}
