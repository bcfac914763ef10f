//! Bodies and their colliders in a saved world.

use kinetra_collision::internal::ShapeConverter;
use kinetra_math::{MassProperties, Motion, Pose};
use kinetra_record::{Fault, Read, ensure, record, variants};
use kinetra_scene::{Body, LockedAxes};

use super::{BodyData, BodyKind, NewBody, Strain, check_mass};
use crate::Number;
use crate::rollback::ensure_pose;
use crate::rules::Family;
use crate::state::State;
use crate::store::{NONE, Vacant};

variants!(BodyKind { Fixed, Kinematic, Dynamic, Link });
record!(Strain<S> { saved { load, frequency, level } });

record!(BodyData<S> {
    saved {
        pose, velocity, kind, enabled, mass, mass_from_colliders, applied, gravity_scale, linear_damping,
        angular_damping, own_locks as "locked_axes", can_sleep, continuous, target, aimed, rest, first_collider, user_data,
    }
    cached { strain: Strain::default(), acceleration: Motion::ZERO, extent: S::ZERO, core: S::ZERO }
    derived {
        locked: LockedAxes::NONE, isotropic: false, node: NONE, tree: NONE, link: NONE, family: Family::NONE, spawn: NONE,
    }
    check |body: &mut Self| {
        [body.pose].into_iter().chain(body.target).try_for_each(ensure_pose)?;
        if body.kind == BodyKind::Dynamic {
            check_mass(&body.mass, true).map_err(Fault::new)?;
        }
        body.set_mass(body.mass);
        Ok(())
    }
});

impl<S: Number> Vacant for BodyData<S> {
    fn vacant() -> Read<Self> {
        let shapes = &mut ShapeConverter::default();
        let body = NewBody::new(&Body::fixed(), BodyKind::Fixed, Pose::IDENTITY, MassProperties::ZERO, shapes);
        body.map(|body| Self { enabled: false, ..body.data }).map_err(Fault::new)
    }
}

impl<S: Number> State<S> {
    /// Comes after the articulations have their links.
    pub fn settle_bodies(&mut self, has_cache: bool) -> Read {
        let mut unclaimed = self.colliders.indices().count();
        for index in 0..self.bodies.slots() {
            if self.bodies.contains(index) {
                let claimed = self.settle_body(index, unclaimed, has_cache);
                unclaimed -= claimed.map_err(|fault| fault.at(index as usize).within("items"))?;
            }
        }
        ensure(unclaimed == 0, "a collider is not in its body's list")?;
        let enabled = |&index: &u32| self.bodies.holds(index).then(|| &self.bodies[index]).filter(|body| body.enabled);
        let is_node = |index: &u32| enabled(index).is_some_and(|body| body.node == *index);
        let is_kinematic = |index: &u32| enabled(index).is_some_and(|body| body.kind == BodyKind::Kinematic);
        ensure(self.awake.members().iter().all(is_node), "what is awake is not a body that forces move")?;
        ensure(self.driven.members().iter().all(is_kinematic), "what is driven is not a kinematic body")?;
        ensure(self.edited.members().iter().all(|index| enabled(index).is_some()), "an edited body is not there")
    }

    /// Counts the body's colliders, of which it can have `most`.
    fn settle_body(&mut self, index: u32, most: usize, has_cache: bool) -> Read<usize> {
        let body = &self.bodies[index];
        let fits = match self.trees.get(body.tree) {
            Some(tree) => body.enabled == self.bodies[tree.bodies[0]].enabled,
            None => body.kind != BodyKind::Link,
        };
        ensure(fits, "a link is in no articulation, or is not enabled as the rest of it is")?;
        let (mut collider, mut count) = (body.first_collider, 0);
        while collider != NONE {
            let is_own = count < most && self.colliders.holds(collider) && self.colliders[collider].body == index;
            ensure(is_own, "its list of colliders holds another's, or has no end")?;
            if body.is_movable() {
                self.colliders[collider].check_movable().map_err(Fault::new)?;
            }
            (collider, count) = (self.colliders[collider].next, count + 1);
        }
        let node = if body.enabled { self.node_when_enabled(index) } else { NONE };
        let body = &mut self.bodies[index];
        (body.node, body.locked) = (node, body.own_locks | self.settings.locked_axes);
        if !has_cache {
            self.measure_extent(index);
        }
        Ok(count)
    }
}
