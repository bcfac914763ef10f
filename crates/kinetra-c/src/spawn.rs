//! Scenes in a world.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ops::Range;

use kinetra::math::{Pose, Scalar};
use kinetra::{Quantity, Scene};

use crate::border::{Buffer, Failure, Mirror, Outcome, items, number, text};
use crate::handles::{
    KinetraBody, KinetraCollider, KinetraConstraint, KinetraDeformable, KinetraScene, KinetraSpawn, KinetraWorld,
};
use crate::scene::SCENES;
use crate::status::KinetraStatus;
use crate::values::KinetraPose;

/// A row of numbers of a spawn, with its parts in the file's order. All but the results can be written too.
///
/// A pose is a position and then a quaternion. A velocity or a wrench has its angular part first, and is in the
/// world's axes. A joint's numbers are in rad and N m, or for a slide in m and N.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraQuantity {
    /// The joints' positions, as in MuJoCo.
    Qpos,
    /// The joints' velocities.
    Qvel,
    /// The activation of each actuator that has one.
    Act,
    /// Each actuator's control.
    Ctrl,
    /// A force on each degree of freedom, which acts until it is written again.
    JointForces,
    /// A wrench on each body, about its centre of mass, which acts until it is written again.
    AppliedWrenches,
    /// The pose of each kinematic body.
    KinematicPoses,
    /// Each body's mass (kg).
    Mass,
    /// Each body's centre of mass, in its own frame (m).
    MassCenter,
    /// Each body's inertia about that centre, in its own axes: xx, yy, zz, xy, xz, yz (kg m^2).
    Inertia,
    /// The armature of each degree of freedom (kg m^2 or kg).
    Armature,
    /// Each joint's damping.
    Damping,
    /// The stiffness of each joint's spring.
    Stiffness,
    /// Each joint's dry friction.
    FrictionLoss,
    /// Each collider's sliding friction, and its torsional and rolling friction (m).
    Friction,
    /// Each actuator's gain: a constant, and a part per unit of its length and of its velocity.
    Gain,
    /// Each actuator's bias, in the same three parts.
    Bias,
    /// A result: the joints' accelerations, as last evaluated.
    Qacc,
    /// A result: each body's pose, in the world.
    LinkPoses,
    /// A result: each body's velocity, at its origin.
    LinkVelocities,
    /// A result: each body's centre of mass, in the world (m).
    LinkCenters,
    /// A result: the sensors' values, of the state in which the last step began.
    Sensors,
    /// A result: the force that each actuator last applied.
    ActuatorForces,
    /// A result: the sum of the contacts' wrenches on each body, about its centre of mass.
    ContactWrenches,
}

mirror_enum!(
    KinetraQuantity,
    Quantity {
        Qpos,
        Qvel,
        Act,
        Ctrl,
        JointForces,
        AppliedWrenches,
        KinematicPoses,
        Mass,
        MassCenter,
        Inertia,
        Armature,
        Damping,
        Stiffness,
        FrictionLoss,
        Friction,
        Gain,
        Bias,
        Qacc,
        LinkPoses,
        LinkVelocities,
        LinkCenters,
        Sensors,
        ActuatorForces,
        ContactWrenches,
    }
);

/// Some numbers of a row.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraSpan {
    /// The index of the first.
    pub first: usize,
    /// How many there are.
    pub count: usize,
}

impl From<Range<usize>> for KinetraSpan {
    fn from(range: Range<usize>) -> Self {
        Self { first: range.start, count: range.len() }
    }
}

/// Adds a copy of everything in a scene to a world, with its origin at a pose. The world keeps its own settings.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_spawn_add(
    world: KinetraWorld,
    scene: KinetraScene,
    pose: KinetraPose,
    mut spawn: Option<&mut KinetraSpawn>,
) -> KinetraStatus {
    call! {
        let (spawn, slot, pose) = (need!(spawn), SCENES.get(scene.id)?, Pose::<f64>::from(pose));
        let (original, mut moved) = (slot.read()?, Scene::new());
        let mut scene = &*original;
        if pose != Pose::IDENTITY {
            (moved.name, moved.options) = (scene.name.clone(), scene.options.clone());
            moved.attach(scene, pose, "")?;
            scene = &moved;
        }
        *spawn = changing!(world => world.spawn(scene)?).into();
    }
}

/// Removes what is left of a spawn, and wakes what it touched.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_spawn_remove(world: KinetraWorld, spawn: KinetraSpawn) -> KinetraStatus {
    call!(changing!(world => world.despawn(spawn.handle())?))
}

/// Lists a world's spawns, as after reading a saved one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_get_spawns(
    world: KinetraWorld,
    spawns: *mut KinetraSpawn,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let spawns = Buffer::list("spawns", spawns, capacity, need!(count))?;
        reading!(world => spawns.fill(&mut world.spawns().map(|spawn| spawn.handle().into()))?)
    }
}

