//! What `enumerate`, `explore` and `search` share: one row, judged, and the ways to print it.

use ringleader_algorithms::Initiators;
use ringleader_algorithms::internal::{Arrangement, Instance, Outcome};
use serde_json::{Value, json};

use super::console::{Session, Status, say};
use super::flags::Flags;
use super::json::{conclusion, parameters};
use super::watch::WatchFlags;
use crate::analysis::{Analyst, Findings, Verdict};
use crate::base::error::Result;
use crate::base::seed::Hex;
use crate::config::Key;
use crate::plan::{Cell, Plan};
use crate::report::{check_line, finding_line, story};
use crate::trial::schedules::Election;
use crate::trial::{Row, Worker};

/// The one row of a cell that the flags describe, judged.
pub struct Inquiry<'a> {
    flags: &'a Flags,
    session: &'a Session,
    plan: &'a Plan,
    pub row: Row,
    pub findings: Findings,
}

/// A run that shows something, as text and as JSON.
pub struct Witness {
    pub text: String,
    pub json: Value,
    /// What it runs in, and on. A failure that was shrunk has a cell of its own.
    cell: Cell,
    found: Arrangement,
}

impl<'a> Inquiry<'a> {
    pub fn new(flags: &'a Flags, session: &'a Session, plan: &'a Plan, row: Row) -> Self {
        let findings = Analyst::of_one_row(plan, flags.seed.0, &row);
        Self { flags, session, plan, row, findings }
    }

    pub fn cell(&self) -> &'a Cell {
        &self.plan.cells[0]
    }

    pub fn subject(&self) -> String {
        self.cell().describe([Key::Algorithm, Key::Topology, Key::N, Key::K])
    }

    /// The command that runs the trial on this arrangement.
    pub fn command(&self, arrangement: &Arrangement) -> String {
        self.command_in(self.cell(), arrangement)
    }

    fn command_in(&self, cell: &Cell, arrangement: &Arrangement) -> String {
        format!("{} sim {}", self.session.program, cell.sim_flags(self.flags.seed.0, Some(arrangement), true))
    }

    /// An arrangement as JSON, with its result and the command that repeats it.
    pub fn witness(&self, arrangement: &Arrangement, outcome: Outcome, election_messages: u64) -> Value {
        self.witness_in(self.cell(), arrangement, outcome, election_messages)
    }

    fn witness_in(
        &self,
        cell: &Cell,
        arrangement: &Arrangement,
        outcome: Outcome,
        election_messages: u64,
    ) -> Value {
        if let Some((script, seed)) = &arrangement.faults {
            return json!({
                "faults": script.to_string(),
                "seed": Hex(*seed).to_string(),
                "outcome": outcome.to_string(),
                "election_messages": election_messages,
                "command": self.command_in(cell, arrangement),
            });
        }
        let (uids, initiators) = arrangement.rules();
        let initiators = match initiators {
            Some(nodes) => nodes.to_string(),
            None if cell.finds_schedules() || cell.mode.seeks_failure() => {
                let mut instance = Instance::new(&cell.setting, self.flags.seed.0);
                instance.arrange(arrangement);
                let mut nodes = instance.initiators();
                if cell.setting.has_schedules() {
                    nodes.sort_unstable();
                }
                Initiators::Nodes(nodes.into()).to_string()
            }
            None => cell.value(Key::Initiators).to_owned(),
        };
        json!({
            "uids": uids.to_string(),
            "initiators": initiators,
            "schedule": arrangement.schedule.as_ref().map(ToString::to_string),
            "outcome": outcome.to_string(),
            "election_messages": election_messages,
            "command": self.command_in(cell, arrangement),
        })
    }

    /// The run that the row holds. Its text is the command that repeats it.
    pub fn own_run(&self) -> Witness {
        let (trial, found) = (&self.row.trial, self.row.found.clone().unwrap_or_default());
        let json = self.witness(&found, trial.outcome, trial.election_messages);
        Witness { text: format!("  {}\n", self.command(&found)), json, cell: self.cell().clone(), found }
    }

    /// The row's failure, shrunk and told in plain words.
    pub fn smallest_failure(&self) -> Result<Witness> {
        let seed = self.flags.seed.0;
        let found = self.row.found.clone().unwrap_or_default();
        let (setting, found) = Election::of(self.cell(), seed, &self.session.stop).shrink(found)?;
        let cell = self.cell().resized(setting);
        let trial = Worker::new(&cell).row(seed, Some(found.clone()))?.trial;
        let story = story(&cell, seed, &found);
        let mut json = self.witness_in(&cell, &found, trial.outcome, trial.election_messages);
        if trial.leadership.is_some() {
            json["stuck"] = trial.is_stuck().into();
        }
        json["story"] = story.iter().map(|line| line.trim()).collect();
        let change =
            if trial.failure() == self.row.trial.failure() { "" } else { ", and it ends in another way" };
        let text = format!(
            "This is the smallest failure that was found{change}. {}\nRepeat it, and add --events or --diagram FILE to watch it:\n  {}\n",
            story.join("\n"),
            self.command_in(&cell, &found)
        );
        Ok(Witness { text, json, cell, found })
    }

    /// Shows the witness in the ways that `watch` asks for.
    pub fn show(&self, witness: &Witness, watch: &WatchFlags) -> Result<()> {
        if watch.asks_for_any() {
            watch.run(&witness.cell, self.flags.seed.0, Some(&witness.found), &self.session.stop)?;
        }
        Ok(())
    }

    /// Prints `text` and then the checks: all of them if every case was covered, and otherwise those that fail.
    pub fn print_text(&self, mut text: String) -> Result<Status> {
        let is_exhaustive = !self.row.frequencies.is_empty();
        for check in &self.findings.checks {
            if is_exhaustive || (check.verdict == Verdict::Fail && !check.kind.is_about_outcomes()) {
                text += &check_line(self.plan, check);
            }
        }
        text.extend(self.findings.beyond_assumptions.iter().map(|finding| finding_line(self.plan, finding)));
        say(text)?;
        Ok(self.findings.verdict().into())
    }

    /// Prints one object, with the parameters, the fields of all `objects`, and the checks.
    pub fn print_json(&self, objects: impl IntoIterator<Item = Value>) -> Result<Status> {
        let mut all = parameters(self.plan, self.cell());
        all.insert("seed".to_owned(), Hex(self.flags.seed.0).to_string().into());
        for object in objects.into_iter().chain([conclusion(&self.findings)]) {
            let Value::Object(fields) = object else { unreachable!("only objects are given") };
            all.extend(fields);
        }
        say(Value::from(all))?;
        Ok(self.findings.verdict().into())
    }
}
