//! A finished picture, before it has a format.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::canvas::{Dash, Point};
use crate::font::{EM, Font, Glyph, Line};
use crate::format::{Error, Format};
use crate::outline::Outline;
use crate::palette::Colour;
use crate::{pdf, png, svg};

/// Lines, shapes and text on white paper.
pub struct Picture {
    /// Its width and height, in units.
    pub(crate) size: Point,
    pub(crate) pixels_in_a_unit: f64,
    /// From the back to the front.
    pub(crate) items: Vec<Item>,
    pub(crate) font: Font,
}

pub enum Item {
    Stroke { points: Vec<Point>, is_closed: bool, colour: Colour, thickness: f64, dash: Dash },
    Fill { corners: Vec<Point>, colour: Colour, opacity: f64 },
    Text(Text),
}

pub struct Text {
    pub words: String,
    pub line: Arc<Line>,
    /// Where its baseline begins.
    pub start: Point,
    /// The way that it runs, as a step of length 1.
    pub direction: Point,
    pub size: f64,
    pub colour: Colour,
}

impl Text {
    /// The matrix that takes its line's units to the page's, in the order that SVG and PDF share.
    pub fn matrix(&self) -> [f64; 6] {
        let scale = self.size / EM;
        let (cos, sin) = (scale * self.direction.0, scale * self.direction.1);
        [cos, sin, -sin, cos, self.start.0, self.start.1]
    }

    pub fn length(&self) -> f64 {
        self.line.width * self.size / EM
    }
}

impl Picture {
    /// The text of its SVG file.
    pub fn svg(&self) -> String {
        svg::write(self)
    }

    /// Its PDF file.
    pub fn pdf(&self) -> Vec<u8> {
        pdf::write(self)
    }

    /// Its file in any format.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, Error> {
        match format {
            Format::Png => png::write(self),
            Format::Svg => Ok(self.svg().into()),
            Format::Pdf => Ok(self.pdf()),
        }
    }

    /// Its width in units, of which its plain text is [`TEXT_SIZE`](crate::TEXT_SIZE) high.
    pub fn width(&self) -> f64 {
        self.size.0
    }

    /// Its width and height.
    pub(crate) fn pixels(&self) -> Point {
        (self.size.0 * self.pixels_in_a_unit, self.size.1 * self.pixels_in_a_unit)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        self.items.iter().filter_map(|item| if let Item::Text(text) = item { Some(text) } else { None })
    }

    /// The outline of each glyph that is used, and is not blank.
    pub(crate) fn outlines(&self) -> IndexMap<Glyph, Outline> {
        let mut outlines = IndexMap::new();
        for &(glyph, _) in self.texts().flat_map(|text| &text.line.glyphs) {
            outlines.entry(glyph).or_insert_with(|| self.font.outline(glyph));
        }
        outlines.retain(|_, outline: &mut Outline| !outline.is_empty());
        outlines
    }
}
