//! What the simulator grants the nodes in a trial with crashes: times, and repaired links.

use std::cell::RefCell;
use std::rc::Rc;

use ringleader_sim_core::internal::{Grants, Survivors};
use ringleader_sim_core::{Node, NodeId, Tick, Uid};

use crate::instance::Instance;

/// The waiting times, with their defaults resolved.
pub(super) struct Timing {
    /// The time to cross the network: its diameter times a high quantile of the delay.
    pub span: Tick,
    pub period: Tick,
    pub timeout: Tick,
    pub election: Tick,
    pub repair: Tick,
    pub settling: Tick,
}

impl Timing {
    fn of(instance: &Instance<'_>, diameter_bound: Option<u32>) -> Self {
        let (faults, hop) = (&instance.setting.faults, instance.setting.delay_quantile());
        let span = hop.saturating_mul(instance.network.diameter().max(1).into());
        let period = faults.heartbeat_period.unwrap_or(span);
        let longest = span.max(hop.saturating_mul(diameter_bound.unwrap_or(0).into()));
        Self {
            span,
            period,
            // The leader may decide a crossing after the node, and its heartbeat takes another.
            timeout: faults.heartbeat_timeout.unwrap_or(period.saturating_add(span.saturating_mul(2))),
            // The slowest built-in election, Hirschberg–Sinclair's, takes up to 14 crossings.
            election: faults.election_timeout.unwrap_or(longest.saturating_mul(16)),
            repair: faults.repair_delay.unwrap_or(hop),
            settling: faults.settling_time.unwrap_or(period.max(span).saturating_mul(5)),
        }
    }
}

/// The network after some number of repairs.
pub(super) struct View {
    pub repairs: u32,
    pub survivors: Survivors,
    /// By part.
    pub grants: Vec<Grants>,
}

type Make<M> = Box<dyn Fn(&Node<'_>) -> M>;

/// What all nodes of a trial share.
pub(crate) struct Ground<M> {
    pub(super) timing: Timing,
    pub(super) uids: Vec<Uid>,
    /// By node: when it starts the first election, if it does.
    pub(super) starts: Vec<Option<Tick>>,
    pub(super) last_start: Tick,
    pub(super) view: RefCell<Rc<View>>,
    make: Make<M>,
}

impl<M> Ground<M> {
    pub(crate) fn new(instance: &Instance<'_>, grants: Grants, make: Make<M>) -> Self {
        let n = instance.uids.len();
        let mut starts = vec![instance.starts().is_none().then_some(0); n];
        for &(tick, node) in instance.starts().unwrap_or_default() {
            starts[node.index()] = Some(tick);
        }
        let view = View {
            repairs: 0,
            survivors: Survivors::new(&instance.network, &vec![false; n]),
            grants: vec![grants],
        };
        Self {
            timing: Timing::of(instance, grants.diameter_bound),
            uids: instance.uids.clone(),
            last_start: starts.iter().flatten().copied().max().unwrap_or(0),
            starts,
            view: RefCell::new(Rc::new(view)),
            make,
        }
    }

    /// The network as now repaired.
    pub(super) fn view(&self) -> Rc<View> {
        Rc::clone(&self.view.borrow())
    }

    /// A new process for `node`, in the network of `view`.
    pub(super) fn process(&self, node: NodeId, view: &View, initiator: bool) -> M {
        let grants = &view.grants[view.survivors.parts().part_of(node)];
        (self.make)(&Node::new(node, view.survivors.network(), &self.uids, initiator, grants))
    }
}
