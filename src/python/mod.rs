//! The Python module `houserule._native`. The package beside this file has its types, and the PettingZoo environment.

mod batch;
mod bots;
mod crew;
mod errors;
mod game;
mod interrupt;
mod play;
mod slot;
mod steps;

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::batch::BatchStepper;
    #[pymodule_export]
    use super::bots::BuiltInBot;
    #[pymodule_export]
    use super::errors::{Error, IllegalMove};
    #[pymodule_export]
    use super::game::{Game, check, load};
    #[pymodule_export]
    use super::play::{Play, Seat};
    #[pymodule_export]
    use super::steps::{Spaces, Stepper};

    /// The names of the shipped games and variants.
    #[pyfunction]
    fn games() -> Vec<&'static str> {
        crate::load::store::shipped_games()
    }

    /// Runs the `houserule` command, and gives its exit status.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| u8::from(crate::cli::run(arguments) != std::process::ExitCode::SUCCESS))
    }

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
