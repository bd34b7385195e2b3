//! The processes of a network, seen as automata whose states, messages and timers have numbers.

use std::cell::Cell;

use crate::abort::{Abort, abort, catch_abort};
use crate::ids::{NodeId, Port, Ports, Tick};
use crate::observer::Traffic;
use crate::process::{Context, Process, sealed::Sealed};
use crate::scenario::Scenario;

/// Names a state of one node's process. Equal numbers mean equal states.
pub type StateId = u32;

/// What a node reacts to. Messages and timers are named by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Start,
    Message(Port, u32),
    Timer(u32),
}

/// Something that a handler did. `M` and `T` are a message and a timer, or their numbers.
#[derive(Clone, Debug)]
pub enum Effect<D, M = u32, T = u32> {
    Send(Port, M, Traffic),
    SetTimer(T),
    Decide(D),
}

/// What came of one call of a handler.
pub struct Reaction<D> {
    /// The node's next state. It means nothing after an abort.
    pub state: StateId,
    pub effects: Vec<Effect<D>>,
    pub abort: Option<Abort>,
    /// Whether it asked for the time, which a schedule does not have.
    pub read_the_clock: bool,
}

/// Gives a number below the number of sides that it is told.
pub type Coins<'a> = &'a mut dyn FnMut(u64) -> u64;

/// A network's processes, which decide on values of type `D`.
pub trait Automata<D> {
    /// Builds the processes, and returns their first states by node.
    fn begin(&mut self) -> Result<Vec<StateId>, Abort>;

    /// Calls the handler for `input` on the process of `node`, as it is in `state`.
    fn react(&mut self, node: NodeId, state: StateId, input: Input, coins: Coins<'_>) -> Reaction<D>;

    /// Whether a process that comes back to a state gets that state's number again.
    fn compares_states(&self) -> bool;

    /// How often it has called a handler.
    fn calls(&self) -> u64;

    /// Roughly the memory that it holds, leaving out what processes keep on the heap.
    fn bytes(&self) -> u64;
}

/// The effects of `P`, with its own messages and timers in them.
pub(super) type TypedEffect<P> =
    Effect<<P as Process>::Decision, <P as Process>::Message, <P as Process>::Timer>;

/// An input with the message or the timer itself in it.
pub(super) enum TypedInput<P: Process> {
    Start,
    Message(Port, P::Message),
    Timer(P::Timer),
}

/// A context that only writes down what its process does.
pub(super) struct Recorder<'a, P: Process> {
    effects: Vec<TypedEffect<P>>,
    abort: Option<Abort>,
    read_the_clock: Cell<bool>,
    coins: Coins<'a>,
    degree: u32,
    /// It stops a handler that sends in an endless loop.
    event_limit: u64,
}

impl<'a, P: Process> Recorder<'a, P> {
    /// Hands `input` to `process`, which is that of `node`.
    pub fn record(
        scenario: &Scenario<'_>,
        node: NodeId,
        process: &mut P,
        input: TypedInput<P>,
        coins: Coins<'a>,
    ) -> Self {
        let mut recorder = Self {
            effects: Vec::new(),
            abort: None,
            read_the_clock: Cell::new(false),
            coins,
            degree: scenario.network.degree(node),
            event_limit: scenario.event_limit.min(scenario.pending_limit),
        };
        let mut input = Some(input);
        recorder.abort = catch_abort(&mut || match input.take().expect("the handler is called once") {
            TypedInput::Start => process.start(&mut recorder),
            TypedInput::Message(port, message) => process.receive(port, message, &mut recorder),
            TypedInput::Timer(timer) => process.timer(timer, &mut recorder),
        });
        recorder
    }

    /// The reaction that ends in `state`, once its messages and timers have been given numbers.
    pub fn into_reaction(
        self,
        state: StateId,
        mut number_message: impl FnMut(P::Message) -> u32,
        mut number_timer: impl FnMut(P::Timer) -> u32,
    ) -> Reaction<P::Decision> {
        let numbered = self.effects.into_iter().map(|effect| match effect {
            Effect::Send(port, message, traffic) => Effect::Send(port, number_message(message), traffic),
            Effect::SetTimer(timer) => Effect::SetTimer(number_timer(timer)),
            Effect::Decide(decision) => Effect::Decide(decision),
        });
        let read_the_clock = self.read_the_clock.get();
        Reaction { state, effects: numbered.collect(), abort: self.abort, read_the_clock }
    }

    fn note(&mut self, effect: TypedEffect<P>) {
        if self.effects.len() as u64 > self.event_limit {
            abort(Abort::EventLimit);
        }
        self.effects.push(effect);
    }

    fn note_message(&mut self, port: Port, message: P::Message, traffic: Traffic) {
        if port.get() >= self.degree {
            abort(Abort::BadPort);
        }
        self.note(Effect::Send(port, message, traffic));
    }
}

impl<P: Process> Sealed for Recorder<'_, P> {}

impl<P: Process> Context<P> for Recorder<'_, P> {
    fn send(&mut self, port: Port, message: P::Message) {
        self.note_message(port, message, Traffic::Work);
    }

    fn announce(&mut self, port: Port, message: P::Message) {
        self.note_message(port, message, Traffic::Announcement);
    }

    fn set_timer(&mut self, _: Tick, timer: P::Timer) {
        self.note(Effect::SetTimer(timer));
    }

    fn decide(&mut self, decision: P::Decision) {
        self.note(Effect::Decide(decision));
    }

    fn random_below(&mut self, bound: u64) -> u64 {
        assert!(bound > 0, "no number is below 0");
        if bound == 1 { 0 } else { (self.coins)(bound) }
    }

    fn ports(&self) -> Ports {
        Ports::new(self.degree)
    }

    fn now(&self) -> Tick {
        self.read_the_clock.set(true);
        abort(Abort::TimeOverflow)
    }
}
