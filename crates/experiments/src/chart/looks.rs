//! How each series of a chart looks. Colour and shape tell its algorithm, in every chart alike. Its
//! marker's fill and its dashes tell it from that algorithm's other series.

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::canvas::{Canvas, Dash, Point};
use super::palette::{COLOURS, Colour, PAPER, SHAPES, Shape, colour, marker};

/// The numbers of each algorithm's colour and shape. No two have the same pair, and those that are
/// often compared differ in both.
const CATALOGUE: [(&str, (usize, usize)); 22] = [
    ("chang-roberts", (0, 0)),
    ("chang-roberts-relay", (5, 6)),
    ("chang-roberts-timed", (7, 5)),
    ("peterson", (1, 1)),
    ("franklin", (2, 2)),
    ("hirschberg-sinclair", (3, 3)),
    ("le-lann", (4, 4)),
    ("itai-rodeh", (6, 5)),
    ("korach-rotem-santoro", (4, 6)),
    ("floodmax", (1, 2)),
    ("floodmax-no-echo", (2, 1)),
    ("floodmax-on-change", (3, 4)),
    ("floodmax-opt", (0, 3)),
    ("echo-extinction", (6, 0)),
    ("humblet", (7, 1)),
    ("kutten", (5, 3)),
    ("bully", (2, 5)),
    ("raft", (0, 1)),
    ("raft-prevote", (1, 0)),
    ("raft-checkquorum", (2, 3)),
    ("raft-prevote-checkquorum", (3, 2)),
    ("raft-etcd", (6, 4)),
];

/// A chart of one algorithm with more series than this gives each a colour and a shape of its own.
const MOST_SERIES_IN_ONE_COLOUR: usize = 4;
const DASHES: [Dash; 6] = [&[], &[7.0, 3.0], &[1.5, 2.5], &[8.0, 2.5, 1.5, 2.5], &[3.5, 3.5], &[13.0, 3.0]];
/// The thickness of a hollow marker's rim.
const RIM: f64 = 1.3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fill {
    Solid,
    Hollow,
    LeftHalf,
    Dotted,
    RightHalf,
    Pale,
}

const FILLS: [Fill; 6] =
    [Fill::Solid, Fill::Hollow, Fill::LeftHalf, Fill::Dotted, Fill::RightHalf, Fill::Pale];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub colour: Colour,
    shape: Shape,
    fill: Fill,
    /// Of the line that joins its points. It is never solid, since that is theory.
    pub dash: Dash,
}

/// The first is solid.
pub fn dash(index: usize) -> Dash {
    DASHES[index % DASHES.len()]
}

/// The look of each series, given its algorithm, or `None` if it has several.
pub fn looks(algorithms: &[Option<&str>]) -> Vec<Look> {
    let names = algorithms.iter().flatten().copied().unique().collect_vec();
    let is_crowded = names.len() == 1 && algorithms.len() > MOST_SERIES_IN_ONE_COLOUR;
    if is_crowded || algorithms.contains(&None) {
        return (0..algorithms.len()).map(|series| Look::new((series, series), 0)).collect();
    }
    let pairs = pairs(&names);
    let mut looks = Vec::new();
    for (series, name) in algorithms.iter().flatten().enumerate() {
        let earlier = algorithms[..series].iter().filter(|other| **other == Some(name)).count();
        let (_, pair) = pairs.iter().find(|(known, _)| known == name).expect("each name has a pair");
        looks.push(Look::new(*pair, earlier));
    }
    looks
}

/// The colour and shape of each algorithm. A user's follow from its name, and move on to the next that
/// are free if another algorithm of the chart has them.
fn pairs<'a>(names: &[&'a str]) -> Vec<(&'a str, (usize, usize))> {
    let mut pairs = CATALOGUE.into_iter().filter(|(name, _)| names.contains(name)).collect_vec();
    for &name in names.iter().sorted() {
        if pairs.iter().any(|&(known, _)| known == name) {
            continue;
        }
        let hash = (xxh3_64(name.as_bytes()) % (COLOURS * SHAPES) as u64) as usize;
        let from_hash = |count: usize| (hash..hash + count).map(move |number| number % count);
        let free_colour = from_hash(COLOURS).find(|&free| pairs.iter().all(|(_, pair)| pair.0 != free));
        let colour = free_colour.unwrap_or(hash % COLOURS);
        let free_shape = from_hash(SHAPES).find(|&free| pairs.iter().all(|(_, pair)| pair.1 != free));
        let free_in_colour =
            from_hash(SHAPES).find(|&free| pairs.iter().all(|(_, pair)| *pair != (colour, free)));
        pairs.push((name, (colour, free_shape.or(free_in_colour).unwrap_or(hash % SHAPES))));
    }
    pairs
}

impl Look {
    /// For an algorithm's series number `variant`. When the fills run out, the shape changes.
    fn new((colour_number, shape_number): (usize, usize), variant: usize) -> Self {
        Self {
            colour: colour(colour_number),
            shape: marker(shape_number + variant / FILLS.len()),
            fill: FILLS[variant % FILLS.len()],
            dash: dash(1 + variant % (DASHES.len() - 1)),
        }
    }

    pub fn draw_marker(self, canvas: &Canvas, (x, y): Point, radius: f64) {
        canvas.shape(self.shape, (x, y), radius + 0.6, PAPER);
        canvas.shape(self.shape, (x, y), radius, self.colour);
        let inner = radius - RIM.min(0.35 * radius);
        let blank_side = |side: fn(f64) -> f64| {
            let corners = self.shape.outline().map(|(dx, dy)| (x + inner * side(dx), y + inner * dy));
            canvas.polygon(corners, PAPER, 1.0);
        };
        match self.fill {
            Fill::Solid => {}
            Fill::Hollow => blank_side(|dx| dx),
            Fill::LeftHalf => blank_side(|dx| dx.max(0.0)),
            Fill::RightHalf => blank_side(|dx| dx.min(0.0)),
            Fill::Dotted => {
                blank_side(|dx| dx);
                canvas.shape(Shape::CIRCLE, (x, y), 0.3 * radius, self.colour);
            }
            Fill::Pale => {
                blank_side(|dx| dx);
                let corners = self.shape.outline().map(|(dx, dy)| (x + inner * dx, y + inner * dy));
                canvas.polygon(corners, self.colour, 0.4);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_algorithm_looks_the_same_in_any_company() {
        assert!(CATALOGUE.iter().map(|(_, pair)| pair).all_unique());
        let alone = looks(&[Some("peterson")])[0];
        let among = looks(&[Some("mine"), Some("franklin"), Some("peterson"), Some("peterson")]);
        assert_eq!(among[2], alone);
        assert_eq!((among[3].colour, among[3].shape), (alone.colour, alone.shape));
        assert!(among[3].fill != alone.fill && among[3].dash != alone.dash);
    }

    #[test]
    fn users_algorithms_clash_with_none() {
        let names = ["a", "b", "c", "d", "e", "chang-roberts", "peterson"];
        let pairs = pairs(&names);
        assert!(pairs.iter().map(|(_, pair)| pair.0).all_unique());
        assert!(pairs.iter().map(|(_, pair)| pair.1).all_unique());
    }
}
