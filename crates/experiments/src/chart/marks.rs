//! Draws a figure's data: points with intervals, bars, steps, and the theory's curves.

use itertools::Itertools;

use super::canvas::{Canvas, Point, picture};
use super::curves::Curve;
use super::figure::Figure;
use super::frame::{EDGE, Frame, WIDTH};
use super::legend::{Legend, LegendEntry};
use super::palette::{Colour, INK, MUTED, PAPER, colour, marker};
use super::steps;
use crate::analysis::Estimate;

const MARKER_RADIUS: f64 = 3.6;
/// A curve with more points than this gets small markers.
const MOST_LARGE_MARKERS: usize = 30;
const THEORY_THICKNESS: f64 = 1.5;
const STEP_THICKNESS: f64 = 1.75;
const BAR_OPACITY: f64 = 0.45;

pub fn draw(figure: &Figure) -> String {
    let frame = Frame::new(figure);
    let legend = legend(figure, frame.right - frame.left);
    picture((WIDTH, frame.height() + legend.height + EDGE - 4.0), |canvas| {
        frame.draw(canvas);
        if figure.curves.is_empty() {
            frame.draw_notice(canvas, figure.notice);
        }
        // Three passes, so that no bar hides a line, and no line a point.
        for (series, curve) in figure.curves.iter().enumerate() {
            draw_bars(canvas, &frame, curve, series);
        }
        for (series, curve) in figure.curves.iter().enumerate() {
            draw_lines(canvas, &frame, figure, curve, series);
        }
        for (series, curve) in figure.curves.iter().enumerate() {
            draw_points(canvas, &frame, curve, series);
        }
        draw_steps(canvas, &frame, figure);
        legend.draw(canvas, (frame.left, frame.height()));
    })
}

fn draw_bars(canvas: &Canvas<'_>, frame: &Frame<'_>, curve: &Curve, series: usize) {
    const INSET: f64 = 0.3;
    for bar in curve.bars.iter().filter(|bar| bar.height > 0.0) {
        let (left, top) = frame.place((bar.left, bar.height));
        let (right, bottom) = frame.place((bar.right, 0.0));
        canvas.rectangle((left + INSET, top), (right - INSET, bottom), colour(series), BAR_OPACITY);
    }
}

fn draw_steps(canvas: &Canvas<'_>, frame: &Frame<'_>, figure: &Figure) {
    let curves = figure.curves.iter().filter(|curve| !curve.steps.is_empty());
    let paths = curves.map(|curve| steps::path(frame, &curve.steps, figure.shows_tail)).collect_vec();
    for (series, path) in paths.iter().enumerate() {
        canvas.line(path.iter().copied(), colour(series), STEP_THICKNESS);
    }
    for (series, path) in paths.iter().enumerate() {
        for at in steps::marker_places(path, series, paths.len()) {
            draw_marker(canvas, at, series, 1.0);
        }
    }
}

/// A solid line is theory. Points that have none are joined by dashes, to guide the eye.
fn draw_lines(canvas: &Canvas<'_>, frame: &Frame<'_>, figure: &Figure, curve: &Curve, series: usize) {
    let is_apart = |&(x, y): &Point| figure.x_axis.sets_apart(x) || figure.y_axis.sets_apart(y);
    let joins = |a: &Point, b: &Point| !figure.is_categorical && !is_apart(a) && !is_apart(b);
    let ink = theory_ink(figure, curve, series);
    for stretch in curve.theory.chunk_by(joins) {
        if let [lone_point] = *stretch {
            let (x, y) = frame.place(lone_point);
            canvas.line([(x - 10.0, y), (x + 10.0, y)], ink, THEORY_THICKNESS);
        } else {
            canvas.line(stretch.iter().map(|&point| frame.place(point)), ink, THEORY_THICKNESS);
        }
    }
    let has_theory = !curve.theory.is_empty() || figure.shares_theory;
    let has_one_point_per_x = curve.points.iter().map(|(x, _)| x.to_bits()).all_unique();
    if !has_theory && has_one_point_per_x {
        let means = curve.points.iter().map(|&(x, estimate)| (x, estimate.mean));
        for (a, b) in means.tuple_windows().filter(|(a, b)| joins(a, b)) {
            canvas.dashed(frame.place(a), frame.place(b), colour(series), 0.75);
        }
    }
}

