//! The players that a study keeps beside its report.

use itertools::Itertools;

use super::Player;
use crate::analysis::Findings;
use crate::base::text::file_word;
use crate::config::Mode;
use crate::plan::{Cell, Plan};

/// The player of a study's smallest failing trial.
pub const OF_FAILURE: &str = "player.html";

/// Whether a result's file is one of its players.
pub fn is_a_player(file: &str) -> bool {
    file.starts_with("player") && file.ends_with(".html")
}

/// The first cell of each sweep that asks for a player, with the name of its file.
pub fn showpieces(plan: &Plan) -> impl Iterator<Item = (String, &Cell)> {
    let is_wanted = |cell: &&Cell| plan.experiment.sweeps[cell.sweep].has_player && cell.mode == Mode::Sample;
    let named = |cell| (format!("player-{}.html", file_word(plan.sweep_name(cell))), cell);
    plan.cells.iter().filter(is_wanted).map(named).unique_by(|(file, _)| file.clone())
}

/// Each player's file, with its page.
pub fn pages(plan: &Plan, findings: &Findings) -> Vec<(String, String)> {
    let first_trial = |(file, cell): (String, &Cell)| (file, Player::new(cell, cell.seed(0), None).excerpt());
    let failure = findings.smallest_failure(plan).map(|(cell, failure)| {
        (OF_FAILURE.to_owned(), Player::new(cell, failure.seed, failure.found.as_ref()).excerpt())
    });
    showpieces(plan).map(first_trial).chain(failure).collect()
}
