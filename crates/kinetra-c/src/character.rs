//! Upright capsules that walk where they are told.

use kinetra::math::{Scalar, Vec3};
use kinetra::{Character, CharacterHit, CharacterRef, Number};

use crate::border::{Buffer, Definition, Mirror, number};
use crate::handles::{KinetraBody, KinetraCharacter, KinetraCollider, KinetraWorld};
use crate::status::KinetraStatus;
use crate::values::{KinetraBool, KinetraFilter, KinetraParty, KinetraPose, KinetraVec3, optional};

/// A definition of a character. The default is an adult person.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KinetraCharacterDef {
    /// Set by `kinetra_character_def_init`.
    pub size: u32,
    /// Padding, which is never read.
    pub padding: u32,
    /// Where its feet are (m).
    pub position: KinetraVec3,
    /// Which way its head points. While it is zero, as by default, that is against gravity.
    pub up: KinetraVec3,
    /// Of its capsule (m).
    pub radius: f64,
    /// From its feet to the top of its head (m).
    pub height: f64,
    /// The same while it crouches. Default: unset, for two thirds.
    pub crouched_height: f64,
    /// The room that it keeps around its capsule (m).
    pub skin: f64,
    /// The highest step that it walks up (m).
    pub step_height: f64,
    /// The steepest slope that it stands on (rad).
    pub max_slope: f64,
    /// It keeps to ground that falls away by this much in a step (m).
    pub snap_distance: f64,
    /// What it weighs on its ground with, and what resists a blow (kg).
    pub mass: f64,
    /// The largest force with which it pushes bodies (N).
    pub strength: f64,
    /// Its acceleration as it falls (m/s^2). Default: unset, for the world's.
    pub gravity: f64,
    /// What it meets.
    pub filter: KinetraFilter,
    /// That of its body and its collider.
    pub user_data: u64,
}

mirror!(
    KinetraCharacterDef,
    Character {
        position,
        radius,
        height,
        crouched_height,
        skin,
        step_height,
        max_slope,
        snap_distance,
        mass,
        strength,
        gravity,
        filter,
        user_data,
    }
);

definition!(KinetraCharacterDef, it => it.reflect(&Character::at(Vec3::ZERO)));

/// Writes the defaults. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_character_def_init(def: *mut KinetraCharacterDef, size: usize) -> KinetraStatus {
    call!(KinetraCharacterDef::defaults().write(def, size)?)
}

/// Adds a character, with a kinematic body whose origin is at its feet and whose z axis is up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_character_add(
    world: KinetraWorld,
    def: *const KinetraCharacterDef,
    mut character: Option<&mut KinetraCharacter>,
) -> KinetraStatus {
    call! {
        let (character, def) = (need!(character), KinetraCharacterDef::read(def)?);
        let mut description = def.applied(Character::at(Vec3::ZERO))?;
        description.up = (def.up != KinetraVec3::default()).then(|| def.up.into());
        *character = changing!(world => world.add_character(&description)?).into();
    }
}

/// Removes a character and its body.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_remove(world: KinetraWorld, character: KinetraCharacter) -> KinetraStatus {
    call!(changing!(world => world.remove_character(character.handle())?))
}

/// Where a character or a wheel touches something, in the world's frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraTouch {
    /// Whether it touches anything. If not, all is zero.
    pub found: KinetraBool,
    /// The triangle or child of the collider's shape.
    pub part: u32,
    /// The collider and its body.
    pub party: KinetraParty,
    /// On the collider (m).
    pub point: KinetraVec3,
    /// Out of the collider.
    pub normal: KinetraVec3,
}

impl KinetraTouch {
    pub(crate) fn new<S: Scalar>(party: kinetra::Party, part: u32, point: Vec3<S>, normal: Vec3<S>) -> Self {
        Self { found: 1, part, party: party.into(), point: point.into(), normal: normal.into() }
    }
}

impl<S: Scalar> From<&CharacterHit<S>> for KinetraTouch {
    fn from(hit: &CharacterHit<S>) -> Self {
        Self::new(hit.party, hit.part, hit.point, hit.normal)
    }
}

