//! Steps, which run without the GIL.

use kinetra::math::Vec3;
use kinetra::{PendingContact, SpawnHandle, StepReport};
use numpy::PyArrayMethods;
use pyo3::prelude::*;

use super::{Held, Precision};
use crate::arrays::{Floats, zeros};
use crate::call::{Call, Reply};
use crate::convert::{Target, field};
use crate::error::{Outcome, invalid};
use crate::interrupt;

/// What the steps of one call come to: the fields of `kinetra.StepReport`.
#[derive(Default)]
struct Summary {
    residual: f64,
    iterations: u32,
    substeps: u32,
    islands: usize,
    contacts: usize,
    frozen: usize,
}

impl Summary {
    fn add<S: Precision>(&mut self, report: StepReport<S>) {
        self.residual = self.residual.max(report.residual.to_f64());
        self.iterations = self.iterations.max(report.iterations);
        self.substeps = self.substeps.max(report.substeps);
        (self.islands, self.contacts) = (report.islands, report.contacts);
        self.frozen += report.frozen;
    }

    fn to_tuple<'py>(&self, target: Target<'_, 'py>) -> Reply<'py> {
        target.tuple(&[&self.residual, &self.iterations, &self.substeps, &self.islands, &self.contacts, &self.frozen])
    }
}

/// A Python function that gets the contacts of hooked colliders.
struct Hook {
    function: Py<PyAny>,
    world: Option<Py<PyAny>>,
}

impl Hook {
    fn call<S: Precision>(&self, py: Python<'_>, contact: &mut PendingContact<'_, S>) -> Outcome {
        const CLASS: &str = "PendingContact";
        let target = Target { world: self.world.as_ref().map(|world| world.bind(py)), ..Target::new(py) };
        let pending = target.instance(
            CLASS,
            &[
                ("parties", &contact.parties()),
                ("parts", &contact.parts()),
                ("point", &contact.point()),
                ("normal", &contact.normal()),
                ("separation", &contact.separation()),
                ("relative_velocity", &contact.relative_velocity()),
                ("friction", &contact.friction()),
                ("restitution", &contact.restitution()),
                ("surface_velocity", &contact.surface_velocity()),
            ],
        )?;
        self.function.call1(py, (&pending,))?;
        let (friction, restitution): (S, S) =
            (field(&pending, CLASS, "friction")?, field(&pending, CLASS, "restitution")?);
        let surface_velocity: Vec3<S> = field(&pending, CLASS, "surface_velocity")?;
        if friction != contact.friction() {
            contact.set_friction(friction)?;
        }
        if restitution != contact.restitution() {
            contact.set_restitution(restitution)?;
        }
        if surface_velocity != contact.surface_velocity() {
            contact.set_surface_velocity(surface_velocity)?;
        }
        if field(&pending, CLASS, "discard")? {
            contact.discard();
        }
        Ok(())
    }
}

impl<S: Precision> Held<S> {
    /// A hook that raises is not called again, and its step is finished before the exception goes on.
    fn step(&mut self, dt: S, hook: Option<&Hook>, summary: &mut Summary) -> Outcome {
        let mut outcome = Ok(());
        summary.add(match hook {
            None => self.world.step(dt)?,
            Some(hook) => self.world.step_with(dt, |contact| {
                if outcome.is_ok() {
                    outcome = Python::attach(|py| hook.call(py, contact));
                }
            })?,
        });
        self.events.extend_from_slice(self.world.events());
        outcome
    }
}

pub fn advance<'py, S: Precision>(held: &mut Held<S>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (py, mut summary) = (call.py(), Summary::default());
    if call.name == "forward" {
        summary.add(py.detach(|| held.world.forward())?);
        return summary.to_tuple(call.target);
    }
    let dt = S::from_f64(call.arg::<Option<f64>>(0)?.unwrap_or_else(|| held.world.settings().expected_timestep));
    let steps: usize = call.arg(1).map_err(|_| invalid("steps must be a whole number, and not negative"))?;
    if call.name == "rollout" {
        return rollout(held, dt, steps, call);
    }
    let function = Some(call.object(2)?).filter(|hook| !hook.is_none());
    let world = || call.target.world.map(|world| world.clone().unbind());
    let hook = function.map(|function| Hook { function: function.unbind(), world: world() });
    held.events.clear();
    interrupt::repeat(py, steps, &mut |_| held.step(dt, hook.as_ref(), &mut summary))?;
    summary.to_tuple(call.target)
}

/// Holds each row of controls for `steps`, and gives the number frozen, and the state and the sensors after each row.
fn rollout<'py, S: Precision>(held: &mut Held<S>, dt: S, steps: usize, call: &Call<'_, 'py>) -> Reply<'py> {
    let (py, spawn) = (call.py(), call.arg::<SpawnHandle>(2)?);
    let robot = held.world.spawned(spawn)?;
    let (actuators, widths) =
        (robot.ctrl().len(), [1, robot.qpos_count(), robot.dof_count(), robot.sensordata().len()]);
    let controls = Floats::shaped(&call.object(3)?, &[None, Some(actuators)]).map_err(|it| it.within(py, "ctrl"))?;
    let (rows, controls) = (controls.shape()[0], controls.values());
    if let Some(index) = controls.iter().position(|&control| !S::from_f64(control).is_finite()) {
        return Err(invalid(format_args!("ctrl[{}, {}] must be finite", index / actuators, index % actuators)));
    }
    let total = rows.checked_mul(steps).filter(|_| steps > 0).ok_or_else(|| invalid("steps must be at least 1"))?;
    let arrays = widths.iter().map(|&width| zeros(py, &[rows, width])).collect::<Outcome<Vec<_>>>()?;
    let mut borrowed: Vec<_> = arrays.iter().map(|array| array.readwrite()).collect();
    let mut tables: Vec<_> = borrowed.iter_mut().map(|array| array.as_slice_mut().expect("it is new")).collect();
    let [mut ctrl, mut qpos, mut qvel] = [actuators, widths[1], widths[2]].map(|length| vec![S::ZERO; length]);
    let mut summary = Summary::default();
    held.events.clear();
    interrupt::repeat(py, total, &mut |index| {
        let row = index / steps;
        if index % steps == 0 {
            ctrl.iter_mut().zip(&controls[row * actuators..]).for_each(|(to, &from)| *to = S::from_f64(from));
            held.world.spawned_mut(spawn)?.set_ctrl(&ctrl)?;
        }
        held.step(dt, None, &mut summary)?;
        if (index + 1) % steps == 0 {
            let robot = held.world.spawned(spawn)?;
            robot.read_state(&mut qpos, &mut qvel)?;
            tables[0][row] = held.world.time();
            for (table, values) in tables[1..].iter_mut().zip([&qpos, &qvel, robot.sensordata()]) {
                table[row * values.len()..].iter_mut().zip(values).for_each(|(to, from)| *to = from.to_f64());
            }
        }
        Ok(())
    })?;
    drop(borrowed);
    Ok(pyo3::IntoPyObjectExt::into_bound_py_any((summary.frozen, arrays), py)?)
}
