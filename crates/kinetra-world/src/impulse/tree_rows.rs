//! The rows of an articulation's own joints: bounded drives, dry friction, couplings and limits.

use std::ops::Range;

use kinetra_dynamics::JointKind;
use kinetra_dynamics::internal::dof_support;
use kinetra_math::Scalar;

use super::group::LentTree;
use super::softness::{Pass, Substep, equality, two_sided};
use crate::Number;
use crate::tree::{CouplingData, JointData, Tree, quaternion_at, vector_at};

/// A limit gets a row when it is this near, beyond what the joint covers in two substeps (rad or m).
const NEAR_LIMIT: f64 = 0.2;

#[derive(Clone, Copy)]
enum Law<S> {
    Drive {
        joint: usize,
    },
    Friction {
        dof: usize,
        bound: S,
    },
    Coupling {
        index: usize,
        error: S,
    },
    /// The room below and above.
    Limit {
        dof: usize,
        gaps: [S; 2],
    },
}

struct Row<S> {
    tree: usize,
    entries: Range<usize>,
    /// The change of its speed per unit of impulse, and the inverse of that.
    response: S,
    mass: S,
    impulse: S,
    law: Law<S>,
}

/// They are made afresh for each substep.
#[derive(Default)]
pub(super) struct TreeRows<S> {
    rows: Vec<Row<S>>,
    /// An index into the group's velocities, and the whitened Jacobian there.
    entries: Vec<(u32, S)>,
    walk: Vec<S>,
    pub residual: S,
}

#[inline(always)]
pub(super) fn speed<S: Scalar>(entries: &[(u32, S)], velocities: &[S]) -> S {
    entries.iter().fold(S::ZERO, |sum, &(index, entry)| sum + entry * velocities[index as usize])
}

#[inline(always)]
pub(super) fn push<S: Scalar>(entries: &[(u32, S)], velocities: &mut [S], impulse: S) {
    if impulse != S::ZERO {
        entries.iter().for_each(|&(index, entry)| velocities[index as usize] += entry * impulse);
    }
}

impl<S: Number> TreeRows<S> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.entries.clear();
    }

    /// Adds the rows that a tree needs now. `offset` is its first index among the velocities.
    pub fn add_tree(&mut self, tree: &mut Tree<S>, slot: usize, offset: usize, substep: S) {
        self.walk.resize(self.walk.len().max(tree.qvel.len()), S::ZERO);
        let mut add = |tree: &Tree<S>, terms: &[(usize, S)], law, force: S| {
            let entries = self.add_jacobian(tree, offset, terms);
            let response = self.entries[entries.clone()].iter().fold(S::ZERO, |sum, &(_, entry)| sum + entry * entry);
            self.rows.push(Row {
                tree: slot,
                entries,
                response,
                mass: response.inverse_or_zero(),
                impulse: force * substep,
                law,
            });
        };
        for (index, joint) in tree.joints.iter().enumerate() {
            if !joint.actuators.is_empty() && tree.work.drives[index].needs_row() {
                add(tree, &[(joint.dof_index, S::ONE)], Law::Drive { joint: index }, S::ZERO);
            }
            for dof in joint.dofs().filter(|_| joint.friction_loss > S::ZERO) {
                add(
                    tree,
                    &[(dof, S::ONE)],
                    Law::Friction { dof, bound: joint.friction_loss * substep },
                    tree.dofs[dof].friction,
                );
            }
        }
        for (index, coupling) in tree.couplings.iter().enumerate() {
            let (error, terms) = linearise_coupling(tree, coupling);
            add(
                tree,
                &terms[..1 + usize::from(coupling.leader.is_some())],
                Law::Coupling { index, error },
                coupling.force,
            );
        }
        for index in 0..tree.joints.len() {
            let dof = tree.joints[index].dof_index;
            let force = std::mem::take(&mut tree.dofs[dof].limit);
            if let Some((gaps, terms, count)) = near_limit(tree, &tree.joints[index], substep) {
                add(tree, &terms[..count], Law::Limit { dof, gaps }, force);
            }
        }
    }

    /// The whitened form of a weighted sum of degrees of freedom.
    fn add_jacobian(&mut self, tree: &Tree<S>, offset: usize, terms: &[(usize, S)]) -> Range<usize> {
        let start = self.entries.len();
        for &(dof, weight) in terms {
            tree.workspace.dof_row(dof, &mut self.walk);
            // Paths from the root that part never meet again.
            for (place, (&dof, &entry)) in (start..).zip(dof_support(&tree.model, dof).iter().zip(&self.walk)) {
                match self.entries.get_mut(place).filter(|held| held.0 == offset as u32 + dof) {
                    Some(held) => held.1 += entry * weight,
                    None => self.entries.push((offset as u32 + dof, entry * weight)),
                }
            }
        }
        start..self.entries.len()
    }

    pub fn warm_start(&self, velocities: &mut [S]) {
        self.rows.iter().for_each(|row| push(&self.entries[row.entries.clone()], velocities, row.impulse));
    }

    pub fn solve(&mut self, pass: Pass, substep: &Substep<S>, trees: &[LentTree<S>], velocities: &mut [S]) {
        self.residual = S::ZERO;
        for row in &mut self.rows {
            let Row { mass, impulse, response, .. } = *row;
            let entries = &self.entries[row.entries.clone()];
            let speed = speed(entries, velocities);
            row.impulse = match row.law {
                Law::Drive { joint } => trees[row.tree].tree.work.drives[joint].correction(
                    speed - response * impulse,
                    response,
                    substep.length,
                ),
                Law::Friction { bound, .. } => (impulse - mass * speed).clamped(-bound, bound),
                Law::Coupling { error, .. } => equality(pass, substep.firm, error, speed, mass, impulse),
                Law::Limit { gaps, .. } => two_sided(pass, substep, substep.firm, gaps, speed, mass, impulse),
            };
            push(entries, velocities, row.impulse - impulse);
            self.residual = ((row.impulse - impulse).abs() * response).larger(self.residual);
        }
    }

    pub fn advance(&mut self, velocities: &[S], substep: S) {
        for row in &mut self.rows {
            if let Law::Limit { gaps, .. } = &mut row.law {
                let travel = speed(&self.entries[row.entries.clone()], velocities) * substep;
                *gaps = [gaps[0] + travel, gaps[1] - travel];
            }
        }
    }

    /// Leaves the substep's forces in the trees, whose velocities are final.
    pub fn store_forces(&self, trees: &mut [LentTree<S>], rate: S) {
        for LentTree { tree, .. } in trees.iter_mut() {
            let Tree { joints, work, dofs, qvel, .. } = &mut **tree;
            for (joint, drive) in joints.iter().zip(&work.drives).filter(|(joint, _)| !joint.actuators.is_empty()) {
                dofs[joint.dof_index].actuators = drive.assumed.at(qvel[joint.dof_index]);
            }
        }
        for row in &self.rows {
            let (tree, force) = (&mut *trees[row.tree].tree, row.impulse * rate);
            match row.law {
                Law::Drive { joint } => tree.dofs[tree.joints[joint].dof_index].actuators += force,
                Law::Friction { dof, .. } => tree.dofs[dof].friction = force,
                Law::Coupling { index, .. } => tree.couplings[index].force = force,
                Law::Limit { dof, .. } => tree.dofs[dof].limit = force,
            }
        }
    }
}

