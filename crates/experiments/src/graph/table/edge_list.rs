//! Reads a table with one edge in each row.

use super::header::Header;
use super::rows::{Row, Table};
use super::split::Separator;
use crate::base::text::{counted, line_of};
use crate::graph::builder::{Builder, position_of};
use crate::graph::flaw::{Flaw, quoted, reject};
use crate::graph::words::{is_counter, is_fraction, is_number};

/// Reads the rows below `header`.
pub fn read(table: &Table<'_>, header: &Header, builder: &mut Builder<'_>) -> Result<(), Flaw> {
    let weight_column = builder.attribute.and_then(|attribute| weight_column(header, attribute));
    header.names.iter().for_each(|name| builder.notice(name));
    let has_header_row = !header.names.is_empty() && !header.is_comment;
    // Under a CSV header, `#rust` is a name and `# rust` a comment.
    let names_may_have_marks = has_header_row && table.separator != Separator::Blanks;
    let mut skipped = Vec::new();
    for row in table.rows().skip_while(|row| row.offset() < header.body_offset) {
        if row.is_comment() {
            if !is_like_an_edge(row) {
                continue;
            }
            if !names_may_have_marks {
                skipped.push(row);
                continue;
            }
        }
        let repeats_header = has_header_row && row.fields().take(header.names.len()).eq(&header.names);
        if !repeats_header {
            add_edge(row, header, weight_column, builder)?;
        }
    }
    builder.notes.extend(header.note.clone());
    check_skipped(table, &skipped, builder)
}

/// Without a header, the weight follows the ends.
fn weight_column(header: &Header, attribute: &str) -> Option<usize> {
    if let Some(column) = position_of(attribute, header.names.iter().map(String::as_str)) {
        return Some(column);
    }
    let is_unnamed = header.names.is_empty() || header.is_comment;
    if is_unnamed && attribute == "weight" { Some(header.ends.0.max(header.ends.1) + 1) } else { None }
}

/// Whether a comment has several fields and no space after its mark.
fn is_like_an_edge(comment: Row<'_>) -> bool {
    let after_mark = comment.line().get(1..).unwrap_or_default();
    comment.fields().count() > 1 && !after_mark.starts_with([' ', '#'])
}

fn add_edge(
    row: Row<'_>,
    header: &Header,
    weight_column: Option<usize>,
    builder: &mut Builder<'_>,
) -> Result<(), Flaw> {
    let (source, target) = (row.name(header.ends.0), row.name(header.ends.1));
    if source.is_empty() || target.is_empty() {
        reject!(
            row.offset(),
            "{} is no edge: it needs a source and a target; if the file is no edge list, set graph_format = \"adjacency\" or \"matrix\"",
            quoted(row.line())
        );
    }
    let Some(attribute) = builder.attribute else {
        return builder.edge(source, target, None, row.offset());
    };
    let is_too_wide = !header.names.is_empty() && row.width() > header.names.len();
    if is_too_wide && row.separator() == Separator::Byte(b',') {
        reject!(row.offset(), "this row has more fields than the header; write decimals with a point");
    }
    let weight = match weight_column {
        _ if row.line().contains("{'") => in_braces(row.line(), attribute),
        Some(column) => row.field(column),
        None => "",
    };
    builder.edge(source, target, Some(&row.with_point(weight)?), row.offset())
}

/// The value of `attribute` in the `{'weight': 2}` that networkx writes. Empty if there is none.
fn in_braces<'t>(line: &'t str, attribute: &str) -> &'t str {
    let Some((_, attributes)) = line.split_once('{') else { return "" };
    let pairs: Vec<(&str, &str)> =
        attributes.split([',', '}']).filter_map(|pair| pair.split_once(':')).collect();
    let keys = pairs.iter().map(|(key, _)| key.trim().trim_matches('\''));
    let Some(place) = position_of(attribute, keys) else { return "" };
    let value = pairs[place].1.trim();
    // With numpy 2 it is `np.float64(2.0)`.
    match value.rsplit_once('(') {
        Some((_, inner)) => inner.trim_end_matches(')'),
        None => value,
    }
}

/// Looks again at the comments that might have been edges, now that the nodes are known.
fn check_skipped(table: &Table<'_>, skipped: &[Row<'_>], builder: &mut Builder<'_>) -> Result<(), Flaw> {
    if let Some(row) = skipped.iter().find(|row| builder.has_node(row.name(0))) {
        reject!(
            row.offset(),
            "this line begins as a comment does, but {} is also a node; save the file as CSV with the header `source,target`",
            quoted(row.name(0))
        );
    }
    let doubtful: Vec<&Row<'_>> = skipped.iter().filter(|row| builder.has_node(row.name(1))).collect();
    if let Some(first) = doubtful.first() {
        builder.notes.push(format!(
            "skipped {} that may be edges, from line {}; in a CSV file with the header `source,target`, names may begin with `#`",
            counted(doubtful.len() as u64, "comment"),
            line_of(table.text, first.offset())
        ));
    }
    Ok(())
}

/// Notes a first edge that may have been meant as a header.
pub fn note_doubtful_header(header: &Header, rows: &[Row<'_>], builder: &mut Builder<'_>) {
    let [first, others @ ..] = &rows[header.rows..] else { return };
    if !header.names.is_empty() {
        return;
    }
    // A data frame without names numbers its columns from 0.
    let numbers_columns = first.field(0) == "0" && is_counter(first.fields());
    let is_doubtful = if numbers_columns {
        let is_repeated = others.iter().any(|row| row.name(0) == "0" && row.name(1) == "1");
        let heads_fractions = others.iter().any(|row| is_fraction(row.field(2)));
        builder.first_edge_stands_alone() || is_repeated || heads_fractions
    } else {
        builder.first_edge_stands_alone() && !is_number(first.field(0))
    };
    if is_doubtful {
        builder.notes.push(
            "read the first row as an edge; if it is a header, name its columns `source` and `target`; if not, graph_format = \"edges\" says so".into(),
        );
    }
}
