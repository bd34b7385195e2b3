//! What a chart shows, before any of it has a place on the page.

use itertools::Itertools;

use super::axis::Axis;
use super::curves::{self, Curve};
use super::labels::{shared_label, trials_advice};
use super::looks::{Look, looks};
use super::theories::{TheoryCurve, theories};
use crate::analysis::{Bound, CellResult};
use crate::base::expression::Quantile;
use crate::base::text::{counted, shortened};
use crate::config::{LegendPlace, PictureSize, Plot, PlotKind, Scale};
use crate::plan::{Plan, label_of};

/// The characters that a category's name may take along the x axis.
const LONGEST_NAME: usize = 36;

pub struct Figure {
    pub title: String,
    pub x_axis: Axis,
    pub y_axis: Axis,
    pub x_label: String,
    pub y_label: String,
    pub curves: Vec<Curve>,
    /// One for each curve.
    pub looks: Vec<Look>,
    pub theories: Vec<TheoryCurve>,
    pub size: PictureSize,
    pub legend: LegendPlace,
    /// Whether x is a list of names, so that no line may join two points.
    pub is_categorical: bool,
    /// Whether its steps fall, as the share of trials above x.
    pub shows_tail: bool,
    /// What stands in the frame if there are no curves.
    pub notice: &'static str,
    /// Sentences below the legend, about points that are left out or are only bounds.
    pub notes: Vec<String>,
}

impl Figure {
    /// The plan's chart number `index`, which is not a heatmap.
    pub fn new(plan: &Plan, index: usize, results: &[CellResult]) -> Self {
        let chart = &plan.charts[index];
        let plot = &chart.plot;
        let is_line = plot.kind == PlotKind::Line;
        let is_categorical = chart.category.is_some();

        let names = &chart.legend.categories;
        let data_of = |cell: usize| &results[cell].chart_data[&index];
        let x_of = |cell: usize| match chart.category {
            Some(key) => names.get_index_of(plan.cells[cell].value(key)).map(|place| place as f64),
            None => data_of(cell).x,
        };
        let mut curves = match plot.kind {
            PlotKind::Line => curves::lines(chart, &plan.cells, data_of, x_of),
            PlotKind::Histogram => curves::histograms(chart, &plan.cells, data_of),
            PlotKind::Cdf => curves::cdfs(chart, &plan.cells, data_of),
            PlotKind::Heatmap => unreachable!("a heatmap has squares, and no curves"),
        };
        let mut left_out = Vec::new();
        for &cell in chart.series.iter().flat_map(|(_, cells)| cells) {
            let unsupported = data_of(cell).ys.iter().filter_map(|y| y.unsupported);
            left_out.extend(unsupported.filter_map(|quantile| Some((x_of(cell)?, quantile))));
        }
        if is_categorical {
            spread_out(&mut curves);
        }
        let notes = [notes(&left_out), bound_notes(&curves)].concat();
        let theories = theories(chart, &curves);
        let looks = looks(&curves.iter().map(|curve| curve.algorithm.as_deref()).collect_vec());

        let [x_scale, y_scale] = plot.scales;
        let x_axis = if is_categorical {
            let written = names.values().map(|name| shortened(name, LONGEST_NAME));
            Axis::of_names(&written.collect_vec())
        } else {
            horizontal_axis(&curves, &left_out, x_scale, is_line).within(plot.ranges[0], x_scale)
        };
        // A histogram's heights are linear unless the plot asks otherwise.
        let y_scale = if is_line || y_scale == Scale::Log { y_scale } else { Scale::Linear };

        let [x_label, y_label] = plot.labels.clone();
        let usual_y_label = match plot.kind {
            PlotKind::Line | PlotKind::Heatmap => shared_label(&plot.quantities),
            PlotKind::Histogram => "share of trials".into(),
            PlotKind::Cdf if plot.shows_tail() => "share of trials above this value".into(),
            PlotKind::Cdf => "share of trials at or below this value".into(),
        };
        let y_axis = if plot.kind == PlotKind::Cdf {
            axis_of_shares(&curves, y_scale)
        } else {
            vertical_axis(&curves, &theories, &x_axis, y_scale)
        };
        let y_axis = y_axis.within(plot.ranges[1], y_scale);
        let with_scale =
            |label: String, axis: &Axis| if axis.is_log() { label + ", log scale" } else { label };
        Self {
            title: chart.heading().to_owned(),
            x_label: x_label.unwrap_or_else(|| with_scale(label_of(&plot.x), &x_axis)),
            y_label: y_label.unwrap_or_else(|| with_scale(usual_y_label, &y_axis)),
            x_axis,
            y_axis,
            curves,
            looks,
            theories,
            size: plot.size,
            legend: plot.legend,
            is_categorical,
            shows_tail: plot.shows_tail(),
            notice: notice(plot, &left_out),
            notes,
        }
    }

