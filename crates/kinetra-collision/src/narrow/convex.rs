//! Convex shapes as support maps.

use kinetra_math::{Mat3, Pose, Scalar, Vec3};

use crate::numeric::{conditioned, rounding, signed, unit};
use crate::shape::Kind;
use crate::{ConvexHull, Shape};

/// The number given to a point of a curved surface, which is no vertex.
pub(crate) const NO_VERTEX: u32 = u32::MAX;

/// See [`Pair::slack`].
const SLACK: f64 = 1.0 / 1024.0;

/// All points within `radius` of a convex core.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a, S> {
    pub core: Core<'a, S>,
    pub radius: S,
}

/// A convex set, placed as the [`Shape`] of the same name is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Core<'a, S> {
    Point,
    Segment {
        half_height: S,
    },
    Cuboid {
        half_extents: Vec3<S>,
    },
    Cylinder {
        radius: S,
        half_height: S,
    },
    Cone {
        radius: S,
        half_height: S,
    },
    Ellipsoid {
        radii: Vec3<S>,
    },
    Hull(&'a ConvexHull<S>),
    /// A triangle swept along −z by `thickness`, which is zero for a mesh's.
    Triangle {
        corners: [Vec3<S>; 3],
        thickness: S,
    },
}

impl<'a, S: Scalar> Convex<'a, S> {
    /// `None` for a plane, a mesh, a height field or a compound.
    #[inline(always)]
    pub fn of(shape: &'a Shape<S>) -> Option<Self> {
        let (core, radius) = match shape.0 {
            Kind::Sphere { radius } => (Core::Point, radius),
            Kind::Capsule { radius, half_height } => (Core::Segment { half_height }, radius),
            Kind::Cuboid { half_extents } => (Core::Cuboid { half_extents }, S::ZERO),
            Kind::Cylinder { radius, half_height } => (Core::Cylinder { radius, half_height }, S::ZERO),
            Kind::Cone { radius, half_height } => (Core::Cone { radius, half_height }, S::ZERO),
            Kind::Ellipsoid { radii } => (Core::Ellipsoid { radii }, S::ZERO),
            Kind::Hull(ref hull) => (Core::Hull(hull), S::ZERO),
            Kind::Plane | Kind::Mesh(_) | Kind::HeightField(_) | Kind::Compound(_) => return None,
        };
        Some(Self { core, radius })
    }

    #[inline(always)]
    pub fn triangle(corners: [Vec3<S>; 3]) -> Self {
        Self::prism(corners, S::ZERO)
    }

    /// A height field's triangle with the solid below it.
    #[inline(always)]
    pub fn prism(corners: [Vec3<S>; 3], thickness: S) -> Self {
        Self { core: Core::Triangle { corners, thickness }, radius: S::ZERO }
    }

    /// The point of the *core* that is farthest along a unit `direction`, and its number as a vertex.
    #[inline(always)]
    pub fn support(&self, direction: Vec3<S>) -> (Vec3<S>, u32) {
        let negative = |along: S| u32::from(along < S::ZERO);
        let Vec3 { x, y, z } = direction;
        match self.core {
            Core::Point => (Vec3::ZERO, 0),
            Core::Segment { half_height } => (Vec3::new(S::ZERO, S::ZERO, signed(half_height, z)), negative(z)),
            Core::Cuboid { half_extents: half } => (
                Vec3::new(signed(half.x, x), signed(half.y, y), signed(half.z, z)),
                negative(x) | negative(y) << 1 | negative(z) << 2,
            ),
            Core::Hull(hull) => {
                let vertex = hull.support(direction);
                (hull.vertices[vertex as usize], vertex)
            }
            Core::Triangle { ref corners, thickness } => {
                let (first, second) = (corners[0].dot(direction), corners[1].dot(direction));
                let last_is_highest = corners[2].dot(direction) > first.larger(second);
                let corner = if last_is_highest { 2 } else { u32::from(second > first) };
                let (mut point, below) = (corners[corner as usize], z < S::ZERO && thickness > S::ZERO);
                point.z -= if below { thickness } else { S::ZERO };
                (point, corner | u32::from(below) << 2)
            }
            Core::Cylinder { radius, half_height } => (rim(direction, radius, signed(half_height, z)), NO_VERTEX),
            Core::Cone { radius, half_height } => {
                let base = rim(direction, radius, -half_height);
                (if base.dot(direction) > z * half_height { base } else { Vec3::Z * half_height }, NO_VERTEX)
            }
            Core::Ellipsoid { radii } => {
                (unit(conditioned(radii).scale(direction)).unwrap_or(Vec3::Z).scale(radii), NO_VERTEX)
            }
        }
    }

    /// The vertex that [`Self::support`] gave this number, if there is one.
    #[inline(always)]
    pub fn vertex(&self, number: u32) -> Option<Vec3<S>> {
        let by_bit = |bit: u32, size: S| if number & bit == 0 { size } else { -size };
        match self.core {
            Core::Point => Some(Vec3::ZERO),
            Core::Segment { half_height } => Some(Vec3::new(S::ZERO, S::ZERO, by_bit(1, half_height))),
            Core::Cuboid { half_extents: half } => {
                Some(Vec3::new(by_bit(1, half.x), by_bit(2, half.y), by_bit(4, half.z)))
            }
            Core::Hull(hull) => hull.vertices.get(number as usize).copied(),
            Core::Triangle { ref corners, thickness } => {
                let drop = if number & 4 == 0 { S::ZERO } else { thickness };
                corners.get(number as usize & 3).map(|&corner| corner - Vec3::Z * drop)
            }
            Core::Cylinder { .. } | Core::Cone { .. } | Core::Ellipsoid { .. } => None,
        }
    }

