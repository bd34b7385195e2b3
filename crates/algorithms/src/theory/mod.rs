//! Formulas, which judge measurements and never stand in for them.

mod case;
mod formula;
mod measure;
mod number;

pub use case::Case;
pub use formula::{Formula, Relation};
pub use measure::Measure;
pub use number::Number;
