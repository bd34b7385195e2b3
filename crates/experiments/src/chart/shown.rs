//! One chart's view of a study's results.

use itertools::Itertools;

use crate::analysis::{CellResult, ChartData};
use crate::plan::{ChartPlan, Plan};

#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub plan: &'a Plan,
    /// The chart's number in the plan.
    pub index: usize,
    pub results: &'a [CellResult],
}

impl<'a> Shown<'a> {
    pub fn chart(self) -> &'a ChartPlan {
        &self.plan.charts[self.index]
    }

    pub fn data(self, cell: usize) -> &'a ChartData {
        &self.results[cell].chart_data[&self.index]
    }

    /// Where a cell stands along x. Names stand at 0, 1, 2 and so on.
    pub fn x(self, cell: usize) -> Option<f64> {
        let names = &self.chart().legend.categories;
        match self.chart().category {
            Some(key) => names.get_index_of(self.plan.cells[cell].value(key)).map(|place| place as f64),
            None => self.data(cell).x.map(|estimate| estimate.mean),
        }
    }

    /// Each of the chart's cells, once.
    pub fn cells(self) -> impl Iterator<Item = usize> + Clone + 'a {
        self.chart().series.iter().flat_map(|(_, cells)| cells).copied().unique()
    }
}
