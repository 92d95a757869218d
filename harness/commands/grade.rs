//! `harness grade`: from a class's download to its gradebook.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Outcome, output};
use crate::class::archive::download::Download;
use crate::class::batch::{Batch, Done, State};
use crate::class::count;
use crate::class::decisions::{Decisions, Undecided};
use crate::class::folder::{Folder, GRADEBOOK, SOURCES, UPLOAD};
use crate::class::gradebook::Gradebook;
use crate::class::layout::{self, Layout, Roster};
use crate::class::pages::{Outputs, summary};
use crate::class::results::{self, Results};
use crate::class::saved::{self, Earlier, GradebookFlags, Saved};
use crate::class::time::Moment;
use crate::class::unpack::Unpacker;
use crate::grading::{self, Judge, Options};
use crate::parallel;
use crate::sandbox::{Runner, SandboxArgs};
use crate::submission::Target;
use crate::suite::Suite;

const AFTER_HELP: &str = "\
Examples:
  harness grade submissions.zip --suite gehntoo --out lab1
  harness grade submissions.zip --suite gehntoo --out lab1 --gradebook export.csv --column 'Lab 1'

Then settle what is open with `harness review lab1`, and upload lab1/upload.csv.
Run the same command again to regrade. Only what has changed is graded again.

Exit status: 0 if nothing waits for you, 1 if something does, 2 if the harness could not do its job.";

/// Grades a whole class, from a download or a folder
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// A Canvas, Moodle, Blackboard, Brightspace, Sakai or Gradescope download, zipped or not, or a folder
    /// with a file or a folder for each student
    submissions: PathBuf,
    /// A built-in suite, or the folder or file of another
    #[arg(long, value_name = "NAME|PATH")]
    suite: String,
    /// The folder for the results. Give the same one again to go on, or to regrade
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Your Canvas, Blackboard or Brightspace gradebook, or Moodle worksheet. The grades go to DIR/upload.csv
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column, by title or number, where it has several assignments
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// Count undecided points in the gradebook, instead of leaving those students blank
    #[arg(long, value_name = "AS", requires = "gradebook")]
    undecided: Option<Undecided>,
    /// Mark Blackboard, Brightspace or Gradescope work after this time as late, as in 2025-03-14T23:59-05:00
    #[arg(long, value_name = "TIME", value_parser = Moment::parse)]
    due: Option<Moment>,
    /// Grade into DIR even though it holds the results of other students, and drop those
    #[arg(long)]
    replace: bool,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    sandbox: SandboxArgs,
}

pub fn execute(args: Args) -> Result<Outcome> {
    let suite = Suite::open(&args.suite)?;
    let gradebook = args.gradebook.as_deref().map(|path| args.read_gradebook(path, &suite)).transpose()?;
    args.check_paths()?;
    let (out, blank) = (Folder::open(&args.out)?, saved::blank(&suite));
    // A slip in this file should show now, and not after the whole class is graded.
    let (decisions, earlier) =
        (Decisions::parse(&out, &Decisions::text(&out)?, &blank)?, Earlier::read(&out)?);
    decisions.check_suite(&suite.name, earlier.as_ref().map(|earlier| earlier.suite.as_str()))?;

    let own = [&args.submissions, &args.out].into_iter().chain(&args.gradebook).chain(&suite.folders);
    let secret: Vec<_> = own.filter_map(|path| path.canonicalize().ok()).collect();
    let runner = Runner::new(&args.sandbox, &secret)?;
    let download = Download::open(&args.submissions, &secret, || runner.scratch())?;
    let roster = args.roster(&download, gradebook.as_ref().map(|(gradebook, _)| gradebook))?;
    earlier.filter(|_| !args.replace).map(|earlier| earlier.check_same_class(&roster)).transpose()?;
    out.claim_sources()?;

    let grader = format!("{} {} {:?}", results::this_harness()?, suite.fingerprint(), args.sandbox);
    // One for the whole class, so that the reference is built and played once.
    let options = Options { jobs: 1, ..Options::default() };
    // A broken suite is refused here, and not blamed on each student. One that graded this folder is sound.
    let before = Saved::read(&out).ok().map(|saved| (saved.grader, saved.blank));
    if before.as_ref().is_none_or(|(earlier, _)| *earlier != grader) {
        Judge::new(&suite, &runner, &options).key()?;
    }
    let batch = Batch {
        unpacker: Unpacker { download: &download, layout: roster.layout, prefer: &suite.build.prefer },
        results: &Results { folder: &out, grader: &grader },
        decisions: &decisions,
        runner: &runner,
        grade: &|folder, main| {
            let target = Target { path: folder.into(), main: main.map(String::from), ..Target::default() };
            grading::grade(&suite, &target, &runner, &options)
        },
        jobs: parallel::jobs(args.jobs),
    };
    let done = with_progress(&batch, &roster)?;
    let failed = done.iter().filter(|done| matches!(done.state, State::Failed(_))).count();

    let has_statuses = roster.layout == Layout::Moodle && gradebook.is_some();
    let knows_lateness = args.due.is_some() || roster.layout == Layout::Canvas || has_statuses;
    gradebook.as_ref().map(|(_, bytes)| out.write(saved::GRADEBOOK, bytes)).transpose()?;
    let gradebook = gradebook.map(|_| GradebookFlags { column: args.column, undecided: args.undecided });
    let Roster { layout, handins, strays } = roster;
    let submissions = handins.into_iter().zip(done).collect();
    let mut warnings: Vec<_> =
        strays.iter().map(|it| format!("{it} is in the download, and is no student's.")).collect();
    warnings.extend(before.iter().flat_map(|(_, before)| decisions.with_another_maximum(before, &blank)));
    let saved = Saved { blank, grader, layout, submissions, warnings, knows_lateness, gradebook };
    saved.write(&out)?;
    let outputs = Outputs::write(&out, saved, &Decisions::text(&out)?)?;
    outputs.finish_grading(&out)?;
    // The files are the result, so a summary that can't be printed loses nothing.
    let _ = output::print(&summary::render(&outputs.class, &out));
    match failed {
        0 if outputs.class.is_settled() => Ok(Outcome::Clean),
        0 => Ok(Outcome::Findings),
        failed => bail!(
            "the harness failed on {}, as the review list says. The same command tries again",
            count(failed, "submission")
        ),
    }
}

