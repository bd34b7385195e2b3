//! Lists of distinct numbers, as in `list(3,1,2)` and `nodes(0,2)`.

use std::collections::HashSet;
use std::fmt;

use ringleader_sim_core::Invalid;
use ringleader_sim_core::internal::{Call, integer};

pub(super) fn read<T>(call: &Call<'_>, what: &str, wrap: fn(u32) -> T) -> Result<Vec<T>, Invalid> {
    let mut seen = HashSet::new();
    let distinct = |text: &&str| match integer(text)? {
        number if seen.insert(number) => Ok(wrap(number)),
        number => Err(Invalid::new(format!("{what} {number} is repeated; each may appear once"))),
    };
    call.arguments.iter().map(distinct).collect()
}

pub(crate) fn write(f: &mut fmt::Formatter<'_>, name: &str, items: &[impl fmt::Display]) -> fmt::Result {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    write!(f, "{name}({})", items.join(","))
}
