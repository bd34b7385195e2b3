//! The quantiles that intervals and tests need.

use std::cell::Cell;

use statrs::distribution::{Beta, ChiSquared, ContinuousCDF, Normal, StudentsT};

/// The normal value that is exceeded with chance `tail`.
pub fn normal(tail: f64) -> f64 {
    -Normal::standard().inverse_cdf(tail)
}

/// Student's t that is exceeded with chance `tail`.
pub fn student(tail: f64, freedom: f64) -> f64 {
    thread_local!(static LAST: Cell<[f64; 3]> = const { Cell::new([0.0; 3]) });
    if LAST.get()[..2] != [tail, freedom] {
        let z = normal(tail);
        // statrs loses its accuracy at large counts, where the first correction to the normal is enough.
        let exact =
            StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| freedom < 5000.0).map(|t| -t.inverse_cdf(tail));
        LAST.set([tail, freedom, exact.unwrap_or(z + z * (z * z + 1.0) / (4.0 * freedom))]);
    }
    LAST.get()[2]
}

/// The chance that χ² is above `x`.
pub fn chi_squared_above(x: f64, freedom: usize) -> f64 {
    ChiSquared::new(freedom as f64).ok().filter(|_| x.is_finite()).map_or(0.0, |chi| chi.sf(x.max(0.0)))
}

/// The 95% interval of a share: Clopper and Pearson's, or at large counts Wilson's.
pub fn share_interval(hits: u64, count: u64) -> (f64, f64) {
    let (x, n) = (hits as f64, count as f64);
    if count > 5000 {
        let z = normal(0.025);
        let (centre, reach) = (x + z * z / 2.0, z * (x * (n - x) / n + z * z / 4.0).sqrt());
        let end = |end: f64| end / (n + z * z);
        return (
            if hits == 0 { 0.0 } else { end(centre - reach) },
            if hits == count { 1.0 } else { end(centre + reach) },
        );
    }
    let quantile = |a, b, p| Beta::new(a, b).ok().map(|beta| beta.inverse_cdf(p));
    (quantile(x, n - x + 1.0, 0.025).unwrap_or(0.0), quantile(x + 1.0, n - x, 0.975).unwrap_or(1.0))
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
