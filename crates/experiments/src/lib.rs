//! Study leader election by discrete-event simulation.
//!
//! This crate is the `ringleader` command line, as a library. A binary that registers its own
//! [`Algorithm`] with a [`Cli`] gets every command for it: sweeps, checks, charts and `verify`.
//!
//! ```no_run
//! use ringleader::{Algorithm, Assumption, Cli, Context, Decision, Port, Process, Uid, ring};
//!
//! struct Largest(Uid);
//!
//! impl Process for Largest {
//!     type Message = ring::Message;
//!     type Timer = ();
//!     type Decision = Decision;
//!
//!     fn start(&mut self, ctx: &mut impl Context<Self>) {
//!         ctx.send(Port::NEXT, ring::Message::Token(self.0));
//!     }
//!
//!     fn receive(&mut self, _: Port, message: ring::Message, ctx: &mut impl Context<Self>) {
//!         match message {
//!             ring::Message::Token(uid) if uid > self.0 => ctx.send(Port::NEXT, message),
//!             ring::Message::Token(uid) if uid == self.0 => ring::win(self.0, ctx),
//!             ring::Message::Token(_) => {}
//!             ring::Message::Elected(leader) => ring::learn(leader, self.0, ctx),
//!         }
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     let largest = Algorithm::new("largest", |node, _| Largest(node.uid()));
//!     Cli::new().register(largest.assumes(Assumption::Ring).assumes(Assumption::AllStart)).run()
//! }
//! ```

mod analysis;
mod base;
mod campaign;
mod chart;
mod cli;
mod config;
mod graph;
mod plan;
mod report;
mod store;
mod trial;

pub use cli::Cli;
pub use ringleader_algorithms::{
    Algorithm, Arguments, Assumption, Case, Combine, Decision, Formula, Grant, Initiators, Measure, Number,
    Parameter, Promise, Uids, ring,
};
pub use ringleader_sim_core::{
    Context, Delay, Inbox, Node, NodeId, Port, Ports, Process, Round, RoundProcess, Tick, Topology, Uid,
};
