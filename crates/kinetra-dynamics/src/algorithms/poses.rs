//! Forward kinematics, and what follows from the bodies' poses and velocities.

use kinetra_math::{Mat3, Motion, Pose, Quat, Real, Scalar, Transform, Vec3, Wrench};

use super::coordinates::vector_at;
use super::joint::Components;
use super::placement::{Placement, Placements, with_placement};
use crate::JointKind;
use crate::tree::{Mount, Tree, WORLD};

/// Writes each body's frame in the world's, and the way to it from its parent's origin, in the world's axes.
#[inline(always)]
pub(crate) fn find_poses<R: Real>(
    tree: &Tree<R::Scalar>,
    placements: &Placements<R>,
    poses: &mut [Transform<R>],
    arms: &mut [Vec3<R>],
) {
    let (poses, arms) = (&mut poses[..tree.bodies.len()], &mut arms[..tree.bodies.len()]);
    for (index, body) in tree.moving_bodies() {
        if body.kind != JointKind::Hinge && body.parent == WORLD {
            poses[index] = *placements.general(body.slot);
            arms[index] = poses[index].translation;
            continue;
        }
        let Transform { rotation, mut translation } = poses[body.parent];
        with_placement!(placements, body, |placement, _| {
            if let Some(offset) = placement.offset() {
                arms[index] = rotation * offset;
                translation += arms[index];
            }
            // The rows of a rotation are the world's axes, as the body sees them.
            let rows = rotation.transpose();
            let (x, (y, z)) = placement.to_body_axes((rows.x, (rows.y, rows.z)));
            poses[index] = Transform { rotation: Mat3::from_columns(x, y, z).transpose(), translation };
        });
    }
}

/// Writes each body's velocity at its origin, in the world's axes.
#[inline(always)]
pub(crate) fn find_velocities<R: Real>(
    tree: &Tree<R::Scalar>,
    (poses, arms): (&[Transform<R>], &[Vec3<R>]),
    qvel: &[R],
    velocities: &mut [Motion<R>],
) {
    let count = tree.bodies.len();
    let (poses, arms, velocities) = (&poses[..count], &arms[..count], &mut velocities[..count]);
    for (index, body) in tree.moving_bodies() {
        let (mut velocity, rotation, dof) = (velocities[body.parent], &poses[index].rotation, body.first_dof);
        if body.is_offset() {
            velocity = velocity.at(arms[index]);
        }
        match body.kind {
            JointKind::Hinge => velocity.angular += rotation.z * qvel[dof],
            JointKind::Slide => velocity.linear += rotation.z * qvel[dof],
            JointKind::Ball => velocity.angular += *rotation * vector_at(qvel, dof),
            JointKind::Free => {
                velocity = Motion { angular: *rotation * vector_at(qvel, dof + 3), linear: vector_at(qvel, dof) }
            }
        }
        velocities[index] = velocity;
    }
}

/// A link's pose, and the velocity of `center`, which is in its frame; from the pose and the velocity of its body.
#[inline(always)]
pub(crate) fn link_state<R: Real>(
    mount: &Mount<R::Scalar>,
    body: &Transform<R>,
    velocity: Motion<R>,
    center: Vec3<R>,
) -> (Pose<R>, Motion<R>) {
    let translation = mount.body_from_link.translation.broadcast(center.x);
    mounted_state(Pose { translation, rotation: mount.turn.broadcast(center.x) }, body, velocity, center)
}

/// [`link_state`], where each lane may have another link.
#[inline(always)]
pub(crate) fn mounted_state<R: Real>(
    body_from_link: Pose<R>,
    &Transform { rotation, translation }: &Transform<R>,
    velocity: Motion<R>,
    center: Vec3<R>,
) -> (Pose<R>, Motion<R>) {
    let offset = rotation * body_from_link.translation;
    let turn = Quat::from_matrix(rotation) * body_from_link.rotation;
    (Pose { translation: translation + offset, rotation: turn }, velocity.at(offset + turn * center))
}

/// A wrench in the world's axes and about a link's origin, in the frame of the link's body.
#[inline(always)]
pub(crate) fn wrench_on_body<S: Scalar>(link: &Mount<S>, poses: &[Transform<S>], wrench: Wrench<S>) -> Wrench<S> {
    (&poses[link.body]).to_body_axes(wrench).at(-link.body_from_link.translation)
}

/// Sums the links' wrenches, as [`wrench_on_body`] takes them, by body.
pub(crate) fn gather_wrenches<S: Scalar>(
    tree: &Tree<S>,
    poses: &[Transform<S>],
    on_links: &[Wrench<S>],
    on_bodies: &mut [Wrench<S>],
) {
    on_bodies.fill(Wrench::ZERO);
    for (link, &wrench) in tree.links.iter().zip(on_links) {
        if wrench != Wrench::ZERO {
            on_bodies[link.body] += wrench_on_body(link, poses, wrench);
        }
    }
}

/// Writes the six rows of the Jacobian of `point`, which is in the frame of body `index`, in the world's axes.
pub(crate) fn jacobian<S: Scalar>(
    tree: &Tree<S>,
    poses: &[Transform<S>],
    (mut index, point): (usize, Vec3<S>),
    matrix: &mut [S],
) {
    let width = tree.dof_bodies.len();
    matrix.fill(S::ZERO);
    let (origin, offset) = (poses[index].translation, poses[index].rotation * point);
    while index != WORLD {
        let (body, Transform { rotation, translation }) = (&tree.bodies[index], poses[index]);
        let lever = (origin - translation) + offset;
        let turn = |axis: Vec3<S>| Motion { angular: axis, linear: axis.cross(lever) };
        let shift = |axis| Motion { angular: Vec3::ZERO, linear: axis };
        let Mat3 { x, y, z } = rotation;
        let columns: &[Motion<S>] = match body.kind {
            JointKind::Hinge => &[turn(z)],
            JointKind::Slide => &[shift(z)],
            JointKind::Ball => &[turn(x), turn(y), turn(z)],
            JointKind::Free => &[shift(Vec3::X), shift(Vec3::Y), shift(Vec3::Z), turn(x), turn(y), turn(z)],
        };
        for (dof, column) in (body.first_dof..).zip(columns) {
            for (row, entry) in column.components().into_iter().enumerate() {
                matrix[row * width + dof] = entry;
            }
        }
        index = body.parent;
    }
}

/// See [`Workspace::visit_columns`](crate::internal::Workspace::visit_columns).
#[inline]
pub(crate) fn visit_columns<S: Scalar>(
    tree: &Tree<S>,
    poses: &[Transform<S>],
    (mut index, point): (usize, Vec3<S>),
    least: usize,
    mut visit: impl FnMut(usize, &[Motion<S>]),
) {
    while index != WORLD && tree.bodies[index].first_dof >= least {
        let (body, Transform { rotation: Mat3 { x, y, z }, translation }) = (&tree.bodies[index], poses[index]);
        let turn = |axis: Vec3<S>| Motion { angular: axis, linear: axis.cross(point - translation) };
        let shift = |axis| Motion { angular: Vec3::ZERO, linear: axis };
        match body.kind {
            JointKind::Hinge => visit(body.first_dof, &[turn(z)]),
            JointKind::Slide => visit(body.first_dof, &[shift(z)]),
            JointKind::Ball => visit(body.first_dof, &[turn(x), turn(y), turn(z)]),
            JointKind::Free => {
                visit(body.first_dof + 3, &[turn(x), turn(y), turn(z)]);
                visit(body.first_dof, &[shift(Vec3::X), shift(Vec3::Y), shift(Vec3::Z)]);
            }
        }
        index = body.parent;
    }
}
