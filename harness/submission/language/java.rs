//! Java: finds the class with `main` and those that it names, and compiles them once.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::Regex;

use super::{
    Compiled, Diagnosis, Listing, PRODUCTS, Site, Toolchain, diagnostics, installed, pattern, succeeded,
    write,
};
use crate::model::language::Language;
use crate::model::limits::Limits;
use crate::model::transcript::Ending;
use crate::sandbox::{Program, Runner};
use crate::source::files::{Files, folder_of, reach, stem};
use crate::source::lex::{self, Kind};
use crate::submission::sources::{Hint, Sources, is_named_main, is_test, narrow};

/// For a quick start: one collector thread, and no file of statistics.
const QUICK: [&str; 2] = ["-XX:+UseSerialGC", "-XX:-UsePerfData"];

const STARTER: &str = "HarnessStart";

const MEANINGS: [(&str, &str); 9] = [
    ("ArithmeticException", "divides by zero"),
    ("ArrayIndexOutOfBoundsException", "uses an index that is outside its array"),
    ("StringIndexOutOfBoundsException", "uses an index that is outside its string"),
    ("IndexOutOfBoundsException", "uses an index that is outside its list"),
    ("NullPointerException", "uses a variable that is null"),
    ("InputMismatchException", "reads a value of another type than the one that was typed"),
    ("NumberFormatException", "converts text that is not a number of that type"),
    ("StackOverflowError", "runs out of stack: a method calls itself without end"),
    ("OutOfMemoryError", "runs out of memory"),
];

pub struct Java;

impl Toolchain for Java {
    fn reads(&self, name: &str) -> bool {
        Language::of(name) == Some(Language::Java)
    }

    fn tidy(&self, text: String) -> String {
        lex::plain_spaces(&text)
    }

    fn needs(&self, from: &str, text: &str, listing: Listing) -> Vec<String> {
        let unit = Unit::read(text);
        let packages = unit.imports.iter().map(|package| package.replace('.', "/"));
        let near = packages.chain([folder_of(from).to_owned()]).flat_map(|folder| listing(&folder));
        near.filter(|name| unit.words.contains(stem(name)) && !unit.declares(stem(name))).collect()
    }

    fn link(&self, files: &mut Files) {
        let units: BTreeMap<String, Unit> =
            files.iter().map(|(name, file)| (name.clone(), Unit::read(&file.text))).collect();
        for (from, unit) in &units {
            for word in unit.words.iter().filter(|word| !unit.declares(word)) {
                let sees = |other: &Unit| {
                    other.package.split('.').all(|part| part.is_empty() || unit.words.contains(part))
                };
                let declaring = units.iter().filter(|(_, other)| other.declares(word) && sees(other));
                let mut left: Vec<&str> = declaring.map(|(name, _)| name.as_str()).collect();
                narrow(&mut left, |name| files[name].support);
                narrow(&mut left, |name| units[name].package == unit.package);
                narrow(&mut left, |name| folder_of(name) == folder_of(from));
                narrow(&mut left, |name| stem(name) == word);
                if let Some((used, file)) = left.first().zip(files.get_mut(from)) {
                    file.uses.insert(used.to_string());
                }
            }
        }
    }

