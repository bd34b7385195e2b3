//! Quantiles with 95% intervals that assume nothing about the distribution.
//!
//! The number of trials that fall below a true quantile is binomial. So two of the sorted values,
//! whose ranks leave at most 2.5% of that binomial on each side, enclose the quantile.

use super::binomial;
use super::distributions::TAIL_OF_95;
use super::sample::Coverage;
use crate::base::expression::Quantile;

/// A quantile with its 95% interval: as values, or as ranks among the sorted values, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QuantileEstimate<T> {
    /// By the nearest-rank method.
    pub value: T,
    /// `None` where the trials are all the possible ones, and for the least and the greatest value.
    pub interval: Option<(T, T)>,
}

impl QuantileEstimate<u64> {
    /// The ranks of `quantile` among `count` trials. `None` if they are too few to support it.
    pub(super) fn ranks(quantile: Quantile, count: u64, coverage: Coverage) -> Option<Self> {
        let rank = (u128::from(count) * u128::from(quantile.thousandths)).div_ceil(1000).max(1) as u64;
        if coverage == Coverage::Population || quantile.is_extreme() {
            return (count > 0).then_some(Self { value: rank, interval: None });
        }
        if count < quantile.trials_needed() {
            return None;
        }
        // If `most` trials fall below the quantile, the next one is the first above it.
        let (fewest, most) = binomial::middle(count, quantile.share(), TAIL_OF_95);
        debug_assert!(1 <= fewest && fewest <= rank && rank <= most + 1 && most < count);
        Some(Self { value: rank, interval: Some((fewest, most + 1)) })
    }

    /// The values at these ranks.
    pub(super) fn values<T>(self, at_rank: impl Fn(u64) -> T) -> QuantileEstimate<T> {
        let interval = self.interval.map(|(low, high)| (at_rank(low), at_rank(high)));
        QuantileEstimate { value: at_rank(self.value), interval }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::sample::{Nature, Sample};

    fn interval(name: &str, count: u64) -> Option<(u64, u64)> {
        QuantileEstimate::ranks(Quantile::named(name).unwrap(), count, Coverage::Sample)?.interval
    }

    #[test]
    fn the_ranks_match_binomial_tables() {
        // The medians are those of the sign test's tables. The rest come from exact sums of fractions.
        assert_eq!(interval("median", 10), Some((2, 9)));
        assert_eq!(interval("median", 20), Some((6, 15)));
        assert_eq!(interval("median", 100), Some((40, 61)));
        assert_eq!(interval("q05", 200), Some((4, 17)));
        assert_eq!(interval("q99", 368), Some((360, 368)));
        assert_eq!(interval("q99", 1000), Some((983, 997)));
        assert_eq!(interval("q999", 10000), Some((9983, 9997)));
    }

    #[test]
    fn ten_billion_trials_match_the_normal_approximation() {
        // 1.959964 × √(10¹⁰ × 0.99 × 0.01) = 19,501.4
        let (low, high) = interval("q99", 10_000_000_000).unwrap();
        assert!(low.abs_diff(9_900_000_000 - 19_501) <= 2 && high.abs_diff(9_900_000_000 + 19_501) <= 2);
    }

    #[test]
    fn a_quantile_needs_enough_trials_for_both_ends() {
        for (name, needed) in [("q05", 72), ("q25", 13), ("median", 6), ("q99", 368), ("q999", 3688)] {
            assert_eq!(interval(name, needed - 1), None, "{name}");
            let (low, high) = interval(name, needed).unwrap();
            assert!(low == 1 || high == needed, "{name}");
        }
    }

    #[test]
    fn all_the_cases_give_an_exact_quantile_however_few_they_are() {
        let ranks = QuantileEstimate::ranks(Quantile::Q999, 24, Coverage::Population);
        assert_eq!(ranks, Some(QuantileEstimate { value: 24, interval: None }));
    }

    #[test]
    fn the_interval_covers_the_true_quantile_of_a_long_tail() {
        // Knuth's linear congruential generator, made into a Pareto distribution: P(X > x) = 1000 / x.
        let mut state = 1u64;
        let mut draw = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (1000 << 32) / ((state >> 32) + 1)
        };
        let mut covered = 0;
        for _ in 0..2000 {
            let mut sample = Sample::default();
            for _ in 0..1000 {
                sample.add(draw(), 1);
            }
            let [q99, q999] = sample.statistics(Coverage::Sample, Nature::Amount).unwrap().tails;
            assert_eq!(q999, None);
            let (low, high) = q99.unwrap().interval.unwrap();
            covered += u32::from((low..=high).contains(&100_000));
        }
        // The binomial gives these ranks a coverage of 97.6%: 1,952 of 2,000, with a deviation of 7.
        assert!(covered.abs_diff(1952) < 28, "{covered}");
    }
}
