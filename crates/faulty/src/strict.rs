//! Chang–Roberts with an assertion that holds on FIFO links, and fails on others.

use ringleader::ring::{self, Message};
use ringleader::{Algorithm, Assumption, Context, Decision, Port, Process, Uid};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Strict {
    uid: Uid,
    knows_the_leader: bool,
}

impl Process for Strict {
    type Message = Message;
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        ctx.send(Port::NEXT, Message::Token(self.uid));
    }

    fn receive(&mut self, _: Port, message: Message, ctx: &mut impl Context<Self>) {
        assert!(!self.knows_the_leader, "a message came after the announcement");
        match message {
            Message::Token(uid) if uid > self.uid => ctx.send(Port::NEXT, message),
            Message::Token(uid) if uid == self.uid => ring::win(self.uid, ctx),
            Message::Token(_) => {}
            Message::Elected(leader) => {
                self.knows_the_leader = true;
                ring::learn(leader, self.uid, ctx);
            }
        }
    }
}

pub fn algorithm() -> Algorithm<Strict> {
    Algorithm::new("strict", |node, _| Strict { uid: node.uid(), knows_the_leader: false })
        .comparable()
        .assumes(Assumption::Ring)
        .assumes(Assumption::AllStart)
}
