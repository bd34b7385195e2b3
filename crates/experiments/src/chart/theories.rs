//! A chart's curves of theory: what each is called, and which series share one.

use itertools::Itertools;

use super::canvas::Point;
use super::curves::Curve;
use crate::config::PlotKind;
use crate::plan::ChartPlan;

pub struct TheoryCurve {
    pub label: String,
    pub points: Vec<Point>,
    /// The series whose colour it has. Without one it is black.
    pub owner: Option<usize>,
    /// Its number among the plot's theories, which chooses its dashes.
    pub rank: usize,
}

/// The curves of the algorithms' formulas, and then those that the plot gives.
pub fn theories(chart: &ChartPlan, curves: &[Curve]) -> Vec<TheoryCurve> {
    let mut theories = Vec::new();
    let predicted = curves.iter().map(|curve| &curve.predicted[..]).collect_vec();
    let formulas_label = |owners: &[Curve]| {
        let texts = owners.iter().flat_map(|curve| &curve.formulas).unique().join(", or ");
        let kind = if chart.plot.kind == PlotKind::Line { "theory" } else { "exact distribution" };
        let made_up = if texts.is_empty() { kind.into() } else { format!("{kind}: {texts}") };
        chart.legend.formulas.clone().unwrap_or(made_up)
    };
    // Over the bars of its own series, a line in their colour would be hard to see.
    let is_over_lone_bars = curves.len() == 1 && chart.plot.kind == PlotKind::Histogram;
    for (owner, points) in merged(&predicted) {
        let label = formulas_label(owner.map_or(curves, |series| &curves[series..=series]));
        theories.push(TheoryCurve { label, points, owner: owner.filter(|_| !is_over_lone_bars), rank: 0 });
    }

    let first_rank = usize::from(!theories.is_empty());
    for (index, label) in chart.legend.theories.iter().enumerate() {
        let given = curves.iter().filter_map(|curve| Some(&curve.given.get(index)?[..])).collect_vec();
        for (owner, points) in merged(&given) {
            let owner = owner.filter(|_| curves.len() > 1);
            theories.push(TheoryCurve { label: label.clone(), points, owner, rank: first_rank + index });
        }
    }
    theories
}

/// One curve without an owner, if all series share it. Otherwise each series' own, if it has one.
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
