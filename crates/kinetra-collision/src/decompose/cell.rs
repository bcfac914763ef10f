//! A convex region with the part of the surface that is in it, and where best to cut it.

use kinetra_math::Vec3;

use super::piece::{Piece, hull_of, thinned};
use super::solid::{Solid, area_vector};
use crate::{Shape, ShapeView};

/// The directions across which evenly spaced cuts are tried, and how many slices they make.
const SLICINGS: [([f64; 3], usize); 9] = [
    ([1.0, 0.0, 0.0], 6),
    ([0.0, 1.0, 0.0], 6),
    ([0.0, 0.0, 1.0], 6),
    ([1.0, 1.0, 0.0], 2),
    ([1.0, -1.0, 0.0], 2),
    ([0.0, 1.0, 1.0], 2),
    ([0.0, 1.0, -1.0], 2),
    ([1.0, 0.0, 1.0], 2),
    ([1.0, 0.0, -1.0], 2),
];
/// Cuts are also tried along this many of the largest flat faces.
const FACE_CUTS: usize = 6;
/// Cuts are compared on about this many polygons.
const MOST_COMPARED: usize = 384;
/// How many points of the surface a piece keeps, to measure how deep in its hull they are.
const MOST_PROBES: usize = 128;
/// What a cut is worth for halving a piece's longest side, as a share of its hull's volume. No single cut makes
/// the hull of a ring smaller, and this takes the one after which the next will.
const BALANCE: f64 = 0.1;

type Polygon = Vec<Vec3<f64>>;

/// The points where `normal · x = offset`.
#[derive(Clone, Copy)]
struct Cut {
    normal: Vec3<f64>,
    offset: f64,
}

impl Cut {
    fn height(self, point: Vec3<f64>) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

pub(super) struct Cell {
    corners: Vec<Vec3<f64>>,
    polygons: Vec<Polygon>,
}

impl Cell {
    pub fn whole(solid: &Solid) -> Self {
        let bounds = solid.bounds.expanded(0.01 * solid.size);
        let corner = |index: usize| Vec3::from([0, 1, 2].map(|axis| [bounds.min, bounds.max][index >> axis & 1][axis]));
        Self { corners: (0..8).map(corner).collect(), polygons: solid.triangles().map(Vec::from).collect() }
    }

    /// Points with the same hull as the solid within the region: the surface's, and the corners that are inside.
    pub fn points(&self, solid: &Solid) -> Vec<Vec3<f64>> {
        let center = middle(&self.corners);
        // A corner may lie on the surface, so the question is put to a point just within the region.
        let is_inside = |&&corner: &&Vec3<f64>| {
            solid.contains(corner + (center - corner).normalized().unwrap_or(Vec3::ZERO) * (16.0 * solid.resolution))
        };
        self.polygons.iter().flatten().chain(self.corners.iter().filter(is_inside)).copied().collect()
    }

    pub fn probes(&self) -> Vec<Vec3<f64>> {
        thinned(&self.polygons, MOST_PROBES).map(|polygon| middle(polygon)).collect()
    }

