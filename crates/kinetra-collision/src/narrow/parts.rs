//! The convex parts of a shape that are near a box.

use std::ops::ControlFlow;

use kinetra_math::{Pose, Scalar};

use super::convex::Convex;
use crate::shape::Kind;
use crate::{Aabb, Shape};

/// A convex piece of a shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'a, S> {
    pub number: u32,
    pub convex: Convex<'a, S>,
    /// Where a compound's child is. Any other part is in its shape's frame.
    pub shape_from_part: Option<&'a Pose<S>>,
}

/// Visits the parts whose bounds may overlap `bounds`, which is in the shape's frame, in an order fixed by the shape.
///
/// A convex shape is its own part, whatever the bounds. A height field's parts are prisms. A plane has none.
#[inline]
pub(crate) fn visit_parts<'a, S: Scalar, B>(
    shape: &'a Shape<S>,
    bounds: Aabb<S>,
    mut visit: impl FnMut(Part<'a, S>) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut part = |number, convex: Option<Convex<'a, S>>, shape_from_part| match convex {
        Some(convex) => visit(Part { number, convex, shape_from_part }),
        None => ControlFlow::Continue(()),
    };
    match &shape.0 {
        Kind::Mesh(mesh) => {
            mesh.tree.visit(bounds, |number| part(number, Some(Convex::triangle(mesh.corners(number))), None))
        }
        Kind::HeightField(field) => {
            field.visit(bounds, |number, corners| part(number, Some(Convex::prism(corners, field.thickness())), None))
        }
        Kind::Compound(compound) => compound.tree.visit(bounds, |number| {
            let (pose, child) = &compound.children[number as usize];
            part(number, Convex::of(child), Some(pose))
        }),
        _ => part(0, Convex::of(shape), None),
    }
}
