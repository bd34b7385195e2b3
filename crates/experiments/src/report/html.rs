//! `report.html`: one page with no script, which reads whole without the files that it links.

use html_escape::encode_quoted_attribute as escape;
use itertools::Itertools;

use super::counterexamples::{self, Counterexample};
use super::markup::{self, badge};
use super::{comparisons, summary, verdicts};
use crate::analysis::{CHECKS, COMPARISONS, FailedTrial, Findings, SUMMARY};
use crate::base::text::counted;
use crate::plan::{Cell, ChartPlan, Plan};
use crate::player::study;
use crate::store::{SOURCE, table_names};

/// `charts` are the plan's, as SVG. `program` is the name of the binary.
pub fn page(
    plan: &Plan,
    findings: &Findings,
    charts: &[String],
    counterexamples: &[Counterexample<'_>],
    program: &str,
) -> String {
    let experiment = &plan.experiment;
    let image = |(chart, svg): (&ChartPlan, &String)| markup::figure(&chart.name, &chart.title, svg);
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
<p><small>Beside this page: {files}</small></p>
<h2>Verdict</h2>
<p>{badge} {tally}, over {trials} in {cells}.</p>
{verdicts}{caveats}{counterexamples}{comparisons}<h2>Charts</h2>
{images}{summary}<h2>The experiment file</h2>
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
        files = file_links(plan),
        verdicts = checks(plan, findings, program),
        caveats = plan.caveats.iter().map(|caveat| format!("<p>Note: {}.</p>\n", escape(caveat))).join(""),
        counterexamples = counterexamples::section(counterexamples, program),
        comparisons = comparisons::section(plan, findings),
        images = plan.charts.iter().zip(charts).map(image).join(""),
        summary = summary::section(plan, findings),
        source = escape(&experiment.source),
        commands = escape(&commands),
    )
}

/// Failures come first, then the claims, and then all that passed.
fn checks(plan: &Plan, findings: &Findings, program: &str) -> String {
    let failures = verdicts::failures(plan, findings);
    let rest = verdicts::claims(plan, findings)
        + &verdicts::beyond_assumptions(plan, findings)
        + &verdicts::others(plan, findings);
    let smallest = findings.smallest_failure(plan);
    let repeat = smallest.map(|(cell, failure)| how_to_repeat(cell, failure, program)).unwrap_or_default();
    // A trial that failed as expected is no news, so it does not come before the claims.
    if failures.is_empty() { rest + &repeat } else { failures + &repeat + &rest }
}

/// Links to the folder's tables, and to its experiment file.
fn file_links(plan: &Plan) -> String {
    let mut files = table_names(plan);
    files.extend([SUMMARY, CHECKS]);
    if !plan.lineups.is_empty() {
        files.push(COMPARISONS);
    }
    files.push(SOURCE);
    let players = study::showpieces(plan).map(|(file, _)| markup::file_link(&file));
    files.into_iter().map(markup::file_link).chain(players).join(" · ")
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
        "<p>The smallest failing trial is row {} ({}). <a href=\"{}\">Watch it step by step</a>. This repeats it:</p>\n<pre>{}</pre>\n",
        failure.row,
        failure.failure,
        study::OF_FAILURE,
        escape(&command)
    )
}
