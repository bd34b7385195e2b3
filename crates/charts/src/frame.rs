//! Places a figure's panels on the page, and draws all of it but the legend.

use crate::axes::{Axes, TICK};
use crate::axis::Axis;
use crate::canvas::{Anchor, Area, Canvas};
use crate::figure::AxisOptions;
use crate::marks;
use crate::page::{LEADING, Page, TEXT_SIZE, Title};
use crate::palette::INK;
use crate::ranges::Plotted;
use crate::tick_labels::TickLabels;

const LINE_HEIGHT: f64 = TEXT_SIZE * LEADING;
/// A page that leaves less than this within the axes grows.
const LEAST_SIDE: f64 = 70.0;
/// Panels go one below another rather than be narrower than this.
const NARROWEST_PANEL: f64 = 140.0;
const PANEL_GAP: f64 = 14.0;

pub struct Frame<'a> {
    plotted: &'a Plotted<'a>,
    page: &'a Page,
    title: Title,
    x_ticks: TickLabels,
    /// With the ticks that there is room for.
    y_axis: Axis,
    x_label: Vec<String>,
    y_label: Vec<String>,
    /// The lines above each panel.
    headings: Vec<Vec<String>>,
    in_a_row: usize,
    /// Within the axes of each panel.
    pub areas: Vec<Area>,
}

/// How many of so many panels stand side by side, if the page is wide enough.
pub fn usual_columns(panels: usize) -> usize {
    if panels == 4 { 2 } else { panels.clamp(1, 3) }
}

fn label(options: &AxisOptions, axis: &Axis, page: &Page, room: f64) -> Vec<String> {
    let text = if options.has_final_label { options.label.clone() } else { axis.described(&options.label) };
    page.font.wrapped(&text, TEXT_SIZE, room, 3)
}

impl<'a> Frame<'a> {
    /// A frame that leaves so much of the page free, `beside` it and `below` it.
    pub fn new(plotted: &'a Plotted<'a>, page: &'a Page, beside: f64, below: f64) -> Self {
        let most_in_a_row = ((page.width - beside - 50.0) / (NARROWEST_PANEL + PANEL_GAP)) as usize;
        let in_a_row = usual_columns(plotted.figure.panels.len()).min(most_in_a_row).max(1);
        let rows = plotted.figure.panels.len().div_ceil(in_a_row) as f64;
        let usual_height = (0.52 * page.width / (in_a_row as f64).sqrt() / rows.sqrt()).clamp(130.0, 600.0);
        let mut frame = Self::of_height(plotted, page, (beside, in_a_row), usual_height);
        let Some(height) = page.height else { return frame };
        // The height decides how the y label wraps, and that may in turn wrap the title or the x label.
        for round in 0..6 {
            let spare = (height - page.edge - below - frame.bottom()) / rows;
            if round >= 3 && spare > -1e-6 {
                break;
            }
            let panel_height = (frame.areas[0].bottom - frame.areas[0].top + spare).max(LEAST_SIDE);
            frame = Self::of_height(plotted, page, (beside, in_a_row), panel_height);
        }
        frame
    }

