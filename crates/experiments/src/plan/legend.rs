//! The names in a chart's legend: those that are made up, and those that the user wants instead.

use indexmap::IndexMap;
use itertools::Itertools;

use super::columns::FAILED;
use crate::base::error::{Result, refuse};
use crate::base::expression::{Expression, Quantity};
use crate::base::text::{counted, shortened};
use crate::config::{LegendNames, Plot, PlotKind};

/// What `labels` calls the curves that the algorithms' formulas give.
const FORMULAS: &str = "theory";

pub struct LegendPlan {
    /// For each series, and within it for each y.
    pub curves: Vec<String>,
    /// The user's name for the formulas' curves, which otherwise go by the formulas' texts.
    pub formulas: Option<String>,
    /// For each of the plot's own curves of theory.
    pub theories: Vec<String>,
    /// If x has names, each of them in order, and what is written for it.
    pub categories: IndexMap<String, String>,
}

impl LegendPlan {
    pub(super) fn new(plot: &Plot, series: &[(String, Vec<usize>)], categories: Vec<String>) -> Result<Self> {
        let y_labels = if plot.kind == PlotKind::Line && plot.quantities.len() > 1 {
            plot.quantities.iter().map(quantity_label).collect()
        } else {
            vec![String::new()]
        };
        let mut names = Vec::new();
        for ((series_label, _), y_label) in series.iter().cartesian_product(&y_labels) {
            let name = [series_label, y_label].iter().filter(|part| !part.is_empty()).join(": ");
            names.push(if name.is_empty() { "measured".into() } else { name });
        }
        let curve_count = names.len();
        for given in &plot.theory.given {
            names.push(given.name.clone().unwrap_or_else(|| label_of(&given.expression)));
        }
        if plot.theory.uses_formulas {
            names.push(FORMULAS.into());
        }
        let legend_count = names.len();
        names.extend(categories.clone());

        let mut names = renamed(names, curve_count, plot.legend_names.as_ref())?;
        let categories = categories.into_iter().zip(names.split_off(legend_count)).collect();
        let formulas = names.pop_if(|_| plot.theory.uses_formulas).filter(|name| name != FORMULAS);
        let theories = names.split_off(curve_count);
        Ok(Self { curves: names, formulas, theories, categories })
    }
}

/// A list must name each of the first `curve_count`, and may go on to the theories and the names along x.
fn renamed(made_up: Vec<String>, curve_count: usize, wanted: Option<&LegendNames>) -> Result<Vec<String>> {
    let listed = || shortened(&made_up.iter().map(|name| format!("\"{name}\"")).join(", "), 2000);
    let mut names = made_up.clone();
    match wanted {
        None => {}
        Some(LegendNames::InOrder { place, names: wanted }) => {
            if !(curve_count..=names.len()).contains(&wanted.len()) {
                let count = counted(curve_count as u64, "curve");
                refuse!("{place}: the chart has {count} to name; its names are, in order, {}", listed());
            }
            names[..wanted.len()].clone_from_slice(wanted);
        }
        Some(LegendNames::Renamed(renamings)) => {
            for renaming in renamings {
                if !made_up.contains(&renaming.made_up) {
                    refuse!("{}: the chart has no such name; it has {}", renaming.place, listed());
                }
                for index in made_up.iter().positions(|name| *name == renaming.made_up) {
                    names[index].clone_from(&renaming.wanted);
                }
            }
        }
    }
    Ok(names)
}

/// An expression as an axis or a legend shows it.
pub fn label_of(expression: &Expression) -> String {
    let is_time =
        |name: &str| name.starts_with("time") || name.ends_with("timeout") || name.ends_with("downtime");
    match expression.to_string().as_str() {
        "n" => "n (nodes)".into(),
        "k" => "k (initiators)".into(),
        FAILED => "share of failed elections".into(),
        name if expression.as_name().is_some() && is_time(name) => {
            format!("{} (ticks)", name.replace('_', " "))
        }
        text => text.replace('_', " ").replace('*', "×"),
    }
}

/// A mean or a quantile, such as "99th percentile of time (ticks)".
pub fn quantity_label(quantity: &Quantity) -> String {
    let label = label_of(&quantity.expression);
    match quantity.quantile {
        Some(quantile) => format!("{} of {label}", quantile.words),
        None => label,
    }
}
