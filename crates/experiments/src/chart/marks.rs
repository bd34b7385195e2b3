//! Draws a figure's data, and the symbols that explain it: points with intervals, bars, steps, and the
//! theory's curves.

use std::cmp::Reverse;

use itertools::Itertools;

use super::canvas::{Canvas, Point};
use super::curves::Curve;
use super::figure::Figure;
use super::frame::Frame;
use super::legend::LegendEntry;
use super::looks::{Look, dash};
use super::palette::{Colour, INK, MUTED, PAPER, Shape};
use super::steps;
use super::theories::TheoryCurve;
use crate::analysis::{Bound, Estimate};

const MARKER_RADIUS: f64 = 4.0;
/// A curve with more points than this gets small markers.
const MOST_LARGE_MARKERS: usize = 30;
/// Points coincide if they are within this share of each axis.
const COINCIDING: f64 = 0.006;
/// A marker grows by this much for each that it lies under, up to `DEEPEST_NEST` times.
const NEST_STEP: f64 = 2.3;
const DEEPEST_NEST: usize = 7;
/// Of the arrow on a point that is only a bound. It reaches out of a few nested markers.
const ARROW_LENGTH: f64 = 22.0;
const THEORY_THICKNESS: f64 = 1.5;
const STEP_THICKNESS: f64 = 1.75;
const JOIN_THICKNESS: f64 = 0.9;
const BAR_OPACITY: f64 = 0.45;
/// Bars that overlap others are paler, and have an outline.
const OVERLAPPING_BAR_OPACITY: f64 = 0.18;
/// Half the length of a line in the legend.
const SAMPLE: f64 = 14.0;

pub fn draw(canvas: &Canvas, frame: &Frame<'_>, figure: &Figure) {
    if figure.curves.is_empty() {
        frame.draw_notice(canvas, figure.notice);
    }
    let paths = figure.curves.iter().map(|curve| path(frame, figure, curve)).collect_vec();
    // In passes, so that no bar hides a line, and no line a point.
    frame.clipped(canvas, || {
        for (curve, look) in figure.series() {
            draw_bars(canvas, frame, curve, look.colour, bar_opacity(figure));
        }
        for (series, path) in paths.iter().enumerate().filter(|(_, path)| !path.is_empty()) {
            canvas.broken_line(
                path.iter().copied(),
                figure.looks[series].colour,
                STEP_THICKNESS,
                dash(series),
            );
        }
        for theory in &figure.theories {
            draw_theory(canvas, frame, figure, theory);
        }
        for (curve, look) in figure.series() {
            draw_joins(canvas, frame, figure, curve, look);
            for &(x, estimate) in &curve.points {
                if let Some((low, high)) = visible_interval(estimate) {
                    draw_interval(canvas, frame.place((x, low)), frame.place((x, high)), look.colour);
                }
            }
        }
    });
    for (curve, look) in figure.series() {
        let shown =
            curve.points.iter().filter(|(x, y)| figure.x_axis.shows(*x) && figure.y_axis.shows(y.mean));
        for &(x, estimate) in shown {
            draw_arrows(canvas, frame.place((x, estimate.mean)), ARROW_LENGTH, estimate.bound, look.colour);
        }
    }
    // A marker is drawn whole or not at all.
    for Marker { series, at, depth } in
        markers(figure).into_iter().sorted_by_key(|marker| Reverse(marker.depth))
    {
        let scale = if figure.curves[series].points.len() > MOST_LARGE_MARKERS { 0.6 } else { 1.0 };
        let radius = scale * (MARKER_RADIUS + NEST_STEP * depth.min(DEEPEST_NEST) as f64);
        figure.looks[series].draw_marker(canvas, frame.place(at), radius);
    }
    for (series, path) in paths.iter().enumerate() {
        let places = if figure.curves[series].bars.is_empty() {
            steps::marker_places(path, series, paths.len())
        } else {
            bar_marker_places(frame, &figure.curves[series], series, paths.len())
        };
        for at in places.into_iter().filter(|&at| frame.contains(at)) {
            figure.looks[series].draw_marker(canvas, at, MARKER_RADIUS);
        }
    }
}

/// The steps of a cdf, or the outline of one histogram among several.
fn path(frame: &Frame<'_>, figure: &Figure, curve: &Curve) -> Vec<Point> {
    if curve.bars.is_empty() || figure.curves.len() == 1 {
        return steps::path(frame, &curve.steps, figure.shows_tail);
    }
    let first = curve.bars.iter().position(|bar| bar.height > 0.0).unwrap_or(0);
    let last = curve.bars.iter().rposition(|bar| bar.height > 0.0).unwrap_or(0);
    let mut corners = vec![(curve.bars[first].left, 0.0)];
    for bar in &curve.bars[first..=last] {
        corners.extend([(bar.left, bar.height), (bar.right, bar.height)]);
    }
    corners.push((curve.bars[last].right, 0.0));
    corners.into_iter().map(|corner| frame.place(corner)).collect()
}

