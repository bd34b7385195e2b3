//! Tells why a trial was ended early: which budget ran out, or what was wrong with a port.

use ringleader_algorithms::internal::Outcome;
use ringleader_sim_core::Topology;

use crate::analysis::FailedTrial;
use crate::plan::Cell;
use crate::trial::trace;

/// Names the budget that ran out, and the key that raises it.
pub fn spent_budget(cell: &Cell, hit_pending_limit: bool) -> String {
    if !hit_pending_limit {
        let in_rounds = cell.variant.definition.in_rounds;
        let hint = if in_rounds { " Rounds go on until every node has called `halt`." } else { "" };
        return format!(
            "It ran out of its budget of {} events; `event_limit` raises that.{hint}",
            cell.setting.event_limit
        );
    }
    let amount = cell.setting.pending_limit.map(|limit| format!("{limit} ")).unwrap_or_default();
    format!("It ran out of its budget of {amount}pending events; `pending_limit` raises that.")
}

/// The same for a failed row, if it ended as `event-limit`.
pub fn spent_budget_of_row(cell: &Cell, failure: &FailedTrial) -> Option<String> {
    if failure.outcome != Outcome::EventLimit {
        return None;
    }
    // A row does not say which budget ran out. If its messages and starts alone reach the event limit,
    // it was that one. Otherwise the trial must be run again, because a row counts no timers.
    let setting = &cell.setting;
    if failure.sent.saturating_add(setting.k.into()) >= setting.event_limit {
        return Some(spent_budget(cell, false));
    }
    let (_, notes, _) = trace::run(cell, failure.seed, failure.found.as_ref(), None);
    Some(spent_budget(cell, notes.hit_pending_limit))
}

/// What ends a trial of `cell` as `bad-port`.
pub fn bad_port(cell: &Cell) -> String {
    let mut text = if cell.variant.definition.in_rounds {
        "A node sent twice on one port in a round, or on a port that it lacks. A port takes one message a round, so put all that it is to carry into one."
    } else {
        "A node sent on a port that it lacks."
    }
    .to_owned();
    text += " Each node numbers its own ports from 0.";
    if cell.setting.layout.topology() == Some(Topology::Ring) {
        text += " A `ring` is one-way, with only the port NEXT; a `two-way-ring` adds PREVIOUS.";
    }
    text
}
