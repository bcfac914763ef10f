//! The results of the algorithms' stages, and the methods that find them. [`crate::internal`] gives their order.

use kinetra_math::{InstructionSet, Motion, Pose, Row, Transform, Vec3, Wrench};

use crate::algorithms::aba::{Aba, OneState};
use crate::algorithms::crba::Crba;
use crate::algorithms::impulse::{Factors, Impulses};
use crate::algorithms::placement::Placements;
use crate::algorithms::rnea::Rnea;
use crate::algorithms::{Inputs, poses};
use crate::aligned::Frames;
use crate::check::Checked;
use crate::tree::BodyInertia;
use crate::{DynamicsError, DynamicsScalar, Model};

/// What the dynamics depend on beside the state and the joint forces, all of which a world may vary.
#[derive(Clone, Copy, Debug)]
pub struct Forcing<'a, S> {
    /// From [`body_inertias`](crate::internal::body_inertias) or [`fold_masses`](crate::internal::fold_masses).
    pub inertias: &'a [BodyInertia<S>],
    /// By degree of freedom. It replaces the model's.
    pub armature: &'a [S],
    /// The acceleration of free fall (m/s²).
    pub gravity: Vec3<S>,
    /// By link, in the world's axes and about the link's origin; or empty.
    pub link_wrenches: &'a [Wrench<S>],
}

impl<'a, S: DynamicsScalar> Forcing<'a, S> {
    /// The model's own values, and no wrenches.
    pub fn of(model: &'a Model<S>) -> Self {
        Self { inertias: &model.0.inertias, armature: &model.0.armature, gravity: model.0.gravity, link_wrenches: &[] }
    }
}

/// The results of the stages, for one instance of a model.
#[derive(Clone, Debug)]
pub struct Workspace<S> {
    pub(crate) model: Model<S>,
    /// That of the last update of the positions.
    instruction_set: InstructionSet,
    pub(crate) placements: Placements<S>,
    /// By body, in the world's frame.
    pub(crate) poses: Vec<Transform<S>>,
    /// By body, from its parent's origin to its own, in the world's axes.
    pub(crate) arms: Vec<Vec3<S>>,
    /// By body, at its origin and in the world's axes.
    pub(crate) velocities: Vec<Motion<S>>,
    /// By body, in its own frame.
    external: Vec<Wrench<S>>,
    /// Scratch for whitening, by body.
    motions: Vec<Motion<S>>,
    /// `1 / √D`, by degree of freedom.
    scales: Vec<S>,
    pub(crate) aba: Aba<S>,
    rnea: Rnea<S>,
    crba: Crba<S>,
}

/// Borrows the factorisation and leaves the other fields free.
macro_rules! factors {
    ($workspace:expr) => {
        &Factors {
            tree: &$workspace.model.0.tree,
            placements: &$workspace.placements,
            pivots: &$workspace.aba.pivots,
            scales: &$workspace.scales,
        }
    };
}

impl<S: DynamicsScalar> Workspace<S> {
    /// Allocates for a model, which it shares.
    pub fn new(model: &Model<S>) -> Self {
        let tree = &model.0.tree;
        let count = tree.bodies.len();
        Self {
            model: model.clone(),
            instruction_set: InstructionSet::default(),
            placements: Placements::new(tree, S::ZERO),
            poses: vec![Transform::IDENTITY; count],
            arms: vec![Vec3::ZERO; count],
            velocities: vec![Motion::ZERO; count],
            external: vec![Wrench::ZERO; count],
            motions: vec![Motion::ZERO; count],
            scales: vec![S::ZERO; model.dof_count()],
            aba: Aba::new(tree, S::ZERO),
            rnea: Rnea::new(tree, S::ZERO),
            crba: Crba::new(tree),
        }
    }

    /// The model it was made for.
    pub fn model(&self) -> &Model<S> {
        &self.model
    }

    /// Takes the positions and velocities of a workspace of the same model. The factorisation stays as it is.
    pub fn copy_motion_from(&mut self, from: &Self) {
        self.instruction_set = from.instruction_set;
        self.placements.copy_from(&from.placements);
        self.poses.copy_from_slice(&from.poses);
        self.arms.copy_from_slice(&from.arms);
        self.velocities.copy_from_slice(&from.velocities);
    }

    /// Finds the joints' transforms and the links' poses, on which every other method depends.
    pub fn update_positions(&mut self, qpos: &[S]) {
        self.update_placements(qpos, InstructionSet::default());
        self.update_poses();
    }

    /// Finds the links' velocities, for [`Self::link_velocity`].
    pub fn update_velocities(&mut self, qvel: &[S]) {
        (S::kernels().find_velocities)(&self.model.0.tree, (&self.poses, &self.arms), qvel, &mut self.velocities);
    }

