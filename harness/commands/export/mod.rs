//! `harness export`: packs a suite and the harness for a platform that grades by itself.

mod portability;

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use zip::write::SimpleFileOptions;

use super::{Outcome, output};
use crate::model::language::Language;
use crate::model::report::points;
use crate::suite::Suite;

/// Pack a suite and the harness for a platform such as Gradescope
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    platform: Platform,
}

#[derive(Debug, clap::Subcommand)]
enum Platform {
    /// Write an autograder zip for Gradescope, with the suite, its hidden cases and the harness
    #[command(after_help = "Examples:
  harness export gradescope --suite gehntoo
  harness export gradescope --suite lab3/ --out lab3.zip --binary dist/harness")]
    Gradescope(Gradescope),
}

#[derive(Debug, clap::Args)]
struct Gradescope {
    /// A built-in suite's name, or a suite's folder or file
    #[arg(long, value_name = "NAME|PATH")]
    suite: String,
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,
    /// A build of the harness for x86-64 Linux, to pack in place of this one
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

pub fn execute(args: Args) -> Result<Outcome> {
    let Platform::Gradescope(args) = args.platform;
    let suite = Suite::open(&args.suite)?;
    if args.out.is_dir() {
        bail!("{} is a folder. Give --out the name of the zip to write", args.out.display());
    }
    if std::fs::read(&args.out).is_ok_and(|old| !old.is_empty() && !old.starts_with(b"PK")) {
        bail!(
            "{} exists and is not a zip, so it was left alone. Give --out another name",
            args.out.display()
        );
    }
    let path =
        args.binary.map_or_else(std::env::current_exe, Ok).context("cannot find the harness's own file")?;
    let binary = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    if let Some(why) = portability::obstacle(&binary) {
        bail!(
            "{} would not run on Gradescope: {why}. Build a static one on x86-64 Linux with scripts/build-static \
             from the harness's source, and name it with --binary",
            path.display()
        );
    }
    save(&args.out, &archive(&suite, &binary)?)
        .with_context(|| format!("cannot write {}", args.out.display()))?;
    let total = points(suite.rules.iter().map(|rule| rule.points).sum());
    let advice = "Upload it under Configure Autograder, and set the assignment's autograder points to";
    output::print(&format!("Wrote {}. {advice} {total}.\n", args.out.display()))?;
    Ok(Outcome::Clean)
}

fn archive(suite: &Suite, binary: &[u8]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8], mode| -> Result<()> {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(bytes)?)
    };
    add(
        "setup.sh",
        include_str!("setup.sh").replace("PACKAGES", &packages(suite).join(" ")).as_bytes(),
        0o755,
    )?;
    add("run_autograder", include_bytes!("run_autograder"), 0o755)?;
    add("harness", binary, 0o755)?;
    for (name, bytes) in suite.standalone() {
        let is_program = bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
        add(&format!("suite/{name}"), &bytes, if is_program { 0o755 } else { 0o644 })?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Ubuntu's packages for the languages that the suite takes, and for those of its own files.
fn packages(suite: &Suite) -> Vec<&'static str> {
    let is_used = |language: &Language| {
        suite.build.takes(*language) || suite.files.keys().any(|name| Language::of(name) == Some(*language))
    };
    let package = |language| match language {
        Language::C => "gcc-12 libc6-dev",
        Language::Cpp => "g++-12",
        Language::Java => "openjdk-17-jdk-headless",
        Language::Python => "python3",
    };
    Language::ALL.into_iter().filter(is_used).map(package).collect()
}

/// An earlier zip stays whole until the new one is.
fn save(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
