//! A world as a whole.

use std::mem::MaybeUninit;

use kinetra::{BodyRef, Number, Settings, World};

use crate::border::{Buffer, Definition, Mirror, Outcome, Table, Typed, choice, number};
use crate::handles::{KinetraBody, KinetraWorld};
use crate::settings::KinetraSettings;
use crate::status::KinetraStatus;
use crate::values::{KinetraPose, KinetraVec3};

pub(crate) type AnyWorld = any!(World);

pub(crate) static WORLDS: Table<AnyWorld> = Table::new("world");

/// What a world or a model computes in. Numbers cross the API as doubles whichever it is.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum KinetraNumber {
    /// The fastest.
    F32,
    /// The most precise.
    F64,
    /// 64-bit fixed point, with 32 bits after the point.
    Fixed,
}

/// Which of the three, to pass to `retyped!`.
pub(crate) fn number_type(chosen: &MaybeUninit<KinetraNumber>) -> Outcome<Typed<(), (), ()>> {
    Ok(match choice(chosen, &[KinetraNumber::F32, KinetraNumber::F64, KinetraNumber::Fixed])? {
        KinetraNumber::F32 => Typed::F32(()),
        KinetraNumber::F64 => Typed::F64(()),
        KinetraNumber::Fixed => Typed::Fixed(()),
    })
}

/// Creates an empty world. Null `settings` stand for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_create(
    number: MaybeUninit<KinetraNumber>,
    settings: *const KinetraSettings,
    mut world: Option<&mut KinetraWorld>,
) -> KinetraStatus {
    call! {
        let world = need!(world);
        let settings = KinetraSettings::read_or_defaults(settings)?.applied(Settings::default())?;
        world.id = WORLDS.insert(retyped!(number_type(&number)?, () => World::with_settings(settings)?));
    }
}

/// Creates a world that goes on exactly as another does. The handles of one are good in the other.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_clone(world: KinetraWorld, mut clone: Option<&mut KinetraWorld>) -> KinetraStatus {
    call! {
        let clone = need!(clone);
        clone.id = WORLDS.insert(retyped!(&*WORLDS.get(world.id)?.read()?, world => World::clone(world)));
    }
}

/// Destroys a world, and all that is in it.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_destroy(world: KinetraWorld) -> KinetraStatus {
    call!(WORLDS.remove(world.id)?)
}

/// Writes a world's number type.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_get_number(
    world: KinetraWorld,
    mut number: Option<&mut MaybeUninit<KinetraNumber>>,
) -> KinetraStatus {
    call! {
        need!(number).write(match *WORLDS.get(world.id)?.read()? {
            Typed::F32(_) => KinetraNumber::F32,
            Typed::F64(_) => KinetraNumber::F64,
            Typed::Fixed(_) => KinetraNumber::Fixed,
        });
    }
}

/// Advances a world by `dt` seconds. Afterwards poses, events and queries are current.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_step(world: KinetraWorld, dt: f64) -> KinetraStatus {
    call!(changing!(world => world.step(number(dt)).map(drop)?))
}

/// Writes the simulated time (s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_get_time(world: KinetraWorld, mut time: Option<&mut f64>) -> KinetraStatus {
    call!(*need!(time) = reading!(world => world.time()))
}

/// Makes a point the new origin, to keep a large world precise. Nothing wakes.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_world_shift_origin(world: KinetraWorld, origin: KinetraVec3) -> KinetraStatus {
    call!(changing!(world => world.shift_origin(origin)?))
}

/// Where a body is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraBodyPose {
    /// The body.
    pub body: KinetraBody,
    /// Its user data.
    pub user_data: u64,
    /// Its frame in the world's.
    pub pose: KinetraPose,
}

impl<S: Number> From<BodyRef<'_, S>> for KinetraBodyPose {
    fn from(body: BodyRef<'_, S>) -> Self {
        Self { body: body.handle().into(), user_data: body.user_data(), pose: body.pose().into() }
    }
}

/// Lists the pose of every body and link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_get_poses(
    world: KinetraWorld,
    poses: *mut KinetraBodyPose,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let poses = Buffer::list("poses", poses, capacity, need!(count))?;
        reading!(world => poses.fill(&mut world.bodies().map(Into::into))?)
    }
}

/// Lists the poses of the bodies and links that the last step moved. Sleeping and fixed ones cost nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_world_get_moved_poses(
    world: KinetraWorld,
    poses: *mut KinetraBodyPose,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let poses = Buffer::list("poses", poses, capacity, need!(count))?;
        reading!(world => {
            poses.fill(&mut world.moved_bodies().iter().filter_map(|&body| Some(world.body(body).ok()?.into())))?
        })
    }
}
