//! A chart of a claimed measure against the claimed law and its rival.

use itertools::Itertools;
use ringleader_charts::{AxisOptions, Curve, Figure, Measurement, Panel, Scale, Series, Theory, math};

use crate::analysis::{Check, Trend};
use crate::base::number::significant;

/// `None` if there is no range to draw.
pub fn sketch(check: &Check, trend: &Trend) -> Option<Figure> {
    let [first, .., last] = &trend.points[..] else { return None };
    let sizes = || trend.points.iter().map(|point| point.size);
    // A claim about the constant says that it is 1. Any other law starts from the first mean, so that
    // the picture shows how the later ones leave it.
    let constant = if trend.is_about_constant { 1.0 } else { first.mean / first.law };
    let mut laws =
        vec![("claim", &trend.law, constant, trend.points.iter().map(|point| point.law).collect_vec())];
    let rival: Option<Vec<f64>> = trend.points.iter().map(|point| point.rival).collect();
    laws.extend(
        last.rival.zip(rival).map(|(at_last, values)| ("rival", &check.rival, last.mean / at_last, values)),
    );

    let mut theories = Vec::new();
    for (rank, (role, law, constant, values)) in laws.into_iter().enumerate() {
        let points = sizes().zip(values).map(|(size, value)| (size, constant * value)).collect_vec();
        let law = if law.contains(['+', '-']) { format!("({law})") } else { law.clone() };
        let name = format!("{role}: {}", math(&format!("{} * {law}", significant(constant, 3))));
        theories.extend(points.iter().all(|(_, y)| y.is_finite()).then_some(Theory {
            name,
            points,
            owner: None,
            rank,
        }));
    }
    let points = trend.points.iter().map(|point| Measurement::exact(point.size, point.mean)).collect();
    let axis = |label: &str| AxisOptions { label: math(label), scale: Scale::Log, ..AxisOptions::default() };
    Some(Figure {
        x: axis(trend.variable),
        y: axis(&check.measure),
        series: vec![Series { name: "measured".into(), family: 0 }],
        panels: vec![Panel {
            title: String::new(),
            curves: vec![Curve { points, ..Curve::default() }],
            theories,
        }],
        ..Figure::default()
    })
}
