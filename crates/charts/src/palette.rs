//! Colours that readers with any common colour blindness can tell apart, and shapes for those who
//! print in grey.

use std::fmt;

use crate::canvas::Point;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub(crate) u8, pub(crate) u8, pub(crate) u8);

impl Colour {
    /// From 0 for black to 255 for white: the luma of ITU-R BT.709.
    fn grey(self) -> f64 {
        0.2126 * f64::from(self.0) + 0.7152 * f64::from(self.1) + 0.0722 * f64::from(self.2)
    }

    /// The same hue, dark enough for letters on white.
    pub(crate) fn for_text(self) -> Self {
        const LIGHTEST: f64 = 110.0;
        let darker = |part: u8| (f64::from(part) * (LIGHTEST / self.grey()).min(1.0)) as u8;
        Self(darker(self.0), darker(self.1), darker(self.2))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

/// For text and axes.
pub const INK: Colour = Colour(0x22, 0x22, 0x22);
/// For what matters less.
pub const MUTED: Colour = Colour(0x66, 0x66, 0x66);
/// For what stays in the background.
pub const FAINT: Colour = Colour(0xb4, 0xb4, 0xb4);
pub const GRID: Colour = Colour(0xe6, 0xe6, 0xe6);
pub const SHARED_THEORY: Colour = Colour(0x8c, 0x8c, 0x8c);
/// White.
pub const PAPER: Colour = Colour(0xff, 0xff, 0xff);

/// Okabe and Ito's palette. Its yellow is too faint on white, so Tol's olive replaces it.
const SERIES: [Colour; 8] = [
    Colour(0x00, 0x72, 0xb2),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0xe6, 0x9f, 0x00),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0x00, 0x00, 0x00),
    Colour(0x99, 0x99, 0x33),
];

/// The colour of the series of this number. There are eight, which then repeat.
pub fn colour(series: usize) -> Colour {
    SERIES[series % SERIES.len()]
}

/// Van der Walt and Smith's viridis, at even steps, from light to dark. Its lightness falls steadily, so
/// it keeps its order in grey.
const SHADES: [Colour; 9] = [
    Colour(0xfd, 0xe7, 0x25),
    Colour(0xad, 0xdc, 0x30),
    Colour(0x5e, 0xc9, 0x62),
    Colour(0x28, 0xae, 0x80),
    Colour(0x21, 0x91, 0x8c),
    Colour(0x2c, 0x72, 0x8e),
    Colour(0x3b, 0x52, 0x8b),
    Colour(0x47, 0x2d, 0x7b),
    Colour(0x44, 0x01, 0x54),
];

/// The colour at `place` on a heatmap's scale, from 0 to 1. More is darker.
pub fn shade(place: f64) -> Colour {
    let position = place * (SHADES.len() - 1) as f64;
    let step = (position as usize).min(SHADES.len() - 2);
    let (from, to) = (SHADES[step], SHADES[step + 1]);
    let mix = |from: u8, to: u8| {
        (f64::from(from) + (position - step as f64) * (f64::from(to) - f64::from(from))).round() as u8
    };
    Colour(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

/// The colour of text that can be read on the [`shade`] at `place`.
pub fn ink_on(place: f64) -> Colour {
    if place < 0.5 { INK } else { PAPER }
}

/// A regular polygon or a star. At one radius, all look about equally large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    corners: i32,
    /// How far the first corner is turned from the top, in steps between corners.
    turn: f64,
    radius: f64,
    /// The radius of every second corner, which is smaller in a star.
    inner_radius: f64,
}

impl Shape {
    /// A circle.
    pub const CIRCLE: Self = Self::polygon(20, 0.0, 1.0);
    /// A square.
    pub const SQUARE: Self = Self::polygon(4, 0.5, 1.2);
    /// A triangle that points up.
    pub const TRIANGLE: Self = Self::polygon(3, 0.0, 1.35);
    /// A square on its corner.
    pub const DIAMOND: Self = Self::polygon(4, 0.0, 1.3);
    /// A triangle that points down.
    pub const INVERTED_TRIANGLE: Self = Self::polygon(3, 0.5, 1.35);
    /// A star of five points.
    pub const STAR: Self = Self { corners: 10, turn: 0.0, radius: 1.5, inner_radius: 0.7 };
    /// A star of four points.
    pub const FOUR_POINTED_STAR: Self = Self { corners: 8, turn: 0.5, radius: 1.5, inner_radius: 0.6 };

    const fn polygon(corners: i32, turn: f64, radius: f64) -> Self {
        Self { corners, turn, radius, inner_radius: radius }
    }

    /// Its corners about the centre (x, y), scaled to `size`.
    pub(crate) fn corners(self, (x, y): Point, size: f64) -> impl Iterator<Item = Point> {
        (0..self.corners).map(move |corner| {
            let angle = std::f64::consts::TAU * (f64::from(corner) + self.turn) / f64::from(self.corners);
            let radius = if corner % 2 == 0 { self.radius } else { self.inner_radius };
            (x + size * radius * libm::sin(angle), y - size * radius * libm::cos(angle))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shades_keep_their_order_in_grey() {
        let greys = (0..=40).map(|step| shade(f64::from(step) / 40.0).grey());
        assert!(greys.is_sorted_by(|a, b| a > b));
    }
}
