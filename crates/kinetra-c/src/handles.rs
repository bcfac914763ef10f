//! The names of things. They are written out, because cbindgen does not expand macros.

use kinetra::{
    BodyHandle, CharacterHandle, ColliderHandle, ConstraintHandle, DeformableHandle, SpawnHandle, VehicleHandle,
};

/// A world. The library owns it until `kinetra_world_destroy`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraWorld {
    /// Zero names nothing.
    pub id: u64,
}

/// Geometry, which never changes. Colliders keep what they need of it, so it can be destroyed at any time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraShape {
    /// Zero names nothing.
    pub id: u64,
}

/// What a robot file describes. Spawns and models keep what they need of it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraScene {
    /// Zero names nothing.
    pub id: u64,
}

/// A scene's links and joints, and the memory to evaluate their dynamics. One thread may use it at a time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraModel {
    /// Zero names nothing.
    pub id: u64,
}

/// A world as it was at one moment.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraSnapshot {
    /// Zero names nothing.
    pub id: u64,
}

/// A body of a world, or a link of one of its articulations.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraBody {
    /// Zero names nothing.
    pub id: u64,
}

/// A shape on a body.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraCollider {
    /// Zero names nothing.
    pub id: u64,
}

/// A joint between two bodies.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraConstraint {
    /// Zero names nothing.
    pub id: u64,
}

/// A character of a world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraCharacter {
    /// Zero names nothing.
    pub id: u64,
}

/// A vehicle of a world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraVehicle {
    /// Zero names nothing.
    pub id: u64,
}

/// Cloth, rope, rods or a soft solid of a world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraDeformable {
    /// Zero names nothing.
    pub id: u64,
}

/// A scene that was spawned into a world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KinetraSpawn {
    /// Zero names nothing.
    pub id: u64,
}

macro_rules! conversions {
    ($($mirror:ident $handle:ident),*) => {$(
        impl From<$handle> for $mirror {
            fn from(handle: $handle) -> Self {
                Self { id: handle.to_bits() }
            }
        }

        impl $mirror {
            pub(crate) fn handle(self) -> $handle {
                $handle::from_bits(self.id)
            }
        }
    )*};
}

conversions!(
    KinetraBody BodyHandle,
    KinetraCollider ColliderHandle,
    KinetraConstraint ConstraintHandle,
    KinetraCharacter CharacterHandle,
    KinetraVehicle VehicleHandle,
    KinetraDeformable DeformableHandle,
    KinetraSpawn SpawnHandle
);

impl KinetraBody {
    /// Where zero stands for the world itself.
    pub(crate) fn or_world(self) -> Option<BodyHandle> {
        (self.id != 0).then(|| self.handle())
    }
}
