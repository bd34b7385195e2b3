//! A timing wheel with one slot a tick, and a two-level bitmap to find the next full slot.

use std::mem;

use crate::ids::Tick;

pub(super) const SLOTS: usize = 64 * 64;

/// A slot's first event lies inline, so a sparse wheel touches no other storage.
#[derive(Debug)]
pub(super) struct Wheel<E> {
    first: Box<[Option<E>; SLOTS]>,
    rest: Box<[Vec<E>; SLOTS]>,
    /// A bit for each slot that has an event.
    full: [u64; 64],
    /// A bit for each slot that has several.
    crowded: [u64; 64],
    /// A bit for each word of `full` that is not zero.
    summary: u64,
    /// Emptied buffers. Were each slot to keep its own, all would grow to the busiest tick's size.
    spare: Vec<Vec<E>>,
}

fn slots<T: Default>() -> Box<[T; SLOTS]> {
    let slots: Box<[T]> = (0..SLOTS).map(|_| T::default()).collect();
    slots.try_into().unwrap_or_else(|_| unreachable!("the length is SLOTS"))
}

impl<E> Default for Wheel<E> {
    fn default() -> Self {
        Self { first: slots(), rest: slots(), full: [0; 64], crowded: [0; 64], summary: 0, spare: Vec::new() }
    }
}

impl<E> Wheel<E> {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.summary == 0
    }

    #[inline(always)]
    pub(super) fn push(&mut self, at: Tick, event: E) {
        let slot = at as usize % SLOTS;
        let (word, bit) = (slot / 64, 1 << (slot % 64));
        if self.full[word] & bit == 0 {
            self.full[word] |= bit;
            self.summary |= 1 << word;
            self.first[slot] = Some(event);
            return;
        }
        if self.crowded[word] & bit == 0 {
            self.crowded[word] |= bit;
            self.rest[slot] = self.spare.pop().unwrap_or_default();
        }
        self.rest[slot].push(event);
    }

    /// Empties the first full slot at or after `now`.
    #[inline(always)]
    pub(super) fn pop(&mut self, now: Tick, rest: &mut Vec<E>) -> Option<(Tick, E)> {
        // No event is more than a turn ahead of the start of the current word, so the search can
        // begin there and never needs to mask.
        let from = now as usize % SLOTS / 64;
        let word = (from + self.summary.rotate_right(from as u32).trailing_zeros() as usize) % 64;
        let bits = self.full[word];
        let slot = word * 64 + bits.trailing_zeros() as usize % 64;
        let left = bits & bits.wrapping_sub(1);
        self.full[word] = left;
        self.summary &= !(u64::from(left == 0) << word);
        if self.crowded[word] & (bits ^ left) != 0 {
            self.crowded[word] &= left;
            self.hand_over(slot, rest);
        }
        let tick = now + (slot.wrapping_sub(now as usize) % SLOTS) as Tick;
        self.first[slot].take().map(|first| (tick, first))
    }

    #[inline]
    fn hand_over(&mut self, slot: usize, rest: &mut Vec<E>) {
        let mut events = mem::take(&mut self.rest[slot]);
        if events.capacity() > 256 + 8 * events.len() {
            events.shrink_to(2 * events.len());
        }
        let emptied = mem::replace(rest, events);
        if self.spare.len() < SLOTS {
            self.spare.push(emptied);
        }
    }
}
