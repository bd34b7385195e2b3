//! Compares one formula with every successful trial of a cell.

use ringleader_algorithms::internal::Relation;
use ringleader_algorithms::{Case, Formula, Measure, Number};

use super::check::{Check, CheckKind, Verdict};
use crate::base::number::figure;
use crate::base::text::counted;

/// What is known of a formula's value. Most read only the cell's parameters, and are evaluated once.
#[derive(Clone, Copy)]
enum Prediction {
    /// It has not been evaluated yet, or it read something that differs between trials.
    PerTrial,
    /// It has this value in every trial.
    Constant(Number),
    /// It has no value in any trial.
    NotApplicable,
}

/// What a cell's observations are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Observed {
    Trials,
    /// One example of each cost among all arrangements.
    Cases,
    /// The cheapest and the costliest of all schedules.
    Schedules,
}

/// The messages of a run, where coins or timers can make it cost any amount.
pub const ANY_AMOUNT: u64 = u64::MAX;

pub struct FormulaTally<'p> {
    pub formula: &'p Formula,
    /// The column of the measure that it predicts.
    pub column: usize,
    prediction: Prediction,
    /// The trials that it applied to.
    pub trials: u64,
    /// Those of them that did not meet it.
    missed_trials: u64,
    /// The comparisons that were made. In an enumeration, one example stands for many trials.
    examples: u64,
    missed_examples: u64,
    /// The first miss, in words.
    first_miss: Option<String>,
    /// Kept only while the prediction is [`Prediction::PerTrial`].
    predicted_sum: f64,
    measured_sum: f64,
    least_measured: u64,
    most_measured: u64,
}

impl<'p> FormulaTally<'p> {
    pub fn new(formula: &'p Formula, column: usize) -> Self {
        Self {
            formula,
            column,
            prediction: Prediction::PerTrial,
            trials: 0,
            missed_trials: 0,
            examples: 0,
            missed_examples: 0,
            first_miss: None,
            predicted_sum: 0.0,
            measured_sum: 0.0,
            least_measured: u64::MAX,
            most_measured: 0,
        }
    }

    /// Takes a successful trial from row `row`, which stands for `weight` trials.
    #[inline]
    pub fn add(&mut self, case: &Case<'_>, measured: Option<u64>, row: u64, weight: u64) {
        let Some(predicted) = self.predict(case) else { return };
        let Some(measured) = measured else { return };
        let is_constant = matches!(self.prediction, Prediction::Constant(_));

        // If two values meet a constant, so does every value between them. That saves a comparison of
        // fractions in most trials.
        let is_between_earlier = (self.least_measured..=self.most_measured).contains(&measured);
        let is_sure_to_meet = is_constant && is_between_earlier && self.missed_trials == 0;
        if !is_sure_to_meet && !self.is_met(measured, predicted) {
            self.missed_trials = self.missed_trials.saturating_add(weight);
            self.missed_examples += 1;
            if self.first_miss.is_none() {
                let measured =
                    if measured == ANY_AMOUNT { "any amount".to_owned() } else { measured.to_string() };
                self.first_miss =
                    Some(format!("row {row} has {measured} against {}", figure(predicted.to_f64())));
            }
        }

        self.trials = self.trials.saturating_add(weight);
        self.examples += 1;
        if !is_constant {
            self.predicted_sum += predicted.to_f64() * weight as f64;
        }
        self.measured_sum += measured as f64 * weight as f64;
        self.least_measured = self.least_measured.min(measured);
        self.most_measured = self.most_measured.max(measured);
    }

    /// The formula's value for this trial. It is remembered if it must be the same for all trials.
    #[inline]
    fn predict(&mut self, case: &Case<'_>) -> Option<Number> {
        match self.prediction {
            Prediction::Constant(value) => Some(value),
            Prediction::NotApplicable => None,
            Prediction::PerTrial => {
                // The case notes when something that varies is read. Clear an earlier formula's note.
                case.take_varied();
                let value = self.formula.value(case);
                if !case.take_varied() {
                    self.prediction = value.map_or(Prediction::NotApplicable, Prediction::Constant);
                }
                value
            }
        }
    }

