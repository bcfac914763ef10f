//! Names for the things in a world. A handle outlives its owner safely: using it is then an error.

use crate::error::{Checked, WorldError};
use crate::store::{Arena, Key};

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident $kind:literal),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Key);

        kinetra_record::stored_as!($name: Key, into |handle| handle.0, from |key| Ok(Self(key)));

        impl $name {
            /// The handle as one number, to store or send. It is never zero.
            pub fn to_bits(self) -> u64 {
                u64::from(self.0.generation) << 32 | u64::from(self.0.index)
            }

            /// The inverse of [`Self::to_bits`]. Any other number gives a stale handle.
            pub fn from_bits(bits: u64) -> Self {
                Self(Key { index: bits as u32, generation: (bits >> 32) as u32 })
            }

            pub(crate) fn find<T>(self, arena: &Arena<T>) -> Checked<u32> {
                match arena.find(self.0) {
                    Some(index) => Ok(index),
                    None => Err(WorldError::StaleHandle { kind: $kind }),
                }
            }
        }
    )*};
}

handles! {
    /// A body of a world, or a link of one of its articulations.
    BodyHandle "body",
    /// A collider of a world.
    ColliderHandle "collider",
    /// A constraint of a world.
    ConstraintHandle "constraint",
    /// A character of a world.
    CharacterHandle "character",
    /// A vehicle of a world.
    VehicleHandle "vehicle",
    /// Cloth, rope, rods or a soft solid of a world.
    DeformableHandle "deformable",
    /// A compliant distance of a world.
    CompliantDistanceHandle "compliant distance",
    /// A scene that was spawned into a world.
    SpawnHandle "spawned scene",
}
