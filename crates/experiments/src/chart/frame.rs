//! The layout of a chart, and all of it but the data: title, grid, axes and labels.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Point, width, wrapped};
use super::figure::Figure;
use super::palette::{GRID, INK, PAPER};

pub const WIDTH: f64 = 800.0;
/// The blank margin around a picture.
pub const EDGE: f64 = 18.0;
pub const PLOT_HEIGHT: f64 = 390.0;
pub const TITLE_SIZE: f64 = 17.0;
pub const LABEL_SIZE: f64 = 14.5;
pub const TICK_SIZE: f64 = 13.0;
/// The height of a line, against its font's size.
pub const LEADING: f64 = 1.35;

pub struct Frame<'a> {
    figure: &'a Figure,
    title: Vec<String>,
    x_label: Vec<String>,
    y_label: Vec<String>,
    /// If names along x would collide, they stand upright, and this is the room that they take.
    upright_ticks: Option<f64>,
    pub left: f64,
    pub right: f64,
    top: f64,
    bottom: f64,
}

fn widest_tick(axis: &Axis) -> f64 {
    axis.ticks.iter().map(|(_, label)| width(label, TICK_SIZE)).fold(0.0, f64::max)
}

impl<'a> Frame<'a> {
    pub fn new(figure: &'a Figure) -> Self {
        let label = |text: &str, axis: &Axis, room: f64| {
            let scale = if axis.is_log() { ", log scale" } else { "" };
            wrapped(&format!("{text}{scale}"), LABEL_SIZE, room, 2)
        };
        let y_label = label(&figure.y_label, &figure.y_axis, PLOT_HEIGHT);
        let left = EDGE + y_label.len() as f64 * LABEL_SIZE * LEADING + widest_tick(&figure.y_axis) + 16.0;
        let right = WIDTH - EDGE - 14.0;
        let title = wrapped(&figure.title, TITLE_SIZE, right - left, 3);
        let top = EDGE + title.len() as f64 * TITLE_SIZE * LEADING + 8.0;
        let tick_widths =
            Vec::from_iter(figure.x_axis.ticks.iter().map(|(_, label)| width(label, TICK_SIZE)));
        let room_per_tick = (right - left) / tick_widths.len() as f64;
        let crowded = tick_widths.windows(2).any(|pair| (pair[0] + pair[1]) / 2.0 + 6.0 > room_per_tick);
        let upright_ticks = (figure.is_categorical && crowded).then(|| widest_tick(&figure.x_axis));
        Self {
            figure,
            title,
            x_label: label(&figure.x_label, &figure.x_axis, right - left),
            y_label,
            upright_ticks,
            left,
            right,
            top,
            bottom: top + PLOT_HEIGHT,
        }
    }

    fn below_ticks(&self) -> f64 {
        self.bottom + 14.0 + self.upright_ticks.unwrap_or(TICK_SIZE)
    }

    /// Where the legend may begin.
    pub fn height(&self) -> f64 {
        self.below_ticks() + self.x_label.len() as f64 * LABEL_SIZE * LEADING + 12.0
    }

    /// The pixel at these shares of the plot's width and height, from its lower left corner.
    fn at(&self, (across, up): Point) -> Point {
        (self.left + across * (self.right - self.left), self.bottom - up * PLOT_HEIGHT)
    }

    /// The pixel of a point of the data.
    pub fn place(&self, (x, y): Point) -> Point {
        self.at((self.figure.x_axis.place(x), self.figure.y_axis.place(y)))
    }

    pub fn draw_notice(&self, canvas: &Canvas<'_>, text: &str) {
        canvas.text(text, self.at((0.5, 0.5)), LABEL_SIZE, Anchor::Centre, INK);
    }

    pub fn draw(&self, canvas: &Canvas<'_>) {
        self.draw_title_and_labels(canvas);
        self.draw_y_ticks(canvas);
        self.draw_x_ticks(canvas);
        canvas.line([self.at((0.0, 1.0)), self.at((0.0, 0.0)), self.at((1.0, 0.0))], INK, 1.0);
        if let Some(gap) = self.figure.x_axis.gap() {
            draw_break(canvas, self.at((gap, 0.0)), (1.0, 0.0));
        }
        if let Some(gap) = self.figure.y_axis.gap() {
            draw_break(canvas, self.at((0.0, gap)), (0.0, 1.0));
        }
    }

    fn draw_title_and_labels(&self, canvas: &Canvas<'_>) {
        let lines = |lines: &[String], size: f64, anchor, place: &dyn Fn(f64) -> Point| {
            for (index, line) in lines.iter().enumerate() {
                let offset = (index as f64 + 0.5) * size * LEADING;
                canvas.text(line, place(offset), size, anchor, INK);
            }
        };
        let middle = self.at((0.5, 0.5));
        lines(&self.title, TITLE_SIZE, Anchor::Left, &|down| (self.left, EDGE + down));
        lines(&self.x_label, LABEL_SIZE, Anchor::Centre, &|down| (middle.0, self.below_ticks() + down));
        lines(&self.y_label, LABEL_SIZE, Anchor::Upright, &|along| (EDGE + along, middle.1));
    }

    fn draw_y_ticks(&self, canvas: &Canvas<'_>) {
        let y_axis = &self.figure.y_axis;
        for (value, label) in &y_axis.ticks {
            let (_, y) = self.at((0.0, y_axis.place(*value)));
            canvas.line([(self.left, y), (self.right, y)], GRID, 0.75);
            canvas.line([(self.left - 5.0, y), (self.left, y)], INK, 1.0);
            canvas.text(label, (self.left - 9.0, y), TICK_SIZE, Anchor::Right, INK);
        }
    }

    /// A label that would touch the one before it is left out.
    fn draw_x_ticks(&self, canvas: &Canvas<'_>) {
        let x_axis = &self.figure.x_axis;
        let mut free_from = f64::NEG_INFINITY;
        for (value, label) in &x_axis.ticks {
            let (x, _) = self.at((x_axis.place(*value), 0.0));
            let length = width(label, TICK_SIZE);
            canvas.line([(x, self.top), (x, self.bottom)], GRID, 0.75);
            canvas.line([(x, self.bottom), (x, self.bottom + 5.0)], INK, 1.0);
            let is_upright = self.upright_ticks.is_some();
            let anchor = if is_upright { Anchor::Upright } else { Anchor::Centre };
            let (across, down) = if is_upright { (TICK_SIZE, length) } else { (length, TICK_SIZE) };
            if x - across / 2.0 >= free_from {
                canvas.text(label, (x, self.bottom + 9.0 + down / 2.0), TICK_SIZE, anchor, INK);
                free_from = x + across / 2.0 + 3.0;
            }
        }
    }
}

/// Two slashes across an axis that runs in direction `along`.
fn draw_break(canvas: &Canvas<'_>, (x, y): Point, along: Point) {
    canvas.rectangle((x - 3.0, y - 3.0), (x + 3.0, y + 3.0), PAPER, 1.0);
    let half_width = 2.0 + 4.0 * along.1;
    let half_height = 2.0 + 4.0 * along.0;
    for side in [-3.0, 3.0] {
        let (x, y) = (x + side * along.0, y + side * along.1);
        canvas.line([(x - half_width, y + half_height), (x + half_width, y - half_height)], INK, 1.0);
    }
}
