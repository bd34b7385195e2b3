//! Names a few curves at their right ends, so that the reader needs no legend.

use itertools::Itertools;

use crate::axes::within_the_axes;
use crate::canvas::{Anchor, Area, Canvas, Point};
use crate::figure::Theory;
use crate::font::Font;
use crate::looks::{Look, MARKER_RADIUS};
use crate::marks::theory_stretches;
use crate::page::{LEADING, Page, TEXT_SIZE};
use crate::palette::MUTED;
use crate::ranges::Plotted;

const MOST_LABELS: usize = 7;
/// A curve that ends before this share of the x axis is too far from its label.
const LEAST_REACH: f64 = 0.85;
/// The most of the page's width that the labels may take.
const SHARE_OF_PAGE: f64 = 0.34;
const LINE_HEIGHT: f64 = TEXT_SIZE * LEADING;
/// Between the axes and the labels, and between one label and the next.
const GAP: f64 = 3.0;
/// The room for a marker after each name. Before it, the marker would look like one more point.
const MARKER_ROOM: f64 = 13.0;
/// Labels whose curves end closer than this share of the y axis show their markers.
const CLEARLY_APART: f64 = 0.07;

struct Label {
    lines: Vec<String>,
    /// The share of the y axis at which its curve ends.
    end: f64,
    /// `None` for a theory that belongs to no series.
    look: Option<Look>,
}

impl Label {
    fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE_HEIGHT + GAP
    }
}

pub struct EndLabels {
    /// From the top.
    labels: Vec<Label>,
    shows_markers: bool,
    pub width: f64,
}

impl EndLabels {
    /// `None` unless each curve can be named so, beyond doubt.
    pub fn new(plotted: &Plotted<'_>, page: &Page) -> Option<Self> {
        let figure = plotted.figure;
        let [panel] = &figure.panels[..] else { return None };
        let has_one_theory_each = panel.theories.iter().filter_map(|theory| theory.owner).all_unique();
        let has_only_points = panel.curves.iter().all(|curve| !curve.points.is_empty());
        if figure.has_names_along_x()
            || !has_only_points
            || !has_one_theory_each
            || panel.curves.len() > MOST_LABELS
        {
            return None;
        }
        let room = SHARE_OF_PAGE * page.width;
        let mut labels = Vec::new();
        let mut add = |texts: &[&str], end: Option<Point>, look| {
            let wrap = |text: &&str| page.font.wrapped_whole(text, TEXT_SIZE, room, 2);
            let lines = texts.iter().map(wrap).collect::<Option<Vec<_>>>()?.concat();
            if !lines.is_empty() {
                labels.push(Label { lines, end: end.filter(|&(x, _)| x >= LEAST_REACH)?.1, look });
            }
            Some(())
        };
        for curve in &panel.curves {
            let last = curve.points.iter().rfind(|point| plotted.shows(point.at));
            let theory = panel.theories.iter().find(|theory| theory.owner == Some(curve.series));
            let texts = [figure.series[curve.series].name.as_str(), theory.map_or("", |theory| &theory.name)];
            // A formula under a name would seem to speak of the points, even where they stray from it.
            if !texts[1].is_empty() && plotted.is_joined(panel, curve) {
                return None;
            }
            add(&texts, last.map(|point| plotted.place(point.at)), Some(plotted.looks[curve.series]))?;
        }
        for theory in panel.theories.iter().filter(|theory| theory.owner.is_none()) {
            add(&[&theory.name], end_of(plotted, theory), None)?;
        }
        labels.sort_by(|a, b| b.end.total_cmp(&a.end));
        let ends = labels.iter().filter(|label| label.look.is_some()).map(|label| label.end);
        let shows_markers = ends.tuple_windows().any(|(upper, lower)| upper - lower < CLEARLY_APART);
        let widest = page.font.widest(labels.iter().flat_map(|label| &label.lines), TEXT_SIZE);
        let width = GAP + widest + if shows_markers { MARKER_ROOM } else { 0.0 };
        (labels.len() <= MOST_LABELS).then_some(Self { labels, shows_markers, width })
    }

    pub fn fit(&self, area: Area) -> bool {
        self.labels.iter().map(Label::height).sum::<f64>() <= area.bottom - area.top
    }

    /// The top of each label. Labels that would overlap form a block, which is centred on their curves' ends.
    fn tops(&self, area: Area) -> Vec<f64> {
        // Each block has its labels' wishes for its top, and its height.
        let mut blocks: Vec<(Vec<f64>, f64)> = Vec::new();
        let top_of = |(wishes, height): &(Vec<f64>, f64)| {
            let wish = wishes.iter().sum::<f64>() / wishes.len() as f64;
            wish.min(area.bottom + GAP - height).max(area.top - LINE_HEIGHT / 2.0)
        };
        for label in &self.labels {
            let mut block = (vec![area.at((1.0, label.end)).1 - label.height() / 2.0], label.height());
            while let Some((mut wishes, height)) =
                blocks.pop_if(|above| top_of(above) + above.1 > top_of(&block))
            {
                wishes.extend(block.0.iter().map(|wish| wish - height));
                block = (wishes, height + block.1);
            }
            blocks.push(block);
        }
        let mut labels = self.labels.iter();
        let mut tops = Vec::new();
        for block in &blocks {
            let mut top = top_of(block);
            for label in labels.by_ref().take(block.0.len()) {
                tops.push(top + GAP / 2.0);
                top += label.height();
            }
        }
        tops
    }

    pub fn draw(&self, canvas: &Canvas, area: Area, font: &Font) {
        for (label, top) in self.labels.iter().zip(self.tops(area)) {
            let left = area.right + GAP;
            if let Some(look) = label.look.filter(|_| self.shows_markers) {
                let x = left + font.width(&label.lines[0], TEXT_SIZE) + MARKER_ROOM - 1.3 * MARKER_RADIUS;
                look.draw_marker(canvas, (x, top + LINE_HEIGHT / 2.0), MARKER_RADIUS);
            }
            let ink = label.look.map_or(MUTED, |look| look.colour.for_text());
            canvas.paragraph(&label.lines, (left, top), TEXT_SIZE, Anchor::Left, ink);
        }
    }
}

fn end_of(plotted: &Plotted<'_>, theory: &Theory) -> Option<Point> {
    theory_stretches(plotted, theory).iter().flat_map(|stretch| within_the_axes(stretch)).flatten().last()
}
