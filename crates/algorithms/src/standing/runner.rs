//! Runs trials of one standing algorithm.

use std::sync::Arc;

use ringleader_sim_core::NodeId;
use ringleader_sim_core::internal::Cluster;

use super::judge::Judge;
use super::process::StandingProcess;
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
        let mut judge = Judge::new(&instance.network, &instance.uids);
        let mut tracer = tracer;
        processes.clear();
        cluster.run(&scenario, |cluster| match tracer.as_deref_mut().map(|tracer| tracer as _) {
            None => Run::<P, false>::new(instance, cluster, &make, processes, &mut judge, None).run(),
            observer => Run::<P, true>::new(instance, cluster, &make, processes, &mut judge, observer).run(),
        });

        let totals = &cluster.totals;
        let (mut judgement, leadership) = judge.conclude(cluster.now());
        if let Some(abort) = totals.abort() {
            judgement.outcome = abort.into();
        }
        let own_measures = blueprint.measure(totals, processes.iter());
        let ending = Ending { totals, judgement, own_measures, tossed_coins: true };
        let (trial, notes) = ending.record(instance, &blueprint.contract);
        (TrialResult { time: Some(cluster.now()), leadership: Some(Box::new(leadership)), ..trial }, notes)
    }
}
