//! The loop that watches one run: it answers reads, takes in output and applies the limits.
//!
//! Most reads arrive as events, through the supervisor. Any other way of waiting for the terminal is found
//! by looking at the state of the program's threads. Timers only say when to look, never what was seen.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::meter::Meter;
use super::observed::{Activity, Served, Usage};
use super::running::{Running, thread_cpu};
use super::talk::Talk;
use super::workspace::Workspace;
use super::{Ready, Setup, Typist, ending, guess, scratch, system};
use crate::model::transcript::{Ending, Transcript};

/// The pause between looks starts at this, and doubles for as long as nothing happens.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
/// The longest pause, which is also how often the limits are checked.
const TICK: Duration = Duration::from_millis(8);
/// A longer gap between looks means that the harness was not running, which is not the program's fault.
const LONGEST_GAP: Duration = Duration::from_millis(100);
/// How long a program must be seen to have nothing to wait for.
const STUCK_FOR: Duration = Duration::from_millis(250);
/// The CPU time that other threads get for their output, while one thread is already reading.
const READ_AHEAD_GRACE: Duration = Duration::from_millis(400);
/// An event loop's timer that is longer than this is housekeeping, not a pause between turns.
const LONGEST_PAUSE_TIMER: Duration = Duration::from_secs(5);
/// A program that announces its reads, and is asleep this long, may be reading in another way.
const UNANNOUNCED_READ: Duration = Duration::from_secs(4);
/// A program that prints between its pauses, as a typewriter does, may be idle so many times as long.
const TRICKLE_FACTOR: u32 = 3;
/// So many times the wall limit without a read or a verdict means that the machine is overloaded.
const OVERLOAD_FACTOR: u32 = 12;

/// The transcript of one run, and the time that it is charged.
pub fn play(
    ready: &Ready,
    workspace: &Workspace,
    setup: &Setup,
    typist: Typist,
) -> Result<(Transcript, Duration)> {
    let files = ready.budget.files + scratch::size(&workspace.folder, u64::MAX);
    let running = Running::start(ready, workspace, setup)?;
    let counts_lines = ready.program.has_hooks && setup.entropy.is_some();
    let mut watch = Watch {
        ready,
        workspace,
        eager: running.started.supervisor.is_none(),
        running,
        talk: Talk::new(&workspace.terminal, &mut *typist, ready.budget.output, counts_lines),
        meter: Meter::new(ready.budget),
        files,
        cpu: Duration::ZERO,
        watching: Duration::ZERO,
        turn: Turn::default(),
        restless: false,
    };
    watch.talk.announced = ready.program.announces_reads.then_some(false);
    watch.talk.renews_limit = setup.renews_limits;
    let stopped = watch.until_over()?;
    watch.conclude(stopped)
}

struct Watch<'a> {
    ready: &'a Ready,
    workspace: &'a Workspace,
    running: Running<'a>,
    talk: Talk<'a>,
    meter: Meter,
    /// The most that the folder may hold.
    files: u64,
    cpu: Duration,
    /// The CPU time that the harness has spent looking at the program's threads.
    watching: Duration,
    turn: Turn,
    /// This program's reads are found by looking, so look often.
    eager: bool,
    /// It has a thread or a timer that never rests, so there is no use in waiting for that.
    restless: bool,
}

/// What has been seen since the last input.
#[derive(Default)]
struct Turn {
    number: usize,
    elapsed: Duration,
    idle: Duration,
    /// Idle time since the last output.
    silent: Duration,
    stuck: Duration,
    /// Idle time at which it was found to be in a loop of sleeps.
    dozing_since: Option<Duration>,
    /// CPU time at which one thread was found reading while another worked.
    reading_since: Option<Duration>,
    /// Idle time at which a line was last offered in vain.
    offered_at: Duration,
}

