//! The exact hop diameter of a strongly connected network.
//!
//! A few searches give a lower bound, and rule out every node whose eccentricity cannot exceed
//! it. That settles trees and most real networks. In an expander most nodes stay in doubt, but the
//! diameter is small, so they are searched from 512 at a time, one to a bit.

use prefetch_index::prefetch_index;

use super::wiring::Network;
use crate::ids::NodeId;

/// A bit for each source, in one cache line.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
struct Lanes([u64; 8]);

const LANES: usize = 512;
/// The links by which prefetching leads.
const AHEAD: usize = 24;
/// Pairs of searches, from the centre and from the rim, that set the first bounds.
const SWEEPS: usize = 4;
/// Above this diameter, one search a node is cheaper than one pass a hop for all lanes.
const DEEP: u32 = 200;

pub(super) fn exact(network: &Network) -> u32 {
    let (nodes, two_way) = (network.nodes(), network.is_two_way());
    if network.node_ids().all(|node| network.degree(node) == 1 + u32::from(two_way)) {
        return if two_way { nodes / 2 } else { nodes - 1 };
    }
    let mut bounds = Bounds::new(network);
    let mut doubtful = if two_way { bounds.sweep() } else { network.node_ids().collect() };
    bounds.search(NodeId::new(0));
    loop {
        let deep = bounds.diameter > DEEP || doubtful.len() < 16;
        let open = std::iter::from_fn(|| doubtful.pop()).filter(|&node| bounds.is_doubtful(node));
        let sources: Vec<NodeId> = open.take(if deep { 1 } else { LANES }).collect();
        match sources[..] {
            [] => return bounds.diameter,
            [source] => drop(bounds.search(source)),
            _ => bounds.search_many(&sources),
        }
    }
}

struct Bounds<'a> {
    network: &'a Network,
    /// The largest eccentricity found so far.
    diameter: u32,
    /// Per node, a bound on its eccentricity from above.
    upper: Vec<u32>,
    /// Distances from the source of the last single search.
    distance: Vec<u32>,
    /// The last search from the most central node: no two nodes are further apart than the sum
    /// of their distances in it.
    from_centre: Vec<u32>,
}

impl<'a> Bounds<'a> {
    fn new(network: &'a Network) -> Self {
        let unknown = vec![u32::MAX; network.nodes() as usize];
        Self { network, diameter: 0, upper: unknown.clone(), distance: unknown.clone(), from_centre: unknown }
    }

    /// A pair further apart than `diameter` has an end more than half of it from the centre.
    fn is_doubtful(&self, node: NodeId) -> bool {
        self.upper[node.index()] > self.diameter && self.from_centre[node.index()] > self.diameter / 2
    }

    /// Finds a central node, and lists all nodes by their distance from it.
    fn sweep(&mut self) -> Vec<NodeId> {
        let mut lower = vec![0; self.upper.len()];
        let mut order = vec![NodeId::new(0)];
        for turn in 0..=2 * SWEEPS {
            let centre =
                || self.network.node_ids().min_by_key(|&v| (lower[v.index()], !self.network.degree(v)));
            let source = if turn % 2 == 0 { centre() } else { order.last().copied() };
            order = self.search(source.unwrap_or(NodeId::new(0)));
            lower.iter_mut().zip(&self.distance).for_each(|(low, &d)| *low = d.max(*low));
        }
        self.from_centre.clone_from(&self.distance);
        order
    }

    /// A breadth-first search. Returns the nodes in the order reached.
    fn search(&mut self, source: NodeId) -> Vec<NodeId> {
        self.distance.fill(u32::MAX);
        self.distance[source.index()] = 0;
        let mut order = Vec::with_capacity(self.distance.len());
        order.push(source);
        let (mut done, mut eccentricity) = (0, 0);
        while let Some(&node) = order.get(done) {
            eccentricity = self.distance[node.index()];
            for next in self.network.neighbours(node) {
                if self.distance[next.index()] == u32::MAX {
                    self.distance[next.index()] = eccentricity + 1;
                    order.push(next);
                }
            }
            done += 1;
        }
        self.diameter = self.diameter.max(eccentricity);
        self.certify(source, eccentricity);
        order
    }

    /// Searches from all `sources` at once: a node's bit says that it reaches that source.
    fn search_many(&mut self, sources: &[NodeId]) {
        let mut reached = vec![Lanes::default(); self.upper.len()];
        let (mut all, last_link) = ([0u64; 8], self.network.links() as usize - 1);
        for (lane, source) in sources.iter().enumerate() {
            reached[source.index()].0[lane / 64] |= 1 << (lane % 64);
            all[lane / 64] |= 1 << (lane % 64);
        }
        let mut next = reached.clone();
        let mut eccentricities = vec![1; sources.len()];
        loop {
            let mut finished = all;
            for (node, slot) in self.network.node_ids().zip(&mut next) {
                let mut lanes = reached[node.index()];
                if lanes.0.iter().zip(all).fold(0, |missing, (lane, due)| missing | (lane ^ due)) != 0 {
                    for link in self.network.link_range(node) {
                        prefetch_index(&reached, self.network.end((link + AHEAD).min(last_link)).0.index());
                        let other = &reached[self.network.end(link).0.index()];
                        lanes.0 = std::array::from_fn(|i| lanes.0[i] | other.0[i]);
                    }
                    finished = std::array::from_fn(|i| finished[i] & lanes.0[i]);
                }
                *slot = lanes;
            }
            if finished == all || next == reached {
                break;
            }
            for (lane, eccentricity) in eccentricities.iter_mut().enumerate() {
                *eccentricity += u32::from(finished[lane / 64] >> (lane % 64) & 1 == 0);
            }
            std::mem::swap(&mut reached, &mut next);
        }
        self.diameter = eccentricities.iter().copied().fold(self.diameter, u32::max);
        for (&source, eccentricity) in sources.iter().zip(eccentricities) {
            self.certify(source, eccentricity);
        }
    }

    /// Clears the nodes near `source`: a hop adds at most one to the eccentricity.
    fn certify(&mut self, source: NodeId, eccentricity: u32) {
        if !self.network.is_two_way() {
            return;
        }
        self.upper[source.index()] = eccentricity;
        let mut frontier = vec![source];
        for bound in eccentricity + 1..=self.diameter {
            let around = frontier.iter().flat_map(|&node| self.network.neighbours(node));
            let mut improves = |node: &NodeId| {
                let upper = &mut self.upper[node.index()];
                std::mem::replace(upper, bound.min(*upper)) > bound
            };
            frontier = around.filter(&mut improves).collect();
        }
    }
}
