//! What the rest of a run can come to, seen from one state.

use super::rules::Transition;

/// More than any count.
pub const UNBOUNDED: u64 = u64::MAX;

/// Extremes over all the ways from a state to the end of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outlook {
    /// The fewest election messages. Unbounded if no way leads to an end.
    pub least: u64,
    pub most: u64,
    /// The most messages and timers of any kind.
    pub longest: u64,
    /// The fewest and the most announcements. The most is `u32::MAX` if they are not known.
    pub announcements: (u32, u32),
}

impl Outlook {
    /// That of a state in which the run has ended.
    pub const END: Self = Self { least: 0, most: 0, longest: 0, announcements: (0, 0) };
    /// That of a state from which no way is known yet.
    pub const NO_WAY: Self = Self { least: UNBOUNDED, most: 0, longest: 0, announcements: (u32::MAX, 0) };

    /// The outlook just before `transition`, if this is the one after it.
    #[inline(always)]
    pub fn before(self, transition: &Transition) -> Self {
        Self {
            least: self.least.saturating_add(transition.cost.into()),
            most: self.most.saturating_add(transition.cost.into()),
            longest: self.longest.saturating_add(transition.caused.len() as u64),
            announcements: (
                self.announcements.0.saturating_add(transition.announcements),
                self.announcements.1.saturating_add(transition.announcements),
            ),
        }
    }

    /// Allows for the ways of `other` too.
    #[inline(always)]
    pub fn widen(&mut self, other: Self) {
        self.least = self.least.min(other.least);
        self.most = self.most.max(other.most);
        self.longest = self.longest.max(other.longest);
        self.announcements.0 = self.announcements.0.min(other.announcements.0);
        self.announcements.1 = self.announcements.1.max(other.announcements.1);
    }
}
