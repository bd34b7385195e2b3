//! The arrows and marks of a space-time diagram.

use ringleader_sim_core::Traffic;

use super::canvas::{Canvas, Point};
use super::palette::{Colour, PAPER, marker};
use crate::trial::trace::Deed;

pub fn draw_shaft(
    canvas: &Canvas<'_>,
    from: Point,
    to: Point,
    traffic: Traffic,
    ink: Colour,
    has_head: bool,
) {
    let length = libm::hypot(to.0 - from.0, to.1 - from.1).max(1e-9);
    let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let back = |along: f64, aside: f64| (to.0 - along * dx - aside * dy, to.1 - along * dy + aside * dx);
    let (head, thickness) =
        if traffic == Traffic::Control { (5.0, 0.75) } else { (9.0_f64.min(length / 2.0), 1.75) };
    let end = if has_head { back(head + 2.0, 0.0) } else { to };
    if traffic == Traffic::Announcement {
        canvas.dashed(from, end, ink, thickness)
    } else {
        canvas.line([from, end], ink, thickness)
    }
    if has_head {
        canvas.polygon(
            [back(3.0, 0.0), back(head + 3.0, 0.4 * head), back(head + 3.0, -0.4 * head)],
            ink,
            1.0,
        );
    }
}

pub fn draw_sign(canvas: &Canvas<'_>, deed: Deed, (x, y): Point, ink: Colour) {
    let hollow = |shape: usize, radius: f64| {
        canvas.shape(&marker(shape), (x, y), radius, ink);
        canvas.shape(&marker(shape), (x, y), radius - 1.7, PAPER);
    };
    match deed {
        Deed::Start => canvas.shape(&marker(0), (x, y), 4.5, ink),
        Deed::Swallow => hollow(0, 5.5),
        Deed::Suspect => hollow(2, 5.0),
        Deed::Decide => canvas.shape(&marker(3), (x, y), 4.0, ink),
        Deed::Lead => canvas.shape(&marker(5), (x, y), 7.5, ink),
        Deed::Crash => canvas.shape(&marker(1), (x, y), 7.0, ink),
        _ => [-4.5, 4.5]
            .into_iter()
            .for_each(|slope| canvas.line([(x - 4.5, y - slope), (x + 4.5, y + slope)], ink, 2.0)),
    }
}
