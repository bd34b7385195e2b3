//! Lines, shapes and text, in the units of a page, with y downwards.

use std::cell::RefCell;

use crate::font::{Font, printable};
use crate::page::{LEADING, Page};
use crate::palette::{Colour, PAPER, Shape};
use crate::picture::{Item, Picture, Text};

/// An x and a y.
pub type Point = (f64, f64);
/// The lengths of dashes and gaps in turn. Empty for a solid line.
pub type Dash = &'static [f64];

/// How far a line's middle lies above its baseline, against the font's size.
const HALF_X_HEIGHT: f64 = 0.3;
/// The way that slanted text runs.
pub const SLANT: Point = (0.8, -0.6);

/// A rectangle on the page.
#[derive(Clone, Copy, Debug)]
pub struct Area {
    /// Its least x.
    pub left: f64,
    /// Its least y.
    pub top: f64,
    /// Its greatest x.
    pub right: f64,
    /// Its greatest y.
    pub bottom: f64,
}

impl Area {
    pub(crate) fn new((left, top): Point, (width, height): Point) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    /// The place at these shares of its width and height, from its lower left corner.
    pub(crate) fn at(self, (across, up): Point) -> Point {
        (self.left + across * (self.right - self.left), self.bottom - up * (self.bottom - self.top))
    }

    pub(crate) fn contains(self, (x, y): Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub(crate) fn corners(self) -> [Point; 4] {
        [(self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)]
    }
}

/// Which part of a text stands at its place.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    /// Its left end.
    Left,
    /// Its middle.
    Centre,
    /// Its right end.
    Right,
    /// Its middle, and it reads upwards.
    Upright,
    /// Its end, and it reads upwards.
    Hanging,
    /// Its end, and it rises to the right.
    Slanted,
}

/// What has been drawn so far.
pub struct Canvas {
    items: RefCell<Vec<Item>>,
    font: Font,
}

impl Canvas {
    /// Draws a picture as wide as the page. It is as high as the page too, unless `needed_height` is more.
    pub fn picture(page: &Page, needed_height: f64, draw: impl FnOnce(&Self)) -> Picture {
        let height = page.height.map_or(needed_height.ceil(), |height| height.max(needed_height));
        let canvas = Self { items: RefCell::default(), font: page.font.clone() };
        canvas.rectangle((0.0, 0.0), (page.width, height), PAPER, 1.0);
        draw(&canvas);
        let Self { items, font } = canvas;
        Picture {
            size: (page.width, height),
            pixels_in_a_unit: page.pixels_in_a_unit,
            items: items.take(),
            font,
        }
    }

    fn add(&self, item: Item) {
        self.items.borrow_mut().push(item);
    }

    /// A solid line through the points.
    pub fn line(&self, points: impl IntoIterator<Item = Point>, colour: Colour, thickness: f64) {
        self.broken_line(points, colour, thickness, &[]);
    }

    /// A straight line of even dashes.
    pub fn dashed(&self, from: Point, to: Point, colour: Colour, thickness: f64) {
        self.broken_line([from, to], colour, thickness, &[4.5, 4.0]);
    }

    pub(crate) fn broken_line(
        &self,
        points: impl IntoIterator<Item = Point>,
        colour: Colour,
        thickness: f64,
        dash: Dash,
    ) {
        self.add(Item::Stroke {
            points: points.into_iter().collect(),
            is_closed: false,
            colour,
            thickness,
            dash,
        });
    }

    /// The edge of a polygon.
    pub(crate) fn rim(&self, corners: impl IntoIterator<Item = Point>, colour: Colour, thickness: f64) {
        self.add(Item::Stroke {
            points: corners.into_iter().collect(),
            is_closed: true,
            colour,
            thickness,
            dash: &[],
        });
    }

    /// A filled polygon.
    pub fn polygon(&self, corners: impl IntoIterator<Item = Point>, colour: Colour, opacity: f64) {
        self.add(Item::Fill { corners: corners.into_iter().collect(), colour, opacity });
    }

    /// A filled rectangle between two opposite corners.
    pub fn rectangle(&self, (left, top): Point, (right, bottom): Point, colour: Colour, opacity: f64) {
        self.polygon(Area { left, top, right, bottom }.corners(), colour, opacity);
    }

    /// A filled shape about `centre`, scaled to `radius`.
    pub fn shape(&self, shape: Shape, centre: Point, radius: f64, colour: Colour) {
        self.polygon(shape.corners(centre, radius), colour, 1.0);
    }

    /// One line of text, whose middle is at the height of (x, y).
    pub fn text(&self, text: &str, (x, y): Point, size: f64, anchor: Anchor, colour: Colour) {
        if text.is_empty() {
            return;
        }
        let (share_before, direction) = match anchor {
            Anchor::Left => (0.0, (1.0, 0.0)),
            Anchor::Centre => (0.5, (1.0, 0.0)),
            Anchor::Right => (1.0, (1.0, 0.0)),
            Anchor::Upright => (0.5, (0.0, -1.0)),
            Anchor::Hanging => (1.0, (0.0, -1.0)),
            Anchor::Slanted => (1.0, SLANT),
        };
        let (back, drop) = (share_before * self.font.width(text, size), HALF_X_HEIGHT * size);
        let start =
            (x - back * direction.0 - drop * direction.1, y - back * direction.1 + drop * direction.0);
        self.add(Item::Text(Text {
            words: printable(text),
            line: self.font.line(text),
            start,
            direction,
            size,
            colour,
        }));
    }

    /// Lines of text, one below another from y on. Upright lines go to the right from x on.
    pub(crate) fn paragraph(
        &self,
        lines: &[impl AsRef<str>],
        (x, y): Point,
        size: f64,
        anchor: Anchor,
        colour: Colour,
    ) {
        for (index, line) in lines.iter().enumerate() {
            let offset = (index as f64 + 0.5) * size * LEADING;
            let at = if anchor == Anchor::Upright { (x + offset, y) } else { (x, y + offset) };
            self.text(line.as_ref(), at, size, anchor, colour);
        }
    }
}
