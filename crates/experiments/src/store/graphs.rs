//! The copy of a user's network that a result folder keeps: the links as simulated, so that it
//! depends on no reader of other programs' formats.

use std::path::Path;

use ringleader_sim_core::Network;
use ringleader_sim_core::internal::Parts;

use super::table::{Table, to_csv};
use crate::base::error::{Result, refuse};
use crate::graph::Direction;
use crate::plan::StoredGraph;

const HEADER: [&str; 3] = ["source", "target", "ticks"];

pub fn graph_csv(graph: &StoredGraph) -> Vec<u8> {
    let weight = |link: usize| graph.network.weights().get(link).map(u64::to_string).unwrap_or_default();
    let once = graph
        .network
        .arcs()
        .enumerate()
        .filter(|(_, (a, b))| graph.direction == Direction::Directed || a < b);
    to_csv(
        [HEADER.map(String::from)]
            .into_iter()
            .chain(once.map(|(link, (a, b))| [a.to_string(), b.to_string(), weight(link)])),
    )
}

pub(super) fn read(path: &Path, direction: Direction) -> Result<Network> {
    let mut table = Table::open(path, HEADER[0])?;
    let columns = table.columns(HEADER)?;
    let (mut edges, mut weights) = (Vec::<(u32, u32)>::new(), Vec::<u64>::new());
    while table.advance()? {
        edges.push((table.number(columns[0])?, table.number(columns[1])?));
        weights.extend(table.optional::<u64>(columns[2])?);
    }
    let last = edges.iter().map(|&(a, b)| a.max(b)).max().unwrap_or(0);
    let plausible =
        last as usize <= edges.len() && !weights.contains(&0) && [0, edges.len()].contains(&weights.len());
    match plausible.then(|| Network::from_edges(last + 1, &edges, &weights, direction == Direction::Directed))
    {
        Some(network) if Parts::of(&network).members().len() == 1 => Ok(network),
        _ => refuse!("{}: this is no longer the connected network that was stored", path.display()),
    }
}
