//! Lays a heatmap out: its grids side by side, each with its axes and its colour bar.

use itertools::Itertools;

use crate::axes::{Axes, TICK};
use crate::axis::Axis;
use crate::canvas::{Anchor, Area, Canvas, Point};
use crate::frame::usual_columns;
use crate::heatmap::{Gap, Grid, Heatmap};
use crate::legend::{Legend, LegendEntry};
use crate::page::{CHART_UNITS, Footnotes, LEADING, Page, TEXT_SIZE, Title};
use crate::palette::{INK, shade};
use crate::picture::Picture;
use crate::squares::{self, draw_gap};
use crate::tick_labels::TickLabels;
use crate::wrap::words;

const LINE_HEIGHT: f64 = TEXT_SIZE * LEADING;
const GRID_GAP: f64 = 26.0;
/// Unless its size is given, the page grows to give each column room for a number, up to the widest grid.
/// It also makes room for the columns' names to stand level, if that takes little.
const COLUMN_WIDTH: f64 = 46.0;
const WIDEST_GRID: f64 = 620.0;
/// A grid is as high as its rows want, within these heights.
const ROW_HEIGHT: f64 = 30.0;
const GRID_HEIGHTS: (f64, f64) = (120.0, 480.0);
const BAR_HEIGHT: f64 = 8.0;
const BAR_SHADES: u32 = 128;
/// From the top of a colour bar to its grid.
const BAR_ROOM: f64 = BAR_HEIGHT + LINE_HEIGHT + 12.0;
/// Grids go one below another rather than be narrower than this.
const NARROWEST_GRID: f64 = 150.0;
/// A page that leaves a grid less than this grows.
const LEAST_SIDE: f64 = 50.0;

pub fn draw(heatmap: &Heatmap) -> Picture {
    let mut tiles =
        Tiles::new(heatmap, (heatmap.rows.len() as f64 * ROW_HEIGHT).clamp(GRID_HEIGHTS.0, GRID_HEIGHTS.1));
    if let Some(height) = tiles.page.height {
        // The height decides how the y label wraps, and that may in turn wrap the other labels.
        for _ in 0..3 {
            let spare = (height - tiles.page_height()) / tiles.grid_rows();
            tiles = Tiles::new(heatmap, (tiles.size.1 + spare).max(LEAST_SIDE));
        }
    }
    Canvas::picture(&tiles.page, tiles.page_height(), |canvas| {
        tiles.title.draw(canvas);
        for (index, grid) in heatmap.grids.iter().enumerate() {
            tiles.draw_grid(canvas, index, grid);
        }
        tiles.legend.draw(canvas, (tiles.page.edge, tiles.bottom()));
        tiles.notes.draw(canvas, tiles.bottom() + tiles.legend.height);
    })
}

/// Explains each kind of gap that the heatmap has.
fn legend(heatmap: &Heatmap, page: &Page) -> Legend {
    let squares = heatmap.grids.iter().flat_map(|grid| &grid.squares).flatten();
    let gaps = squares.filter_map(|square| square.as_ref().err()).unique();
    let entry = |&Gap { mark, ref reason }| {
        LegendEntry::new(reason, move |canvas, at| draw_gap(canvas, at, (20.0, 14.0), mark))
    };
    let mut legend = Legend::new(&page.font);
    if heatmap.has_legend {
        legend.add_group(gaps.map(entry).collect(), page.width - 2.0 * page.edge);
    }
    legend
}

/// The measurements that all grids share.
struct Tiles {
    page: Page,
    title: Title,
    legend: Legend,
    notes: Footnotes,
    /// How many grids stand side by side.
    in_a_row: usize,
    x_ticks: TickLabels,
    y_axis: Axis,
    x_label: Vec<String>,
    y_label: Vec<String>,
    /// The label of each colour bar.
    headings: Vec<Vec<String>>,
    /// Where the first grid begins.
    left: f64,
    /// Of a grid.
    size: Point,
}

