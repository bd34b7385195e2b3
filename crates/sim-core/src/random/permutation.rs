//! A random permutation that is computed when asked, and never stored.
//!
//! It is a Feistel network. A number's bits are split in two halves, and in turn each half is
//! scrambled by a hash of the other. Every such step can be undone, so the whole is a permutation.

use super::scramble;

/// Four make a permutation that passes for random on many bits. Few bits need more.
const ROUNDS: u64 = 8;

/// A permutation of the numbers below `size`, chosen by `key`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Permutation {
    key: u64,
    size: u32,
    /// The bits of the low half, and of the high half.
    low_mask: u32,
    high_mask: u32,
}

impl Permutation {
    /// The permutation that `seed` gives to `owner`. Those of different owners are unrelated.
    pub fn new(seed: u64, owner: u32, size: u32) -> Self {
        let bits = size.next_power_of_two().ilog2();
        let low_mask = (1 << (bits / 2)) - 1;
        let high_mask = ((1 << bits) - 1) ^ low_mask;
        Self { key: scramble(seed ^ scramble(owner.into())), size, low_mask, high_mask }
    }

    /// Where `number` goes.
    pub fn apply(&self, number: u32) -> u32 {
        self.until_below_size(number, |x| (0..ROUNDS).fold(x, |x, round| self.round(x, round)))
    }

    /// What goes to `number`.
    pub fn undo(&self, number: u32) -> u32 {
        self.until_below_size(number, |x| (0..ROUNDS).rev().fold(x, |x, round| self.round(x, round)))
    }

    /// The rounds permute all numbers of so many bits. Repeating them until the result is below the
    /// size again permutes just those below it, in under two steps on average.
    fn until_below_size(&self, number: u32, step: impl Fn(u32) -> u32) -> u32 {
        debug_assert!(number < self.size, "only such numbers are permuted");
        let mut result = step(number);
        while result >= self.size {
            result = step(result);
        }
        result
    }

    /// One round, which is its own inverse.
    fn round(&self, number: u32, round: u64) -> u32 {
        let changed = if round.is_multiple_of(2) { self.low_mask } else { self.high_mask };
        let kept = number & !changed;
        let noise = scramble(self.key ^ (round << 32) ^ u64::from(kept));
        number ^ (noise as u32 & changed)
    }
}
