//! Rotations whose zeros and ones cost nothing, and the quantities that they turn.

use kinetra_math::{ArticulatedInertia, Mat3, Motion, Real, RigidInertia, Sym3, Vec3, Wrench};

use crate::tree::Turn;

pub(crate) trait Rotation<R: Real>: Copy {
    fn apply(self, v: Vec3<R>) -> Vec3<R>;
    fn undo(self, v: Vec3<R>) -> Vec3<R>;
}

#[derive(Clone, Copy)]
pub(super) struct AboutX<R>(pub Turn<R>);

#[derive(Clone, Copy)]
pub(super) struct AboutZ<R>(pub Turn<R>);

#[derive(Clone, Copy)]
pub(super) struct RightAngleAboutX;

#[derive(Clone, Copy)]
pub(super) struct Inverse<T>(pub T);

impl<R: Real> Rotation<R> for AboutX<R> {
    #[inline(always)]
    fn apply(self, v: Vec3<R>) -> Vec3<R> {
        let Turn { sine, cosine } = self.0;
        Vec3::new(v.x, cosine * v.y - sine * v.z, cosine * v.z + sine * v.y)
    }

    #[inline(always)]
    fn undo(self, v: Vec3<R>) -> Vec3<R> {
        let Turn { sine, cosine } = self.0;
        Vec3::new(v.x, cosine * v.y + sine * v.z, cosine * v.z - sine * v.y)
    }
}

impl<R: Real> Rotation<R> for AboutZ<R> {
    #[inline(always)]
    fn apply(self, v: Vec3<R>) -> Vec3<R> {
        let Turn { sine, cosine } = self.0;
        Vec3::new(cosine * v.x - sine * v.y, cosine * v.y + sine * v.x, v.z)
    }

    #[inline(always)]
    fn undo(self, v: Vec3<R>) -> Vec3<R> {
        let Turn { sine, cosine } = self.0;
        Vec3::new(cosine * v.x + sine * v.y, cosine * v.y - sine * v.x, v.z)
    }
}

impl<R: Real> Rotation<R> for RightAngleAboutX {
    #[inline(always)]
    fn apply(self, v: Vec3<R>) -> Vec3<R> {
        Vec3::new(v.x, -v.z, v.y)
    }

    #[inline(always)]
    fn undo(self, v: Vec3<R>) -> Vec3<R> {
        Vec3::new(v.x, v.z, -v.y)
    }
}

impl<R: Real> Rotation<R> for Mat3<R> {
    #[inline(always)]
    fn apply(self, v: Vec3<R>) -> Vec3<R> {
        self * v
    }

    #[inline(always)]
    fn undo(self, v: Vec3<R>) -> Vec3<R> {
        self.transpose_mul(v)
    }
}

impl<R: Real, T: Rotation<R>> Rotation<R> for Inverse<T> {
    #[inline(always)]
    fn apply(self, v: Vec3<R>) -> Vec3<R> {
        self.0.undo(v)
    }

    #[inline(always)]
    fn undo(self, v: Vec3<R>) -> Vec3<R> {
        self.0.apply(v)
    }
}

/// A vector or a tensor, or several, that can be re-expressed in other axes.
pub(crate) trait Turnable<R: Real>: Copy {
    fn turned(self, by: impl Rotation<R>) -> Self;
}

impl<R: Real> Turnable<R> for Vec3<R> {
    #[inline(always)]
    fn turned(self, by: impl Rotation<R>) -> Self {
        by.apply(self)
    }
}

impl<R: Real, A: Turnable<R>, B: Turnable<R>> Turnable<R> for (A, B) {
    #[inline(always)]
    fn turned(self, by: impl Rotation<R>) -> Self {
        (self.0.turned(by), self.1.turned(by))
    }
}

impl<R: Real, T: Turnable<R>, const N: usize> Turnable<R> for [T; N] {
    #[inline(always)]
    fn turned(mut self, by: impl Rotation<R>) -> Self {
        for item in &mut self {
            *item = item.turned(by);
        }
        self
    }
}

/// As a tensor: `R M Rᵀ`.
impl<R: Real> Turnable<R> for Mat3<R> {
    #[inline(always)]
    fn turned(self, by: impl Rotation<R>) -> Self {
        let rows = Self::from_columns(by.apply(self.x), by.apply(self.y), by.apply(self.z)).transpose();
        Self::from_columns(by.apply(rows.x), by.apply(rows.y), by.apply(rows.z)).transpose()
    }
}

impl<R: Real> Turnable<R> for Sym3<R> {
    #[inline(always)]
    fn turned(self, by: impl Rotation<R>) -> Self {
        Self::from_upper(self.to_matrix().turned(by))
    }
}

macro_rules! turnable_by_fields {
    ($($type:ident { $($field:ident),* $(; $unchanged:ident)? })*) => {$(
        impl<R: Real> Turnable<R> for $type<R> {
            #[inline(always)]
            fn turned(self, by: impl Rotation<R>) -> Self {
                Self { $($field: self.$field.turned(by),)* $($unchanged: self.$unchanged)? }
            }
        }
    )*};
}

turnable_by_fields! {
    Motion { angular, linear }
    Wrench { torque, force }
    RigidInertia { moment, rotational; mass }
    ArticulatedInertia { angular, coupling, linear }
}
