//! The size of a picture and of its text.
//!
//! Everything is laid out in units of which the plain text is [`TEXT_SIZE`] high. So a smaller font
//! gives a page more units, and a narrower page fewer.

use crate::canvas::{Anchor, Canvas};
use crate::font::Font;
use crate::palette::{INK, MUTED};

/// Of ticks and legends, in units. This is the size that the user sets.
pub const TEXT_SIZE: f64 = 13.0;
/// The height of a line, against its font's size.
pub const LEADING: f64 = 1.3;
/// A pixel is a 96th of an inch, as in SVG, and a point is a 72nd.
pub const PIXELS_IN_A_POINT: f64 = 96.0 / 72.0;
/// A chart whose size is not given has so many units across. Its text is then still 6.5 points high
/// when it is shrunk to a column of 85 mm.
pub const CHART_UNITS: f64 = 480.0;
/// The same chart's width in pixels.
const CHART_PIXELS: f64 = 800.0;
const TITLE_SIZE: f64 = 14.5;
const NOTE_SIZE: f64 = 11.5;

/// A picture's size, as far as the user has said.
#[derive(Clone, Copy, Debug, Default)]
pub struct PictureSize {
    /// In pixels.
    pub width: Option<f64>,
    /// In pixels.
    pub height: Option<f64>,
    /// In points.
    pub font_size: Option<f64>,
}

impl PictureSize {
    /// The font's size in pixels, on a page whose size is given.
    pub fn font_pixels(self) -> f64 {
        self.font_size.map_or(TEXT_SIZE, |points| points * PIXELS_IN_A_POINT)
    }

    fn is_given(self) -> bool {
        self.width.is_some() || self.height.is_some() || self.font_size.is_some()
    }
}

/// The room for a picture, in units.
#[derive(Clone)]
pub struct Page {
    /// With its margins.
    pub width: f64,
    /// `None` leaves it to what the picture holds.
    pub height: Option<f64>,
    /// The blank margin around the picture.
    pub edge: f64,
    /// Of all its text.
    pub font: Font,
    pub(crate) pixels_in_a_unit: f64,
}

impl Page {
    /// A page that the user has sized goes into a document, so it has thin margins.
    pub fn new(size: PictureSize, usual_pixels: f64, font: Font) -> Self {
        let pixels_in_a_unit = size.font_pixels() / TEXT_SIZE;
        Self {
            width: size.width.unwrap_or(usual_pixels) / pixels_in_a_unit,
            height: size.height.map(|height| height / pixels_in_a_unit),
            edge: if size.is_given() { 4.0 } else { 10.0 },
            font,
            pixels_in_a_unit,
        }
    }

    /// A page for a chart. Unless its size is given, it is `usual_units` wide.
    pub(crate) fn for_chart(size: PictureSize, usual_units: f64, font: &Font) -> Self {
        let page = Self::new(size, CHART_PIXELS, font.clone());
        if size.is_given() {
            page
        } else {
            Self { width: usual_units, pixels_in_a_unit: CHART_PIXELS / CHART_UNITS, ..page }
        }
    }

    /// A title that begins at `left`, or at the margin if that saves a line.
    pub fn title(&self, text: &str, left: f64) -> Title {
        let lines_from = |left: f64| self.font.wrapped(text, TITLE_SIZE, self.width - self.edge - left, 4);
        let left = if lines_from(self.edge).len() < lines_from(left).len() { self.edge } else { left };
        Title { lines: lines_from(left), left, top: self.edge }
    }

    /// Small print for the foot of the page. Each of the `notes` begins a line.
    pub(crate) fn footnotes(&self, notes: &[String]) -> Footnotes {
        let wrap = |note: &String| self.font.wrapped(note, NOTE_SIZE, self.width - 2.0 * self.edge, 8);
        Footnotes { lines: notes.iter().flat_map(wrap).collect(), left: self.edge }
    }
}

/// The heading of a page.
pub struct Title {
    lines: Vec<String>,
    left: f64,
    top: f64,
}

impl Title {
    /// Where the rest of the page begins.
    pub fn bottom(&self) -> f64 {
        self.top + self.lines.len() as f64 * TITLE_SIZE * LEADING
    }

    /// Draws it at the top of the page.
    pub fn draw(&self, canvas: &Canvas) {
        canvas.paragraph(&self.lines, (self.left, self.top), TITLE_SIZE, Anchor::Left, INK);
    }
}

pub struct Footnotes {
    lines: Vec<String>,
    left: f64,
}

impl Footnotes {
    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * NOTE_SIZE * LEADING
    }

    pub fn draw(&self, canvas: &Canvas, top: f64) {
        canvas.paragraph(&self.lines, (self.left, top), NOTE_SIZE, Anchor::Left, MUTED);
    }
}
