//! What explains a figure's marks: its legend's entries, and the small print at its foot.

use itertools::Itertools;

use crate::canvas::{Canvas, Point};
use crate::figure::{Curve, Panel, Theory};
use crate::legend::LegendEntry;
use crate::looks::MARKER_RADIUS;
use crate::marks::{BAR_OPACITY, Pen, curve_pen, intervals, theory_pen};
use crate::palette::MUTED;
use crate::ranges::Plotted;

/// Half the length of a line in the legend.
const SAMPLE: f64 = 12.0;
/// An interval that is shorter than this share of the axis is hidden by its marker.
const SHORTEST_VISIBLE_INTERVAL: f64 = 0.03;

/// The legend's entries: the series, and then the theories.
pub fn legend_groups(plotted: &Plotted<'_>) -> [Vec<LegendEntry>; 2] {
    [(0..plotted.looks.len()).map(|series| series_entry(plotted, series)).collect(), theory_entries(plotted)]
}

fn draw_sample(canvas: &Canvas, (x, y): Point, (colour, thickness, dash): Pen) {
    canvas.broken_line([(x - SAMPLE, y), (x + SAMPLE, y)], colour, thickness, dash);
}

/// The one theory that a series' points follow, if no other series has a theory of that name. The two
/// then share an entry.
fn sole_theory<'a>(plotted: &Plotted<'a>, series: usize) -> Option<&'a Theory> {
    let figure = plotted.figure;
    let (own, others): (Vec<_>, Vec<_>) = figure.theories().partition(|theory| theory.owner == Some(series));
    let theory = own.into_iter().dedup_by(|a, b| a.name == b.name).exactly_one().ok()?;
    let strays = |panel: &Panel| {
        panel.curves.iter().any(|curve| curve.series == series && curve_pen(plotted, panel, curve).is_some())
    };
    let is_unique = others.iter().all(|other| other.name != theory.name);
    (is_unique && !figure.series[series].name.is_empty() && !figure.panels.iter().any(strays))
        .then_some(theory)
}

fn series_entry<'a>(plotted: &Plotted<'a>, series: usize) -> LegendEntry {
    let (figure, look) = (plotted.figure, plotted.looks[series]);
    let name = &figure.series[series].name;
    if figure.series.len() == 1 && figure.curves().any(|curve| !curve.bars.is_empty()) {
        return LegendEntry::new(name, move |canvas, (x, y)| {
            canvas.rectangle((x - 9.0, y - 6.0), (x + 9.0, y + 6.0), look.colour, BAR_OPACITY);
        });
    }
    let curve_in =
        |panel: &'a Panel| Some((panel, panel.curves.iter().find(|curve| curve.series == series)?));
    let join =
        figure.panels.iter().filter_map(curve_in).find_map(|(panel, curve)| curve_pen(plotted, panel, curve));
    let (label, pen) = match sole_theory(plotted, series) {
        Some(theory) => (
            [name, &theory.name].into_iter().filter(|part| !part.is_empty()).join(": "),
            Some(theory_pen(plotted, theory)),
        ),
        None => (name.clone(), join),
    };
    LegendEntry::new(&label, move |canvas, at| {
        pen.into_iter().for_each(|pen| draw_sample(canvas, at, pen));
        look.draw_marker(canvas, at, MARKER_RADIUS);
    })
}

/// Whether a sample of its line would stand for this theory's name and no other.
fn is_identifiable(plotted: &Plotted<'_>, theory: &Theory) -> bool {
    let of_its_rank = plotted.figure.theories().filter(|other| other.rank == theory.rank);
    let is_the_only_name = of_its_rank.clone().all(|other| other.name == theory.name);
    is_the_only_name
        || of_its_rank.clone().all(|other| (other.name == theory.name) == (other.owner == theory.owner))
}

/// One entry for each name. If it belongs to one series among several, it carries that one's marker.
fn theory_entries(plotted: &Plotted<'_>) -> Vec<LegendEntry> {
    let is_told = |theory: &Theory| theory.owner.is_some_and(|series| sole_theory(plotted, series).is_some());
    let theories =
        plotted.figure.theories().filter(|theory| !is_told(theory) && is_identifiable(plotted, theory));
    let mut entries = Vec::new();
    for first in theories.clone().unique_by(|theory| (&theory.name, theory.rank)) {
        let alike = theories.clone().filter(|other| other.name == first.name && other.rank == first.rank);
        let owner = alike.map(|theory| theory.owner).all_equal_value();
        let (colour, thickness, dash) = theory_pen(plotted, first);
        let pen = (if owner.is_ok() { colour } else { MUTED }, thickness, dash);
        let look =
            owner.ok().flatten().filter(|_| plotted.looks.len() > 1).map(|series| plotted.looks[series]);
        entries.push(LegendEntry::new(&first.name, move |canvas, at| {
            draw_sample(canvas, at, pen);
            look.into_iter().for_each(|look| look.draw_marker(canvas, at, MARKER_RADIUS));
        }));
    }
    entries
}

/// What the kinds of mark mean, in one line, or nothing if that is plain.
pub fn meanings(plotted: &Plotted<'_>) -> Option<String> {
    let figure = plotted.figure;
    let mut parts = Vec::new();
    let has_points = figure.points().next().is_some();
    let has_coloured_theory = figure.theories().any(|theory| theory.owner.is_some());
    if has_points
        && (has_coloured_theory
            || figure.theories().any(|theory| theory.name.is_empty() || !is_identifiable(plotted, theory)))
    {
        parts.push("points: measured");
        parts.push(match (plotted.has_joins(), has_coloured_theory) {
            (false, _) => "lines: theory",
            (true, true) => "solid lines: theory",
            (true, false) => "grey line: theory",
        });
    }
    let lengths =
        figure.curves().flat_map(|curve| intervals(plotted, curve)).map(|(_, (low, high))| high - low);
    if let Some(longest) = lengths.reduce(f64::max) {
        parts.push(if longest < SHORTEST_VISIBLE_INTERVAL {
            "95% intervals lie within the markers"
        } else {
            "bars: 95% intervals"
        });
    }
    (!parts.is_empty()).then(|| parts.join(";  "))
}

/// A sentence about the data that the axes' ranges cut off, if there is any.
pub fn cut_off(plotted: &Plotted<'_>) -> Option<String> {
    let is_cut = |curve: &Curve| {
        let mut bars = curve.bars.iter().filter(|bar| bar.height > 0.0);
        bars.any(|bar| !plotted.shows(((bar.left + bar.right) / 2.0, bar.height)))
            || curve
                .steps
                .iter()
                .any(|&(x, share)| !plotted.x_axis.shows(x) || (share > 0.0 && !plotted.y_axis.shows(share)))
    };
    match plotted.figure.points().filter(|point| !plotted.shows(point.at)).count() {
        0 => plotted.figure.curves().any(is_cut).then(|| "Part of the data lies beyond the axes.".to_owned()),
        1 => Some("1 point lies beyond the axes.".to_owned()),
        count => Some(format!("{count} points lie beyond the axes.")),
    }
}
