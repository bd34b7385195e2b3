//! Plays and explores the schedules of an election, and judges them.

use std::sync::Arc;

use ringleader_sim_core::internal::{
    Automata, Bounds, Comparable, Costs, Exploration, Finding, Histories, Obstacle, Policy, Run, Schedule,
    Strategy, Tactic, explore, play,
};
use ringleader_sim_core::{Node, Process, Scenario};

use crate::contract::Contract;
use crate::decision::Decision;
use crate::definition::Variant;
use crate::instance::Instance;
use crate::judge::{Decisions, Judgement, Starters, judge, judge_decisions};
use crate::parameter::Arguments;
use crate::runner::Blueprint;
use crate::trial::Outcome;

/// Work on an algorithm's automata.
type Work<'a> = &'a mut dyn FnMut(&mut dyn Automata<Decision>);

/// Makes automata of the processes that its second argument builds, and lends them to the work.
pub(crate) type WithAutomata<P> = fn(&Scenario<'_>, &dyn Fn(&Node<'_>) -> P, Work<'_>);

/// The same for one algorithm, whose process's type is erased.
pub(crate) type ErasedAutomata = Box<dyn Fn(&Scenario<'_>, &Arguments, Work<'_>) + Send + Sync>;

pub(crate) fn with_histories<P: Process<Decision = Decision>>(
    scenario: &Scenario<'_>,
    make: &dyn Fn(&Node<'_>) -> P,
    work: Work<'_>,
) {
    work(&mut Histories::new(scenario, make));
}

pub(crate) fn with_comparable<P: Process<Decision = Decision>>(
    scenario: &Scenario<'_>,
    make: &dyn Fn(&Node<'_>) -> P,
    work: Work<'_>,
) where
    for<'a> Comparable<'a, P>: Automata<Decision>,
{
    work(&mut Comparable::new(scenario, make));
}

pub(crate) fn erased<P: 'static>(
    blueprint: Arc<Blueprint<P>>,
    with_automata: WithAutomata<P>,
) -> ErasedAutomata {
    Box::new(move |scenario, arguments, work| {
        with_automata(scenario, &|node| (blueprint.make)(node, arguments), work);
    })
}

fn election<'a>(
    instance: &'a Instance<'_>,
    contract: &Contract,
    decisions: &'a [Option<Decision>],
    acted_on_start: &'a [bool],
) -> Decisions<'a> {
    let starters = Starters::Marked(acted_on_start);
    Decisions { uids: &instance.uids, decisions, starters, all_must_know: !contract.is_implicit }
}

pub(crate) fn judge_run(run: &Run<Decision>, instance: &Instance<'_>, contract: &Contract) -> Judgement {
    let election = election(instance, contract, &run.decisions, &run.acted_on_start);
    judge(&run.totals, &election, contract.promise_in(instance.setting))
}

/// Why a run is no run of the algorithm at all, if it is not.
pub(crate) fn misfit_of(run: &Run<Decision>) -> Option<String> {
    if run.read_the_clock { Some(Played::NO_CLOCK.to_owned()) } else { run.misfit.clone() }
}

/// One schedule that has been played and judged.
pub struct Played {
    /// How it ended.
    pub outcome: Outcome,
    /// What happened in it.
    pub run: Run<Decision>,
}

impl Played {
    /// Why an algorithm that reads the clock is refused.
    pub const NO_CLOCK: &str = "the algorithm reads the clock, and a schedule has no time";
}

/// The shortcuts that an exploration may take. None changes what it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thoroughness {
    /// It compares states, if the algorithm allows that.
    ByStates,
    /// It tells states apart by their histories, as it must for other algorithms.
    ByHistories,
}

impl Variant {
    fn contract(&self) -> Contract {
        let definition = &self.definition;
        let grants = definition.grants.clone();
        Contract { grants, promise: definition.promise, is_implicit: definition.is_implicit }
    }

    /// A schedule of `strategy`, for a run of `instance` that has about so many `events`.
    pub fn tactic(&self, instance: &Instance<'_>, strategy: Strategy, events: u64, seed: u64) -> Tactic {
        Tactic::new(strategy, &instance.scenario(), events, seed)
    }

    /// Plays the schedule that `policy` chooses. The algorithm must not run in rounds.
    pub fn play(&self, instance: &Instance<'_>, policy: &mut dyn Policy) -> Played {
        let contract = self.contract();
        let scenario = contract.scenario(instance);
        let histories = self.definition.histories.as_ref().expect("rounds have only one schedule");
        let mut run = None;
        histories(&scenario, &self.arguments, &mut |automata| {
            run = Some(play(&scenario, instance.setting.starting(), automata, policy));
        });
        let run = run.expect("the work is done once");
        Played { outcome: judge_run(&run, instance, &contract).outcome, run }
    }

    /// Explores every schedule of one arrangement.
    pub fn explore(
        &self,
        instance: &Instance<'_>,
        thoroughness: Thoroughness,
        bounds: Bounds<'_>,
    ) -> Exploration {
        let definition = &self.definition;
        let comparable = definition.comparable.as_ref().filter(|_| thoroughness == Thoroughness::ByStates);
        let Some(with_automata) = comparable.or(definition.histories.as_ref()) else {
            return self.explore_rounds(instance);
        };
        let contract = self.contract();
        let scenario = contract.scenario(instance);
        let is_elected = |decisions: &[Option<Decision>], acted_on_start: &[bool]| {
            let election = election(instance, &contract, decisions, acted_on_start);
            judge_decisions(&election, contract.promise_in(instance.setting)).outcome == Outcome::Elected
        };
        let mut exploration = None;
        with_automata(&scenario, &self.arguments, &mut |automata| {
            exploration =
                Some(explore(&scenario, instance.setting.starting(), automata, &is_elected, bounds));
        });
        exploration.expect("the work is done once")
    }

    /// Rounds have one schedule. Their coins and losses are drawn from the seed, which covers only one case.
    fn explore_rounds(&self, instance: &Instance<'_>) -> Exploration {
        let (trial, notes) = self.runner().run(instance, None);
        let finding = if trial.outcome != Outcome::Elected {
            Finding::Failure
        } else if notes.tossed_coins || instance.setting.loss > 0.0 {
            Finding::Incomplete(Obstacle::Coins)
        } else {
            let (cost, announced) = (trial.election_messages, trial.announcement_messages);
            let announcements = Some((announced, announced));
            Finding::AllRight(Costs { least: cost, most: Some(cost), announcements, may_never_end: false })
        };
        Exploration { finding, states: 1, calls: 0, witness: Schedule::default() }
    }
}
