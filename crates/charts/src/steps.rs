//! The step curves of a cumulative distribution: their corners, and their places between the axes.

use crate::canvas::Point;

/// Steps that are smaller than this share of an axis are drawn together with the next.
const SMALLEST_STEP: f64 = 0.001;
const MARKERS_ON_A_CURVE: usize = 4;

/// The corners of the share of weight at or below x, or with `tail`, above x. Each value has two:
/// before its step, and after.
pub fn cumulative_steps(mut values: Vec<(f64, f64)>, tail: bool) -> Vec<Point> {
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

/// The curve through the places of its corners, from one side of the axes to the other. A tail ends
/// where it falls to 0.
pub(crate) fn path(corners: Vec<Point>) -> Vec<Point> {
    let (Some(&first), Some(&last)) = (corners.first(), corners.last()) else { return Vec::new() };
    let mut path = vec![(0.0, first.1)];
    let mut kept = path[0];
    for point in corners {
        if (point.0 - kept.0).abs().max((point.1 - kept.1).abs()) >= SMALLEST_STEP {
            path.push(point);
            kept = point;
        }
    }
    let is_tail = last.1 < first.1;
    path.push(if is_tail { last } else { (1.0, last.1) });
    path
}

/// The places of a curve's markers. Each series has a `stagger` of its own, from 0 to 1, so that curves
/// that coincide can all be seen.
pub(crate) fn marker_places(path: &[Point], stagger: f64) -> Vec<Point> {
    let (Some(&(_, start)), Some(&(_, end))) = (path.first(), path.last()) else { return Vec::new() };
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
        assert_eq!(
            cumulative_steps(values.clone(), false),
            [(-2.0, 0.0), (-2.0, 0.25), (5.0, 0.25), (5.0, 1.0)]
        );
        assert_eq!(cumulative_steps(values, true), [(-2.0, 1.0), (-2.0, 0.75), (5.0, 0.75), (5.0, 0.0)]);
    }
}
