//! Turns the data of a chart's cells into curves: points for a line chart, bars for a histogram,
//! and steps for a cdf.

use itertools::Itertools;

use super::canvas::Point;
use super::steps;
use crate::analysis::{Bound, ChartData, Estimate};
use crate::plan::{Cell, ChartPlan};

const FEWEST_BARS: f64 = 8.0;
const MOST_BARS: f64 = 90.0;

/// One series of a chart, in the units of the data.
#[derive(Default)]
pub struct Curve {
    pub label: String,
    /// Each x with the mean or quantile measured there, in order of x. Only in a line chart. The estimate
    /// says whether it is only a bound.
    pub points: Vec<(f64, Estimate)>,
    /// What its values of x are, where trials were cut short.
    pub x_bound: Bound,
    /// Only in a histogram.
    pub bars: Vec<Bar>,
    /// The corners of its steps. Only in a cdf.
    pub steps: Vec<Point>,
    /// The name of its algorithm, unless its cells have several.
    pub algorithm: Option<String>,
    /// What the algorithm's formulas give, and their texts.
    pub predicted: Vec<Point>,
    pub formulas: Vec<String>,
    /// What each of the plot's own theories gives.
    pub given: Vec<Vec<Point>>,
}

impl Curve {
    /// An empty curve for these `cells`.
    fn new<'a>(
        label: &str,
        cells: &[usize],
        all_cells: &[Cell],
        data_of: impl Fn(usize) -> &'a ChartData,
    ) -> Self {
        let x_bound = cells.iter().map(|&cell| data_of(cell).x_bound).fold(Bound::Whole, Bound::plus);
        let algorithm = cells.iter().map(|&cell| &all_cells[cell].variant.definition.name).all_equal_value();
        Self { label: label.to_owned(), algorithm: algorithm.ok().cloned(), x_bound, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub struct Bar {
    pub left: f64,
    pub right: f64,
    pub height: f64,
}

/// A curve for each series and each y that has any measurement.
pub fn lines<'a>(
    chart: &ChartPlan,
    all_cells: &[Cell],
    data_of: impl Fn(usize) -> &'a ChartData,
    x_of: impl Fn(usize) -> Option<f64>,
) -> Vec<Curve> {
    let ys = &chart.plot.quantities;
    let mut curves = Vec::new();
    for (series, (_, cells)) in chart.series.iter().enumerate() {
        let mut placed = cells.iter().filter_map(|&cell| Some((x_of(cell)?, data_of(cell)))).collect_vec();
        placed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        for index in 0..ys.len() {
            let points =
                placed.iter().filter_map(|&(x, data)| Some((x, data.ys[index].measured?))).collect_vec();
            if points.is_empty() {
                continue;
            }
            let mut curve = Curve {
                points,
                ..Curve::new(&chart.legend.curves[series * ys.len() + index], cells, all_cells, &data_of)
            };
            curve.given = vec![Vec::new(); chart.plot.theory.given.len()];
            for &(x, data) in &placed {
                if let Some(mean) = data.ys[index].theory {
                    curve.predicted.push((x, mean));
                    curve.formulas.push(data.formulas[index].clone());
                }
                for (points, value) in curve.given.iter_mut().zip(&data.given_theories) {
                    points.extend(value.map(|value| (x, value)));
                }
            }
            curves.push(curve);
        }
    }
    curves
}

/// A histogram for each series that has any values. All use the same bins.
pub fn histograms<'a>(
    chart: &ChartPlan,
    all_cells: &[Cell],
    data_of: impl Fn(usize) -> &'a ChartData,
) -> Vec<Curve> {
    let values_of =
        |cells: &[usize]| cells.iter().flat_map(|&cell| &data_of(cell).values).copied().collect_vec();
    let all_values = chart.series.iter().flat_map(|(_, cells)| values_of(cells)).collect_vec();
    let Some(bins) = Bins::covering(&all_values, chart.series.len()) else { return Vec::new() };

    let mut curves = Vec::new();
    for (label, (_, cells)) in chart.legend.curves.iter().zip(&chart.series) {
        let mut bars = Vec::new();
        for (bin, height) in bins.shares(&values_of(cells)).into_iter().enumerate() {
            bars.push(Bar { left: bins.left_edge(bin), right: bins.left_edge(bin + 1), height });
        }
        // Theory gives the distribution of one cell, and not of several mixed.
        let mut curve = Curve { bars, ..Curve::new(label, cells, all_cells, &data_of) };
        if let [cell] = cells[..] {
            for (bin, share) in bins.shares(&data_of(cell).distribution).into_iter().enumerate() {
                curve.predicted.push((bins.left_edge(bin) + bins.width / 2.0, share));
            }
            curve.formulas.clone_from(&data_of(cell).formulas);
        }
        if !curve.bars.is_empty() {
            curves.push(curve);
        }
    }
    curves
}

/// A step curve for each series that has any values.
pub fn cdfs<'a>(
    chart: &ChartPlan,
    all_cells: &[Cell],
    data_of: impl Fn(usize) -> &'a ChartData,
) -> Vec<Curve> {
    let mut curves = Vec::new();
    for (label, (_, cells)) in chart.legend.curves.iter().zip(&chart.series) {
        let values = cells.iter().flat_map(|&cell| &data_of(cell).values).copied().collect();
        let steps = steps::corners(values, chart.plot.shows_tail());
        if !steps.is_empty() {
            curves.push(Curve { steps, ..Curve::new(label, cells, all_cells, &data_of) });
        }
    }
    curves
}

/// The intervals of a histogram, all of one width.
struct Bins {
    start: f64,
    width: f64,
    count: usize,
}

impl Bins {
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
