//! Crashes nodes, repairs links, measures each failover and ends the trial.

use std::collections::VecDeque;
use std::rc::Rc;

use ringleader_sim_core::internal::{Grants, Machine, Purpose, Stepper, Stream, Survivors};
use ringleader_sim_core::{NodeId, Tick, Totals, Traffic, Uid};

use super::agreement::Agreement;
use super::belief::{Belief, Stance};
use super::ground::{Ground, View};
use super::guarded::Guarded;
use crate::assumption::Promise;
use crate::decision::Decision;
use crate::instance::Instance;
use crate::setting::Crash;
use crate::trial::{Failover, Outcome, Recovery};

/// The grants for a part of so many nodes, given a way to its diameter.
type Regrant<'a> = &'a dyn Fn(u32, &dyn Fn() -> u32) -> Grants;
type Run<'r, 'a, 'o, M> = &'r mut Stepper<'a, 'o, Guarded<M>>;

pub(crate) struct Supervisor<'a, M> {
    instance: &'a Instance<'a>,
    ground: &'a Ground<M>,
    regrant: Regrant<'a>,
    stream: Stream,
    agreement: Agreement<'a>,
    /// Listed nodes that are still to crash, latest first, and the number of leaders that are.
    doomed: Vec<(Tick, NodeId)>,
    leaders_left: u32,
    repairs: VecDeque<(Tick, Rc<View>)>,
    /// When the present agreement will have lasted long enough.
    settled_at: Option<Tick>,
    recovery: Recovery,
    /// Failovers before this one are over. The counts of the rest stand at the time of their crash.
    open: usize,
    suspicions_told: u64,
}

impl<'a, M: Machine<Decision = Decision>> Supervisor<'a, M> {
    pub(crate) fn new(instance: &'a Instance<'a>, ground: &'a Ground<M>, regrant: Regrant<'a>) -> Self {
        let faults = &instance.setting.faults;
        let mut stream = Stream::new(instance.seed, Purpose::Crashes);
        let (earliest, latest) = faults.crash_time.0.unwrap_or((0, ground.timing.span));
        let (mut doomed, leaders_left) = match &faults.crash {
            Crash::Nodes(nodes) => {
                (nodes.iter().map(|&node| (stream.between(earliest, latest), node)).collect(), 0)
            }
            crash => (Vec::new(), crash.count()),
        };
        doomed.sort_unstable_by(|a, b| b.cmp(a));
        Self {
            instance,
            ground,
            regrant,
            stream,
            agreement: Agreement::new(&instance.uids, ground.view()),
            doomed,
            leaders_left,
            repairs: VecDeque::new(),
            settled_at: None,
            recovery: Recovery::default(),
            open: 0,
            suspicions_told: 0,
        }
    }

    /// Within a tick, repairs and crashes come before the nodes' events.
    pub(crate) fn supervise(&mut self, run: Run<'_, '_, '_, M>) {
        for &(tick, _) in self.doomed.iter().filter(|crash| crash.0 > 0) {
            run.pause_after(tick);
        }
        loop {
            let now = run.now();
            let mut changed = false;
            while let Some((_, view)) = self.repairs.pop_front_if(|repair| repair.0 == now) {
                self.ground.view.replace(view);
                changed = true;
            }
            let mut victims = Vec::from_iter(std::iter::from_fn(|| {
                self.doomed.pop_if(|crash| crash.0 == now).map(|crash| crash.1)
            }));
            if self.settled_at == Some(now) {
                let Some(leaders_left) = self.leaders_left.checked_sub(1) else { return };
                self.leaders_left = leaders_left;
                victims.extend(self.agreement.leader());
            }
            if !victims.is_empty() {
                self.crash(&victims, run);
                changed = true;
            }
            for (node, belief) in run.execute() {
                self.note(now, node, belief);
                changed = true;
            }
            if changed {
                self.review(run);
            }
            if !run.advance() {
                return;
            }
        }
    }

