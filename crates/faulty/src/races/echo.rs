//! Races in echo with extinction. Its process cannot be compared, like any written for release 1.0.0.

use ringleader::{Algorithm, Assumption, Context, Decision, Port, Process, Promise, Uid};

/// Far more than the diameter of any network that it is run on.
const HOP_LIMIT: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
enum Race {
    /// It takes for granted that no wave comes after the announcement, which holds only on FIFO links.
    StaleWave,
    /// It drops a wave that has gone too far. But a wave need not take the shortest way.
    LongDetour,
}

#[derive(Clone, Copy, Debug)]
pub enum Message {
    Wave { uid: Uid, hops: u32 },
    Elected(Uid),
}

pub struct Echo {
    race: Race,
    uid: Uid,
    wave: Option<Uid>,
    parent: Option<Port>,
    awaited: usize,
    has_decided: bool,
}

/// Every port but one.
fn others(ctx: &impl Context<Echo>, but: Option<Port>) -> Vec<Port> {
    ctx.ports().filter(|&port| Some(port) != but).collect()
}

impl Echo {
    fn join(&mut self, uid: Uid, hops: u32, parent: Option<Port>, ctx: &mut impl Context<Self>) {
        let ports = others(ctx, parent);
        (self.wave, self.parent, self.awaited) = (Some(uid), parent, ports.len() + 1);
        for port in ports {
            ctx.send(port, Message::Wave { uid, hops: hops + 1 });
        }
        self.count_echo(uid, ctx);
    }

    fn count_echo(&mut self, uid: Uid, ctx: &mut impl Context<Self>) {
        self.awaited -= 1;
        match self.parent {
            _ if self.awaited > 0 => {}
            Some(parent) => ctx.send(parent, Message::Wave { uid, hops: 0 }),
            None => self.learn(uid, None, ctx),
        }
    }

    fn learn(&mut self, leader: Uid, port: Option<Port>, ctx: &mut impl Context<Self>) {
        if !std::mem::replace(&mut self.has_decided, true) {
            ctx.decide(Decision::new(leader, self.uid));
            for port in others(ctx, port) {
                ctx.announce(port, Message::Elected(leader));
            }
        }
    }
}

impl Process for Echo {
    type Message = Message;
    type Timer = ();
    type Decision = Decision;

    fn start(&mut self, ctx: &mut impl Context<Self>) {
        if self.wave.is_none() {
            self.join(self.uid, 0, None, ctx);
        }
    }

    fn receive(&mut self, port: Port, message: Message, ctx: &mut impl Context<Self>) {
        let (uid, hops) = match message {
            Message::Wave { uid, hops } => (uid, hops),
            Message::Elected(leader) => return self.learn(leader, Some(port), ctx),
        };
        assert!(self.race != Race::StaleWave || !self.has_decided, "a wave came after the announcement");
        if self.race == Race::LongDetour && hops > HOP_LIMIT {
            return;
        }
        if Some(uid) > self.wave {
            self.join(uid, hops, Some(port), ctx);
        } else if Some(uid) == self.wave {
            self.count_echo(uid, ctx);
        }
    }
}

pub fn algorithms() -> [Algorithm<Echo>; 2] {
    [("stale-wave", Race::StaleWave), ("long-detour", Race::LongDetour)].map(|(name, race)| {
        let make = move |node: &ringleader::Node<'_>, _: &_| Echo {
            race,
            uid: node.uid(),
            wave: None,
            parent: None,
            awaited: 0,
            has_decided: false,
        };
        Algorithm::new(name, make).assumes(Assumption::TwoWayLinks).elects(Promise::LargestStarted)
    })
}
