//! Labelle and Shewchuk, *Isosurface Stuffing: Fast Tetrahedral Meshes with Good Dihedral Angles* (2007).
//!
//! Nodes of the lattice that are near the surface move onto it. The surface then cuts no edge near an end, so the inner
//! parts of the lattice's tetrahedra split into ones that are not flat.

use std::collections::HashMap;

use kinetra_math::Vec3;

use super::Region;
use super::lattice::{Lattice, Node};
use crate::deformable::prepare::{area_vector, signed_volume};

/// A node moves to a cut within this share of a long edge, or of a short one. With the paper's values, no dihedral angle
/// on a lattice of cubes is below 10.7° or above 164.8°.
const REACH: (f64, f64) = (0.24999, 0.41189);
/// A tetrahedron with every corner on the surface is not bound by that, and is kept only if it is at least this round.
const LEAST_ROUNDNESS: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Inside,
    On,
    Outside,
}

/// A vertex of the mesh: the cut between a node inside and one outside, or one node twice.
type Point = [Node; 2];

struct Stuffing<'a> {
    lattice: &'a Lattice,
    region: &'a dyn Region,
    sides: Vec<Side>,
    /// Of the cuts, and of the nodes that have moved.
    positions: HashMap<Point, Vec3<f64>>,
}

/// The vertices and the tetrahedra.
pub fn stuff(lattice: &Lattice, region: &dyn Region) -> (Vec<Vec3<f64>>, Vec<[u32; 4]>) {
    let side = |node| if region.contains(lattice.position(node)) { Side::Inside } else { Side::Outside };
    let mut stuffing =
        Stuffing { lattice, region, sides: lattice.nodes().map(side).collect(), positions: HashMap::new() };
    lattice.nodes().for_each(|node| stuffing.warp(node));

    let (mut vertices, mut indices, mut tetrahedra) = (Vec::new(), HashMap::new(), Vec::new());
    for part in lattice.tetrahedra().flat_map(|nodes| stuffing.inner_parts(nodes)) {
        tetrahedra.push(part.map(|point| {
            *indices.entry(point).or_insert_with(|| {
                vertices.push(stuffing.position(point));
                vertices.len() as u32 - 1
            })
        }));
    }
    (vertices, tetrahedra)
}

