//! Exact numbers, for a host that computes in fixed point too.

use kinetra::math::{Fixed, Quat, Vec3};

use crate::border::{Failure, Typed};
use crate::handles::{KinetraBody, KinetraWorld};
use crate::status::KinetraStatus;
use crate::world::WORLDS;

/// A fixed-point number times 2^32. Up to 2^21 in size, a double holds every such number exactly.
pub type KinetraFixed = i64;

/// Writes the double that a fixed-point world takes as exactly this number. It fails if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_fixed_to_double(fixed: KinetraFixed, mut value: Option<&mut f64>) -> KinetraStatus {
    call! {
        let fixed = Fixed::from_bits(fixed);
        if Fixed::try_from(fixed.to_f64()) != Ok(fixed) {
            return Err(Failure::invalid(format!("no double is exactly {fixed}; round it, or stay within 2097152")));
        }
        *need!(value) = fixed.to_f64();
    }
}

/// Writes the number that a fixed-point world takes a double as: the nearest. It fails if that is out of range.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_fixed_from_double(value: f64, mut fixed: Option<&mut KinetraFixed>) -> KinetraStatus {
    call!(*need!(fixed) = Fixed::try_from(value).map_err(Failure::invalid)?.to_bits())
}

/// A `KinetraBodyState` as a fixed-point world holds it, however far from the origin.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraFixedState {
    /// x, y, z.
    pub position: [KinetraFixed; 3],
    /// w, x, y, z.
    pub rotation: [KinetraFixed; 4],
    /// Of its centre of mass if forces move it, and else of its origin.
    pub linear_velocity: [KinetraFixed; 3],
    /// In the world's axes.
    pub angular_velocity: [KinetraFixed; 3],
}

fn not_fixed() -> Failure {
    Failure::new(KinetraStatus::NotApplicable, "the world is not in fixed point; pass the state as doubles")
}

/// `kinetra_body_get_state`, without floating point.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_get_fixed_state(
    world: KinetraWorld,
    body: KinetraBody,
    mut state: Option<&mut KinetraFixedState>,
) -> KinetraStatus {
    call! {
        let slot = WORLDS.get(world.id)?;
        let Typed::Fixed(world) = &*slot.read()? else { return Err(not_fixed()) };
        let held = world.body(body.handle())?.state();
        let bits = |it: Vec3<Fixed>| [it.x, it.y, it.z].map(Fixed::to_bits);
        let Quat { w, x, y, z } = held.pose.rotation;
        *need!(state) = KinetraFixedState {
            position: bits(held.pose.translation),
            rotation: [w, x, y, z].map(Fixed::to_bits),
            linear_velocity: bits(held.linear_velocity),
            angular_velocity: bits(held.angular_velocity),
        };
    }
}

/// `kinetra_body_set_state`, without floating point.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_body_set_fixed_state(
    world: KinetraWorld,
    body: KinetraBody,
    state: Option<&KinetraFixedState>,
) -> KinetraStatus {
    call! {
        let (given, slot) = (state.ok_or_else(|| Failure::null("state"))?, WORLDS.get(world.id)?);
        let Typed::Fixed(world) = &mut *slot.write()? else { return Err(not_fixed()) };
        let mut state = world.body(body.handle())?.state();
        state.pose.translation = given.position.map(Fixed::from_bits).into();
        state.pose.rotation = given.rotation.map(Fixed::from_bits).into();
        state.linear_velocity = given.linear_velocity.map(Fixed::from_bits).into();
        state.angular_velocity = given.angular_velocity.map(Fixed::from_bits).into();
        world.body_mut(body.handle())?.set_state(state)?;
    }
}
