//! The words on axes and in legends.

use indexmap::IndexSet;
use indicatif::HumanCount;
use itertools::Itertools;

use crate::base::expression::{Expression, Quantile, Quantity};
use crate::base::text::shortened_apart;
use crate::config::SeriesKey;
use crate::plan::{printed, printed_quantity};

/// The characters that a name may take along an axis.
const LONGEST_NAME: usize = 36;

pub fn names_along_an_axis<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let names = names.map(String::as_str).collect_vec();
    // A user may give several the same name on purpose.
    let distinct: IndexSet<&str> = names.iter().copied().collect();
    let short = shortened_apart(&distinct.iter().copied().collect_vec(), LONGEST_NAME);
    names.iter().filter_map(|name| Some(short[distinct.get_index_of(name)?].clone())).collect()
}

/// The axis that these share. Quantiles of one expression are left for the legend to tell apart.
pub fn shared_label(quantities: &[Quantity]) -> String {
    let has_quantile = quantities.iter().any(|quantity| quantity.quantile.is_some());
    let labels = quantities.iter().map(|quantity| printed(&quantity.expression));
    match labels.dedup().exactly_one() {
        Ok(label) if has_quantile && quantities.len() > 1 => label,
        Ok(_) | Err(_) => quantities.iter().map(printed_quantity).join("; "),
    }
}

/// A parameter along a side of a heatmap. The names of sweeps speak for themselves.
pub fn parameter_label(key: SeriesKey) -> String {
    if key == SeriesKey::Sweep {
        return String::new();
    }
    let label = printed(&Expression::parse(key.name()).expect("a key's name is an expression"));
    let lacks_its_unit = ["_period", "_time", "_delay"].iter().any(|ending| key.name().ends_with(ending));
    if lacks_its_unit { format!("{label} (ticks)") } else { label }
}

/// How many trials a quantile needs.
pub fn trials_advice(quantile: Quantile) -> String {
    format!("the {} needs {} in a cell", quantile.words, HumanCount(quantile.trials_needed()))
}
