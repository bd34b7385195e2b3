//! Puts what a standing algorithm's observer is told into words.

use ringleader_algorithms::Status;
use ringleader_algorithms::internal::News;
use ringleader_sim_core::Uid;

use super::step::StepKind;
use crate::base::text::counted;

/// The steps that `news` of the node with this `uid` makes: each with its words and the node's new status.
pub(super) fn steps(news: &News, uid: Uid) -> Vec<(StepKind, String, Option<Status>)> {
    match *news {
        News::Status(before, after) => {
            changes(before, after, uid).into_iter().map(|(kind, words)| (kind, words, Some(after))).collect()
        }
        News::Restart(status) => {
            vec![(StepKind::Restart, format!("restarts{}", in_term(status)), Some(status))]
        }
        News::Timer(..) => Vec::new(),
        News::Fault(ref action, _) => vec![(StepKind::Fault, format!("the script does {action}"), None)],
        News::Outage => vec![(StepKind::Outage, "an outage begins: there is no working leader".into(), None)],
        News::Recovery(ticks) => {
            let words = format!("is a working leader, which ends an outage of {}", counted(ticks, "tick"));
            vec![(StepKind::Recovery, words, None)]
        }
    }
}

fn in_term(status: Status) -> String {
    status.term().map(|term| format!(" in term {term}")).unwrap_or_default()
}

fn changes(before: Status, after: Status, uid: Uid) -> Vec<(StepKind, String)> {
    let mut changes = Vec::new();
    let is_new_term = after.term() != before.term();
    if before.leader() == Some(uid) && after.leader() != Some(uid) {
        changes.push((StepKind::Follow, "steps down".to_owned()));
    }
    if let Some(term) = after.term().filter(|_| is_new_term) {
        changes.push((StepKind::Term, format!("enters term {term}")));
    }
    if let Some(vote) = after.vote().filter(|_| is_new_term || after.vote() != before.vote()) {
        let candidate = if vote == uid { "itself".to_owned() } else { format!("uid {vote}") };
        changes.push((StepKind::Vote, format!("votes for {candidate}{}", in_term(after))));
    }
    if is_new_term || after.leader() != before.leader() {
        match after.leader() {
            Some(leader) if leader == uid => {
                changes.push((StepKind::Lead, format!("leads{}", in_term(after))))
            }
            Some(leader) => {
                changes.push((StepKind::Follow, format!("follows uid {leader}{}", in_term(after))))
            }
            None if changes.is_empty() => {
                changes.push((StepKind::Follow, "no longer knows a leader".to_owned()))
            }
            None => {}
        }
    }
    changes
}
