//! Reading a file of any size or encoding, and replacing one without risk to it.
//!
//! This crate is internal to `kinetra` and promises no stable API.

mod draft;
mod read;

pub use draft::{Draft, replace};
pub use read::{MOST_BYTES, decode_text, read};
