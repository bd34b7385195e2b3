//! The small types that name moments, nodes and ports.

use std::fmt;
use std::ops::Range;

/// A moment or a span of simulated time.
pub type Tick = u64;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $name {
            /// Wraps a number.
            #[inline]
            pub const fn new(number: u32) -> Self {
                Self(number)
            }

            /// The number.
            #[inline]
            pub const fn get(self) -> u32 {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id! {
    /// The unique identifier that a node knows itself by.
    Uid
}

id! {
    /// A node's position in the network, from 0. The node itself never sees it.
    NodeId
}

id! {
    /// One of a node's attachments to its links, from 0.
    ///
    /// A message arrives on the port that leads back to its sender. Where no link leads back, it
    /// arrives on a port beyond those that the node can send on.
    Port
}

impl NodeId {
    /// The position, for indexing a slice.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl Port {
    /// On a ring, the port of node i that leads to node i + 1.
    pub const NEXT: Self = Self(0);
    /// On a ring, the port that faces node i − 1. Only a two-way ring can send on it.
    pub const PREVIOUS: Self = Self(1);

    /// The number, for indexing a slice.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// On a two-way ring, the other port.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The ports that a node can send on, in order.
#[derive(Clone, Debug)]
pub struct Ports(Range<u32>);

impl Ports {
    #[doc(hidden)]
    #[inline]
    pub fn new(count: u32) -> Self {
        Self(0..count)
    }
}

impl Iterator for Ports {
    type Item = Port;

    #[inline]
    fn next(&mut self) -> Option<Port> {
        self.0.next().map(Port)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Ports {}
