//! A robot's dynamics at any state, without a world: M(qpos) qacc + bias(qpos, qvel) = forces.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use kinetra::dynamics::{Context, DynamicsError, Frame, Joint, Model, State};
use kinetra::math::Scalar;
use kinetra::{Number, Scene};

use crate::border::{Buffer, Failure, Outcome, Table, items, number, text};
use crate::handles::{KinetraModel, KinetraScene};
use crate::scene::SCENES;
use crate::spawn::KinetraSpan;
use crate::status::KinetraStatus;
use crate::values::KinetraPose;
use crate::world::{KinetraNumber, number_type};

/// A model, and its arguments in its number type, so that a steady call allocates nothing.
struct Evaluator<S> {
    context: Context<S>,
    state: State<S>,
    input: Vec<S>,
    output: Vec<S>,
}

type AnyEvaluator = any!(Evaluator);

static MODELS: Table<AnyEvaluator> = Table::new("model");

macro_rules! evaluating {
    ($model:ident => $body:expr) => {
        typed!(&mut *MODELS.get($model.id)?.write()?, $model => $body)
    };
}

fn convert<S: Scalar>(name: &str, from: &[f64], to: &mut [S]) -> Outcome {
    if from.len() != to.len() {
        return Err(Failure::invalid(format!("`{name}` has {} numbers; give {}", from.len(), to.len())));
    }
    to.iter_mut().zip(from).for_each(|(to, &from)| *to = number(from));
    Ok(())
}

type Algorithm<'a, S> = &'a dyn Fn(&mut Context<S>, &State<S>, &[S], &mut [S]) -> Result<(), DynamicsError>;

impl<S: Number> Evaluator<S> {
    fn new(scene: &Scene) -> Outcome<Self> {
        let model = scene.to_model()?;
        let (state, input) = (model.reference_state(), vec![S::ZERO; model.dof_count()]);
        Ok(Self { context: Context::new(&model), state, input, output: Vec::new() })
    }

    fn model(&self) -> &Model<S> {
        self.context.model()
    }

    /// Without velocities, it is at rest.
    fn set_state(&mut self, qpos: &[f64], qvel: Option<&[f64]>) -> Outcome {
        self.state.qvel_mut().fill(S::ZERO);
        convert("qpos", qpos, self.state.qpos_mut())?;
        qvel.map_or(Ok(()), |qvel| convert("qvel", qvel, self.state.qvel_mut()))
    }

    /// Runs an algorithm whose result has `rows` numbers for each degree of freedom.
    fn run(&mut self, rows: usize, algorithm: Algorithm<'_, S>, result: Buffer<'_, f64>) -> Outcome {
        self.output.resize(rows * self.input.len(), S::ZERO);
        algorithm(&mut self.context, &self.state, &self.input, &mut self.output)?;
        result.fill(&mut self.output.iter().map(|number| number.to_f64()))
    }

    fn frame(&self, name: &str) -> Outcome<Frame<S>> {
        let link = self.model().find_link(name).map(Frame::from);
        link.or_else(|| self.model().find_frame(name)).ok_or_else(|| Failure::not_found("link or site", name))
    }
}

/// Creates the model of a scene, in a number type. It has the coordinates that a spawn of the scene has.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_model_create(
    scene: KinetraScene,
    number: MaybeUninit<KinetraNumber>,
    mut model: Option<&mut KinetraModel>,
) -> KinetraStatus {
    call! {
        let (model, slot) = (need!(model), SCENES.get(scene.id)?);
        let (number, scene) = (number_type(&number)?, slot.read()?);
        model.id = MODELS.insert(retyped!(number, () => Evaluator::new(&scene)?));
    }
}

/// Destroys a model.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_model_destroy(model: KinetraModel) -> KinetraStatus {
    call!(MODELS.remove(model.id)?)
}

/// The sizes of a model.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraModelInfo {
    /// The length of `qpos`.
    pub qpos_count: usize,
    /// The length of `qvel`, `qacc` and `forces`.
    pub dof_count: usize,
    /// The number of links.
    pub link_count: usize,
    /// The number of joints.
    pub joint_count: usize,
}

/// Reads a model's sizes.
#[unsafe(no_mangle)]
pub extern "C" fn kinetra_model_get_info(
    model: KinetraModel,
    mut info: Option<&mut KinetraModelInfo>,
) -> KinetraStatus {
    call! {
        let [qpos_count, dof_count, link_count, joint_count] = evaluating!(model => {
            let model = model.model();
            [model.qpos_count(), model.dof_count(), model.link_count(), model.joints().len()]
        });
        *need!(info) = KinetraModelInfo { qpos_count, dof_count, link_count, joint_count };
    }
}

/// Where a joint of a model is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct KinetraJointInfo {
    /// In `qpos`.
    pub qpos: KinetraSpan,
    /// In `qvel`, `qacc` and `forces`.
    pub dofs: KinetraSpan,
    /// The index of the link that it moves.
    pub link: usize,
}

/// Finds the joint of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_find_joint(
    model: KinetraModel,
    name: *const c_char,
    mut joint: Option<&mut KinetraJointInfo>,
) -> KinetraStatus {
    call! {
        let name = text("name", name)?;
        let place = |it: &Joint| {
            KinetraJointInfo { qpos: it.qpos_range().into(), dofs: it.dof_range().into(), link: it.link() }
        };
        let found = evaluating!(model => model.model().find_joint(name).map(place));
        *need!(joint) = found.ok_or_else(|| Failure::not_found("joint", name))?;
    }
}

