//! What the engine does when a process sends, sets a timer or decides.

use std::fmt::Display;
use std::marker::PhantomData;

use super::mode::Mode;
use super::world::{Delivery, Pending, World};
use crate::abort::{Abort, abort, tick_after};
use crate::host::{Host, Machine};
use crate::ids::{NodeId, Port, Tick};
use crate::network::{Hop, Network};
use crate::observer::{Event, Happening, Observer, Traffic, show_state};
use crate::queue::Queue;
use crate::random::Stream;

/// The run's observer, if it has one.
pub(crate) type OptionalObserver<'a, 'o, D> = Option<&'a mut (dyn Observer<D> + 'o)>;

/// Serves whichever node is handling an event. `R` is the [`Mode`] of the run.
pub(super) struct NodeHost<'a, 'o, M: Machine, R> {
    pub world: &'a mut World<M>,
    pub network: &'a Network,
    pub observer: OptionalObserver<'a, 'o, M::Decision>,
    /// The node whose turn it is.
    pub node: NodeId,
    mode: PhantomData<R>,
}

impl<'a, 'o, M: Machine, R: Mode> NodeHost<'a, 'o, M, R> {
    #[inline(always)]
    pub fn new(
        world: &'a mut World<M>,
        network: &'a Network,
        observer: OptionalObserver<'a, 'o, M::Decision>,
    ) -> Self {
        Self { world, network, observer, node: NodeId::new(0), mode: PhantomData }
    }

    /// A second host for the same run, to lend to a function that is not inlined. Lending this one
    /// would force its fields out of the processor's registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> NodeHost<'_, 'o, M, R> {
        NodeHost { node: self.node, ..NodeHost::new(self.world, self.network, self.observer.as_deref_mut()) }
    }

    /// Whether the current node has crashed.
    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        R::HAS_EXTRAS && self.world.is_dead(self.node)
    }

    /// Tells the observer, if there is one, what is happening at the current node.
    #[inline(always)]
    pub fn show<'e>(&mut self, happening: impl FnOnce() -> Happening<'e, M::Decision>) {
        if R::HAS_EXTRAS
            && let Some(observer) = &mut self.observer
        {
            observer.observe(&Event { tick: self.world.now, node: self.node, happening: happening() });
        }
    }

    /// Tells the observer, if there is one, the state of the current node.
    #[inline(always)]
    pub fn show_state(&mut self, machine: &M) {
        if R::HAS_EXTRAS
            && let Some(observer) = &mut self.observer
        {
            show_state(*observer, self.world.now, self.node, &|| machine.describe());
        }
    }

    /// Schedules a timer or a pause.
    pub fn schedule(&mut self, at: Tick, event: Pending<M>) {
        if R::SENDS_IN_WAVES {
            self.world.queue_the_wave();
        }
        self.world.queue_event(at, event);
    }

    /// Sends on every port, with all the checks for each message.
    #[inline(never)]
    fn post_one_by_one(&mut self, messages: impl Iterator<Item = (M::Message, Traffic)>) {
        for (link, (message, traffic)) in self.network.link_range(self.node).zip(messages) {
            let (to, port) = self.network.end(link);
            self.post_along(Hop { link, to, port }, message, traffic);
        }
    }

    /// Sends a message that may be lost or observed.
    #[inline(never)]
    fn post_with_extras(&mut self, hop: Hop, message: M::Message, traffic: Traffic) {
        let world = &mut *self.world;
        let is_lost = world.loss.as_mut().is_some_and(|loss| loss.loses_next());
        let arrival = if is_lost { None } else { Some(world.links.arrival(world.now, hop.link)) };
        let bits = world.widths.and_then(|widths| M::bits(&message, widths));
        self.show(|| Happening::Send { to: hop.to, arrival, traffic, payload: M::payload(&message), bits });
        match arrival {
            Some(at) => self.world.queue_event(at, Pending::Message(hop.to, hop.port, message)),
            None => self.world.totals.lost += 1,
        }
    }
}

impl<M: Machine, R: Mode> Host<M> for NodeHost<'_, '_, M, R> {
    #[inline(always)]
    fn post(&mut self, port: Port, message: M::Message, traffic: Traffic) {
        let Some(hop) = self.network.hop(self.node, port) else { abort(Abort::BadPort) };
        self.post_along(hop, message, traffic);
    }

    #[inline(always)]
    fn post_on_all(&mut self, messages: impl ExactSizeIterator<Item = (M::Message, Traffic)>) {
        let world = &mut *self.world;
        // Where possible, the links and the budget are checked once, for all the messages.
        if !R::SENDS_IN_WAVES
            && !R::HAS_EXTRAS
            && let Some((first_link, ends)) = self.network.tabled_ends(self.node, messages.len())
            && world.links.can_batch_arrivals(world.now, first_link, ends.len())
            && world.budget.try_spend(ends.len())
        {
            let arrivals = world.links.arrivals(world.now, first_link, ends.len());
            for (((message, traffic), &(to, port)), arrival) in messages.zip(ends).zip(arrivals) {
                world.totals.count_sent(traffic);
                match world.queue.crowd_with_room(arrival) {
                    Some(crowd) => crowd.push(Pending::Message(to, port, message)),
                    None => push_out_of_line(&mut world.queue, arrival, Pending::Message(to, port, message)),
                }
            }
        } else {
            self.reborrow().post_one_by_one(messages);
        }
    }

    #[inline(always)]
    fn post_along(&mut self, hop: Hop, message: M::Message, traffic: Traffic) {
        let world = &mut *self.world;
        world.budget.spend();
        world.totals.count_sent(traffic);
        if R::SENDS_IN_WAVES {
            world.wave.deliveries.push(Delivery { to: hop.to, port: hop.port, message });
        } else if R::HAS_EXTRAS {
            self.post_with_extras(hop, message, traffic);
        } else {
            let arrival = world.links.arrival(world.now, hop.link);
            world.queue.push(arrival, Pending::Message(hop.to, hop.port, message));
        }
    }

    fn set_timer(&mut self, ticks: Tick, timer: M::Timer) {
        self.world.budget.spend();
        self.world.totals.timers += 1;
        self.schedule(tick_after(self.world.now, ticks.max(1)), Pending::Timer(self.node, timer));
    }

    #[inline]
    fn decide(&mut self, decision: M::Decision) {
        self.show(|| Happening::Decide(&decision));
        let world = &mut *self.world;
        if R::HAS_EXTRAS
            && let Some(new_decisions) = &mut world.new_decisions
        {
            new_decisions.push((self.node, decision.clone()));
        }
        world.totals.count_decision(world.now, &mut world.decisions[self.node.index()], decision);
    }

    fn remark(&mut self, words: &dyn Display) {
        if self.observer.is_some() {
            let words = words.to_string();
            self.show(|| Happening::Remark(&words));
        }
    }

    #[inline]
    fn coins(&mut self) -> &mut Stream {
        &mut self.world.coins
    }

    #[inline]
    fn degree(&self) -> u32 {
        self.network.degree(self.node)
    }

    #[inline]
    fn now(&self) -> Tick {
        self.world.now
    }
}

#[inline(never)]
fn push_out_of_line<E>(queue: &mut Queue<E>, at: Tick, event: E) {
    queue.push(at, event);
}
