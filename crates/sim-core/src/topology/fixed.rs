//! The edges of the families that have one member of each size.

pub(super) type Edges = Vec<(u32, u32)>;

pub(super) fn tree(n: u32, parent: fn(u32) -> u32) -> Edges {
    (1..n).map(|node| (parent(node), node)).collect()
}

pub(super) fn clique(n: u32) -> Edges {
    (0..n).flat_map(|b| (0..b).map(move |a| (a, b))).collect()
}

/// Node `row * side + column` is joined to the nodes right of it and below it.
pub(super) fn lattice(side: u32, wraps: bool) -> Edges {
    let mut edges = Vec::new();
    for line in 0..side {
        for from in 0..side - u32::from(!wraps) {
            let to = (from + 1) % side;
            edges.push((line * side + from, line * side + to));
            edges.push((from * side + line, to * side + line));
        }
    }
    edges
}

pub(super) fn hypercube(n: u32) -> Edges {
    let pairs = (0..n).flat_map(|node| (0..n.ilog2()).map(move |bit| (node, node ^ 1 << bit)));
    pairs.filter(|(a, b)| a < b).collect()
}
