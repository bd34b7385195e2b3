//! Cuts the work into batches that keep every thread busy to the end.

use std::ops::Range;

use itertools::Itertools;

use crate::plan::Cost;

/// A batch is worth its set-up at this length, and no loss to redo at that.
const SECONDS: Range<f64> = 0.001..0.25;
const MOST_TRIALS: u64 = 4096;
/// With so many batches a thread, the last one leaves the others idle only briefly.
const BATCHES_A_THREAD: f64 = 100.0;

/// Consecutive repetitions of one cell.
#[derive(Clone, Debug)]
pub struct Batch {
    pub cell: usize,
    pub repetitions: Range<u64>,
}

impl Batch {
    pub fn trials(&self) -> u64 {
        self.repetitions.end - self.repetitions.start
    }
}

/// Trials too long to be left to the end come first. The rest keep the order of the rows, so that
/// those can be written as they come.
pub fn batches(work: Vec<Batch>, costs: &[Cost], threads: usize) -> impl Iterator<Item = Batch> + Send {
    let each = |batch: &Batch| costs[batch.cell].seconds;
    let total: f64 = work.iter().map(|batch| each(batch) * batch.trials() as f64).sum();
    let fair = total / (threads as f64 * BATCHES_A_THREAD);
    let urgency = move |batch: &Batch| if threads > 1 && each(batch) > fair { each(batch) } else { 0.0 };
    work.into_iter().sorted_by(|a, b| urgency(b).total_cmp(&urgency(a))).flat_map(move |batch| {
        let size = ((fair.clamp(SECONDS.start, SECONDS.end) / each(&batch)) as u64).clamp(1, MOST_TRIALS);
        let Batch { cell, repetitions: Range { start, end } } = batch;
        (start..end)
            .step_by(size as usize)
            .map(move |first| Batch { cell, repetitions: first..end.min(first + size) })
    })
}
