//! The difference and the ratio of two means, from pairs of values that are not stored.

use crate::analysis::distributions::{TAIL_OF_95, student};
use crate::analysis::estimate::Estimate;

/// A variance below this share of the terms that it was worked out from is rounding error.
const ROUNDING_ERROR: f64 = 1e-10;

/// Running sums over pairs of a value and its baseline.
///
/// It follows the difference and the baseline, by Welford's method. Following the two values would
/// lose the spread of a small difference between large costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct PairedSample {
    count: u64,
    value_total: u128,
    baseline_total: u128,
    running_difference: f64,
    running_baseline: f64,
    /// The sum of the squared distances of the differences from their mean.
    difference_squares: f64,
    /// The same for the baselines.
    baseline_squares: f64,
    /// The sum of the products of those two distances.
    cross_products: f64,
}

impl PairedSample {
    pub fn add(&mut self, value: u64, baseline: u64) {
        self.count += 1;
        self.value_total += u128::from(value);
        self.baseline_total += u128::from(baseline);

        let distance = value.abs_diff(baseline) as f64;
        let difference = if value < baseline { -distance } else { distance };
        let baseline = baseline as f64;
        let difference_step = difference - self.running_difference;
        let baseline_step = baseline - self.running_baseline;
        self.running_difference += difference_step / self.count as f64;
        self.running_baseline += baseline_step / self.count as f64;
        self.difference_squares += difference_step * (difference - self.running_difference);
        self.baseline_squares += baseline_step * (baseline - self.running_baseline);
        self.cross_products += difference_step * (baseline - self.running_baseline);
    }

    /// The sample that the same pairs would give, with value and baseline exchanged.
    pub fn reversed(&self) -> Self {
        // The new baseline is the old one plus the old difference.
        let value_squares = self.baseline_squares + 2.0 * self.cross_products + self.difference_squares;
        Self {
            count: self.count,
            value_total: self.baseline_total,
            baseline_total: self.value_total,
            running_difference: -self.running_difference,
            running_baseline: self.running_baseline + self.running_difference,
            difference_squares: self.difference_squares,
            baseline_squares: value_squares.max(0.0),
            cross_products: -(self.cross_products + self.difference_squares),
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean of the values, and that of the baselines.
    pub fn means(&self) -> Option<(f64, f64)> {
        let count = self.count as f64;
        (self.count > 0).then(|| (self.value_total as f64 / count, self.baseline_total as f64 / count))
    }

    pub fn mean_difference(&self) -> Option<f64> {
        let total = self.value_total as i128 - self.baseline_total as i128;
        (self.count > 0).then(|| total as f64 / self.count as f64)
    }

    /// Half the width of the paired t interval that leaves `tail` on each side. There is none unless
    /// the differences vary.
    pub fn margin(&self, tail: f64) -> Option<f64> {
        let has_spread = self.difference_squares > 0.0;
        has_spread.then(|| (self.squared_margin_factor(tail) * self.difference_squares).sqrt())
    }

    /// Turns a sum of squares into the square of a margin: t² / (m(m − 1)), for m pairs.
    fn squared_margin_factor(&self, tail: f64) -> f64 {
        debug_assert!(self.count > 1, "a spread takes two pairs");
        let count = self.count as f64;
        let quantile = student(tail, count - 1.0);
        quantile * quantile / (count * (count - 1.0))
    }

    /// The mean difference, with its 95% interval.
    pub fn difference(&self) -> Option<Estimate> {
        let mean = self.mean_difference()?;
        let interval = self.margin(TAIL_OF_95).map(|margin| (mean - margin, mean + margin));
        Some(Estimate::new(mean, interval))
    }

    /// The ratio of the means, with its 95% interval. There is none if the baseline's mean is 0.
    pub fn ratio(&self) -> Option<Estimate> {
        if self.baseline_total == 0 {
            return None;
        }
        let ratio = self.value_total as f64 / self.baseline_total as f64;
        Some(Estimate::new(ratio, self.fieller_interval(ratio)))
    }

    /// Fieller's interval: every r for which a t test accepts that value − r·baseline has mean 0.
    fn fieller_interval(&self, ratio: f64) -> Option<(f64, f64)> {
        // A pair's residual is value − ratio·baseline, which is difference − excess·baseline.
        let (_, baseline_mean) = self.means()?;
        let excess = self.mean_difference()? / baseline_mean;
        let squares = self.difference_squares + excess * excess * self.baseline_squares;
        let residual_squares = squares - 2.0 * excess * self.cross_products;
        if residual_squares <= ROUNDING_ERROR * squares {
            return None;
        }
        let residual_products = self.cross_products - excess * self.baseline_squares;

        // The ends are ratio + x, for the roots of a·x² + 2b·x − c = 0.
        let factor = self.squared_margin_factor(TAIL_OF_95);
        let a = baseline_mean * baseline_mean - factor * self.baseline_squares;
        let b = factor * residual_products;
        let c = factor * residual_squares;
        if a <= 0.0 {
            // The baseline's mean may be 0, so the ratio has no upper bound.
            return None;
        }
        let root = (b * b + a * c).sqrt();
        let (low, high) = (ratio + (-b - root) / a, ratio + (-b + root) / a);
        // No cost is negative.
        Some((low.max(0.0), high))
    }
}
