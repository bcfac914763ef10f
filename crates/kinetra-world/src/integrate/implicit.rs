//! The step that is implicit in velocity: `(M + dt D) a' = M a`, with `D` minus the derivative of the forces by `qvel`.
//!
//! As in MuJoCo, constraints see the plain `M`, and `D` is cut down to the entries that `M` has.

use kinetra_dynamics::internal::{Forcing, dof_support};
use kinetra_math::{Mat3, Scalar, Vec3};
use kinetra_scene::Integrator;

use crate::Number;
use crate::body::BodyData;
use crate::forward::{Evaluator, free_joint_center};
use crate::state::State;
use crate::tree::{Damping, Tree, vector_at};

#[derive(Default)]
pub(super) struct Scratch<S> {
    /// `−D`, and `M + dt D`; row by row.
    derivative: Vec<S>,
    matrix: Vec<S>,
    /// By degree of freedom.
    change: Vec<S>,
    zeros: Vec<S>,
}

fn reset<S: Scalar>(values: &mut Vec<S>, length: usize) {
    values.clear();
    values.resize(length, S::ZERO);
}

/// The degrees of freedom before `dof` on its way to the root.
fn ancestors<S>(tree: &Tree<S>, dof: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
    let support = dof_support(&tree.model, dof);
    support[..support.partition_point(|&other| (other as usize) < dof)].iter().map(|&other| other as usize)
}

impl<S: Number> Scratch<S> {
    /// Turns the acceleration `a` of the node at a place of an evaluation into `a'`.
    pub fn correct(
        &mut self,
        state: &mut State<S>,
        node: u32,
        (evaluator, place): (&Evaluator<S>, usize),
        qacc: &mut [S],
    ) {
        let (integrator, dt, body) = (state.settings.integrator, state.clock.dt, &state.bodies[node]);
        match state.trees.get_mut(body.tree) {
            None if integrator == Integrator::Euler => {}
            None => correct_rigid(body, dt, qacc),
            Some(tree) => match evaluator.damping(place) {
                (Damping::Absent, _) => {}
                (Damping::Diagonal, damped) => qacc.copy_from_slice(damped),
                (Damping::General, _) => {
                    self.find_derivative(tree, integrator);
                    self.solve_general(tree, dt, qacc);
                }
            },
        }
    }

    fn find_derivative(&mut self, tree: &mut Tree<S>, integrator: Integrator) {
        let size = tree.qvel.len();
        reset(&mut self.derivative, size * size);
        if integrator == Integrator::Euler {
            for joint in &tree.joints {
                joint.dofs().for_each(|dof| self.derivative[dof * size + dof] = -joint.damping);
            }
            return;
        }
        tree.add_force_derivative(&mut self.derivative);
        for joint in 0..tree.joints.len() {
            let dofs = tree.joints[joint].dofs();
            if integrator == Integrator::Implicit || tree.is_lone_and_free(&tree.joints[joint]) {
                dofs.for_each(|dof| self.subtract_bias_derivative(tree, dof));
                continue;
            }
            for dof in dofs {
                for other in ancestors(tree, dof) {
                    let (below, above) = (dof * size + other, other * size + dof);
                    let mean = (self.derivative[below] + self.derivative[above]) * S::HALF;
                    (self.derivative[below], self.derivative[above]) = (mean, mean);
                }
            }
        }
    }

    /// The bias is quadratic in the velocity, so a central difference of any width is exact.
    fn subtract_bias_derivative(&mut self, tree: &mut Tree<S>, dof: usize) {
        let Tree { workspace, inertias, armature, work, qvel, .. } = tree;
        let forcing = Forcing { inertias, armature, gravity: Vec3::ZERO, link_wrenches: &[] };
        self.zeros.resize(qvel.len(), S::ZERO);
        work.velocity.copy_from_slice(qvel);
        for sign in [S::ONE, -S::ONE] {
            work.velocity[dof] = qvel[dof] + sign;
            workspace.inverse_dynamics(&forcing, &work.velocity, &self.zeros, &mut work.forces);
            let column = self.derivative[dof..].iter_mut().step_by(qvel.len());
            column.zip(&work.forces).for_each(|(entry, &force)| *entry -= force * sign * S::HALF);
        }
    }

    /// Gaussian elimination from the leaves, which stays within the entries of `M`.
    fn solve_general(&mut self, tree: &mut Tree<S>, dt: S, qacc: &mut [S]) {
        let (size, Self { derivative, matrix, change, .. }) = (qacc.len(), self);
        matrix.resize(size * size, S::ZERO);
        tree.workspace.mass_matrix(&tree.inertias, &tree.armature, matrix);
        tree.add_tendon_inertia(matrix);
        reset(change, size);
        for dof in 0..size {
            let mut take = |row: usize, column: usize| {
                let entry = derivative[row * size + column] * dt;
                matrix[row * size + column] -= entry;
                change[row] += entry * qacc[column];
            };
            take(dof, dof);
            ancestors(tree, dof)
                .for_each(|other| [(dof, other), (other, dof)].into_iter().for_each(|(a, b)| take(a, b)));
        }
        for dof in (0..size).rev() {
            let (before, own) = matrix.split_at_mut(dof * size);
            let (others, inverse) = (ancestors(tree, dof), S::ONE / own[dof]);
            for row in others.clone() {
                let target = &mut before[row * size..];
                let multiplier = target[dof] * inverse;
                others.clone().for_each(|column| target[column] -= multiplier * own[column]);
                change[row] = change[row] - multiplier * change[dof];
            }
        }
        for dof in 0..size {
            let own = &matrix[dof * size..];
            change[dof] =
                ancestors(tree, dof).fold(change[dof], |sum, other| sum - own[other] * change[other]) / own[dof];
            qacc[dof] += change[dof];
        }
    }
}

/// The gyroscopic term of a rigid body, and the centripetal one if its centre of mass is not at its origin.
fn correct_rigid<S: Scalar>(body: &BodyData<S>, dt: S, qacc: &mut [S]) {
    if body.locked.rotation() != [false; 3] {
        return;
    }
    let (spin, explicit) = (body.pose.rotation.inverse() * body.velocity.angular, vector_at(qacc, 3));
    // Only ratios of inertias matter.
    let inertia = (body.mass.inertia * body.mass.inertia.diagonal().max_component().inverse_or_zero()).to_matrix();
    let Mat3 { x, y, z } = inertia + Mat3::skew(spin * dt) * inertia - Mat3::skew(inertia * spin * dt);
    let cofactors = Mat3::from_columns(y.cross(z), z.cross(x), x.cross(y));
    let determinant = x.dot(cofactors.x);
    if determinant <= S::TINY {
        return;
    }
    let (angular, center) = (cofactors.transpose_mul(inertia * explicit) / determinant, free_joint_center(body));
    let centripetal_rate = angular.cross(spin.cross(center)) + spin.cross(angular.cross(center));
    let linear = vector_at(qacc, 0) + body.pose.rotation * ((explicit - angular).cross(center) - centripetal_rate * dt);
    qacc[..3].copy_from_slice(&linear.to_array());
    qacc[3..].copy_from_slice(&angular.to_array());
}
