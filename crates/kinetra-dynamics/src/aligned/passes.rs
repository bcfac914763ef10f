//! The passes over a tree, on scalars or on lanes.
//!
//! With `M = L D Lᵀ`, the *whitened* form of an acceleration is `D^½ Lᵀ qacc`, and that of forces is `D^-½ L⁻¹ τ`.

use kinetra_math::{Lanes, Mat3, Motion, Real, RigidInertia, Scalar, Vec3, Wrench};

use super::axes::{Frames, column, for_each_axis, unit};
use super::inward::{Articulated, Bodies, Client, Pivot, factor, whiten_forces};
use crate::JointKind;
use crate::algorithms::coordinates::vector_at;
use crate::tree::{Body, BodyInertia, Tree, WORLD};

/// An instance's factored mass matrix, and its whitened accelerations. It sizes itself for any model.
#[derive(Clone, Debug)]
pub struct Factored<R> {
    /// The whitened acceleration without constraints.
    pub unconstrained: Vec<R>,
    /// What constraints add to that. It begins as the guess that the last acceleration gives.
    pub added: Vec<R>,
    /// By degree of freedom, inertia to add for an implicit step: the step times the damping. If not empty, it is given
    /// beforehand.
    pub implicit: Vec<R>,
    /// The acceleration under that inertia.
    pub damped: Vec<R>,
    pub(super) pivots: Vec<Pivot<R>>,
    /// With the implicit inertia, and one where those are regular. `None` if none was given.
    damped_pivots: Vec<Pivot<R>>,
    damped_regular: Option<R>,
    /// By body.
    inertias: Vec<RigidInertia<R>>,
    biases: Vec<Wrench<R>>,
    motions: Vec<Motion<R>>,
    /// By branch: what the children visited so far hand to their parent.
    handed_up: Vec<Articulated<R>>,
}

impl<R> Default for Factored<R> {
    fn default() -> Self {
        Self {
            unconstrained: Vec::new(),
            added: Vec::new(),
            implicit: Vec::new(),
            damped: Vec::new(),
            pivots: Vec::new(),
            damped_pivots: Vec::new(),
            damped_regular: None,
            inertias: Vec::new(),
            biases: Vec::new(),
            motions: Vec::new(),
            handed_up: Vec::new(),
        }
    }
}

/// Makes `values` at least `length` long.
#[inline(always)]
pub(super) fn lengthen<T: Copy>(values: &mut Vec<T>, length: usize, value: T) {
    #[cold]
    fn grow<T: Copy>(values: &mut Vec<T>, length: usize, value: T) {
        values.reserve_exact(length - values.len());
        values.resize(length, value);
    }
    if values.len() < length {
        grow(values, length, value);
    }
}

/// The acceleration of a body's parent, at the body's origin.
#[inline(always)]
fn carried<R: Real>(body: &Body<R::Scalar>, arm: &Vec3<R>, parent: Motion<R>) -> Motion<R> {
    if body.is_offset() { parent.at(*arm) } else { parent }
}

impl<R: Real> Factored<R> {
    /// Sizes the vectors that its users read and write.
    #[inline(always)]
    pub(super) fn fit_vectors(&mut self, dofs: usize, zero: R) {
        if self.added.len() != dofs {
            for vector in [&mut self.unconstrained, &mut self.added, &mut self.damped] {
                vector.resize(dofs, zero);
            }
            lengthen(&mut self.pivots, dofs, Pivot { gain: Wrench::ZERO.broadcast(zero), scale: zero });
        }
    }

    #[inline(always)]
    fn fit(&mut self, tree: &Tree<R::Scalar>, zero: R) {
        let (bodies, dofs, bias) = (tree.bodies.len(), tree.dof_bodies.len(), Wrench::ZERO.broadcast(zero));
        let rigid = RigidInertia::<R::Scalar>::default().broadcast(zero);
        self.fit_vectors(dofs, zero);
        lengthen(&mut self.inertias, bodies, rigid);
        lengthen(&mut self.biases, bodies, bias);
        lengthen(&mut self.motions, bodies, Motion::ZERO.broadcast(zero));
        lengthen(&mut self.handed_up, tree.paths.len(), Articulated { inertia: rigid.into(), bias });
        lengthen(&mut self.damped_pivots, dofs, Pivot { gain: bias, scale: zero });
    }

