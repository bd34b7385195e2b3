//! Decides a claim from how it and its rivals fit.

use itertools::Itertools;

use super::fit::{Allowance, Fit, fit};
use super::laws::Law;
use super::series::{LEAST_SPAN, LEAST_VALUES, NAMES, Point, Series};
use crate::analysis::check::{Check, Verdict};
use crate::analysis::distributions::{chi_squared_above, normal};
use crate::base::expression::Expression;
use crate::base::number::significant;

/// To pass, a law must beat its neighbours with lower-order terms of ordinary size. To fail, it must
/// not fit even with large ones.
const ORDINARY: [f64; 3] = [3.0, 0.5, 1.0];
const LARGE: [f64; 3] = [12.0, 1.2, 4.0];
/// Tried in turn until some law fits.
const ROUGHNESS: [f64; 9] = [0.001, 0.002, 0.004, 0.008, 0.016, 0.03, 0.06, 0.12, 0.25];
/// The lead in misfit that tells two laws apart: a likelihood ratio of about 100.
const LEAD: f64 = 9.0;
/// A law fails only if measured ÷ law still moves by this factor over the upper half of the range.
const LEAST_DRIFT: f64 = 1.15;

pub fn judge(points: &[Point], law: &Expression, level: f64, blank: Check) -> Check {
    let series = Series::new(points);
    let Some((drift, along)) = series.drift() else {
        let evidence = match series.points.len() {
            0 => "No cell has both the measure and the law above zero.".to_owned(),
            1 => "A single size says nothing of growth.".to_owned(),
            _ => format!(
                "The range is too short to tell laws apart: it takes {LEAST_VALUES} values of n or k, from 2 up, that span a factor of {LEAST_SPAN}."
            ),
        };
        return Check { verdict: Verdict::Inconclusive, evidence, ..blank };
    };
    let claim = Law::claimed(&series, law);
    let familiar = Law::familiar(&series);
    let neighbours = claim.neighbours(&series, &familiar);
    let chance = |fit: &Fit| chi_squared_above(fit.misfit, series.points.len() - 1);

    let ordinary = |roughness| Allowance { terms: ORDINARY, roughness, unseen_errors: false };
    let all = || [&claim].into_iter().chain(&familiar).chain(&neighbours);
    let roughness = ROUGHNESS
        .into_iter()
        .find(|&roughness| all().any(|law| chance(&fit(&series, law, ordinary(roughness))) > 0.01));
    let allowance = ordinary(roughness.unwrap_or(ROUGHNESS[ROUGHNESS.len() - 1]));
    let own = fit(&series, &claim, allowance);
    let (neighbour, neighbour_misfit) =
        closest(&series, &neighbours, allowance).unwrap_or((&claim, own.misfit));
    let (best, best_misfit) = closest(&series, all(), allowance).unwrap_or((&claim, own.misfit));

    // Noise may hide a step, so a failure needs room for some even where another law fits without.
    let forgiving = fit(
        &series,
        &claim,
        Allowance { terms: LARGE, roughness: 2.0 * allowance.roughness, unseen_errors: true },
    );
    let drifts = drift.max(1.0 / drift) >= LEAST_DRIFT;
    let lag = forgiving.misfit - best_misfit;
    let fails = drifts && ((chance(&forgiving) < level && lag > LEAD) || libm::exp(-lag / 2.0) < level);
    // Over a few small k, lower-order terms can make any law in k fit.
    let k_is_settled = !series.has_free_k || series.tested.contains(&1);
    let passes = k_is_settled
        && roughness.is_some()
        && chance(&own) > level
        && neighbour_misfit > own.misfit + LEAD
        && own.misfit < best_misfit + LEAD;

    let rival = if passes || std::ptr::eq(best, &claim) || best_misfit + LEAD > own.misfit {
        neighbour
    } else {
        best
    };
    let rival = familiar.iter().find(|known| known.coincides_with(rival)).unwrap_or(rival).name.clone();
    let reach = normal(0.025) * own.error;
    let [constant, low, high] =
        [own.constant, own.constant - reach, own.constant + reach].map(|x| significant(x, 4));
    let [own_score, neighbour_score, best_score] =
        [own.misfit, neighbour_misfit, best_misfit].map(|x| significant((x * 10.0).round() / 10.0, 3));
    let (measure, tested) =
        (&blank.measure, series.tested.iter().map(|&variable| NAMES[variable]).join(" and "));
    let (verdict, evidence) = if fails {
        let moves = format!(
            "{} by a factor of {}",
            if drift > 1.0 { "grows" } else { "shrinks" },
            significant(drift.max(1.0 / drift), 3)
        );
        let ratio = format!("their ratio still {moves} over the upper half of the range of {}", NAMES[along]);
        (
            Verdict::Fail,
            format!(
                "{measure} does not grow as {law}: {ratio}. The closest rival, {rival}, fits far better (misfit {best_score})."
            ),
        )
    } else if passes {
        let scores = format!("misfit {neighbour_score} against {own_score}");
        (
            Verdict::Pass,
            format!(
                "{measure} grows as {law}, tested in {tested}, with constant {constant} (95% interval {low} to {high}). The closest rival, {rival}, fits worse ({scores})."
            ),
        )
    } else if !k_is_settled {
        (
            Verdict::Inconclusive,
            format!(
                "k varies, but too little to test: fix it, or give it {LEAST_VALUES} values from 2 up that span a factor of {LEAST_SPAN}."
            ),
        )
    } else {
        (
            Verdict::Inconclusive,
            format!(
                "These measurements cannot decide between {law} and its closest rival, {rival}; widen the range or add repetitions."
            ),
        )
    };
    let interval = Some((own.constant - reach, own.constant + reach));
    Check { verdict, observed: Some(own.constant), interval, rival, evidence, ..blank }
}

fn closest<'a>(
    series: &Series,
    laws: impl IntoIterator<Item = &'a Law>,
    allowance: Allowance,
) -> Option<(&'a Law, f64)> {
    laws.into_iter().map(|law| (law, fit(series, law, allowance).misfit)).min_by(|a, b| a.1.total_cmp(&b.1))
}
