//! The joint-space mass matrix: the composite-rigid-body algorithm (Featherstone 2008, §6.2).

use kinetra_math::{RigidInertia, Scalar, Vec3, Wrench};

use super::joint;
use super::placement::{Placement, Placements, with_placement};
use crate::JointKind;
use crate::tree::{BodyInertia, Tree, WORLD};

#[derive(Clone, Debug)]
pub(crate) struct Crba<S> {
    /// By branch: the inertia of the children visited so far, in their parent's frame.
    handed_up: Vec<RigidInertia<S>>,
    /// By degree of freedom, depth first: the momentum of its unit rate, in the frame of the ancestor reached.
    momenta: Vec<Wrench<S>>,
}

impl<S: Scalar> Crba<S> {
    pub fn new(tree: &Tree<S>) -> Self {
        Self {
            handed_up: vec![RigidInertia::default(); tree.paths.len()],
            momenta: vec![Wrench::ZERO; tree.dof_bodies.len()],
        }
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
            let momenta = &mut self.momenta[body.subtree.clone()];
            let columns = &tree.depth_first_dofs[body.subtree.clone()];
            with_placement!(placements, body, |placement, kind| {
                unit_momenta(kind, placement, composite, momenta);
                for (momentum, &column) in momenta.iter_mut().zip(columns) {
                    let mut entries = [S::ZERO; 6];
                    joint::project(kind, placement, *momentum, (&mut entries, 0));
                    let mut put = |k: usize| {
                        matrix[column * size + body.first_dof + k] = entries[k];
                        matrix[(body.first_dof + k) * size + column] = entries[k];
                    };
                    match kind {
                        JointKind::Hinge | JointKind::Slide => put(0),
                        JointKind::Ball => (0..3).for_each(put),
                        JointKind::Free => (0..6).for_each(put),
                    }
                    if body.parent != WORLD {
                        *momentum = placement.wrench_in_parent(*momentum);
                    }
                }
                if body.parent != WORLD {
                    let turned = placement.to_parent_axes(composite);
                    let in_parent = placement.offset().map_or(turned, |offset| turned.translated(offset));
                    let sum = &mut self.handed_up[body.parent_branch];
                    *sum = if body.branch == body.parent_branch { in_parent } else { *sum + in_parent };
                }
            });
        }
        for (dof, &armature) in armature.iter().enumerate() {
            matrix[dof * size + dof] += armature;
        }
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