    fn of_height(
        plotted: &'a Plotted<'a>,
        page: &'a Page,
        (beside, in_a_row): (f64, usize),
        height: f64,
    ) -> Self {
        let (figure, font) = (plotted.figure, &page.font);
        let rows = figure.panels.len().div_ceil(in_a_row) as f64;
        let y_axis = plotted.y_axis.thinned(height, |_| 1.9 * TEXT_SIZE);
        // The label may reach a little past the axis, unless slanted names may stand there.
        let overhang = if figure.has_names_along_x() { 0.0 } else { 16.0 };
        let y_label = label(&figure.y, &y_axis, page, rows * height + overhang);
        let widest_tick = font.widest(y_axis.ticks.iter().map(|(_, label)| label), TEXT_SIZE);
        let mut left = page.edge + y_label.len() as f64 * LINE_HEIGHT + widest_tick + 3.0 * TICK;
        let (mut right, mut gap) = (page.width - page.edge - beside, PANEL_GAP);

        // Labels may reach beyond the ends of the x axis. Making room for them may change them.
        let width_of = |left: f64, right: f64, gap: f64| {
            ((right - left + gap) / in_a_row as f64 - gap).max(LEAST_SIDE / 2.0)
        };
        let mut x_ticks = TickLabels::new(&plotted.x_axis, width_of(left, right, gap), font);
        for _ in 0..3 {
            let (before, after) = x_ticks.overhang;
            // The label of y runs past the names under any upper row.
            let taken = if rows > 1.0 { y_label.len() as f64 * LINE_HEIGHT } else { 0.0 };
            left = left.max(page.edge + taken + before);
            right = right.min(page.width - page.edge - after);
            if after > 0.0 {
                gap = gap.max(before + after + 8.0);
            }
            x_ticks = TickLabels::new(&plotted.x_axis, width_of(left, right, gap), font);
        }
        let width = width_of(left, right, gap);

        let title = page.title(&figure.title, left);
        let headings =
            Vec::from_iter(figure.panels.iter().map(|panel| font.wrapped(&panel.title, TEXT_SIZE, width, 3)));
        let heading = headings.iter().map(Vec::len).max().unwrap_or(0) as f64 * LINE_HEIGHT + 8.0;
        let pitch = heading + height + x_ticks.height + 4.0;
        let area = |index: usize| {
            let (column, row) = ((index % in_a_row) as f64, (index / in_a_row) as f64);
            Area::new(
                (left + column * (width + gap), title.bottom() + heading + row * pitch),
                (width, height),
            )
        };
        let areas = (0..figure.panels.len().max(1)).map(area).collect();
        let middle = (left + right) / 2.0;
        let x_label =
            label(&figure.x, &plotted.x_axis, page, 2.0 * (middle.min(page.width - middle) - page.edge));
        Self { plotted, page, title, x_ticks, y_axis, x_label, y_label, headings, in_a_row, areas }
    }

    pub fn axes(&self) -> [&Axis; 2] {
        [&self.x_ticks.axis, &self.y_axis]
    }

    /// Around all the panels.
    pub fn whole(&self) -> Area {
        let (first, last) = (self.areas[0], self.areas[self.areas.len() - 1]);
        Area { right: self.areas[self.in_a_row - 1].right, bottom: last.bottom, ..first }
    }

    /// Where the legend may begin.
    pub fn bottom(&self) -> f64 {
        self.whole().bottom + self.x_ticks.height + self.x_label.len() as f64 * LINE_HEIGHT + 6.0
    }

    pub fn draw(&self, canvas: &Canvas) {
        let (figure, whole) = (self.plotted.figure, self.whole());
        let (middle_x, middle_y) = whole.at((0.5, 0.5));
        self.title.draw(canvas);
        canvas.paragraph(
            &self.x_label,
            (middle_x, whole.bottom + self.x_ticks.height + 2.0),
            TEXT_SIZE,
            Anchor::Centre,
            INK,
        );
        canvas.paragraph(&self.y_label, (self.page.edge, middle_y), TEXT_SIZE, Anchor::Upright, INK);
        for (index, (panel, &area)) in figure.panels.iter().zip(&self.areas).enumerate() {
            let heading = &self.headings[index];
            let heading_top = area.top - 4.0 - heading.len() as f64 * LINE_HEIGHT;
            canvas.paragraph(heading, (area.left, heading_top), TEXT_SIZE, Anchor::Left, INK);
            let y_axis =
                if index % self.in_a_row == 0 { self.y_axis.clone() } else { self.y_axis.unlabelled() };
            Axes::draw(canvas, area, [&self.x_ticks.axis, &y_axis], true, |axes| {
                marks::draw(axes, self.plotted, panel)
            });
            self.x_ticks.draw(canvas, area);
            if panel.curves.is_empty() {
                let lines =
                    self.page.font.wrapped(&figure.notice, TEXT_SIZE, area.right - area.left - 8.0, 4);
                canvas.paragraph(&lines, area.at((0.5, 0.7)), TEXT_SIZE, Anchor::Centre, INK);
            }
        }
    }
}
