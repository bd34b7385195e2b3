//! A legend. It stands below the picture, where it can cover no data.

use super::canvas::{Anchor, Canvas, Point, width, wrapped};
use super::palette::INK;

const SIZE: f64 = 13.0;
const LINE: f64 = 21.0;
/// The room for an entry's sample, and the gap after its text.
const SAMPLE: f64 = 36.0;
const GAP: f64 = 22.0;
const MOST_ENTRIES: usize = 60;

/// Draws an entry's sample, given its middle.
pub type Sample = Box<dyn Fn(&Canvas<'_>, Point)>;

/// Groups of entries, each in columns of its own.
#[derive(Default)]
pub struct Legend {
    placed: Vec<(Point, String, Sample)>,
    pub height: f64,
}

impl Legend {
    pub fn add_group(&mut self, mut entries: Vec<(String, Sample)>, room: f64) {
        if entries.len() > MOST_ENTRIES {
            let more = format!("… and {} more; narrow the plot with `where`", entries.len() - MOST_ENTRIES);
            entries.splice(MOST_ENTRIES.., [(more, Box::new(|_: &Canvas<'_>, _| {}) as Sample)]);
        }
        let widths: Vec<f64> = entries.iter().map(|entry| SAMPLE + width(&entry.0, SIZE) + GAP).collect();
        let column_widths = |rows: usize| {
            Vec::from_iter(widths.chunks(rows).map(|column| column.iter().copied().fold(0.0, f64::max)))
        };
        let rows = (1..entries.len())
            .find(|&rows| column_widths(rows).iter().sum::<f64>() <= room + GAP)
            .unwrap_or(entries.len());
        for (i, (label, sample)) in entries.into_iter().enumerate() {
            let at = (
                column_widths(rows)[..i / rows].iter().sum(),
                self.height + LINE * ((i % rows) as f64 + 0.5),
            );
            self.placed.push((at, wrapped(&label, SIZE, room - SAMPLE, 1).concat(), sample));
        }
        self.height += LINE * rows as f64;
    }

    pub fn draw(&self, canvas: &Canvas<'_>, (left, top): Point) {
        for ((x, y), label, sample) in &self.placed {
            sample(canvas, (left + x + SAMPLE / 2.0 - 4.0, top + y));
            canvas.text(label, (left + x + SAMPLE, top + y), SIZE, Anchor::Left, INK);
        }
    }
}
