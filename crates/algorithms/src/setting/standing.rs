//! What a standing algorithm runs under: its times, its faults, and how long it goes on.

use ringleader_sim_core::{Delay, Tick};

use super::script::{Action, FaultScript};

/// The part of a setting that only a standing algorithm has.
#[derive(Clone, Debug)]
pub struct Standing {
    /// Ticks between heartbeats.
    pub heartbeat_period: Tick,
    /// What election timeouts are drawn from.
    pub election_timeout: Delay,
    /// Its nodes are named by index or by role.
    pub script: FaultScript,
    /// The tick at which a trial ends, if that is fixed.
    pub duration: Option<Tick>,
}

impl Default for Standing {
    fn default() -> Self {
        Self {
            heartbeat_period: 50,
            election_timeout: Self::timeouts_from(150),
            script: FaultScript::default(),
            duration: None,
        }
    }
}

impl Standing {
    /// A trial without a duration gives up so many longest timeouts after its last fault.
    pub const PATIENCE: u64 = 100;

    /// What the number T stands for as an election timeout: `uniform(T,2T−1)`.
    pub fn timeouts_from(shortest: Tick) -> Delay {
        Delay::Uniform(shortest, shortest.saturating_mul(2) - 1)
    }

    /// The longest election timeout, or a high quantile if there is no longest.
    pub fn longest_timeout(&self) -> Tick {
        self.election_timeout.bound().unwrap_or_else(|| self.election_timeout.quantile())
    }

    /// More periods than a trial has, counting in the shortest one at which its nodes do anything.
    pub(super) fn most_beats(&self, last_start: f64) -> f64 {
        // Actions may wait for a first leader, and a hunt adds actions of its own.
        let waits = 3.0 * Self::PATIENCE as f64 * self.longest_timeout() as f64;
        let open_ended = last_start + self.script.last_tick() as f64 + waits;
        let mut period = self.heartbeat_period.min(self.election_timeout.least()) as f64;
        for (_, action) in self.script.actions() {
            if let Action::Churn { up, down } = action {
                period = period.min((up + down).max(1.0));
            }
        }
        (self.duration.map_or(open_ended, |duration| duration as f64) / period).ceil()
            + self.script.actions().len() as f64
    }
}
