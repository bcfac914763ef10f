//! The motion that a few planes leave free.

use kinetra_math::{Scalar, Vec3};

const MOST_PLANES: usize = 12;

/// The unit normals of planes that a motion may not go into.
#[derive(Clone, Copy)]
pub(super) struct Planes<S> {
    normals: [Vec3<S>; MOST_PLANES],
    /// More than there is room for blocks all motion.
    count: usize,
}

impl<S: Scalar> FromIterator<Vec3<S>> for Planes<S> {
    fn from_iter<I: IntoIterator<Item = Vec3<S>>>(normals: I) -> Self {
        let mut planes = Self::NONE;
        normals.into_iter().for_each(|normal| planes.add(normal));
        planes
    }
}

impl<S: Scalar> Planes<S> {
    pub const NONE: Self = Self { normals: [Vec3::ZERO; MOST_PLANES], count: 0 };

    pub fn add(&mut self, normal: Vec3<S>) {
        if let Some(slot) = self.normals.get_mut(self.count) {
            *slot = normal;
        }
        self.count += 1;
    }

    pub fn normals(&self) -> &[Vec3<S>] {
        &self.normals[..self.count.min(MOST_PLANES)]
    }

    /// The free motion that is nearest to `wanted`: itself, along one plane, along the crease of two, or none.
    ///
    /// All planes are met at once, so a motion into a corner stops, where one plane after another would shake it.
    pub fn clip(&self, wanted: Vec3<S>) -> Vec3<S> {
        let (normals, slack) = (self.normals(), wanted.length() * S::TOLERANCE * S::HALF);
        let free = |motion: Vec3<S>| self.count <= MOST_PLANES && normals.iter().all(|it| it.dot(motion) >= -slack);
        if free(wanted) {
            return wanted;
        }
        let mut best = Vec3::ZERO;
        let mut consider = |motion: Vec3<S>| {
            if motion.length_squared() > best.length_squared() && free(motion) {
                best = motion;
            }
        };
        for (index, &normal) in normals.iter().enumerate() {
            consider(wanted - normal * normal.dot(wanted));
            for crease in normals[..index].iter().filter_map(|other| other.cross(normal).normalized()) {
                consider(crease * crease.dot(wanted));
            }
        }
        best
    }
}
