//! One trial of a standing algorithm. In each tick come the faults, the starts, the timers, and then the
//! messages.

use ringleader_sim_core::internal::{Cluster, Purpose, Stream, scramble, show_state};
use ringleader_sim_core::{
    Event, Happening, Network, NodeId, Observer, Payload, Port, Ports, Tick, Traffic, Widths,
};

use super::faults::{Agenda, Churn, is_among, link_after};
use super::judge::Judge;
use super::news::News;
use super::process::{StandingContext, StandingProcess, Status, sealed::Sealed};
use crate::instance::Instance;
use crate::setting::{Action, Standing};

/// Election timeouts are drawn so many at a time.
const BLOCK: usize = 32;

/// All that a node can touch.
pub(super) struct Surroundings<'a, 'o, P: StandingProcess, const WATCHED: bool> {
    pub cluster: &'a mut Cluster<P::Message, P::Timer>,
    network: &'a Network,
    standing: &'a Standing,
    timeouts: Stream,
    drawn_timeouts: Vec<Tick>,
    observer: Option<&'a mut (dyn Observer<News> + 'o)>,
    widths: Option<Widths>,
    /// The node whose turn it is.
    node: NodeId,
}

fn payload<P: StandingProcess>(message: &P::Message) -> Payload<'_> {
    Payload::new(message, P::carried_uid(message))
}

impl<P: StandingProcess, const WATCHED: bool> Surroundings<'_, '_, P, WATCHED> {
    #[inline(always)]
    fn show<'e>(&mut self, happening: impl FnOnce() -> Happening<'e, News>) {
        if WATCHED && let Some(observer) = &mut self.observer {
            observer.observe(&Event::new(self.cluster.now(), self.node, happening()));
        }
    }

    #[inline(always)]
    fn tell(&mut self, news: impl FnOnce() -> News) {
        if WATCHED {
            let news = news();
            self.show(|| Happening::Decide(&news));
        }
    }

    #[inline(always)]
    fn post(&mut self, port: Port, message: P::Message, traffic: Traffic) {
        let now = self.cluster.now();
        self.cluster.send(self.network, (self.node, port), message, traffic, |message, to, arrival| {
            if WATCHED && let Some(observer) = &mut self.observer {
                let bits = self.widths.and_then(|widths| P::bits(message, widths));
                let happening = Happening::send(to, arrival, traffic, payload::<P>(message), bits);
                observer.observe(&Event::new(now, self.node, happening));
            }
        });
    }
}

impl<P: StandingProcess, const WATCHED: bool> Sealed for Surroundings<'_, '_, P, WATCHED> {}

impl<P: StandingProcess, const WATCHED: bool> StandingContext<P> for Surroundings<'_, '_, P, WATCHED> {
    #[inline(never)]
    fn send(&mut self, port: Port, message: P::Message) {
        self.post(port, message, Traffic::Work);
    }

    #[inline(always)]
    fn send_control(&mut self, port: Port, message: P::Message) {
        self.post(port, message, Traffic::Control);
    }

    #[inline(always)]
    fn set_timer(&mut self, ticks: Tick, timer: P::Timer) {
        let due = self.cluster.now().saturating_add(ticks.max(1));
        self.tell(|| News::Timer(format!("{timer:?}"), Some(due)));
        self.cluster.set_timer(self.node, ticks, timer);
    }

    fn cancel_timer(&mut self, timer: P::Timer) {
        self.tell(|| News::Timer(format!("{timer:?}"), None));
        self.cluster.cancel_timers(self.node, |running| *running == timer);
    }

    #[inline(always)]
    fn draw_election_timeout(&mut self) -> Tick {
        if self.drawn_timeouts.is_empty() {
            self.drawn_timeouts.resize(BLOCK, 0);
            self.standing.election_timeout.fill(&mut self.timeouts, &mut self.drawn_timeouts);
        }
        self.drawn_timeouts.pop().expect("a block has just been drawn")
    }

    fn shortest_election_timeout(&self) -> Tick {
        self.standing.election_timeout.least()
    }

    #[inline]
    fn heartbeat_period(&self) -> Tick {
        self.standing.heartbeat_period
    }

    fn random_below(&mut self, bound: u64) -> u64 {
        self.cluster.coins.below(bound)
    }

    #[inline]
    fn ports(&self) -> Ports {
        Ports::new(self.network.degree(self.node))
    }

    #[inline]
    fn now(&self) -> Tick {
        self.cluster.now()
    }
}

