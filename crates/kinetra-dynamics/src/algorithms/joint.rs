//! What each kind of joint contributes to a pass, in its body's frame.

use kinetra_math::{Motion, Real, Vec3, Wrench};

use super::coordinates::{set_vector_at, vector_at};
use super::placement::Placement;
use crate::JointKind;

/// The first of the consecutive components of a spatial vector, angular then linear, along which a joint moves.
#[inline(always)]
pub(super) fn first_axis(kind: JointKind) -> usize {
    match kind {
        JointKind::Hinge => 2,
        JointKind::Slide => 5,
        JointKind::Ball | JointKind::Free => 0,
    }
}

/// `motion += S rates`, where the joint's rates start at `rates[first]`.
#[inline(always)]
pub(super) fn add_motion<R: Real>(
    kind: JointKind,
    placement: impl Placement<R>,
    (rates, first): (&[R], usize),
    motion: &mut Motion<R>,
) {
    match kind {
        JointKind::Hinge => motion.angular.z += rates[first],
        JointKind::Slide => motion.linear.z += rates[first],
        JointKind::Ball => motion.angular += vector_at(rates, first),
        JointKind::Free => {
            motion.linear += placement.to_body_axes(vector_at(rates, first));
            motion.angular += vector_at(rates, first + 3);
        }
    }
}

/// Writes `Sᵀ wrench` from `forces[first]` on.
#[inline(always)]
pub(super) fn project<R: Real>(
    kind: JointKind,
    placement: impl Placement<R>,
    wrench: Wrench<R>,
    (forces, first): (&mut [R], usize),
) {
    match kind {
        JointKind::Hinge => forces[first] = wrench.torque.z,
        JointKind::Slide => forces[first] = wrench.force.z,
        JointKind::Ball => set_vector_at(forces, first, wrench.torque),
        JointKind::Free => {
            set_vector_at(forces, first, placement.to_parent_axes(wrench.force));
            set_vector_at(forces, first + 3, wrench.torque);
        }
    }
}

/// Adds the joint's velocity to `spin`, the parent's angular velocity in the body's axes, and its Coriolis term to
/// `acceleration`: `ω × ω_joint` for a turn and `2 ω × v_joint` for a shift.
#[inline(always)]
pub(super) fn add_velocity<R: Real>(
    kind: JointKind,
    (qvel, first): (&[R], usize),
    spin: &mut Vec3<R>,
    acceleration: &mut Motion<R>,
) {
    match kind {
        JointKind::Hinge => {
            let rate = qvel[first];
            acceleration.angular.x += spin.y * rate;
            acceleration.angular.y -= spin.x * rate;
            spin.z += rate;
        }
        JointKind::Slide => {
            let twice = qvel[first] + qvel[first];
            acceleration.linear.x += spin.y * twice;
            acceleration.linear.y -= spin.x * twice;
        }
        JointKind::Ball => {
            let rates = vector_at(qvel, first);
            acceleration.angular += spin.cross(rates);
            *spin += rates;
        }
        JointKind::Free => *spin = vector_at(qvel, first + 3),
    }
}

/// A spatial vector as six numbers, angular part first.
pub(crate) trait Components<R>: Copy {
    fn components(self) -> [R; 6];
    fn from_components(components: [R; 6]) -> Self;
}

macro_rules! components {
    ($($type:ident { $angular:ident, $linear:ident })*) => {$(
        impl<R: Real> Components<R> for $type<R> {
            #[inline(always)]
            fn components(self) -> [R; 6] {
                let Self { $angular: a, $linear: b } = self;
                [a.x, a.y, a.z, b.x, b.y, b.z]
            }

            #[inline(always)]
            fn from_components(c: [R; 6]) -> Self {
                Self { $angular: Vec3::new(c[0], c[1], c[2]), $linear: Vec3::new(c[3], c[4], c[5]) }
            }
        }
    )*};
}

components!(Motion { angular, linear } Wrench { torque, force });
