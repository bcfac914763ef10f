//! The large parts of a scene, which its copies share. A world keeps a copy of each scene that it spawns.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use kinetra_record::{Part, Read, Reader, Record, Value, Writer, read_by_replacing};

/// Acts and is saved as a plain `T`, but is only copied when a copy changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shared<T>(Arc<T>);

impl<T: Clone> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(value))
    }

    pub(crate) fn into_inner(self) -> T {
        Arc::unwrap_or_clone(self.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

impl<T: Record> Part for Shared<T> {
    read_by_replacing!();

    fn write_to(&self, out: &mut Writer) {
        T::write_to(self, out);
    }
}

impl<T: Record> Record for Shared<T> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        T::read_from(value, reader).map(Self::new)
    }
}
