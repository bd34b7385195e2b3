//! The jobs that take a result folder through the stages: run, merge, plot and verify.

mod assemble;
mod guard;
mod merge;
mod progress;
mod publish;
mod run;
mod verify;

pub use merge::merge;
pub use publish::{Extras, replot};
pub use run::{Campaign, Options};
pub use verify::verify;
