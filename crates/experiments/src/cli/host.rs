//! Runs commands inside another program, such as Python, which then does all the printing.

use std::cell::RefCell;
use std::sync::mpsc::Sender;

use clap::Parser;
use ringleader_sim_core::internal::StopSignal;

use super::arguments::CommandLine;
use super::console::{Session, Status};
use crate::base::error::{At, Error, Result};
use crate::library::Lab;

/// What a command tells its host while it runs.
pub enum Event {
    /// Text for standard output.
    Output(String),
    /// A line for standard error.
    Note(String),
    /// How far the work has come.
    Progress {
        /// What is being done, or a count of it.
        words: String,
        /// From 0 to 1, if the whole is known.
        share: Option<f64>,
    },
    /// The command waits while the host runs these others side by side, each in a process of its own.
    Commands {
        /// The arguments of each.
        commands: Vec<Vec<String>>,
        /// Takes the first error, or else `None`.
        done: Sender<Option<String>>,
    },
}

/// The program that a command runs in.
#[derive(Clone)]
pub struct Host {
    /// Where the command's events go.
    pub events: Sender<Event>,
    /// Ends the command early.
    pub stop: StopSignal,
    /// What printed commands begin with.
    pub program: String,
    /// What starts the program in a batch script.
    pub launcher: String,
    /// Whether it answers [`Event::Commands`].
    pub can_fork: bool,
}

thread_local! {
    /// Each command has threads of its own, so several may run at once.
    static HOST: RefCell<Option<Host>> = const { RefCell::new(None) };
}

impl Host {
    /// The host of the command that this thread works for.
    pub fn current() -> Option<Self> {
        HOST.with_borrow(Clone::clone)
    }

    pub(super) fn tell(&self, event: Event) {
        // A host that no longer listens has also raised its stop signal.
        let _ = self.events.send(event);
    }

    /// Carries out a command, and gives its exit status. Each thread does its work inside `around`.
    pub fn run(
        &self,
        lab: Lab,
        arguments: &[String],
        around: &(dyn Fn(Box<dyn FnOnce() + Send>) + Sync),
    ) -> Result<u8> {
        let words = ["ringleader"].into_iter().chain(arguments.iter().map(String::as_str));
        let line = match CommandLine::try_parse_from(words) {
            Ok(line) => line,
            Err(mistake) if mistake.use_stderr() => {
                let message = mistake.to_string();
                return Err(Error::Refused(message.trim_start_matches("error: ").trim_end().to_owned()));
            }
            Err(help) => {
                self.tell(Event::Output(help.to_string()));
                return Ok(Status::Holds as u8);
            }
        };
        let session = Session {
            lab,
            program: self.program.clone(),
            name: self.program.clone(),
            stop: self.stop.clone(),
        };
        let work_for_us = |thread: rayon::ThreadBuilder| {
            HOST.set(Some(self.clone()));
            around(Box::new(|| thread.run()));
        };
        let execute = |pool: &rayon::ThreadPool| pool.install(|| super::execute(&line, &session));
        Ok(line.pool().build_scoped(work_for_us, execute).at("--threads")?? as u8)
    }
}
