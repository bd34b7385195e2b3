//! Gathers the nodes and edges that a reader finds.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexSet;
use ringleader_sim_core::Topology;
use ringleader_sim_core::internal::fold;
use unicode_normalization::UnicodeNormalization;

use super::flaw::{Flaw, quoted, reject};
use super::node::{Details, Node};

/// How a node has appeared so far.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Named by an edge, first at this byte.
    Mentioned(usize),
    Declared,
    /// A box that a drawing puts round other nodes. It is a node only if an edge ends on it.
    Group,
}

/// A whole file, with its nodes numbered from 0.
pub struct Contents {
    pub nodes: Vec<Node>,
    pub edges: Vec<(u32, u32)>,
    /// One for each edge, if weights are wanted.
    pub weights: Vec<f64>,
    pub lists_each_direction: bool,
    pub notes: Vec<String>,
    pub latency: Option<String>,
}

/// Numbers the nodes in order of first appearance, and lists the edges between them.
#[derive(Default)]
pub struct Builder<'a> {
    /// The attribute that holds the weights, if they are wanted.
    pub attribute: Option<&'a str>,
    /// Whether each direction of a link is added separately, with a weight of its own.
    pub lists_each_direction: bool,
    /// What was read one way and might have been meant another.
    pub notes: Vec<String>,
    /// The first attribute of edges whose name suggests a delay.
    latency: Option<String>,
    ids: IndexSet<Box<str>, RandomState>,
    roles: Vec<Role>,
    details: HashMap<u32, Details>,
    edges: Vec<(u32, u32)>,
    weights: Vec<f64>,
}

/// An id without the `.0` that data frames add to whole numbers.
pub fn without_point_zero(id: &str) -> &str {
    match id.strip_suffix(".0") {
        Some(whole) if whole.parse::<i64>().is_ok() => whole,
        Some(_) | None => id,
    }
}

/// One spelling for text that Unicode can write in several ways, such as `ü`.
pub fn normalised(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) }
}

/// The place of `wanted` among `names`. An exact match wins over one in another letter case.
pub fn position_of<'n>(wanted: &str, names: impl Iterator<Item = &'n str> + Clone) -> Option<usize> {
    if let Some(exact) = names.clone().position(|name| name == wanted) {
        return Some(exact);
    }
    let wanted = fold(&normalised(wanted));
    names.into_iter().position(|name| fold(&normalised(name)) == wanted)
}

impl<'a> Builder<'a> {
    /// An empty graph, whose edges must all have `attribute` if one is given.
    pub fn new(attribute: Option<&'a str>) -> Self {
        Self { attribute, ..Self::default() }
    }

    /// The number of the node with this id, which is added if it is new.
    pub fn node(&mut self, id: &str, offset: usize) -> Result<u32, Flaw> {
        let id = normalised(id);
        if let Some(known) = self.ids.get_index_of(id.as_ref()) {
            return Ok(known as u32);
        }
        if id.contains(char::REPLACEMENT_CHARACTER) {
            reject!(offset, "the name {} is not UTF-8; save the file as UTF-8", quoted(&id));
        }
        let node = self.ids.len() as u32;
        if node == Topology::MAX_NODES {
            reject!(offset, "the limit is {} nodes", Topology::MAX_NODES);
        }
        self.ids.insert(id.into());
        self.roles.push(Role::Mentioned(offset));
        Ok(node)
    }

    /// Adds a node from a list in which each may stand only once.
    pub fn declare(&mut self, id: &str, offset: usize) -> Result<u32, Flaw> {
        let node = self.node(id, offset)?;
        match self.roles[node as usize] {
            Role::Mentioned(_) => self.roles[node as usize] = Role::Declared,
            Role::Declared | Role::Group => reject!(offset, "two nodes have the id {}", quoted(id)),
        }
        Ok(node)
    }

    /// Marks a node as a box round other nodes.
    pub fn mark_as_group(&mut self, node: u32) {
        self.roles[node as usize] = Role::Group;
    }

