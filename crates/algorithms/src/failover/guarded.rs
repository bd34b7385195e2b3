//! The wrapper round each node's process: heartbeats, timeouts and epochs.

use std::fmt;
use std::rc::Rc;

use ringleader_sim_core::internal::{Hop, Host, Machine, Stream, abort};
use ringleader_sim_core::{Abort, NodeId, Port, Tick, Traffic, Uid};

use super::belief::{Belief, Stance};
use super::ground::{Ground, View};
use crate::decision::Decision;

/// Under heavy loss most elections fail at any timeout, so its doubling has to stop somewhere.
const MAX_RETRIES: u8 = 20;

/// What every message says of its sender.
#[derive(Clone, Copy, Debug, Default)]
struct Header {
    epoch: u32,
    /// The state of the network that its port numbers refer to.
    repairs: u32,
    /// How often the heartbeat timeout, and the election timeout, have doubled. Nodes take the
    /// largest that they hear of, so one mistake teaches them all.
    doubts: u8,
    retries: u8,
}

#[derive(Clone, Copy, Debug)]
struct Beat {
    leader: Uid,
    sent: Tick,
}

enum Body<M> {
    Election(M),
    Heartbeat(Beat),
}

pub(crate) struct Stamped<M>(Header, Body<M>);

impl<M: fmt::Debug> fmt::Debug for Stamped<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.1 {
            Body::Election(message) => write!(f, "{message:?} in epoch {}", self.0.epoch),
            Body::Heartbeat(beat) => write!(f, "a heartbeat of {} in epoch {}", beat.leader, self.0.epoch),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Alarm<T> {
    Start,
    Watchdog,
    Heartbeat { epoch: u32 },
    Election { epoch: u32, timer: T },
}

/// A process under failover. Each epoch runs a new one, on the network as the node then found it.
pub(crate) struct Guarded<M> {
    ground: Rc<Ground<M>>,
    node: NodeId,
    process: M,
    view: Rc<View>,
    header: Header,
    decision: Option<Decision>,
    /// The latest heartbeat of this epoch.
    heard: Option<Beat>,
    /// The last leader that the node suspected, and its doubts at the time.
    suspected: Option<(Uid, u8)>,
    /// When the node stops waiting, and when its watchdog next looks.
    deadline: Option<Tick>,
    watchdog: Option<Tick>,
}

impl<M: Machine<Decision = Decision>> Guarded<M> {
    pub(crate) fn new(node: NodeId, ground: Rc<Ground<M>>) -> Self {
        let view = ground.view();
        let process = ground.process(node, &view, ground.starts[node.index()].is_some());
        let header = Header { repairs: view.repairs, ..Header::default() };
        Self {
            ground,
            node,
            process,
            view,
            header,
            decision: None,
            heard: None,
            suspected: None,
            deadline: None,
            watchdog: None,
        }
    }

    fn timeout(&self) -> Tick {
        doubled(self.ground.timing.timeout, self.header.doubts)
    }

    fn wait(&mut self, ticks: Tick, host: &mut impl Host<Self>) {
        let deadline = host.now().saturating_add(ticks.max(1));
        self.deadline = Some(deadline);
        if self.watchdog.is_none_or(|watchdog| watchdog > deadline) {
            self.watchdog = Some(deadline);
            host.set_timer(ticks, Alarm::Watchdog);
        }
    }

    /// Leaves the current epoch. Every node starts the elections after the first.
    fn begin(&mut self, epoch: u32, stance: Stance, host: &mut impl Host<Self>) {
        self.view = self.ground.view();
        self.header = Header { epoch, repairs: self.view.repairs, ..self.header };
        (self.decision, self.heard) = (None, None);
        self.process = self.ground.process(self.node, &self.view, true);
        host.decide(Belief { epoch, stance });
        self.wait(doubled(self.ground.timing.election, self.header.retries), host);
        self.elect(host, |process, inner| process.start(inner));
    }

    fn restart(&mut self, stance: Stance, host: &mut impl Host<Self>) {
        let Some(epoch) = self.header.epoch.checked_add(1) else { abort(Abort::EventLimit) };
        self.begin(epoch, stance, host);
    }

