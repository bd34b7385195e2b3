//! Counts how the elections of a cell ended, and checks that they succeeded.

use std::collections::BTreeMap;

use itertools::Itertools;
use ringleader_algorithms::Case;
use ringleader_algorithms::internal::{Arrangement, Elects, Outcome, TrialResult};

use super::check::{Check, CheckKind, Verdict};
use super::failure_rate::FailureRateTest;
use super::sample::{Coverage, Estimate};
use crate::base::number::percent;
use crate::base::text::counted;
use crate::config::{Goal, Mode};
use crate::plan::{Arrangements, Cell, FAILED, search_steps};

/// A failed election, and how to repeat it.
#[derive(Clone, Debug)]
pub struct FailedTrial {
    /// The number of its row in `runs.csv`, from 1.
    pub row: u64,
    pub seed: u64,
    pub outcome: Outcome,
    /// The arrangement, if a search or an enumeration found it.
    pub found: Option<Arrangement>,
    /// The messages of all kinds that it had sent.
    pub sent: u64,
}

#[derive(Default)]
pub struct OutcomeTally {
    trials: u64,
    failures_by_outcome: BTreeMap<Outcome, u64>,
    first_failure: Option<FailedTrial>,
    /// The trials of a standing algorithm that had a working leader, but ended without one.
    ended_in_an_outage: u64,
}

impl OutcomeTally {
    #[inline]
    pub fn add_success(&mut self, trial: &TrialResult, weight: u64) {
        self.trials = self.trials.saturating_add(weight);
        let last_outage = trial.leadership.as_ref().and_then(|leadership| leadership.outages.last());
        self.ended_in_an_outage += u64::from(last_outage.is_some_and(|outage| outage.new_leader.is_none()));
    }

    /// `describe` is called only for the cell's first failure.
    pub fn add_failure(&mut self, outcome: Outcome, weight: u64, describe: impl FnOnce() -> FailedTrial) {
        debug_assert_ne!(outcome, Outcome::Elected);
        self.trials = self.trials.saturating_add(weight);
        *self.failures_by_outcome.entry(outcome).or_insert(0) += weight;
        if self.first_failure.is_none() {
            self.first_failure = Some(describe());
        }
    }

    pub fn trials(&self) -> u64 {
        self.trials
    }

    pub fn failures(&self) -> u64 {
        self.failures_by_outcome.values().sum()
    }

    pub fn failed_share(&self, coverage: Coverage) -> Estimate {
        let share = Estimate::of_share(self.failures(), self.trials.max(1));
        match coverage {
            Coverage::Sample => share,
            Coverage::Population => Estimate { interval: None, ..share },
        }
    }

    pub fn into_first_failure(self) -> Option<FailedTrial> {
        self.first_failure
    }

    /// The test that takes the place of [`Self::check`], if the cell's algorithm may fail by chance and
    /// nothing worse has happened.
    pub fn failure_rate_test(&self, cell: &Cell) -> Option<FailureRateTest> {
        let bound = cell.variant.definition.failure_bound.as_ref()?;
        let all_may_be_bad_luck = self.failures_by_outcome.keys().all(|outcome| outcome.may_be_bad_luck());
        // The bound is on breaking the algorithm's own promise, and says nothing of another.
        let broke_another_promise = cell.setting.elects != Elects::Declared
            && self.failures_by_outcome.contains_key(&Outcome::WrongLeader);
        let is_no_sample = cell.mode == Mode::Enumerate || cell.mode.seeks_failure();
        if !all_may_be_bad_luck || broke_another_promise || cell.may_fail() || is_no_sample {
            return None;
        }
        let case = Case::new(&cell.setting, &cell.variant.arguments, cell.seed(0), None, None);
        Some(FailureRateTest {
            blank: self.check(cell, false),
            failures: self.failures(),
            bound: bound.value(&case),
            bound_text: bound.text.clone(),
            outcomes: self.list_failures(),
        })
    }

