//! What the harness adds to a C or C++ build: its hooks, and stand-ins for what Windows and courses supply.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::compiler::Compiler;
use super::stamp;
use crate::source::files::Files;
use crate::source::{lex, survey};
use crate::submission::error::some_of;
use crate::submission::language::{BuildFolder, PRODUCTS, Site, succeeded, write};

/// Searched after the system's headers.
const HEADERS: &str = ".built/include";

const HOOKS: (&str, &str) = ("hooks", include_str!("supplied/hooks.c"));
const WINDOWS: (&str, &str) = ("windows", include_str!("supplied/windows.c"));
const ROBERTS: (&str, &str) =
    ("roberts", concat!(include_str!("supplied/roberts.h"), include_str!("supplied/roberts.c")));

/// The headers of Eric Roberts's library. One text serves for all of them.
const ROBERTS_HEADERS: [&str; 4] = ["genlib.h", "simpio.h", "strlib.h", "random.h"];
/// Each stands in as a header that includes what programs expect of it.
const WINDOWS_HEADERS: [&str; 10] = [
    "conio.h",
    "windows.h",
    "dos.h",
    "io.h",
    "process.h",
    "direct.h",
    "tchar.h",
    "sdkddkver.h",
    "stdafx.h",
    "pch.h",
];
const WINDOWS_HEADER: &str =
    "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#define CP_UTF8 65001\n";

/// The functions of `windows.c`: each is declared only for a program that calls it and does not define it.
const WINDOWS_FUNCTIONS: [(&str, &str); 16] = [
    ("scanf_s", "int scanf_s(const char *, ...)"),
    ("sscanf_s", "int sscanf_s(const char *, const char *, ...)"),
    ("printf_s", "int printf_s(const char *, ...)"),
    ("gets_s", "char *gets_s(char *, __SIZE_TYPE__)"),
    ("strcpy_s", "int strcpy_s(char *, __SIZE_TYPE__, const char *)"),
    ("strcat_s", "int strcat_s(char *, __SIZE_TYPE__, const char *)"),
    ("getch", "int getch(void)"),
    ("_getch", "int _getch(void)"),
    ("getche", "int getche(void)"),
    ("_getche", "int _getche(void)"),
    ("clrscr", "void clrscr(void)"),
    ("Sleep", "void Sleep(unsigned)"),
    ("Beep", "int Beep(unsigned, unsigned)"),
    ("SetConsoleOutputCP", "int SetConsoleOutputCP(unsigned)"),
    ("SetConsoleCP", "int SetConsoleCP(unsigned)"),
    ("_stricmp", "int _stricmp(const char *, const char *)"),
];

#[derive(Debug, Default)]
pub struct Supplied {
    pub flags: Vec<String>,
    /// The object files to link.
    pub objects: Vec<String>,
    pub has_hooks: bool,
    /// The headers and functions of Windows that the source names, with no stand-in yet. They may stand under
    /// an `#ifdef`, so only a failed build shows that they are needed.
    foreign: Vec<String>,
    /// Says what is not portable.
    pub note: Option<String>,
}

impl Supplied {
    /// Writes into `folder` what the files `used` need in any case.
    pub fn new(
        files: &Files,
        used: &BTreeSet<&str>,
        compiler: &Compiler,
        folder: &Path,
        site: Site,
    ) -> Result<Self> {
        let mut supplied = Self { flags: vec!["-idirafter".into(), HEADERS.into()], ..Self::default() };
        supplied.has_hooks = supplied.link(HOOKS, compiler, folder, site)?;
        let texts = || used.iter().map(|name| files[*name].text.as_str());
        let included: BTreeSet<String> =
            texts().flat_map(survey::includes).map(|include| include.name).collect();
        let among = |known: &[&str]| {
            let is_known = |name: &&String| known.contains(&name.to_lowercase().as_str());
            included.iter().filter(is_known).cloned().collect::<Vec<_>>()
        };
        let library = among(&ROBERTS_HEADERS);
        for name in &library {
            write(&folder.join(HEADERS).join(name), include_str!("supplied/roberts.h"))?;
        }
        if !library.is_empty() {
            supplied.link(ROBERTS, compiler, folder, site)?;
        }
        supplied.foreign = among(&WINDOWS_HEADERS);
        supplied.foreign.retain(|name| !files.contains_key(name));
        let lacked = lacked_functions(texts());
        let functions = WINDOWS_FUNCTIONS.iter().map(|(name, _)| name.to_string());
        supplied.foreign.extend(functions.filter(|name| lacked.contains(name)));
        Ok(supplied)
    }

