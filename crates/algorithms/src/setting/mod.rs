//! The conditions of an election: all that fixes a trial but its algorithm and its seed.

mod elects;
mod faults;
mod initiators;
pub(crate) mod lists;
mod ports;
mod script;
mod standing;
mod uids;

use std::fmt;
use std::sync::Arc;

use ringleader_sim_core::internal::{
    Call, DELAY_QUANTILE, Form, Schedule, Spelled, Starting, integer, ticks,
};
use ringleader_sim_core::{Delay, DelayPer, Invalid, Network, Order, Tick, Topology};

pub use elects::Elects;
pub use faults::{Crash, CrashTime, Faults, TimeoutGrowth};
pub use initiators::{Initiators, Start};
pub use ports::PortOrder;
pub use script::{Action, FaultScript, Target};
pub use standing::{RecoverWithin, Standing};
pub use uids::Uids;

/// Where the network comes from.
#[derive(Clone, Debug)]
pub enum Layout {
    /// A generated family.
    Generated(Topology),
    /// A strongly connected network of the user's.
    Given(Arc<Network>),
}

impl Layout {
    /// The family, if the network is generated.
    pub fn topology(&self) -> Option<Topology> {
        match self {
            Self::Generated(topology) => Some(*topology),
            Self::Given(_) => None,
        }
    }

    /// Whether each trial draws a network of its own.
    pub fn is_random(&self) -> bool {
        self.topology().is_some_and(Topology::is_random)
    }

    pub(crate) fn is_two_way(&self) -> bool {
        match self {
            Self::Generated(topology) => *topology != Topology::Ring,
            Self::Given(network) => network.is_two_way(),
        }
    }
}

/// What nodes are told of the diameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiameterBound {
    /// The truth.
    Exact,
    /// n − 1, which holds for any network.
    Loose,
    /// This number, true or not.
    Fixed(u32),
}

impl DiameterBound {
    pub(crate) fn resolve(self, nodes: u32, diameter: impl FnOnce() -> u32) -> u32 {
        match self {
            Self::Exact => diameter(),
            Self::Loose => nodes - 1,
            Self::Fixed(bound) => bound,
        }
    }
}

impl Spelled for DiameterBound {
    const FORMS: &'static [Form] = &[("exact", "the true diameter"), ("n-1", "true of any network")];

    fn parse(text: &str) -> Result<Self, Invalid> {
        if is_bare_number(text) {
            return integer(text).map(Self::Fixed);
        }
        let call = Call::of::<Self>(text)?;
        match call.name {
            "exact" => Ok(Self::Exact),
            "n-1" => Ok(Self::Loose),
            _ => call.has_no_arm(),
        }
    }
}

/// Whether a value is meant as a number, and not as a name.
fn is_bare_number(text: &str) -> bool {
    text.trim().starts_with(|c: char| !c.is_alphabetic())
}

impl fmt::Display for DiameterBound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact => f.write_str("exact"),
            Self::Loose => f.write_str("n-1"),
            Self::Fixed(bound) => bound.fmt(f),
        }
    }
}

/// One cell's conditions. Whoever builds one makes sure that its parts fit `n`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The network.
    pub layout: Layout,
    /// The number of nodes.
    pub n: u32,
    /// The number of initiators.
    pub k: u32,
    /// How uids are placed.
    pub uids: Uids,
    /// Who starts.
    pub initiators: Initiators,
    /// When they start.
    pub start: Start,
    /// The distribution of link delays.
    pub delay: Delay,
    /// What is added to the links' weights, if those are the delay.
    pub jitter: Vec<Delay>,
    /// What a delay is drawn for.
    pub delay_per: DelayPer,
    /// Whether messages overtake.
    pub order: Order,
    /// What nodes are told of the diameter, if they are told.
    pub diameter_bound: DiameterBound,
    /// The chance that a link drops a message.
    pub loss: f64,
    /// Crashes, and the detection of them.
    pub faults: Faults,
    /// The trial's budget of events.
    pub event_limit: u64,
    /// Its budget of events that wait at one time. `None` is the simulator's own default.
    pub pending_limit: Option<u64>,
    /// Whether to work out the diameter even where it only fills a column.
    pub record_diameter: bool,
    /// How ports are numbered.
    pub ports: PortOrder,
    /// Whom a trial must elect.
    pub elects: Elects,
    /// Whether to measure bits, load and causal depth.
    pub meters: bool,
    /// Whether a complete network stores its links from the first trial on. It changes no result.
    pub stores_every_link: bool,
    /// The order of events, if that is chosen outright and delays play no part. An exploration or a
    /// search of schedules has the empty one here, and puts its own in each arrangement.
    pub schedule: Option<Schedule>,
    /// The times and the faults, if the algorithm is a standing one.
    pub standing: Option<Standing>,
}

impl Setting {
    /// Every default, on `n` nodes of `topology`, with no limit of events.
    pub fn new(topology: Topology, n: u32) -> Self {
        Self {
            layout: Layout::Generated(topology),
            n,
            k: n,
            uids: Uids::Random,
            initiators: Initiators::Random,
            start: Start::Together,
            delay: Delay::Constant(1),
            jitter: Vec::new(),
            delay_per: DelayPer::Message,
            order: Order::Fifo,
            diameter_bound: DiameterBound::Exact,
            loss: 0.0,
            faults: Faults::default(),
            event_limit: u64::MAX,
            pending_limit: None,
            record_diameter: true,
            ports: PortOrder::Ordered,
            elects: Elects::Declared,
            meters: false,
            stores_every_link: false,
            schedule: None,
            standing: None,
        }
    }

