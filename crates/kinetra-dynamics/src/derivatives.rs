//! Derivatives of the dynamics, the inverse mass matrix and the Coriolis matrix.

use crate::algorithms::Inputs;
use crate::algorithms::matrices::{Matrices, Quantity, Request};
use crate::batch::Rows;
use crate::check::{self, Checked};
use crate::context::{self, Direction};
use crate::workspace::Forcing;
use crate::{Context, DynamicsError, DynamicsScalar, State};

/// Where the derivatives of forward or inverse dynamics are written: three dofs × dofs matrices, row after row.
/// Entry `(i, j)` is the derivative of element `i` of the result by element `j` of an argument.
#[derive(Debug)]
pub struct Derivatives<'a, S> {
    /// By position, in the tangent space: column `j` is for the motion that [`Model::integrate`](crate::Model::integrate)
    /// makes of a unit `qvel[j]`.
    pub by_qpos: &'a mut [S],
    /// By velocity.
    pub by_qvel: &'a mut [S],
    /// By `forces` for forward dynamics, which gives `M⁻¹`, and by `qacc` for inverse dynamics, which gives `M`.
    pub by_input: &'a mut [S],
}

impl<S: DynamicsScalar> Context<S> {
    /// [`Self::forward_dynamics`], with the analytic derivatives of `qacc`, in O(n² × the tree's depth).
    pub fn forward_dynamics_derivatives(
        &mut self,
        state: &State<S>,
        forces: &[S],
        qacc: &mut [S],
        derivatives: Derivatives<S>,
    ) -> Result<(), DynamicsError> {
        let row = Rows { qpos: state.qpos(), qvel: state.qvel(), given: forces };
        (S::kernels().derivatives)(self, Direction::Forward, row, qacc, derivatives)
    }

    /// [`Self::inverse_dynamics`], with the analytic derivatives of `forces`, in O(n²).
    pub fn inverse_dynamics_derivatives(
        &mut self,
        state: &State<S>,
        qacc: &[S],
        forces: &mut [S],
        derivatives: Derivatives<S>,
    ) -> Result<(), DynamicsError> {
        let row = Rows { qpos: state.qpos(), qvel: state.qvel(), given: qacc };
        (S::kernels().derivatives)(self, Direction::Inverse, row, forces, derivatives)
    }

    /// Writes the symmetric inverse of [`Self::mass_matrix`], in O(n²).
    pub fn inverse_mass_matrix(&mut self, state: &State<S>, matrix: &mut [S]) -> Result<(), DynamicsError> {
        (S::kernels().inverse_mass_matrix)(self, state.qpos(), matrix)
    }

    /// Writes the dofs × dofs Coriolis matrix `C`, row after row. `C qvel` is the bias without gravity, and `C + Cᵀ` is
    /// the rate of change of the mass matrix. For hinges and slides it is the one of the Christoffel symbols.
    pub fn coriolis_matrix(&mut self, state: &State<S>, matrix: &mut [S]) -> Result<(), DynamicsError> {
        (S::kernels().coriolis_matrix)(self, state, matrix)
    }
}

pub(crate) fn derivatives<S: DynamicsScalar>(
    context: &mut Context<S>,
    direction: Direction,
    row: Rows<S>,
    result: &mut [S],
    Derivatives { by_qpos, by_qvel, by_input }: Derivatives<S>,
) -> Checked {
    let entries = context.model.dof_count().pow(2);
    check::size("by_qpos", by_qpos, entries)?;
    check::size("by_qvel", by_qvel, entries)?;
    check::size("by_input", by_input, entries)?;
    context::one_state(context, direction, row, &[], result)?;
    let mut outputs = [(Quantity::ByPosition, by_qpos), (Quantity::ByVelocity, by_qvel), (Quantity::Mass, by_input)];
    match (direction, &mut outputs) {
        (Direction::Forward, [others @ .., (_, inverse)]) => {
            write_matrices(context, (Some(row.qvel), Some(result)), Some(inverse), others)
        }
        (Direction::Inverse, all) => write_matrices(context, (Some(row.qvel), Some(row.given)), None, all),
    }
}

pub(crate) fn inverse_mass_matrix<S: DynamicsScalar>(
    context: &mut Context<S>,
    qpos: &[S],
    matrix: &mut [S],
) -> Checked {
    let Context { workspace, model, instruction_set, zeros, .. } = context;
    let size = model.dof_count();
    model.check_qpos("qpos", qpos)?;
    check::size("matrix", matrix, size * size)?;
    workspace.update_placements(qpos, *instruction_set);
    // Only the pivots are wanted. The accelerations go where the result will overwrite them.
    (S::kernels().aba)(workspace, &Forcing::of(model), zeros, zeros, &mut matrix[..size])?;
    write_matrices(context, (None, None), Some(matrix), &mut [])?;
    for row in 1..size {
        for column in 0..row {
            matrix[column * size + row] = matrix[row * size + column];
        }
    }
    Ok(())
}

pub(crate) fn coriolis_matrix<S: DynamicsScalar>(
    context: &mut Context<S>,
    state: &State<S>,
    matrix: &mut [S],
) -> Checked {
    context.model.check_state(state)?;
    check::size("matrix", matrix, context.model.dof_count().pow(2))?;
    context.workspace.update_placements(state.qpos(), context.instruction_set);
    write_matrices(context, (Some(state.qvel()), None), None, &mut [(Quantity::Coriolis, matrix)])
}

/// The placements must be current, and for `inverse_mass` the pivots. Rates that are not given are zero.
fn write_matrices<S: DynamicsScalar>(
    context: &mut Context<S>,
    (qvel, qacc): (Option<&[S]>, Option<&[S]>),
    inverse_mass: Option<&mut [S]>,
    outputs: &mut [(Quantity, &mut [S])],
) -> Checked {
    let Context { workspace, model, instruction_set, zeros, matrices, .. } = context;
    let (tree, Forcing { inertias, armature, gravity, .. }) = (&model.0.tree, Forcing::of(model));
    let (qvel, given) = (qvel.unwrap_or(zeros), qacc.unwrap_or(zeros));
    let request = Request {
        tree,
        placements: &workspace.placements,
        inputs: Inputs { inertias, armature, gravity, qvel, given, external: &[] },
        inverse: inverse_mass.map(|matrix| (&workspace.aba.pivots[..], matrix)),
        outputs,
    };
    let finite = matrices.get_or_insert_with(|| Matrices::new(tree, inertias)).run(request, *instruction_set);
    if finite { Ok(()) } else { Err(DynamicsError::Overflow) }
}
