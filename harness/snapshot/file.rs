//! The text of a snapshot. Only the inputs are ever read back: the rest is compared as it is written.

use anyhow::{Result, anyhow, bail};

use crate::model::transcript::{Ending, Input, Transcript};
use crate::model::visible::visible;
use crate::suite::case::Case;

const MAGIC: &str = "harness snapshot";
const VERSION: &str = "1";

/// Where a limit cuts a program off depends on the machine, so only the start of that output is kept.
const KEPT_AT_A_LIMIT: usize = 1000;

/// One run, and how to play it again.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    /// Only its name, arguments and files are set.
    pub case: Case,
    pub inputs: Vec<Input>,
    /// As in the file, from the line `case` to the line `ending`.
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Snapshot {
    pub suite: String,
    pub entries: Vec<Entry>,
}

/// Whether this text is a snapshot of any version.
pub fn is_snapshot(text: &str) -> bool {
    text.trim_start().starts_with(MAGIC)
}

impl Snapshot {
    pub fn text(&self) -> String {
        let entries: String = self.entries.iter().map(|entry| format!("\n{}", entry.text)).collect();
        format!("{MAGIC} {VERSION}\nsuite {}\n{entries}", quoted(&self.suite))
    }

    /// An error starts with the number of its line.
    pub fn parse(text: &str) -> Result<Self> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let (number, first) = lines.next().unwrap_or((1, ""));
        match first.strip_prefix(MAGIC).map(str::trim) {
            Some(VERSION) => {}
            Some(other) => {
                bail!("{number}: this harness reads version {VERSION} of the snapshot format, not {other}")
            }
            None => bail!("{number}: a snapshot starts with `{MAGIC} {VERSION}`"),
        }
        let mut snapshot = Self::default();
        for (number, line) in lines {
            snapshot.read(line).ok_or_else(|| anyhow!("{number}: `{line}` is no line of a snapshot"))?;
        }
        let is_cut =
            |entry: &Entry| !entry.text.lines().last().is_some_and(|line| line.starts_with("ending"));
        if snapshot.entries.last().is_none_or(is_cut) {
            bail!("{}: the snapshot is cut short", text.lines().count());
        }
        Ok(snapshot)
    }

    fn read(&mut self, line: &str) -> Option<()> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let texts =
            || serde_json::Deserializer::from_str(rest).into_iter().collect::<Result<Vec<String>, _>>().ok();
        let one = || texts().filter(|texts| texts.len() == 1)?.pop();
        if word == "suite" {
            return one().map(|suite| self.suite = suite);
        }
        if word == "case" {
            self.entries.push(Entry { case: Case { name: one()?, ..Case::default() }, ..Entry::default() });
        }
        let entry = self.entries.last_mut()?;
        match (word, rest) {
            ("case" | "|" | "ending", _) => {}
            ("args", _) => entry.case.args.0 = texts()?,
            ("file", _) => {
                let mut texts = texts()?.into_iter();
                let name = texts.next().filter(|name| crate::suite::stays_inside(name))?;
                entry.case.files.0.insert(name, texts.next());
            }
            (">" | "unread", "end of input") => entry.inputs.push(Input::End),
            (">" | "unread", _) => entry.inputs.push(Input::Line(one()?)),
            _ => return None,
        }
        entry.text += &format!("{line}\n");
        Some(())
    }
}

