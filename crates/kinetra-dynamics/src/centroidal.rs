//! How the joints move the centre of mass, and the momentum about it.

use kinetra_math::{RigidInertia, Transform, Wrench};

use crate::algorithms::rates::units;
use crate::check::{self, Checked};
use crate::workspace::Workspace;
use crate::{Context, DynamicsError, DynamicsScalar, State};

/// One of the two matrices that are made of the momentum of each degree of freedom's unit rate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Centroidal {
    Momentum,
    CenterOfMass,
}

impl<S: DynamicsScalar> Context<S> {
    /// Writes the 6 × dofs matrix that takes `qvel` to [`Kinematics::centroidal_momentum`](crate::Kinematics::centroidal_momentum),
    /// row after row, the angular rows first.
    pub fn centroidal_momentum_matrix(&mut self, state: &State<S>, matrix: &mut [S]) -> Result<(), DynamicsError> {
        (S::kernels().centroidal_matrix)(self, Centroidal::Momentum, state.qpos(), matrix)
    }

    /// Writes the 3 × dofs matrix that takes `qvel` to the velocity of
    /// [`Kinematics::center_of_mass`](crate::Kinematics::center_of_mass), row after row.
    pub fn center_of_mass_jacobian(&mut self, state: &State<S>, matrix: &mut [S]) -> Result<(), DynamicsError> {
        (S::kernels().centroidal_matrix)(self, Centroidal::CenterOfMass, state.qpos(), matrix)
    }
}

/// A column is the momentum of all that its joint carries, moving as one body.
pub(crate) fn matrix<S: DynamicsScalar>(
    context: &mut Context<S>,
    wanted: Centroidal,
    qpos: &[S],
    matrix: &mut [S],
) -> Checked {
    let Context { workspace, model, instruction_set, zeros, carried, .. } = context;
    let (tree, width) = (&model.0.tree, model.dof_count());
    model.check_qpos("qpos", qpos)?;
    check::size("matrix", matrix, if wanted == Centroidal::Momentum { 6 } else { 3 } * width)?;
    workspace.update_placements(qpos, *instruction_set);
    workspace.update_poses();
    let (mass, moment) = crate::Kinematics::new(workspace, zeros).mass_and_moment();
    if mass <= S::ZERO {
        return Err(DynamicsError::NoMass);
    }

    let (center, Workspace { poses, .. }) = (moment / mass, &*workspace);
    carried.clear();
    carried.extend(model.0.inertias.iter().zip(poses).map(|(inertia, &pose)| -> RigidInertia<S> {
        inertia.rigid.in_parent(Transform { translation: pose.translation - center, ..pose })
    }));
    for (index, body) in tree.moving_bodies().rev() {
        let inertia = carried[index];
        carried[body.parent] += inertia;
        for (dof, unit) in (body.first_dof..).zip(&units(body.kind, poses[index], center)[..body.kind.dof_count()]) {
            let Wrench { torque, force } = inertia * *unit;
            let parts: &[_] = if wanted == Centroidal::Momentum { &[torque, force] } else { &[force / mass] };
            for (row, entry) in parts.iter().flat_map(|part| part.to_array()).enumerate() {
                matrix[row * width + dof] = entry;
            }
        }
    }
    check::output(matrix)
}
