//! Theory that several ring algorithms share.

use ringleader_sim_core::Uid;

use crate::{Formula, Measure};

/// The announcement makes one lap.
pub(super) fn announcement_lap() -> Formula {
    Formula::exactly(Measure::AnnouncementMessages, "n", |case| Some(case.n()))
}

/// R: how often "keep only the local maxima" must be applied to leave one uid.
pub(super) fn reductions(uids: &[Uid]) -> u64 {
    let (mut ring, mut count) = (uids.to_vec(), 0);
    while ring.len() > 1 {
        let at = |i: usize| ring[i % ring.len()];
        ring = (1..=ring.len()).filter(|&i| at(i) > at(i - 1) && at(i) > at(i + 1)).map(at).collect();
        count += 1;
    }
    count
}
