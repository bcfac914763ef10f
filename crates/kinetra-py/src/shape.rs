//! Shapes, which Python holds without copying them.

use kinetra::math::Scalar;
use kinetra::{Shape, ShapeView};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::call::{Call, Reply};
use crate::convert::{FromPython, Object, Target, ToPython, package_class, require_class};
use crate::error::{Outcome, invalid};
use crate::pickle;

#[pyclass(name = "Shape", module = "kinetra._core", frozen)]
pub struct NativeShape(Shape<f64>);

#[pymethods]
impl NativeShape {
    #[new]
    fn from_bytes(data: &[u8]) -> Outcome<Self> {
        pickle::from_bytes(data).map(Self)
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &pickle::to_bytes(&self.0))
    }

    #[pyo3(signature = (name, *arguments))]
    fn read<'py>(&self, name: &str, arguments: &Bound<'py, PyTuple>) -> Reply<'py> {
        let call = Call::new(name, arguments);
        match name {
            "view" => view(&self.0, call.target),
            "mass_properties" => call.give(self.0.mass_properties(call.arg(0)?)),
            _ => call.unknown(),
        }
    }
}

/// Its kind, and its dimensions as pairs of a name and a value.
fn view<'py>(shape: &Shape<f64>, target: Target<'_, 'py>) -> Reply<'py> {
    let give = |kind: &str, dimensions: &[(&str, &dyn ToPython)]| (kind, dimensions).to_python(target);
    let round = |kind, radius: f64, half: f64| give(kind, &[("radius", &radius), ("half_height", &half)]);
    match shape.view() {
        ShapeView::Sphere { radius } => give("sphere", &[("radius", &radius)]),
        ShapeView::Capsule { radius, half_height } => round("capsule", radius, half_height),
        ShapeView::Cylinder { radius, half_height } => round("cylinder", radius, half_height),
        ShapeView::Cone { radius, half_height } => round("cone", radius, half_height),
        ShapeView::Cuboid { half_extents } => give("cuboid", &[("half_extents", &half_extents)]),
        ShapeView::Ellipsoid { radii } => give("ellipsoid", &[("radii", &radii)]),
        ShapeView::Plane => give("plane", &[]),
        ShapeView::ConvexHull(hull) => give("convex_hull", &[("points", &hull.vertices())]),
        ShapeView::TriangleMesh(mesh) => {
            give("triangle_mesh", &[("vertices", &mesh.vertices()), ("triangles", &mesh.triangles())])
        }
        ShapeView::HeightField(field) => give(
            "height_field",
            &[
                ("heights", &field.heights().chunks(field.columns()).collect::<Vec<_>>()),
                ("spacing", &field.spacing()),
                ("thickness", &field.thickness()),
            ],
        ),
        ShapeView::Compound(children) => give("compound", &[("children", &children)]),
        _ => Err(invalid("this kind of shape has no name in Python")),
    }
}

impl<S: Scalar> ToPython for Shape<S> {
    fn to_python<'py>(&self, target: Target<'_, 'py>) -> Reply<'py> {
        Ok(package_class(target.py, "Shape")?.call1((NativeShape(self.cast()?),))?)
    }
}

impl<S: Scalar> FromPython for Shape<S> {
    fn from_python(object: &Object) -> Outcome<Self> {
        require_class(object, "Shape")?;
        Ok(object.getattr("_core")?.cast::<NativeShape>()?.get().0.cast()?)
    }
}
