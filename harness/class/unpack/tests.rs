use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::EntryType;

use super::*;
use crate::class::archive::zip;
use crate::class::layout::recognise;

const MAIN: &str = "int main() {}";

fn gz(bytes: &[u8]) -> Vec<u8> {
    let mut gz = GzEncoder::new(Vec::new(), Compression::fast());
    gz.write_all(bytes).unwrap();
    gz.finish().unwrap()
}

/// Writes names straight into the headers, since the library refuses bad ones. A link's text is its target.
fn tar(entries: &[(&str, EntryType, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for &(name, kind, text) in entries {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(kind);
        let body = if kind.is_file() { text } else { header.set_link_name(text).map(|()| "").unwrap() };
        header.set_size(body.len() as u64);
        header.set_cksum();
        tar.append(&header, body.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

/// Unpacks Canvas attachments, oldest first. Gives each file that then lies in or beside the folder.
fn unpack(files: &[(&str, impl AsRef<[u8]>)]) -> (Unpacked, Vec<String>) {
    let names: Vec<_> =
        files.iter().zip(100..).map(|((name, _), id)| format!("ada_123_{id}_{name}")).collect();
    let named: Vec<_> = names.iter().zip(files).map(|(name, (_, bytes))| (name.as_str(), bytes)).collect();
    let download = Download::of(&named);
    let roster = recognise(&download);
    let scratch = tempfile::tempdir().unwrap();
    let unpacker = Unpacker {
        download: &download,
        layout: roster.layout,
        prefer: &["step-3.c".into(), "*prog*2*".into()],
    };
    let unpacked = unpacker.unpack(&roster.handins[0], &scratch.path().join("in")).unwrap();
    let found = Download::open(scratch.path(), &[], || unreachable!()).unwrap().entries;
    let found = found.iter().filter(|entry| entry.kind != Kind::Folder);
    (unpacked, found.map(|entry| entry.path.strip_prefix("in/").expect("it got out").to_string()).collect())
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    unpack(&[(name, bytes)]).0.refusal.unwrap()
}

#[test]
fn archives_in_archives_are_opened() {
    let inner = gz(&tar(&[("./lab/a.c", EntryType::Regular, MAIN), ("._a.c", EntryType::Regular, "")]));
    let outer = zip(&[("x\\lab.tar.gz", inner), ("b.c.gz", gz(b"")), ("r.docx", zip(&[("w.xml", "")]))]);
    let (unpacked, files) = unpack(&[("all.zip", outer)]);
    assert_eq!(files, ["all.zip/b.c.gz/b.c", "all.zip/r.docx", "all.zip/x/lab.tar.gz/lab/a.c"]);
    assert_eq!(unpacked.refusal, None);
}

#[test]
fn no_path_leads_outside() {
    for path in ["../../out.c", "a/../../../out.c", "..\\..\\out.c", "/out.c"] {
        assert!(refusal("a.zip", &zip(&[(path, MAIN)])).contains("outside its folder"), "{path}");
        assert!(refusal("a.tar", &tar(&[(path, EntryType::Regular, MAIN)])).contains("outside"), "{path}");
    }
}

#[test]
fn links_are_never_made() {
    let links = [("up", EntryType::Symlink, "../.."), ("hard.c", EntryType::Link, "../../x")];
    let (unpacked, files) =
        unpack(&[("a.tar", tar(&[links[0], links[1], ("up/a.c", EntryType::Regular, MAIN)]))]);
    assert_eq!(files, ["a.tar/up/a.c"]);
    assert_eq!(unpacked.remarks.notes, ["Links are not followed: a.tar/up, a.tar/hard.c."]);
}

#[test]
fn each_limit_has_its_reason() {
    let megabyte = gz(&vec![0; 1 << 20]);
    assert!(refusal("a.c.gz", &megabyte.repeat(51)).contains("more than 50 MB"));
    let names: Vec<_> = (0..2001).map(|number| number.to_string()).collect();
    let many: Vec<_> = names.iter().map(|name| (name.as_str(), EntryType::Regular, "")).collect();
    assert!(refusal("a.tar", &tar(&many)).contains("more than 2000 files"));
    let long: Vec<_> = (0..2001).map(|number| format!("{number:>2200}")).collect();
    assert!(
        refusal("a.zip", &zip(&long.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>()))
            .contains("2000 files")
    );
    let nested = |depth| (0..depth).fold(MAIN.into(), |inner: Vec<u8>, _| zip(&[("a.c", inner)]));
    assert_eq!(unpack(&[("a.zip", nested(3))]).0.refusal, None);
    assert!(refusal("a.zip", &nested(4)).contains("nested more than 3 deep"));
    assert!(refusal("a.zip", &zip(&[(&["d"; 40].join("/"), "")])).contains("32 deep"));
    assert!(refusal("a.zip", &zip(&[(&"n".repeat(300), "")])).contains("no file can have"));
    assert!(refusal("a.zip", &zip(&[("a", ""), ("a/b", "")])).contains("a file and a folder"));
}

#[test]
fn a_broken_archive_is_never_graded_in_part() {
    let whole = tar(&[("a.c", EntryType::Regular, MAIN), ("b.c", EntryType::Regular, &MAIN.repeat(99))]);
    let packed = gz(&whole);
    for (name, bytes) in [
        ("a.tar", &whole[..1600]),
        ("a.tgz", &packed[..packed.len() - 6]),
        ("a.zip", &zip(&[("a.c", MAIN)])[..40]),
        ("a.zip", b""),
    ] {
        assert!(refusal(name, bytes).contains("is a broken archive"), "{name}");
    }
    assert!(refusal("a.rar", b"Rar!").contains("only zip, tar and tar.gz"));
    let (beside, _) = unpack(&[("a.c", MAIN), ("old.zip", "PK")]);
    assert_eq!((beside.refusal, beside.remarks.doubts.len()), (None, 1));
}

#[test]
fn canvas_renaming_is_undone() {
    let uuid = "Makefile-0a1b2c3d-1111-2222-3333-444455556666";
    assert_eq!(
        unpack(&[("main-2.c", MAIN), ("game-1.h", ""), (uuid, "")]).1,
        ["Makefile", "game.h", "main.c"]
    );
    let (again, files) = unpack(&[("main.c", "int main(old)"), ("main-1.c", MAIN)]);
    assert_eq!((files, again.remarks.doubts.len()), (vec!["main.c".to_string()], 1));
    assert_eq!(again.fingerprint, unpack(&[("main.c", MAIN)]).0.fingerprint);
}

#[test]
fn a_students_own_numbers_are_kept() {
    assert_eq!(unpack(&[("a.c", "#include \"lab-1.h\""), ("lab-1.h", "")]).1, ["a.c", "lab-1.h"]);
    assert_eq!(unpack(&[("lab-1.c", MAIN), ("lab-2.c", "int f();")]).1, ["lab-1.c", "lab-2.c"]);
    assert_eq!(unpack(&[("step-3.c", MAIN), ("step-2.c", MAIN)]).1, ["step-3.c", "step.c"]);
    assert_eq!(unpack(&[("lab-1.c", "int main(void)"), ("lab-2.c", MAIN)]).1, ["lab-1.c", "lab-2.c"]);
    assert_eq!(unpack(&[("prog-2.c", "int main(void)"), ("prog.c", MAIN)]).1, ["prog-2.c", "prog.c"]);
}
