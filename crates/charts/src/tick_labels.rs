//! Fits the labels of a horizontal axis to its length: level if they can be, or else slanted or upright.

use itertools::Itertools;

use crate::axes::TICK;
use crate::axis::Axis;
use crate::canvas::{Anchor, Area, Canvas, SLANT};
use crate::font::Font;
use crate::page::{LEADING, TEXT_SIZE};
use crate::palette::INK;

/// The room along the axis that a slanted name needs, and an upright one.
pub const SLANTED_ROOM: f64 = 23.0;
const UPRIGHT_ROOM: f64 = 14.0;
/// The least gap between level names.
const GAP: f64 = 6.0;

pub struct TickLabels {
    /// With the ticks that there is room for, and the labels that are level.
    pub axis: Axis,
    /// The others, each with its share of the axis.
    turned: Vec<(f64, String)>,
    anchor: Anchor,
    /// How far they reach below the axis.
    pub height: f64,
    /// How far they reach beyond its left end, and beyond its right end.
    pub overhang: (f64, f64),
}

impl TickLabels {
    pub fn new(axis: &Axis, length: f64, font: &Font) -> Self {
        if !axis.has_names() {
            return Self::level(
                axis.thinned(length, |label| font.width(label, TEXT_SIZE) + TEXT_SIZE),
                length,
                font,
            );
        }
        let room = length / axis.ticks.len().max(1) as f64;
        let wrap = |(value, name): &(f64, String)| {
            Some((*value, font.wrapped_whole(name, TEXT_SIZE, room - GAP, 3)?.join("\n")))
        };
        if let Some(ticks) = axis.ticks.iter().map(wrap).collect() {
            return Self::level(axis.with_ticks(ticks), length, font);
        }
        let ticks = axis.ticks.iter().step_by((UPRIGHT_ROOM / room).ceil() as usize).cloned().collect_vec();
        let turned = ticks.iter().map(|(value, name)| (axis.place(*value), name.clone())).collect_vec();
        let (anchor, (across, up)) =
            if room >= SLANTED_ROOM { (Anchor::Slanted, SLANT) } else { (Anchor::Hanging, (0.0, -1.0)) };
        let reach =
            |(share, name): &(f64, String)| across * font.width(name, TEXT_SIZE) + TICK - share * length;
        Self {
            axis: axis.with_ticks(ticks).unlabelled(),
            height: 2.0 * TICK - up * font.widest(turned.iter().map(|(_, name)| name), TEXT_SIZE)
                + across * TEXT_SIZE / 2.0,
            overhang: (turned.iter().map(reach).fold(0.0, f64::max), 0.0),
            turned,
            anchor,
        }
    }

    fn level(axis: Axis, length: f64, font: &Font) -> Self {
        let mut overhang = (0.0_f64, 0.0_f64);
        for (value, label) in &axis.ticks {
            let (x, half) = (axis.place(*value) * length, font.widest(label.lines(), TEXT_SIZE) / 2.0);
            overhang = (overhang.0.max(half - x), overhang.1.max(x + half - length));
        }
        let lines = axis.ticks.iter().map(|(_, label)| label.lines().count()).max().unwrap_or(1);
        Self {
            axis,
            turned: Vec::new(),
            anchor: Anchor::Centre,
            height: TICK + lines as f64 * TEXT_SIZE * LEADING,
            overhang,
        }
    }

    /// Draws the labels that are not level. The others are drawn with their axis.
    pub fn draw(&self, canvas: &Canvas, area: Area) {
        for (share, name) in &self.turned {
            let (x, y) = area.at((*share, 0.0));
            canvas.text(name, (x, y + 2.0 * TICK + 1.0), TEXT_SIZE, self.anchor, INK);
        }
    }
}
