//! The size of a picture and of its text.
//!
//! Everything is laid out in units of which the plain text is [`TEXT_SIZE`] high. So a smaller font
//! gives a page more units, and a narrower page fewer. At the usual font size, a unit is a pixel.

use super::canvas::{Anchor, Canvas, wrapped};
use super::palette::INK;
use crate::config::PictureSize;

/// Of ticks and legends. This is the size that the user sets.
pub const TEXT_SIZE: f64 = 13.0;
/// The height of a line, against its font's size.
pub const LEADING: f64 = 1.35;

#[derive(Clone, Copy)]
pub struct Page {
    pub width: f64,
    /// `None` leaves it to what the picture holds.
    pub height: Option<f64>,
    pub pixels_in_a_unit: f64,
    /// The blank margin around the picture.
    pub edge: f64,
    pub label_size: f64,
    title_size: f64,
}

impl Page {
    /// A page that the user has sized goes into a document, so it has thin margins and even text.
    pub fn new(size: PictureSize, usual_width: f64) -> Self {
        let pixels_in_a_unit = size.font_pixels() / TEXT_SIZE;
        let is_sized = size.width.is_some() || size.font_size.is_some();
        let (edge, label_size, title_size) =
            if is_sized { (4.0, TEXT_SIZE, 14.5) } else { (18.0, 14.5, 17.0) };
        Self {
            width: size.width.unwrap_or(usual_width) / pixels_in_a_unit,
            height: size.height.map(|height| height / pixels_in_a_unit),
            pixels_in_a_unit,
            edge,
            label_size,
            title_size,
        }
    }

    /// The height of a line of an axis's label.
    pub fn label_line(&self) -> f64 {
        self.label_size * LEADING
    }

    /// A title that begins at `left`, or at the margin if that saves a line.
    pub fn title(&self, text: &str, left: f64) -> Title {
        let lines_from = |left: f64| wrapped(text, self.title_size, self.width - self.edge - left, 4);
        let left = if lines_from(self.edge).len() < lines_from(left).len() { self.edge } else { left };
        Title { lines: lines_from(left), left, top: self.edge, size: self.title_size }
    }
}

pub struct Title {
    lines: Vec<String>,
    left: f64,
    top: f64,
    size: f64,
}

impl Title {
    pub fn bottom(&self) -> f64 {
        self.top + self.lines.len() as f64 * self.size * LEADING
    }

    pub fn draw(&self, canvas: &Canvas) {
        for (index, line) in self.lines.iter().enumerate() {
            let y = self.top + (index as f64 + 0.5) * self.size * LEADING;
            canvas.text(line, (self.left, y), self.size, Anchor::Left, INK);
        }
    }
}
