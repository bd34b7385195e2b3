//! Charts and space-time diagrams, as SVG, PNG and PDF, in a font that the program carries with it.
//!
//! A chart's data become `curves` and `theories`, which with their `looks` and axes make a `figure`.
//! `layout` shares the `page` between its `frame` and its `legend`, and `marks` draws the data, with the
//! `steps` of a cdf. A `heatmap` is laid out by `panels`, and its `squares` are drawn one by one. For a
//! space-time diagram, `diagram` chooses the steps, and `sheet` draws them with `signs` and `tags`. All
//! draw on a `canvas`, whose SVG `raster` and `pdf` turn into the other formats.

mod axis;
mod canvas;
mod curves;
mod diagram;
mod figure;
mod font;
mod format;
mod frame;
mod heatmap;
mod labels;
mod layout;
mod legend;
mod looks;
mod marks;
mod page;
mod palette;
mod panels;
mod pdf;
mod raster;
mod sheet;
mod signs;
mod spans;
mod squares;
mod steps;
mod tags;
mod theories;

pub use diagram::{Diagram, DiagramStyle, Window};
pub use format::PictureFormat;
pub use raster::png;

use crate::analysis::CellResult;
use crate::plan::Plan;

/// The plan's chart number `index`, as SVG.
pub fn svg(plan: &Plan, index: usize, results: &[CellResult]) -> String {
    match heatmap::Heatmap::new(plan, index, results) {
        Some(heatmap) => panels::draw(&heatmap),
        None => layout::draw(&figure::Figure::new(plan, index, results)),
    }
}
