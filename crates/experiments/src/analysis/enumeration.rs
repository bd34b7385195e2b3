//! An enumeration's exact figures, and their comparison with theory by equality.

use std::collections::BTreeMap;

use ringleader_algorithms::Number;
use ringleader_algorithms::internal::Outcome;

use super::check::{Check, Verdict};
use crate::base::text::counted;
use crate::trial::Frequency;

/// The election messages of all arrangements that elect.
pub struct Exact {
    pub cases: u64,
    pub counts: BTreeMap<u64, u64>,
    pub mean: Number,
    pub variance: Number,
}

impl Exact {
    pub fn of(frequencies: &[Frequency]) -> Option<Self> {
        let elected = frequencies
            .iter()
            .filter(|frequency| frequency.outcome == Outcome::Elected && frequency.cases > 0);
        let counts: BTreeMap<u64, u64> =
            elected.map(|frequency| (frequency.election_messages, frequency.cases)).collect();
        let cases = counts.values().copied().reduce(u64::saturating_add)?;
        let average = |f: fn(Number) -> Number| {
            counts.iter().map(|(&cost, &count)| f(cost.into()) * count).sum::<Number>() / cases
        };
        let mean = average(|cost| cost);
        Some(Self { cases, mean, variance: average(|cost| cost * cost) - mean * mean, counts })
    }

    pub(super) fn check_moment(&self, blank: Check, found: Number, theory: Number) -> Check {
        let evidence = format!(
            "The {} over all {} is {found}, against {theory} in theory.",
            blank.kind,
            counted(self.cases, "case")
        );
        Check { verdict: Verdict::of(found == theory), observed: Some(found.to_f64()), evidence, ..blank }
    }

    pub(super) fn check_distribution(&self, blank: Check, weights: &[(u64, f64)]) -> Check {
        let total: f64 = weights.iter().map(|entry| entry.1).sum();
        let expected: BTreeMap<u64, f64> =
            weights.iter().map(|&(cost, weight)| (cost, weight * self.cases as f64 / total)).collect();
        let pair = |cost: &u64| {
            (
                self.counts.get(cost).map_or(0.0, |&count| count as f64),
                expected.get(cost).copied().unwrap_or(0.0),
            )
        };
        let wrong = self
            .counts
            .keys()
            .chain(expected.keys())
            .find(|cost| Number::from(pair(cost).0) != pair(cost).1.into());
        let evidence = match wrong.map(|cost| (cost, pair(cost))) {
            Some((cost, (found, theory))) => {
                format!("{found} cases cost {cost}, against {theory} in theory.")
            }
            None => format!(
                "The {} fall on {} exactly as in theory.",
                counted(self.cases, "case"),
                counted(self.counts.len() as u64, "cost")
            ),
        };
        Check { verdict: Verdict::of(wrong.is_none()), trials: self.cases, evidence, ..blank }
    }
}
