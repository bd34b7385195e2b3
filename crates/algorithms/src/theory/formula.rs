//! Statements about a measure.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::case::Case;
use super::measure::Measure;
use super::number::Number;

/// How a formula's value relates to its measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Every trial has this value.
    Exactly,
    /// No trial has less.
    AtLeast,
    /// No trial has more.
    AtMost,
    /// It is the mean.
    Mean,
    /// It is the variance.
    Variance,
    /// The formula gives the whole distribution.
    Distribution,
}

type Rule<T> = Arc<dyn Fn(&Case<'_>) -> Option<T> + Send + Sync>;

#[derive(Clone)]
enum Body {
    Value(Rule<Number>),
    Weights(Rule<Vec<(u64, f64)>>),
}

/// What theory says of a measure. Its rule returns `None` where its conditions do not hold, and
/// its text is shown to users.
///
/// Formulas are checked on successful elections within the algorithm's assumptions, with no faults.
///
/// ```
/// use ringleader_algorithms::{Formula, Measure};
///
/// Formula::exactly(Measure::ElectionMessages, "n*k, if all start together", |case| {
///     case.starts_together().then(|| case.n() * case.k())
/// });
/// ```
#[derive(Clone)]
pub struct Formula {
    measure: Measure,
    relation: Relation,
    text: String,
    body: Body,
}

macro_rules! constructor {
    ($(#[$doc:meta])* $name:ident, $relation:ident) => {
        $(#[$doc])*
        pub fn $name<N: Into<Number>>(
            measure: Measure,
            text: &str,
            rule: impl Fn(&Case<'_>) -> Option<N> + Send + Sync + 'static,
        ) -> Self {
            let body = Body::Value(Arc::new(move |case| rule(case).map(N::into)));
            Self { measure, relation: Relation::$relation, text: text.to_owned(), body }
        }
    };
}

impl Formula {
    constructor! {
        /// The value in every trial.
        exactly, Exactly
    }

    constructor! {
        /// A bound from below on every trial.
        at_least, AtLeast
    }

    constructor! {
        /// A bound from above on every trial.
        at_most, AtMost
    }

    constructor! {
        /// The mean over a cell's trials. The rule must not read what varies between them.
        mean, Mean
    }

    constructor! {
        /// The variance over a cell's trials. The rule must not read what varies between them.
        variance, Variance
    }

    /// Every value, with a weight in proportion to its chance. Histograms draw it, and
    /// enumerations are checked against it.
    pub fn distribution(
        measure: Measure,
        text: &str,
        rule: impl Fn(&Case<'_>) -> Option<Vec<(u64, f64)>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            measure,
            relation: Relation::Distribution,
            text: text.to_owned(),
            body: Body::Weights(Arc::new(rule)),
        }
    }
}

#[doc(hidden)]
impl Formula {
    /// The measure that it speaks of.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// What it says of that measure.
    pub fn relation(&self) -> Relation {
        self.relation
    }

    /// Its wording.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its value, where it applies. A rule that panics gives NaN, which fails every check.
    pub fn value(&self, case: &Case<'_>) -> Option<Number> {
        let Body::Value(rule) = &self.body else { return None };
        catch_unwind(AssertUnwindSafe(|| rule(case))).unwrap_or(Some(f64::NAN.into()))
    }

    /// Its distribution, where it applies. A rule that panics gives an empty one.
    pub fn weights(&self, case: &Case<'_>) -> Option<Vec<(u64, f64)>> {
        let Body::Weights(rule) = &self.body else { return None };
        catch_unwind(AssertUnwindSafe(|| rule(case))).unwrap_or(Some(Vec::new()))
    }
}
