//! The sentences at a chart's foot: what it leaves out, and what is only a bound.

use indexmap::IndexMap;
use itertools::Itertools;

use super::curves::Trace;
use super::labels::trials_advice;
use super::shown::Shown;
use crate::analysis::Bound;
use crate::base::expression::{Expression, Quantile};
use crate::base::number::percent;
use crate::base::text::counted;
use crate::config::PlotKind;
use crate::plan::FAILED;

/// The most series that one sentence names.
const MOST_NAMED: usize = 4;

/// Why a cell has nothing to draw.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Absence {
    AllFailed,
    NoValue,
    TooFewTrials(Quantile),
}

impl Absence {
    /// Why a cell lacks its value number `y`, if it does.
    pub fn of(shown: Shown<'_>, cell: usize, y: usize) -> Option<Self> {
        let (data, result) = (shown.data(cell), &shown.results[cell]);
        let is_drawn = match shown.chart().plot.kind {
            PlotKind::Line => data.ys[y].measured.is_some() && shown.x(cell).is_some(),
            PlotKind::Heatmap => data.ys[y].measured.is_some(),
            PlotKind::Histogram | PlotKind::Cdf => !data.values.is_empty(),
        };
        (!is_drawn).then(|| match data.ys.get(y).and_then(|y| y.unsupported) {
            Some(quantile) => Self::TooFewTrials(quantile),
            None if result.failures == result.trials => Self::AllFailed,
            None => Self::NoValue,
        })
    }

    pub fn words(self) -> String {
        match self {
            Self::AllFailed => "every election failed".into(),
            Self::NoValue => "no trial has a value".into(),
            Self::TooFewTrials(quantile) => format!("too few trials: {}", trials_advice(quantile)),
        }
    }
}

pub fn of_figure(shown: Shown<'_>, traces: &[&Trace]) -> Vec<String> {
    let mut notes = left_out(shown);
    notes.extend(survivors(shown));
    notes.extend(bounds(shown, traces));
    notes
}

/// For each reason, the series that lack points, and how many.
fn left_out(shown: Shown<'_>) -> Vec<String> {
    let chart = shown.chart();
    let ys = chart.legend.curves.len() / chart.series.len();
    let unit = if chart.plot.kind == PlotKind::Line { "point" } else { "cell" };
    let mut by_reason: IndexMap<Absence, Vec<String>> = IndexMap::new();
    for (index, name) in chart.legend.curves.iter().enumerate() {
        let (_, cells) = &chart.series[index / ys];
        let absences = cells.iter().filter_map(|&cell| Absence::of(shown, cell, index % ys));
        for reason in absences.clone().unique() {
            let count = absences.clone().filter(|&other| other == reason).count();
            by_reason.entry(reason).or_default().push(match (name.is_empty(), count == cells.len()) {
                (true, _) => counted(count as u64, unit),
                (false, true) => format!("all of {name}"),
                (false, false) => format!("{} of {name}", counted(count as u64, unit)),
            });
        }
    }
    let sentence = |(reason, parts): (Absence, Vec<String>)| {
        format!("Left out ({}): {}.", reason.words(), listed(&parts))
    };
    by_reason.into_iter().map(sentence).collect()
}

fn listed(parts: &[String]) -> String {
    let named = parts.iter().take(MOST_NAMED).join("; ");
    match parts.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named}; and {more} more"),
    }
}

/// A sentence, if some values come from only the successful part of a cell's elections.
pub fn survivors(shown: Shown<'_>) -> Option<String> {
    let plot = &shown.chart().plot;
    let counts_failures = |expression: &Expression| expression.uses(FAILED);
    let counts_all = match plot.kind {
        PlotKind::Line | PlotKind::Heatmap => plot.quantities.iter().all(|y| counts_failures(&y.expression)),
        PlotKind::Histogram | PlotKind::Cdf => counts_failures(&plot.x),
    };
    let results = shown.cells().map(|cell| &shown.results[cell]);
    let partly_failed = results.filter(|result| !counts_all && (1..result.trials).contains(&result.failures));
    let most = partly_failed.map(|result| result.failures as f64 / result.trials as f64).reduce(f64::max)?;
    Some(format!("Failed elections are left out: up to {} of a cell's trials.", percent(most)))
}

/// What the arrows mean, and which curves have values of x that were cut short.
fn bounds(shown: Shown<'_>, traces: &[&Trace]) -> Vec<String> {
    let mut notes = Vec::new();
    let estimates = shown.cells().flat_map(|cell| &shown.data(cell).ys).filter_map(|y| y.measured);
    for (bound, arrow) in [(Bound::AtLeast, '↑'), (Bound::AtMost, '↓'), (Bound::Neither, '↕')] {
        let meaning = bound.meaning().unwrap_or_default();
        if estimates.clone().any(|estimate| estimate.bound == bound) {
            notes.push(format!("{arrow} marks {meaning}."));
        }
        let cut = traces.iter().filter(|trace| trace.x_bound == bound).map(|trace| trace.curve.series);
        let names =
            cut.clone().unique().map(|series| shown.chart().legend.curves[series].clone()).collect_vec();
        match cut.count() {
            0 => {}
            count if count == traces.len() || names == [""] => {
                notes.push(format!("The horizontal axis shows {meaning}."))
            }
            _ => notes.push(format!("The horizontal axis shows {meaning}, for: {}.", listed(&names))),
        }
    }
    notes
}
