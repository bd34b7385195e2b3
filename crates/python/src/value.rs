//! Python's values, as messages and timers.

use std::fmt;
use std::hash::{Hash, Hasher};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString, PyTuple};

use crate::class::Class;

/// An immutable value, with the class that can say what it carries.
pub struct Value {
    pub object: Py<PyAny>,
    pub class: &'static Class,
}

/// Takes a message or a timer, which must be immutable: a list could change while it is on its way.
pub fn immutable(value: Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
    static CHECK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let is_plain_tuple = |tuple: &Bound<'_, PyTuple>| tuple.iter_borrowed().all(|item| is_plain(&item));
    if !value.cast_exact::<PyTuple>().map_or_else(|_| is_plain(&value), is_plain_tuple) {
        CHECK.import(value.py(), "ringleader._states", "check_immutable")?.call1((&value,))?;
    }
    Ok(value.unbind())
}

#[inline]
fn is_plain(value: &Bound<'_, PyAny>) -> bool {
    value.is_exact_instance_of::<PyInt>()
        || value.is_exact_instance_of::<PyString>()
        || value.is_exact_instance_of::<PyBool>()
        || value.is_exact_instance_of::<PyFloat>()
        || value.is_none()
}

impl Clone for Value {
    fn clone(&self) -> Self {
        Python::attach(|py| Self { object: self.object.clone_ref(py), class: self.class })
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Python::attach(|py| self.object.bind(py).fmt(f))
    }
}

/// Python calls `1`, `True` and two named tuples with equal fields equal. Handlers can tell them apart,
/// so they are compared as frozen states are, with their types.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        Python::attach(|py| {
            let (one, another) = (self.object.bind(py), other.object.bind(py));
            if one.is_exact_instance_of::<PyString>() && another.is_exact_instance_of::<PyString>() {
                return self.class.or_panicked(py, one.eq(another));
            }
            one.is(another) || are_alike(self.class, &self.object, &other.object)
        })
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&frozen(self.class, &self.object));
    }
}

/// Bytes that two objects share only if they hold the same.
pub fn frozen(class: &Class, object: &Py<PyAny>) -> PyBackedBytes {
    Python::attach(|py| class.ask(py, &class.freeze, (object,)))
}

pub fn are_alike(class: &Class, one: &Py<PyAny>, other: &Py<PyAny>) -> bool {
    frozen(class, one) == frozen(class, other)
}
