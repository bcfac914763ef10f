//! Forward kinematics, and what follows from the bodies' poses and velocities.

use kinetra_math::{Mat3, Motion, Scalar, Transform, Vec3, Wrench};

use super::joint::{self, Components};
use super::placement::{Placement, Placements, with_placement};
use crate::JointKind;
use crate::tree::{Mount, Tree, WORLD};

/// Writes each body's frame in the world's.
pub(crate) fn find_poses<S: Scalar>(tree: &Tree<S>, placements: &Placements<S>, poses: &mut [Transform<S>]) {
    for (index, body) in tree.moving_bodies() {
        let parent = poses[body.parent];
        with_placement!(placements, body, |placement, _| {
            // The rows of a rotation are the world's axes, as the body sees them.
            let rows = parent.rotation.transpose();
            let [x, y, z] = placement.to_body_axes([rows.x, rows.y, rows.z]);
            let translation = placement.offset().map_or(parent.translation, |offset| parent * offset);
            poses[index] = Transform { rotation: Mat3::from_columns(x, y, z).transpose(), translation };
        });
    }
}

/// Writes each body's velocity, in its own frame.
pub(crate) fn find_velocities<S: Scalar>(
    tree: &Tree<S>,
    placements: &Placements<S>,
    qvel: &[S],
    velocities: &mut [Motion<S>],
) {
    for (index, body) in tree.moving_bodies() {
        with_placement!(placements, body, |placement, kind| {
            let mut velocity = placement.motion_in_body(velocities[body.parent]);
            joint::add_motion(kind, placement, (qvel, body.first_dof), &mut velocity);
            velocities[index] = velocity;
        });
    }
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
