//! Evaluates an expression of the user's, such as `messages / n`, on each trial of a cell.

use super::quantiles::QuantileEstimate;
use super::running::RunningMoments;
use super::sample::{Coverage, Estimate, Sample};
use crate::base::expression::{Expression, Quantile};
use crate::config::Key;
use crate::plan::{Cell, Columns, FAILED};

/// What a name in the expression stands for.
#[derive(Clone, Copy)]
enum Variable {
    /// A parameter of the cell, with its value if that is a number.
    Parameter(Option<f64>),
    /// The measure in this column.
    Measure(usize),
    /// 1 if the election failed, and otherwise 0.
    Failed,
}

impl Variable {
    fn named(name: &str, columns: &Columns, cell: &Cell) -> Self {
        match columns.position(name) {
            Some(column) => Self::Measure(column),
            None if name == FAILED => Self::Failed,
            None => Self::Parameter(Key::named(name).and_then(|key| cell.number(key))),
        }
    }
}

pub struct ExpressionTally<'p> {
    expression: &'p Expression,
    variables: Vec<Variable>,
    /// The variables' last values. They often stay the same, and then `cached_value` is reused.
    last_inputs: Vec<f64>,
    cached_value: Option<f64>,
    /// The measures of a failed election mean little, so an expression that reads any skips such
    /// trials, unless it also reads `failed`.
    skips_failures: bool,
    is_share: bool,
    pub moments: RunningMoments,
    /// For a distribution or a quantile, every value. A sample holds integers, so these are the floats' bits.
    values: Option<Sample>,
    /// The least and the greatest of those. The sample may round them.
    range: (f64, f64),
}

impl<'p> ExpressionTally<'p> {
    pub fn new(expression: &'p Expression, columns: &Columns, cell: &Cell) -> Self {
        let variables: Vec<_> =
            expression.names().iter().map(|name| Variable::named(name, columns, cell)).collect();
        let reads_measure = variables.iter().any(|variable| matches!(variable, Variable::Measure(_)));
        let reads_failed = variables.iter().any(|variable| matches!(variable, Variable::Failed));
        let has_comparison = expression.to_string().contains(['<', '>']);
        Self {
            expression,
            last_inputs: vec![f64::NAN; variables.len()],
            variables,
            cached_value: None,
            skips_failures: reads_measure && !reads_failed,
            is_share: expression.uses(FAILED) || has_comparison,
            moments: RunningMoments::default(),
            values: None,
            range: (f64::INFINITY, f64::NEG_INFINITY),
        }
    }

    /// Makes it keep its values, for [`Self::take_values`] or [`Self::take_quantile`].
    pub fn keeping_values(self) -> Self {
        Self { values: Some(Sample::default()), ..self }
    }

    /// Takes a trial. Returns the expression's value, if the trial counted.
    pub fn add(&mut self, measures: &[Option<u64>], failed: bool, weight: u64) -> Option<f64> {
        if failed && self.skips_failures {
            return None;
        }
        let value = self.evaluate(|column| measures[column].map(|value| value as f64), failed)?;
        if value != 0.0 && value != 1.0 {
            self.is_share = false;
        }
        self.moments.add(value, weight);
        if let Some(values) = &mut self.values {
            values.add(value.to_bits(), weight);
            self.range = (self.range.0.min(value), self.range.1.max(value));
        }
        Some(value)
    }

    /// The value when `measure` gives each column. `None` if an input is missing or it is not finite.
    pub fn evaluate(&mut self, mut measure: impl FnMut(usize) -> Option<f64>, failed: bool) -> Option<f64> {
        for (&variable, last_input) in self.variables.iter().zip(&mut self.last_inputs) {
            let input = match variable {
                Variable::Parameter(value) => value?,
                Variable::Measure(column) => measure(column)?,
                Variable::Failed => f64::from(failed),
            };
            if input != *last_input {
                self.cached_value = None;
            }
            *last_input = input;
        }
        let value = *self.cached_value.get_or_insert_with(|| self.expression.apply(&self.last_inputs));
        value.is_finite().then_some(value)
    }

    /// The mean over the trials that counted, if any did.
    pub fn mean(&self) -> Option<f64> {
        (self.moments.count > 0).then_some(self.moments.mean)
    }

    /// The same mean, with the confidence interval that suits it.
    pub fn estimate(&self, coverage: Coverage) -> Option<Estimate> {
        let mean = self.mean()?;
        let count = self.moments.count;
        Some(match coverage {
            Coverage::Population => Estimate { mean, interval: None },
            Coverage::Sample if self.is_share => {
                let hits = (mean * count as f64).round() as u64;
                Estimate::of_share(hits, count)
            }
            Coverage::Sample => Estimate::of_mean(mean, self.moments.deviation(), count),
        })
    }

    /// Whether it asks a yes-or-no question and was always 0 or 1, so that its mean is a proportion.
    pub fn is_share(&self) -> bool {
        self.is_share
    }

    /// A quantile of the values that it was told to keep. `None` if they are too few to support it.
    pub fn take_quantile(&mut self, quantile: Quantile, coverage: Coverage) -> Option<QuantileEstimate<f64>> {
        let count = self.moments.count;
        let ranks = QuantileEstimate::ranks(quantile, count, coverage)?;
        // The sample is in the order of the bits, which is wrong for negative values.
        let mut values = self.take_values();
        values.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (least, most) = self.range;
        let at_rank = |rank: u64| {
            if rank == 1 {
                return least;
            }
            let mut trials_so_far = 0.0;
            for &(value, weight) in &values {
                trials_so_far += weight;
                if rank < count && trials_so_far >= rank as f64 {
                    return value.clamp(least, most);
                }
            }
            most
        };
        Some(ranks.values(at_rank))
    }

    /// The distinct values with their weights. Empty unless it was told to keep them.
    pub fn take_values(&mut self) -> Vec<(f64, f64)> {
        let Some(sample) = self.values.take() else { return Vec::new() };
        sample.into_entries().iter().map(|entry| (f64::from_bits(entry.value), entry.weight as f64)).collect()
    }
}
