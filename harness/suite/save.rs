//! Adds a case to a TOML file, and leaves what the file held as it was.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::case::Case;
use super::{Suite, built_in_names, parse};
use crate::model::decode::{decode, encode};

/// A case with fixed lines.
#[derive(Debug, Clone, Default, Serialize)]
pub struct NewCase {
    pub name: String,
    pub rule: String,
    pub stdin: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub eof: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    pub status: Option<i32>,
    pub tolerance: Option<f64>,
    pub files: Option<toml::Value>,
}

impl NewCase {
    /// A case whose program starts and ends as that of `case` does.
    pub fn like(case: &Case) -> Self {
        let own: Option<BTreeMap<&String, &String>> =
            case.files.0.iter().map(|(name, text)| Some((name, text.as_ref()?))).collect();
        let files = own.map_or_else(
            || toml::Value::try_from(Vec::from_iter(case.files.0.keys())),
            toml::Value::try_from,
        );
        Self {
            args: case.args.to_vec(),
            eof: case.eof,
            status: case.status,
            tolerance: case.tolerance,
            files: files.ok().filter(|_| !case.files.0.is_empty()),
            ..Self::default()
        }
    }
}

/// Appends a case to `path`, under a name that is free. A new file outside the suite's folder extends the
/// suite, which the user knows as `named`. Returns what was added.
pub fn add_case(path: &Path, named: &str, suite: &Suite, mut case: NewCase) -> Result<String> {
    let shown = path.display().to_string();
    let mut bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == ErrorKind::NotFound => heading(folder_of(path), named)?.into_bytes(),
        Err(error) => return Err(error).with_context(|| format!("cannot read {shown}")),
    };
    let own = parse::parse(shown.clone(), &bytes)?.file.case;
    let (text, encoding) = decode(&bytes);
    let is_free = |name: &String| suite.cases.iter().chain(&own).all(|other| other.name != *name);
    let numbered = (2..).map(|n| format!("{} ({n})", case.name));
    case.name = [case.name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    let table = toml::to_string(&BTreeMap::from([("case", [case])]))?;
    let gap = if text.is_empty() {
        ""
    } else if text.ends_with('\n') {
        "\n"
    } else {
        "\n\n"
    };
    let added = format!("{gap}{table}").replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" });
    bytes.extend(encode(&added, encoding));
    if decode(&bytes).0 != text + &added {
        bail!(
            "{shown} cannot hold every letter of this case. Save it as UTF-8, and add the case by hand:\n{table}"
        );
    }
    if parse::parse(shown.clone(), &bytes).is_err() {
        bail!("{shown} does not write its cases as [[case]] tables, so add this one by hand:\n{table}");
    }
    replace(path, &bytes)
        .with_context(|| format!("cannot write {shown}, so add this case by hand:\n{table}"))?;
    Ok(table)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a file whole or not at all. It keeps its permissions, and a link to it stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let mut file = tempfile::Builder::new()
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))
        .tempfile_in(folder_of(&path))?;
    file.write_all(bytes)?;
    fs::metadata(&path).map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}

/// The start of a new file in `folder`.
fn heading(folder: &Path, named: &str) -> Result<String> {
    let (suite, folder) = (Path::new(named).canonicalize().ok(), folder.canonicalize().ok());
    let base = match suite.filter(|_| !built_in_names().contains(&named)) {
        Some(suite)
            if Some(&suite) == folder.as_ref()
                || Some(&suite) == folder.as_ref().map(|f| f.join(super::MAIN)).as_ref() =>
        {
            return Ok(String::new());
        }
        Some(suite) => match folder.and_then(|folder| suite.strip_prefix(folder).ok().map(Path::to_owned)) {
            Some(inside) => Path::new(".").join(inside).display().to_string(),
            None => suite.display().to_string(),
        },
        None => named.to_owned(),
    };
    Ok(toml::to_string(&BTreeMap::from([("extends", base)]))?)
}
