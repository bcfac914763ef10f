//! The depth of two overlapping cores, by the expanding polytope algorithm.
//!
//! Van den Bergen, *Proximity Queries and Penetration Depth Computation on 3D Game Objects* (2001). Faces have
//! signed distances here, so the first tetrahedron need not hold the origin.

use kinetra_math::{Scalar, Vec3};

use super::convex::{Pair, Vertex};
use super::gjk::{self, Closest, Seed};
use super::simplex::{Simplex, triangle_normal, witness_in_triangle};
use crate::numeric::{conditioned, rounding, unit};

const MOST_VERTICES: usize = 200;
/// The error in depth, as a share of the pair's size, at which curved shapes stop in any number type.
const FINEST: f64 = 1e-10;
const NONE: u16 = u16::MAX;

/// A triangle that is anticlockwise from outside.
#[derive(Clone, Copy, Debug)]
struct Face<S> {
    outward: Vec3<S>,
    /// From the origin; `S::MAX` once the face is removed.
    distance: S,
    corners: [u16; 3],
    /// The face beyond the edge from each corner to the next.
    neighbors: [u16; 3],
}

/// A polytope that grows inside the Minkowski difference.
#[derive(Debug, Default)]
pub(crate) struct Polytope<S> {
    vertices: Vec<Vertex<S>>,
    faces: Vec<Face<S>>,
    removed: Vec<u16>,
    /// For a vertex on the horizon, the new face whose base starts there.
    face_from: Vec<u16>,
}

impl<S: Scalar> Polytope<S> {
    /// The shortest way out, from the simplex at which GJK found an overlap. Moving by it always parts the cores.
    pub fn deepest(&mut self, pair: &Pair<'_, S>, simplex: &Simplex<S>, seed: &mut Seed<S>) -> Closest<S> {
        let noise = rounding(pair.scale());
        let (mut normal, mut gap) = (Vec3::Z, -S::MAX);
        if let Err(touching) = self.start(pair, simplex, noise) {
            let closest = gjk::settled(pair, touching);
            *seed = Seed::along(closest.normal);
            return closest;
        }
        let tolerance = noise.larger(pair.scale() * S::from_f64(FINEST));
        loop {
            let nearer = |best: (usize, S), (index, face): (usize, &Face<S>)| {
                std::hint::select_unpredictable(face.distance < best.1, (index, face.distance), best)
            };
            let nearest = self.faces.iter().enumerate().fold((0, S::MAX), nearer).0;
            let face = self.faces[nearest];
            let new = pair.lowest(-face.outward);
            let reach = new.point.dot(face.outward);
            if reach - face.distance <= tolerance
                && let Some(closest) = self.witnessed(pair, &face, -reach, noise, seed)
            {
                return closest;
            }
            if -reach > gap {
                (normal, gap) = (-face.outward, -reach);
            }
            let is_done = -gap - face.distance <= tolerance;
            if is_done || self.vertices.len() == MOST_VERTICES || self.grow(nearest as u16, new, noise).is_none() {
                let closest = if is_done { gjk::along(pair, normal) } else { gjk::settled(pair, normal) };
                *seed = Seed::along(closest.normal);
                return closest;
            }
        }
    }

    /// The answer at a face of the difference, unless the origin lies over another triangle of that face.
    fn witnessed(
        &self,
        pair: &Pair<'_, S>,
        face: &Face<S>,
        gap: S,
        noise: S,
        seed: &mut Seed<S>,
    ) -> Option<Closest<S>> {
        let vertices = face.corners.map(|corner| self.vertices[usize::from(corner)]);
        let [a, b, c] = &vertices;
        let is_inside = |from: &Vertex<S>, to: &Vertex<S>| {
            let side = conditioned(to.point - from.point).cross(face.outward);
            side.dot(from.point) >= -noise * side.abs().max_component()
        };
        (is_inside(a, b) && is_inside(b, c) && is_inside(c, a)).then(|| {
            *seed = Seed::of(-face.outward, &vertices, 3);
            Closest::of_cores(pair, -face.outward, gap, witness_in_triangle([a, b, c], face.outward))
        })
    }

