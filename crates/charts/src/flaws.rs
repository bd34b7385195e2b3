//! Finds what a program can see to be wrong with a picture.

use itertools::Itertools;

use crate::axis::Axis;
use crate::canvas::{Area, Point};
use crate::figure::Series;
use crate::looks::{Look, dash};
use crate::picture::{Picture, Text};

/// How far letters reach above their baseline and below it, against the font's size.
const ASCENT: f64 = 0.74;
const DESCENT: f64 = 0.2;

/// Something that would trouble a reader.
#[derive(Clone, Debug, PartialEq)]
pub enum Flaw {
    /// Two texts lie on each other.
    Overlap(String, String),
    /// A text runs off the page, or has lost its end.
    CutOff(String),
    /// Two series have the same name, or look the same in grey.
    Alike(String, String),
    /// A long stretch of an axis has no tick. These are the ticks that it has.
    NoTicks(Vec<f64>),
}

impl Picture {
    /// The texts that overlap or are cut off.
    pub fn flaws(&self) -> Vec<Flaw> {
        let texts = self.texts().map(|text| (text, corners(text))).collect_vec();
        let page = Area::new((0.0, 0.0), self.size);
        let mut flaws = Vec::new();
        for (index, (text, corners)) in texts.iter().enumerate() {
            if text.words.ends_with('…') || !corners.iter().all(|&corner| page.contains(corner)) {
                flaws.push(Flaw::CutOff(text.words.clone()));
            }
            for (other, other_corners) in &texts[index + 1..] {
                if !are_parted(text.direction, corners, other_corners)
                    && !are_parted(other.direction, corners, other_corners)
                {
                    flaws.push(Flaw::Overlap(text.words.clone(), other.words.clone()));
                }
            }
        }
        flaws
    }
}

fn corners(text: &Text) -> [Point; 4] {
    let ((x, y), (cos, sin)) = (text.start, text.direction);
    let (length, up, down) = (text.length(), -ASCENT * text.size, DESCENT * text.size);
    [(0.0, up), (length, up), (length, down), (0.0, down)]
        .map(|(along, drop)| (x + along * cos - drop * sin, y + along * sin + drop * cos))
}

/// Whether a line along `direction`, or one across it, passes between two boxes.
fn are_parted((cos, sin): Point, first: &[Point; 4], second: &[Point; 4]) -> bool {
    [(cos, sin), (-sin, cos)].into_iter().any(|(dx, dy)| {
        let [first, second] = [first, second].map(|corners| corners.map(|(x, y)| x * dx + y * dy));
        let lies_before = |a: [f64; 4], b: [f64; 4]| a.iter().all(|a| b.iter().all(|b| a <= b));
        lies_before(first, second) || lies_before(second, first)
    })
}

pub fn of_series(series: &[Series], looks: &[Look]) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (index, (a, a_look)) in series.iter().zip(looks).enumerate() {
        for (b, b_look) in series.iter().zip(looks).skip(index + 1) {
            let in_grey = |look: &Look| (look.marker, dash(look.variant));
            if a.name == b.name || in_grey(a_look) == in_grey(b_look) {
                flaws.push(Flaw::Alike(a.name.clone(), b.name.clone()));
            }
        }
    }
    flaws
}

pub fn of_axis(axis: &Axis) -> Option<Flaw> {
    (!axis.is_covered()).then(|| Flaw::NoTicks(axis.ticks.iter().map(|&(value, _)| value).collect()))
}