    /// A link's frame in the world's.
    #[inline]
    pub fn link_transform(&self, link: usize) -> Transform<S> {
        let link = &self.model.0.tree.links[link];
        self.poses[link.body] * link.body_from_link
    }

    /// A link's pose, and the velocity of a point in its frame, in the world's axes.
    #[inline]
    pub fn link_state(&self, link: usize, point: Vec3<S>) -> (Pose<S>, Motion<S>) {
        let link = &self.model.0.tree.links[link];
        poses::link_state(link, &self.poses[link.body], self.velocities[link.body], point)
    }

    /// From a link's origin to the anchor of the last joint that moves it, and its velocity there; in the world's axes.
    #[inline]
    pub fn link_pivot(&self, link: usize) -> (Vec3<S>, Motion<S>) {
        let link = &self.model.0.tree.links[link];
        (-(self.poses[link.body].rotation * link.body_from_link.translation), self.velocities[link.body])
    }

    /// A link's velocity at its origin, in the world's axes.
    #[inline]
    pub fn link_velocity(&self, link: usize) -> Motion<S> {
        let link = &self.model.0.tree.links[link];
        self.point_velocity(link.body, link.body_from_link.translation)
    }

    /// Writes the 6 × dofs Jacobian of a point in a link's frame, as [`Kinematics::jacobian`](crate::Kinematics::jacobian).
    pub fn jacobian(&self, link: usize, point: Vec3<S>, matrix: &mut [S]) {
        let tree = &self.model.0.tree;
        let link = &tree.links[link];
        (S::kernels().jacobian)(tree, &self.poses, (link.body, link.body_from_link * point), matrix);
    }

    /// Calls `visit` for each joint that moves a link, from the link rootward, as far as degree of freedom `least`.
    ///
    /// It gets the joint's first degree of freedom, and the velocity at `point` that a unit rate of each gives, all in
    /// the world's frame. A free joint comes as two: its turning, then its translation.
    #[inline]
    pub fn visit_columns(&self, link: usize, point: Vec3<S>, least: usize, visit: impl FnMut(usize, &[Motion<S>])) {
        let tree = &self.model.0.tree;
        poses::visit_columns(tree, &self.poses, (tree.links[link].body, point), least, visit);
    }

    /// Writes the accelerations, and keeps the factors of the mass matrix for the rows and for whitening.
    ///
    /// The one error is [`DynamicsError::SingularJoint`], which positions that are not finite also give.
    pub fn forward_dynamics(
        &mut self,
        forcing: &Forcing<S>,
        qvel: &[S],
        forces: &[S],
        qacc: &mut [S],
    ) -> Result<(), DynamicsError> {
        (S::kernels().aba)(self, forcing, qvel, forces, qacc)?;
        (S::kernels().find_scales)(&self.aba.pivots, &mut self.scales);
        Ok(())
    }

    /// Writes the joint forces that give the accelerations `qacc`.
    pub fn inverse_dynamics(&mut self, forcing: &Forcing<S>, qvel: &[S], qacc: &[S], forces: &mut [S]) {
        (S::kernels().rnea)(self, forcing, qvel, qacc, forces);
    }

    /// Writes the dense mass matrix.
    pub fn mass_matrix(&mut self, inertias: &[BodyInertia<S>], armature: &[S], matrix: &mut [S]) {
        (S::kernels().crba)(self, inertias, armature, matrix);
    }

    /// Writes the whitened row of a wrench on a link, in the world's axes and about the link's origin: one number
    /// for each entry of [`link_support`](crate::internal::link_support). `row` may be longer.
    #[inline]
    pub fn link_row(&self, link: usize, wrench: Wrench<S>, row: &mut [S]) {
        let link = &self.model.0.tree.links[link];
        let on_body = poses::wrench_on_body(link, &self.poses, wrench);
        (S::kernels().carry_one)(factors!(self), link.body, [on_body], row.as_chunks_mut().0);
    }

    /// [`Self::link_row`] for three wrenches in one walk: `rows[k][i]` is entry `k` of the row of `wrenches[i]`.
    #[inline]
    pub fn link_rows(&self, link: usize, wrenches: [Wrench<S>; 3], rows: &mut [[S; 3]]) {
        let link = &self.model.0.tree.links[link];
        let on_body = wrenches.map(|wrench| poses::wrench_on_body(link, &self.poses, wrench));
        (S::kernels().carry_three)(factors!(self), link.body, on_body, rows);
    }

