//! `kinetra._core`, the native part of the Python package.
//!
//! The API, with its types and its documentation, is the Python in `python/kinetra`. It reaches scenes and worlds by
//! a few [calls](call::Call) that carry an operation's name. So only short tables are compiled for each number type,
//! and each conversion is compiled once.
#![cfg(feature = "python")]

mod arrays;
mod call;
mod constructors;
mod convert;
mod dynamics;
mod error;
mod interrupt;
mod pickle;
mod recording;
mod scene;
mod shape;
mod world;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Carries out a command line of the `kinetra` command, and returns its exit status.
#[pyfunction]
fn execute(py: Python<'_>, command_line: Vec<OsString>) -> u8 {
    py.detach(|| kinetra_cli::execute(command_line))
}

#[pymodule(name = "_core")]
fn native_module(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(execute, module)?)?;
    module.add_function(wrap_pyfunction!(constructors::make, module)?)?;
    module.add_class::<dynamics::NativeModel>()?;
    module.add_class::<recording::NativeRecording>()?;
    module.add_class::<scene::NativeScene>()?;
    module.add_class::<shape::NativeShape>()?;
    module.add_class::<world::NativeBatch>()?;
    module.add_class::<world::NativeSnapshot>()?;
    module.add_class::<world::NativeWorld>()?;
    Ok(())
}
