//! Checks the cell of a standing algorithm, and finds the nodes that its script names.

use itertools::Itertools;
use ringleader_algorithms::internal::{Action, Elects, FaultScript, Layout, Setting, Target};
use ringleader_sim_core::internal::{fold, nearest};
use ringleader_sim_core::{Invalid, NodeId};

use super::cell::Cell;
use crate::base::format::Format;
use crate::base::limits;
use crate::config::{Goal, Key, Mode, SearchOver};
use crate::graph::Node;

/// `script` with an index in place of each name. `nodes` are those of the setting's graph file, if any.
pub(super) fn resolve(
    script: &FaultScript,
    nodes: &[Node],
    setting: &Setting,
) -> Result<FaultScript, Invalid> {
    let mut actions = script.actions().to_vec();
    for (tick, action) in &mut actions {
        let written = format!("{tick}: {action}");
        let within = |cause: String| Invalid::new(format!("in `{written}`: {cause}"));
        for target in action.targets_mut() {
            *target = resolve_target(target, nodes, setting.n).map_err(within)?;
        }
        if let Action::Block([Target::Node(from), Target::Node(to)])
        | Action::Cut([Target::Node(from), Target::Node(to)]) = *action
            && !are_linked(setting, from, to)
        {
            return Err(within(format!("no link joins node {from} and node {to}")));
        }
    }
    Ok(FaultScript::new(actions))
}

fn resolve_target(target: &Target, nodes: &[Node], n: u32) -> Result<Target, String> {
    match target {
        Target::Node(node) if node.get() >= n => {
            Err(format!("there is no node `{node}`; at n = {n} the nodes are 0 to {}", n - 1))
        }
        Target::Follower(number) if *number >= n => Err(format!("there is no `{target}` at n = {n}")),
        Target::Named(name) => index_of(name, nodes).map(Target::Node),
        Target::Node(_) | Target::Follower(_) | Target::All | Target::Leader => Ok(target.clone()),
    }
}

/// An exact name goes before one that differs in letter case or separators.
fn index_of(name: &str, nodes: &[Node]) -> Result<NodeId, String> {
    for spelling in [str::to_owned, fold] {
        let is_meant =
            |node: &Node| [node.name(), &node.id].into_iter().any(|known| spelling(known) == spelling(name));
        match nodes.iter().positions(is_meant).collect_vec()[..] {
            [] => {}
            [index] => return Ok(NodeId::new(index as u32)),
            [first, second, ..] => {
                return Err(format!("`{name}` names both node {first} and node {second}; write an index"));
            }
        }
    }
    if name.contains('|') {
        return Err(
            "name the nodes of one side only, as in partition(0,1); the rest are the other side".into()
        );
    }
    if name.contains('*') {
        return Err(format!("`{name}` is a pattern; name each node"));
    }
    let known = nodes.iter().map(Node::name).take(50).chain(["all", "leader", "follower1"]);
    Err(format!(
        "no node is called `{name}`; {}, or an index from 0",
        nearest(name, known).trim_end_matches('?')
    ))
}

/// Whether a link joins two nodes, either way. In a random network, one may.
fn are_linked(setting: &Setting, one: NodeId, other: NodeId) -> bool {
    let is_joined = |network: &ringleader_sim_core::Network| {
        network.neighbours(one).contains(&other) || network.neighbours(other).contains(&one)
    };
    match &setting.layout {
        Layout::Given(network) => is_joined(network),
        Layout::Generated(topology) if topology.is_random() => one != other,
        Layout::Generated(topology) => topology.build(setting.n, 0).is_ok_and(|network| is_joined(&network)),
    }
}

/// Whether the keys of a standing algorithm's cell fit it; if not, which key to change, and why.
pub(super) fn check(cell: &Cell) -> Result<(), (Key, String)> {
    let setting = &cell.setting;
    let Some(standing) = &setting.standing else { return Ok(()) };
    let refuse =
        |key, cause: &str| Err((key, format!("`{}` is a standing algorithm, {cause}", cell.variant)));
    if setting.has_crashes() {
        return refuse(Key::Crash, "which takes a script instead, such as faults = \"1000: crash(leader)\"");
    }
    if setting.has_schedules() {
        let key = if cell.search_over == SearchOver::Uids { Key::Schedule } else { Key::SearchOver };
        return refuse(key, "which lives by its timeouts and has no schedules; use `search --goal failure`");
    }
    if matches!(cell.mode, Mode::Enumerate | Mode::Search(Goal::Worst | Goal::Best, _)) {
        return refuse(Key::Mode, "whose cost is random; sample it, or use `search --goal failure`");
    }
    if !matches!(setting.elects, Elects::Declared | Elects::Any) {
        return refuse(Key::Elects, "in which any node may lead");
    }
    let last_fault = standing.script.last_tick();
    if standing.duration.is_some_and(|duration| duration <= last_fault) {
        return Err((Key::Duration, format!("the trial would end before the fault at tick {last_fault}")));
    }
    if setting.most_heartbeats() > limits::HEARTBEATS as f64 {
        let key = if standing.duration.is_some() { Key::Duration } else { Key::Faults };
        return Err((
            key,
            format!("a trial could last for more than the limit of {} heartbeats", limits::HEARTBEATS),
        ));
    }
    let has_churn =
        standing.script.actions().iter().any(|(_, action)| matches!(action, Action::Churn { .. }));
    if has_churn && standing.duration.is_none() && cell.format >= Format::Version3 {
        let cause = "`churn` goes on for ever, so give a `duration`; without one the trial would end at its first leader";
        return Err((Key::Faults, cause.into()));
    }
    if standing.beats_to_recover() > limits::HEARTBEATS {
        return Err((
            Key::RecoverWithin,
            format!("that is more than the limit of {} heartbeats", limits::HEARTBEATS),
        ));
    }
    Ok(())
}

/// What the cell's script does that its author may not expect.
pub(super) fn doubts(cell: &Cell) -> Vec<String> {
    let Some(standing) = &cell.setting.standing else { return Vec::new() };
    let actions = || standing.script.actions().iter().map(|(_, action)| action);
    let mut doubts = Vec::new();

    let last_change_of_links =
        actions().rfind(|action| !matches!(action, Action::Crash(_) | Action::Restart(_)));
    if standing.duration.is_none() && last_change_of_links.is_some_and(|action| *action != Action::Heal) {
        doubts.push(
            "without a `duration`, a trial ends as soon as it has a leader after the last fault, so links that stay cut may have no time to act".into(),
        );
    }
    if actions()
        .any(|action| matches!(action, Action::Restart(targets) if targets.iter().any(Target::is_role)))
    {
        doubts.push(
            "roles follow the latest election, so `restart(leader)` does nothing once another node has won; restart(all) starts every dead node".into(),
        );
    }
    doubts.extend(actions().flat_map(Action::targets).find_map(|target| {
        let Target::Node(index) = target else { return None };
        let name = cell.nodes.get(index.index())?.name();
        name.parse().is_ok_and(|number: u32| number != index.get()).then(|| {
            format!(
                "a number in `faults` is an index from 0, so {index} is the node that the file calls `{name}`"
            )
        })
    }));
    doubts
}
