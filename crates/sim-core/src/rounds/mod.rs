//! Processes that run in rounds, and the two ways to keep them in step.

mod lockstep;
mod process;
mod synchronizer;

pub use process::{Inbox, Round, RoundProcess};
pub use synchronizer::Synchronized;

use crate::engine::Engine;
use crate::node::{Node, uid_of};
use crate::observer::Observer;
use crate::report::Report;
use crate::scenario::Scenario;
use lockstep::Lockstep;

/// Runs a process, built by `make`, at each node until all have halted.
///
/// Under one constant delay, with every start at tick 0, rounds need no help. Otherwise a
/// synchronizer sends one envelope per link per round, and the empty ones count as
/// [`Traffic::Control`](crate::Traffic::Control). The processes see the same rounds either way.
pub fn simulate_rounds<P: RoundProcess>(
    scenario: Scenario<'_>,
    observer: Option<&mut dyn Observer<P::Decision>>,
    make: impl FnMut(&Node<'_>) -> P,
) -> Report<P, P::Decision> {
    RoundEngine::default().run(&scenario, observer, make).0
}

/// Runs one scenario after another, reusing the synchronizer's queue.
pub struct RoundEngine<P: RoundProcess>(Option<Engine<Synchronized<P>>>);

impl<P: RoundProcess> Default for RoundEngine<P> {
    fn default() -> Self {
        Self(None)
    }
}

impl<P: RoundProcess> RoundEngine<P> {
    /// Runs `scenario`. Also says whether any node drew a random number.
    pub fn run(
        &mut self,
        scenario: &Scenario<'_>,
        observer: Option<&mut (dyn Observer<P::Decision> + '_)>,
        mut make: impl FnMut(&Node<'_>) -> P,
    ) -> (Report<P, P::Decision>, bool) {
        let starts = scenario.starts.as_deref().unwrap_or_default();
        if let Some(delay) = scenario.delay.constant().filter(|_| starts.iter().all(|start| start.0 == 0)) {
            let Lockstep { processes, decisions, totals, coins, .. } =
                Lockstep::run(scenario, delay, observer, make);
            return (Report { totals, processes, decisions }, coins.is_used());
        }
        let engine = self.0.get_or_insert_default();
        engine.run(scenario, observer, |node| Synchronized::new(node, make(node)));
        let mut report = engine.take_report(|synchronized| synchronized.process);
        // An initiator that an envelope wakes before its time starts all the same.
        let initiators = starts.iter().map(|start| uid_of(scenario.uids, start.1));
        report.totals.largest_started = initiators.max().or(report.totals.largest_started);
        (report, engine.tossed_coins())
    }
}
