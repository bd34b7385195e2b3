//! The edges of the random families.

use std::collections::HashSet;

use super::fixed::{Edges, clique};
use crate::network::Parts;
use crate::random::Stream;

/// Attempted swaps an edge, after which a regular graph has forgotten where it began.
const SWAPS: usize = 10;

/// Decodes a uniform Prüfer sequence, in linear time.
pub(super) fn tree(n: u32, stream: &mut Stream) -> Edges {
    if n < 2 {
        return Vec::new();
    }
    let code: Vec<usize> = (2..n).map(|_| stream.index(n as usize)).collect();
    let mut children = vec![0u32; n as usize];
    code.iter().for_each(|&parent| children[parent] += 1);
    let next_leaf =
        |children: &[u32], from: usize| from + children[from..].iter().take_while(|&&c| c > 0).count();
    let mut scan = next_leaf(&children, 0);
    let (mut leaf, mut edges) = (scan, Vec::new());
    for parent in code {
        edges.push((leaf as u32, parent as u32));
        children[parent] -= 1;
        if children[parent] == 0 && parent < scan {
            leaf = parent;
        } else {
            scan = next_leaf(&children, scan + 1);
            leaf = scan;
        }
    }
    edges.push((leaf as u32, n - 1));
    edges
}

/// Skips from one chosen pair to the next, so the time follows the edges and not the pairs.
pub(super) fn gnp(n: u32, p: f64, stream: &mut Stream) -> Edges {
    let mut edges = Vec::new();
    let rate = -libm::log1p(-p);
    let (mut a, mut b) = (0u64, 1);
    while p > 0.0 && b < n {
        a = a.saturating_add((stream.exponential() / rate) as u64);
        while b < n && a >= u64::from(b) {
            a -= u64::from(b);
            b += 1;
        }
        if b < n {
            edges.push((a as u32, b));
            a += 1;
        }
    }
    let mut joined = Vec::new();
    for part in Parts::among(n, edges.iter().copied(), true).members() {
        if !joined.is_empty() {
            edges.push((joined[stream.index(joined.len())], part[stream.index(part.len())].get()));
        }
        joined.extend(part.iter().map(|node| node.get()));
    }
    edges
}

pub(super) fn regular(n: u32, degree: u32, stream: &mut Stream) -> Edges {
    // Swaps rarely succeed in a dense graph, so draw what it lacks. It is connected in any case.
    if 2 * degree >= n {
        let lacking: HashSet<_> = swapped(circulant(n, n - 1 - degree, stream), stream).into_iter().collect();
        return clique(n).into_iter().filter(|edge| !lacking.contains(edge)).collect();
    }
    let mut edges = circulant(n, degree, stream);
    // The only connected graph of degree 2 is the cycle.
    if degree <= 2 {
        return edges;
    }
    loop {
        edges = swapped(edges, stream);
        if Parts::among(n, edges.iter().copied(), true).members().len() == 1 {
            return edges;
        }
    }
}

fn ordered(a: u32, b: u32) -> (u32, u32) {
    (a.min(b), a.max(b))
}

/// Seats the nodes round a table at random, and joins each to its nearest `degree`.
fn circulant(n: u32, degree: u32, stream: &mut Stream) -> Edges {
    let mut seats = Vec::from_iter(0..n);
    stream.shuffle(&mut seats);
    let near = (0..n).flat_map(|seat| (1..=degree / 2).map(move |step| (seat, (seat + step) % n)));
    let across = (0..n / 2 * (degree % 2)).map(|seat| (seat, seat + n / 2));
    near.chain(across).map(|(a, b)| ordered(seats[a as usize], seats[b as usize])).collect()
}

/// Swaps the ends of random pairs of edges, which keeps every degree.
fn swapped(mut edges: Edges, stream: &mut Stream) -> Edges {
    let mut present: HashSet<_> = edges.iter().copied().collect();
    for _ in 0..SWAPS * edges.len() {
        let (i, j) = (stream.index(edges.len()), stream.index(edges.len()));
        let ((a, b), (c, d)) = (edges[i], edges[j]);
        let (c, d) = if stream.below(2) == 0 { (c, d) } else { (d, c) };
        let new = [ordered(a, c), ordered(b, d)];
        if a != c && b != d && !new.iter().any(|edge| present.contains(edge)) {
            present.remove(&edges[i]);
            present.remove(&edges[j]);
            present.extend(new);
            [edges[i], edges[j]] = new;
        }
    }
    edges
}

/// A random end of a random edge is a node chosen in proportion to its degree.
pub(super) fn preferential(n: u32, m: u32, stream: &mut Stream) -> Edges {
    let mut edges = clique(m + 1);
    let mut chosen_by = vec![0; n as usize];
    for node in m + 1..n {
        let older = edges.len();
        while edges.len() < older + m as usize {
            let end = stream.index(2 * older);
            let target = <[u32; 2]>::from(edges[end / 2])[end % 2];
            if std::mem::replace(&mut chosen_by[target as usize], node) != node {
                edges.push((target, node));
            }
        }
    }
    edges
}
