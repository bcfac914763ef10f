//! Rigid bodies, and the links of articulations.

use std::mem::MaybeUninit;

use kinetra::{Body, BodyKind, BodyRef, LockedAxes, Number};

use crate::border::{Buffer, Definition, Failure, Mirror, Outcome, number};
use crate::collider::KinetraColliderDef;
use crate::handles::{KinetraBody, KinetraCollider, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::{
    KINETRA_UNSET, KinetraBool, KinetraLockedAxes, KinetraMassProperties, KinetraPose, KinetraVec3, optional,
};

/// What moves a body.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraBodyKind {
    /// Nothing.
    Fixed,
    /// The host, by a velocity or a target. Nothing can stop it.
    Kinematic,
    /// Forces and contacts.
    Dynamic,
    /// The same, through the joints of its articulation. Only a scene has links.
    Link,
}

mirror_enum!(KinetraBodyKind, BodyKind { Fixed, Kinematic, Dynamic, Link });

/// A definition of a body.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraBodyDef {
    /// Set by `kinetra_body_def_init`.
    pub size: u32,
    /// Default: dynamic.
    pub kind: MaybeUninit<KinetraBodyKind>,
    /// An array of its colliders. More can be added later.
    pub colliders: *const KinetraColliderDef,
    /// The length of that array.
    pub collider_count: usize,
    /// In the world.
    pub pose: KinetraPose,
    /// Of its origin (m/s).
    pub linear_velocity: KinetraVec3,
    /// In the world's axes (rad/s).
    pub angular_velocity: KinetraVec3,
    /// While its `mass` is unset, as by default, it has the mass of its colliders.
    pub mass_properties: KinetraMassProperties,
    /// The share of gravity that it feels. Default 1.
    pub gravity_scale: f64,
    /// The rate at which its linear velocity decays (1/s).
    pub linear_damping: f64,
    /// The rate at which its angular velocity decays (1/s).
    pub angular_damping: f64,
    /// The host's own.
    pub user_data: u64,
    /// Default: none.
    pub locked_axes: KinetraLockedAxes,
    /// Whether it is swept against moving bodies too, and not only against fixed and kinematic ones.
    pub continuous: KinetraBool,
    /// Default: true.
    pub can_sleep: KinetraBool,
    /// Padding, which is never read.
    pub padding: u32,
}

mirror!(
    KinetraBodyDef,
    Body {
        pose,
        linear_velocity,
        angular_velocity,
        linear_damping,
        angular_damping,
        user_data,
        locked_axes,
        continuous,
        can_sleep,
    }
);

definition!(KinetraBodyDef, it => {
    it.reflect(&Body::dynamic());
    it.kind.write(KinetraBodyKind::Dynamic);
    (it.mass_properties.mass, it.gravity_scale) = (KINETRA_UNSET, 1.0);
});

impl KinetraBodyDef {
    unsafe fn describe(&self) -> Outcome<Body> {
        let mut body = self.applied(match self.kind.applied(BodyKind::Dynamic)? {
            BodyKind::Fixed => Body::fixed(),
            BodyKind::Kinematic => Body::kinematic(),
            BodyKind::Dynamic => Body::dynamic(),
            _ => return Err(Failure::invalid("a link cannot be added alone; load a scene, and spawn that")),
        })?;
        body.gravity_compensation = 1.0 - self.gravity_scale;
        body.mass_properties = optional(self.mass_properties.mass).map(|_| self.mass_properties.into());
        for collider in KinetraColliderDef::read_all("colliders", self.colliders, self.collider_count)? {
            body.colliders.push(collider.describe()?);
        }
        Ok(body)
    }
}

/// Writes the defaults. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_body_def_init(def: *mut KinetraBodyDef, size: usize) -> KinetraStatus {
    call!(KinetraBodyDef::defaults().write(def, size)?)
}

/// Adds a body with its colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_body_add(
    world: KinetraWorld,
    def: *const KinetraBodyDef,
    mut body: Option<&mut KinetraBody>,
) -> KinetraStatus {
    call! {
        let (body, description) = (need!(body), KinetraBodyDef::read(def)?.describe()?);
        *body = changing!(world => world.add_body(&description)?).into();
    }
}

/// Removes a body with its colliders and constraints, and wakes what it touched. A link goes only with its spawn.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_remove(world: KinetraWorld, body: KinetraBody) -> KinetraStatus {
    call!(changing!(world => world.remove_body(body.handle())?))
}

