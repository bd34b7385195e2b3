//! Divides the cells of a chart among its curves, or those of a heatmap among its squares.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::cell::{Cell, phrase, varying_keys};
use crate::base::error::{Result, refuse};
use crate::base::text::shortened;
use crate::config::{Experiment, Key, Plot, PlotKind, SeriesKey, typed};

/// The most rows, and the most columns, that a heatmap may have.
const MOST_VALUES: usize = 200;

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

/// The grid of a heatmap. Each pair is of x and of y.
pub struct Squares {
    /// The parameters along the axes.
    pub keys: [Key; 2],
    /// Their values: numbers ascending, and then names in the order of the cells.
    pub values: [IndexSet<String>; 2],
    /// By column and row, the index of the cell that stands there.
    pub cells: BTreeMap<[usize; 2], usize>,
}

/// Gives each cell of a heatmap a square, or refuses if several would share one.
pub fn squares(plot: &Plot, cells: &[&Cell]) -> Result<Squares> {
    let keys = heatmap_axes(plot, cells)?;
    let values = keys.map(|key| axis_values(key, cells));
    for (key, values) in keys.iter().zip(&values) {
        if values.len() > MOST_VALUES {
            refuse!(
                "{}: `{}` has {} values, and a heatmap has room for {MOST_VALUES}; keep fewer with `where`",
                plot.place,
                key.name(),
                values.len()
            );
        }
    }
    let mut placed: BTreeMap<[usize; 2], &Cell> = BTreeMap::new();
    for &cell in cells {
        let place = |axis: usize| values[axis].get_index_of(axis_value(keys[axis], cell));
        let square = [0, 1].map(|axis| place(axis).expect("the values are these cells'"));
        let first = *placed.entry(square).or_insert(cell);
        if first.index != cell.index {
            let [x, y] = keys.map(Key::name);
            let advice = how_to_part(first, cell);
            refuse!("{}: several cells fall on one square of `{x}` by `{y}`, {advice}", plot.place);
        }
    }
    let cells = placed.into_iter().map(|(square, cell)| (square, cell.index)).collect();
    Ok(Squares { keys, values, cells })
}

/// How to keep only the first of two cells.
fn how_to_part(first: &Cell, second: &Cell) -> String {
    match varying_keys(&[first, second]).first() {
        Some(&key) => {
            let has_value = |value: &&str| !value.is_empty();
            let value = [first, second].map(|cell| cell.curve_value(key)).into_iter().find(has_value);
            let (name, value) = (key.name(), typed(value.unwrap_or_default()));
            format!(
                "because `{name}` varies too; keep one value with `where`, as in where = {{ {name} = {value} }}"
            )
        }
        None => {
            "because several sweeps have them; choose one with `sweep`, or fewer cells with `where`".into()
        }
    }
}

/// The parameters along x and y. Where the plot names none, one that varies is taken.
fn heatmap_axes(plot: &Plot, cells: &[&Cell]) -> Result<[Key; 2]> {
    let given = plot.heatmap.axes;
    let count_squares = |keys: &[Key]| {
        cells.iter().map(|cell| keys.iter().map(|&key| cell.curve_value(key)).collect_vec()).unique().count()
    };
    // A parameter that only follows the others, as n follows a graph file, is the last choice.
    let mut keys = given.into_iter().flatten().collect_vec();
    let mut followers = Vec::new();
    for key in varying_keys(cells).into_iter().filter(|&key| !given.contains(&Some(key))) {
        let squares_without = count_squares(&keys);
        keys.push(key);
        if count_squares(&keys) == squares_without {
            followers.extend(keys.pop());
        }
    }
    keys.extend(followers);
    let [first, second, ..] = keys[..] else {
        refuse!(
            "{}: a heatmap needs two parameters that vary; give lists for two, name them as `x` and `y`, or draw a line plot",
            plot.place
        );
    };
    let is_numeric = |key| cells.iter().all(|cell| cell.number(key).is_some());
    let first_is_y = match given {
        [Some(_), _] => false,
        [None, Some(_)] => true,
        // Names are easier to read beside the rows.
        [None, None] => !is_numeric(first),
    };
    Ok(if first_is_y { [second, first] } else { [first, second] })
}

fn axis_value(key: Key, cell: &Cell) -> &str {
    match cell.curve_value(key) {
        "" if key.is_budget() => "default",
        "" => "none",
        value => value,
    }
}

fn axis_values(key: Key, cells: &[&Cell]) -> IndexSet<String> {
    let number = |value: &str| value.parse().unwrap_or(f64::INFINITY);
    let values = cells.iter().map(|cell| axis_value(key, cell)).unique();
    values.sorted_by(|a, b| f64::total_cmp(&number(a), &number(b))).map(String::from).collect()
}
