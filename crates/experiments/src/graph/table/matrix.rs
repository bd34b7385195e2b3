//! Reads a matrix: the cell in row a and column b is the link from a to b.

use foldhash::HashSet;

use super::square::{Square, is_no_link};
use crate::base::text::counted;
use crate::graph::builder::Builder;
use crate::graph::flaw::{Flaw, quoted, reject};
use crate::graph::options::Direction;
use crate::graph::words::{is_number, number};

/// Reads the links of a matrix. Its nodes are numbered in the order of its rows.
pub fn read(square: &Square<'_>, direction: Direction, builder: &mut Builder<'_>) -> Result<(), Flaw> {
    builder.lists_each_direction = true;
    declare_nodes(square, builder)?;
    let columns = columns_of_nodes(square, builder)?;
    let (mut one_way_cells, mut two_way_cells) = (0, 0);
    for (from, row) in square.rows.iter().enumerate() {
        for to in 0..square.size() {
            let cell = square.cell(from, columns[to]);
            if from == to || is_no_link(cell) {
                continue;
            }
            if !number(cell).is_some_and(|value| value > 0.0) {
                reject!(
                    row.offset(),
                    "{} is in a matrix, whose cells are numbers above 0, or else 0 or empty for no link",
                    quoted(cell)
                );
            }
            // A table of ones says only which links there are.
            if number(cell) != Some(1.0) {
                builder.notice("latency");
            }
            let weight = if builder.attribute.is_some() { Some(row.with_point(cell)?) } else { None };
            builder.edge_between((from as u32, to as u32), weight.as_deref(), row.offset())?;
            if !is_no_link(square.cell(to, columns[from])) {
                two_way_cells += 1;
            } else if direction == Direction::Undirected {
                one_way_cells += 1;
                builder.edge_between((to as u32, from as u32), weight.as_deref(), row.offset())?;
            }
        }
    }
    if one_way_cells > 0 && two_way_cells > 0 {
        builder.notes.push(format!(
            "added the way back for {} that the matrix gives one way only; direction = \"directed\" would not",
            counted(one_way_cells, "link")
        ));
    }
    Ok(())
}

fn declare_nodes(square: &Square<'_>, builder: &mut Builder<'_>) -> Result<(), Flaw> {
    let names = if square.has_left_names { square.left_names() } else { square.top_names.clone() };
    for (index, row) in square.rows.iter().enumerate() {
        match names.get(index) {
            Some(name) => builder.declare(name, row.offset())?,
            None => builder.declare(&index.to_string(), row.offset())?,
        };
    }
    if names.first().is_some_and(|name| is_number(name)) {
        builder.notes.push("read the numbers at the matrix's edge as the names of its nodes".into());
    }
    const SUMMARIES: [&str; 6] = ["average", "avg", "mean", "median", "sum", "total"];
    if let Some(name) = names.last().filter(|name| SUMMARIES.contains(&name.to_lowercase().as_str())) {
        builder.notes.push(format!("took {} for a node; if it sums up the others, delete it", quoted(name)));
    }
    Ok(())
}

/// The column of each node. Named columns may be in another order than the rows.
fn columns_of_nodes(square: &Square<'_>, builder: &mut Builder<'_>) -> Result<Vec<usize>, Flaw> {
    let mut columns: Vec<usize> = (0..square.size()).collect();
    if square.top_names.is_empty() || !square.has_left_names {
        return Ok(columns);
    }
    let offset = square.rows[0].offset();
    if square.top_names.iter().all(|name| builder.has_node(name)) {
        let mut placed = HashSet::default();
        for (column, name) in square.top_names.iter().enumerate() {
            let node = builder.node(name, offset)?;
            if !placed.insert(node) {
                reject!(offset, "two columns are called {}", quoted(name));
            }
            columns[node as usize] = column;
        }
        return Ok(columns);
    }
    // The columns' names may be short for the rows', but a shared name must be in the same place.
    for (name, row) in square.top_names.iter().zip(square.rows) {
        if builder.has_node(name) && row.name(0) != *name && !is_number(name) {
            reject!(
                row.offset(),
                "this row is {}, but its column is {}; give the rows and the columns the same names",
                quoted(row.name(0)),
                quoted(name)
            );
        }
    }
    builder
        .notes
        .push("the matrix's columns are not named as its rows are; took them in the same order".into());
    Ok(columns)
}