/// One histogram among several has a marker on its tallest bar, beside those of the others.
fn bar_marker_places(frame: &Frame<'_>, curve: &Curve, series: usize, count: usize) -> Vec<Point> {
    let tallest = curve.bars.iter().max_by(|a, b| a.height.total_cmp(&b.height)).filter(|_| count > 1);
    let stagger = (series as f64 + 0.5) / count as f64;
    Vec::from_iter(tallest.map(|bar| frame.place((bar.left + stagger * (bar.right - bar.left), bar.height))))
}

fn bar_opacity(figure: &Figure) -> f64 {
    if figure.curves.len() > 1 { OVERLAPPING_BAR_OPACITY } else { BAR_OPACITY }
}

fn draw_bars(canvas: &Canvas, frame: &Frame<'_>, curve: &Curve, colour: Colour, opacity: f64) {
    const INSET: f64 = 0.3;
    for bar in curve.bars.iter().filter(|bar| bar.height > 0.0) {
        let (left, top) = frame.place((bar.left, bar.height));
        let (right, bottom) = frame.place((bar.right, 0.0));
        canvas.rectangle((left + INSET, top), (right - INSET, bottom), colour, opacity);
    }
}

/// Whether a line may run between two points.
fn joins(figure: &Figure, a: Point, b: Point) -> bool {
    let is_apart = |(x, y): Point| figure.x_axis.sets_apart(x) || figure.y_axis.sets_apart(y);
    !figure.is_categorical && !is_apart(a) && !is_apart(b)
}

fn theory_ink(figure: &Figure, theory: &TheoryCurve) -> Colour {
    theory.owner.map_or(INK, |series| figure.looks[series].colour)
}

fn draw_theory(canvas: &Canvas, frame: &Frame<'_>, figure: &Figure, theory: &TheoryCurve) {
    for stretch in theory.points.chunk_by(|&a, &b| joins(figure, a, b)) {
        let mut points = stretch.iter().map(|&point| frame.place(point)).collect_vec();
        if let [(x, y)] = points[..] {
            points = vec![(x - 10.0, y), (x + 10.0, y)];
        }
        canvas.broken_line(points, theory_ink(figure, theory), THEORY_THICKNESS, dash(theory.rank));
    }
}

/// Points that have no theory are joined by thin dashes, to guide the eye.
fn is_joined(figure: &Figure, curve: &Curve) -> bool {
    let has_theory = !curve.predicted.is_empty() || curve.given.iter().any(|points| !points.is_empty());
    let has_one_point_per_x = curve.points.iter().map(|(x, _)| x.to_bits()).all_unique();
    !has_theory && has_one_point_per_x && !figure.is_categorical && curve.points.len() > 1
}

fn draw_joins(canvas: &Canvas, frame: &Frame<'_>, figure: &Figure, curve: &Curve, look: Look) {
    if !is_joined(figure, curve) {
        return;
    }
    let means = curve.points.iter().map(|&(x, estimate)| (x, estimate.mean)).collect_vec();
    for stretch in means.chunk_by(|&a, &b| joins(figure, a, b)).filter(|stretch| stretch.len() > 1) {
        canvas.broken_line(
            stretch.iter().map(|&mean| frame.place(mean)),
            look.colour,
            JOIN_THICKNESS,
            look.dash,
        );
    }
}

/// A point of a line chart.
struct Marker {
    series: usize,
    at: Point,
    /// How many markers of earlier series nest within it.
    depth: usize,
}

/// The points that lie within the axes' ranges.
fn markers(figure: &Figure) -> Vec<Marker> {
    let mut markers = Vec::new();
    // The earlier series' markers, each with its depth, sorted by their share of the x axis.
    let mut earlier: Vec<(Point, usize)> = Vec::new();
    for (series, curve) in figure.curves.iter().enumerate() {
        let mut own = Vec::new();
        for at in curve.points.iter().map(|&(x, estimate)| (x, estimate.mean)) {
            if !figure.x_axis.shows(at.0) || !figure.y_axis.shows(at.1) {
                continue;
            }
            let (across, up) = (figure.x_axis.place(at.0), figure.y_axis.place(at.1));
            let first = earlier.partition_point(|((x, _), _)| *x < across - COINCIDING);
            let in_column = earlier[first..].iter().take_while(|((x, _), _)| *x < across + COINCIDING);
            let coinciding = in_column.filter(|((_, y), _)| (y - up).abs() < COINCIDING);
            let depth = coinciding.map(|(_, depth)| depth + 1).max().unwrap_or(0);
            own.push(((across, up), depth));
            markers.push(Marker { series, at, depth });
        }
        earlier.append(&mut own);
        earlier.sort_by(|((a, _), _), ((b, _), _)| a.total_cmp(b));
    }
    markers
}

