//! Evaluating a model's kinematics and dynamics.

use kinetra_math::{InstructionSet, LaneScratch, RigidInertia, Wrench};

use crate::algorithms::matrices::Matrices;
use crate::batch::Rows;
use crate::check::{self, Checked};
use crate::inverse_kinematics::Search;
use crate::workspace::{Forcing, Workspace};
use crate::{DynamicsError, DynamicsScalar, Kinematics, Model, State};

/// The memory in which a [`Model`]'s algorithms run. Make one for each thread and reuse it: a method
/// allocates at its first call, or never.
///
/// No result depends on an earlier call. Joint forces and accelerations have [`Model::dof_count`] numbers, and obey
///
/// ~~~text
/// M(qpos) qacc + bias(qpos, qvel) = forces + Σ Jᵀ wrench
/// ~~~
#[derive(Clone, Debug)]
pub struct Context<S> {
    pub(crate) model: Model<S>,
    pub(crate) workspace: Workspace<S>,
    pub(crate) instruction_set: InstructionSet,
    pub(crate) thread_count: usize,
    /// One for each share of a batch.
    pub(crate) lanes: Vec<LaneScratch>,
    /// One for each degree of freedom.
    pub(crate) zeros: Vec<S>,
    /// By body: the inertia of all that its joint carries, about the centre of mass.
    pub(crate) carried: Vec<RigidInertia<S>>,
    pub(crate) matrices: Option<Matrices<S>>,
    pub(crate) search: Option<Search<S>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Inverse,
}

impl Direction {
    /// The names of the array that is given and of the one that is written.
    pub fn array_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Forward => ("forces", "qacc"),
            Self::Inverse => ("qacc", "forces"),
        }
    }
}

impl<S: DynamicsScalar> Context<S> {
    /// A context for `model`, which it shares.
    pub fn new(model: &Model<S>) -> Self {
        Self {
            model: model.clone(),
            workspace: Workspace::new(model),
            instruction_set: InstructionSet::default(),
            thread_count: 1,
            lanes: Vec::new(),
            zeros: vec![S::ZERO; model.dof_count()],
            carried: Vec::new(),
            matrices: None,
            search: None,
        }
    }

    /// Lets a batch run on up to `count` threads of the current `rayon` pool, or on all of them if it is 0.
    /// The default is 1: the calling thread alone. Results are the same bits on any number.
    #[must_use]
    pub fn with_threads(self, count: usize) -> Self {
        Self { thread_count: count, ..self }
    }

    /// Limits the SIMD instructions used, by default the processor's widest. Results are the same bits under each.
    #[must_use]
    pub fn with_instruction_set(self, instruction_set: InstructionSet) -> Self {
        Self { instruction_set, ..self }
    }

    /// The model it was made for.
    pub fn model(&self) -> &Model<S> {
        &self.model
    }

    /// Finds every link's pose and velocity, from which follow Jacobians, the centre of mass and energy.
    pub fn kinematics<'a>(&'a mut self, state: &'a State<S>) -> Result<Kinematics<'a, S>, DynamicsError> {
        self.model().check_state(state)?;
        self.workspace.update_placements(state.qpos(), self.instruction_set);
        self.workspace.update_poses();
        self.workspace.update_velocities(state.qvel());
        Ok(Kinematics::new(&self.workspace, state.qvel()))
    }

    /// Writes the accelerations that joint `forces` and gravity cause, by the articulated-body algorithm, in O(n).
    pub fn forward_dynamics(&mut self, state: &State<S>, forces: &[S], qacc: &mut [S]) -> Result<(), DynamicsError> {
        self.forward_dynamics_with_wrenches(state, forces, &[], qacc)
    }

    /// [`Self::forward_dynamics`] with `wrenches` on the links: none, or one for each link, in the world's axes and
    /// about the link's origin.
    pub fn forward_dynamics_with_wrenches(
        &mut self,
        state: &State<S>,
        forces: &[S],
        wrenches: &[Wrench<S>],
        qacc: &mut [S],
    ) -> Result<(), DynamicsError> {
        let row = Rows { qpos: state.qpos(), qvel: state.qvel(), given: forces };
        (S::kernels().one_state)(self, Direction::Forward, row, wrenches, qacc)
    }

