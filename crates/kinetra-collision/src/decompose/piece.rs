//! A convex hull, and how badly it fits the solid.

use kinetra_math::{Pose, Vec3};

use super::solid::{Solid, area_vector};
use crate::shape::Kind;
use crate::{Aabb, Shape, ShapeError};

/// About how many points of a hull's surface are compared with the solid.
const SAMPLES: f64 = 192.0;
/// Half the thickness given to a flat piece, as a share of the mesh's size.
const SHEET: f64 = 5e-4;

#[derive(Clone)]
pub(super) struct Piece {
    hull: Shape<f64>,
    /// Points of the mesh's surface that the hull holds.
    pub probes: Vec<Vec3<f64>>,
    /// The farthest that the hull's surface is outside the solid, or that a probe is inside the hull (m).
    pub concavity: f64,
}

impl Piece {
    pub fn new(solid: &Solid, points: &[Vec3<f64>], probes: Vec<Vec3<f64>>) -> Result<Self, ShapeError> {
        let mut piece = Self { hull: hull_of(solid, points)?, probes, concavity: 0.0 };
        let Kind::Hull(hull) = &piece.hull.0 else { return Err(ShapeError::WrongKind) };
        let depth = |&probe: &Vec3<f64>| {
            hull.faces.iter().map(|face| face.offset - face.normal.dot(probe)).fold(f64::MAX, f64::min)
        };
        let deepest = piece.probes.iter().map(depth).fold(0.0, f64::max);

        let fan = |(_, corners): (_, &[u32])| {
            let at = |index: usize| hull.vertices[corners[index] as usize];
            (2..corners.len()).map(|index| [at(0), at(index - 1), at(index)]).collect::<Vec<_>>()
        };
        let triangles: Vec<_> = hull.faces().flat_map(fan).collect();
        let mut samples: Vec<_> =
            spread_over(&triangles).into_iter().map(|point| (solid.distance(point), point)).collect();
        samples.sort_by(|a, b| b.0.total_cmp(&a.0));
        let farthest = samples.iter().take_while(|sample| sample.0 > deepest).find(|sample| !solid.contains(sample.1));
        piece.concavity = farthest.map_or(deepest, |sample| sample.0);
        Ok(piece)
    }

    pub fn vertices(&self) -> &[Vec3<f64>] {
        if let Kind::Hull(hull) = &self.hull.0 { &hull.vertices } else { &[] }
    }

    pub fn bounds(&self) -> Aabb<f64> {
        self.hull.aabb(Pose::IDENTITY)
    }

    pub fn volume(&self) -> f64 {
        self.hull.mass_properties(1.0).mass
    }
}

/// The hull of the points, thickened if it would be flat or nearly so.
pub(super) fn hull_of(solid: &Solid, points: &[Vec3<f64>]) -> Result<Shape<f64>, ShapeError> {
    let mut points = points.to_vec();
    points.sort_unstable_by_key(|point| point.to_array().map(f64::to_bits));
    points.dedup();
    let hull = Shape::convex_hull(&points);
    if hull.as_ref().is_ok_and(|hull| crate::shape::inner_ball(hull).1 > 4.0 * solid.resolution) {
        return hull;
    }
    let offsets = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * (SHEET * solid.size));
    let around = |&point: &Vec3<f64>| offsets.into_iter().flat_map(move |offset| [point - offset, point + offset]);
    Shape::convex_hull(&points.iter().flat_map(around).collect::<Vec<_>>())
}

/// At most `count` of the items, evenly chosen.
pub(super) fn thinned<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let count = count.min(items.len());
    (0..count as u64).map(move |index| &items[(index * items.len() as u64 / count as u64) as usize])
}

/// Points spread evenly by area, placed in each triangle by the additive sequence of the plastic number.
fn spread_over(triangles: &[[Vec3<f64>; 3]]) -> Vec<Vec3<f64>> {
    let total: f64 = triangles.iter().map(|corners| area_vector(corners).length()).sum();
    let (mut points, mut due) = (Vec::new(), 0.0);
    for corners @ &[a, b, c] in triangles {
        due += SAMPLES * area_vector(corners).length() / total;
        while (points.len() as f64) < due {
            let [u, v] = [0.754_877_666, 0.569_840_291].map(|step| (0.5 + step * points.len() as f64).fract());
            let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
            points.push(a + (b - a) * u + (c - a) * v);
        }
    }
    points
}
