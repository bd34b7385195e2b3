//! The layer between the engine and a process, where adapters stack at no cost.
//!
//! The engine runs a [`Machine`] and is its [`Host`]. An adapter is a machine that hosts another.

use std::fmt::{Debug, Display};

use crate::ids::{Port, Ports, Tick, Uid};
use crate::network::Hop;
use crate::observer::{Payload, Traffic};
use crate::process::{Context, Process, sealed::Sealed};
use crate::random::Stream;
use crate::widths::Widths;

/// Serves one node of type `M` during one event.
pub trait Host<M: Machine> {
    /// Sends on a port.
    fn post(&mut self, port: Port, message: M::Message, traffic: Traffic);
    /// Sends one message on each port, in order.
    fn post_on_all(&mut self, messages: impl ExactSizeIterator<Item = (M::Message, Traffic)>) {
        for (port, (message, traffic)) in (0..).zip(messages) {
            self.post(Port::new(port), message, traffic);
        }
    }
    /// Sends along a hop that the caller has looked up.
    fn post_along(&mut self, hop: Hop, message: M::Message, traffic: Traffic);
    /// Sets a timer.
    fn set_timer(&mut self, ticks: Tick, timer: M::Timer);
    /// Records a decision.
    fn decide(&mut self, decision: M::Decision);
    /// Tells an observer what an adapter has done. It changes no result.
    fn remark(&mut self, _: &dyn Display) {}
    /// The algorithm's stream.
    fn coins(&mut self) -> &mut Stream;
    /// The number of ports to send on.
    fn degree(&self) -> u32;
    /// The current tick.
    fn now(&self) -> Tick;
}

/// A node as the engine sees it.
pub trait Machine: Sized + 'static {
    /// What it sends.
    type Message: Debug;
    /// What tells its timers apart.
    type Timer: Debug;
    /// What it decides on.
    type Decision: Clone + PartialEq;
    /// The user's process inside all adapters.
    type Core: 'static;

    /// Handles the node's start.
    fn start(&mut self, host: &mut impl Host<Self>);
    /// Handles a message.
    fn receive(&mut self, port: Port, message: Self::Message, host: &mut impl Host<Self>);
    /// Handles a timer.
    fn timer(&mut self, timer: Self::Timer, host: &mut impl Host<Self>);
    /// The uid that a message carries.
    fn carried_uid(message: &Self::Message) -> Option<Uid>;
    /// The size that the user's process states for a message.
    fn bits(message: &Self::Message, widths: Widths) -> Option<u64>;
    /// The user's process.
    fn core(&self) -> &Self::Core;

    /// The state of the user's process, in its own words.
    fn describe(&self) -> Option<String>;

    /// The rounds run, if the process runs in rounds.
    fn rounds(&self) -> Option<u32> {
        None
    }

    /// A message, for an observer.
    fn payload(message: &Self::Message) -> Payload<'_> {
        Payload { message, uid: Self::carried_uid(message) }
    }
}

/// A [`Process`] with no adapter.
#[derive(Debug)]
pub struct Plain<P>(pub P);

impl<P: Process> Machine for Plain<P> {
    type Message = P::Message;
    type Timer = P::Timer;
    type Decision = P::Decision;
    type Core = P;

    #[inline(always)]
    fn start(&mut self, host: &mut impl Host<Self>) {
        self.0.start(&mut Hosted(host));
    }

    #[inline(always)]
    fn receive(&mut self, port: Port, message: P::Message, host: &mut impl Host<Self>) {
        self.0.receive(port, message, &mut Hosted(host));
    }

    #[inline(always)]
    fn timer(&mut self, timer: P::Timer, host: &mut impl Host<Self>) {
        self.0.timer(timer, &mut Hosted(host));
    }

    fn carried_uid(message: &P::Message) -> Option<Uid> {
        P::carried_uid(message)
    }

    fn bits(message: &P::Message, widths: Widths) -> Option<u64> {
        P::bits(message, widths)
    }

    fn describe(&self) -> Option<String> {
        self.0.describe()
    }

    fn core(&self) -> &P {
        &self.0
    }
}

struct Hosted<'a, H>(&'a mut H);

impl<H> Sealed for Hosted<'_, H> {}

impl<P: Process, H: Host<Plain<P>>> Context<P> for Hosted<'_, H> {
    #[inline(always)]
    fn send(&mut self, port: Port, message: P::Message) {
        self.0.post(port, message, Traffic::Work);
    }

    #[inline(always)]
    fn announce(&mut self, port: Port, message: P::Message) {
        self.0.post(port, message, Traffic::Announcement);
    }

    #[inline]
    fn set_timer(&mut self, ticks: Tick, timer: P::Timer) {
        self.0.set_timer(ticks, timer);
    }

    #[inline]
    fn decide(&mut self, decision: P::Decision) {
        self.0.decide(decision);
    }

    #[inline]
    fn random_below(&mut self, bound: u64) -> u64 {
        self.0.coins().below(bound)
    }

    #[inline]
    fn ports(&self) -> Ports {
        Ports::new(self.0.degree())
    }

    #[inline]
    fn now(&self) -> Tick {
        self.0.now()
    }
}
