//! Random values, and comparison of anything that is made of numbers.

use kinetra_math::{MassProperties, Mat3, Motion, Pose, Quat, Sym3, Vec3, Wrench};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn vectors() -> impl Strategy<Value = Vec3<f64>> {
    proptest::array::uniform3(-2.0..2.0).prop_map(Vec3::from)
}

pub fn directions() -> impl Strategy<Value = Vec3<f64>> {
    vectors().prop_filter_map("zero", Vec3::normalized)
}

pub fn rotations() -> impl Strategy<Value = Quat<f64>> {
    proptest::array::uniform4(-1.0..1.0).prop_filter_map("zero", |parts| Quat::from(parts).normalized())
}

pub fn poses() -> impl Strategy<Value = Pose<f64>> {
    (vectors(), rotations()).prop_map(|(translation, rotation)| Pose::new(translation, rotation))
}

pub fn motions() -> impl Strategy<Value = Motion<f64>> {
    (vectors(), vectors()).prop_map(|(angular, linear)| Motion { angular, linear })
}

pub fn wrenches() -> impl Strategy<Value = Wrench<f64>> {
    (vectors(), vectors()).prop_map(|(torque, force)| Wrench { torque, force })
}

/// Positive definite.
pub fn tensors() -> impl Strategy<Value = Sym3<f64>> {
    (vectors(), rotations())
        .prop_map(|(moments, axes)| Sym3::from_diagonal(moments.abs() + Vec3::repeat(0.1)).rotated(axes.to_matrix()))
}

pub fn bodies() -> impl Strategy<Value = MassProperties<f64>> {
    (0.1..3.0, vectors(), tensors()).prop_map(|(mass, center, inertia)| MassProperties { mass, center, inertia })
}

pub trait Numbers {
    fn numbers(self) -> Vec<f64>;
}

impl Numbers for f64 {
    fn numbers(self) -> Vec<f64> {
        vec![self]
    }
}

macro_rules! made_of {
    ($($type:ident: $($field:ident),*;)*) => {$(
        impl Numbers for $type<f64> {
            fn numbers(self) -> Vec<f64> {
                [$(self.$field.numbers()),*].concat()
            }
        }
    )*};
}

made_of! {
    Vec3: x, y, z;
    Mat3: x, y, z;
    Sym3: xx, yy, zz, xy, xz, yz;
    Motion: angular, linear;
    Wrench: torque, force;
}

/// By its matrix, since `q` and `−q` are the same turn.
impl Numbers for Quat<f64> {
    fn numbers(self) -> Vec<f64> {
        self.to_matrix().numbers()
    }
}

/// Equal but for the rounding of sums of products of numbers near 1.
#[track_caller]
pub fn assert_close<T: Numbers>(found: T, expected: T) {
    let (found, expected) = (found.numbers(), expected.numbers());
    assert!(found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?} is not {expected:?}");
}
