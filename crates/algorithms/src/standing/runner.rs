//! Runs trials of one standing algorithm.

use std::sync::Arc;

use ringleader_sim_core::NodeId;
use ringleader_sim_core::internal::Cluster;

use super::judge::Judge;
use super::process::StandingProcess;
use super::recovery::RecoveryWatch;
use super::run::Run;
use crate::instance::Instance;
use crate::parameter::Arguments;
use crate::runner::{Blueprint, Ending, Runner, Tracer, TrialNotes};
use crate::trial::TrialResult;

pub(crate) struct StandingRunner<P: StandingProcess> {
    blueprint: Arc<Blueprint<P>>,
    arguments: Arguments,
    cluster: Cluster<P::Message, P::Timer>,
    /// By node.
    processes: Vec<P>,
}

impl<P: StandingProcess> StandingRunner<P> {
    pub fn boxed(blueprint: Arc<Blueprint<P>>, arguments: Arguments) -> Box<dyn Runner> {
        Box::new(Self { blueprint, arguments, cluster: Cluster::default(), processes: Vec::new() })
    }
}

impl<P: StandingProcess> Runner for StandingRunner<P> {
    fn run(&mut self, instance: &Instance<'_>, tracer: Option<&mut dyn Tracer>) -> (TrialResult, TrialNotes) {
        let Self { blueprint, arguments, cluster, processes } = self;
        let scenario = blueprint.contract.scenario(instance);
        let make = |node: NodeId| (blueprint.make)(&scenario.node(node), arguments);
        let setting = instance.setting;
        let standing = setting.standing.as_ref().expect("a standing algorithm has its own setting");
        let recovery = standing.recovery_time().map(|within| RecoveryWatch::new(within, setting.loss > 0.0));
        let mut judge = Judge::new(&instance.network, &instance.uids, recovery);
        let mut tracer = tracer;
        processes.clear();
        cluster.run(&scenario, |cluster| match tracer.as_deref_mut().map(|tracer| tracer as _) {
            None => Run::<P, false>::new(instance, cluster, &make, processes, &mut judge, None).run(),
            observer => Run::<P, true>::new(instance, cluster, &make, processes, &mut judge, observer).run(),
        });

        let (totals, end) = (&cluster.totals, cluster.now());
        let (mut judgement, mut leadership) = judge.conclude(end);
        if let Some(abort) = totals.abort() {
            judgement.outcome = abort.into();
        }
        let was_cut_short = totals.abort().is_some() || judge.rival_leader.is_some();
        let own_measures = blueprint.measure(totals, processes.iter());
        let ending = Ending { totals, judgement, own_measures, tossed_coins: true };
        let (mut trial, mut notes) = ending.record(instance, &blueprint.contract);

        if let Some(recovery) = &mut judge.recovery {
            recovery.advance_to(end);
            recovery.note_end_of_losses(end);
            leadership.ends_calm = Some(recovery.is_calm && !was_cut_short);
            if recovery.deadline().is_some() && !was_cut_short {
                cluster.run_on(standing.events_to_recover(setting), |cluster| {
                    Run::<P, false>::new(instance, cluster, &make, processes, &mut judge, None)
                        .run_on(instance.seed)
                });
                // Nothing of this is counted, but a panic or a storm of messages is still a failure.
                if let Some(abort) = cluster.totals.abort() {
                    trial.outcome = abort.into();
                    notes.note_abort(&cluster.totals);
                }
            }
        }
        if let Some(recovery) = judge.recovery {
            leadership.is_stuck = Some(recovery.stuck.is_some());
            notes.stuck = recovery.stuck;
        }
        (TrialResult { time: Some(end), leadership: Some(Box::new(leadership)), ..trial }, notes)
    }
}