/// A body as it is now. Vectors are in the world's axes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraBodyInfo {
    /// Its frame in the world's.
    pub pose: KinetraPose,
    /// Of its origin (m/s).
    pub linear_velocity: KinetraVec3,
    /// In rad/s.
    pub angular_velocity: KinetraVec3,
    /// In the world (m).
    pub center_of_mass: KinetraVec3,
    /// In its own frame.
    pub mass_properties: KinetraMassProperties,
    /// The share of gravity that it feels.
    pub gravity_scale: f64,
    /// In 1/s.
    pub linear_damping: f64,
    /// In 1/s.
    pub angular_damping: f64,
    /// The host's own.
    pub user_data: u64,
    /// What moves it.
    pub kind: MaybeUninit<KinetraBodyKind>,
    /// Its own, without the world's.
    pub locked_axes: KinetraLockedAxes,
    /// Whether it takes part in the simulation and in queries.
    pub enabled: KinetraBool,
    /// Whether it has come to rest, and costs nothing.
    pub asleep: KinetraBool,
}

fn info<S: Number>(body: BodyRef<'_, S>) -> KinetraBodyInfo {
    let mut kind = MaybeUninit::<KinetraBodyKind>::uninit();
    kind.reflect(&body.kind());
    KinetraBodyInfo {
        pose: body.pose().into(),
        linear_velocity: body.linear_velocity().into(),
        angular_velocity: body.angular_velocity().into(),
        center_of_mass: body.center_of_mass().into(),
        mass_properties: body.mass_properties().into(),
        gravity_scale: body.gravity_scale().to_f64(),
        linear_damping: body.linear_damping().to_f64(),
        angular_damping: body.angular_damping().to_f64(),
        user_data: body.user_data(),
        kind,
        locked_axes: Mirror::of(&body.locked_axes()),
        enabled: body.is_enabled().into(),
        asleep: body.is_asleep().into(),
    }
}

/// Reads a body.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_get_info(
    world: KinetraWorld,
    body: KinetraBody,
    mut info: Option<&mut KinetraBodyInfo>,
) -> KinetraStatus {
    call!(*need!(info) = reading!(world => self::info(world.body(body.handle())?)))
}

/// Writes a body's frame in the world's.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_get_pose(
    world: KinetraWorld,
    body: KinetraBody,
    mut pose: Option<&mut KinetraPose>,
) -> KinetraStatus {
    call!(*need!(pose) = reading!(world => world.body(body.handle())?.pose().into()))
}

/// Lists a body's colliders, in the order in which they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_body_get_colliders(
    world: KinetraWorld,
    body: KinetraBody,
    colliders: *mut KinetraCollider,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let colliders = Buffer::list("colliders", colliders, capacity, need!(count))?;
        reading!(world => colliders.fill(&mut world.body(body.handle())?.colliders().map(Into::into))?)
    }
}

/// Where a rigid body is and how it moves, in the very numbers that its world holds: what a server sends.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraBodyState {
    /// Its frame in the world's.
    pub pose: KinetraPose,
    /// Of its centre of mass if forces move it, and else of its origin (m/s).
    pub linear_velocity: KinetraVec3,
    /// In the world's axes (rad/s).
    pub angular_velocity: KinetraVec3,
}

/// Reads a body's state.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_get_state(
    world: KinetraWorld,
    body: KinetraBody,
    mut state: Option<&mut KinetraBodyState>,
) -> KinetraStatus {
    call! {
        *need!(state) = reading!(world => {
            let state = world.body(body.handle())?.state();
            let (linear_velocity, angular_velocity) = (state.linear_velocity.into(), state.angular_velocity.into());
            KinetraBodyState { pose: state.pose.into(), linear_velocity, angular_velocity }
        })
    }
}

/// Gives a body a state, to the bit. If it has that already, nothing changes and nothing wakes.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_state(
    world: KinetraWorld,
    body: KinetraBody,
    state: Option<&KinetraBodyState>,
) -> KinetraStatus {
    call! {
        let given = state.ok_or_else(|| Failure::null("state"))?;
        changing!(world => {
            let mut state = world.body(body.handle())?.state();
            state.pose = given.pose.into();
            state.linear_velocity = given.linear_velocity.into();
            state.angular_velocity = given.angular_velocity.into();
            world.body_mut(body.handle())?.set_state(state)?
        })
    }
}

