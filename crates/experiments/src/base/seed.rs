//! Seeds and fingerprints, and the rule that gives each trial its seed.

use std::fmt;
use std::str::FromStr;

use ringleader_sim_core::Invalid;
use ringleader_sim_core::internal::scramble;

/// 64 bits, written as `x` and 16 hexadecimal digits so that spreadsheets and R keep them whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hex(pub u64);

impl Hex {
    /// The same text as `to_string` gives, without allocating.
    pub fn bytes(self) -> [u8; 17] {
        const DIGITS: &[u8; 16] = b"0123456789abcdef";
        let mut text = [b'x'; 17];
        for (index, digit) in text[1..].iter_mut().enumerate() {
            let shift = 60 - 4 * index;
            *digit = DIGITS[(self.0 >> shift) as usize % 16];
        }
        text
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "x{:016x}", self.0)
    }
}

impl FromStr for Hex {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        let digits = ["x", "X", "0x"].into_iter().find_map(|prefix| text.strip_prefix(prefix));
        let number = match digits {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => text.parse(),
        };
        number.map(Self).map_err(|_| {
            Invalid::new("write a whole number below 2^64, or `x` and up to 16 hexadecimal digits")
        })
    }
}

/// One step of SplitMix64.
fn mix(x: u64) -> u64 {
    scramble(x.wrapping_add(0x9e37_79b9_7f4a_7c15))
}

/// The seed of a trial. It depends on nothing else, so editing a grid changes no other row, and
/// compared algorithms meet the same graph, uids and initiators.
pub fn trial_seed(experiment_seed: u64, n: u32, k: u32, repetition: u64) -> u64 {
    let mut seed = mix(experiment_seed);
    for part in [u64::from(n), u64::from(k), repetition] {
        seed = mix(seed ^ part);
    }
    seed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mixer_is_splitmix64() {
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn both_spellings_of_a_seed_are_read() {
        assert_eq!(["255", "xff", "x00000000000000FF"].map(|text| text.parse()), [const { Ok(Hex(255)) }; 3]);
        assert_eq!(Hex(0xabc).bytes(), Hex(0xabc).to_string().as_bytes());
    }
}
