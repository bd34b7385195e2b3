//! The native part of the Python package. `python/ringleader` holds the part that users see.
//!
//! `job` runs the command line's commands for Python. `definition` makes an algorithm of a Python
//! class, whose objects `process` wraps. Their handlers act through `context`, and `audit` watches
//! that they share nothing.
#![cfg(feature = "extension")]

mod audit;
mod class;
mod context;
mod definition;
mod job;
mod node;
mod process;
mod theory;
mod value;

use pyo3::prelude::*;

pyo3::create_exception!(
    ringleader,
    Error,
    pyo3::exceptions::PyException,
    "Bad input, or a failure to read or write."
);
pyo3::create_exception!(
    ringleader,
    Halt,
    pyo3::exceptions::PyBaseException,
    "Ends a handler whose trial is over."
);

fn refusal(error: impl ToString) -> PyErr {
    Error::new_err(error.to_string())
}

/// The TOML for an experiment that is given as JSON.
#[pyfunction]
fn toml_of(json: &str) -> PyResult<String> {
    let experiment: serde_json::Value = serde_json::from_str(json).map_err(refusal)?;
    toml::to_string(&experiment).map_err(refusal)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::context::{Context, Round, StandingContext};
    #[pymodule_export]
    use super::job::{Job, Lab};
    #[pymodule_export]
    use super::node::{Node, Widths};
    #[pymodule_export]
    use super::theory::fact_of_case;
    #[pymodule_export]
    use super::{Error, Halt, toml_of};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
