//! Lays a heatmap out: its panels side by side, each with its axes and its colour bar.

use itertools::Itertools;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Point, picture, width, wrapped};
use super::frame::{EDGE, LABEL_SIZE, LEADING, PLOT_HEIGHT, TICK_SIZE, TITLE_SIZE, WIDTH};
use super::heatmap::{Gap, Heatmap, Panel};
use super::legend::{Legend, LegendEntry};
use super::palette::{INK, PAPER, shade};
use super::squares::{Lettering, draw_gap, draw_number};

const PANELS_IN_A_ROW: usize = 3;
const PANEL_GAP: f64 = 36.0;
/// A panel grows, within these widths, to give each column room for a number.
const PANEL_WIDTHS: (f64, f64) = (270.0, 620.0);
const COLUMN_WIDTH: f64 = 50.0;
/// The same for rows, which however are never taller than `TALLEST_ROW`.
const PANEL_HEIGHTS: (f64, f64) = (PLOT_HEIGHT, 640.0);
const ROW_HEIGHT: f64 = 20.0;
const TALLEST_ROW: f64 = 60.0;
const BAR_HEIGHT: f64 = 12.0;
const BAR_SHADES: u32 = 128;
/// The height of a line of a label.
const LINE: f64 = LABEL_SIZE * LEADING;

/// The heatmap as SVG.
pub fn draw(heatmap: &Heatmap) -> String {
    let layout = Layout::new(heatmap);
    let in_a_row = heatmap.panels.len().min(PANELS_IN_A_ROW);
    let room = in_a_row as f64 * (layout.size.0 + PANEL_GAP) - PANEL_GAP;
    let title = wrapped(&heatmap.title, TITLE_SIZE, room, 3);
    let top = EDGE + title.len() as f64 * TITLE_SIZE * LEADING + 10.0;
    let bottom = top + heatmap.panels.len().div_ceil(in_a_row) as f64 * layout.height();
    let legend = legend(heatmap, room);
    picture((layout.left + room + EDGE + 14.0, bottom + legend.height + EDGE - 4.0), |canvas| {
        for (index, line) in title.iter().enumerate() {
            let y = EDGE + (index as f64 + 0.5) * TITLE_SIZE * LEADING;
            canvas.text(line, (layout.left, y), TITLE_SIZE, Anchor::Left, INK);
        }
        for (index, panel) in heatmap.panels.iter().enumerate() {
            let (column, row) = (index % in_a_row, index / in_a_row);
            let left = layout.left + column as f64 * (layout.size.0 + PANEL_GAP);
            let grid_top = top + row as f64 * layout.height() + layout.heading;
            layout.draw_colour_bar(canvas, panel, (left, grid_top));
            layout.draw_squares(canvas, panel, (left, grid_top));
            layout.draw_x_axis(canvas, (left, grid_top + layout.size.1));
            if column == 0 {
                layout.draw_y_axis(canvas, grid_top);
            }
        }
        legend.draw(canvas, (layout.left, bottom));
    })
}

/// Explains each kind of gap that the heatmap has.
fn legend(heatmap: &Heatmap, room: f64) -> Legend {
    let squares = heatmap.panels.iter().flat_map(|panel| &panel.squares).flatten();
    let gaps = squares.filter_map(|square| square.err()).unique();
    let entry =
        |gap: Gap| LegendEntry::new(&gap.words(), move |canvas, at| draw_gap(canvas, at, (22.0, 16.0), gap));
    let mut legend = Legend::default();
    legend.add_group(gaps.map(entry).collect(), room);
    legend
}

/// The measurements that all panels share.
struct Layout<'a> {
    heatmap: &'a Heatmap,
    x_label: Vec<String>,
    y_label: Vec<String>,
    /// Where the first panel begins.
    left: f64,
    /// Of a panel's grid.
    size: Point,
    /// Of a square.
    square: Point,
    /// The room above a grid, for its colour bar and the bar's label.
    heading: f64,
    /// If the columns' names would collide, they stand upright, and this is the room that they take.
    upright_names: Option<f64>,
}

