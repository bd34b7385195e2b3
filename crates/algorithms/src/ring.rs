//! The announcement lap that ring algorithms end with.

use std::fmt;

use ringleader_sim_core::{Context, Port, Process, Uid, Widths};

use crate::decision::Decision;

/// A ring algorithm's messages: its own tokens, and the announcement.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Message<T = Uid> {
    /// Part of the election.
    Token(T),
    /// The leader's uid, on its way round the ring.
    Elected(Uid),
}

impl<T> Message<T> {
    /// The uid that the message carries, given how to find a token's.
    pub fn uid(&self, of_token: impl FnOnce(&T) -> Uid) -> Uid {
        match self {
            Self::Token(token) => of_token(token),
            Self::Elected(leader) => *leader,
        }
    }

    /// The message's size in bits, given how to find a token's. One more bit tells the two kinds apart.
    pub fn bits(&self, widths: Widths, of_token: impl FnOnce(&T) -> u64) -> u64 {
        match self {
            Self::Token(token) => 1 + of_token(token),
            Self::Elected(_) => 1 + widths.uid(),
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Message<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Token(token) => write!(f, "token {token:?}"),
            Self::Elected(leader) => write!(f, "the announcement of {leader}"),
        }
    }
}

/// The node with uid `own` declares itself leader, and starts the announcement.
#[inline]
pub fn win<T, P>(own: Uid, ctx: &mut impl Context<P>)
where
    P: Process<Message = Message<T>, Decision = Decision>,
{
    ctx.decide(Decision::new(own, own));
    ctx.announce(Port::NEXT, Message::Elected(own));
}

/// The node with uid `own` accepts an announcement and passes it on, unless its lap is complete.
#[inline]
pub fn learn<T, P>(leader: Uid, own: Uid, ctx: &mut impl Context<P>)
where
    P: Process<Message = Message<T>, Decision = Decision>,
{
    if leader != own {
        ctx.decide(Decision::new(leader, own));
        ctx.announce(Port::NEXT, Message::Elected(leader));
    }
}
