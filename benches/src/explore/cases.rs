//! What is explored, and each peer's fastest settings for it.

use super::elections::{ChangRoberts, EchoExtinction, Franklin, HirschbergSinclair};
use super::spin::Network::{Bag, Channels};
use super::spin::Settings;
use super::stateright_model::check;
use crate::workload::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Topology {
    Ring,
    TwoWayRing,
    Complete,
}

impl Topology {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ring => "ring",
            Self::TwoWayRing => "two-way-ring",
            Self::Complete => "complete",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Fifo,
    Any,
}

impl Order {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fifo => "fifo",
            Self::Any => "any",
        }
    }
}

/// Runs the Stateright model that is compiled for one algorithm and size.
type Check = fn(&Case) -> Result<usize>;

/// The uids descend, and all nodes start before anything arrives.
pub struct Case {
    pub algorithm: &'static str,
    pub topology: Topology,
    pub n: usize,
    pub order: Order,
    pub spin: Settings,
    pub stateright: Option<Check>,
}

impl Case {
    pub fn degree(&self) -> usize {
        match self.topology {
            Topology::Ring => 1,
            Topology::TwoWayRing => 2,
            Topology::Complete => self.n - 1,
        }
    }

    pub fn neighbour(&self, node: usize, port: usize) -> usize {
        match self.topology {
            Topology::Ring | Topology::TwoWayRing => (node + self.n + 1 - 2 * port) % self.n,
            Topology::Complete => (node + port + 1) % self.n,
        }
    }
}

pub const CASES: &[Case] = &[
    Case {
        algorithm: "hirschberg-sinclair",
        topology: Topology::TwoWayRing,
        n: 7,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 4, table_bits: 16, depth: 1000 },
        stateright: Some(check::<HirschbergSinclair, 7, 14>),
    },
    Case {
        algorithm: "hirschberg-sinclair",
        topology: Topology::TwoWayRing,
        n: 8,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 4, table_bits: 18, depth: 1000 },
        stateright: Some(check::<HirschbergSinclair, 8, 16>),
    },
    Case {
        algorithm: "hirschberg-sinclair",
        topology: Topology::TwoWayRing,
        n: 9,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 4, table_bits: 19, depth: 1000 },
        stateright: Some(check::<HirschbergSinclair, 9, 18>),
    },
    Case {
        algorithm: "franklin",
        topology: Topology::TwoWayRing,
        n: 10,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 2, table_bits: 18, depth: 1000 },
        stateright: Some(check::<Franklin, 10, 20>),
    },
    Case {
        algorithm: "echo-extinction",
        topology: Topology::TwoWayRing,
        n: 8,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 8, table_bits: 21, depth: 1000 },
        stateright: Some(check::<EchoExtinction, 8, 16>),
    },
    Case {
        algorithm: "echo-extinction",
        topology: Topology::Complete,
        n: 4,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 4, table_bits: 20, depth: 1000 },
        stateright: Some(check::<EchoExtinction, 4, 20>),
    },
    Case {
        algorithm: "chang-roberts",
        topology: Topology::Ring,
        n: 13,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 2, table_bits: 10, depth: 1000 },
        stateright: Some(check::<ChangRoberts, 13, 13>),
    },
    Case {
        algorithm: "chang-roberts",
        topology: Topology::Ring,
        n: 200,
        order: Order::Fifo,
        spin: Settings { network: Channels, capacity: 2, table_bits: 15, depth: 42_000 },
        // Its states multiply with each node, and n = 13 already has millions.
        stateright: None,
    },
    Case {
        algorithm: "chang-roberts",
        topology: Topology::Ring,
        n: 8,
        order: Order::Any,
        spin: Settings { network: Bag, capacity: 8, table_bits: 21, depth: 1000 },
        stateright: Some(check::<ChangRoberts, 8, 8>),
    },
    Case {
        algorithm: "hirschberg-sinclair",
        topology: Topology::TwoWayRing,
        n: 6,
        order: Order::Any,
        spin: Settings { network: Bag, capacity: 12, table_bits: 21, depth: 1000 },
        stateright: Some(check::<HirschbergSinclair, 6, 12>),
    },
];