    /// Each curve with its look.
    pub fn series(&self) -> impl Iterator<Item = (&Curve, Look)> {
        self.curves.iter().zip(self.looks.iter().copied())
    }
}

/// The x of a point that the trials are too few to support, and its quantile.
type LeftOut = (f64, Quantile);

fn notice(plot: &Plot, left_out: &[LeftOut]) -> &'static str {
    if !left_out.is_empty() {
        "The trials are too few to support any point."
    } else if plot.kind == PlotKind::Cdf || plot.quantities.iter().any(|y| y.quantile.is_some()) {
        "No trial has these values."
    } else {
        "No cell has a mean of these values."
    }
}

/// For each quantile, how many points it lacks, and what they would need.
fn notes(left_out: &[LeftOut]) -> Vec<String> {
    let quantiles =
        left_out.iter().map(|&(_, quantile)| quantile).sorted_by_key(|quantile| quantile.thousandths);
    let note = |(count, quantile): (usize, Quantile)| {
        format!(
            "{} left out for too few trials: {}.",
            counted(count as u64, "point"),
            trials_advice(quantile)
        )
    };
    quantiles.dedup_with_count().map(note).collect()
}

/// What the arrows mean, and which curves have values of x that were cut short.
fn bound_notes(curves: &[Curve]) -> Vec<String> {
    let mut notes = Vec::new();
    for (bound, arrow) in [(Bound::AtLeast, '↑'), (Bound::AtMost, '↓'), (Bound::Neither, '↕')] {
        let meaning = bound.meaning().unwrap_or_default();
        if curves.iter().flat_map(|curve| &curve.points).any(|(_, estimate)| estimate.bound == bound) {
            notes.push(format!("{arrow} marks {meaning}."));
        }
        let cut =
            curves.iter().filter(|curve| curve.x_bound == bound).map(|curve| &curve.label).collect_vec();
        if cut.len() == curves.len() && !cut.is_empty() {
            notes.push(format!("The horizontal axis shows {meaning}."));
        } else if !cut.is_empty() {
            notes.push(format!("The horizontal axis shows {meaning}, for: {}.", cut.iter().join("; ")));
        }
    }
    notes
}

/// The vertical axis of a cdf. A tail's reaches from 1 down to the least share, or at least to a tenth.
fn axis_of_shares(curves: &[Curve], scale: Scale) -> Axis {
    if scale != Scale::Log {
        return Axis::linear(0.0, 1.0, false);
    }
    let shares = curves.iter().flat_map(|curve| &curve.steps).map(|&(_, share)| share);
    let least = shares.filter(|&share| share > 0.0).fold(0.1, f64::min);
    Axis::new(&[least, 1.0], Scale::Log, false)
}

