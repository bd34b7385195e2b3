//! Decides which comparisons are exact, and which of them show that one algorithm is cheaper.

use std::collections::HashMap;

use itertools::Itertools;

use super::Comparison;
use crate::analysis::cell::CellResult;
use crate::config::Key;
use crate::plan::{Cell, Plan};

/// The chance, at most, that an experiment calls any algorithm cheaper than one that it is not.
const FAMILY_WISE_ERROR_RATE: f64 = 0.05;

/// Marks the comparisons in which neither cell leaves anything to chance.
pub fn mark_exact(plan: &Plan, results: &[CellResult], comparisons: &mut [Comparison]) {
    let compared = plan.lineups.iter().flat_map(|lineup| &lineup.cells).map(|&index| &plan.cells[index]);
    let candidates = compared.filter(|cell| !cell.has_random_setting());

    // Finding out about coins costs a trial, so each algorithm of a sweep is asked once: in its
    // smallest cell of more than two nodes.
    let smallest_first = candidates.sorted_by_key(|cell| (cell.setting.n <= 2, cell.setting.n));
    let mut tosses_coins: HashMap<(usize, &str), bool> = HashMap::new();
    let mut is_exact = vec![false; plan.cells.len()];
    for cell in smallest_first {
        let algorithm = (cell.sweep, cell.value(Key::Algorithm));
        let is_random = *tosses_coins.entry(algorithm).or_insert_with(|| cell.is_random());
        is_exact[cell.index] = !is_random && trials_agree(cell, &results[cell.index]);
    }
    for comparison in comparisons {
        comparison.is_exact = is_exact[comparison.cell] && is_exact[comparison.baseline];
    }
}

/// Whether all the trials of a cell came out the same.
fn trials_agree(cell: &Cell, result: &CellResult) -> bool {
    let outcomes_agree = result.failures == 0 || result.failures == cell.repetitions;
    let mut ranges = result.statistics.iter().flatten().map(|statistics| statistics.range);
    outcomes_agree && ranges.all(|(least, most)| least == most)
}

/// What a comparison shows of its cell, against its baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    Cheaper,
    Dearer,
    /// The means are exact, and the same.
    Equal,
    /// The data do not tell the two apart.
    Unclear,
}

/// The significance level of each comparison that decides a rank, by the Bonferroni correction.
pub fn level(comparisons: &[Comparison]) -> f64 {
    let is_test = |comparison: &&Comparison| comparison.decides_rank && !comparison.is_exact;
    let tests = comparisons.iter().filter(is_test).count();
    FAMILY_WISE_ERROR_RATE / tests.max(1) as f64
}

/// Tests a comparison, on both sides, at this significance `level`.
pub fn lead(comparison: &Comparison, level: f64) -> Lead {
    let Some(difference) = comparison.sample.mean_difference() else { return Lead::Unclear };
    if difference == 0.0 {
        return if comparison.is_exact { Lead::Equal } else { Lead::Unclear };
    }
    let tail = level / 2.0;
    let is_shown = match comparison.sample.margin(tail) {
        Some(margin) => difference.abs() > margin,
        // Every pair has the same difference, which leaves the sign test: were either algorithm as
        // likely to win a pair, one would win all m of them with probability 2⁻ᵐ.
        None => comparison.is_exact || libm::exp2(-(comparison.pairs() as f64)) <= tail,
    };
    if !is_shown {
        Lead::Unclear
    } else if difference < 0.0 {
        Lead::Cheaper
    } else {
        Lead::Dearer
    }
}