impl Entry {
    /// The entry for a run on these inputs.
    pub fn new(case: &Case, inputs: &[Input], transcript: &Transcript) -> Self {
        let mut lines = vec![format!("case {}", quoted(&case.name))];
        let all = |texts: &mut dyn Iterator<Item = &String>| {
            texts.map(|text| quoted(text)).collect::<Vec<_>>().join(" ")
        };
        lines.extend((!case.args.is_empty()).then(|| format!("args {}", all(&mut case.args.iter()))));
        for (name, contents) in &case.files.0 {
            lines.push(format!("file {}", all(&mut [name].into_iter().chain(contents))));
        }
        let is_cut_off = !transcript.ending.is_sound() && !matches!(transcript.ending, Ending::Crashed(_));
        for (at, exchange) in transcript.exchanges.iter().enumerate() {
            lines.extend(exchange.input.iter().map(|input| format!("> {}", typed(input))));
            let most =
                if is_cut_off && at + 1 == transcript.exchanges.len() { KEPT_AT_A_LIMIT } else { usize::MAX };
            let output = &exchange.output[..exchange.output.len().min(most)];
            lines.extend(output.split_inclusive(|&byte| byte == b'\n').map(printed));
        }
        let unread = inputs.iter().skip(transcript.exchanges.len().saturating_sub(1));
        lines.extend(unread.map(|input| format!("unread {}", typed(input))));
        lines.push(format!("ending {}", ending(transcript.ending)));
        let case = Case {
            name: case.name.clone(),
            args: case.args.clone(),
            files: case.files.clone(),
            ..Case::default()
        };
        Self { case, inputs: inputs.to_vec(), text: lines.join("\n") + "\n" }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn typed(input: &Input) -> String {
    match input {
        Input::Line(line) => quoted(line),
        Input::End => "end of input".into(),
    }
}

/// No line of the file ends in a space, which an editor might take away.
fn printed(line: &[u8]) -> String {
    let body = line.strip_suffix(b"\n");
    let pieces: Vec<String> = body.unwrap_or(line).split(|&byte| byte == b'\\').map(visible).collect();
    let text = pieces.join("\\\\");
    match body {
        None => format!("| {text}\\"),
        Some([]) => "|".into(),
        Some(_) if text.ends_with(char::is_whitespace) => format!("| {text}\\n"),
        Some(_) => format!("| {text}"),
    }
}

/// These words are stored, so they stay as they are when the reports' wording changes.
fn ending(ending: Ending) -> String {
    match ending {
        Ending::Waiting => "waiting".into(),
        Ending::Exited(status) => format!("exited {status}"),
        Ending::Crashed(libc::SIGSEGV | libc::SIGBUS) => "crashed memory".into(),
        Ending::Crashed(signal) => format!("crashed signal {signal}"),
        Ending::OutOfTime => "out-of-time".into(),
        Ending::Stalled => "stalled".into(),
        Ending::TooMuchOutput => "too-much-output".into(),
        Ending::OutOfMemory => "out-of-memory".into(),
        Ending::TooManyProcesses => "too-many-processes".into(),
        Ending::FileTooLarge => "file-too-large".into(),
        Ending::OverBudget => "over-budget".into(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::model::transcript::Exchange;

    fn entry(line: &str, output: Vec<u8>) -> Entry {
        let inputs = [Input::Line(line.into()), Input::End];
        let exchanges = vec![
            Exchange { input: None, output },
            Exchange { input: Some(inputs[0].clone()), output: Vec::new() },
        ];
        let mut case = Case { name: line.into(), ..Case::default() };
        case.args.0.push(line.into());
        case.files.0.insert("in.txt".into(), Some(line.into()));
        Entry::new(&case, &inputs, &Transcript::new(exchanges, Ending::Exited(3)))
    }

    fn output() -> impl Strategy<Value = Vec<u8>> {
        prop::collection::vec(prop::sample::select(b"\\n \n\r\te\x1b\xff".to_vec()), 0..4)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_is_read_back(line in any::<String>(), output in output()) {
            let written = Snapshot { suite: line.clone(), entries: vec![entry(&line, output)] };
            let read = Snapshot::parse(&written.text()).unwrap();
            prop_assert_eq!(read.text(), written.text());
            prop_assert_eq!(&read.entries[0].inputs, &written.entries[0].inputs);
            prop_assert_eq!(read.entries[0].case.setup_key(), written.entries[0].case.setup_key());
        }

        #[test]
        fn different_output_is_written_differently(a in output(), b in output()) {
            prop_assert_eq!(entry("", a.clone()).text == entry("", b.clone()).text, a == b);
        }
    }
}