/// Teleports a body. It keeps its velocity, and hits nothing on the way.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_pose(world: KinetraWorld, body: KinetraBody, pose: KinetraPose) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_pose(pose.into())?))
}

/// Has a kinematic body move to a pose during the next step, pushing what is in its way.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_move_to(world: KinetraWorld, body: KinetraBody, target: KinetraPose) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.move_to(target.into())?))
}

/// Sets the velocity of a body's origin (m/s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_linear_velocity(
    world: KinetraWorld,
    body: KinetraBody,
    velocity: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_linear_velocity(velocity)?))
}

/// Sets a body's angular velocity (rad/s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_angular_velocity(
    world: KinetraWorld,
    body: KinetraBody,
    velocity: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_angular_velocity(velocity)?))
}

/// Pushes a body's centre of mass during the next step (N).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_apply_force(
    world: KinetraWorld,
    body: KinetraBody,
    force: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.apply_force(force)?))
}

/// Pushes a body at a point of the world during the next step (N).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_apply_force_at(
    world: KinetraWorld,
    body: KinetraBody,
    force: KinetraVec3,
    point: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.apply_force_at(force, point)?))
}

/// Turns a body during the next step (N m).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_apply_torque(
    world: KinetraWorld,
    body: KinetraBody,
    torque: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.apply_torque(torque)?))
}

/// Strikes a body's centre of mass, now (N s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_apply_impulse(
    world: KinetraWorld,
    body: KinetraBody,
    impulse: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.apply_impulse(impulse)?))
}

/// Strikes a body at a point of the world, now (N s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_apply_impulse_at(
    world: KinetraWorld,
    body: KinetraBody,
    impulse: KinetraVec3,
    point: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.apply_impulse_at(impulse, point)?))
}

/// Changes a body's angular momentum, now (N m s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_apply_angular_impulse(
    world: KinetraWorld,
    body: KinetraBody,
    impulse: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.apply_angular_impulse(impulse)?))
}

/// Sets the share of gravity that a body feels.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_gravity_scale(world: KinetraWorld, body: KinetraBody, scale: f64) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_gravity_scale(number(scale))?))
}

/// Sets the rates at which a body's velocities decay (1/s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_damping(
    world: KinetraWorld,
    body: KinetraBody,
    linear: f64,
    angular: f64,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_damping(number(linear), number(angular))?))
}

/// Stops a body from moving along or about some of the world's axes.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_locked_axes(
    world: KinetraWorld,
    body: KinetraBody,
    axes: KinetraLockedAxes,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_locked_axes(axes.applied(LockedAxes::NONE)?)?))
}

/// Sets a body's mass, which then no longer follows its colliders.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_mass_properties(
    world: KinetraWorld,
    body: KinetraBody,
    properties: KinetraMassProperties,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_mass_properties(properties.into())?))
}

/// Makes a body fixed, kinematic or dynamic.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_kind(
    world: KinetraWorld,
    body: KinetraBody,
    kind: MaybeUninit<KinetraBodyKind>,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_kind(kind.applied(BodyKind::Dynamic)?)?))
}

/// A disabled body takes no part in the simulation or in queries. A link takes its articulation with it.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_enabled(
    world: KinetraWorld,
    body: KinetraBody,
    enabled: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_enabled(enabled != 0)))
}

/// Sets whether a body is swept against moving bodies too.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_continuous(
    world: KinetraWorld,
    body: KinetraBody,
    continuous: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_continuous(continuous != 0)))
}

/// A body that cannot sleep keeps its island awake.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_can_sleep(
    world: KinetraWorld,
    body: KinetraBody,
    can_sleep: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_can_sleep(can_sleep != 0)))
}

/// Wakes a body, and its island. Most changes do so themselves.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_wake(world: KinetraWorld, body: KinetraBody) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.wake()))
}

/// Sets a body's user data.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_user_data(world: KinetraWorld, body: KinetraBody, user_data: u64) -> KinetraStatus {
    call!(changing!(world => world.body_mut(body.handle())?.set_user_data(user_data)))
}

/// Stops two bodies from colliding with each other, or lets them again.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_excluded(
    world: KinetraWorld,
    body: KinetraBody,
    other: KinetraBody,
    excluded: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.set_excluded(body.handle(), other.handle(), excluded != 0)?))
}
