//! What a heatmap shows, before any of it has a place on the page.

use itertools::Itertools;

use super::axis::Axis;
use super::labels::{parameter_label, trials_advice};
use crate::analysis::{CellResult, Estimate, YValue};
use crate::base::expression::Quantile;
use crate::base::text::shortened;
use crate::config::{LegendPlace, PictureSize};
use crate::plan::{Plan, quantity_label};

/// The characters that the name of a row or a column may take.
const LONGEST_NAME: usize = 36;

/// A grid over two parameters, once for each z.
pub struct Heatmap {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    /// The values of x, from the left.
    pub columns: Vec<String>,
    /// The values of y, from the bottom.
    pub rows: Vec<String>,
    pub panels: Vec<Panel>,
    pub size: PictureSize,
    pub has_legend: bool,
}

/// The squares of one z, with their own colour scale.
pub struct Panel {
    pub label: String,
    pub scale: Axis,
    /// By row, and then by column. An estimate says whether it is only a bound.
    pub squares: Vec<Vec<Result<Estimate, Gap>>>,
}

/// Why a square has no number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Gap {
    NoCell,
    NoValue,
    TooFewTrials(Quantile),
}

impl Gap {
    /// As the legend explains it.
    pub fn words(self) -> String {
        match self {
            Self::NoCell => "no such cell".into(),
            Self::NoValue => "no trial has a value".into(),
            Self::TooFewTrials(quantile) => format!("too few trials: {}", trials_advice(quantile)),
        }
    }
}

impl Heatmap {
    /// The plan's chart number `index`, if that is a heatmap.
    pub fn new(plan: &Plan, index: usize, results: &[CellResult]) -> Option<Self> {
        let chart = &plan.charts[index];
        let (plot, grid) = (&chart.plot, chart.squares.as_ref()?);
        let [columns, rows] = grid
            .values
            .each_ref()
            .map(|values| values.iter().map(|value| shortened(value, LONGEST_NAME)).collect_vec());

        let mut panels = Vec::new();
        for (panel, z) in plot.quantities.iter().enumerate() {
            let mut squares = vec![vec![Err(Gap::NoCell); columns.len()]; rows.len()];
            for (&[column, row], &cell) in &grid.cells {
                squares[row][column] = number(results[cell].chart_data[&index].ys[panel]);
            }
            let numbers = squares.iter().flatten().filter_map(|square| Some(square.ok()?.mean)).collect_vec();
            panels.push(Panel {
                label: plot.heatmap.z_labels.get(panel).cloned().unwrap_or_else(|| quantity_label(z)),
                scale: Axis::new(&numbers, plot.heatmap.z_scale, false),
                squares,
            });
        }
        let [x_label, y_label] =
            [0, 1].map(|axis| plot.labels[axis].clone().unwrap_or_else(|| parameter_label(grid.keys[axis])));
        Some(Self {
            title: chart.heading().to_owned(),
            x_label,
            y_label,
            columns,
            rows,
            panels,
            size: plot.size,
            has_legend: plot.legend != LegendPlace::Hidden,
        })
    }
}

impl Panel {
    /// The numbers of the squares that have one.
    pub fn numbers(&self) -> impl Iterator<Item = Estimate> {
        self.squares.iter().flatten().filter_map(|square| square.ok())
    }
}

fn number(z: YValue) -> Result<Estimate, Gap> {
    match (z.measured, z.unsupported) {
        (Some(estimate), _) => Ok(estimate),
        (None, Some(quantile)) => Err(Gap::TooFewTrials(quantile)),
        (None, None) => Err(Gap::NoValue),
    }
}
