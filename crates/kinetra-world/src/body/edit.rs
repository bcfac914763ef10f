//! Changing a body.

use kinetra_math::{MassProperties, Motion, Pose, Quat, Vec3, Wrench};
use kinetra_scene::LockedAxes;

use super::{BodyData, BodyKind, BodyRef, check_mass};
use crate::error::{Checked, applicable, finite, finite_vector, not_negative, valid_pose};
use crate::impulse::Whitening;
use crate::range::check_mass_range;
use crate::state::State;
use crate::{BodyHandle, Number, World, WorldError};

/// A body or a link of a world, to change. Vectors and points are in the world's frame.
///
/// A change wakes the body. Forces and impulses do nothing to a body that they cannot move.
pub struct BodyMut<'a, S> {
    pub(crate) state: &'a mut State<S>,
    pub(crate) index: u32,
}

impl<S: Number> World<S> {
    /// A body or a link, to change.
    pub fn body_mut(&mut self, body: BodyHandle) -> Result<BodyMut<'_, S>, WorldError> {
        Ok(BodyMut { index: body.find(&self.state.bodies)?, state: &mut self.state })
    }
}

impl<S: Number> std::fmt::Debug for BodyMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<S: Number> BodyMut<'_, S> {
    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_, S> {
        BodyRef { state: self.state, index: self.index }
    }

    pub(super) fn data(&mut self) -> &mut BodyData<S> {
        &mut self.state.bodies[self.index]
    }

    fn change(&mut self, change: impl FnOnce(&mut BodyData<S>)) -> Checked {
        change(self.data());
        self.state.stir(self.index);
        Ok(())
    }

    pub(super) fn require_rigid(&mut self) -> Checked {
        applicable(!self.data().is_in_tree(), "the body is part of an articulation", "change its joints instead")
    }

    /// Teleports it. It keeps its velocity, and hits nothing on the way.
    pub fn set_pose(&mut self, pose: Pose<S>) -> Result<(), WorldError> {
        self.require_rigid()?;
        self.data().pose = valid_pose("the pose", pose)?;
        self.data().target = None;
        self.state.teleported(self.index);
        Ok(())
    }

    /// [`Self::set_pose`], with the rotation that it has.
    pub fn set_position(&mut self, position: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let rotation = self.data().pose.rotation;
        self.set_pose(Pose::new(position.into(), rotation))
    }

    /// [`Self::set_pose`], with the position that it has.
    pub fn set_rotation(&mut self, rotation: impl Into<Quat<S>>) -> Result<(), WorldError> {
        let position = self.data().pose.translation;
        self.set_pose(Pose::new(position, rotation.into()))
    }

    /// Makes a kinematic body move to `target` during the next step, pushing what is in its way, and stop there.
    /// It jumps there if the speed for that would be out of the number type's range.
    pub fn move_to(&mut self, target: Pose<S>) -> Result<(), WorldError> {
        applicable(self.data().kind == BodyKind::Kinematic, "the body is not kinematic", "change its kind first")?;
        let target = valid_pose("the target", target)?;
        self.change(|body| body.target = Some(target))
    }

    /// Sets the velocity of its origin (m/s).
    pub fn set_linear_velocity(&mut self, velocity: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let angular = self.data().velocity.angular;
        self.set_velocity(Motion { angular, linear: finite_vector("the velocity", velocity)? })
    }

    /// Sets its angular velocity (rad/s), and keeps the velocity of its origin.
    pub fn set_angular_velocity(&mut self, velocity: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let linear = self.data().origin_velocity().linear;
        self.set_velocity(Motion { angular: finite_vector("the angular velocity", velocity)?, linear })
    }

    fn set_velocity(&mut self, velocity: Motion<S>) -> Checked {
        self.require_rigid()?;
        applicable(
            self.data().kind != BodyKind::Fixed,
            "the body is fixed",
            "make it kinematic to give it a velocity",
        )?;
        self.change(|body| {
            body.set_origin_velocity(velocity);
            (body.target, body.aimed) = (None, false);
        })
    }

    /// Pushes its centre of mass during the next step (N).
    pub fn apply_force(&mut self, force: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        self.apply(Wrench { torque: Vec3::ZERO, force: force.into() })
    }

    /// Pushes it at a point of the world during the next step (N).
    pub fn apply_force_at(&mut self, force: impl Into<Vec3<S>>, point: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        let arm = self.data().arm_to(finite_vector("the point", point)?);
        self.apply(Wrench::from_force_at(force.into(), arm))
    }

    /// Turns it during the next step (N·m).
    pub fn apply_torque(&mut self, torque: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        self.apply(Wrench { torque: torque.into(), force: Vec3::ZERO })
    }

    fn apply(&mut self, wrench: Wrench<S>) -> Checked {
        let sum = self.data().applied + wrench;
        finite_vector("the force", sum.force)?;
        finite_vector("the torque", sum.torque)?;
        if self.data().is_movable() && self.data().enabled { self.change(|body| body.applied = sum) } else { Ok(()) }
    }

    /// Strikes its centre of mass, now (N·s).
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        self.strike(Wrench { torque: Vec3::ZERO, force: impulse.into() })
    }

    /// Strikes it at a point of the world, now (N·s).
    pub fn apply_impulse_at(
        &mut self,
        impulse: impl Into<Vec3<S>>,
        point: impl Into<Vec3<S>>,
    ) -> Result<(), WorldError> {
        let arm = self.data().arm_to(finite_vector("the point", point)?);
        self.strike(Wrench::from_force_at(impulse.into(), arm))
    }

    /// Changes its angular momentum, now (N·m·s).
    pub fn apply_angular_impulse(&mut self, impulse: impl Into<Vec3<S>>) -> Result<(), WorldError> {
        self.strike(Wrench { torque: impulse.into(), force: Vec3::ZERO })
    }

    fn strike(&mut self, impulse: Wrench<S>) -> Checked {
        finite_vector("the impulse", impulse.force)?;
        finite_vector("the angular impulse", impulse.torque)?;
        let body = self.data();
        match body.kind {
            BodyKind::Dynamic if body.enabled => {
                let velocity = body.velocity + Whitening::of(body).response(impulse);
                finite_vector("the velocity after the impulse", velocity.linear.abs() + velocity.angular.abs())?;
                self.change(|body| body.velocity = velocity)
            }
            BodyKind::Link if body.enabled => self.state.strike_link(self.index, impulse),
            _ => Ok(()),
        }
    }

    /// Sets the share of gravity that it feels.
    pub fn set_gravity_scale(&mut self, scale: S) -> Result<(), WorldError> {
        let scale = finite("the gravity scale", scale)?;
        self.change(|body| body.gravity_scale = scale)
    }

    /// Sets the rates at which its linear and its angular velocity decay (1/s).
    pub fn set_damping(&mut self, linear: S, angular: S) -> Result<(), WorldError> {
        self.require_rigid()?;
        let rates = (not_negative("the linear damping", linear)?, not_negative("the angular damping", angular)?);
        self.change(|body| (body.linear_damping, body.angular_damping) = rates)
    }

    /// Stops it from moving along or about some of the world's axes.
    pub fn set_locked_axes(&mut self, axes: LockedAxes) -> Result<(), WorldError> {
        self.require_rigid()?;
        let of_world = self.state.settings.locked_axes;
        self.change(|body| {
            body.own_locks = axes;
            body.apply_locks(of_world);
        })
    }

    /// Sets its mass, centre of mass and inertia, in its own frame. They no longer follow its colliders.
    pub fn set_mass_properties(&mut self, mass: MassProperties<S>) -> Result<(), WorldError> {
        check_mass(&mass, self.data().kind == BodyKind::Dynamic)?;
        if self.data().is_movable() {
            check_mass_range::<S, S>(&mass, self.data().kind == BodyKind::Link)?;
        }
        self.data().mass_from_colliders = false;
        self.state.set_mass(self.index, mass);
        Ok(())
    }

    /// Makes it fixed, kinematic or dynamic.
    pub fn set_kind(&mut self, kind: BodyKind) -> Result<(), WorldError> {
        self.require_rigid()?;
        applicable(kind != BodyKind::Link, "a body cannot become a link", "spawn an articulation")?;
        if kind == self.data().kind {
            return Ok(());
        }
        if kind == BodyKind::Dynamic {
            check_mass(&self.data().mass, true)?;
            check_mass_range::<S, S>(&self.data().mass, false)?;
            let remedy = "give it a free joint in its scene instead";
            applicable(!self.state.is_anchor(self.index), "a tendon or an actuator is anchored to the body", remedy)?;
            self.state.colliders_of(self.index).try_for_each(|it| self.state.colliders[it].check_movable())?;
        }
        let enabled = self.data().enabled;
        self.state.leave(self.index);
        let body = self.data();
        let velocity = if kind == BodyKind::Fixed { Motion::ZERO } else { body.origin_velocity() };
        (body.kind, body.target, body.aimed) = (kind, None, false);
        body.set_origin_velocity(velocity);
        self.state.measure_extent(self.index);
        self.state.set_enabled(self.index, enabled);
        Ok(())
    }

    /// A disabled body keeps its state, and takes no part in the simulation or in queries. A link takes its whole
    /// articulation with it.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.state.set_enabled(self.index, enabled);
    }

    /// Sweeps it against moving bodies too, and not only against fixed and kinematic ones.
    pub fn set_continuous(&mut self, continuous: bool) {
        self.data().continuous = continuous;
    }

    /// A body that cannot sleep keeps its island awake.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        self.data().can_sleep = can_sleep;
        if !can_sleep {
            self.wake();
        }
    }

    /// Wakes it, and its island.
    pub fn wake(&mut self) {
        self.state.stir(self.index);
    }

    /// Sets the user's own 64 bits.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.data().user_data = user_data;
    }
}
