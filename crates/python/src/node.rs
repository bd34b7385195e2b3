//! What a node is told before it starts.

use pyo3::exceptions::{PyIndexError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyRange;
use ringleader::Grant;

/// What a node knows at the start. `__init__` gets it.
#[pyclass(frozen, module = "ringleader")]
pub struct Node {
    /// Its unique identifier.
    #[pyo3(get)]
    uid: u32,
    /// Whether it starts by itself.
    #[pyo3(get)]
    is_initiator: bool,
    ports: usize,
    network_size: Option<u32>,
    diameter_bound: Option<u32>,
    delay_bound: Option<u64>,
    neighbour_uids: Option<Vec<u32>>,
}

impl Node {
    pub fn new(node: &ringleader::Node<'_>, grants: &[Grant]) -> Self {
        let has = |grant| grants.contains(&grant);
        let neighbour_uids = || node.ports().map(|port| node.neighbour_uid(port).get()).collect();
        Self {
            uid: node.uid().get(),
            is_initiator: node.is_initiator(),
            ports: node.ports().len(),
            network_size: has(Grant::NetworkSize).then(|| node.network_size()),
            diameter_bound: has(Grant::DiameterBound).then(|| node.diameter_bound()),
            delay_bound: has(Grant::DelayBound).then(|| node.delay_bound()),
            neighbour_uids: has(Grant::NeighbourUids).then(neighbour_uids),
        }
    }
}

fn granted<T>(fact: Option<T>, grant: &str) -> PyResult<T> {
    fact.ok_or_else(|| {
        PyRuntimeError::new_err(format!("nodes are told this only with granted=[\"{grant}\"]"))
    })
}

#[pymethods]
impl Node {
    /// The ports that it can send on.
    #[getter]
    fn ports<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyRange>> {
        PyRange::new(py, 0, self.ports as isize)
    }

    /// The number of nodes, if granted.
    #[getter]
    fn network_size(&self) -> PyResult<u32> {
        granted(self.network_size, "network-size")
    }

    /// A bound on the diameter in hops, if granted.
    #[getter]
    fn diameter_bound(&self) -> PyResult<u32> {
        granted(self.diameter_bound, "diameter-bound")
    }

    /// A bound on the delay of every message, if granted.
    #[getter]
    fn delay_bound(&self) -> PyResult<u64> {
        granted(self.delay_bound, "delay-bound")
    }

    /// The uid of the neighbour behind `port`, if granted.
    fn neighbour_uid(&self, port: usize) -> PyResult<u32> {
        let uids = granted(self.neighbour_uids.as_ref(), "neighbour-uids")?;
        uids.get(port).copied().ok_or_else(|| PyIndexError::new_err(format!("the node has no port {port}")))
    }

    /// A node never changes, so a state that keeps one is copied and compared without it.
    fn __deepcopy__(this: Py<Self>, _memo: Py<PyAny>) -> Py<Self> {
        this
    }
}

/// How many bits the usual fields of a message take.
#[pyclass(frozen, module = "ringleader")]
pub struct Widths(pub ringleader::Widths);

#[pymethods]
impl Widths {
    /// The bits of a uid.
    #[getter]
    fn uid(&self) -> u64 {
        self.0.uid()
    }

    /// The bits of a count of nodes or hops.
    #[getter]
    fn count(&self) -> u64 {
        self.0.count()
    }

    /// The bits of a field that takes one of so many `values`.
    #[staticmethod]
    fn one_of(values: u64) -> u64 {
        ringleader::Widths::one_of(values)
    }
}
