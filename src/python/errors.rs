//! Problems as exceptions, and JSON as Python's own values.

use pyo3::PyTypeInfo;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::diagnostic::Problems;

pyo3::create_exception!(
    houserule,
    Error,
    PyException,
    "A fault in rules, options or play. Its text has the source lines."
);
pyo3::create_exception!(
    houserule,
    IllegalMove,
    Error,
    "A move or an action that cannot be made now. Nothing has changed."
);

pub fn exception<E: PyTypeInfo>(problems: &Problems) -> PyErr {
    Python::attach(|py| {
        let error = PyErr::new::<E, _>(problems.to_string());
        let noted = to_python(py, &problems.to_json()).and_then(|list| error.value(py).setattr("problems", list));
        noted.err().unwrap_or(error)
    })
}

impl From<Problems> for PyErr {
    fn from(problems: Problems) -> Self {
        exception::<Error>(&problems)
    }
}

pub fn to_python<'py>(py: Python<'py>, json: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    Ok(pythonize::pythonize(py, json)?)
}
