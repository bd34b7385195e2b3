//! The parts of a row that format version 1 lacks. A journal stores them after its rows.

use ringleader_algorithms::internal::{Extremes, FaultScript, Leadership, Readings};
use ringleader_sim_core::Invalid;
use ringleader_sim_core::internal::{Schedule, Spelled};
use serde::{Deserialize, Serialize};

use super::fields::schedule_field;
use crate::trial::Row;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    meters: Option<Box<Readings>>,
    extremes: Option<Box<Extremes>>,
    /// As it is spelt. Empty if the row has none.
    schedule: String,
    leadership: Option<Box<Leadership>>,
    /// The script as it is spelt, and the seed.
    faults: Option<(String, u64)>,
}

impl Extras {
    pub fn of(row: &Row) -> Self {
        let trial = &row.trial;
        let faults = row.found.as_ref().and_then(|found| found.faults.as_ref());
        Self {
            leadership: trial.leadership.clone(),
            faults: faults.map(|(script, seed)| (script.to_string(), *seed)),
            meters: trial.meters.clone(),
            extremes: trial.extremes.clone(),
            schedule: schedule_field(row),
        }
    }

    /// Puts them back into the row that they were taken from.
    pub fn restore(self, row: &mut Row) -> Result<(), Invalid> {
        row.trial.meters = self.meters;
        row.trial.extremes = self.extremes;
        if let Some(found) = row.found.as_mut().filter(|_| !self.schedule.is_empty()) {
            found.schedule = Some(Schedule::parse(&self.schedule)?);
        }
        row.trial.leadership = self.leadership;
        if let (Some(found), Some((script, seed))) = (&mut row.found, self.faults) {
            found.faults = Some((FaultScript::parse(&script)?, seed));
        }
        Ok(())
    }
}