    fn mains<'a>(&self, sources: &'a Sources) -> Vec<&'a str> {
        let usable =
            sources.files.iter().filter(|(name, file)| file.support || sources.candidates.contains(name));
        usable
            .filter(|(_, file)| Unit::read(&file.text).main.is_some())
            .map(|(name, _)| name.as_str())
            .collect()
    }

    fn build(&self, sources: Sources, folder: &Path, site: Site) -> Result<Result<Compiled, String>> {
        let (javac, java) = find()?;
        let (entry, note) = entry(&sources, &site.suite.build.prefer)?;
        let classes = folder.join(PRODUCTS).join("classes");
        let mut args: Vec<String> = QUICK
            .iter()
            .chain(&["-XX:TieredStopAtLevel=1", "-Xmx400m"])
            .map(|flag| format!("-J{flag}"))
            .collect();
        // Joining strings in the older way saves a third of a short program's start.
        let flags = "-encoding UTF-8 -g -nowarn -proc:none -XDstringConcat=inline -cp . -d";
        args.extend(flags.split(' ').map(String::from).chain([classes.display().to_string()]));
        // A public class has to lie in a file of its own name, so each file gets a folder.
        let (mut copies, mut file_names) = (Vec::new(), Vec::new());
        for (at, name) in reach(&sources.files, &entry).into_iter().enumerate() {
            let text = &sources.files[name].text;
            let proper = format!("{}.java", Unit::read(text).public.as_deref().unwrap_or(stem(name)));
            let copy = format!("{PRODUCTS}/{at}/{proper}");
            write(&folder.join(&copy), text)?;
            args.push(copy.clone());
            copies.push((copy, name));
            file_names.push((proper, name.to_owned()));
        }
        let main = Unit::read(&sources.files[&entry].text);
        let announces_reads =
            site.runner.guesses_reads() && main.main.as_ref().is_some_and(|around| !around.is_empty());
        if announces_reads {
            let copy = format!("{PRODUCTS}/{STARTER}.java");
            write(&folder.join(&copy), include_str!("java/HarnessStart.java"))?;
            args.push(copy);
        }
        std::fs::create_dir(&classes).context("cannot write to the scratch folder")?;
        let tool =
            Program { path: javac, args: args.into_iter().map(Into::into).collect(), ..Program::default() };
        let mut finished = site.run(&tool, folder)?;
        if !succeeded(&finished) {
            let said = String::from_utf8_lossy(&finished.output).into_owned();
            if matches!(finished.ending, Ending::Exited(_)) && !said.contains(": error: ") {
                bail!("the compiler {} does not work. It said:\n{said}", tool.path.display());
            }
            finished.output = copies.iter().fold(said, |said, (copy, name)| said.replace(copy, name)).into();
            return Ok(Err(diagnostics::of_build(&finished, folder, |_| None)));
        }
        let Some(class) = main.main_class(stem(&entry)) else {
            return Ok(Err("error: the program has no `public static void main(String[] args)`".into()));
        };
        let mut args = options(&site.suite.limits);
        args.extend(["-cp".into(), classes.display().to_string()]);
        args.extend(announces_reads.then(|| STARTER.into()).into_iter().chain([class]));
        let args = args.into_iter().map(Into::into).collect();
        let program =
            Program { path: java, args, readable: vec![classes], announces_reads, ..Program::default() };
        Ok(Ok(Compiled { program, notes: note.into_iter().collect(), file_names, native: None }))
    }

    fn diagnose(&self, output: &str, file_names: &[(String, String)]) -> Option<Diagnosis> {
        static HEAD: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r#"(?:Exception in thread "[^"]*" |\nCaused by: )(?:[\w$]+\.)*([\w$]+)(?:: (.*))?"#)
        });
        // A frame of the library has its module and a slash before its name.
        static OWN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\tat [^/(\s]+\((.+\.java):(\d+)\)"));
        let output = &output[output.find("Exception in thread \"")?..];
        let head = HEAD.captures_iter(output).last()?;
        let frame = OWN.captures(&output[head.get(0)?.end()..]).or_else(|| OWN.captures(output));
        let place = frame.map(|frame| {
            let own = file_names.iter().find(|(shown, _)| *shown == frame[1]);
            format!("{}:{}", own.map_or(&frame[1], |(_, own)| own), &frame[2])
        });
        let meaning = match &head[1] {
            "NoSuchElementException" if output.contains("java.util.Scanner") => {
                Some("reads more input than there is")
            }
            "ArithmeticException" if !output.contains("by zero") => None,
            name => MEANINGS.iter().find(|(known, _)| *known == name).map(|(_, meaning)| *meaning),
        };
        Some(Diagnosis::of_exception(place, &head[1], meaning, head.get(2).map_or("", |text| text.as_str())))
    }

    fn describe(&self, _: &Runner) -> Result<String> {
        Ok(find()?.0.display().to_string())
    }
}

/// `javac`, and the `java` of the same installation.
fn find() -> Result<(PathBuf, PathBuf)> {
    let home = std::env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/javac"));
    let mut real = home.into_iter().chain(installed("javac")).filter_map(|javac| javac.canonicalize().ok());
    real.find_map(|javac| Some(javac.with_file_name("java")).filter(|java| java.is_file()).map(|java| (javac, java)))
        .context("no Java compiler was found. Install a JDK (Debian and Ubuntu: sudo apt install default-jdk), or set JAVA_HOME")
}

/// The virtual machine sizes itself by the suite's limits, and not by the machine that it finds.
fn options(limits: &Limits) -> Vec<String> {
    let heap = (limits.memory_mb * 3 / 4).max(16);
    let own = [
        format!("-Xmx{heap}m"),
        format!("-Xms{}m", heap.min(64)),
        format!("-Xss{}m", limits.stack_mb.min(1024)),
        "-XX:MaxJavaStackTraceDepth=40".into(),
        "-Dfile.encoding=UTF-8".into(),
    ];
    QUICK.map(String::from).into_iter().chain(own).collect()
}

