//! Changing a deformable.

use kinetra_collision::internal::Surface;
use kinetra_collision::{Filter, Material};
use kinetra_deformable::{Clamp, SoftBody};
use kinetra_math::{Pose, Vec3};
use kinetra_scene::{Elements, Fluid};

use super::{DeformableData, DeformableRef, PinData, checked_medium, out_of_range};
use crate::error::{Checked, applicable, finite_vector, has_length, not_negative, require, valid_pose};
use crate::range::check_place;
use crate::state::State;
use crate::{BodyHandle, DeformableHandle, Number, World, WorldError};

/// A deformable, to change. Each change wakes it.
///
/// Vertices have the numbers that its description gave them, and vectors are in the world's frame.
pub struct DeformableMut<'a, S> {
    state: &'a mut State<S>,
    index: u32,
}

impl<S: Number> World<S> {
    /// A deformable, to change.
    pub fn deformable_mut(&mut self, deformable: DeformableHandle) -> Result<DeformableMut<'_, S>, WorldError> {
        Ok(DeformableMut { index: deformable.find(&self.state.deformables.all)?, state: &mut self.state })
    }
}

impl<S: Number> std::fmt::Debug for DeformableMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<S: Number> DeformableMut<'_, S> {
    /// The deformable, to read.
    pub fn get(&self) -> DeformableRef<'_, S> {
        DeformableRef { state: self.state, index: self.index }
    }

    fn data(&mut self) -> &mut DeformableData<S> {
        self.wake();
        &mut self.state.deformables.all[self.index]
    }

    fn soft(&mut self) -> &mut SoftBody<S> {
        self.data().soft_mut()
    }

    /// Wakes it, and starts its time at rest again.
    pub fn wake(&mut self) {
        self.state.wake_deformable(self.index);
    }

    /// Holds a vertex where it is, to a body or a link. `None` is the world. It replaces any pin that the vertex has.
    pub fn pin(&mut self, vertex: u32, body: impl Into<Option<BodyHandle>>) -> Result<(), WorldError> {
        self.hold(&[vertex], body.into(), false)
    }

    /// [`Self::pin`] for many vertices, which makes its tethers only once.
    pub fn pin_all(&mut self, vertices: &[u32], body: impl Into<Option<BodyHandle>>) -> Result<(), WorldError> {
        self.hold(vertices, body.into(), false)
    }

    /// [`Self::pin`], and holds the direction and the twist of a rod there too.
    pub fn clamp(&mut self, vertex: u32, body: impl Into<Option<BodyHandle>>) -> Result<(), WorldError> {
        let is_rod = matches!(self.get().description().elements, Elements::Rods(_));
        applicable(is_rod, "only rods can be clamped", "pin it instead")?;
        self.hold(&[vertex], body.into(), true)
    }

    fn hold(&mut self, vertices: &[u32], body: Option<BodyHandle>, clamped: bool) -> Checked {
        let pose = body.map(|body| body.find(&self.state.bodies)).transpose()?.map(|body| self.state.bodies[body].pose);
        vertices.iter().try_for_each(|&vertex| self.get().particle(vertex).map(drop))?;
        for &vertex in vertices {
            let (view, particle) = (self.get(), self.get().particle(vertex)?);
            let at_end =
                |end: usize| view.segments().iter().position(|ends| view.particle(ends[end]).ok() == Some(particle));
            let segment = clamped.then(|| at_end(0).or_else(|| at_end(1))).flatten();
            let clamp = segment.map(|segment| Clamp { segment: segment as u32, frame: view.soft().frame(segment) });
            let mut pin = PinData {
                particle: particle as u32,
                body: None,
                point: view.vertex(vertex)?,
                clamp,
                force: Vec3::ZERO,
            };
            body.zip(pose).into_iter().for_each(|(body, pose)| pin.move_onto(body, pose));
            match view.find_pin(particle) {
                Ok(place) => self.data().pins[place] = pin,
                Err(place) => self.data().pins.insert(place, pin),
            }
        }
        self.pins_changed();
        Ok(())
    }

    fn pins_changed(&mut self) {
        self.data().tether();
        self.state.note_carrier(self.index);
        self.state.disturb_deformable(self.index);
    }

    fn place_of_pin(&self, vertex: u32) -> Checked<usize> {
        let place = self.get().find_pin(self.get().particle(vertex)?);
        place.map_err(|_| WorldError::NotApplicable { problem: "the vertex has no pin", remedy: "pin it first" })
    }

    /// Lets a pinned vertex go.
    pub fn unpin(&mut self, vertex: u32) -> Result<(), WorldError> {
        let place = self.place_of_pin(vertex)?;
        self.state.disturb_deformable(self.index);
        self.data().pins.remove(place);
        self.pins_changed();
        Ok(())
    }

    /// Makes a pin go to `point` during the next step, and stay. The point is in the frame of what the pin is on (m).
    pub fn move_pin(&mut self, vertex: u32, point: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let (place, point) = (self.place_of_pin(vertex)?, finite_vector("the point", point)?);
        self.data().pins[place].point = point;
        Ok(())
    }

    /// Teleports it by a rigid motion, with its velocities and its pins on the world.
    pub fn transform(&mut self, new_from_old: Pose<S>) -> Result<(), WorldError> {
        let new_from_old = valid_pose("the motion", new_from_old)?;
        check_place(new_from_old * self.get().origin())?;
        self.state.disturb_deformable(self.index);
        self.soft().transform(new_from_old);
        self.soft().placed();
        for pin in self.data().pins.iter_mut().filter(|pin| pin.body.is_none()) {
            pin.point = new_from_old * pin.point;
            pin.clamp.iter_mut().for_each(|clamp| clamp.frame = new_from_old.rotation * clamp.frame);
        }
        Ok(())
    }

    fn set_by_vertex(
        &mut self,
        what: &'static str,
        values: &[Vec3<S>],
        set: fn(&mut SoftBody<S>, usize, Vec3<S>),
    ) -> Checked {
        has_length(what, values, self.get().vertex_count())?;
        values.iter().try_for_each(|&value| finite_vector(what, value).map(drop))?;
        self.state.disturb_deformable(self.index);
        let soft = self.soft();
        for particle in 0..soft.positions.len() {
            set(soft, particle, values[soft.model.vertex_of_particle[particle] as usize]);
        }
        Ok(())
    }

    /// Teleports each vertex (m). Welded ones go where the first of them is put. Its shape at rest and its pins stay.
    pub fn set_vertices(&mut self, positions: &[Vec3<S>]) -> Result<(), WorldError> {
        let origin = self.get().origin();
        positions.iter().try_for_each(|&position| check_place(position).and(check_place(position - origin)))?;
        self.set_by_vertex("the list of positions", positions, |soft, at, it| soft.positions[at] = it - soft.origin)?;
        self.soft().align_segments();
        self.soft().placed();
        Ok(())
    }

    /// Sets the velocity of each vertex (m/s).
    pub fn set_velocities(&mut self, velocities: &[Vec3<S>]) -> Result<(), WorldError> {
        self.set_by_vertex("the list of velocities", velocities, |soft, at, it| soft.velocities[at] = it)
    }

    /// Applies a force to a vertex during the next step (N).
    pub fn apply_force(&mut self, vertex: u32, force: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let particle = self.get().particle(vertex)?;
        let acceleration = finite_vector("the force", self.get().soft().model.over_mass(particle, force.into()))?;
        if self.get().is_enabled() {
            self.soft().loads.push((particle as u32, acceleration));
        }
        Ok(())
    }

    /// Applies an impulse to a vertex (N·s).
    pub fn apply_impulse(&mut self, vertex: u32, impulse: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let (particle, soft) = (self.get().particle(vertex)?, self.get().soft());
        let velocity = soft.velocities[particle] + soft.model.over_mass(particle, impulse.into());
        finite_vector("the velocity after the impulse", velocity).map(|it| self.soft().velocities[particle] = it)
    }

    /// Sets the medium around it, with its wind.
    pub fn set_fluid(&mut self, fluid: Fluid) -> Result<(), WorldError> {
        checked_medium(&fluid).map(|medium| self.soft().medium = medium)
    }

    /// Sets the [`pressure`](kinetra_scene::Deformable::pressure) in closed cloth (Pa).
    pub fn set_pressure(&mut self, pressure: S) -> Result<(), WorldError> {
        let is_cloth = matches!(self.get().description().elements, Elements::Cloth(_));
        applicable(is_cloth && self.get().soft().model.side > S::ZERO, "it is no closed cloth", "close its mesh")?;
        require(pressure > S::from_int(-101_325), "the pressure", "above that of a vacuum, −101325 Pa")?;
        self.soft().set_pressure(pressure).map_err(out_of_range)
    }

    /// Sets its [`damping`](kinetra_scene::Deformable::damping) and its linear damping (1/s).
    pub fn set_damping(&mut self, damping: S, linear_damping: S) -> Result<(), WorldError> {
        let rates = (not_negative("the damping", damping)?, not_negative("the linear damping", linear_damping)?);
        (self.soft().damping, self.soft().linear_damping) = rates;
        Ok(())
    }

    /// Sets how it rubs.
    pub fn set_material(&mut self, material: Material) -> Result<(), WorldError> {
        self.soft().surface = Surface::new(&material)?;
        Ok(())
    }

    /// Sets what it may touch.
    pub fn set_filter(&mut self, filter: Filter) {
        self.state.disturb_deformable(self.index);
        self.soft().filter = filter;
    }

    /// Sets whether it collides with itself.
    pub fn set_self_collision(&mut self, self_collision: bool) {
        self.soft().self_collision = self_collision;
        self.soft().placed();
    }

    /// Sets how many substeps it takes in a step. `None` leaves the choice to the world.
    pub fn set_substeps(&mut self, substeps: Option<u32>) -> Result<(), WorldError> {
        require(substeps.is_none_or(|count| (1..=1024).contains(&count)), "substeps", "from 1 to 1024")?;
        self.data().substeps = substeps;
        Ok(())
    }

    /// Takes it out of the simulation, or brings it back, also after it was frozen.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.state.disturb_deformable(self.index);
        self.data().enabled = enabled;
    }

    /// Sets the user's own. It wakes nothing.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.state.deformables.all[self.index].user_data = user_data;
    }
}
