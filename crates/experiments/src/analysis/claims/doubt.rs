//! Reasons why the means of a series cannot bear a verdict, however well some law fits them.

use super::verdict::Judgement;
use crate::analysis::cut_short::Bound;
use crate::analysis::law_ratio::Measured;
use crate::config::Key;
use crate::plan::Cell;

/// If a cell's deviation is above its mean, its standard error may be at most this share of the mean.
const GREATEST_ERROR_OF_A_LONG_TAIL: f64 = 0.25;
/// A larger cell whose spread is so many times less than such a cell's has missed its rare trials.
const SUSPECT_STEADINESS: f64 = 10.0;

/// Each cell is given in words.
#[derive(Clone, Debug)]
pub enum Doubt {
    /// The end of some trials of this cell cut the subject short.
    CutShort(String),
    /// This cell's mean rests on a few rare trials.
    RareTrials(String),
    /// The trials are random and show no spread, but it would take so many times as many to rely on that.
    FewAgree(u64),
    /// The subject has ceased to be above zero in this cell, after it was in a smaller one.
    Vanished(String),
}

/// One cell of a series, with its values of the subject.
pub struct Reading<'c> {
    pub cell: &'c Cell,
    pub measured: Measured,
    /// How many of its trials must agree, for their value to be taken as the mean. `None` if that is
    /// certain without them.
    pub trials_to_agree: Option<f64>,
}

impl Reading<'_> {
    pub fn describe(&self) -> String {
        self.cell.describe([Key::N, Key::K])
    }

    /// The deviation, as a share of the mean.
    fn spread(&self) -> f64 {
        self.measured
            .deviation
            .filter(|&deviation| deviation > 0.0)
            .map_or(0.0, |d| d / self.measured.mean.abs())
    }

    fn is_beyond(&self, other: &Self) -> bool {
        let (own, other) = (&self.cell.setting, &other.cell.setting);
        own.n >= other.n && own.k >= other.k
    }
}

impl Doubt {
    /// The first doubt that the cells' trials raise, whatever is claimed.
    pub fn of_trials(readings: &[Reading<'_>]) -> Option<Self> {
        let cut_short = readings.iter().find(|reading| reading.measured.bound != Bound::Whole);
        (cut_short.map(|reading| Self::CutShort(reading.describe())))
            .or_else(|| rare_trials(readings))
            .or_else(|| few_agree(readings))
    }

    /// Whether it makes a claim inconclusive that was judged so.
    pub fn overrules(&self, judgement: &Judgement) -> bool {
        let is_decided =
            matches!(judgement, Judgement::Pass(_) | Judgement::Fail(_) | Judgement::WrongConstant(_));
        let is_open = matches!(judgement, Judgement::Inconclusive(..) | Judgement::OpenConstant(..));
        match self {
            // Other advice would lead nowhere while these remain.
            Self::CutShort(_) | Self::RareTrials(_) => is_decided || is_open,
            Self::FewAgree(_) => is_decided,
            Self::Vanished(_) => matches!(judgement, Judgement::Pass(_)),
        }
    }
}

/// Where a few costly trials carry a mean, a cell that met none of them looks both low and precise.
fn rare_trials(readings: &[Reading<'_>]) -> Option<Doubt> {
    let random = || readings.iter().filter(|reading| reading.trials_to_agree.is_some());
    let mut long_tailed = random().filter(|reading| reading.spread() > 1.0);
    let found = long_tailed.find(|reading| {
        let error = reading.spread() / (reading.measured.count as f64).sqrt();
        let has_missed_them = |larger: &Reading<'_>| {
            larger.is_beyond(reading) && SUSPECT_STEADINESS * larger.spread() < reading.spread()
        };
        error > GREATEST_ERROR_OF_A_LONG_TAIL || (!reading.measured.is_share && random().any(has_missed_them))
    });
    found.map(|reading| Doubt::RareTrials(reading.describe()))
}

/// The cells of a series vouch for one another, so their trials are counted together.
fn few_agree(readings: &[Reading<'_>]) -> Option<Doubt> {
    if readings.iter().any(|reading| reading.spread() > 0.0) {
        return None;
    }
    let shares =
        readings.iter().filter_map(|reading| Some(reading.measured.count as f64 / reading.trials_to_agree?));
    // Shares that make a whole may add up to a hair less.
    let factor = (1.0 / shares.reduce(|sum, share| sum + share)? - 1e-9).ceil();
    (factor > 1.0).then_some(Doubt::FewAgree(factor as u64))
}
