//! The queries for users: in the world's frame, with their input checked.

use kinetra_math::{Pose, Scalar, Vec3};

use super::{CastHit, CastOptions, ClosestPoint, Impact, ImpactOptions, Interior, RayHit, Separation, Sweep};
use crate::Shape;
use crate::narrow::Scratch;
use crate::numeric::REACH;

/// The most that a sweep may turn (rad). Sines lose their digits beyond it.
const MOST_TURN: f64 = 1e4;

/// Why a query cannot be answered.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QueryError {
    /// A pose is not finite, is too far out, or has a zero quaternion.
    #[error("a pose is not valid; give a finite position within 1e8 m of the origin and a non-zero quaternion")]
    InvalidPose,
    /// A point or a translation is not finite, or is too large.
    #[error("the {name} is not finite, or is more than 1e8 m long; check the data and its scale")]
    #[non_exhaustive]
    InvalidVector {
        /// Which one.
        name: &'static str,
    },
    /// A direction is zero or not finite.
    #[error("the direction is zero or not finite; give a finite vector of any length but zero")]
    InvalidDirection,
    /// A sweep's rotation is not finite, or is too large.
    #[error("the rotation is not finite, or is more than 1e4 rad; give an angular velocity times a short step")]
    InvalidRotation,
    /// A limit or a gap is negative or NaN, or a gap is too large.
    #[error("the {name} is {value}; give zero or a positive length, of at most 1e8 m for a gap")]
    #[non_exhaustive]
    InvalidLength {
        /// Which one.
        name: &'static str,
        /// What was given (m).
        value: f64,
    },
}

/// A half line, or a stretch of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<S> {
    origin: Vec3<S>,
    direction: Vec3<S>,
    max_distance: S,
    interior: Interior,
}

impl<S: Scalar> Ray<S> {
    /// An endless ray from `origin` (m). The length of `direction` does not matter.
    pub fn new(origin: impl Into<Vec3<S>>, direction: impl Into<Vec3<S>>) -> Self {
        Self { origin: origin.into(), direction: direction.into(), max_distance: S::MAX, interior: Interior::Solid }
    }

    /// How far it reaches (m).
    #[must_use]
    pub fn with_max_distance(self, max_distance: S) -> Self {
        Self { max_distance, ..self }
    }

    /// What it does about a solid that it starts in.
    #[must_use]
    pub fn with_interior(self, interior: Interior) -> Self {
        Self { interior, ..self }
    }

    /// Where it starts (m).
    pub fn origin(&self) -> Vec3<S> {
        self.origin
    }

    /// Where it points, at the length that was given.
    pub fn direction(&self) -> Vec3<S> {
        self.direction
    }
}

/// The origin, unit direction, finite reach and rule for interiors of a ray, if it is valid.
#[inline]
pub fn checked_ray<S: Scalar>(ray: &Ray<S>) -> Result<(Vec3<S>, Vec3<S>, S, Interior), QueryError> {
    let direction = ray.direction.normalized().ok_or(QueryError::InvalidDirection)?;
    Ok((
        checked_vector("origin", ray.origin)?,
        direction,
        checked_limit("maximum distance", ray.max_distance)?,
        ray.interior,
    ))
}

/// The options with a finite reach, if they are valid.
pub fn checked_cast<S: Scalar>(options: CastOptions<S>) -> Result<CastOptions<S>, QueryError> {
    Ok(options
        .with_max_distance(checked_limit("maximum distance", options.max_distance)?)
        .with_gap(checked_gap("gap", options.gap)?))
}

/// The maximum distance and the gap of a cast (m).
#[inline]
pub fn cast_reach<S: Scalar>(options: CastOptions<S>) -> (S, S) {
    (options.max_distance, options.gap)
}

/// The pose with a unit quaternion, if it is valid.
#[inline]
pub fn checked_pose<S: Scalar>(pose: Pose<S>) -> Result<Pose<S>, QueryError> {
    pose.normalized().filter(|pose| is_within(pose.translation, REACH)).ok_or(QueryError::InvalidPose)
}

/// The point or translation, if it is finite and in range.
#[inline]
pub fn checked_vector<S: Scalar>(name: &'static str, vector: Vec3<S>) -> Result<Vec3<S>, QueryError> {
    if is_within(vector, REACH) { Ok(vector) } else { Err(QueryError::InvalidVector { name }) }
}

/// Inlined, its conversion would be hoisted out of the branch and run in a fixed-point step.
#[cold]
#[inline(never)]
fn bad_length<S: Scalar>(name: &'static str, value: S) -> QueryError {
    QueryError::InvalidLength { name, value: value.to_f64() }
}

/// The length, unless it is negative or NaN. Infinity becomes `S::MAX`.
#[inline]
pub fn checked_limit<S: Scalar>(name: &'static str, value: S) -> Result<S, QueryError> {
    if value >= S::ZERO { Ok(value.smaller(S::MAX)) } else { Err(bad_length(name, value)) }
}

/// The gap, unless it is negative, NaN or too large.
pub fn checked_gap<S: Scalar>(name: &'static str, gap: S) -> Result<S, QueryError> {
    let valid = gap >= S::ZERO && gap <= S::from_f64(REACH);
    if valid { Ok(gap) } else { Err(bad_length(name, gap)) }
}

fn checked_sweep<S: Scalar>(sweep: &Sweep<S>) -> Result<Sweep<S>, QueryError> {
    Ok(Sweep {
        start: checked_pose(sweep.start)?,
        translation: checked_vector("translation", sweep.translation)?,
        rotation: Some(sweep.rotation).filter(|&turn| is_within(turn, MOST_TURN)).ok_or(QueryError::InvalidRotation)?,
        center: checked_vector("centre", sweep.center)?,
    })
}

