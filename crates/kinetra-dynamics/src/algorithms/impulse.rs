//! The response to impulses, through the factorisation that forward dynamics leaves behind.
//!
//! Eliminating the joints from the leaves factors the mass matrix as `M = L D Lᵀ`, with `L` as sparse as the
//! tree. A constraint row `J` has the *whitened* form `y = D^-½ L⁻¹ Jᵀ`, which is zero but on the path to the
//! root, and a velocity has the form `w = D^½ Lᵀ qvel`. Then `J₁ M⁻¹ J₂ᵀ = y₁ · y₂` and `J qvel = y · w`.

use kinetra_math::{Motion, Scalar, Vec3, Wrench};

use super::aba::Pivot;
use super::coordinates::{set_vector_at, vector_at};
use super::joint::{self, Components};
use super::placement::{Placement, Placements, with_placement};
use crate::JointKind;
use crate::tree::{Tree, WORLD};

#[derive(Clone, Copy)]
pub(crate) struct Factors<'a, S> {
    pub tree: &'a Tree<S>,
    pub placements: &'a Placements<S>,
    pub pivots: &'a [Pivot<S>],
    /// `1 / √D`, by pivot.
    pub scales: &'a [S],
}

pub(crate) fn find_scales<S: Scalar>(pivots: &[Pivot<S>], scales: &mut [S]) {
    for (scale, pivot) in scales.iter_mut().zip(pivots) {
        *scale = S::ONE / pivot.inertia.sqrt();
    }
}

/// Repeats a block for each of a joint's pivots, last or first one first, with the pivot's place in the joint and
/// its axis as constants.
macro_rules! for_each_pivot {
    (inward $kind:expr, |$k:ident, $axis:ident| $block:block) => {
        for_each_pivot!(@ $kind, $k, $axis, $block, [2 1 0], [5 4 3 2 1 0])
    };
    (outward $kind:expr, |$k:ident, $axis:ident| $block:block) => {
        for_each_pivot!(@ $kind, $k, $axis, $block, [0 1 2], [0 1 2 3 4 5])
    };
    (@ $kind:expr, $k:ident, $axis:ident, $block:block, [$($ball:literal)*], [$($free:literal)*]) => {
        match $kind {
            JointKind::Hinge => { let ($k, $axis) = (0, joint::first_axis(JointKind::Hinge)); $block }
            JointKind::Slide => { let ($k, $axis) = (0, joint::first_axis(JointKind::Slide)); $block }
            JointKind::Ball => { $({ let ($k, $axis) = ($ball, $ball); $block })* }
            JointKind::Free => { $({ let ($k, $axis) = ($free, $free); $block })* }
        }
    };
}

impl<S: Scalar> Factors<'_, S> {
    /// Writes the whitened rows of `N` impulses on body `index`, in its frame, in the order of [`Tree::path`].
    pub fn carry<const N: usize>(&self, mut index: usize, mut impulses: [Wrench<S>; N], rows: &mut [[S; N]]) {
        while index != WORLD {
            let body = &self.tree.bodies[index];
            with_placement!(self.placements, body, |placement, kind| {
                let rows = &mut rows[body.path_length - kind.dof_count()..];
                for_each_pivot!(inward kind, |k, axis| {
                    let (gain, scale) = (self.pivots[body.first_dof + k].gain, self.scales[body.first_dof + k]);
                    for (impulse, entry) in impulses.iter_mut().zip(&mut rows[k]) {
                        let along = impulse.components()[axis];
                        *entry = along * scale;
                        *impulse -= gain * along;
                    }
                });
                if body.parent != WORLD {
                    for impulse in &mut impulses {
                        *impulse = placement.wrench_in_parent(*impulse);
                    }
                }
            });
            index = body.parent;
        }
    }

    /// Writes the whitened row of a unit impulse on one degree of freedom, in the order of [`Tree::path`].
    pub fn carry_dof(&self, dof: usize, row: &mut [[S; 1]]) {
        let index = self.tree.dof_bodies[dof];
        let body = &self.tree.bodies[index];
        let own = dof - body.first_dof;
        if body.kind == JointKind::Free {
            let (mut unit, mut impulse) = ([S::ZERO; 6], Motion::ZERO);
            unit[own] = S::ONE;
            joint::add_motion(body.kind, self.placements.general(body.slot), (&unit, 0), &mut impulse);
            return self.carry(index, [Wrench::from_components(impulse.components())], row);
        }
        let mut reaction = Wrench::ZERO;
        for k in (0..body.kind.dof_count()).rev() {
            let applied = if k == own { S::ONE } else { S::ZERO };
            let along = applied + reaction.components()[joint::first_axis(body.kind) + k];
            row[body.path_length - body.kind.dof_count() + k] = [along * self.scales[body.first_dof + k]];
            reaction -= self.pivots[body.first_dof + k].gain * along;
        }
        let in_parent = with_placement!(self.placements, body, |placement, _| placement.wrench_in_parent(reaction));
        self.carry(body.parent, [in_parent], row);
    }

    /// Writes the whitened form of `qvel`. `motions` is scratch, by body, and zero for the world.
    pub fn whiten(&self, qvel: &[S], motions: &mut [Motion<S>], whitened: &mut [S]) {
        for (index, body) in self.tree.moving_bodies() {
            with_placement!(self.placements, body, |placement, kind| {
                let dof = body.first_dof;
                let mut own = Motion::ZERO;
                joint::add_motion(kind, placement, (qvel, dof), &mut own);
                let mut motion = placement.motion_in_body(motions[body.parent]).components();
                for_each_pivot!(outward kind, |k, axis| {
                    let (rate, pivot) = (own.components()[axis], &self.pivots[dof + k]);
                    whitened[dof + k] = (rate + Motion::from_components(motion).dot(pivot.gain)) / self.scales[dof + k];
                    motion[axis] += rate;
                });
                motions[index] = Motion::from_components(motion);
            });
        }
    }

    /// Adds to `qvel` the velocity whose whitened form is given. `motions` is as for [`Self::whiten`].
    pub fn add_unwhitened(&self, whitened: &[S], motions: &mut [Motion<S>], qvel: &mut [S]) {
        for (index, body) in self.tree.moving_bodies() {
            with_placement!(self.placements, body, |placement, kind| {
                let dof = body.first_dof;
                let mut motion = placement.motion_in_body(motions[body.parent]).components();
                for_each_pivot!(outward kind, |k, axis| {
                    let dragged = Motion::from_components(motion).dot(self.pivots[dof + k].gain);
                    let rate = whitened[dof + k] * self.scales[dof + k] - dragged;
                    motion[axis] += rate;
                    if kind != JointKind::Free {
                        qvel[dof + k] += rate;
                    }
                });
                let motion = Motion::from_components(motion);
                if kind == JointKind::Free {
                    let linear: Vec3<S> = placement.to_parent_axes(motion.linear);
                    set_vector_at(qvel, dof, vector_at(qvel, dof) + linear);
                    set_vector_at(qvel, dof + 3, vector_at(qvel, dof + 3) + motion.angular);
                }
                motions[index] = motion;
            });
        }
    }
}
