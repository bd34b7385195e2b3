//! Divides an experiment among shards that never speak to each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use itertools::Itertools;
use ringleader_sim_core::Invalid;

use super::cell::Cell;
use super::cost::Cost;
use crate::base::limits;

/// Shard `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub fn folder_name(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    pub fn from_folder_name(name: &str) -> Option<Self> {
        name.strip_prefix("shard-")?
            .replace("-of-", "/")
            .parse()
            .ok()
            .filter(|shard: &Self| shard.folder_name() == name)
    }

    /// Each shard takes an equal run of every cell's repetitions. What does not divide goes, the
    /// costliest first, to the shards that have least.
    pub fn share(self, cells: &[Cell]) -> Vec<Range<u64>> {
        let (count, own) = (u64::from(self.count), u64::from(self.index - 1));
        let mut loads: BinaryHeap<_> = (0..count).map(|shard| Reverse((0u128, shard))).collect();
        let mut share = vec![0..0; cells.len()];
        let costs = cells.iter().map(|cell| (cell, (Cost::of(cell).seconds * 1e9) as u64));
        for (cell, cost) in costs.sorted_by_key(|&(_, cost)| Reverse(cost)) {
            let (even, left) = (cell.repetitions / count, cell.repetitions % count);
            let lightest: Vec<_> = (0..left).filter_map(|_| loads.pop()).map(|load| load.0).collect();
            let extra_before = |shard: u64| lightest.iter().filter(|light| light.1 < shard).count() as u64;
            share[cell.index] = own * even + extra_before(own)..(own + 1) * even + extra_before(own + 1);
            loads.extend(lightest.iter().map(|&(load, shard)| Reverse((load + u128::from(cost), shard))));
        }
        share
    }
}

impl FromStr for Shard {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= limits::SHARDS => {
                Ok(Self { index, count })
            }
            _ => Err(Invalid::new(format!("write I/N, with I from 1 to N and N at most {}", limits::SHARDS))),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
