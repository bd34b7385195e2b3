//! What a node thinks of the leadership while crashes come and go.

use std::fmt;

use ringleader_sim_core::Uid;

use crate::decision::Decision;

/// A node's position in one epoch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Belief {
    /// The number of the election, from 0.
    pub epoch: u32,
    /// Why it is in that epoch, or what it has decided there.
    pub stance: Stance,
}

/// The states within an epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// It began the epoch because this leader's heartbeats stopped.
    Suspects(Uid),
    /// It began the epoch because the last election never ended.
    Stalled,
    /// It began the epoch because it met two leaders, or two states of the network.
    Confused,
    /// It heard of the epoch from a neighbour.
    Joined,
    /// The epoch's election has ended for it.
    Decided(Decision),
}

impl Belief {
    /// The decision, if the node has one.
    pub fn decision(self) -> Option<Decision> {
        if let Stance::Decided(decision) = self.stance { Some(decision) } else { None }
    }
}

impl fmt::Debug for Belief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let epoch = self.epoch;
        match self.stance {
            Stance::Suspects(leader) => write!(f, "leader {leader} is silent, and begins epoch {epoch}"),
            Stance::Stalled => write!(f, "the election has stalled, and begins epoch {epoch}"),
            Stance::Confused => write!(f, "the election is inconsistent, and begins epoch {epoch}"),
            Stance::Joined => write!(f, "it must join epoch {epoch}"),
            Stance::Decided(decision) => write!(f, "{decision:?} in epoch {epoch}"),
        }
    }
}