fn widest(names: &[String]) -> f64 {
    names.iter().map(|name| width(name, TICK_SIZE)).fold(0.0, f64::max)
}

fn bar_label(panel: &Panel, room: f64) -> Vec<String> {
    let scale = if panel.scale.is_log() { ", log scale" } else { "" };
    wrapped(&format!("{}{scale}", panel.label), LABEL_SIZE, room, 3)
}

/// Where only every so many names have room, each `room` apart, that number.
fn stride(room: f64) -> usize {
    ((TICK_SIZE + 2.0) / room).ceil() as usize
}

impl<'a> Layout<'a> {
    fn new(heatmap: &'a Heatmap) -> Self {
        let (columns, rows) = (heatmap.columns.len() as f64, heatmap.rows.len() as f64);
        let height = (rows * ROW_HEIGHT).clamp(PANEL_HEIGHTS.0, PANEL_HEIGHTS.1).min(rows * TALLEST_ROW);
        // Beside a low grid, the label may reach past both ends.
        let y_label = wrapped(&heatmap.y_label, LABEL_SIZE, height.max(3.0 * TALLEST_ROW), 3);
        let left = EDGE + y_label.len() as f64 * LINE + widest(&heatmap.rows) + 18.0;

        let in_a_row = heatmap.panels.len().min(PANELS_IN_A_ROW) as f64;
        let share_of_page = (WIDTH - EDGE - 14.0 - left + PANEL_GAP) / in_a_row - PANEL_GAP;
        let across = (columns * COLUMN_WIDTH).clamp(PANEL_WIDTHS.0, PANEL_WIDTHS.1).max(share_of_page);
        let label_lines = heatmap.panels.iter().map(|panel| bar_label(panel, across).len()).max();
        let widest_name = widest(&heatmap.columns);
        Self {
            heatmap,
            x_label: wrapped(&heatmap.x_label, LABEL_SIZE, across, 2),
            y_label,
            left,
            size: (across, height),
            square: (across / columns, height / rows),
            heading: label_lines.unwrap_or(0) as f64 * LINE + BAR_HEIGHT + TICK_SIZE + 26.0,
            upright_names: (widest_name + 6.0 > across / columns).then_some(widest_name),
        }
    }

    /// The room below a grid for its columns' names.
    fn names_height(&self) -> f64 {
        14.0 + self.upright_names.unwrap_or(TICK_SIZE)
    }

    /// Of a row of panels, with all that stands above and below them.
    fn height(&self) -> f64 {
        self.heading + self.size.1 + self.names_height() + self.x_label.len() as f64 * LINE + 14.0
    }

    fn draw_squares(&self, canvas: &Canvas<'_>, panel: &Panel, (left, top): Point) {
        let lettering = Lettering::fitting(panel, self.square);
        for (row, squares) in panel.squares.iter().enumerate() {
            for (column, &square) in squares.iter().enumerate() {
                let centre = (self.middle_of_column(left, column), self.middle_of_row(top, row));
                match square {
                    Ok(number) => {
                        draw_number(
                            canvas,
                            centre,
                            self.square,
                            (number, panel.scale.place(number)),
                            lettering,
                        );
                    }
                    Err(gap) => draw_gap(canvas, centre, self.square, gap),
                }
            }
        }
    }

    fn middle_of_column(&self, left: f64, column: usize) -> f64 {
        left + (column as f64 + 0.5) * self.square.0
    }

    fn middle_of_row(&self, top: f64, row: usize) -> f64 {
        top + self.size.1 - (row as f64 + 0.5) * self.square.1
    }

