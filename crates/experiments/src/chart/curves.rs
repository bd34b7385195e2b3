//! Turns the data of a chart's cells into curves: points for a line chart, bars for a histogram,
//! and steps for a cdf.

use std::collections::BTreeSet;

use itertools::Itertools;
use ringleader_charts::{Bar, Curve, Measurement, Point, cumulative_steps};

use super::shown::Shown;
use crate::analysis::Bound;
use crate::config::PlotKind;

const FEWEST_BARS: f64 = 8.0;
const MOST_BARS: f64 = 90.0;

/// A curve, with what theory says of it. Its series is its index among the legend's curves.
#[derive(Default)]
pub struct Trace {
    pub curve: Curve,
    /// What its values of x are, where trials were cut short.
    pub x_bound: Bound,
    /// What the algorithm's formulas give, and their texts.
    pub predicted: Vec<Point>,
    pub formulas: Vec<String>,
    /// What each of the plot's own theories gives.
    pub given: Vec<Vec<Point>>,
}

/// A trace for each series, and each y, that has any measurement among the cells of a `panel`.
pub fn traces(shown: Shown<'_>, panel: &BTreeSet<usize>, bins: Option<&Bins>) -> Vec<Trace> {
    let plot = &shown.chart().plot;
    let mut traces = Vec::new();
    for (series, (_, cells)) in shown.chart().series.iter().enumerate() {
        let cells = cells.iter().copied().filter(|cell| panel.contains(cell)).collect_vec();
        let own = match plot.kind {
            PlotKind::Line | PlotKind::Heatmap => {
                (0..plot.quantities.len()).map(|y| line(shown, &cells, y)).collect()
            }
            PlotKind::Histogram => Vec::from_iter(bins.map(|bins| histogram(shown, &cells, bins))),
            PlotKind::Cdf => {
                let steps = cumulative_steps(values_of(shown, cells.iter().copied()), plot.shows_tail());
                vec![Trace { curve: Curve { steps, ..Curve::default() }, ..Trace::default() }]
            }
        };
        let first = series * own.len();
        for (y, mut trace) in own.into_iter().enumerate() {
            trace.curve.series = first + y;
            trace.x_bound =
                cells.iter().map(|&cell| shown.data(cell).x_bound).fold(Bound::Whole, Bound::plus);
            traces.push(trace);
        }
    }
    traces.retain(|Trace { curve, .. }| {
        !(curve.points.is_empty() && curve.bars.is_empty() && curve.steps.is_empty())
    });
    traces
}

fn line(shown: Shown<'_>, cells: &[usize], y: usize) -> Trace {
    let placed = cells.iter().filter_map(|&cell| Some((shown.x(cell)?, shown.data(cell))));
    let mut trace =
        Trace { given: vec![Vec::new(); shown.chart().plot.theory.given.len()], ..Trace::default() };
    for (x, data) in placed.sorted_by(|(a, _), (b, _)| a.total_cmp(b)) {
        trace.curve.points.extend(data.ys[y].measured.map(|estimate| Measurement {
            at: (x, estimate.mean),
            interval: estimate.interval,
            may_be_higher: estimate.bound.may_be_higher(),
            may_be_lower: estimate.bound.may_be_lower(),
        }));
        if let Some(mean) = data.ys[y].theory {
            trace.predicted.push((x, mean));
            trace.formulas.push(data.formulas[y].clone());
        }
        for (points, value) in trace.given.iter_mut().zip(&data.given_theories) {
            points.extend(value.map(|value| (x, value)));
        }
    }
    trace
}

fn histogram(shown: Shown<'_>, cells: &[usize], bins: &Bins) -> Trace {
    let mut trace = Trace::default();
    for (bin, height) in bins.shares(&values_of(shown, cells.iter().copied())).into_iter().enumerate() {
        trace.curve.bars.push(Bar { left: bins.left_edge(bin), right: bins.left_edge(bin + 1), height });
    }
    // Theory gives the distribution of one cell, and not of several mixed.
    if let [cell] = *cells {
        for (bin, share) in bins.shares(&shown.data(cell).distribution).into_iter().enumerate() {
            trace.predicted.push((bins.left_edge(bin) + bins.width / 2.0, share));
        }
    }
    trace
}

/// The measured values of x in these cells, with their weights.
fn values_of(shown: Shown<'_>, cells: impl Iterator<Item = usize>) -> Vec<(f64, f64)> {
    cells.flat_map(|cell| &shown.data(cell).values).copied().collect()
}

/// The intervals of a histogram, all of one width.
pub struct Bins {
    start: f64,
    width: f64,
    count: usize,
}

impl Bins {
    /// Those that all series and panels of a histogram share. `None` if it has no values.
    pub fn of_chart(shown: Shown<'_>) -> Option<Self> {
        let chart = shown.chart();
        if chart.plot.kind != PlotKind::Histogram {
            return None;
        }
        Self::covering(&values_of(shown, shown.cells()), chart.series.len() * chart.panels.len())
    }

    /// Bins for these values with their weights, which belong to this many `series`.
    fn covering(values: &[(f64, f64)], series: usize) -> Option<Self> {
        let distinct = values.iter().map(|&(value, _)| value).sorted_by(f64::total_cmp).dedup().collect_vec();
        let least = *distinct.first()?;
        let most = *distinct.last()?;

        // As in Rice's rule, the number of bins grows with the cube root of the number of trials.
        let trials: f64 = values.iter().map(|&(_, weight)| weight).sum();
        let wanted = (4.0 * libm::cbrt(trials / series as f64)).clamp(FEWEST_BARS, MOST_BARS);

        // Values are often whole multiples of a step. A bin is a whole number of steps wide, or some
        // bars would be taller only because they hold more of the possible values.
        let step = distinct.iter().tuple_windows().map(|(a, b)| b - a).reduce(f64::min).unwrap_or(1.0);
        let width = step * ((most - least) / step / wanted).ceil().max(1.0);
        let start = least - step / 2.0;
        let last_bin = ((most - start) / width).floor() as usize;
        Some(Self { start, width, count: last_bin + 1 })
    }

    fn left_edge(&self, bin: usize) -> f64 {
        self.start + self.width * bin as f64
    }

    /// Each bin's share of the total weight, which includes values outside all bins. Empty if there
    /// is no weight.
    fn shares(&self, values: &[(f64, f64)]) -> Vec<f64> {
        let mut sums = vec![0.0; self.count];
        let mut total = 0.0;
        for &(value, weight) in values {
            total += weight;
            let bin = ((value - self.start) / self.width).floor();
            if bin >= 0.0 && (bin as usize) < self.count {
                sums[bin as usize] += weight;
            }
        }
        if total > 0.0 { sums.iter().map(|sum| sum / total).collect() } else { Vec::new() }
    }
}
