//! The layout of a chart, and all of it but the data: title, grid, axes and labels.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Point, width, wrapped};
use super::figure::Figure;
use super::page::{Page, TEXT_SIZE, Title};
use super::palette::{GRID, INK, PAPER};

pub const WIDTH: f64 = 800.0;
/// The height within the axes on a page of that width. A narrower page has less, unless it gives a height.
pub const PLOT_HEIGHT: f64 = 390.0;
/// A page that leaves less than this within the axes grows.
const LEAST_PLOT_HEIGHT: f64 = 70.0;

pub struct Frame<'a> {
    figure: &'a Figure,
    page: Page,
    title: Title,
    /// The figure's axes, with the ticks that there is room for.
    x_axis: Axis,
    y_axis: Axis,
    x_label: Vec<String>,
    y_label: Vec<String>,
    /// If names along x would collide, they stand upright, and this is the room that they take.
    upright_ticks: Option<f64>,
    pub left: f64,
    pub right: f64,
    pub top: f64,
    pub bottom: f64,
}

fn widest_tick(axis: &Axis) -> f64 {
    axis.ticks.iter().map(|(_, label)| width(label, TEXT_SIZE)).fold(0.0, f64::max)
}

fn label(text: &str, page: &Page, room: f64) -> Vec<String> {
    wrapped(text, page.label_size, room, 3)
}

impl<'a> Frame<'a> {
    /// A frame that leaves so much of the page free, `beside` it and `below` it.
    pub fn new(figure: &'a Figure, page: Page, beside: f64, below: f64) -> Self {
        let usual_height = (PLOT_HEIGHT * page.width / WIDTH).clamp(0.5 * PLOT_HEIGHT, 2.0 * PLOT_HEIGHT);
        let mut frame = Self::of_height(figure, page, beside, usual_height);
        let Some(height) = page.height else { return frame };
        // The height decides how the y label wraps, and that may in turn wrap the title or the x label.
        let room = |frame: &Self| {
            let around = frame.height() - (frame.bottom - frame.top) + below + page.edge;
            (height - around).max(LEAST_PLOT_HEIGHT)
        };
        for _ in 0..2 {
            frame = Self::of_height(figure, page, beside, room(&frame));
        }
        frame.bottom = frame.top + room(&frame);
        frame
    }

    fn of_height(figure: &'a Figure, page: Page, beside: f64, height: f64) -> Self {
        let y_axis = figure.y_axis.thinned(height, |_| 2.0 * TEXT_SIZE);
        let y_label = label(&figure.y_label, &page, height + 16.0);
        let left = page.edge + y_label.len() as f64 * page.label_line() + widest_tick(&y_axis) + 14.0;
        // The last tick's label may stand at the very end of the axis.
        let overhang = if figure.is_categorical { 0.0 } else { widest_tick(&figure.x_axis) / 2.0 };
        let right = (page.width - page.edge - beside - overhang.max(14.0)).max(left + LEAST_PLOT_HEIGHT);
        let x_axis = figure.x_axis.thinned(right - left, |label| width(label, TEXT_SIZE) + 1.5 * TEXT_SIZE);
        let title = page.title(&figure.title, left);
        let top = title.bottom() + 8.0;
        let tick_widths = Vec::from_iter(x_axis.ticks.iter().map(|(_, label)| width(label, TEXT_SIZE)));
        let room_per_tick = (right - left) / tick_widths.len() as f64;
        let crowded = tick_widths.windows(2).any(|pair| (pair[0] + pair[1]) / 2.0 + 6.0 > room_per_tick);
        Self {
            figure,
            page,
            title,
            x_label: label(&figure.x_label, &page, right - left),
            y_label,
            upright_ticks: (figure.is_categorical && crowded).then(|| widest_tick(&x_axis)),
            x_axis,
            y_axis,
            left,
            right,
            top,
            bottom: top + height,
        }
    }

    fn below_ticks(&self) -> f64 {
        self.bottom + 12.0 + self.upright_ticks.unwrap_or(TEXT_SIZE)
    }

    /// Where the legend may begin.
    pub fn height(&self) -> f64 {
        self.below_ticks() + self.x_label.len() as f64 * self.page.label_line() + self.page.edge / 2.0
    }

