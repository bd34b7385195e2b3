//! How uids are placed on the nodes.

use std::fmt;
use std::sync::Arc;

use ringleader_sim_core::internal::{Call, Form, Purpose, Spelled, Stream, integer};
use ringleader_sim_core::{Invalid, Uid};

use super::lists;

/// The values of the `uids` key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uids {
    /// A uniform permutation of 1..n.
    Random,
    /// Node i has uid i + 1.
    Ascending,
    /// Node i has uid n − i.
    Descending,
    /// Nodes are ranked by their indices with the bits reversed.
    BitReversal,
    /// These, by node.
    List(Arc<[Uid]>),
    /// Distinct uids from 1 up to this one, each set and order being equally likely.
    RandomUpTo(u32),
}

impl Uids {
    /// Whether each trial draws its own.
    pub fn is_random(&self) -> bool {
        matches!(self, Self::Random | Self::RandomUpTo(_))
    }

    /// How many uids a node among `n` might have had.
    pub(crate) fn possible(&self, n: u32) -> u64 {
        match self {
            Self::Random | Self::Ascending | Self::Descending | Self::BitReversal => n.into(),
            Self::RandomUpTo(largest) => (*largest).into(),
            Self::List(uids) => {
                let largest = uids.iter().map(|uid| uid.get()).fold(0, u32::max);
                u64::from(largest) + u64::from(uids.contains(&Uid::new(0)))
            }
        }
    }

    /// Replaces `uids` by those of `n` nodes.
    pub(crate) fn draw(&self, n: u32, seed: u64, uids: &mut Vec<Uid>) {
        uids.clear();
        uids.extend((1..n + 1).map(Uid::new));
        match self {
            Self::Random => Stream::new(seed, Purpose::Uids).shuffle(uids),
            Self::Ascending => {}
            Self::Descending => uids.reverse(),
            Self::BitReversal => {
                let bits = n.next_power_of_two().ilog2();
                let reversed = (0..1u32 << bits).map(|i| i.reverse_bits().unbounded_shr(32 - bits));
                for (node, rank) in reversed.filter(|&node| node < n).zip(1..) {
                    uids[node as usize] = Uid::new(rank);
                }
            }
            Self::List(list) => uids.copy_from_slice(list),
            Self::RandomUpTo(largest) => {
                let mut stream = Stream::new(seed, Purpose::Uids);
                for (uid, number) in uids.iter_mut().zip(stream.distinct_below(*largest, n)) {
                    *uid = Uid::new(number + 1);
                }
            }
        }
    }
}

impl Spelled for Uids {
    const FORMS: &'static [Form] = &[
        ("random", "a permutation of 1..n"),
        ("random(M)", "distinct random uids from 1..M, for M from n to 2^32 - 1"),
        ("ascending", "node i has uid i+1"),
        ("descending", "node i has uid n-i"),
        ("bit-reversal", "ranked by index with the bits reversed"),
        ("list(...)", "these uids, by node; fixes n"),
    ];

    fn parse(text: &str) -> Result<Self, Invalid> {
        let call = Call::of::<Self>(text)?;
        Ok(match call.name {
            "random" => match call.arguments.first() {
                Some(largest) => {
                    let invalid = |_| {
                        Invalid::new(format!("M must be a whole number below 2^32, so at most {}", u32::MAX))
                    };
                    Self::RandomUpTo(integer(largest).map_err(invalid)?)
                }
                None => Self::Random,
            },
            "ascending" => Self::Ascending,
            "descending" => Self::Descending,
            "bit-reversal" => Self::BitReversal,
            "list" => Self::List(lists::read(&call, "uid", Uid::new)?.into()),
            _ => call.has_no_arm(),
        })
    }
}

impl fmt::Display for Uids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::RandomUpTo(largest) => write!(f, "random({largest})"),
            Self::Ascending => f.write_str("ascending"),
            Self::Descending => f.write_str("descending"),
            Self::BitReversal => f.write_str("bit-reversal"),
            Self::List(uids) => lists::write(f, "list", uids),
        }
    }
}
