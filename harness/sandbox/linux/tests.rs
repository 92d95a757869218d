//! The guards that stand in for Landlock, each tried without it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::*;
use crate::model::limits::Limits;
use crate::sandbox::{Program, Runner, Setup, janitor};

fn output(filter: Option<Filter>, namespaces: Option<Namespaces>, script: &str) -> String {
    let system =
        System { confine: true, landlock: None, filter, namespaces, sees_calls: true, changes_user: false };
    let runner = Runner::on(system);
    let args = vec!["-c".into(), format!("exec 2>/dev/null; {script}").into()];
    let program = Program { path: "/bin/sh".into(), args, ..Program::default() };
    let ready = runner.prepare(&program, &Limits::default()).unwrap();
    let transcript = ready.play(&Setup::default(), &mut |_| None).unwrap();
    String::from_utf8_lossy(&transcript.exchanges[0].output).into()
}

/// Says that a test is passed over. These depend on the kernel and the user, which CI cannot install.
fn lacks(what: &str) {
    let _ = writeln!(std::io::stderr(), "note: this machine lacks {what}, so a test was passed over");
}

fn guarding() -> Option<Filter> {
    Filter::working(Policy { confine: true, supervised: true, guard_signals: true, guard_truncate: true })
}

#[test]
fn the_filter_alone_keeps_signals_in() {
    let Some(filter) = guarding() else { return lacks("seccomp notification") };
    let mut outsider = Command::new("sleep").arg("20").spawn().unwrap();
    let script = format!("kill -0 {} || echo refused; kill -0 $$ && echo allowed", outsider.id());
    let seen = output(Some(filter), None, &script);
    outsider.kill().unwrap();
    outsider.wait().unwrap();
    assert_eq!(seen, "refused\nallowed\n");
}

#[test]
fn the_filter_alone_keeps_changes_of_mode_in() {
    let Some(filter) = guarding() else { return lacks("seccomp notification") };
    let outside = tempfile::NamedTempFile::new().unwrap();
    let script = format!(
        "ln -s {} link; chmod 777 link || echo refused; echo 'echo ran' >own; chmod +x own; ./own",
        outside.path().display()
    );
    assert_eq!(output(Some(filter), None, &script), "refused\nran\n");
    assert_eq!(outside.path().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn without_landlock_root_runs_programs_as_other_users() {
    let root = janitor::get().unwrap().root();
    if !spawn::can_change_user(root) {
        return lacks("root's rights");
    }
    let system = System {
        confine: true,
        landlock: None,
        filter: None,
        namespaces: None,
        sees_calls: true,
        changes_user: true,
    };
    let runner = Runner::on(system);
    let (private, classmate) = (tempfile::NamedTempFile::new().unwrap(), runner.scratch().unwrap());
    std::fs::write(classmate.path().join("a.c"), "secret").unwrap();
    let script = r#"exec 2>/dev/null; cat "$0" || echo refused; cat "$1/a.c" || echo refused; cat given >own && cat own"#;
    let args = vec!["-c".into(), script.into(), private.path().into(), classmate.path().into()];
    let ready =
        runner.prepare(&Program { path: "/bin/sh".into(), args, ..Program::default() }, &Limits::default());
    let setup = Setup { files: vec![("given".into(), b"allowed".into())], ..Setup::default() };
    assert_eq!(
        ready.unwrap().play(&setup, &mut |_| None).unwrap().exchanges[0].output,
        b"refused\nrefused\nallowed"
    );
}

#[test]
fn namespaces_alone_keep_writes_in() {
    let Some(namespaces) = Namespaces::create(janitor::get().unwrap().root()) else {
        return lacks("namespaces");
    };
    let outside = tempfile::tempdir().unwrap();
    let script = format!("touch {}/new || echo refused; touch own && echo allowed", outside.path().display());
    assert_eq!(output(None, Some(namespaces), &script), "refused\nallowed\n");
    assert!(!outside.path().join("new").exists());
}
