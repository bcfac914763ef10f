//! Models, for kinematics and dynamics without a world.

mod functions;
mod rows;

use std::sync::{Mutex, PoisonError};

use kinetra::dynamics::{Context, Frame, IkOptions, IkOutcome, IkTarget, Joint, Model, State};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::call::{Call, Reply};
use crate::convert::{FromPython, Object, Target, ToPython, choices, field, items, require_class};
use crate::error::{Outcome, unknown_name};
use crate::scene::NativeScene;

#[pyclass(name = "Model", module = "kinetra._core", frozen)]
pub struct NativeModel {
    model: Model<f64>,
    threads: usize,
    /// Each call takes one for itself, so any number of threads may use the model at once.
    idle_contexts: Mutex<Vec<Context<f64>>>,
}

#[pymethods]
impl NativeModel {
    #[new]
    fn new(scene: &Object, threads: usize) -> Outcome<Self> {
        Ok(Self::of(NativeScene::within(scene)?.0.to_model()?, threads))
    }

    #[pyo3(signature = (*arguments))]
    fn locked(&self, arguments: &Bound<'_, PyTuple>) -> Outcome<Self> {
        let call = Call::new("with_locked_joints", arguments);
        let model = self.model.with_locked_joints(&call.arg::<Vec<usize>>(0)?, &call.arg::<Vec<f64>>(1)?)?;
        Ok(Self::of(model, self.threads))
    }

    #[pyo3(signature = (name, *arguments))]
    fn read<'py>(&self, name: &str, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
        let (model, call) = (&self.model, Call::new(name, arguments));
        match name {
            "qpos_count" => call.give(model.qpos_count()),
            "dof_count" => call.give(model.dof_count()),
            "link_names" => call.give_all(model.link_names()),
            "link_parents" => call.give_all(model.link_parents()),
            "link_masses" => call.give(model.link_masses()),
            "site_names" => call.give_all(model.frames().map(|(name, _)| name)),
            "joints" => call.give(model.joints()),
            "gravity" => call.give(model.gravity()),
            "armature" => call.give(model.armature()),
            "reference_qpos" => call.give(model.reference_state().qpos()),
            "site" => {
                let name = call.item_name()?;
                let site = model.find_frame(&name).ok_or_else(|| unknown_name("site", &name))?;
                call.target.instance("Frame", &[("link", &site.link), ("pose", &site.pose)])
            }
            "inverse_kinematics" => self.inverse_kinematics(&call),
            _ => call.unknown(),
        }
    }

    /// One of the [`functions`], on one state or on arrays of them.
    #[pyo3(signature = (name, frame, *arguments))]
    fn evaluate<'py>(&self, name: &str, frame: &Object<'py>, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
        let frame = if frame.is_none() { Frame::new(None, Default::default()) } else { self.frame(frame)? };
        self.with_context(|context| functions::evaluate(context, frame, &Call::new(name, arguments)))
    }
}

impl NativeModel {
    fn of(model: Model<f64>, threads: usize) -> Self {
        Self { model, threads, idle_contexts: Mutex::default() }
    }

    fn with_context<T>(&self, work: impl FnOnce(&mut Context<f64>) -> T) -> T {
        let idle = || self.idle_contexts.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut context = taken.unwrap_or_else(|| Context::new(&self.model).with_threads(self.threads));
        let result = work(&mut context);
        idle().push(context);
        result
    }

    /// From the name of a link or else of a site, the index of a link, or a `kinetra.Frame`.
    fn frame(&self, object: &Object) -> Outcome<Frame<f64>> {
        if let Ok(name) = object.extract::<&str>() {
            let found = self.model.find_link(name).map(Frame::from).or_else(|| self.model.find_frame(name));
            return found.ok_or_else(|| unknown_name("link or site", name));
        }
        if let Ok(link) = object.extract::<usize>() {
            return Ok(link.into());
        }
        require_class(object, "Frame")?;
        Ok(Frame::new(field(object, "Frame", "link")?, field(object, "Frame", "pose")?))
    }

    fn inverse_kinematics<'py>(&self, call: &Call<'_, 'py>) -> Reply<'py> {
        const CLASS: &str = "IkTarget";
        let mut targets = Vec::new();
        for it in items(&call.object(0)?)? {
            require_class(&it, CLASS)?;
            let frame = self.frame(&it.getattr("frame")?)?;
            let target = IkTarget::new(frame, field(&it, CLASS, "position")?, field(&it, CLASS, "rotation")?);
            targets.push(
                target.with_weights(field(&it, CLASS, "position_weight")?, field(&it, CLASS, "rotation_weight")?),
            );
        }
        let mut state = State::new(Vec::<f64>::from_python(&call.object(1)?)?, vec![0.0; self.model.dof_count()]);
        let options = IkOptions::default().with_iterations(call.arg(2)?).with_limits(call.arg(5)?);
        let options = options.with_tolerances(call.arg(3)?, call.arg(4)?);
        let report =
            call.py().detach(|| self.with_context(|it| it.inverse_kinematics(&mut state, &targets, &options)))?;
        call.target.instance(
            "IkResult",
            &[
                ("qpos", &state.qpos()),
                ("outcome", &report.outcome),
                ("iterations", &report.iterations),
                ("position_error", &report.position_error),
                ("rotation_error", &report.orientation_error),
            ],
        )
    }
}

choices!(IkOutcome { "converged" Converged, "stalled" Stalled, "out_of_iterations" OutOfIterations });

impl ToPython for Joint {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Reply<'py> {
        Target { in_description: true, ..target }.instance(
            "ModelJoint",
            &[
                ("name", &self.name()),
                ("kind", &self.kind()),
                ("link", &self.link()),
                ("range", &self.range()),
                ("qpos", &self.qpos_range()),
                ("dofs", &self.dof_range()),
            ],
        )
    }
}
