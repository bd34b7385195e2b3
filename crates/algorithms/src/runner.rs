//! Runs trials of one algorithm. The event loop is compiled for its process; callers see a trait
//! object.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ringleader_sim_core::internal::{
    Engine, Histories, Plain, RoundEngine, Schedule, Script, Synchronized, play, show,
};
use ringleader_sim_core::{Abort, Node, Observer, Process, RoundProcess, Totals, Traffic, Uid};

use crate::algorithm::Combine;
use crate::assumption::Grant;
use crate::contract::Contract;
use crate::decision::Decision;
use crate::failover::{Belief, FailoverEngine, MakeElection, Split};
use crate::instance::Instance;
use crate::judge::{Decisions, Judgement, Starters, judge};
use crate::parameter::Arguments;
use crate::schedules::{judge_run, misfit_of};
use crate::standing::{Disagreement, News};
use crate::trial::{Outcome, TrialResult};

/// An observer of any trial: with crashes or without, and of a standing algorithm.
pub trait Tracer: Observer<Decision> + Observer<Belief> + Observer<News> {}

impl<T: Observer<Decision> + Observer<Belief> + Observer<News>> Tracer for T {}

/// What is known of a trial beyond its row.
#[derive(Clone, Debug, Default)]
pub struct TrialNotes {
    /// The message of its panic.
    pub panic: Option<String>,
    /// Whether a node drew a random number.
    pub tossed_coins: bool,
    /// Whether a node set a timer.
    pub set_timers: bool,
    /// Whether the budget that ran out was that of pending events.
    pub hit_pending_limit: bool,
    /// The crashes that left the network in several parts.
    pub splits: Vec<Split>,
    /// Why its schedule could not be followed. Its measures then mean nothing.
    pub misfit: Option<String>,
    /// Why the algorithm is refused, if it has been seen to share state or not to repeat.
    pub objection: Option<String>,
    /// The calm nodes that did not agree in time.
    pub stuck: Option<Disagreement>,
}

impl TrialNotes {
    /// Takes note of what ended a run early, if anything did.
    pub(crate) fn note_abort(&mut self, totals: &Totals) {
        self.hit_pending_limit = totals.hit_pending_limit();
        if let Some(Abort::Panicked(message)) = totals.abort() {
            self.panic = Some(message.clone());
        }
    }
}

/// Runs trials one after another, reusing its storage.
pub trait Runner {
    /// Simulates and judges one trial.
    fn run(&mut self, instance: &Instance<'_>, tracer: Option<&mut dyn Tracer>) -> (TrialResult, TrialNotes);
}

/// Builds one node's process.
pub(crate) type MakeProcess<P> = Box<dyn Fn(&Node<'_>, &Arguments) -> P + Send + Sync>;

/// How to read one of an algorithm's own measures.
pub(crate) struct OwnMeasure<P> {
    pub read: Box<dyn Fn(&P) -> u64 + Send + Sync>,
    pub combine: Combine,
}

/// The parts of an algorithm that need its process's type.
pub(crate) struct Blueprint<P> {
    pub make: MakeProcess<P>,
    pub measures: Vec<OwnMeasure<P>>,
    pub contract: Contract,
}

impl<P: 'static> Blueprint<P> {
    /// The algorithm's own measures at the end of a run, unless the run or the reading panicked.
    pub fn measure<'a>(
        &self,
        totals: &Totals,
        processes: impl Iterator<Item = &'a P> + Clone,
    ) -> Option<Vec<u64>> {
        if let Some(Abort::Panicked(_)) = totals.abort() {
            return None;
        }
        let over_all_nodes = |measure: &OwnMeasure<P>| {
            let values = processes.clone().map(&measure.read);
            match measure.combine {
                Combine::Sum => values.fold(0, u64::saturating_add),
                Combine::Max => values.fold(0, u64::max),
            }
        };
        catch_unwind(AssertUnwindSafe(|| self.measures.iter().map(over_all_nodes).collect())).ok()
    }

    fn run_with_crashes(
        &self,
        engine: &mut FailoverEngine,
        instance: &Instance<'_>,
        make: MakeElection,
        tracer: Option<&mut dyn Tracer>,
    ) -> (TrialResult, TrialNotes) {
        let conclusion = engine.run(instance, &self.contract, make, tracer.map(|tracer| tracer as _));
        let processes = engine.processes();
        let typed = processes.iter().map(|process| process.downcast_ref().expect("`make` built a P"));
        let ending = Ending {
            totals: engine.totals(),
            judgement: conclusion.judgement,
            own_measures: self.measure(engine.totals(), typed),
            tossed_coins: engine.tossed_coins(),
        };
        let (mut trial, mut notes) = ending.record(instance, &self.contract);
        trial.recovery = Some(Box::new(conclusion.recovery));
        notes.splits = conclusion.splits;
        (trial, notes)
    }
}

impl<P: Process<Decision = Decision>> Blueprint<P> {
    fn follow_schedule(
        &self,
        instance: &Instance<'_>,
        schedule: &Schedule,
        arguments: &Arguments,
        tracer: Option<&mut dyn Tracer>,
    ) -> (TrialResult, TrialNotes) {
        let scenario = self.contract.scenario(instance);
        let make = |node: &Node<'_>| (self.make)(node, arguments);
        let mut histories = Histories::new(&scenario, &make).keeping_words(tracer.is_some());
        let script = &mut Script::new(schedule, instance.seed);
        let run = play(&scenario, instance.setting.starting(), &mut histories, script);
        let misfit = misfit_of(&run);
        if let (Some(tracer), None) = (tracer, &misfit) {
            show(&scenario, &histories, &run, tracer);
        }
        let ending = Ending {
            totals: &run.totals,
            judgement: judge_run(&run, instance, &self.contract),
            own_measures: self.measure(&run.totals, histories.processes()),
            tossed_coins: run.tossed_coins(),
        };
        let (trial, notes) = ending.record(instance, &self.contract);
        (trial, TrialNotes { misfit, ..notes })
    }
}

