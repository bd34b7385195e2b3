//! The step curves of a cumulative distribution: their corners, and their places on the page.

use itertools::Itertools;

use super::canvas::Point;
use super::frame::Frame;

/// Steps that are smaller than this, in pixels, are drawn together with the next.
const SMALLEST_STEP: f64 = 0.5;
const MARKERS_ON_A_CURVE: usize = 4;

/// The corners of the share of weight at or below x, or with `tail`, above x. Each value has two:
/// before its step, and after.
pub fn corners(mut values: Vec<(f64, f64)>, tail: bool) -> Vec<Point> {
    values.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let total: f64 = values.iter().map(|&(_, weight)| weight).sum();
    let share = |below: f64| if tail { (total - below) / total } else { below / total };
    let mut corners = Vec::new();
    let mut below = 0.0;
    for equal in values.chunk_by(|(a, _), (b, _)| a == b) {
        let (x, _) = equal[0];
        corners.push((x, share(below)));
        below += equal.iter().map(|&(_, weight)| weight).sum::<f64>();
        corners.push((x, share(below)));
    }
    corners
}

/// The curve in pixels, from one side of the frame to the other. A tail ends where it falls to 0.
pub fn path(frame: &Frame<'_>, corners: &[Point], tail: bool) -> Vec<Point> {
    let placed = corners.iter().map(|&corner| frame.place(corner)).collect_vec();
    let (Some(&first), Some(&last)) = (placed.first(), placed.last()) else { return Vec::new() };
    let mut path = vec![(frame.left, first.1)];
    let mut kept = path[0];
    for point in placed {
        if (point.0 - kept.0).abs().max((point.1 - kept.1).abs()) >= SMALLEST_STEP {
            path.push(point);
            kept = point;
        }
    }
    path.push(if tail { last } else { (frame.right, last.1) });
    path
}

/// The places of a curve's markers, which tell it from the others in grey. Each of the `count` series
/// has them at other heights, so that curves that coincide can all be seen.
pub fn marker_places(path: &[Point], series: usize, count: usize) -> Vec<Point> {
    let (Some(&(_, start)), Some(&(_, end))) = (path.first(), path.last()) else { return Vec::new() };
    let stagger = (series as f64 + 0.5) / count as f64;
    let mut places = Vec::new();
    for marker in 0..MARKERS_ON_A_CURVE {
        let rise = (end - start) * (marker as f64 + stagger) / MARKERS_ON_A_CURVE as f64;
        if let Some(&(x, _)) = path.iter().find(|(_, y)| (y - start).abs() >= rise.abs()) {
            places.push((x, start + rise));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_steps_by_each_values_share() {
        let values = vec![(5.0, 1.0), (-2.0, 1.0), (5.0, 2.0)];
        assert_eq!(corners(values.clone(), false), [(-2.0, 0.0), (-2.0, 0.25), (5.0, 0.25), (5.0, 1.0)]);
        assert_eq!(corners(values, true), [(-2.0, 1.0), (-2.0, 0.75), (5.0, 0.75), (5.0, 0.0)]);
    }
}
