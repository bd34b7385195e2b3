//! The built-in font: where the letters of a text stand, and their outlines.

use std::fmt::Write;
use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId, OutlineBuilder};

/// The font's own units, in a letter as wide as the font's size.
pub const EM: f64 = 2048.0;

static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is sound"));

/// A character in its line.
pub struct Letter {
    pub character: char,
    /// `None` if the font lacks it.
    pub glyph: Option<u16>,
    /// From the line's start, in the font's units.
    pub x: i64,
}

/// The letters of `text` from left to right, and their width in the font's units. A letter that the font
/// lacks gets a whole em, which is the width of a Chinese, Japanese or Korean one.
pub fn set(text: &str) -> (Vec<Letter>, f64) {
    let mut letters = Vec::new();
    let mut x = 0;
    let mut previous = None;
    for character in text.chars() {
        let glyph = FACE.glyph_index(character);
        x += previous.zip(glyph).and_then(kerning).map_or(0, i64::from);
        letters.push(Letter { character, glyph: glyph.map(|glyph| glyph.0), x });
        x += glyph.and_then(|glyph| FACE.glyph_hor_advance(glyph)).map_or(EM as i64, i64::from);
        previous = glyph;
    }
    (letters, x as f64)
}

fn kerning((left, right): (GlyphId, GlyphId)) -> Option<i16> {
    FACE.tables().kern?.subtables.into_iter().find_map(|table| table.glyphs_kerning(left, right))
}

/// Whether the text has Hebrew or Arabic, whose letters cannot simply be set from left to right.
pub fn needs_shaping(text: &str) -> bool {
    text.chars().any(|character| ('\u{590}'..='\u{8ff}').contains(&character))
}

/// A glyph as the data of an SVG path, with y downwards. Empty for a space.
pub fn outline(glyph: u16) -> String {
    let mut path = PathData::default();
    FACE.outline_glyph(GlyphId(glyph), &mut path);
    path.0
}

#[derive(Default)]
struct PathData(String);

impl PathData {
    fn add(&mut self, command: char, points: &[(f32, f32)]) {
        for (index, (x, y)) in points.iter().enumerate() {
            let before = if index == 0 { command } else { ' ' };
            write!(self.0, "{before}{} {}", *x as i32, -*y as i32).expect("a string takes any text");
        }
    }
}

impl OutlineBuilder for PathData {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.add('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.add('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.0.push('Z');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chinese_letter_is_an_em_wide() {
        assert_eq!(f64::from(FACE.units_per_em()), EM);
        assert_eq!(set("环形网络").1, 4.0 * EM);
    }
}
