//! How a call went, and which library this is.

use std::ffi::c_char;

use crate::border::last_message;

/// Rises whenever the header gains something. A library serves every header whose level is at most its own.
pub const KINETRA_API_LEVEL: u32 = 1;

/// How a call went. Later versions may add failures.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KinetraStatus {
    /// It succeeded.
    Ok = 0,
    /// A pointer is null.
    NullPointer,
    /// An array to write is too short. It has been filled as far as it goes, and any count says how many there are.
    ShortBuffer,
    /// What a handle named is gone, or it never named anything.
    StaleHandle,
    /// A number, an enum's value, a length or a definition is not valid.
    InvalidArgument,
    /// Nothing has that name.
    NotFound,
    /// The call does not apply to this kind of thing, or to this number type.
    NotApplicable,
    /// A model or a saved world cannot be read or written.
    BadFile,
    /// Another call is using the object, on another thread or around this callback.
    Busy,
    /// The operating system would not start threads.
    NoThreads,
    /// A bug in kinetra. An object that was being changed can then only be destroyed.
    Internal,
}

/// Why this thread's last failed call failed, and what to do. It is never null, and lasts until the next failure.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_last_error() -> *const c_char {
    last_message()
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The `KINETRA_API_LEVEL` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_api_level() -> u32 {
    KINETRA_API_LEVEL
}
