//! Races in three ring algorithms. Each comes from tidying up once the leader is known.

use ringleader::ring::{self, Message};
use ringleader::{Algorithm, Assumption, Context, Decision, Port, Process, Promise, Uid};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Race {
    /// Chang–Roberts, in which a node that knows the leader only relays. A token that the announcement
    /// has overtaken can then go all the way round.
    LateToken,
    /// Chang–Roberts, in which such a node has room for one stale token. Two must be late at one node.
    TwoLateTokens,
    /// Le Lann, in which the announcement lets a node start again. Its first start may still be to come.
    LateStart,
    /// Korach, Rotem and Santoro, in which the announcement makes a node forget the largest uid. A token
    /// may still be on its way in the other direction.
    SlowLink,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RingNode {
    race: Race,
    uid: Uid,
    largest: Uid,
    may_start: bool,
    knows_the_leader: bool,
    holds_a_stale_token: bool,
}

impl RingNode {
    fn meet(&mut self, token: Uid, onward: Port, ctx: &mut impl Context<Self>) {
        if self.race == Race::TwoLateTokens && self.knows_the_leader {
            assert!(!self.holds_a_stale_token, "there is room for only one stale token");
            self.holds_a_stale_token = true;
        } else if token == self.uid {
            if self.race != Race::LateStart || self.largest == self.uid {
                ring::win(self.uid, ctx);
            }
        } else {
            let is_passed_on = match self.race {
                Race::LateToken | Race::TwoLateTokens => token > self.uid || self.knows_the_leader,
                Race::LateStart => true,
                Race::SlowLink => token > self.largest,
            };
            self.largest = self.largest.max(token);
            if is_passed_on {
                ctx.send(onward, Message::Token(token));
            }
        }
    }
}

impl Process for RingNode {
    type Message = Message;
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        if std::mem::take(&mut self.may_start) {
            let goes_back = self.race == Race::SlowLink && ctx.random_below(2) == 1;
            ctx.send(if goes_back { Port::PREVIOUS } else { Port::NEXT }, Message::Token(self.uid));
        }
    }

    fn receive(&mut self, port: Port, message: Message, ctx: &mut impl Context<Self>) {
        match message {
            Message::Token(token) => {
                self.may_start = false;
                self.meet(token, port.opposite(), ctx);
            }
            Message::Elected(leader) => {
                ring::learn(leader, self.uid, ctx);
                self.knows_the_leader = true;
                self.may_start = self.race == Race::LateStart;
                self.largest = if self.race == Race::SlowLink { Uid::new(0) } else { self.uid };
            }
        }
    }

    fn carried_uid(message: &Message) -> Option<Uid> {
        Some(message.uid(|&uid| uid))
    }
}

pub fn algorithms() -> [Algorithm<RingNode>; 4] {
    let algorithm = |name, race| {
        let make = move |node: &ringleader::Node<'_>, _: &_| RingNode {
            race,
            uid: node.uid(),
            largest: node.uid(),
            may_start: true,
            knows_the_leader: false,
            holds_a_stale_token: false,
        };
        Algorithm::new(name, make).comparable().assumes(Assumption::Ring)
    };
    [
        algorithm("late-token", Race::LateToken).assumes(Assumption::AllStart),
        algorithm("two-late-tokens", Race::TwoLateTokens).assumes(Assumption::AllStart),
        algorithm("late-start", Race::LateStart).assumes(Assumption::Fifo).elects(Promise::LargestStarted),
        algorithm("slow-link", Race::SlowLink).assumes(Assumption::TwoWayRing).assumes(Assumption::AllStart),
    ]
}
