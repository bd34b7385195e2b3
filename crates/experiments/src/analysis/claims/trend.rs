//! The numbers behind a claim that did not pass, for the report to show.

use super::sentence::advised;
use super::series::{Series, Variable};
use super::verdict::Judgement;
use crate::config::Statement;

/// A claimed measure beside its law and that law's closest rival, along one variable.
#[derive(Clone, Debug)]
pub struct Trend {
    /// The law as the claim states it, without its notation.
    pub law: String,
    /// `n` or `k`.
    pub variable: &'static str,
    /// Whether the series has further cells, in which the other variable differs.
    pub is_partial: bool,
    /// In ascending order of the variable.
    pub points: Vec<TrendPoint>,
    /// Whether the law's constant is what is wrong or in doubt, as opposed to its order of growth.
    pub is_about_constant: bool,
    /// The change to the experiment that would settle an inconclusive claim.
    pub advice: Option<String>,
}

/// One cell of a [`Trend`].
#[derive(Clone, Debug)]
pub struct TrendPoint {
    pub n: f64,
    pub k: f64,
    /// The value of the trend's variable.
    pub size: f64,
    pub mean: f64,
    /// The value of the law as the claim states it.
    pub law: f64,
    /// `None` if the series was too short to be weighed against a rival.
    pub rival: Option<f64>,
}

impl Trend {
    /// `None` if the claim passed, or if there is nothing to show.
    pub(super) fn of(judgement: &Judgement, statement: &Statement) -> Option<Self> {
        let (series, contest, advice) = match judgement {
            Judgement::NoPoints | Judgement::Unranked | Judgement::Pass(_) => return None,
            Judgement::TooShort(series) => (series, None, None),
            Judgement::Fail(contest) | Judgement::WrongConstant(contest) => {
                (&contest.series, Some(contest), None)
            }
            Judgement::Inconclusive(contest, advice) | Judgement::OpenConstant(contest, advice) => {
                (&contest.series, Some(contest), Some(*advice))
            }
        };
        if series.points.is_empty() {
            return None;
        }
        let (variable, rival) = match contest {
            Some(contest) => (contest.disputed_variable(), &contest.rival.law.values[..]),
            None => (series.variables.last().copied().unwrap_or(Variable::N), &[][..]),
        };
        let points = points_along(series, variable, rival);
        Some(Self {
            law: statement.law.to_string(),
            variable: variable.name(),
            is_partial: points.len() < series.points.len(),
            points,
            is_about_constant: matches!(judgement, Judgement::WrongConstant(_) | Judgement::OpenConstant(..)),
            advice: advice.map(advised),
        })
    }
}

/// `rival` has a value for each point of the series, or none at all.
fn points_along(series: &Series, variable: Variable, rival: &[f64]) -> Vec<TrendPoint> {
    let line = series.longest_line(variable);
    let mut points = Vec::new();
    for (index, point) in series.points.iter().enumerate() {
        // Where every k is a rule in n, no two cells may share one. Then all are shown.
        let is_shown = line.len() < 2 || line.iter().any(|other| (other.n, other.k) == (point.n, point.k));
        if is_shown {
            points.push(TrendPoint {
                n: point.n,
                k: point.k,
                size: point.size(variable),
                mean: point.mean,
                law: point.claimed,
                rival: rival.get(index).copied(),
            });
        }
    }
    points.sort_by(|a, b| a.size.total_cmp(&b.size));
    points
}
