//! What the engine makes from a few numbers.

use kinetra::math::{Pose, Quat, Vec3};
use kinetra::vehicle::{Balance, Differential, Wheel};
use kinetra::{
    Actuator, Body, Character, Collider, CompliantDistance, DecompositionOptions, Deformable, FluidEllipsoid, Joint,
    JointKind, SceneOptions, Settings, Shape, Tendon, Vehicle,
};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::Floats;
use crate::call::{Call, Reply};
use crate::convert::Target;
use crate::error::{Outcome, invalid};

fn height_field(call: &Call) -> Outcome<Shape<f64>> {
    let heights =
        Floats::shaped(&call.object(0)?, &[None, None]).map_err(|error| error.within(call.py(), "heights"))?;
    let columns = heights.shape().get(1).copied().unwrap_or(0);
    let field = Shape::height_field(heights.values(), columns, call.arg(1)?, call.arg(2)?)?;
    Ok(match call.arg::<Option<Vec<bool>>>(3)? {
        Some(holes) => field.with_holes(&holes)?,
        None => field,
    })
}

fn rotation_about(axis: Vec3<f64>, angle: f64) -> Outcome<Quat<f64>> {
    let length = axis.length();
    if !(length > 0.0 && length.is_finite() && angle.is_finite()) {
        return Err(invalid("a rotation needs a finite angle, and a finite axis that is not zero"));
    }
    Ok(Quat::from_axis_angle(axis * (1.0 / length), angle))
}

/// The engine's default of each description, against which the tests hold the dataclasses' own.
fn defaults<'py>(target: Target<'_, 'py>) -> Reply<'py> {
    target.tuple(&[
        &SceneOptions::default(),
        &Settings::default(),
        &Body::fixed(),
        &Joint::new(JointKind::Hinge),
        &Collider::plane(),
        &FluidEllipsoid::new(Vec3::ZERO),
        &Actuator::torque(""),
        &Tendon::between("", ""),
        &CompliantDistance::new(0.0, 0.0),
        &Character::default(),
        &Vehicle::new([]),
        &Wheel::at(Vec3::ZERO),
        &Differential::limited_slip([], []),
        &Balance::default(),
    ])
}

/// Calls the engine's constructor of this name.
#[pyfunction]
#[pyo3(signature = (name, *arguments))]
pub fn make<'py>(name: &str, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
    let (call, py) = (Call::new(name, arguments), arguments.py());
    let vector = |index| call.arg::<Vec3<f64>>(index);
    let points = || call.arg::<Vec<Vec3<f64>>>(0);
    let triangles = || call.arg::<Vec<[u32; 3]>>(1);
    let shape = |shape: Result<Shape<f64>, _>| call.give(shape?);
    // The repairs that a constructor made do not outlast the way to Python, so they go beside it.
    let deformable = |it: Deformable| call.give((&it, it.validate()?));
    match name {
        "sphere" => shape(Shape::sphere(call.arg(0)?)),
        "capsule" => shape(Shape::capsule(call.arg(0)?, call.arg(1)?)),
        "cylinder" => shape(Shape::cylinder(call.arg(0)?, call.arg(1)?)),
        "cone" => shape(Shape::cone(call.arg(0)?, call.arg(1)?)),
        "cuboid" => shape(Shape::cuboid(vector(0)?)),
        "ellipsoid" => shape(Shape::ellipsoid(vector(0)?)),
        "plane" => shape(Ok(Shape::plane())),
        "convex_hull" => shape(Shape::convex_hull(&points()?)),
        "triangle_mesh" => shape(Shape::triangle_mesh(&points()?, &triangles()?)),
        "height_field" => call.give(height_field(&call)?),
        "compound" => shape(Shape::compound(call.arg::<Vec<(Pose<f64>, Shape<f64>)>>(0)?)),
        "convex_decomposition" => {
            let options = DecompositionOptions::default().with_max_pieces(call.arg(2)?).with_tolerance(call.arg(3)?);
            let (points, triangles) = (points()?, triangles()?);
            shape(py.detach(|| Shape::convex_decomposition(&points, &triangles, options)))
        }
        "capsule_between" => call.give(Collider::capsule_between(vector(0)?, vector(1)?, call.arg(2)?)?),
        "rotation_about" => call.give(rotation_about(vector(0)?, call.arg(1)?)?),
        "cloth" => call.give(Deformable::cloth(points()?, triangles()?)),
        "cloth_grid" => call.give(Deformable::cloth_grid(call.arg(0)?, call.arg(1)?)?),
        "rope" => call.give(Deformable::rope(points()?, call.arg(1)?)),
        "rods" => call.give(Deformable::rods(call.arg::<Vec<Vec<Vec3<f64>>>>(0)?, call.arg(1)?)),
        "solid" => call.give(Deformable::solid(points()?, call.arg::<Vec<[u32; 4]>>(1)?)),
        "solid_box" => call.give(Deformable::solid_box(vector(0)?, call.arg(1)?)?),
        "solid_sphere" => call.give(Deformable::solid_sphere(call.arg(0)?, call.arg(1)?)?),
        "filled" => deformable(Deformable::filled(points()?, triangles()?, call.arg(2)?)?),
        "defaults" => defaults(call.target),
        "car" => call.give(Vehicle::car(call.arg(0)?, call.arg(1)?, call.arg(2)?)),
        "two_wheeler" => call.give(Vehicle::two_wheeler(call.arg(0)?, call.arg(1)?)),
        _ => call.unknown(),
    }
}