    /// The place at these shares of the plot's width and height, from its lower left corner.
    fn at(&self, (across, up): Point) -> Point {
        (self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top))
    }

    /// The place of a point of the data.
    pub fn place(&self, (x, y): Point) -> Point {
        self.at((self.x_axis.place(x), self.y_axis.place(y)))
    }

    pub fn contains(&self, (x, y): Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    /// Keeps what `draw` draws within the axes, if the user has set their ranges.
    pub fn clipped(&self, canvas: &Canvas, draw: impl FnOnce()) {
        if self.x_axis.is_fixed || self.y_axis.is_fixed {
            canvas.clipped((self.left, self.top - 1.0), (self.right + 1.0, self.bottom + 1.0), draw);
        } else {
            draw();
        }
    }

    pub fn draw_notice(&self, canvas: &Canvas, text: &str) {
        let (x, y) = self.at((0.5, 0.5));
        for (index, line) in wrapped(text, self.page.label_size, self.right - self.left, 3).iter().enumerate()
        {
            let at = (x, y + index as f64 * self.page.label_line());
            canvas.text(line, at, self.page.label_size, Anchor::Centre, INK);
        }
    }

    pub fn draw(&self, canvas: &Canvas) {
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

    fn draw_title_and_labels(&self, canvas: &Canvas) {
        let lines = |lines: &[String], anchor, place: &dyn Fn(f64) -> Point| {
            for (index, line) in lines.iter().enumerate() {
                let offset = (index as f64 + 0.5) * self.page.label_line();
                canvas.text(line, place(offset), self.page.label_size, anchor, INK);
            }
        };
        let middle = self.at((0.5, 0.5));
        self.title.draw(canvas);
        lines(&self.x_label, Anchor::Centre, &|down| (middle.0, self.below_ticks() + down));
        lines(&self.y_label, Anchor::Upright, &|along| (self.page.edge + along, middle.1));
    }

    fn draw_y_ticks(&self, canvas: &Canvas) {
        let y_axis = &self.y_axis;
        for (value, label) in &y_axis.ticks {
            let (_, y) = self.at((0.0, y_axis.place(*value)));
            canvas.line([(self.left, y), (self.right, y)], GRID, 0.75);
            canvas.line([(self.left - 5.0, y), (self.left, y)], INK, 1.0);
            canvas.text(label, (self.left - 9.0, y), TEXT_SIZE, Anchor::Right, INK);
        }
    }

    /// A label that would touch the one before it is left out.
    fn draw_x_ticks(&self, canvas: &Canvas) {
        let x_axis = &self.x_axis;
        let mut free_from = f64::NEG_INFINITY;
        for (value, label) in &x_axis.ticks {
            let (x, _) = self.at((x_axis.place(*value), 0.0));
            let length = width(label, TEXT_SIZE);
            canvas.line([(x, self.top), (x, self.bottom)], GRID, 0.75);
            canvas.line([(x, self.bottom), (x, self.bottom + 5.0)], INK, 1.0);
            let is_upright = self.upright_ticks.is_some();
            let anchor = if is_upright { Anchor::Upright } else { Anchor::Centre };
            let (across, down) = if is_upright { (TEXT_SIZE, length) } else { (length, TEXT_SIZE) };
            if x - across / 2.0 >= free_from {
                canvas.text(label, (x, self.bottom + 9.0 + down / 2.0), TEXT_SIZE, anchor, INK);
                free_from = x + across / 2.0 + 3.0;
            }
        }
    }
}

/// Two slashes across an axis that runs in direction `along`.
fn draw_break(canvas: &Canvas, (x, y): Point, along: Point) {
    canvas.rectangle((x - 3.0, y - 3.0), (x + 3.0, y + 3.0), PAPER, 1.0);
    let half_width = 2.0 + 4.0 * along.1;
    let half_height = 2.0 + 4.0 * along.0;
    for side in [-3.0, 3.0] {
        let (x, y) = (x + side * along.0, y + side * along.1);
        canvas.line([(x - half_width, y + half_height), (x + half_width, y - half_height)], INK, 1.0);
    }
}