/// Lists a quantity's numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_read(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    quantity: MaybeUninit<KinetraQuantity>,
    row: *mut f64,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let (quantity, row) = (quantity.applied(Quantity::Qpos)?, Buffer::list("row", row, capacity, need!(count))?);
        reading!(world => {
            let spawn = world.spawned(spawn.handle())?;
            let mut numbers = vec![Scalar::ZERO; spawn.width(quantity)];
            spawn.read(quantity, &mut numbers)?;
            row.fill(&mut numbers.into_iter().map(Scalar::to_f64))?
        })
    }
}

/// Sets a quantity from a whole row. Quaternions are normalised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_write(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    quantity: MaybeUninit<KinetraQuantity>,
    row: *const f64,
    count: usize,
) -> KinetraStatus {
    call! {
        let (quantity, row) = (quantity.applied(Quantity::Qpos)?, items("row", row, count)?);
        changing!(world => {
            let numbers: Vec<_> = row.iter().copied().map(number).collect();
            world.spawned_mut(spawn.handle())?.write(quantity, &numbers)?
        })
    }
}

type Parts<'a> = Vec<(&'a str, Range<usize>)>;

fn with_parts(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    quantity: Quantity,
    visit: &mut dyn FnMut(Parts<'_>) -> Outcome,
) -> Outcome {
    reading!(world => visit(world.spawned(spawn.handle())?.parts(quantity)))
}

/// Finds where the joint, body, actuator, collider or sensor of this name is in a quantity's row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_find_part(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    quantity: MaybeUninit<KinetraQuantity>,
    name: *const c_char,
    mut span: Option<&mut KinetraSpan>,
) -> KinetraStatus {
    call! {
        let (quantity, name, span) = (quantity.applied(Quantity::Qpos)?, text("name", name)?, need!(span));
        with_parts(world, spawn, quantity, &mut |parts| {
            let found = parts.into_iter().find(|part| part.0 == name && !name.is_empty());
            *span = found.ok_or_else(|| Failure::not_found(quantity.part_kind(), name))?.1.into();
            Ok(())
        })?;
    }
}

/// Writes the name of a quantity's part at an index, which may be empty. After the last, it gives `NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_get_part_name(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    quantity: MaybeUninit<KinetraQuantity>,
    index: usize,
    name: *mut c_char,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let (quantity, count) = (quantity.applied(Quantity::Qpos)?, need!(count));
        with_parts(world, spawn, quantity, &mut |parts| {
            let message = || format!("there is no {} {index}; the row has {}", quantity.part_kind(), parts.len());
            let part = parts.get(index).ok_or_else(|| Failure::new(KinetraStatus::NotFound, message()))?;
            Buffer::list("name", name, capacity, count)?.fill_text(part.0)
        })?;
    }
}

/// Lists a spawn's bodies, in the order of the parts of `LINK_POSES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_get_bodies(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    bodies: *mut KinetraBody,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let bodies = Buffer::list("bodies", bodies, capacity, need!(count))?;
        reading!(world => bodies.fill(&mut world.spawned(spawn.handle())?.bodies().map(|(_, body)| body.into()))?)
    }
}

/// Sets the joints, controls, activations and kinematic bodies from the file's keyframe of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_set_keyframe(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    name: *const c_char,
) -> KinetraStatus {
    call! {
        let name = text("name", name)?;
        let find = |scene: &Scene| scene.keyframe(name).map_err(|error| Failure::new(KinetraStatus::NotFound, error));
        changing!(world => {
            let mut spawn = world.spawned_mut(spawn.handle())?;
            spawn.set_keyframe(&find(spawn.get().scene())?)?
        })
    }
}

/// Writes the pose of the site of this name, in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_get_site_pose(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    name: *const c_char,
    mut pose: Option<&mut KinetraPose>,
) -> KinetraStatus {
    call!(*need!(pose) = reading!(world => world.spawned(spawn.handle())?.site(text("name", name)?)?.pose().into()))
}

/// Finds the body of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_find_body(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    name: *const c_char,
    mut body: Option<&mut KinetraBody>,
) -> KinetraStatus {
    call!(*need!(body) = reading!(world => world.spawned(spawn.handle())?.body(text("name", name)?)?).into())
}

/// Finds the collider of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_find_collider(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    name: *const c_char,
    mut collider: Option<&mut KinetraCollider>,
) -> KinetraStatus {
    call!(*need!(collider) = reading!(world => world.spawned(spawn.handle())?.collider(text("name", name)?)?).into())
}

/// Finds the constraint of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_find_constraint(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    name: *const c_char,
    mut constraint: Option<&mut KinetraConstraint>,
) -> KinetraStatus {
    call!(
        *need!(constraint) = reading!(world => world.spawned(spawn.handle())?.constraint(text("name", name)?)?).into()
    )
}

/// Finds the deformable of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_spawn_find_deformable(
    world: KinetraWorld,
    spawn: KinetraSpawn,
    name: *const c_char,
    mut deformable: Option<&mut KinetraDeformable>,
) -> KinetraStatus {
    call!(
        *need!(deformable) = reading!(world => world.spawned(spawn.handle())?.deformable(text("name", name)?)?).into()
    )
}
