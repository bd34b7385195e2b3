//! Chooses a figure's axes, and the looks of its series.

use itertools::Itertools;

use crate::axis::{Axis, Scale};
use crate::canvas::Point;
use crate::figure::{Curve, Figure, Panel, Theory};
use crate::looks::{Look, looks};

/// Markers that are within this share of both axes would hide each other, if they were filled.
const COINCIDING: f64 = 0.015;
/// Points that are all within this share of the y axis from a theory need no other line.
const ON_A_THEORY: f64 = 0.05;

/// A figure with its axes, before they are fitted to a page.
pub struct Plotted<'a> {
    pub figure: &'a Figure,
    pub x_axis: Axis,
    pub y_axis: Axis,
    /// One for each series.
    pub looks: Vec<Look>,
}

impl<'a> Plotted<'a> {
    pub fn new(figure: &'a Figure) -> Self {
        let x_axis = horizontal_axis(figure);
        let y_axis = vertical_axis(figure, &x_axis).within(figure.y.range, figure.y.scale);
        let mut plotted = Self { figure, x_axis, y_axis, looks: Vec::new() };
        let markers_meet = figure.panels.iter().any(|panel| plotted.markers_meet(panel));
        plotted.looks = looks(&figure.series, markers_meet, plotted.has_joins());
        plotted
    }

    /// Where a point of the data lies, as shares of the axes.
    pub fn place(&self, (x, y): Point) -> Point {
        (self.x_axis.place(x), self.y_axis.place(y))
    }

    /// The same for a point that belongs to a series. Within each name along x, the series stand side
    /// by side.
    pub fn place_of(&self, series: Option<usize>, (x, y): Point) -> Point {
        // Names are 1 apart.
        const WIDEST_GROUP: f64 = 0.7;
        const WIDEST_GAP: f64 = 0.25;
        let Some(series) = series.filter(|_| self.figure.has_names_along_x()) else {
            return self.place((x, y));
        };
        let count = self.figure.series.len() as f64;
        let gap = (WIDEST_GROUP / count).min(WIDEST_GAP);
        self.place((x + (series as f64 - (count - 1.0) / 2.0) * gap, y))
    }

    pub fn shows(&self, (x, y): Point) -> bool {
        self.x_axis.shows(x) && self.y_axis.shows(y)
    }

    /// The places of a line's points, in stretches that may each be joined.
    pub fn stretches(&self, series: Option<usize>, points: &[Point]) -> Vec<Vec<Point>> {
        let is_apart = |&(x, y): &Point| self.x_axis.sets_apart(x) || self.y_axis.sets_apart(y);
        let is_a_function = points.iter().tuple_windows().all(|(a, b)| a.0 != b.0 || a.1 == b.1);
        let joins = |a: &Point, b: &Point| {
            is_a_function && !self.figure.has_names_along_x() && !is_apart(a) && !is_apart(b)
        };
        let placed = |stretch: &[Point]| stretch.iter().map(|&point| self.place_of(series, point)).collect();
        points.chunk_by(joins).map(placed).collect()
    }

    /// Whether a line runs through a curve's points, to guide the eye. A theory may do that in its place.
    pub fn is_joined(&self, panel: &Panel, curve: &Curve) -> bool {
        let follows = |theory: &Theory| {
            curve.points.iter().all(|point| {
                let index = theory.points.partition_point(|&(x, _)| x < point.at.0);
                let is_near = |&(x, y): &Point| {
                    x == point.at.0
                        && (self.y_axis.place(y) - self.y_axis.place(point.at.1)).abs() < ON_A_THEORY
                };
                theory.points.get(index).is_some_and(is_near)
            })
        };
        let may_be_its_own = |theory: &&Theory| theory.owner.is_none_or(|owner| owner == curve.series);
        let has_one_point_per_x = curve.points.iter().map(|point| point.at.0.to_bits()).all_unique();
        has_one_point_per_x
            && curve.points.len() > 1
            && !self.figure.has_names_along_x()
            && !panel.theories.iter().filter(may_be_its_own).any(follows)
    }

    pub fn has_joins(&self) -> bool {
        self.figure.panels.iter().any(|panel| panel.curves.iter().any(|curve| self.is_joined(panel, curve)))
    }

