//! The strongly connected parts of a network.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::wiring::Network;
use crate::ids::NodeId;

/// A division of the nodes into parts, numbered in the order of their first nodes.
#[derive(Clone, Debug)]
pub struct Parts {
    part_of: Vec<u32>,
    members: Vec<Vec<NodeId>>,
}

impl Parts {
    /// The parts within which every node can reach every other.
    pub fn of(network: &Network) -> Self {
        Self::among(network.nodes(), network.arcs(), network.is_two_way())
    }

    /// The same for so many `nodes` with only these `arcs`. If `two_way`, each has its reverse among them.
    pub fn among(nodes: u32, arcs: impl Iterator<Item = (u32, u32)>, two_way: bool) -> Self {
        let labels =
            if two_way { label_components(nodes, arcs) } else { label_strong_components(nodes, arcs) };
        let mut part_of_label = vec![None; labels.len()];
        let mut part_of = Vec::with_capacity(labels.len());
        let mut members: Vec<Vec<NodeId>> = Vec::new();
        for (node, label) in (0..).zip(labels) {
            let part = *part_of_label[label as usize].get_or_insert(members.len());
            if part == members.len() {
                members.push(Vec::new());
            }
            part_of.push(part as u32);
            members[part].push(NodeId::new(node));
        }
        Self { part_of, members }
    }

    /// The number of the part that `node` is in.
    pub fn part_of(&self, node: NodeId) -> usize {
        self.part_of[node.index()] as usize
    }

    /// The nodes of each part, ascending.
    pub fn members(&self) -> &[Vec<NodeId>] {
        &self.members
    }

    /// The nodes of the largest part; of several, the first.
    pub fn largest(&self) -> &[NodeId] {
        self.members.iter().rev().max_by_key(|part| part.len()).map_or(&[], |part| part)
    }
}

/// By node, a label below `nodes` that just the nodes of its component share.
fn label_components(nodes: u32, edges: impl Iterator<Item = (u32, u32)>) -> Vec<u32> {
    let mut sets = UnionFind::new(nodes as usize);
    for (a, b) in edges {
        sets.union(a, b);
    }
    sets.into_labeling()
}

/// The same for one-way links.
fn label_strong_components(nodes: u32, arcs: impl Iterator<Item = (u32, u32)>) -> Vec<u32> {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in 0..nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(arcs.map(|(a, b)| (NodeIndex::from(a), NodeIndex::from(b))));
    let mut labels = vec![0; nodes as usize];
    for (part, label) in kosaraju_scc(&graph).into_iter().zip(0..) {
        for node in part {
            labels[node.index()] = label;
        }
    }
    labels
}
