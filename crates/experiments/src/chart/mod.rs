//! Charts and space-time diagrams, as SVG and PNG, in a font that the program carries with it.
//!
//! A chart's data become `curves`, which with their axes make a `figure`. `frame` lays it out, and
//! `marks` draws it, with the `steps` of a cdf. A `heatmap` is laid out by `panels`, and its `squares`
//! are drawn one by one. For a space-time diagram, `diagram` chooses the steps, and `sheet` draws them
//! with the arrows and marks of `signs`. All draw on a `canvas`.

mod axis;
mod canvas;
mod curves;
mod diagram;
mod figure;
mod frame;
mod heatmap;
mod labels;
mod legend;
mod marks;
mod palette;
mod panels;
mod raster;
mod sheet;
mod signs;
mod spans;
mod squares;
mod steps;

pub use diagram::{Diagram, Window};
pub use raster::png;

use crate::analysis::CellResult;
use crate::plan::Plan;

/// The plan's chart number `index`, as SVG.
pub fn svg(plan: &Plan, index: usize, results: &[CellResult]) -> String {
    match heatmap::Heatmap::new(plan, index, results) {
        Some(heatmap) => panels::draw(&heatmap),
        None => marks::draw(&figure::Figure::new(plan, index, results)),
    }
}
