//! Chang–Roberts with a memory: a node swallows any uid below the largest that it has seen.

use ringleader::ring::{self, Message};
use ringleader::{
    Algorithm, Assumption, Cli, Combine, Context, Decision, Formula, Measure, Port, Process, Uid,
};

struct Sieve {
    uid: Uid,
    largest: Uid,
    swallowed: u64,
}

impl Process for Sieve {
    type Message = Message;
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        ctx.send(Port::NEXT, Message::Token(self.uid));
    }

    fn receive(&mut self, _: Port, message: Message, ctx: &mut impl Context<Self>) {
        match message {
            Message::Token(uid) if uid == self.uid => ring::win(self.uid, ctx),
            Message::Token(uid) if uid < self.largest => self.swallowed += 1,
            Message::Token(uid) => {
                self.largest = uid;
                ctx.send(Port::NEXT, message);
            }
            Message::Elected(leader) => ring::learn(leader, self.uid, ctx),
        }
    }
}

fn main() -> std::process::ExitCode {
    let make = |node: &ringleader::Node, _: &_| Sieve { uid: node.uid(), largest: node.uid(), swallowed: 0 };
    let sieve = Algorithm::new("sieve", make)
        .assumes(Assumption::Ring)
        .assumes(Assumption::AllStart)
        .measure("swallowed", Combine::Sum, |node| node.swallowed)
        .formula(Formula::exactly(Measure::Own("swallowed"), "n - 1", |case| Some(case.n() - 1)));
    Cli::new().register(sieve).run()
}