    /// [`Self::link_rows`] for the first `count` of eight wrenches, in lanes. They are given by component, and are about
    /// `point`, which is in the link's frame. The other entries of `rows` are left with any finite value.
    #[inline]
    pub fn link_rows_in_lanes(
        &self,
        (link, point): (usize, Vec3<S>),
        (wrenches, count): (&[Row<S>; 6], usize),
        rows: &mut [Row<S>],
        set: InstructionSet,
    ) {
        let link = &self.model.0.tree.links[link];
        let (body, point) = (link.body, link.body_from_link * point);
        let impulses = Impulses { body, world_from_body: &self.poses[body].rotation, point, wrenches, count };
        (S::kernels().carry_eight)(factors!(self), &impulses, rows, set);
    }

    /// Writes the whitened row of one degree of freedom: one number for each entry of [`dof_support`](crate::internal::dof_support).
    #[inline]
    pub fn dof_row(&self, dof: usize, row: &mut [S]) {
        (S::kernels().carry_dof)(factors!(self), dof, row.as_chunks_mut().0);
    }

    /// By degree of freedom, one over the root of its inertia with all beyond it free. A ball's three are in any order.
    pub fn pivot_scales(&self) -> &[S] {
        &self.scales
    }

    /// Writes the whitened form of `qvel`.
    pub fn whiten(&mut self, qvel: &[S], whitened: &mut [S]) {
        (S::kernels().whiten)(factors!(self), qvel, &mut self.motions, whitened);
    }

    /// Adds to `qvel` the velocity whose whitened form is `whitened`.
    pub fn add_unwhitened(&mut self, whitened: &[S], qvel: &mut [S]) {
        (S::kernels().add_unwhitened)(factors!(self), whitened, &mut self.motions, qvel);
    }
}

impl<S: DynamicsScalar> Workspace<S> {
    pub(crate) fn update_placements(&mut self, qpos: &[S], instruction_set: InstructionSet) {
        self.instruction_set = instruction_set;
        (S::kernels().update_placements)(&mut self.placements, &self.model.0.tree, qpos, instruction_set);
    }

    pub(crate) fn update_poses(&mut self) {
        (S::kernels().find_poses)(&self.model.0.tree, &self.placements, &mut self.poses, &mut self.arms);
    }

    #[inline(always)]
    pub(crate) fn frames(&self) -> Frames<'_, S> {
        Frames { poses: &self.poses, arms: &self.arms }
    }

    /// A body's velocity, in its own frame.
    pub(crate) fn own_velocity(&self, body: usize) -> Motion<S> {
        let (Motion { angular, linear }, rotation) = (self.velocities[body], self.poses[body].rotation);
        Motion { angular: rotation.transpose_mul(angular), linear: rotation.transpose_mul(linear) }
    }

    /// The velocity of a point that is given in a body's frame, in the world's axes.
    #[inline]
    pub(crate) fn point_velocity(&self, body: usize, point: Vec3<S>) -> Motion<S> {
        self.velocities[body].at(self.poses[body].rotation * point)
    }

    pub(crate) fn run_aba(&mut self, forcing: &Forcing<S>, qvel: &[S], forces: &[S], qacc: &mut [S]) -> Checked {
        let tree = &self.model.0.tree;
        let inputs = inputs(&self.model, forcing, &self.poses, &mut self.external, (qvel, forces));
        let kernel = OneState { aba: &mut self.aba, tree, placements: &self.placements, inputs: &inputs, qacc };
        if S::dispatch(self.instruction_set, kernel) {
            return Ok(());
        }
        let joint = self.aba.singular_joint(tree, forcing.inertias).expect("the run found one");
        Err(DynamicsError::SingularJoint { joint, label: self.model.joint_label(joint) })
    }

    pub(crate) fn run_rnea(&mut self, forcing: &Forcing<S>, qvel: &[S], qacc: &[S], forces: &mut [S]) {
        let inputs = inputs(&self.model, forcing, &self.poses, &mut self.external, (qvel, qacc));
        self.rnea.run(&self.model.0.tree, &self.placements, &inputs, forces);
    }

    pub(crate) fn run_crba(&mut self, inertias: &[BodyInertia<S>], armature: &[S], matrix: &mut [S]) {
        self.crba.run(&self.model.0.tree, &self.placements, (inertias, armature), matrix);
    }
}

/// Moves the links' wrenches, if there are any, to their bodies.
#[inline(always)]
fn inputs<'a, S: DynamicsScalar>(
    model: &Model<S>,
    &Forcing { inertias, armature, gravity, link_wrenches }: &Forcing<'a, S>,
    poses: &[Transform<S>],
    on_bodies: &'a mut [Wrench<S>],
    (qvel, given): (&'a [S], &'a [S]),
) -> Inputs<'a, S> {
    let mut external: &[Wrench<S>] = &[];
    if !link_wrenches.is_empty() {
        poses::gather_wrenches(&model.0.tree, poses, link_wrenches, on_bodies);
        external = on_bodies;
    }
    Inputs { inertias, armature, gravity, qvel, given, external }
}
