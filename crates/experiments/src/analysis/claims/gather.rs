//! Collects the measurements that each claim speaks of.

use indexmap::IndexMap;

use super::series::Point;
use crate::analysis::cell::CellResult;
use crate::analysis::check::{Check, CheckKind};
use crate::analysis::sample::Statistics;
use crate::config::{Claim, Key, Notation, Statement, Subject};
use crate::plan::{Cell, Plan};

/// A cell with fewer trials than this borrows its spread from the rest of its series.
const TRIALS_FOR_OWN_SPREAD: u64 = 10;

/// One claim on one series.
pub struct SeriesClaim<'p> {
    pub(super) statement: &'p Statement,
    /// The series' place in its sweep.
    pub(super) series_number: usize,
    pub(super) points: Vec<Point>,
    /// A cell that is no point, and yet speaks against the claim: the measure has ceased to be above
    /// zero there, after it was in a smaller cell. It is given in words.
    pub(super) vanished_at: Option<String>,
    /// Says what is claimed, and has no verdict yet.
    pub(super) check: Check,
}

/// Every claim of the plan, on every series of its sweep.
pub fn gather<'p>(plan: &'p Plan, results: &[CellResult]) -> Vec<SeriesClaim<'p>> {
    let mut gathered = Vec::new();
    for (cells, mut keys) in plan.sweeps().zip(plan.varying_keys()) {
        let sweep = cells[0].sweep;
        let claims = &plan.experiment.sweeps[sweep].claims;
        if claims.is_empty() {
            continue;
        }
        keys.retain(|key| ![Key::Algorithm, Key::N, Key::K].contains(key) && !key.is_budget());
        keys.insert(0, Key::Algorithm);
        let all_series = split_into_series(cells, &keys);

        for (claim_number, claim) in claims.iter().enumerate() {
            let reader = Reader { plan, results, claim, claim_number };
            for (series_number, cells) in all_series.iter().enumerate() {
                let check = Check {
                    sweep,
                    kind: CheckKind::Claim,
                    subject: cells[0].describe(keys.iter().copied()),
                    measure: claim.subject.to_string(),
                    statement: claim.statement.to_string(),
                    trials: cells.iter().map(|cell| reader.trials(cell)).sum(),
                    ..Check::default()
                };
                let points = reader.points(cells);
                let vanished_at = reader.vanished_at(cells, &points);
                gathered.push(SeriesClaim {
                    statement: &claim.statement,
                    series_number,
                    points,
                    vanished_at,
                    check,
                });
            }
        }
    }
    gathered
}

/// Groups the cells that agree in all of `keys`.
fn split_into_series<'c>(cells: &'c [Cell], keys: &[Key]) -> Vec<Vec<&'c Cell>> {
    let mut series: IndexMap<Vec<&str>, Vec<&Cell>> = IndexMap::new();
    for cell in cells {
        let values = keys.iter().map(|&key| cell.value(key)).collect();
        series.entry(values).or_default().push(cell);
    }
    series.into_values().collect()
}

/// What a cell's trials gave for the subject of a claim.
struct Measured {
    count: u64,
    mean: f64,
    /// The standard deviation of one trial.
    deviation: Option<f64>,
}

/// Reads what the cells' results say of one claim.
struct Reader<'a> {
    plan: &'a Plan,
    results: &'a [CellResult],
    claim: &'a Claim,
    /// The claim's place in its sweep.
    claim_number: usize,
}

