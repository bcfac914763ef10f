//! Forward dynamics: the articulated-body algorithm (Featherstone 2008, §7.3).
//!
//! A ball or a free joint is eliminated one axis at a time, last axis first, as if it were a chain of massless
//! joints in one frame. Every degree of freedom then has a scalar `D` and one `U`.

use kinetra_math::{ArticulatedInertia, Kernel, Lanes, Mat3, Motion, Real, RigidInertia, Scalar, Sym3, Vec3, Wrench};

use super::Inputs;
use super::coordinates::{set_vector_at, vector_at};
use super::joint::{self, Components};
use super::placement::{Placement, Placements, with_placement};
use crate::JointKind;
use crate::tree::{BodyInertia, Tree, WORLD};

#[derive(Clone, Debug)]
pub(crate) struct Aba<R> {
    /// By body: its angular velocity.
    spins: Vec<Vec3<R>>,
    /// By body: the velocity-product term `c`, and after the last pass the acceleration.
    accelerations: Vec<Motion<R>>,
    /// By branch: what the children visited so far hand to their parent.
    handed_up: Vec<Articulated<R>>,
    /// By degree of freedom; for a free joint, by axis of its body.
    pub pivots: Vec<Pivot<R>>,
}

/// The elimination of one degree of freedom.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pivot<R> {
    /// `U / D`: the wrench that the parent takes for each unit of joint force.
    pub gain: Wrench<R>,
    /// `D`: the joint's inertia while its descendants move freely.
    pub inertia: R,
    /// `u / D`: the joint's acceleration if its parent had none.
    unloaded: R,
}

/// A body with its descendants: an acceleration `a` takes the wrench `inertia a + bias`.
#[derive(Clone, Copy, Debug)]
struct Articulated<R> {
    inertia: ArticulatedInertia<R>,
    bias: Wrench<R>,
}

impl<R: Real> Aba<R> {
    pub fn new(tree: &Tree<R::Scalar>, zero: R) -> Self {
        let (inertia, bias) =
            (ArticulatedInertia::<R::Scalar>::default().broadcast(zero), Wrench::ZERO.broadcast(zero));
        Self {
            spins: vec![Vec3::repeat(zero); tree.bodies.len()],
            accelerations: vec![Motion::ZERO.broadcast(zero); tree.bodies.len()],
            handed_up: vec![Articulated { inertia, bias }; tree.paths.len()],
            pivots: vec![Pivot { gain: bias, inertia: zero, unloaded: zero }; tree.dof_bodies.len()],
        }
    }

    /// Returns the lanes in which no `D` is zero.
    #[inline(always)]
    pub fn run(
        &mut self,
        tree: &Tree<R::Scalar>,
        placements: &Placements<R>,
        inputs: &Inputs<R>,
        qacc: &mut [R],
    ) -> R::Mask {
        self.find_velocity_products(tree, placements, inputs);
        let regular = self.eliminate_joints(tree, placements, inputs);
        self.find_accelerations(tree, placements, inputs.gravity, qacc);
        regular
    }

    #[inline(always)]
    fn find_velocity_products(&mut self, tree: &Tree<R::Scalar>, placements: &Placements<R>, inputs: &Inputs<R>) {
        let count = tree.bodies.len();
        let (spins, products) = (&mut self.spins[..count], &mut self.accelerations[..count]);
        let zero = Vec3::repeat(inputs.gravity.x.zero());
        for (index, body) in tree.moving_bodies() {
            with_placement!(placements, body, |placement, kind| {
                let spin = spins[body.parent];
                let (mut spin, centripetal) = match placement.offset() {
                    Some(offset) => placement.to_body_axes((spin, spin.cross(spin.cross(offset)))),
                    None => (placement.to_body_axes(spin), zero),
                };
                let mut product = Motion { angular: zero, linear: centripetal };
                joint::add_velocity(kind, (inputs.qvel, body.first_dof), &mut spin, &mut product);
                (spins[index], products[index]) = (spin, product);
            });
        }
    }

