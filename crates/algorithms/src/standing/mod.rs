//! Standing algorithms, which never end: they watch their leader and survive restarts by their own rules.
//!
//! A [`StandingProcess`] is one node. `run` drives the nodes, `faults` carries out the script, and
//! `judge` watches from outside who leads. With the help of `majority`, `recovery` watches whether the
//! nodes agree once they are left in peace.

mod faults;
mod judge;
mod majority;
mod news;
mod process;
mod recovery;
mod run;
mod runner;

pub use judge::{Leadership, Outage};
pub use news::News;
pub use process::{StandingContext, StandingProcess, Status};
pub use recovery::Disagreement;
pub(crate) use runner::StandingRunner;