/// Where all series share one curve of theory, or it lies over bars, it belongs to no colour.
fn theory_ink(figure: &Figure, curve: &Curve, series: usize) -> Colour {
    if figure.shares_theory || (figure.curves.len() == 1 && !curve.bars.is_empty()) {
        INK
    } else {
        colour(series)
    }
}

fn draw_points(canvas: &Canvas<'_>, frame: &Frame<'_>, curve: &Curve, series: usize) {
    let scale = if curve.points.len() > MOST_LARGE_MARKERS { 0.6 } else { 1.0 };
    for &(x, estimate) in &curve.points {
        if let Some((low, high)) = visible_interval(estimate) {
            draw_interval(canvas, frame.place((x, low)), frame.place((x, high)), colour(series));
        }
        draw_marker(canvas, frame.place((x, estimate.mean)), series, scale);
    }
}

/// An interval of no width is not drawn.
fn visible_interval(estimate: Estimate) -> Option<(f64, f64)> {
    estimate.interval.filter(|(low, high)| low < high)
}

fn draw_interval(canvas: &Canvas<'_>, (x, low): Point, (_, high): Point, colour: Colour) {
    canvas.line([(x, low), (x, high)], colour, 1.0);
    for y in [low, high] {
        canvas.line([(x - 3.0, y), (x + 3.0, y)], colour, 1.0);
    }
}

fn draw_marker(canvas: &Canvas<'_>, at: Point, series: usize, scale: f64) {
    canvas.shape(marker(series), at, scale * (MARKER_RADIUS + 0.6), PAPER);
    canvas.shape(marker(series), at, scale * MARKER_RADIUS, colour(series));
}

fn legend(figure: &Figure, room: f64) -> Legend {
    let mut series =
        figure.curves.iter().enumerate().map(|(index, curve)| series_entry(curve, index)).collect_vec();
    let mut symbols = symbol_entries(figure);
    // A single series needs no group of its own.
    if series.len() == 1 {
        series.append(&mut symbols);
    }
    let mut legend = Legend::default();
    legend.add_group(series, room);
    legend.add_group(symbols, room);
    for note in &figure.notes {
        legend.add_group(vec![LegendEntry::new(note, |_, _| {})], room);
    }
    legend
}

fn series_entry(curve: &Curve, series: usize) -> LegendEntry {
    let label = if curve.label.is_empty() { "measured" } else { &curve.label };
    if !curve.steps.is_empty() {
        LegendEntry::new(label, move |canvas, (x, y)| {
            canvas.line([(x - 12.0, y), (x + 12.0, y)], colour(series), STEP_THICKNESS);
            draw_marker(canvas, (x, y), series, 1.0);
        })
    } else if curve.bars.is_empty() {
        LegendEntry::new(label, move |canvas, at| draw_marker(canvas, at, series, 1.0))
    } else {
        LegendEntry::new(label, move |canvas, (x, y)| {
            canvas.rectangle((x - 9.0, y - 6.0), (x + 9.0, y + 6.0), colour(series), BAR_OPACITY);
        })
    }
}

/// The entries for intervals and for theory, if the figure has any.
fn symbol_entries(figure: &Figure) -> Vec<LegendEntry> {
    let mut entries = Vec::new();
    let mut points = figure.curves.iter().flat_map(|curve| &curve.points);
    if points.any(|&(_, estimate)| visible_interval(estimate).is_some()) {
        entries.push(LegendEntry::new("95% interval", |canvas, (x, y)| {
            draw_interval(canvas, (x, y - 7.0), (x, y + 7.0), MUTED);
        }));
    }
    if let Some(curve) = figure.curves.iter().find(|curve| !curve.theory.is_empty()) {
        let has_one_theory = figure.curves.len() == 1 || figure.shares_theory;
        let ink = if has_one_theory { theory_ink(figure, curve, 0) } else { MUTED };
        entries.push(LegendEntry::new(&figure.theory_label, move |canvas, (x, y)| {
            canvas.line([(x - 12.0, y), (x + 12.0, y)], ink, THEORY_THICKNESS);
        }));
    }
    entries
}