    /// Calls a handler of the process, and acts on its first decision.
    fn elect<H: Host<Self>>(&mut self, host: &mut H, handler: impl FnOnce(&mut M, &mut Inner<'_, H>)) {
        let undecided = self.decision.is_none();
        let mut inner = Inner {
            host,
            view: &self.view,
            node: self.node,
            header: self.header,
            decision: &mut self.decision,
        };
        handler(&mut self.process, &mut inner);
        let Some(decision) = self.decision.filter(|_| undecided) else { return };
        if let Some((leader, doubts)) = self.suspected.take()
            && leader == decision.leader()
        {
            self.header.doubts = self.header.doubts.max(doubts.saturating_add(1));
        }
        if decision.is_leader() {
            self.deadline = None;
            self.beat(host);
        } else {
            self.wait(self.timeout(), host);
        }
    }

    fn beat(&mut self, host: &mut impl Host<Self>) {
        self.flood(Beat { leader: self.ground.uids[self.node.index()], sent: host.now() }, None, host);
        host.set_timer(self.ground.timing.period, Alarm::Heartbeat { epoch: self.header.epoch });
    }

    /// Heartbeats take the links as they are now, but not the one that they came by.
    fn flood(&mut self, beat: Beat, came_by: Option<(u32, Port)>, host: &mut impl Host<Self>) {
        self.heard = Some(beat);
        let view = self.ground.view();
        let header = Header { repairs: view.repairs, ..self.header };
        for port in (0..view.survivors.network().degree(self.node)).map(Port::new) {
            if let Some(hop) =
                view.survivors.hop(self.node, port).filter(|_| came_by != Some((view.repairs, port)))
            {
                host.post_along(hop, Stamped(header, Body::Heartbeat(beat)), Traffic::Control);
            }
        }
    }

    fn hear(&mut self, beat: Beat, came_by: (u32, Port), host: &mut impl Host<Self>) {
        let mut known =
            self.decision.map(Decision::leader).into_iter().chain(self.heard.map(|heard| heard.leader));
        if known.any(|leader| leader != beat.leader) {
            return self.restart(Stance::Confused, host);
        }
        if self.heard.is_some_and(|heard| heard.sent >= beat.sent) {
            return;
        }
        // An undecided node learns that the election is over, and gives its result one timeout to arrive.
        if self.decision.map_or(self.heard.is_none(), |decision| !decision.is_leader()) {
            self.wait(self.timeout(), host);
        }
        self.flood(beat, Some(came_by), host);
    }

    fn expire(&mut self, host: &mut impl Host<Self>) {
        match self.decision.map(Decision::leader).or(self.heard.map(|heard| heard.leader)) {
            Some(leader) => {
                self.suspected = Some((leader, self.header.doubts));
                self.restart(Stance::Suspects(leader), host);
            }
            None => {
                self.header.retries = MAX_RETRIES.min(self.header.retries + 1);
                self.restart(Stance::Stalled, host);
            }
        }
    }
}

fn doubled(ticks: Tick, times: u8) -> Tick {
    ticks.saturating_mul(2u64.saturating_pow(times.into()))
}

impl<M: Machine<Decision = Decision>> Machine for Guarded<M> {
    type Message = Stamped<M::Message>;
    type Timer = Alarm<M::Timer>;
    type Decision = Belief;
    type Core = M::Core;

    /// Every node is started at tick 0, to watch for an election that never comes.
    fn start(&mut self, host: &mut impl Host<Self>) {
        self.wait(self.ground.last_start.saturating_add(self.ground.timing.election), host);
        match self.ground.starts[self.node.index()] {
            Some(0) => self.elect(host, |process, inner| process.start(inner)),
            Some(tick) => host.set_timer(tick, Alarm::Start),
            None => {}
        }
    }

    fn receive(&mut self, port: Port, Stamped(header, body): Self::Message, host: &mut impl Host<Self>) {
        if header.epoch < self.header.epoch {
            return;
        }
        // A live leader that is called to a new election knows that it was suspected falsely.
        let deposed = header.epoch > self.header.epoch && self.decision.is_some_and(Decision::is_leader);
        self.header.doubts = header.doubts.max(self.header.doubts.saturating_add(deposed.into()));
        self.header.retries = header.retries.max(self.header.retries);
        if header.epoch > self.header.epoch {
            self.begin(header.epoch, Stance::Joined, host);
        }
        match body {
            Body::Heartbeat(beat) => self.hear(beat, (header.repairs, port), host),
            Body::Election(_) if header.repairs != self.header.repairs => {
                self.restart(Stance::Confused, host)
            }
            Body::Election(message) => {
                self.elect(host, |process, inner| process.receive(port, message, inner))
            }
        }
    }

    fn timer(&mut self, alarm: Self::Timer, host: &mut impl Host<Self>) {
        let (now, current) = (host.now(), self.header.epoch);
        match alarm {
            Alarm::Start if current == 0 => self.elect(host, |process, inner| process.start(inner)),
            Alarm::Heartbeat { epoch } if epoch == current => self.beat(host),
            Alarm::Election { epoch, timer } if epoch == current => {
                self.elect(host, |process, inner| process.timer(timer, inner))
            }
            Alarm::Watchdog if self.watchdog == Some(now) => {
                self.watchdog = None;
                match self.deadline {
                    Some(deadline) if deadline > now => self.wait(deadline - now, host),
                    Some(_) => self.expire(host),
                    None => {}
                }
            }
            _ => {}
        }
    }

    fn carried_uid(message: &Self::Message) -> Option<Uid> {
        match &message.1 {
            Body::Election(message) => M::carried_uid(message),
            Body::Heartbeat(beat) => Some(beat.leader),
        }
    }

    fn core(&self) -> &M::Core {
        self.process.core()
    }

    fn rounds(&self) -> Option<u32> {
        self.process.rounds()
    }
}

/// Hosts the process: stamps what it sends, and routes it through its epoch's network.
struct Inner<'a, H> {
    host: &'a mut H,
    view: &'a View,
    node: NodeId,
    header: Header,
    decision: &'a mut Option<Decision>,
}

impl<M: Machine<Decision = Decision>, H: Host<Guarded<M>>> Host<M> for Inner<'_, H> {
    fn post(&mut self, port: Port, message: M::Message, traffic: Traffic) {
        let Some(hop) = self.view.survivors.hop(self.node, port) else { abort(Abort::BadPort) };
        self.host.post_along(hop, Stamped(self.header, Body::Election(message)), traffic);
    }

    fn post_along(&mut self, hop: Hop, message: M::Message, traffic: Traffic) {
        self.host.post_along(hop, Stamped(self.header, Body::Election(message)), traffic);
    }

    fn set_timer(&mut self, ticks: Tick, timer: M::Timer) {
        self.host.set_timer(ticks, Alarm::Election { epoch: self.header.epoch, timer });
    }

    fn decide(&mut self, decision: Decision) {
        if self.decision.replace(decision) != Some(decision) {
            self.host.decide(Belief { epoch: self.header.epoch, stance: Stance::Decided(decision) });
        }
    }

    fn coins(&mut self) -> &mut Stream {
        self.host.coins()
    }

    fn degree(&self) -> u32 {
        self.view.survivors.network().degree(self.node)
    }

    fn now(&self) -> Tick {
        self.host.now()
    }
}
