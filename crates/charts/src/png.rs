//! Writes a picture as PNG.

use indexmap::IndexMap;
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

use crate::canvas::Point;
use crate::font::Glyph;
use crate::format::Error;
use crate::outline::{Outline, Segment};
use crate::palette::Colour;
use crate::picture::{Item, Picture};

/// The dots across a PNG, as far as `DOTS_IN_A_PIXEL` allows: 300 to an inch across a page.
const DOTS_ACROSS: f64 = 1600.0;
/// The least and the most.
const DOTS_IN_A_PIXEL: (f64, f64) = (2.0, 4.0);

pub fn write(picture: &Picture) -> Result<Vec<u8>, Error> {
    let (width, height) = picture.pixels();
    let dots = (DOTS_ACROSS / width).clamp(DOTS_IN_A_PIXEL.0, DOTS_IN_A_PIXEL.1);
    let mut pixmap =
        Pixmap::new((width * dots).round() as u32, (height * dots).round() as u32).ok_or(Error::TooLarge)?;
    pixmap.fill(tiny_skia::Color::WHITE);
    let scale = (dots * picture.pixels_in_a_unit) as f32;
    let letters =
        picture.outlines().iter().filter_map(|(&glyph, outline)| Some((glyph, letter(outline)?))).collect();
    for item in &picture.items {
        draw(&mut pixmap, item, Transform::from_scale(scale, scale), &letters);
    }
    pixmap.encode_png().map_err(|_| Error::TooLarge)
}

fn draw(pixmap: &mut Pixmap, item: &Item, to_dots: Transform, letters: &IndexMap<Glyph, Path>) {
    match item {
        Item::Stroke { points, is_closed, colour, thickness, dash } => {
            let Some(path) = polyline(points, *is_closed) else { return };
            let dash = StrokeDash::new(dash.iter().map(|&length| length as f32).collect(), 0.0);
            let stroke =
                Stroke { width: *thickness as f32, line_join: LineJoin::Round, dash, ..Stroke::default() };
            pixmap.stroke_path(&path, &paint(*colour, 1.0), &stroke, to_dots, None);
        }
        Item::Fill { corners, colour, opacity } => {
            let Some(path) = polyline(corners, true) else { return };
            pixmap.fill_path(&path, &paint(*colour, *opacity), FillRule::Winding, to_dots, None);
        }
        Item::Text(text) => {
            let [a, b, c, d, e, f] = text.matrix().map(|entry| entry as f32);
            let of_line = to_dots.pre_concat(Transform::from_row(a, b, c, d, e, f));
            for (glyph, (x, y)) in &text.line.glyphs {
                let Some(path) = letters.get(glyph) else { continue };
                let of_letter = of_line.pre_translate(*x as f32, *y as f32);
                pixmap.fill_path(path, &paint(text.colour, 1.0), FillRule::Winding, of_letter, None);
            }
        }
    }
}

fn paint(Colour(red, green, blue): Colour, opacity: f64) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0).round() as u8);
    paint
}

/// `None` if there is nothing to draw.
fn polyline(points: &[Point], is_closed: bool) -> Option<Path> {
    let (&(x, y), others) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(x as f32, y as f32);
    for &(x, y) in others {
        path.line_to(x as f32, y as f32);
    }
    if is_closed {
        path.close();
    }
    path.finish()
}

fn letter(outline: &Outline) -> Option<Path> {
    let mut path = PathBuilder::new();
    for segment in outline {
        match *segment {
            Segment::Move((x, y)) => path.move_to(x, y),
            Segment::Line((x, y)) => path.line_to(x, y),
            Segment::Quadratic((x1, y1), (x, y)) => path.quad_to(x1, y1, x, y),
            Segment::Cubic((x1, y1), (x2, y2), (x, y)) => path.cubic_to(x1, y1, x2, y2, x, y),
            Segment::Close => path.close(),
        }
    }
    path.finish()
}