/// A judged run, in a form that no longer depends on the algorithm's types.
pub(crate) struct Ending<'a> {
    pub totals: &'a Totals,
    pub judgement: Judgement,
    /// `None` after a panic.
    pub own_measures: Option<Vec<u64>>,
    pub tossed_coins: bool,
}

impl Ending<'_> {
    pub fn record(self, instance: &Instance<'_>, contract: &Contract) -> (TrialResult, TrialNotes) {
        let totals = self.totals;
        let has_diameter = instance.setting.records_diameter(contract.grants(Grant::DiameterBound));
        let trial = TrialResult {
            outcome: if self.own_measures.is_some() { self.judgement.outcome } else { Outcome::Panicked },
            leader: self.judgement.leader.map(Uid::get),
            election_messages: totals.sent(Traffic::Work),
            announcement_messages: totals.sent(Traffic::Announcement),
            control_messages: totals.sent(Traffic::Control),
            time: totals.time().filter(|_| !instance.setting.has_schedules()),
            rounds: totals.rounds(),
            links: instance.network.link_count(),
            diameter: has_diameter.then(|| instance.diameter()),
            fingerprint: totals.fingerprint(),
            own: self.own_measures.unwrap_or_default(),
            recovery: None,
            meters: None,
            extremes: None,
            leadership: None,
        };
        let mut notes = TrialNotes {
            tossed_coins: self.tossed_coins,
            set_timers: totals.timers() > 0,
            ..TrialNotes::default()
        };
        notes.note_abort(totals);
        (trial, notes)
    }
}

/// The runner of an algorithm whose process is `P`. `E` is the engine for trials without crashes.
pub(crate) struct TypedRunner<P, E> {
    blueprint: Arc<Blueprint<P>>,
    arguments: Arguments,
    engine: E,
    /// Made at the first trial with crashes.
    failover_engine: Option<FailoverEngine>,
}

pub(crate) type AsynchronousRunner<P> = TypedRunner<P, Engine<Plain<P>>>;
pub(crate) type RoundRunner<P> = TypedRunner<P, RoundEngine<P>>;

impl<P: 'static, E: Default + 'static> TypedRunner<P, E>
where
    Self: Runner,
{
    pub fn boxed(blueprint: Arc<Blueprint<P>>, arguments: Arguments) -> Box<dyn Runner> {
        Box::new(Self { blueprint, arguments, engine: E::default(), failover_engine: None })
    }
}

impl<P: Process<Decision = Decision>> Runner for AsynchronousRunner<P> {
    fn run(&mut self, instance: &Instance<'_>, tracer: Option<&mut dyn Tracer>) -> (TrialResult, TrialNotes) {
        let Self { blueprint, arguments, engine, failover_engine } = self;
        if instance.setting.has_crashes() {
            let (shared, arguments) = (Arc::clone(blueprint), arguments.clone());
            let make: MakeElection = Box::new(move |node| Box::new(Plain((shared.make)(node, &arguments))));
            return blueprint.run_with_crashes(
                failover_engine.get_or_insert_default(),
                instance,
                make,
                tracer,
            );
        }
        if let Some(schedule) = &instance.schedule {
            return blueprint.follow_schedule(instance, schedule, arguments, tracer);
        }
        let contract = &blueprint.contract;
        let make = |node: &Node<'_>| Plain((blueprint.make)(node, arguments));
        engine.run(&contract.scenario(instance), tracer.map(|tracer| tracer as _), make);

        let totals = engine.totals();
        let starters = Starters::Marked(engine.acted_on_start());
        let decisions = Decisions {
            uids: &instance.uids,
            decisions: engine.decisions(),
            starters,
            all_must_know: !contract.is_implicit,
        };
        let ending = Ending {
            totals,
            judgement: judge(totals, &decisions, contract.promise_in(instance.setting)),
            own_measures: blueprint.measure(totals, engine.machines().iter().map(|plain| &plain.0)),
            tossed_coins: engine.tossed_coins(),
        };
        ending.record(instance, contract)
    }
}

impl<P: RoundProcess<Decision = Decision>> Runner for RoundRunner<P> {
    fn run(&mut self, instance: &Instance<'_>, tracer: Option<&mut dyn Tracer>) -> (TrialResult, TrialNotes) {
        let Self { blueprint, arguments, engine, failover_engine } = self;
        if instance.setting.has_crashes() {
            let (shared, arguments) = (Arc::clone(blueprint), arguments.clone());
            let make: MakeElection =
                Box::new(move |node| Box::new(Synchronized::new(node, (shared.make)(node, &arguments))));
            return blueprint.run_with_crashes(
                failover_engine.get_or_insert_default(),
                instance,
                make,
                tracer,
            );
        }
        let contract = &blueprint.contract;
        let make = |node: &Node<'_>| (blueprint.make)(node, arguments);
        let (report, tossed_coins) =
            engine.run(&contract.scenario(instance), tracer.map(|tracer| tracer as _), make);

        let totals = report.totals();
        // In rounds every initiator starts, even one that an envelope wakes before its time.
        let starters = instance.starts().map_or(Starters::All, Starters::Listed);
        let decisions = Decisions {
            uids: &instance.uids,
            decisions: report.decisions(),
            starters,
            all_must_know: !contract.is_implicit,
        };
        let ending = Ending {
            totals,
            judgement: judge(totals, &decisions, contract.promise_in(instance.setting)),
            own_measures: blueprint.measure(totals, report.processes().iter()),
            tossed_coins,
        };
        ending.record(instance, contract)
    }
}
