//! Whether two worlds are in the same state, and where they are not.

use kinetra_record::{Mismatch, Purpose, Step, Value, Writer, compare, path_text};

use crate::store::NONE;
use crate::{BodyHandle, Number, World};

/// The first place at which two worlds differ. See [`World::diff`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The body that it concerns, if any: itself, or the one that a collider, an articulation or the like is on.
    pub body: Option<BodyHandle>,
    /// That body's name in its scene. It is empty if it has none.
    pub name: String,
    /// The way to it in the saved form, such as `bodies.items[3].pose.translation[2]`.
    pub field: String,
    /// What each world has there, numbers in full.
    pub values: [String; 2],
    /// Whether it lies in the solver's caches, which the hash leaves out. Everything else is then the same.
    pub is_cached: bool,
}

impl std::fmt::Display for Difference {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { body, name, field, values: [own, other], .. } = self;
        match body {
            Some(_) if !name.is_empty() => write!(formatter, "body {name:?}: ")?,
            Some(body) => write!(formatter, "body {}: ", body.0.index)?,
            None => {}
        }
        write!(formatter, "{field} is {own} here and {other} there")
    }
}

impl<S: Number> World<S> {
    /// A hash of all that a user can change or a step moves, the allocation of handles included.
    ///
    /// The same calls give the same hash on any platform, lane width, thread count and broad phase. It leaves out the
    /// solver's caches and the spawned scenes' descriptions, and takes a shape of many parts by their number and its
    /// bounds: a difference in those shows once it has moved something. Another version of kinetra may hash otherwise.
    pub fn state_hash(&self) -> u64 {
        let mut out = Writer::new(Purpose::Hash, false);
        S::write_world(self, &mut out);
        out.into_hash()
    }

    /// Where this world first differs from another: in all that is [hashed](Self::state_hash), bodies first and by
    /// handle, and failing that in the solver's caches.
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        [false, true].into_iter().find_map(|is_cached| {
            let written = [self, other].map(|world| {
                let mut out = Writer::new(Purpose::Comparison, is_cached);
                S::write_world(world, &mut out);
                out.into_bytes()
            });
            let [own, others] = written.each_ref().map(|bytes| Value::parse(bytes).expect("a writer's bytes parse"));
            let Mismatch { path, values } = compare(&own, &others)?;
            // Both begin with the field that holds the state.
            let path = path.strip_prefix(&[Step::Field("state".into())]).unwrap_or(&path);
            let (body, name) = [self, other].iter().find_map(|world| world.named_body_at(path)).unzip();
            Some(Difference { body, name: name.unwrap_or_default(), field: path_text(path), values, is_cached })
        })
    }

    fn named_body_at(&self, path: &[Step]) -> Option<(BodyHandle, String)> {
        let state = &self.state;
        let place = path.iter().position(|step| matches!(step, Step::Item(_)))?;
        let (list, Step::Item(index)) = (path_text(&path[..place]), &path[place]) else { return None };
        let index = *index as u32;
        let body = match list.as_str() {
            "bodies.items" | "bodies.generations" => index,
            "colliders.items" if state.colliders.holds(index) => state.colliders[index].body,
            "trees.items" => state.bodies.indices().find(|&body| state.bodies[body].tree == index)?,
            "characters.items" if state.characters.holds(index) => state.characters[index].body.0.index,
            "vehicles.items" if state.vehicles.holds(index) => state.vehicles[index].chassis.0.index,
            "constraints.all.items" if state.constraints.all.holds(index) => {
                state.constraints.all[index].bodies.into_iter().rfind(|&body| body != NONE)?
            }
            _ => return None,
        };
        state.bodies.holds(body).then(|| (state.body_handle(body), state.body_name(body).into()))
    }
}