    /// Factors the mass matrix, and whitens the free acceleration and the guess. Returns the lanes that are regular.
    #[inline(always)]
    pub(super) fn begin(&mut self, tree: &Tree<R::Scalar>, frames: Frames<R>, loads: Loads<R>) -> R::Mask {
        let (zero, armature, dofs) = (loads.gravity.x.zero(), loads.armature, loads.armature.len());
        self.fit(tree, zero);
        self.find_biases(tree, frames, &loads);
        let bodies = Bodies { frames, own: loads.inertias, inertias: &self.inertias, loads: None };
        self.damped_regular = None;
        if !self.implicit.is_empty() {
            let (implicit, pivots) = (Some(&self.implicit[..dofs]), &mut self.damped_pivots[..dofs]);
            let mut client = Plain { armature, implicit, pivots, whitened: &mut self.damped[..dofs] };
            self.damped_regular =
                Some(R::select(factor(tree, bodies, &mut self.handed_up, &mut client), zero.one(), zero));
        }
        let (pivots, whitened) = (&mut self.pivots[..dofs], &mut self.unconstrained[..dofs]);
        let bodies = Bodies { loads: Some((&self.biases, &loads.forces[..dofs])), ..bodies };
        let regular =
            factor(tree, bodies, &mut self.handed_up, &mut Plain { armature, implicit: None, pivots, whitened });
        self.whiten_guess(tree, frames, loads.last, zero);
        regular
    }

    /// Turns each body's inertia to the world's axes, and finds the wrench that it takes while `qacc` is zero.
    #[inline(always)]
    fn find_biases(&mut self, tree: &Tree<R::Scalar>, Frames { poses, arms }: Frames<R>, loads: &Loads<R>) {
        let count = tree.bodies.len();
        let (poses, arms, velocities) = (&poses[..count], &arms[..count], &loads.velocities[..count]);
        let (drifts, biases) = (&mut self.motions[..count], &mut self.biases[..count]);
        let (own, inertias) = (&loads.inertias[..count], &mut self.inertias[..count]);
        // Gravity enters as an upward acceleration of the world.
        drifts[WORLD] = Motion { angular: Vec3::repeat(loads.gravity.x.zero()), linear: -loads.gravity };
        for (index, body) in tree.moving_bodies() {
            let (rotation, spin, mut drift) = (&poses[index].rotation, velocities[index].angular, drifts[body.parent]);
            if body.parent != WORLD {
                let (carrier, arm) = (velocities[body.parent].angular, arms[index]);
                if body.is_offset() {
                    drift.linear += drift.angular.cross(arm) + carrier.cross(carrier.cross(arm));
                }
                let rate = loads.qvel[body.first_dof];
                match body.kind {
                    JointKind::Hinge => drift.angular += carrier.cross(rotation.z * rate),
                    JointKind::Slide => drift.linear += carrier.cross(rotation.z * (rate + rate)),
                    _ => drift.angular += carrier.cross(*rotation * vector_at(loads.qvel, body.first_dof)),
                }
            }
            drifts[index] = drift;
            if body.has_links {
                let (RigidInertia { mass, moment, rotational }, rotation) = (own[index].rigid, *rotation);
                let inertia =
                    RigidInertia { mass, moment: rotation * moment, rotational: rotational.rotated(rotation) };
                let turning = Wrench {
                    torque: spin.cross(inertia.rotational * spin),
                    force: spin.cross(spin.cross(inertia.moment)),
                };
                (inertias[index], biases[index]) = (inertia, inertia * drift + turning);
            }
        }
    }

