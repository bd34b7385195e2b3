//! A row of `checks.csv`.

use ringleader_sim_core::spell_words;

/// From best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    #[default]
    Pass,
    Inconclusive,
    Fail,
}

spell_words!(Verdict {
    Pass => ("pass", "the measurements agree"),
    Inconclusive => ("inconclusive", "there are too few to tell"),
    Fail => ("fail", "they disagree"),
});

impl Verdict {
    pub fn of(holds: bool) -> Self {
        if holds { Self::Pass } else { Self::Fail }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    #[default]
    Election,
    Exact,
    Bound,
    Mean,
    Variance,
    Claim,
}

spell_words!(Kind {
    Election => ("election", "each trial elects one leader"),
    Exact => ("exact", "each trial meets a formula"),
    Bound => ("bound", "each trial stays within a bound"),
    Mean => ("mean", "a cell's mean meets a formula"),
    Variance => ("variance", "a cell's variance meets a formula"),
    Claim => ("claim", "a series grows by a law"),
});

#[derive(Clone, Debug, Default)]
pub struct Check {
    pub sweep: usize,
    /// None for a claim, which spans cells.
    pub cell: Option<usize>,
    pub kind: Kind,
    pub verdict: Verdict,
    /// The cell or series, in words.
    pub subject: String,
    pub measure: String,
    /// The formula or law.
    pub statement: String,
    pub trials: u64,
    pub expected: Option<f64>,
    pub observed: Option<f64>,
    /// What was accepted; for a claim's constant or a share of failures, the 95% interval.
    pub interval: Option<(f64, f64)>,
    pub rival: String,
    /// A sentence.
    pub evidence: String,
}
