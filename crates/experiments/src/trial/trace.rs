//! Runs one trial under an observer, and turns the simulator's events into steps.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;
use std::ops::ControlFlow;

use ringleader_algorithms::Decision;
use ringleader_algorithms::internal::{Arrangement, Belief, Instance, News, TrialNotes, TrialResult};
use ringleader_sim_core::internal::abort;
use ringleader_sim_core::{Abort, Event, Happening, NodeId, Observer, Payload, Port, Tick, Traffic, Uid};

use super::news;
use super::step::{Peer, Step, StepKind};
use crate::plan::Cell;

/// Hears each step, and says whether to go on.
pub type Listener<'a> = &'a mut dyn FnMut(&Step) -> ControlFlow<()>;

/// Runs a trial, on `found` if given. `listen`, if given, hears every step. If it breaks, the trial
/// is cut short, and its measures mean nothing.
pub fn run(
    cell: &Cell,
    seed: u64,
    found: Option<&Arrangement>,
    listen: Option<Listener<'_>>,
) -> (TrialResult, TrialNotes, Vec<Uid>) {
    run_showing(Heartbeats::Shown, cell, seed, found, listen)
}

/// Whether a listener hears of control messages, and of timers that send nothing else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heartbeats {
    Shown,
    LeftOut,
}

/// Like [`run`], with a choice about the heartbeats.
pub fn run_showing(
    heartbeats: Heartbeats,
    cell: &Cell,
    seed: u64,
    found: Option<&Arrangement>,
    listen: Option<Listener<'_>>,
) -> (TrialResult, TrialNotes, Vec<Uid>) {
    let mut instance = Instance::new(&cell.setting, seed);
    if let Some(found) = found {
        instance.arrange(found);
    }
    let (trial, notes) = narrate(cell, &instance, heartbeats, false, listen);
    (trial, notes, instance.uids().to_vec())
}

/// Runs the trial of `instance`. With `tells_inner_steps`, the listener also hears of states and timers.
pub fn narrate(
    cell: &Cell,
    instance: &Instance<'_>,
    heartbeats: Heartbeats,
    tells_inner_steps: bool,
    listen: Option<Listener<'_>>,
) -> (TrialResult, TrialNotes) {
    let in_rounds = cell.variant.definition.in_rounds;
    let mut narrator = listen.map(|listen| Narrator {
        uids: instance.uids(),
        starts: instance.starts().map(|starts| starts.iter().copied().collect()),
        in_rounds,
        has_double_links: instance.uids().len() == 2
            && instance.network().hop(NodeId::new(0), Port::PREVIOUS).is_some(),
        is_standing: cell.setting.standing.is_some(),
        heartbeats,
        tells_inner_steps,
        in_flight: HashMap::new(),
        held: Vec::new(),
        listen,
        is_stopped: false,
    });
    let observer = narrator.as_mut().map(|narrator| narrator as _);
    let (trial, notes) = cell.variant.runner().run(instance, observer);
    if let Some(narrator) = &mut narrator {
        narrator.flush();
    }
    (trial, notes)
}

/// The observer that makes the steps, and passes them to the listener.
struct Narrator<'a, 'l> {
    uids: &'a [Uid],
    /// When each initiator is due to start, if the instance lists that.
    starts: Option<HashSet<(Tick, NodeId)>>,
    in_rounds: bool,
    /// Whether it is a two-way ring of two, where the sender does not tell which link a message took.
    has_double_links: bool,
    is_standing: bool,
    heartbeats: Heartbeats,
    tells_inner_steps: bool,
    /// The senders of the messages on their way, by tick of arrival and receiver, oldest first.
    in_flight: HashMap<(Tick, NodeId), VecDeque<Peer>>,
    /// The current event, and what the node has done in response. They are held back, because only the
    /// whole response shows whether a message was swallowed.
    held: Vec<Step>,
    listen: Listener<'l>,
    /// Whether the listener has heard enough.
    is_stopped: bool,
}

impl Narrator<'_, '_> {
    /// Passes the held steps to the listener.
    fn flush(&mut self) {
        if let [event, response @ ..] = &mut self.held[..] {
            // In rounds, a node answers a whole inbox at once, so no one message counts as swallowed.
            if !(self.in_rounds || self.is_standing) && is_swallowed(event, response) {
                event.kind = StepKind::Swallow;
            }
        }
        if self.heartbeats == Heartbeats::LeftOut {
            let is_control = |step: &Step| step.traffic() == Some(Traffic::Control);
            // A heartbeat that changes something is still told, since it explains the change.
            let is_routine = self.held.split_first().is_some_and(|(event, response)| {
                (is_control(event) || event.kind == StepKind::Timer)
                    && response.iter().all(|step| is_control(step) || step.kind.is_inner())
            });
            self.held.retain(|step| {
                step.kind.is_inner() || !(is_routine || (is_control(step) && step.kind.is_sending()))
            });
        }
        for step in self.held.drain(..) {
            if (self.listen)(&step).is_break() {
                self.is_stopped = true;
            }
        }
    }

    /// The sender of the next message that reaches `receiver` at `tick`.
    fn take_sender(&mut self, tick: Tick, receiver: NodeId) -> Option<Peer> {
        let senders = self.in_flight.get_mut(&(tick, receiver))?;
        let oldest = senders.pop_front();
        if senders.is_empty() {
            self.in_flight.remove(&(tick, receiver));
        }
        oldest
    }

