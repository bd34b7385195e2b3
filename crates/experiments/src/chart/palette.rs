//! Colours that readers with any common colour blindness can tell apart, and shapes for those who
//! print in grey.

use plotters::style::RGBColor;

pub type Colour = RGBColor;

pub const INK: Colour = RGBColor(0x22, 0x22, 0x22);
pub const MUTED: Colour = RGBColor(0x66, 0x66, 0x66);
pub const FAINT: Colour = RGBColor(0xb4, 0xb4, 0xb4);
pub const GRID: Colour = RGBColor(0xe6, 0xe6, 0xe6);
pub const PAPER: Colour = RGBColor(0xff, 0xff, 0xff);

/// Okabe and Ito's, with Tol's olive in place of a yellow that white paper would swallow.
const SERIES: [Colour; 8] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x00, 0x00, 0x00),
    RGBColor(0x99, 0x99, 0x33),
];

pub fn colour(series: usize) -> Colour {
    SERIES[series % SERIES.len()]
}

/// The corners of a series' marker, about 0. Colours and shapes pair up anew for 56 series.
pub fn marker(series: usize) -> Vec<(f64, f64)> {
    // The corners, the turn of the first, the radius, and the radius of every second corner.
    let shapes = [
        (20, 0.0, 1.0, 1.0),
        (4, 0.5, 1.2, 1.2),
        (3, 0.0, 1.35, 1.35),
        (4, 0.0, 1.3, 1.3),
        (3, 0.5, 1.35, 1.35),
        (10, 0.0, 1.5, 0.7),
        (8, 0.5, 1.5, 0.6),
    ];
    let (corners, turn, outer, inner) = shapes[series % shapes.len()];
    let corner = |i: i32| {
        let (angle, radius) = (
            std::f64::consts::TAU * (f64::from(i) + turn) / f64::from(corners),
            if i % 2 == 0 { outer } else { inner },
        );
        (radius * libm::sin(angle), -radius * libm::cos(angle))
    };
    (0..corners).map(corner).collect()
}
