//! Two algorithms, compared on the same seeds.

use std::fmt;
use std::ops::RangeInclusive;

use super::values::parameter;
use crate::analysis;
use crate::base::number::field;
use crate::config::Key;
use crate::plan::{Cell, Plan};

/// One algorithm against a baseline, in one setting and one measure: a row of `comparisons.csv`.
///
/// Trials with the same seed are paired. The figures leave out the pairs in which either election
/// failed, and are `None` if no pair is left.
///
/// ```
/// use ringleader::{Lab, RunOptions, Sweep};
///
/// let sweep = Sweep::new("le-lann").vary("algorithm", ["le-lann", "chang-roberts"]).n([64]);
/// let results = Lab::new().build(sweep)?.run(&RunOptions::new())?;
/// let messages = results.comparisons().find(|row| row.measure() == "messages").unwrap();
/// assert_eq!((messages.algorithm(), messages.baseline()), ("chang-roberts", "le-lann"));
/// assert!(*messages.ratio_interval().unwrap().end() < 0.1);
/// # Ok::<(), ringleader::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    plan: &'a Plan,
    comparison: &'a analysis::Comparison,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(plan: &'a Plan, comparison: &'a analysis::Comparison) -> Self {
        Self { plan, comparison }
    }

    fn cell(self) -> &'a Cell {
        &self.plan.cells[self.comparison.cell]
    }

    /// The algorithm that is compared.
    pub fn algorithm(self) -> &'a str {
        self.cell().value(Key::Algorithm)
    }

    /// The algorithm that it is compared with, which comes earlier in the sweep.
    pub fn baseline(self) -> &'a str {
        self.plan.cells[self.comparison.baseline].value(Key::Algorithm)
    }

    /// The number of nodes.
    pub fn n(self) -> u32 {
        self.cell().setting.n
    }

    /// As [`Row::parameter`](crate::Row::parameter).
    pub fn parameter(self, name: &str) -> Option<&'a str> {
        parameter(self.plan, self.cell(), name)
    }

    /// `messages`, `election_messages`, `time` or `rounds`.
    pub fn measure(self) -> &'a str {
        self.comparison.measure
    }

    /// The pairs of trials that the figures come from.
    pub fn pairs(self) -> u64 {
        self.comparison.pairs()
    }

    /// The pairs in which either election failed.
    pub fn pairs_left_out(self) -> u64 {
        self.comparison.left_out
    }

    /// Whether nothing is left to chance. Each interval then holds its figure alone.
    pub fn is_exact(self) -> bool {
        self.comparison.is_exact
    }

    /// How many trials of the algorithm, and of the baseline, ended before the measure was complete.
    /// Such a mean is a lower bound, which leaves an interval open. Two have no difference or ratio.
    pub fn cut_short(self) -> (u64, u64) {
        self.comparison.cut_short
    }

    /// The algorithm's mean.
    pub fn mean(self) -> Option<f64> {
        let (mean, _) = self.comparison.means()?;
        Some(mean)
    }

    /// The baseline's mean.
    pub fn baseline_mean(self) -> Option<f64> {
        let (_, baseline_mean) = self.comparison.means()?;
        Some(baseline_mean)
    }

    /// The algorithm's mean less the baseline's.
    pub fn difference(self) -> Option<f64> {
        Some(self.comparison.difference()?.mean)
    }

    /// The 95% paired t interval of the difference. Random trials that show no spread have none.
    pub fn difference_interval(self) -> Option<RangeInclusive<f64>> {
        let (low, high) = self.comparison.difference()?.interval?;
        Some(low..=high)
    }

    /// The algorithm's mean divided by the baseline's, unless that is 0.
    pub fn ratio(self) -> Option<f64> {
        Some(self.comparison.ratio()?.mean)
    }

    /// Fieller's 95% interval of the ratio. There is none if random trials show no spread, or if the
    /// baseline's mean may be 0.
    pub fn ratio_interval(self) -> Option<RangeInclusive<f64>> {
        let (low, high) = self.comparison.ratio()?.interval?;
        Some(low..=high)
    }
}

impl fmt::Debug for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = self.cell().describe([Key::Algorithm, Key::Topology, Key::N, Key::K]);
        let (mean, baseline_mean) = (field(self.mean()), field(self.baseline_mean()));
        write!(f, "{cell}: {} {mean}, against {baseline_mean} for {}", self.measure(), self.baseline())
    }
}
