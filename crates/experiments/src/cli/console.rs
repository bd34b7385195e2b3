//! What commands share: the two output streams, the exit status, and the program's name.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use ringleader_sim_core::internal::StopSignal;

use super::host::{Event, Host};
use crate::analysis::Verdict;
use crate::base::error::{At, Result};
use crate::base::text::shell_word;
use crate::library::{Lab, RunOptions};
use crate::plan::Plan;

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// No check failed.
    Holds = 0,
    /// A check failed, or rows differ.
    Fails = 1,
    /// The input was bad, or reading or writing failed.
    Refused = 2,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass | Verdict::Inconclusive => Self::Holds,
            Verdict::Fail => Self::Fails,
        }
    }
}

/// What every command is given.
pub struct Session {
    pub lab: Lab,
    /// The program as the user typed it, ready for a shell.
    pub program: String,
    /// Its bare name, for files that may be read on another machine.
    pub name: String,
    /// Ends the command early.
    pub stop: StopSignal,
}

impl Session {
    pub fn new(lab: Lab) -> Self {
        let path = PathBuf::from(std::env::args_os().next().unwrap_or("ringleader".into()));
        let name = shell_word(&path.file_stem().unwrap_or_default().to_string_lossy());
        Self { lab, program: shell_word(&path.to_string_lossy()), name, stop: StopSignal::default() }
    }

    /// Options whose reports name this program in their commands.
    pub fn options(&self) -> RunOptions {
        let mut options = RunOptions::new();
        options.run.extras.program.clone_from(&self.name);
        options.run.controls.stop = self.stop.clone();
        options
    }
}

/// Ignores a closed pipe, as after `| head`, so that the command still finishes its work.
pub fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.at("standard output"),
    }
}

/// Standard output, or the host in its place. Each write must hold whole characters.
pub struct Output;

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(host) = Host::current() else { return io::stdout().write(bytes) };
        host.tell(Event::Output(String::from_utf8_lossy(bytes).into_owned()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Prints a result, as whole lines.
pub fn say(text: impl Display) -> Result<()> {
    unless_closed(writeln!(Output, "{}", text.to_string().trim_end()))
}

/// Prints to standard error. If that fails, there is nowhere left to say so.
pub fn warn(text: impl Display) {
    match Host::current() {
        Some(host) => host.tell(Event::Note(text.to_string())),
        None => drop(writeln!(io::stderr(), "{text}")),
    }
}

/// Prints what the user should know before any trial of `plan` runs.
pub fn print_notes(plan: &Plan) {
    for note in plan.notes.iter().chain(&plan.caveats) {
        warn(format_args!("note: {note}"));
    }
}

/// Shows only the first few panics, because a faulty algorithm may panic in a million trials.
pub fn shorten_panics() {
    const MOST_SHOWN: u64 = 3;
    static PANICS: AtomicU64 = AtomicU64::new(0);
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !ringleader_sim_core::internal::is_supposing()
            && PANICS.fetch_add(1, Ordering::Relaxed) < MOST_SHOWN
        {
            usual_hook(panic);
        }
    }));
}
