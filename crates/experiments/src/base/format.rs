//! The versions of the result format.

/// The rules that a result folder was made under. A folder keeps its own for good, so that its rows
/// reproduce in every later release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    /// It has its own grammar of expressions, and a fixed budget of pending events.
    Version1,
    /// It may have keys, columns and tables beyond those of version 1.
    Version2,
    /// It records recovery, endless runs, and the formulas of exhaustive cells on every case.
    Version3,
}

impl Format {
    /// The format of new results.
    pub const CURRENT: Self = Self::Version3;

    /// The number that a manifest gives as `format_version`.
    pub fn number(self) -> u32 {
        match self {
            Self::Version1 => 1,
            Self::Version2 => 2,
            Self::Version3 => 3,
        }
    }

    /// The format with this number, if this release knows one.
    pub fn numbered(number: u32) -> Option<Self> {
        [Self::Version1, Self::Version2, Self::Version3].into_iter().find(|format| format.number() == number)
    }
}
