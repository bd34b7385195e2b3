//! Rounds under one constant delay d, where the clock keeps them in step and no queue is needed.
//!
//! Round r's messages leave at tick (r − 1)·d and arrive at tick r·d, in order of sender and port.

use super::mail::Mail;
use super::process::{Activity, Inbox, Round, RoundProcess};
use super::sparse_mail::SparseMail;
use super::table_mail::TableMail;
use crate::abort::{Abort, abort, catch_abort, tick_after};
use crate::engine::{Loss, OptionalObserver};
use crate::ids::{NodeId, Tick};
use crate::network::Network;
use crate::node::Node;
use crate::observer::{Event, Happening, Payload, show_state};
use crate::random::{Purpose, Stream};
use crate::report::{Report, Totals};
use crate::scenario::{Scenario, StopSignal};
use crate::widths::Widths;

/// Runs one scenario after another in lock step, reusing its storage.
pub(super) struct Lockstep<P: RoundProcess> {
    table_mail: TableMail<P::Message>,
}

impl<P: RoundProcess> Default for Lockstep<P> {
    fn default() -> Self {
        Self { table_mail: TableMail::default() }
    }
}

impl<P: RoundProcess> Lockstep<P> {
    /// Runs `scenario`, whose every delay is `delay`. Also says whether any node drew a random number.
    pub fn run(
        &mut self,
        scenario: &Scenario<'_>,
        delay: Tick,
        observer: OptionalObserver<'_, '_, P::Decision>,
        mut make: impl FnMut(&Node<'_>) -> P,
    ) -> (Report<P, P::Decision>, bool) {
        let network = scenario.network;
        let nodes = network.nodes() as usize;
        let mut run = Run {
            network,
            widths: scenario.widths,
            processes: Vec::new(),
            activity: vec![Activity::default(); nodes],
            decisions: vec![None; nodes],
            totals: Totals { rounds: Some(0), ..Totals::default() },
            coins: Stream::new(scenario.seed, Purpose::Coins),
            loss: Loss::of(scenario),
            observer,
            now: 0,
            round: 0,
        };
        if network.is_computed() {
            // Where the links could be stored, the result must be the same as if they were.
            let limit = if network.links_fit() { u64::MAX } else { scenario.pending_limit };
            let mut mail = SparseMail::new(network, limit);
            run.run_to_the_end(scenario, delay, &mut mail, &mut make);
            run.totals.hit_pending_limit = mail.hit_limit();
        } else {
            self.table_mail.reset(network);
            run.run_to_the_end(scenario, delay, &mut self.table_mail, &mut make);
        }
        let Run { totals, processes, decisions, coins, .. } = run;
        (Report { totals, processes, decisions }, coins.is_used())
    }
}

/// A run under way.
struct Run<'a, 'o, P: RoundProcess> {
    network: &'a Network,
    widths: Option<Widths>,
    /// These three are by node.
    processes: Vec<P>,
    activity: Vec<Activity>,
    decisions: Vec<Option<P::Decision>>,
    totals: Totals,
    coins: Stream,
    loss: Option<Loss>,
    observer: OptionalObserver<'a, 'o, P::Decision>,
    now: Tick,
    round: u32,
}

impl<P: RoundProcess> Run<'_, '_, P> {
    /// Builds the processes, runs them, and records why the run was ended early, if it was.
    fn run_to_the_end(
        &mut self,
        scenario: &Scenario<'_>,
        delay: Tick,
        mail: &mut impl Mail<P::Message>,
        make: &mut impl FnMut(&Node<'_>) -> P,
    ) {
        self.totals.abort = catch_abort(&mut || {
            scenario.populate(&mut self.processes, &mut *make);
            self.all_rounds(scenario, delay, mail);
        });
    }

    #[inline(never)]
    fn all_rounds(&mut self, scenario: &Scenario<'_>, delay: Tick, mail: &mut impl Mail<P::Message>) {
        let network = self.network;
        let mut starts = 0;
        while let Some((_, node)) = scenario.start(starts) {
            starts += 1;
            show(&mut self.observer, self.now, node, Happening::Start);
            self.call(mail, node, |process, _, round| process.start(round));
            self.show_states([node]);
        }
        // Silent links count as events too, as their envelopes would under the synchronizer. A network
        // that is too large for the synchronizer counts its nodes instead.
        let events_a_round = if network.links_fit() { network.links().max(1) } else { network.nodes() };
        let mut events = starts as u64;
        while self.activity.iter().any(|activity| activity.is_busy()) {
            events += u64::from(events_a_round);
            let must_stop = scenario.stop.is_some_and(StopSignal::is_raised);
            if must_stop || events > scenario.event_limit || self.round == u32::MAX {
                abort(Abort::EventLimit);
            }
            self.round += 1;
            let arrival = tick_after(self.now, delay);
            self.all_send(mail);
            if self.observer.is_some() || self.loss.is_some() {
                self.lose_and_show(mail, arrival);
            }
            self.now = arrival;
            mail.deliver(network, self.now, &mut self.totals);
            self.all_receive(mail);
            self.show_states(network.node_ids());
            self.totals.rounds = Some(self.round);
        }
    }

    #[inline(never)]
    fn all_send(&mut self, mail: &mut impl Mail<P::Message>) {
        mail.begin_sending();
        for node in self.network.node_ids() {
            self.call(
                mail,
                node,
                #[inline(always)]
                |process, _, round| process.send(round),
            );
            self.activity[node.index()].has_outgoing = false;
        }
        mail.end_sending();
    }

    #[inline(never)]
    fn all_receive(&mut self, mail: &mut impl Mail<P::Message>) {
        for node in self.network.node_ids() {
            self.call(
                mail,
                node,
                #[inline(always)]
                |process, inbox, round| process.receive(inbox, round),
            );
        }
    }

    /// Calls one handler of one node, and records what it decided.
    #[inline(always)]
    fn call(
        &mut self,
        mail: &mut impl Mail<P::Message>,
        node: NodeId,
        handler: impl FnOnce(&mut P, Inbox<'_, P::Message>, &mut Round<'_, P>),
    ) {
        let (inbox, outbox) = mail.boxes(self.network, node);
        let round = Round::new(self.round, outbox, &mut self.activity[node.index()], &mut self.coins);
        let decided = round.call(
            #[inline(always)]
            |round| handler(&mut self.processes[node.index()], inbox, round),
        );
        decided.for_each(|decision| self.decide(node, decision));
    }

    #[inline(always)]
    fn show_states(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        if let Some(observer) = self.observer.as_deref_mut().filter(|observer| observer.wants_states()) {
            for node in nodes {
                show_state(observer, self.now, node, &|| self.processes[node.index()].describe());
            }
        }
    }

    #[inline(never)]
    fn decide(&mut self, node: NodeId, decision: P::Decision) {
        show(&mut self.observer, self.now, node, Happening::Decide(&decision));
        self.totals.count_decision(self.now, &mut self.decisions[node.index()], decision);
    }

    /// Takes the lost messages out of the outboxes. Shows the observer every sending, and then every
    /// arrival that is about to happen.
    #[inline(never)]
    fn lose_and_show(&mut self, mail: &mut dyn Mail<P::Message>, arrival: Tick) {
        mail.retain(self.network, &mut |departure| {
            let is_lost = self.loss.as_mut().is_some_and(|loss| loss.loses_next());
            let sending = Happening::Send {
                to: departure.to,
                arrival: if is_lost { None } else { Some(arrival) },
                traffic: departure.traffic,
                payload: payload::<P>(departure.message),
                bits: self.widths.and_then(|widths| P::bits(departure.message, widths)),
            };
            show(&mut self.observer, self.now, departure.from, sending);
            if is_lost {
                self.totals.count_sent(departure.traffic);
                self.totals.lost += 1;
            }
            !is_lost
        });
        mail.retain(self.network, &mut |departure| {
            let payload = payload::<P>(departure.message);
            let receipt = Happening::Receive { port: departure.arrival_port, payload };
            show(&mut self.observer, arrival, departure.to, receipt);
            true
        });
    }
}

fn payload<P: RoundProcess>(message: &P::Message) -> Payload<'_> {
    Payload { message, uid: P::carried_uid(message) }
}

#[inline]
fn show<D>(
    observer: &mut OptionalObserver<'_, '_, D>,
    tick: Tick,
    node: NodeId,
    happening: Happening<'_, D>,
) {
    if let Some(observer) = observer {
        observer.observe(&Event { tick, node, happening });
    }
}
