//! A compact network for Stateright, laid out like `peers/bag.pml`. Its own actor model is slower.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use stateright::{Checker, Model, Property};

use super::cases::{Case, Order};
use super::elections::{Context, Election};
use crate::workload::Result;

/// Checks `N` nodes with at most `CAPACITY` messages under way, and returns the number of states.
pub fn check<E: Election, const N: usize, const CAPACITY: usize>(case: &Case) -> Result<usize> {
    assert_eq!(case.n, N);
    let checker = Network::<E, N, CAPACITY>::new(case).checker().threads(1).spawn_dfs().join();
    if !checker.discoveries().is_empty() {
        return Err("Stateright found a failure".into());
    }
    let states = checker.unique_state_count();
    // The process is about to end, so freeing the states would only add to the time.
    std::mem::forget(checker);
    Ok(states)
}

/// A message under way. The order of the fields is the order in which they are kept.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Entry {
    /// The degree times the target, plus the port there.
    link: u8,
    message: u8,
}

/// All the messages under way, sorted so that equal states look alike; with FIFO only by link, oldest first.
#[derive(Clone, PartialEq)]
struct Bag<const CAPACITY: usize> {
    entries: [Entry; CAPACITY],
    count: u8,
}

impl<const CAPACITY: usize> Bag<CAPACITY> {
    fn entries(&self) -> &[Entry] {
        &self.entries[..self.count.into()]
    }

    /// Panics if the bag is full.
    fn insert(&mut self, entry: Entry, order: Order) {
        let goes_after = |other: Entry| match order {
            Order::Fifo => other.link <= entry.link,
            Order::Any => other <= entry,
        };
        let mut slot = usize::from(self.count);
        while slot > 0 && !goes_after(self.entries[slot - 1]) {
            self.entries[slot] = self.entries[slot - 1];
            slot -= 1;
        }
        self.entries[slot] = entry;
        self.count += 1;
    }

    fn remove(&mut self, slot: usize) -> Entry {
        let entry = self.entries[slot];
        self.entries.copy_within(slot + 1..self.count.into(), slot);
        self.count -= 1;
        self.entries[usize::from(self.count)] = Entry::default();
        entry
    }
}

#[derive(Clone, PartialEq)]
struct State<E, const N: usize, const CAPACITY: usize> {
    nodes: [E; N],
    bag: Bag<CAPACITY>,
    has_wrong_leader: bool,
}

/// Whole slices hash faster than a field at a time.
impl<E: Election, const N: usize, const CAPACITY: usize> Hash for State<E, N, CAPACITY> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(bytemuck::cast_slice(&self.nodes));
        hasher.write(bytemuck::cast_slice(self.bag.entries()));
        hasher.write_u8(self.has_wrong_leader.into());
    }
}

struct Network<E, const N: usize, const CAPACITY: usize> {
    order: Order,
    degree: u8,
    /// For each node and port, the link that a message takes.
    links: [[u8; 3]; N],
    election: PhantomData<E>,
}

/// One node's view of the state, while it takes a step.
struct Step<'a, E, const N: usize, const CAPACITY: usize> {
    network: &'a Network<E, N, CAPACITY>,
    node: usize,
    bag: &'a mut Bag<CAPACITY>,
    has_wrong_leader: &'a mut bool,
}

impl<E, const N: usize, const CAPACITY: usize> Context for Step<'_, E, N, CAPACITY> {
    fn uid(&self) -> u8 {
        (N - self.node) as u8
    }

    fn n(&self) -> u8 {
        N as u8
    }

    fn degree(&self) -> u8 {
        self.network.degree
    }

    fn send(&mut self, port: u8, message: u8) {
        let link = self.network.links[self.node][usize::from(port)];
        self.bag.insert(Entry { link, message }, self.network.order);
    }

    fn lead(&mut self) {
        *self.has_wrong_leader |= self.uid() != self.n();
    }
}

impl<E, const N: usize, const CAPACITY: usize> Network<E, N, CAPACITY> {
    fn new(case: &Case) -> Self {
        let degree = case.degree();
        let mut links = [[0; 3]; N];
        for (node, links) in links.iter_mut().enumerate() {
            for (port, link) in links[..degree].iter_mut().enumerate() {
                let back = degree - 1 - port;
                *link = (case.neighbour(node, port) * degree + back) as u8;
            }
        }
        Self { order: case.order, degree: degree as u8, links, election: PhantomData }
    }

    fn step<'a>(
        &'a self,
        state: &'a mut State<E, N, CAPACITY>,
        node: usize,
    ) -> (&'a mut E, Step<'a, E, N, CAPACITY>) {
        let State { nodes, bag, has_wrong_leader } = state;
        (&mut nodes[node], Step { network: self, node, bag, has_wrong_leader })
    }
}

impl<E: Election, const N: usize, const CAPACITY: usize> Model for Network<E, N, CAPACITY> {
    type State = State<E, N, CAPACITY>;
    /// The slot of the message that arrives.
    type Action = u8;

    fn init_states(&self) -> Vec<Self::State> {
        let bag = Bag { entries: [Entry::default(); CAPACITY], count: 0 };
        let mut state = State { nodes: [E::zeroed(); N], bag, has_wrong_leader: false };
        for node in 0..N {
            let (node, mut step) = self.step(&mut state, node);
            node.start(&mut step);
        }
        vec![state]
    }

    fn actions(&self, state: &Self::State, actions: &mut Vec<u8>) {
        let mut last_link = None;
        for (slot, entry) in state.bag.entries().iter().enumerate() {
            if self.order == Order::Any || last_link != Some(entry.link) {
                actions.push(slot as u8);
            }
            last_link = Some(entry.link);
        }
    }

    fn next_state(&self, state: &Self::State, slot: u8) -> Option<Self::State> {
        let mut state = state.clone();
        let Entry { link, message } = state.bag.remove(slot.into());
        let (node, mut step) = self.step(&mut state, (link / self.degree).into());
        node.receive(link % self.degree, message, &mut step);
        Some(state)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always(
            "the largest uid leads, and in the end all know it",
            |_, state: &Self::State| {
                !state.has_wrong_leader && (state.bag.count > 0 || state.nodes.iter().all(E::has_decided))
            },
        )]
    }
}