    /// Whether points of two series coincide.
    fn markers_meet(&self, panel: &Panel) -> bool {
        let places_of = |curve: &Curve| {
            curve
                .points
                .iter()
                .map(|point| (self.place_of(Some(curve.series), point.at), curve.series))
                .collect_vec()
        };
        let places = panel
            .curves
            .iter()
            .flat_map(places_of)
            .sorted_by(|((a, _), _), ((b, _), _)| a.total_cmp(b))
            .collect_vec();
        places.iter().enumerate().any(|(index, ((x, y), series))| {
            let mut beside =
                places[index + 1..].iter().take_while(|((other_x, _), _)| other_x - x < COINCIDING);
            beside.any(|((_, other_y), other)| other != series && (other_y - y).abs() < COINCIDING)
        })
    }
}

fn horizontal_axis(figure: &Figure) -> Axis {
    if figure.has_names_along_x() {
        return Axis::of_names(&figure.x.names);
    }
    let mut xs = figure.x.gaps.clone();
    for curve in figure.curves() {
        xs.extend(curve.points.iter().map(|point| point.at.0));
        xs.extend(curve.steps.iter().map(|&(x, _)| x));
        xs.extend(curve.bars.iter().flat_map(|bar| [bar.left, bar.right]));
        // A lone bar that filled the frame would look like a spread of values, so leave room around it.
        if let [bar] = curve.bars[..] {
            let room = 2.5 * (bar.right - bar.left);
            xs.extend([bar.left - room, bar.right + room]);
        }
    }
    let is_distribution = figure.curves().any(|curve| curve.points.is_empty());
    let suits_linear = figure.x.scale == Scale::Auto && (is_distribution || is_evenly_spaced(&xs));
    Axis::new(&xs, if suits_linear { Scale::Linear } else { figure.x.scale }, false)
        .within(figure.x.range, figure.x.scale)
}

/// Whether there are four or more values at equal steps. The last step may differ, since a range may
/// end between two steps.
fn is_evenly_spaced(xs: &[f64]) -> bool {
    let distinct = xs.iter().copied().sorted_by(f64::total_cmp).dedup();
    let gaps = distinct.tuple_windows().map(|(a, b)| b - a).collect_vec();
    gaps.len() > 2 && gaps[..gaps.len() - 1].iter().all(|gap| (gap / gaps[0] - 1.0).abs() < 1e-6)
}

/// The points and the theory choose the scale; the intervals then widen the range. Points that the x
/// axis does not show have no say.
fn vertical_axis(figure: &Figure, x_axis: &Axis) -> Axis {
    let wants_log = figure.y.scale == Scale::Log;
    let shares = figure.curves().flat_map(|curve| &curve.steps).map(|&(_, share)| share);
    if shares.clone().next().is_some() {
        // A tail's axis reaches from 1 down to the least share, or at least to a tenth.
        let least = shares.filter(|&share| share > 0.0).fold(0.1, f64::min);
        return if wants_log {
            Axis::new(&[least, 1.0], Scale::Log, false)
        } else {
            Axis::linear(0.0, 1.0, false)
        };
    }
    let points = figure.points().filter(|point| x_axis.shows(point.at.0));
    let mut ys = points.clone().map(|point| point.at.1).collect_vec();
    let bars = figure.curves().flat_map(|curve| &curve.bars);
    let heights = bars.filter(|bar| x_axis.shows(bar.left) || x_axis.shows(bar.right)).map(|bar| bar.height);
    let scale = if heights.clone().next().is_some() && !wants_log { Scale::Linear } else { figure.y.scale };
    ys.extend(heights.filter(|&height| !wants_log || height > 0.0));

    // The far tail of a distribution would stretch a logarithmic axis over many empty decades.
    let lowest_theory = ys.iter().copied().fold(f64::INFINITY, f64::min) / 100.0;
    let theory = figure.theories().flat_map(|theory| &theory.points).filter(|&&(x, _)| x_axis.shows(x));
    ys.extend(theory.map(|&(_, y)| y).filter(|&y| !wants_log || y >= lowest_theory));

    let is_log = Axis::new(&ys, scale, true).is_log();
    let never_negative = ys.iter().all(|&y| y >= 0.0);
    for point in points {
        let Some((low, high)) = point.visible_interval() else { continue };
        // An interval is cut off, rather than let it drag the axis far below all the data.
        let is_shown =
            |&end: &f64| if is_log { end > point.at.1 / 10.0 } else { end >= 0.0 || !never_negative };
        ys.extend([low, high].into_iter().filter(is_shown));
    }
    Axis::new(&ys, if is_log { Scale::Log } else { Scale::Linear }, true)
}
