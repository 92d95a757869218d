//! A folder with a one-rule suite in it, for the tests of how programs are run.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct ShellSuite(tempfile::TempDir);

impl ShellSuite {
    /// The suite's reference is the shell script `reference`, and its one case types `lines`.
    /// `more` is added to the suite's file.
    pub fn new(reference: &str, lines: &[&str], more: &str) -> Self {
        let suite = Self(tempfile::tempdir().unwrap());
        fs::create_dir(suite.path("tmp")).unwrap();
        suite.set_suite(reference, lines, more);
        suite
    }

    pub fn set_suite(&self, reference: &str, lines: &[&str], more: &str) {
        let suite = format!(
            "name = 'shell'\nreference = ['/bin/sh', '-c', {reference:?}]\n\
             [[rule]]\nid = 'same'\ntext = 'Does as the reference does.'\npoints = 1\n\
             [[case]]\nname = 'only'\nrule = 'same'\nstdin = {lines:?}\n{more}\n"
        );
        self.write("suite/suite.toml", &suite);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, with the run bit if it is a script.
    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        if text.starts_with("#!") {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        }
        path
    }

    /// Runs a tool of the test's own in the folder. False if it is not installed.
    pub fn tool(&self, words: &[&str]) -> bool {
        if !crate::common::has(words[0]) {
            return false;
        }
        let output = Command::new(words[0]).args(&words[1..]).current_dir(self.path("")).output().unwrap();
        assert!(output.status.success(), "{}", text(&output));
        true
    }

    /// Compiles C as `work/program`.
    pub fn compile(&self, source: &str, flags: &[&str]) {
        self.write("work/program.c", source);
        assert!(self.tool(&[&["cc", "-w", "work/program.c", "-o", "work/program"], flags].concat()));
    }

    /// `harness run` with this suite, its scratch folders under `tmp`.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_harness")));
        command.args(["run", "--suite", "suite"]).args(args).current_dir(self.path(""));
        command.env("TMPDIR", self.path("tmp")).env("NO_COLOR", "1").env_remove("HARNESS_FALLBACK");
        command
    }

    /// Runs the harness, checks its exit status and that it left no folder, and gives all that it printed.
    #[track_caller]
    pub fn expect(&self, status: i32, command: &mut Command) -> String {
        let output = command.output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{}", text(&output));
        assert_eq!(fs::read_dir(self.path("tmp")).unwrap().count(), 0, "a scratch folder was left");
        text(&output)
    }

    #[track_caller]
    pub fn run(&self, status: i32, args: &[&str]) -> String {
        self.expect(status, &mut self.command(args))
    }
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}
