//! The values of one measure in one cell, in bounded memory.

use super::distributions::{share_interval, student};

/// Past this many distinct values, their low bits are dropped. The count, mean, least and most
/// stay exact.
const DISTINCT: usize = 1 << 16;
pub const QUANTILES: [(&str, f64); 5] =
    [("q05", 0.05), ("q25", 0.25), ("median", 0.5), ("q75", 0.75), ("q95", 0.95)];

#[derive(Clone, Debug)]
pub struct Sample {
    /// Values with their weights; sorted and merged from time to time.
    values: Vec<(u64, u64)>,
    /// The leading bits that a value keeps.
    bits: u32,
    sum: u128,
    range: (u64, u64),
}

impl Default for Sample {
    fn default() -> Self {
        Self { values: Vec::new(), bits: 64, sum: 0, range: (u64::MAX, 0) }
    }
}

/// A mean with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    pub interval: Option<(f64, f64)>,
}

impl Estimate {
    pub fn of_mean(mean: f64, deviation: Option<f64>, count: u64) -> Self {
        let reach = |deviation: f64| student(0.025, count as f64 - 1.0) * deviation / (count as f64).sqrt();
        Self { mean, interval: deviation.map(reach).map(|reach| (mean - reach, mean + reach)) }
    }

    pub fn of_share(hits: u64, count: u64) -> Self {
        Self { mean: hits as f64 / count as f64, interval: Some(share_interval(hits, count)) }
    }
}

#[derive(Clone, Debug)]
pub struct Statistics {
    pub count: u64,
    pub estimate: Estimate,
    /// None for a single value.
    pub deviation: Option<f64>,
    pub range: (u64, u64),
    pub quantiles: [u64; 5],
    pub skewness: f64,
    pub kurtosis: f64,
    /// How many have the commonest value.
    pub commonest: u64,
}

impl Sample {
    #[inline]
    pub fn add(&mut self, value: u64, weight: u64) {
        self.sum = self.sum.saturating_add(u128::from(value) * u128::from(weight));
        self.range = (self.range.0.min(value), self.range.1.max(value));
        match self.values.last_mut() {
            Some(last) if last.0 == value => last.1 = last.1.saturating_add(weight),
            _ => self.values.push((value, weight)),
        }
        if self.values.len() > 2 * DISTINCT {
            self.merge();
        }
    }

    fn merge(&mut self) {
        self.values.sort_unstable_by_key(|entry| entry.0);
        loop {
            for (value, _) in &mut self.values {
                // A value moves to the middle of its class, so that none is favoured.
                let dropped = (64 - value.leading_zeros()).saturating_sub(self.bits);
                *value = *value >> dropped << dropped | (1 << dropped) >> 1;
            }
            self.values.dedup_by(|next, kept| {
                kept.1 = kept.1.saturating_add(if next.0 == kept.0 { next.1 } else { 0 });
                next.0 == kept.0
            });
            if self.values.len() <= DISTINCT {
                return;
            }
            self.bits -= 1;
        }
    }

    /// The distinct values, ascending, with their weights.
    pub fn into_values(mut self) -> Vec<(u64, u64)> {
        self.merge();
        self.values
    }

    /// With `complete`, the values are a whole population, whose mean has no error.
    pub fn statistics(self, complete: bool) -> Option<Statistics> {
        let (sum, range) = (self.sum, self.range);
        let values = self.into_values();
        let count =
            values.iter().map(|entry| entry.1).reduce(u64::saturating_add).filter(|&count| count > 0)?;
        let (n, mean) = (
            count as f64,
            (sum / u128::from(count)) as f64 + (sum % u128::from(count)) as f64 / count as f64,
        );
        let moment = |power| {
            values
                .iter()
                .map(|&(value, weight)| (value as f64 - mean).powi(power) * weight as f64)
                .sum::<f64>()
                / n
        };
        let spread = moment(2);
        let deviation =
            if complete { Some(spread.sqrt()) } else { (count > 1).then(|| (spread * n / (n - 1.0)).sqrt()) };
        let quantile = |share: f64| {
            let mut so_far = 0.0;
            let reaching = values.iter().find(|entry| {
                so_far += entry.1 as f64;
                so_far >= share * n - 1e-9
            });
            reaching.map_or(range.1, |entry| entry.0.clamp(range.0, range.1))
        };
        Some(Statistics {
            count,
            estimate: Estimate::of_mean(mean, deviation.filter(|_| !complete), count),
            deviation,
            range,
            quantiles: QUANTILES.map(|(_, share)| quantile(share)),
            skewness: if spread > 0.0 { moment(3) / (spread * spread.sqrt()) } else { 0.0 },
            kurtosis: if spread > 0.0 { moment(4) / (spread * spread) } else { 0.0 },
            commonest: values.iter().map(|entry| entry.1).max()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn statistics(values: impl IntoIterator<Item = u64>) -> Statistics {
        let mut sample = Sample::default();
        values.into_iter().for_each(|value| sample.add(value, 1));
        sample.statistics(false).unwrap()
    }

    #[test]
    fn a_small_sample_has_its_textbook_figures() {
        let found = statistics([2, 4, 4, 4, 5, 5, 7, 9]);
        assert_eq!((found.estimate.mean, found.range, found.quantiles), (5.0, (2, 9), [2, 4, 4, 5, 9]));
        assert!((found.deviation.unwrap() - (32f64 / 7.0).sqrt()).abs() < 1e-12);
        assert!((found.estimate.interval.unwrap().1 - 6.787_487).abs() < 1e-5);
        assert_eq!(statistics([3]).deviation, None);
    }

    #[test]
    fn a_million_distinct_values_keep_their_figures() {
        let found = statistics((0..1_000_000).map(|i| i * 7919 % 1_000_000));
        assert_eq!((found.estimate.mean, found.range), (499_999.5, (0, 999_999)));
        assert!(
            found.quantiles[2].abs_diff(500_000) < 50 && (found.deviation.unwrap() - 288_675.3).abs() < 1.0
        );
    }
}
