//! A panel's curves of theory: what each is called, and which series share one.

use itertools::Itertools;
use ringleader_charts::{Point, Theory, math};

use super::curves::Trace;
use crate::config::PlotKind;
use crate::plan::ChartPlan;

/// A formula of more characters than this is left to the report.
const LONGEST_FORMULA: usize = 20;

/// The curves of the algorithms' formulas, and then those that the plot gives. The whole chart has
/// `series_count` series.
pub fn theories(chart: &ChartPlan, traces: &[Trace], series_count: usize) -> Vec<Theory> {
    let is_histogram = chart.plot.kind == PlotKind::Histogram;
    let made_up_name = |owners: &[Trace]| {
        let mut formulas = owners.iter().flat_map(|trace| &trace.formulas).map(|text| short_formula(text));
        let formula = formulas.all_equal_value().ok().flatten();
        if is_histogram { "exact distribution".into() } else { formula.unwrap_or_default() }
    };
    let mut theories = Vec::new();
    for (trace, points) in merged(&traces.iter().map(|trace| &trace.predicted[..]).collect_vec()) {
        let owners = trace.map_or(traces, |index| &traces[index..=index]);
        let name = chart.legend.formulas.clone().unwrap_or_else(|| made_up_name(owners));
        // Over the bars of its own series, a line in their colour would be hard to see.
        let owner =
            trace.filter(|_| !is_histogram || series_count > 1).map(|index| traces[index].curve.series);
        theories.push(Theory { name, points, owner, rank: 0 });
    }
    let first_rank = usize::from(chart.plot.theory.uses_formulas);
    for (index, name) in chart.legend.theories.iter().enumerate() {
        let given = traces.iter().filter_map(|trace| Some(&trace.given.get(index)?[..])).collect_vec();
        for (trace, points) in merged(&given) {
            let owner = trace.filter(|_| traces.len() > 1).map(|index| traces[index].curve.series);
            theories.push(Theory { name: name.clone(), points, owner, rank: first_rank + index });
        }
    }
    theories
}

/// A formula's text as mathematics, without the conditions after its comma. `None` if that is long, is
/// in words, or is an equation for another quantity than the one that is drawn.
fn short_formula(text: &str) -> Option<String> {
    let formula = math(text.split(", ").next()?);
    let has_matching_brackets = formula.matches('(').count() == formula.matches(')').count();
    let is_short = formula.chars().count() <= LONGEST_FORMULA;
    (is_short && has_matching_brackets && !formula.contains('=')).then_some(formula)
}

/// One curve, if all series agree on it. Otherwise the curve of each series that has one, with its index.
fn merged(of_series: &[&[Point]]) -> Vec<(Option<usize>, Vec<Point>)> {
    let mut points = of_series.concat();
    points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let overlaps = points.iter().tuple_windows().filter(|((x, _), (next_x, _))| x == next_x).collect_vec();
    let agree = overlaps.iter().all(|((_, y), (_, next_y))| (y - next_y).abs() <= 1e-9 * y.abs());
    if agree && !overlaps.is_empty() && of_series.iter().all(|points| !points.is_empty()) {
        points.dedup_by_key(|&mut (x, _)| x);
        return vec![(None, points)];
    }
    let own = of_series.iter().enumerate().filter(|(_, points)| !points.is_empty());
    own.map(|(series, points)| (Some(series), points.to_vec())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_short_formula_is_written_on_a_chart() {
        assert_eq!(short_formula("n*H(n), if all start together").as_deref(), Some("n·H(n)"));
        for text in ["(n*p*r + n*(1 - (1 - p*r/(n-1))^(n-1))) / 2", "messages = n", "min(n, k)"] {
            assert_eq!(short_formula(text), None, "{text}");
        }
    }
}
