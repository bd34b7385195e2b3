//! Formulas whose rules are Python functions.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use ringleader::{Case, Formula, Measure, Number};
use scoped_tls_hkt::scoped_thread_local;

use crate::class::Class;
use crate::refusal;

type Fact = PyResult<Py<PyAny>>;

// A rule is given only the facts that it asks for, because the case notes whether they vary.
scoped_thread_local!(static FACTS: for<'a> &'a (dyn Fn(&str) -> Fact + 'a));

/// A fact of the case whose formula is being worked out.
#[pyfunction]
pub fn fact_of_case(name: &str) -> Fact {
    if !FACTS.is_set() {
        return Err(PyRuntimeError::new_err("a case works only inside the rule that was given it"));
    }
    FACTS.with(|facts| facts(name))
}

fn fact(py: Python<'_>, case: &Case<'_>, parameters: usize, name: &str) -> Fact {
    match name {
        "n" => case.n().into_py_any(py),
        "k" => case.k().into_py_any(py),
        "links" => case.links().into_py_any(py),
        "diameter_bound" => case.diameter_bound().into_py_any(py),
        "topology" => case.topology().map(|topology| topology.to_string()).into_py_any(py),
        "arguments" => Vec::from_iter((0..parameters).map(|i| case.arguments().real(i))).into_py_any(py),
        "uid_rule" => case.uid_rule().to_string().into_py_any(py),
        "uids" => Vec::from_iter(case.uids().iter().map(|uid| uid.get())).into_py_any(py),
        "initiator_rule" => case.initiator_rule().to_string().into_py_any(py),
        "initiators" => Vec::from_iter(case.initiators().iter().map(|node| node.get())).into_py_any(py),
        "is_average" => case.is_average().into_py_any(py),
        "starts_together" => case.starts_together().into_py_any(py),
        "start_gap" => case.start_gap().into_py_any(py),
        "delay" => case.delay().to_string().into_py_any(py),
        "is_fifo" => case.is_fifo().into_py_any(py),
        "live_nodes" => case.live_nodes().into_py_any(py),
        "election_timeout" => case.election_timeout().map(|delay| delay.to_string()).into_py_any(py),
        "duration" => case.duration().into_py_any(py),
        _ => Err(refusal(format!("a case has no `{name}`"))),
    }
}

/// A Python function of a case.
pub struct Rule {
    pub function: Py<PyAny>,
    pub class: &'static Class,
    /// How many parameters the algorithm has.
    pub parameters: usize,
}

impl Rule {
    pub fn of<T: for<'py> FromPyObjectOwned<'py>>(&self, case: &Case<'_>) -> T {
        Python::attach(|py| {
            FACTS
                .set(&|name| fact(py, case, self.parameters, name), || self.class.ask(py, &self.function, ()))
        })
    }
}

/// What a rule returns: a numerator and a denominator, or a float.
#[derive(FromPyObject)]
enum Quantity {
    Exact(i64, i64),
    Rounded(f64),
}

impl From<Quantity> for Number {
    fn from(quantity: Quantity) -> Self {
        match quantity {
            Quantity::Exact(numerator, denominator) => Self::from(numerator) / denominator,
            Quantity::Rounded(value) => value.into(),
        }
    }
}

pub fn formula(relation: &str, column: &str, text: &str, rule: Rule) -> PyResult<Formula> {
    let measure = measure(column)?;
    if relation == "distribution" {
        return Ok(Formula::distribution(measure, text, move |case| rule.of(case)));
    }
    let value = move |case: &Case<'_>| rule.of::<Option<Quantity>>(case);
    Ok(match relation {
        "exactly" => Formula::exactly(measure, text, value),
        "at_least" => Formula::at_least(measure, text, value),
        "at_most" => Formula::at_most(measure, text, value),
        "mean" => Formula::mean(measure, text, value),
        "variance" => Formula::variance(measure, text, value),
        _ => return Err(refusal(format!("`{relation}` is no kind of formula"))),
    })
}

fn measure(column: &str) -> PyResult<Measure> {
    use Measure::*;
    if let Some(own) = column.strip_prefix("x_") {
        return Ok(Own(own.to_owned().leak()));
    }
    let of_any = [ElectionMessages, AnnouncementMessages, Messages, Time, Rounds];
    let all = of_any.into_iter().chain([TimeToLeader, FirstTerm, SplitVote, Elections, Terms, Downtime]);
    all.clone().find(|measure| measure.column() == column).ok_or_else(|| {
        let known = Vec::from_iter(all.map(Measure::column)).join(", ");
        refusal(format!(
            "a formula cannot speak of `{column}`; write x_ and your own measure, or one of {known}"
        ))
    })
}
