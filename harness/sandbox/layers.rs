//! The parts of the sandbox as a person reads about them, and the switch that forces the fallback.

use anyhow::{Result, bail};

/// One part of the sandbox.
#[derive(Debug, Clone)]
pub struct Layer {
    pub name: &'static str,
    pub in_force: bool,
    /// What it does, or why it is missing.
    pub detail: String,
    /// What programs can do without it. `None` if it only doubles other layers.
    pub risk: Option<&'static str>,
}

pub const FILES_AND_WRITES_RISK: &str = "read and change your files";
pub const CALLS_RISK: &str = "use the network or leave processes behind";
pub const SIGNALS_RISK: &str = "signal your other processes";

/// What the missing layers leave open, as a clause.
pub fn gaps(layers: &[Layer]) -> Option<String> {
    let risks: Vec<_> =
        layers.iter().filter(|layer| !layer.in_force).filter_map(|layer| layer.risk).collect();
    (!risks.is_empty()).then(|| format!("the sandbox is not whole: programs can {}", risks.join(", and ")))
}

/// How much of the machine to leave unused, so that the code for poorer machines can be tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fallback {
    None,
    /// No notification of reads, as in a container whose runtime listens itself.
    State,
    /// No seccomp, Landlock, namespaces or view of system calls, as on macOS.
    Portable,
}

impl Fallback {
    pub fn from_environment() -> Result<Self> {
        match std::env::var_os("HARNESS_FALLBACK").unwrap_or_default().to_string_lossy().as_ref() {
            "" | "0" => Ok(Self::None),
            "state" | "1" => Ok(Self::State),
            "portable" => Ok(Self::Portable),
            other => bail!("HARNESS_FALLBACK is `{other}`; set it to `state` or `portable`, or unset it"),
        }
    }
}
