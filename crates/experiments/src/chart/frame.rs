//! The layout of a chart, and all of it but the data: title, grid, axes and labels.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Point, width, wrapped};
use super::figure::Figure;
use super::palette::{GRID, INK, PAPER};

pub const WIDTH: f64 = 800.0;
pub const EDGE: f64 = 18.0;
const PLOT_HEIGHT: f64 = 390.0;
const TITLE: f64 = 17.0;
const LABEL: f64 = 14.5;
const TICK: f64 = 13.0;
/// The height of a line, against its font's size.
const LEADING: f64 = 1.35;

pub struct Frame<'a> {
    figure: &'a Figure,
    title: Vec<String>,
    labels: [Vec<String>; 2],
    /// If names along x would collide, they stand upright, and this is the room that they take.
    upright_ticks: Option<f64>,
    pub left: f64,
    pub right: f64,
    top: f64,
    bottom: f64,
}

fn widest(axis: &Axis) -> f64 {
    axis.ticks.iter().map(|tick| width(&tick.1, TICK)).fold(0.0, f64::max)
}

impl<'a> Frame<'a> {
    pub fn new(figure: &'a Figure) -> Self {
        let label = |i: usize, room: f64| {
            let scale = if figure.axes[i].is_log() { ", log scale" } else { "" };
            wrapped(&format!("{}{scale}", figure.labels[i]), LABEL, room, 2)
        };
        let y_label = label(1, PLOT_HEIGHT);
        let left = EDGE + y_label.len() as f64 * LABEL * LEADING + widest(&figure.axes[1]) + 16.0;
        let right = WIDTH - EDGE - 14.0;
        let title = wrapped(&figure.title, TITLE, right - left, 3);
        let top = EDGE + title.len() as f64 * TITLE * LEADING + 8.0;
        let names = &figure.axes[0].ticks;
        let crowded = names.windows(2).any(|pair| {
            (width(&pair[0].1, TICK) + width(&pair[1].1, TICK)) / 2.0 + 6.0
                > (right - left) / names.len() as f64
        });
        let upright_ticks = (figure.is_categorical && crowded).then(|| widest(&figure.axes[0]));
        Self {
            figure,
            title,
            labels: [label(0, right - left), y_label],
            upright_ticks,
            left,
            right,
            top,
            bottom: top + PLOT_HEIGHT,
        }
    }

    fn below_ticks(&self) -> f64 {
        self.bottom + 14.0 + self.upright_ticks.unwrap_or(TICK)
    }

    /// Where the legend may begin.
    pub fn height(&self) -> f64 {
        self.below_ticks() + self.labels[0].len() as f64 * LABEL * LEADING + 12.0
    }

    fn at(&self, (across, up): Point) -> Point {
        (self.left + across * (self.right - self.left), self.bottom - up * PLOT_HEIGHT)
    }

    pub fn place(&self, (x, y): Point) -> Point {
        self.at((self.figure.axes[0].place(x), self.figure.axes[1].place(y)))
    }

    pub fn say(&self, canvas: &Canvas<'_>, text: &str) {
        canvas.text(text, self.at((0.5, 0.5)), LABEL, Anchor::Centre, INK);
    }

    pub fn draw(&self, canvas: &Canvas<'_>) {
        let lines = |lines: &[String], size: f64, anchor, at: &dyn Fn(f64) -> Point| {
            lines.iter().enumerate().for_each(|(i, line)| {
                canvas.text(line, at((i as f64 + 0.5) * size * LEADING), size, anchor, INK)
            });
        };
        let middle = self.at((0.5, 0.5));
        lines(&self.title, TITLE, Anchor::Left, &|down| (self.left, EDGE + down));
        lines(&self.labels[0], LABEL, Anchor::Centre, &|down| (middle.0, self.below_ticks() + down));
        lines(&self.labels[1], LABEL, Anchor::Upright, &|along| (EDGE + along, middle.1));

        let [x_axis, y_axis] = &self.figure.axes;
        for (value, label) in &y_axis.ticks {
            let y = self.at((0.0, y_axis.place(*value))).1;
            canvas.line([(self.left, y), (self.right, y)], GRID, 0.75);
            canvas.line([(self.left - 5.0, y), (self.left, y)], INK, 1.0);
            canvas.text(label, (self.left - 9.0, y), TICK, Anchor::Right, INK);
        }
        let mut free_from = f64::NEG_INFINITY;
        for (value, label) in &x_axis.ticks {
            let (x, length) = (self.at((x_axis.place(*value), 0.0)).0, width(label, TICK));
            canvas.line([(x, self.top), (x, self.bottom)], GRID, 0.75);
            canvas.line([(x, self.bottom), (x, self.bottom + 5.0)], INK, 1.0);
            let (reach, anchor, down) = if self.upright_ticks.is_some() {
                (TICK / 2.0, Anchor::Upright, length / 2.0)
            } else {
                (length / 2.0, Anchor::Centre, TICK / 2.0)
            };
            if x - reach >= free_from {
                canvas.text(label, (x, self.bottom + 9.0 + down), TICK, anchor, INK);
                free_from = x + reach + 3.0;
            }
        }
        canvas.line([self.at((0.0, 1.0)), self.at((0.0, 0.0)), self.at((1.0, 0.0))], INK, 1.0);
        x_axis.gap().inspect(|&gap| draw_break(canvas, self.at((gap, 0.0)), (1.0, 0.0)));
        y_axis.gap().inspect(|&gap| draw_break(canvas, self.at((0.0, gap)), (0.0, 1.0)));
    }
}

/// Two slashes across an axis that runs in direction `along`.
fn draw_break(canvas: &Canvas<'_>, (x, y): Point, along: Point) {
    canvas.rectangle((x - 3.0, y - 3.0), (x + 3.0, y + 3.0), PAPER, 1.0);
    for side in [-3.0, 3.0] {
        let (x, y, reach) =
            (x + side * along.0, y + side * along.1, (2.0 + 4.0 * along.1, 2.0 + 4.0 * along.0));
        canvas.line([(x - reach.0, y + reach.1), (x + reach.0, y - reach.1)], INK, 1.0);
    }
}
