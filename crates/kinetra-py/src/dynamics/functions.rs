//! The functions of a state, each with the shapes of its arguments and its results.

use kinetra::dynamics::{Context, Derivatives, DynamicsError, Frame, State};
use kinetra::math::{Vec3, Wrench};
use numpy::PyArrayMethods;
use pyo3::IntoPyObjectExt;

use super::rows::{Arguments, Rows};
use crate::arrays::zeros;
use crate::call::{Call, Reply};
use crate::error::{Error, Outcome, invalid};
use crate::interrupt;

/// How many states go to the lanes between two looks at the clock.
const STATES_AT_ONCE: usize = 8192;

/// The arguments are `qpos`, `qvel`, and for some functions two more. The results are arrays, in a tuple if several.
pub fn evaluate<'py>(context: &mut Context<f64>, frame: Frame<f64>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (model, name, py) = (context.model(), call.name, call.py());
    let (positions, dofs, links) = (model.qpos_count(), model.dof_count(), model.link_count());
    let (vector, square): (&[usize], &[usize]) = (&[dofs], &[dofs, dofs]);
    let shapes: &[&[usize]] = match name {
        "forward_dynamics" | "inverse_dynamics" | "difference" => &[vector],
        "forward_dynamics_derivatives" | "inverse_dynamics_derivatives" => &[vector, square, square, square],
        "mass_matrix" | "inverse_mass_matrix" | "coriolis_matrix" => &[square],
        "jacobian" | "jacobian_rate" | "centroidal_momentum_matrix" => &[&[6, dofs]],
        "center_of_mass_jacobian" => &[&[3, dofs]],
        "pose" => &[&[3], &[4]],
        "link_poses" => &[&[links, 3], &[links, 4]],
        "velocity" | "centroidal_momentum" => &[&[6]],
        "center_of_mass" => &[&[3]],
        "kinetic_energy" | "potential_energy" => &[&[]],
        "integrate" => &[&[positions]],
        _ => return call.unknown(),
    };
    let expected: &[(&str, &[usize])] = match name {
        "difference" => &[("start", &[positions]), ("end", &[positions])],
        "integrate" => &[("qpos", &[positions]), ("qvel", vector), ("dt", &[])],
        _ => {
            let given = if name.starts_with("forward") { "forces" } else { "qacc" };
            &[("qpos", &[positions]), ("qvel", vector), (given, vector), ("wrenches", &[links, 6])]
        }
    };
    let arguments = Arguments::new(call, expected)?;
    let (rows, count) = (arguments.rows(), arguments.leading.iter().product::<usize>());
    let arrays = shapes.iter().map(|shape| zeros(py, &[&arguments.leading, *shape].concat()));
    let mut arrays = arrays.collect::<Outcome<Vec<_>>>()?;
    let mut borrowed: Vec<_> = arrays.iter().map(|array| array.readwrite()).collect();
    let mut results: Vec<_> = borrowed.iter_mut().map(|array| array.as_slice_mut().expect("it is new")).collect();

    if count > 1 && rows.len() == 3 && matches!(name, "forward_dynamics" | "inverse_dynamics") {
        let in_lanes =
            if name == "forward_dynamics" { Context::forward_dynamics_batch } else { Context::inverse_dynamics_batch };
        interrupt::repeat(py, count.div_ceil(STATES_AT_ONCE), &mut |chunk| {
            let states = chunk * STATES_AT_ONCE..count.min((chunk + 1) * STATES_AT_ONCE);
            let [qpos, qvel, given] = [0, 1, 2].map(|index| rows[index].span(&states));
            let result = &mut results[0][states.start * dofs..states.end * dofs];
            in_lanes(context, &qpos, &qvel, &given, result).map_err(|error| match error {
                DynamicsError::InBatch { state, error, .. } => in_state(states.start + state, &error),
                error => error.into(),
            })
        })?;
    } else {
        let (mut state, is_alone) = (model.reference_state(), arguments.leading.is_empty());
        interrupt::repeat(py, count, &mut |index| {
            let mut out: [&mut [f64]; 4] = Default::default();
            for ((out, result), shape) in out.iter_mut().zip(&mut results).zip(shapes) {
                let width: usize = shape.iter().product();
                *out = &mut result[index * width..][..width];
            }
            let one = One { name, frame, rows: &rows, index };
            one.evaluate(context, &mut state, out).map_err(|it| if is_alone { it.into() } else { in_state(index, &it) })
        })?;
    }
    drop(borrowed);
    Ok(if arrays.len() == 1 { arrays.remove(0).into_any() } else { arrays.into_bound_py_any(py)? })
}

