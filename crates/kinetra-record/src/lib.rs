//! How a piece of state is copied, hashed, compared and saved.
//!
//! This crate is internal to `kinetra` and promises no stable API.
//!
//! A type lists its fields once, in [`record!`], [`overlay!`] or [`variants!`]. A field or a variant that is not listed
//! fails to compile. It is written as CBOR (RFC 8949) under the names of its fields, and the same walk gives its hash.
//!
//! Those names are the format of saved worlds, which is promised for good. To rename a field, list it as
//! `new as "old"`. List a new field under `added`.

mod compare;
mod containers;
mod fault;
mod geometry;
mod macros;
mod numbers;
mod path;
mod reader;
mod value;
mod writer;

pub use compare::{Mismatch, compare};
pub use fault::{Fault, Read, ensure};
use kinetra_math::{Fixed, Scalar};
pub use path::{Step, path_text};
pub use reader::{Fields, Reader};
pub use value::Value;
pub use writer::{Purpose, Writer};

/// A piece of state.
#[doc(hidden)]
pub trait Part: Clone {
    /// Becomes a copy of `from`, in the memory that it has.
    #[inline]
    fn copy_from(&mut self, from: &Self) {
        self.clone_from(from);
    }

    /// The same for a list. A type that owns no memory does it in one go.
    #[inline]
    fn copy_list(to: &mut Vec<Self>, from: &[Self]) {
        to.truncate(from.len());
        let (common, more) = from.split_at(to.len());
        to.iter_mut().zip(common).for_each(|(to, from)| to.copy_from(from));
        to.extend_from_slice(more);
    }

    /// Whether it is its type's default, which a field under `added` leaves out of a file.
    #[inline]
    fn is_blank(&self) -> bool {
        false
    }

    /// Writes exactly one value.
    fn write_to(&self, out: &mut Writer);

    /// Takes what [`Self::write_to`] wrote. A list must have the length that it has now.
    fn read_over(&mut self, value: &Value, reader: &mut Reader) -> Read;
}

/// A piece of state that can be made from what it wrote alone.
#[doc(hidden)]
pub trait Record: Part {
    /// The inverse of [`Part::write_to`].
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self>;
}

/// A number type of which state is made.
#[doc(hidden)]
pub trait Stored: Scalar + Record {}

impl Stored for f32 {}
impl Stored for f64 {}
impl Stored for Fixed {}
