use ringleader_algorithms::internal::{Relation, Setting, Variant};
use ringleader_algorithms::{Case, Measure, Number};
use ringleader_sim_core::Topology;

use crate::{algorithm, distribution, moment, run, value};

fn theory(variant: &Variant, setting: &Setting, relation: Relation) -> Option<Number> {
    let case = Case::new(setting, &variant.arguments, 0, None, None);
    let formulas = variant
        .definition
        .formulas
        .iter()
        .filter(|formula| formula.measure() != Measure::AnnouncementMessages);
    formulas.filter(|formula| formula.relation() == relation).find_map(|formula| formula.value(&case))
}

#[test]
fn chang_roberts_means_and_bounds_equal_the_enumerated_ones() {
    for variant in ["chang-roberts", "chang-roberts-relay"].map(algorithm) {
        for (n, k) in (1..=6).flat_map(|n| (1..=n).map(move |k| (n, k))) {
            for initiators in ["random", "spaced", "adjacent"] {
                let setting = Setting { k, initiators: value(initiators), ..Setting::new(Topology::Ring, n) };
                let cases = distribution(&variant, &setting);
                let mean = theory(&variant, &setting, Relation::Mean).unwrap();
                assert!(mean.is_exact() && mean == moment(&cases, 1), "{variant} {n} {k} {initiators}");
                if initiators == "random" {
                    let bounds = [Relation::AtLeast, Relation::AtMost]
                        .map(|relation| theory(&variant, &setting, relation));
                    assert_eq!(
                        bounds,
                        [cases.keys().min(), cases.keys().max()].map(|cost| cost.map(|&cost| cost.into()))
                    );
                }
            }
        }
    }
}

#[test]
fn the_variance_and_distribution_equal_the_enumerated_ones() {
    let variant = algorithm("chang-roberts");
    for n in 1..=8 {
        let setting = Setting::new(Topology::Ring, n);
        let cases = distribution(&variant, &setting);
        assert_eq!(
            theory(&variant, &setting, Relation::Variance),
            Some(moment(&cases, 2) - moment(&cases, 1) * moment(&cases, 1))
        );
        let case = Case::new(&setting, &variant.arguments, 0, None, None);
        let weights = variant.definition.formulas.iter().find_map(|formula| formula.weights(&case)).unwrap();
        assert_eq!(
            cases,
            weights.into_iter().filter(|w| w.1 > 0.0).map(|(cost, weight)| (cost, weight as u64)).collect()
        );
    }
}

#[test]
fn means_have_their_known_values() {
    let mean = |name, topology, n, k| {
        theory(&algorithm(name), &Setting { k, ..Setting::new(topology, n) }, Relation::Mean).unwrap()
    };
    assert!((mean("chang-roberts", Topology::Ring, 1024, 16).to_f64() - 3521.16).abs() < 0.005);
    assert!((mean("chang-roberts-relay", Topology::Ring, 1024, 16).to_f64() - 3461.87).abs() < 0.005);
    assert_eq!(mean("hirschberg-sinclair", Topology::TwoWayRing, 8, 8).to_string(), "8408/105");
    for (n, rounds) in [(1, 1.0), (2, 2.0), (3, 7.0 / 3.0), (4, 8.0 / 3.0), (5, 133.0 / 45.0)] {
        assert_eq!(mean("itai-rodeh(2)", Topology::Ring, n, n), rounds.into());
    }
    let variance =
        theory(&algorithm("chang-roberts"), &Setting::new(Topology::Ring, 4096), Relation::Variance);
    let sum = |power| (1..=4096).rev().map(|i| f64::from(i).powi(power)).sum::<f64>();
    assert_eq!(variance, Some((4096.0 * (4096.0 * (2.0 - sum(-2)) - sum(-1))).into()));
    assert_eq!(Number::harmonic(41), Number::harmonic(40) + 1.0 / 41.0);
}

#[test]
fn itai_rodeh_takes_its_mean_rounds() {
    let (variant, setting) = (
        algorithm("itai-rodeh(2)"),
        Setting { delay: value("uniform(1,9)"), ..Setting::new(Topology::Ring, 3) },
    );
    let rounds: u64 = (0..4000).map(|seed| run(&variant, &setting, seed).own[0]).sum();
    assert!((rounds as f64 / 4000.0 - 7.0 / 3.0).abs() < 0.1);
}

#[test]
fn franklin_meets_its_bound_on_bit_reversal() {
    let setting = Setting { uids: value("bit-reversal"), ..Setting::new(Topology::TwoWayRing, 64) };
    assert_eq!(run(&algorithm("franklin"), &setting, 0).election_messages, 2 * 64 * 6 + 2 * 64);
}
