//! The response to impulses, through the factorisation that forward dynamics leaves behind.
//!
//! Eliminating the joints from the leaves factors the mass matrix as `M = L D Lᵀ`, with `L` as sparse as the
//! tree. A constraint row `J` has the *whitened* form `y = D^-½ L⁻¹ Jᵀ`, which is zero but on the path to the
//! root, and a velocity has the form `w = D^½ Lᵀ qvel`. Then `J₁ M⁻¹ J₂ᵀ = y₁ · y₂` and `J qvel = y · w`.

use kinetra_math::{InstructionSet, Kernel, Lanes, Mat3, Motion, Real, Row, Scalar, Vec3, Wrench};

use super::aba::Pivot;
use super::coordinates::{set_vector_at, vector_at};
use super::joint::{self, Components};
use super::placement::{Placement, Placements, SharedPlacement, with_placement};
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

/// Up to eight impulses on one body, whose rows are found side by side.
pub(crate) struct Impulses<'a, S> {
    pub body: usize,
    pub world_from_body: &'a Mat3<S>,
    /// What they are about, in the body's frame.
    pub point: Vec3<S>,
    /// By component, in the world's axes.
    pub wrenches: &'a [Row<S>; 6],
    pub count: usize,
}

struct CarryInLanes<'a, S>(&'a Factors<'a, S>, &'a Impulses<'a, S>, &'a mut [Row<S>]);

impl<S: Scalar> Kernel<S> for CarryInLanes<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        let Self(factors, &Impulses { body, world_from_body, point, wrenches, count }, rows) = self;
        // Fixed point has one lane, and takes them in turn.
        for pass in 0..if L::LANES == 8 { 1 } else { count.div_ceil(L::LANES) } {
            let (first, mut components) = (pass * L::LANES, [zero; 6]);
            for (component, values) in components.iter_mut().zip(wrenches) {
                *component = zero.load(&values[first..][..L::LANES]);
            }
            let (Wrench { torque, force }, rotation) =
                (Wrench::from_components(components), world_from_body.broadcast(zero));
            let on_body = Wrench { torque: rotation.transpose_mul(torque), force: rotation.transpose_mul(force) };
            factors.walk(
                body,
                [on_body.at(-point.broadcast(zero))],
                #[inline(always)]
                |place, _, entry: L| rows[place][first..][..L::LANES].copy_from_slice(entry.as_slice()),
            );
        }
    }
}

impl<S: Scalar> Factors<'_, S> {
    /// Writes the whitened rows of `N` impulses on body `index`, in its frame, in the order of [`Tree::path`].
    pub fn carry<const N: usize>(&self, index: usize, impulses: [Wrench<S>; N], rows: &mut [[S; N]]) {
        self.walk(index, impulses, |place, impulse, entry| rows[place][impulse] = entry);
    }

    /// [`Self::carry`], in lanes.
    pub fn carry_eight(&self, impulses: &Impulses<S>, rows: &mut [Row<S>], set: InstructionSet) {
        let kernel = CarryInLanes(self, impulses, rows);
        if const { S::IS_FIXED_POINT } { S::dispatch(set, kernel) } else { S::dispatch_chunks(set, kernel) }
    }

    /// Gives `put` a place in the path, the number of an impulse, and its row's entry there.
    #[inline(always)]
    fn walk<R: Real<Scalar = S>, const N: usize>(
        &self,
        mut index: usize,
        mut impulses: [Wrench<R>; N],
        mut put: impl FnMut(usize, usize, R),
    ) {
        let like = impulses[0].force.x;
        while index != WORLD {
            let body = &self.tree.bodies[index];
            with_placement!(self.placements, body, |placement, kind| {
                for_each_pivot!(inward kind, |k, axis| {
                    let gain = self.pivots[body.first_dof + k].gain.broadcast(like);
                    let scale = like.splat(self.scales[body.first_dof + k]);
                    for (number, impulse) in impulses.iter_mut().enumerate() {
                        let along = impulse.components()[axis];
                        put(body.path_length - kind.dof_count() + k, number, along * scale);
                        *impulse -= gain * along;
                    }
                });
                if body.parent != WORLD {
                    for impulse in &mut impulses {
                        *impulse = placement.wrenches_in_parent(*impulse);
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