fn in_state(index: usize, error: &DynamicsError) -> Error {
    invalid(format_args!("state {index}: {error}"))
}

/// A function at one of the states.
struct One<'a> {
    name: &'a str,
    frame: Frame<f64>,
    rows: &'a [Rows<'a>],
    index: usize,
}

fn write_spatial(out: &mut [f64], angular: Vec3<f64>, linear: Vec3<f64>) {
    out.copy_from_slice([angular.to_array(), linear.to_array()].as_flattened());
}

impl One<'_> {
    fn row(&self, argument: usize) -> &[f64] {
        self.rows.get(argument).map_or(&[], |rows| rows.row(self.index))
    }

    fn wrenches(&self) -> Vec<Wrench<f64>> {
        let wrench = |&[x, y, z, u, v, w]: &[f64; 6]| Wrench { torque: Vec3::new(x, y, z), force: Vec3::new(u, v, w) };
        self.row(3).as_chunks().0.iter().map(wrench).collect()
    }

    fn evaluate(
        &self,
        context: &mut Context<f64>,
        state: &mut State<f64>,
        out: [&mut [f64]; 4],
    ) -> Result<(), DynamicsError> {
        let [out, by_qpos, by_qvel, by_input] = out;
        if self.name == "difference" {
            return context.model().difference(self.row(0), self.row(1), out);
        }
        state.qpos_mut().copy_from_slice(self.row(0));
        state.qvel_mut().copy_from_slice(self.row(1));
        let given = self.row(2);
        match self.name {
            "forward_dynamics" => context.forward_dynamics_with_wrenches(state, given, &self.wrenches(), out),
            "inverse_dynamics" => context.inverse_dynamics_with_wrenches(state, given, &self.wrenches(), out),
            "forward_dynamics_derivatives" => {
                context.forward_dynamics_derivatives(state, given, out, Derivatives { by_qpos, by_qvel, by_input })
            }
            "inverse_dynamics_derivatives" => {
                context.inverse_dynamics_derivatives(state, given, out, Derivatives { by_qpos, by_qvel, by_input })
            }
            "mass_matrix" => context.mass_matrix(state, out),
            "inverse_mass_matrix" => context.inverse_mass_matrix(state, out),
            "coriolis_matrix" => context.coriolis_matrix(state, out),
            "centroidal_momentum_matrix" => context.centroidal_momentum_matrix(state, out),
            "center_of_mass_jacobian" => context.center_of_mass_jacobian(state, out),
            "integrate" => context.model().integrate(state, given[0]).map(|()| out.copy_from_slice(state.qpos())),
            _ => self.kinematics(context, state, out, by_qpos),
        }
    }

    fn kinematics(
        &self,
        context: &mut Context<f64>,
        state: &State<f64>,
        out: &mut [f64],
        rotations: &mut [f64],
    ) -> Result<(), DynamicsError> {
        let kinematics = context.kinematics(state)?;
        match self.name {
            "pose" | "link_poses" => {
                let places = out.as_chunks_mut().0.iter_mut().zip(rotations.as_chunks_mut().0);
                for (link, (position, rotation)) in places.enumerate() {
                    let pose = kinematics.pose(if self.name == "pose" { self.frame } else { link.into() })?;
                    (*position, *rotation) = (pose.translation.to_array(), pose.rotation.to_array());
                }
            }
            "velocity" => kinematics.velocity(self.frame).map(|it| write_spatial(out, it.angular, it.linear))?,
            "jacobian" => kinematics.jacobian(self.frame, out)?,
            "jacobian_rate" => kinematics.jacobian_rate(self.frame, out)?,
            "center_of_mass" => {
                out.copy_from_slice(&kinematics.center_of_mass().ok_or(DynamicsError::NoMass)?.to_array())
            }
            "centroidal_momentum" => {
                let momentum = kinematics.centroidal_momentum().ok_or(DynamicsError::NoMass)?;
                write_spatial(out, momentum.torque, momentum.force);
            }
            "kinetic_energy" => out[0] = kinematics.kinetic_energy(),
            _ => out[0] = kinematics.potential_energy(),
        }
        Ok(())
    }
}