/// Finds the index of the link of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_find_link(
    model: KinetraModel,
    name: *const c_char,
    mut link: Option<&mut usize>,
) -> KinetraStatus {
    call! {
        let name = text("name", name)?;
        let found = evaluating!(model => model.model().find_link(name));
        *need!(link) = found.ok_or_else(|| Failure::not_found("link", name))?;
    }
}

/// Writes the positions at which every link is where its file puts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_get_reference_qpos(
    model: KinetraModel,
    qpos: *mut f64,
    capacity: usize,
) -> KinetraStatus {
    call! {
        let qpos = Buffer::row("qpos", qpos, capacity)?;
        evaluating!(model => qpos.fill(&mut model.model().reference_state().qpos().iter().map(|it| it.to_f64()))?)
    }
}

/// Writes the accelerations that joint forces and gravity cause, by the articulated-body algorithm.
///
/// `qvel`, `forces` and `qacc` each have `dof_count` numbers. Damping, springs, limits and contacts have no part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_forward_dynamics(
    model: KinetraModel,
    qpos: *const f64,
    qpos_count: usize,
    qvel: *const f64,
    forces: *const f64,
    qacc: *mut f64,
    dof_count: usize,
) -> KinetraStatus {
    call! {
        let (qpos, qvel) = (items("qpos", qpos, qpos_count)?, items("qvel", qvel, dof_count)?);
        let (forces, qacc) = (items("forces", forces, dof_count)?, Buffer::row("qacc", qacc, dof_count)?);
        evaluating!(model => {
            model.set_state(qpos, Some(qvel))?;
            convert("forces", forces, &mut model.input)?;
            model.run(1, &|context, state, forces, qacc| context.forward_dynamics(state, forces, qacc), qacc)?
        })
    }
}

/// Writes the joint forces that accelerations take, by the recursive Newton-Euler algorithm: the inverse of ABA.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_inverse_dynamics(
    model: KinetraModel,
    qpos: *const f64,
    qpos_count: usize,
    qvel: *const f64,
    qacc: *const f64,
    forces: *mut f64,
    dof_count: usize,
) -> KinetraStatus {
    call! {
        let (qpos, qvel) = (items("qpos", qpos, qpos_count)?, items("qvel", qvel, dof_count)?);
        let (qacc, forces) = (items("qacc", qacc, dof_count)?, Buffer::row("forces", forces, dof_count)?);
        evaluating!(model => {
            model.set_state(qpos, Some(qvel))?;
            convert("qacc", qacc, &mut model.input)?;
            model.run(1, &|context, state, qacc, forces| context.inverse_dynamics(state, qacc, forces), forces)?
        })
    }
}

/// Writes the `dof_count` squared numbers of the mass matrix, by the composite-rigid-body algorithm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_mass_matrix(
    model: KinetraModel,
    qpos: *const f64,
    qpos_count: usize,
    matrix: *mut f64,
    capacity: usize,
) -> KinetraStatus {
    call! {
        let (qpos, matrix) = (items("qpos", qpos, qpos_count)?, Buffer::row("matrix", matrix, capacity)?);
        evaluating!(model => {
            model.set_state(qpos, None)?;
            model.run(model.input.len(), &|context, state, _, matrix| context.mass_matrix(state, matrix), matrix)?
        })
    }
}

/// Writes the matrix that turns `qvel` into the velocity of a link or a site, in the world's axes.
///
/// It has six rows of `dof_count` numbers, the angular ones first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_jacobian(
    model: KinetraModel,
    qpos: *const f64,
    qpos_count: usize,
    name: *const c_char,
    matrix: *mut f64,
    capacity: usize,
) -> KinetraStatus {
    call! {
        let (qpos, name) = (items("qpos", qpos, qpos_count)?, text("name", name)?);
        let matrix = Buffer::row("matrix", matrix, capacity)?;
        evaluating!(model => {
            let frame = model.frame(name)?;
            model.set_state(qpos, None)?;
            model.run(6, &|context, state, _, matrix| context.kinematics(state)?.jacobian(frame, matrix), matrix)?
        })
    }
}

/// Writes the pose of each link, in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_link_poses(
    model: KinetraModel,
    qpos: *const f64,
    qpos_count: usize,
    poses: *mut KinetraPose,
    capacity: usize,
) -> KinetraStatus {
    call! {
        let (qpos, poses) = (items("qpos", qpos, qpos_count)?, Buffer::row("poses", poses, capacity)?);
        evaluating!(model => {
            model.set_state(qpos, None)?;
            let (links, kinematics) = (0..model.model().link_count(), model.context.kinematics(&model.state)?);
            links.clone().try_for_each(|link| kinematics.pose(link).map(drop))?;
            poses.fill(&mut links.flat_map(|link| kinematics.pose(link)).map(Into::into))?
        })
    }
}

/// Advances `qpos` for `dt` seconds at the velocities `qvel`. Quaternions come out normalised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kinetra_model_integrate(
    model: KinetraModel,
    qpos: *mut f64,
    qpos_count: usize,
    qvel: *const f64,
    dof_count: usize,
    dt: f64,
) -> KinetraStatus {
    call! {
        let advanced = Buffer::row("qpos", qpos, qpos_count)?;
        let (qpos, qvel) = (items("qpos", qpos, qpos_count)?, items("qvel", qvel, dof_count)?);
        evaluating!(model => {
            model.set_state(qpos, Some(qvel))?;
            model.context.model().integrate(&mut model.state, number(dt))?;
            advanced.fill(&mut model.state.qpos().iter().map(|it| it.to_f64()))?
        })
    }
}
