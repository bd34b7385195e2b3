//! Explains a claim that did not pass: its measure against the law and the rival, and what to do.

use html_escape::encode_quoted_attribute as escape;
use itertools::Itertools;
use ringleader_charts::math;

use super::markup;
use super::sketch::sketch;
use super::table::Column;
use crate::analysis::{Check, Verdict};
use crate::base::number::{field, significant};
use crate::plan::Plan;

pub const HOW_LAWS_ARE_WEIGHED: &str = "<p><small>Each claimed law is fitted to the means, and so are many rivals. A law's misfit is how far the means lie from its best curve, beyond what noise explains. The odds compare two misfits: 100 to 1 means that one law makes these measurements 100 times likelier than the other does. A verdict speaks only of the sizes that were run.</small></p>\n";

/// What tells a claim from the others, with the law first: "O(n²) messages (worst case, chang-roberts)".
pub fn headline(plan: &Plan, check: &Check) -> String {
    let sweeps = &plan.experiment.sweeps;
    let sweep = (sweeps.len() > 1).then_some(&sweeps[check.sweep].name);
    let place = sweep.into_iter().chain([&check.subject]).join(", ");
    format!("{} {} ({place})", math(&check.statement), math(&check.measure))
}

/// A sketch and a table of the claimed measure. A claim that passed has neither.
pub fn numbers(check: &Check) -> String {
    let Some(trend) = &check.trend else { return String::new() };
    let points = &trend.points;
    let means = points.iter().map(|point| point.mean).collect_vec();
    let mut laws = vec![(&trend.law, points.iter().map(|point| point.law).collect_vec())];
    let rival: Option<Vec<f64>> = points.iter().map(|point| point.rival).collect();
    laws.extend(rival.map(|values| (&check.rival, values)));

    let mut columns = vec![column("n", points.iter().map(|point| field(Some(point.n))))];
    if points.iter().any(|point| point.k != point.n) {
        columns.push(column("k", points.iter().map(|point| field(Some(point.k)))));
    }
    if trend.variable == "k" {
        columns.reverse();
    }
    columns.push(column(&format!("mean {}", check.measure), means.iter().map(|&mean| field(Some(mean)))));

    for (name, values) in &laws {
        let ratios = means.iter().zip(values).map(|(mean, value)| mean / value).collect_vec();
        let divisor = if name.contains(' ') { format!("({name})") } else { name.to_string() };
        columns.push(column(&format!("÷ {divisor}"), ratios.iter().map(|&ratio| significant(ratio, 4))));
    }

    let image =
        sketch(check, trend).map(|figure| markup::image("The means against the laws", &figure.draw()));
    let level = if trend.is_about_constant { "tends to 1" } else { "levels off" };
    let extent =
        if trend.is_partial { " These are the cells that differ in that variable alone." } else { "" };
    format!(
        "\n<div class=\"claim\">{}<div>{}<p><small>Divided by the right law, the mean {level} as {} grows.{extent}</small></p></div></div>\n",
        image.unwrap_or_default(),
        markup::table(&columns),
        trend.variable,
    )
}

fn column(name: &str, values: impl Iterator<Item = String>) -> Column {
    Column::new(name, true, values)
}

/// What the reader can do about a claim that did not pass.
pub fn next_step(check: &Check) -> String {
    let Check { measure, rival, .. } = check;
    let trend = check.trend.as_ref();
    let variable = trend.map_or("n", |trend| trend.variable);
    let step = match check.verdict {
        Verdict::Pass => return String::new(),
        Verdict::Fail if trend.is_some_and(|trend| trend.is_about_constant) => format!(
            "A claim with ~ says that the constant is 1. Multiply the law by the constant that was found, or \
             leave out the ~ to claim the order of growth alone. If the constant should be 1, raise {variable}."
        ),
        Verdict::Fail => format!(
            "If the claim was a guess, try {rival} in its place. If it is a theorem, check that it speaks of \
             {measure} and of this setting, and then raise {variable}: a law may take over only at larger sizes."
        ),
        Verdict::Inconclusive => match trend.and_then(|trend| trend.advice.as_ref()) {
            Some(advice) => format!("The claim is neither confirmed nor refuted. To settle it, {advice}."),
            None => {
                "The claim is neither confirmed nor refuted. Change the experiment as the sentence above \
                     asks, and run it again."
                    .to_owned()
            }
        },
    };
    format!("<p><b>What to do:</b> {}</p>", escape(&step))
}
