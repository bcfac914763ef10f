//! Exceptions to the rules of what collides with what.

use kinetra_collision::Material;

/// Two bodies that never collide with each other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exclusion {
    /// Their names.
    pub bodies: [String; 2],
}

impl Exclusion {
    /// Excludes the bodies of these names.
    pub fn new(first: impl Into<String>, second: impl Into<String>) -> Self {
        Self { bodies: [first.into(), second.into()] }
    }
}

/// Two colliders that collide whatever their filters, the exclusions and the tree say: MJCF's `pair`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPair {
    /// Unique among the scene's pairs, or empty.
    pub name: String,
    /// Their names.
    pub colliders: [String; 2],
    /// The contact's material, in place of the combination of the colliders' own.
    pub material: Material,
    /// Under Newton and PGS, the sliding and the rolling friction along the second tangent, if they differ.
    pub second_friction: Option<[f64; 2]>,
    /// Under Newton and PGS with elliptic cones, a [`solref`](crate::Softness::solref) for friction alone.
    pub friction_solref: Option<[f64; 2]>,
}

impl ContactPair {
    /// Pairs the colliders of these names.
    pub fn new(first: impl Into<String>, second: impl Into<String>, material: Material) -> Self {
        let colliders = [first.into(), second.into()];
        Self { name: String::new(), colliders, material, second_friction: None, friction_solref: None }
    }

    /// Sets the [`name`](Self::name).
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}
