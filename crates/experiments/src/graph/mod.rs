//! Users' networks: GML, GraphML, edge lists and CSV.

mod dialect;
mod edges;
mod gml;
mod graphml;
mod table;

use std::fmt;
use std::path::Path;

use ringleader_sim_core::internal::{Parts, ticks};
use ringleader_sim_core::{Network, spell_words};

use crate::base::error::{Error, Result, refuse};
use crate::base::text::counted;
use crate::base::{limits, number, text};
use edges::{EdgeList, Edges, Flaw};

/// How the edges of a file are read, whatever the file says: drawing tools mark every edge as
/// directed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Undirected,
    Directed,
}

spell_words!(Direction {
    Undirected => ("undirected", "each edge of a file is a link each way"),
    Directed => ("directed", "each edge is one link, from source to target"),
});

/// What becomes of a file that is not connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Component {
    Refuse,
    Largest,
}

spell_words!(Component {
    Refuse => ("refuse", "a disconnected file is an error"),
    Largest => ("largest", "only its largest component is used"),
});

/// The edge attribute that gives delays, and the ticks in one of its units.
#[derive(Clone, Debug, PartialEq)]
pub struct Weighting {
    pub attribute: String,
    pub scale: f64,
}

impl fmt::Display for Weighting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.attribute.as_str(), self.scale == 1.0) {
            ("weight", true) => f.write_str("weight"),
            (attribute, true) => write!(f, "weight({attribute})"),
            (attribute, false) => write!(f, "weight({attribute},{})", self.scale),
        }
    }
}

impl Weighting {
    fn ticks(&self, weight: f64) -> u64 {
        // 0.07 × 100 comes out just above 7, and must not round up to 8.
        let delay = weight * self.scale;
        ticks(if delay.fract() < 1e-3 && delay.fract() != 0.0 { number::rounded(delay, 13) } else { delay })
    }
}

/// A file as a simple graph, which may not be connected.
pub struct Graph {
    pub network: Network,
    pub parts: Parts,
    pub direction: Direction,
    pub merged_edges: usize,
    pub self_loops: usize,
    /// Lines that were read one way and might have been meant another.
    pub remarks: Vec<String>,
}

impl Graph {
    pub fn read(path: &Path, direction: Direction, weighting: Option<&Weighting>) -> Result<Self> {
        let text = text::read(path, limits::GRAPH_BYTES)?;
        let mut edges = Edges::new(weighting.map(|weighting| weighting.attribute.as_str()));
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        parse(&text, &extension, &mut edges).map_err(|Flaw { offset, cause }| {
            Error::Refused(format!("{}:{}: {cause}", path.display(), text::line_of(&text, offset)))
        })?;
        let EdgeList { nodes, arcs, weights, remarks } = edges.finish();
        if nodes == 0 {
            refuse!("{}: the file has no nodes", path.display());
        }
        let weights: Vec<u64> =
            weighting.map_or_else(Vec::new, |w| weights.iter().map(|&weight| w.ticks(weight)).collect());
        let network = Network::from_edges(nodes, &arcs, &weights, direction == Direction::Directed);
        let self_loops = arcs.iter().filter(|(a, b)| a == b).count();
        let mut graph =
            Self { parts: Parts::of(&network), network, direction, merged_edges: 0, self_loops, remarks };
        graph.merged_edges = arcs.len() - self_loops - graph.edges(&graph.network) as usize;
        Ok(graph)
    }

    /// The edges of `network`, counted as the file counts them.
    pub fn edges(&self, network: &Network) -> u32 {
        network.links() / if self.direction == Direction::Directed { 1 } else { 2 }
    }

    pub fn largest(&self) -> Network {
        if self.parts.members().len() == 1 {
            self.network.clone()
        } else {
            self.network.induced(self.parts.largest())
        }
    }

    /// "3 components, of 30, 7 and 2 nodes".
    pub fn components(&self) -> String {
        let mut sizes: Vec<usize> = self.parts.members().iter().map(Vec::len).collect();
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let listed: Vec<String> = sizes.iter().take(20).map(usize::to_string).collect();
        let kind =
            if self.direction == Direction::Directed { "strongly connected component" } else { "component" };
        let more = if sizes.len() > listed.len() { ", …" } else { "" };
        format!("{}, of {}{more} nodes", counted(sizes.len() as u64, kind), listed.join(", "))
    }

    /// What was changed or assumed in reading it.
    pub fn notes(&self) -> Vec<String> {
        let changes =
            [("merged", self.merged_edges, "parallel edge"), ("dropped", self.self_loops, "self-loop")];
        let changes = changes.into_iter().filter(|change| change.1 > 0);
        changes
            .map(|(verb, count, noun)| format!("{verb} {}", counted(count as u64, noun)))
            .chain(self.remarks.clone())
            .collect()
    }
}

fn parse(text: &str, extension: &str, edges: &mut Edges<'_>) -> Result<(), Flaw> {
    let opening = text.trim_start().chars().take(16).collect::<String>().to_lowercase();
    let foreign = [
        "gexf", "net", "dot", "gv", "json", "cyjs", "mtx", "gdf", "dl", "lgl", "xgmml", "xls", "xlsx", "ods",
        "gz", "zip",
    ];
    let foreign_opening = ["{", "*vertices", "*network", "digraph ", "%%matrixmarket", "nodedef>"];
    if foreign.contains(&extension)
        || foreign_opening.iter().any(|start| opening.starts_with(start))
        || text.contains('\0')
    {
        let cure = if matches!(extension, "gz" | "zip") {
            "unpack it"
        } else {
            "save it as GML, GraphML, CSV or an edge list"
        };
        return Err(Flaw::new(0, format!("this kind of file is not read; {cure}")));
    }
    match extension {
        _ if opening.starts_with("<?xml") || opening.starts_with("<graphml") => graphml::parse(text, edges),
        "graphml" | "xml" => graphml::parse(text, edges),
        "gml" => gml::parse(text, edges),
        _ if gml::opens_a_graph(text) => gml::parse(text, edges),
        "sif" => table::parse_adjacency(text, 1, edges),
        "adjlist" => table::parse_adjacency(text, 0, edges),
        _ => table::parse(text, edges),
    }
}