    #[inline(always)]
    fn eliminate_joints(&mut self, tree: &Tree<R::Scalar>, placements: &Placements<R>, inputs: &Inputs<R>) -> R::Mask {
        let count = tree.bodies.len();
        let (spins, products, inertias) =
            (&self.spins[..count], &self.accelerations[..count], &inputs.inertias[..count]);
        let (handed_up, pivots) = (&mut self.handed_up[..], &mut self.pivots[..]);
        let like = inputs.gravity.x;
        let mut regular = like.zero().less(like.one());

        for (index, body) in tree.moving_bodies().rev() {
            let rigid = inertias[index].rigid.broadcast(like);
            let mut own = Articulated::rigid(rigid, spins[index]);
            if let Some(&applied) = inputs.external.get(index) {
                own.bias -= applied;
            }
            if !body.is_leaf {
                let Articulated { inertia, bias } = handed_up[body.branch];
                own = Articulated { inertia: plus_rigid(inertia, rigid), bias: bias + own.bias };
            }
            with_placement!(placements, body, |placement, kind| {
                let dof = body.first_dof;
                macro_rules! eliminate {
                    ($axis:literal, $dof:expr) => {
                        pivots[$dof] = own.eliminate::<$axis>(inputs.given[$dof], like.splat(inputs.armature[$dof]))
                    };
                }
                match kind {
                    JointKind::Hinge => eliminate!(2, dof),
                    JointKind::Slide => eliminate!(5, dof),
                    JointKind::Ball => {
                        eliminate!(2, dof + 2);
                        eliminate!(1, dof + 1);
                        eliminate!(0, dof);
                    }
                    JointKind::Free => own.eliminate_free(placement, inputs, dof, &mut pivots[dof..dof + 6]),
                }
                regular = regular & is_regular(kind, &inertias[index], &pivots[dof..]);

                if body.parent != WORLD {
                    let in_parent = own.in_parent(kind, placement, products[index]);
                    let sum = &mut handed_up[body.parent_branch];
                    if body.branch == body.parent_branch {
                        *sum = in_parent;
                    } else {
                        sum.inertia += in_parent.inertia;
                        sum.bias += in_parent.bias;
                    }
                }
            });
        }
        regular
    }

    #[inline(always)]
    fn find_accelerations(
        &mut self,
        tree: &Tree<R::Scalar>,
        placements: &Placements<R>,
        gravity: Vec3<R>,
        qacc: &mut [R],
    ) {
        let (accelerations, pivots) = (&mut self.accelerations[..tree.bodies.len()], &self.pivots[..]);
        accelerations[WORLD].linear = -gravity;
        for (index, body) in tree.moving_bodies() {
            with_placement!(placements, body, |placement, kind| {
                let dof = body.first_dof;
                if kind == JointKind::Free {
                    let acceleration = free_acceleration(&pivots[dof..dof + 6]);
                    set_vector_at(qacc, dof, placement.to_parent_axes(acceleration.linear) + gravity);
                    set_vector_at(qacc, dof + 3, acceleration.angular);
                    accelerations[index] = acceleration;
                    continue;
                }
                let mut acceleration = placement.motion_in_body(accelerations[body.parent]) + accelerations[index];
                macro_rules! accelerate {
                    ($part:ident.$axis:ident, $dof:expr) => {{
                        let own = pivots[$dof].unloaded - acceleration.dot(pivots[$dof].gain);
                        acceleration.$part.$axis += own;
                        qacc[$dof] = own;
                    }};
                }
                match kind {
                    JointKind::Hinge => accelerate!(angular.z, dof),
                    JointKind::Slide => accelerate!(linear.z, dof),
                    _ => {
                        accelerate!(angular.x, dof);
                        accelerate!(angular.y, dof + 1);
                        accelerate!(angular.z, dof + 2);
                    }
                }
                accelerations[index] = acceleration;
            });
        }
    }
}

impl<S: Scalar> Aba<S> {
    /// The joint whose `D` was the first to be zero in the last run.
    pub fn singular_joint(&self, tree: &Tree<S>, inertias: &[BodyInertia<S>]) -> Option<usize> {
        let mut bodies = tree.moving_bodies().rev();
        let found =
            bodies.find(|&(index, body)| !is_regular(body.kind, &inertias[index], &self.pivots[body.first_dof..]));
        found.map(|(_, body)| body.joint)
    }
}

