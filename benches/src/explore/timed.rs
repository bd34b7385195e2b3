//! Times a checker's process, and ends it if it takes too long.

use std::io;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::workload::Result;

pub const LIMIT: Duration = Duration::from_secs(20);

/// A search that covered every schedule and found no failure.
#[derive(Clone, Copy)]
pub struct Search {
    pub seconds: f64,
    pub states: u64,
}

/// `None` if the command was cut off. `states` reads their number from the output, if that tells of success.
pub fn search(command: &mut Command, states: fn(&str) -> Option<u64>) -> Result<Option<Search>> {
    let began = Instant::now();
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let stdout = child.stdout.take().ok_or("no pipe")?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(io::read_to_string(stdout)));
    let Ok(output) = receiver.recv_timeout(LIMIT) else {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    };
    let status = child.wait()?;
    let seconds = began.elapsed().as_secs_f64();
    let output = output?;
    match states(&output) {
        Some(states) if status.success() => Ok(Some(Search { seconds, states })),
        _ => Err(format!("{command:?} failed, or did not cover every schedule:\n{output}").into()),
    }
}
