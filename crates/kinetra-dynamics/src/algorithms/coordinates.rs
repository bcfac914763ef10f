//! Reading, advancing and subtracting joint positions.

use kinetra_math::{Quat, Real, Scalar, Vec3};

use crate::JointKind;
use crate::tree::Tree;

#[inline(always)]
pub(crate) fn vector_at<R: Real>(values: &[R], first: usize) -> Vec3<R> {
    let values = &values[first..first + 3];
    Vec3::new(values[0], values[1], values[2])
}

#[inline(always)]
pub(crate) fn set_vector_at<R: Real>(values: &mut [R], first: usize, vector: Vec3<R>) {
    values[first..first + 3].copy_from_slice(&vector.to_array());
}

#[inline(always)]
pub(crate) fn quaternion_at<R: Real>(values: &[R], first: usize) -> Quat<R> {
    let values = &values[first..first + 4];
    Quat::new(values[0], values[1], values[2], values[3])
}

/// The quaternion at unit length, from any scale, and whether it is not zero.
#[inline(always)]
pub(crate) fn unit_quaternion<R: Real>(quaternion: Quat<R>) -> (Quat<R>, R::Mask) {
    let Quat { w, x, y, z } = quaternion;
    let largest = w.abs().larger(x.abs()).larger(y.abs().larger(z.abs()));
    // Rescale first: the squares would lose digits in fixed point, or leave the range.
    let scale = w.one() / largest;
    let scaled = Quat::new(w * scale, x * scale, y * scale, z * scale);
    (scaled.renormalized(), w.splat(R::Scalar::TINY).less(largest))
}

#[inline(always)]
pub(crate) fn integrate<R: Real>(tree: &Tree<R::Scalar>, qpos: &mut [R], qvel: &[R], duration: R) {
    for (_, body) in tree.moving_bodies() {
        if body.kind == JointKind::Hinge {
            qpos[body.first_qpos] += qvel[body.first_dof] * duration;
            continue;
        }
        let (position, velocity) = (&mut qpos[body.first_qpos..], &qvel[body.first_dof..]);
        let (scalars, turns) = layout(body.kind);
        for k in 0..scalars {
            position[k] += velocity[k] * duration;
        }
        if turns {
            let turn = Quat::from_rotation_vector(vector_at(velocity, scalars) * duration);
            let turned = unit_quaternion(quaternion_at(position, scalars)).0 * turn;
            position[scalars..scalars + 4].copy_from_slice(&turned.to_array());
        }
    }
}

pub(crate) fn difference<S: Scalar>(tree: &Tree<S>, from: &[S], to: &[S], qvel: &mut [S]) {
    for (_, body) in tree.moving_bodies() {
        let (from, to) = (&from[body.first_qpos..], &to[body.first_qpos..]);
        let velocity = &mut qvel[body.first_dof..];
        let (scalars, turns) = layout(body.kind);
        for k in 0..scalars {
            velocity[k] = to[k] - from[k];
        }
        if turns {
            let [from, to] = [from, to].map(|position| unit_quaternion(quaternion_at(position, scalars)).0);
            set_vector_at(velocity, scalars, (from.inverse() * to).to_rotation_vector());
        }
    }
}

/// How many plain coordinates a joint starts with, and whether a quaternion follows them.
#[inline(always)]
fn layout(kind: JointKind) -> (usize, bool) {
    match kind {
        JointKind::Hinge | JointKind::Slide => (1, false),
        JointKind::Ball => (0, true),
        JointKind::Free => (3, true),
    }
}