/// [`Aba::run`] for one state. It uses no lanes, but the registers of AVX-512 make it a tenth faster.
pub(crate) struct OneState<'a, S: Scalar> {
    pub aba: &'a mut Aba<S>,
    pub tree: &'a Tree<S>,
    pub placements: &'a Placements<S>,
    pub inputs: &'a Inputs<'a, S>,
    pub qacc: &'a mut [S],
}

impl<S: Scalar> Kernel<S> for OneState<'_, S> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, _: L) -> bool {
        #[inline(never)]
        fn with_baseline<S: Scalar>(OneState { aba, tree, placements, inputs, qacc }: OneState<S>) -> bool {
            aba.run(tree, placements, inputs, qacc)
        }
        // The narrower sets share one copy, which keeps the build short.
        if const { size_of::<L>() < 64 } {
            return with_baseline(self);
        }
        self.aba.run(self.tree, self.placements, self.inputs, self.qacc)
    }
}

/// Adds a rigid body without adding its zeros.
#[inline(always)]
pub(crate) fn plus_rigid<R: Real>(mut sum: ArticulatedInertia<R>, rigid: RigidInertia<R>) -> ArticulatedInertia<R> {
    let (ArticulatedInertia { angular, coupling, linear }, RigidInertia { mass, moment, rotational }) =
        (&mut sum, rigid);
    *angular += rotational;
    (linear.xx, linear.yy, linear.zz) = (linear.xx + mass, linear.yy + mass, linear.zz + mass);
    (coupling.y.z, coupling.z.y) = (coupling.y.z + moment.x, coupling.z.y - moment.x);
    (coupling.z.x, coupling.x.z) = (coupling.z.x + moment.y, coupling.x.z - moment.y);
    (coupling.x.y, coupling.y.x) = (coupling.x.y + moment.z, coupling.y.x - moment.z);
    sum
}

/// Whether every `D` of a joint is above rounding error.
#[inline(always)]
fn is_regular<R: Real>(kind: JointKind, inertia: &BodyInertia<R::Scalar>, pivots: &[Pivot<R>]) -> R::Mask {
    let first = pivots[0].inertia;
    let (moment, mass) = (first.splat(inertia.negligible_moment), first.splat(inertia.negligible_mass));
    let mut regular = if kind == JointKind::Slide { mass.less(first) } else { moment.less(first) };
    for (k, pivot) in pivots[1..kind.dof_count()].iter().enumerate() {
        regular = regular & if k < 2 { moment } else { mass }.less(pivot.inertia);
    }
    regular
}

/// Back-substitutes a free joint's pivots, whose gains are triangular.
#[inline(always)]
fn free_acceleration<R: Real>(pivots: &[Pivot<R>]) -> Motion<R> {
    let mut acceleration = [pivots[0].unloaded; 6];
    for axis in 1..6 {
        let gain = pivots[axis].gain.components();
        acceleration[axis] = pivots[axis].unloaded;
        for earlier in 0..axis {
            acceleration[axis] -= gain[earlier] * acceleration[earlier];
        }
    }
    Motion::from_components(acceleration)
}

impl<R: Real> Articulated<R> {
    /// A lone body. Its bias is the gyroscopic torque and the centripetal force.
    #[inline(always)]
    fn rigid(inertia: RigidInertia<R>, spin: Vec3<R>) -> Self {
        let bias =
            Wrench { torque: spin.cross(inertia.rotational * spin), force: spin.cross(spin.cross(inertia.moment)) };
        Self { inertia: inertia.into(), bias }
    }

    #[inline(always)]
    fn column<const AXIS: usize>(&self) -> Wrench<R> {
        let ArticulatedInertia { angular, coupling, linear } = self.inertia;
        let (upper, lower) =
            if AXIS < 3 { (angular.to_matrix(), coupling.transpose()) } else { (coupling, linear.to_matrix()) };
        match AXIS % 3 {
            0 => Wrench { torque: upper.x, force: lower.x },
            1 => Wrench { torque: upper.y, force: lower.y },
            _ => Wrench { torque: upper.z, force: lower.z },
        }
    }

