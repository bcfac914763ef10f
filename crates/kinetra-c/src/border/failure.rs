//! Turning errors and panics into a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use kinetra::dynamics::DynamicsError;
use kinetra::{LoadError, SavedWorldError, SceneError, ShapeError, WorldError};

use crate::status::KinetraStatus;

#[derive(Debug)]
pub(crate) struct Failure {
    status: KinetraStatus,
    message: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(status: KinetraStatus, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(KinetraStatus::InvalidArgument, message)
    }

    pub fn null(name: &str) -> Self {
        Self::new(KinetraStatus::NullPointer, format!("`{name}` is null"))
    }

    pub fn not_found(kind: &str, name: &str) -> Self {
        Self::new(KinetraStatus::NotFound, format!("there is no {kind} named {name:?}"))
    }
}

impl From<WorldError> for Failure {
    fn from(error: WorldError) -> Self {
        let status = match error {
            WorldError::StaleHandle { .. } => KinetraStatus::StaleHandle,
            WorldError::UnknownName { .. } => KinetraStatus::NotFound,
            WorldError::NotApplicable { .. } => KinetraStatus::NotApplicable,
            WorldError::Threads { .. } => KinetraStatus::NoThreads,
            _ => KinetraStatus::InvalidArgument,
        };
        Self::new(status, error)
    }
}

macro_rules! failures {
    ($($error:ty: $status:ident),*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(KinetraStatus::$status, error)
            }
        }
    )*};
}

failures!(
    DynamicsError: InvalidArgument,
    SceneError: InvalidArgument,
    ShapeError: InvalidArgument,
    LoadError: BadFile,
    SavedWorldError: BadFile
);

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// It is empty once the thread's storage is gone, as it is in the destructors of C++ globals.
pub(crate) fn last_message() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a function of the API.
pub(crate) fn guard(body: &mut dyn FnMut() -> Outcome) -> KinetraStatus {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return KinetraStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Failure::new(KinetraStatus::Internal, format!("kinetra failed within: {text}; please report this"))
        }
    };
    let text = CString::new(failure.message.replace('\0', "\\0")).unwrap_or_default();
    MESSAGE.try_with(|message| message.replace(text)).ok();
    failure.status
}

/// The body of a function of the API: statements that may use `?`.
macro_rules! call {
    ($($body:tt)*) => {
        $crate::border::guard(&mut || {
            { $($body)* };
            Ok(())
        })
    };
}
