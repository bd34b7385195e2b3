//! The measurements of a series, and which of n and k they can speak of.

use itertools::Itertools;

/// A variable is tested only over so many values, that span so large a factor.
pub const LEAST_VALUES: usize = 3;
pub const LEAST_SPAN: f64 = 16.0;
pub const NAMES: [&str; 2] = ["n", "k"];

#[derive(Clone, Debug)]
pub struct Point {
    /// n and k.
    pub sizes: [f64; 2],
    pub links: Option<f64>,
    pub diameter: Option<f64>,
    pub measured: f64,
    /// The standard error, as a share of the mean.
    pub error: f64,
    /// The error that a lone trial may have. It can keep a law from failing, but helps none to pass.
    pub unseen_error: f64,
    /// The claimed law's value.
    pub law: f64,
}

pub struct Series {
    pub points: Vec<Point>,
    /// Of n (0) and k (1): those that vary, and those that vary freely and far enough to test.
    pub varying: Vec<usize>,
    pub tested: Vec<usize>,
    /// Whether k varies at some fixed n.
    pub has_free_k: bool,
}

impl Series {
    pub fn new(points: &[Point]) -> Self {
        let varies = |&variable: &usize| !points.iter().map(|point| point.sizes[variable]).all_equal();
        let mut varying = (0..2).filter(varies).collect_vec();
        varying.pop_if(|&mut variable| {
            variable == 1 && points.iter().all(|point| point.sizes[0] == point.sizes[1])
        });
        // At 1 a logarithm vanishes, and no growth law means anything.
        let points = points
            .iter()
            .filter(|point| varying.iter().all(|&variable| point.sizes[variable] > 1.0))
            .cloned()
            .collect_vec();
        let has_free_k = !points.iter().map(|point| point.sizes[0].to_bits()).all_unique();
        let mut series = Self { points, varying, tested: Vec::new(), has_free_k };
        series.tested = (0..2)
            .filter(|&variable| {
                (variable == 0 || has_free_k) && series.is_long(&series.longest_line(variable), variable)
            })
            .collect();
        series
    }

    fn is_long(&self, line: &[&Point], variable: usize) -> bool {
        line.len() >= LEAST_VALUES
            && line[line.len() - 1].sizes[variable] >= LEAST_SPAN * line[0].sizes[variable]
    }

    /// The longest run of points, ascending, along which only `variable` changes freely.
    pub fn longest_line(&self, variable: usize) -> Vec<&Point> {
        let other = |point: &&Point| if self.has_free_k { point.sizes[1 - variable] as u64 } else { 0 };
        let sorted = self
            .points
            .iter()
            .sorted_by_key(|point| (other(point), point.sizes[variable] as u64))
            .collect_vec();
        sorted
            .chunk_by(|a, b| other(a) == other(b))
            .max_by_key(|line| line.len())
            .unwrap_or_default()
            .to_vec()
    }

    /// The factor by which measured ÷ law moves over the upper half of a tested range, and in which
    /// variable; of two, the one further from 1.
    pub fn drift(&self) -> Option<(f64, usize)> {
        let drift = |&variable: &usize| {
            let line = self.longest_line(variable);
            let (first, last) = (line.first()?, line.last()?);
            let middle = line.iter().rfind(|point| {
                point.sizes[variable].powi(2) <= first.sizes[variable] * last.sizes[variable]
            })?;
            Some(((last.measured / last.law) / (middle.measured / middle.law), variable))
        };
        self.tested.iter().filter_map(drift).max_by(|a, b| a.0.ln().abs().total_cmp(&b.0.ln().abs()))
    }
}
