//! What the harness adds to a C or C++ build: its hooks, and stand-ins for what Windows and courses supply.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::compiler::Compiler;
use crate::source::files::{Files, normal};
use crate::source::{lex, survey};
use crate::submission::error::some_of;
use crate::submission::language::{BuildFolder, PRODUCTS, Site, succeeded, write};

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
    /// Says what is not portable.
    pub note: Option<String>,
}

impl Supplied {
    /// Writes into `folder` what the files `used` need.
    pub fn write(
        files: &Files,
        used: &BTreeSet<&str>,
        compiler: &Compiler,
        folder: &Path,
        site: Site,
    ) -> Result<Self> {
        let (mut supplied, mut foreign, mut parts) = (Self::default(), Vec::new(), vec![HOOKS]);
        let headers = format!("{PRODUCTS}/include");
        let texts = || used.iter().map(|name| files[*name].text.as_str());
        let included: BTreeSet<String> =
            texts().flat_map(survey::includes).map(|include| include.name).collect();
        for name in included.iter().filter(|name| normal(name).as_ref() == Some(name)) {
            let plain = name.to_lowercase();
            if ROBERTS_HEADERS.contains(&plain.as_str()) {
                write(&folder.join(&headers).join(name), include_str!("supplied/roberts.h"))?;
                parts.push(ROBERTS);
            } else if WINDOWS_HEADERS.contains(&plain.as_str()) && !files.contains_key(name) {
                write(&folder.join(&headers).join(name), WINDOWS_HEADER)?;
                foreign.push(name.as_str());
            }
        }
        if parts.len() > 1 || !foreign.is_empty() {
            supplied.flags.extend(["-idirafter".into(), headers]);
        }

        let has_curses = included.iter().any(|name| name.ends_with("curses.h"));
        let lacked = lacked_functions(texts());
        let wanted = WINDOWS_FUNCTIONS
            .iter()
            .filter(|(name, _)| lacked.contains(*name) && !(has_curses && *name == "getch"));
        let declarations: String = wanted.clone().map(|(_, prototype)| format!("{prototype};\n")).collect();
        if !declarations.is_empty() {
            let header = format!("{PRODUCTS}/windows-functions.h");
            let (open, close) =
                ("#ifdef __cplusplus\nextern \"C\" {\n#endif\n", "#ifdef __cplusplus\n}\n#endif\n");
            write(&folder.join(&header), [open, &declarations, close].concat())?;
            supplied.flags.extend(["-include".into(), header]);
            foreign.extend(wanted.map(|(name, _)| *name));
            parts.push(WINDOWS);
        }
        supplied.note = (!foreign.is_empty()).then(|| {
            format!(
                "Not portable: {}. Compilers for Linux and macOS lack these, so stand-ins were used.",
                some_of(&foreign)
            )
        });

        parts.dedup();
        for part in parts {
            let Some(bytes) = compiled(part, compiler, site)? else { continue };
            let object = format!("{PRODUCTS}/{}.o", part.0);
            write(&folder.join(&object), bytes)?;
            supplied.objects.push(object);
            supplied.has_hooks |= part == HOOKS;
        }
        Ok(supplied)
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
    type Objects = BTreeMap<(String, &'static str), Option<Vec<u8>>>;
    static KNOWN: Mutex<Objects> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (compiler.name(), name);
    if !known.contains_key(&key) {
        let folder = BuildFolder::new(site.runner)?;
        write(&folder.path().join("part.c"), text)?;
        let tool = compiler
            .command(&["-w", "-pipe", "-fPIC", "-c", "-x", "c", "part.c", "-o", "part.o"], folder.path());
        let works = succeeded(&site.run(&tool, folder.path())?);
        known.insert(key.clone(), works.then(|| std::fs::read(folder.path().join("part.o")).ok()).flatten());
    }
    Ok(known[&key].clone())
}
