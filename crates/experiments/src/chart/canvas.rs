//! Lines, shapes and text on an SVG, in the units of its page.
//!
//! Letters are drawn as outlines, each defined once, so that no viewer's fonts change the picture. The
//! words are there as well, as invisible text, for those who search or copy them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use html_escape::encode_text as escape;
use itertools::Itertools;

use super::font::{self, EM};
use super::page::Page;
use super::palette::{Colour, PAPER, Shape};

pub type Point = (f64, f64);
/// The lengths of dashes and gaps in turn. Empty for a solid line.
pub type Dash = &'static [f64];

/// The class of the invisible text.
pub const WORDS: &str = "words";
/// How far a line's middle lies above its baseline, against the font's size.
const HALF_X_HEIGHT: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Left,
    Centre,
    Right,
    /// Turned to read upwards, and centred.
    Upright,
}

/// XML has no way to hold most control characters.
fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

pub fn width(text: &str, size: f64) -> f64 {
    font::set(&printable(text)).1 * size / EM
}

/// `text` in at most `most` lines that are no wider than `room`. An empty text has none.
pub fn wrapped(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    const MOST_CHARACTERS: usize = 400;
    if text.is_empty() {
        return Vec::new();
    }
    let text = crate::base::text::shortened(text, MOST_CHARACTERS);
    // textwrap counts columns, not units. So guess how many fit, and go down until all lines do.
    let fitting = textwrap::core::display_width(&text) as f64 * room / width(&text, size).max(1.0);
    let guess = fitting.min(2.0 * MOST_CHARACTERS as f64) as usize + 1;
    let wrap_at = |columns| Vec::from_iter(textwrap::wrap(&text, columns).into_iter().map(String::from));
    let all_fit = |lines: &Vec<String>| lines.iter().all(|line| width(line, size) <= room);
    let mut lines = (1..=guess).rev().map(wrap_at).find(all_fit).unwrap_or_default();
    if lines.len() > most {
        lines.truncate(most);
        lines[most - 1].pop();
        lines[most - 1].push('…');
    }
    lines
}

#[derive(Default)]
pub struct Canvas {
    marks: RefCell<String>,
    words: RefCell<String>,
    /// The outline of each glyph that is used.
    glyphs: RefCell<BTreeMap<u16, String>>,
}

/// To a hundredth, which keeps the file short. Adding 0.0 turns −0 into 0.
fn short(x: f64) -> f64 {
    (x * 100.0).round() / 100.0 + 0.0
}

fn listed(points: impl IntoIterator<Item = Point>) -> String {
    points.into_iter().map(|(x, y)| format!("{},{}", short(x), short(y))).join(" ")
}

/// Draws a picture as wide as the page, and returns its SVG. It is as high as the page too, unless
/// `needed_height` is more.
pub fn picture(page: &Page, needed_height: f64, draw: impl FnOnce(&Canvas)) -> String {
    let height = page.height.map_or(needed_height.ceil(), |height| height.max(needed_height));
    let canvas = Canvas::default();
    canvas.rectangle((0.0, 0.0), (page.width, height), PAPER, 1.0);
    draw(&canvas);

    let [shown_width, shown_height] = [page.width, height].map(|side| short(side * page.pixels_in_a_unit));
    let (width, height) = (short(page.width), short(height));
    let (marks, words) = (canvas.marks.take(), canvas.words.take());
    let glyphs = canvas.glyphs.take().into_iter().filter(|(_, outline)| !outline.is_empty());
    let glyphs = glyphs.map(|(id, outline)| format!("<path id=\"g{id}\" d=\"{outline}\"/>\n")).join("");
    format!(
        r#"<svg width="{shown_width}" height="{shown_height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" font-family="DejaVu Sans, Verdana, sans-serif" xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">
<defs>
{glyphs}</defs>
{marks}<g class="{WORDS}" fill-opacity="0">
{words}</g>
</svg>
"#
    )
}

impl Canvas {
    fn add(&self, element: &str) {
        self.marks.borrow_mut().extend([element, "\n"]);
    }

