//! A radix heap over blocks of ticks, for events beyond the wheel.
//!
//! An event lies at the level of the highest base-64 digit in which its block differs from the
//! cursor. So the events of one tick share a bucket, in the order of their scheduling.

use std::mem;

use crate::ids::Tick;

const DIGIT: u32 = 6;
const LEVELS: usize = 11;
/// A bucket keeps its storage up to this many events.
const KEPT: usize = 4096;

#[derive(Debug)]
pub(super) struct Radix<E> {
    /// log₂ of the ticks in a block.
    shift: u32,
    /// No event is earlier than this tick.
    cursor: Tick,
    /// A bit for each level that has an event.
    levels: u32,
    /// For each level, a bit for each bucket that has an event.
    full: [u64; LEVELS],
    buckets: Vec<Vec<(Tick, E)>>,
}

impl<E> Radix<E> {
    pub(super) fn new(shift: u32) -> Self {
        let buckets = (0..LEVELS * 64).map(|_| Vec::new()).collect();
        Self { shift, cursor: 0, levels: 0, full: [0; LEVELS], buckets }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.levels == 0
    }

    /// Returns an empty heap to tick 0.
    pub(super) fn rewind(&mut self) {
        self.cursor = 0;
    }

    /// Inlined, so that the caller need not build the event in memory, and read it back at the
    /// price of a stalled load.
    #[inline(always)]
    pub(super) fn push(&mut self, at: Tick, event: E) {
        self.bucket(at).push((at, event));
    }

    #[inline]
    fn bucket(&mut self, at: Tick) -> &mut Vec<(Tick, E)> {
        let level = ((at ^ self.cursor) >> self.shift | 1).ilog2() / DIGIT;
        let digit = (at >> (self.shift + level * DIGIT)) as usize % 64;
        self.levels |= 1 << level;
        self.full[level as usize] |= 1 << digit;
        &mut self.buckets[level as usize * 64 + digit]
    }

    /// The level and digit of the earliest bucket.
    #[inline]
    fn first(&self) -> Option<(usize, usize)> {
        let level = self.levels.trailing_zeros() as usize;
        Some((level, self.full.get(level)?.trailing_zeros() as usize))
    }

    /// The tick of the earliest event.
    #[inline]
    pub(super) fn earliest(&self) -> Option<Tick> {
        let (level, digit) = self.first()?;
        self.buckets[level * 64 + digit].iter().map(|&(at, _)| at).min()
    }

    /// Hands over every event up to `last`, which ends a block.
    #[inline(never)]
    pub(super) fn drain_until(&mut self, last: Tick, mut take: impl FnMut(Tick, E)) {
        while let Some((level, digit)) = self.first() {
            let index = level * 64 + digit;
            let low_bits = self.shift + level as u32 * DIGIT;
            let start = self.buckets[index][0].0 >> low_bits << low_bits;
            if start > last {
                return;
            }
            self.cursor = start;
            self.full[level] &= !(1 << digit);
            self.levels &= !(u32::from(self.full[level] == 0) << level);
            let mut events = mem::take(&mut self.buckets[index]);
            for (at, event) in events.drain(..) {
                if at <= last { take(at, event) } else { self.push(at, event) }
            }
            if events.capacity() <= KEPT {
                self.buckets[index] = events;
            }
        }
    }
}
