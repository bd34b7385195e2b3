//! Decides which comparisons are exact, and which of them show that one algorithm is cheaper.

use super::Comparison;
use crate::analysis::cell::CellResult;
use crate::analysis::chance::Chance;
use crate::plan::Plan;

/// The chance, at most, that an experiment calls any algorithm cheaper than one that it is not.
const FAMILY_WISE_ERROR_RATE: f64 = 0.05;

/// Gives each comparison what its two cells' `results` say: what was left to chance, and what was cut short.
pub fn qualify(plan: &Plan, results: &[CellResult], comparisons: &mut [Comparison]) {
    for comparison in comparisons {
        let both = [comparison.cell, comparison.baseline].map(|cell| &results[cell]);
        comparison.is_exact = both.iter().all(|result| result.chance == Chance::Nothing);
        if both.iter().any(|result| result.chance == Chance::Coins) {
            comparison.pairs_to_agree = Chance::Coins.trials_to_agree(plan.cells[comparison.cell].setting.n);
        }
        let statistics = both.map(|result| result.statistics_of(plan, comparison.measure));
        comparison.cut_short = statistics.map(|found| found.map_or(0, |found| found.cut_short.trials)).into();
    }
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
        None => {
            let pairs = comparison.pairs() as f64;
            comparison.is_exact || (libm::exp2(-pairs) <= tail && pairs >= comparison.pairs_to_agree)
        }
    };
    let bound = comparison.bound();
    let may_turn = if difference < 0.0 { bound.may_be_higher() } else { bound.may_be_lower() };
    if !is_shown || may_turn {
        Lead::Unclear
    } else if difference < 0.0 {
        Lead::Cheaper
    } else {
        Lead::Dearer
    }
}
