//! Embeds the hooks as this machine's `cc` compiles them, which saves each run of a C program that step.

use std::path::PathBuf;
use std::process::Command;

#[path = "harness/submission/language/native/stamp.rs"]
mod stamp;

const HOOKS: &str = "harness/submission/language/native/supplied/hooks.c";

fn main() {
    // The suites are embedded too.
    println!("cargo::rerun-if-changed=cases");
    println!("cargo::rerun-if-changed={HOOKS}");
    let object = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it")).join("hooks.o");
    let compiles = |cc: &PathBuf| {
        let status = Command::new(cc).args(stamp::FLAGS).arg(HOOKS).arg("-o").arg(&object).status();
        status.is_ok_and(|status| status.success())
    };
    let stamp = which::which("cc").ok().filter(compiles).and_then(|cc| stamp::of(&cc));
    if stamp.is_none() {
        std::fs::write(&object, []).expect("cargo's folder can be written");
    }
    println!("cargo::rustc-env=HOOKS_COMPILER={}", stamp.unwrap_or_default());
}