    #[inline(always)]
    fn whiten_guess(&mut self, tree: &Tree<R::Scalar>, Frames { poses, arms }: Frames<R>, last: &[R], zero: R) {
        let (count, dofs) = (tree.bodies.len(), last.len());
        let (poses, arms, motions) = (&poses[..count], &arms[..count], &mut self.motions[..count]);
        let (pivots, free, guess) = (&self.pivots[..dofs], &self.unconstrained[..dofs], &mut self.added[..dofs]);
        motions[WORLD] = Motion::ZERO.broadcast(zero);
        for (index, body) in tree.moving_bodies() {
            let mut motion = carried(body, &arms[index], motions[body.parent]);
            macro_rules! whiten {
                ($dof:ident, $part:ident += $axis:ident) => {{
                    guess[$dof] = (last[$dof] + motion.dot(pivots[$dof].gain)) / pivots[$dof].scale - free[$dof];
                    motion.$part += $axis * last[$dof];
                }};
            }
            for_each_axis!(body, poses[index].rotation, |dof, axis|
                turn { whiten!(dof, angular += axis) } shift { whiten!(dof, linear += axis) });
            motions[index] = motion;
        }
    }

    /// Writes the whole acceleration. With implicit inertia `B` it also solves `(M + B) damped = M qacc`, as the response
    /// to `−B qacc`. Only a force that grows with the velocity can make that singular, and it then stays explicit.
    #[inline(always)]
    pub(super) fn finish(&mut self, tree: &Tree<R::Scalar>, frames: Frames<R>, qacc: &mut [R]) {
        for ((whole, &free), &added) in qacc.iter_mut().zip(&self.unconstrained).zip(&self.added) {
            *whole = free + added;
        }
        unwhiten(tree, frames, &self.pivots, &mut self.motions, qacc);
        let Some(regular) = self.damped_regular else { return };
        for ((force, &implicit), &plain) in self.damped.iter_mut().zip(&self.implicit).zip(&*qacc) {
            *force = -(implicit * plain);
        }
        whiten_forces(tree, frames, &self.damped_pivots, &mut self.handed_up, &mut self.damped);
        unwhiten(tree, frames, &self.damped_pivots, &mut self.motions, &mut self.damped);
        for (damped, &plain) in self.damped.iter_mut().zip(&*qacc) {
            *damped = R::select(regular.zero().less(regular), plain + *damped, plain);
        }
    }
}

/// What an instance's free acceleration depends on, beside where its bodies are.
#[derive(Clone, Copy)]
pub(super) struct Loads<'a, R> {
    /// By body. Only the angular parts count.
    pub velocities: &'a [Motion<R>],
    pub inertias: &'a [BodyInertia<R>],
    pub gravity: Vec3<R>,
    pub armature: &'a [R],
    pub qvel: &'a [R],
    pub forces: &'a [R],
    /// The last acceleration.
    pub last: &'a [R],
}

/// Replaces a whitened acceleration by the plain one.
#[inline(always)]
fn unwhiten<R: Real>(
    tree: &Tree<R::Scalar>,
    Frames { poses, arms }: Frames<R>,
    pivots: &[Pivot<R>],
    motions: &mut [Motion<R>],
    values: &mut [R],
) {
    let count = tree.bodies.len();
    let (poses, arms, motions, pivots) =
        (&poses[..count], &arms[..count], &mut motions[..count], &pivots[..values.len()]);
    for (index, body) in tree.moving_bodies() {
        let mut motion = carried(body, &arms[index], motions[body.parent]);
        macro_rules! unwhiten {
            ($dof:ident, $part:ident += $axis:ident) => {{
                let rate = values[$dof] * pivots[$dof].scale - motion.dot(pivots[$dof].gain);
                values[$dof] = rate;
                motion.$part += $axis * rate;
            }};
        }
        for_each_axis!(body, poses[index].rotation, |dof, axis|
            turn { unwhiten!(dof, angular += axis) } shift { unwhiten!(dof, linear += axis) });
        motions[index] = motion;
    }
}

/// Factors with one armature.
struct Plain<'a, R> {
    armature: &'a [R],
    /// Is added to that, if it is given.
    implicit: Option<&'a [R]>,
    pivots: &'a mut [Pivot<R>],
    whitened: &'a mut [R],
}

