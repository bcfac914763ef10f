//! Settings, options and surfaces.

use kinetra::math::InstructionSet;
use kinetra::{
    BodyKind, BroadPhase, CombineRule, ConvexMethod, Drive, Filter, Fluid, FrictionCone, Integrator, Interior,
    LockedAxes, Material, OptimizerOptions, Quantity, SceneOptions, Settings, Softness, SoftnessRule, Solver,
};
use pyo3::prelude::*;

use super::{FromPython, Object, Target, ToPython, choices, described, field, package_class, require_class};
use crate::error::{Outcome, invalid, unknown_among};

choices! {
    Solver { "impulse" Impulse, "pgs" Pgs, "newton" Newton }
    Integrator {
        "euler" Euler, "explicit_euler" ExplicitEuler, "verlet" Verlet, "rk4" Rk4, "implicit_fast" ImplicitFast,
        "implicit" Implicit,
    }
    FrictionCone { "pyramidal" Pyramidal, "elliptic" Elliptic }
    SoftnessRule { "average" Average, "series" Series }
    BroadPhase { "bvh" Bvh, "sweep_and_prune" SweepAndPrune }
    ConvexMethod { "auto" Auto, "gjk_epa" GjkEpa, "sat" Sat, "mpr" Mpr }
    InstructionSet { "scalar" Scalar, "baseline" Baseline, "avx2" Avx2, "avx512" Avx512 }
    CombineRule { "average" Average, "geometric_mean" GeometricMean, "min" Min, "multiply" Multiply, "max" Max }
    BodyKind { "fixed" Fixed, "kinematic" Kinematic, "dynamic" Dynamic, "link" Link }
    Interior { "solid" Solid, "hollow" Hollow, "ignored" Ignored }
    Drive { "passive" Passive, "torque" Torque, "position" Position { stiffness, damping }, "velocity" Velocity { damping } }
}

described! {
    OptimizerOptions = OptimizerOptions::default(); {
        iterations, tolerance, line_search_iterations, line_search_tolerance, cone, impedance_ratio, softness_rule,
        warm_start, safe_reference, implicit_damping,
    }
    Fluid = Fluid::VACUUM; { density, viscosity, wind }
    SceneOptions = SceneOptions::default(); {
        timestep, gravity, contacts, parent_collision, fluid, solver, integrator, optimizer, sleep,
    }
    Settings = Settings::default(); {
        timestep = expected_timestep, gravity, solver, integrator, optimizer, substeps, max_substeps, iterations,
        contacts, continuous, contact_margin, max_push_speed, min_bounce_speed, min_impact_speed, sleep,
        sleep_speed, sleep_time, locked_axes, broad_phase, convex_method, threads, instruction_set,
    }
    Softness = Softness::default(); { solref, solimp, margin }
    Material = Material::default(); {
        friction, restitution, rolling_friction, torsional_friction, friction_rule, restitution_rule, priority,
        surface_velocity, condim, softness, gap,
    }
}

impl ToPython for Filter {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        let (layers, mask) = self.as_mjcf().unwrap_or((self.layers(), self.mask()));
        target.instance("Filter", &[("layers", &layers), ("mask", &mask), ("mjcf", &self.as_mjcf().is_some())])
    }
}

impl FromPython for Filter {
    fn from_python(object: &Object) -> Outcome<Self> {
        require_class(object, "Filter")?;
        let make = if field(object, "Filter", "mjcf")? { Self::mjcf } else { Self::new };
        Ok(make(field(object, "Filter", "layers")?, field(object, "Filter", "mask")?))
    }
}

impl FromPython for Quantity {
    fn from_python(object: &Object) -> Outcome<Self> {
        let name = String::from_python(object)?;
        Self::ALL.iter().copied().find(|quantity| quantity.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|quantity| quantity.name()).collect();
            unknown_among("quantity", &name, &names)
        })
    }
}

/// In the order of the bits of `kinetra.LockedAxes`.
const AXES: [LockedAxes; 6] =
    [LockedAxes::X, LockedAxes::Y, LockedAxes::Z, LockedAxes::TURN_X, LockedAxes::TURN_Y, LockedAxes::TURN_Z];

impl ToPython for LockedAxes {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Outcome<Object<'py>> {
        let bits = AXES.iter().rfold(0, |bits, &axis| bits << 1 | u8::from(*self | axis == *self));
        Ok(package_class(target.py, "LockedAxes")?.call1((bits,))?)
    }
}

impl FromPython for LockedAxes {
    fn from_python(object: &Object) -> Outcome<Self> {
        let bits = u32::from_python(object)?;
        if bits >> AXES.len() != 0 {
            return Err(invalid("there are only six axes to lock"));
        }
        Ok((0..AXES.len()).filter(|bit| bits >> bit & 1 == 1).fold(Self::NONE, |axes, bit| axes | AXES[bit]))
    }
}
