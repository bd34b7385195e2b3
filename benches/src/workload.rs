//! What is measured.

use std::error::Error;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Clone, Copy)]
pub struct Workload {
    pub name: &'static str,
    pub algorithm: &'static str,
    pub topology: &'static str,
    /// As the experiment file has it: a number, or a list.
    pub n: &'static str,
    pub uids: &'static str,
    pub delay: &'static str,
    pub trials: u64,
}

const RING: Workload = Workload {
    name: "",
    algorithm: "chang-roberts",
    topology: "ring",
    n: "",
    uids: "random",
    delay: "uniform(1,1000)",
    trials: 1,
};

pub const WORST: Workload =
    Workload { name: "worst", n: "4096", uids: "descending", delay: "constant(1)", ..RING };
pub const LARGE: Workload = Workload { name: "large", n: "262144", ..RING };
pub const FLOOD: Workload =
    Workload { name: "flood", algorithm: "floodmax", topology: "torus", n: "4096", ..RING };
pub const SMALL: Workload = Workload { name: "small", n: "64", trials: 20_000, ..RING };

impl Workload {
    pub fn experiment(&self) -> String {
        let Self { algorithm, topology, n, uids, delay, trials, .. } = self;
        format!(
            "seed = 1\nrepetitions = {trials}\n[sweep]\nalgorithm = '{algorithm}'\ntopology = '{topology}'\nn = {n}\nuids = '{uids}'\ndelay = '{delay}'\n"
        )
    }

    /// The peers know only `constant(1)` and `uniform(1,1000)`.
    pub fn longest_delay(&self) -> u32 {
        if self.delay == "constant(1)" { 1 } else { 1000 }
    }
}

/// One timed run of a workload, and the evidence that it did the work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub seconds: f64,
    pub messages: u64,
    pub elected: u64,
    /// The sum of the trials' times.
    pub ticks: u64,
}

impl Timing {
    pub fn nanoseconds(&self) -> f64 {
        1e9 * self.seconds / self.messages as f64
    }

    /// Peers get the same uids, so counts must be equal. Their delays are their own.
    pub fn check_against(self, ours: &Self, peer: &str) -> Result<Self> {
        let same = (self.messages, self.elected) == (ours.messages, ours.elected)
            && self.ticks.abs_diff(ours.ticks) <= ours.ticks / 25;
        if same { Ok(self) } else { Err(format!("{peer} did other work: {self:?} against {ours:?}").into()) }
    }

    pub fn faster(self, other: Self) -> Self {
        if other.seconds < self.seconds { other } else { self }
    }
}