    fn draw_x_axis(&self, canvas: &Canvas<'_>, (left, bottom): Point) {
        for (column, name) in self.heatmap.columns.iter().enumerate().step_by(stride(self.square.0)) {
            let x = self.middle_of_column(left, column);
            let (anchor, down) = match self.upright_names {
                Some(_) => (Anchor::Upright, width(name, TICK_SIZE)),
                None => (Anchor::Centre, TICK_SIZE),
            };
            canvas.line([(x, bottom), (x, bottom + 5.0)], INK, 1.0);
            canvas.text(name, (x, bottom + 9.0 + down / 2.0), TICK_SIZE, anchor, INK);
        }
        for (index, line) in self.x_label.iter().enumerate() {
            let y = bottom + self.names_height() + (index as f64 + 0.5) * LINE;
            canvas.text(line, (left + self.size.0 / 2.0, y), LABEL_SIZE, Anchor::Centre, INK);
        }
    }

    fn draw_y_axis(&self, canvas: &Canvas<'_>, top: f64) {
        for (row, name) in self.heatmap.rows.iter().enumerate().step_by(stride(self.square.1)) {
            let y = self.middle_of_row(top, row);
            canvas.line([(self.left - 5.0, y), (self.left, y)], INK, 1.0);
            canvas.text(name, (self.left - 9.0, y), TICK_SIZE, Anchor::Right, INK);
        }
        for (index, line) in self.y_label.iter().enumerate() {
            let at = (EDGE + (index as f64 + 0.5) * LINE, top + self.size.1 / 2.0);
            canvas.text(line, at, LABEL_SIZE, Anchor::Upright, INK);
        }
    }

    /// The bar stands above its grid, so that its label is also the panel's heading.
    fn draw_colour_bar(&self, canvas: &Canvas<'_>, panel: &Panel, (left, grid_top): Point) {
        let bottom = grid_top - TICK_SIZE - 20.0;
        let top = bottom - BAR_HEIGHT;
        for (index, line) in bar_label(panel, self.size.0).iter().rev().enumerate() {
            let at = (left + self.size.0 / 2.0, top - 4.0 - (index as f64 + 0.5) * LINE);
            canvas.text(line, at, LABEL_SIZE, Anchor::Centre, INK);
        }
        if panel.numbers().next().is_none() {
            let at = (left + self.size.0 / 2.0, bottom);
            canvas.text("No square has a number.", at, TICK_SIZE, Anchor::Centre, INK);
            return;
        }
        // Each shade reaches the bar's end, under the later ones, so that no seams show.
        for step in 0..BAR_SHADES {
            let place = f64::from(step) / f64::from(BAR_SHADES);
            canvas.rectangle(
                (left + place * self.size.0, top),
                (left + self.size.0, bottom),
                shade(place),
                1.0,
            );
        }
        if let Some(gap) = panel.scale.gap() {
            let x = left + gap * self.size.0;
            canvas.rectangle((x - 2.0, top - 1.0), (x + 2.0, bottom + 1.0), PAPER, 1.0);
        }
        self.draw_bar_ticks(canvas, &panel.scale, (left, bottom));
    }

    /// Draws every tick, or every second one, and so on, until no two labels touch. A label that would
    /// reach the next panel's is left out.
    fn draw_bar_ticks(&self, canvas: &Canvas<'_>, scale: &Axis, (left, bottom): Point) {
        let overhang = PANEL_GAP / 2.0 - 2.0;
        let mut ticks = Vec::new();
        for (value, label) in &scale.ticks {
            let x = left + scale.place(*value) * self.size.0;
            let half = width(label, TICK_SIZE) / 2.0;
            if x - half >= left - overhang && x + half <= left + self.size.0 + overhang {
                ticks.push((x, half, label));
            }
        }
        let has_room = |&step: &usize| {
            let mut pairs = ticks.iter().step_by(step).tuple_windows();
            pairs.all(|((x, half, _), (next_x, next_half, _))| x + half + 8.0 <= next_x - next_half)
        };
        let step = (1..=ticks.len()).find(has_room).unwrap_or(1);
        for &(x, _, label) in ticks.iter().step_by(step) {
            canvas.line([(x, bottom), (x, bottom + 4.0)], INK, 1.0);
            canvas.text(label, (x, bottom + 6.0 + TICK_SIZE / 2.0), TICK_SIZE, Anchor::Centre, INK);
        }
    }
}
