//! Reading a body.

use kinetra_math::{MassProperties, Pose, Quat, Vec3};
use kinetra_scene::LockedAxes;

use super::{BodyData, BodyKind};
use crate::state::State;
use crate::store::NONE;
use crate::{BodyHandle, ColliderHandle, Number, SpawnHandle, World, WorldError};

/// A body or a link of a world, to read. Vectors are in the world's axes.
#[derive(Clone, Copy)]
pub struct BodyRef<'a, S> {
    pub(crate) state: &'a State<S>,
    pub(crate) index: u32,
}

impl<S: Number> World<S> {
    /// A body or a link, to read.
    pub fn body(&self, body: BodyHandle) -> Result<BodyRef<'_, S>, WorldError> {
        Ok(BodyRef { state: &self.state, index: body.find(&self.state.bodies)? })
    }

    /// All bodies and links.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_, S>> {
        self.state.bodies.indices().map(|index| BodyRef { state: &self.state, index })
    }
}

impl<S: Number> std::fmt::Debug for BodyRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("BodyRef")
            .field("kind", &self.kind())
            .field("pose", &self.pose())
            .finish_non_exhaustive()
    }
}

impl<'a, S: Number> BodyRef<'a, S> {
    pub(crate) fn data(self) -> &'a BodyData<S> {
        &self.state.bodies[self.index]
    }

    /// Its handle.
    pub fn handle(self) -> BodyHandle {
        self.state.body_handle(self.index)
    }

    /// What moves it.
    pub fn kind(self) -> BodyKind {
        self.data().kind
    }

    /// Its frame in the world's.
    pub fn pose(self) -> Pose<S> {
        self.data().pose
    }

    /// Its origin (m).
    pub fn position(self) -> Vec3<S> {
        self.data().pose.translation
    }

    /// Its orientation in the world.
    pub fn rotation(self) -> Quat<S> {
        self.data().pose.rotation
    }

    /// Its centre of mass, in the world (m).
    pub fn center_of_mass(self) -> Vec3<S> {
        self.data().pose * self.data().mass.center
    }

    /// The velocity of its origin (m/s).
    pub fn linear_velocity(self) -> Vec3<S> {
        self.data().origin_velocity().linear
    }

    /// Its angular velocity (rad/s).
    pub fn angular_velocity(self) -> Vec3<S> {
        self.data().velocity.angular
    }

    /// The velocity of its point that is now at `point` in the world (m/s).
    pub fn velocity_at(self, point: impl Into<Vec3<S>>) -> Vec3<S> {
        self.data().velocity.at(self.data().arm_to(point.into())).linear
    }

    /// Its mass, centre of mass and inertia, in its own frame.
    pub fn mass_properties(self) -> MassProperties<S> {
        self.data().mass
    }

    /// Its kinetic energy (J). That of a fixed or kinematic body is zero.
    pub fn kinetic_energy(self) -> S {
        let (data, velocity) = (self.data(), self.data().velocity);
        let twice = velocity.angular.dot(data.world_inertia() * velocity.angular)
            + data.mass.mass * velocity.linear.length_squared();
        if data.is_movable() { twice * S::HALF } else { S::ZERO }
    }

    /// The share of gravity that it feels.
    pub fn gravity_scale(self) -> S {
        self.data().gravity_scale
    }

    /// The rate at which its linear velocity decays (1/s).
    pub fn linear_damping(self) -> S {
        self.data().linear_damping
    }

    /// The rate at which its angular velocity decays (1/s).
    pub fn angular_damping(self) -> S {
        self.data().angular_damping
    }

    /// Its own locks, without the world's.
    pub fn locked_axes(self) -> LockedAxes {
        self.data().own_locks
    }

    /// Whether it may fall asleep.
    pub fn can_sleep(self) -> bool {
        self.data().can_sleep
    }

    /// Whether it is swept against moving bodies too.
    pub fn is_continuous(self) -> bool {
        self.data().continuous
    }

    /// Whether it takes part in the simulation and in queries.
    pub fn is_enabled(self) -> bool {
        self.data().enabled
    }

    /// Whether forces would move it, but it has come to rest and costs nothing.
    pub fn is_asleep(self) -> bool {
        self.data().node != NONE && !self.state.awake.contains(self.data().node)
    }

    /// Its colliders, in the order in which they were added.
    pub fn colliders(self) -> impl Iterator<Item = ColliderHandle> + 'a {
        self.state.colliders_of(self.index).map(move |index| ColliderHandle(self.state.colliders.key(index)))
    }

    /// The spawned scene that it came from, if any.
    pub fn spawn(self) -> Option<SpawnHandle> {
        (self.data().spawn != NONE).then(|| SpawnHandle(self.state.spawns.key(self.data().spawn)))
    }

    /// The user's own 64 bits.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }
}
