//! The guards that stand in for Landlock, each tried without it.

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

fn guarding() -> Option<Filter> {
    Filter::working(Policy { confine: true, supervised: true, guard_signals: true, guard_truncate: true })
}

#[test]
fn the_filter_alone_keeps_signals_in() {
    let Some(filter) = guarding() else { return };
    let mut outsider = Command::new("sleep").arg("20").spawn().unwrap();
    let script = format!("kill -0 {} || echo refused; kill -0 $$ && echo allowed", outsider.id());
    let seen = output(Some(filter), None, &script);
    outsider.kill().unwrap();
    outsider.wait().unwrap();
    assert_eq!(seen, "refused\nallowed\n");
}

#[test]
fn the_filter_alone_keeps_changes_of_mode_in() {
    let Some(filter) = guarding() else { return };
    let outside = tempfile::NamedTempFile::new().unwrap();
    let script = format!(
        "ln -s {} link; chmod 777 link || echo refused; echo 'echo ran' >own; chmod +x own; ./own",
        outside.path().display()
    );
    assert_eq!(output(Some(filter), None, &script), "refused\nran\n");
    assert_eq!(outside.path().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn namespaces_alone_keep_writes_in() {
    let Some(namespaces) = Namespaces::create(janitor::get().unwrap().root()) else { return };
    let outside = tempfile::tempdir().unwrap();
    let script = format!("touch {}/new || echo refused; touch own && echo allowed", outside.path().display());
    assert_eq!(output(None, Some(namespaces), &script), "refused\nallowed\n");
    assert!(!outside.path().join("new").exists());
}
