//! Charts and space-time diagrams, as SVG and PNG, in a font that the program carries with it.
//!
//! A chart's data become `curves`, which with their axes make a `figure`. `frame` lays it out, and
//! `marks` draws it. For a space-time diagram, `diagram` chooses the steps, and `sheet` draws them with
//! the arrows and marks of `signs`. Both kinds draw on a `canvas`.

mod axis;
mod canvas;
mod curves;
mod diagram;
mod figure;
mod frame;
mod legend;
mod marks;
mod palette;
mod raster;
mod sheet;
mod signs;
mod spans;

pub use diagram::{Diagram, Window};
pub use raster::png;

use crate::analysis::CellResult;
use crate::plan::Plan;

/// The plan's chart number `index`, as SVG.
pub fn svg(plan: &Plan, index: usize, results: &[CellResult]) -> String {
    marks::draw(&figure::Figure::new(plan, index, results))
}
