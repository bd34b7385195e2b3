//! The experiment file: text in, typed values out, each knowing where it was written.

mod appearance;
mod choice;
mod claim;
mod context;
mod document;
mod draft;
mod experiment;
mod files;
mod key;
mod mode;
mod namesakes;
mod parse;
mod plot;
mod plot_keys;
mod range;
mod schema;
mod sweep;

pub use appearance::{LegendNames, LegendPlace, PIXELS_IN_A_POINT, PictureSize};
pub use choice::Choice;
pub use claim::{Claim, Notation, Statement, Subject};
pub use document::typed;
pub use draft::{Count, Draft, GraphFile, NetworkSource};
pub use experiment::Experiment;
pub use files::KeptGraphs;
pub use key::Key;
pub use mode::{Goal, Mode, SearchOver};
pub use plot::{Plot, PlotKind, Scale, SeriesKey};
pub use schema::schema;
pub use sweep::Sweep;
