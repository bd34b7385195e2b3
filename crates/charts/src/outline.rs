//! The shapes of letters, in whole units of the em, with y downwards.

use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::font::EM;

pub type Corner = (f32, f32);

#[derive(Clone, Copy, Debug)]
pub enum Segment {
    Move(Corner),
    Line(Corner),
    /// A control point, and the end.
    Quadratic(Corner, Corner),
    /// Two control points, and the end.
    Cubic(Corner, Corner, Corner),
    Close,
}

/// Empty for a space.
pub type Outline = Vec<Segment>;

pub fn of_glyph(face: &Face<'_>, id: u16) -> Outline {
    let mut pen = Pen::new(face, 1.0, (0.0, 0.0));
    face.outline_glyph(GlyphId(id), &mut pen);
    pen.outline
}

/// A box with the character's number in Unicode, so that no two missing letters look alike.
pub fn numbered_box(face: &Face<'_>, character: char) -> Outline {
    let (left, top, right, bottom) = (70.0, -1720.0, 1978.0, 360.0);
    let rim = 60.0;
    let mut outline = Vec::new();
    // The inner rectangle runs the other way round, which makes it a hole.
    let outer = [(left, top), (right, top), (right, bottom), (left, bottom)];
    let inner = [
        (left + rim, top + rim),
        (left + rim, bottom - rim),
        (right - rim, bottom - rim),
        (right - rim, top + rim),
    ];
    for [first, others @ ..] in [outer, inner] {
        outline.push(Segment::Move(first));
        outline.extend(others.map(Segment::Line));
        outline.push(Segment::Close);
    }
    let number = u32::from(character);
    let digits = if number <= 0xffff { format!("{number:04X}") } else { format!("{number:06X}") };
    let in_a_row = digits.len() / 2;
    let step = 1560.0 / in_a_row as f32;
    for (index, digit) in digits.chars().enumerate() {
        let origin = (290.0 + step * (index % in_a_row) as f32, -760.0 + 920.0 * (index / in_a_row) as f32);
        let mut pen = Pen::new(face, step / 1560.0, origin);
        face.outline_glyph(face.glyph_index(digit).unwrap_or_default(), &mut pen);
        outline.extend(pen.outline);
    }
    outline
}

struct Pen {
    outline: Outline,
    scale: f32,
    origin: Corner,
}

impl Pen {
    fn new(face: &Face<'_>, size: f32, origin: Corner) -> Self {
        Self { outline: Vec::new(), scale: size * EM as f32 / f32::from(face.units_per_em()), origin }
    }

    /// Adding 0.0 turns −0 into 0.
    fn at(&self, x: f32, y: f32) -> Corner {
        ((self.origin.0 + self.scale * x).round() + 0.0, (self.origin.1 - self.scale * y).round() + 0.0)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.outline.push(Segment::Move(self.at(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.outline.push(Segment::Line(self.at(x, y)));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.outline.push(Segment::Quadratic(self.at(x1, y1), self.at(x, y)));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.outline.push(Segment::Cubic(self.at(x1, y1), self.at(x2, y2), self.at(x, y)));
    }

    fn close(&mut self) {
        self.outline.push(Segment::Close);
    }
}
