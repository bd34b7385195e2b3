//! Tracks, from outside, whether every part of the network agrees on a live leader.

use std::collections::HashMap;
use std::rc::Rc;

use ringleader_sim_core::{NodeId, Uid};

use super::belief::{Belief, Stance};
use super::ground::View;
use crate::decision::Decision;

pub(super) struct Agreement<'a> {
    uids: &'a [Uid],
    owners: HashMap<Uid, NodeId>,
    beliefs: Vec<Option<Belief>>,
    pub dead: Vec<bool>,
    /// The survivors as they really are, repaired or not.
    truth: Rc<View>,
    /// Live nodes that follow no live leader within their reach. While there are any, no closer
    /// look is needed.
    adrift: usize,
    /// Whether a node decided twice in one epoch.
    pub changed_decision: bool,
}

impl<'a> Agreement<'a> {
    pub fn new(uids: &'a [Uid], truth: Rc<View>) -> Self {
        let (n, owners) = (uids.len(), uids.iter().copied().zip((0..).map(NodeId::new)).collect());
        Self {
            uids,
            owners,
            beliefs: vec![None; n],
            dead: vec![false; n],
            truth,
            adrift: n,
            changed_decision: false,
        }
    }

    /// Whether `leader` is alive and in the part of `node`, which is alive.
    pub fn can_reach(&self, node: NodeId, leader: Uid) -> bool {
        let parts = self.truth.survivors.parts();
        self.owners.get(&leader).is_some_and(|&owner| parts.part_of(owner) == parts.part_of(node))
    }

    fn decision(&self, node: NodeId) -> Option<Decision> {
        self.beliefs[node.index()]?.decision()
    }

    fn is_adrift(&self, node: NodeId) -> bool {
        !self.decision(node).is_some_and(|decision| self.can_reach(node, decision.leader()))
    }

    pub fn update(&mut self, node: NodeId, belief: Belief) {
        self.adrift -= usize::from(self.is_adrift(node));
        let old = self.beliefs[node.index()].replace(belief);
        self.changed_decision |= old.is_some_and(|old| old.epoch == belief.epoch && old.decision().is_some());
        self.adrift += usize::from(self.is_adrift(node));
    }

    /// Takes note of a network with more dead nodes.
    pub fn shrink(&mut self, truth: Rc<View>) {
        self.truth = truth;
        self.adrift = self.live_parts().flatten().filter(|&&node| self.is_adrift(node)).count();
    }

    fn live_parts(&self) -> impl Iterator<Item = &Vec<NodeId>> {
        self.truth.survivors.parts().members().iter().filter(|part| !self.dead[part[0].index()])
    }

    pub fn holds(&self) -> bool {
        let agrees = |part: &Vec<NodeId>| {
            let Some((first, leader)) = self.beliefs[part[0].index()].zip(self.decision(part[0])) else {
                return false;
            };
            let due =
                |node: &NodeId| Stance::Decided(Decision::new(leader.leader(), self.uids[node.index()]));
            part.iter().all(|node| {
                self.beliefs[node.index()] == Some(Belief { epoch: first.epoch, stance: due(node) })
            })
        };
        self.adrift == 0 && self.live_parts().all(agrees)
    }

    /// Of the live nodes that think they lead, the one with the largest uid.
    pub fn leader(&self) -> Option<NodeId> {
        let leaders =
            self.live_parts().flatten().filter(|&&node| self.decision(node).is_some_and(Decision::is_leader));
        leaders.copied().max_by_key(|node| self.uids[node.index()])
    }

    /// Whether each part that is past the epochs before `from_epoch` is led by its largest uid.
    pub fn largest_lead(&self, from_epoch: u32) -> bool {
        self.live_parts().all(|part| {
            let largest = part.iter().map(|node| self.uids[node.index()]).max();
            self.beliefs[part[0].index()].is_some_and(|belief| belief.epoch < from_epoch)
                || self.decision(part[0]).map(Decision::leader) == largest
        })
    }
}
