//! `run`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;
use indicatif::HumanDuration;
use itertools::Itertools;

use super::console::{Session, Status, say, warn};
use crate::base::error::{At, Result, refuse};
use crate::base::number::significant;
use crate::base::seed::Hex;
use crate::base::text::counted;
use crate::campaign::{Campaign, Options};
use crate::config::{Experiment, Mode};
use crate::plan::{Cell, Cost, Networks, Plan, Shard, Strictness};
use crate::report;
use crate::store::parameter_fields;

/// What a row takes after its parameters; what a cell's summary and checks take; and a chart.
const ROW_BYTES: u64 = 90;
const CELL_BYTES: u64 = 3000;
const CHART_BYTES: u64 = 200_000;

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
}

impl Destination {
    pub fn plan(&self, path: &Path, session: &Session) -> Result<Plan> {
        let mut experiment = Experiment::read(path, &session.catalogue)?;
        experiment.seed = self.seed.map_or(experiment.seed, |seed| seed.0);
        let plan = Plan::new(experiment, Networks::default(), Strictness::Refuse)?;
        plan.notes.iter().for_each(|note| warn(format_args!("note: {note}")));
        Ok(plan)
    }
}

#[derive(Args)]
pub struct Run {
    /// Experiment files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// Count the cells and trials, estimate time, memory and disk, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Simulate only the trials that the folder lacks
    #[arg(long)]
    resume: bool,
    /// Do share I of N, from 1, into a subfolder; `merge` joins them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// The memory that trials may use together, such as 8GB [default: what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
}

impl Run {
    /// Every file is checked, and every folder taken, before the first trial.
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let (to, files) = (&self.destination, self.files()?);
        let plans: Vec<Plan> = files.iter().map(|path| to.plan(path, session)).collect::<Result<_>>()?;
        if self.dry_run {
            return plans.iter().try_for_each(|plan| say(self.forecast(plan))).map(|()| Status::Holds);
        }
        let costs: Vec<_> = plans.iter().map(Campaign::check).collect::<Result<_>>()?;
        let (memory, extras) = (self.memory.map(|size| size.0), session.extras(!to.no_plots));
        let options = Options { resume: self.resume, force: to.force, shard: self.shard, memory, extras };
        let prepare = |(plan, costs)| Campaign::prepare(plan, costs, &to.out, &options, &session.catalogue);
        let campaigns: Vec<Campaign<'_>> = plans.iter().zip(costs).map(prepare).collect::<Result<_>>()?;

        let mut status = Status::Holds;
        for (plan, campaign) in plans.iter().zip(campaigns) {
            let ((simulated, findings), folder) = (campaign.run()?, campaign.folder.path());
            report::write_index(&to.out)?;
            let Some(findings) = findings else {
                say(format_args!(
                    "{}: simulated {} into {}",
                    plan.experiment.name,
                    counted(simulated, "trial"),
                    folder.display()
                ))?;
                continue;
            };
            let mut text = report::verdict_text(plan, &findings, folder, &session.program);
            text.extend(
                (plan.skipped > 0)
                    .then(|| format!("  Skipped {} with k > n.\n", counted(plan.skipped, "cell"))),
            );
            text.extend(self.resume.then(|| {
                format!(
                    "  Simulated {}, and reused {}.\n",
                    counted(simulated, "trial"),
                    plan.trials() - simulated
                )
            }));
            say(text)?;
            status = status.max(findings.verdict().into());
        }
        Ok(status)
    }

    fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.paths {
            if !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            let entries: Vec<_> = std::fs::read_dir(path)
                .at_path(path)?
                .map_ok(|entry| entry.path())
                .try_collect()
                .at_path(path)?;
            let is_hidden =
                |file: &Path| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
            let is_experiment = |file: &PathBuf| {
                file.is_file()
                    && !is_hidden(file)
                    && file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
            };
            let before = files.len();
            files.extend(entries.into_iter().filter(is_experiment).sorted());
            if files.len() == before {
                refuse!("{}: this folder has no .toml file", path.display());
            }
        }
        let files = files.into_iter().unique().collect_vec();
        match files.iter().duplicates_by(|file| file.file_stem().map(|stem| stem.to_ascii_lowercase())).next()
        {
            Some(file) => refuse!(
                "{}: another file has the same name, and both would go into one result folder",
                file.display()
            ),
            None => Ok(files),
        }
    }

    fn forecast(&self, plan: &Plan) -> String {
        let share = self.shard.map_or_else(|| plan.whole(), |shard| shard.share(&plan.cells));
        let cells = plan
            .cells
            .iter()
            .zip(share)
            .map(|(cell, range)| (cell, Cost::of(cell), range.end - range.start))
            .filter(|cell| cell.2 > 0)
            .collect_vec();
        let (threads, trials) = (rayon::current_num_threads(), cells.iter().map(|cell| cell.2).sum::<u64>());
        let seconds =
            cells.iter().map(|(_, cost, trials)| cost.seconds * *trials as f64).sum::<f64>() / threads as f64;
        let longest = cells
            .iter()
            .filter(|cell| cell.0.mode != Mode::Enumerate)
            .map(|cell| cell.1.seconds)
            .fold(seconds, f64::max);
        let time = if longest < 10.0 {
            format!("{} seconds", significant(longest.max(0.01), 1))
        } else {
            HumanDuration(Duration::from_secs(longest.min(1e15) as u64)).to_string()
        };
        let memory = cells.iter().map(|cell| cell.1.bytes).max().unwrap_or(0);
        let row_bytes = |cell: &Cell| {
            (ROW_BYTES + parameter_fields(plan, cell).join(",").len() as u64)
                * u64::from(1 + cell.setting.faults.crash.count())
        };
        let rows = cells
            .iter()
            .map(|(cell, _, trials)| row_bytes(cell).saturating_mul(*trials))
            .fold(0, u64::saturating_add);
        let disk = rows.saturating_add(
            CELL_BYTES * cells.len() as u64
                + if self.destination.no_plots { 0 } else { CHART_BYTES * plan.charts.len() as u64 },
        );
        format!(
            "{}: {} cells, {} trials, {} skipped cells (k > n)\n  Estimated time: {time} on {}; memory: {} for the largest trial; disk: {}",
            plan.experiment.name,
            cells.len(),
            trials,
            plan.skipped,
            counted(threads as u64, "thread"),
            ByteSize(memory),
            ByteSize(disk),
        )
    }
}
