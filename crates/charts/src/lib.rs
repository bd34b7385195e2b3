//! Charts for papers, as SVG, PNG and PDF that have the same bytes on every machine.
//!
//! Describe a [`Figure`] or a [`Heatmap`], and draw it. The result is a [`Picture`], which writes itself
//! in each [`Format`]. plotters draws the axes, the meshes, the series and the error bars, on a
//! [`Canvas`] that can also be drawn on directly.
//!
//! ```
//! use ringleader_charts::{Curve, Figure, Measurement, Panel, Series};
//!
//! let points = [1.0, 2.0, 3.0].map(|x| Measurement::exact(x, x * x)).into();
//! let figure = Figure {
//!     series: vec![Series { name: "squares".into(), family: 0 }],
//!     panels: vec![Panel { curves: vec![Curve { points, ..Curve::default() }], ..Panel::default() }],
//!     ..Figure::default()
//! };
//! assert!(figure.draw().svg().contains("squares"));
//! assert_eq!(figure.flaws(), []);
//! ```
//!
//! Ringleader's other crates use this one. Its interface may change in any release.

mod axes;
mod axis;
mod backend;
mod canvas;
mod end_labels;
mod figure;
mod flaws;
mod font;
mod format;
mod frame;
mod heatmap;
mod key;
mod layout;
mod legend;
mod looks;
mod marks;
mod math;
mod number;
mod outline;
mod page;
mod palette;
mod pdf;
mod picture;
mod png;
mod ranges;
mod squares;
mod steps;
mod svg;
mod tick_labels;
mod tiles;
mod wrap;

pub use axes::Axes;
pub use axis::{Axis, Scale};
pub use canvas::{Anchor, Area, Canvas, Dash, Point};
pub use figure::{AxisOptions, Bar, Curve, Figure, LegendPlace, Measurement, Panel, Series, Theory};
pub use flaws::Flaw;
pub use font::Font;
pub use format::{Error, Format};
pub use heatmap::{Gap, GapMark, Grid, Heatmap, Number};
pub use legend::{Legend, LegendEntry};
pub use math::math;
pub use page::{PIXELS_IN_A_POINT, Page, PictureSize, TEXT_SIZE, Title};
pub use palette::{Colour, FAINT, INK, MUTED, PAPER, Shape, colour};
pub use picture::Picture;
pub use steps::cumulative_steps;
