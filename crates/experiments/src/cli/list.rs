//! `list`: describes the algorithms, and the values that each key takes.

use itertools::Itertools;
use ringleader_algorithms::internal::{Catalogue, Definition, Relation};

use super::console::{Status, say};
use crate::base::error::Result;
use crate::config::Key;

fn describe_algorithm(definition: &Definition) -> String {
    let mut text = format!("  {}\n", definition.usage());
    let mut add_line = |label: &str, content: &str| {
        if !content.is_empty() {
            text += &format!("    {label}{content}\n");
        }
    };
    add_line("", &definition.summary);
    add_line("assumes: ", &definition.assumptions.iter().join("; "));
    add_line("nodes know: ", &definition.grants.iter().join("; "));
    if definition.needs_an_oriented_ring() {
        add_line("", "on a `two-way-ring`, it needs `ordered` ports");
    }
    if definition.is_standing {
        add_line("", "a standing algorithm: it takes `faults` and `duration`");
    }
    let who_knows = if definition.is_implicit { "; only the leader knows" } else { "" };
    add_line("elects: ", &format!("{}{who_knows}", definition.promise));
    if let Some(bound) = &definition.failure_bound {
        add_line("chance of failure <= ", &bound.text);
    }
    add_line("measures: ", &definition.measures.join(", "));
    for formula in &definition.formulas {
        let measure = formula.measure().column();
        let label = match formula.relation() {
            Relation::Exactly => format!("{measure} = "),
            Relation::AtLeast => format!("{measure} >= "),
            Relation::AtMost => format!("{measure} <= "),
            Relation::Mean => format!("mean of {measure} = "),
            Relation::Variance => format!("variance of {measure} = "),
            Relation::Distribution => format!("distribution of {measure}: "),
        };
        add_line(&label, formula.text());
    }
    text + "\n"
}

pub fn execute(catalogue: &Catalogue) -> Result<Status> {
    let mut text = "algorithm\n".to_owned();
    for definition in catalogue.definitions() {
        text += &describe_algorithm(definition);
    }
    for key in Key::ALL.iter().filter(|key| !key.forms().is_empty()) {
        text += &format!("{} (default: {})\n", key.name(), key.default());
        for (usage, meaning) in key.forms() {
            text += &format!("  {usage:<21} {meaning}\n");
        }
        text.push('\n');
    }
    say(text)?;
    Ok(Status::Holds)
}
