//! The exact chance that Raft's first term has no winner.

use ringleader_sim_core::Delay;

use crate::{Case, Formula, Measure};

/// The sum has (live nodes) × (timeouts) terms, and is not worked out past so many.
const MOST_TERMS: u64 = 1 << 22;
/// A trial that lasts so many longest timeouts is not cut short before its first leader.
const AMPLE_TIMEOUTS: u64 = 50;

pub(super) fn formula() -> Formula {
    let text = "the chance that over s - floor(n/2) of the s live nodes time out within d ticks of the first, \
                for timeouts uniform(T,T+R-1) and the delay constant(d) with 2d < T";
    Formula::mean(Measure::SplitVote, text, chance)
}

/// The nodes that time out within one delay of the first are the term's candidates. All the others vote
/// for the first of them, so it wins unless there are too few others.
fn chance(case: &Case<'_>) -> Option<f64> {
    let Some(Delay::Uniform(shortest, longest)) = case.election_timeout() else { return None };
    let (n, live, delay) = (case.n(), case.live_nodes(), case.delay().constant()?);
    let timeouts = longest - shortest + 1;
    let is_long_enough = case.duration().is_none_or(|duration| duration / longest >= AMPLE_TIMEOUTS);
    let applies = case.k() == n && case.starts_together() && delay < shortest.div_ceil(2) && live > n / 2;
    if !applies || !is_long_enough || timeouts.saturating_mul(live) > MOST_TERMS {
        return None;
    }
    if n == 1 {
        return Some(0.0);
    }
    let share_to_the = |ticks: u64, power: u64| libm::pow(ticks as f64 / timeouts as f64, power as f64);
    let mut chance_to_win = 0.0;
    let mut choices = 1.0;
    for candidates in 1..=live - n / 2 {
        choices *= (live + 1 - candidates) as f64 / candidates as f64;
        // All candidates time out in a window of d + 1 ticks, and at least one at its very start.
        let in_the_window = share_to_the(delay + 1, candidates) - share_to_the(delay, candidates);
        let ticks_left = 1..timeouts.saturating_sub(delay);
        let others_later: f64 = ticks_left.map(|left| share_to_the(left, live - candidates)).sum();
        chance_to_win += choices * in_the_window * others_later;
    }
    chance_to_win.is_finite().then(|| (1.0 - chance_to_win).clamp(0.0, 1.0))
}
