//! The numeric measures: the columns that are summarised, claimed and drawn.

use itertools::Itertools;
use ringleader_algorithms::internal::{Failover, Trial};

use super::cell::Cell;

/// In expressions and in `summary.csv`: 1 for a failed election and 0 for a good one.
pub const FAILED: &str = "failed";

type Read = fn(&Trial) -> Option<u64>;

fn over_crashes(trial: &Trial, read: fn(&Failover) -> Option<u64>) -> Option<u64> {
    trial.recovery.as_ref()?.failovers.iter().filter_map(read).reduce(u64::saturating_add)
}

/// The measures of every algorithm, in the order of their columns.
pub const MEASURES: [(&str, Read); 13] = [
    ("messages", |trial| Some(trial.election_messages.saturating_add(trial.announcement_messages))),
    ("election_messages", |trial| Some(trial.election_messages)),
    ("announcement_messages", |trial| Some(trial.announcement_messages)),
    ("control_messages", |trial| Some(trial.control_messages)),
    ("time", |trial| trial.time),
    ("rounds", |trial| trial.rounds.map(u64::from)),
    ("links", |trial| Some(trial.links.into())),
    ("diameter", |trial| trial.diameter.map(u64::from)),
    ("crashes", |trial| Some(trial.recovery.as_ref()?.failovers.len() as u64)),
    ("false_suspicions", |trial| Some(trial.recovery.as_ref()?.false_suspicions)),
    ("time_to_detect", |trial| over_crashes(trial, |failover| failover.time_to_detect)),
    ("time_without_leader", |trial| over_crashes(trial, |failover| failover.time_without_leader)),
    ("recovery_messages", |trial| over_crashes(trial, |failover| Some(failover.messages))),
];

/// [`MEASURES`], and after them the own measures of an experiment's algorithms.
pub struct Columns {
    pub own: Vec<String>,
}

impl Columns {
    pub(super) fn new(cells: &[Cell]) -> Self {
        Self {
            own: cells.iter().flat_map(|cell| &cell.variant.definition.measures).unique().cloned().collect(),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        MEASURES.iter().map(|measure| measure.0).chain(self.own.iter().map(String::as_str))
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names().position(|known| known == name)
    }

    /// Whether a column is a fact of the network, and no result of the algorithm.
    pub fn describes_network(column: usize) -> bool {
        MEASURES.get(column).is_some_and(|measure| matches!(measure.0, "links" | "diameter"))
    }

    /// Replaces `values` by those of a trial of `cell`, in the order of [`Self::names`].
    #[inline]
    pub fn read(&self, cell: &Cell, trial: &Trial, values: &mut Vec<Option<u64>>) {
        values.clear();
        values.extend(MEASURES.map(|(_, read)| read(trial)));
        let declared = &cell.variant.definition.measures;
        values.extend(
            self.own.iter().map(|name| trial.own.get(declared.iter().position(|own| own == name)?).copied()),
        );
    }
}
