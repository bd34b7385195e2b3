//! `run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::Args;
use indicatif::HumanDuration;
use itertools::Itertools;

use super::console::{Session, Status, print_notes, say};
use super::processes::Spread;
use super::progress_bar::ProgressBar;
use crate::base::error::{At, Result, refuse};
use crate::base::number::significant;
use crate::base::seed::Hex;
use crate::base::text::counted;
use crate::campaign::{Finished, Forecast};
use crate::library::{Experiment, Results, RunOptions};
use crate::plan::{Plan, Shard};

/// The flags that `run` and `slurm` share.
#[derive(Args)]
pub struct Destination {
    /// Each result goes into OUT/<file stem>/
    #[arg(long, default_value = "results")]
    pub out: PathBuf,
    /// Use this seed in place of the file's
    #[arg(long)]
    pub seed: Option<Hex>,
    /// Write no charts and no report
    #[arg(long)]
    pub no_plots: bool,
    /// Discard partial work, and rows that this experiment would not produce again
    #[arg(long)]
    pub force: bool,
    /// The memory that trials may use together, such as 8GB [default: what is free]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<ByteSize>,
}

impl Destination {
    /// Reads an experiment file, and prints its notes.
    pub fn load(&self, path: &Path, session: &Session) -> Result<Experiment> {
        let experiment = session.lab.load_with_seed(path, self.seed.map(|seed| seed.0))?;
        print_notes(&experiment.plan);
        Ok(experiment)
    }
}

#[derive(Args)]
pub struct Run {
    /// Experiment files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// Count the cells and trials, estimate time, memory and disk, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Simulate only the trials that the folder lacks
    #[arg(long)]
    resume: bool,
    /// Do share I of N, from 1, into a subfolder; `merge` joins them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Run {
    /// Every file is checked, and every folder taken, before the first trial.
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let files = experiment_files(&self.paths)?;
        if self.dry_run {
            return self.forecast(&files, session);
        }
        let mut experiments = Vec::new();
        for path in &files {
            experiments.push(self.destination.load(path, session)?);
        }
        let mut runs = Vec::new();
        let mut spread_runs = Vec::new();
        for (file, experiment) in files.iter().zip(&experiments) {
            if self.shard.is_none()
                && let Some(spread) = Spread::of(&experiment.plan, &self.destination, self.resume)
            {
                spread_runs.push((spread, file, &experiment.plan));
                continue;
            }
            let (bar, options) = ProgressBar::attach(experiment.name(), self.options(session));
            runs.push((bar, experiment.prepare(&self.destination.out, &options, self.shard)?));
        }
        let mut status = Status::Holds;
        for (bar, run) in runs {
            let finished = run.run()?;
            drop(bar);
            status = status.max(self.report(finished, session)?);
        }
        for (spread, file, plan) in spread_runs {
            let results = spread.run(file, plan, &self.destination, session, &self.options(session))?;
            say(results.describe(&session.program))?;
            status = status.max(results.verdict().into());
        }
        Ok(status)
    }

    fn options(&self, session: &Session) -> RunOptions {
        let to = &self.destination;
        let options = session.options().charts(!to.no_plots).resume(self.resume).force(to.force);
        match to.memory {
            Some(size) => options.memory(size.as_u64()),
            None => options,
        }
    }

    fn report(&self, finished: Finished, session: &Session) -> Result<Status> {
        let Finished { stored, simulated, met_other_code, updates, findings } = finished;
        let plan = Arc::clone(&stored.plan);
        let Some(findings) = findings else {
            let (name, folder) = (&plan.experiment.name, stored.folder.path().display());
            say(format_args!("{name}: simulated {} into {folder}", counted(simulated, "trial")))?;
            return Ok(Status::Holds);
        };
        let results = Results::new(stored, findings);
        let mut text = results.describe(&session.program);
        if plan.skipped > 0 {
            text += &format!("  Skipped {} with k > n.\n", counted(plan.skipped, "cell"));
        }
        if self.resume {
            let reused = plan.trials() - simulated;
            text += &format!("  Simulated {}, and reused {reused}.\n", counted(simulated, "trial"));
            if met_other_code {
                text += "  No row was reused of an algorithm whose code has changed, or was not recorded.\n";
            }
        }
        if updates.simulated > 0 {
            text += &format!(
                "  Of the reused rows, {} had to be simulated again for this release.\n",
                updates.simulated
            );
        }
        if updates.corrected > 0 {
            text += &format!("  Corrected {} of an earlier release.\n", counted(updates.corrected, "row"));
        }
        say(text)?;
        Ok(results.verdict().into())
    }

    fn forecast(&self, files: &[PathBuf], session: &Session) -> Result<Status> {
        for path in files {
            let began = Instant::now();
            let plan = self.destination.load(path, session)?.plan;
            let forecast = Forecast::of(&plan, self.shard, !self.destination.no_plots, began.elapsed());
            say(describe(&plan, &forecast))?;
        }
        Ok(Status::Holds)
    }
}

/// The files that `paths` name, each once. A folder stands for its `.toml` files.
fn experiment_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(experiment_files_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    let files = files.into_iter().unique().collect_vec();
    // Some file systems ignore letter case.
    let result_folder = |file: &&PathBuf| file.file_stem().map(|stem| stem.to_ascii_lowercase());
    if let Some(file) = files.iter().duplicates_by(result_folder).next() {
        refuse!(
            "{}: another file has the same name, and both would go into one result folder",
            file.display()
        );
    }
    Ok(files)
}

fn experiment_files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).at_path(folder)? {
        let entry = entry.at_path(folder)?;
        let file = entry.path();
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        let is_toml = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        if file.is_file() && is_toml && !is_hidden {
            files.push(file);
        }
    }
    if files.is_empty() {
        refuse!("{}: this folder has no .toml file", folder.display());
    }
    files.sort();
    Ok(files)
}

fn describe(plan: &Plan, forecast: &Forecast) -> String {
    let time = match forecast.seconds {
        None => "unknown".to_owned(),
        Some(seconds) if seconds < 100.0 => format!("{} seconds", significant(seconds.max(0.01), 1)),
        Some(seconds) => HumanDuration(Duration::from_secs(seconds.min(1e15) as u64)).to_string(),
    };
    format!(
        "{}: {} cells, {} trials, {} skipped cells (k > n)\n  Estimated time: {time} on {}; memory: {} for the largest trial; disk: {}",
        plan.experiment.name,
        forecast.cells,
        forecast.trials,
        plan.skipped,
        counted(rayon::current_num_threads() as u64, "thread"),
        ByteSize(forecast.memory),
        ByteSize(forecast.disk),
    )
}
