//! The face, edge or point that a convex shape turns to a direction.

use kinetra_math::{Mat3, Scalar, Vec3};

use super::convex::{Convex, Core, rim};
use super::feature::{self, Side};
use super::simplex::triangle_normal;
use crate::ConvexHull;
use crate::numeric::unit;

/// A hull's face with more corners than this is thinned out, which bounds the cost of clipping.
const MOST_CORNERS: usize = 32;

/// A corner of a polygon.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner<S> {
    pub point: Vec3<S>,
    pub feature: u32,
    /// The edge from here to the next corner.
    pub edge: u32,
}

/// A flat piece of a core's surface.
#[derive(Debug, Default)]
pub(crate) struct Patch<S> {
    /// One, two, or a polygon that is anticlockwise about `normal`.
    pub corners: Vec<Corner<S>>,
    /// A polygon's outward unit normal; otherwise zero.
    pub normal: Vec3<S>,
    /// The centre and radius of the disc that the polygon is drawn in, if it stands for one.
    pub disc: Option<(Vec3<S>, S)>,
}

impl<S: Scalar> Patch<S> {
    /// Becomes the patch that faces a unit `direction`, in the shape's frame. `top` is the vertex that is farthest
    /// that way, if it is known.
    #[inline]
    pub fn fill(&mut self, convex: &Convex<'_, S>, side: Side, direction: Vec3<S>, top: Option<u32>) {
        (self.normal, self.disc) = (Vec3::ZERO, None);
        match convex.core {
            Core::Point | Core::Ellipsoid { .. } => self.set(side, [(convex.support(direction).0, 0)]),
            Core::Segment { half_height } => self.set(side, [(Vec3::Z * half_height, 0), (Vec3::Z * -half_height, 1)]),
            Core::Cuboid { half_extents } => {
                let corners;
                (self.normal, corners) = cuboid_face(half_extents, direction);
                self.set(side, corners);
            }
            Core::Cylinder { radius, half_height } => {
                if direction.z * direction.z > S::HALF {
                    self.cap(side, radius, half_height, direction.z > S::ZERO);
                } else {
                    self.set(
                        side,
                        [(rim(direction, radius, half_height), 0), (rim(direction, radius, -half_height), 1)],
                    );
                }
            }
            Core::Cone { radius, half_height } => {
                let (height, across) = (half_height * S::TWO, direction.x.hypotenuse(direction.y));
                if -direction.z * height.hypotenuse(radius) > across * height + direction.z * radius {
                    self.cap(side, radius, half_height, false);
                } else {
                    self.set(side, [(Vec3::Z * half_height, 0), (rim(direction, radius, -half_height), 1)]);
                }
            }
            Core::Hull(hull) => self.hull_face(hull, side, direction, top.unwrap_or_else(|| hull.support(direction))),
            Core::Triangle { corners, thickness } => self.prism_face(corners, thickness, side, direction),
        }
    }

    /// Takes the patch to its parent's frame.
    #[inline(always)]
    pub fn place(&mut self, rotation: Mat3<S>, translation: Vec3<S>) {
        self.corners.iter_mut().for_each(|corner| corner.point = rotation * corner.point + translation);
        self.normal = rotation * self.normal;
        self.disc = self.disc.map(|(center, radius)| (rotation * center + translation, radius));
    }

    /// The edge that lies farthest along `direction`; `None` for a point or a disc.
    pub fn top_edge(&self, direction: Vec3<S>) -> Option<[Corner<S>; 2]> {
        let count = self.corners.len();
        if count < 2 || self.disc.is_some() {
            return None;
        }
        let height = |index: usize| self.corners[index].point.dot(direction);
        let higher = |top: (usize, S), index: usize| {
            std::hint::select_unpredictable(height(index) > top.1, (index, height(index)), top)
        };
        let top = (1..count).fold((0, height(0)), higher).0;
        let (last, next) = (if top == 0 { count - 1 } else { top - 1 }, if top + 1 == count { 0 } else { top + 1 });
        let ends = std::hint::select_unpredictable(height(next) >= height(last), [top, next], [last, top]);
        let [from, to] = if count == 2 { [0, 1] } else { ends };
        Some([self.corners[from], self.corners[to]])
    }

    /// From points and their numbers as vertices.
    #[inline(always)]
    fn set(&mut self, side: Side, points: impl IntoIterator<Item = (Vec3<S>, u32)>) {
        self.corners.clear();
        let corner = |(point, number)| Corner { point, feature: feature::vertex(side, number), edge: 0 };
        self.corners.extend(points.into_iter().map(corner));
        let mut next = self.corners[0].feature;
        for corner in self.corners.iter_mut().rev() {
            corner.edge = feature::edge(corner.feature, next);
            next = corner.feature;
        }
    }

