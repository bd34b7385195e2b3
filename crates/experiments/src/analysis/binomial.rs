//! The binomial distribution, at any count.
//!
//! Each probability follows from its neighbour's by one multiplication. So the work grows only with
//! the standard deviation, no large terms cancel, and every machine gives the same bits.

use std::collections::VecDeque;

use super::distributions::TAIL_OF_95;

/// A probability below this share of the one that a walk began at changes no sum.
const NEGLIGIBLE: f64 = 1e-24;
/// Newton's method stops at a step of this size in the logarithm of the odds.
const LAST_STEP: f64 = 1e-12;
/// It takes fewer than ten steps, unless rounding keeps them above that size.
const MOST_STEPS: usize = 30;

/// The probabilities of the numbers of hits around one number, as multiples of that number's.
struct Weights {
    /// The number of hits that the first weight belongs to.
    fewest: u64,
    weights: VecDeque<f64>,
}

impl Weights {
    /// In `count` tries, each with these `odds` for a hit. `start` must not lie far out in a tail.
    fn around(start: u64, count: u64, odds: f64) -> Self {
        let ratio_to_next = |hits: u64| (count - hits) as f64 / (hits + 1) as f64 * odds;
        let mut weights = VecDeque::from([1.0]);
        let (mut fewest, mut most) = (start, start);
        while fewest > 0 && weights[0] > NEGLIGIBLE {
            fewest -= 1;
            weights.push_front(weights[0] / ratio_to_next(fewest));
        }
        while most < count && weights[weights.len() - 1] > NEGLIGIBLE {
            weights.push_back(weights[weights.len() - 1] * ratio_to_next(most));
            most += 1;
        }
        Self { fewest, weights }
    }

    fn sum_from(&self, hits: u64) -> f64 {
        self.weights.range((hits - self.fewest) as usize..).sum()
    }

    fn total(&self) -> f64 {
        self.sum_from(self.fewest)
    }
}

/// The fewest and the most hits in `count` tries that leave at most `tail` of the distribution on
/// each side. `chance` must be from 0 to 1.
pub fn middle(count: u64, chance: f64, tail: f64) -> (u64, u64) {
    debug_assert!((0.0..=1.0).contains(&chance) && tail < 0.5);
    let likeliest = (((count as f64 + 1.0) * chance) as u64).min(count);
    let near = Weights::around(likeliest, count, chance / (1.0 - chance));
    let limit = tail * near.total();
    let most = near.fewest + near.weights.len() as u64 - 1;
    (
        near.fewest + count_within(near.weights.iter(), limit),
        most - count_within(near.weights.iter().rev(), limit),
    )
}

/// How many of the first `weights` add up to no more than `limit`.
fn count_within<'a>(weights: impl Iterator<Item = &'a f64>, limit: f64) -> u64 {
    let mut sum = 0.0;
    let within = weights.take_while(|&weight| {
        sum += weight;
        sum <= limit
    });
    within.count() as u64
}

/// The exact 95% interval of a chance, by Clopper and Pearson, after `hits` in `count` tries.
pub fn share_interval(hits: u64, count: u64) -> (f64, f64) {
    let (for_a_hit, for_a_miss) = (least_odds(hits, count), least_odds(count - hits, count));
    (for_a_hit / (1.0 + for_a_hit), 1.0 / (1.0 + for_a_miss))
}

/// The odds for a hit at which so many `hits`, or more, have the probability [`TAIL_OF_95`].
fn least_odds(hits: u64, count: u64) -> f64 {
    if hits == 0 {
        return 0.0;
    }
    // The logarithm of that probability is concave in the logarithm of the odds, so Newton's method
    // converges from anywhere.
    let mut odds = hits as f64 / (count - hits + 1) as f64;
    for _ in 0..MOST_STEPS {
        let near = Weights::around(hits, count, odds);
        let tail = near.sum_from(hits);
        let slope = hits as f64 / (1.0 + odds) / tail;
        let step = libm::log(TAIL_OF_95 * near.total() / tail) / slope;
        odds *= libm::exp(step);
        if step.abs() < LAST_STEP {
            break;
        }
    }
    odds
}

#[cfg(test)]
mod tests {
    use ringleader_sim_core::internal::{Purpose, Stream};

    use super::*;

    #[track_caller]
    fn assert_near(found: f64, known: f64) {
        assert!((found - known).abs() <= 2e-8 * known, "{found} is not {known}");
    }

    /// The chance of at least `hits`, term by term from the definition.
    fn at_least(hits: u64, count: u64, chance: f64) -> f64 {
        let ways = |j: u64| (0..j).map(|i| (count - i) as f64 / (i + 1) as f64).product::<f64>();
        (hits..=count)
            .map(|j| ways(j) * chance.powi(j as i32) * (1.0 - chance).powi((count - j) as i32))
            .sum()
    }

    #[test]
    fn no_hit_or_one_has_the_ends_of_the_closed_forms() {
        for count in [1, 2, 100, 5_001, 1_000_000, 10_000_000_000] {
            let root = |probability: f64| -(probability.ln() / count as f64).exp_m1();
            assert_eq!((share_interval(0, count).0, share_interval(count, count).1), (0.0, 1.0));
            assert_near(share_interval(0, count).1, root(0.025));
            assert_near(share_interval(1, count).0, root(0.975));
            assert_near(share_interval(count, count).0, 1.0 - root(0.025));
        }
        assert_near(share_interval(1, 1_000_000).0, 2.531_780_77e-8);
    }

    #[test]
    fn ten_billion_trials_meet_the_poisson_and_the_normal_limits() {
        // Half the 2.5% point of χ² with 20 degrees of freedom, and half the 97.5% point with 22.
        let (low, high) = share_interval(10, 10_000_000_000);
        assert_near(low, 9.590_777_392 / 2e10);
        assert_near(high, 36.780_712_08 / 2e10);
        let (low, high) = share_interval(5_000_000_000, 10_000_000_000);
        assert_near(low, 0.5 - 1.959_964 * 0.5e-5);
        assert_near(high, 0.5 + 1.959_964 * 0.5e-5);
    }

    #[test]
    fn each_end_leaves_a_fortieth_beyond_the_hits() {
        let mut stream = Stream::new(1, Purpose::Coins);
        for _ in 0..300 {
            let count = 2 + stream.below(120);
            let hits = 1 + stream.below(count - 1);
            let (low, high) = share_interval(hits, count);
            assert_near(at_least(hits, count, low), 0.025);
            assert_near(1.0 - at_least(hits + 1, count, high), 0.025);
        }
    }

    #[test]
    fn a_certain_outcome_is_its_own_middle() {
        assert_eq!([0.0, 1.0].map(|chance| middle(7, chance, 0.001)), [(0, 0), (7, 7)]);
    }
}