    fn crash(&mut self, victims: &[NodeId], run: Run<'_, '_, '_, M>) {
        for &node in victims {
            run.crash(node);
            self.agreement.dead[node.index()] = true;
            self.recovery.failovers.push(Failover {
                node: node.get(),
                uid: self.instance.uids[node.index()].get(),
                tick: run.now(),
                messages: run.totals().messages(),
                control_messages: run.totals().sent(Traffic::Control),
                ..Failover::default()
            });
        }
        let survivors = Survivors::new(&self.instance.network, &self.agreement.dead);
        let parts = survivors.parts().members().iter().enumerate();
        let grants = parts
            .map(|(part, members)| (self.regrant)(members.len() as u32, &|| survivors.diameter(part)))
            .collect();
        let view = Rc::new(View { repairs: self.recovery.failovers.len() as u32, survivors, grants });
        self.agreement.shrink(Rc::clone(&view));
        self.repairs.push_back((run.pause_after(self.ground.timing.repair), view));
    }

    fn note(&mut self, now: Tick, node: NodeId, belief: Belief) {
        self.agreement.update(node, belief);
        match belief.stance {
            Stance::Suspects(leader) if self.agreement.can_reach(node, leader) => {
                self.recovery.false_suspicions += 1
            }
            Stance::Suspects(_) | Stance::Stalled => {
                for failover in &mut self.recovery.failovers[self.open..] {
                    failover.time_to_detect.get_or_insert(now - failover.tick);
                }
            }
            _ => {}
        }
    }

    /// Looks at the agreement again, after something has changed.
    fn review(&mut self, run: Run<'_, '_, '_, M>) {
        self.settled_at = None;
        if !self.agreement.holds() {
            return;
        }
        self.close(run.totals(), Some(run.now()));
        if self.doomed.is_empty() && self.repairs.is_empty() {
            // A leader crashes at a random point between two heartbeats.
            let timing = &self.ground.timing;
            let phase = if self.leaders_left > 0 { self.stream.below(timing.period) } else { 0 };
            self.settled_at = Some(run.pause_after(timing.settling.saturating_add(phase)));
        }
    }

    fn leader(&self) -> Option<Uid> {
        self.agreement.leader().map(|node| self.instance.uids[node.index()])
    }

    fn close(&mut self, totals: &Totals, agreed_at: Option<Tick>) {
        let (leader, suspicions) = (agreed_at.and(self.leader()), self.recovery.false_suspicions);
        for failover in &mut self.recovery.failovers[self.open..] {
            failover.time_without_leader = agreed_at.map(|tick| tick - failover.tick);
            failover.messages = totals.messages() - failover.messages;
            failover.control_messages = totals.sent(Traffic::Control) - failover.control_messages;
            failover.new_leader = leader.map(Uid::get);
            failover.false_suspicions = suspicions - std::mem::replace(&mut self.suspicions_told, suspicions);
        }
        self.open = self.recovery.failovers.len();
    }

    /// Judges the trial. All nodes start after the first epoch, so only from then on must the
    /// largest that started be the largest.
    pub(crate) fn conclude(
        mut self,
        totals: &Totals,
        promise: Promise,
    ) -> ((Outcome, Option<Uid>), Recovery) {
        self.close(totals, None);
        let outcome = match (totals.abort(), promise) {
            (Some(abort), _) => abort.into(),
            _ if self.agreement.changed_decision => Outcome::ChangedDecision,
            _ if !self.agreement.holds() => Outcome::Disagreement,
            (_, Promise::Largest) if !self.agreement.largest_lead(0) => Outcome::WrongLeader,
            (_, Promise::LargestStarted) if !self.agreement.largest_lead(1) => Outcome::WrongLeader,
            _ => Outcome::Elected,
        };
        ((outcome, self.leader()), self.recovery)
    }
}