    /// An octagon that is fixed in the shape, so that a shape at rest keeps its points.
    fn cap(&mut self, side: Side, radius: S, half_height: S, is_top: bool) {
        let sign = if is_top { S::ONE } else { -S::ONE };
        let (r, d, o) = (radius, radius * S::from_f64(std::f64::consts::FRAC_1_SQRT_2), S::ZERO);
        let outline = [(r, o), (d, d), (o, r), (-d, d), (-r, o), (-d, -d), (o, -r), (d, -d)];
        let points = outline.map(|(x, y)| Vec3::new(x, y * sign, half_height * sign));
        self.set(side, points.into_iter().zip(if is_top { 8.. } else { 16.. }));
        (self.normal, self.disc) = (Vec3::Z * sign, Some((Vec3::Z * (half_height * sign), radius)));
    }

    /// The better face at the most level edge out of the top vertex. That edge is the one that can touch.
    #[inline]
    fn hull_face(&mut self, hull: &ConvexHull<S>, side: Side, direction: Vec3<S>, top: u32) {
        let (mut highest, mut faces) = (-S::MAX, [0; 2]);
        for spoke in hull.spokes_of(top) {
            let slope = spoke.direction.dot(direction);
            faces = std::hint::select_unpredictable(slope > highest, spoke.faces, faces);
            highest = slope.larger(highest);
        }
        let (left, right) = (&hull.faces[faces[0] as usize], &hull.faces[faces[1] as usize]);
        let face =
            std::hint::select_unpredictable(left.normal.dot(direction) >= right.normal.dot(direction), left, right);
        let (numbers, located) = (hull.corners_of(face), |&number: &u32| (hull.vertices[number as usize], number));
        if numbers.len() <= MOST_CORNERS {
            self.set(side, numbers.iter().map(located));
        } else {
            self.set(side, numbers.iter().step_by(numbers.len().div_ceil(MOST_CORNERS)).map(located));
        }
        self.normal = face.normal;
    }

    /// One side of a triangle with a known unit `normal`, about which the corners are anticlockwise unless `reversed`.
    #[inline]
    pub fn triangle(&mut self, side: Side, [a, b, c]: [Vec3<S>; 3], normal: Vec3<S>, reversed: bool) {
        self.set(side, if reversed { [(a, 0), (c, 2), (b, 1)] } else { [(a, 0), (b, 1), (c, 2)] });
        (self.normal, self.disc) = (normal, None);
    }

    fn prism_face(&mut self, top: [Vec3<S>; 3], thickness: S, side: Side, direction: Vec3<S>) {
        let up = unit(triangle_normal(top[0], top[1], top[2])).unwrap_or(Vec3::ZERO);
        let bottom = top.map(|corner| corner - Vec3::Z * thickness);
        match up.dot(direction) < S::ZERO {
            true => self.triangle(side, bottom, -up, true),
            false => self.triangle(side, top, up, false),
        }
        if thickness == S::ZERO {
            return;
        }
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let outward = unit((top[to] - top[from]).cross(Vec3::Z)).unwrap_or(Vec3::ZERO);
            if outward.dot(direction) > self.normal.dot(direction) {
                let (start, end) = (from as u32, to as u32);
                self.set(side, [(top[to], end), (top[from], start), (bottom[from], start | 4), (bottom[to], end | 4)]);
                self.normal = outward;
            }
        }
    }
}

/// The normal of the face of a box that is nearest to `direction`, and its corners with their numbers.
#[inline(always)]
fn cuboid_face<S: Scalar>(half: Vec3<S>, direction: Vec3<S>) -> (Vec3<S>, [(Vec3<S>, u32); 4]) {
    // By axis, the positive side first. A set bit stands for a negative coordinate.
    const FACES: [[u32; 4]; 6] = [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]];
    let axis = largest_axis(direction.abs());
    let negative = direction.to_array()[axis] < S::ZERO;
    let mut normal = [S::ZERO; 3];
    normal[axis] = std::hint::select_unpredictable(negative, -S::ONE, S::ONE);
    let (x, y, z) = ([half.x, -half.x], [half.y, -half.y], [half.z, -half.z]);
    let corner = |number: u32| {
        let bits = number as usize;
        (Vec3::new(x[bits & 1], y[bits >> 1 & 1], z[bits >> 2 & 1]), number)
    };
    let [a, b, c, d] = FACES[2 * axis + usize::from(negative)];
    (normal.into(), [corner(a), corner(b), corner(c), corner(d)])
}

/// The number of the largest component; the first of equals.
#[inline(always)]
pub(crate) fn largest_axis<S: Scalar>(values: Vec3<S>) -> usize {
    std::hint::select_unpredictable(values.z > values.x.larger(values.y), 2, usize::from(values.y > values.x))
}
