//! Who starts, and when.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use ringleader_sim_core::internal::{Call, Form, Purpose, Spelled, Stream, integer};
use ringleader_sim_core::{Invalid, NodeId, Tick, Uid};

use super::lists;

/// The values of the `initiators` key: who starts, and in what order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Initiators {
    /// A uniform selection, in uniform order.
    Random,
    /// The largest uids, from the largest down.
    Largest,
    /// The smallest uids, from the smallest up.
    Smallest,
    /// Nodes ⌊i·n/k⌋.
    Spaced,
    /// Nodes 0 to k − 1.
    Adjacent,
    /// These nodes.
    Nodes(Arc<[NodeId]>),
}

impl Initiators {
    /// Whether the choice depends on the uids.
    pub(crate) fn follows_uids(&self) -> bool {
        matches!(self, Self::Largest | Self::Smallest)
    }

    /// Replaces `chosen` by the `k` initiators, in order.
    pub(crate) fn draw(&self, k: u32, uids: &[Uid], seed: u64, chosen: &mut Vec<NodeId>) {
        let n = uids.len() as u32;
        let all_nodes = (0..n).map(NodeId::new);
        chosen.clear();
        match self {
            Self::Random => {
                chosen.extend(all_nodes);
                Stream::new(seed, Purpose::Initiators).shuffle_front(chosen, k as usize);
            }
            Self::Largest => {
                chosen.extend(all_nodes);
                sort_front(chosen, k, |node| Reverse(uids[node.index()]));
            }
            Self::Smallest => {
                chosen.extend(all_nodes);
                sort_front(chosen, k, |node| uids[node.index()]);
            }
            Self::Spaced => {
                let place = |i: u32| u64::from(i) * u64::from(n) / u64::from(k);
                chosen.extend((0..k).map(|i| NodeId::new(place(i) as u32)));
            }
            Self::Adjacent => chosen.extend(all_nodes),
            Self::Nodes(nodes) => chosen.extend_from_slice(nodes),
        }
        chosen.truncate(k as usize);
    }
}

/// Puts the `k` nodes with the least keys at the front, in order.
fn sort_front<K: Ord>(nodes: &mut [NodeId], k: u32, key: impl Fn(&NodeId) -> K) {
    let (before_kth, _, _) = nodes.select_nth_unstable_by_key(k as usize - 1, &key);
    before_kth.sort_unstable_by_key(&key);
}

impl Spelled for Initiators {
    const FORMS: &'static [Form] = &[
        ("random", "any k nodes, in any order"),
        ("largest", "the k largest uids, from the largest"),
        ("smallest", "the k smallest uids, from the smallest"),
        ("spaced", "nodes floor(i*n/k)"),
        ("adjacent", "nodes 0 to k-1"),
        ("nodes(...)", "these nodes, in this order; fixes k"),
    ];

    fn parse(text: &str) -> Result<Self, Invalid> {
        let call = Call::of::<Self>(text)?;
        Ok(match call.name {
            "random" => Self::Random,
            "largest" => Self::Largest,
            "smallest" => Self::Smallest,
            "spaced" => Self::Spaced,
            "adjacent" => Self::Adjacent,
            "nodes" => Self::Nodes(lists::read(&call, "node", NodeId::new)?.into()),
            _ => call.has_no_arm(),
        })
    }
}

impl fmt::Display for Initiators {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Largest => f.write_str("largest"),
            Self::Smallest => f.write_str("smallest"),
            Self::Spaced => f.write_str("spaced"),
            Self::Adjacent => f.write_str("adjacent"),
            Self::Nodes(nodes) => lists::write(f, "nodes", nodes),
        }
    }
}

/// When the initiators start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// All at tick 0.
    Together,
    /// The i-th at tick i × gap.
    Staggered(Tick),
    /// Each at a uniform tick in this range.
    Uniform(Tick, Tick),
    /// Each at any moment of a schedule.
    Any,
}

impl Start {
    /// Whether all start on one tick.
    pub fn is_simultaneous(self) -> bool {
        match self {
            Self::Together => true,
            Self::Staggered(gap) => gap == 0,
            Self::Uniform(a, b) => a == b,
            Self::Any => false,
        }
    }

    /// Replaces `starts` by those of `initiators`, in order of time and node.
    pub(crate) fn draw(self, initiators: &[NodeId], seed: u64, starts: &mut Vec<(Tick, NodeId)>) {
        let mut stream = Stream::new(seed, Purpose::Starts);
        starts.clear();
        starts.extend(initiators.iter().zip(0u64..).map(|(&node, i)| match self {
            Self::Together | Self::Any => (0, node),
            Self::Staggered(gap) => (i.saturating_mul(gap), node),
            Self::Uniform(a, b) => (stream.between(a, b), node),
        }));
        starts.sort_unstable();
    }
}

impl Spelled for Start {
    const FORMS: &'static [Form] = &[
        ("together", "all at tick 0"),
        ("staggered(gap)", "the i-th initiator at tick i*gap, from 0"),
        ("uniform(a,b)", "each at a random tick from a to b"),
        ("any", "each at any moment, for explored or searched schedules"),
    ];

    fn parse(text: &str) -> Result<Self, Invalid> {
        let call = Call::of::<Self>(text)?;
        match call.name {
            "together" => Ok(Self::Together),
            "any" => Ok(Self::Any),
            "staggered" => integer(call.arguments[0]).map(Self::Staggered),
            "uniform" => call.range().map(|(a, b)| Self::Uniform(a, b)),
            _ => call.has_no_arm(),
        }
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Together => f.write_str("together"),
            Self::Any => f.write_str("any"),
            Self::Staggered(gap) => write!(f, "staggered({gap})"),
            Self::Uniform(a, b) => write!(f, "uniform({a},{b})"),
        }
    }
}
