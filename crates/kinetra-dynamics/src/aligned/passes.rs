//! The passes over a tree, on scalars or on lanes.
//!
//! With `M = L D Lᵀ`, the *whitened* form of an acceleration is `D^½ Lᵀ qacc`, and that of forces is `D^-½ L⁻¹ τ`.
//! A free joint is three shifts along the world's axes and then three turns about its body's.

use kinetra_math::{ArticulatedInertia, Mat3, Motion, Real, RigidInertia, Transform, Vec3, Wrench};

use crate::JointKind;
use crate::algorithms::aba::plus_rigid;
use crate::algorithms::coordinates::vector_at;
use crate::tree::{Body, BodyInertia, Tree, WORLD};

/// Where the bodies are.
#[derive(Clone, Copy)]
pub(crate) struct Frames<'a, R> {
    /// Only the rotations count.
    pub poses: &'a [Transform<R>],
    /// From each body's parent to itself (m).
    pub arms: &'a [Vec3<R>],
}

/// The elimination of one degree of freedom.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot<R> {
    /// `U / D`: the wrench that the parent takes for each unit of joint force.
    pub gain: Wrench<R>,
    /// `1 / √D`.
    pub scale: R,
}

/// A body with its descendants: an acceleration `a`, beyond that of the velocity alone, takes `inertia a + bias`.
#[derive(Clone, Copy, Debug)]
struct Articulated<R> {
    inertia: ArticulatedInertia<R>,
    bias: Wrench<R>,
}

/// An instance's factored mass matrix, and its whitened accelerations. It sizes itself for any model.
#[derive(Clone, Debug)]
pub struct Factored<R> {
    /// The whitened acceleration without constraints.
    pub unconstrained: Vec<R>,
    /// What constraints add to that. It begins as the guess that the last acceleration gives.
    pub added: Vec<R>,
    /// By degree of freedom, inertia to add for an implicit step: the step times the damping.
    pub implicit: Vec<R>,
    /// The acceleration under that inertia.
    pub damped: Vec<R>,
    pub(crate) pivots: Vec<Pivot<R>>,
    /// By body.
    inertias: Vec<RigidInertia<R>>,
    biases: Vec<Wrench<R>>,
    motions: Vec<Motion<R>>,
    /// By branch: what the children visited so far hand to their parent.
    handed_up: Vec<Articulated<R>>,
    /// By degree of freedom, for the implicit step.
    forces: Vec<R>,
    armature: Vec<R>,
}

