//! The measures that a formula can speak of.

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
}

impl Measure {
    /// The column's name.
    pub fn column(self) -> String {
        match self {
            Self::ElectionMessages => "election_messages".into(),
            Self::AnnouncementMessages => "announcement_messages".into(),
            Self::Messages => "messages".into(),
            Self::Time => "time".into(),
            Self::Rounds => "rounds".into(),
            Self::Own(name) => format!("x_{name}"),
        }
    }
}
