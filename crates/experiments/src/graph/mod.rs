//! Users' networks: GML, GraphML, node-link JSON and text tables.
//!
//! A file is read as it is meant, or refused. Each reader hands its nodes and edges to a
//! [`Builder`], and [`Graph`] makes a network of them.

mod builder;
mod flaw;
mod foreign;
mod gml;
mod graphml;
mod json;
mod node;
mod options;
mod table;
mod words;

use std::path::Path;

use itertools::Itertools;
use ringleader_sim_core::Network;
use ringleader_sim_core::internal::Parts;

use crate::base::error::{Result, refuse};
use crate::base::text::counted;
use crate::base::{limits, text};
use builder::{Builder, Contents};
use flaw::Flaw;
pub use node::{Details, Node};
pub use options::{Component, Direction, GraphFormat, RepeatedEdges, SimilarNames, Weighting};

/// The most components whose sizes a message lists.
const LISTED_COMPONENTS: usize = 20;

/// A file as a simple graph, which may not be connected.
pub struct Graph {
    pub network: Network,
    pub parts: Parts,
    pub direction: Direction,
    pub merged_edges: usize,
    pub self_loops: usize,
    /// What was read one way and might have been meant another.
    pub doubts: Vec<String>,
    /// An attribute of its edges that looks like their delay.
    pub latency: Option<String>,
    nodes: Vec<Node>,
}

impl Graph {
    /// Reads a file. With a `weighting`, its links get delays.
    pub fn read(
        path: &Path,
        format: &GraphFormat,
        direction: Direction,
        weighting: Option<&Weighting>,
    ) -> Result<Self> {
        let text = text::read(path, limits::GRAPH_BYTES)?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut builder = Builder::new(weighting.map(|weighting| weighting.attribute.as_str()));
        if let Err(flaw) = parse(&text, &extension, format, direction, &mut builder) {
            refuse!("{}:{}: {}", path.display(), text::line_of(&text, flaw.offset), flaw.cause);
        }
        let contents = builder.finish();
        if contents.nodes.is_empty() {
            refuse!("{}: the file has no nodes", path.display());
        }
        Ok(Self::new(contents, direction, weighting))
    }

    fn new(contents: Contents, direction: Direction, weighting: Option<&Weighting>) -> Self {
        let Contents { nodes, edges, weights, lists_each_direction, mut notes, latency } = contents;
        let delays: Vec<u64> = match weighting {
            Some(weighting) => weights.iter().map(|&weight| weighting.ticks(weight)).collect(),
            None => Vec::new(),
        };
        let is_one_link_each = direction == Direction::Directed || lists_each_direction;
        let network = Network::from_edges(nodes.len() as u32, &edges, &delays, is_one_link_each);
        let self_loops = edges.iter().filter(|(source, target)| source == target).count();
        let kept_edges = if is_one_link_each { network.links() } else { network.links() / 2 };
        let merged_edges = edges.len() - self_loops - kept_edges as usize;
        if !delays.is_empty() && delays.iter().all(|&delay| delay == 1) && !weights.iter().all_equal() {
            notes.push(
                "every delay rounds up to one tick; weight(NAME,1000) turns seconds into milliseconds".into(),
            );
        }
        if !delays.is_empty() && merged_edges > 0 {
            notes.push("a merged edge has the least of its weights".into());
        }
        let parts = Parts::of(&network);
        Self { network, parts, direction, merged_edges, self_loops, doubts: notes, latency, nodes }
    }

    /// The edges of `network`, counted as the file counts them.
    pub fn edges(&self, network: &Network) -> u32 {
        match self.direction {
            Direction::Directed => network.links(),
            Direction::Undirected => network.links() / 2,
        }
    }

    /// The largest component, with its nodes numbered from 0. Each link keeps its own delay.
    pub fn largest(&self) -> Network {
        if self.parts.members().len() == 1 {
            return self.network.clone();
        }
        let members = self.parts.largest();
        let mut new_numbers = vec![None; self.nodes.len()];
        for (number, member) in members.iter().enumerate() {
            new_numbers[member.index()] = Some(number as u32);
        }
        let (mut links, mut delays) = (Vec::new(), Vec::new());
        for (link, (from, to)) in self.network.arcs().enumerate() {
            if let (Some(from), Some(to)) = (new_numbers[from as usize], new_numbers[to as usize]) {
                links.push((from, to));
                delays.extend(self.network.weights().get(link));
            }
        }
        Network::from_edges(members.len() as u32, &links, &delays, true)
    }

    /// All its nodes, by index.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nodes of [`Self::largest`], in its order.
    pub fn into_largest_nodes(mut self) -> Vec<Node> {
        let mut nodes = Vec::new();
        for member in self.parts.largest() {
            nodes.push(std::mem::take(&mut self.nodes[member.index()]));
        }
        nodes
    }

    /// "3 components, of 30, 7, 2 nodes".
    pub fn components(&self) -> String {
        let mut sizes: Vec<usize> = self.parts.members().iter().map(Vec::len).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let listed: Vec<String> = sizes.iter().take(LISTED_COMPONENTS).map(usize::to_string).collect();
        let kind = match self.direction {
            Direction::Directed => "strongly connected component",
            Direction::Undirected => "component",
        };
        let more = if sizes.len() > listed.len() { ", …" } else { "" };
        format!("{}, of {}{more} nodes", counted(sizes.len() as u64, kind), listed.join(", "))
    }

    /// What was changed or assumed in reading it.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.merged_edges > 0 {
            notes.push(format!("merged {}", counted(self.merged_edges as u64, "parallel edge")));
        }
        if self.self_loops > 0 {
            notes.push(format!("dropped {}", counted(self.self_loops as u64, "self-loop")));
        }
        notes.extend_from_slice(&self.doubts);
        notes
    }
}

/// Chooses the reader, by how the file begins and what it is called.
fn parse(
    text: &str,
    extension: &str,
    format: &GraphFormat,
    direction: Direction,
    builder: &mut Builder<'_>,
) -> Result<(), Flaw> {
    foreign::refuse_by_name(text, extension, format)?;
    let opening = text.trim_start().chars().take(8).collect::<String>().to_lowercase();
    if opening.starts_with("<?xml") || opening == "<graphml" || matches!(extension, "graphml" | "xml") {
        graphml::parse(text, builder)
    } else if opening.starts_with('{') || extension == "json" {
        json::parse(text, builder)
    } else if extension == "gml" || gml::opens_a_graph(text) {
        gml::parse(text, builder)
    } else {
        foreign::refuse_by_content(text, format)?;
        table::parse(text, extension, format, direction, builder)
    }
}
