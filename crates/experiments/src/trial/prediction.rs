//! A formula's value for each trial of a cell, worked out only once if it is the same for all.

use ringleader_algorithms::internal::Relation;
use ringleader_algorithms::{Case, Formula, Number};

use crate::base::number::figure;

/// What is known of a formula's value. Most read only the cell's parameters.
#[derive(Clone, Copy, Default)]
pub enum Prediction {
    /// It has not been evaluated yet, or it read something that differs between trials.
    #[default]
    PerTrial,
    /// It has this value in every trial.
    Constant(Number),
    /// It has no value in any trial.
    NotApplicable,
}

impl Prediction {
    /// The value of `formula` in this case. It is remembered if it must be the same in all.
    #[inline]
    pub fn value(&mut self, formula: &Formula, case: &Case<'_>) -> Option<Number> {
        match *self {
            Self::Constant(value) => Some(value),
            Self::NotApplicable => None,
            Self::PerTrial => {
                // The case notes when something that varies is read. Clear an earlier formula's note.
                case.take_varied();
                let value = formula.value(case);
                if !case.take_varied() {
                    *self = value.map_or(Self::NotApplicable, Self::Constant);
                }
                value
            }
        }
    }

    /// The value, if that is the same in every trial.
    pub fn constant(self) -> Option<Number> {
        match self {
            Self::Constant(value) => Some(value),
            Self::PerTrial | Self::NotApplicable => None,
        }
    }
}

/// Whether one trial's value meets the `predicted` one.
pub fn meets(formula: &Formula, measured: u64, predicted: Number) -> bool {
    match formula.relation() {
        Relation::Exactly => Number::from(measured) == predicted,
        Relation::AtLeast => Number::from(measured) >= predicted,
        Relation::AtMost => Number::from(measured) <= predicted,
        // These describe all trials together, so no single trial can miss them.
        Relation::Mean | Relation::Variance | Relation::Distribution => true,
    }
}

/// The messages of a run, where coins or timers can make it cost any amount.
pub const ANY_AMOUNT: u64 = u64::MAX;

/// A miss in words, as in "7 against 6".
pub fn describe_miss(measured: u64, predicted: Number) -> String {
    let measured = if measured == ANY_AMOUNT { "any amount".to_owned() } else { measured.to_string() };
    format!("{measured} against {}", figure(predicted.to_f64()))
}
