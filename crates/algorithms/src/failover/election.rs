//! The algorithm's process with its type erased.
//!
//! The wrapper sees every algorithm through [`Election`]. So it is compiled once, here, and not
//! again in the crate of each user's algorithm.

use std::any::Any;
use std::fmt::{self, Debug};

use ringleader_sim_core::internal::{Hop, Host, Machine, Stream};
use ringleader_sim_core::{Node, Port, Tick, Traffic, Uid, Widths};

use crate::decision::Decision;

/// Builds a node's process for one epoch.
pub(crate) type MakeElection = Box<dyn Fn(&Node<'_>) -> Box<dyn Election>>;

/// One node's process in one epoch.
pub(crate) trait Election {
    fn start(&mut self, host: &mut dyn ElectionHost);
    fn receive(&mut self, port: Port, message: Box<dyn AnyMessage>, host: &mut dyn ElectionHost);
    fn timer(&mut self, timer: Box<dyn AnyTimer>, host: &mut dyn ElectionHost);
    /// The user's own process, to read measures from.
    fn process(&self) -> &dyn Any;
    /// The rounds run, if it runs in rounds.
    fn rounds(&self) -> Option<u32>;
    /// The process's state in its own words.
    fn describe(&self) -> Option<String>;
}

/// What an [`Election`] can do. The methods are those of [`Host`].
pub(crate) trait ElectionHost {
    fn post(&mut self, port: Port, message: Box<dyn AnyMessage>, traffic: Traffic);
    fn set_timer(&mut self, ticks: Tick, timer: Box<dyn AnyTimer>);
    fn decide(&mut self, decision: Decision);
    fn coins(&mut self) -> &mut Stream;
    fn degree(&self) -> u32;
    fn now(&self) -> Tick;
}

/// A message of any algorithm.
pub(crate) trait AnyMessage: Any + Debug {
    fn carried_uid(&self) -> Option<Uid>;
    fn bits(&self, widths: Widths) -> Option<u64>;
}

/// A timer of any algorithm.
pub(crate) trait AnyTimer: Any + Debug {}

impl<T: Any + Debug> AnyTimer for T {}

/// A message of the machine `M`.
struct MessageOf<M: Machine>(M::Message);

impl<M: Machine> Debug for MessageOf<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<M: Machine> AnyMessage for MessageOf<M> {
    fn carried_uid(&self) -> Option<Uid> {
        M::carried_uid(&self.0)
    }

    fn bits(&self, widths: Widths) -> Option<u64> {
        M::bits(&self.0, widths)
    }
}

/// Gives a boxed value its type back.
fn unbox<T: Any>(value: Box<dyn Any>) -> T {
    *value.downcast().expect("all nodes run the same algorithm")
}

impl<M: Machine<Decision = Decision>> Election for M {
    fn start(&mut self, host: &mut dyn ElectionHost) {
        Machine::start(self, &mut Boxing(host));
    }

    fn receive(&mut self, port: Port, message: Box<dyn AnyMessage>, host: &mut dyn ElectionHost) {
        let MessageOf::<M>(message) = unbox(message);
        Machine::receive(self, port, message, &mut Boxing(host));
    }

    fn timer(&mut self, timer: Box<dyn AnyTimer>, host: &mut dyn ElectionHost) {
        Machine::timer(self, unbox(timer), &mut Boxing(host));
    }

    fn process(&self) -> &dyn Any {
        self.core()
    }

    fn rounds(&self) -> Option<u32> {
        Machine::rounds(self)
    }

    fn describe(&self) -> Option<String> {
        Machine::describe(self)
    }
}

/// The host that the typed process sees. It boxes each message and timer, and passes it on.
struct Boxing<'a>(&'a mut dyn ElectionHost);

impl<M: Machine<Decision = Decision>> Host<M> for Boxing<'_> {
    fn post(&mut self, port: Port, message: M::Message, traffic: Traffic) {
        self.0.post(port, Box::new(MessageOf::<M>(message)), traffic);
    }

    fn post_along(&mut self, _: Hop, _: M::Message, _: Traffic) {
        unreachable!("only the wrapper chooses links itself; a process sends on its ports");
    }

    fn set_timer(&mut self, ticks: Tick, timer: M::Timer) {
        self.0.set_timer(ticks, Box::new(timer));
    }

    fn decide(&mut self, decision: Decision) {
        self.0.decide(decision);
    }

    fn coins(&mut self) -> &mut Stream {
        self.0.coins()
    }

    fn degree(&self) -> u32 {
        self.0.degree()
    }

    fn now(&self) -> Tick {
        self.0.now()
    }
}