    /// Adds the stand-ins for Windows, if a build's `errors` are about their lack. Says whether it did.
    pub fn stand_in(&mut self, errors: &str, compiler: &Compiler, folder: &Path, site: Site) -> Result<bool> {
        let is_lacked = |name: &String| {
            [format!("{name}'"), format!("{name}: No"), format!("{name}\"")].iter().any(|form| {
                errors
                    .lines()
                    .any(|line| line.contains(form) && !line.contains(" | ") && !line.contains("warning: "))
            })
        };
        if !self.foreign.iter().any(is_lacked) {
            return Ok(false);
        }
        let foreign = std::mem::take(&mut self.foreign);
        let mut declarations = String::from("#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
        for name in &foreign {
            match WINDOWS_FUNCTIONS.iter().find(|(function, _)| function == name) {
                Some((_, prototype)) => declarations += &format!("{prototype};\n"),
                None => write(&folder.join(HEADERS).join(name), WINDOWS_HEADER)?,
            }
        }
        let header = format!("{PRODUCTS}/windows-functions.h");
        write(&folder.join(&header), declarations + "#ifdef __cplusplus\n}\n#endif\n")?;
        self.flags.extend(["-include".into(), header]);
        self.link(WINDOWS, compiler, folder, site)?;
        self.note = Some(format!(
            "Not portable: {}. Linux and macOS lack what is special to Windows, so a stand-in was used.",
            some_of(&foreign)
        ));
        Ok(true)
    }

    /// Adds a part's object file, and says whether this compiler could make it.
    fn link(
        &mut self,
        part: (&'static str, &str),
        compiler: &Compiler,
        folder: &Path,
        site: Site,
    ) -> Result<bool> {
        let Some(bytes) = compiled(part, compiler, site)? else { return Ok(false) };
        let object = format!("{PRODUCTS}/{}.o", part.0);
        write(&folder.join(&object), bytes)?;
        self.objects.push(object);
        Ok(true)
    }
}

/// The names that are called, and defined neither as a function nor as a macro.
fn lacked_functions<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let (mut called, mut defined) = (BTreeSet::new(), BTreeSet::new());
    for text in texts {
        defined.extend(survey::survey(text).defines);
        let tokens = lex::live_tokens(text);
        for pair in tokens.windows(2) {
            match (pair[0].text, pair[1].text) {
                ("define", name) if pair[0].directive.is_some() => drop(defined.insert(name.into())),
                (name, "(") => drop(called.insert(name.to_owned())),
                _ => {}
            }
        }
    }
    &called - &defined
}

/// The object file of a part, compiled once for all submissions. `None` if this compiler cannot make it.
fn compiled((name, text): (&'static str, &str), compiler: &Compiler, site: Site) -> Result<Option<Vec<u8>>> {
    if name == HOOKS.0 && compiler.stamp().is_some_and(|stamp| stamp == env!("HOOKS_COMPILER")) {
        return Ok(Some(include_bytes!(concat!(env!("OUT_DIR"), "/hooks.o")).to_vec()));
    }
    type Objects = BTreeMap<(String, &'static str), Option<Vec<u8>>>;
    static KNOWN: Mutex<Objects> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (compiler.name(), name);
    if !known.contains_key(&key) {
        let folder = BuildFolder::new(site.runner)?;
        write(&folder.path().join("part.c"), text)?;
        let tool =
            compiler.command(&[&stamp::FLAGS[..], &["part.c", "-o", "part.o"]].concat(), folder.path());
        let works = succeeded(&site.run(&tool, folder.path())?);
        known.insert(key.clone(), works.then(|| std::fs::read(folder.path().join("part.o")).ok()).flatten());
    }
    Ok(known[&key].clone())
}
