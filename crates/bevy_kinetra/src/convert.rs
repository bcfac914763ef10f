//! Between Bevy's vectors and kinetra's. The axes are the same on both sides.

use bevy_transform::components::Transform;
use kinetra::math::{Pose, Quat, Scalar, Vec3};

/// Takes a scene's x (forward), y (left) and z (up) to Bevy's −z, −x and y. It is exact in every number type.
pub(crate) const UPRIGHT: Quat<f64> = Quat::new(0.5, -0.5, 0.5, 0.5);

/// A vector, a rotation or a `Transform` of Bevy's, as kinetra's in the number type `S`.
pub trait ToPhysics<S>: sealed::Sealed {
    /// Kinetra's type.
    type Output;

    /// Converts it. A `Transform` loses its scale.
    fn to_physics(self) -> Self::Output;
}

/// A vector, a rotation or a pose of kinetra's, as Bevy's.
pub trait ToBevy: sealed::Sealed {
    /// Bevy's type.
    type Output;

    /// Rounds it to `f32`.
    fn to_bevy(self) -> Self::Output;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! conversions {
    ($($theirs:ty, $ours:ident, |$from:ident| $to_physics:expr, |$back:ident| $to_bevy:expr;)*) => {$(
        impl sealed::Sealed for $theirs {}
        impl<S> sealed::Sealed for $ours<S> {}

        impl<S: Scalar> ToPhysics<S> for $theirs {
            type Output = $ours<S>;

            fn to_physics(self) -> $ours<S> {
                let $from = self;
                let single: $ours<f32> = $to_physics;
                single.cast()
            }
        }

        impl<S: Scalar> ToBevy for $ours<S> {
            type Output = $theirs;

            fn to_bevy(self) -> $theirs {
                let $back = self.cast::<f32>();
                $to_bevy
            }
        }
    )*};
}

conversions! {
    bevy_math::Vec3, Vec3, |it| Vec3::new(it.x, it.y, it.z), |it| bevy_math::Vec3::new(it.x, it.y, it.z);
    bevy_math::Quat, Quat, |it| Quat::new(it.w, it.x, it.y, it.z), |it| bevy_math::Quat::from_xyzw(it.x, it.y, it.z, it.w);
    Transform, Pose,
        |it| Pose::new(ToPhysics::<f32>::to_physics(it.translation), ToPhysics::<f32>::to_physics(it.rotation)),
        |it| Transform::from_translation(it.translation.to_bevy()).with_rotation(it.rotation.to_bevy());
}