/// A trial under way. `WATCHED` says whether it has an observer, so that one without pays nothing for it.
pub(super) struct Run<'a, 'o, 'j, P: StandingProcess, const WATCHED: bool> {
    around: Surroundings<'a, 'o, P, WATCHED>,
    make: &'a dyn Fn(NodeId) -> P,
    /// By node. A dead node's is kept only for what it has stored.
    processes: &'a mut Vec<P>,
    judge: &'a mut Judge<'j>,
    /// The starts still to come, with the next one last.
    starts: Vec<(Tick, NodeId)>,
    agenda: Agenda<'a>,
    churn: Churn,
    /// The next tick with a start, a fault or the end.
    next_pause: Tick,
    /// The tick at which the trial ends at the latest.
    deadline: Tick,
    /// Whether anything has happened in this tick that the judge must look at.
    has_changed: bool,
}

impl<'a, 'o, 'j, P: StandingProcess, const WATCHED: bool> Run<'a, 'o, 'j, P, WATCHED> {
    pub fn new(
        instance: &'a Instance<'_>,
        cluster: &'a mut Cluster<P::Message, P::Timer>,
        make: &'a dyn Fn(NodeId) -> P,
        processes: &'a mut Vec<P>,
        judge: &'a mut Judge<'j>,
        observer: Option<&'a mut (dyn Observer<News> + 'o)>,
    ) -> Self {
        let network = &*instance.network;
        let standing = instance.setting.standing.as_ref().expect("a standing algorithm has its own setting");
        let script = instance.script.as_ref().unwrap_or(&standing.script);
        let all_at_once = || network.node_ids().map(|node| (0, node)).collect();
        let mut starts = instance.starts().map_or_else(all_at_once, <[_]>::to_vec);
        starts.reverse();
        let last_fault_or_start = script.last_tick().max(starts[0].0);
        Self {
            around: Surroundings {
                cluster,
                network,
                standing,
                timeouts: Stream::new(instance.seed, Purpose::Timeouts),
                drawn_timeouts: Vec::new(),
                observer,
                widths: instance.widths(),
                node: NodeId::new(0),
            },
            make,
            processes,
            judge,
            starts,
            agenda: Agenda::new(script.actions()),
            churn: Churn::new(instance.uids.len(), instance.seed),
            next_pause: 0,
            deadline: deadline(standing, last_fault_or_start),
            has_changed: true,
        }
    }

    /// Runs until the cluster's clock is at the trial's end.
    pub fn run(mut self) {
        for node in self.around.network.node_ids() {
            self.processes.push((self.make)(node));
            self.note(node, Some(self.processes[node.index()].status()));
        }
        loop {
            let now = self.around.cluster.now();
            if now == self.next_pause {
                if now == self.deadline {
                    return;
                }
                self.pause(now);
            }
            self.handle_events();
            if self.has_changed && self.review(now) {
                return;
            }
            self.around.cluster.next_tick().expect("the clock pauses at the deadline");
        }
    }

    /// Takes a trial that has ended further, with no faults, until its calm nodes agree or are stuck.
    pub fn run_on(mut self, seed: u64) {
        // The timeouts must not repeat those that the trial began with.
        self.around.timeouts = Stream::new(scramble(seed), Purpose::Timeouts);
        let deadline = |judge: &Judge<'_>| judge.recovery.as_ref()?.deadline();
        self.pause_at(deadline(self.judge).expect("the nodes have yet to agree"));
        loop {
            let now = self.around.cluster.now();
            self.handle_events();
            if std::mem::take(&mut self.has_changed) || now == self.next_pause {
                self.judge.review_recovery(now, self.around.cluster.blocked_links(), true);
                if deadline(self.judge).is_none() {
                    return;
                }
            }
            self.around.cluster.next_tick().expect("the clock pauses at the deadline");
        }
    }

    #[inline(always)]
    fn handle_events(&mut self) {
        while let Some((node, timer)) = self.around.cluster.next_timer() {
            self.around.node = node;
            self.around.show(|| Happening::Timer(&timer));
            self.processes[node.index()].timer(timer, &mut self.around);
            self.ask_for_status(node);
        }
        while let Some((node, port, message)) = self.around.cluster.next_message() {
            self.around.node = node;
            if !self.is_alive(node) {
                self.around.show(|| Happening::Discard(payload::<P>(&message)));
                continue;
            }
            self.around.cluster.count_delivery(node, port);
            self.around.show(|| Happening::receive(port, payload::<P>(&message)));
            self.processes[node.index()].receive(port, message, &mut self.around);
            self.ask_for_status(node);
        }
    }

    #[inline(always)]
    fn is_alive(&self, node: NodeId) -> bool {
        self.judge.statuses[node.index()].is_some()
    }

    #[inline(always)]
    fn ask_for_status(&mut self, node: NodeId) {
        let process = &self.processes[node.index()];
        if WATCHED && let Some(observer) = &mut self.around.observer {
            show_state(*observer, self.around.cluster.now(), node, &|| process.describe());
        }
        let status = process.status();
        if let Some(known) = self.judge.statuses[node.index()]
            && known != status
        {
            self.around.tell(|| News::Status(known, status));
            self.note(node, Some(status));
        }
    }

    #[inline(never)]
    fn note(&mut self, node: NodeId, status: Option<Status>) {
        self.judge.note(self.around.cluster.now(), node, status, self.around.cluster.blocked_links());
        self.has_changed = true;
    }

    /// Has the judge look at the end of a tick, and says whether the trial is over.
    #[inline(never)]
    fn review(&mut self, now: Tick) -> bool {
        self.has_changed = false;
        if let Some((node, news)) = self.judge.review(now, self.around.cluster.blocked_links()) {
            self.around.node = node;
            self.around.tell(|| news);
        }
        self.judge.review_recovery(now, self.around.cluster.blocked_links(), self.starts.is_empty());
        let waits = self.agenda.waits_for_a_leader();
        if waits && self.judge.latest_leader.is_some() {
            self.deadline = self.deadline.max(deadline(self.around.standing, now + 1));
            self.pause_at(now + 1);
        }
        let may_end = self.around.standing.duration.is_none() && !waits && self.agenda.next_tick().is_none();
        self.judge.rival_leader.is_some()
            || (may_end && self.judge.is_settled(self.around.cluster.blocked_links()))
    }

    /// Carries out the faults and the starts that are due, and arranges the next pause.
    #[inline(never)]
    fn pause(&mut self, now: Tick) {
        for action in self.agenda.take_due(now, self.judge.latest_leader) {
            self.carry_out(action);
        }
        while let Some((_, node)) = self.churn.next().filter(|&(tick, _)| tick == now) {
            if self.is_alive(node) { self.crash(node) } else { self.restart(node) }
        }
        while let Some((_, node)) = self.starts.pop_if(|&mut (tick, _)| tick == now) {
            self.has_changed |= self.starts.is_empty();
            if self.is_alive(node) {
                self.around.node = node;
                self.around.show(|| Happening::Start);
                self.start(node);
            }
        }
        let start = self.starts.last().map(|&(tick, _)| tick);
        let coming = [start, self.agenda.next_tick(), self.churn.next().map(|(tick, _)| tick)];
        self.pause_at(coming.into_iter().flatten().fold(self.deadline, Tick::min));
    }

    fn pause_at(&mut self, tick: Tick) {
        self.next_pause = tick;
        self.around.cluster.pause_at(tick);
    }

    fn carry_out(&mut self, action: Action) {
        self.has_changed = true;
        let network = self.around.network;
        let named = network.node_ids().filter(|&node| is_among(node, action.targets()));
        match action {
            Action::Crash(_) => return named.for_each(|node| self.crash(node)),
            Action::Restart(_) => return named.for_each(|node| self.restart(node)),
            Action::Churn { up, down } => {
                self.churn.means = Some((up, down));
                for node in network.node_ids() {
                    self.churn.redraw(self.around.cluster.now(), node, self.is_alive(node));
                }
            }
            Action::Block(_) | Action::Cut(_) | Action::Partition(_) | Action::Heal => {}
        }
        let mut blocked = Vec::new();
        for (link, (from, to)) in network.arcs().enumerate() {
            let (from, to) = (NodeId::new(from), NodeId::new(to));
            if let Some(is_blocked) = link_after(&action, from, to) {
                self.around.cluster.set_blocked(link, is_blocked);
            }
            if WATCHED && self.around.cluster.blocked_links()[link] {
                blocked.push((from, to));
            }
        }
        self.judge.note_links(self.around.cluster.blocked_links());
        self.around.tell(|| News::Fault(action, blocked));
    }

    fn crash(&mut self, node: NodeId) {
        if !self.is_alive(node) {
            return;
        }
        self.around.node = node;
        self.around.show(|| Happening::Crash);
        self.around.cluster.cancel_timers(node, |_| true);
        self.note(node, None);
        self.churn.redraw(self.around.cluster.now(), node, false);
    }

    fn restart(&mut self, node: NodeId) {
        if self.is_alive(node) {
            return;
        }
        let mut process = (self.make)(node);
        process.restore(self.processes[node.index()].stored());
        let status = process.status();
        self.processes[node.index()] = process;
        self.around.node = node;
        self.around.tell(|| News::Restart(status));
        self.note(node, Some(status));
        self.churn.redraw(self.around.cluster.now(), node, true);
        // A process starts only once.
        self.starts.retain(|&(_, later)| later != node);
        self.start(node);
    }

    fn start(&mut self, node: NodeId) {
        self.around.cluster.spend();
        self.processes[node.index()].start(&mut self.around);
        self.ask_for_status(node);
    }
}

/// When a trial ends at the latest, if its last fault is at tick `last_fault`.
fn deadline(standing: &Standing, last_fault: Tick) -> Tick {
    let patience = standing.longest_timeout().saturating_mul(Standing::PATIENCE);
    standing.duration.unwrap_or(last_fault.saturating_add(patience)).min(Tick::MAX - 1)
}