/// A character as it is now.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraCharacterInfo {
    /// Its body, by which events and queries name it.
    pub body: KinetraBody,
    /// Its capsule.
    pub collider: KinetraCollider,
    /// At its feet, with z up. It turns with the ground.
    pub pose: KinetraPose,
    /// How it really moved in the last step (m/s).
    pub velocity: KinetraVec3,
    /// What it stands on: nothing in the air, or on a slope that is too steep.
    pub ground: KinetraTouch,
    /// Of the ground, there (m/s).
    pub ground_velocity: KinetraVec3,
    /// In metres.
    pub height: f64,
    /// Whether it crouches, by choice or for want of room.
    pub crouching: KinetraBool,
    /// Padding, which is never read.
    pub padding: u32,
}

fn info<S: Number>(character: CharacterRef<'_, S>) -> KinetraCharacterInfo {
    let ground = character.ground();
    KinetraCharacterInfo {
        body: character.body().into(),
        collider: character.collider().into(),
        pose: character.pose().into(),
        velocity: character.velocity().into(),
        ground: ground.map(|it| KinetraTouch::new(it.party, it.part, it.point, it.normal)).unwrap_or_default(),
        ground_velocity: ground.map(|it| it.velocity.into()).unwrap_or_default(),
        height: character.height().to_f64(),
        crouching: character.is_crouching().into(),
        padding: 0,
    }
}

/// Reads a character.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_get_info(
    world: KinetraWorld,
    character: KinetraCharacter,
    mut info: Option<&mut KinetraCharacterInfo>,
) -> KinetraStatus {
    call!(*need!(info) = reading!(world => self::info(world.character(character.handle())?)))
}

/// Lists what stopped, turned or pushed a character in the last step, other than its ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_character_get_hits(
    world: KinetraWorld,
    character: KinetraCharacter,
    hits: *mut KinetraTouch,
    capacity: usize,
    mut count: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let hits = Buffer::list("hits", hits, capacity, need!(count))?;
        reading!(world => hits.fill(&mut world.character(character.handle())?.hits().iter().map(Into::into))?)
    }
}

/// Has a character leave its ground at a speed (m/s), and writes whether it had any ground.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_jump(
    world: KinetraWorld,
    character: KinetraCharacter,
    speed: f64,
    mut jumped: Option<&mut KinetraBool>,
) -> KinetraStatus {
    call! {
        let jumped = need!(jumped);
        *jumped = changing!(world => world.character_mut(character.handle())?.jump(number(speed))?).into();
    }
}

/// Has a character walk at a velocity over its ground until told otherwise, and steer so in the air (m/s).
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_walk(
    world: KinetraWorld,
    character: KinetraCharacter,
    velocity: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.character_mut(character.handle())?.walk(velocity)?))
}

/// Sets a character's speed along its up axis, wherever it is (m/s): for a second jump, or a ladder.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_set_vertical_speed(
    world: KinetraWorld,
    character: KinetraCharacter,
    speed: f64,
) -> KinetraStatus {
    call!(changing!(world => world.character_mut(character.handle())?.set_vertical_speed(number(speed))?))
}

/// Has a character crouch, or stand up as soon as there is room.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_set_crouching(
    world: KinetraWorld,
    character: KinetraCharacter,
    crouching: KinetraBool,
) -> KinetraStatus {
    call!(changing!(world => world.character_mut(character.handle())?.set_crouching(crouching != 0)))
}

/// Teleports a character's feet.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_set_position(
    world: KinetraWorld,
    character: KinetraCharacter,
    position: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.character_mut(character.handle())?.set_position(position)?))
}

/// Tilts a character about its feet, so that it stands and falls along another axis.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_set_up(
    world: KinetraWorld,
    character: KinetraCharacter,
    up: KinetraVec3,
) -> KinetraStatus {
    call!(changing!(world => world.character_mut(character.handle())?.set_up(up)?))
}

/// Sets a character's acceleration as it falls (m/s^2). Unset, it is the world's.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_character_set_gravity(
    world: KinetraWorld,
    character: KinetraCharacter,
    gravity: f64,
) -> KinetraStatus {
    call!(changing!(world => world.character_mut(character.handle())?.set_gravity(optional(gravity).map(number))?))
}
