//! The command line.

mod arguments;
mod console;
mod enumerate;
mod explore;
mod flags;
mod graph;
pub mod host;
mod inquiry;
mod interrupt;
mod json;
mod list;
mod processes;
mod progress_bar;
mod results;
mod run;
mod sbatch;
mod search;
mod setup;
mod shown;
mod sim;
mod slurm;
mod stories;
mod watch;

use std::process::ExitCode;

use clap::Parser;
use ringleader_algorithms::Algorithm;

use crate::base::error::{At, Result, refuse};
use crate::library::Lab;
use arguments::{Command, CommandLine};
use console::{Session, Status};

/// The whole command line, with the built-in algorithms and any that are registered.
#[must_use]
pub struct Cli {
    lab: Lab,
}

impl Default for Cli {
    fn default() -> Self {
        Self::new()
    }
}

impl Cli {
    /// The command line of the `ringleader` binary.
    pub fn new() -> Self {
        Self { lab: Lab::new() }
    }

    /// Adds an algorithm. It takes the place of any with the same name.
    pub fn register<P: 'static>(self, algorithm: Algorithm<P>) -> Self {
        Self { lab: self.lab.register(algorithm) }
    }

    /// Carries out the command in the program's arguments. The exit status is 0 if all holds, 1 if
    /// a check failed or rows differ, and 2 after bad input or an I/O error.
    pub fn run(self) -> ExitCode {
        let arguments = CommandLine::parse();
        console::shorten_panics();
        let status = self.execute(&arguments).unwrap_or_else(|error| {
            console::warn(format_args!("error: {error}"));
            Status::Refused
        });
        ExitCode::from(status as u8)
    }

    fn execute(self, line: &CommandLine) -> Result<Status> {
        let session = Session::new(self.lab);
        line.pool().build().at("--threads")?.install(|| execute(line, &session))
    }
}

fn execute(line: &CommandLine, session: &Session) -> Result<Status> {
    if let Some(file) = line.load.first() {
        refuse!(
            "--load {}: this program has no Python; use the `ringleader` command of the Python package",
            file.display()
        );
    }
    let catalogue = session.lab.catalogue()?;
    match &line.command {
        Command::Run(run) => run.execute(session),
        Command::Plot(plot) => plot.execute(session),
        Command::Verify(verify) => verify.execute(session),
        Command::Merge(merge) => merge.execute(session),
        Command::Sim(sim) => sim.execute(session),
        Command::Replay(replay) => replay.execute(session),
        Command::Enumerate(enumerate) => enumerate.execute(session),
        Command::Explore(explore) => explore.execute(session),
        Command::Search(search) => search.execute(session),
        Command::Graph(graph) => graph.execute(),
        Command::Slurm(slurm) => slurm.execute(session, line.threads),
        Command::Init(init) => init.execute(session),
        Command::List { name: None } => list::everything(catalogue),
        Command::List { name: Some(name) } => list::one(name, catalogue, &session.program),
        Command::Schema => setup::schema(catalogue),
        Command::Completions { shell } => {
            setup::completions(*shell, &mut <CommandLine as clap::CommandFactory>::command(), session)
        }
    }
}
