//! The `[limits]` table of a suite.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What one run of a program, and one build, may use.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Limits {
    /// Seconds of CPU time, over all of a run's processes. Starting up, until the first read, has as much again.
    pub cpu_seconds: f64,
    /// Seconds that a program may be idle and silent.
    pub wall_seconds: f64,
    /// Megabytes of memory in use, over all of a run's processes.
    pub memory_mb: u64,
    /// Megabytes of stack.
    pub stack_mb: u64,
    /// Processes at one time, in a run or a build.
    pub processes: u64,
    /// Megabytes of files that a run may write.
    pub files_mb: u64,
    /// Kilobytes that a run may print.
    pub output_kb: u64,
    /// Seconds of CPU time for all runs of one submission. By default 60, or ten times what the reference takes
    /// if that is more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submission_seconds: Option<f64>,
    /// Seconds of CPU time for a build.
    pub build_cpu_seconds: f64,
    /// Seconds that a build may be idle.
    pub build_wall_seconds: f64,
    /// Megabytes of memory for a build.
    pub build_memory_mb: u64,
    /// Megabytes of files that a build may write.
    pub build_files_mb: u64,
    /// Kilobytes that a build may print.
    pub build_output_kb: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            cpu_seconds: 1.5,
            wall_seconds: 10.0,
            memory_mb: 512,
            stack_mb: 8,
            processes: 64,
            files_mb: 16,
            output_kb: 256,
            submission_seconds: None,
            build_cpu_seconds: 20.0,
            build_wall_seconds: 30.0,
            build_memory_mb: 1024,
            build_files_mb: 256,
            build_output_kb: 4096,
        }
    }
}

const MOST_SECONDS: f64 = 86_400.0;
const MOST_UNITS: u64 = 1_000_000;

impl Limits {
    /// Names the first value that makes no sense, by its key.
    pub fn validate(&self) -> Result<(), (&'static str, String)> {
        let times = [
            ("cpu-seconds", self.cpu_seconds),
            ("wall-seconds", self.wall_seconds),
            ("submission-seconds", self.submission_seconds.unwrap_or(MOST_SECONDS)),
            ("build-cpu-seconds", self.build_cpu_seconds),
            ("build-wall-seconds", self.build_wall_seconds),
        ];
        if let Some((key, value)) = times.into_iter().find(|(_, v)| !(*v > 0.0 && *v <= MOST_SECONDS)) {
            return Err((key, format!("`{key}` must be above 0 and at most {MOST_SECONDS}, not {value}")));
        }
        let amounts = [
            ("memory-mb", self.memory_mb),
            ("stack-mb", self.stack_mb),
            ("processes", self.processes),
            ("files-mb", self.files_mb),
            ("output-kb", self.output_kb),
            ("build-memory-mb", self.build_memory_mb),
            ("build-files-mb", self.build_files_mb),
            ("build-output-kb", self.build_output_kb),
        ];
        match amounts.into_iter().find(|(_, value)| !(1..=MOST_UNITS).contains(value)) {
            Some((key, value)) => Err((key, format!("`{key}` must be from 1 to {MOST_UNITS}, not {value}"))),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_senseless_value_is_named_by_its_key() {
        assert_eq!(Limits::default().validate(), Ok(()));
        for line in ["cpu-seconds = 0", "wall-seconds = nan", "build-cpu-seconds = inf", "processes = 0"] {
            let (key, _) = toml::from_str::<Limits>(line).unwrap().validate().unwrap_err();
            assert!(line.starts_with(key), "{line} was blamed on {key}");
        }
    }
}