impl<R: Real> Client<R, R> for Plain<'_, R> {
    #[inline(always)]
    fn lift(&self, value: R) -> R {
        value
    }

    #[inline(always)]
    fn armature(&self, dof: usize) -> R {
        if let Some(implicit) = self.implicit { self.armature[dof] + implicit[dof] } else { self.armature[dof] }
    }

    #[inline(always)]
    fn take(&mut self, dof: usize, pivot: Pivot<R>, whitened: R) {
        (self.pivots[dof], self.whitened[dof]) = (pivot, whitened);
    }
}

/// Factors one instance twice at the price of once: without its implicit inertia in the first lane, and with it in the
/// second.
struct Twin<'a, L: Lanes> {
    is_first: L::Mask,
    zero: L,
    armature: &'a [L::Scalar],
    implicit: &'a [L::Scalar],
    pivots: [&'a mut [Pivot<L::Scalar>]; 2],
    whitened: &'a mut [L::Scalar],
}

impl<L: Lanes> Client<L::Scalar, L> for Twin<'_, L> {
    #[inline(always)]
    fn lift(&self, value: L::Scalar) -> L {
        self.zero.splat(value)
    }

    #[inline(always)]
    fn armature(&self, dof: usize) -> L {
        L::select(self.is_first, self.lift(self.armature[dof]), self.lift(self.armature[dof] + self.implicit[dof]))
    }

    #[inline(always)]
    fn take(&mut self, dof: usize, Pivot { gain: Wrench { torque, force }, scale }: Pivot<L>, whitened: L) {
        for lane in [0, 1] {
            let gain = Wrench { torque: vector_in(&torque, lane), force: vector_in(&force, lane) };
            self.pivots[lane][dof] = Pivot { gain, scale: scale.as_slice()[lane] };
        }
        self.whitened[dof] = whitened.as_slice()[0];
    }
}

#[inline(always)]
fn vector_in<L: Lanes>(Vec3 { x, y, z }: &Vec3<L>, lane: usize) -> Vec3<L::Scalar> {
    Vec3::new(x.as_slice()[lane], y.as_slice()[lane], z.as_slice()[lane])
}

impl<S: Scalar> Factored<S> {
    /// [`Self::begin`] with damping, to the same bits, in two of the lanes of `zero`. `handed_up` is scratch.
    #[inline(always)]
    pub(super) fn begin_as_twins<L: Lanes<Scalar = S>>(
        &mut self,
        tree: &Tree<S>,
        frames: Frames<S>,
        loads: Loads<S>,
        (handed_up, zero): (&mut Vec<Articulated<L>>, L),
    ) -> bool {
        self.fit(tree, S::ZERO);
        self.find_biases(tree, frames, &loads);
        let Articulated { inertia, bias } = self.handed_up[WORLD];
        lengthen(
            handed_up,
            tree.paths.len(),
            Articulated { inertia: inertia.broadcast(zero), bias: bias.broadcast(zero) },
        );
        let (dofs, mut numbers) = (loads.armature.len(), zero.one());
        numbers.as_mut_slice()[0] = S::ZERO;
        let mut twin = Twin {
            is_first: numbers.less(zero.one()),
            zero,
            armature: loads.armature,
            implicit: &self.implicit[..dofs],
            pivots: [&mut self.pivots[..dofs], &mut self.damped_pivots[..dofs]],
            whitened: &mut self.unconstrained[..dofs],
        };
        let given = Some((&self.biases[..], &loads.forces[..dofs]));
        let bodies = Bodies { frames, own: loads.inertias, inertias: &self.inertias, loads: given };
        let regular = L::select(factor(tree, bodies, handed_up, &mut twin), zero.one(), zero);
        self.damped_regular = Some(regular.as_slice()[1]);
        self.whiten_guess(tree, frames, loads.last, S::ZERO);
        regular.as_slice()[0] > S::ZERO
    }
}
