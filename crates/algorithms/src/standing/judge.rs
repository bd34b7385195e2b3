//! Watches a standing algorithm from outside: who leads, in which term, and whether that is of any use.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use ringleader_sim_core::internal::Hop;
use ringleader_sim_core::{Network, NodeId, Port, Tick, Uid};
use serde::{Deserialize, Serialize};

use super::majority::Majority;
use super::news::News;
use super::process::Status;
use super::recovery::RecoveryWatch;
use crate::judge::Judgement;
use crate::trial::Outcome;

/// The measures of a standing algorithm's trial.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Leadership {
    /// The tick at which the first leader won.
    pub time_to_leader: Option<Tick>,
    /// Its term.
    pub first_term: Option<u64>,
    /// The elections won.
    pub elections: u64,
    /// The highest term of any node.
    pub terms: Option<u64>,
    /// Elections won that replaced a leader who was alive, and had links both ways to a majority.
    pub needless_elections: u64,
    /// The ticks during which several live nodes thought that they led.
    pub split_time: Tick,
    /// The stretches of time after `time_to_leader` without a working leader.
    pub outages: Vec<Outage>,
    /// Whether some calm set of nodes did not agree in time. `None` if that was not asked.
    pub is_stuck: Option<bool>,
    /// Whether some set was calm after the last fault, which put recovery to the test.
    pub ends_calm: Option<bool>,
}

/// A stretch of time without a working leader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outage {
    /// Its first tick.
    pub start: Tick,
    /// The tick after its last.
    pub end: Tick,
    /// The uid of the working leader at `end`. `None` if it lasted until the trial's end.
    pub new_leader: Option<u32>,
}

impl Leadership {
    /// The ticks of all outages, if there ever was a leader.
    pub fn downtime(&self) -> Option<Tick> {
        self.time_to_leader?;
        Some(self.outages.iter().map(|outage| outage.end - outage.start).fold(0, Tick::saturating_add))
    }
}

pub(super) struct Judge<'a> {
    network: &'a Network,
    uids: &'a [Uid],
    /// By node. A dead node has none.
    pub statuses: Vec<Option<Status>>,
    /// The live nodes that think that they lead.
    leaders: Vec<NodeId>,
    winners_by_term: BTreeMap<u64, NodeId>,
    /// The winner of the latest election.
    pub latest_leader: Option<NodeId>,
    /// Whether it has crashed since, or stepped down while it had no majority.
    latest_leader_had_to_go: bool,
    /// The larger uid of two that have led in one term.
    pub rival_leader: Option<Uid>,
    /// As of the last [`review`](Self::review).
    working_leader: Option<NodeId>,
    has_had_a_working_leader: bool,
    /// When the outage that is going on began, and when the split did.
    outage_since: Option<Tick>,
    split_since: Option<Tick>,
    measures: Leadership,
    /// It is worked out when it is first needed after a fault.
    majority: OnceCell<Option<Majority>>,
    has_blocked_links: bool,
    /// `None` if recovery is not asked for.
    pub recovery: Option<RecoveryWatch>,
}

impl<'a> Judge<'a> {
    pub fn new(network: &'a Network, uids: &'a [Uid], recovery: Option<RecoveryWatch>) -> Self {
        Self {
            network,
            uids,
            statuses: vec![None; uids.len()],
            leaders: Vec::new(),
            winners_by_term: BTreeMap::new(),
            latest_leader: None,
            latest_leader_had_to_go: false,
            rival_leader: None,
            working_leader: None,
            has_had_a_working_leader: false,
            outage_since: None,
            split_since: None,
            measures: Leadership::default(),
            majority: OnceCell::new(),
            has_blocked_links: false,
            recovery,
        }
    }

    /// Takes note that links have been blocked or mended.
    pub fn note_links(&mut self, blocked: &[bool]) {
        self.has_blocked_links = blocked.contains(&true);
        self.majority.take();
    }

    fn majority(&self, blocked: &[bool]) -> Option<&Majority> {
        let blocked = if self.has_blocked_links { blocked } else { &[] };
        let is_alive = |node: NodeId| self.statuses[node.index()].is_some();
        self.majority.get_or_init(|| Majority::find(self.network, is_alive, blocked)).as_ref()
    }

    /// Takes a node's new status, or `None` for its crash. `blocked` is by link.
    pub fn note(&mut self, now: Tick, node: NodeId, status: Option<Status>, blocked: &[bool]) {
        let uid = self.uids[node.index()];
        // The term, if any, in which a node with this status leads.
        let reign =
            |status: Option<Status>| status.filter(|status| status.leader() == Some(uid)).map(Status::term);
        let earlier = std::mem::replace(&mut self.statuses[node.index()], status);
        let earlier_reign = reign(earlier);
        if earlier.is_some() != status.is_some() {
            self.majority.take();
        }
        if let (Some(recovery), None) = (&mut self.recovery, status) {
            recovery.note_crash(now, node);
        }
        self.measures.terms = self.measures.terms.max(status.and_then(Status::term));
        if self.latest_leader == Some(node) {
            let has_crashed = status.is_none();
            let has_stepped_down = earlier_reign.is_some() && reign(status) != earlier_reign;
            self.latest_leader_had_to_go |=
                has_crashed || (has_stepped_down && !self.has_a_majority(node, blocked, |_| true));
        }
        if reign(status) == earlier_reign {
            return;
        }
        self.leaders.retain(|&leader| leader != node);
        if let Some(term) = reign(status) {
            self.leaders.push(node);
            self.count_election(now, node, term, blocked);
        }
    }

