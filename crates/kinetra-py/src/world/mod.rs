//! Worlds of any number type, behind one trait object that speaks `f64`.

mod batch;
mod bodies;
mod deformables;
mod drivers;
mod queries;
mod spawns;
mod stepping;
mod whole;

use std::any::Any;

pub use batch::NativeBatch;
use kinetra::math::{Fixed, Scalar};
use kinetra::{Event, Number, SavedWorldError, Settings, Snapshot, World};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::call::{Call, Reply};
use crate::convert::{FromPython, Object, Target, ToPython};
use crate::error::{Outcome, in_use, invalid};
use crate::scene::NativeScene;

/// A number type of worlds, which Python sees as `f64`.
pub trait Precision: Number + ToPython + FromPython {}

impl<S: Number + ToPython + FromPython> Precision for S {}

trait AnyWorld: Send + Sync {
    /// `kind` and `id` say which of its things a call concerns.
    fn read<'py>(&self, kind: &str, id: u64, call: &Call<'_, 'py>) -> Reply<'py>;
    fn edit<'py>(&mut self, kind: &str, id: u64, call: &Call<'_, 'py>) -> Reply<'py>;
}

trait AnySnapshot: Any + Send + Sync {
    fn to_world(&self) -> NativeWorld;
}

/// A world, and the events of all the steps that its last call took.
struct Held<S: Number> {
    world: World<S>,
    events: Vec<Event<S>>,
}

impl<S: Precision> AnyWorld for Held<S> {
    fn read<'py>(&self, kind: &str, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
        let world = &self.world;
        match kind {
            "spawn" => spawns::read(world, id, call),
            "body" => bodies::read_body(world, id, call),
            "collider" => bodies::read_collider(world, id, call),
            "constraint" => bodies::read_constraint(world, id, call),
            "character" => drivers::read_character(world, id, call),
            "vehicle" => drivers::read_vehicle(world, id, call),
            "deformable" => deformables::read(world, id, call),
            "compliant distance" => deformables::read_distance(world, id, call),
            "query" => queries::ask(world, call),
            _ => whole::read(self, call),
        }
    }

    fn edit<'py>(&mut self, kind: &str, id: u64, call: &Call<'_, 'py>) -> Reply<'py> {
        let world = &mut self.world;
        match kind {
            "step" => stepping::advance(self, call),
            "spawn" => spawns::edit(world, id, call),
            "body" => bodies::edit_body(world, id, call),
            "collider" => bodies::edit_collider(world, id, call),
            "constraint" => bodies::edit_constraint(world, id, call),
            "character" => drivers::edit_character(world, id, call),
            "vehicle" => drivers::edit_vehicle(world, id, call),
            "deformable" => deformables::edit(world, id, call),
            "compliant distance" => deformables::edit_distance(world, id, call),
            "query" => queries::explode(world, call),
            _ => whole::edit(self, call),
        }
    }
}

impl<S: Precision> AnySnapshot for Snapshot<S> {
    fn to_world(&self) -> NativeWorld {
        NativeWorld::holding(self.world().clone())
    }
}

#[pyclass(name = "Snapshot", module = "kinetra._core")]
pub struct NativeSnapshot(Box<dyn AnySnapshot>);

#[pymethods]
impl NativeSnapshot {
    fn to_world(&self) -> NativeWorld {
        self.0.to_world()
    }
}

/// Python's own count of borrows guards it: any number of threads may read it, or one may change it.
#[pyclass(name = "World", module = "kinetra._core")]
pub struct NativeWorld(Box<dyn AnyWorld>);

impl NativeWorld {
    pub fn holding<S: Precision>(world: World<S>) -> Self {
        Self(Box::new(Held { events: world.events().to_vec(), world }))
    }
}

#[pymethods]
impl NativeWorld {
    /// An empty world. Without `settings`, it has those that `scene` asks for.
    #[new]
    fn new(number: &str, settings: &Object, scene: &Object) -> Outcome<Self> {
        let settings = match Option::from_python(settings)? {
            Some(settings) => settings,
            None if scene.is_none() => Settings::default(),
            None => Settings::from(&NativeScene::within(scene)?.0.options),
        };
        Ok(match number {
            f64::NAME => Self::holding(World::<f64>::with_settings(settings)?),
            f32::NAME => Self::holding(World::<f32>::with_settings(settings)?),
            Fixed::NAME => Self::holding(World::<Fixed>::with_settings(settings)?),
            _ => return Err(invalid(format_args!("the number type {number:?} is none of 'f64', 'f32', 'fixed'"))),
        })
    }

    /// In whichever number type it was saved.
    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> Outcome<Self> {
        Ok(py.detach(|| match World::<f64>::from_bytes(data) {
            Err(SavedWorldError::NumberType { found: f32::NAME, .. }) => {
                World::<f32>::from_bytes(data).map(Self::holding)
            }
            Err(SavedWorldError::NumberType { .. }) => World::<Fixed>::from_bytes(data).map(Self::holding),
            read => read.map(Self::holding),
        })?)
    }

    #[pyo3(signature = (owner, kind, id, name, *arguments))]
    fn read<'py>(
        slf: &Bound<'py, Self>,
        owner: &Object<'py>,
        kind: &str,
        id: u64,
        name: &str,
        arguments: &Bound<'py, PyTuple>,
    ) -> Reply<'py> {
        let call = Call { name, arguments, target: Target { world: Some(owner), ..Target::new(slf.py()) } };
        slf.try_borrow().map_err(|_| in_use("world"))?.0.read(kind, id, &call)
    }

    #[pyo3(signature = (owner, kind, id, name, *arguments))]
    fn edit<'py>(
        slf: &Bound<'py, Self>,
        owner: &Object<'py>,
        kind: &str,
        id: u64,
        name: &str,
        arguments: &Bound<'py, PyTuple>,
    ) -> Reply<'py> {
        let call = Call { name, arguments, target: Target { world: Some(owner), ..Target::new(slf.py()) } };
        slf.try_borrow_mut().map_err(|_| in_use("world"))?.0.edit(kind, id, &call)
    }
}
