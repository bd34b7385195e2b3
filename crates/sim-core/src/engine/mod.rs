//! The asynchronous engine.
//!
//! The [`Engine`] owns a [`World`] and one [`Machine`] for each node. The [`EventLoop`] takes events
//! from the world's queue and hands each to its machine, which acts on the world through a
//! [`NodeHost`](node_host::NodeHost).

mod budget;
mod busy_links;
mod cluster;
mod event_loop;
mod links;
mod mode;
mod node_host;
mod stepper;
mod world;

pub use cluster::Cluster;
pub(crate) use links::Loss;
pub(crate) use node_host::OptionalObserver;
pub use stepper::Stepper;

use std::mem;

use crate::abort::catch_abort;
use crate::host::{Machine, Plain};
use crate::node::Node;
use crate::observer::Observer;
use crate::process::Process;
use crate::report::{Report, Totals};
use crate::scenario::Scenario;
use event_loop::{EventLoop, run_in_waves, run_with_any_delay, run_with_extras};
use world::{Pending, World};

/// Runs a process, built by `make`, at each node until no event is left.
///
/// A process that panics or misbehaves ends the run, and [`Totals::abort`] says how. That relies
/// on unwinding, so do not build with `panic = "abort"`.
pub fn simulate<P: Process>(
    scenario: Scenario<'_>,
    observer: Option<&mut dyn Observer<P::Decision>>,
    mut make: impl FnMut(&Node<'_>) -> P,
) -> Report<P, P::Decision> {
    let mut engine = Engine::default();
    engine.run(&scenario, observer, |node| Plain(make(node)));
    engine.take_report(|plain| plain.0)
}

/// Runs one scenario after another, reusing its storage.
pub struct Engine<M: Machine> {
    world: World<M>,
    /// By node.
    machines: Vec<M>,
    /// Room for the events of one tick.
    batch: Vec<Pending<M>>,
}

impl<M: Machine> Default for Engine<M> {
    fn default() -> Self {
        Self { world: World::default(), machines: Vec::new(), batch: Vec::new() }
    }
}

impl<M: Machine> Engine<M> {
    /// Runs `scenario` until no event is left.
    pub fn run(
        &mut self,
        scenario: &Scenario<'_>,
        mut observer: OptionalObserver<'_, '_, M::Decision>,
        make: impl FnMut(&Node<'_>) -> M,
    ) {
        self.set_up_and_run(scenario, make, |Self { world, machines, batch }| {
            if observer.is_some() || scenario.loss > 0.0 {
                return run_with_extras(world, machines, batch, scenario, observer.as_deref_mut());
            }
            if let Some(delay) = scenario.delay.constant() {
                run_in_waves(world, machines, scenario, delay);
            }
            // This also takes over whatever the waves have left.
            run_with_any_delay(world, machines, batch, scenario);
        });
    }

    /// Runs `scenario` for as long as `supervisor` steps it.
    pub fn supervise(
        &mut self,
        scenario: &Scenario<'_>,
        mut observer: OptionalObserver<'_, '_, M::Decision>,
        make: impl FnMut(&Node<'_>) -> M,
        mut supervisor: impl FnMut(&mut Stepper<'_, '_, M>),
    ) {
        self.set_up_and_run(scenario, make, |Self { world, machines, batch }| {
            let event_loop = EventLoop::new(world, machines, batch, scenario, observer.as_deref_mut());
            supervisor(&mut Stepper::new(event_loop));
        });
    }

    /// Builds the machines, calls `run` once, and records how it ended.
    fn set_up_and_run(
        &mut self,
        scenario: &Scenario<'_>,
        mut make: impl FnMut(&Node<'_>) -> M,
        mut run: impl FnMut(&mut Self),
    ) {
        self.world.reset(scenario);
        self.batch.clear();
        self.world.totals.abort = catch_abort(&mut || {
            scenario.populate(&mut self.machines, &mut make);
            run(self);
        });
        self.world.totals.hit_pending_limit = self.world.budget.hit_pending_limit();
        self.world.totals.rounds = self.machines.iter().filter_map(M::rounds).max();
    }

    /// The counts of the last run.
    pub fn totals(&self) -> &Totals {
        &self.world.totals
    }

    /// The nodes' last decisions.
    pub fn decisions(&self) -> &[Option<M::Decision>] {
        &self.world.decisions
    }

    /// The nodes in their last state.
    pub fn machines(&self) -> &[M] {
        &self.machines
    }

    /// By node, whether it sent, set a timer or decided when it was asked to start.
    pub fn acted_on_start(&self) -> &[bool] {
        &self.world.acted_on_start
    }

    /// Whether any node drew a random number.
    pub fn tossed_coins(&self) -> bool {
        self.world.coins.is_used()
    }

    /// Gives away the last run's results. `unwrap` takes a machine's process out of its adapter.
    pub(crate) fn take_report<P>(&mut self, unwrap: impl FnMut(M) -> P) -> Report<P, M::Decision> {
        let processes = self.machines.drain(..).map(unwrap).collect();
        Report {
            totals: mem::take(&mut self.world.totals),
            processes,
            decisions: mem::take(&mut self.world.decisions),
        }
    }
}