    /// Grows the simplex to a tetrahedron, or fails with a normal along which the cores only touch.
    fn start(&mut self, pair: &Pair<'_, S>, simplex: &Simplex<S>, noise: S) -> Result<(), Vec3<S>> {
        self.vertices.clear();
        self.vertices.extend_from_slice(&simplex.vertices[..simplex.count]);
        let mut normal = simplex.normal;
        loop {
            let new = pair.lowest(normal);
            if new.point.dot(normal) >= -noise * S::TWO {
                return Err(normal);
            }
            self.vertices.push(new);
            normal = match &self.vertices[..] {
                [a, b] => unit(b.point - a.point).ok_or(normal)?.perpendiculars()[0],
                [a, b, c] => unit(triangle_normal(a.point, b.point, c.point)).ok_or(normal)?,
                _ => break,
            };
            if normal.dot(new.point) < S::ZERO {
                normal = -normal;
            }
        }
        let [a, b, c] = [0, 1, 2].map(|index| self.vertices[index].point);
        if triangle_normal(a, b, c).dot(normal) < S::ZERO {
            self.vertices.swap(0, 1);
        }
        self.faces.clear();
        let faces = [([0, 1, 2], [1, 2, 3]), ([1, 0, 3], [0, 3, 2]), ([2, 1, 3], [0, 1, 3]), ([0, 2, 3], [0, 2, 1])];
        faces.into_iter().try_for_each(|(corners, neighbors)| self.add_face(corners, neighbors)).ok_or(normal)
    }

    #[inline]
    fn add_face(&mut self, corners: [u16; 3], neighbors: [u16; 3]) -> Option<()> {
        let at = |corner: usize| self.vertices[usize::from(corners[corner])].point;
        let outward = unit(triangle_normal(at(0), at(1), at(2)))?;
        self.faces.push(Face { outward, distance: outward.dot(at(2)), corners, neighbors });
        Some(())
    }

    /// Replaces the faces that `new` sees by a cone from it. It fails where rounding would tear the surface.
    fn grow(&mut self, seen: u16, new: Vertex<S>, noise: S) -> Option<()> {
        let (apex, first_new) = (self.vertices.len() as u16, self.faces.len());
        self.vertices.push(new);
        self.face_from.clear();
        self.face_from.resize(self.vertices.len(), NONE);
        self.removed.clear();
        self.removed.push(seen);
        self.faces[usize::from(seen)].distance = S::MAX;
        // A face in the vertex's own plane goes too: it could leave a triangle without area.
        let level = -noise * S::from_f64(0.25);
        let mut visited = 0;
        while let Some(&index) = self.removed.get(visited) {
            visited += 1;
            for beyond in self.faces[usize::from(index)].neighbors {
                let face = &mut self.faces[usize::from(beyond)];
                if face.distance < S::MAX && face.outward.dot(new.point) - face.distance > level {
                    face.distance = S::MAX;
                    self.removed.push(beyond);
                }
            }
        }
        for index in 0..self.removed.len() {
            let Face { corners, neighbors, .. } = self.faces[usize::from(self.removed[index])];
            for (edge, beyond) in neighbors.into_iter().enumerate() {
                let (from, to, number) = (corners[edge], corners[(edge + 1) % 3], self.faces.len() as u16);
                let kept = &mut self.faces[usize::from(beyond)];
                if kept.distance == S::MAX {
                    continue;
                }
                kept.neighbors[kept.corners.iter().position(|&corner| corner == to)?] = number;
                if std::mem::replace(&mut self.face_from[usize::from(from)], number) != NONE {
                    return None;
                }
                self.add_face([from, to, apex], [beyond, NONE, NONE])?;
            }
        }
        for index in first_new..self.faces.len() {
            let next = self.face_from[usize::from(self.faces[index].corners[1])];
            self.faces[index].neighbors[1] = next;
            self.faces.get_mut(usize::from(next))?.neighbors[2] = index as u16;
        }
        (self.faces.len() > first_new).then_some(())
    }
}
