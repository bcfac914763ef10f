//! What the library owns for the caller: worlds, shapes, scenes, models and snapshots.
//!
//! Each goes by a number that is never given out again, so a stale handle, or one of another kind, finds nothing.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use kinetra::math::Scalar;

use super::{Failure, Outcome};
use crate::status::KinetraStatus;

pub(crate) struct Table<T> {
    kind: &'static str,
    slots: RwLock<BTreeMap<u64, Arc<Slot<T>>>>,
}

/// It outlasts its destruction until the calls that are using it have returned.
pub(crate) struct Slot<T> {
    kind: &'static str,
    object: RwLock<T>,
}

impl<T> Table<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, slots: RwLock::new(BTreeMap::new()) }
    }

    pub fn insert(&self, object: T) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let (id, slot) = (NEXT.fetch_add(1, Ordering::Relaxed), Slot { kind: self.kind, object: RwLock::new(object) });
        self.slots.write().unwrap_or_else(PoisonError::into_inner).insert(id, Arc::new(slot));
        id
    }

    pub fn get(&self, id: u64) -> Outcome<Arc<Slot<T>>> {
        self.slots.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned().ok_or_else(|| self.stale())
    }

    pub fn remove(&self, id: u64) -> Outcome {
        let mut slots = self.slots.write().unwrap_or_else(PoisonError::into_inner);
        let removed = slots.remove(&id);
        if slots.is_empty() {
            // An emptied map keeps a node, which a host's leak checker would report.
            slots.clear();
        }
        drop(slots);
        removed.map(drop).ok_or_else(|| self.stale())
    }

    fn stale(&self) -> Failure {
        Failure::new(KinetraStatus::StaleHandle, format!("the {} has been destroyed, or was never created", self.kind))
    }
}

/// Neither way waits. The order of racing calls would decide the result, and a callback would wait for itself.
impl<T> Slot<T> {
    pub fn read(&self) -> Outcome<RwLockReadGuard<'_, T>> {
        self.object.try_read().map_err(|error| self.refusal(matches!(error, TryLockError::WouldBlock)))
    }

    pub fn write(&self) -> Outcome<RwLockWriteGuard<'_, T>> {
        self.object.try_write().map_err(|error| self.refusal(matches!(error, TryLockError::WouldBlock)))
    }

    fn refusal(&self, busy: bool) -> Failure {
        let (status, problem) = match busy {
            true => (KinetraStatus::Busy, "is in use by another call; wait until that has returned"),
            false => (KinetraStatus::Internal, "was left half changed by a failure; destroy it"),
        };
        Failure::new(status, format!("the {} {problem}", self.kind))
    }
}

/// Something in one of the three number types.
pub(crate) enum Typed<Single, Double, Fixed> {
    F32(Single),
    F64(Double),
    Fixed(Fixed),
}

/// The [`Typed`] of a generic type.
macro_rules! any {
    ($type:ident) => { $crate::border::Typed<Box<$type<f32>>, Box<$type<f64>>, Box<$type<kinetra::math::Fixed>>> };
}

/// Evaluates an expression for whichever number type it is. This is compiled three times, so keep it short.
macro_rules! typed {
    ($any:expr, $inner:pat => $body:expr) => {
        match $any {
            $crate::border::Typed::F32($inner) => $body,
            $crate::border::Typed::F64($inner) => $body,
            $crate::border::Typed::Fixed($inner) => $body,
        }
    };
}

/// As [`typed!`], for a result that has the same number type.
macro_rules! retyped {
    ($any:expr, $inner:pat => $body:expr) => {
        match $any {
            $crate::border::Typed::F32($inner) => $crate::border::Typed::F32(Box::new($body)),
            $crate::border::Typed::F64($inner) => $crate::border::Typed::F64(Box::new($body)),
            $crate::border::Typed::Fixed($inner) => $crate::border::Typed::Fixed(Box::new($body)),
        }
    };
}

/// [`typed!`], in which the name of a world's handle stands for that world, to read.
macro_rules! reading {
    ($world:ident => $body:expr) => {
        typed!(&*$crate::world::WORLDS.get($world.id)?.read()?, $world => $body)
    };
}

/// As [`reading!`], to change.
macro_rules! changing {
    ($world:ident => $body:expr) => {
        typed!(&mut *$crate::world::WORLDS.get($world.id)?.write()?, $world => $body)
    };
}

/// The nearest number of a world's type.
pub(crate) fn number<S: Scalar>(value: f64) -> S {
    S::from_f64(value)
}
