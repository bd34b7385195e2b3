//! The event queue: events leave in order of (tick, order of scheduling), a tick at a time.
//!
//! Three stores share the work, and all the events of one tick are always in the same one:
//!
//! - the *front* takes the first tick scheduled into an empty queue, so a constant delay or a
//!   lone token never pays for a search;
//! - the [`Wheel`] has a slot for each tick before the horizon;
//! - the [`Radix`] heap holds the rest, however far off.

mod radix;
mod wheel;

use std::mem;

use crate::ids::Tick;
use radix::Radix;
use wheel::{SLOTS, Wheel};

/// The horizon moves in steps of half the wheel, so a delay below this never leaves the wheel.
const BLOCK: Tick = SLOTS as Tick / 2;

/// The front is empty, and the rest of the queue is not; or all of it is.
const UNUSED: Tick = 0;
const VACANT: Tick = Tick::MAX;

/// Pending events. Each must be scheduled after the last tick that was popped, after 0 and
/// before `Tick::MAX`.
#[derive(Debug)]
pub struct Queue<E> {
    /// The tick that the front holds, or [`UNUSED`], or [`VACANT`].
    front_tick: Tick,
    front_first: Option<E>,
    front_rest: Vec<E>,
    now: Tick,
    /// The last tick that belongs to the wheel.
    horizon: Tick,
    wheel: Wheel<E>,
    far: Radix<E>,
}

impl<E> Default for Queue<E> {
    fn default() -> Self {
        Self {
            front_tick: VACANT,
            front_first: None,
            front_rest: Vec::new(),
            now: 0,
            horizon: horizon(0),
            wheel: Wheel::default(),
            far: Radix::new(BLOCK.ilog2()),
        }
    }
}

#[inline]
fn horizon(now: Tick) -> Tick {
    (now | (BLOCK - 1)).saturating_add(BLOCK)
}

impl<E> Queue<E> {
    /// Empties the queue and returns to tick 0, keeping its storage.
    pub fn reset(&mut self) {
        let mut rest = Vec::new();
        while self.pop(&mut rest).is_some() {
            rest.clear();
        }
        (self.now, self.horizon) = (0, horizon(0));
        self.far.rewind();
    }

    /// Schedules `event` for tick `at`.
    #[inline(always)]
    pub fn push(&mut self, at: Tick, event: E) {
        debug_assert!(at > self.now);
        if at == self.front_tick {
            self.front_rest.push(event);
        } else if self.front_tick == VACANT {
            self.front_tick = at;
            self.front_first = Some(event);
        } else {
            self.store(at, event);
        }
    }

    #[inline(always)]
    fn store(&mut self, at: Tick, event: E) {
        if at <= self.horizon {
            self.wheel.push(at, event);
        } else {
            self.far.push(at, event);
        }
    }

    /// Takes the earliest tick and its first event. Its other events go to `rest`, which must be
    /// empty.
    #[inline(always)]
    pub fn pop(&mut self, rest: &mut Vec<E>) -> Option<(Tick, E)> {
        if self.front_tick != UNUSED {
            if self.wheel.is_empty() && self.far.is_empty() {
                let first = self.front_first.take()?;
                self.now = mem::replace(&mut self.front_tick, VACANT);
                self.horizon = horizon(self.now);
                if !self.front_rest.is_empty() {
                    mem::swap(rest, &mut self.front_rest);
                }
                return Some((self.now, first));
            }
            self.spill_front();
        }
        if self.wheel.is_empty() {
            self.now = self.far.earliest()?;
            self.move_horizon();
        }
        let (tick, first) = self.wheel.pop(self.now, rest)?;
        self.now = tick;
        if tick > self.horizon - BLOCK {
            self.move_horizon();
        }
        if self.wheel.is_empty() && self.far.is_empty() {
            self.front_tick = VACANT;
        }
        Some((tick, first))
    }

    #[inline(never)]
    fn spill_front(&mut self) {
        let at = mem::replace(&mut self.front_tick, UNUSED);
        let mut rest = mem::take(&mut self.front_rest);
        for event in self.front_first.take().into_iter().chain(rest.drain(..)) {
            self.store(at, event);
        }
        self.front_rest = rest;
    }

    #[inline]
    fn move_horizon(&mut self) {
        self.horizon = horizon(self.now);
        if !self.far.is_empty() {
            self.far.drain_until(self.horizon, |at, event| self.wheel.push(at, event));
        }
    }
}
