//! Watching a run without changing it.

use std::fmt::Debug;

use crate::ids::{NodeId, Port, Tick, Uid};

/// Sees every event of a run whose processes decide on values of type `D`.
pub trait Observer<D> {
    /// Called for each event, in order. What a handler does follows the event that called it.
    fn observe(&mut self, event: &Event<'_, D>);

    /// Whether it wants to see [`Happening::State`], which takes time to put into words.
    fn wants_states(&self) -> bool {
        false
    }
}

/// Shows `observer` the state that `describe` gives, if it wants states and there is one.
#[doc(hidden)]
#[inline(never)]
pub fn show_state<D>(
    observer: &mut dyn Observer<D>,
    tick: Tick,
    node: NodeId,
    describe: &dyn Fn() -> Option<String>,
) {
    if observer.wants_states()
        && let Some(state) = describe()
    {
        observer.observe(&Event { tick, node, happening: Happening::State(&state) });
    }
}

/// One thing that happened at one node.
#[derive(Debug)]
#[non_exhaustive]
pub struct Event<'a, D> {
    /// When.
    pub tick: Tick,
    /// Where.
    pub node: NodeId,
    /// What.
    pub happening: Happening<'a, D>,
}

/// The kinds of [`Event`].
#[derive(Debug)]
#[non_exhaustive]
pub enum Happening<'a, D> {
    /// The node was asked to start.
    Start,
    /// It sent a message.
    #[non_exhaustive]
    Send {
        /// The node at the other end of the link.
        to: NodeId,
        /// When the message is due there, or `None` if the link loses it.
        arrival: Option<Tick>,
        /// How it is counted.
        traffic: Traffic,
        /// The message.
        payload: Payload<'a>,
        /// Its size, if its process states one and the scenario has [widths](crate::Scenario::widths).
        bits: Option<u64>,
    },
    /// It received a message.
    #[non_exhaustive]
    Receive {
        /// The port that the message arrived on.
        port: Port,
        /// The message.
        payload: Payload<'a>,
    },
    /// A message reached it after it had crashed.
    Discard(Payload<'a>),
    /// One of its timers fired.
    Timer(&'a dyn Debug),
    /// It decided.
    Decide(&'a D),
    /// It crashed.
    Crash,
    /// An adapter round its process did something that shows in no other event, told in words.
    Remark(&'a str),
    /// Its process [describes](crate::Process::describe) the state that it is now in.
    State(&'a str),
}

// The types are non-exhaustive, so the other Ringleader crates need these to show runs of their own.
#[doc(hidden)]
impl<'a, D> Event<'a, D> {
    pub fn new(tick: Tick, node: NodeId, happening: Happening<'a, D>) -> Self {
        Self { tick, node, happening }
    }
}

#[doc(hidden)]
impl<'a, D> Happening<'a, D> {
    pub fn send(
        to: NodeId,
        arrival: Option<Tick>,
        traffic: Traffic,
        payload: Payload<'a>,
        bits: Option<u64>,
    ) -> Self {
        Self::Send { to, arrival, traffic, payload, bits }
    }

    pub fn receive(port: Port, payload: Payload<'a>) -> Self {
        Self::Receive { port, payload }
    }
}

#[doc(hidden)]
impl<'a> Payload<'a> {
    pub fn new(message: &'a dyn Debug, uid: Option<Uid>) -> Self {
        Self { message, uid }
    }
}

/// A message, as an observer sees it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Payload<'a> {
    /// The message itself.
    pub message: &'a dyn Debug,
    /// The uid that it carries, if its process names one.
    pub uid: Option<Uid>,
}

/// The counters that a message may go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Traffic {
    /// The protocol's work towards a decision.
    Work,
    /// The news of a decision.
    Announcement,
    /// An adapter's own message, such as an empty envelope or a heartbeat.
    Control,
}