    fn is_met(&self, measured: u64, predicted: Number) -> bool {
        match self.formula.relation() {
            Relation::Exactly => Number::from(measured) == predicted,
            Relation::AtLeast => Number::from(measured) >= predicted,
            Relation::AtMost => Number::from(measured) <= predicted,
            // These describe all trials together, so no single trial can miss them.
            Relation::Mean | Relation::Variance | Relation::Distribution => true,
        }
    }

    /// The formula's value, if that is the same in every trial.
    pub fn constant(&self) -> Option<Number> {
        match self.prediction {
            Prediction::Constant(value) => Some(value),
            Prediction::PerTrial | Prediction::NotApplicable => None,
        }
    }

    /// The formula's mean over the trials that it applied to, if there were any.
    pub fn mean_prediction(&self) -> Option<f64> {
        if self.trials == 0 {
            return None;
        }
        match self.constant() {
            Some(value) => Some(value.to_f64()),
            None => Some(self.predicted_sum / self.trials as f64),
        }
    }

    /// A check of this formula that still lacks its verdict and evidence.
    pub fn blank_check(&self, kind: CheckKind) -> Check {
        Check {
            kind,
            measure: self.formula.measure().column(),
            statement: self.formula.text().to_owned(),
            trials: self.trials,
            expected: self.mean_prediction(),
            ..Check::default()
        }
    }

    /// The check of an exact formula or a bound. `None` for other formulas, or if it never applied.
    pub fn per_trial_check(&self, seen: Observed) -> Option<Check> {
        let mean_prediction = self.mean_prediction()?;
        let (kind, relation, observed) = match self.formula.relation() {
            Relation::Exactly => (CheckKind::Exact, "exactly", self.measured_sum / self.trials as f64),
            Relation::AtLeast => (CheckKind::Bound, "at least", self.least_measured as f64),
            Relation::AtMost => (CheckKind::Bound, "at most", self.most_measured as f64),
            Relation::Mean | Relation::Variance | Relation::Distribution => return None,
        };
        let target = match self.constant() {
            Some(value) => figure(value.to_f64()),
            None => "the formula's value".to_owned(),
        };
        let Compared { count, misses, in_words } = self.compared(seen);
        let evidence = if mean_prediction.is_nan() {
            "The formula panicked, or gave no number.".to_owned()
        } else if let Some(first) = &self.first_miss {
            if seen == Observed::Schedules {
                format!("Every schedule should have had {relation} {target}, but {first}.")
            } else {
                format!("{misses} of {in_words} should have had {relation} {target} and did not; {first}.")
            }
        } else if kind == CheckKind::Bound && self.constant().is_some() {
            format!("{in_words} had {relation} {target}; the closest had {}.", figure(observed))
        } else {
            format!("{in_words} had {relation} {target}.")
        };
        Some(Check {
            verdict: Verdict::of(self.missed_trials == 0),
            trials: count,
            observed: Some(observed),
            evidence,
            ..self.blank_check(kind)
        })
    }

    /// Whether it speaks of the election messages, which are what enumerations and explorations count.
    pub fn is_about_cost(&self) -> bool {
        self.formula.measure() == Measure::ElectionMessages
    }

    fn compared(&self, seen: Observed) -> Compared {
        if seen == Observed::Schedules {
            let in_words = match self.constant() {
                _ if !self.is_about_cost() => "The one schedule on which this was measured",
                Some(_) => "Every schedule",
                None => "The cheapest and costliest schedules, on one arrangement of each cost,",
            };
            return Compared {
                count: self.examples,
                misses: self.missed_examples,
                in_words: in_words.into(),
            };
        }
        let is_enumeration = seen == Observed::Cases;
        // An enumeration keeps one arrangement of each cost, so a formula that reads the arrangement
        // was compared with those examples only.
        if is_enumeration && self.constant().is_none() {
            let examples = counted(self.examples, "example");
            let cases = counted(self.trials, "case");
            let in_words = format!("{examples}, one of each cost among the {cases},");
            return Compared { count: self.examples, misses: self.missed_examples, in_words };
        }
        let noun = if is_enumeration { "case" } else { "trial" };
        Compared { count: self.trials, misses: self.missed_trials, in_words: counted(self.trials, noun) }
    }
}

/// The trials, cases or examples that a check can speak for.
struct Compared {
    count: u64,
    misses: u64,
    in_words: String,
}
