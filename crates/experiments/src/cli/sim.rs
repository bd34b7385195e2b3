//! `sim` and `replay`: one trial.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use ringleader_algorithms::internal::{Outage, Outcome, Split, TrialNotes, TrialResult};
use ringleader_sim_core::Uid;
use serde_json::{Map, Value};

use super::console::{Session, Status, print_notes, say, warn};
use super::flags::Flags;
use super::watch::{WatchFlags, Watched};
use crate::analysis::{Analyst, CheckKind, Verdict};
use crate::base::error::{Result, refuse};
use crate::base::seed::Hex;
use crate::base::text::{counted, shortened};
use crate::campaign::{describe_correction, is_correction};
use crate::config::{Key, Mode};
use crate::graph::Node;
use crate::plan::{Cell, OUTAGE_TIME, Plan};
use crate::report::{check_line, spent_budget};
use crate::store::{Field, first_difference, named_fields};
use crate::trial::Row;

const MOST_UIDS_SHOWN: usize = 32;
const MOST_UIDS_IN_JSON: usize = 100_000;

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
        let row = Row { trial, found: None, frequencies: Vec::new() };
        say(describe(&plan, cell, 0, seed, &row, (&notes, &uids), self.flags.json))?;

        // Outside the assumptions, which draws a warning, a failure is a result.
        let findings = Analyst::of_one_row(&plan, seed, &row);
        let mut status = Status::Holds;
        for check in &findings.checks {
            if check.verdict == Verdict::Fail && !cell.excuses(row.trial.outcome) {
                status = Status::Fails;
                // The description above has already said how the election ended.
                if check.kind != CheckKind::Election {
                    warn(check_line(&plan, check).trim());
                }
            }
        }
        Ok(status)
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
        say(describe(&stored.plan, kept.cell, kept.repetition, seed, &fresh, (&notes, &uids), self.json))?;

        let (status, verdict) = if is_correction(stored.plan.experiment.format, kept.cell, &kept.row, &fresh)
        {
            (Status::Holds, format!("The {}.", describe_correction(self.row, &kept.row, &fresh)))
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

/// The parameter columns of a cell, typed as JSON.
pub fn parameters(plan: &Plan, cell: &Cell) -> Map<String, Value> {
    let typed = |text: &str| {
        if text.is_empty() { Value::Null } else { serde_json::from_str(text).unwrap_or_else(|_| text.into()) }
    };
    let mut object = Map::new();
    object.insert("sweep".to_owned(), plan.sweep_name(cell).into());
    for &key in &plan.keys {
        object.insert(key.name().to_owned(), typed(cell.value(key)));
    }
    object
}

/// A trial with its parameters and measures, as text or as one JSON object.
fn describe(
    plan: &Plan,
    cell: &Cell,
    repetition: u64,
    seed: u64,
    row: &Row,
    (notes, uids): (&TrialNotes, &[Uid]),
    json: bool,
) -> String {
    let fields = named_fields(plan, cell, repetition, seed, row);
    if json {
        let mut object = parameters(plan, cell);
        for (name, field) in fields {
            let value = match field {
                Field::Text(text) if text.is_empty() => Value::Null,
                Field::Text(text) => text.into(),
                Field::Number(number) => number.into(),
            };
            object.insert(name.to_owned(), value);
        }
        let uids = (uids.len() <= MOST_UIDS_IN_JSON).then(|| uids.iter().map(|uid| uid.get()).collect_vec());
        object.insert("uids_by_node".to_owned(), uids.into());
        object.extend(notes.panic.clone().map(|message| ("panic".to_owned(), message.into())));
        return Value::from(object).to_string();
    }
    let is_set = |&key: &Key| cell.curve_value(key) != key.default() && !cell.curve_value(key).is_empty();
    let mut text = cell.describe(Key::ALL.iter().copied().filter(is_set)) + "\n";
    for (name, field) in &fields {
        if *name != "repetition" && !field.to_string().is_empty() {
            text += &format!("  {name:<22} {field}\n");
        }
    }
    if uids.len() <= MOST_UIDS_SHOWN {
        text += &format!("The uids, from node 0, are {}.\n", uids.iter().join(", "));
        text += &describe_names(cell, uids);
    }
    text += &describe_crashes(plan, cell, &row.trial, notes);
    text += &describe_outages(&row.trial);
    if row.trial.outcome == Outcome::EventLimit {
        text += &format!("{}\n", spent_budget(cell, notes.hit_pending_limit));
    }
    if row.trial.outcome == Outcome::BadPort {
        text += "A node sent on a port that it lacks, or twice on one port in a round. Each node numbers its own ports from 0, and on a one-way ring it has only that one.\n";
    }
    if let Some(message) = &notes.panic {
        text += &format!("It panicked: {message}\n");
    }
    text
}

/// A sentence that says which uid goes with which name in the graph file, if that names its nodes.
fn describe_names(cell: &Cell, uids: &[Uid]) -> String {
    if cell.nodes.iter().enumerate().all(|(index, node)| node.name() == index.to_string()) {
        return String::new();
    }
    let named = |(node, uid): (&Node, &Uid)| format!("{} (uid {uid})", shortened(node.name(), 40));
    format!("In the file, these nodes are {}.\n", cell.nodes.iter().zip(uids).map(named).join(", "))
}

/// A sentence for each crash, and one for the time that they cost together.
fn describe_crashes(plan: &Plan, cell: &Cell, trial: &TrialResult, notes: &TrialNotes) -> String {
    let mut text = String::new();
    let Some(recovery) = &trial.recovery else { return text };
    for (place, failover) in recovery.failovers.iter().enumerate() {
        let split = notes.splits.iter().find(|split| split.failovers.contains(&place));
        let ending = match (failover.time_without_leader, failover.new_leader, split) {
            (Some(ticks), _, Some(Split { leaders, .. })) => {
                format!(
                    "{} later the survivors were in {} parts, led by {}",
                    counted(ticks, "tick"),
                    leaders.len(),
                    listed(leaders)
                )
            }
            (Some(ticks), Some(leader), None) => {
                format!("{} later the survivors agreed on {leader}", counted(ticks, "tick"))
            }
            _ => "the survivors never agreed".to_owned(),
        };
        text += &format!(
            "Node {} (uid {}) crashed at tick {}; {ending}.\n",
            failover.node, failover.uid, failover.tick
        );
    }
    let mut measures = Vec::new();
    plan.columns.read(cell, trial, &mut measures);
    let outage_time = plan.columns.position(OUTAGE_TIME).and_then(|column| measures[column]);
    if let Some(ticks) = outage_time.filter(|_| recovery.failovers.len() > 1) {
        text += &format!("In all, there was no agreed leader for {}.\n", counted(ticks, "tick"));
    }
    text
}

/// A sentence for each of the first outages of a standing algorithm.
fn describe_outages(trial: &TrialResult) -> String {
    const MOST: usize = 10;
    let outages = trial.leadership.as_ref().map_or(&[][..], |leadership| &leadership.outages);
    let mut text = String::new();
    for &Outage { start, end, new_leader } in outages.iter().take(MOST) {
        let ending = new_leader.map_or("the trial ended".to_owned(), |leader| format!("uid {leader} led"));
        text += &format!("From tick {start} there was no working leader, until {ending} at tick {end}.\n");
    }
    if outages.len() > MOST {
        text += &format!("In all, there were {}.\n", counted(outages.len() as u64, "outage"));
    }
    text
}

/// "2, 5 and 9". A long list is cut short.
fn listed(uids: &[Uid]) -> String {
    const MOST: usize = 10;
    if uids.len() > MOST {
        return format!("{} and {} more", uids[..MOST].iter().join(", "), uids.len() - MOST);
    }
    match uids {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => format!("{} and {last}", others.iter().join(", ")),
    }
}
