//! The two budgets of a run: events in all, and events pending.

use crate::report::{Abort, abort};
use crate::scenario::Scenario;

#[derive(Debug, Default)]
pub(super) struct Budget {
    spent: u64,
    /// What both budgets allowed when last compared, which keeps `spend` to one comparison.
    ceiling: u64,
    limit: u64,
    /// The events that may be pending, plus those handled so far.
    allowance: u64,
}

impl Budget {
    /// So many may be pending that any sound protocol has room, and so few that one which
    /// multiplies its messages stops before memory does.
    pub fn of(scenario: &Scenario<'_>) -> Self {
        let size = u64::from(scenario.network.nodes()) + u64::from(scenario.network.links());
        let allowance = (1 << 22) + 16 * size;
        Self {
            spent: 0,
            ceiling: allowance.min(scenario.event_limit),
            limit: scenario.event_limit,
            allowance,
        }
    }

    #[inline(always)]
    pub fn spend(&mut self) {
        if self.spent >= self.ceiling {
            self.raise_ceiling();
        }
        self.spent += 1;
    }

    #[cold]
    fn raise_ceiling(&mut self) {
        self.ceiling = self.allowance.min(self.limit);
        if self.spent >= self.ceiling {
            abort(Abort::EventLimit);
        }
    }

    #[inline(always)]
    pub fn handled(&mut self, events: u64) {
        self.allowance += events;
    }

    #[inline(always)]
    pub fn spent(&self) -> u64 {
        self.spent
    }
}
