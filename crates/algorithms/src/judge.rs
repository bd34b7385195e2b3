//! Judges an election from the nodes' decisions alone.

use ringleader_sim_core::{Totals, Uid};

use crate::assumption::Promise;
use crate::decision::Decision;
use crate::trial::Outcome;

/// The outcome of a run without crashes, and its leader.
pub(crate) fn judge(
    totals: &Totals,
    decisions: &[Option<Decision>],
    uids: &[Uid],
    promise: Promise,
) -> (Outcome, Option<Uid>) {
    let (mut leaders, mut leader) = (0, None);
    for (decision, &uid) in decisions.iter().zip(uids) {
        if decision.is_some_and(Decision::is_leader) {
            leaders += 1;
            leader = leader.max(Some(uid));
        }
    }
    let promised = match promise {
        Promise::Largest => uids.iter().copied().max(),
        Promise::LargestStarted => totals.largest_started(),
        Promise::Any => leader,
    };
    let outcome = match totals.abort() {
        Some(abort) => abort.into(),
        None if totals.changed_decision() => Outcome::ChangedDecision,
        None if leaders > 1 => Outcome::SeveralLeaders,
        None if leaders == 0 => Outcome::NoLeader,
        None if leader != promised => Outcome::WrongLeader,
        None if decisions.iter().any(|decision| decision.map(Decision::leader) != leader) => {
            Outcome::Disagreement
        }
        None => Outcome::Elected,
    };
    (outcome, leader)
}
