//! The suites are embedded in the binary, so a change to one has to rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=cases");
}
