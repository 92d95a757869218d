//! The docs are true: their console blocks run, and the schemas and the list of keys follow the code.
//!
//! In a `console` block, each line that starts with `$ ` is a command, and the lines after it are its output, in which
//! `...` stands for anything. A comment before any other block makes it a file: `<!-- write PATH -->`,
//! `<!-- append PATH -->` or `<!-- insert PATH after LINE -->`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::common::{HARNESS, folder, run_in};
use serde_json::Value;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Each fenced block: the line before it, its language and its text.
fn blocks(page: &str) -> Vec<(&str, &str, String)> {
    let (mut blocks, mut lines, mut before) = (Vec::new(), page.lines(), "");
    while let Some(line) = lines.next() {
        if let Some(language) = line.strip_prefix("```") {
            let body = lines.by_ref().take_while(|line| *line != "```").map(|line| format!("{line}\n"));
            blocks.push((before, language, body.collect()));
        }
        before = line;
    }
    blocks
}

fn fits(shown: &str, output: &str) -> bool {
    let tidy =
        |text: &str| text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect::<String>();
    let line = |line: &str| match line.trim() {
        "..." => "(?:.*\n)*".to_owned(),
        _ => line.split("...").map(regex::escape).collect::<Vec<_>>().join(".*") + "\n",
    };
    let pattern: String = tidy(shown).lines().map(line).collect();
    regex::Regex::new(&format!("^{pattern}$")).unwrap().is_match(&tidy(output))
}

fn run(place: &Path, command: &str, shown: &str) {
    let path =
        format!("{}:{}", Path::new(HARNESS).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(place).env("PATH", path);
    let done = shell.env_remove("CI").env_remove("COLUMNS").env_remove("CLICOLOR_FORCE").output().unwrap();
    let output = String::from_utf8(done.stdout).unwrap();
    // A warning is about the machine that the tests run on.
    let output: String =
        output.split_inclusive('\n').filter(|line| !line.starts_with("warning: on this")).collect();
    let holds = if shown.trim().is_empty() {
        matches!(done.status.code(), Some(0 | 1))
    } else {
        fits(shown, &output)
    };
    assert!(holds, "$ {command}\nThe page shows:\n{shown}\nIt printed:\n{output}");
}

/// Follows a page in a folder that looks like the repository's root. Returns how many commands it has.
fn follow(page: &str) -> usize {
    let place = folder(&[]);
    for name in ["cases", "docs", "schemas", "tests"] {
        symlink(Path::new(ROOT).join(name), place.path().join(name)).unwrap();
    }
    let mut commands = 0;
    for (before, language, body) in blocks(&read(page)) {
        let comment =
            before.strip_prefix("<!-- ").and_then(|rest| rest.strip_suffix(" -->")).unwrap_or_default();
        let edit = |name: &str, change: &dyn Fn(String) -> String| {
            let path = place.path().join(name);
            fs::write(&path, change(fs::read_to_string(&path).unwrap_or_default())).unwrap();
        };
        match comment.splitn(4, ' ').collect::<Vec<_>>()[..] {
            ["write", name] => edit(name, &|_| body.clone()),
            ["append", name] => edit(name, &|old| format!("{old}\n{body}")),
            ["insert", name, "after", line] => {
                edit(name, &|old| old.replacen(&format!("{line}\n"), &format!("{line}\n{body}"), 1));
            }
            _ => {}
        }
        for step in format!("\n{body}").split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            run(place.path(), command, shown);
            commands += 1;
        }
    }
    commands
}

#[test]
fn dots_stand_for_anything_and_the_rest_has_to_be_there() {
    assert!(fits("a\n...\nd ... f", "a\nb\nc\nd e f\n") && fits("a\n...", "a\n"));
    assert!(!fits("a\n...\nd", "a\nb\n") && !fits("a", "a\nb\n") && !fits("a.c", "abc"));
}

#[test]
fn the_tutorial_works_as_shown() {
    assert!(follow("docs/tutorial.md") > 0);
}

#[test]
fn the_page_on_chance_works_as_shown() {
    assert!(follow("docs/chance.md") > 0);
}

#[test]
fn the_readme_works_as_shown() {
    assert!(follow("README.md") > 0);
}

#[test]
fn the_example_of_extends_is_a_suite() {
    let page = read("docs/suite-format.md");
    let (.., example) = blocks(&page).into_iter().find(|(.., body)| body.starts_with("extends")).unwrap();
    let (_, stdout, stderr) = run_in(folder(&[("a.toml", &example)]).path(), &["list", "--suite", "a.toml"]);
    assert!(stdout.starts_with("gehntoo (110 points)") && stdout.contains("our own game"), "{stderr}");
}

#[test]
fn the_schemas_have_not_drifted() {
    for name in ["suite", "report"] {
        let file = format!("schemas/{name}.schema.json");
        let (_, made, _) = run_in(Path::new(ROOT), &["schema", name]);
        assert!(made == read(&file), "run: cargo run -- schema {name} > {file}");
    }
}

#[test]
fn every_key_of_a_suite_is_described() {
    let schema: Value = serde_json::from_str(&read("schemas/suite.schema.json")).unwrap();
    let pages =
        ["suite-format", "sandbox", "source-checks"].map(|page| read(&format!("docs/{page}.md"))).concat();
    let inline = pages.lines().flat_map(|line| line.split('`').skip(1).step_by(2)).map(str::to_owned);
    let code: Vec<String> = inline.chain(blocks(&pages).into_iter().map(|(.., body)| body)).collect();
    let words: Vec<&str> =
        code.iter().flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '-')).collect();
    let tables = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    let keys = tables.filter_map(|table| table["properties"].as_object()).flat_map(|keys| keys.keys());
    let missing: Vec<&String> = keys.filter(|key| !words.contains(&key.as_str())).collect();
    assert!(missing.is_empty(), "not in the docs: {missing:?}");
}
