//! Contact manifolds, and the choice of their four points.

use kinetra_math::{Pose, Scalar, Vec3};

use crate::numeric::conditioner;

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ManifoldPoint<S> {
    /// On the surface of `a`, in its frame (m).
    pub point: Vec3<S>,
    /// The way from there along the normal to the surface of `b` (m); negative where they overlap.
    pub separation: S,
    /// The same for as long as the same features touch.
    pub feature: u32,
}

/// Points of contact that share a normal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifold<S> {
    /// A unit vector from `a` to `b`, in the frame of `a`.
    pub normal: Vec3<S>,
    /// The first `count` are in use.
    pub points: [ManifoldPoint<S>; 4],
    /// From 1 to 4.
    pub count: u8,
    /// The triangle or child of `a`, and of `b`. Of merged triangles it is the lowest number.
    pub parts: [u32; 2],
}

impl<S: Scalar> Manifold<S> {
    /// The points in use.
    #[inline(always)]
    pub fn points(&self) -> &[ManifoldPoint<S>] {
        &self.points[..usize::from(self.count)]
    }

    #[inline(always)]
    pub(crate) fn single(normal: Vec3<S>, point: ManifoldPoint<S>) -> Self {
        let unused = ManifoldPoint::default();
        Self { normal, points: [point, unused, unused, unused], count: 1, parts: [0; 2] }
    }

    #[inline(always)]
    fn push(&mut self, point: ManifoldPoint<S>) {
        self.points[usize::from(self.count)] = point;
        self.count += 1;
    }

    /// All the candidates, or the best four; `None` if there are none.
    #[inline]
    pub(crate) fn of(normal: Vec3<S>, candidates: &[ManifoldPoint<S>], slack: S) -> Option<Self> {
        if candidates.len() > 4 {
            return Self::reduced(normal, candidates, slack);
        }
        let mut manifold = Self::single(normal, *candidates.first()?);
        candidates[1..].iter().for_each(|&point| manifold.push(point));
        Some(manifold)
    }

    /// Up to four candidates that are apart and span a large area, one of them within `slack` (m) of the deepest.
    ///
    /// A later candidate must beat an earlier one by `slack`, so that rounding does not change the choice.
    pub(crate) fn reduced(normal: Vec3<S>, candidates: &[ManifoldPoint<S>], slack: S) -> Option<Self> {
        let origin = candidates.first()?.point;
        // No side of a box or of a regular polygon is likely to be square to this.
        let skew = normal.cross(Vec3::new(S::from_f64(0.83), S::from_f64(0.31), S::from_f64(0.46)));
        let outermost = best(candidates, slack, |candidate| skew.dot(candidate.point - origin)).0;
        let widest = Self::spread(normal, candidates, outermost, slack);
        let deepest = deepest(candidates)?;
        let is_deep = |point: &ManifoldPoint<S>| point.separation <= deepest.separation + slack;
        Some(if widest.points().iter().any(is_deep) {
            widest
        } else {
            Self::spread(normal, candidates, deepest, slack)
        })
    }

    /// From `first`: the farthest point, then the two that each add the most area.
    fn spread(normal: Vec3<S>, candidates: &[ManifoldPoint<S>], first: ManifoldPoint<S>, slack: S) -> Self {
        let mut manifold = Self::single(normal, first);
        let offset = |candidate: &ManifoldPoint<S>| candidate.point - first.point;
        let reach = candidates.iter().fold(Vec3::ZERO, |reach, candidate| reach.max(offset(candidate).abs()));
        let (reach, factor) = (reach.max_component(), conditioner(reach.max_component()));
        let least_area = slack * (reach * factor);
        let (second, square) = best(candidates, least_area, |to| offset(to).dot(offset(to) * factor));
        if reach <= slack * S::from_int(4) || square <= S::ZERO {
            return manifold;
        }
        manifold.push(second);
        let left = normal.cross(offset(&second) * factor);
        let (third, area) = best(candidates, least_area, |candidate| left.dot(offset(candidate)).abs());
        if area <= least_area * S::TWO {
            return manifold;
        }
        manifold.push(third);
        let up = if left.dot(offset(&third)) > S::ZERO { normal } else { -normal };
        let (b, c) = (offset(&second), offset(&third));
        let outward = [(b * factor).cross(up), ((c - b) * factor).cross(up), up.cross(c * factor)];
        let (fourth, area) = best(candidates, least_area, |candidate| {
            let at = offset(candidate);
            outward[0].dot(at).larger(outward[1].dot(at - b)).larger(outward[2].dot(at))
        });
        if area > least_area * S::TWO {
            manifold.push(fourth);
        }
        manifold
    }

    /// The same contact with `a` and `b` swapped, in the frame of the new `a`.
    #[inline]
    pub fn swap(&mut self, new_from_old: &Pose<S>) {
        for point in &mut self.points[..usize::from(self.count)] {
            point.point = *new_from_old * (point.point + self.normal * point.separation);
        }
        self.normal = -(new_from_old.rotation * self.normal);
        self.parts.swap(0, 1);
    }

    /// The same contact in another frame.
    #[inline]
    pub fn move_to_parent(&mut self, parent_from_child: &Pose<S>) {
        for point in &mut self.points[..usize::from(self.count)] {
            point.point = *parent_from_child * point.point;
        }
        self.normal = parent_from_child.rotation * self.normal;
    }
}

/// The point with the least separation; the first of equals.
#[inline]
pub(crate) fn deepest<S: Scalar>(points: &[ManifoldPoint<S>]) -> Option<ManifoldPoint<S>> {
    (!points.is_empty()).then(|| best(points, S::ZERO, |point| -point.separation).0)
}

/// The candidate with the highest score, and that score. There must be one.
#[inline(always)]
fn best<S: Scalar>(
    candidates: &[ManifoldPoint<S>],
    lead: S,
    score: impl Fn(&ManifoldPoint<S>) -> S,
) -> (ManifoldPoint<S>, S) {
    let (mut winner, mut highest) = (0, score(&candidates[0]));
    for (index, candidate) in candidates.iter().enumerate().skip(1) {
        let value = score(candidate);
        (winner, highest) = std::hint::select_unpredictable(value > highest + lead, (index, value), (winner, highest));
    }
    (candidates[winner], highest)
}
