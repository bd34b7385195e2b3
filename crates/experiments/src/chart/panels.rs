//! Lays a heatmap out: its panels side by side, each with its axes and its colour bar.

use itertools::Itertools;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Point, picture, width, wrapped};
use super::frame::{PLOT_HEIGHT, WIDTH};
use super::heatmap::{Gap, Heatmap, Panel};
use super::legend::{Legend, LegendEntry};
use super::page::{Page, TEXT_SIZE};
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
/// On a page of a given size, panels go one below another rather than be narrower than this.
const NARROWEST_PANEL: f64 = 170.0;
/// A page that leaves a grid less than this grows.
const LEAST_SIDE: f64 = 50.0;

/// The heatmap as SVG.
pub fn draw(heatmap: &Heatmap) -> String {
    let mut layout = Layout::new(heatmap, None);
    if let Some(height) = layout.page.height {
        // The height decides how the y label wraps, and that may in turn wrap the other labels.
        for _ in 0..3 {
            let spare = (height - layout.page_height()) / layout.panel_rows();
            layout = Layout::new(heatmap, Some((layout.size.1 + spare).max(LEAST_SIDE)));
        }
    }
    let (page, in_a_row) = (layout.page, layout.in_a_row);
    let title = page.title(&heatmap.title, layout.left);
    let top = layout.top();
    let bottom = top + layout.panel_rows() * layout.height();
    picture(&page, layout.page_height(), |canvas| {
        title.draw(canvas);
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
        layout.legend.draw(canvas, (layout.left, bottom));
    })
}

/// Explains each kind of gap and of bound that the heatmap has.
fn legend(heatmap: &Heatmap, room: f64) -> Legend {
    let squares = heatmap.panels.iter().flat_map(|panel| &panel.squares).flatten();
    let gaps = squares.filter_map(|square| square.err()).unique();
    let entry =
        |gap: Gap| LegendEntry::new(&gap.words(), move |canvas, at| draw_gap(canvas, at, (22.0, 16.0), gap));
    let mut legend = Legend::default();
    if heatmap.has_legend {
        legend.add_group(gaps.map(entry).collect(), room);
    }
    for bound in heatmap.panels.iter().flat_map(Panel::numbers).map(|number| number.bound).unique() {
        let Some(meaning) = bound.meaning() else { continue };
        let note = format!("{} or an arrow marks {meaning}.", bound.mark(""));
        legend.add_group(vec![LegendEntry::new(&note, |_, _| {})], room);
    }
    legend
}

/// The measurements that all panels share.
struct Layout<'a> {
    heatmap: &'a Heatmap,
    page: Page,
    legend: Legend,
    /// How many panels stand side by side.
    in_a_row: usize,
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
    names.iter().map(|name| width(name, TEXT_SIZE)).fold(0.0, f64::max)
}

fn bar_label(panel: &Panel, page: &Page, room: f64) -> Vec<String> {
    let scale = if panel.scale.is_log() { ", log scale" } else { "" };
    wrapped(&format!("{}{scale}", panel.label), page.label_size, room, 3)
}

/// Where only every so many names have room, each `room` apart, that number.
fn stride(room: f64) -> usize {
    ((TEXT_SIZE + 2.0) / room).ceil() as usize
}

impl<'a> Layout<'a> {
    /// With grids of this `height`, or else of one that suits their rows.
    fn new(heatmap: &'a Heatmap, height: Option<f64>) -> Self {
        let mut page = Page::new(heatmap.size, WIDTH);
        let (columns, rows) = (heatmap.columns.len() as f64, heatmap.rows.len() as f64);
        let shrink = (page.width / WIDTH).min(1.0);
        let usual_height = (rows * ROW_HEIGHT).clamp(shrink * PANEL_HEIGHTS.0, PANEL_HEIGHTS.1);
        let height = height.unwrap_or(usual_height.min(rows * shrink * TALLEST_ROW));
        // Beside a low grid, the label may reach past both ends.
        let y_label = wrapped(&heatmap.y_label, page.label_size, height.max(3.0 * TALLEST_ROW * shrink), 3);
        let left = page.edge + y_label.len() as f64 * page.label_line() + widest(&heatmap.rows) + 18.0;

        let margins = left + page.edge + 14.0 - PANEL_GAP;
        let share_of_page = |in_a_row: usize| (page.width - margins) / in_a_row as f64 - PANEL_GAP;
        let mut in_a_row = heatmap.panels.len().min(PANELS_IN_A_ROW);
        let least_across = if heatmap.size.width.is_some() {
            in_a_row = (2..=in_a_row).rfind(|&count| share_of_page(count) >= NARROWEST_PANEL).unwrap_or(1);
            LEAST_SIDE
        } else {
            (columns * COLUMN_WIDTH).clamp(PANEL_WIDTHS.0, PANEL_WIDTHS.1)
        };
        let across = share_of_page(in_a_row).max(least_across);
        page.width = margins + in_a_row as f64 * (across + PANEL_GAP);
        let label_lines = heatmap.panels.iter().map(|panel| bar_label(panel, &page, across).len()).max();
        let widest_name = widest(&heatmap.columns);
        Self {
            heatmap,
            page,
            legend: legend(heatmap, page.width - page.edge - left),
            in_a_row,
            x_label: wrapped(&heatmap.x_label, page.label_size, across, 2),
            y_label,
            left,
            size: (across, height),
            square: (across / columns, height / rows),
            heading: label_lines.unwrap_or(0) as f64 * page.label_line() + BAR_HEIGHT + TEXT_SIZE + 26.0,
            upright_names: (widest_name + 6.0 > across / columns).then_some(widest_name),
        }
    }

