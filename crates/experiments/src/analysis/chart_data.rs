//! Gathers what one chart draws of one cell.

use super::expression::ExpressionTally;
use super::sample::{Coverage, Estimate, Statistics};
use super::theory::CellTheory;
use crate::base::expression::{Quantile, Quantity};
use crate::config::{PlotKind, Theory};
use crate::plan::{Cell, ChartPlan, Columns};

/// Two means that differ by less than this share differ only by rounding.
const ROUNDING_TOLERANCE: f64 = 1e-7;

#[derive(Clone, Debug)]
pub struct ChartData {
    /// The mean of the chart's x.
    pub x: Option<f64>,
    /// For a line chart, one for each y; for a heatmap, one for each z.
    pub ys: Vec<YValue>,
    /// For a histogram or a cdf, the measured values of x with their weights.
    pub values: Vec<(f64, f64)>,
    /// For a histogram, the values of x with the weights that theory gives them.
    pub distribution: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, Debug)]
pub struct YValue {
    /// The mean, or in its place the quantile that the plot asks for.
    pub measured: Option<Estimate>,
    /// That quantile, if there were values but too few to support it.
    pub unsupported: Option<Quantile>,
    pub theory: Option<f64>,
}

/// What a chart needs to know of the finished cell to draw its theory.
pub struct CellSummary<'a> {
    /// By column.
    pub statistics: &'a [Option<Statistics>],
    /// By column.
    pub predicted_means: &'a [Option<f64>],
    pub theory: &'a CellTheory<'a>,
    pub coverage: Coverage,
}

impl CellSummary<'_> {
    fn measured_mean(&self, column: usize) -> Option<f64> {
        Some(self.statistics[column].as_ref()?.estimate.mean)
    }
}

pub struct ChartTally<'p> {
    x: ExpressionTally<'p>,
    /// Each with its quantile, unless its mean is drawn. Empty for a histogram or a cdf.
    ys: Vec<(ExpressionTally<'p>, Option<Quantile>)>,
    /// The curve of theory, if the plot gives one as an expression.
    given_theory: Option<ExpressionTally<'p>>,
    /// Whether the theory comes from the algorithm's formulas instead.
    uses_formulas: bool,
}

impl<'p> ChartTally<'p> {
    pub fn new(chart: &'p ChartPlan, columns: &Columns, cell: &Cell) -> Self {
        let plot = &chart.plot;
        let tally = |expression| ExpressionTally::new(expression, columns, cell);
        let tally_y = |y: &'p Quantity| match y.quantile {
            Some(_) => (tally(&y.expression).keeping_values(), y.quantile),
            None => (tally(&y.expression), None),
        };
        let (x, ys) = match plot.kind {
            PlotKind::Line | PlotKind::Heatmap => {
                (tally(&plot.x), plot.quantities.iter().map(tally_y).collect())
            }
            PlotKind::Histogram | PlotKind::Cdf => (tally(&plot.x).keeping_values(), Vec::new()),
        };
        let given_theory = match &plot.theory {
            Theory::Given(expression) => Some(tally(expression)),
            Theory::Formulas | Theory::Hidden => None,
        };
        Self { x, ys, given_theory, uses_formulas: matches!(plot.theory, Theory::Formulas) }
    }

    pub fn add(&mut self, measures: &[Option<u64>], failed: bool, weight: u64) {
        self.x.add(measures, failed, weight);
        for (y, _) in &mut self.ys {
            y.add(measures, failed, weight);
        }
        if let Some(theory) = &mut self.given_theory {
            theory.add(measures, failed, weight);
        }
    }

    pub fn finish(mut self, cell: &CellSummary<'_>) -> ChartData {
        let given_theory = self.given_theory.and_then(|theory| theory.mean());
        let mut ys = Vec::new();
        for (y, quantile) in &mut self.ys {
            if let Some(quantile) = *quantile {
                // The formulas give means, so they say nothing of a quantile.
                let found = y.take_quantile(quantile, cell.coverage);
                let measured = found.map(|found| Estimate { mean: found.value, interval: found.interval });
                let unsupported = (measured.is_none() && y.moments.count > 0).then_some(quantile);
                ys.push(YValue { measured, unsupported, theory: given_theory });
                continue;
            }
            let measured = y.estimate(cell.coverage);
            let theory = match measured {
                Some(measured) if self.uses_formulas => predicted_mean(y, measured.mean, cell),
                Some(_) | None => given_theory,
            };
            ys.push(YValue { measured, unsupported: None, theory });
        }

        let values = self.x.take_values();
        let distribution = if self.uses_formulas && !values.is_empty() {
            predicted_distribution(&mut self.x, cell.theory)
        } else {
            Vec::new()
        };
        ChartData { x: self.x.mean(), ys, values, distribution }
    }
}

/// The mean of `y` that follows from the algorithm's formulas, if one does.
///
/// The formulas give the means of measures. Putting those into `y` gives the mean of `y` only if `y`
/// is linear in the measures, so that is tested first, on the measured means.
fn predicted_mean(y: &mut ExpressionTally<'_>, measured_mean: f64, cell: &CellSummary<'_>) -> Option<f64> {
    let at_measured_means = y.evaluate(|column| cell.measured_mean(column), false)?;
    let is_linear = (at_measured_means - measured_mean).abs() <= ROUNDING_TOLERANCE * measured_mean.abs();
    if y.is_share() || !is_linear {
        return None;
    }

    // A fact of the network, such as its diameter, needs no formula: it is taken as measured. If `y`
    // reads nothing else, its theory would only repeat the measurement.
    let mut reads_a_formula = false;
    let in_theory = |column: usize| {
        if Columns::describes_network(column) {
            cell.predicted_means[column].or(cell.measured_mean(column))
        } else {
            reads_a_formula = true;
            cell.predicted_means[column]
        }
    };
    let predicted = y.evaluate(in_theory, false)?;
    reads_a_formula.then_some(predicted)
}

/// The distribution of `x`, if it reads only a measure whose distribution a formula gives.
fn predicted_distribution(x: &mut ExpressionTally<'_>, theory: &CellTheory<'_>) -> Vec<(f64, f64)> {
    let mut weighted_values = Vec::new();
    for distribution in theory.distributions() {
        for (value, weight) in distribution.weights {
            let only_this_measure = |column| (column == distribution.tally.column).then_some(value as f64);
            if let Some(x_value) = x.evaluate(only_this_measure, false) {
                weighted_values.push((x_value, weight));
            }
        }
    }
    weighted_values
}
