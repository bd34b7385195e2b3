//! A progress bar on a terminal, and nothing in a pipe.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::text::shortened;

/// Counts work by its estimated cost, so that the time left is right for uneven cells.
pub struct Progress(ProgressBar);

fn nanoseconds(seconds: f64) -> u64 {
    (seconds * 1e9) as u64
}

impl Progress {
    pub fn new(name: &str, seconds: f64) -> Self {
        let style = ProgressStyle::with_template("{msg} [{wide_bar}] {percent}%, {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::new(nanoseconds(seconds))
            .with_style(style.progress_chars("=> "))
            .with_message(shortened(name, 30));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn add(&self, seconds: f64) {
        self.0.inc(nanoseconds(seconds));
    }
}
