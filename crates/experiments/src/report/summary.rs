//! The page's summary: a labelled row for each cell, which begins with what the experiment asks about.

use itertools::Itertools;

use super::table::{self, Column};
use super::{asked, markup};
use crate::analysis::{Findings, SUMMARY};
use crate::base::text::counted;
use crate::config::Key;
use crate::plan::Plan;

/// The longest summary. `summary.csv` has it all.
const MOST_ROWS: usize = 1000;
/// The characters that fit beside the labels on a printed page. Further columns go in another table.
const WIDEST_TABLE: usize = 84;
/// The space around a column, in characters.
const COLUMN_GAP: usize = 2;

pub fn section(plan: &Plan, findings: &Findings) -> String {
    let mut labels = labels(plan);
    let mut groups = column_groups(plan, findings);
    for column in groups.iter_mut().flatten().chain([&mut labels]) {
        column.values.truncate(MOST_ROWS);
    }

    let notes = table::notes(groups.iter().flatten().flat_map(|column| &column.values));
    let rows = counted(labels.values.len() as u64, "row");
    let extent = if plan.cells.len() > MOST_ROWS {
        format!("for the first of {}", counted(plan.cells.len() as u64, "cell"))
    } else {
        "one for each cell".to_owned()
    };
    let mut html = format!(
        "<h2 id=\"summary\">Summary</h2>\n<p>The table has {rows}, {extent}. What is claimed or plotted comes first. Measures are means over the successful elections, unless the heading says otherwise; {} has them all.</p>\n",
        markup::file_link(SUMMARY)
    );
    for (place, columns) in split_to_fit(groups).into_iter().enumerate() {
        if place > 0 {
            html += "<p>The same rows, with further columns:</p>\n";
        }
        html += &markup::table(&[vec![labels.clone()], columns].concat());
    }
    html + &notes.iter().map(|note| format!("<p>{}</p>\n", html_escape::encode_text(note))).join("")
}

/// Names each cell by its sweep, and by the parameters that tell it from the others.
fn labels(plan: &Plan) -> Column {
    let differs = |&key: &Key| !plan.cells.iter().map(|cell| cell.value(key)).all_equal();
    let is_alone = plan.cells.len() == 1;
    let main_keys = [Key::Algorithm, Key::N].into_iter().filter(|key| is_alone || differs(key)).collect_vec();
    let varying_keys = plan.varying_keys();
    let labels = plan.cells.iter().map(|cell| {
        let keys = main_keys.iter().chain(&varying_keys[cell.sweep]).copied().sorted().dedup();
        let sweep = if plan.experiment.sweeps.len() > 1 { plan.sweep_name(cell) } else { "" };
        let label = [sweep, &cell.describe(keys)].iter().filter(|part| !part.is_empty()).join(": ");
        // A line never ends in the middle of "n = 8". A longer name may have to part from its value.
        label.replace("= ", "=\u{a0}").replace(" n =", " n\u{a0}=").replace(" k =", " k\u{a0}=")
    });
    Column::new("cell", false, labels)
}

/// The columns in order. A measure's margin and theory are in its group, so that they stay beside it.
fn column_groups(plan: &Plan, findings: &Findings) -> Vec<Vec<Column>> {
    let mut usual: Vec<Vec<Column>> = Vec::new();
    for column in table::result_columns(plan, &findings.cells) {
        match usual.last_mut() {
            Some(group) if column.qualifies_previous() => group.push(column),
            Some(_) | None => usual.push(vec![column]),
        }
    }
    let mut groups = Vec::new();
    for asked in asked::columns(plan, findings).into_iter().filter(|group| group[0].has_values()) {
        match usual.iter().position(|group| group[0].name == asked[0].name) {
            Some(place) if usual[place].iter().any(Column::is_uncertainty) => {
                groups.push(usual.remove(place))
            }
            Some(place) => groups.push([asked, usual.remove(place).split_off(1)].concat()),
            None => groups.push(asked),
        }
    }
    groups.extend(usual);
    groups
}

/// Deals the groups out, in order, to tables that each fit the page's width.
fn split_to_fit(groups: Vec<Vec<Column>>) -> Vec<Vec<Column>> {
    let width = |columns: &[Column]| columns.iter().map(least_width).sum::<usize>();
    let mut tables: Vec<Vec<Column>> = Vec::new();
    for group in groups {
        match tables.last_mut() {
            Some(table) if width(table) + width(&group) <= WIDEST_TABLE => table.extend(group),
            Some(_) | None => tables.push(group),
        }
    }
    tables
}

/// In characters. A heading may break between its words, and a number may not break.
fn least_width(column: &Column) -> usize {
    let unbroken = column.name.split(' ').chain(column.values.iter().map(String::as_str));
    unbroken.map(|text| text.chars().count()).max().unwrap_or(0) + COLUMN_GAP
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_that_does_not_fit_goes_whole_into_the_next_table() {
        let third = Column::new("a", true, ["9".repeat(WIDEST_TABLE / 3 - COLUMN_GAP)].into_iter());
        let tables = split_to_fit([1, 1, 2, 1].map(|count| vec![third.clone(); count]).into());
        assert_eq!(tables.iter().map(Vec::len).collect_vec(), [2, 3]);
    }
}
