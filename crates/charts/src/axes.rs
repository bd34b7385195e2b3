//! A pair of axes, and what plotters draws between them.
//!
//! A place here is a pair of shares of the two axes, as [`Axis::place`] gives them.

use std::cell::Cell;
use std::convert::Infallible;
use std::iter::{Once, once};
use std::ops::Range;

use itertools::Itertools;
use plotters::chart::{ChartBuilder, ChartContext};
use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::drawing::IntoDrawingArea;
use plotters::element::{Drawable, ErrorBar, PointCollection, Rectangle};
use plotters::series::LineSeries;
use plotters::style::{IntoFont, RGBColor};
use plotters_backend::{BackendCoord, DrawingErrorKind};

use crate::axis::Axis;
use crate::backend::{Backend, dots, fill, stroke, units};
use crate::canvas::{Area, Canvas, Dash, Point};
use crate::page::TEXT_SIZE;
use crate::palette::{Colour, GRID, INK, PAPER};

/// The length of a tick. Its label stands twice as far from the axis.
pub const TICK: f64 = 4.0;
const NEVER_FAILS: &str = "a canvas takes anything";

/// An axis as plotters sees it: from 0 to 1, with a label at each tick.
struct Ruler(Vec<(f64, String)>);

impl Ruler {
    fn new(axis: &Axis) -> Self {
        Self(
            axis.ticks
                .iter()
                .map(|(value, label)| (axis.place(*value).clamp(0.0, 1.0), label.clone()))
                .collect(),
        )
    }
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, share: &f64, (start, end): (i32, i32)) -> i32 {
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.0.iter().map(|&(share, _)| share).collect()
        }
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, share: &f64) -> String {
        self.0.iter().find(|(place, _)| place == share).map(|(_, label)| label.clone()).unwrap_or_default()
    }
}

/// Something that is drawn about a place, at a size of its own.
struct Stamp<'a> {
    at: Point,
    draw: &'a dyn Fn(&Canvas, Point),
}

impl<'a> PointCollection<'a, Point> for &'a Stamp<'_> {
    type Point = &'a Point;
    type IntoIter = Once<&'a Point>;

    fn point_iter(self) -> Self::IntoIter {
        once(&self.at)
    }
}

impl Drawable<Backend<'_>> for Stamp<'_> {
    fn draw<I: Iterator<Item = BackendCoord>>(
        &self,
        places: I,
        backend: &mut Backend<'_>,
        _: (u32, u32),
    ) -> Result<(), DrawingErrorKind<Infallible>> {
        places.for_each(|at| (self.draw)(backend.canvas, units(at)));
        Ok(())
    }
}

/// A plotters chart in one area of a canvas.
pub struct Axes<'a> {
    chart: ChartContext<'a, Backend<'a>, Cartesian2d<Ruler, Ruler>>,
    dash: &'a Cell<Dash>,
}

