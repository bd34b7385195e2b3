//! Draws one panel's data: points with intervals, bars, steps, and the lines of theory.

use itertools::Itertools;

use crate::axes::Axes;
use crate::canvas::{Canvas, Dash, Point};
use crate::figure::{Curve, Panel, Theory};
use crate::looks::{MARKER_RADIUS, dash};
use crate::palette::{Colour, INK, SHARED_THEORY};
use crate::ranges::Plotted;
use crate::steps;

/// A series with more points than this gets small markers.
const MOST_LARGE_MARKERS: usize = 24;
/// Of the arrow on a point that is only a bound.
const ARROW_LENGTH: f64 = 18.0;
const THEORY_THICKNESS: f64 = 1.4;
const STEP_THICKNESS: f64 = 1.6;
pub const BAR_OPACITY: f64 = 0.5;
/// Bars that overlap others are paler, and have an outline.
const OVERLAPPING_BAR_OPACITY: f64 = 0.18;

/// A line's colour, thickness and dashes.
pub type Pen = (Colour, f64, Dash);

/// Draws in passes, so that no bar hides a line, and no line a point.
pub fn draw(axes: &mut Axes<'_>, plotted: &Plotted<'_>, panel: &Panel) {
    for curve in &panel.curves {
        draw_bars(axes, plotted, curve);
    }
    for theory in &panel.theories {
        let (colour, thickness, dash) = theory_pen(plotted, theory);
        for stretch in theory_stretches(plotted, theory) {
            axes.line(&stretch, colour, thickness, dash);
        }
    }
    for curve in &panel.curves {
        if let Some((colour, thickness, dash)) = curve_pen(plotted, panel, curve) {
            for stretch in curve_stretches(plotted, curve) {
                axes.line(&stretch, colour, thickness, dash);
            }
        }
        axes.error_bars(intervals(plotted, curve), plotted.looks[curve.series].colour);
    }
    for curve in &panel.curves {
        draw_markers(axes, plotted, curve);
    }
}

pub fn theory_pen(plotted: &Plotted<'_>, theory: &Theory) -> Pen {
    let is_over_bars = plotted.figure.curves().any(|curve| !curve.bars.is_empty());
    let shared = if is_over_bars { INK } else { SHARED_THEORY };
    (theory.owner.map_or(shared, |series| plotted.looks[series].colour), THEORY_THICKNESS, dash(theory.rank))
}

/// The line through a curve, if it has one. Where solid lines in colour are theory, it is thin and broken.
pub fn curve_pen(plotted: &Plotted<'_>, panel: &Panel, curve: &Curve) -> Option<Pen> {
    let look = plotted.looks[curve.series];
    if curve.points.is_empty() {
        let is_lone_histogram = !curve.bars.is_empty() && plotted.looks.len() == 1;
        return (!is_lone_histogram).then(|| (look.colour, STEP_THICKNESS, dash(curve.series)));
    }
    let has_coloured_theory = plotted.figure.theories().any(|theory| theory.owner.is_some());
    let pen = if has_coloured_theory {
        (look.colour, 0.8, dash(2))
    } else {
        (look.colour, 1.3, dash(look.variant))
    };
    plotted.is_joined(panel, curve).then_some(pen)
}

/// A point that stands alone gets a short level line.
pub fn theory_stretches(plotted: &Plotted<'_>, theory: &Theory) -> Vec<Vec<Point>> {
    let names = plotted.figure.x.names.len();
    let reach = if theory.owner.is_none() && names > 0 { 0.5 / names as f64 } else { 0.025 };
    let mut stretches = plotted.stretches(theory.owner, &theory.points);
    for stretch in &mut stretches {
        if let [(x, y)] = stretch[..] {
            *stretch = vec![(x - reach, y), (x + reach, y)];
        }
    }
    stretches
}

