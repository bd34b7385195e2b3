//! Pairs the trials of cells that arrive one after another.

use std::{env, io};

use itertools::Itertools;
use ringleader_algorithms::internal::{Outcome, TrialResult};

use super::paired::PairedSample;
use super::spool::{Costs, Spool};
use super::{Comparison, DOWNTIME, MEASURES, ROUNDS, judge, ranked_measure};
use crate::analysis::cell::CellResult;
use crate::base::error::{Result, refuse};
use crate::plan::{Cell, Plan};

/// Trials are kept, and paired, in blocks of this many.
const BLOCK_TRIALS: usize = 1024;

/// A cell's part in the comparisons.
#[derive(Clone, Default)]
struct Role {
    /// The earlier cells that it is compared with.
    baselines: Vec<usize>,
    /// The measure by which it is ranked against them.
    ranked_measure: &'static str,
    /// Whether a later cell is compared with it, so that its trials must be kept.
    is_baseline: bool,
    /// Where its trials begin in the spool, once they are there.
    offset: u64,
}

/// The tallies of the current cell against one of its baselines.
struct PairTally {
    baseline: usize,
    /// Where the baseline's next block is in the spool.
    offset: u64,
    left_out: u64,
    /// By measure.
    samples: [PairedSample; MEASURES.len()],
    /// By measure, whether both trials of some pair had it, even if they failed.
    both_have: [bool; MEASURES.len()],
}

impl PairTally {
    fn new(baseline: usize, offset: u64) -> Self {
        Self { baseline, offset, left_out: 0, samples: Default::default(), both_have: Default::default() }
    }

    fn add(&mut self, trial: &Costs, baseline: &Costs) {
        let both_elected = trial.elected && baseline.elected;
        if !both_elected {
            self.left_out += 1;
        }
        for (index, sample) in self.samples.iter_mut().enumerate() {
            if let (Some(value), Some(baseline_value)) = (trial.values[index], baseline.values[index]) {
                self.both_have[index] = true;
                if both_elected {
                    sample.add(value, baseline_value);
                }
            }
        }
    }

    fn comparisons(&self, cell: usize, ranked_measure: &str) -> impl Iterator<Item = Comparison> {
        let &Self { baseline, left_out, .. } = self;
        let applies = move |&(index, measure): &(usize, &str)| {
            measure == ranked_measure || self.both_have[index] || ![ROUNDS, DOWNTIME].contains(&measure)
        };
        MEASURES.into_iter().enumerate().filter(applies).map(move |(index, measure)| Comparison {
            cell,
            baseline,
            measure,
            left_out,
            is_exact: false,
            cut_short: (0, 0),
            pairs_to_agree: 0.0,
            decides_rank: measure == ranked_measure,
            sample: self.samples[index],
        })
    }
}

/// Takes an experiment's trials in the order of the rows, and gives its comparisons.
pub struct Comparer<'p> {
    plan: &'p Plan,
    /// By cell.
    roles: Vec<Role>,
    /// The column of each of [`MEASURES`] that the experiment records.
    columns: [Option<usize>; MEASURES.len()],
    /// By column, the measures of the current trial. Reused, so that a row allocates nothing.
    measures: Vec<Option<u64>>,
    /// The current cell's trials that are not yet paired or kept.
    block: Vec<Costs>,
    /// One for each baseline of the current cell.
    tallies: Vec<PairTally>,
    spool: Spool,
    finished: Vec<Comparison>,
}

impl<'p> Comparer<'p> {
    /// `None` if the plan has nothing to compare.
    pub fn new(plan: &'p Plan) -> Option<Self> {
        if plan.lineups.is_empty() {
            return None;
        }
        let mut roles = vec![Role::default(); plan.cells.len()];
        for lineup in &plan.lineups {
            let ranked_measure = ranked_measure(plan, lineup);
            for (cell, baseline) in lineup.pairs() {
                roles[cell].baselines.push(baseline);
                roles[cell].ranked_measure = ranked_measure;
                roles[baseline].is_baseline = true;
            }
        }
        Some(Self {
            plan,
            roles,
            columns: MEASURES.map(|name| plan.columns.position(name)),
            measures: Vec::new(),
            block: Vec::new(),
            tallies: Vec::new(),
            spool: Spool::new(),
            finished: Vec::new(),
        })
    }

    /// Takes the next trial. It fails only if the temporary file does.
    pub fn add(&mut self, cell: &Cell, repetition: u64, trial: &TrialResult) -> Result<()> {
        let role = &self.roles[cell.index];
        if role.baselines.is_empty() && !role.is_baseline {
            return Ok(());
        }
        if repetition == 0 {
            self.begin_cell(cell);
        }
        self.plan.columns.read(cell, trial, &mut self.measures);
        let values = self.columns.map(|column| self.measures[column?]);
        self.block.push(Costs { elected: trial.outcome == Outcome::Elected, values });

        let is_last = repetition + 1 == cell.repetitions;
        if (is_last || self.block.len() == BLOCK_TRIALS)
            && let Err(cause) = self.finish_block(cell)
        {
            refuse!(
                "{}: the trials to compare cannot be kept in a temporary file here ({cause}); set TMPDIR to a folder with room",
                env::temp_dir().display()
            );
        }
        if is_last {
            for tally in self.tallies.drain(..) {
                self.finished.extend(tally.comparisons(cell.index, self.roles[cell.index].ranked_measure));
            }
        }
        Ok(())
    }

    fn begin_cell(&mut self, cell: &Cell) {
        debug_assert!(self.block.is_empty() && self.tallies.is_empty(), "the last cell is finished");
        self.roles[cell.index].offset = self.spool.end();
        for &baseline in &self.roles[cell.index].baselines {
            self.tallies.push(PairTally::new(baseline, self.roles[baseline].offset));
        }
    }

    /// Pairs the block with the same repetitions of each baseline, and keeps it for any later cell.
    fn finish_block(&mut self, cell: &Cell) -> io::Result<()> {
        for tally in &mut self.tallies {
            let baseline_block = self.spool.read(&mut tally.offset)?;
            for (trial, baseline) in self.block.iter().zip_eq(&baseline_block) {
                tally.add(trial, baseline);
            }
        }
        if self.roles[cell.index].is_baseline {
            self.spool.append(&self.block)?;
        }
        self.block.clear();
        Ok(())
    }

    /// The comparisons, in order of cell, then of baseline, then of measure. `results` are the cells'.
    pub fn finish(mut self, results: &[CellResult]) -> Vec<Comparison> {
        judge::qualify(self.plan, results, &mut self.finished);
        self.finished
    }
}
