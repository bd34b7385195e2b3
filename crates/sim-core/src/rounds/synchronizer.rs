//! Rounds over links of any speed: one envelope per link per round, empty where the process is
//! silent. A node ends a round when it has that round's envelope from every link.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fmt;

use smallvec::SmallVec;

use super::process::{Activity, Inbox, Outgoing, Round, RoundProcess};
use crate::host::{Host, Machine};
use crate::ids::{Port, Uid};
use crate::node::Node;
use crate::observer::Traffic;
use crate::report::{Abort, abort};

/// Up to this many ports, inboxes lie within the node, which saves a cache miss a message.
const FEW_PORTS: usize = 4;
/// The most rounds that a node without links may run.
const LONE_ROUNDS: u32 = 1 << 27;

/// A round's message on one link, or the word that there is none.
pub struct Envelope<M> {
    round: u32,
    message: Option<M>,
}

impl<M: fmt::Debug> fmt::Debug for Envelope<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.message {
            Some(message) => write!(f, "{message:?} of round {}", self.round),
            None => write!(f, "the empty envelope of round {}", self.round),
        }
    }
}

type Early<M> = BTreeMap<(u32, Port), Option<M>>;

/// A [`RoundProcess`] behind the synchronizer.
pub struct Synchronized<P: RoundProcess> {
    pub(super) process: P,
    /// The last round whose envelopes the node has sent, and the last that it has ended.
    opened: u32,
    closed: u32,
    incoming: u32,
    /// Envelopes so far, and an inbox, for the next two rounds, by parity.
    arrived: [u32; 2],
    inboxes: SmallVec<[Option<P::Message>; 2 * FEW_PORTS]>,
    /// Only over one-way links can a sender be further ahead than that.
    early: Option<Box<Early<P::Message>>>,
    activity: Activity,
    must_start: bool,
}

impl<P: RoundProcess> Synchronized<P> {
    /// Wraps the process of `node`.
    pub fn new(node: &Node<'_>, process: P) -> Self {
        let (incoming, width) = node.inward();
        Self {
            process,
            opened: 0,
            closed: 0,
            incoming,
            arrived: [0; 2],
            inboxes: SmallVec::from_elem(None, 2 * width as usize),
            early: None,
            activity: Activity::default(),
            must_start: node.is_initiator(),
        }
    }

    #[inline(always)]
    fn store(&mut self, round: u32, port: Port, message: Option<P::Message>) {
        let parity = round as usize % 2;
        let inboxes = self.inboxes.as_mut_slice();
        inboxes[parity * (inboxes.len() / 2) + port.index()] = message;
        self.arrived[parity] += 1;
    }

    /// Runs every half-round that can run. A halted node opens a round only once another has, so
    /// that it stalls nobody, and the rounds end when the last node halts.
    #[inline(never)]
    fn proceed(&mut self, host: &mut impl Host<Self>) {
        // Whatever is sent leaves before this returns, so the node needs no outbox of its own.
        let (mut few, mut many, degree) =
            ([const { None }; 2 * FEW_PORTS], Vec::new(), host.degree() as usize);
        let outbox = few.get_mut(..degree).unwrap_or_else(|| {
            many.resize(degree, None);
            &mut many
        });
        if std::mem::take(&mut self.must_start) {
            self.call(0, outbox, host, |process, _, round| process.start(round));
        }
        loop {
            let number = self.closed + 1;
            let parity = number as usize % 2;
            if self.opened < number {
                if !self.activity.is_busy() && self.arrived[parity] == 0 {
                    return;
                }
                self.open(number, outbox, host);
            }
            if self.arrived[parity] < self.incoming {
                return;
            }
            self.call(number, outbox, host, |process, inbox, round| process.receive(inbox, round));
            (self.closed, self.arrived[parity]) = (number, 0);
            while let Some(early) = &mut self.early
                && let Some(entry) = early.first_entry().filter(|entry| entry.key().0 == number + 2)
            {
                let ((round, port), message) = entry.remove_entry();
                self.store(round, port, message);
            }
            // A lone node sends nothing, so no budget of events would stop it.
            if self.incoming == 0 && number == LONE_ROUNDS {
                abort(Abort::EventLimit);
            }
        }
    }

    #[inline(always)]
    fn open(&mut self, number: u32, outbox: &mut [Outgoing<P::Message>], host: &mut impl Host<Self>) {
        self.call(number, outbox, host, |process, _, round| process.send(round));
        (self.opened, self.activity.has_outgoing) = (number, false);
        host.post_on_all(outbox.iter_mut().map(|slot| {
            let (message, traffic) = slot.take().unzip();
            (Envelope { round: number, message }, traffic.unwrap_or(Traffic::Control))
        }));
    }

    #[inline(always)]
    fn call(
        &mut self,
        number: u32,
        outbox: &mut [Outgoing<P::Message>],
        host: &mut impl Host<Self>,
        handler: impl FnOnce(&mut P, Inbox<'_, P::Message>, &mut Round<'_, P>),
    ) {
        let width = self.inboxes.len() / 2;
        let inbox = Inbox(&self.inboxes[number as usize % 2 * width..][..width]);
        let [first, last] = Round::call(number, outbox, &mut self.activity, host.coins(), |round| {
            handler(&mut self.process, inbox, round);
        });
        if first.is_some() {
            first.into_iter().chain(last).for_each(|decision| host.decide(decision));
        }
    }
}

impl<P: RoundProcess> Machine for Synchronized<P> {
    type Message = Envelope<P::Message>;
    type Timer = Infallible;
    type Decision = P::Decision;
    type Core = P;

    fn start(&mut self, host: &mut impl Host<Self>) {
        self.proceed(host);
    }

    #[inline(always)]
    fn receive(
        &mut self,
        port: Port,
        Envelope { round, message }: Self::Message,
        host: &mut impl Host<Self>,
    ) {
        if round > self.closed + 2 {
            self.early.get_or_insert_default().insert((round, port), message);
            return;
        }
        self.store(round, port, message);
        if self.arrived[(self.closed as usize + 1) % 2] == self.incoming || self.opened == self.closed {
            self.proceed(host);
        }
    }

    fn timer(&mut self, timer: Infallible, _: &mut impl Host<Self>) {
        match timer {}
    }

    fn carried_uid(envelope: &Self::Message) -> Option<Uid> {
        envelope.message.as_ref().and_then(P::carried_uid)
    }

    fn core(&self) -> &P {
        &self.process
    }

    fn rounds(&self) -> Option<u32> {
        Some(self.closed)
    }
}
