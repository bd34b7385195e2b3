//! How each series of a chart looks. Its colour tells it from the others at a glance, and its marker
//! does so in grey.

use itertools::Itertools;

use crate::canvas::{Canvas, Dash, Point};
use crate::figure::Series;
use crate::palette::{Colour, Shape, colour};

pub const MARKER_RADIUS: f64 = 3.4;
const DASHES: [Dash; 6] = [&[], &[7.0, 3.0], &[1.5, 2.5], &[8.0, 2.5, 1.5, 2.5], &[3.5, 3.5], &[13.0, 3.0]];
/// The thickness of an open marker's lines.
const RIM: f64 = 1.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marker {
    Filled(Shape),
    Open(Shape),
    /// Lines from the centre to the shape's corners.
    Cross(Shape),
}

const FILLED: [Marker; 7] = [
    Marker::Filled(Shape::CIRCLE),
    Marker::Filled(Shape::SQUARE),
    Marker::Filled(Shape::TRIANGLE),
    Marker::Filled(Shape::DIAMOND),
    Marker::Filled(Shape::INVERTED_TRIANGLE),
    Marker::Filled(Shape::STAR),
    Marker::Filled(Shape::FOUR_POINTED_STAR),
];
/// These show through each other.
const OPEN: [Marker; 7] = [
    Marker::Open(Shape::CIRCLE),
    Marker::Cross(Shape::SQUARE),
    Marker::Cross(Shape::DIAMOND),
    Marker::Open(Shape::TRIANGLE),
    Marker::Open(Shape::SQUARE),
    Marker::Open(Shape::DIAMOND),
    Marker::Open(Shape::INVERTED_TRIANGLE),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub colour: Colour,
    pub marker: Marker,
    /// Chooses the dashes of its line. It counts up within a family, and when the markers run out.
    pub variant: usize,
}

/// The first is solid.
pub fn dash(index: usize) -> Dash {
    DASHES[index % DASHES.len()]
}

/// The look of each series. Where their `markers_meet`, the open ones come first.
pub fn looks(series: &[Series], markers_meet: bool, has_joins: bool) -> Vec<Look> {
    let mut open = OPEN;
    // A plus is lost where a level line meets an error bar, so it then comes last.
    if has_joins {
        open[2..].rotate_left(1);
    }
    let markers = if markers_meet { [open, FILLED] } else { [FILLED, open] }.concat();
    let families = series.iter().map(|series| series.family).unique().collect_vec();
    let mut members = vec![0; families.len()];
    let mut looks = Vec::new();
    for (index, series) in series.iter().enumerate() {
        let family = families.iter().position(|&family| family == series.family).unwrap_or(0);
        looks.push(Look {
            // With a single family, colour is free to show what does differ.
            colour: colour(if families.len() == 1 { index } else { family }),
            marker: markers[index % markers.len()],
            variant: if families.len() == 1 { 0 } else { members[family] } + index / markers.len(),
        });
        members[family] += 1;
    }
    looks
}

impl Look {
    pub fn draw_marker(self, canvas: &Canvas, centre: Point, radius: f64) {
        match self.marker {
            Marker::Filled(shape) => canvas.shape(shape, centre, radius, self.colour),
            Marker::Open(shape) => canvas.rim(shape.corners(centre, 1.1 * radius), self.colour, RIM),
            Marker::Cross(shape) => {
                for corner in shape.corners(centre, 1.15 * radius) {
                    canvas.line([centre, corner], self.colour, RIM);
                }
            }
        }
    }
}
