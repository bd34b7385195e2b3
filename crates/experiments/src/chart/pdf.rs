//! SVG to PDF, for the little of SVG that a canvas writes: plain fills, strokes, dashes and clips.
//!
//! Letters stay outlines, so the file needs no font. It holds no date, so it is the same on every run.

use indexmap::IndexSet;
use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref};
use resvg::tiny_skia::{self, PathSegment, Point, Transform};
use resvg::usvg::{Group, Node, Paint, Path};

use super::raster::parse;
use crate::base::error::Result;
use crate::config::PIXELS_IN_A_POINT;

/// No glyph reaches further than this from its origin.
const GLYPH_REACH: f32 = 8192.0;

pub fn pdf(svg: &str) -> Result<Vec<u8>> {
    let tree = parse(svg)?;
    let scale = (1.0 / PIXELS_IN_A_POINT) as f32;
    let (width, height) = (tree.size().width() * scale, tree.size().height() * scale);
    let mut drawing =
        Drawing { content: Content::new(), glyphs: IndexSet::new(), opacities: IndexSet::new() };
    // In a PDF, y runs upwards.
    drawing.content.transform([scale, 0.0, 0.0, -scale, 0.0, height]).set_line_join(LineJoinStyle::RoundJoin);
    drawing.add_group(tree.root());
    Ok(drawing.into_file(Rect::new(0.0, 0.0, width, height)))
}

/// A page, and what it refers to by number.
struct Drawing {
    content: Content,
    /// The commands that draw each glyph.
    glyphs: IndexSet<Vec<u8>>,
    /// In hundredths.
    opacities: IndexSet<u8>,
}

impl Drawing {
    fn add_group(&mut self, group: &Group) {
        self.content.save_state();
        if !group.transform().is_identity() {
            let Transform { sx, ky, kx, sy, tx, ty } = group.transform();
            self.content.transform([sx, ky, kx, sy, tx, ty]);
        }
        for node in group.clip_path().iter().flat_map(|clip| clip.root().children()) {
            if let Node::Path(path) = node {
                trace(&mut self.content, path.data());
                self.content.clip_nonzero().end_path();
            }
        }
        for node in group.children() {
            match node {
                Node::Group(group) => self.add_group(group),
                Node::Path(path) => self.add_path(path),
                Node::Text(text) => self.add_group(text.flattened()),
                Node::Image(_) => unreachable!("a canvas has no images"),
            }
        }
        self.content.restore_state();
    }

    fn add_path(&mut self, path: &Path) {
        self.content.save_state();
        if let Some(fill) = path.fill() {
            let [red, green, blue] = rgb(fill.paint());
            self.content.set_fill_rgb(red, green, blue);
            if fill.opacity().get() < 1.0 {
                let (index, _) = self.opacities.insert_full((fill.opacity().get() * 100.0).round() as u8);
                self.content.set_parameters(Name(format!("o{index}").as_bytes()));
            }
            self.fill(path.data());
        }
        if let Some(stroke) = path.stroke() {
            let [red, green, blue] = rgb(stroke.paint());
            self.content.set_stroke_rgb(red, green, blue).set_line_width(stroke.width().get());
            if let Some(dash) = stroke.dasharray() {
                self.content.set_dash_pattern(dash.iter().copied(), 0.0);
            }
            trace(&mut self.content, path.data());
            self.content.stroke();
        }
        self.content.restore_state();
    }

    /// Only letters have curves. They are long and recur, so each is stored once.
    fn fill(&mut self, outline: &tiny_skia::Path) {
        let is_curved = outline.segments().any(|segment| matches!(segment, PathSegment::QuadTo(..)));
        let is_near_origin =
            outline.points().iter().all(|point| point.x.abs().max(point.y.abs()) < GLYPH_REACH);
        if is_curved && is_near_origin {
            let mut glyph = Content::new();
            trace(&mut glyph, outline);
            glyph.fill_nonzero();
            let (index, _) = self.glyphs.insert_full(glyph.finish().to_vec());
            self.content.x_object(Name(format!("g{index}").as_bytes()));
        } else {
            trace(&mut self.content, outline);
            self.content.fill_nonzero();
        }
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
        for (index, glyph) in self.glyphs.iter().enumerate() {
            let bounds = Rect::new(-GLYPH_REACH, -GLYPH_REACH, GLYPH_REACH, GLYPH_REACH);
            file.form_xobject(glyph_id(index), &packed(glyph)).bbox(bounds).filter(Filter::FlateDecode);
        }
        file.finish()
    }
}

fn rgb(paint: &Paint) -> [f32; 3] {
    let Paint::Color(colour) = paint else { unreachable!("a canvas has only plain colours") };
    [colour.red, colour.green, colour.blue].map(|part| (f32::from(part) / 0.255).round() / 1000.0)
}

fn trace(content: &mut Content, outline: &tiny_skia::Path) {
    let mut last = Point::zero();
    for segment in outline.segments() {
        match segment {
            PathSegment::MoveTo(to) => {
                content.move_to(to.x, to.y);
                last = to;
            }
            PathSegment::LineTo(to) => {
                content.line_to(to.x, to.y);
                last = to;
            }
            // PDF has only cubic curves. A whole unit of the font is too small to see.
            PathSegment::QuadTo(control, to) => {
                let near = |end: f32, control: f32| ((end + 2.0 * control) / 3.0).round();
                let (x1, y1) = (near(last.x, control.x), near(last.y, control.y));
                content.cubic_to(x1, y1, near(to.x, control.x), near(to.y, control.y), to.x, to.y);
                last = to;
            }
            PathSegment::CubicTo(first, second, to) => {
                content.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
                last = to;
            }
            PathSegment::Close => {
                content.close_path();
            }
        }
    }
}
