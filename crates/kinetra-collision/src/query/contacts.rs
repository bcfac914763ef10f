//! Contacts for users: in the world's frame, with their input checked.

use kinetra_math::{Pose, Scalar, Vec3};

use super::{QueryError, checked_gap, checked_pose};
use crate::Shape;
use crate::narrow::convex::{Convex, Pair};
use crate::narrow::gjk::{Closest, Seed};
use crate::narrow::{ConvexMethod, Manifold, PairCache, Scratch, Searcher, collide};

/// Where two shapes touch, or nearly do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint<S> {
    /// On the first shape and on the second (m).
    pub points: [Vec3<S>; 2],
    /// From the first to the second, along the normal (m); negative where they overlap.
    pub separation: S,
    /// The same for as long as the same corners and edges touch. Its value means nothing else.
    pub feature: u32,
}

/// One to four points of contact that share a normal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactManifold<S> {
    normal: Vec3<S>,
    points: [ContactPoint<S>; 4],
    count: u8,
    parts: [u32; 2],
}

impl<S: Scalar> ContactManifold<S> {
    /// The unit vector from the first shape to the second.
    pub fn normal(&self) -> Vec3<S> {
        self.normal
    }

    /// The points, in no particular order.
    pub fn points(&self) -> &[ContactPoint<S>] {
        &self.points[..usize::from(self.count)]
    }

    /// The triangle or child of each shape; zero for any other shape. Of coplanar triangles it is the first.
    pub fn parts(&self) -> [u32; 2] {
        self.parts
    }

    fn new(manifold: &Manifold<S>, pose: Pose<S>) -> Self {
        let (normal, mut points) = (pose.rotation * manifold.normal, [ContactPoint::default(); 4]);
        for (placed, local) in points.iter_mut().zip(manifold.points()) {
            let (point, separation) = (pose * local.point, local.separation);
            *placed = ContactPoint { points: [point, point + normal * separation], separation, feature: local.feature };
        }
        Self { normal, points, count: manifold.count, parts: manifold.parts }
    }
}

/// How deeply two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Penetration<S> {
    /// How far the second shape must move along the normal for the two parts only to touch (m).
    pub depth: S,
    /// A unit vector from the first shape to the second.
    pub normal: Vec3<S>,
    /// The deepest point of the first shape and of the second (m).
    pub points: [Vec3<S>; 2],
    /// The triangle or child of each shape; zero for any other shape.
    pub parts: [u32; 2],
}

/// Contacts that need no world. All input and output is in the poses' parent frame.
///
/// Planes, meshes and height fields do not touch each other.
///
/// ```
/// # use kinetra_collision::{ConvexMethod, Shape};
/// # use kinetra_math::Pose;
/// let (table, can) = (Shape::cuboid([1.0, 1.0, 0.5])?, Shape::cylinder(0.05, 0.1)?);
/// let standing = Pose::from_translation([0.0, 0.0, 0.599]);
/// let manifolds = table.contacts(Pose::IDENTITY, &can, standing, 0.01, ConvexMethod::Auto)?;
/// assert_eq!(manifolds[0].points().len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<S: Scalar> Shape<S> {
    /// The manifolds whose points are within `margin` (m) of touching. Two convex shapes have one at most.
    pub fn contacts(
        &self,
        pose: Pose<S>,
        other: &Self,
        other_pose: Pose<S>,
        margin: S,
        method: ConvexMethod,
    ) -> Result<Vec<ContactManifold<S>>, QueryError> {
        let (pose, margin, mut found) = (checked_pose(pose)?, checked_gap("margin", margin)?, Vec::new());
        let relative = pose.inverse_mul(checked_pose(other_pose)?);
        collide(self, other, &relative, margin, method, &mut PairCache::default(), &mut Scratch::default(), &mut found);
        Ok(found.iter().map(|manifold| ContactManifold::new(manifold, pose)).collect())
    }

    /// The overlap, if there is one. For shapes with parts, it is the deepest of their [contacts](Self::contacts).
    pub fn penetration(
        &self,
        pose: Pose<S>,
        other: &Self,
        other_pose: Pose<S>,
        method: ConvexMethod,
    ) -> Result<Option<Penetration<S>>, QueryError> {
        if let (Some(a), Some(b)) = (Convex::of(self), Convex::of(other)) {
            let pose = checked_pose(pose)?;
            let pair = Pair::new(a, b, &pose.inverse_mul(checked_pose(other_pose)?));
            let placed = |closest: Closest<S>| Penetration {
                depth: -closest.distance,
                normal: pose.rotation * closest.normal,
                points: [pose * closest.on_a, pose * closest.on_b()],
                parts: [0; 2],
            };
            return Ok(Searcher::default().closest(&pair, S::ZERO, method, &mut Seed::default()).ok().map(placed));
        }
        let manifolds = self.contacts(pose, other, other_pose, S::ZERO, method)?;
        let overlaps = manifolds.iter().flat_map(|manifold @ &ContactManifold { normal, parts, .. }| {
            manifold.points().iter().map(move |at| Penetration {
                depth: -at.separation,
                normal,
                points: at.points,
                parts,
            })
        });
        Ok(overlaps.reduce(|deepest, next| if next.depth > deepest.depth { next } else { deepest }))
    }
}
