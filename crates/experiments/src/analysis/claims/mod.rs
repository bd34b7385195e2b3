//! Tests a claimed growth law on each series, from the measurements alone. `docs/statistics.md`
//! describes the method.

mod fit;
mod laws;
mod series;
#[cfg(test)]
mod tests;
mod verdict;

use indexmap::IndexMap;

use super::cell::CellResult;
use super::check::{Check, Kind};
use crate::config::{Claim, Key, Mode};
use crate::plan::{Cell, Plan};
use series::Point;

/// The spread, as a share of the mean, that a lone random trial is taken to have.
const UNKNOWN_SPREAD: f64 = 0.2;
/// A cell with fewer trials borrows its spread from the rest of its series.
const OWN_SPREAD: u64 = 10;

/// One claim on one series.
pub struct ClaimTrial<'p> {
    claim: &'p Claim,
    blank: Check,
    points: Vec<Point>,
}

pub fn trials<'p>(plan: &'p Plan, results: &[CellResult]) -> Vec<ClaimTrial<'p>> {
    let mut trials = Vec::new();
    for (cells, varying) in plan.sweeps().zip(plan.varying_keys()) {
        let keys: Vec<Key> =
            varying.into_iter().filter(|key| !matches!(key, Key::N | Key::K | Key::EventLimit)).collect();
        let mut series: IndexMap<Vec<&str>, Vec<&Cell>> = IndexMap::new();
        cells.iter().for_each(|cell| {
            series.entry(keys.iter().map(|&key| cell.value(key)).collect()).or_default().push(cell)
        });
        let sweep = cells[0].sweep;
        for (index, claim) in plan.experiment.sweeps[sweep].claims.iter().enumerate() {
            trials.extend(series.values().map(|cells| {
                let subject = cells[0].describe(
                    [Key::Algorithm]
                        .into_iter()
                        .chain(keys.iter().copied().filter(|&key| key != Key::Algorithm)),
                );
                let trials = cells.iter().map(|cell| results[cell.index].laws[index].1.count).sum();
                let (measure, statement) = (claim.measure.clone(), claim.law.to_string());
                let blank = Check {
                    sweep,
                    kind: Kind::Claim,
                    subject,
                    measure,
                    statement,
                    trials,
                    ..Check::default()
                };
                ClaimTrial { claim, blank, points: points(plan, cells, results, index, claim) }
            }));
        }
    }
    trials
}

/// The cells in which both the measure and the law are above zero.
fn points(plan: &Plan, cells: &[&Cell], results: &[CellResult], index: usize, claim: &Claim) -> Vec<Point> {
    let of = |cell: &Cell, name: &str| results[cell.index].statistics[plan.columns.position(name)?].as_ref();
    // Where the law varies with each trial's graph, the ratio may be steadier than the measure.
    let spread = |cell: &Cell| {
        let (measured, ratio) = (of(cell, &claim.measure)?, results[cell.index].laws[index].1);
        Some((measured.deviation? / measured.estimate.mean).min(ratio.deviation()? / ratio.mean))
    };
    let known: Vec<f64> =
        cells.iter().filter_map(|cell| spread(cell)).filter(|spread| spread.is_finite()).collect();
    let borrowed = (!known.is_empty())
        .then(|| (known.iter().map(|spread| spread * spread).sum::<f64>() / known.len() as f64).sqrt());
    let point = |cell: &&Cell| {
        let (measured, law) = (of(cell, &claim.measure)?, results[cell.index].laws[index].0.mean);
        let spread = match (measured.count, spread(cell)) {
            _ if cell.mode == Mode::Enumerate => Some(0.0),
            (OWN_SPREAD.., own) => own,
            (_, own) => borrowed.map(|borrowed| own.unwrap_or(0.0).max(borrowed)),
        };
        let mean_of = |name| of(cell, name).map(|found| found.estimate.mean);
        (measured.estimate.mean > 0.0 && law > 0.0).then(|| Point {
            sizes: [cell.setting.n.into(), cell.setting.k.into()],
            links: mean_of("links"),
            diameter: mean_of("diameter"),
            measured: measured.estimate.mean,
            error: spread.map_or(0.0, |spread| spread / (measured.count as f64).sqrt()),
            unseen_error: if spread.is_none() && cell.is_random() { UNKNOWN_SPREAD } else { 0.0 },
            law,
        })
    };
    cells.iter().filter_map(point).collect()
}

impl ClaimTrial<'_> {
    pub fn judge(&self, level: f64) -> Check {
        verdict::judge(&self.points, &self.claim.law, level, self.blank.clone())
    }
}
