//! The links, timers and clock of a run whose nodes restart and whose links fail.
//!
//! Its owner holds the nodes. It calls [`Cluster::next_tick`], and then takes that tick's events one by
//! one: first the timers, in the order in which they were set, and then the messages.

use std::fmt::Debug;

use super::budget::Budget;
use super::links::{Links, Loss};
use crate::abort::{Abort, abort, catch_abort, tick_after};
use crate::ids::{NodeId, Port, Tick};
use crate::network::Network;
use crate::observer::Traffic;
use crate::queue::Queue;
use crate::random::{Purpose, Stream};
use crate::report::Totals;
use crate::scenario::Scenario;

/// It fits a register, so the queue moves it cheaply, however large the messages are.
#[derive(Clone, Copy)]
enum Pending {
    /// The message with this number among those under way arrives.
    Message(u32),
    /// It is time to look at this node's timers.
    Alarm(NodeId),
    Pause,
}

/// A timer that is running.
struct Running<T> {
    timer: T,
    due: Tick,
    /// How many timers were set before it.
    place: u64,
}

/// One node's timers.
///
/// A heartbeat restarts a timeout long before it is due. So timers stay out of the queue, which has only
/// an alarm for the earliest. An alarm that finds nothing due sets the next one.
struct Timers<T> {
    running: Vec<Running<T>>,
    /// The tick of the alarm that counts. Others for this node are stale.
    alarm: Tick,
}

/// Messages of type `M` and timers of type `T`, on their way through time.
pub struct Cluster<M, T> {
    now: Tick,
    queue: Queue<Pending>,
    /// The messages under way, each with the node and the port that it arrives at.
    under_way: Vec<Option<(NodeId, Port, M)>>,
    /// The numbers that are free for new messages.
    free_numbers: Vec<u32>,
    /// The first event of the current tick, until it is taken.
    first: Option<Pending>,
    /// The tick's other events, with the next one last.
    batch: Vec<Pending>,
    /// The timers of the current tick, each by its place and its node, with the next one last.
    due: Vec<(u64, NodeId)>,
    /// By node.
    timers: Vec<Timers<T>>,
    links: Links,
    /// By link.
    is_blocked: Vec<bool>,
    loss: Option<Loss>,
    budget: Budget,
    /// The processes' random numbers.
    pub coins: Stream,
    /// The counts so far.
    pub totals: Totals,
}

impl<M, T> Default for Cluster<M, T> {
    fn default() -> Self {
        Self {
            now: 0,
            queue: Queue::default(),
            under_way: Vec::new(),
            free_numbers: Vec::new(),
            first: None,
            batch: Vec::new(),
            due: Vec::new(),
            timers: Vec::new(),
            links: Links::default(),
            is_blocked: Vec::new(),
            loss: None,
            budget: Budget::default(),
            coins: Stream::new(0, Purpose::Coins),
            totals: Totals::default(),
        }
    }
}

impl<M, T: PartialEq + Debug> Cluster<M, T> {
    /// Goes to tick 0 of `scenario`, calls `run`, and records how that ended.
    pub fn run(&mut self, scenario: &Scenario<'_>, run: impl FnMut(&mut Self)) {
        let network = scenario.network;
        self.now = 0;
        self.queue.reset();
        self.under_way.clear();
        self.free_numbers.clear();
        self.first = None;
        self.batch.clear();
        self.due.clear();
        self.timers.clear();
        self.timers
            .resize_with(network.nodes() as usize, || Timers { running: Vec::new(), alarm: Tick::MAX });
        self.links.reset(scenario);
        self.is_blocked.clear();
        self.is_blocked.resize(network.links() as usize, false);
        self.loss = Loss::of(scenario);
        self.budget = Budget::of(scenario);
        self.coins = Stream::new(scenario.seed, Purpose::Coins);
        self.totals = Totals::default();
        self.record_ending_of(run);
    }

    /// Takes a run that has ended further, with no more losses and with a budget of `more_events`.
    pub fn run_on(&mut self, more_events: u64, run: impl FnMut(&mut Self)) {
        self.loss = None;
        self.budget.extend(more_events);
        self.record_ending_of(run);
    }

    fn record_ending_of(&mut self, mut run: impl FnMut(&mut Self)) {
        self.totals.abort = catch_abort(&mut || run(self));
        self.totals.hit_pending_limit = self.budget.hit_pending_limit();
    }

    /// The current tick.
    #[inline(always)]
    pub fn now(&self) -> Tick {
        self.now
    }

    /// Sends a message, once `observe` has seen it with its receiver and its arrival, if it has one.
    #[inline(always)]
    pub fn send(
        &mut self,
        network: &Network,
        (node, port): (NodeId, Port),
        message: M,
        traffic: Traffic,
        observe: impl FnOnce(&M, NodeId, Option<Tick>),
    ) {
        let Some(hop) = network.hop(node, port) else { abort(Abort::BadPort) };
        self.budget.spend();
        self.totals.count_sent(traffic);
        if self.is_blocked[hop.link] || self.loss.as_mut().is_some_and(Loss::loses_next) {
            self.totals.lost += 1;
            self.budget.count_handled(1);
            return observe(&message, hop.to, None);
        }
        let arrival = self.links.arrival(self.now, hop.link);
        observe(&message, hop.to, Some(arrival));
        let number = self.free_numbers.pop().unwrap_or_else(|| self.new_number());
        self.under_way[number as usize] = Some((hop.to, hop.port, message));
        self.queue.push(arrival, Pending::Message(number));
    }