    /// Whether the core has a curved surface.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        matches!(self.core, Core::Cylinder { .. } | Core::Cone { .. } | Core::Ellipsoid { .. })
    }

    /// The radius of the surface across a straight line on it (m): zero at an edge, and for a cone, at its apex.
    #[inline(always)]
    pub fn roundness(&self) -> S {
        if let Core::Cylinder { radius, .. } = self.core { radius } else { self.radius }
    }

    /// Whether it is a box or a hull.
    #[inline(always)]
    pub fn is_polyhedron(&self) -> bool {
        matches!(self.core, Core::Cuboid { .. } | Core::Hull(_))
    }

    /// This shape's part in [`Pair::slack`], among coordinates as large as `scale`.
    #[inline(always)]
    pub fn slack(&self, scale: S) -> S {
        slack(self.half_thickness(), scale)
    }

    /// About half the least width (m). A triangle is part of something larger, so it sets no limit.
    #[inline(always)]
    fn half_thickness(&self) -> S {
        match self.core {
            Core::Point | Core::Segment { .. } => self.radius,
            Core::Cuboid { half_extents: sizes } | Core::Ellipsoid { radii: sizes } => sizes.min_component(),
            Core::Cylinder { radius, half_height } | Core::Cone { radius, half_height } => radius.smaller(half_height),
            Core::Hull(hull) => hull.inner_radius,
            Core::Triangle { .. } => S::MAX,
        }
    }

    /// A point well inside the core.
    #[inline(always)]
    pub fn center(&self) -> Vec3<S> {
        match self.core {
            Core::Hull(hull) => hull.center,
            Core::Triangle { corners: [a, b, c], thickness } => {
                a + ((b - a) + (c - a)) * S::from_f64(1.0 / 3.0) - Vec3::Z * (thickness * S::HALF)
            }
            _ => Vec3::ZERO,
        }
    }

    /// About the largest coordinate of the core (m), which sets its rounding error.
    #[inline(always)]
    pub fn scale(&self) -> S {
        match self.core {
            Core::Point => S::ZERO,
            Core::Segment { half_height } => half_height,
            Core::Cuboid { half_extents: sizes } | Core::Ellipsoid { radii: sizes } => sizes.max_component(),
            Core::Cylinder { radius, half_height } | Core::Cone { radius, half_height } => radius.larger(half_height),
            Core::Hull(hull) => hull.outer_radius,
            Core::Triangle { corners: [a, b, c], thickness } => {
                a.abs().max(b.abs()).max(c.abs()).max_component().larger(thickness)
            }
        }
    }
}

/// [`Pair::slack`], from half the thinner shape's least width and the largest coordinate.
#[inline(always)]
pub(crate) fn slack<S: Scalar>(half_thickness: S, scale: S) -> S {
    (half_thickness * S::from_f64(SLACK)).larger(rounding(scale) * S::TWO)
}

/// The point of a circle about the z axis that is farthest along `direction`.
#[inline(always)]
pub(crate) fn rim<S: Scalar>(direction: Vec3<S>, radius: S, z: S) -> Vec3<S> {
    let across = conditioned(Vec3::new(direction.x, direction.y, S::ZERO));
    let length = across.x.hypotenuse(across.y);
    if length > S::EPSILON * S::EPSILON {
        let inverse = S::ONE / length;
        Vec3::new(across.x * inverse * radius, across.y * inverse * radius, z)
    } else {
        Vec3::new(radius, S::ZERO, z)
    }
}

/// Two convex shapes, in the frame of `a`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair<'a, S> {
    pub a: Convex<'a, S>,
    pub b: Convex<'a, S>,
    /// The axes of `b`.
    pub rotation: Mat3<S>,
    /// The origin of `b`.
    pub translation: Vec3<S>,
}

/// A point of the Minkowski difference of the cores, `b − a`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex<S> {
    pub point: Vec3<S>,
    pub on_a: Vec3<S>,
    /// The numbers of the vertices of `a` and `b`.
    pub numbers: [u32; 2],
}

impl<'a, S: Scalar> Pair<'a, S> {
    #[inline(always)]
    pub fn new(a: Convex<'a, S>, b: Convex<'a, S>, a_from_b: &Pose<S>) -> Self {
        Self { a, b, rotation: a_from_b.rotation.to_matrix(), translation: a_from_b.translation }
    }

    /// Takes a point from the frame of `b` to that of `a`.
    #[inline(always)]
    pub fn place(&self, in_b: Vec3<S>) -> Vec3<S> {
        self.rotation * in_b + self.translation
    }

    /// The point of `b − a` that is lowest along a unit `normal`. Its height is the gap between the cores.
    #[inline(always)]
    pub fn lowest(&self, normal: Vec3<S>) -> Vertex<S> {
        let (on_a, of_a) = self.a.support(normal);
        let (in_b, of_b) = self.b.support(-self.rotation.transpose_mul(normal));
        Vertex { point: self.place(in_b) - on_a, on_a, numbers: [of_a, of_b] }
    }

    /// The gap between the surfaces along a unit `normal` (m), which is at most their distance.
    #[inline]
    pub fn gap(&self, normal: Vec3<S>) -> S {
        self.lowest(normal).point.dot(normal) - (self.a.radius + self.b.radius)
    }

    /// The length (m) by which one feature must beat another to replace it, so that contacts at rest do not flicker:
    /// a thousandth of the thinner shape's half thickness, or the rounding error if that is more.
    #[inline(always)]
    pub fn slack(&self) -> S {
        let scale = self.scale();
        self.a.slack(scale).smaller(self.b.slack(scale))
    }

    /// About the largest coordinate in the pair (m), which sets its rounding error.
    #[inline(always)]
    pub fn scale(&self) -> S {
        self.a.scale().larger(self.b.scale() + self.translation.abs().max_component())
    }
}
