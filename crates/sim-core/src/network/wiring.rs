//! Which port of which node leads where.

use std::ops::Range;
use std::sync::OnceLock;

use crate::ids::{NodeId, Port, Tick};

/// Nodes joined by directed links. [`Topology::build`](crate::Topology::build) makes one.
#[derive(Clone, Debug)]
pub struct Network {
    nodes: u32,
    /// A one-way ring needs no tables, which saves two cache misses a message.
    implicit_ring: bool,
    ring: bool,
    /// The links of node v are `first[v]..first[v + 1]`, in the order of its ports.
    first: Vec<u32>,
    ends: Vec<(NodeId, Port)>,
    /// Per node, its incoming links and the ports they may arrive on. Empty if all are two-way.
    inward: Vec<(u32, u32)>,
    /// Per link, its delay. Empty if there are none.
    weights: Vec<Tick>,
    pub(super) known_diameter: OnceLock<u32>,
}

/// Where a port leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    /// The link's index.
    pub link: u32,
    /// The node at its end.
    pub to: NodeId,
    /// The port that it arrives on.
    pub port: Port,
}

impl Network {
    /// The number of nodes.
    #[inline]
    pub fn nodes(&self) -> u32 {
        self.nodes
    }

    /// The number of directed links; an undirected edge is two.
    #[inline]
    pub fn links(&self) -> u32 {
        if self.implicit_ring { self.nodes } else { self.ends.len() as u32 }
    }

    fn bare(nodes: u32) -> Self {
        Self {
            nodes,
            implicit_ring: false,
            ring: false,
            first: Vec::new(),
            ends: Vec::new(),
            inward: Vec::new(),
            weights: Vec::new(),
            known_diameter: OnceLock::new(),
        }
    }

    pub(crate) fn one_way_ring(nodes: u32) -> Self {
        Self { implicit_ring: true, ring: true, ..Self::bare(nodes) }
    }

    /// A ring through `members`, in order. The other nodes have no links.
    pub(crate) fn ring_of(nodes: u32, members: &[u32], two_way: bool) -> Self {
        let mut network = Self { ring: true, first: vec![0; nodes as usize + 1], ..Self::bare(nodes) };
        let member = |i: usize| NodeId::new(members[i % members.len()]);
        for (i, &node) in members.iter().enumerate() {
            network.first[node as usize + 1] = 1 + u32::from(two_way);
            network.ends.push((member(i + 1), Port::PREVIOUS));
            if two_way {
                network.ends.push((member(i + members.len() - 1), Port::NEXT));
            }
        }
        accumulate(&mut network.first);
        if !two_way {
            network.inward = vec![(1, 2); nodes as usize];
        }
        network
    }

    pub(crate) fn with_diameter(self, diameter: Option<u32>) -> Self {
        Self { known_diameter: diameter.map_or_else(OnceLock::new, OnceLock::from), ..self }
    }

    /// Joins `nodes` nodes by `edges`, each both ways unless `directed`. Parallel links merge,
    /// keeping the least of their `weights` (one an edge, or none at all), self-loops are dropped,
    /// and ports follow the neighbours' indices.
    #[doc(hidden)]
    pub fn from_edges(nodes: u32, edges: &[(u32, u32)], weights: &[Tick], directed: bool) -> Self {
        let arcs = || {
            let proper = edges.iter().zip(0u32..).filter(|((a, b), _)| a != b);
            proper.flat_map(|(&(a, b), edge)| {
                [(a, b, edge), (b, a, edge)].into_iter().take(2 - usize::from(directed))
            })
        };
        let mut next = vec![0; nodes as usize + 1];
        arcs().for_each(|(from, ..)| next[from as usize + 1] += 1);
        accumulate(&mut next);
        let mut sorted = vec![(0, 0); next[nodes as usize] as usize];
        for (from, to, edge) in arcs() {
            sorted[next[from as usize] as usize] = (to, edge);
            next[from as usize] += 1;
        }

        let mut network =
            Self { first: vec![0], ends: Vec::with_capacity(sorted.len()), ..Self::bare(nodes) };
        let mut start = 0;
        for &end in &next[..nodes as usize] {
            let own = &mut sorted[start..end as usize];
            own.sort_unstable();
            for parallel in own.chunk_by(|a, b| a.0 == b.0) {
                network.ends.push((NodeId::new(parallel[0].0), Port::NEXT));
                network
                    .weights
                    .extend(parallel.iter().filter_map(|&(_, edge)| weights.get(edge as usize)).min());
            }
            network.first.push(network.ends.len() as u32);
            start = end as usize;
        }
        if directed {
            network.number_one_way_arrivals()
        } else {
            network.number_two_way_arrivals()
        }
        network
    }

