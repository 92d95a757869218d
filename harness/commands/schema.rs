//! `harness schema`: the JSON Schemas, made from the types that read and write the files.

use anyhow::Result;
use schemars::generate::SchemaSettings;

use super::{Outcome, output};
use crate::model::report::Report;
use crate::suite::format::SuiteFile;

const EXAMPLES: &str = "\
Examples:
  harness schema suite > suite.schema.json     for an editor to check and complete a suite's files
  harness schema report                        what `harness run --format json` writes";

/// Print the JSON Schema of a suite's files, or of the report
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Which schema
    #[arg(value_enum)]
    of: Of,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Of {
    Suite,
    Report,
}

pub fn execute(args: &Args) -> Result<Outcome> {
    // Draft 7 is the one that the TOML editors know.
    let settings = SchemaSettings::draft07();
    let schema = match args.of {
        Of::Suite => settings.into_generator().into_root_schema_for::<SuiteFile>(),
        Of::Report => settings.for_serialize().into_generator().into_root_schema_for::<Report>(),
    };
    output::print(&(serde_json::to_string_pretty(&schema)? + "\n"))?;
    Ok(Outcome::Clean)
}