/// The follower's position less the polynomial, and the rate of that in terms of the two joints.
fn linearise_coupling<S: Number>(tree: &Tree<S>, coupling: &CouplingData<S>) -> (S, [(usize, S); 2]) {
    let position = |joint: usize| tree.qpos[tree.joints[joint].qpos_index] - tree.joints[joint].reference;
    let x = coupling.leader.map_or(S::ZERO, position);
    let horner = |(value, slope): (S, S), &coefficient: &S| (value * x + coefficient, slope * x + value);
    let (value, slope) = coupling.coefficients.iter().rev().fold((S::ZERO, S::ZERO), horner);
    let dof = |joint: usize| tree.joints[joint].dof_index;
    (position(coupling.follower) - value, [(dof(coupling.follower), S::ONE), (coupling.leader.map_or(0, dof), -slope)])
}

/// The room on either side, and the terms of the limited coordinate's rate with their number.
#[expect(clippy::type_complexity, reason = "it has one caller, which takes it apart")]
fn near_limit<S: Number>(tree: &Tree<S>, joint: &JointData<S>, substep: S) -> Option<([S; 2], [(usize, S); 3], usize)> {
    let ([low, high], dof) = (joint.range?, joint.dof_index);
    let (gaps, terms, speed) = if joint.kind == JointKind::Ball {
        let turn = quaternion_at(&tree.qpos, joint.qpos_index).to_rotation_vector();
        let axis = turn.normalized()?;
        let terms = [(dof, axis.x), (dof + 1, axis.y), (dof + 2, axis.z)];
        ([S::from_int(1000), high - turn.dot(axis)], terms, vector_at(&tree.qvel, dof).length())
    } else {
        let position = tree.qpos[joint.qpos_index];
        ([position - low, high - position], [(dof, S::ONE); 3], tree.qvel[dof].abs())
    };
    let near = gaps[0].smaller(gaps[1]) < S::from_f64(NEAR_LIMIT) + speed * substep * S::TWO;
    near.then_some((gaps, terms, joint.kind.dof_count()))
}