impl Args {
    /// Reads and checks the file, so that a wrong one is refused before any grading.
    fn read_gradebook(&self, path: &Path, suite: &Suite) -> Result<(Gradebook, Vec<u8>)> {
        let read =
            |bytes: Vec<u8>| Ok((Gradebook::read(&bytes, self.column.as_deref(), &suite.name)?, bytes));
        let gradebook: Result<_> = std::fs::read(path).map_err(Into::into).and_then(read);
        gradebook.with_context(|| format!("cannot use the gradebook {}", path.display()))
    }

    fn check_paths(&self) -> Result<()> {
        let submissions = match self.submissions.canonicalize() {
            Ok(path) => path,
            Err(error) => bail!("cannot open {}: {error}", self.submissions.display()),
        };
        let Ok(out) = self.out.canonicalize() else { return Ok(()) };
        if submissions == out || submissions.starts_with(out.join(SOURCES)) {
            bail!("--out is the folder of the submissions. Give the results a folder of their own");
        }
        let gradebook = self.gradebook.as_ref().and_then(|path| path.canonicalize().ok());
        if gradebook.is_some_and(|path| [GRADEBOOK, UPLOAD].iter().any(|name| path == out.join(name))) {
            bail!(
                "--gradebook is the file that the harness writes. Give the one that you downloaded, from another place"
            );
        }
        Ok(())
    }

    fn roster(&self, download: &Download, gradebook: Option<&Gradebook>) -> Result<Roster> {
        let mut roster = layout::recognise(download);
        let shown = crate::model::visible::visible(self.submissions.as_os_str().as_encoded_bytes());
        if roster.handins.is_empty() {
            bail!(
                "{shown} holds no submissions. Give the class's download, or a folder with one for each student"
            );
        }
        self.due.map(|due| roster.mark_late(due)).transpose()?;
        gradebook.inspect(|gradebook| gradebook.add_statuses(&mut roster));
        let students = count(roster.students().count(), "student");
        output::tell(&format!("Read {shown} as {}: {students}.", roster.layout.describe()));
        Ok(roster)
    }
}

fn with_progress(batch: &Batch, roster: &Roster) -> Result<Vec<Done>> {
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(roster.handins.len() as u64).with_style(style);
    bar.tick();
    let done = batch.run(&roster.handins, &|| bar.inc(1));
    bar.finish_and_clear();
    let done = done?;
    let [graded, unchanged] =
        [State::Graded, State::Unchanged].map(|state| done.iter().filter(|done| done.state == state).count());
    let others = done.len() - graded - unchanged;
    output::tell(&format!("{graded} graded, {unchanged} unchanged, {others} could not be graded."));
    Ok(done)
}
