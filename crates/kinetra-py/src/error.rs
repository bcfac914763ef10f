//! The engine's errors as the exceptions of the package.

use std::fmt::Display;
use std::path::PathBuf;

use kinetra::draw::RecordingError;
use kinetra::dynamics::DynamicsError;
use kinetra::{SceneError, ShapeError, WorldError};
use pyo3::exceptions::{PyException, PyOSError, PyTypeError};
use pyo3::prelude::*;
use pyo3::{CastError, import_exception};

import_exception!(kinetra, InUseError);
import_exception!(kinetra, InvalidValueError);
import_exception!(kinetra, KinetraError);
import_exception!(kinetra, LoadError);
import_exception!(kinetra, NotApplicableError);
import_exception!(kinetra, SavedWorldError);
import_exception!(kinetra, StaleHandleError);
import_exception!(kinetra, UnknownNameError);

/// An exception, which `?` makes of any error of the engine's. That needs no GIL.
pub struct Error(PyErr);

pub type Outcome<T = ()> = Result<T, Error>;

pub fn invalid(message: impl Display) -> Error {
    Error(InvalidValueError::new_err(message.to_string()))
}

pub fn unknown_name(kind: &str, name: &str) -> Error {
    Error(UnknownNameError::new_err(format!("there is no {kind} named {name:?}")))
}

/// For a name that is none of a fixed few.
pub fn unknown_among(kind: &str, name: &str, names: &[&str]) -> Error {
    Error(UnknownNameError::new_err(format!("there is no {kind} named {name:?}; give one of {}", names.join(", "))))
}

/// For an object that is not `expected`.
pub fn wrong_type(object: &Bound<'_, PyAny>, expected: &str) -> Error {
    let found = object.get_type().name().map_or_else(|_| "this".into(), |name| name.to_string());
    Error(PyTypeError::new_err(format!("give {expected}, not {found}")))
}

/// For a borrow of a native object that failed.
pub fn in_use(what: &str) -> Error {
    let remedy = "guard it with a lock, or give each thread a copy";
    Error(InUseError::new_err(format!("the {what} is in use by a call that has not returned; {remedy}")))
}

impl Error {
    /// Says which argument or field could not be converted.
    #[cold]
    pub fn within(self, py: Python<'_>, place: impl Display) -> Self {
        let message = format!("{place}: {}", self.0.value(py));
        if self.0.is_instance_of::<PyTypeError>(py) {
            Self(PyTypeError::new_err(message))
        } else if self.0.is_instance_of::<PyException>(py) {
            invalid(message)
        } else {
            self
        }
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<CastError<'_, '_>> for Error {
    fn from(error: CastError<'_, '_>) -> Self {
        Self(error.into())
    }
}

impl From<WorldError> for Error {
    fn from(error: WorldError) -> Self {
        let message = error.to_string();
        Self(match error {
            WorldError::Scene(error) => return error.into(),
            WorldError::StaleHandle { .. } => StaleHandleError::new_err(message),
            WorldError::UnknownName { .. } => UnknownNameError::new_err(message),
            WorldError::NotApplicable { .. } => NotApplicableError::new_err(message),
            WorldError::Threads { .. } => KinetraError::new_err(message),
            _ => InvalidValueError::new_err(message),
        })
    }
}

impl From<SceneError> for Error {
    fn from(error: SceneError) -> Self {
        let message = error.to_string();
        Self(match error {
            SceneError::UnknownName { .. } => UnknownNameError::new_err(message),
            SceneError::UnknownBody => StaleHandleError::new_err(message),
            _ => InvalidValueError::new_err(message),
        })
    }
}

impl From<ShapeError> for Error {
    fn from(error: ShapeError) -> Self {
        invalid(error)
    }
}

impl From<DynamicsError> for Error {
    fn from(error: DynamicsError) -> Self {
        invalid(error)
    }
}

impl From<kinetra::LoadError> for Error {
    fn from(error: kinetra::LoadError) -> Self {
        Self(LoadError::new_err((error.to_string(), error.file.clone(), error.line)))
    }
}

impl From<kinetra::SavedWorldError> for Error {
    fn from(error: kinetra::SavedWorldError) -> Self {
        let message = error.to_string();
        Self(match error {
            kinetra::SavedWorldError::Io { path, source, .. } => os_error(path, &source, message),
            _ => SavedWorldError::new_err(message),
        })
    }
}

impl From<RecordingError> for Error {
    fn from(error: RecordingError) -> Self {
        let message = error.to_string();
        Self(match error {
            RecordingError::Io { path, source, .. } => os_error(path, &source, message),
            _ => InvalidValueError::new_err(message),
        })
    }
}

fn os_error(path: PathBuf, source: &std::io::Error, message: String) -> PyErr {
    match source.raw_os_error() {
        // From the number, Python picks a subclass such as `FileNotFoundError`.
        Some(number) if cfg!(unix) => PyOSError::new_err((number, source.to_string(), path.into_os_string())),
        _ => std::io::Error::new(source.kind(), message).into(),
    }
}
