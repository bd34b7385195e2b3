//! Chooses the events that it is enough to try in a state. Each way of leaving some out keeps every final
//! state and every cost, provided that the search meets no cycle.

use super::Obstacle;
use super::indifference::Indifference;
use super::rules::{ItemId, Rules};
use super::stubborn::StubbornSets;
use super::system::System;
use crate::delay::Order;
use crate::ids::NodeId;
use crate::scenario::Scenario;

/// The ready items that are tried in a state.
#[derive(Clone, Copy)]
pub enum Focus {
    All,
    /// Those of the nodes whose bits are set.
    Nodes(u64),
    Node(NodeId),
    Item(ItemId),
}

impl Focus {
    #[inline(always)]
    pub fn includes(self, item: ItemId, node: NodeId) -> bool {
        match self {
            Self::All => true,
            Self::Nodes(set) => set >> node.get() & 1 == 1,
            Self::Node(only) => node == only,
            Self::Item(only) => item == only,
        }
    }
}

/// The ways in which one search leaves events out. The default has none.
#[derive(Default)]
pub struct Reduction {
    stubborn_sets: Option<StubbornSets>,
    indifference: Option<Indifference>,
}

impl Reduction {
    pub fn new(scenario: &Scenario<'_>, assumes_indifference: bool) -> Self {
        Self {
            stubborn_sets: (scenario.order == Order::Fifo).then(|| StubbornSets::new(scenario.network)),
            indifference: assumes_indifference.then(Indifference::default),
        }
    }

    pub fn is_in_use(&self) -> bool {
        self.stubborn_sets.is_some() || self.indifference.is_some()
    }

    #[inline(always)]
    pub fn focus<D: Clone + PartialEq>(
        &mut self,
        rules: &mut Rules<'_, D>,
        system: &System,
    ) -> Result<Focus, Obstacle> {
        if system.ready.len() < 2 {
            return Ok(Focus::All);
        }
        let (focus, is_one_event) =
            self.stubborn_sets.as_ref().map_or((Focus::All, false), |sets| sets.focus(rules, system));
        match &mut self.indifference {
            Some(indifference) if !is_one_event => {
                Ok(indifference.item_in(rules, system)?.map_or(focus, Focus::Item))
            }
            Some(_) | None => Ok(focus),
        }
    }

    /// Whether what it has left out was rightly left out, as far as the rules are known by now.
    pub fn still_holds<D: Clone + PartialEq>(&mut self, rules: &mut Rules<'_, D>) -> bool {
        self.indifference.as_mut().is_none_or(|indifference| indifference.still_holds(rules))
    }

    pub fn bytes(&self) -> u64 {
        self.indifference.as_ref().map_or(0, Indifference::bytes)
    }
}
