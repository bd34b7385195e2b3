//! `search`: the costliest case, the cheapest, or one that fails.

use clap::Args;
use ringleader_algorithms::internal::Outcome;
use ringleader_sim_core::internal::{Spelled, Strategy};
use serde_json::json;

use super::console::{Session, Status};
use super::flags::Flags;
use super::inquiry::Inquiry;
use super::watch::WatchFlags;
use crate::base::error::{Result, refuse};
use crate::base::limits;
use crate::base::text::counted;
use crate::config::{Goal, Mode};
use crate::plan::{Plan, search_steps};
use crate::trial::Worker;
use crate::trial::schedules::{Election, Hunt, Hunting};

#[derive(Args)]
pub struct Search {
    #[command(flatten)]
    flags: Flags,
    /// `worst` for the most election messages, `best` for the fewest, `failure` for an election that goes wrong
    #[arg(long, default_value = "worst", value_parser = Goal::parse)]
    goal: Goal,
    /// The cases to simulate [default: as many as take a few seconds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::SEARCH_STEPS))]
    steps: Option<u64>,
    /// The one way to look for a failure: late-event, starved-link, slow-node, priority, random, waves or
    /// newest-first [default: all in turn]
    #[arg(long, value_name = "NAME", value_parser = Strategy::parse)]
    strategy: Option<Strategy>,
    #[command(flatten)]
    watch: WatchFlags,
}

impl Search {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        self.watch.check()?;
        let plan = self.flags.plan(Mode::Search(self.goal, self.steps), session)?;
        let cell = &plan.cells[0];
        if self.strategy.is_some() && !(self.goal == Goal::Failure && cell.setting.has_schedules()) {
            refuse!("--strategy: this chooses among schedules for --goal failure, and means nothing here");
        }
        let steps = search_steps(self.steps, cell);
        if self.goal == Goal::Failure {
            return self.hunt(session, &plan, steps);
        }
        let row = Worker::until(cell, &session.stop).run(self.flags.seed.0)?;
        let inquiry = Inquiry::new(&self.flags, session, &plan, row);
        let trial = &inquiry.row.trial;
        let noun = if cell.setting.has_schedules() { "schedule" } else { "arrangement" };
        let (finding, note) = if trial.outcome == Outcome::Elected {
            let tried = counted(steps, noun);
            let finding =
                format!("the {} of {tried} has {} election messages", self.goal, trial.election_messages);
            (finding, format!("This is a witness and no proof: another {noun} may go further."))
        } else {
            (
                format!("one {noun} ends in {}", trial.outcome),
                "The search stopped at this failed election.".into(),
            )
        };
        let witness = inquiry.own_run();
        inquiry.show(&witness, &self.watch)?;
        if self.flags.json {
            let failed = trial.outcome != Outcome::Elected;
            let search =
                json!({ "goal": self.goal.to_string(), "steps": steps, "failed": failed, "note": note });
            return inquiry.print_json([witness.json, search]);
        }
        inquiry.print_text(format!("{}: {finding}\n{}{note}\n", inquiry.subject(), witness.text))
    }

    fn hunt(&self, session: &Session, plan: &Plan, steps: u64) -> Result<Status> {
        let (cell, seed) = (&plan.cells[0], self.flags.seed.0);
        let hunting = Hunting { strategy: self.strategy, ..Hunting::for_steps(steps, cell.search_over) };
        let Hunt { has_failed, case, runs, strategy, .. } =
            Election::of(cell, seed, &session.stop).hunt(&hunting)?;
        let inquiry = Inquiry::new(&self.flags, session, plan, Worker::new(cell).row(seed, Some(case))?);
        let witness = if has_failed { inquiry.smallest_failure()? } else { inquiry.own_run() };
        inquiry.show(&witness, &self.watch)?;
        let note = if has_failed {
            "The search stopped at this failed election."
        } else if cell.finds_faults() {
            "That is no proof."
        } else {
            "That is no proof: `explore` covers every schedule of a smaller case."
        };
        if self.flags.json {
            let strategy = strategy.map(|strategy| strategy.to_string());
            let search = json!({
                "goal": self.goal.to_string(),
                "steps": steps,
                "runs": runs,
                "failed": has_failed,
                "strategy": strategy,
                "note": note,
            });
            return inquiry.print_json([witness.json, search]);
        }
        let subject = inquiry.subject();
        if !has_failed {
            return inquiry
                .print_text(format!("{subject}: none of {} failed\n{note}\n", counted(runs, "run")));
        }
        let how = strategy.map(|strategy| format!(", by the strategy {strategy},")).unwrap_or_default();
        let trial = &inquiry.row.trial;
        let ending =
            if trial.is_stuck() { "gets stuck".to_owned() } else { format!("ends in {}", trial.outcome) };
        inquiry.print_text(format!("{subject}: run {runs}{how} {ending}\n{}", witness.text))
    }
}
