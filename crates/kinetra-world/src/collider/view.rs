//! Reading and changing a collider.

use kinetra_collision::internal::Surface;
use kinetra_collision::{Aabb, Filter, Material, Shape};
use kinetra_math::Pose;

use super::ColliderData;
use crate::error::{applicable, valid_pose};
use crate::range::check_place;
use crate::state::State;
use crate::{BodyHandle, ColliderHandle, Number, World, WorldError};

/// A collider of a world, to read.
#[derive(Clone, Copy)]
pub struct ColliderRef<'a, S> {
    pub(crate) state: &'a State<S>,
    pub(crate) index: u32,
}

/// A collider of a world, to change. A change wakes whatever it touches.
pub struct ColliderMut<'a, S> {
    state: &'a mut State<S>,
    index: u32,
}

impl<S: Number> World<S> {
    /// A collider, to read.
    pub fn collider(&self, collider: ColliderHandle) -> Result<ColliderRef<'_, S>, WorldError> {
        Ok(ColliderRef { state: &self.state, index: collider.find(&self.state.colliders)? })
    }

    /// A collider, to change.
    pub fn collider_mut(&mut self, collider: ColliderHandle) -> Result<ColliderMut<'_, S>, WorldError> {
        Ok(ColliderMut { index: collider.find(&self.state.colliders)?, state: &mut self.state })
    }

    /// All colliders.
    pub fn colliders(&self) -> impl Iterator<Item = ColliderRef<'_, S>> {
        self.state.colliders.indices().map(|index| ColliderRef { state: &self.state, index })
    }
}

impl<S: Number> std::fmt::Debug for ColliderRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("ColliderRef").field("handle", &self.handle()).finish_non_exhaustive()
    }
}

impl<S: Number> std::fmt::Debug for ColliderMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<'a, S: Number> ColliderRef<'a, S> {
    pub(crate) fn data(self) -> &'a ColliderData<S> {
        &self.state.colliders[self.index]
    }

    /// Its handle.
    pub fn handle(self) -> ColliderHandle {
        ColliderHandle(self.state.colliders.key(self.index))
    }

    /// The body that it is on.
    pub fn body(self) -> BodyHandle {
        self.state.body_handle(self.data().body)
    }

    /// Its geometry.
    pub fn shape(self) -> &'a Shape<S> {
        &self.data().shape
    }

    /// Its frame in the world's.
    pub fn pose(self) -> Pose<S> {
        self.state.bodies[self.data().body].pose * self.data().pose
    }

    /// Its frame in its body's.
    pub fn local_pose(self) -> Pose<S> {
        self.data().pose
    }

    /// The box around it, in the world.
    pub fn aabb(self) -> Aabb<S> {
        self.data().shape.aabb(self.pose())
    }

    /// How it rubs and bounces.
    pub fn material(self) -> Material {
        self.data().surface.to_material()
    }

    /// What it may touch.
    pub fn filter(self) -> Filter {
        self.data().filter
    }

    /// Whether it only notices what enters it.
    pub fn is_trigger(self) -> bool {
        self.data().trigger
    }

    /// Whether the hook of [`World::step_with`] gets its contacts.
    pub fn is_hooked(self) -> bool {
        self.data().hooked
    }

    /// The user's own 64 bits.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }
}

impl<S: Number> ColliderMut<'_, S> {
    /// The collider, to read.
    pub fn get(&self) -> ColliderRef<'_, S> {
        ColliderRef { state: self.state, index: self.index }
    }

    fn data(&mut self) -> &mut ColliderData<S> {
        &mut self.state.colliders[self.index]
    }

    fn reshaped(&mut self) {
        let body = self.data().body;
        self.state.recount_mass(body);
        self.state.place_collider(self.index);
        self.state.wake_vehicles_on(self.index);
        self.state.stir(body);
    }

    /// Replaces its geometry. It keeps its density.
    pub fn set_shape(&mut self, shape: Shape<S>) -> Result<(), WorldError> {
        let mut changed = self.data().clone();
        let density = changed.mass.mass * changed.shape.mass_properties(S::ONE).mass.inverse_or_zero();
        changed.mass = shape.mass_properties(density);
        changed.set_shape(shape);
        if self.state.bodies[changed.body].is_movable() {
            applicable(changed.mass.is_finite(), "the shape's mass is out of range", "use a smaller shape")?;
            changed.check_movable()?;
            self.state.check_mass_with(changed.body, &changed, self.index)?;
        }
        *self.data() = changed;
        self.reshaped();
        Ok(())
    }

    /// Moves it within its body.
    pub fn set_local_pose(&mut self, pose: Pose<S>) -> Result<(), WorldError> {
        let mut changed = self.data().clone();
        changed.pose = valid_pose("the pose", pose)?;
        check_place(pose.translation)?;
        self.state.check_mass_with(changed.body, &changed, self.index)?;
        *self.data() = changed;
        self.reshaped();
        Ok(())
    }

    /// Sets how it rubs and bounces.
    pub fn set_material(&mut self, material: Material) -> Result<(), WorldError> {
        self.data().surface = Surface::new(&material)?;
        self.state.disturb_pairs(self.index);
        Ok(())
    }

    /// Sets what it may touch.
    pub fn set_filter(&mut self, filter: Filter) {
        self.data().filter = filter;
        self.state.refilter_pairs(self.index);
        self.state.wake_vehicles_on(self.index);
    }

    /// Sets whether the hook of [`World::step_with`] gets its contacts.
    pub fn set_hooked(&mut self, hooked: bool) {
        self.data().hooked = hooked;
        self.state.disturb_pairs(self.index);
    }

    /// Sets the user's own 64 bits.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.data().user_data = user_data;
    }
}
