//! The arrangements of a cell that `enumerate` and `search` range over.

use ringleader_algorithms::internal::Start;
use ringleader_algorithms::{Assumption, Initiators, Uids};
use ringleader_sim_core::Topology;

use super::cell::Cell;
use crate::base::limits;
use crate::base::number::significant;
use crate::config::{Key, Mode};

/// What varies in a cell besides the order of the uids.
#[derive(Clone, Copy, Debug)]
pub struct Arrangements {
    n: u32,
    k: u32,
    /// Whether the set of initiators, or their order, is free.
    pub chooses_initiators: bool,
    /// Whether their order matters.
    pub orders_initiators: bool,
    /// Whether turning the ring changes nothing, so that the largest uid may stay at node 0.
    pub symmetric: bool,
}

impl Arrangements {
    /// The order of the events within a tick follows the nodes' indices. So a turn can matter
    /// wherever a node may meet two events in a tick: from both sides, or with `timers`.
    pub fn of(cell: &Cell, timers: bool) -> Self {
        let (setting, definition) = (&cell.setting, &cell.variant.definition);
        let orders_initiators = !setting.starts_together();
        let all_alike = setting.k == setting.n && !orders_initiators;
        let one_way = match setting.layout.topology() {
            Some(Topology::Ring) => Some(true),
            Some(Topology::TwoWayRing) => Some(definition.assumptions.contains(&Assumption::Ring)),
            _ => None,
        };
        let turns_too = all_alike
            || matches!(setting.initiators, Initiators::Random | Initiators::Largest | Initiators::Smallest);
        Self {
            n: setting.n,
            k: setting.k,
            chooses_initiators: setting.initiators == Initiators::Random && !all_alike,
            orders_initiators,
            symmetric: turns_too
                && one_way.is_some_and(|one_way| definition.ignores_ties || (one_way && !timers)),
        }
    }

    /// log₁₀ of their number.
    fn magnitude(self) -> f64 {
        let factorial = |m: u32| libm::lgamma(f64::from(m) + 1.0) / std::f64::consts::LN_10;
        let sets = factorial(self.n)
            - factorial(self.n - self.k)
            - if self.orders_initiators { 0.0 } else { factorial(self.k) };
        factorial(self.n - u32::from(self.symmetric)) + if self.chooses_initiators { sets } else { 0.0 }
    }

    pub fn count(self) -> f64 {
        libm::exp10(self.magnitude()).round()
    }

    /// Refuses a number that is too large, naming it.
    pub fn check_count(self) -> Result<(), String> {
        let magnitude = self.magnitude();
        let count = match self.count() {
            count if count <= limits::ENUMERATED_CASES as f64 => return Ok(()),
            count if magnitude < 13.0 => count.to_string(),
            _ => format!("{}e{}", significant(libm::exp10(magnitude.fract()), 3), magnitude.floor()),
        };
        Err(format!(
            "there are {count} cases at n = {}; the limit is {}, so use `search`",
            self.n,
            limits::ENUMERATED_CASES
        ))
    }
}

/// The arrangements that a search simulates. By default, as many as take a few seconds at worst.
pub fn search_steps(steps: Option<u64>, n: u32) -> u64 {
    steps.unwrap_or(((1 << 30) / u64::from(n).pow(2)).clamp(1000, 1_000_000))
}

/// Whether the cell's mode can be carried out; if not, which key to change, and why.
pub(super) fn check(cell: &Cell) -> Result<(), (Key, String)> {
    let setting = &cell.setting;
    if cell.mode == Mode::Sample {
        return Ok(());
    }
    if setting.uids != Uids::Random {
        return Err((Key::Uids, format!("`{}` arranges the uids itself; leave `uids` out", cell.mode)));
    }
    if cell.mode != Mode::Enumerate {
        return Ok(());
    }
    let drawn = [
        (
            Key::Delay,
            setting.delay.constant().is_none() && setting.delay != ringleader_sim_core::Delay::Weight,
        ),
        (Key::Start, matches!(setting.start, Start::Uniform(a, b) if a != b)),
        (Key::Topology, setting.layout.is_random()),
        (Key::Loss, setting.loss > 0.0),
        (Key::Crash, setting.has_faults()),
    ];
    match drawn.into_iter().find(|(_, is_drawn)| *is_drawn) {
        Some((Key::Crash, _)) => Err((Key::Crash, "crashes cannot be enumerated".into())),
        Some((key, _)) => Err((key, "this makes the cost random, so it cannot be enumerated".into())),
        None => Arrangements::of(cell, false).check_count().map_err(|cause| (Key::N, cause)),
    }
}
