//! SVG to PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::canvas::WORDS;
use crate::base::error::{At, Result, refuse};

/// The dots across a PNG, as far as `DOTS_IN_A_PIXEL` allows: 300 to an inch across a page.
const DOTS_ACROSS: f32 = 1600.0;
/// The least and the most.
const DOTS_IN_A_PIXEL: (f32, f32) = (2.0, 4.0);

/// Answers every request with the built-in font, so that a PNG is the same on every machine.
struct OnlyFont;

impl FontResolver for OnlyFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}

/// What a canvas's SVG shows, without its invisible words.
pub fn parse(svg: &str) -> Result<Tree> {
    let options =
        Options { style_sheet: Some(format!(".{WORDS} {{ display: none }}")), ..Options::default() };
    let resolvers = Resolvers { font: &OnlyFont, ..Resolvers::default() };
    Tree::from_str(svg, &options, &resolvers).at("a chart")
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    let tree = parse(svg)?;
    let scale = (DOTS_ACROSS / tree.size().width()).clamp(DOTS_IN_A_PIXEL.0, DOTS_IN_A_PIXEL.1);
    let width = (tree.size().width() * scale) as u32;
    let height = (tree.size().height() * scale) as u32;
    let Some(mut pixmap) = Pixmap::new(width, height) else {
        refuse!("a chart is too large to draw");
    };
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.encode_png().at("a chart")
}
