//! The state of the links: their delays, their order and their losses.

use crate::delay::{Delay, DelayPer, Order};
use crate::ids::Tick;
use crate::random::{Purpose, Stream};
use crate::report::after;
use crate::scenario::Scenario;

/// Delays are drawn ahead in blocks. They have a stream to themselves, so this changes no result.
const BLOCK: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Timing {
    /// Each message draws a delay and waits for the one before.
    Fifo,
    /// Each message draws a delay.
    Unordered,
    /// Each link has one delay.
    PerLink,
}

#[derive(Debug)]
pub(crate) struct Links {
    timing: Timing,
    delay: Delay,
    /// Per link, its last arrival or its one delay, as `timing` needs.
    ticks: Vec<Tick>,
    drawn: [Tick; BLOCK],
    used: usize,
    stream: Stream,
}

impl Default for Links {
    fn default() -> Self {
        Self {
            timing: Timing::Unordered,
            delay: Delay::Constant(1),
            ticks: Vec::new(),
            drawn: [0; BLOCK],
            used: BLOCK,
            stream: Stream::new(0, Purpose::Delays),
        }
    }
}

impl Links {
    pub(crate) fn reset(&mut self, scenario: &Scenario<'_>) {
        (self.delay, self.used) = (scenario.delay, BLOCK);
        self.stream = Stream::new(scenario.seed, Purpose::Delays);
        self.timing = match (scenario.delay_per, scenario.order) {
            _ if self.delay.constant().is_some() => Timing::Unordered,
            _ if self.delay == Delay::Weight => Timing::PerLink,
            (DelayPer::Link, _) => Timing::PerLink,
            (DelayPer::Message, Order::Fifo) => Timing::Fifo,
            (DelayPer::Message, Order::Any) => Timing::Unordered,
        };
        self.ticks.clear();
        if self.timing != Timing::Unordered {
            self.ticks.resize(scenario.network.links() as usize, 0);
        }
        if self.delay == Delay::Weight && !scenario.network.weights().is_empty() {
            self.ticks.copy_from_slice(scenario.network.weights());
        } else if self.timing == Timing::PerLink {
            self.delay.fill(&mut self.stream, &mut self.ticks);
        }
    }

    /// When a message sent on `link` at `now` arrives.
    #[inline(always)]
    pub(crate) fn arrival(&mut self, now: Tick, link: u32) -> Tick {
        if self.timing == Timing::PerLink {
            return after(now, self.ticks[link as usize]);
        }
        if self.used >= BLOCK {
            self.draw();
        }
        let mut at = after(now, self.drawn[self.used % BLOCK]);
        self.used += 1;
        if let Some(last) = self.ticks.get_mut(link as usize) {
            at = at.max(*last);
            *last = at;
        }
        at
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, link: usize) {
        prefetch_index::prefetch_index(&self.ticks, link);
    }

    #[inline(never)]
    fn draw(&mut self) {
        self.delay.fill(&mut self.stream, &mut self.drawn);
        self.used = 0;
    }
}

/// Decides which messages are lost.
#[derive(Debug)]
pub(crate) struct Loss {
    chance: f64,
    stream: Stream,
}

impl Loss {
    pub(crate) fn of(scenario: &Scenario<'_>) -> Option<Self> {
        (scenario.loss > 0.0)
            .then(|| Self { chance: scenario.loss, stream: Stream::new(scenario.seed, Purpose::Loss) })
    }

    pub(crate) fn strikes(&mut self) -> bool {
        self.stream.unit() <= self.chance
    }
}
