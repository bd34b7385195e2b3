//! Tests a claimed growth law on each series, with no help from the algorithm's formulas.
//!
//! The claim and its rivals are each fitted to the series, and compared by how likely they make the
//! measurements. For a bound, the likeliest law within it stands for the claim.
//! `docs/statistics.md` describes the method, and `.ci/laws` measures it.

mod advice;
mod constant;
mod contest;
mod doubt;
mod drift;
mod fit;
mod gather;
mod growth;
mod law;
mod least_squares;
mod order;
mod sentence;
mod series;
mod sides;
#[cfg(test)]
mod tests;
mod trend;
mod verdict;

use indexmap::IndexMap;

use super::check::Check;
pub use gather::{SeriesClaim, gather};
pub use trend::Trend;
use verdict::Judgement;

/// One check for each claim, in order. `level` is the chance of a false alarm that each may have.
pub fn judge(claims: &[SeriesClaim], level: f64) -> Vec<Check> {
    // Claims about the same measure of the same series are judged together.
    let mut groups: IndexMap<(usize, usize, &str), Vec<usize>> = IndexMap::new();
    for (index, claim) in claims.iter().enumerate() {
        let key = (claim.check.sweep, claim.series_number, claim.check.measure.as_str());
        groups.entry(key).or_default().push(index);
    }

    let mut checks: Vec<Check> = claims.iter().map(|claim| claim.check.clone()).collect();
    for group in groups.values() {
        let mut judgements: Vec<Judgement> = Vec::new();
        for &index in group {
            judgements.push(verdict::judge(&claims[index].points, claims[index].statement, level));
        }
        verdict::withhold_conflicting_passes(&mut judgements);
        for (&index, judgement) in group.iter().zip(&judgements) {
            let check = &mut checks[index];
            check.trend = Trend::of(judgement, claims[index].statement).map(Box::new);
            match claims[index].doubts.iter().find(|doubt| doubt.overrules(judgement)) {
                Some(doubt) => sentence::withhold(check, doubt),
                None => sentence::fill_in(check, judgement),
            }
        }
    }
    checks
}
