//! Simulates every arrangement of a cell.

use std::collections::BTreeMap;

use itertools::{Either, Itertools};
use rayon::prelude::*;
use ringleader_algorithms::internal::{Arrangement, Instance, Outcome};

use super::row::Frequency;
use crate::base::error::{Error, Result};
use crate::plan::{Arrangements, Cell};

/// The work is split by the uids of the first nodes, leaving so many for each task to permute.
const TAIL: usize = 7;

type Tally = BTreeMap<(Outcome, u64), Frequency>;

/// Why an enumeration could not go on.
enum Obstacle {
    Coins,
    /// The symmetry that it relied on may not hold.
    Timers,
}

fn random_cost(cell: &Cell) -> Error {
    Error::Refused(format!(
        "`{}` draws random numbers, so its cost is random and cannot be enumerated",
        cell.variant
    ))
}

/// Runs one arrangement, to refuse an algorithm that tosses coins before any work is done.
pub fn probe(cell: &Cell) -> Result<()> {
    let tossed = cell.variant.runner().run(&Instance::new(&cell.setting, 0), None).1.tossed_coins;
    if tossed { Err(random_cost(cell)) } else { Ok(()) }
}

pub(super) fn enumerate(cell: &Cell, seed: u64) -> Result<Vec<Frequency>> {
    let tally = match all(cell, seed, false) {
        Err(Obstacle::Timers) => {
            Arrangements::of(cell, true).check_count().map_err(Error::Refused)?;
            all(cell, seed, true)
        }
        result => result,
    };
    Ok(tally.map_err(|_| random_cost(cell))?.into_values().collect())
}

/// A failed election if there is one, and otherwise the costliest.
pub(super) fn most_telling(frequencies: &[Frequency]) -> Arrangement {
    let failed = frequencies.iter().find(|frequency| frequency.outcome != Outcome::Elected);
    failed.or(frequencies.last()).map(|frequency| frequency.example.clone()).unwrap_or_default()
}

fn all(cell: &Cell, seed: u64, timers: bool) -> Result<Tally, Obstacle> {
    let (n, space) = (cell.setting.n, Arrangements::of(cell, timers));
    let fixed = Vec::from_iter(space.symmetric.then_some(n));
    let free = n - fixed.len() as u32;
    let tail = if space.chooses_initiators { TAIL - 3 } else { TAIL };
    let heads = (1..=free).permutations((free as usize).saturating_sub(tail));
    heads.par_bridge().map(|head| with_head(cell, seed, space, [&fixed[..], &head].concat())).try_reduce(
        Tally::new,
        |mut tally, other| {
            for (key, frequency) in other {
                count(&mut tally, key, frequency.cases, &frequency.example);
            }
            Ok(tally)
        },
    )
}

/// The arrangements whose uids begin with `head`.
fn with_head(cell: &Cell, seed: u64, space: Arrangements, head: Vec<u32>) -> Result<Tally, Obstacle> {
    let (n, k) = (cell.setting.n, cell.setting.k as usize);
    let (mut runner, mut instance) = (cell.variant.runner(), Instance::new(&cell.setting, seed));
    let timers_matter = space.symmetric && !Arrangements::of(cell, true).symmetric;
    let rest = (1..=n).filter(|uid| !head.contains(uid)).collect_vec();
    let mut arrangement = Arrangement { uids: head, initiators: Vec::new() };
    let mut tally = Tally::new();
    for tail in rest.iter().copied().permutations(rest.len()) {
        arrangement.uids.splice(n as usize - tail.len().., tail);
        let selections = match space.chooses_initiators {
            true if space.orders_initiators => Either::Left((0..n).permutations(k)),
            chooses => {
                Either::Right((0..if chooses { n } else { 0 }).combinations(if chooses { k } else { 0 }))
            }
        };
        for initiators in selections {
            arrangement.initiators = initiators;
            instance.arrange(&arrangement);
            let (trial, notes) = runner.run(&instance, None);
            if notes.tossed_coins || (notes.set_timers && timers_matter) {
                return Err(if notes.tossed_coins { Obstacle::Coins } else { Obstacle::Timers });
            }
            count(&mut tally, (trial.outcome, trial.election_messages), 1, &arrangement);
        }
    }
    Ok(tally)
}

fn count(tally: &mut Tally, key: (Outcome, u64), cases: u64, example: &Arrangement) {
    let new = || Frequency { outcome: key.0, election_messages: key.1, cases: 0, example: example.clone() };
    let frequency = tally.entry(key).or_insert_with(new);
    frequency.cases += cases;
    if *example < frequency.example {
        frequency.example.clone_from(example);
    }
}
