//! A recording of a world's motion.

use std::path::PathBuf;

use kinetra::draw::Recording;
use kinetra::{Number, World};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::{Call, Reply};
use crate::convert::{FromPython, Object};
use crate::error::{Outcome, in_use};

#[pyclass(name = "Recording", module = "kinetra._core")]
pub struct NativeRecording(Recording);

#[pymethods]
impl NativeRecording {
    #[new]
    fn new(frames_per_second: &Object) -> Outcome<Self> {
        Ok(Self(Recording::new(f64::from_python(frames_per_second)?)?))
    }

    fn times(slf: &Bound<'_, Self>) -> Outcome<Vec<f64>> {
        Ok(slf.try_borrow().map_err(|_| in_use("recording"))?.0.times().to_vec())
    }

    fn to_glb<'py>(slf: &Bound<'py, Self>) -> Outcome<Bound<'py, PyBytes>> {
        let recording = &slf.try_borrow().map_err(|_| in_use("recording"))?.0;
        Ok(PyBytes::new(slf.py(), &slf.py().detach(|| recording.to_glb())?))
    }

    fn write_file(slf: &Bound<'_, Self>, path: PathBuf) -> Outcome {
        let recording = &slf.try_borrow().map_err(|_| in_use("recording"))?.0;
        Ok(slf.py().detach(|| recording.write_file(path))?)
    }
}

/// Shows a world to the call's recording, and gives the warnings that are new.
pub fn take_frame<'py, S: Number>(world: &World<S>, call: &Call<'_, 'py>) -> Reply<'py> {
    let take = if call.arg(1)? { Recording::capture } else { Recording::record };
    let recording = call.object(0)?;
    let recording = &mut recording.cast::<NativeRecording>()?.try_borrow_mut().map_err(|_| in_use("recording"))?.0;
    let known = recording.warnings().len();
    call.py().detach(|| take(recording, world))?;
    call.give(recording.warnings()[known..].iter().map(ToString::to_string).collect::<Vec<_>>())
}