    fn note<D: fmt::Debug>(&mut self, event: &Event<'_, D>, decision_in: fn(&D) -> Option<Decision>) {
        if self.is_stopped {
            abort(Abort::EventLimit);
        }
        let (tick, node) = (event.tick, event.node);
        let bare_step = self.bare_steps(tick, node);
        let message_step = |kind, payload: &Payload<'_>| Step {
            carried_uid: payload.uid,
            ..bare_step(kind, format!("{:?}", payload.message))
        };
        let step = match &event.happening {
            Happening::Start => bare_step(StepKind::Start, String::new()),
            Happening::Send { to, arrival, traffic, payload, .. } => {
                let kind = if arrival.is_some() { StepKind::Send } else { StepKind::Lose };
                let receiver = Peer { node: *to, traffic: *traffic };
                if let Some(arrival) = *arrival {
                    let sender = Peer { node, traffic: *traffic };
                    self.in_flight.entry((arrival, *to)).or_default().push_back(sender);
                }
                Step { peer: Some(receiver), arrival: *arrival, ..message_step(kind, payload) }
            }
            Happening::Receive { port, payload, .. } => Step {
                peer: self.take_sender(tick, node),
                port: self.has_double_links.then_some(*port),
                ..message_step(StepKind::Receive, payload)
            },
            Happening::Discard(payload) => {
                Step { peer: self.take_sender(tick, node), ..message_step(StepKind::Discard, payload) }
            }
            Happening::Timer(timer) => bare_step(StepKind::Timer, format!("{timer:?}")),
            Happening::Decide(decision) => {
                let kind = match decision_in(decision) {
                    Some(decision) if decision.is_leader() => StepKind::Lead,
                    Some(_) => StepKind::Decide,
                    None => StepKind::Suspect,
                };
                Step {
                    leader: decision_in(decision).map(Decision::leader),
                    ..bare_step(kind, format!("{decision:?}"))
                }
            }
            Happening::Crash => bare_step(StepKind::Crash, String::new()),
            Happening::Remark(words) => bare_step(StepKind::Remark, (*words).to_owned()),
            Happening::State(words) => bare_step(StepKind::State, (*words).to_owned()),
            unknown => unreachable!("this release of the simulator has no event {unknown:?}"),
        };
        self.hold(step);
    }

    /// Makes steps of `node` at `tick` that have only a kind and a detail.
    fn bare_steps(&self, tick: Tick, node: NodeId) -> impl Fn(StepKind, String) -> Step + use<> {
        let uid = self.uids[node.index()];
        move |kind, detail| Step {
            tick,
            node,
            uid,
            kind,
            peer: None,
            port: None,
            arrival: None,
            carried_uid: None,
            detail,
            status: None,
            leader: None,
            blocked: Vec::new(),
        }
    }

    fn hold(&mut self, step: Step) {
        if self.in_rounds || !step.kind.is_response() {
            self.flush();
        }
        // A node's status is asked for after its handler, but it changed before the handler sent anything.
        let first_send =
            self.held.iter().position(|held| held.kind.is_sending()).filter(|_| step.status.is_some());
        self.held.insert(first_send.unwrap_or(self.held.len()), step);
    }
}

/// Whether a node received another's uid in an election message, and neither passed it on nor decided.
fn is_swallowed(event: &Step, response: &[Step]) -> bool {
    let is_election_message = event.kind == StepKind::Receive && event.traffic() == Some(Traffic::Work);
    let has_other_uid = event.carried_uid.is_some_and(|uid| uid != event.uid);
    let passes_on = response.iter().any(|step| step.carried_uid == event.carried_uid);
    let decides = response.iter().any(|step| matches!(step.kind, StepKind::Decide | StepKind::Lead));
    is_election_message && has_other_uid && !passes_on && !decides
}

impl Observer<Decision> for Narrator<'_, '_> {
    fn wants_states(&self) -> bool {
        self.tells_inner_steps
    }

    fn observe(&mut self, event: &Event<'_, Decision>) {
        self.note(event, |&decision| Some(decision));
    }
}

impl Observer<Belief> for Narrator<'_, '_> {
    fn wants_states(&self) -> bool {
        self.tells_inner_steps
    }

    fn observe(&mut self, event: &Event<'_, Belief>) {
        let when_and_where = (event.tick, event.node);
        let mut is_start_timer = false;
        // Under failover every node is woken at tick 0, and an initiator's own start is a timer. Only
        // the initiator's start is told as one.
        if let Some(starts) = &mut self.starts {
            if matches!(event.happening, Happening::Start) && !starts.contains(&when_and_where) {
                return;
            }
            if matches!(event.happening, Happening::Timer(_)) {
                is_start_timer = starts.remove(&when_and_where);
            }
        }
        self.note(event, |belief| belief.decision());
        if is_start_timer {
            debug_assert_eq!(self.held.len(), 1, "a timer is an event, so earlier steps were flushed");
            for step in &mut self.held {
                step.kind = StepKind::Start;
                step.detail.clear();
            }
        }
    }
}

impl Observer<News> for Narrator<'_, '_> {
    fn wants_states(&self) -> bool {
        self.tells_inner_steps
    }

    fn observe(&mut self, event: &Event<'_, News>) {
        let Happening::Decide(news) = event.happening else { return self.note(event, |_| None) };
        let bare_step = self.bare_steps(event.tick, event.node);
        for (kind, words, status) in news::steps(news, self.uids[event.node.index()]) {
            let blocked = if let News::Fault(_, blocked) = news { blocked.clone() } else { Vec::new() };
            self.hold(Step { status, blocked, ..bare_step(kind, words) });
        }
        if let News::Timer(name, due) = news
            && self.tells_inner_steps
        {
            self.hold(Step { arrival: *due, ..bare_step(StepKind::SetTimer, name.clone()) });
        }
    }
}
