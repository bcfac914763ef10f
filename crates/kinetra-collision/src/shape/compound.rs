//! Unions of convex shapes.

use kinetra_math::{Pose, Scalar, Vec3};

use super::tree::{self, Tree};
use super::{Kind, Shape, ShapeError, error, inner_ball};
use crate::Aabb;
use crate::numeric::REACH;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Compound<S> {
    /// Bounded convex shapes, each with its pose in the compound's frame.
    pub children: Vec<(Pose<S>, Shape<S>)>,
    pub tree: Tree<S>,
    pub bounds: Aabb<S>,
    pub outer_radius: S,
    /// That of the thinnest child.
    pub inner_ball: (Vec3<S>, S),
}

impl<S: Scalar> Compound<S> {
    pub(super) fn new(given: impl IntoIterator<Item = (Pose<S>, Shape<S>)>) -> Result<Self, ShapeError> {
        let mut children = Vec::new();
        for (index, (pose, shape)) in given.into_iter().enumerate() {
            let in_range = |pose: &Pose<S>| pose.translation.abs().max_component().to_f64() <= REACH;
            let pose = pose.normalized().filter(in_range).ok_or(ShapeError::InvalidChild { index })?;
            match &shape.0 {
                Kind::Plane | Kind::Mesh(_) | Kind::HeightField(_) => return Err(ShapeError::InvalidChild { index }),
                Kind::Compound(inner) => {
                    let placed = |local: Pose<S>| (pose * local).normalized().unwrap_or_default();
                    children.extend(inner.children.iter().map(|(local, child)| (placed(*local), child.clone())));
                }
                _ => children.push((pose, shape)),
            }
        }
        error::part_count(children.len())?;
        let balls = children.iter().map(|(pose, child)| {
            let (center, radius) = inner_ball(child);
            (*pose * center, radius)
        });
        let inner_ball = balls.reduce(|a, b| if b.1 < a.1 { b } else { a }).ok_or(ShapeError::Empty)?;
        let leaves: Vec<_> =
            (0..).zip(&children).map(|(part, (pose, child))| (part, child.aabb(*pose).cast())).collect();
        let bounds = leaves.iter().fold(Aabb::empty(), |all, &(_, bounds)| all.union(bounds)).cast();
        let radii = children.iter().map(|(pose, child)| pose.translation.length() + child.outer_radius());
        let outer_radius = radii.fold(S::ZERO, S::larger);
        Ok(Self { children, tree: tree::build(leaves).cast(), bounds, outer_radius, inner_ball })
    }
}
