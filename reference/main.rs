//! Plays a reference game on the terminal.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command};
use reference::{Flag, Game};

/// No valid line comes near this; the rest of a longer one is read and dropped.
const LONGEST_LINE: u64 = 1 << 16;

fn main() -> ExitCode {
    let games = Game::NAMES.iter().map(|&name| {
        Command::new(name).about(format!("Plays {name}")).args(Game::flags(name).iter().map(argument))
    });
    let matches = Command::new("reference")
        .about("Plays a reference game. Flags pick a reading of the handout, or a beginner's mistake.")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(games)
        .get_matches();
    let Some((name, given)) = matches.subcommand() else { return ExitCode::from(2) };
    let (problem, status) = match game(name, given).map(|game| play(&game)) {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => (error.to_string(), 1),
        Err(problem) => (problem, 2),
    };
    // With standard error closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "\nreference: {problem}");
    ExitCode::from(status)
}

fn argument(flag: &Flag) -> Arg {
    let heading = if flag.is_reading { "Readings" } else { "Mistakes" };
    let argument = Arg::new(flag.name).long(flag.name).help(flag.help).help_heading(heading);
    if flag.takes_number {
        argument.value_name("N").allow_negative_numbers(true)
    } else {
        argument.action(ArgAction::SetTrue)
    }
}

fn game(name: &str, given: &ArgMatches) -> Result<Game, String> {
    let spelled = |flag: &Flag| match flag.takes_number {
        true => given.get_one::<String>(flag.name).map(|number| format!("{}={number}", flag.name)),
        false => given.get_flag(flag.name).then(|| flag.name.to_owned()),
    };
    let flags: Vec<String> = Game::flags(name).iter().filter_map(spelled).collect();
    Game::new(name, &flags.iter().map(String::as_str).collect::<Vec<_>>())
}

fn play(game: &Game) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    let mut events = Vec::new();
    let mut session = game.start(&mut events);
    loop {
        let text: String = events.drain(..).map(|event| event.to_string()).collect();
        let written = output.write_all(text.as_bytes()).and_then(|()| output.flush());
        written.map_err(|error| io::Error::other(format!("cannot write the output: {error}")))?;
        if session.is_over() {
            return Ok(());
        }
        session.feed(&read_line(&mut input)?, &mut events);
    }
}

fn read_line(input: &mut impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    match input.take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 {
        0 => return Err(io::Error::other("the input ended before the game did")),
        LONGEST_LINE if !line.ends_with(b"\n") => drop(input.skip_until(b'\n')?),
        _ => {}
    }
    Ok(String::from_utf8_lossy(&line).trim_end_matches(['\n', '\r']).to_owned())
}
