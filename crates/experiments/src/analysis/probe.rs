//! An expression of columns, evaluated on each trial of a cell.

use super::sample::{Estimate, Sample};
use crate::base::expression::Expression;
use crate::config::Key;
use crate::plan::{Cell, Columns, FAILED};

#[derive(Clone, Copy)]
enum Source {
    Parameter(Option<f64>),
    Measure(usize),
    Failed,
}

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Running {
    pub count: u64,
    pub mean: f64,
    squares: f64,
}

impl Running {
    pub fn add(&mut self, value: f64, weight: u64) {
        self.count = self.count.saturating_add(weight);
        let step = value - self.mean;
        self.mean += step * (weight as f64 / self.count as f64);
        self.squares += step * (value - self.mean) * weight as f64;
    }

    pub fn deviation(&self) -> Option<f64> {
        (self.count > 1).then(|| (self.squares.max(0.0) / (self.count - 1) as f64).sqrt())
    }
}

pub struct Probe<'p> {
    expression: &'p Expression,
    sources: Vec<Source>,
    /// The last arguments, and their value. Many expressions see the same in every trial.
    arguments: Vec<f64>,
    value: Option<f64>,
    is_share: bool,
    pub running: Running,
    /// The bits of each value, for a histogram.
    values: Option<Sample>,
}

impl<'p> Probe<'p> {
    pub fn new(expression: &'p Expression, columns: &Columns, cell: &Cell, keeps_values: bool) -> Self {
        let source = |name: &String| match columns.position(name) {
            Some(column) => Source::Measure(column),
            None if name == FAILED => Source::Failed,
            None => Source::Parameter(Key::named(name).and_then(|key| cell.number(key))),
        };
        let sources: Vec<Source> = expression.names().iter().map(source).collect();
        let is_share = expression.uses(FAILED) || expression.to_string().contains(['<', '>']);
        let (arguments, values) = (vec![f64::NAN; sources.len()], keeps_values.then(Sample::default));
        Self { expression, sources, arguments, value: None, is_share, running: Running::default(), values }
    }

    /// Takes a trial. A failed one counts only if the expression asks about failures or reads no
    /// measure. Returns the value, if it counted.
    pub fn add(&mut self, measures: &[Option<u64>], failed: bool, weight: u64) -> Option<f64> {
        let reads = |kind: fn(&Source) -> bool| self.sources.iter().any(kind);
        if failed
            && reads(|source| matches!(source, Source::Measure(_)))
            && !reads(|source| matches!(source, Source::Failed))
        {
            return None;
        }
        let value = self.evaluate(|column| measures[column].map(|value| value as f64), failed)?;
        self.is_share &= value == 0.0 || value == 1.0;
        self.running.add(value, weight);
        self.values.iter_mut().for_each(|sample| sample.add(value.to_bits(), weight));
        Some(value)
    }

    /// The value for these measures, if it has one.
    pub fn evaluate(&mut self, measure: impl Fn(usize) -> Option<f64>, failed: bool) -> Option<f64> {
        for (source, argument) in self.sources.iter().zip(&mut self.arguments) {
            let new = match *source {
                Source::Parameter(value) => value?,
                Source::Measure(column) => measure(column)?,
                Source::Failed => failed.into(),
            };
            if std::mem::replace(argument, new) != new {
                self.value = None;
            }
        }
        Some(*self.value.get_or_insert_with(|| self.expression.apply(&self.arguments)))
            .filter(|value| value.is_finite())
    }

    /// With `complete`, the trials are all that there are, and the mean has no interval.
    pub fn estimate(&self, complete: bool) -> Option<Estimate> {
        let Running { count, mean, .. } = self.running;
        (count > 0).then(|| match self.is_share {
            true if !complete => Estimate::of_share((mean * count as f64).round() as u64, count),
            _ => Estimate::of_mean(mean, self.running.deviation().filter(|_| !complete), count),
        })
    }

    /// Whether it is a comparison, whose mean no formula for a measure's mean can give.
    pub fn is_share(&self) -> bool {
        self.is_share
    }

    /// The values that it met, with their weights.
    pub fn take_values(&mut self) -> Vec<(f64, f64)> {
        let values = self.values.take().map(Sample::into_values).unwrap_or_default();
        values.into_iter().map(|(bits, weight)| (f64::from_bits(bits), weight as f64)).collect()
    }
}