impl<R> Default for Factored<R> {
    fn default() -> Self {
        Self {
            unconstrained: Vec::new(),
            added: Vec::new(),
            implicit: Vec::new(),
            damped: Vec::new(),
            pivots: Vec::new(),
            inertias: Vec::new(),
            biases: Vec::new(),
            motions: Vec::new(),
            handed_up: Vec::new(),
            forces: Vec::new(),
            armature: Vec::new(),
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

/// Calls a block with each degree of freedom of a body, from its parent outward, and the axis that it turns about or
/// shifts along.
macro_rules! for_each_axis {
    ($body:expr, $rotation:expr, |$dof:ident, $axis:ident| turn $turn:block shift $shift:block) => {{
        let (first, rotation): (usize, Mat3<_>) = ($body.first_dof, $rotation);
        match $body.kind {
            JointKind::Hinge => {
                let ($dof, $axis) = (first, rotation.z);
                $turn
            }
            JointKind::Slide => {
                let ($dof, $axis) = (first, rotation.z);
                $shift
            }
            kind => {
                let shifts = if kind == JointKind::Free { 3 } else { 0 };
                for k in 0..shifts {
                    let ($dof, $axis) = (first + k, unit(k, rotation.z.z));
                    $shift
                }
                for k in 0..3 {
                    let ($dof, $axis) = (first + shifts + k, column(&rotation, k));
                    $turn
                }
            }
        }
    }};
}
pub(super) use for_each_axis;

#[inline(always)]
pub(super) fn column<R: Real>(matrix: &Mat3<R>, index: usize) -> Vec3<R> {
    match index {
        0 => matrix.x,
        1 => matrix.y,
        _ => matrix.z,
    }
}

#[inline(always)]
pub(super) fn unit<R: Real>(index: usize, like: R) -> Vec3<R> {
    column(&Mat3::IDENTITY, index).broadcast(like)
}

/// The acceleration of a body's parent, at the body's origin.
#[inline(always)]
fn carried<R: Real>(body: &Body<R::Scalar>, arm: Vec3<R>, parent: Motion<R>) -> Motion<R> {
    if body.is_offset() { parent.at(arm) } else { parent }
}

impl<R: Real> Factored<R> {
    /// Sizes the vectors that its users read and write.
    #[inline(always)]
    pub(super) fn fit_vectors(&mut self, dofs: usize, zero: R) {
        if self.added.len() != dofs {
            for vector in [&mut self.unconstrained, &mut self.added, &mut self.implicit, &mut self.damped] {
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
        lengthen(&mut self.forces, dofs, zero);
        lengthen(&mut self.armature, dofs, zero);
    }

    /// Factors the mass matrix, and whitens the free acceleration and the guess. Returns the lanes that are regular.
    #[inline(always)]
    pub(super) fn begin(&mut self, tree: &Tree<R::Scalar>, frames: Frames<R>, loads: Loads<R>) -> R::Mask {
        let zero = loads.gravity.x.zero();
        self.fit(tree, zero);
        self.find_biases(tree, frames, &loads);
        let Self { inertias, biases, handed_up, pivots, unconstrained, .. } = self;
        let inward = Inward { inertias, biases: Some(biases), handed_up, pivots, whitened: unconstrained };
        let regular = inward.run(tree, frames, loads.inertias, (loads.armature, loads.forces));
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
            let (rotation, spin, mut drift) = (poses[index].rotation, velocities[index].angular, drifts[body.parent]);
            if body.parent != WORLD {
                let (carrier, arm) = (velocities[body.parent].angular, arms[index]);
                if body.is_offset() {
                    drift.linear += drift.angular.cross(arm) + carrier.cross(carrier.cross(arm));
                }
                let rate = loads.qvel[body.first_dof];
                match body.kind {
                    JointKind::Hinge => drift.angular += carrier.cross(rotation.z * rate),
                    JointKind::Slide => drift.linear += carrier.cross(rotation.z * (rate + rate)),
                    _ => drift.angular += carrier.cross(rotation * vector_at(loads.qvel, body.first_dof)),
                }
            }
            drifts[index] = drift;
            if body.has_links {
                let RigidInertia { mass, moment, rotational } = own[index].rigid;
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
            let mut motion = carried(body, arms[index], motions[body.parent]);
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

    /// Writes the whole acceleration.
    #[inline(always)]
    pub(super) fn finish(&mut self, tree: &Tree<R::Scalar>, frames: Frames<R>, qacc: &mut [R]) {
        for ((whole, &free), &added) in qacc.iter_mut().zip(&self.unconstrained).zip(&self.added) {
            *whole = free + added;
        }
        unwhiten(tree, frames, &self.pivots, &mut self.motions, qacc);
    }

    /// Solves `(M + B) damped = M qacc` for the diagonal `B`, as the response to `−B qacc`. It replaces the pivots.
    ///
    /// Only a force that grows with the velocity can make that singular. It then stays explicit.
    #[inline(always)]
    pub(super) fn damp(
        &mut self,
        tree: &Tree<R::Scalar>,
        frames: Frames<R>,
        (own, armature): (&[BodyInertia<R>], &[R]),
        qacc: &[R],
    ) {
        let dofs = qacc.len();
        let Self { inertias, handed_up, pivots, damped, implicit, motions, .. } = self;
        let (forces, widened, implicit) = (&mut self.forces[..dofs], &mut self.armature[..dofs], &implicit[..dofs]);
        for (dof, &armature) in armature[..dofs].iter().enumerate() {
            (widened[dof], forces[dof]) = (armature + implicit[dof], -(implicit[dof] * qacc[dof]));
        }
        let inward = Inward { inertias, biases: None, handed_up, pivots, whitened: damped };
        let regular = inward.run(tree, frames, own, (widened, forces));
        unwhiten(tree, frames, pivots, motions, damped);
        for (damped, &plain) in damped.iter_mut().zip(qacc) {
            *damped = R::select(regular, plain + *damped, plain);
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
        let mut motion = carried(body, arms[index], motions[body.parent]);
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

/// The pass that factors the mass matrix, and whitens the forces less the bias.
struct Inward<'a, R> {
    inertias: &'a [RigidInertia<R>],
    biases: Option<&'a [Wrench<R>]>,
    handed_up: &'a mut [Articulated<R>],
    pivots: &'a mut [Pivot<R>],
    whitened: &'a mut [R],
}

impl<R: Real> Inward<'_, R> {
    /// Returns the lanes in which every `D` is above rounding error.
    #[inline(always)]
    fn run(
        self,
        tree: &Tree<R::Scalar>,
        Frames { poses, arms }: Frames<R>,
        own: &[BodyInertia<R>],
        (armature, forces): (&[R], &[R]),
    ) -> R::Mask {
        let (count, dofs, zero) = (tree.bodies.len(), forces.len(), arms[WORLD].x.zero());
        let (poses, arms, own, inertias) = (&poses[..count], &arms[..count], &own[..count], &self.inertias[..count]);
        let (pivots, whitened, armature) = (&mut self.pivots[..dofs], &mut self.whitened[..dofs], &armature[..dofs]);
        let mut regular = zero.less(zero.one());
        for (index, body) in tree.moving_bodies().rev() {
            // A body that has no links has a child. Its branch holds the sum, and is not copied.
            let sum = &mut self.handed_up[body.branch];
            if body.is_leaf {
                let bias = self.biases.map_or(
                    Wrench::ZERO.broadcast(zero),
                    #[inline(always)]
                    |biases| biases[index],
                );
                *sum = Articulated { inertia: inertias[index].into(), bias };
            } else if body.has_links {
                sum.inertia = plus_rigid(sum.inertia, inertias[index]);
                if let Some(biases) = self.biases {
                    sum.bias += biases[index];
                }
            }
            macro_rules! eliminate {
                ($dof:expr, $negligible:ident, $column:expr) => {{
                    let (column, along, bias) = $column;
                    let inertia = along + armature[$dof];
                    regular = regular & own[index].$negligible.less(inertia);
                    (pivots[$dof], whitened[$dof]) = sum.eliminate(column, inertia, forces[$dof] - bias);
                }};
            }
            let (rotation, first) = (&poses[index].rotation, body.first_dof);
            match body.kind {
                JointKind::Hinge => eliminate!(first, negligible_moment, sum.turning(rotation.z)),
                JointKind::Slide => eliminate!(first, negligible_mass, sum.shifting(rotation.z)),
                kind => {
                    let shifts = if kind == JointKind::Free { 3 } else { 0 };
                    for k in (0..3).rev() {
                        eliminate!(first + shifts + k, negligible_moment, sum.turning(column(rotation, k)));
                    }
                    if kind == JointKind::Free {
                        let (mut masses, mut bias) = (sum.inertia.linear.to_matrix(), sum.bias.force.to_array());
                        for k in (0..3).rev() {
                            let (dof, push) = (first + k, column(&masses, k));
                            let (inertia, excess) = (push.to_array()[k] + armature[dof], forces[dof] - bias[k]);
                            regular = regular & own[index].negligible_mass.less(inertia);
                            let (gain, scale) = (push * (zero.one() / inertia), (zero.one() / inertia).sqrt());
                            pivots[dof] = Pivot { gain: Wrench { torque: Vec3::repeat(zero), force: gain }, scale };
                            whitened[dof] = excess * scale;
                            masses -= Mat3::outer(gain, push);
                            bias = (Vec3::from(bias) + gain * excess).to_array();
                        }
                    }
                }
            }

            if body.parent != WORLD {
                if body.is_offset() {
                    sum.inertia = sum.inertia.translated(arms[index]);
                    sum.bias.torque += arms[index].cross(sum.bias.force);
                }
                if body.branch != body.parent_branch {
                    let Articulated { inertia, bias } = *sum;
                    let parent = &mut self.handed_up[body.parent_branch];
                    parent.inertia += inertia;
                    parent.bias += bias;
                }
            }
        }
        regular
    }
}

impl<R: Real> Articulated<R> {
    /// For a turn about `axis`: `U`, and the inertia and the bias along it.
    #[inline(always)]
    fn turning(&self, axis: Vec3<R>) -> (Wrench<R>, R, R) {
        let column = Wrench { torque: self.inertia.angular * axis, force: self.inertia.coupling.transpose_mul(axis) };
        (column, column.torque.dot(axis), self.bias.torque.dot(axis))
    }

    /// The same for a shift.
    #[inline(always)]
    fn shifting(&self, axis: Vec3<R>) -> (Wrench<R>, R, R) {
        let column = Wrench { torque: self.inertia.coupling * axis, force: self.inertia.linear * axis };
        (column, column.force.dot(axis), self.bias.force.dot(axis))
    }

    /// Frees one axis: `I -= U Uᵀ / D` and `p += U u / D`. Returns its pivot, and `u / √D`.
    #[inline(always)]
    fn eliminate(&mut self, column: Wrench<R>, inertia: R, excess: R) -> (Pivot<R>, R) {
        let inverse = inertia.one() / inertia;
        let (gain, scale) = (column * inverse, inverse.sqrt());
        self.inertia -= ArticulatedInertia::outer(gain, column);
        self.bias += gain * excess;
        (Pivot { gain, scale }, excess * scale)
    }
}
