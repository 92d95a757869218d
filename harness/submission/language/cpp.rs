//! C++. All that it shares with C is in `native`.

use std::path::Path;

use anyhow::Result;

use super::native::{Compiler, Native, includes, sanitizer, units};
use super::{Compiled, Diagnosis, Listing, Site, Toolchain};
use crate::model::language::{Language, plain_name};
use crate::sandbox::Runner;
use crate::source::files::Files;
use crate::source::lex;
use crate::submission::sources::Sources;

pub struct Cpp;

impl Toolchain for Cpp {
    fn reads(&self, name: &str) -> bool {
        let others = [".c", ".h", ".hpp", ".hh", ".hxx", ".tpp", ".ipp", ".inl", ".inc"];
        Language::Cpp.endings().iter().chain(&others).any(|ending| plain_name(name).ends_with(ending))
    }

    fn tidy(&self, text: String) -> String {
        lex::plain_spaces(&text)
    }

    fn needs(&self, from: &str, text: &str, listing: Listing) -> Vec<String> {
        includes::needs(from, text, listing)
    }

    fn link(&self, files: &mut Files) {
        includes::link(files);
    }

    fn mains<'a>(&self, sources: &'a Sources) -> Vec<&'a str> {
        units::mains(sources)
    }

    /// C++17 comes first, because C++20 refuses some older code, such as `cin >>` into a `char *`.
    fn build(&self, sources: Sources, folder: &Path, site: Site) -> Result<Result<Compiled, String>> {
        Native::new(sources, folder, site)?.build(site, |_| vec!["-std=gnu++20"])
    }

    fn diagnose(&self, output: &str, _: &[(String, String)]) -> Option<Diagnosis> {
        sanitizer::explain(output)
    }

    fn describe(&self, _: &Runner) -> Result<String> {
        Compiler::find(Language::Cpp).map(|compiler| compiler.describe())
    }
}