impl Axes<'_> {
    /// Draws two axes with their ticks around `area`, and perhaps a grid. Then `draw` fills them.
    pub fn draw(
        canvas: &Canvas,
        area: Area,
        [x, y]: [&Axis; 2],
        has_grid: bool,
        draw: impl FnOnce(&mut Axes<'_>),
    ) {
        // plotters needs some room for the labels, but lets them reach beyond it.
        let label_room = 3.0 * TICK;
        let dash = Cell::new(&[][..]);
        let root =
            Backend { canvas, dash: &dash, size: (area.right, area.bottom + label_room) }.into_drawing_area();
        let mut chart = ChartBuilder::on(&root)
            .margin_top(dots(area.top))
            .y_label_area_size(dots(area.left))
            .x_label_area_size(dots(label_room))
            .build_cartesian_2d(Ruler::new(x), Ruler::new(y))
            .expect(NEVER_FAILS);
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(stroke(GRID, 0.75))
            .axis_style(stroke(INK, 0.8))
            .set_all_tick_mark_size(dots(TICK))
            .label_style(("sans-serif", TEXT_SIZE).into_font().color(&RGBColor(INK.0, INK.1, INK.2)));
        if !has_grid {
            mesh.disable_mesh();
        }
        mesh.draw().expect(NEVER_FAILS);
        if let Some(gap) = x.gap() {
            draw_break(canvas, area.at((gap, 0.0)), (1.0, 0.0));
        }
        if let Some(gap) = y.gap() {
            draw_break(canvas, area.at((0.0, gap)), (0.0, 1.0));
        }
        draw(&mut Axes { chart, dash: &dash });
    }

    /// A line through the places, as far as it lies between the axes.
    pub(crate) fn line(&mut self, places: &[Point], colour: Colour, thickness: f64, dash: Dash) {
        self.dash.set(dash);
        for stretch in within_the_axes(places) {
            self.chart.draw_series(LineSeries::new(stretch, stroke(colour, thickness))).expect(NEVER_FAILS);
        }
        self.dash.set(&[]);
    }

    /// An error bar at each x, from a low place to a high one.
    pub(crate) fn error_bars(&mut self, bars: impl Iterator<Item = (f64, (f64, f64))>, colour: Colour) {
        let bar = |(x, (low, high))| ErrorBar::new_vertical(x, low, low, high, stroke(colour, 1.1), 0);
        self.chart.draw_series(bars.map(bar)).expect(NEVER_FAILS);
    }

    /// Filled rectangles, each between two opposite corners.
    pub(crate) fn rectangles(
        &mut self,
        rectangles: impl Iterator<Item = ([Point; 2], Colour)>,
        opacity: f64,
    ) {
        let rectangle = |(corners, colour)| Rectangle::new(corners, fill(colour, opacity));
        self.chart.draw_series(rectangles.map(rectangle)).expect(NEVER_FAILS);
    }

    /// Lets `draw` draw about each place, which it is given as a point of the canvas.
    pub(crate) fn stamps(&mut self, places: impl IntoIterator<Item = Point>, draw: &dyn Fn(&Canvas, Point)) {
        self.chart.draw_series(places.into_iter().map(|at| Stamp { at, draw })).expect(NEVER_FAILS);
    }
}

/// The parts of a line that lie between the axes. plotters would bend the others on to the edge.
pub fn within_the_axes(places: &[Point]) -> Vec<Vec<Point>> {
    let mut stretches: Vec<Vec<Point>> = Vec::new();
    for (from, to) in places.iter().tuple_windows().filter_map(|(&from, &to)| cut(from, to)) {
        match stretches.last_mut() {
            Some(stretch) if stretch.last() == Some(&from) => stretch.push(to),
            Some(_) | None => stretches.push(vec![from, to]),
        }
    }
    stretches
}

/// What lies between the axes of one straight stretch, by the method of Liang and Barsky.
fn cut(from: Point, to: Point) -> Option<(Point, Point)> {
    const SLACK: f64 = 1e-6;
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (start, step) in [(from.0, to.0 - from.0), (from.1, to.1 - from.1)] {
        if step != 0.0 {
            let (a, b) = ((-SLACK - start) / step, (1.0 + SLACK - start) / step);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        } else if !(-SLACK..=1.0 + SLACK).contains(&start) {
            return None;
        }
    }
    let along = |share: f64| (from.0 * (1.0 - share) + to.0 * share, from.1 * (1.0 - share) + to.1 * share);
    (enters <= leaves).then(|| (along(enters), along(leaves)))
}

/// Two slashes across an axis that runs in direction `along`.
fn draw_break(canvas: &Canvas, (x, y): Point, along: Point) {
    canvas.rectangle((x - 3.0, y - 3.0), (x + 3.0, y + 3.0), PAPER, 1.0);
    let half_width = 2.0 + 4.0 * along.1;
    let half_height = 2.0 + 4.0 * along.0;
    for side in [-3.0, 3.0] {
        let (x, y) = (x + side * along.0, y + side * along.1);
        canvas.line([(x - half_width, y + half_height), (x + half_width, y - half_height)], INK, 0.8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_leaves_the_axes_is_cut_and_keeps_its_slope() {
        let stretches = within_the_axes(&[(0.0, 0.0), (0.5, 2.0), (1.0, 0.0)]);
        let ends = stretches.concat().iter().map(|(x, y)| format!("{x:.2},{y:.2}")).join(" ");
        assert_eq!((stretches.len(), &*ends), (2, "0.00,0.00 0.25,1.00 0.75,1.00 1.00,0.00"));
    }
}
