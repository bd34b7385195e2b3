//! Standing algorithms, which never end: they watch their leader and survive restarts by their own rules.
//!
//! A [`StandingProcess`] is one node. `run` drives the nodes, `faults` carries out the script, and
//! `judge` watches from outside who leads.

mod faults;
mod judge;
mod news;
mod process;
mod run;
mod runner;

pub use judge::{Leadership, Outage};
pub use news::News;
pub use process::{StandingContext, StandingProcess, Status};
pub(crate) use runner::StandingRunner;
