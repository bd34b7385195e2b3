//! Tests of the algorithms, their formulas, the judge and failover.

mod correctness;
mod failover;
mod figures;
mod formulas;
mod judge;
mod meters;
mod raft;
mod reference;
mod schedules;

use std::collections::BTreeMap;

use itertools::Itertools;
use ringleader_algorithms::Number;
use ringleader_algorithms::internal::{Arrangement, Instance, Setting, TrialResult, Variant, built_in};
use ringleader_sim_core::internal::Spelled;

/// Property tests are seeded, so that a failure repeats.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1979);
    proptest::prelude::ProptestConfig {
        cases,
        rng_seed,
        max_global_rejects: 1 << 20,
        failure_persistence: None,
        ..Default::default()
    }
}

fn value<T: Spelled>(text: &str) -> T {
    T::parse(text).unwrap()
}

fn algorithm(name: &str) -> Variant {
    built_in().parse(name).unwrap()
}

fn run(variant: &Variant, setting: &Setting, seed: u64) -> TrialResult {
    variant.runner().run(&Instance::new(setting, seed), None).0
}

/// Cases by election messages, over all rings with the largest uid at node 0 and all sets of
/// initiators.
fn distribution(variant: &Variant, setting: &Setting) -> BTreeMap<u64, u64> {
    let (n, mut cases) = (setting.n, BTreeMap::new());
    let (mut runner, mut instance) = (variant.runner(), Instance::new(setting, 0));
    let sets: Vec<Vec<u32>> = match setting.initiators {
        ringleader_algorithms::Initiators::Random => (0..n).combinations(setting.k as usize).collect(),
        _ => vec![Vec::new()],
    };
    let uids = (1..=n).permutations(n as usize).filter(|uids| uids[0] == n || sets[0].is_empty());
    for (uids, initiators) in uids.cartesian_product(sets.clone()) {
        instance.arrange(&Arrangement { uids, initiators, ..Arrangement::default() });
        *cases.entry(runner.run(&instance, None).0.election_messages).or_insert(0) += 1;
    }
    cases
}

fn moment(cases: &BTreeMap<u64, u64>, power: u32) -> Number {
    Number::from(cases.iter().map(|(cost, count)| cost.pow(power) * count).sum::<u64>())
        / cases.values().sum::<u64>()
}