    /// The number of links; for `gnp`, about its mean.
    pub fn links(&self) -> u64 {
        match &self.layout {
            Layout::Generated(topology) => topology.links(self.n),
            Layout::Given(network) => network.links().into(),
        }
    }

    /// The diameter, unless each trial has its own.
    pub fn known_diameter(&self) -> Option<u32> {
        match &self.layout {
            Layout::Generated(topology) => topology.diameter(self.n),
            Layout::Given(network) => Some(network.diameter()),
        }
    }

    /// The diameter, or for a random family a guess that is good enough to plan by.
    pub fn rough_diameter(&self) -> u32 {
        self.known_diameter().unwrap_or(match self.layout.topology() {
            Some(Topology::RandomTree) => 3 * self.n.isqrt(),
            Some(Topology::RandomRegular(2)) => self.n / 2,
            _ => self.n.ilog2() + 1,
        })
    }

    /// Whether all initiators start on one tick.
    pub fn starts_together(&self) -> bool {
        self.k == 1 || self.start.is_simultaneous()
    }

    /// Whether rounds keep in step by themselves, and so need no synchronizer.
    pub(crate) fn keeps_rounds_in_step(&self) -> bool {
        let all_start_at_zero = match self.start {
            Start::Together | Start::Any => true,
            Start::Staggered(_) => self.starts_together(),
            Start::Uniform(_, latest) => latest == 0,
        };
        all_start_at_zero && (self.delay.constant().is_some() || self.has_schedules())
    }

    /// Whether its trials follow schedules, and have no time.
    pub fn has_schedules(&self) -> bool {
        self.schedule.is_some()
    }

    /// When the initiators of a schedule start.
    pub(crate) fn starting(&self) -> Starting {
        if self.start == Start::Any { Starting::AnyMoment } else { Starting::Together }
    }

    /// Whether each trial numbers its ports anew. A one-way ring has only one at each node.
    pub fn shuffles_ports(&self) -> bool {
        self.ports == PortOrder::Random && self.layout.topology() != Some(Topology::Ring)
    }

    /// Whether the network is complete, and takes room only for the links that are used.
    pub fn is_sparse(&self) -> bool {
        self.layout.topology() == Some(Topology::Complete) && !self.stores_every_link
    }

    /// Whether a trial's row has the diameter. `is_granted` says whether the nodes are told it.
    pub fn records_diameter(&self, is_granted: bool) -> bool {
        is_granted || (self.record_diameter && !self.layout.is_random())
    }

    /// Whether any node crashes.
    pub fn has_crashes(&self) -> bool {
        self.faults.crash != Crash::None
    }

    /// Whether nodes crash or links lose messages. Nodes that a script has dead from the start do not count.
    pub fn has_faults(&self) -> bool {
        let has_scripted_faults =
            self.standing.as_ref().is_some_and(|standing| standing.script.dead_throughout().is_none());
        self.loss > 0.0 || self.has_crashes() || has_scripted_faults
    }

    /// More heartbeats than a leader sends in a correct trial; 0 if it sends none.
    pub fn most_heartbeats(&self) -> f64 {
        let faults = &self.faults;
        let last_start = match self.start {
            Start::Together | Start::Any => 0.0,
            Start::Staggered(gap) => gap as f64 * f64::from(self.k),
            Start::Uniform(_, latest) => latest as f64,
        };
        if let Some(standing) = &self.standing {
            return standing.most_beats(last_start);
        }
        if faults.crash == Crash::None {
            return 0.0;
        }
        let last_crash = faults.crash_time.0.map_or(0.0, |(_, latest)| latest as f64);
        let waits =
            [faults.heartbeat_timeout, faults.election_timeout, faults.repair_delay, faults.settling_time];
        let given_waits: f64 = waits.iter().flatten().map(|&ticks| ticks as f64).sum();
        let hop = self.delay_quantile();
        // The waits that are derived from the network come to fewer hops than this.
        let derived_waits = 32.0 * f64::from(self.n) * hop as f64;
        let elections = f64::from(faults.crash.count()) + 1.0;
        let duration = last_start + last_crash + (given_waits + derived_waits) * elections;
        (duration / faults.heartbeat_period.unwrap_or(hop) as f64).ceil()
    }

    /// The links' weights, if they are the delays.
    fn weights(&self) -> Option<&[Tick]> {
        match &self.layout {
            Layout::Given(network) if self.delay == Delay::Weight => Some(network.weights()),
            Layout::Given(_) | Layout::Generated(_) => None,
        }
    }

    /// The longest possible delay, if there is one.
    pub(crate) fn delay_bound(&self) -> Option<Tick> {
        match self.weights() {
            Some(weights) => {
                let heaviest = weights.iter().copied().max().unwrap_or(1);
                self.jitter.iter().try_fold(heaviest, |sum, term| Some(sum.saturating_add(term.bound()?)))
            }
            None => self.delay.bound(),
        }
    }

    /// The delay that [`DELAY_QUANTILE`] of the messages stay within.
    pub(crate) fn delay_quantile(&self) -> Tick {
        let mut weights = self.weights().unwrap_or_default().to_vec();
        if weights.is_empty() {
            return self.delay.quantile();
        }
        let rank = ticks(weights.len() as f64 * DELAY_QUANTILE) as usize - 1;
        let (_, quantile, _) = weights.select_nth_unstable(rank);
        self.jitter.iter().fold(*quantile, |sum, term| sum.saturating_add(term.quantile()))
    }
}
