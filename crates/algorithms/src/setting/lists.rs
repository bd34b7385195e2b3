//! Lists of distinct numbers, as in `list(3,1,2)` and `nodes(0,2)`.

use std::collections::HashSet;
use std::fmt;

use ringleader_sim_core::Invalid;
use ringleader_sim_core::internal::{Call, integer, real};

/// Reads the arguments of `call`. `what` names one of them in a message.
pub(super) fn read<T>(call: &Call<'_>, what: &str, wrap: fn(u32) -> T) -> Result<Vec<T>, Invalid> {
    let mut seen = HashSet::new();
    let mut items = Vec::new();
    for text in &call.arguments {
        let Ok(number) = integer(text) else {
            let fault = if real(text).is_ok_and(|number| number > f64::from(u32::MAX)) {
                "too large"
            } else {
                "not valid"
            };
            return Err(Invalid::new(format!(
                "{what} `{text}` is {fault}; each is a whole number from 0 to {}, which is 2^32 - 1",
                u32::MAX
            )));
        };
        if !seen.insert(number) {
            return Err(Invalid::new(format!("{what} {number} is repeated; each may appear once")));
        }
        items.push(wrap(number));
    }
    Ok(items)
}

/// Writes `name(a,b,c)`.
pub(crate) fn write(f: &mut fmt::Formatter<'_>, name: &str, items: &[impl fmt::Display]) -> fmt::Result {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    write!(f, "{name}({})", items.join(","))
}
