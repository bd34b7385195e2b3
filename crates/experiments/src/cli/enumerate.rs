//! `enumerate`: every arrangement, each under its fixed delays.

use clap::Args;
use itertools::Itertools;
use ringleader_algorithms::internal::Outcome;
use serde_json::{Value, json};

use super::console::{Session, Status};
use super::flags::Flags;
use super::inquiry::Inquiry;
use crate::analysis::CostDistribution;
use crate::base::error::Result;
use crate::base::number::figure;
use crate::base::text::counted;
use crate::config::Mode;
use crate::trial::{Frequency, Row, Worker};

#[derive(Args)]
pub struct Enumerate {
    #[command(flatten)]
    flags: Flags,
}

impl Enumerate {
    pub fn execute(&self, session: &Session) -> Result<Status> {
        let plan = self.flags.plan(Mode::Enumerate, session)?;
        let row = Worker::until(&plan.cells[0], &session.stop).run(self.flags.seed.0)?;
        let inquiry = Inquiry::new(&self.flags, session, &plan, row);
        let cases = Cases::of(&inquiry.row);
        if self.flags.json {
            inquiry.print_json([cases.as_json(&inquiry)])
        } else {
            inquiry.print_text(cases.as_text(&inquiry))
        }
    }
}

/// The cases of an enumeration, counted by outcome and cost.
struct Cases<'a> {
    /// From the cheapest to the costliest.
    elected: Vec<&'a Frequency>,
    first_failed: Option<&'a Frequency>,
    costs: Option<CostDistribution>,
}

impl<'a> Cases<'a> {
    fn of(row: &'a Row) -> Self {
        let frequencies = &row.frequencies;
        Self {
            elected: frequencies.iter().filter(|frequency| frequency.outcome == Outcome::Elected).collect(),
            first_failed: frequencies.iter().find(|frequency| frequency.outcome != Outcome::Elected),
            costs: CostDistribution::of(frequencies),
        }
    }

    fn as_text(&self, inquiry: &Inquiry<'_>) -> String {
        let result = &inquiry.findings.cells[0];
        let cases = counted(result.trials, "case");
        let mut text = format!("{}: {cases}, {} failed\n", inquiry.subject(), result.failures);
        text += "  election_messages  cases\n";
        for frequency in &self.elected {
            text += &format!("  {:>17}  {}\n", frequency.election_messages, frequency.cases);
        }
        if let Some(costs) = &self.costs {
            for (name, value) in [("mean", costs.mean), ("variance", costs.variance)] {
                text += &format!("{name}: {value} = {}\n", figure(value.to_f64()));
            }
        }

        let example = |name: &str, frequency: &Frequency| {
            let command = inquiry.command(&frequency.example);
            format!("{name}: {} election messages, as in\n  {command}\n", frequency.election_messages)
        };
        if let (Some(best), Some(worst)) = (self.elected.first(), self.elected.last()) {
            text += &example("best", best);
            text += &example("worst", worst);
        }
        if let Some(failed) = self.first_failed {
            text += &example(&failed.outcome.to_string(), failed);
        }
        text
    }

    fn as_json(&self, inquiry: &Inquiry<'_>) -> Value {
        let result = &inquiry.findings.cells[0];
        let best = self.elected.first().copied();
        let worst = self.elected.last().copied();
        let witness = |frequency: &Frequency| {
            inquiry.witness(&frequency.example, frequency.outcome, frequency.election_messages)
        };
        let distribution = self.elected.iter().map(
            |frequency| json!({ "election_messages": frequency.election_messages, "cases": frequency.cases }),
        );
        json!({
            "cases": result.trials,
            "failures": result.failures,
            "min": best.map(|frequency| frequency.election_messages),
            "max": worst.map(|frequency| frequency.election_messages),
            "mean": self.costs.as_ref().map(|costs| costs.mean.to_string()),
            "variance": self.costs.as_ref().map(|costs| costs.variance.to_string()),
            "distribution": distribution.collect_vec(),
            "best": best.map(witness),
            "worst": worst.map(witness),
            "failed": self.first_failed.map(witness),
        })
    }
}
