//! The four algorithms in as few bytes as the Promela models have, for Stateright.

use bytemuck::{Pod, Zeroable};

/// Only the largest uid may lead, so the announcement need not carry a uid.
const ELECTED: u8 = 255;

/// What a node knows, and can do.
pub trait Context {
    fn uid(&self) -> u8;
    fn n(&self) -> u8;
    fn degree(&self) -> u8;
    fn send(&mut self, port: u8, message: u8);
    fn lead(&mut self);
}

/// A node's state, which is all zeros before it starts.
pub trait Election: Pod + Eq + Send + Sync {
    fn start(&mut self, ctx: &mut impl Context);
    fn receive(&mut self, port: u8, message: u8, ctx: &mut impl Context);
    fn has_decided(&self) -> bool;
}

/// Begins a ring's announcement lap.
fn win(decided: &mut u8, ctx: &mut impl Context) {
    *decided = 1;
    ctx.lead();
    ctx.send(0, ELECTED);
}

/// Passes a ring's announcement on, unless its lap is complete.
fn learn(decided: &mut u8, ctx: &mut impl Context) {
    if ctx.uid() != ctx.n() {
        *decided = 1;
        ctx.send(0, ELECTED);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct ChangRoberts {
    decided: u8,
}

impl Election for ChangRoberts {
    fn start(&mut self, ctx: &mut impl Context) {
        ctx.send(0, ctx.uid());
    }

    fn receive(&mut self, _: u8, message: u8, ctx: &mut impl Context) {
        if message == ELECTED {
            learn(&mut self.decided, ctx);
        } else if message > ctx.uid() {
            ctx.send(0, message);
        } else if message == ctx.uid() {
            win(&mut self.decided, ctx);
        }
    }

    fn has_decided(&self) -> bool {
        self.decided == 1
    }
}

/// Only one side at a time has uids that wait, `first` and then `later`. Zero means none.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Franklin {
    decided: u8,
    relays: u8,
    side: u8,
    first: u8,
    later: u8,
}

impl Franklin {
    /// `other` came on `port`, and `first` on the opposite one.
    fn end_phase(&mut self, port: u8, other: u8, ctx: &mut impl Context) {
        if self.first == ctx.uid() && other == ctx.uid() {
            win(&mut self.decided, ctx);
        } else if ctx.uid() > self.first.max(other) {
            self.start(ctx);
        } else {
            self.relays = 1;
            if self.later != 0 {
                ctx.send(port, self.later);
                self.later = 0;
            }
        }
        self.first = std::mem::take(&mut self.later);
        if self.first == 0 {
            self.side = 0;
        }
    }
}

impl Election for Franklin {
    fn start(&mut self, ctx: &mut impl Context) {
        ctx.send(0, ctx.uid());
        ctx.send(1, ctx.uid());
    }

    fn receive(&mut self, port: u8, message: u8, ctx: &mut impl Context) {
        if message == ELECTED {
            learn(&mut self.decided, ctx);
        } else if self.relays == 1 {
            ctx.send(1 - port, message);
        } else if self.first == 0 {
            self.first = message;
            self.side = port;
        } else if self.side == port {
            self.later = message;
        } else {
            self.end_phase(port, message, ctx);
        }
    }

    fn has_decided(&self) -> bool {
        self.decided == 1
    }
}

/// A probe is a uid plus `HOP` for each hop that it has left, and a reply is a uid plus `REPLY`. They fit a
/// byte up to n = 14.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct HirschbergSinclair {
    decided: u8,
    phases: u8,
    returned: u8,
}

const HOP: u8 = 15;
const REPLY: u8 = 16 * HOP;

impl Election for HirschbergSinclair {
    fn start(&mut self, ctx: &mut impl Context) {
        let probe = ctx.uid() + ((1 << self.phases) - 1) * HOP;
        self.phases += 1;
        self.returned = 0;
        ctx.send(0, probe);
        ctx.send(1, probe);
    }

    fn receive(&mut self, port: u8, message: u8, ctx: &mut impl Context) {
        let (uid, is_reply) = (message % HOP, message >= REPLY);
        if message == ELECTED {
            learn(&mut self.decided, ctx);
        } else if uid == ctx.uid() {
            self.returned += 1;
            if self.returned == 2 && is_reply {
                self.start(ctx);
            } else if self.returned == 2 {
                win(&mut self.decided, ctx);
            }
        } else if is_reply {
            ctx.send(1 - port, message);
        } else if uid > ctx.uid() && message >= HOP {
            ctx.send(1 - port, message - HOP);
        } else if uid > ctx.uid() {
            ctx.send(port, REPLY + uid);
        }
    }

    fn has_decided(&self) -> bool {
        self.decided == 1
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct EchoExtinction {
    decided: u8,
    wave: u8,
    parent: u8,
    awaited: u8,
}

const NO_PORT: u8 = 255;

fn flood(except: u8, message: u8, ctx: &mut impl Context) {
    for port in (0..ctx.degree()).filter(|&port| port != except) {
        ctx.send(port, message);
    }
}

impl EchoExtinction {
    /// Every node has two ports or more, so a wave is never complete when it is joined.
    fn join(&mut self, wave: u8, parent: u8, ctx: &mut impl Context) {
        self.wave = wave;
        self.parent = parent;
        self.awaited = ctx.degree() - u8::from(parent != NO_PORT);
        flood(parent, wave, ctx);
    }

    fn announce(&mut self, heard_on: u8, ctx: &mut impl Context) {
        self.decided = 1;
        flood(heard_on, ELECTED, ctx);
    }
}

impl Election for EchoExtinction {
    fn start(&mut self, ctx: &mut impl Context) {
        self.join(ctx.uid(), NO_PORT, ctx);
    }

    fn receive(&mut self, port: u8, message: u8, ctx: &mut impl Context) {
        if message == ELECTED {
            if !self.has_decided() {
                self.announce(port, ctx);
            }
        } else if message > self.wave {
            self.join(message, port, ctx);
        } else if message == self.wave && self.awaited > 0 {
            self.awaited -= 1;
            if self.awaited == 0 && self.parent == NO_PORT {
                ctx.lead();
                self.announce(NO_PORT, ctx);
            } else if self.awaited == 0 {
                ctx.send(self.parent, message);
            }
        }
    }

    fn has_decided(&self) -> bool {
        self.decided == 1
    }
}
