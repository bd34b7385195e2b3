//! `sim` and `replay`: one trial.

use std::path::PathBuf;

use clap::Args;
use serde_json::Value;

use super::console::{Session, Status, print_notes, say, warn};
use super::flags::Flags;
use super::shown::Shown;
use super::watch::{WatchFlags, Watched};
use crate::analysis::{Analyst, Verdict};
use crate::base::error::{Result, refuse};
use crate::base::seed::Hex;
use crate::campaign::correction;
use crate::config::Mode;
use crate::report::check_line;
use crate::store::first_difference;
use crate::trial::Row;

#[derive(Args)]
pub struct Sim {
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    watch: WatchFlags,
}

impl Sim {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        self.watch.check()?;
        let plan = self.flags.plan(Mode::Sample, session)?;
        let seed = self.flags.seed.0;
        let cell = &plan.cells[0];
        if cell.mode != Mode::Sample {
            refuse!("--mode: `sim` runs one trial; use the `enumerate`, `explore` or `search` command");
        }
        let Some(Watched { trial, notes, uids }) = self.watch.run(cell, seed, None, &session.stop)? else {
            return Ok(Status::Holds);
        };
        let row = Row::of_trial(trial, None);
        let findings = Analyst::of_one_row(&plan, seed, &row);
        let shown = Shown { plan: &plan, cell, repetition: 0, seed, row: &row, notes: &notes, uids: &uids };
        if self.flags.json {
            let mut object = shown.as_json();
            object.insert("verdict".to_owned(), findings.verdict().to_string().into());
            say(Value::from(object))?;
        } else {
            say(shown.as_text())?;
        }
        // The description above has already said how the election ended.
        for check in findings.checks.iter().filter(|check| !check.kind.is_about_outcomes()) {
            if check.verdict == Verdict::Fail {
                warn(check_line(&plan, check).trim());
            }
        }
        Ok(findings.verdict().into())
    }
}

#[derive(Args)]
pub struct Replay {
    /// A result folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The row of runs.csv, from 1, not counting the header
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u64).range(1..))]
    row: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    watch: WatchFlags,
}

impl Replay {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        self.watch.check()?;
        let stored = session.lab.open_stored(&self.folder)?;
        print_notes(&stored.plan);
        let mut rows = stored.rows()?;
        // The search also stops at a row that cannot be read, to report its error.
        let wanted = rows.find(|row| row.as_ref().map_or(true, |row| row.number == self.row));
        let Some(kept) = wanted.transpose()? else {
            refuse!(
                "--row {}: the rows of {} are 1 to {}",
                self.row,
                stored.folder.path().display(),
                stored.manifest.rows
            );
        };
        let seed = kept.cell.seed(kept.repetition);
        let watched = self.watch.run(kept.cell, seed, kept.row.found.as_ref(), &session.stop)?;
        let Some(Watched { mut trial, notes, uids }) = watched else {
            return Ok(Status::Holds);
        };
        // One run cannot confirm what an exploration found of all the others; `verify` does that.
        trial.extremes.clone_from(&kept.row.trial.extremes);
        let fresh = Row { trial, ..kept.row.clone() };
        let (plan, cell, repetition) = (&*stored.plan, kept.cell, kept.repetition);
        let shown = Shown { plan, cell, repetition, seed, row: &fresh, notes: &notes, uids: &uids };
        say(if self.json { Value::from(shown.as_json()).to_string() } else { shown.as_text() })?;

        let (status, verdict) = if let Some(correction) = correction(cell.format, cell, &kept.row, &fresh) {
            (Status::Holds, format!("The row {} {correction}.", self.row))
        } else if let Some(difference) = first_difference(&stored.plan, kept.cell, &kept.row, &fresh) {
            let mut text = format!("Row {} differs: {difference}.", self.row);
            for revision in stored.revised().iter() {
                text += &format!(" {revision}.");
            }
            (Status::Fails, text)
        } else {
            let fingerprint = Hex(fresh.trial.fingerprint);
            let text = format!(
                "Row {} is confirmed: its fingerprint {fingerprint} and all its measures match.",
                self.row
            );
            (Status::Holds, text)
        };
        // With `--json`, standard output holds nothing but the object.
        if self.json {
            warn(verdict);
        } else {
            say(verdict)?;
        }
        Ok(status)
    }
}
