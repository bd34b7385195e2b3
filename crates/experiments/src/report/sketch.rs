//! A small picture of a claimed measure against two laws, as SVG within the page.

use html_escape::encode_quoted_attribute as escape;
use itertools::Itertools;

use crate::base::number::significant;

/// The edges of the plotting area, within a picture of 340 by 215.
const LEFT: f64 = 66.0;
const RIGHT: f64 = 316.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 180.0;
/// The style of each curve. They differ in dashes as well as in colour.
const CURVE_CLASSES: [&str; 2] = ["law", "rival"];

/// A law, with a value for each size.
pub struct Curve {
    pub name: String,
    pub values: Vec<f64>,
}

pub struct Sketch<'a> {
    pub variable: &'a str,
    pub measure: &'a str,
    pub sizes: Vec<f64>,
    /// One for each size.
    pub means: Vec<f64>,
    /// The claimed law, and then any rival.
    pub curves: Vec<Curve>,
}

/// A logarithmic axis.
struct Axis {
    least: f64,
    greatest: f64,
}

impl Axis {
    /// `None` unless the values differ, and all can stand on such an axis.
    fn over<'a>(values: impl Iterator<Item = &'a f64> + Clone) -> Option<Self> {
        let are_drawable = values.clone().all(|value| value.is_finite() && *value > 0.0);
        let (least, greatest) = values.copied().minmax().into_option()?;
        (are_drawable && least < greatest).then_some(Self { least, greatest })
    }

    /// The place of `value` on an axis that runs from `start` to `end`.
    fn place(&self, value: f64, start: f64, end: f64) -> f64 {
        start + (end - start) * libm::log(value / self.least) / libm::log(self.greatest / self.least)
    }
}

impl Sketch<'_> {
    /// The picture with its legend, or nothing if there is no range to draw.
    pub fn html(&self) -> String {
        let all_values = self.means.iter().chain(self.curves.iter().flat_map(|curve| &curve.values));
        let (Some(x), Some(y)) = (Axis::over(self.sizes.iter()), Axis::over(all_values)) else {
            return String::new();
        };
        let places = |values: &[f64]| {
            let pairs = self.sizes.iter().zip(values);
            pairs
                .map(|(&size, &value)| (x.place(size, LEFT, RIGHT), y.place(value, BOTTOM, TOP)))
                .collect_vec()
        };

        let measure = escape(self.measure);
        let mut marks = self.frame(&x, &y);
        let mut legend = format!("● mean {measure}");
        for (curve, class) in self.curves.iter().zip(CURVE_CLASSES) {
            let points = places(&curve.values).iter().map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
            marks += &format!("<polyline class=\"{class}\" points=\"{points}\"/>");
            legend += &format!("<br><span class=\"key {class}\"></span> {}", escape(&curve.name));
        }
        for (x, y) in places(&self.means) {
            marks += &format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\"/>");
        }
        format!(
            "<figure><svg viewBox=\"0 0 340 215\" role=\"img\" aria-label=\"{measure} against the laws\">{marks}</svg>\n<figcaption>{legend}</figcaption></figure>\n"
        )
    }

    /// The two axes, each with the values at its ends.
    fn frame(&self, x: &Axis, y: &Axis) -> String {
        let text = |x: f64, y: f64, anchor: &str, words: &str| {
            format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{}</text>", escape(words))
        };
        let title = format!("{}; both axes are logarithmic", self.variable);
        [
            format!("<path d=\"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}\"/>"),
            text(LEFT - 7.0, TOP + 4.0, "end", &short_number(y.greatest)),
            text(LEFT - 7.0, BOTTOM, "end", &short_number(y.least)),
            text(LEFT, BOTTOM + 16.0, "middle", &x.least.to_string()),
            text(RIGHT, BOTTOM + 16.0, "middle", &x.greatest.to_string()),
            text((LEFT + RIGHT) / 2.0, BOTTOM + 30.0, "middle", &title),
        ]
        .concat()
    }
}

/// Three digits, in a form that fits left of the axis.
fn short_number(value: f64) -> String {
    if (1e-2..1e6).contains(&value) { significant(value, 3) } else { format!("{value:.2e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(sizes: &[f64], means: &[f64]) -> String {
        Sketch { variable: "n", measure: "a < b", sizes: sizes.into(), means: means.into(), curves: vec![] }
            .html()
    }

    #[test]
    fn the_geometric_mean_lies_halfway() {
        let html = sketch(&[1.0, 10.0, 100.0], &[2.0, 4.0, 8.0]);
        assert!(html.contains("cx=\"191.0\" cy=\"96.0\"") && html.contains("a &lt; b"), "{html}");
    }

    #[test]
    fn one_size_or_an_endless_value_draws_nothing() {
        assert_eq!(sketch(&[8.0], &[3.0]), "");
        assert_eq!(sketch(&[8.0, 16.0], &[3.0, f64::INFINITY]), "");
    }
}
