//! Tells means that leave a law for good from means that jump between two laws.
//!
//! A cost may depend on the parity of n, or on whether n is a power of two. No smooth curve fits it,
//! and the least bad of them is often steeper than either kind of size would have it.

use itertools::Itertools;

use super::series::{Series, Variable};
use crate::config::Notation;

/// A drift is steady if its smaller step is at least this share of its larger.
const LEAST_STEP: f64 = 0.125;

/// Whether mean ÷ claimed law moves steadily in a direction that the notation forbids. Its extreme
/// must move from the lowest third of the sizes to the middle one, and again to the highest. A jump
/// from one kind of size to another moves it only once.
pub fn is_steady(series: &Series, notation: Notation) -> bool {
    // A law such as 2^n overflows, and then no mean keeps up with it.
    if series.points.iter().any(|point| point.claimed.is_infinite()) {
        return true;
    }
    let directions: &[f64] = match notation {
        Notation::BigO => &[1.0],
        Notation::Omega => &[-1.0],
        Notation::Theta | Notation::Tilde => &[1.0, -1.0],
    };
    series.variables.iter().cartesian_product(directions).any(|(&variable, &direction)| {
        let [low, middle, high] = extremes(series, variable, direction);
        let (first, second) = (middle - low, high - middle);
        first.min(second) > (LEAST_STEP * first.max(second)).max(0.0)
    })
}

/// For each third of the sizes, the greatest logarithm of mean ÷ law, after multiplying by `direction`.
fn extremes(series: &Series, variable: Variable, direction: f64) -> [f64; 3] {
    let sizes = series.points.iter().map(|point| point.size(variable));
    let sizes = sizes.sorted_by(f64::total_cmp).dedup().collect_vec();
    let mut extremes = [f64::NEG_INFINITY; 3];
    for point in &series.points {
        let place = sizes.partition_point(|&size| size < point.size(variable));
        let extreme = &mut extremes[3 * place / sizes.len()];
        *extreme = extreme.max(direction * libm::log(point.mean / point.claimed));
    }
    extremes
}
