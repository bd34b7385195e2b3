//! A legend: symbols with their meanings, in as many columns as there is room for.

use crate::canvas::{Anchor, Canvas, Point};
use crate::font::Font;
use crate::page::TEXT_SIZE;
use crate::palette::INK;

const LINE_HEIGHT: f64 = 16.0;
/// The gap between one entry and the next below it.
const ROW_GAP: f64 = 2.0;
/// The room for an entry's symbol.
const SYMBOL_WIDTH: f64 = 33.0;
/// The gap between columns.
const GAP: f64 = 12.0;
const MOST_ENTRIES: usize = 60;
const MOST_LINES: usize = 5;

/// Draws an entry's symbol, given its centre.
type DrawSymbol = Box<dyn Fn(&Canvas, Point)>;

/// A symbol, and what it means.
pub struct LegendEntry {
    label: String,
    draw_symbol: DrawSymbol,
}

impl LegendEntry {
    /// `draw_symbol` is given the symbol's centre. An entry with no label is left out.
    pub fn new(label: &str, draw_symbol: impl Fn(&Canvas, Point) + 'static) -> Self {
        Self { label: label.to_owned(), draw_symbol: Box::new(draw_symbol) }
    }
}

/// Groups of entries, one below another, each in columns of its own.
pub struct Legend {
    font: Font,
    /// Each entry's offset from the legend's top left corner, its lines, and its symbol.
    placed: Vec<(Point, Vec<String>, DrawSymbol)>,
    /// Of its widest row.
    pub width: f64,
    /// Of all its rows.
    pub height: f64,
}

impl Legend {
    /// An empty legend.
    pub fn new(font: &Font) -> Self {
        Self { font: font.clone(), placed: Vec::new(), width: 0.0, height: 0.0 }
    }

    /// The entries one below another, no wider than `room`.
    pub(crate) fn column(font: &Font, entries: Vec<LegendEntry>, room: f64) -> Self {
        let mut legend = Self::new(font);
        legend.add_column(shown(entries), (0.0, 0.0), room);
        legend
    }

    /// Adds the entries in as few rows as fit a width of `room`.
    pub fn add_group(&mut self, entries: Vec<LegendEntry>, room: f64) {
        let entries = shown(entries);
        let widths: Vec<f64> = entries
            .iter()
            .map(|entry| SYMBOL_WIDTH + self.font.width(&entry.label, TEXT_SIZE) + GAP)
            .collect();
        let column_widths =
            |rows: usize| widths.chunks(rows).map(|column| column.iter().copied().fold(0.0, f64::max));
        let fits = |rows: usize| column_widths(rows).sum::<f64>() <= room + GAP;
        let rows = (1..entries.len()).find(|&rows| fits(rows)).unwrap_or(entries.len().max(1));
        let (mut left, top) = (0.0, self.height);
        let mut entries = entries.into_iter();
        for column_width in column_widths(rows) {
            self.add_column(entries.by_ref().take(rows).collect(), (left, top), room);
            left += column_width;
        }
    }

    fn add_column(&mut self, entries: Vec<LegendEntry>, (left, mut top): Point, room: f64) {
        for entry in entries {
            let lines = self.font.wrapped(&entry.label, TEXT_SIZE, room - SYMBOL_WIDTH, MOST_LINES);
            let widest = self.font.widest(&lines, TEXT_SIZE);
            let height = lines.len() as f64 * LINE_HEIGHT + ROW_GAP;
            self.placed.push(((left, top + (LINE_HEIGHT + ROW_GAP) / 2.0), lines, entry.draw_symbol));
            top += height;
            self.width = self.width.max(left + SYMBOL_WIDTH + widest);
            self.height = self.height.max(top);
        }
    }

    /// Draws it from its top left corner.
    pub fn draw(&self, canvas: &Canvas, (left, top): Point) {
        for ((x, y), lines, draw_symbol) in &self.placed {
            draw_symbol(canvas, (left + x + SYMBOL_WIDTH / 2.0 - 3.0, top + y));
            for (index, line) in lines.iter().enumerate() {
                let at = (left + x + SYMBOL_WIDTH, top + y + index as f64 * LINE_HEIGHT);
                canvas.text(line, at, TEXT_SIZE, Anchor::Left, INK);
            }
        }
    }
}

/// The entries that have a label, up to the limit.
fn shown(mut entries: Vec<LegendEntry>) -> Vec<LegendEntry> {
    entries.retain(|entry| !entry.label.is_empty());
    if entries.len() > MOST_ENTRIES {
        let more = format!("… and {} more", entries.len() - MOST_ENTRIES);
        entries.truncate(MOST_ENTRIES);
        entries.push(LegendEntry::new(&more, |_, _| {}));
    }
    entries
}
