//! Works out which faults are due: the script's actions, and the crashes and restarts of churn.

use std::collections::BTreeSet;

use ringleader_sim_core::internal::{Purpose, Stream, ticks};
use ringleader_sim_core::{NodeId, Tick};

use crate::setting::{Action, Target};

/// The actions of a script that have not happened yet.
pub(super) struct Agenda<'a> {
    to_come: &'a [(Tick, Action)],
    /// Those that are due, and wait for a first leader.
    waiting: Vec<&'a Action>,
}

impl<'a> Agenda<'a> {
    pub fn new(actions: &'a [(Tick, Action)]) -> Self {
        Self { to_come: actions, waiting: Vec::new() }
    }

    pub fn next_tick(&self) -> Option<Tick> {
        self.to_come.first().map(|&(tick, _)| tick)
    }

    pub fn waits_for_a_leader(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The actions to carry out at `now`, with their roles settled by the latest `leader`.
    pub fn take_due(&mut self, now: Tick, leader: Option<NodeId>) -> Vec<Action> {
        let (due, later) = self.to_come.split_at(self.to_come.partition_point(|&(tick, _)| tick <= now));
        self.to_come = later;
        self.waiting.extend(due.iter().map(|(_, action)| action));
        let can_happen =
            |action: &mut &Action| leader.is_some() || !action.targets().iter().any(Target::is_role);
        let mut actions = Vec::from_iter(self.waiting.extract_if(.., can_happen).cloned());
        for target in actions.iter_mut().flat_map(Action::targets_mut) {
            match (&*target, leader) {
                (Target::Leader, Some(leader)) => *target = Target::Node(leader),
                (&Target::Follower(number), Some(leader)) => {
                    let index = if number > leader.get() { number } else { number - 1 };
                    *target = Target::Node(NodeId::new(index));
                }
                _ => {}
            }
        }
        actions
    }
}

/// Whether `node` is one of `targets`, whose roles have been settled.
pub(super) fn is_among(node: NodeId, targets: &[Target]) -> bool {
    targets.contains(&Target::All) || targets.contains(&Target::Node(node))
}

/// What `action` makes of the link from one node to another: blocked, mended, or `None` for no change.
pub(super) fn link_after(action: &Action, from: NodeId, to: NodeId) -> Option<bool> {
    let leads = |ends: &[Target; 2], from, to| is_among(from, &ends[..1]) && is_among(to, &ends[1..]);
    let blocks = match action {
        Action::Heal => return Some(false),
        Action::Block(ends) => leads(ends, from, to),
        Action::Cut(ends) => leads(ends, from, to) || leads(ends, to, from),
        Action::Partition(side) => is_among(from, side) != is_among(to, side),
        Action::Crash(_) | Action::Restart(_) | Action::Churn { .. } => false,
    };
    blocks.then_some(true)
}

/// When each node will next crash or restart by itself.
pub(super) struct Churn {
    /// The mean times that a node stays up and down. `None` until churn begins.
    pub means: Option<(f64, f64)>,
    stream: Stream,
    /// By node.
    due: Vec<Tick>,
    in_order: BTreeSet<(Tick, NodeId)>,
}

impl Churn {
    pub fn new(nodes: usize, seed: u64) -> Self {
        let stream = Stream::new(seed, Purpose::Crashes);
        Self { means: None, stream, due: vec![Tick::MAX; nodes], in_order: BTreeSet::new() }
    }

    /// Draws when `node`, which is now alive or not, will change.
    pub fn redraw(&mut self, now: Tick, node: NodeId, is_alive: bool) {
        let Some((up, down)) = self.means else { return };
        let wait = ticks(if is_alive { up } else { down } * self.stream.exponential());
        let earlier = std::mem::replace(&mut self.due[node.index()], now.saturating_add(wait));
        self.in_order.remove(&(earlier, node));
        self.in_order.insert((self.due[node.index()], node));
    }

    /// The next node to change, with its tick.
    pub fn next(&self) -> Option<(Tick, NodeId)> {
        self.in_order.first().copied()
    }
}
