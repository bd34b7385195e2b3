//! Explores every schedule of every arrangement.

use ringleader_algorithms::internal::{Arrangement, Extremes, Outcome, Thoroughness};
use ringleader_sim_core::internal::{Bounds, Costs, Finding, Obstacle};

use super::{Election, arrangement_of};
use crate::base::error::Result;
use crate::plan::Arrangements;
use crate::trial::Frequency;
use crate::trial::enumerate::Tally;

/// What an exploration of all arrangements came to.
#[derive(Clone, Default)]
pub struct Survey {
    pub has_failed: bool,
    /// What stopped it, other than a failure.
    pub obstacle: Option<Obstacle>,
    pub states: u64,
    /// The arrangements of which every schedule was covered.
    pub covered: u64,
    pub extremes: Extremes,
    /// The failing run, or else the costliest that is known.
    pub witness: Arrangement,
    /// If it is complete: for each cost, the arrangements whose cheapest or costliest run has it.
    pub frequencies: Vec<Frequency>,
}

impl Election<'_> {
    /// Explores within so many `states` and `bytes`. `progress` hears the number of states so far.
    pub fn survey(&self, states: u64, bytes: u64, progress: &(dyn Fn(u64) + Sync)) -> Result<Survey> {
        let space = Arrangements::over_all_schedules(self.setting);
        let mut instance = self.instance();
        let mut survey = Survey::default();
        let mut tally = Tally::default();
        let mut overall: Option<Costs> = None;
        for uids in space.choices_of_uids(arrangement_of(&instance).uids) {
            for initiators in space.choices_of_initiators() {
                let case = Arrangement { uids: uids.clone(), initiators, ..Arrangement::default() };
                instance.arrange(&case);
                let earlier = survey.states;
                let progress = &|states| progress(earlier + states);
                let bounds =
                    Bounds { states: states.saturating_sub(earlier), bytes, reduces: true, progress };
                let exploration = self.variant.explore(&instance, Thoroughness::ByStates, bounds);
                survey.states += exploration.states;
                let witness = Arrangement { schedule: Some(exploration.witness), ..case.clone() };

                // An algorithm in rounds is simulated, and does not look at the bounds itself.
                let finding = match exploration.finding {
                    _ if self.stop.is_raised() => Finding::Incomplete(Obstacle::Interrupted),
                    Finding::AllRight(_) if earlier >= states => Finding::Incomplete(Obstacle::States),
                    finding => finding,
                };
                let costs = match finding {
                    Finding::AllRight(costs) => costs,
                    Finding::Failure => return Ok(Survey { has_failed: true, witness, ..survey }),
                    Finding::Incomplete(Obstacle::Clock) => return self.refuse_the_clock(),
                    Finding::Incomplete(obstacle) if overall.is_some() => {
                        return Ok(Survey { obstacle: Some(obstacle), ..survey });
                    }
                    Finding::Incomplete(obstacle) => {
                        return Ok(Survey { obstacle: Some(obstacle), witness, ..survey });
                    }
                };
                survey.covered += 1;
                tally.add(Outcome::Elected, costs.least, 1, &case);
                if let Some(most) = costs.most.filter(|&most| most > costs.least) {
                    tally.add(Outcome::Elected, most, 1, &case);
                }
                let ceiling = |costs: Costs| costs.most.unwrap_or(u64::MAX);
                let so_far = overall.unwrap_or(costs);
                let is_costliest = overall.is_none() || ceiling(costs) > ceiling(so_far);
                let most = if is_costliest { costs.most } else { so_far.most };
                overall = Some(Costs { least: so_far.least.min(costs.least), most });
                if is_costliest {
                    survey.witness = witness;
                }
            }
        }
        let Costs { least, most } = overall.expect("every setting has an arrangement");
        let extremes = Extremes { is_complete: true, least: Some(least), most };
        Ok(Survey { extremes, frequencies: tally.into_frequencies(), ..survey })
    }
}
