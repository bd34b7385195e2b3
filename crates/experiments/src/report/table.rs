//! The summary as one small table: a row for each cell.

use itertools::Itertools;

use crate::analysis::{self, CellResult, DOWNTIME, Estimate, TAILS};
use crate::base::number::{field, significant};
use crate::config::Key;
use crate::plan::{Cell, LEAST_MESSAGES, MOST_MESSAGES, OUTAGE_TIME, Plan};

pub const TRIALS: &str = "trials";
const MARGIN: &str = "± 95%";
const THEORY: &str = "theory";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum TableFormat {
    Latex,
    Markdown,
}

impl TableFormat {
    pub const ALL: [Self; 2] = [Self::Latex, Self::Markdown];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Latex => "summary.tex",
            Self::Markdown => "summary.md",
        }
    }
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub is_numeric: bool,
    pub values: Vec<String>,
}

impl Column {
    pub fn new(name: &str, is_numeric: bool, values: impl Iterator<Item = String>) -> Self {
        Self { name: name.replace('_', " "), is_numeric, values: values.collect() }
    }

    pub fn has_values(&self) -> bool {
        self.values.iter().any(|value| !value.is_empty())
    }

    /// Whether it is the margin or the theory of the measure before it.
    pub fn qualifies_previous(&self) -> bool {
        self.name == MARGIN || self.name == THEORY
    }
}

/// The parameters that vary within a sweep, and the main measures. Empty columns are left out.
fn columns(plan: &Plan, results: &[CellResult]) -> Vec<Column> {
    let mut columns = parameter_columns(plan);
    columns.extend(result_columns(plan, results));
    columns
}

pub fn parameter_columns(plan: &Plan) -> Vec<Column> {
    let mut columns = Vec::new();
    if plan.experiment.sweeps.len() > 1 {
        let names = plan.cells.iter().map(|cell| plan.sweep_name(cell).to_owned());
        columns.push(Column::new("sweep", false, names));
    }
    let varying = plan.varying_keys().into_iter().flatten();
    for key in varying.chain([Key::Algorithm, Key::N]).sorted().dedup() {
        let values = plan.cells.iter().map(|cell| cell.value(key).to_owned());
        columns.push(Column::new(key.name(), key.is_numeric(), values));
    }
    columns.retain(Column::has_values);
    columns
}

pub fn result_columns(plan: &Plan, results: &[CellResult]) -> Vec<Column> {
    const COST: &str = "election_messages";
    let column = |name: &str, value_of: &dyn Fn(&CellResult) -> Option<String>| {
        Column::new(name, true, results.iter().map(|result| value_of(result).unwrap_or_default()))
    };
    let estimate = |result: &CellResult, measure: &str| -> Option<Estimate> {
        let statistics = result.statistics[plan.columns.position(measure)?].as_ref()?;
        Some(statistics.estimate)
    };
    let means = |measure: &str| column(measure, &|result| Some(field(Some(estimate(result, measure)?.mean))));

    let mut columns = vec![column(TRIALS, &|result| Some(result.trials.to_string()))];
    if results.iter().any(|result| result.failures > 0) {
        columns.push(column("failed", &|result| Some(result.failures.to_string())));
    }
    columns.extend(["time_to_leader", DOWNTIME].map(means));
    for (place, tail) in TAILS.iter().enumerate() {
        columns.push(column(&format!("{} {DOWNTIME}", tail.name), &|result| {
            let statistics = result.statistics[plan.columns.position(DOWNTIME)?].as_ref()?;
            Some(statistics.tails[place]?.value.to_string())
        }));
    }
    columns.extend(["needless_elections", "elections"].map(means));
    columns.push(means(COST));
    columns.push(column(MARGIN, &|result| {
        let (low, high) = estimate(result, COST)?.interval?;
        Some(significant((high - low) / 2.0, 3))
    }));
    columns.push(column(THEORY, &|result| Some(field(result.theory[plan.columns.position(COST)?]))));
    // Algorithms are ranked by all their messages, so a table beside a ranking has those too.
    if plan.lineups.iter().any(|lineup| analysis::ranked_measure(plan, lineup) != DOWNTIME) {
        columns.push(Column { name: "all messages".to_owned(), ..means("messages") });
    }
    columns.extend([LEAST_MESSAGES, MOST_MESSAGES, "time"].map(means));
    if plan.cells.iter().any(Cell::may_overlap_crashes) {
        columns.push(means(OUTAGE_TIME));
    }
    columns.push(means("time_without_leader"));
    columns.push(means("false_suspicions"));
    for measure in &plan.columns.own {
        columns.push(means(measure));
    }
    columns.retain(Column::has_values);
    columns
}

/// `text` with no meaning to Markdown, or to the HTML that Markdown lets through.
pub fn markdown_text(text: &str) -> String {
    let escaped = |c: char| match c {
        '<' | '>' | '&' => html_escape::encode_text(&c.to_string()).into_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '!' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}

fn latex_text(text: &str) -> String {
    let escaped = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        '[' | '*' => format!("{{{c}}}"),
        '±' => "$\\pm$".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}

/// The table, ready to paste into a paper.
pub fn for_paper(plan: &Plan, results: &[CellResult], format: TableFormat) -> String {
    let columns = columns(plan, results);
    match format {
        TableFormat::Markdown => markdown_table(&columns, results.len()),
        TableFormat::Latex => latex_table(&columns, results.len()),
    }
}

fn markdown_table(columns: &[Column], rows: usize) -> String {
    let header = columns.iter().map(|column| markdown_text(&column.name)).join(" | ");
    let alignments = columns.iter().map(|column| if column.is_numeric { "--:" } else { ":--" }).join(" | ");
    let mut text = format!("| {header} |\n| {alignments} |\n");
    for row in 0..rows {
        let fields = columns.iter().map(|column| markdown_text(&column.values[row])).join(" | ");
        text += &format!("| {fields} |\n");
    }
    text
}

fn latex_table(columns: &[Column], rows: usize) -> String {
    let header = columns.iter().map(|column| latex_text(&column.name)).join(" & ");
    let alignments = columns.iter().map(|column| if column.is_numeric { "r" } else { "l" }).join("");
    let mut text = format!("\\begin{{tabular}}{{{alignments}}}\n\\hline\n{header} \\\\\n\\hline\n");
    for row in 0..rows {
        let fields = columns.iter().map(|column| latex_text(&column.values[row])).join(" & ");
        text += &format!("{fields} \\\\\n");
    }
    text + "\\hline\n\\end{tabular}\n"
}
