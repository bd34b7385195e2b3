//! The laws that a claim is set against.

use itertools::Itertools;

use super::series::{NAMES, Point, Series};
use crate::base::expression::Expression;

/// Powers of x and of log x that make the claim's neighbours, as factors or as divisors.
const FACTORS: [(f64, i32); 6] = [(0.0, 1), (0.25, 0), (0.5, 0), (1.0, 0), (0.25, -1), (0.5, -1)];
/// The same powers, for the familiar laws in n and in k.
const IN_N: [(f64, i32); 17] = [
    (0.0, 0),
    (0.0, 1),
    (0.0, 2),
    (0.5, 0),
    (0.5, 1),
    (1.0, 0),
    (1.0, 1),
    (1.0, 2),
    (1.25, 0),
    (1.5, 0),
    (1.5, 1),
    (1.75, 0),
    (2.0, 0),
    (2.0, 1),
    (2.5, 0),
    (3.0, 0),
    (4.0, 0),
];
const IN_K: [(f64, i32); 8] =
    [(0.0, 0), (0.0, 1), (0.0, 2), (0.25, 0), (0.5, 0), (1.0, 0), (1.0, 1), (2.0, 0)];

pub struct Law {
    pub name: String,
    /// At each point of the series.
    pub values: Vec<f64>,
    /// Whether, in n and in k, it has a logarithm, and so a lower-order term without one.
    pub logarithms: [bool; 2],
}

fn value(x: f64, (power, logs): (f64, i32)) -> f64 {
    libm::pow(x, power) * libm::log(x).powi(logs)
}

/// The factors of x^power · log(x)^logs, each with whether it divides.
fn factors(x: &str, (power, logs): (f64, i32)) -> impl Iterator<Item = (String, bool)> {
    let raised = |base: String, exponent: f64| match exponent.abs() {
        0.0 => None,
        1.0 => Some((base, exponent < 0.0)),
        0.5 => Some((format!("sqrt({base})"), exponent < 0.0)),
        size => Some((format!("{base}^{size}"), exponent < 0.0)),
    };
    raised(x.to_owned(), power).into_iter().chain(raised(format!("log({x})"), logs.into()))
}

impl Law {
    pub fn claimed(series: &Series, law: &Expression) -> Self {
        // A diameter may hide a logarithm, as a tree's does.
        let logarithms =
            [law.uses("n") || (law.uses("k") && !series.has_free_k) || law.uses("diameter"), law.uses("k")]
                .map(|used| used && law.has_logarithm());
        Self {
            name: law.to_string(),
            values: series.points.iter().map(|point| point.law).collect(),
            logarithms,
        }
    }

    /// The laws one step above and below this one, in each tested variable. None can coincide with it.
    pub fn neighbours(&self, series: &Series, familiar: &[Self]) -> Vec<Self> {
        let steps = FACTORS.iter().flat_map(|&(power, logs)| [(power, logs), (-power, -logs)]);
        let neighbour = |(&variable, step): (&usize, (f64, i32))| {
            let mut logarithms = self.logarithms;
            logarithms[variable] = if step.1 == 0 { logarithms[variable] } else { step.1 > 0 };
            let base = if self.name.contains(['+', '-', '<', '>']) {
                format!("({})", self.name)
            } else {
                self.name.clone()
            };
            let name = factors(NAMES[variable], step).fold(base, |name, (factor, divides)| {
                format!("{name} {} {factor}", if divides { '/' } else { '*' })
            });
            let values = self
                .values
                .iter()
                .zip(&series.points)
                .map(|(law, point)| law * value(point.sizes[variable], step))
                .collect();
            // Swapping a logarithm for a power counts only if it leads to a law that anyone would propose.
            let is_swap = step.0 != 0.0 && step.1 != 0;
            Some(Self { name, values, logarithms })
                .filter(|law| !is_swap || familiar.iter().any(|known| known.coincides_with(law)))
        };
        series.tested.iter().cartesian_product(steps.collect_vec()).filter_map(neighbour).collect()
    }

    /// The familiar laws. One of them may be the claim itself, under another name.
    pub fn familiar(series: &Series) -> Vec<Self> {
        let in_n = if series.varying.contains(&0) { &IN_N[..] } else { &[(1.0, 0)] };
        let in_k = if series.varying.contains(&1) { &IN_K[..] } else { &IN_K[..1] };
        let product = |(&of_n, &of_k): (&(f64, i32), &(f64, i32))| Self {
            name: Some(factors("n", of_n).chain(factors("k", of_k)).map(|factor| factor.0).join(" * "))
                .filter(|name| !name.is_empty())
                .unwrap_or("1".into()),
            values: series
                .points
                .iter()
                .map(|point| value(point.sizes[0], of_n) * value(point.sizes[1], of_k))
                .collect(),
            logarithms: [of_n.1 > 0, of_k.1 > 0],
        };
        let of_network = |name: &str, value: fn(&Point) -> Option<f64>| {
            let values = series
                .points
                .iter()
                .map(|point| value(point).filter(|&value| value > 0.0))
                .collect::<Option<_>>()?;
            Some(Self { name: name.to_owned(), values, logarithms: [false; 2] })
        };
        let networks = [
            of_network("links", |point| point.links),
            of_network("diameter", |point| point.diameter),
            of_network("diameter * links", |point| Some(point.diameter? * point.links?)),
        ];
        in_n.iter().cartesian_product(in_k).map(product).chain(networks.into_iter().flatten()).collect()
    }

    /// Whether the two differ only by a constant factor.
    pub fn coincides_with(&self, other: &Self) -> bool {
        let ratio = |i: usize| self.values[i] / other.values[i];
        (0..self.values.len()).all(|i| (ratio(i) / ratio(0) - 1.0).abs() < 1e-9)
    }
}