    #[cold]
    fn new_number(&mut self) -> u32 {
        let number = u32::try_from(self.under_way.len()).unwrap_or_else(|_| abort(Abort::EventLimit));
        self.under_way.push(None);
        number
    }

    /// Counts an event that waits in no queue, such as a start.
    #[inline(always)]
    pub fn spend(&mut self) {
        self.budget.spend();
        self.budget.count_handled(1);
    }

    /// Has `timer` fire after `ticks`, at least 1, in place of an equal one that is running.
    #[inline(always)]
    pub fn set_timer(&mut self, node: NodeId, ticks: Tick, timer: T) {
        self.spend();
        let (due, place) = (tick_after(self.now, ticks.max(1)), self.totals.timers);
        self.totals.timers += 1;
        let timers = &mut self.timers[node.index()];
        match timers.running.iter_mut().find(|running| running.timer == timer) {
            Some(running) => (running.due, running.place) = (due, place),
            None => timers.running.push(Running { timer, due, place }),
        }
        if due < timers.alarm {
            self.set_alarm(node, due);
        }
    }

    #[inline(never)]
    fn set_alarm(&mut self, node: NodeId, tick: Tick) {
        self.timers[node.index()].alarm = tick;
        self.queue.push(tick, Pending::Alarm(node));
    }

    /// Stops those timers of `node` that `is_meant` picks.
    pub fn cancel_timers(&mut self, node: NodeId, is_meant: impl Fn(&T) -> bool) {
        self.timers[node.index()].running.retain(|running| !is_meant(&running.timer));
    }

    /// Makes the clock stop at `tick`, if that is still to come.
    pub fn pause_at(&mut self, tick: Tick) {
        if self.now < tick && tick < Tick::MAX {
            self.queue.push(tick, Pending::Pause);
        }
    }

    /// Whether what is sent on each link, by its number, is dropped.
    #[inline(always)]
    pub fn blocked_links(&self) -> &[bool] {
        &self.is_blocked
    }

    /// Blocks a link, or mends it.
    pub fn set_blocked(&mut self, link: usize, is_blocked: bool) {
        self.is_blocked[link] = is_blocked;
    }

    /// Moves to the next tick that has an event, if there is one.
    #[inline(always)]
    pub fn next_tick(&mut self) -> Option<Tick> {
        let (tick, first) = self.queue.pop(&mut self.batch)?;
        self.now = tick;
        if !self.batch.is_empty() || matches!(first, Pending::Alarm(_)) {
            self.sort_out(first);
        }
        self.first = Some(first);
        Some(tick)
    }

    /// Finds the timers that are due in this tick, and turns the batch so that it can be popped.
    #[inline(never)]
    fn sort_out(&mut self, first: Pending) {
        self.batch.reverse();
        if let Pending::Alarm(node) = first {
            self.ring(node);
        }
        for index in 0..self.batch.len() {
            if let Pending::Alarm(node) = self.batch[index] {
                self.ring(node);
            }
        }
        if self.due.len() > 1 {
            self.due.sort_unstable_by(|a, b| b.cmp(a));
        }
    }

    #[inline(always)]
    fn ring(&mut self, node: NodeId) {
        let timers = &mut self.timers[node.index()];
        if timers.alarm != self.now {
            return;
        }
        timers.alarm = Tick::MAX;
        let mut next = Tick::MAX;
        for running in &timers.running {
            if running.due == self.now {
                self.due.push((running.place, node));
            } else {
                next = next.min(running.due);
            }
        }
        if next < Tick::MAX {
            self.set_alarm(node, next);
        }
    }

    /// The next timer of the current tick.
    #[inline(always)]
    pub fn next_timer(&mut self) -> Option<(NodeId, T)> {
        loop {
            let (place, node) = self.due.pop()?;
            // An earlier event of this tick may have stopped it, or set it again.
            let running = &mut self.timers[node.index()].running;
            if let Some(index) = running.iter().position(|running| running.place == place) {
                return Some((node, running.swap_remove(index).timer));
            }
        }
    }

    /// The next message of the current tick, with the node and the port that it arrives at.
    #[inline(always)]
    pub fn next_message(&mut self) -> Option<(NodeId, Port, M)> {
        loop {
            if let Pending::Message(number) = self.first.take().or_else(|| self.batch.pop())? {
                self.budget.count_handled(1);
                self.free_numbers.push(number);
                return self.under_way[number as usize].take();
            }
        }
    }

    /// Adds to the fingerprint a message that a live node is about to handle.
    #[inline(always)]
    pub fn count_delivery(&mut self, node: NodeId, port: Port) {
        self.totals.count_delivery(self.now, node, port);
    }
}
