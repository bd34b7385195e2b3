//! The smallest failure of each algorithm that an exploration or a hunt has found.

use html_escape::encode_quoted_attribute as escape;
use itertools::Itertools;
use ringleader_charts::Picture;

use super::html::command_to_repeat;
use super::{markup, story};
use crate::analysis::{FailedTrial, Findings};
use crate::base::text::file_word;
use crate::config::Key;
use crate::diagram::Diagram;
use crate::plan::{Cell, Plan};

pub struct Counterexample<'a> {
    cell: &'a Cell,
    failure: &'a FailedTrial,
    /// The stem of its diagram's files.
    pub name: String,
    /// Its diagram, unless it is too large to draw.
    pub diagram: Option<Picture>,
}

fn file_stem(cell: &Cell) -> String {
    format!("counterexample-{}", file_word(cell.value(Key::Algorithm)))
}

/// The stems of the diagrams that a result of `plan` may have.
pub fn possible_names(plan: &Plan) -> impl Iterator<Item = String> {
    plan.cells.iter().filter(|cell| cell.mode.seeks_failure()).map(file_stem).unique()
}

/// One for each algorithm that failed, with the fewest nodes and then the fewest initiators.
pub fn smallest<'a>(plan: &'a Plan, findings: &'a Findings) -> Vec<Counterexample<'a>> {
    let cells = plan.cells.iter().zip(&findings.cells).filter(|(cell, _)| cell.mode.seeks_failure());
    let failures = cells.filter_map(|(cell, result)| Some((cell, result.first_failure.as_ref()?)));
    let smallest_first = failures.sorted_by_key(|(cell, _)| (cell.setting.n, cell.setting.k));
    let counterexample = |(cell, failure): (&'a Cell, &'a FailedTrial)| {
        let diagram = Diagram::of_trial(cell, failure.seed, failure.found.as_ref()).ok();
        Counterexample { cell, failure, name: file_stem(cell), diagram }
    };
    smallest_first.unique_by(|(cell, _)| file_stem(cell)).map(counterexample).collect()
}

/// The part of the report that tells and draws them.
pub(super) fn section(counterexamples: &[Counterexample<'_>], program: &str) -> String {
    if counterexamples.is_empty() {
        return String::new();
    }
    let mut html = "<h2>Counterexamples</h2>\n".to_owned();
    for Counterexample { cell, failure, name, diagram } in counterexamples {
        let subject = cell.describe([Key::Algorithm, Key::Topology, Key::N, Key::Order]);
        html += &format!("<h3>{}</h3>\n", escape(&subject));
        if let Some(picture) = diagram {
            html += &markup::figure(name, &format!("A failing run of {subject}"), picture, "");
        }
        let told = failure.found.iter().flat_map(|found| story(cell, failure.seed, found)).join("\n");
        let command = command_to_repeat(cell, failure, program);
        html += &format!(
            "<pre>{}</pre>\n<p>This repeats it:</p>\n<pre>{}</pre>\n",
            escape(&told),
            escape(&command)
        );
    }
    html
}
