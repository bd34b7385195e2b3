//! A run that a supervisor advances a tick at a time, crashing nodes as it goes.

use super::run::Run;
use super::world::{FULL, Pending};
use crate::host::Machine;
use crate::ids::{NodeId, Tick};
use crate::observer::Happening;
use crate::report::{Totals, after};

/// Alternate [`execute`](Self::execute) and [`advance`](Self::advance), from tick 0.
pub struct Stepper<'a, 'o, M: Machine> {
    run: Run<'a, 'o, M, FULL>,
    first: Option<Pending<M>>,
}

impl<'a, 'o, M: Machine> Stepper<'a, 'o, M> {
    pub(super) fn new(run: Run<'a, 'o, M, FULL>) -> Self {
        Self { run, first: None }
    }

    /// The current tick.
    pub fn now(&self) -> Tick {
        self.run.seat.world.now
    }

    /// The counts so far.
    pub fn totals(&self) -> &Totals {
        &self.run.seat.world.totals
    }

    /// Runs the current tick, and returns the decisions made in it.
    pub fn execute(&mut self) -> Vec<(NodeId, M::Decision)> {
        self.run.seat.world.news = Some(Vec::new());
        match self.first.take() {
            Some(first) => self.run.execute(first),
            None => self.run.begin(),
        }
        self.run.seat.world.news.take().unwrap_or_default()
    }

    /// Moves to the next tick that has an event or a pause, and says whether there was one.
    pub fn advance(&mut self) -> bool {
        self.first = self.run.advance();
        self.first.is_some()
    }

    /// Makes [`advance`](Self::advance) stop `ticks` from now, at least 1, and returns that tick.
    pub fn pause_after(&mut self, ticks: Tick) -> Tick {
        let at = after(self.now(), ticks.max(1));
        self.run.seat.world.queue.push(at, Pending::Pause);
        at
    }

    /// Stops `node` for good. What it has already sent still arrives.
    pub fn crash(&mut self, node: NodeId) {
        let seat = &mut self.run.seat;
        seat.world.dead.resize(seat.network.nodes() as usize, false);
        seat.world.dead[node.index()] = true;
        seat.node = node;
        seat.show(|| Happening::Crash);
    }
}
