//! Simulates a result's rows again, and checks that its summary follows from them.

use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::corrections::correction;
use super::progress::{Controls, ProgressMeter};
use crate::analysis::{self, Analyst, CHECKS, COMPARISONS, Findings, SUMMARY};
use crate::base::error::{Error, Result};
use crate::base::text::{counted, shortened};
use crate::plan::Cost;
use crate::store::{Reader, Stored, StoredRow, Table, first_difference};
use crate::trial::{Memory, Worker};

/// A thread takes rows of one cell until they come to so many seconds of work, or to so many rows.
const CHUNK_SECONDS: f64 = 0.01;
const CHUNK_ROWS: usize = 1024;
/// So many corrections are named; the rest are counted.
const NAMED_CORRECTIONS: usize = 20;

/// Says what was confirmed. With a `sample`, only so many rows are simulated, chosen at random; all
/// are still read, and must match the manifest's digest.
pub fn verify(stored: &Stored, sample: Option<u64>, controls: &Controls) -> Result<String> {
    let plan = &stored.plan;
    let total: u64 = stored.share.iter().map(|range| range.end - range.start).sum();
    let simulated = sample.unwrap_or(total).min(total);
    let costs: Vec<Cost> = plan.cells.iter().map(Cost::of).collect();
    let seconds_of = |(cost, held): (&Cost, &Range<u64>)| cost.seconds * (held.end - held.start) as f64;
    let seconds: f64 = costs.iter().zip(&stored.share).map(seconds_of).sum();
    let progress = ProgressMeter::new(controls, simulated, seconds * simulated as f64 / total.max(1) as f64);

    let analysis_version = stored.manifest.analysis.as_ref().map(|analysis| analysis.version);
    let has_current_summary = analysis_version == Some(analysis::VERSION);
    let problem = FirstProblem::default();
    let corrections = Corrections::default();
    let mut chunks = Chunks {
        reader: stored.rows()?,
        analyst: has_current_summary.then(|| Analyst::new(plan, false)),
        chosen: (simulated < total).then(|| random_rows(total, simulated)),
        costs: &costs,
        problem: &problem,
        rows_read: 0,
        held_back: None,
    };
    let memory = Memory::new(None);
    chunks.by_ref().par_bridge().for_each(|rows| {
        let cost = costs[rows[0].cell.index];
        let worker = Worker::until(rows[0].cell, &controls.stop);
        memory.with(cost.bytes, || compare(stored, worker, &rows, &problem, &corrections));
        progress.add(rows.len() as u64, cost.seconds * rows.len() as f64);
    });

    if let Some(error) = problem.take() {
        return Err(with_revisions(stored, error));
    }
    if let Some(flaw) = chunks.reader.flaw() {
        let folder = stored.folder.path().display();
        let error = Error::Differs(format!("{folder}: {flaw}; verify without --sample names the row"));
        return Err(with_revisions(stored, error));
    }
    let mut confirmed = if simulated == total {
        format!("{} reproduced", counted(total, "row"))
    } else {
        format!("{simulated} of {} reproduced, and all match the digest", counted(total, "row"))
    };
    if let Some(analyst) = chunks.analyst {
        compare_analysis(stored, &analyst.finish())?;
        confirmed += "; the summary and the checks follow from them";
        if !plan.lineups.is_empty() {
            confirmed += ", as do the comparisons";
        }
    } else if let Some(version) = analysis_version {
        confirmed += &format!(
            "; the summary is from version {version} of the analysis, which `plot` brings up to date"
        );
    }
    Ok(confirmed + &corrections.into_text())
}

/// The numbers of `count` rows among `total`, which count from 1.
fn random_rows(total: u64, count: u64) -> HashSet<u64> {
    let mut generator = ChaCha8Rng::seed_from_u64(RandomState::new().hash_one(count));
    let places = rand::seq::index::sample(&mut generator, total as usize, count as usize);
    places.into_iter().map(|place| place as u64 + 1).collect()
}

/// Adds to a difference its likely cause: the algorithms that have been revised since.
fn with_revisions(stored: &Stored, error: Error) -> Error {
    let Error::Differs(mut text) = error else { return error };
    for revised in stored.revised() {
        text += &format!("\n  {revised}");
    }
    Error::Differs(text)
}

/// The rows that have been corrected since they were stored.
#[derive(Default)]
struct Corrections {
    count: AtomicU64,
    /// The lowest of those rows, each with its correction in words.
    named: Mutex<BTreeMap<u64, String>>,
}

impl Corrections {
    fn add(&self, row: u64, correction: String) {
        self.count.fetch_add(1, Ordering::Relaxed);
        let mut named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        named.insert(row, correction);
        if named.len() > NAMED_CORRECTIONS {
            named.pop_last();
        }
    }

    /// Further lines for the verdict, if there are any corrections.
    fn into_text(self) -> String {
        let count = self.count.into_inner();
        if count == 0 {
            return String::new();
        }
        let mut text = String::new();
        for correction in self.named.into_inner().unwrap_or_else(PoisonError::into_inner).values() {
            text += &format!("\n  {correction}");
        }
        text + &format!("\n  `run --resume` replaces the {} in need of one", counted(count, "row"))
    }
}

/// The problem at the lowest row so far. Threads meet problems in any order.
#[derive(Default)]
struct FirstProblem(Mutex<Option<(u64, Error)>>);

