//! Compares the exact formulas and the bounds with every case that an enumeration or an exploration meets.
//!
//! A row keeps only one example of each cost, so this cannot be left to the analysis.

use ringleader_algorithms::internal::{Arrangement, Relation, TrialResult};
use ringleader_algorithms::{Case, Formula, Measure};
use ringleader_sim_core::internal::Costs;
use serde::{Deserialize, Serialize};

use super::prediction::{ANY_AMOUNT, Prediction, describe_miss, meets};
use crate::base::format::Format;
use crate::plan::Cell;

/// How one formula fared over the cases of a cell: a row of `formulas.csv`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Proof {
    /// What the formula says, as [`claim_of`] words it.
    pub formula: String,
    /// The arrangements that it applies to.
    pub cases: u64,
    /// Those on which its measure is not known for every schedule.
    pub unmeasured: u64,
    /// Those on which some run misses it.
    pub misses: u64,
    /// The least and the most that were measured.
    pub range: Option<(u64, u64)>,
    /// The first miss, in words. Empty if there is none.
    pub first_miss: String,
}

/// What an exact formula or a bound says, as in "messages at most n^2". `None` for any other formula.
pub fn claim_of(formula: &Formula) -> Option<String> {
    Some(format!("{} {} {}", formula.measure().column(), relation_in_words(formula)?, formula.text()))
}

/// How an exact formula or a bound relates each trial to its value.
pub fn relation_in_words(formula: &Formula) -> Option<&'static str> {
    match formula.relation() {
        Relation::Exactly => Some("exactly"),
        Relation::AtLeast => Some("at least"),
        Relation::AtMost => Some("at most"),
        Relation::Mean | Relation::Variance | Relation::Distribution => None,
    }
}

/// What a measure comes to over the runs on one arrangement.
enum Span {
    /// The runs have no such measure.
    Absent,
    Unknown,
    /// Some run has the first, some the second, and all lie between.
    Between(u64, u64),
}

struct Entry<'a> {
    formula: &'a Formula,
    prediction: Prediction,
    proof: Proof,
    /// The uids and the initiators of the first miss, in lexicographic order.
    first_missed: Option<(Vec<u32>, Vec<u32>)>,
}

impl Entry<'_> {
    fn widen(&mut self, (least, most): (u64, u64)) {
        let (known_least, known_most) = self.proof.range.unwrap_or((least, most));
        self.proof.range = Some((known_least.min(least), known_most.max(most)));
    }

    fn offer_miss(&mut self, place: (Vec<u32>, Vec<u32>), in_words: impl FnOnce() -> String) {
        if self.first_missed.as_ref().is_none_or(|first| place < *first) {
            self.first_missed = Some(place);
            self.proof.first_miss = in_words();
        }
    }
}

/// Gathers the proofs of one cell.
pub struct Prover<'a> {
    cell: &'a Cell,
    seed: u64,
    entries: Vec<Entry<'a>>,
}

impl<'a> Prover<'a> {
    pub fn new(cell: &'a Cell, seed: u64) -> Self {
        let is_asked_for = cell.is_within_theory() && cell.format >= Format::Version3;
        let formulas = cell.variant.definition.formulas.iter().filter(|_| is_asked_for);
        let entries = formulas.filter_map(|formula| {
            let proof = Proof { formula: claim_of(formula)?, ..Proof::default() };
            Some(Entry { formula, prediction: Prediction::default(), proof, first_missed: None })
        });
        Self { cell, seed, entries: entries.collect() }
    }

    /// Takes an arrangement's only run, which has elected.
    #[inline]
    pub fn add_run(&mut self, arrangement: &Arrangement, trial: &TrialResult) {
        let own_columns = &self.cell.variant.definition.measures;
        self.add(arrangement, Some(trial), |measure| {
            measure.of_election(trial, own_columns).map_or(Span::Absent, |value| Span::Between(value, value))
        });
    }

    /// Takes an arrangement whose schedules have been explored.
    pub fn add_schedules(&mut self, arrangement: &Arrangement, costs: Costs) {
        let (least, most) = (costs.least, costs.most.unwrap_or(ANY_AMOUNT));
        self.add(arrangement, None, |measure| match (measure, costs.announcements) {
            (Measure::ElectionMessages, _) => Span::Between(least, most),
            (Measure::AnnouncementMessages, Some((fewest, most))) => Span::Between(fewest, most),
            // If both parts vary, their extremes may belong to different runs.
            (Measure::Messages, Some((fewest, most_announced)))
                if fewest == most_announced || least == most =>
            {
                Span::Between(least.saturating_add(fewest), most.saturating_add(most_announced))
            }
            (Measure::Time | Measure::Rounds, _) => Span::Absent,
            _ => Span::Unknown,
        });
    }

    #[inline]
    fn add(
        &mut self,
        arrangement: &Arrangement,
        trial: Option<&TrialResult>,
        span_of: impl Fn(Measure) -> Span,
    ) {
        let Cell { setting, variant, .. } = self.cell;
        let case = Case::new(setting, &variant.arguments, self.seed, trial, Some(arrangement));
        for entry in &mut self.entries {
            let Some(predicted) = entry.prediction.value(entry.formula, &case) else { continue };
            let (least, most) = match span_of(entry.formula.measure()) {
                Span::Absent => continue,
                Span::Unknown => {
                    entry.proof.cases += 1;
                    entry.proof.unmeasured += 1;
                    continue;
                }
                Span::Between(least, most) => (least, most),
            };
            entry.proof.cases += 1;
            // If two values meet a constant, so does every value between them.
            let is_between_earlier =
                entry.proof.range.is_some_and(|known| known.0 <= least && most <= known.1);
            if is_between_earlier && entry.proof.misses == 0 && entry.prediction.constant().is_some() {
                continue;
            }
            entry.widen((least, most));
            if let Some(missed) =
                [least, most].into_iter().find(|&value| !meets(entry.formula, value, predicted))
            {
                entry.proof.misses += 1;
                entry.offer_miss((arrangement.uids.clone(), arrangement.initiators.clone()), || {
                    let (uids, initiators) = arrangement.rules();
                    let initiators =
                        initiators.map(|nodes| format!(" with initiators {nodes}")).unwrap_or_default();
                    format!("uids {uids}{initiators} can give {}", describe_miss(missed, predicted))
                });
            }
        }
    }

    /// Both together, in whichever order they were filled.
    pub fn merged(mut self, other: Self) -> Self {
        for (entry, other) in self.entries.iter_mut().zip(other.entries) {
            entry.proof.cases += other.proof.cases;
            entry.proof.unmeasured += other.proof.unmeasured;
            entry.proof.misses += other.proof.misses;
            if let Some(range) = other.proof.range {
                entry.widen(range);
            }
            if let Some(place) = other.first_missed {
                entry.offer_miss(place, || other.proof.first_miss);
            }
        }
        self
    }

    /// One for each exact formula and each bound of the algorithm, in order.
    pub fn into_proofs(self) -> Vec<Proof> {
        self.entries.into_iter().map(|entry| entry.proof).collect()
    }
}
