//! The joint-space mass matrix: the composite-rigid-body algorithm (Featherstone 2008, §6.2).

use kinetra_math::{RigidInertia, Scalar, Vec3, Wrench};

use super::joint;
use super::placement::{Placement, Placements, with_placement};
use crate::JointKind;
use crate::tree::{Body, BodyInertia, Tree, WORLD};

#[derive(Clone, Debug)]
pub(crate) struct Crba<S> {
    /// By branch: the inertia of the children visited so far, in their parent's frame.
    handed_up: Vec<RigidInertia<S>>,
}

impl<S: Scalar> Crba<S> {
    pub fn new(tree: &Tree<S>) -> Self {
        Self { handed_up: vec![RigidInertia::default(); tree.paths.len()] }
    }

    /// Fills both triangles of `matrix`, with the same bits.
    pub fn run(
        &mut self,
        tree: &Tree<S>,
        placements: &Placements<S>,
        (inertias, armature): (&[BodyInertia<S>], &[S]),
        matrix: &mut [S],
    ) {
        let size = armature.len();
        matrix.fill(S::ZERO);
        for (index, body) in tree.moving_bodies().rev() {
            let mut composite = inertias[index].rigid;
            if !body.is_leaf {
                composite += self.handed_up[body.branch];
            }
            with_placement!(placements, body, |placement, kind| {
                let mut momenta = [Wrench::ZERO; 6];
                unit_momenta(kind, placement, composite, &mut momenta);
                if body.parent != WORLD {
                    let turned = placement.to_parent_axes(composite);
                    let in_parent = placement.offset().map_or(turned, |offset| turned.translated(offset));
                    let sum = &mut self.handed_up[body.parent_branch];
                    *sum = if body.branch == body.parent_branch { in_parent } else { *sum + in_parent };
                }
                for (column, &momentum) in (body.first_dof..).zip(&momenta[..kind.dof_count()]) {
                    carry_to_root(tree, placements, body, momentum, (matrix, size, column));
                }
            });
        }
        for (dof, &armature) in armature.iter().enumerate() {
            matrix[dof * size + dof] += armature;
        }
    }
}

/// Projects the momentum of one degree of freedom's unit rate on its own joint and on each ancestor's, which gives its
/// column and row. The momentum stays in registers all the way.
#[inline(always)]
fn carry_to_root<'a, S: Scalar>(
    tree: &'a Tree<S>,
    placements: &Placements<S>,
    mut body: &'a Body<S>,
    mut momentum: Wrench<S>,
    (matrix, size, column): (&mut [S], usize, usize),
) {
    loop {
        with_placement!(placements, body, |placement, kind| {
            let mut entries = [S::ZERO; 6];
            joint::project(kind, placement, momentum, (&mut entries, 0));
            macro_rules! put {
                ($count:literal) => {{
                    matrix[column * size + body.first_dof..][..$count].copy_from_slice(&entries[..$count]);
                    for k in 0..$count {
                        matrix[(body.first_dof + k) * size + column] = entries[k];
                    }
                }};
            }
            match kind {
                JointKind::Hinge | JointKind::Slide => put!(1),
                JointKind::Ball => put!(3),
                JointKind::Free => put!(6),
            }
            if body.parent == WORLD {
                return;
            }
            momentum = placement.wrench_in_parent(momentum);
        });
        body = &tree.bodies[body.parent];
    }
}

/// Writes `inertia S`, a column for each of the joint's degrees of freedom.
#[inline(always)]
fn unit_momenta<S: Scalar>(
    kind: JointKind,
    placement: impl Placement<S>,
    inertia: RigidInertia<S>,
    momenta: &mut [Wrench<S>],
) {
    let (RigidInertia { mass, moment: h, .. }, rotational) = (inertia, inertia.rotational.to_matrix());
    let turning = [
        Wrench { torque: rotational.x, force: Vec3::new(S::ZERO, -h.z, h.y) },
        Wrench { torque: rotational.y, force: Vec3::new(h.z, S::ZERO, -h.x) },
        Wrench { torque: rotational.z, force: Vec3::new(-h.y, h.x, S::ZERO) },
    ];
    let shifting = |direction: Vec3<S>| Wrench { torque: h.cross(direction), force: direction * mass };
    match kind {
        JointKind::Hinge => momenta[0] = turning[2],
        JointKind::Slide => momenta[0] = shifting(Vec3::Z),
        JointKind::Ball => momenta[..3].copy_from_slice(&turning),
        JointKind::Free => {
            momenta[..3].copy_from_slice(&placement.to_body_axes([Vec3::X, Vec3::Y, Vec3::Z]).map(shifting));
            momenta[3..6].copy_from_slice(&turning);
        }
    }
}