impl Watch<'_> {
    /// `None` if the program ended by itself.
    fn until_over(&mut self) -> Result<Option<Ending>> {
        let mut pause = if self.eager { SHORTEST_PAUSE } else { TICK };
        let (mut looked, mut metered) = (Instant::now(), Instant::now());
        loop {
            let printed = self.talk.printed();
            let (called, ended) = self.running.wait(pause);
            if ended {
                return Ok(None);
            }
            if called && let Some(supervisor) = &mut self.running.started.supervisor {
                match supervisor.serve(&mut self.talk, &self.workspace.folder)? {
                    Served::Done => {}
                    Served::LookSoon => self.eager = true,
                    Served::Stop => return Ok(Some(Ending::Waiting)),
                    Served::Dozing => _ = self.turn.dozing_since.get_or_insert(self.turn.idle),
                }
            }
            let now = Instant::now();
            let tick = now - metered >= TICK;
            if tick {
                metered = now;
                if let Some(ending) = self.measure() {
                    return Ok(Some(ending));
                }
            }
            let mut typed = false;
            if tick || !called {
                let gap = (now - std::mem::replace(&mut looked, now)).min(LONGEST_GAP);
                if let Some(ending) = self.look(gap, &mut typed)? {
                    return Ok(Some(ending));
                }
            }
            if self.talk.flooded() {
                return Ok(Some(Ending::TooMuchOutput));
            }
            if self.turn.number != self.talk.inputs() {
                self.turn = Turn { number: self.talk.inputs(), ..Turn::default() };
                if self.talk.renews_limit
                    && let Some(ending) = self.meter.renew(self.cpu)
                {
                    return Ok(Some(ending));
                }
            }
            let lively = typed || self.talk.printed() > printed;
            pause = match (called, self.eager) {
                (true, false) => TICK,
                (true, true) => SHORTEST_PAUSE,
                (false, _) if lively => SHORTEST_PAUSE,
                (false, _) => (pause * 3 / 2).min(TICK),
            };
        }
    }

    fn measure(&mut self) -> Option<Ending> {
        let usage = system::usage(self.running.started.pid);
        self.cpu = usage.cpu;
        let ending = self.meter.check(usage, self.talk.inputs() > 0);
        ending.or_else(|| self.wrote_too_much().then_some(Ending::FileTooLarge))
    }

    fn wrote_too_much(&self) -> bool {
        scratch::size(&self.workspace.folder, self.files) > self.files
    }

    fn activity(&self) -> Activity {
        let started = &self.running.started;
        let activity = self.ready.system.activity(started.pid, self.talk.terminal, self.ready.budget.wall);
        // A thread whose call is held looks asleep, but only waits for the harness.
        let held = started.supervisor.is_some() && self.running.wait(Duration::ZERO).0;
        if held && activity != Activity::BusyAndReading { Activity::Busy } else { activity }
    }

    /// Looks at what the program is doing, `gap` after the last look, and types if it waits for that.
    fn look(&mut self, gap: Duration, typed: &mut bool) -> Result<Option<Ending>> {
        // In this order: a thread that sleeps in a read after the queue was seen empty wants more, and
        // output that is there after all were seen asleep may have been holding one of them up.
        let unread = self.talk.has_unread();
        let before = thread_cpu();
        let activity = self.activity();
        self.watching += thread_cpu() - before;
        let spoke = self.talk.listen()?;
        let (turn, budget) = (&mut self.turn, &self.ready.budget);
        let busy = matches!(activity, Activity::Busy | Activity::BusyAndReading);
        let idle = if busy { Duration::ZERO } else { gap };
        turn.elapsed += gap;
        turn.idle += idle;
        turn.silent = if spoke { Duration::ZERO } else { turn.silent + idle };
        turn.stuck = if activity == Activity::Stuck && !spoke { turn.stuck + gap } else { Duration::ZERO };
        if !unread && !spoke && !self.talk.flooded() {
            if self.talk.announced == Some(true) || self.wants_input(activity) {
                (self.eager, *typed) = (true, true);
                if let Some(ending) = self.measure() {
                    return Ok(Some(ending));
                }
                let going_on = self.talk.type_due(self.talk.terminal.modes())?;
                return Ok((!going_on).then_some(Ending::Waiting));
            }
            if activity == Activity::Asleep
                && (self.talk.announced.is_none() || self.turn.silent > UNANNOUNCED_READ)
                && guess::is_due(self.turn.silent, self.turn.idle, self.turn.offered_at)
            {
                let (system, pid) = (&self.ready.system, self.running.started.pid);
                let terminal = self.talk.terminal;
                let busy = || system.activity(pid, terminal, budget.wall) == Activity::Busy;
                match guess::offer(&mut self.talk, &busy)? {
                    guess::Offer::Taken => *typed = true,
                    guess::Offer::Refused => self.turn.offered_at = self.turn.idle,
                    guess::Offer::Stop => return Ok(Some(Ending::Waiting)),
                }
            }
        }
        let turn = &self.turn;
        // A loop of sleeps gets as long as a busy loop does.
        let dozed_off = turn.dozing_since.is_some_and(|since| turn.idle - since > budget.cpu);
        if turn.stuck > STUCK_FOR
            || turn.silent > budget.wall
            || turn.idle > budget.wall * TRICKLE_FACTOR
            || dozed_off
        {
            return Ok(Some(Ending::Stalled));
        }
        if turn.elapsed > (budget.wall + budget.cpu) * OVERLOAD_FACTOR {
            bail!(
                "this machine is too busy to give the program its CPU time; try again, or with fewer --jobs"
            );
        }
        Ok(None)
    }

    fn wants_input(&mut self, activity: Activity) -> bool {
        let waited_enough = match activity {
            Activity::Reading => return true,
            Activity::ReadingOrTimer(timer) if timer > LONGEST_PAUSE_TIMER => return true,
            Activity::ReadingOrTimer(timer) => self.turn.silent > timer + Duration::from_secs(1),
            Activity::BusyAndReading => {
                let grace = READ_AHEAD_GRACE.min(self.ready.budget.cpu / 2);
                self.cpu > *self.turn.reading_since.get_or_insert(self.cpu) + grace
            }
            _ => return false,
        };
        self.restless |= waited_enough;
        self.restless
    }

    fn conclude(mut self, stopped: Option<Ending>) -> Result<(Transcript, Duration)> {
        if self.ready.program.has_hooks && matches!(stopped, Some(Ending::OutOfTime | Ending::Stalled)) {
            self.running.ask_to_flush();
        }
        let (own_ending, usage) = self.running.end();
        // The meter has seen the time as it passed, with the allowance for starting up.
        let (cpu, usage) = (usage.cpu.max(self.cpu), Usage { cpu: Duration::ZERO, ..usage });
        // After a stop at a read, all that came before the read is in already.
        if stopped != Some(Ending::Waiting) {
            self.talk.listen()?;
        }
        let ending = match stopped {
            Some(ending) if ending != Ending::Waiting => ending,
            _ if self.talk.flooded() => Ending::TooMuchOutput,
            _ if self.wrote_too_much() => Ending::FileTooLarge,
            _ => (self.meter.check(usage, true).or(stopped))
                .unwrap_or_else(|| ending::interpret(own_ending, self.ready.access.is_script)),
        };
        // Which of its two limits a loop that prints meets first is the machine's doing.
        let is_flood = ending == Ending::OutOfTime && self.talk.is_gushing();
        let transcript = self.talk.finish(if is_flood { Ending::TooMuchOutput } else { ending });
        ending::blame_machine(&transcript, self.ready, self.workspace)?;
        // A crowd of processes costs more to watch than to run, and a hang costs as long as it is waited for.
        let waited = if ending == Ending::Stalled { self.turn.idle } else { Duration::ZERO };
        Ok((transcript, cpu + self.watching + waited))
    }
}
