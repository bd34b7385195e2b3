//! Divides the cells of a chart among its curves.

use indexmap::IndexMap;
use itertools::Itertools;

use super::cell::{Cell, phrase, varying_keys};
use crate::base::text::shortened;
use crate::config::{Experiment, Key, Plot, PlotKind, SeriesKey};

/// Each curve's label, and the indices of its cells. Cells share a curve if they agree in the plot's
/// `series`, which by default are the parameters that vary and are not along x.
pub fn curves(
    experiment: &Experiment,
    plot: &Plot,
    category: Option<Key>,
    cells: &[&Cell],
) -> Vec<(String, Vec<usize>)> {
    let chart = ChartCells { experiment, plot, category, cells, shows_size: x_stands_for_size(plot) };
    let keys = match &plot.series {
        Some(keys) => keys.clone(),
        None => chart.default_keys(),
    };
    let mut groups: IndexMap<Vec<String>, Vec<usize>> = IndexMap::new();
    for cell in cells {
        groups.entry(chart.values(cell, &keys)).or_default().push(cell.index);
    }
    let mut curves = Vec::new();
    for (values, indices) in groups {
        curves.push((label(&keys, &values), indices.into_iter().unique().collect()));
    }
    curves
}

/// Whether the plot is a line chart whose x follows the network's size. It does if x uses n, or uses no
/// parameter at all, as `links` does.
fn x_stands_for_size(plot: &Plot) -> bool {
    let mut parameters = plot.x.names().iter().filter_map(|name| Key::named(name));
    let uses_another_parameter = parameters.any(|key| key != Key::N);
    plot.kind == PlotKind::Line && (plot.x.uses("n") || !uses_another_parameter)
}

/// A plot with the cells that it shows.
struct ChartCells<'a> {
    experiment: &'a Experiment,
    plot: &'a Plot,
    category: Option<Key>,
    cells: &'a [&'a Cell],
    /// See [`x_stands_for_size`].
    shows_size: bool,
}

impl ChartCells<'_> {
    /// The sweep and the varying parameters, less those that would split no curve further.
    fn default_keys(&self) -> Vec<SeriesKey> {
        let parameters = varying_keys(self.cells).into_iter().filter(|&key| !self.is_along_x(key));
        let candidates = [SeriesKey::Sweep].into_iter().chain(parameters.map(SeriesKey::Parameter));
        let mut keys = Vec::new();
        for candidate in candidates {
            let curves_without = self.count_curves(&keys);
            keys.push(candidate);
            if self.count_curves(&keys) == curves_without {
                keys.pop();
            }
        }
        keys
    }

    fn is_along_x(&self, key: Key) -> bool {
        if self.plot.kind != PlotKind::Line {
            return false;
        }
        self.plot.x.uses(key.name()) || Some(key) == self.category || (key == Key::N && self.shows_size)
    }

    fn count_curves(&self, keys: &[SeriesKey]) -> usize {
        self.cells.iter().map(|cell| self.values(cell, keys)).unique().count()
    }

    fn values(&self, cell: &Cell, keys: &[SeriesKey]) -> Vec<String> {
        keys.iter().map(|&key| self.value(cell, key).to_owned()).collect()
    }

    fn value<'c>(&'c self, cell: &'c Cell, key: SeriesKey) -> &'c str {
        let key = match key {
            SeriesKey::Sweep => return &self.experiment.sweeps[cell.sweep].name,
            SeriesKey::Parameter(key) => key,
        };
        // A file has only one size, so it would be a curve of one point. By default all files share one.
        let is_file = key == Key::Topology && cell.setting.layout.topology().is_none();
        if is_file && self.shows_size && self.plot.series.is_none() {
            return "files";
        }
        cell.curve_value(key)
    }
}

fn label(keys: &[SeriesKey], values: &[String]) -> String {
    let mut parts = Vec::new();
    for (&key, value) in keys.iter().zip(values) {
        if !value.is_empty() {
            parts.push(match key {
                SeriesKey::Sweep => shortened(value, 48),
                SeriesKey::Parameter(key) => phrase(key, value),
            });
        }
    }
    parts.join(", ")
}
