//! What an observer of a standing algorithm is told, besides messages, timers and crashes.

use ringleader_sim_core::{NodeId, Tick};

use super::process::Status;
use crate::setting::Action;

/// It takes the place of a decision in an [`Event`](ringleader_sim_core::Event).
#[derive(Clone, Debug)]
pub enum News {
    /// The node's status has changed from the first to the second.
    Status(Status, Status),
    /// It is alive again, with this status.
    Restart(Status),
    /// It has set the timer of this name for this tick, or has cancelled it.
    Timer(String, Option<Tick>),
    /// The script has changed the links or begun churn, and these links are now blocked. Roles have become
    /// indices. The event's node means nothing.
    Fault(Action, Vec<(NodeId, NodeId)>),
    /// There is no longer a working leader. The event's node means nothing.
    Outage,
    /// The node is a working leader, after so many ticks without one.
    Recovery(Tick),
}