    /// Sets a column and its row, for an axis that a hinge, a slide or a ball has.
    #[inline(always)]
    fn set_column<const AXIS: usize>(&mut self, Wrench { torque, force }: Wrench<R>) {
        let ArticulatedInertia { angular, coupling: Mat3 { x, y, z }, linear } = &mut self.inertia;
        match AXIS {
            0 => ([angular.xx, angular.xy, angular.xz], [x.x, y.x, z.x]) = (torque.to_array(), force.to_array()),
            1 => ([angular.xy, angular.yy, angular.yz], [x.y, y.y, z.y]) = (torque.to_array(), force.to_array()),
            2 => ([angular.xz, angular.yz, angular.zz], [x.z, y.z, z.z]) = (torque.to_array(), force.to_array()),
            _ => (*z, [linear.xz, linear.yz, linear.zz]) = (torque, force.to_array()),
        }
    }

    /// Frees one axis, on which `force` acts: `I -= U Uᵀ / D` and `p += U u / D`.
    #[inline(always)]
    fn eliminate<const AXIS: usize>(&mut self, force: R, armature: R) -> Pivot<R> {
        let column = self.column::<AXIS>();
        let inertia = column.components()[AXIS] + armature;
        let gain = column * (inertia.one() / inertia);
        let excess = force - self.bias.components()[AXIS];
        self.inertia -= ArticulatedInertia::outer(gain, column);
        self.bias += gain * excess;
        // The subtraction leaves this much of the axis's own column, but with rounding error in the place of zero.
        self.set_column::<AXIS>(gain * armature);
        Pivot { gain, inertia, unloaded: excess * (inertia.one() / inertia) }
    }

    /// Frees one axis, when all later ones are free already and the bias includes every force.
    #[inline(always)]
    fn eliminate_last<const AXIS: usize>(&mut self) -> Pivot<R> {
        let column = self.column::<AXIS>();
        let inertia = column.components()[AXIS];
        let inverse = inertia.one() / inertia;
        let (gain, bias) = (column * inverse, self.bias.components()[AXIS]);
        self.inertia -= ArticulatedInertia::outer(gain, column);
        self.bias -= gain * bias;
        let mut triangular = gain.components();
        for later in &mut triangular[AXIS..] {
            *later = inertia.zero();
        }
        Pivot { gain: Wrench::from_components(triangular), inertia, unloaded: -bias * inverse }
    }

    /// Factors a free body's equations, with the body's own acceleration as the unknown: free fall is then exact.
    #[inline(always)]
    fn eliminate_free(
        &mut self,
        placement: impl Placement<R>,
        inputs: &Inputs<R>,
        dof: usize,
        pivots: &mut [Pivot<R>],
    ) {
        let like = inputs.gravity.x;
        let shifting = vector_at(inputs.armature, dof).broadcast(like);
        let turning = vector_at(inputs.armature, dof + 3).broadcast(like);
        // The armature of the three shifts is along the world's axes, and has no weight.
        if vector_at(inputs.armature, dof) != Vec3::ZERO {
            self.inertia.linear += placement.to_body_axes(Sym3::from_diagonal(shifting));
        }
        self.inertia.angular += Sym3::from_diagonal(turning);
        let force = placement.to_body_axes(vector_at(inputs.given, dof) - shifting.scale(inputs.gravity));
        self.bias -= Wrench { torque: vector_at(inputs.given, dof + 3), force };
        pivots[5] = self.eliminate_last::<5>();
        pivots[4] = self.eliminate_last::<4>();
        pivots[3] = self.eliminate_last::<3>();
        pivots[2] = self.eliminate_last::<2>();
        pivots[1] = self.eliminate_last::<1>();
        pivots[0] = self.eliminate_last::<0>();
    }

    /// What the parent feels through a joint that has been eliminated, with the velocity-product term `product`.
    #[inline(always)]
    fn in_parent(mut self, kind: JointKind, placement: impl Placement<R>, product: Motion<R>) -> Self {
        let Motion { angular, linear } = product;
        self.bias += self.column::<0>() * angular.x + self.column::<1>() * angular.y;
        if kind != JointKind::Hinge {
            self.bias += self.column::<2>() * angular.z;
        }
        if placement.offset().is_some() {
            self.bias += Wrench { torque: self.inertia.coupling * linear, force: self.inertia.linear * linear };
        }
        let (mut inertia, mut bias) = placement.to_parent_axes((self.inertia, self.bias));
        if let Some(offset) = placement.offset() {
            inertia = inertia.translated(offset);
            bias.torque += offset.cross(bias.force);
        }
        Self { inertia, bias }
    }
}