    fn count_election(&mut self, now: Tick, winner: NodeId, term: Option<u64>, blocked: &[bool]) {
        if self.measures.elections == 0 {
            self.measures.time_to_leader = Some(now);
            self.measures.first_term = term;
        }
        self.measures.elections += 1;
        let replaced = self.latest_leader.replace(winner).filter(|_| !self.latest_leader_had_to_go);
        if replaced.is_some_and(|replaced| self.has_a_majority(replaced, blocked, |_| true)) {
            self.measures.needless_elections += 1;
        }
        self.latest_leader_had_to_go = false;
        let first_winner = term.map_or(winner, |term| *self.winners_by_term.entry(term).or_insert(winner));
        if first_winner != winner {
            self.rival_leader = Some(self.uids[winner.index()].max(self.uids[first_winner.index()]));
        }
    }

    /// The links from `node` to live nodes that are not blocked, each with the status at its end.
    fn reach(&self, node: NodeId, blocked: &[bool]) -> impl Iterator<Item = (Hop, Status)> {
        let hops = (0..).map_while(move |port| self.network.hop(node, Port::new(port)));
        hops.filter(move |hop| !blocked[hop.link] && hop.to != node)
            .filter_map(|hop| Some((hop, self.statuses[hop.to.index()]?)))
    }

    /// Whether `node` is in touch with enough live nodes that `count` to make, with itself, a majority. With
    /// terms they must be its neighbours, over links that work both ways. Without, others may relay.
    fn has_a_majority(&self, node: NodeId, blocked: &[bool], counts: impl Fn(Status) -> bool) -> bool {
        if self.statuses[node.index()].is_some_and(|status| status.term().is_none()) {
            let Some(majority) = self.majority(blocked).filter(|majority| majority.contains(node)) else {
                return false;
            };
            let stands_by =
                |&&other: &&NodeId| other == node || self.statuses[other.index()].is_some_and(&counts);
            return majority.members.iter().filter(stands_by).count() > self.uids.len() / 2;
        }
        let leads_back =
            |hop: &Hop| self.network.hop(hop.to, hop.port).is_some_and(|back| !blocked[back.link]);
        let supporters = self.reach(node, blocked).filter(|(hop, status)| leads_back(hop) && counts(*status));
        supporters.count() + 1 > self.uids.len() / 2
    }

    fn is_working(&self, leader: NodeId, blocked: &[bool]) -> bool {
        let own = self.statuses[leader.index()].expect("a leader is alive");
        let stands_by = |other: Status| match own.term() {
            Some(_) => other.term() == own.term(),
            None => other.leader() == own.leader(),
        };
        self.has_a_majority(leader, blocked, stands_by)
    }

    /// Looks at the state that holds from the end of tick `now` on. Tells of an outage that begins or ends.
    pub fn review(&mut self, now: Tick, blocked: &[bool]) -> Option<(NodeId, News)> {
        if let Some(since) = self.split_since.take() {
            self.measures.split_time += now - since;
        }
        self.split_since = (self.leaders.len() > 1).then_some(now);
        self.working_leader = self.leaders.iter().copied().find(|&leader| self.is_working(leader, blocked));
        self.has_had_a_working_leader |= self.working_leader.is_some();
        match (self.working_leader, self.outage_since, self.latest_leader) {
            (Some(leader), Some(start), _) => {
                self.outage_since = None;
                let new_leader = Some(self.uids[leader.index()].get());
                self.measures.outages.push(Outage { start, end: now, new_leader });
                Some((leader, News::Recovery(now - start)))
            }
            (None, None, Some(latest)) => {
                self.outage_since = Some(now);
                Some((latest, News::Outage))
            }
            (Some(_), None, _) | (None, Some(_), _) | (None, None, None) => None,
        }
    }

    /// Has the watch on recovery look at the same state. Nothing is calm until `all_have_started`.
    pub fn review_recovery(&mut self, now: Tick, blocked: &[bool], all_have_started: bool) {
        let Some(mut recovery) = self.recovery.take() else { return };
        let calm = self.majority(blocked).filter(|majority| majority.is_calm && all_have_started);
        recovery.review(now, calm.map(|majority| &majority.members[..]), &self.statuses, self.uids);
        self.recovery = Some(recovery);
    }

    /// Whether there is a working leader that is known to all that it can reach.
    pub fn is_settled(&self, blocked: &[bool]) -> bool {
        self.working_leader.is_some_and(|leader| {
            self.reach(leader, blocked).all(|(_, status)| status.leader() == Some(self.uids[leader.index()]))
        })
    }

    /// Concludes a trial that ends at tick `end`.
    pub fn conclude(&mut self, end: Tick) -> (Judgement, Leadership) {
        self.measures.split_time += end - self.split_since.unwrap_or(end);
        if let Some(start) = self.outage_since.filter(|&start| start < end) {
            self.measures.outages.push(Outage { start, end, new_leader: None });
        }
        let outcome = match self.rival_leader {
            Some(_) => Outcome::SeveralLeaders,
            None if self.has_had_a_working_leader => Outcome::Elected,
            None => Outcome::NoLeader,
        };
        let leader = self.rival_leader.or(self.latest_leader.map(|node| self.uids[node.index()]));
        (Judgement { outcome, leader }, std::mem::take(&mut self.measures))
    }
}
