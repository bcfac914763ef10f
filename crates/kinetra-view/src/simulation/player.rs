//! What the keys steer: a world's first vehicle, or else its first character.

use kinetra::{Number, World, WorldError};

use crate::subject::{Player, Steering};

/// In m/s.
const WALKING_SPEED: f64 = 3.5;
const CRAWLING_SPEED: f64 = 1.5;
const JUMPING_SPEED: f64 = 5.0;
/// The steering is halved at this speed, since a key has no part way (m/s).
const HALF_LOCK_SPEED: f64 = 12.0;

pub fn steer<S: Number>(world: &mut World<S>, steering: Steering) -> Result<(), WorldError> {
    let Steering { forward, left, direction, acts, crouches } = steering;
    let vehicle = world.vehicles().next().map(|it| (it.handle(), it.speed().to_f64() / HALF_LOCK_SPEED));
    let character = world.characters().next().map(|it| it.handle());
    if let Some((vehicle, pace)) = vehicle {
        let mut vehicle = world.vehicle_mut(vehicle)?;
        // Only an automatic gearbox takes a negative throttle, to brake and then reverse.
        let is_refused = vehicle.set_throttle(S::from_f64(forward)).is_err();
        if is_refused {
            vehicle.set_throttle(S::ZERO)?;
        }
        vehicle.set_brake(S::from_int(is_refused.into()))?;
        vehicle.set_steering(S::from_f64(left / (1.0 + pace * pace)))?;
        vehicle.set_handbrake(S::from_int(acts.into()))?;
    } else if let Some(character) = character {
        let mut character = world.character_mut(character)?;
        let speed = if character.get().is_crouching() { CRAWLING_SPEED } else { WALKING_SPEED };
        character.walk((direction * speed).cast::<S>())?;
        character.set_crouching(crouches);
        if acts {
            character.jump(S::from_f64(JUMPING_SPEED))?;
        }
    }
    Ok(())
}

pub fn describe<S: Number>(world: &World<S>) -> Option<Player> {
    if let Some(vehicle) = world.vehicles().next() {
        let (chassis, speed) = (world.body(vehicle.chassis()).ok()?, vehicle.speed().to_f64());
        let revolutions = vehicle.engine_speed().to_f64() * 60.0 / std::f64::consts::TAU;
        return Some(Player {
            body: chassis.handle(),
            position: chassis.position().cast(),
            heading: (speed > 1.0).then(|| chassis.linear_velocity().cast()),
            is_vehicle: true,
            status: format!("{:.0} km/h, gear {}, {revolutions:.0} rpm", 3.6 * speed.abs(), vehicle.gear()),
        });
    }
    let character = world.characters().next()?;
    let footing = if character.ground().is_some() { "on the ground" } else { "in the air" };
    Some(Player {
        body: character.body(),
        position: (character.position() + character.up() * (character.height() * S::HALF)).cast(),
        heading: None,
        is_vehicle: false,
        status: format!("{:.1} m/s, {footing}", character.velocity().length().to_f64()),
    })
}