/// An interval of no width is not drawn. One that is open stops at the point, where an arrow goes on.
fn visible_interval(estimate: Estimate) -> Option<(f64, f64)> {
    let stop = |end: f64| if end.is_finite() { end } else { estimate.mean };
    estimate.interval.map(|(low, high)| (stop(low), stop(high))).filter(|(low, high)| low < high)
}

/// Arrows from a point that is only a `bound`, towards where the true value may lie.
pub fn draw_arrows(canvas: &Canvas, (x, y): Point, length: f64, bound: Bound, colour: Colour) {
    for (is_due, way) in [(bound.may_be_higher(), -1.0), (bound.may_be_lower(), 1.0)] {
        if is_due {
            let (tip, head) = (y + way * length, (length / 2.0).min(7.0));
            let neck = tip - way * head;
            canvas.line([(x, y), (x, neck)], colour, 1.5);
            canvas.polygon([(x - 0.55 * head, neck), (x + 0.55 * head, neck), (x, tip)], colour, 1.0);
        }
    }
}

fn draw_interval(canvas: &Canvas, (x, low): Point, (_, high): Point, colour: Colour) {
    canvas.line([(x, low), (x, high)], colour, 1.0);
    for y in [low, high] {
        canvas.line([(x - 3.0, y), (x + 3.0, y)], colour, 1.0);
    }
}

/// The legend's entries: the series, the theories, and the other symbols.
pub fn legend_groups(figure: &Figure) -> Vec<Vec<LegendEntry>> {
    let series = (0..figure.curves.len()).map(|series| series_entry(figure, series)).collect_vec();
    let groups = vec![series, theory_entries(figure), symbol_entries(figure)];
    // A single series needs no group of its own.
    if figure.curves.len() == 1 { vec![groups.into_iter().flatten().collect()] } else { groups }
}

fn sample((x, y): Point) -> [Point; 2] {
    [(x - SAMPLE, y), (x + SAMPLE, y)]
}

fn series_entry(figure: &Figure, series: usize) -> LegendEntry {
    let (curve, look) = (&figure.curves[series], figure.looks[series]);
    if !curve.bars.is_empty() && figure.curves.len() == 1 {
        return LegendEntry::new(&curve.label, move |canvas, (x, y)| {
            canvas.rectangle((x - 9.0, y - 6.0), (x + 9.0, y + 6.0), look.colour, BAR_OPACITY);
        });
    }
    let line = if curve.points.is_empty() {
        Some((STEP_THICKNESS, dash(series)))
    } else {
        is_joined(figure, curve).then_some((JOIN_THICKNESS, look.dash))
    };
    LegendEntry::new(&curve.label, move |canvas, at| {
        if let Some((thickness, dash)) = line {
            canvas.broken_line(sample(at), look.colour, thickness, dash);
        }
        look.draw_marker(canvas, at, MARKER_RADIUS);
    })
}

/// One entry for each name. It carries the markers of the series that it belongs to, if they are few.
fn theory_entries(figure: &Figure) -> Vec<LegendEntry> {
    let mut entries = Vec::new();
    for first in figure.theories.iter().unique_by(|theory| (&theory.label, theory.rank)) {
        let alike =
            figure.theories.iter().filter(|other| other.label == first.label && other.rank == first.rank);
        let ink = alike.clone().map(|theory| theory_ink(figure, theory)).all_equal_value().unwrap_or(MUTED);
        let mut owners = alike.filter_map(|theory| Some(figure.looks[theory.owner?])).collect_vec();
        if owners.len() > 2 || owners.len() == figure.curves.len() {
            owners.clear();
        }
        let dash = dash(first.rank);
        entries.push(LegendEntry::new(&first.label, move |canvas, (x, y)| {
            canvas.broken_line(sample((x, y)), ink, THEORY_THICKNESS, dash);
            for (index, look) in owners.iter().enumerate() {
                let offset = 11.0 * (index as f64 - (owners.len() - 1) as f64 / 2.0);
                look.draw_marker(canvas, (x + offset, y), MARKER_RADIUS);
            }
        }));
    }
    entries
}

/// The entries for intervals and for nested markers, if the figure has any.
fn symbol_entries(figure: &Figure) -> Vec<LegendEntry> {
    let mut entries = Vec::new();
    let mut points = figure.curves.iter().flat_map(|curve| &curve.points);
    if points.any(|&(_, estimate)| visible_interval(estimate).is_some()) {
        entries.push(LegendEntry::new("95% interval", |canvas, (x, y)| {
            draw_interval(canvas, (x, y - 6.0), (x, y + 6.0), MUTED);
        }));
    }
    if markers(figure).iter().any(|marker| marker.depth > 0) {
        entries.push(LegendEntry::new("points that coincide", |canvas, at| {
            for (radius, colour) in [(6.5, MUTED), (4.8, PAPER), (3.6, MUTED)] {
                canvas.shape(Shape::CIRCLE, at, radius, colour);
            }
        }));
    }
    entries
}