    /// The halves, neither empty, whose hulls are smallest. `piece` is this cell's.
    pub fn best_halves(&self, solid: &Solid, piece: &Piece) -> Option<[Self; 2]> {
        let span = |normal: Vec3<f64>| {
            let heights = piece.vertices().iter().map(|vertex| vertex.dot(normal));
            heights.fold((f64::MAX, f64::MIN), |(low, high), height| (low.min(height), high.max(height)))
        };
        // How much of the piece is on the thinner side.
        let room = |cut: Cut| {
            let (low, high) = span(cut.normal);
            (cut.offset - low).min(high - cut.offset)
        };
        let is_useful = |cut: &Cut| room(*cut) > 16.0 * solid.resolution;
        let even = SLICINGS.into_iter().flat_map(|(direction, slices)| {
            let normal = Vec3::from(direction).normalized().unwrap_or(Vec3::Z);
            let (low, high) = span(normal);
            (1..slices).map(move |slice| Cut { normal, offset: low + (high - low) * slice as f64 / slices as f64 })
        });
        let sample = self.sample();
        let cuts = sample.flat_faces(solid).into_iter().filter(is_useful).take(FACE_CUTS).chain(even.filter(is_useful));

        let volume =
            |half: &Self| hull_of(solid, &half.points(solid)).map_or(0.0, |hull| hull.mass_properties(1.0).mass);
        let reward = BALANCE * piece.volume() / piece.bounds().half_extents().max_component();
        let cost = |cut: Cut| sample.halves(solid, cut).iter().map(volume).sum::<f64>() - reward * room(cut);
        let mut ranked: Vec<_> = cuts.map(|cut| (cost(cut), cut)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut halves = ranked.into_iter().map(|(_, cut)| self.halves(solid, cut));
        halves.find(|halves| halves.iter().all(|half| !half.polygons.is_empty()))
    }

    /// The same region with the largest polygons and an even choice of the rest.
    fn sample(&self) -> Self {
        let mut by_area: Vec<_> =
            self.polygons.iter().map(|polygon| (area_vector(polygon).length(), polygon)).collect();
        by_area.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (largest, rest) = by_area.split_at(by_area.len().min(MOST_COMPARED / 4));
        let polygons = largest.iter().chain(thinned(rest, MOST_COMPARED - largest.len()));
        Self { corners: self.corners.clone(), polygons: polygons.map(|&(_, polygon)| polygon.clone()).collect() }
    }

    /// The planes that the polygons lie in, the one with the most area first.
    fn flat_faces(&self, solid: &Solid) -> Vec<Cut> {
        let mut faces: Vec<(f64, Cut)> = Vec::new();
        for polygon in &self.polygons {
            let area = area_vector(polygon);
            let holds = |cut: Cut| polygon.iter().all(|&point| cut.height(point).abs() <= solid.resolution);
            if let Some(face) = faces.iter_mut().find(|face| holds(face.1)) {
                face.0 += area.length();
            } else if let Some(normal) = area.normalized() {
                faces.push((area.length(), Cut { normal, offset: normal.dot(polygon[0]) }));
            }
        }
        faces.sort_by(|a, b| b.0.total_cmp(&a.0));
        faces.into_iter().map(|face| face.1).collect()
    }

    fn halves(&self, solid: &Solid, cut: Cut) -> [Self; 2] {
        let [mut low, mut high] = [-1.0, 1.0].map(|sign| Self {
            corners: clipped_region(&self.corners, |point| sign * cut.height(point)),
            polygons: Vec::new(),
        });
        let margin = 2.0 * solid.resolution;
        for polygon in &self.polygons {
            let reaches = |sign: f64| polygon.iter().any(|&point| sign * cut.height(point) > margin);
            match (reaches(-1.0), reaches(1.0)) {
                (true, true) => {
                    low.polygons.push(clipped(polygon, |point| -cut.height(point)));
                    high.polygons.push(clipped(polygon, |point| cut.height(point)));
                }
                (true, false) => low.polygons.push(polygon.clone()),
                (false, true) => high.polygons.push(polygon.clone()),
                // A face in the cut belongs to the side that is solid.
                (false, false) => {
                    let is_solid_above = solid.contains(middle(polygon) + cut.normal * (2.0 * margin));
                    if is_solid_above { &mut high } else { &mut low }.polygons.push(polygon.clone());
                }
            }
        }
        [low, high]
    }
}

fn middle(points: &[Vec3<f64>]) -> Vec3<f64> {
    points.iter().fold(Vec3::ZERO, |sum, &point| sum + point) / points.len() as f64
}

/// Where a linear `height` is zero between two points, if its sign differs at them. Their order does not matter.
fn crossing(from: Vec3<f64>, to: Vec3<f64>, height: &impl Fn(Vec3<f64>) -> f64) -> Option<Vec3<f64>> {
    let (above, below) = if height(from) > 0.0 { (from, to) } else { (to, from) };
    let (rise, fall) = (height(above), height(below));
    (rise > 0.0 && fall < 0.0).then(|| above + (below - above) * (rise / (rise - fall)))
}

/// The part of a convex polygon where a linear `height` is not negative.
fn clipped(polygon: &[Vec3<f64>], height: impl Fn(Vec3<f64>) -> f64) -> Polygon {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges
        .flat_map(|(&from, &to)| [(height(from) >= 0.0).then_some(from), crossing(from, to, &height)])
        .flatten()
        .collect()
}

/// The same for the corners of a convex region.
fn clipped_region(corners: &[Vec3<f64>], height: impl Fn(Vec3<f64>) -> f64) -> Vec<Vec3<f64>> {
    let mut kept: Vec<_> = corners.iter().copied().filter(|&corner| height(corner) >= 0.0).collect();
    for (index, &from) in corners.iter().enumerate() {
        kept.extend(corners[..index].iter().filter_map(|&to| crossing(from, to, &height)));
    }
    // A region too thin to have a hull has no corner that its surface lacks.
    match Shape::convex_hull(&kept).as_ref().map(Shape::view) {
        Ok(ShapeView::ConvexHull(hull)) => hull.vertices().to_vec(),
        _ => Vec::new(),
    }
}
