//! Chooses the events that it is enough to try in a state: those of a *stubborn set* of nodes.
//!
//! Take a node that has an event ready. Add the sender of every empty link into the set, until there
//! is none to add. Nothing that the other nodes do can now give the set a new event before it has
//! moved, since their messages queue behind others. And events at different nodes commute. So every
//! run can be reordered to begin within the set, and it then ends in the same state at the same cost.
//!
//! That needs FIFO links, and a search without cycles, which could put the other nodes off for ever.

use super::reduction::Focus;
use super::rules::Rules;
use super::system::System;
use crate::ids::NodeId;
use crate::network::Network;

pub struct StubbornSets {
    /// By node: the links into it, each with its sender.
    inward: Vec<Vec<(u32, NodeId)>>,
}

impl StubbornSets {
    pub fn new(network: &Network) -> Self {
        let mut inward = vec![Vec::new(); network.nodes() as usize];
        for ((from, to), link) in network.arcs().zip(0..) {
            inward[to as usize].push((link, NodeId::new(from)));
        }
        Self { inward }
    }

    /// The stubborn set with the fewest ready events, and whether that is only one. In a network too large
    /// for a set to be one word, the lowest node that will do alone, if there is one.
    #[inline]
    pub fn focus<D: Clone + PartialEq>(&self, rules: &Rules<'_, D>, system: &System) -> (Focus, bool) {
        let ready_nodes = system.ready.iter().map(|&item| rules.item_at(item).node);
        if self.inward.len() > u64::BITS as usize {
            let mut lowest: Option<NodeId> = None;
            for node in ready_nodes {
                let inward = &self.inward[node.index()];
                if lowest.is_none_or(|lowest| node < lowest)
                    && inward.iter().all(|&(link, _)| !system.is_idle(link))
                {
                    lowest = Some(node);
                }
            }
            return lowest.map_or((Focus::All, false), |node| {
                (Focus::Node(node), self.inward[node.index()].len() == 1)
            });
        }
        let mut ready_at = [0u8; u64::BITS as usize];
        let mut busy = 0u64;
        for node in ready_nodes {
            ready_at[node.index()] = ready_at[node.index()].saturating_add(1);
            busy |= 1 << node.get();
        }
        let (mut fewest, mut best) = (u32::MAX, u64::MAX);
        let mut untried = busy;
        while untried != 0 && fewest > 1 {
            let seed = 1 << untried.trailing_zeros();
            // A set that reaches an earlier seed holds that seed's whole set, so it is no smaller.
            if let Some((set, events)) = self.closure(system, seed, busy & !untried, &ready_at)
                && events < fewest
            {
                (fewest, best) = (events, set);
            }
            untried ^= seed;
        }
        (Focus::Nodes(best), fewest == 1)
    }

    /// The stubborn set that grows from `seed`, with the number of its ready events. `None` if it reaches
    /// one of the nodes to `avoid`.
    #[inline(always)]
    fn closure(&self, system: &System, seed: u64, avoid: u64, ready_at: &[u8]) -> Option<(u64, u32)> {
        let (mut set, mut done, mut events) = (seed, 0u64, 0);
        while set != done {
            let node = (set & !done).trailing_zeros() as usize;
            done |= 1 << node;
            events += u32::from(ready_at[node]);
            for &(link, sender) in &self.inward[node] {
                set |= u64::from(system.is_idle(link)) << sender.get();
            }
            if set & avoid != 0 {
                return None;
            }
        }
        Some((set, events))
    }
}
