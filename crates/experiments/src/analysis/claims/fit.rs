//! Fits measured = c · law · (1 + lower-order terms), by least squares with a penalty on those terms.

use nalgebra::{DMatrix, DVector};

use super::laws::Law;
use super::series::{Point, Series};

/// The usual size of the term in k/n.
const CROWDING: f64 = 0.1;
/// Terms of yet lower order are left to chance: a point at x may stray by this share of 1/x.
const REMAINDER: f64 = 0.25;
/// The share of the largest cell's mean that the law itself must account for. Otherwise a law that
/// is too large would fit through its lower-order terms alone.
const LEAST_SHARE: f64 = 1.0 / 3.0;

/// What a law is forgiven.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// The usual size, against c, of the coefficients of 1/x; of 1/√x; and of 1/log x.
    pub terms: [f64; 3],
    /// The share by which any one point may stray, as it does under a floor or a ceiling.
    pub roughness: f64,
    /// Whether lone trials get the benefit of the doubt.
    pub unseen_errors: bool,
}

pub struct Fit {
    /// For a true law, about χ² with one degree of freedom fewer than there are points.
    pub misfit: f64,
    pub constant: f64,
    pub error: f64,
}

fn terms(series: &Series, law: &Law, point: &Point, sizes: [f64; 3]) -> Vec<f64> {
    let mut terms = Vec::new();
    for &variable in &series.varying {
        let x = point.sizes[variable];
        // Beside a free term in 1/log x, one in 1/√x could cancel the logarithm itself.
        let root = if law.logarithms[variable] { sizes[1] / 2.0 } else { sizes[1] };
        terms.extend([sizes[0] / x, root / x.sqrt()]);
        terms.extend(law.logarithms[variable].then(|| sizes[2] / libm::log(x)));
    }
    // Initiators that crowd the ring behave a little differently from sparse ones.
    terms.extend(series.has_free_k.then(|| CROWDING * point.sizes[1] / point.sizes[0]));
    terms
}

pub fn fit(series: &Series, law: &Law, allowance: Allowance) -> Fit {
    let ratio = |i: usize| series.points[i].measured / law.values[i];
    let size = |i: &usize| series.points[*i].sizes.map(|size| size as u64);
    let scale = (0..series.points.len()).max_by_key(size).map_or(1.0, ratio);
    let rows: Vec<(Vec<f64>, f64)> = series
        .points
        .iter()
        .enumerate()
        .map(|(i, point)| {
            let smallest =
                series.varying.iter().map(|&variable| point.sizes[variable]).fold(f64::INFINITY, f64::min);
            let unseen = if allowance.unseen_errors { point.unseen_error } else { 0.0 };
            let stray = [point.error, unseen, allowance.roughness, REMAINDER / smallest]
                .map(|share| share * share)
                .iter()
                .sum::<f64>()
                .sqrt();
            let weight = scale / (ratio(i) * stray);
            (
                [1.0]
                    .into_iter()
                    .chain(terms(series, law, point, allowance.terms))
                    .map(|term| term * weight)
                    .collect(),
                1.0 / stray,
            )
        })
        .collect();

    // Below the points, a row for each lower-order term pulls its coefficient towards 0.
    let (points, width) = (rows.len(), rows[0].0.len());
    let design = DMatrix::from_fn(points + width - 1, width, |i, j| {
        rows.get(i).map_or(f64::from(i + 1 == points + j), |row| row.0[j])
    });
    let target = DVector::from_fn(points + width - 1, |i, _| rows.get(i).map_or(0.0, |row| row.1));
    let solved = design
        .tr_mul(&design)
        .cholesky()
        .map(|normal| (normal.solve(&design.tr_mul(&target)), normal.inverse()[(0, 0)]));
    let Some((coefficients, variance)) = solved else {
        return Fit { misfit: f64::INFINITY, constant: f64::NAN, error: f64::NAN };
    };
    // The misfit is quadratic in c, so this is what holding c at its least would add.
    let shortfall = (LEAST_SHARE - coefficients[0]).max(0.0).powi(2) / variance;
    let misfit = (design * &coefficients - target).norm_squared() + shortfall;
    Fit { misfit, constant: coefficients[0].max(LEAST_SHARE) * scale, error: variance.sqrt() * scale }
}
