//! Looks for the costliest or cheapest arrangement by simulated annealing, with the algorithm as a
//! black box. What it finds is stored, so its draws and its schedule can never change.

use ringleader_algorithms::internal::{Arrangement, Instance, Outcome, Runner};
use ringleader_sim_core::internal::{Purpose, Stream};

use crate::config::Goal;
use crate::plan::{Arrangements, Cell};

/// The temperature falls this many times, each time from n/4 messages to 1/10 of one.
const COOLINGS: u64 = 4;
const COLDEST: f64 = 0.1;

/// A failed election ends the search at once, and is what it returns.
pub(super) fn search(
    cell: &Cell,
    goal: Goal,
    steps: u64,
    seed: u64,
    runner: &mut dyn Runner,
    instance: &mut Instance<'_>,
) -> Arrangement {
    let (n, k) = (cell.setting.n, cell.setting.k as usize);
    let mut stream = Stream::new(seed, Purpose::Search);
    let chooses = Arrangements::of(cell, false).chooses_initiators;
    // The initiators are the first k of the second list.
    let mut current = [Vec::from_iter(1..=n), Vec::from_iter((0..n).filter(|_| chooses))];
    current.iter_mut().for_each(|list| stream.shuffle(list));

    let (mut candidate, mut trying) = (current.clone(), Arrangement::default());
    let (mut score, mut best) = (f64::NEG_INFINITY, (f64::NEG_INFINITY, Arrangement::default()));
    let (length, hottest) = (steps.div_ceil(COOLINGS), (f64::from(n) / 4.0).max(COLDEST));
    for step in 0..steps {
        trying.uids.clone_from(&candidate[0]);
        trying.initiators.splice(.., candidate[1].iter().take(k).copied());
        instance.arrange(&trying);
        let trial = runner.run(instance, None).0;
        if trial.outcome != Outcome::Elected {
            return trying;
        }
        let new_score = trial.election_messages as f64 * if goal == Goal::Worst { 1.0 } else { -1.0 };
        if new_score > best.0 {
            best = (new_score, trying.clone());
        }
        let temperature = hottest * libm::pow(COLDEST / hottest, (step % length) as f64 / length as f64);
        if new_score >= score - temperature * stream.exponential() {
            score = new_score;
            std::mem::swap(&mut current, &mut candidate);
        }
        candidate.clone_from(&current);
        let list = usize::from(chooses && stream.below(4) == 0);
        disturb(&mut candidate[list], &mut stream);
    }
    best.1
}

/// Swaps two items, moves one, reverses a stretch, or swaps two neighbouring values.
fn disturb(list: &mut [u32], stream: &mut Stream) {
    let (a, b) = (stream.index(list.len()), stream.index(list.len()));
    match stream.below(5) {
        0 => list.swap(a, b),
        1 => list[a.min(b)..=a.max(b)].rotate_left(1),
        2 => list[a.min(b)..=a.max(b)].rotate_right(1),
        3 => list[a.min(b)..=a.max(b)].reverse(),
        _ => list.swap(a, list.iter().position(|&item| item == list[a] + 1).unwrap_or(b)),
    }
}
