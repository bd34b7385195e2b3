//! Writes a picture as PDF.
//!
//! Letters are outlines, so the file needs no font. It holds no date, so it is the same on every run.

use indexmap::{IndexMap, IndexSet};
use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref};

use crate::canvas::Point;
use crate::font::Glyph;
use crate::outline::{Outline, Segment};
use crate::page::PIXELS_IN_A_POINT;
use crate::palette::Colour;
use crate::picture::{Item, Picture};

/// No glyph reaches further than this from its origin.
const GLYPH_REACH: f32 = 8192.0;

pub fn write(picture: &Picture) -> Vec<u8> {
    let scale = picture.pixels_in_a_unit / PIXELS_IN_A_POINT;
    let [width, height] = [picture.size.0, picture.size.1].map(|side| short(side * scale));
    let mut drawing =
        Drawing { content: Content::new(), glyphs: picture.outlines(), opacities: IndexSet::new() };
    // In a PDF, y runs upwards.
    let scale = scale as f32;
    drawing.content.transform([scale, 0.0, 0.0, -scale, 0.0, height]).set_line_join(LineJoinStyle::RoundJoin);
    for item in &picture.items {
        drawing.add(item);
    }
    drawing.into_file(Rect::new(0.0, 0.0, width, height))
}

/// A page, and what it refers to by number.
struct Drawing {
    content: Content,
    glyphs: IndexMap<Glyph, Outline>,
    /// In hundredths.
    opacities: IndexSet<u8>,
}

impl Drawing {
    fn add(&mut self, item: &Item) {
        let content = &mut self.content;
        content.save_state();
        match item {
            Item::Stroke { points, is_closed, colour, thickness, dash } => {
                let [red, green, blue] = rgb(*colour);
                content.set_stroke_rgb(red, green, blue).set_line_width(*thickness as f32);
                content.set_dash_pattern(dash.iter().map(|&length| length as f32), 0.0);
                trace(content, points);
                if *is_closed {
                    content.close_and_stroke()
                } else {
                    content.stroke()
                };
            }
            Item::Fill { corners, colour, opacity } => {
                let [red, green, blue] = rgb(*colour);
                content.set_fill_rgb(red, green, blue);
                if *opacity < 1.0 {
                    let (index, _) = self.opacities.insert_full((opacity * 100.0).round() as u8);
                    content.set_parameters(Name(format!("o{index}").as_bytes()));
                }
                trace(content, corners);
                content.fill_nonzero();
            }
            Item::Text(text) => {
                let [red, green, blue] = rgb(text.colour);
                content.set_fill_rgb(red, green, blue).transform(text.matrix().map(|entry| entry as f32));
                let mut last = (0.0, 0.0);
                for &(glyph, (x, y)) in &text.line.glyphs {
                    let Some(index) = self.glyphs.get_index_of(&glyph) else { continue };
                    content.transform([1.0, 0.0, 0.0, 1.0, (x - last.0) as f32, (y - last.1) as f32]);
                    content.x_object(Name(format!("g{index}").as_bytes()));
                    last = (x, y);
                }
            }
        }
        content.restore_state();
    }

    fn into_file(self, size: Rect) -> Vec<u8> {
        let [catalog, pages, page, content] = [1, 2, 3, 4].map(Ref::new);
        let glyph_id = |index: usize| Ref::new(5 + index as i32);
        let packed = |bytes: &[u8]| miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6);
        let mut file = Pdf::new();
        // pdfTeX warns of a figure whose version is later than its own.
        file.set_version(1, 4);
        file.catalog(catalog).pages(pages);
        file.pages(pages).kids([page]).count(1);

        let mut page = file.page(page);
        page.parent(pages).media_box(size).contents(content);
        let mut resources = page.resources();
        let mut glyphs = resources.x_objects();
        for index in 0..self.glyphs.len() {
            glyphs.pair(Name(format!("g{index}").as_bytes()), glyph_id(index));
        }
        glyphs.finish();
        let mut states = resources.ext_g_states();
        for (index, &opacity) in self.opacities.iter().enumerate() {
            let name = format!("o{index}");
            states.insert(Name(name.as_bytes())).dict().pair(Name(b"ca"), f32::from(opacity) / 100.0);
        }
        states.finish();
        resources.finish();
        page.finish();

        file.stream(content, &packed(&self.content.finish())).filter(Filter::FlateDecode);
        for (index, glyph) in self.glyphs.values().enumerate() {
            let bounds = Rect::new(-GLYPH_REACH, -GLYPH_REACH, GLYPH_REACH, GLYPH_REACH);
            file.form_xobject(glyph_id(index), &packed(&filled(glyph)))
                .bbox(bounds)
                .filter(Filter::FlateDecode);
        }
        file.finish()
    }
}

/// To a hundredth, which keeps the file short.
fn short(x: f64) -> f32 {
    ((x * 100.0).round() / 100.0) as f32
}

fn rgb(Colour(red, green, blue): Colour) -> [f32; 3] {
    [red, green, blue].map(|part| (f32::from(part) / 0.255).round() / 1000.0)
}

fn trace(content: &mut Content, points: &[Point]) {
    for (index, &(x, y)) in points.iter().enumerate() {
        if index == 0 {
            content.move_to(short(x), short(y))
        } else {
            content.line_to(short(x), short(y))
        };
    }
}

/// The commands that draw a glyph.
fn filled(outline: &Outline) -> Vec<u8> {
    let mut content = Content::new();
    let mut last = (0.0, 0.0);
    for segment in outline {
        match *segment {
            Segment::Move((x, y)) => content.move_to(x, y),
            Segment::Line((x, y)) => content.line_to(x, y),
            // PDF has only cubic curves. A whole unit of the font is too small to see.
            Segment::Quadratic((x1, y1), (x, y)) => {
                let near = |end: f32, control: f32| ((end + 2.0 * control) / 3.0).round();
                content.cubic_to(near(last.0, x1), near(last.1, y1), near(x, x1), near(y, y1), x, y)
            }
            Segment::Cubic((x1, y1), (x2, y2), (x, y)) => content.cubic_to(x1, y1, x2, y2, x, y),
            Segment::Close => content.close_path(),
        };
        if let Segment::Move(end)
        | Segment::Line(end)
        | Segment::Quadratic(_, end)
        | Segment::Cubic(_, _, end) = *segment
        {
            last = end;
        }
    }
    content.fill_nonzero();
    content.finish().to_vec()
}