/// Sets the curves' points side by side within each category, so that none hides another.
fn spread_out(curves: &mut [Curve]) {
    // Categories are 1 apart.
    const WIDEST_GROUP: f64 = 0.6;
    const WIDEST_GAP: f64 = 0.15;
    let count = curves.len() as f64;
    let gap = (WIDEST_GROUP / count).min(WIDEST_GAP);
    for (index, curve) in curves.iter_mut().enumerate() {
        let shift = (index as f64 - (count - 1.0) / 2.0) * gap;
        for (x, _) in &mut curve.points {
            *x += shift;
        }
        for (x, _) in curve.predicted.iter_mut().chain(curve.given.iter_mut().flatten()) {
            *x += shift;
        }
    }
}

fn horizontal_axis(curves: &[Curve], left_out: &[LeftOut], scale: Scale, is_line: bool) -> Axis {
    let mut xs = left_out.iter().map(|&(x, _)| x).collect_vec();
    for curve in curves {
        xs.extend(curve.points.iter().map(|&(x, _)| x));
        xs.extend(curve.steps.iter().map(|&(x, _)| x));
        xs.extend(curve.bars.iter().flat_map(|bar| [bar.left, bar.right]));
    }
    // A lone bar that filled the frame would look like a spread of values, so leave room around it.
    if let Some([bar]) = curves.first().map(|curve| &curve.bars[..]) {
        let room = 2.5 * (bar.right - bar.left);
        xs.extend([bar.left - room, bar.right + room]);
    }
    let suits_linear = scale == Scale::Auto && (!is_line || is_evenly_spaced(&xs));
    Axis::new(&xs, if suits_linear { Scale::Linear } else { scale }, false)
}

/// Whether there are four or more values at equal steps. The last step may differ, since a range may
/// end between two steps.
fn is_evenly_spaced(xs: &[f64]) -> bool {
    let distinct = xs.iter().copied().sorted_by(f64::total_cmp).dedup();
    let gaps = distinct.tuple_windows().map(|(a, b)| b - a).collect_vec();
    gaps.len() > 2 && gaps[..gaps.len() - 1].iter().all(|gap| (gap / gaps[0] - 1.0).abs() < 1e-6)
}

/// The means and the theory choose the scale; the intervals then widen the range. Points that the x
/// axis does not show have no say.
fn vertical_axis(curves: &[Curve], theories: &[TheoryCurve], x_axis: &Axis, scale: Scale) -> Axis {
    let wants_log = scale == Scale::Log;
    let estimates = curves
        .iter()
        .flat_map(|curve| &curve.points)
        .filter(|&&(x, _)| x_axis.shows(x))
        .map(|&(_, estimate)| estimate)
        .collect_vec();
    let mut ys = estimates.iter().map(|estimate| estimate.mean).collect_vec();
    let heights = curves.iter().flat_map(|curve| &curve.bars).map(|bar| bar.height);
    ys.extend(heights.filter(|&height| !wants_log || height > 0.0));

    // The far tail of a distribution would stretch a logarithmic axis over many empty decades.
    let lowest_theory = ys.iter().copied().fold(f64::INFINITY, f64::min) / 100.0;
    let theory =
        theories.iter().flat_map(|theory| &theory.points).filter(|&&(x, _)| x_axis.shows(x)).map(|&(_, y)| y);
    ys.extend(theory.filter(|&y| !wants_log || y >= lowest_theory));

    let is_log = Axis::new(&ys, scale, true).is_log();
    let never_negative = ys.iter().all(|&y| y >= 0.0);
    for estimate in estimates {
        let Some((low, high)) = estimate.interval else { continue };
        for end in [low, high].into_iter().filter(|end| end.is_finite()) {
            // An interval is cut off, rather than let it drag the axis far below all the data.
            let is_shown = if is_log { end > estimate.mean / 10.0 } else { end >= 0.0 || !never_negative };
            if is_shown {
                ys.push(end);
            }
        }
    }
    Axis::new(&ys, if is_log { Scale::Log } else { Scale::Linear }, true)
}