/// The file to start from, and a note on how it was chosen.
fn entry(sources: &Sources, prefer: &[String]) -> Result<(String, Option<String>)> {
    let mut mains = Java.mains(sources);
    if mains.is_empty() {
        // Compiling it may show the slip that hides `main`.
        mains.push(&sources.candidates[0]);
    }
    let real: Vec<&str> = mains.iter().copied().filter(|name| !is_test(name)).collect();
    let is_used =
        |name: &str| real.iter().any(|other| *other != name && reach(&sources.files, other).contains(&name));
    let hints: [Hint; 3] = [
        (&|name| !is_test(name), "as the others are tests"),
        (&|name| !is_used(name), "which uses the others"),
        (&is_named_main, "by its name"),
    ];
    let entry = sources.choose(&mains, prefer, &hints)?;
    Ok((entry.file, entry.note))
}

/// What one file declares.
#[derive(Debug, Default)]
struct Unit {
    package: String,
    /// The packages that it imports from.
    imports: Vec<String>,
    /// Its top-level classes, interfaces, enums and records.
    types: Vec<String>,
    public: Option<String>,
    /// The classes around `main`, the outermost first.
    main: Option<Vec<String>>,
    words: BTreeSet<String>,
}

impl Unit {
    /// Java's comments, literals and braces are C's, so the C lexer serves.
    fn read(text: &str) -> Self {
        static TEXT_BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?s)"""\s*\n.*?""""#));
        let text = TEXT_BLOCK.replace_all(text, "\"\"");
        let mut tokens = lex::tokens(&text);
        tokens.retain(|token| token.kind != Kind::Comment);
        let mut unit = Self::default();
        let (mut open, mut pending, mut start) = (Vec::<Option<&str>>::new(), None, 0);
        for (at, token) in tokens.iter().enumerate() {
            let statement = || tokens[start..at].iter().map(|token| token.text);
            let next = tokens.get(at + 1);
            match token.text {
                "class" | "interface" | "enum" | "record"
                    if next.is_some_and(|next| next.kind == Kind::Word) =>
                {
                    pending = next.map(|next| next.text);
                    if open.is_empty() {
                        unit.types.extend(pending.map(String::from));
                        if statement().any(|word| word == "public") {
                            unit.public = unit.public.or(pending.map(String::from));
                        }
                    }
                }
                "main"
                    if statement().next_back() == Some("void")
                        && next.is_some_and(|next| next.text == "(") =>
                {
                    let is_static = statement().any(|word| word == "static");
                    // Since Java 21 `main` may stand outside any class. Of several, the public class's is taken.
                    let is_better =
                        unit.main.is_none() || open.first().copied().flatten() == unit.public.as_deref();
                    if (is_static || open.is_empty()) && is_better {
                        unit.main = Some(open.iter().flatten().map(|name| name.to_string()).collect());
                    }
                }
                "{" => open.push(pending.take()),
                "}" => drop(open.pop()),
                ";" if open.is_empty() => {
                    let name: String = statement().skip(1).collect();
                    match statement().next() {
                        Some("package") => unit.package = name,
                        Some("import") => {
                            unit.imports.extend(name.rsplit_once('.').map(|(from, _)| from.into()))
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
            if ["{", "}", ";"].contains(&token.text) {
                start = at + 1;
            }
            unit.words.extend((token.kind == Kind::Word).then(|| token.text.to_owned()));
        }
        unit
    }

    fn declares(&self, name: &str) -> bool {
        self.types.iter().any(|own| own == name)
    }

    /// The name that `java` starts.
    fn main_class(&self, file_stem: &str) -> Option<String> {
        let class = self.main.as_ref()?.join("$");
        let class = if class.is_empty() { file_stem } else { &class };
        Some(format!("{}.{class}", self.package).trim_start_matches('.').to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::submission::gather::sample;

    const MAIN: &str = "public static void main(String[] a) {}";

    #[test]
    fn the_class_around_main_is_found() {
        let text = format!(
            "// class No\npackage a.b;\nclass X {{ Object o = X.class; }}\npublic final class Y {{ static class Z {{ {MAIN} }} }}"
        );
        let unit = Unit::read(&text);
        assert_eq!((unit.public.as_deref(), unit.main_class("F").as_deref()), (Some("Y"), Some("a.b.Y$Z")));
    }

    #[test]
    fn the_program_is_the_main_that_uses_the_others() {
        let files = [
            ("Die.java", format!("class Die {{ {MAIN} }}")),
            ("Game.java", format!("class Game {{ Die die; {MAIN} }}")),
            ("GameTest.java", format!("class GameTest {{ Game game; {MAIN} }}")),
            ("old/Die.java", "class Die {}".into()),
        ];
        let sources = sample(Language::Java, &files.each_ref().map(|(name, text)| (*name, text.as_str())));
        assert_eq!(entry(&sources, &[]).unwrap().0, "Game.java");
        assert_eq!(reach(&sources.files, "Game.java"), ["Game.java", "Die.java"]);
    }
}
