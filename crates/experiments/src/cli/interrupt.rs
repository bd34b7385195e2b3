//! Ctrl-C, for a command that reports what it has done so far.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use ringleader_sim_core::internal::StopSignal;
use signal_hook::consts::SIGINT;

use crate::base::error::{At, Result};

/// Signals that come this close together count as one. `timeout`, for example, sends each twice: to the
/// program, and to its process group.
const ONE_PRESS: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);

/// Does `work`, whose stop signal Ctrl-C raises. A later Ctrl-C ends the program at once, with the usual
/// status, which is the way out of a handler that never returns.
pub fn until_ctrl_c<T>(work: impl FnOnce(&StopSignal) -> Result<T>) -> Result<T> {
    let stop = StopSignal::default();
    let ends_program = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&ends_program)).at("Ctrl-C")?;
    signal_hook::flag::register(SIGINT, stop.flag()).at("Ctrl-C")?;
    thread::spawn({
        let (stop, ends_program) = (stop.clone(), Arc::clone(&ends_program));
        move || {
            while !stop.is_raised() {
                thread::sleep(POLL);
            }
            thread::sleep(ONE_PRESS);
            ends_program.store(true, Ordering::Relaxed);
        }
    });
    let result = work(&stop);
    if !stop.is_raised() {
        ends_program.store(true, Ordering::Relaxed);
        stop.raise();
    }
    result
}
