//! Which keys suit which kind of plot.

use std::collections::BTreeMap;

use super::document::Item;
use super::plot::PlotKind;
use crate::base::error::{Result, refuse};

/// The keys that a `[[plot]]` gives, by name.
pub(super) type Fields<'a> = BTreeMap<&'static str, Item<'a>>;

/// Refuses a key that means nothing for this kind of plot, and says what would be right.
pub(super) fn check(kind: PlotKind, fields: &Fields<'_>) -> Result<()> {
    for (&key, item) in fields {
        let asks_for_no_theory = key == "theory" && item.text().is_ok_and(|text| text == "false");
        if let Some(advice) = advice(kind, key)
            && !asks_for_no_theory
        {
            refuse!("{}: a {kind} plot has no `{key}`; {advice}", item.place());
        }
    }
    Ok(())
}

/// What to write in place of `key`, if it does not suit `kind`.
fn advice(kind: PlotKind, key: &str) -> Option<&'static str> {
    let is_of_colours = matches!(key, "z" | "value" | "z_scale" | "z_label");
    match kind {
        PlotKind::Line | PlotKind::Histogram | PlotKind::Cdf if is_of_colours => {
            Some("it is for the colours of kind = \"heatmap\", and other kinds draw `x` and `y`")
        }
        PlotKind::Line | PlotKind::Histogram | PlotKind::Heatmap if key == "tail" => {
            Some("write kind = \"cdf\" to draw the tail of a distribution")
        }
        PlotKind::Cdf | PlotKind::Heatmap if key == "theory" => {
            Some("leave it out, or draw theory in a line plot or a histogram")
        }
        PlotKind::Heatmap if matches!(key, "x_range" | "y_range") => Some("choose its cells with `where`"),
        PlotKind::Heatmap if key == "labels" => Some("name its colour bars with `z_label`"),
        PlotKind::Heatmap if key == "series" => {
            Some("choose its cells with `where`, or give `z` a list for several panels")
        }
        PlotKind::Heatmap if matches!(key, "x_scale" | "y_scale") => {
            Some("each value has a row or a column of its own, and `z_scale` spaces the colours")
        }
        PlotKind::Line | PlotKind::Histogram | PlotKind::Cdf | PlotKind::Heatmap => None,
    }
}
