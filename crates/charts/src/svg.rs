//! Writes a picture as SVG.
//!
//! Letters are drawn as outlines, each defined once, so that no viewer's fonts change the picture. The
//! words are there as well, as invisible text, for those who search or copy them.

use html_escape::encode_text as escape;
use indexmap::IndexMap;
use itertools::Itertools;

use crate::canvas::Point;
use crate::font::{EM, Glyph};
use crate::outline::{Outline, Segment};
use crate::picture::{Item, Picture, Text};

pub fn write(picture: &Picture) -> String {
    let mut outlines = picture.outlines();
    outlines.retain(|glyph, _| matches!(glyph, Glyph::Drawn { .. }));
    let define = |(index, outline)| format!("<path id=\"g{index}\" d=\"{}\"/>\n", path_data(outline));
    let glyphs = outlines.values().enumerate().map(define).join("");
    let marks = picture.items.iter().map(|item| element(item, &outlines)).join("\n");
    let words = picture.texts().map(invisible_words).join("");
    let (shown_width, shown_height) = picture.pixels();
    let [shown_width, shown_height, width, height] =
        [shown_width, shown_height, picture.size.0, picture.size.1].map(short);
    format!(
        r#"<svg width="{shown_width}" height="{shown_height}" viewBox="0 0 {width} {height}" stroke-linejoin="round" font-family="DejaVu Sans, Verdana, sans-serif" xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">
<defs>
{glyphs}</defs>
{marks}
<g class="words" fill-opacity="0">
{words}</g>
</svg>
"#
    )
}

/// To a hundredth, which keeps the file short. Adding 0.0 turns −0 into 0.
fn short(x: f64) -> f64 {
    (x * 100.0).round() / 100.0 + 0.0
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", short(x), short(y))).join(" ")
}

fn element(item: &Item, outlines: &IndexMap<Glyph, Outline>) -> String {
    match item {
        Item::Stroke { points, is_closed, colour, thickness, dash } => {
            let tag = if *is_closed { "polygon" } else { "polyline" };
            let dash = if dash.is_empty() {
                String::new()
            } else {
                format!(r#" stroke-dasharray="{}""#, dash.iter().join(" "))
            };
            let points = listed(points);
            format!(
                r#"<{tag} fill="none" stroke="{colour}" stroke-width="{thickness}"{dash} points="{points}"/>"#
            )
        }
        Item::Fill { corners, colour, opacity } => {
            let opacity =
                if *opacity < 1.0 { format!(r#" fill-opacity="{opacity}""#) } else { String::new() };
            format!(r#"<polygon fill="{colour}"{opacity} points="{}"/>"#, listed(corners))
        }
        Item::Text(text) => {
            let letters = text.line.glyphs.iter().map(|&(glyph, at)| letter(glyph, at, outlines)).join("");
            format!(
                r#"<g transform="{} scale({:.6})" fill="{}">{letters}</g>"#,
                place(text),
                text.size / EM,
                text.colour
            )
        }
    }
}

fn place(text: &Text) -> String {
    let degrees = short(libm::atan2(text.direction.1, text.direction.0).to_degrees());
    let turn = if degrees == 0.0 { String::new() } else { format!(" rotate({degrees})") };
    format!("translate({} {}){turn}", short(text.start.0), short(text.start.1))
}

/// A letter that the font lacks is left to the viewer, whose fonts may have it.
fn letter(glyph: Glyph, (x, y): Point, outlines: &IndexMap<Glyph, Outline>) -> String {
    let drop = if y == 0.0 { String::new() } else { format!(r#" y="{y}""#) };
    match (glyph, outlines.get_index_of(&glyph)) {
        (Glyph::Missing(character), _) => format!(r#"<text x="{x}" font-size="{EM}">{character}</text>"#),
        (Glyph::Drawn { .. }, Some(index)) => format!(r##"<use xlink:href="#g{index}" x="{x}"{drop}/>"##),
        (Glyph::Drawn { .. }, None) => String::new(),
    }
}

fn invisible_words(text: &Text) -> String {
    format!(
        "<text transform=\"{}\" font-size=\"{}\">\n{}\n</text>\n",
        place(text),
        text.size,
        escape(&text.words)
    )
}

fn path_data(outline: &Outline) -> String {
    let command = |segment: &Segment| match *segment {
        Segment::Move((x, y)) => format!("M{x} {y}"),
        Segment::Line((x, y)) => format!("L{x} {y}"),
        Segment::Quadratic((x1, y1), (x, y)) => format!("Q{x1} {y1} {x} {y}"),
        Segment::Cubic((x1, y1), (x2, y2), (x, y)) => format!("C{x1} {y1} {x2} {y2} {x} {y}"),
        Segment::Close => "Z".to_owned(),
    };
    outline.iter().map(command).join("")
}
