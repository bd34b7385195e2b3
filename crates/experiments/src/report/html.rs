//! `report.html`: one page that needs no other file.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_quoted_attribute as escape;
use itertools::Itertools;

use super::comparisons;
use super::counterexamples::{self, Counterexample};
use super::table::{self, Column};
use crate::analysis::{Check, CheckKind, FailedTrial, Findings, Verdict};
use crate::base::text::counted;
use crate::plan::{Cell, ChartPlan, Plan};
use crate::store::SOURCE;

/// The longest list of checks. `checks.csv` has them all.
const MOST_CHECKS: usize = 60;
/// The longest summary. `summary.csv` has it all.
const MOST_ROWS: usize = 1000;

/// `charts` are the plan's, as SVG. `program` is the name of the binary.
pub fn page(
    plan: &Plan,
    findings: &Findings,
    charts: &[String],
    counterexamples: &[Counterexample<'_>],
    program: &str,
) -> String {
    let experiment = &plan.experiment;
    let image = |(chart, svg): (&ChartPlan, &String)| embedded_image(&chart.title, svg);
    let commands = format!("{program} run {SOURCE} --seed {}\n{program} verify .", experiment.seed);
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<h1>{title}</h1>
<p>{question}</p>
<h2>Verdict</h2>
<p>{badge} {tally}, over {trials} in {cells}.</p>
{verdicts}{caveats}{counterexamples}{comparisons}<h2>Charts</h2>
{images}<h2>Summary</h2>
{summary}<h2>The experiment file</h2>
<pre>{source}</pre>
<h2>To reproduce it</h2>
<p>Give these commands in this folder, which has all that they need. The first runs the file above afresh. The second simulates every stored row again, and compares it.</p>
<pre>{commands}</pre>
</body>
</html>
"#,
        title = escape(&experiment.title),
        style = include_str!("style.css"),
        question = escape(&experiment.question),
        badge = badge(findings.verdict()),
        tally = findings.tally(),
        trials = counted(plan.trials(), "trial"),
        cells = counted(plan.cells.len() as u64, "cell"),
        verdicts = verdicts(plan, findings, program),
        caveats = plan.caveats.iter().map(|caveat| format!("<p>Note: {}.</p>\n", escape(caveat))).join(""),
        counterexamples = counterexamples::section(counterexamples, program),
        comparisons = comparisons::section(plan, findings),
        images = plan.charts.iter().zip(charts).map(image).join(""),
        summary = summary(plan, findings),
        source = escape(&experiment.source),
        commands = escape(&commands),
    )
}

pub(super) fn embedded_image(description: &str, svg: &str) -> String {
    let data = BASE64_STANDARD.encode(svg);
    format!("<img alt=\"{}\" src=\"data:image/svg+xml;base64,{data}\">\n", escape(description))
}

fn badge(verdict: Verdict) -> String {
    format!("<b class=\"{verdict}\">{verdict}</b>")
}

fn check_list(plan: &Plan, checks: &[&Check]) -> String {
    let mut html = "<ul>\n".to_owned();
    for check in checks.iter().take(MOST_CHECKS) {
        let sweep = &plan.experiment.sweeps[check.sweep].name;
        let about = format!("{sweep}: {}. {}: {}", check.subject, check.measure, check.statement);
        html += &format!(
            "<li>{} {}<br><small>{}</small></li>\n",
            badge(check.verdict),
            escape(&check.evidence),
            escape(&about)
        );
    }
    if checks.len() > MOST_CHECKS {
        html += &format!("<li>… and {} more in checks.csv.</li>\n", checks.len() - MOST_CHECKS);
    }
    html + "</ul>\n"
}

/// Claims and failures are always visible. The other checks are folded away, by kind.
fn verdicts(plan: &Plan, findings: &Findings, program: &str) -> String {
    let mut visible = Vec::new();
    let mut folded: BTreeMap<CheckKind, Vec<&Check>> = BTreeMap::new();
    let worst_first = findings.checks.iter().sorted_by_key(|check| Reverse(check.verdict));
    for check in worst_first {
        if check.kind == CheckKind::Claim || check.verdict == Verdict::Fail {
            visible.push(check);
        } else {
            folded.entry(check.kind).or_default().push(check);
        }
    }

    let mut html = check_list(plan, &visible);
    for (kind, checks) in folded {
        html += &folded_list(plan, kind, &checks);
    }
    if let Some((cell, failure)) = findings.smallest_failure(plan) {
        html += &how_to_repeat(cell, failure, program);
    }
    html
}

/// `checks` are all of this `kind`, with the worst first.
fn folded_list(plan: &Plan, kind: CheckKind, checks: &[&Check]) -> String {
    let meaning = match kind {
        CheckKind::Election if checks.iter().any(|check| check.saw_failed_elections()) => {
            "of elections; beyond an algorithm's assumptions, failures are a result"
        }
        CheckKind::Election => "that every trial of a cell elects one leader, known to all",
        CheckKind::Exact => "that every trial of a cell meets an exact formula",
        CheckKind::Bound => "that every trial of a cell stays within a bound",
        CheckKind::Mean => "that a cell's mean agrees with theory",
        CheckKind::Variance => "that a cell's variance agrees with theory",
        CheckKind::Claim => unreachable!("claims are never folded"),
    };
    let passed = checks.iter().filter(|check| check.verdict == Verdict::Pass).count();
    let sentence = format!("{} {meaning}: {passed} passed.", counted(checks.len() as u64, "check"));
    let worst = badge(checks[0].verdict);
    format!("<details><summary>{worst} {sentence}</summary>\n{}</details>\n", check_list(plan, checks))
}

/// The command that repeats a failed trial, for someone who is in the result's folder.
pub(super) fn command_to_repeat(cell: &Cell, failure: &FailedTrial, program: &str) -> String {
    // The folder has its own copy of a graph file, which only `replay` reads.
    let is_from_file = cell.setting.layout.topology().is_none();
    if is_from_file {
        format!("{program} replay . --row {}", failure.row)
    } else {
        format!("{program} sim {}", cell.sim_flags(failure.seed, failure.found.as_ref(), false))
    }
}

fn how_to_repeat(cell: &Cell, failure: &FailedTrial, program: &str) -> String {
    let command = command_to_repeat(cell, failure, program);
    format!(
        "<p>The smallest failing trial is row {} ({}). This repeats it:</p>\n<pre>{}</pre>\n",
        failure.row,
        failure.outcome,
        escape(&command)
    )
}

fn summary(plan: &Plan, findings: &Findings) -> String {
    let columns = table::columns(plan, &findings.cells);
    let mut rows = table_row(&columns, "th", |column| &column.name);
    for cell in 0..plan.cells.len().min(MOST_ROWS) {
        rows += &table_row(&columns, "td", |column| &column.values[cell]);
    }
    let extent =
        if plan.cells.len() > MOST_ROWS { format!("The first {MOST_ROWS} cells. ") } else { String::new() };
    format!(
        "<p>{extent}Measures are means over the successful elections; summary.csv has them all.</p>\n<div class=\"scroll\"><table>\n{rows}</table></div>\n"
    )
}

pub(super) fn table_row(columns: &[Column], tag: &str, text_of: impl Fn(&Column) -> &str) -> String {
    let mut html = "<tr>".to_owned();
    for column in columns {
        let class = if column.is_numeric { " class=\"number\"" } else { "" };
        html += &format!("<{tag}{class}>{}</{tag}>", escape(text_of(column)));
    }
    html + "</tr>\n"
}