    /// Where the first row of panels begins.
    fn top(&self) -> f64 {
        self.page.title(&self.heatmap.title, self.left).bottom() + 10.0
    }

    fn panel_rows(&self) -> f64 {
        self.heatmap.panels.len().div_ceil(self.in_a_row) as f64
    }

    fn page_height(&self) -> f64 {
        self.top() + self.panel_rows() * self.height() + self.legend.height + self.page.edge - 4.0
    }

    /// The room below a grid for its columns' names.
    fn names_height(&self) -> f64 {
        14.0 + self.upright_names.unwrap_or(TEXT_SIZE)
    }

    /// Of a row of panels, with all that stands above and below them.
    fn height(&self) -> f64 {
        self.heading
            + self.size.1
            + self.names_height()
            + self.x_label.len() as f64 * self.page.label_line()
            + 14.0
    }

    fn draw_squares(&self, canvas: &Canvas, panel: &Panel, (left, top): Point) {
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
                            (number, panel.scale.place(number.mean)),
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

    fn draw_x_axis(&self, canvas: &Canvas, (left, bottom): Point) {
        for (column, name) in self.heatmap.columns.iter().enumerate().step_by(stride(self.square.0)) {
            let x = self.middle_of_column(left, column);
            let (anchor, down) = match self.upright_names {
                Some(_) => (Anchor::Upright, width(name, TEXT_SIZE)),
                None => (Anchor::Centre, TEXT_SIZE),
            };
            canvas.line([(x, bottom), (x, bottom + 5.0)], INK, 1.0);
            canvas.text(name, (x, bottom + 9.0 + down / 2.0), TEXT_SIZE, anchor, INK);
        }
        for (index, line) in self.x_label.iter().enumerate() {
            let y = bottom + self.names_height() + (index as f64 + 0.5) * self.page.label_line();
            canvas.text(line, (left + self.size.0 / 2.0, y), self.page.label_size, Anchor::Centre, INK);
        }
    }

    fn draw_y_axis(&self, canvas: &Canvas, top: f64) {
        for (row, name) in self.heatmap.rows.iter().enumerate().step_by(stride(self.square.1)) {
            let y = self.middle_of_row(top, row);
            canvas.line([(self.left - 5.0, y), (self.left, y)], INK, 1.0);
            canvas.text(name, (self.left - 9.0, y), TEXT_SIZE, Anchor::Right, INK);
        }
        for (index, line) in self.y_label.iter().enumerate() {
            let at =
                (self.page.edge + (index as f64 + 0.5) * self.page.label_line(), top + self.size.1 / 2.0);
            canvas.text(line, at, self.page.label_size, Anchor::Upright, INK);
        }
    }

    /// The bar stands above its grid, so that its label is also the panel's heading.
    fn draw_colour_bar(&self, canvas: &Canvas, panel: &Panel, (left, grid_top): Point) {
        let bottom = grid_top - TEXT_SIZE - 20.0;
        let top = bottom - BAR_HEIGHT;
        for (index, line) in bar_label(panel, &self.page, self.size.0).iter().rev().enumerate() {
            let at = (left + self.size.0 / 2.0, top - 4.0 - (index as f64 + 0.5) * self.page.label_line());
            canvas.text(line, at, self.page.label_size, Anchor::Centre, INK);
        }
        if panel.numbers().next().is_none() {
            let at = (left + self.size.0 / 2.0, bottom);
            canvas.text("No square has a number.", at, TEXT_SIZE, Anchor::Centre, INK);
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
    fn draw_bar_ticks(&self, canvas: &Canvas, scale: &Axis, (left, bottom): Point) {
        let overhang = PANEL_GAP / 2.0 - 2.0;
        let mut ticks = Vec::new();
        for (value, label) in &scale.ticks {
            let x = left + scale.place(*value) * self.size.0;
            let half = width(label, TEXT_SIZE) / 2.0;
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
            canvas.text(label, (x, bottom + 6.0 + TEXT_SIZE / 2.0), TEXT_SIZE, Anchor::Centre, INK);
        }
    }
}