    /// Passes if no election failed, or if the cell breaks an assumption on purpose. An exploration that
    /// found no failure must also have covered `every_schedule`.
    pub fn check(&self, cell: &Cell, every_schedule: bool) -> Check {
        let share = self.failed_share(Coverage::of(cell.mode));
        let is_excused = cell.may_fail() && !self.breaks_safety(cell);
        let is_unproved = cell.mode.explores() && self.failures() == 0 && !every_schedule;
        let mut evidence = if is_unproved {
            "No failure was found, but not every schedule was covered, so nothing is proved.".to_owned()
        } else if cell.mode.seeks_failure() && self.failures() == 0 {
            self.describe_success(cell)
        } else if cell.may_fail() && cell.mode.explores() {
            format!(
                "Beyond the assumptions, a schedule ends in {}.",
                self.failures_by_outcome.keys().join("")
            )
        } else if is_excused {
            self.describe_expected_failures(share)
        } else if let Some(first) = &self.first_failure {
            self.describe_unexpected_failures(cell, first)
        } else {
            self.describe_success(cell)
        };
        if self.ended_in_an_outage > 0 {
            evidence += &format!(
                " {} ended in an outage, so the true downtime is longer than that measured.",
                counted(self.ended_in_an_outage, "trial")
            );
        }
        let is_implicit = cell.variant.definition.is_implicit;
        let statement = match cell.setting.standing {
            Some(_) => "a working leader, and never two in one term",
            None if is_implicit => "one leader",
            None => "one leader, known to all",
        };
        Check {
            kind: CheckKind::Election,
            verdict: if is_unproved {
                Verdict::Inconclusive
            } else {
                Verdict::of(self.failures() == 0 || is_excused)
            },
            measure: FAILED.to_owned(),
            statement: statement.to_owned(),
            trials: self.trials,
            observed: Some(share.mean),
            interval: share.interval,
            evidence,
            ended_in_an_outage: self.ended_in_an_outage,
            ..Check::default()
        }
    }

    /// Whether a standing algorithm had two leaders in one term, which nothing excuses.
    fn breaks_safety(&self, cell: &Cell) -> bool {
        cell.setting.standing.is_some() && self.failures_by_outcome.contains_key(&Outcome::SeveralLeaders)
    }

    fn describe_expected_failures(&self, share: Estimate) -> String {
        let failures = self.failures();
        let elections = counted(self.trials, "election");
        let mut text = format!("Beyond the assumptions, {failures} of {elections} failed");
        if failures > 0 {
            text += &format!(" ({})", self.list_failures());
        }
        text += &format!(": {}", percent(share.mean));
        if let Some((low, high)) = share.interval {
            text += &format!(", 95% interval {} to {}", percent(low), percent(high));
        }
        text + "."
    }

    fn describe_unexpected_failures(&self, cell: &Cell, first: &FailedTrial) -> String {
        let elections = counted(self.trials, "election");
        let mut text = format!("{} of {elections} failed ({})", self.failures(), self.list_failures());
        // Had an assumption been broken, this key would have excused the failures.
        if cell.beyond_assumptions && cell.breach.is_none() {
            text += ", though no assumption is broken";
        }
        let flags = cell.sim_flags(first.seed, first.found.as_ref(), false);
        format!("{text}; the first is row {}: sim {flags}", first.row)
    }

    fn describe_success(&self, cell: &Cell) -> String {
        let elections = counted(self.trials, "election");
        let ended = format!("{elections} ended with one agreed leader, the one promised.");
        match cell.mode {
            Mode::Sample if cell.setting.standing.is_some() => {
                format!(
                    "{} had a working leader, and never two leaders in one term.",
                    counted(self.trials, "trial")
                )
            }
            Mode::Sample | Mode::Search(Goal::Worst | Goal::Best, _) => ended,
            Mode::Enumerate => ended + " Each case had one schedule, the one that its fixed delays give.",
            Mode::Search(Goal::Failure, steps) => {
                let runs = counted(search_steps(steps, cell).saturating_mul(self.trials), "run");
                format!("No failure was found in {runs}. That is no proof.")
            }
            Mode::Explore(_) => {
                let arrangements = counted(Arrangements::of(cell, false).count() as u64, "arrangement");
                format!(
                    "Every schedule of {arrangements} that ends does so with one agreed leader, the one promised."
                )
            }
        }
    }

    /// Each way of failing with its count, as in "3 disagreement, 1 event-limit".
    fn list_failures(&self) -> String {
        self.failures_by_outcome.iter().map(|(outcome, count)| format!("{count} {outcome}")).join(", ")
    }
}