impl Tiles {
    /// With grids of this `height`.
    fn new(heatmap: &Heatmap, height: f64) -> Self {
        let font = &heatmap.font;
        let y_axis = Axis::of_names(&heatmap.rows);
        let stride = ((TEXT_SIZE + 2.0) * heatmap.rows.len() as f64 / height).ceil() as usize;
        let y_axis = y_axis.with_ticks(y_axis.ticks.iter().step_by(stride.max(1)).cloned().collect());
        // Beside a low grid, the label may reach past both ends.
        let y_label = font.wrapped(&heatmap.y_label, TEXT_SIZE, height + 40.0, 3);
        let beside = y_label.len() as f64 * LINE_HEIGHT + font.widest(&heatmap.rows, TEXT_SIZE) + 3.0 * TICK;

        let columns = usual_columns(heatmap.grids.len());
        let count = heatmap.columns.len() as f64;
        let longest_word = font.widest(heatmap.columns.iter().flat_map(|name| words(name)), TEXT_SIZE);
        let for_level_names =
            Some(count * (longest_word + 8.0)).filter(|&width| width * columns as f64 <= 1.1 * CHART_UNITS);
        let wanted = for_level_names
            .unwrap_or(0.0)
            .max(count * COLUMN_WIDTH)
            .clamp(NARROWEST_GRID + 10.0, WIDEST_GRID);
        let page = Page::for_chart(
            heatmap.size,
            CHART_UNITS.max(beside + 10.0 + columns as f64 * (wanted + GRID_GAP)),
            font,
        );
        let mut left = page.edge + beside;
        let share = |left: f64, in_a_row: usize| {
            (page.width - page.edge - left + GRID_GAP / 2.0) / in_a_row as f64 - GRID_GAP
        };
        let in_a_row = (2..=columns).rfind(|&count| share(left, count) >= NARROWEST_GRID).unwrap_or(1);
        let x_ticks_from = |left| {
            TickLabels::new(&Axis::of_names(&heatmap.columns), share(left, in_a_row).max(LEAST_SIDE), font)
        };
        for _ in 0..3 {
            left = left.max(page.edge + x_ticks_from(left).overhang.0);
        }
        let (x_ticks, width) = (x_ticks_from(left), share(left, in_a_row).max(LEAST_SIDE));
        let page =
            Page { width: left + in_a_row as f64 * (width + GRID_GAP) - GRID_GAP / 2.0 + page.edge, ..page };

        let mut notes = heatmap.notes.clone();
        if heatmap.grids.iter().any(|grid| squares::has_arrows(grid, (width, height), font)) {
            notes.push("Where no number fits, an arrow marks a bound, and points to the true value.".into());
        }
        let heading = |grid: &Grid| font.wrapped(&grid.scale.described(&grid.label), TEXT_SIZE, width, 4);
        Self {
            title: page.title(&heatmap.title, left),
            legend: legend(heatmap, &page),
            notes: page.footnotes(&notes),
            page,
            in_a_row,
            x_ticks,
            y_axis,
            x_label: font.wrapped(&heatmap.x_label, TEXT_SIZE, width, 2),
            y_label,
            headings: heatmap.grids.iter().map(heading).collect(),
            left,
            size: (width, height),
        }
    }

    fn grid_rows(&self) -> f64 {
        self.headings.len().div_ceil(self.in_a_row) as f64
    }

    /// The room above a grid, for its colour bar and the bar's label.
    fn heading_height(&self) -> f64 {
        self.headings.iter().map(Vec::len).max().unwrap_or(0) as f64 * LINE_HEIGHT + BAR_ROOM + 10.0
    }

    /// Of a row of grids, with all that stands above and below them.
    fn pitch(&self) -> f64 {
        self.heading_height()
            + self.size.1
            + self.x_ticks.height
            + self.x_label.len() as f64 * LINE_HEIGHT
            + 6.0
    }

    fn bottom(&self) -> f64 {
        self.title.bottom() + self.grid_rows() * self.pitch()
    }

    fn page_height(&self) -> f64 {
        self.bottom() + self.legend.height + self.notes.height() + self.page.edge
    }

    fn draw_grid(&self, canvas: &Canvas, index: usize, grid: &Grid) {
        let (column, row) = (index % self.in_a_row, index / self.in_a_row);
        let top = self.title.bottom() + row as f64 * self.pitch() + self.heading_height();
        let area = Area::new((self.left + column as f64 * (self.size.0 + GRID_GAP), top), self.size);
        let (middle_x, middle_y) = area.at((0.5, 0.5));

        let bar = Area::new((area.left, top - BAR_ROOM), (self.size.0, BAR_HEIGHT));
        let heading = &self.headings[index];
        canvas.paragraph(
            heading,
            (middle_x, bar.top - 2.0 - heading.len() as f64 * LINE_HEIGHT),
            TEXT_SIZE,
            Anchor::Centre,
            INK,
        );
        if grid.numbers().next().is_some() {
            self.draw_colour_bar(canvas, &grid.scale, bar);
        } else {
            canvas.text("No square has a number.", (middle_x, bar.bottom), TEXT_SIZE, Anchor::Centre, INK);
        }

        let y_axis = if column == 0 { self.y_axis.clone() } else { self.y_axis.unlabelled() };
        Axes::draw(canvas, area, [&self.x_ticks.axis, &y_axis], false, |axes| {
            squares::draw(axes, grid, self.size, &self.page.font)
        });
        self.x_ticks.draw(canvas, area);
        canvas.paragraph(
            &self.x_label,
            (middle_x, area.bottom + self.x_ticks.height + 2.0),
            TEXT_SIZE,
            Anchor::Centre,
            INK,
        );
        if column == 0 {
            canvas.paragraph(&self.y_label, (self.page.edge, middle_y), TEXT_SIZE, Anchor::Upright, INK);
        }
    }

    /// The bar stands above its grid, so that its label is also the grid's heading.
    fn draw_colour_bar(&self, canvas: &Canvas, scale: &Axis, bar: Area) {
        let mut scale = TickLabels::new(scale, self.size.0, &self.page.font).axis;
        // A label that would reach the next grid's is left out.
        let stays_near = |(value, label): &&(f64, String)| {
            let from_the_middle = (scale.place(*value) - 0.5).abs() * self.size.0;
            from_the_middle + self.page.font.width(label, TEXT_SIZE) / 2.0 <= (self.size.0 + GRID_GAP) / 2.0
        };
        scale = scale.with_ticks(scale.ticks.iter().filter(stays_near).cloned().collect());
        // Each shade reaches the bar's end, under the later ones, so that no seams show.
        let places = (0..BAR_SHADES).map(|step| f64::from(step) / f64::from(BAR_SHADES));
        let shades = places.map(|place| ([(place, 0.0), (1.0, 1.0)], shade(place)));
        Axes::draw(canvas, bar, [&scale, &Axis::of_names(&[])], false, |axes| axes.rectangles(shades, 1.0));
    }
}
