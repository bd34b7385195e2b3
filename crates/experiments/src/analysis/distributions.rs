//! The quantiles that intervals and tests need.

use std::cell::Cell;
use std::collections::VecDeque;

use statrs::distribution::{Beta, ChiSquared, ContinuousCDF, Normal, StudentsT};

/// A 95% interval leaves this much probability on each side.
pub const TAIL_OF_95: f64 = 0.025;
/// From this many degrees of freedom, statrs loses accuracy, and an approximation does better.
const LARGE_FREEDOM: f64 = 5000.0;
/// Above this many trials, a share gets an approximate interval.
const LARGE_COUNT: u64 = 5000;

/// The value that a standard normal variable exceeds with probability `tail`.
pub fn normal(tail: f64) -> f64 {
    -Normal::standard().inverse_cdf(tail)
}

/// The value that Student's t, with these degrees of `freedom`, exceeds with probability `tail`.
pub fn student(tail: f64, freedom: f64) -> f64 {
    #[derive(Clone, Copy)]
    struct Answer {
        tail: f64,
        freedom: f64,
        quantile: f64,
    }
    // The quantile is slow to find, and cell after cell asks for the same one.
    thread_local!(static LAST: Cell<Option<Answer>> = const { Cell::new(None) });
    match LAST.get() {
        Some(last) if last.tail == tail && last.freedom == freedom => last.quantile,
        _ => {
            let quantile = student_uncached(tail, freedom);
            LAST.set(Some(Answer { tail, freedom, quantile }));
            quantile
        }
    }
}

fn student_uncached(tail: f64, freedom: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(distribution) if freedom < LARGE_FREEDOM => -distribution.inverse_cdf(tail),
        _ => {
            // The normal quantile, with the first term of the Cornish–Fisher expansion.
            let z = normal(tail);
            z + z * (z * z + 1.0) / (4.0 * freedom)
        }
    }
}

/// The probability that χ², with these degrees of `freedom`, is above `x`.
pub fn chi_squared_above(x: f64, freedom: usize) -> f64 {
    match ChiSquared::new(freedom as f64) {
        Ok(distribution) if x.is_finite() => distribution.sf(x.max(0.0)),
        _ => 0.0,
    }
}

/// The 95% confidence interval of a proportion.
pub fn share_interval(hits: u64, count: u64) -> (f64, f64) {
    if count > LARGE_COUNT { wilson_interval(hits, count) } else { clopper_pearson_interval(hits, count) }
}

/// Wilson's score interval, which rests on the normal approximation.
fn wilson_interval(hits: u64, count: u64) -> (f64, f64) {
    let (x, n) = (hits as f64, count as f64);
    let z = normal(TAIL_OF_95);
    let centre = x + z * z / 2.0;
    let margin = z * (x * (n - x) / n + z * z / 4.0).sqrt();
    let denominator = n + z * z;
    let low = if hits == 0 { 0.0 } else { (centre - margin) / denominator };
    let high = if hits == count { 1.0 } else { (centre + margin) / denominator };
    (low, high)
}

/// The exact binomial interval, whose ends are quantiles of beta distributions.
fn clopper_pearson_interval(hits: u64, count: u64) -> (f64, f64) {
    let (x, n) = (hits as f64, count as f64);
    // With no hits, or no misses, one distribution does not exist, and that end is 0 or 1.
    let low = Beta::new(x, n - x + 1.0).map_or(0.0, |beta| beta.inverse_cdf(TAIL_OF_95));
    let high = Beta::new(x + 1.0, n - x).map_or(1.0, |beta| beta.inverse_cdf(1.0 - TAIL_OF_95));
    (low, high)
}

/// The fewest and the most successes in `count` tries that leave at most [`TAIL_OF_95`] of the
/// binomial distribution on each side.
pub fn binomial_middle(count: u64, chance: f64) -> (u64, u64) {
    // Each probability follows from its neighbour's, so they are found outwards from the likeliest,
    // in proportion to it, until they no longer matter. This stays accurate for any count.
    const NEGLIGIBLE: f64 = 1e-18;
    let ratio_to_next = |hits: u64| (count - hits) as f64 / (hits + 1) as f64 * chance / (1.0 - chance);
    let likeliest = (((count as f64 + 1.0) * chance) as u64).min(count);
    let mut weights = VecDeque::from([1.0]);
    let (mut fewest, mut most) = (likeliest, likeliest);
    while fewest > 0 && weights[0] > NEGLIGIBLE {
        fewest -= 1;
        weights.push_front(weights[0] / ratio_to_next(fewest));
    }
    while most < count && weights[weights.len() - 1] > NEGLIGIBLE {
        weights.push_back(weights[weights.len() - 1] * ratio_to_next(most));
        most += 1;
    }
    let tail = TAIL_OF_95 * weights.iter().sum::<f64>();
    (fewest + count_within(weights.iter(), tail), most - count_within(weights.iter().rev(), tail))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_tables() {
        let near = |x: f64, known: f64| assert!((x / known - 1.0).abs() < 2e-4, "{x} is not {known}");
        near(student(0.025, 9.0), 2.262_157);
        near(student(0.025, 1e7), 1.959_964);
        near(student(1e-6, 4999.0), 4.759_04);
        near(chi_squared_above(18.307, 10), 0.05);
        near(share_interval(0, 100).1, 0.036_217);
        near(share_interval(5, 20).0, 0.086_571);
        near(share_interval(5000, 10_000).1, 0.509_798);
    }
}