impl Stuffing<'_> {
    fn side(&self, node: Node) -> Side {
        self.sides[self.lattice.index(node)]
    }

    fn position(&self, point: Point) -> Vec3<f64> {
        self.positions.get(&point).copied().unwrap_or_else(|| self.lattice.position(point[0]))
    }

    fn cut(&self, a: Node, b: Node) -> Option<Point> {
        match (self.side(a), self.side(b)) {
            (Side::Inside, Side::Outside) => Some([a, b]),
            (Side::Outside, Side::Inside) => Some([b, a]),
            _ => None,
        }
    }

    /// Finds the cuts at a node, and moves it to the nearest of those within reach.
    fn warp(&mut self, node: Node) {
        let (lattice, region) = (self.lattice, self.region);
        let (here, mut nearest) = (lattice.position(node), None);
        for (other, is_long) in lattice.neighbours(node) {
            let Some(cut) = self.cut(node, other) else { continue };
            let [inside, outside] = cut.map(|end| lattice.position(end));
            let at = *self
                .positions
                .entry(cut)
                .or_insert_with(|| outside + (inside - outside) * region.entry(outside, inside));
            let (gap, reach) = ((at - here).length(), if is_long { REACH.0 } else { REACH.1 });
            if gap < reach * (inside - outside).length() && nearest.is_none_or(|(least, _)| gap < least) {
                nearest = Some((gap, at));
            }
        }
        if let Some((_, at)) = nearest {
            self.sides[lattice.index(node)] = Side::On;
            self.positions.insert([node; 2], at);
        }
    }

    /// What is inside of one of the lattice's tetrahedra, as a cone from a point on the surface to the faces away from it.
    fn inner_parts(&self, nodes @ [a, b, c, d]: [Node; 4]) -> Vec<[Point; 4]> {
        let (sides, whole) = (nodes.map(|node| self.side(node)), nodes.map(|node| [node; 2]));
        if sides == [Side::On; 4] {
            let corners = whole.map(|point| self.position(point));
            let middle = (corners[0] + corners[1] + corners[2] + corners[3]) / 4.0;
            let is_kept = roundness(corners) >= LEAST_ROUNDNESS && self.region.contains(middle);
            return Vec::from_iter(is_kept.then_some(whole));
        }
        if !sides.contains(&Side::Inside) {
            return Vec::new();
        }
        if !sides.contains(&Side::Outside) {
            return vec![whole];
        }
        // Each faces inward.
        let faces = [[a, b, c], [a, d, b], [b, d, c], [a, c, d]].map(|face| self.inner_triangles(face));
        let cone = |apex: Point| {
            let uses = |face: &[[Point; 3]]| face.iter().filter(|triangle| triangle.contains(&apex)).count();
            let is_fan = faces.iter().all(|face| [0, face.len()].contains(&uses(face)));
            let bases = faces.iter().filter(|face| uses(face) == 0).flatten();
            is_fan.then(|| bases.map(|&[a, b, c]| [a, b, c, apex]).collect::<Vec<_>>())
        };
        let worst = |parts: &[[Point; 4]]| {
            parts.iter().map(|part| roundness(part.map(|point| self.position(point)))).fold(f64::MAX, f64::min)
        };
        let cuts = faces.iter().flatten().flatten().copied().filter(|[inside, outside]| inside != outside);
        cuts.filter_map(cone).max_by(|a, b| worst(a).total_cmp(&worst(b))).unwrap_or_default()
    }

    /// What is inside of a face. It depends on the face alone, so the tetrahedra on its two sides agree.
    fn inner_triangles(&self, mut face: [Node; 3]) -> Vec<[Point; 3]> {
        let Some(outer) = face.iter().position(|&node| self.side(node) == Side::Outside) else {
            return vec![face.map(|node| [node; 2])];
        };
        face.rotate_left(outer);
        let [outer, a, b] = face;
        let kept = |node| (self.side(node) != Side::Outside).then_some([node; 2]);
        let outline = [self.cut(outer, a), kept(a), self.cut(a, b), kept(b), self.cut(b, outer)];
        match outline.into_iter().flatten().collect::<Vec<_>>()[..] {
            [p, q, r] => vec![[p, q, r]],
            [cut_a, at_a, at_b, cut_b] => {
                // The diagonal starts at the cut on the long edge. If that edge is whole, the paper's parity rule decides.
                let is_corner = |node: Node| node[0].is_multiple_of(2);
                let from_cut_a = match is_corner(a) == is_corner(b) {
                    true => (0..3).filter(|&axis| a[axis] > outer[axis]).count().is_multiple_of(2) == is_corner(a),
                    false => is_corner(a) == is_corner(outer),
                };
                match from_cut_a {
                    true => vec![[cut_a, at_a, at_b], [cut_a, at_b, cut_b]],
                    false => vec![[cut_a, at_a, cut_b], [at_a, at_b, cut_b]],
                }
            }
            _ => Vec::new(),
        }
    }
}

/// The least sine of a dihedral angle; negative if the tetrahedron is inverted.
fn roundness(corners @ [a, b, c, d]: [Vec3<f64>; 4]) -> f64 {
    let sine = |[a, b, c, d]: [Vec3<f64>; 4]| {
        1.5 * signed_volume(corners) * (b - a).length()
            / (area_vector([a, b, c]).length() * area_vector([a, b, d]).length())
    };
    let by_edge = [[a, b, c, d], [a, c, b, d], [a, d, b, c], [b, c, a, d], [b, d, a, c], [c, d, a, b]];
    by_edge.map(sine).into_iter().fold(f64::MAX, f64::min)
}
