//! Long work, during which other Python threads run and Ctrl-C is heard.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// The work gets a pool of its own, since the shared one would have no threads after a `fork`. With 0, it has all cores.
///
/// On Ctrl-C it is told to stop, and is not waited for.
pub fn interruptibly<T: Send + 'static>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&AtomicBool) -> T + Send + 'static,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build();
    let pool =
        pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start the threads to play on: {error}")))?;
    let (stop, (sender, outcome)) = (Arc::new(AtomicBool::new(false)), mpsc::channel());
    let flag = stop.clone();
    pool.spawn(move || drop(sender.send(work(&flag))));
    py.detach(move || {
        loop {
            match outcome.recv_timeout(BETWEEN_LOOKS) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("houserule has failed inside"));
                }
                Err(RecvTimeoutError::Timeout) => {
                    Python::attach(|py| py.check_signals()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?
                }
            }
        }
    })
}
