//! `graph` and `list`.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use ringleader_algorithms::internal::{Catalogue, Definition, Relation};
use ringleader_sim_core::internal::Spelled;
use serde_json::json;

use super::console::{Status, say};
use crate::base::error::Result;
use crate::base::text::counted;
use crate::config::Key;
use crate::graph::{Direction, Graph};

#[derive(Args)]
pub struct Describe {
    /// GML, GraphML, CSV or an edge list
    file: PathBuf,
    /// `undirected` or `directed`
    #[arg(long, default_value = "undirected", value_parser = Direction::parse)]
    direction: Direction,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Describe {
    pub fn execute(&self) -> Result<Status> {
        let graph = Graph::read(&self.file, self.direction, None)?;
        let (largest, name) = (graph.largest(), self.file.file_name().unwrap_or_default().to_string_lossy());
        let (nodes, edges, diameter) =
            (graph.network.nodes(), graph.edges(&graph.network), largest.diameter());
        if self.json {
            say(json!({
                "file": name,
                "nodes": nodes,
                "edges": edges,
                "components": graph.parts.members().len(),
                "largest_nodes": largest.nodes(),
                "largest_edges": graph.edges(&largest),
                "largest_diameter": diameter,
                "merged_edges": graph.merged_edges,
                "self_loops": graph.self_loops,
                "notes": graph.notes(),
            }))?;
            return Ok(Status::Holds);
        }
        let size = |nodes: u32, edges: u32| {
            format!("{}, {}", counted(nodes.into(), "node"), counted(edges.into(), "edge"))
        };
        let notes: String = graph.notes().iter().map(|note| format!("  {note}\n")).collect();
        let (whole, part) = (size(nodes, edges), size(largest.nodes(), graph.edges(&largest)));
        say(format_args!(
            "{name}: {whole}\n  {}\n  the largest: {part}, diameter {diameter}\n{notes}",
            graph.components()
        ))
        .map(|()| Status::Holds)
    }
}

fn algorithm(definition: &Definition) -> String {
    let line = |name: &str, text: String| if text.is_empty() { text } else { format!("    {name}{text}\n") };
    let formulas = definition.formulas.iter().map(|formula| {
        let measure = formula.measure().column();
        let subject = match formula.relation() {
            Relation::Exactly => format!("{measure} = "),
            Relation::AtLeast => format!("{measure} >= "),
            Relation::AtMost => format!("{measure} <= "),
            Relation::Mean => format!("mean of {measure} = "),
            Relation::Variance => format!("variance of {measure} = "),
            Relation::Distribution => format!("distribution of {measure}: "),
        };
        line(&subject, formula.text().to_owned())
    });
    let facts = [
        line("", definition.summary.clone()),
        line("assumes: ", definition.assumptions.iter().join("; ")),
        line("nodes know: ", definition.grants.iter().join("; ")),
        line("elects: ", definition.promise.to_string()),
        line("measures: ", definition.measures.join(", ")),
    ];
    format!("  {}\n{}\n", definition.usage(), facts.into_iter().chain(formulas).join(""))
}

pub fn list(catalogue: &Catalogue) -> Result<Status> {
    let mut text = "algorithm\n".to_owned();
    text.extend(catalogue.definitions().iter().map(|definition| algorithm(definition)));
    for key in Key::ALL.iter().filter(|key| !key.forms().is_empty()) {
        text += &format!("{} (default: {})\n", key.name(), key.default());
        text.extend(key.forms().iter().map(|(usage, meaning)| format!("  {usage:<21} {meaning}\n")));
        text.push('\n');
    }
    say(text).map(|()| Status::Holds)
}
