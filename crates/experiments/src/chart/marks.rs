//! Draws a figure's data: points with intervals, bars, and the theory's curves.

use itertools::Itertools;

use super::canvas::{Canvas, Point, picture};
use super::figure::{Curve, Figure};
use super::frame::{EDGE, Frame, WIDTH};
use super::legend::{Legend, Sample};
use super::palette::{Colour, INK, MUTED, PAPER, colour, marker};

const RADIUS: f64 = 3.6;
/// A curve with more points than this gets small markers.
const CROWD: usize = 30;
const THEORY: f64 = 1.5;
const BAR_OPACITY: f64 = 0.45;

pub fn draw(figure: &Figure) -> String {
    let frame = Frame::new(figure);
    let legend = legend(figure, frame.right - frame.left);
    picture((WIDTH, frame.height() + legend.height + EDGE - 4.0), |canvas| {
        frame.draw(canvas);
        if figure.curves.is_empty() {
            frame.say(canvas, "No cell has a mean of these values.");
        }
        figure.curves.iter().enumerate().for_each(|(series, curve)| draw_bars(canvas, &frame, curve, series));
        figure
            .curves
            .iter()
            .enumerate()
            .for_each(|(series, curve)| draw_lines(canvas, &frame, figure, curve, series));
        figure
            .curves
            .iter()
            .enumerate()
            .for_each(|(series, curve)| draw_points(canvas, &frame, curve, series));
        legend.draw(canvas, (frame.left, frame.height()));
    })
}

fn draw_bars(canvas: &Canvas<'_>, frame: &Frame<'_>, curve: &Curve, series: usize) {
    for &(left, right, height) in curve.bars.iter().filter(|bar| bar.2 > 0.0) {
        let (top_left, bottom_right) = (frame.place((left, height)), frame.place((right, 0.0)));
        canvas.rectangle(
            (top_left.0 + 0.3, top_left.1),
            (bottom_right.0 - 0.3, bottom_right.1),
            colour(series),
            BAR_OPACITY,
        );
    }
}

/// A solid line is theory. Points that have none are joined by dashes, to guide the eye.
fn draw_lines(canvas: &Canvas<'_>, frame: &Frame<'_>, figure: &Figure, curve: &Curve, series: usize) {
    let is_apart = |&(x, y): &Point| figure.axes[0].sets_apart(x) || figure.axes[1].sets_apart(y);
    let joins = |a: &Point, b: &Point| !figure.is_categorical && !is_apart(a) && !is_apart(b);
    let ink = theory_ink(figure, curve, series);
    for run in curve.theory.chunk_by(joins) {
        let (x, y) = frame.place(run[0]);
        match run {
            [_] => canvas.line([(x - 10.0, y), (x + 10.0, y)], ink, THEORY),
            _ => canvas.line(run.iter().map(|&point| frame.place(point)), ink, THEORY),
        }
    }
    let means = curve.points.iter().map(|&(x, estimate)| (x, estimate.mean));
    if curve.theory.is_empty()
        && !figure.shares_theory
        && means.clone().map(|point| point.0.to_bits()).all_unique()
    {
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
    for &(x, estimate) in &curve.points {
        if let Some((low, high)) = estimate.interval.filter(|(low, high)| low < high) {
            draw_interval(canvas, frame.place((x, low)), frame.place((x, high)), colour(series));
        }
        draw_marker(
            canvas,
            frame.place((x, estimate.mean)),
            series,
            if curve.points.len() > CROWD { 0.6 } else { 1.0 },
        );
    }
}

fn draw_interval(canvas: &Canvas<'_>, (x, low): Point, (_, high): Point, colour: Colour) {
    canvas.line([(x, low), (x, high)], colour, 1.0);
    for y in [low, high] {
        canvas.line([(x - 3.0, y), (x + 3.0, y)], colour, 1.0);
    }
}

fn draw_marker(canvas: &Canvas<'_>, at: Point, series: usize, scale: f64) {
    canvas.shape(&marker(series), at, scale * (RADIUS + 0.6), PAPER);
    canvas.shape(&marker(series), at, scale * RADIUS, colour(series));
}

fn legend(figure: &Figure, room: f64) -> Legend {
    let of_series = |(series, curve): (usize, &Curve)| {
        let sample: Sample = match curve.bars.is_empty() {
            true => Box::new(move |canvas, at| draw_marker(canvas, at, series, 1.0)),
            false => Box::new(move |canvas, (x, y)| {
                canvas.rectangle((x - 9.0, y - 6.0), (x + 9.0, y + 6.0), colour(series), BAR_OPACITY)
            }),
        };
        (if curve.label.is_empty() { "measured".to_owned() } else { curve.label.clone() }, sample)
    };
    let mut keys: Vec<(String, Sample)> = Vec::new();
    if figure
        .curves
        .iter()
        .flat_map(|curve| &curve.points)
        .any(|point| point.1.interval.is_some_and(|(low, high)| low < high))
    {
        keys.push((
            "95% interval".into(),
            Box::new(|canvas, (x, y)| draw_interval(canvas, (x, y - 7.0), (x, y + 7.0), MUTED)),
        ));
    }
    if let Some(curve) = figure.curves.iter().find(|curve| !curve.theory.is_empty()) {
        let ink = if figure.curves.len() == 1 || figure.shares_theory {
            theory_ink(figure, curve, 0)
        } else {
            MUTED
        };
        keys.push((
            figure.theory_label.clone(),
            Box::new(move |canvas, (x, y)| canvas.line([(x - 12.0, y), (x + 12.0, y)], ink, THEORY)),
        ));
    }
    let (mut legend, mut entries) =
        (Legend::default(), figure.curves.iter().enumerate().map(of_series).collect_vec());
    if entries.len() == 1 {
        entries.append(&mut keys);
    }
    legend.add_group(entries, room);
    legend.add_group(keys, room);
    legend
}
