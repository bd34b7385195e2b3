//! What one chart needs of one cell.

use super::probe::Probe;
use super::sample::Estimate;
use crate::config::{PlotKind, Theory};
use crate::plan::{Cell, ChartPlan, Columns};

#[derive(Clone, Debug, Default)]
pub struct Drawn {
    pub x: Option<f64>,
    /// For each y: what was measured, and what theory gives.
    pub ys: Vec<(Option<Estimate>, Option<f64>)>,
    /// For a histogram: values with their weights, as measured and in theory.
    pub values: Vec<(f64, f64)>,
    pub distribution: Vec<(f64, f64)>,
}

/// A distribution: values with their weights.
type Weights = Vec<(u64, f64)>;

/// By column: what a cell's trials came to, and what theory says that they should.
pub struct Expectations<'a> {
    pub means: &'a [Option<f64>],
    pub theory: &'a [Option<f64>],
    pub distributions: &'a dyn Fn() -> Vec<(usize, Weights)>,
    pub complete: bool,
}

pub struct Sketch<'p> {
    chart: &'p ChartPlan,
    x: Probe<'p>,
    ys: Vec<Probe<'p>>,
    given: Option<Probe<'p>>,
}

impl<'p> Sketch<'p> {
    pub fn new(chart: &'p ChartPlan, columns: &Columns, cell: &Cell) -> Self {
        let (plot, is_line) = (&chart.plot, chart.plot.kind == PlotKind::Line);
        let probe = |expression| Probe::new(expression, columns, cell, false);
        let given = if let Theory::Given(theory) = &plot.theory { Some(probe(theory)) } else { None };
        Self {
            chart,
            x: Probe::new(&plot.x, columns, cell, !is_line),
            ys: plot.ys.iter().filter(|_| is_line).map(probe).collect(),
            given,
        }
    }

    pub fn add(&mut self, measures: &[Option<u64>], failed: bool, weight: u64) {
        for probe in self.ys.iter_mut().chain([&mut self.x]).chain(&mut self.given) {
            probe.add(measures, failed, weight);
        }
    }

    pub fn finish(mut self, cell: &Expectations<'_>) -> Drawn {
        let by_formulas = matches!(self.chart.plot.theory, Theory::Formulas);
        let given = self.given.and_then(|given| given.estimate(true)).map(|given| given.mean);
        let y = |mut probe: Probe<'_>| {
            let estimate = probe.estimate(cell.complete);
            // Theory gives the measures' means, which tell an expression's only if it is linear in them.
            let at_means = probe.evaluate(|column| cell.means[column], false).zip(estimate);
            let is_linear = !probe.is_share()
                && at_means.is_some_and(|(at_means, y)| (at_means - y.mean).abs() <= 1e-7 * y.mean.abs());
            let has_formula = std::cell::Cell::new(false);
            let in_theory = |column: usize| {
                has_formula.set(has_formula.get() || !Columns::describes_network(column));
                cell.theory[column].or(cell.means[column].filter(|_| Columns::describes_network(column)))
            };
            (
                estimate,
                given.or(probe
                    .evaluate(in_theory, false)
                    .filter(|_| by_formulas && is_linear && has_formula.get())),
            )
        };
        let mut drawn = Drawn {
            x: self.x.estimate(true).map(|x| x.mean),
            ys: self.ys.into_iter().map(y).collect(),
            values: self.x.take_values(),
            distribution: Vec::new(),
        };
        for (column, weights) in
            if by_formulas && !drawn.values.is_empty() { (cell.distributions)() } else { Vec::new() }
        {
            let mut x_at =
                |value: u64| self.x.evaluate(|read| (read == column).then_some(value as f64), false);
            drawn
                .distribution
                .extend(weights.into_iter().filter_map(|(value, weight)| Some((x_at(value)?, weight))));
        }
        drawn
    }
}