/// The line through a curve's points, along its steps, or around its bars.
pub fn curve_stretches(plotted: &Plotted<'_>, curve: &Curve) -> Vec<Vec<Point>> {
    if !curve.steps.is_empty() {
        return vec![steps::path(curve.steps.iter().map(|&corner| plotted.place(corner)).collect())];
    }
    let Some(first) = curve.bars.iter().position(|bar| bar.height > 0.0) else {
        return plotted
            .stretches(Some(curve.series), &curve.points.iter().map(|point| point.at).collect_vec());
    };
    let last = curve.bars.iter().rposition(|bar| bar.height > 0.0).unwrap_or(first);
    let mut corners = vec![(curve.bars[first].left, 0.0)];
    for bar in &curve.bars[first..=last] {
        corners.extend([(bar.left, bar.height), (bar.right, bar.height)]);
    }
    corners.push((curve.bars[last].right, 0.0));
    vec![corners.into_iter().map(|corner| plotted.place(corner)).collect()]
}

/// The place of each interval along x, and of its two ends along y.
pub fn intervals<'a>(
    plotted: &'a Plotted<'_>,
    curve: &'a Curve,
) -> impl Iterator<Item = (f64, (f64, f64))> + 'a {
    curve.points.iter().filter(|point| plotted.x_axis.shows(point.at.0)).filter_map(|point| {
        let (low, high) = point.visible_interval()?;
        let (x, _) = plotted.place_of(Some(curve.series), point.at);
        Some((x, (plotted.y_axis.place(low), plotted.y_axis.place(high))))
    })
}

fn draw_bars(axes: &mut Axes<'_>, plotted: &Plotted<'_>, curve: &Curve) {
    const INSET: f64 = 0.0008;
    let rectangles = curve.bars.iter().filter(|bar| bar.height > 0.0).map(|bar| {
        let (left, top) = plotted.place((bar.left, bar.height));
        let (right, bottom) = plotted.place((bar.right, 0.0));
        ([(left + INSET, top), (right - INSET, bottom)], plotted.looks[curve.series].colour)
    });
    axes.rectangles(rectangles, if plotted.looks.len() > 1 { OVERLAPPING_BAR_OPACITY } else { BAR_OPACITY });
}

/// A marker is drawn whole or not at all.
fn draw_markers(axes: &mut Axes<'_>, plotted: &Plotted<'_>, curve: &Curve) {
    let look = plotted.looks[curve.series];
    let mut places = Vec::new();
    for point in curve.points.iter().filter(|point| plotted.shows(point.at)) {
        let place = plotted.place_of(Some(curve.series), point.at);
        let ways = [point.may_be_higher, point.may_be_lower];
        axes.stamps([place], &|canvas, at| draw_arrows(canvas, at, ARROW_LENGTH, ways, look.colour));
        places.push(place);
    }
    // Among several distributions, each has markers at places of its own, which tell it apart in grey.
    if curve.points.is_empty() && plotted.looks.len() > 1 {
        let stagger = (curve.series as f64 + 0.5) / plotted.looks.len() as f64;
        let tallest = curve.bars.iter().max_by(|a, b| a.height.total_cmp(&b.height));
        places = match tallest {
            Some(bar) => vec![plotted.place((bar.left + stagger * (bar.right - bar.left), bar.height))],
            None => steps::marker_places(&curve_stretches(plotted, curve).concat(), stagger),
        };
        places.retain(|(x, y)| (0.0..=1.0).contains(x) && (0.0..=1.0).contains(y));
    }
    let is_crowded = plotted.figure.curves().any(|curve| curve.points.len() > MOST_LARGE_MARKERS);
    let radius = if is_crowded { 0.65 * MARKER_RADIUS } else { MARKER_RADIUS };
    axes.stamps(places, &|canvas, at| look.draw_marker(canvas, at, radius));
}

/// Arrows from a point that is only a bound: up, down, or both.
pub fn draw_arrows(canvas: &Canvas, (x, y): Point, length: f64, [up, down]: [bool; 2], colour: Colour) {
    for (is_due, way) in [(up, -1.0), (down, 1.0)] {
        if is_due {
            let (tip, head) = (y + way * length, (length / 2.0).min(6.0));
            let neck = tip - way * head;
            canvas.line([(x, y), (x, neck)], colour, 1.3);
            canvas.polygon([(x - 0.55 * head, neck), (x + 0.55 * head, neck), (x, tip)], colour, 1.0);
        }
    }
}
