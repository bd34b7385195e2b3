//! Hirschberg and Sinclair (1980): probe twice as far each phase, for as long as both probes return.

use ringleader_sim_core::{Context, Port, Process, Uid};

use crate::ring::{self, Message};
use crate::{Algorithm, Assumption, Decision, Formula, Measure, Number};

#[derive(Clone, Copy, Debug)]
pub(super) enum Token {
    Probe { uid: Uid, hops_left: u32 },
    Reply { uid: Uid },
}

pub(super) struct HirschbergSinclair {
    uid: Uid,
    /// The phases begun, and the probes of the last that have come back.
    phases: u8,
    returned: u8,
}

impl HirschbergSinclair {
    fn probe(&mut self, ctx: &mut impl Context<Self>) {
        let probe = Message::Token(Token::Probe { uid: self.uid, hops_left: (1 << self.phases) - 1 });
        (self.phases, self.returned) = (self.phases + 1, 0);
        ctx.send(Port::NEXT, probe);
        ctx.send(Port::PREVIOUS, probe);
    }

    /// Counts a probe that has come back, and says whether both have.
    fn both_returned(&mut self) -> bool {
        self.returned += 1;
        self.returned == 2
    }
}

impl Process for HirschbergSinclair {
    type Message = Message<Token>;
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        if self.phases == 0 {
            self.probe(ctx);
        }
    }

    #[inline]
    fn receive(&mut self, port: Port, message: Self::Message, ctx: &mut impl Context<Self>) {
        self.start(ctx);
        match message {
            Message::Token(Token::Probe { uid, hops_left }) if uid > self.uid => match hops_left
                .checked_sub(1)
            {
                Some(hops_left) => ctx.send(port.opposite(), Message::Token(Token::Probe { uid, hops_left })),
                None => ctx.send(port, Message::Token(Token::Reply { uid })),
            },
            Message::Token(Token::Probe { uid, .. }) => {
                if uid == self.uid && self.both_returned() {
                    ring::win(self.uid, ctx);
                }
            }
            Message::Token(Token::Reply { uid }) if uid != self.uid => ctx.send(port.opposite(), message),
            Message::Token(Token::Reply { .. }) => {
                if self.both_returned() {
                    self.probe(ctx);
                }
            }
            Message::Elected(leader) => ring::learn(leader, self.uid, ctx),
        }
    }

    fn carried_uid(message: &Self::Message) -> Option<Uid> {
        Some(message.uid(|&(Token::Probe { uid, .. } | Token::Reply { uid })| uid))
    }
}

pub(super) fn algorithm() -> Algorithm<HirschbergSinclair> {
    Algorithm::new("hirschberg-sinclair", |node, _| HirschbergSinclair {
        uid: node.uid(),
        phases: 0,
        returned: 0,
    })
    .summary("Probes 2^phase hops each way; a larger node drops the probe.")
    .assumes(Assumption::TwoWayRing)
    .assumes(Assumption::AllStart)
    .ignores_ties()
    .formula(super::rings::announcement_lap())
    .formula(Formula::mean(
        Measure::ElectionMessages,
        "the sum over phases of each hop's chance",
        |case| case.is_average().then(|| mean(case.n())),
    ))
}

/// A hop is made if its prober is the largest of the nodes that it has been compared with.
fn mean(n: u64) -> Number {
    let one: Number = if n <= 20 { 1.into() } else { 1.0.into() };
    let phases = std::iter::successors(Some((0, 1)), |&(_, reach)| Some((reach, 2 * reach)));
    let phase = |(before, reach): (u64, u64)| {
        let out: Number = (0..reach.min(n)).map(|passed| one / n.min(before + before.max(passed) + 1)).sum();
        if reach < n { out + one * reach / n.min(before + reach + 1) } else { out }
    };
    phases.take_while(|&(before, _)| before < n).map(phase).sum::<Number>() * (2 * n)
}
