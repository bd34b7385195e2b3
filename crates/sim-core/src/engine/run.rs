//! The event loop.

use prefetch_index::prefetch_index;

use super::world::{FULL, Mode, Pending, STEADY, Seat, World};
use crate::host::Machine;
use crate::ids::{NodeId, Tick};
use crate::node::uid_of;
use crate::observer::{Happening, Observer};
use crate::report::after;
use crate::scenario::Scenario;

/// The events by which prefetching leads, and the size of the nodes that stay cached without it.
const AHEAD: usize = 12;
const CACHED_BYTES: usize = 640 << 10;

/// Fetches the start of an item and, if it may span two cache lines, its end.
#[inline(always)]
fn prefetch_item<T>(items: &[T], index: usize) {
    prefetch_index(items, index);
    if size_of::<T>() > 32 {
        prefetch_index(items, index + 1);
    }
}

/// A run under way.
pub(super) struct Run<'a, 'o, M: Machine, const MODE: Mode> {
    pub seat: Seat<'a, 'o, M, MODE>,
    machines: &'a mut [M],
    /// The events of the current tick after the first.
    rest: &'a mut Vec<Pending<M>>,
    scenario: &'a Scenario<'a>,
    /// The starts still to come. They stay out of the queue, where they would double its size.
    starts: &'a [(Tick, NodeId)],
}

impl<'a, 'o, M: Machine, const MODE: Mode> Run<'a, 'o, M, MODE> {
    #[inline(always)]
    pub fn new(
        world: &'a mut World<M>,
        machines: &'a mut [M],
        rest: &'a mut Vec<Pending<M>>,
        scenario: &'a Scenario<'a>,
        observer: Option<&'a mut (dyn Observer<M::Decision> + 'o)>,
    ) -> Self {
        let seat = Seat { world, network: scenario.network, observer, node: NodeId::new(0) };
        let starts = scenario.starts.as_deref().unwrap_or_default();
        Self { seat, machines, rest, scenario, starts }
    }

    /// Runs to the end.
    #[inline(always)]
    pub fn finish(mut self) {
        self.begin();
        while let Some(first) = self.advance() {
            self.execute(first);
        }
    }

    /// Runs tick 0.
    #[inline(always)]
    pub fn begin(&mut self) {
        if self.scenario.starts.is_none() {
            self.scenario.network.node_ids().for_each(|node| self.start(node));
        }
        self.start_due();
    }

    /// Moves to the next tick that has an event, and returns the first.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<Pending<M>> {
        let (tick, first) = self.seat.world.queue.pop(self.rest)?;
        self.seat.world.now = tick;
        Some(first)
    }

    /// Runs the current tick.
    #[inline(always)]
    pub fn execute(&mut self, first: Pending<M>) {
        self.seat.world.budget.handled(1);
        if self.starts.first().is_some_and(|start| start.0 == self.seat.world.now) {
            self.start_due();
        }
        Self::handle(&mut self.seat, self.machines, first);
        if !self.rest.is_empty() {
            self.seat.world.budget.handled(self.rest.len() as u64);
            // A crowded tick visits nodes at random, so it fetches them ahead of their turn.
            let looks_ahead = MODE != STEADY && size_of_val(self.machines) > CACHED_BYTES;
            if looks_ahead {
                self.rest
                    .iter()
                    .take(AHEAD)
                    .for_each(|event| Self::prefetch(&self.seat, self.machines, event));
            }
            let mut events = self.rest.drain(..);
            while let Some(event) = events.next() {
                if looks_ahead && let Some(later) = events.as_slice().get(AHEAD - 1) {
                    Self::prefetch(&self.seat, self.machines, later);
                }
                Self::handle(&mut self.seat, self.machines, event);
            }
        }
    }

    #[inline(always)]
    fn prefetch(seat: &Seat<'a, 'o, M, MODE>, machines: &[M], event: &Pending<M>) {
        if let Pending::Message(node, ..) = *event {
            prefetch_item(machines, node.index());
            let link = seat.network.link_range(node).start;
            seat.network.prefetch(link);
            seat.world.links.prefetch(link);
        }
    }

    #[inline(always)]
    fn handle(seat: &mut Seat<'a, 'o, M, MODE>, machines: &mut [M], event: Pending<M>) {
        match event {
            Pending::Message(node, port, message) => {
                seat.node = node;
                if MODE == FULL && seat.world.is_dead(node) {
                    return seat.show(|| Happening::Discard(M::payload(&message)));
                }
                seat.world.totals.deliver(seat.world.now, node, port);
                seat.show(|| Happening::Receive { port, payload: M::payload(&message) });
                machines[node.index()].receive(port, message, seat);
            }
            Pending::Timer(node, timer) if MODE != FULL || !seat.world.is_dead(node) => {
                seat.node = node;
                seat.show(|| Happening::Timer(&timer));
                machines[node.index()].timer(timer, seat);
            }
            Pending::Timer(..) | Pending::Pause => {}
        }
    }

    #[inline(always)]
    fn start_due(&mut self) {
        while let Some((&(tick, node), later)) = self.starts.split_first() {
            if tick > self.seat.world.now {
                return self.seat.world.queue.push(after(0, tick), Pending::Pause);
            }
            self.starts = later;
            self.start(node);
        }
    }

    #[inline(always)]
    fn start(&mut self, node: NodeId) {
        if MODE == FULL && self.seat.world.is_dead(node) {
            return;
        }
        self.seat.node = node;
        self.seat.world.budget.spend();
        self.seat.world.budget.handled(1);
        self.seat.show(|| Happening::Start);
        let activity = |world: &World<M>| (world.budget.spent(), world.decisions[node.index()].is_some());
        let before = activity(self.seat.world);
        self.machines[node.index()].start(&mut self.seat);
        if activity(self.seat.world) != before {
            let largest = &mut self.seat.world.totals.largest_started;
            *largest = Some(uid_of(self.scenario.uids, node)).max(*largest);
        }
    }
}