    /// Senders come in order of index, and so do the ports that lead back to them.
    fn number_two_way_arrivals(&mut self) {
        let mut seen = vec![0; self.nodes as usize];
        for (to, port) in &mut self.ends {
            *port = Port::new(seen[to.index()]);
            seen[to.index()] += 1;
        }
    }

    fn number_one_way_arrivals(&mut self) {
        let mut inward: Vec<_> = self.node_ids().map(|node| (0, self.degree(node))).collect();
        for from in self.node_ids() {
            for link in self.link_range(from) {
                let to = self.ends[link].0;
                let back = self.ends[self.link_range(to)].binary_search_by_key(&from, |end| end.0);
                let (incoming, width) = &mut inward[to.index()];
                self.ends[link].1 = Port::new(back.map_or(*width, |port| port as u32));
                *incoming += 1;
                *width += u32::from(back.is_err());
            }
        }
        if self.node_ids().any(|node| inward[node.index()].1 > self.degree(node)) {
            self.inward = inward;
        }
    }

    #[inline]
    pub(crate) fn link_range(&self, node: NodeId) -> Range<usize> {
        if self.implicit_ring {
            return node.index()..node.index() + 1;
        }
        self.first[node.index()] as usize..self.first[node.index() + 1] as usize
    }

    #[inline]
    pub(crate) fn end(&self, link: usize) -> (NodeId, Port) {
        if self.implicit_ring {
            let next = link as u32 + 1;
            return (NodeId::new(if next == self.nodes { 0 } else { next }), Port::PREVIOUS);
        }
        self.ends[link]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, link: usize) {
        if !self.implicit_ring {
            prefetch_index::prefetch_index(&self.ends, link);
        }
    }

    /// How many links arrive at `node`, and how many ports they may arrive on.
    #[inline]
    pub(crate) fn inward(&self, node: NodeId) -> (u32, u32) {
        match self.inward.get(node.index()) {
            Some(&inward) => inward,
            None if self.implicit_ring => (1, 2),
            None => (self.degree(node), self.degree(node)),
        }
    }

    pub(crate) fn is_ring(&self) -> bool {
        self.ring
    }
}

#[doc(hidden)]
impl Network {
    /// Every node, in order.
    #[inline]
    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes).map(NodeId::new)
    }

    /// The number of ports that `node` can send on.
    #[inline]
    pub fn degree(&self, node: NodeId) -> u32 {
        self.link_range(node).len() as u32
    }

    /// Where `port` of `node` leads, if the node has that port.
    #[inline(always)]
    pub fn hop(&self, node: NodeId, port: Port) -> Option<Hop> {
        let link = if self.implicit_ring {
            (port == Port::NEXT).then_some(node.index())?
        } else {
            self.link_range(node).nth(port.index())?
        };
        let (to, port) = self.end(link);
        Some(Hop { link: link as u32, to, port })
    }

    /// The nodes that `node` sends to, in the order of its ports.
    #[inline]
    pub fn neighbours(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.link_range(node).map(|link| self.end(link).0)
    }

    /// The two ends of every link, in order of index.
    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.node_ids().flat_map(|from| self.neighbours(from).map(move |to| (from.get(), to.get())))
    }

    /// Whether every link has one that leads back.
    pub fn is_two_way(&self) -> bool {
        !self.implicit_ring && self.inward.is_empty()
    }

    /// Each link's weight, or nothing if the links have none.
    pub fn weights(&self) -> &[Tick] {
        &self.weights
    }

    /// The network among `members`, which ascend, numbered from 0.
    pub fn induced(&self, members: &[NodeId]) -> Self {
        let place = |node: NodeId| members.binary_search(&node).ok().map(|i| i as u32);
        let (mut edges, mut weights) = (Vec::new(), Vec::new());
        for (&node, from) in members.iter().zip(0..) {
            for link in self.link_range(node) {
                let Some(to) = place(self.end(link).0) else { continue };
                edges.push((from, to));
                weights.extend(self.weights.get(link));
            }
        }
        Self::from_edges(members.len() as u32, &edges, &weights, !self.is_two_way())
    }
}

/// Turns counts into running totals.
fn accumulate(counts: &mut [u32]) {
    for i in 1..counts.len() {
        counts[i] += counts[i - 1];
    }
}
