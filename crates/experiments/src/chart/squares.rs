//! Draws one square of a heatmap: its colour and its number, or the mark of a gap.

use indicatif::HumanCount;
use itertools::Itertools;

use super::canvas::{Anchor, Canvas, Point, width};
use super::heatmap::{Gap, Panel};
use super::marks::draw_arrows;
use super::palette::{GRID, MUTED, PAPER, ink_on, shade};
use crate::analysis::Estimate;
use crate::base::number::{rounded, significant};

const FONT_SIZES: [f64; 3] = [13.0, 11.0, 9.5];
/// The ways to write a number, the plainest first.
const SPELLINGS: [fn(f64) -> String; 2] = [in_full, abbreviated];

/// How a panel's numbers are printed.
#[derive(Clone, Copy)]
pub struct Lettering {
    size: f64,
    spell: fn(f64) -> String,
}

impl Lettering {
    /// The plainest and largest in which all the panel's numbers fit squares of this size, if any.
    pub fn fitting(panel: &Panel, (across, down): Point) -> Option<Self> {
        let choices = SPELLINGS.into_iter().cartesian_product(FONT_SIZES);
        choices.map(|(spell, size)| Self { size, spell }).find(|lettering| {
            let fits = |number| width(&lettering.text(number), lettering.size) + 6.0 <= across;
            lettering.size + 3.0 <= down && panel.numbers().all(fits)
        })
    }

    fn text(self, number: Estimate) -> String {
        number.bound.mark(&(self.spell)(number.mean))
    }
}

/// Whole units from 100 on, and three significant digits below.
fn in_full(number: f64) -> String {
    let size = number.abs();
    let digits = if (100.0..1e15).contains(&size) {
        HumanCount(size.round() as u64).to_string()
    } else {
        significant(size, 3)
    };
    if number < 0.0 { format!("−{digits}") } else { digits }
}

/// Such as 12.3k.
fn abbreviated(number: f64) -> String {
    let number = rounded(number, 3);
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(unit, _)| number.abs() >= unit) {
        Some((unit, letter)) => format!("{}{letter}", in_full(number / unit)),
        None => in_full(rounded(number, if number.abs() < 1.0 { 2 } else { 3 })),
    }
}

/// Draws a square about `centre`, whose `number` lies at `place` on the colour scale. If there is no room
/// for the number, a bound gets an arrow.
pub fn draw_number(
    canvas: &Canvas,
    centre: Point,
    size: Point,
    (number, place): (Estimate, f64),
    lettering: Option<Lettering>,
) {
    let (from, to) = corners(centre, size);
    canvas.rectangle(from, to, shade(place), 1.0);
    match lettering {
        Some(lettering) => {
            canvas.text(&lettering.text(number), centre, lettering.size, Anchor::Centre, ink_on(place));
        }
        None => draw_arrows(canvas, centre, 0.45 * size.0.min(size.1), number.bound, ink_on(place)),
    }
}

/// Draws a blank square about `centre`, with a dash, a slash or a cross.
pub fn draw_gap(canvas: &Canvas, (x, y): Point, size: Point, gap: Gap) {
    let ((left, top), (right, bottom)) = corners((x, y), size);
    canvas.rectangle((left, top), (right, bottom), PAPER, 1.0);
    canvas.line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], GRID, 0.75);
    let arm = (0.3 * size.0.min(size.1)).min(6.0);
    let slopes: &[f64] = match gap {
        Gap::NoCell => &[0.0],
        Gap::NoValue => &[1.0],
        Gap::TooFewTrials(_) => &[1.0, -1.0],
    };
    for slope in slopes {
        canvas.line([(x - arm, y + slope * arm), (x + arm, y - slope * arm)], MUTED, 1.25);
    }
}

/// The top left and bottom right corners, a little inside the square, so that a line parts neighbours.
fn corners((x, y): Point, (across, down): Point) -> (Point, Point) {
    let inset = if across.min(down) > 8.0 { 0.5 } else { 0.0 };
    let (half_across, half_down) = (across / 2.0 - inset, down / 2.0 - inset);
    ((x - half_across, y - half_down), (x + half_across, y + half_down))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_in_full_or_short() {
        let numbers = [0.012_345, -7.0, 12_345.6, 999_999.0];
        assert_eq!(numbers.map(in_full), ["0.0123", "−7", "12,346", "999,999"]);
        assert_eq!(numbers.map(abbreviated), ["0.012", "−7", "12.3k", "1M"]);
    }
}