#[inline]
fn is_within<S: Scalar>(vector: Vec3<S>, bound: f64) -> bool {
    vector.is_finite() && vector.abs().max_component() <= S::from_f64(bound)
}

/// Queries that need no world. Each takes the shape's pose, and all input and output is in that pose's parent frame.
///
/// ```
/// # use kinetra_collision::{Ray, Shape};
/// # use kinetra_math::Pose;
/// let ball = Shape::sphere(0.5)?;
/// let hit = ball.cast_ray(Pose::from_translation([3.0, 0.0, 0.0]), &Ray::new([0.0; 3], [1.0, 0.0, 0.0]))?;
/// assert_eq!(hit.map(|hit| hit.distance), Some(2.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl<S: Scalar> Shape<S> {
    /// The ray's first hit.
    pub fn cast_ray(&self, pose: Pose<S>, ray: &Ray<S>) -> Result<Option<RayHit<S>>, QueryError> {
        let (pose, (origin, direction, limit, interior)) = (checked_pose(pose)?, checked_ray(ray)?);
        let hit =
            super::ray_cast(self, pose.inverse_point(origin), pose.rotation.inverse() * direction, limit, interior);
        Ok(hit.map(|hit| RayHit { normal: pose.rotation * hit.normal, ..hit }))
    }

    /// All the ray's hits, nearest first: each triangle of a mesh that it meets, each child of a compound, and each
    /// entry into a height field. Through an edge of a mesh, it may meet both triangles.
    pub fn cast_ray_all(&self, pose: Pose<S>, ray: &Ray<S>) -> Result<Vec<RayHit<S>>, QueryError> {
        let (pose, (origin, direction, limit, interior)) = (checked_pose(pose)?, checked_ray(ray)?);
        let (origin, direction, mut hits) =
            (pose.inverse_point(origin), pose.rotation.inverse() * direction, Vec::new());
        super::ray_cast_all(self, origin, direction, limit, interior, |hit, limit| {
            hits.push(RayHit { normal: pose.rotation * hit.normal, ..hit });
            limit
        });
        hits.sort_by(|a, b| crate::broad::order(a.distance, b.distance).then(a.part.cmp(&b.part)));
        Ok(hits)
    }

    /// The point of the surface that is nearest to `point`, if that is inside or within `max_distance` (m).
    ///
    /// A mesh has no inside. Inside a compound, the surface is that of the child that the point is deepest in.
    /// Inside a height field, it is the upper one.
    pub fn closest_point(
        &self,
        pose: Pose<S>,
        point: impl Into<Vec3<S>>,
        max_distance: S,
    ) -> Result<Option<ClosestPoint<S>>, QueryError> {
        let (pose, point) = (checked_pose(pose)?, checked_vector("point", point.into())?);
        let closest =
            super::closest_point(self, pose.inverse_point(point), checked_limit("maximum distance", max_distance)?);
        Ok(closest.map(|at| ClosestPoint { point: pose * at.point, normal: pose.rotation * at.normal, ..at }))
    }

    /// Whether the two share a point. A mesh is a surface, so a shape wholly within one does not overlap it.
    pub fn overlaps(&self, pose: Pose<S>, other: &Self, other_pose: Pose<S>) -> Result<bool, QueryError> {
        Ok(super::overlaps(self, other, checked_pose(pose)?.inverse_mul(checked_pose(other_pose)?)))
    }

    /// The nearest points of the two, if they overlap or are within `max_distance` (m).
    pub fn distance(
        &self,
        pose: Pose<S>,
        other: &Self,
        other_pose: Pose<S>,
        max_distance: S,
    ) -> Result<Option<Separation<S>>, QueryError> {
        let (pose, limit) = (checked_pose(pose)?, checked_limit("maximum distance", max_distance)?);
        let found =
            super::distance(self, other, pose.inverse_mul(checked_pose(other_pose)?), limit, &mut Scratch::default());
        Ok(found.map(|at| Separation {
            points: at.points.map(|point| pose * point),
            normal: pose.rotation * at.normal,
            ..at
        }))
    }

    /// Where `moving` meets this shape, as it travels from `start` along `direction`, whose length does not matter.
    pub fn cast_shape(
        &self,
        pose: Pose<S>,
        moving: &Self,
        start: Pose<S>,
        direction: impl Into<Vec3<S>>,
        options: CastOptions<S>,
    ) -> Result<Option<CastHit<S>>, QueryError> {
        let (pose, options) = (checked_pose(pose)?, checked_cast(options)?);
        let direction = pose.rotation.inverse() * direction.into().normalized().ok_or(QueryError::InvalidDirection)?;
        let start = pose.inverse_mul(checked_pose(start)?);
        let hit = super::shape_cast(self, moving, start, direction, options, &mut Scratch::default());
        Ok(hit.map(|hit| CastHit { point: pose * hit.point, normal: pose.rotation * hit.normal, ..hit }))
    }

    /// When the two first meet, as each moves and turns over a step.
    ///
    /// Parts that start within the gap count only once the motion has carried them half of the way that remains to
    /// passing through each other, so sliding is no impact.
    pub fn time_of_impact(
        &self,
        sweep: &Sweep<S>,
        other: &Self,
        other_sweep: &Sweep<S>,
        options: ImpactOptions<S>,
    ) -> Result<Option<Impact<S>>, QueryError> {
        let options =
            options.with_gap(checked_gap("gap", options.gap)?).with_graze(checked_limit("graze", options.graze)?);
        let (sweep, other_sweep) = (checked_sweep(sweep)?, checked_sweep(other_sweep)?);
        Ok(super::time_of_impact(self, &sweep, other, &other_sweep, options, &mut Scratch::default()))
    }
}
