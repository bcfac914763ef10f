//! What every function does at the border: catch failures, find objects, and read and write the caller's memory.

#[macro_use]
mod failure;
#[macro_use]
mod memory;
#[macro_use]
mod mirror;
#[macro_use]
mod objects;

pub(crate) use failure::{Failure, Outcome, guard, last_message};
pub(crate) use memory::{Buffer, Context, Definition, items, text};
pub(crate) use mirror::{Mirror, choice};
pub(crate) use objects::{Table, Typed, number};