    /// Cuts off all that `draw` puts outside a rectangle.
    pub fn clipped(&self, (left, top): Point, (right, bottom): Point, draw: impl FnOnce()) {
        // The name tells the rectangle, so that pictures that share a web page cannot mix theirs up.
        let id = format!("clip-{left:.0}-{top:.0}-{right:.0}-{bottom:.0}");
        let corners = listed([(left, top), (right, top), (right, bottom), (left, bottom)]);
        self.add(&format!(r#"<clipPath id="{id}"><polygon points="{corners}"/></clipPath>"#));
        self.add(&format!(r#"<g clip-path="url(#{id})">"#));
        draw();
        self.add("</g>");
    }

    pub fn line(&self, points: impl IntoIterator<Item = Point>, colour: Colour, thickness: f64) {
        self.broken_line(points, colour, thickness, &[]);
    }

    pub fn dashed(&self, from: Point, to: Point, colour: Colour, thickness: f64) {
        self.broken_line([from, to], colour, thickness, &[4.5, 4.0]);
    }

    pub fn broken_line(
        &self,
        points: impl IntoIterator<Item = Point>,
        colour: Colour,
        thickness: f64,
        dash: Dash,
    ) {
        let dash = if dash.is_empty() {
            String::new()
        } else {
            format!(r#" stroke-dasharray="{}""#, dash.iter().join(" "))
        };
        let points = listed(points);
        self.add(&format!(
            r#"<polyline fill="none" stroke="{colour}" stroke-width="{thickness}"{dash} points="{points}"/>"#
        ));
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = Point>, colour: Colour, opacity: f64) {
        let opacity = if opacity < 1.0 { format!(r#" fill-opacity="{opacity}""#) } else { String::new() };
        self.add(&format!(r#"<polygon fill="{colour}"{opacity} points="{}"/>"#, listed(corners)));
    }

    pub fn rectangle(&self, (left, top): Point, (right, bottom): Point, colour: Colour, opacity: f64) {
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour, opacity);
    }

    /// A filled shape about the centre (x, y), scaled to `radius`.
    pub fn shape(&self, shape: Shape, (x, y): Point, radius: f64, colour: Colour) {
        let corners = shape.outline().map(|(dx, dy)| (x + radius * dx, y + radius * dy));
        self.polygon(corners, colour, 1.0);
    }

    /// Text whose middle is at the height of (x, y).
    pub fn text(&self, text: &str, (x, y): Point, size: f64, anchor: Anchor, colour: Colour) {
        let text = printable(text);
        let (letters, length) = font::set(&text);
        let (length, drop) = (length * size / EM, HALF_X_HEIGHT * size);
        let (x, y, turn) = match anchor {
            Anchor::Left => (x, y + drop, ""),
            Anchor::Centre => (x - length / 2.0, y + drop, ""),
            Anchor::Right => (x - length, y + drop, ""),
            Anchor::Upright => (x + drop, y + length / 2.0, " rotate(-90)"),
        };
        let place = format!("translate({} {}){turn}", short(x), short(y));
        let words =
            format!("<text transform=\"{place}\" font-size=\"{size}\">\n{}\n</text>\n", escape(&text));
        self.words.borrow_mut().push_str(&words);

        let shown = if font::needs_shaping(&text) {
            format!(r#"<text font-size="{EM}">{}</text>"#, escape(&text))
        } else {
            letters.iter().map(|letter| self.letter(letter)).join("")
        };
        self.add(&format!(r#"<g transform="{place} scale({:.6})" fill="{colour}">{shown}</g>"#, size / EM));
    }

    /// A letter that the font lacks is left to the viewer, whose fonts may have it.
    fn letter(&self, &font::Letter { character, glyph, x }: &font::Letter) -> String {
        let Some(glyph) = glyph else {
            return format!(r#"<text x="{x}" font-size="{EM}">{character}</text>"#);
        };
        let mut glyphs = self.glyphs.borrow_mut();
        let is_blank = glyphs.entry(glyph).or_insert_with(|| font::outline(glyph)).is_empty();
        if is_blank { String::new() } else { format!(r##"<use xlink:href="#g{glyph}" x="{x}"/>"##) }
    }
}
