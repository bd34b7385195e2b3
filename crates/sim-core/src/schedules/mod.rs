//! Runs in which time plays no part, and only the order of events matters.
//!
//! A *schedule* is an order in which starts, deliveries and timeouts happen. There are two things to
//! do with schedules: [`play`] one, and [`explore`] all of them. Both reach the processes through
//! [`Automata`], so they are compiled only once.

mod agenda;
mod automata;
mod comparable;
mod explore;
mod histories;
mod play;
mod schedule;
mod script;
mod show;
mod tactics;

pub use agenda::EventName;
pub use automata::Automata;
pub use comparable::Comparable;
pub use explore::{Bounds, Costs, Exploration, Finding, Obstacle, explore};
pub use histories::Histories;
pub use play::{Policy, Run, play};
pub use schedule::Schedule;
pub use script::Script;
pub use show::show;
pub use tactics::{Agreed, Strategy, Tactic};

/// When the initiators start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starting {
    /// In node order, before anything else happens.
    Together,
    /// Each at any moment.
    AnyMoment,
}