impl FirstProblem {
    fn offer(&self, row: u64, error: Error) {
        let mut first = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if first.as_ref().is_none_or(|(first_row, _)| row < *first_row) {
            *first = Some((row, error));
        }
    }

    /// Whether a problem has been found at a row before this one.
    fn is_before(&self, row: u64) -> bool {
        let first = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        first.as_ref().is_some_and(|(first_row, _)| *first_row < row)
    }

    fn take(&self) -> Option<Error> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take().map(|(_, error)| error)
    }
}

/// Reads and analyses every row, and hands out chunks of those that are to be simulated.
struct Chunks<'p> {
    reader: Reader<'p>,
    analyst: Option<Analyst<'p>>,
    /// The numbers of the rows to simulate. `None` stands for all.
    chosen: Option<HashSet<u64>>,
    costs: &'p [Cost],
    problem: &'p FirstProblem,
    rows_read: u64,
    /// A row that was read for the last chunk, but belongs to another cell.
    held_back: Option<StoredRow<'p>>,
}

impl<'p> Chunks<'p> {
    /// The next row to simulate. There is none once a problem is known at that row or before.
    fn next_row(&mut self) -> Option<StoredRow<'p>> {
        loop {
            let number = self.rows_read + 1;
            if self.problem.is_before(number + 1) {
                return None;
            }
            let kept = match self.reader.next()? {
                Ok(kept) => kept,
                Err(error) => {
                    self.problem.offer(number, error);
                    return None;
                }
            };
            self.rows_read = number;
            if let Some(analyst) = &mut self.analyst
                && let Err(error) =
                    analyst.add(kept.cell, kept.repetition, kept.cell.seed(kept.repetition), &kept.row)
            {
                self.problem.offer(number, error);
                return None;
            }
            if let Some(contradiction) = self.reader.contradiction() {
                // Simulating the row may name the changed column itself. So that this comes first,
                // the contradiction is filed under the next row.
                self.problem.offer(number + 1, Error::Differs(contradiction.to_owned()));
                return Some(kept);
            }
            if self.chosen.as_ref().is_none_or(|chosen| chosen.contains(&number)) {
                return Some(kept);
            }
        }
    }
}

impl<'p> Iterator for Chunks<'p> {
    type Item = Vec<StoredRow<'p>>;

    fn next(&mut self) -> Option<Self::Item> {
        let first = self.held_back.take().or_else(|| self.next_row())?;
        let cell = first.cell.index;
        let mut chunk = vec![first];
        while chunk.len() < CHUNK_ROWS && self.costs[cell].seconds * (chunk.len() as f64) < CHUNK_SECONDS {
            let Some(row) = self.next_row() else { break };
            if row.cell.index != cell {
                self.held_back = Some(row);
                break;
            }
            chunk.push(row);
        }
        Some(chunk)
    }
}

/// Simulates rows of the worker's cell again, and records how they differ.
fn compare(
    stored: &Stored,
    mut worker: Worker<'_>,
    rows: &[StoredRow<'_>],
    first: &FirstProblem,
    corrections: &Corrections,
) {
    for StoredRow { number, cell, repetition, row } in rows {
        if first.is_before(*number) {
            return;
        }
        let fresh = match worker.run(cell.seed(*repetition)) {
            Ok(fresh) => fresh,
            Err(error) => return first.offer(*number, error),
        };
        if let Some(correction) = correction(cell.format, cell, row, &fresh) {
            corrections.add(*number, format!("row {number} {correction}"));
        } else if let Some(difference) = first_difference(&stored.plan, cell, row, &fresh) {
            let runs = stored.folder.file("runs.csv");
            first.offer(
                *number,
                Error::Differs(format!("{}: row {number} differs: {difference}", runs.display())),
            );
        }
    }
}

fn compare_analysis(stored: &Stored, findings: &Findings) -> Result<()> {
    compare_table(stored, SUMMARY, analysis::summary_table(&stored.plan, &findings.cells))?;
    compare_table(stored, CHECKS, analysis::checks_table(&stored.plan, &findings.checks))?;
    if !stored.plan.lineups.is_empty() {
        compare_table(stored, COMPARISONS, analysis::comparisons_table(&stored.plan, &findings.comparisons))?;
    }
    Ok(())
}

/// Compares the file `name` with the `expected` table, whose first row is its header.
fn compare_table(stored: &Stored, name: &str, mut expected: impl Iterator<Item = Vec<String>>) -> Result<()> {
    let differs = |place: String, cause: &str| {
        Error::Differs(format!("{place}: {cause}; `plot` writes this file again"))
    };
    let path = stored.folder.file(name);
    if !path.exists() {
        return Err(differs(path.display().to_string(), "the file is missing"));
    }
    let header = expected.next().expect("a table has a header");
    let mut table = Table::open(&path, "sweep")?;
    let columns = table.columns(header.iter().map(String::as_str))?;
    for row in expected {
        if !table.advance()? {
            return Err(differs(table.place(), "a row is missing"));
        }
        for ((name, &column), due) in header.iter().zip(&columns).zip(&row) {
            if !table.says(column, due) {
                let (found, due) = (shortened(&table.text(column), 60), shortened(due, 60));
                return Err(differs(
                    table.place(),
                    &format!("{name} is `{found}`, but the rows give `{due}`"),
                ));
            }
        }
    }
    if table.advance()? {
        return Err(differs(table.place(), "this row is extra"));
    }
    Ok(())
}
