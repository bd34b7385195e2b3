//! The event loop: it takes the next tick, starts the nodes that are due, and then hands each of the
//! tick's events to its node.

use std::mem;

use prefetch_index::prefetch_index;

use super::mode::{AnyDelay, ConstantDelay, Mode, WithExtras};
use super::node_host::{NodeHost, OptionalObserver};
use super::world::{Delivery, Pending, World};
use crate::abort::{Abort, abort, fits_in_time};
use crate::host::Machine;
use crate::ids::Tick;
use crate::observer::Happening;
use crate::scenario::Scenario;

/// Nodes that take more memory than this no longer stay in the processor's cache.
const CACHED_BYTES: usize = 640 << 10;
/// Such nodes are fetched this many events before their turn.
const PREFETCH_DISTANCE: usize = 12;

/// A run under way. `R` is its [`Mode`].
pub(super) struct EventLoop<'a, 'o, M: Machine, R> {
    pub host: NodeHost<'a, 'o, M, R>,
    machines: &'a mut [M],
    /// The events of the current tick that are still to be handled.
    batch: &'a mut Vec<Pending<M>>,
    scenario: &'a Scenario<'a>,
}

// The three functions below take the parts of a run as separate arguments and are never inlined.
// That tells the compiler that the parts do not overlap, so it can keep them in registers.

/// Runs a scenario with an observer or with losses.
#[inline(never)]
pub(super) fn run_with_extras<M: Machine>(
    world: &mut World<M>,
    machines: &mut [M],
    batch: &mut Vec<Pending<M>>,
    scenario: &Scenario<'_>,
    observer: OptionalObserver<'_, '_, M::Decision>,
) {
    EventLoop::<M, WithExtras>::new(world, machines, batch, scenario, observer).run_to_the_end();
}

/// Runs a scenario without extras from wherever it stands.
#[inline(never)]
pub(super) fn run_with_any_delay<M: Machine>(
    world: &mut World<M>,
    machines: &mut [M],
    batch: &mut Vec<Pending<M>>,
    scenario: &Scenario<'_>,
) {
    EventLoop::<M, AnyDelay>::new(world, machines, batch, scenario, None).run_to_the_end();
}

/// Runs a scenario without extras in which every message takes `delay`, a wave at a time.
///
/// Once a timer or a late start is pending, or the clock nears its end, this returns and leaves the
/// remaining events in the queue.
#[inline(never)]
pub(super) fn run_in_waves<M: Machine>(
    world: &mut World<M>,
    machines: &mut [M],
    scenario: &Scenario<'_>,
    delay: Tick,
) {
    if !fits_in_time(0, delay) {
        return;
    }
    world.wave.tick = delay;
    start_nodes(NodeHost::<M, ConstantDelay>::new(world, scenario.network, None), machines, scenario);

    let mut arriving = mem::take(&mut world.wave.spare);
    while !world.wave.deliveries.is_empty() && world.queue.is_empty() && fits_in_time(world.wave.tick, delay)
    {
        mem::swap(&mut arriving, &mut world.wave.deliveries);
        let now = world.wave.tick;
        world.now = now;
        world.wave.tick = now + delay;

        // Events count as handled in the same two steps as in `EventLoop::run_tick`.
        let mut host = NodeHost::<M, ConstantDelay>::new(world, scenario.network, None);
        let mut deliveries = arriving.drain(..);
        host.world.budget.count_handled(1);
        deliver(&mut host, machines, now, deliveries.next().expect("the wave is not empty"));
        host.world.budget.count_handled(deliveries.len() as u64);
        for delivery in deliveries {
            deliver(&mut host, machines, now, delivery);
        }
    }
    world.wave.spare = arriving;
    world.queue_the_wave();
}

impl<'a, 'o, M: Machine, R: Mode> EventLoop<'a, 'o, M, R> {
    #[inline(always)]
    pub fn new(
        world: &'a mut World<M>,
        machines: &'a mut [M],
        batch: &'a mut Vec<Pending<M>>,
        scenario: &'a Scenario<'a>,
        observer: OptionalObserver<'a, 'o, M::Decision>,
    ) -> Self {
        Self { host: NodeHost::new(world, scenario.network, observer), machines, batch, scenario }
    }

    #[inline(always)]
    fn run_to_the_end(mut self) {
        self.start_nodes_if_due();
        while let Some(first) = self.next_tick() {
            self.run_tick(first);
        }
    }

    /// Moves to the next tick that has an event. Returns the first, and keeps the rest in the batch.
    #[inline(always)]
    pub fn next_tick(&mut self) -> Option<Pending<M>> {
        let (tick, first) = self.host.world.queue.pop(self.batch)?;
        debug_assert!(tick > self.host.world.now, "each tick is run once, in order");
        self.host.world.now = tick;
        Some(first)
    }

