//! The large parts of a scene, which its copies share. A world keeps a copy of each scene that it spawns.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use kinetra_record::{Part, Read, Reader, Record, Value, Writer, read_by_replacing};

/// Acts and is saved as a plain `T`, but is only copied when a copy changes.
#[derive(Clone)]
pub enum Shared<T: 'static> {
    Counted(Arc<T>),
    /// In a static, so that a library that is unloaded leaves nothing on the heap.
    Lasting(&'static T),
}

impl<T: Clone> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self::Counted(Arc::new(value))
    }

    pub(crate) fn into_inner(self) -> T {
        match self {
            Self::Counted(value) => Arc::unwrap_or_clone(value),
            Self::Lasting(value) => value.clone(),
        }
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self {
            Self::Counted(value) => value,
            Self::Lasting(value) => value,
        }
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        if let Self::Lasting(value) = *self {
            *self = Self::new(value.clone());
        }
        let Self::Counted(value) = self else { unreachable!("it has just been copied") };
        Arc::make_mut(value)
    }
}

impl<T: Default> Default for Shared<T> {
    fn default() -> Self {
        Self::Counted(Arc::default())
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        T::fmt(self, formatter)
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