    /// Is told the name of an attribute that edges have.
    pub fn notice(&mut self, attribute: &str) {
        const WORDS: [&str; 4] = ["latency", "delay", "rtt", "ping"];
        let is_latency = |word: &str| WORDS.iter().any(|known| word.starts_with(known));
        if self.latency.is_none()
            && attribute.to_lowercase().split(|c: char| !c.is_alphabetic()).any(is_latency)
        {
            self.latency = Some(attribute.to_owned());
        }
    }

    /// Records one of a node's attributes, if it is worth keeping.
    pub fn describe(&mut self, node: u32, attribute: &str, value: &str) {
        self.details.entry(node).or_default().set(attribute, value);
    }

    /// Adds an edge between two ids.
    pub fn edge(
        &mut self,
        source: &str,
        target: &str,
        weight: Option<&str>,
        offset: usize,
    ) -> Result<(), Flaw> {
        let ends = (self.node(source, offset)?, self.node(target, offset)?);
        self.edge_between(ends, weight, offset)
    }

    /// Adds an edge between two numbered nodes.
    pub fn edge_between(
        &mut self,
        ends: (u32, u32),
        weight: Option<&str>,
        offset: usize,
    ) -> Result<(), Flaw> {
        self.edges.push(ends);
        let Some(attribute) = self.attribute else { return Ok(()) };
        let text = weight.unwrap_or_default().trim();
        if text.is_empty() {
            reject!(
                offset,
                "this edge has no attribute or column `{attribute}`; every edge needs the NAME in delay = \"weight(NAME)\""
            );
        }
        match text.parse::<f64>() {
            Ok(weight) if weight.is_finite() && weight >= 0.0 => self.weights.push(weight),
            _ => reject!(offset, "`{attribute}` is {}, but a delay must be a number from 0 up", quoted(text)),
        }
        Ok(())
    }

    /// For formats that list their nodes: no edge may name another.
    pub fn check_declared(&self) -> Result<(), Flaw> {
        for (role, id) in self.roles.iter().zip(&self.ids) {
            if let Role::Mentioned(offset) = *role {
                reject!(offset, "this edge names {}, which is no node's id", quoted(id));
            }
        }
        Ok(())
    }

    /// Whether some node has this id.
    pub fn has_node(&self, id: &str) -> bool {
        self.ids.contains(normalised(id).as_ref())
    }

    /// Whether the first edge shares no node with the others, of which there are several.
    pub fn first_edge_stands_alone(&self) -> bool {
        match self.edges.as_slice() {
            [(0, 1), others @ ..] => others.len() > 1 && others.iter().all(|&(a, b)| a > 1 && b > 1),
            _ => false,
        }
    }

    /// Notes the first two names that differ only in letter case, which may be a slip.
    pub fn note_names_alike(&mut self) {
        let mut by_lowercase = HashMap::<String, &str>::new();
        for id in &self.ids {
            if !id.chars().any(char::is_uppercase) {
                continue;
            }
            let lowercase = id.to_lowercase();
            let alike = match self.ids.get(lowercase.as_str()) {
                Some(other) if other != id => Some(other.as_ref()),
                Some(_) | None => by_lowercase.insert(lowercase, id),
            };
            if let Some(other) = alike {
                let (id, other) = (quoted(id), quoted(other));
                self.notes.push(format!("{id} and {other} differ only in letter case, and are two nodes"));
                return;
            }
        }
    }

    /// Drops the groups that no edge ends on, and numbers the remaining nodes.
    pub fn finish(mut self) -> Contents {
        for &(source, target) in &self.edges {
            self.roles[source as usize] = Role::Declared;
            self.roles[target as usize] = Role::Declared;
        }
        let mut nodes = Vec::with_capacity(self.ids.len());
        let mut new_numbers = Vec::with_capacity(self.ids.len());
        for (old_number, id) in self.ids.into_iter().enumerate() {
            new_numbers.push(nodes.len() as u32);
            if self.roles[old_number] != Role::Group {
                let details = self.details.remove(&(old_number as u32));
                nodes.push(Node { id, details: details.map(Box::new) });
            }
        }
        for (source, target) in &mut self.edges {
            *source = new_numbers[*source as usize];
            *target = new_numbers[*target as usize];
        }
        Contents {
            latency: self.latency,
            nodes,
            edges: self.edges,
            weights: self.weights,
            lists_each_direction: self.lists_each_direction,
            notes: self.notes,
        }
    }
}