    /// Writes the joint forces that the accelerations `qacc` take, by the recursive Newton-Euler algorithm, in O(n).
    /// With `qacc` zero they are the bias forces.
    pub fn inverse_dynamics(&mut self, state: &State<S>, qacc: &[S], forces: &mut [S]) -> Result<(), DynamicsError> {
        self.inverse_dynamics_with_wrenches(state, qacc, &[], forces)
    }

    /// [`Self::inverse_dynamics`] with `wrenches` on the links, as [`Self::forward_dynamics_with_wrenches`] takes them.
    pub fn inverse_dynamics_with_wrenches(
        &mut self,
        state: &State<S>,
        qacc: &[S],
        wrenches: &[Wrench<S>],
        forces: &mut [S],
    ) -> Result<(), DynamicsError> {
        let row = Rows { qpos: state.qpos(), qvel: state.qvel(), given: qacc };
        (S::kernels().one_state)(self, Direction::Inverse, row, wrenches, forces)
    }

    /// Writes the symmetric dofs × dofs mass matrix, armature included, by the composite-rigid-body algorithm.
    pub fn mass_matrix(&mut self, state: &State<S>, matrix: &mut [S]) -> Result<(), DynamicsError> {
        (S::kernels().mass_matrix)(self, state.qpos(), matrix)
    }

    /// [`Self::forward_dynamics`] for many states, in SIMD lanes, with the bits that each has alone. Every array
    /// has one row after another, a row for each state. Only the first batch allocates.
    pub fn forward_dynamics_batch(
        &mut self,
        qpos: &[S],
        qvel: &[S],
        forces: &[S],
        qacc: &mut [S],
    ) -> Result<(), DynamicsError> {
        (S::kernels().batch)(self, Direction::Forward, Rows { qpos, qvel, given: forces }, qacc)
    }

    /// [`Self::inverse_dynamics`] for many states, as [`Self::forward_dynamics_batch`] takes them.
    pub fn inverse_dynamics_batch(
        &mut self,
        qpos: &[S],
        qvel: &[S],
        qacc: &[S],
        forces: &mut [S],
    ) -> Result<(), DynamicsError> {
        (S::kernels().batch)(self, Direction::Inverse, Rows { qpos, qvel, given: qacc }, forces)
    }
}

pub(crate) fn one_state<S: DynamicsScalar>(
    context: &mut Context<S>,
    direction: Direction,
    Rows { qpos, qvel, given }: Rows<S>,
    link_wrenches: &[Wrench<S>],
    result: &mut [S],
) -> Checked {
    let Context { workspace, model, instruction_set, .. } = context;
    let (given_name, result_name) = direction.array_names();
    model.check_qpos("qpos", qpos)?;
    check::input("qvel", qvel, model.dof_count())?;
    check::input(given_name, given, model.dof_count())?;
    check::size(result_name, result, model.dof_count())?;

    workspace.update_placements(qpos, *instruction_set);
    if !link_wrenches.is_empty() {
        check::size("wrenches", link_wrenches, model.link_count())?;
        check::each_finite("wrenches", link_wrenches, Wrench::is_finite)?;
        workspace.update_poses();
    }
    let forcing = Forcing { link_wrenches, ..Forcing::of(model) };
    match direction {
        Direction::Forward => (S::kernels().aba)(workspace, &forcing, qvel, given, result)?,
        Direction::Inverse => workspace.inverse_dynamics(&forcing, qvel, given, result),
    }
    check::output(result)
}

pub(crate) fn mass_matrix<S: DynamicsScalar>(context: &mut Context<S>, qpos: &[S], matrix: &mut [S]) -> Checked {
    let Context { workspace, model, instruction_set, .. } = context;
    let size = model.dof_count();
    model.check_qpos("qpos", qpos)?;
    check::size("matrix", matrix, size * size)?;
    workspace.update_placements(qpos, *instruction_set);
    workspace.mass_matrix(&model.0.inertias, model.armature(), matrix);
    // The diagonal bounds the other entries.
    let finite = (0..size).all(|dof| matrix[dof * size + dof].is_finite());
    if finite { Ok(()) } else { Err(DynamicsError::Overflow) }
}
