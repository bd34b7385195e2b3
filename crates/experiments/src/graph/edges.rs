//! Gathers the nodes and edges that a reader finds.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use ringleader_sim_core::Topology;

use crate::base::text::shortened;

/// What is wrong with a file, and at which byte.
#[derive(Debug)]
pub struct Flaw {
    pub offset: usize,
    pub cause: String,
}

impl Flaw {
    pub fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, cause: cause.into() }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// Named by an edge, first at this byte.
    Mentioned(usize),
    Declared,
    /// A box that a drawing puts round other nodes. It is a node only if an edge ends on it.
    Group,
}

/// A whole file, with its nodes numbered from 0.
pub struct EdgeList {
    pub nodes: u32,
    pub arcs: Vec<(u32, u32)>,
    /// By arc, if they are wanted.
    pub weights: Vec<f64>,
    pub remarks: Vec<String>,
}

/// Nodes are keyed by id, and numbered in order of first appearance.
pub struct Edges<'a> {
    /// The attribute that holds the weights, if they are wanted.
    pub attribute: Option<&'a str>,
    pub remarks: Vec<String>,
    ids: IndexSet<Box<str>, RandomState>,
    standings: Vec<Standing>,
    arcs: Vec<(u32, u32)>,
    weights: Vec<f64>,
}

impl<'a> Edges<'a> {
    pub fn new(attribute: Option<&'a str>) -> Self {
        let (remarks, ids, standings, arcs, weights) = Default::default();
        Self { attribute, remarks, ids, standings, arcs, weights }
    }

    /// The number of the node with this id.
    pub fn number(&mut self, id: &str, offset: usize) -> Result<u32, Flaw> {
        // Data frames write whole numbers as 7.0.
        let id = id.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(id);
        if let Some(known) = self.ids.get_index_of(id) {
            return Ok(known as u32);
        }
        if id.contains('\u{fffd}') {
            return Err(Flaw::new(
                offset,
                format!("the name `{}` is not UTF-8; save the file as UTF-8", shortened(id, 40)),
            ));
        }
        if self.ids.len() == Topology::MAX_NODES as usize {
            return Err(Flaw::new(offset, format!("the limit is {} nodes", Topology::MAX_NODES)));
        }
        self.standings.push(Standing::Mentioned(offset));
        Ok(self.ids.insert_full(id.into()).0 as u32)
    }

    pub fn declare(&mut self, id: &str, offset: usize) -> Result<u32, Flaw> {
        let node = self.number(id, offset)?;
        match std::mem::replace(&mut self.standings[node as usize], Standing::Declared) {
            Standing::Mentioned(_) => Ok(node),
            _ => Err(Flaw::new(offset, format!("two nodes have the id `{}`", shortened(id, 40)))),
        }
    }

    pub fn mark_as_group(&mut self, node: u32) {
        self.standings[node as usize] = Standing::Group;
    }

    pub fn add(
        &mut self,
        source: &str,
        target: &str,
        weight: Option<&str>,
        offset: usize,
    ) -> Result<(), Flaw> {
        let arc = (self.number(source, offset)?, self.number(target, offset)?);
        self.arcs.push(arc);
        let Some(attribute) = self.attribute else { return Ok(()) };
        let Some(text) = weight.map(str::trim).filter(|text| !text.is_empty()) else {
            return Err(Flaw::new(
                offset,
                format!(
                    "this edge has no attribute or column `{attribute}`; every edge needs the NAME in delay = \"weight(NAME)\""
                ),
            ));
        };
        let weight = text.parse().ok().filter(|weight: &f64| weight.is_finite() && *weight >= 0.0);
        let cause =
            || format!("`{attribute}` is `{}`, but a delay must be a number from 0 up", shortened(text, 40));
        self.weights.push(weight.ok_or_else(|| Flaw::new(offset, cause()))?);
        Ok(())
    }

    /// For formats that list their nodes: no edge may name another.
    pub fn check_declared(&self) -> Result<(), Flaw> {
        for (standing, id) in self.standings.iter().zip(&self.ids) {
            if let Standing::Mentioned(offset) = *standing {
                return Err(Flaw::new(
                    offset,
                    format!("this edge names `{}`, which is no node's id", shortened(id, 40)),
                ));
            }
        }
        Ok(())
    }

    /// Whether the first edge shares no node with the others, of which there are several.
    pub fn first_stands_alone(&self) -> bool {
        self.arcs.len() > 2 && self.arcs[0] == (0, 1) && self.arcs[1..].iter().all(|&(a, b)| a.min(b) > 1)
    }

    pub fn finish(mut self) -> EdgeList {
        for node in self.arcs.iter().flat_map(|&(a, b)| [a, b]) {
            self.standings[node as usize] = Standing::Declared;
        }
        let (mut nodes, mut numbers) = (0, Vec::new());
        for standing in self.standings {
            numbers.push(nodes);
            nodes += u32::from(standing != Standing::Group);
        }
        let arcs = self.arcs.into_iter().map(|(a, b)| (numbers[a as usize], numbers[b as usize])).collect();
        EdgeList { nodes, arcs, weights: self.weights, remarks: self.remarks }
    }
}
