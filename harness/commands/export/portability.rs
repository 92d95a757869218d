//! Whether a binary would start on Gradescope's default machine: Ubuntu 22.04 on x86-64.

use regex::bytes::Regex;

/// Ubuntu 22.04 has glibc 2.35.
const NEWEST_GLIBC: u32 = 35;
const LOADER: &str = "/lib64/ld-linux-x86-64.so.2";

/// Why the binary would not start there, if it would not.
pub fn obstacle(binary: &[u8]) -> Option<String> {
    let Some(elf) = crate::submission::Elf::read(binary) else {
        return Some("it is not a program for Linux".into());
    };
    if elf.processor != "x86_64" {
        return Some(format!("it is built for {}, not x86_64", elf.processor));
    }
    // A static binary has no loader, and needs nothing else.
    let loader = elf.loader?;
    if loader != LOADER {
        return Some(format!("it needs {loader}"));
    }
    let versions = Regex::new(r"\x00GLIBC_2\.([0-9]+)").expect("a valid pattern");
    let minors =
        versions.captures_iter(binary).filter_map(|found| str::from_utf8(&found[1]).ok()?.parse().ok());
    let needed: u32 = minors.max()?;
    (needed > NEWEST_GLIBC)
        .then(|| format!("it needs glibc 2.{needed}, and Ubuntu 22.04 has 2.{NEWEST_GLIBC}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An executable's header, one program header that names `loader`, and a version of glibc.
    fn binary(machine: u8, loader: Option<&str>, minor: u32) -> Vec<u8> {
        let mut bytes = vec![0; 120];
        bytes[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
        for (at, value) in [(16, 2), (18, machine), (24, 1), (32, 64), (54, 56), (56, 1), (72, 120), (96, 40)]
        {
            bytes[at] = value;
        }
        bytes[64] = if loader.is_some() { 3 } else { 1 };
        bytes.extend(format!("{}\0GLIBC_2.{minor}\0", loader.unwrap_or_default()).bytes());
        bytes.resize(200, 0);
        bytes
    }

    #[test]
    fn a_static_or_old_enough_binary_will_do() {
        assert_eq!(obstacle(&binary(62, None, 39)), None);
        assert_eq!(obstacle(&binary(62, Some(LOADER), 35)), None);
    }

    #[test]
    fn each_obstacle_is_named() {
        for (binary, says) in [
            (binary(62, Some(LOADER), 36), "needs glibc 2.36"),
            (binary(62, Some("/lib/ld-musl-x86_64.so.1"), 0), "needs /lib/ld-musl"),
            (binary(183, None, 0), "built for aarch64"),
            (b"\xcf\xfa\xed\xfe".to_vec(), "not a program for Linux"),
        ] {
            assert!(obstacle(&binary).unwrap().contains(says), "{says}");
        }
    }
}
