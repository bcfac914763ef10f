//! The flat containers that a world's state is made of. They link by index, so a copy is a snapshot.

mod active;
mod adjacency;
mod arena;
mod colours;
mod sets;

pub(crate) use active::ActiveList;
pub(crate) use adjacency::Adjacency;
pub(crate) use arena::{Arena, Key, Vacant};
pub(crate) use colours::{COLOURS, Colours, LINKED};
pub(crate) use sets::Sets;

/// An index that refers to nothing.
pub(crate) const NONE: u32 = u32::MAX;

/// The element at `index`, after growing `items` with `filler` to reach it.
pub(crate) fn grown<T: Clone>(items: &mut Vec<T>, index: u32, filler: T) -> &mut T {
    if items.len() <= index as usize {
        items.resize(index as usize + 1, filler);
    }
    &mut items[index as usize]
}

/// Frees the memory of a buffer that one step blew up, as the first does with an event for each contact.
pub(crate) fn release_surplus<T>(buffer: &mut Vec<T>) {
    const ALWAYS_KEPT_BYTES: usize = 256 << 10;
    if buffer.capacity() * size_of::<T>() > ALWAYS_KEPT_BYTES && buffer.len() < buffer.capacity() / 16 {
        buffer.shrink_to(buffer.capacity() / 2);
    }
}
