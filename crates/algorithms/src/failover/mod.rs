//! Recovery from crashes, for any algorithm.
//!
//! [`Guarded`] wraps each node's process: it sends and watches heartbeats, and runs one election
//! an epoch. The [`Supervisor`] stands outside the network: it crashes nodes, repairs links,
//! and measures. [`Ground`] is all that the first is granted by the second.

mod agreement;
mod belief;
mod ground;
mod guarded;
mod supervisor;

pub use belief::{Belief, Stance};
pub(crate) use ground::Ground;
pub(crate) use guarded::Guarded;
pub(crate) use supervisor::Supervisor;
