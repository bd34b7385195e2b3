use std::sync::Arc;

use ringleader_algorithms::internal::{Arrangement, Layout, Outcome, Setting, Start};
use ringleader_sim_core::{Network, Topology};

use crate::figures::*;
use crate::{algorithm, distribution, moment, run, value};

#[test]
fn chang_roberts_runs_match_the_independent_model() {
    for &(uids, initiators, gap, endings) in CHANG_ROBERTS_RUNS {
        let (uid_rule, initiator_rule) =
            Arrangement { uids: uids.to_vec(), initiators: initiators.to_vec(), ..Arrangement::default() }
                .rules();
        let setting = Setting {
            k: initiators.len() as u32,
            uids: uid_rule,
            initiators: initiator_rule.unwrap(),
            start: Start::Staggered(gap),
            ..Setting::new(Topology::Ring, uids.len() as u32)
        };
        for (name, ending) in
            ["chang-roberts", "chang-roberts-relay", "chang-roberts-timed"].into_iter().zip(endings)
        {
            let trial = run(&algorithm(name), &setting, 0);
            assert_eq!(
                (trial.election_messages, trial.leader.zip(trial.time)),
                ending,
                "{name} on {uids:?}, gap {gap}"
            );
            assert_eq!(trial.outcome, if ending.1.is_some() { Outcome::Elected } else { Outcome::NoLeader });
        }
    }
}

#[test]
fn chang_roberts_distributions_match_the_independent_model() {
    for &(name, n, k, least, cases) in CHANG_ROBERTS_DISTRIBUTIONS {
        let expected = (least..).zip(cases.iter().copied()).filter(|entry| entry.1 > 0).collect();
        assert_eq!(
            distribution(&algorithm(name), &Setting { k, ..Setting::new(Topology::Ring, n) }),
            expected,
            "{name} {n} {k}"
        );
    }
}

#[test]
fn floodmax_runs_match_the_independent_model_under_any_delay() {
    for &(edges, uids, rounds, messages) in FLOODMAX_RUNS {
        let n = uids.len() as u32;
        for delay in ["constant(1)", "exponential(20)"] {
            let setting = Setting {
                layout: Layout::Given(Arc::new(Network::from_edges(n, edges, &[], false))),
                uids: Arrangement { uids: uids.to_vec(), ..Arrangement::default() }.rules().0,
                delay: value(delay),
                ..Setting::new(Topology::Path, n)
            };
            for (name, messages) in ["floodmax", "floodmax-on-change", "floodmax-no-echo", "floodmax-opt"]
                .into_iter()
                .zip(messages)
            {
                let trial = run(&algorithm(name), &setting, 1);
                assert_eq!(
                    (trial.outcome, trial.election_messages, trial.rounds),
                    (Outcome::Elected, messages, Some(rounds))
                );
            }
        }
    }
}

#[test]
fn ring_algorithms_match_the_independent_model() {
    for (name, costs) in RING_COSTS {
        for (n, &(least, most, mean)) in (3..).zip(costs) {
            let cases = distribution(&algorithm(name), &Setting::new(Topology::TwoWayRing, n));
            assert_eq!(
                (cases.keys().min(), cases.keys().max()),
                (Some(&least), Some(&most)),
                "{name} at {n}"
            );
            assert_eq!(moment(&cases, 1).to_string(), mean, "{name} at {n}");
        }
    }
}