impl Reader<'_> {
    fn statistics(&self, cell: &Cell, measure: &str) -> Option<&Statistics> {
        let column = self.plan.columns.position(measure)?;
        self.results[cell.index].statistics[column].as_ref()
    }

    fn mean(&self, cell: &Cell, measure: &str) -> Option<f64> {
        Some(self.statistics(cell, measure)?.estimate.mean)
    }

    /// `None` if no trial of the cell gave the subject a value.
    fn measured(&self, cell: &Cell) -> Option<Measured> {
        match &self.claim.subject {
            Subject::Measure(name) => {
                let Statistics { count, estimate, deviation, .. } = *self.statistics(cell, name)?;
                Some(Measured { count, mean: estimate.mean, deviation })
            }
            Subject::Expression(_) => {
                let values = self.results[cell.index].law_ratios[self.claim_number].expression?;
                let measured =
                    Measured { count: values.count, mean: values.mean, deviation: values.deviation() };
                (values.count > 0).then_some(measured)
            }
        }
    }

    fn trials(&self, cell: &Cell) -> u64 {
        let ratio = self.results[cell.index].law_ratios[self.claim_number].ratio;
        ratio.count
    }

    /// The standard deviation of one trial, as a share of the mean. One trial alone shows none.
    fn spread(&self, cell: &Cell) -> Option<f64> {
        let measured = self.measured(cell)?;
        let ratio = self.results[cell.index].law_ratios[self.claim_number].ratio;
        let of_measure = measured.deviation? / measured.mean;
        // Where the law varies with each trial's graph, measure ÷ law may be the steadier.
        let of_ratio = ratio.deviation()? / ratio.mean;
        let spread = of_measure.min(of_ratio);
        spread.is_finite().then_some(spread)
    }

    /// The root mean square of the cells' spreads.
    fn pooled_spread(&self, cells: &[&Cell]) -> Option<f64> {
        let spreads: Vec<f64> = cells.iter().filter_map(|cell| self.spread(cell)).collect();
        if spreads.is_empty() {
            return None;
        }
        let squares: f64 = spreads.iter().map(|spread| spread * spread).sum();
        Some((squares / spreads.len() as f64).sqrt())
    }

    fn vanished_at(&self, cells: &[&Cell], points: &[Point]) -> Option<String> {
        // A mean of zero is within every bound from above.
        let allows_zero = self.claim.statement.notation == Notation::BigO;
        let has_vanished = |cell: &&&Cell| {
            let (n, k) = (f64::from(cell.setting.n), f64::from(cell.setting.k));
            let law = self.results[cell.index].law_ratios[self.claim_number].law;
            let is_too_low =
                |measured: Measured| measured.mean < 0.0 || (measured.mean == 0.0 && !allows_zero);
            law.mean > 0.0
                && self.measured(cell).is_some_and(is_too_low)
                && points.iter().any(|point| point.n <= n && point.k <= k)
        };
        cells.iter().find(has_vanished).map(|cell| cell.describe([Key::N, Key::K]))
    }

    /// A point for each cell in which both the measure and the law are above zero.
    fn points(&self, cells: &[&Cell]) -> Vec<Point> {
        let pooled_spread = self.pooled_spread(cells);
        // Asking may cost a trial, so only the smallest cell of more than two nodes is asked about coins.
        let smallest = cells.iter().min_by_key(|cell| (cell.setting.n <= 2, cell.setting.n));
        let lacks_spread = pooled_spread.is_none()
            && (cells.iter().any(|cell| cell.has_random_setting())
                || smallest.is_some_and(|cell| cell.is_random()));

        let mut points = Vec::new();
        for cell in cells {
            let Some(measured) = self.measured(cell) else { continue };
            let law = self.results[cell.index].law_ratios[self.claim_number].law;
            if !(measured.mean > 0.0 && law.mean > 0.0) {
                continue;
            }
            let is_enumerated = cell.mode.is_exhaustive();
            let own_spread = self.spread(cell).unwrap_or(0.0);
            let spread = if is_enumerated {
                0.0
            } else if measured.count >= TRIALS_FOR_OWN_SPREAD {
                own_spread
            } else {
                own_spread.max(pooled_spread.unwrap_or(0.0))
            };
            points.push(Point {
                n: cell.setting.n.into(),
                k: cell.setting.k.into(),
                links: self.mean(cell, "links"),
                diameter: self.mean(cell, "diameter"),
                mean: measured.mean,
                relative_error: spread / (measured.count as f64).sqrt(),
                is_lone_trial: lacks_spread && !is_enumerated,
                claimed: law.mean,
            });
        }
        points
    }
}
