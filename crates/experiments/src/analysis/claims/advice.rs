//! Finds the one change to an experiment that would settle an inconclusive claim.

use super::contest::Contest;
use super::fit::Model;
use super::series::{Series, Variable};
use super::sides::Sides;
use crate::analysis::check::Verdict;

/// The factors by which more repetitions are tried. Beyond them, a wider range is the cheaper.
const REPETITION_FACTORS: [u32; 2] = [4, 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// Each cell has one random trial, so nothing shows the noise.
    RepeatLoneTrials,
    MultiplyRepetitions(u32),
    /// The means jump between laws, as where a cost depends on the parity of n.
    SeparateSizes,
    RaiseN,
    WidenK,
    /// k is too short, and already goes nearly as far as n lets it.
    RaiseNForK,
}

pub fn to_settle(contest: &Contest, sides: &Sides, level: f64) -> Advice {
    let series = &contest.series;
    if contest.has_short_k() {
        return wider_range(series, Variable::K);
    }
    if series.points.iter().any(|point| point.is_lone_trial && point.relative_error > 0.0) {
        return Advice::RepeatLoneTrials;
    }
    if contest.is_outweighed_by_jumps(level) {
        return Advice::SeparateSizes;
    }
    for factor in REPETITION_FACTORS {
        let Some(forecast) = forecast(contest, factor) else { break };
        if Contest::hold(forecast, sides).verdict(level) != Verdict::Inconclusive {
            return Advice::MultiplyRepetitions(factor);
        }
    }
    // Only the constant is in doubt. It is the law's limit in k, if k varies.
    if contest.verdict_on_growth(level) == Verdict::Pass && series.varies(Variable::K) {
        return wider_range(series, Variable::K);
    }
    wider_range(series, contest.disputed_variable())
}

/// How to lengthen the series in a variable.
pub fn wider_range(series: &Series, variable: Variable) -> Advice {
    match variable {
        Variable::N => Advice::RaiseN,
        Variable::K => {
            let (_, greatest_n) = series.range(Variable::N);
            let (least_k, greatest_k) = series.range(Variable::K);
            let has_room = 4.0 * greatest_k <= greatest_n || least_k >= 8.0;
            if has_room { Advice::WidenK } else { Advice::RaiseNForK }
        }
    }
}

/// The series that `factor` times the repetitions would give, if the leading law holds. The errors
/// shrink, and each mean nears the curve as far as noise, and not roughness, kept it away.
fn forecast(contest: &Contest, factor: u32) -> Option<Series> {
    let (series, likelier) = (&contest.series, contest.likelier());
    let allowance = likelier.fit.likeliest_allowance;
    let model = Model::new(series, &likelier.law);
    let curve = model.values(&model.curve(allowance)?);

    let mut forecast = series.clone();
    for (point, on_curve) in forecast.points.iter_mut().zip(curve) {
        let variance_before = allowance.variance(series, point);
        point.relative_error /= f64::from(factor).sqrt();
        let shrinkage = (allowance.variance(series, point) / variance_before).sqrt();
        point.mean = on_curve + shrinkage * (point.mean - on_curve);
    }
    Some(forecast)
}
