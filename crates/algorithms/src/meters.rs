//! Measures bits, load and causal depth, by watching a trial's events from outside.
//!
//! All three concern the algorithm's own messages, and leave out control messages.

use std::collections::{BTreeMap, VecDeque};

use ringleader_sim_core::{Event, Happening, NodeId, Observer, Tick, Traffic};
use serde::{Deserialize, Serialize};

use crate::instance::Instance;
use crate::runner::{Runner, Tracer, TrialNotes};
use crate::trial::TrialResult;

/// What the meters read at the end of a trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readings {
    /// The sum of the messages' sizes, unless some message has none stated.
    pub bits: Option<u64>,
    /// The most messages that one node sent and received.
    pub max_load: u64,
    /// The longest chain of messages in which each was sent after the one before had reached its sender.
    pub causal_depth: u64,
}

/// What the meters keep for one node.
#[derive(Clone, Copy, Default)]
struct NodeMeter {
    load: u64,
    /// The longest chain that has reached it.
    depth: u64,
}

struct Meters<'a> {
    readings: Readings,
    nodes: Vec<NodeMeter>,
    /// By the tick of their arrival, the messages under way: each with the length of the chain that it
    /// ends, or `None` for a control message. A tick's messages arrive in the order in which they were
    /// sent, so each arrival is that of the first in its tick's line.
    under_way: BTreeMap<Tick, VecDeque<Option<u64>>>,
    /// Someone else who wants to see the events.
    tracer: Option<&'a mut dyn Tracer>,
}

impl Meters<'_> {
    fn measure<D>(&mut self, event: &Event<'_, D>) {
        if let Happening::Send { arrival, traffic, bits, .. } = event.happening {
            let depth =
                if traffic == Traffic::Control { None } else { Some(self.count_sent(event.node, bits)) };
            if let Some(arrival) = arrival {
                self.under_way.entry(arrival).or_default().push_back(depth);
            }
        } else if let Happening::Receive { .. } = event.happening {
            if let Some(depth) = self.take_arrival(event.tick) {
                let node = self.add_load(event.node);
                node.depth = node.depth.max(depth);
            }
        } else if let Happening::Discard(_) = event.happening {
            self.take_arrival(event.tick);
        }
    }

    /// Counts a message of `sender`, and returns the length of the chain that it ends.
    fn count_sent(&mut self, sender: NodeId, bits: Option<u64>) -> u64 {
        let depth = self.add_load(sender).depth + 1;
        let readings = &mut self.readings;
        readings.causal_depth = readings.causal_depth.max(depth);
        readings.bits = readings.bits.zip(bits).map(|(sum, bits)| sum.saturating_add(bits));
        depth
    }

    fn add_load(&mut self, node: NodeId) -> &mut NodeMeter {
        let node = &mut self.nodes[node.index()];
        node.load += 1;
        self.readings.max_load = self.readings.max_load.max(node.load);
        node
    }

    fn take_arrival(&mut self, now: Tick) -> Option<u64> {
        let mut line = self.under_way.first_entry().expect("what arrives was sent");
        debug_assert_eq!(*line.key(), now, "all earlier messages have arrived");
        let depth = line.get_mut().pop_front().expect("an empty line is removed");
        if line.get().is_empty() {
            line.remove();
        }
        depth
    }
}

impl<D> Observer<D> for Meters<'_>
where
    for<'t> dyn Tracer + 't: Observer<D>,
{
    fn observe(&mut self, event: &Event<'_, D>) {
        self.measure(event);
        if let Some(tracer) = &mut self.tracer {
            tracer.observe(event);
        }
    }

    fn wants_states(&self) -> bool {
        self.tracer.as_deref().is_some_and(Observer::<D>::wants_states)
    }
}

/// Adds the meters to another runner's trials, where their setting asks for them.
pub(crate) struct Metered(pub Box<dyn Runner>);

impl Runner for Metered {
    fn run(&mut self, instance: &Instance<'_>, tracer: Option<&mut dyn Tracer>) -> (TrialResult, TrialNotes) {
        if !instance.setting.meters {
            return self.0.run(instance, tracer);
        }
        let mut meters = Meters {
            readings: Readings { bits: Some(0), ..Readings::default() },
            nodes: vec![NodeMeter::default(); instance.uids.len()],
            under_way: BTreeMap::new(),
            tracer: tracer.map(|tracer| tracer as _),
        };
        let (mut trial, notes) = self.0.run(instance, Some(&mut meters));
        trial.meters = Some(Box::new(meters.readings));
        (trial, notes)
    }
}
