//! The measures that a formula can speak of.

use crate::trial::TrialResult;

/// A column of `runs.csv` that a [`Formula`](crate::Formula) judges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// Messages sent with `send`.
    ElectionMessages,
    /// Messages sent with `announce`.
    AnnouncementMessages,
    /// Both together.
    Messages,
    /// The tick at which the last node decided.
    Time,
    /// Rounds run.
    Rounds,
    /// The algorithm's own measure of this name, without its `x_`.
    Own(&'static str),
    /// For a standing algorithm, the tick at which the first leader won.
    TimeToLeader,
    /// That leader's term.
    FirstTerm,
    /// 1 if that term is later than the first, and otherwise 0. Its mean is the chance of a split vote.
    SplitVote,
    /// The elections won.
    Elections,
    /// The highest term.
    Terms,
    /// The ticks after the first leader won that had no working leader.
    Downtime,
}

impl Measure {
    /// Its value in a trial of an algorithm that elects once, and whose own measures are `own_columns`.
    #[doc(hidden)]
    pub fn of_election(self, trial: &TrialResult, own_columns: &[String]) -> Option<u64> {
        match self {
            Self::ElectionMessages => Some(trial.election_messages),
            Self::AnnouncementMessages => Some(trial.announcement_messages),
            Self::Messages => Some(trial.election_messages.saturating_add(trial.announcement_messages)),
            Self::Time => trial.time,
            Self::Rounds => trial.rounds.map(u64::from),
            Self::Own(name) => {
                let place = own_columns.iter().position(|column| column.strip_prefix("x_") == Some(name))?;
                trial.own.get(place).copied()
            }
            Self::TimeToLeader
            | Self::FirstTerm
            | Self::SplitVote
            | Self::Elections
            | Self::Terms
            | Self::Downtime => None,
        }
    }

    /// The column's name.
    pub fn column(self) -> String {
        match self {
            Self::ElectionMessages => "election_messages".into(),
            Self::AnnouncementMessages => "announcement_messages".into(),
            Self::Messages => "messages".into(),
            Self::Time => "time".into(),
            Self::Rounds => "rounds".into(),
            Self::TimeToLeader => "time_to_leader".into(),
            Self::FirstTerm => "first_term".into(),
            Self::SplitVote => "split_vote".into(),
            Self::Elections => "elections".into(),
            Self::Terms => "terms".into(),
            Self::Downtime => "downtime".into(),
            Self::Own(name) => format!("x_{name}"),
        }
    }
}
