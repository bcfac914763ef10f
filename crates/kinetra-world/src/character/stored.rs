//! Characters in a saved world.

use kinetra_math::Scalar;
use kinetra_record::{Fault, Read, ensure, record, stored_as};

use super::{Character, CharacterData, CharacterHit, Footing, Ground, Physique};
use crate::state::State;
use crate::store::Vacant;
use crate::{BodyHandle, ColliderHandle, Number};

record!(Character {
    saved {
        position, up, radius, height, crouched_height, skin, step_height, max_slope, snap_distance, mass, strength,
        gravity, filter, user_data,
    }
});
stored_as!(Physique<S>: Character, into |it| it.description, from |it| Self::new(&it).map_err(Fault::new));

record!(reusing CharacterData<S> {
    saved {
        pose, velocity, body, collider, physique as "description", up, gravity, walk, wants_to_crouch, crouched, carrier,
        rise, shove, footing, hits,
    }
    check |it: &mut Self| ensure((it.up.length() - S::ONE).abs() < S::from_f64(0.01), "the up axis is not of unit length")
});
record!(Footing<S> { saved { ground, floor, belt, start_pose, free_speed } });
record!(Ground<S> { saved { party, part, point, normal, velocity, angular_velocity, material } });
record!(CharacterHit<S> { saved { party, part, point, normal } });

impl<S: Scalar> Vacant for CharacterData<S> {
    fn vacant() -> Read<Self> {
        let physique = Physique::new(&Character::at([0.0; 3])).map_err(Fault::new)?;
        Ok(Self::new(physique, BodyHandle::from_bits(0), ColliderHandle::from_bits(0)))
    }
}

impl<S: Number> State<S> {
    /// After reading: checks each index.
    pub fn settle_characters(&self) -> Read {
        self.characters.indices().map(|index| &self.characters[index]).try_for_each(|it| {
            let has_body = match self.colliders.find(it.collider.0) {
                Some(collider) => self.body_handle(self.colliders[collider].body) == it.body,
                None => it.body.0.index < self.bodies.slots(),
            };
            ensure(has_body, "a character's collider is not on its body")?;
            let mut parties = it.hits.iter().map(|hit| hit.party).chain(it.footing.map(|it| it.ground.party));
            ensure(parties.all(|party| self.has_slots_of(&party)), "a character touches what has never been there")
        })
    }
}