    /// Runs the current tick: its starts, then `first`, then the batch.
    ///
    /// The calls of `count_handled` must stay where they are. They decide at which event the budget of
    /// pending events runs out, and old results must reproduce.
    #[inline(always)]
    pub fn run_tick(&mut self, first: Pending<M>) {
        self.host.world.budget.count_handled(1);
        self.start_nodes_if_due();
        handle(&mut self.host, self.machines, first);
        if self.batch.is_empty() {
            return;
        }
        self.host.world.budget.count_handled(self.batch.len() as u64);

        // A crowded tick visits nodes at random, so in a large network each visit would wait for memory.
        let prefetches = size_of_val(self.machines) > CACHED_BYTES;
        if prefetches {
            for event in self.batch.iter().take(PREFETCH_DISTANCE) {
                prefetch(&self.host, self.machines, event);
            }
        }
        let mut events = self.batch.drain(..);
        while let Some(event) = events.next() {
            if prefetches && let Some(later) = events.as_slice().get(PREFETCH_DISTANCE - 1) {
                prefetch(&self.host, self.machines, later);
            }
            handle(&mut self.host, self.machines, event);
        }
    }

    #[inline(always)]
    pub fn start_nodes_if_due(&mut self) {
        if self.host.world.next_start == self.host.world.now {
            start_nodes(self.host.reborrow(), self.machines, self.scenario);
        }
    }
}

/// Starts the nodes whose tick has come, and arranges a pause for the next that has not.
#[inline(never)]
fn start_nodes<M: Machine, R: Mode>(
    mut host: NodeHost<'_, '_, M, R>,
    machines: &mut [M],
    scenario: &Scenario<'_>,
) {
    while let Some((tick, node)) = scenario.start(host.world.starts_done) {
        if tick > host.world.now {
            host.world.next_start = tick;
            if !fits_in_time(0, tick) {
                abort(Abort::TimeOverflow);
            }
            return host.schedule(tick, Pending::Pause);
        }
        host.world.starts_done += 1;
        host.node = node;
        if host.is_dead() {
            continue;
        }
        host.world.budget.spend();
        host.world.budget.count_handled(1);
        host.show(|| Happening::Start);

        let events_before = host.world.budget.spent();
        let had_decided = host.world.decisions[node.index()].is_some();
        machines[node.index()].start(&mut host);
        host.show_state(&machines[node.index()]);
        let has_decided = host.world.decisions[node.index()].is_some();
        let has_sent_or_set_a_timer = host.world.budget.spent() > events_before;
        if has_sent_or_set_a_timer || has_decided != had_decided {
            host.world.acted_on_start[node.index()] = true;
        }
    }
    host.world.next_start = Tick::MAX;
}

/// Hands one event to its node.
#[inline(always)]
fn handle<M: Machine, R: Mode>(host: &mut NodeHost<'_, '_, M, R>, machines: &mut [M], event: Pending<M>) {
    match event {
        Pending::Message(to, port, message) => {
            deliver(host, machines, host.world.now, Delivery { to, port, message });
        }
        Pending::Timer(node, timer) => {
            host.node = node;
            if !host.is_dead() {
                host.show(|| Happening::Timer(&timer));
                machines[node.index()].timer(timer, host);
                host.show_state(&machines[node.index()]);
            }
        }
        Pending::Pause => {}
    }
}

/// Hands a message to its node at tick `now`.
#[inline(always)]
fn deliver<M: Machine, R: Mode>(
    host: &mut NodeHost<'_, '_, M, R>,
    machines: &mut [M],
    now: Tick,
    Delivery { to, port, message }: Delivery<M>,
) {
    host.node = to;
    if host.is_dead() {
        return host.show(|| Happening::Discard(M::payload(&message)));
    }
    host.world.totals.count_delivery(now, to, port);
    host.show(|| Happening::Receive { port, payload: M::payload(&message) });
    let machine = &mut machines[to.index()];
    machine.receive(port, message, host);
    host.show_state(machine);
}

/// Asks the processor to fetch what handling `event` will touch: the node, and its first link.
#[inline(always)]
fn prefetch<M: Machine, R: Mode>(host: &NodeHost<'_, '_, M, R>, machines: &[M], event: &Pending<M>) {
    let Pending::Message(node, ..) = *event else { return };
    prefetch_index(machines, node.index());
    let may_span_two_cache_lines = size_of::<M>() > 32;
    if may_span_two_cache_lines {
        prefetch_index(machines, node.index() + 1);
    }
    let first_link = host.network.link_range(node).start;
    host.network.prefetch(first_link);
    host.world.links.prefetch(first_link);
}
