//! Automata for any process, even one that cannot be copied or compared.
//!
//! A process's state follows from what it has received and drawn. So that history names the state, and
//! a state is reached again by replaying its history on a new process.

use std::fmt::Debug;
use std::ops::Range;

use super::automata::{Automata, Coins, Input, Reaction, Recorder, StateId, TypedInput};
use crate::abort::{Abort, catch_abort};
use crate::ids::NodeId;
use crate::node::Node;
use crate::process::Process;
use crate::scenario::Scenario;

/// The empty history, which every node begins with.
const BEGINNING: StateId = StateId::MAX;

/// The last event of a history.
struct Entry {
    before: StateId,
    input: Input,
    /// What it drew, as places in [`Histories::draws`].
    draws: Range<usize>,
}

/// The one process that exists for a node, and the history that it has lived through.
struct Live<P: Process> {
    process: P,
    state: StateId,
    /// The timers that it has set, in order. One that has fired is gone.
    timers: Vec<Option<P::Timer>>,
    /// What they are called, if someone asks.
    timer_names: Vec<String>,
}

/// Automata whose states are histories. A single run never replays anything.
pub struct Histories<'a, P: Process> {
    scenario: &'a Scenario<'a>,
    make: &'a dyn Fn(&Node<'_>) -> P,
    /// By node.
    live: Vec<Live<P>>,
    /// By state.
    entries: Vec<Entry>,
    draws: Vec<u64>,
    /// Every message ever sent has a number of its own.
    messages: Vec<P::Message>,
    /// By state, if it is keeping words.
    descriptions: Vec<Option<String>>,
    keeps_words: bool,
    /// The calls of handlers, including those that relive a history.
    calls: u64,
}

impl<'a, P: Process> Histories<'a, P> {
    /// The automata of the processes that `make` builds.
    pub fn new(scenario: &'a Scenario<'a>, make: &'a dyn Fn(&Node<'_>) -> P) -> Self {
        let (live, entries, draws, messages) = Default::default();
        Self {
            scenario,
            make,
            live,
            entries,
            draws,
            messages,
            descriptions: Vec::new(),
            keeps_words: false,
            calls: 0,
        }
    }

    /// Keeps the timers' names and the states' descriptions, which [`show`](super::show) needs.
    pub fn keeping_words(self, keeps_words: bool) -> Self {
        Self { keeps_words, ..self }
    }

    /// The processes, each in the last state that it was brought to.
    pub fn processes(&self) -> impl Iterator<Item = &P> + Clone {
        self.live.iter().map(|live| &live.process)
    }

    /// In a single run, the description of the state after so many calls of a handler, from 0.
    pub(super) fn description(&self, call: usize) -> Option<String> {
        self.descriptions[call].clone()
    }

    pub(super) fn message(&self, number: u32) -> &P::Message {
        &self.messages[number as usize]
    }

    pub(super) fn timer_name(&self, node: NodeId, number: u32) -> impl Debug {
        std::fmt::from_fn(move |f| f.write_str(&self.live[node.index()].timer_names[number as usize]))
    }

    fn newborn(process: P) -> Live<P> {
        Live { process, state: BEGINNING, timers: Vec::new(), timer_names: Vec::new() }
    }

    /// Brings the process of `node` to `state`, from where it is or else from the beginning.
    fn relive(&mut self, node: NodeId, state: StateId) {
        let mut missing = Vec::new();
        let mut earlier = state;
        while earlier != BEGINNING && earlier != self.live[node.index()].state {
            missing.push(earlier);
            earlier = self.entries[earlier as usize].before;
        }
        if earlier != self.live[node.index()].state {
            self.live[node.index()] = Self::newborn((self.make)(&self.scenario.node(node)));
        }
        for &state in missing.iter().rev() {
            let Entry { input, ref draws, .. } = self.entries[state as usize];
            let draws = self.draws[draws.clone()].to_vec();
            let mut draws = draws.into_iter();
            self.call(node, input, &mut |_| draws.next().unwrap_or(0), state, false);
        }
    }

    /// Calls the live process of `node`, whose history is then `next`.
    fn call(
        &mut self,
        node: NodeId,
        input: Input,
        coins: Coins<'_>,
        next: StateId,
        keeps_messages: bool,
    ) -> Reaction<P::Decision> {
        self.calls += 1;
        let live = &mut self.live[node.index()];
        let input = match input {
            Input::Start => TypedInput::Start,
            Input::Message(port, number) => TypedInput::Message(port, self.messages[number as usize].clone()),
            Input::Timer(number) => {
                let timer = live.timers.get_mut(number as usize).and_then(Option::take);
                TypedInput::Timer(timer.expect("a process that relives its history sets the same timers"))
            }
        };
        let recorder = Recorder::record(self.scenario, node, &mut live.process, input, coins);
        live.state = next;
        let number_message = |message| {
            let number = self.messages.len() as u32;
            if keeps_messages {
                self.messages.push(message);
            }
            number
        };
        let number_timer = |timer| {
            if self.keeps_words {
                live.timer_names.push(format!("{timer:?}"));
            }
            live.timers.push(Some(timer));
            live.timers.len() as u32 - 1
        };
        recorder.into_reaction(next, number_message, number_timer)
    }
}

impl<P: Process> Automata<P::Decision> for Histories<'_, P> {
    fn begin(&mut self) -> Result<Vec<StateId>, Abort> {
        let make = |node: &Node<'_>| Self::newborn((self.make)(node));
        match catch_abort(&mut || self.scenario.populate(&mut self.live, make)) {
            Some(abort) => Err(abort),
            None => Ok(vec![BEGINNING; self.live.len()]),
        }
    }

    fn react(
        &mut self,
        node: NodeId,
        state: StateId,
        input: Input,
        coins: Coins<'_>,
    ) -> Reaction<P::Decision> {
        self.relive(node, state);
        let mut drawn = Vec::new();
        let mut noting_coins = |sides| {
            let value = coins(sides);
            drawn.push(value);
            value
        };
        let reaction = self.call(node, input, &mut noting_coins, self.entries.len() as StateId, true);
        if self.keeps_words {
            let mut description = None;
            catch_abort(&mut || description = self.live[node.index()].process.describe());
            self.descriptions.push(description);
        }
        let first_draw = self.draws.len();
        self.draws.append(&mut drawn);
        self.entries.push(Entry { before: state, input, draws: first_draw..self.draws.len() });
        reaction
    }

    fn compares_states(&self) -> bool {
        false
    }

    fn calls(&self) -> u64 {
        self.calls
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&self.entries[..]) + size_of_val(&self.draws[..]) + size_of_val(&self.messages[..]))
            as u64
    }
}
