//! The mesh that follows a deformable's vertices: a surface, or tubes around its strands.

use std::sync::Arc;

use kinetra_math::Vec3;
use kinetra_scene::{Deformable, Elements};

use crate::id::new_id;
use crate::mesh::{Creases, Form, area, narrowed, unit};
use crate::piece::{CHORDS, on_circle};
use crate::{Mesh, Point};

/// An edge is drawn sharp if the cosine between its triangles' normals is below this at rest. That is 60°.
const SMOOTH: f64 = 0.5;

/// Of a tube. Hair has so many segments that each gets half of these.
const SIDES: usize = 8;
const MANY_SEGMENTS: usize = 2000;

pub(super) enum Skin {
    /// For each vertex of the mesh, the deformable's.
    Surface(Vec<u32>),
    /// Each strand's vertices. Its tube has a ring at each of them, and then a tip at either end.
    Tubes { strands: Vec<Vec<u32>>, radius: f64, circle: Vec<Point> },
}

impl Skin {
    /// The mesh is yet to be [posed](Self::pose).
    pub fn new(source: &Deformable, triangles: &[[u32; 3]], segments: &[[u32; 2]]) -> (Self, Mesh) {
        let (skin, count, triangles) =
            if triangles.is_empty() { tubes(segments, source.radius) } else { surface(&source.vertices, triangles) };
        let form = if matches!(source.elements, Elements::Cloth(_)) { Form::Sheet } else { Form::Closed };
        let (positions, normals) = (vec![[0.0; 3]; count], vec![[0.0, 0.0, 1.0]; count]);
        (skin, Mesh { id: new_id(), form, positions, normals, triangles: Arc::from(triangles) })
    }

    /// A vertex that is not finite stays where it was.
    pub fn pose(&self, vertices: &[Point], mesh: &mut Mesh) {
        let mut slots = mesh.positions.iter_mut().zip(&mut mesh.normals);
        let mut place = |position: Point, normal: Point| {
            if let Some(slot) = slots.next().filter(|_| position.cast::<f32>().is_finite()) {
                (*slot.0, *slot.1) = (narrowed(position), unit(normal));
            }
        };
        match self {
            Self::Surface(sources) => {
                let position = |vertex: u32| vertices[sources[vertex as usize] as usize];
                let mut normals = vec![Vec3::ZERO; sources.len()];
                for triangle in &*mesh.triangles {
                    let area = area(triangle.map(position));
                    triangle.iter().for_each(|&vertex| normals[vertex as usize] += area);
                }
                (0..).zip(normals).for_each(|(vertex, normal)| place(position(vertex), normal));
            }
            Self::Tubes { strands, radius, circle } => {
                for strand in strands {
                    let last = strand.len() - 1;
                    let at = |index: usize| vertices[strand[index.min(last)] as usize];
                    let tangent = |index: usize| (at(index + 1) - at(index.saturating_sub(1))).normalized();
                    let tangent = |index| tangent(index).unwrap_or(Vec3::Z);
                    let mut across = ASKEW;
                    for index in 0..=last {
                        // Each ring is the last one turned as little as can be, so the tube is never wrung.
                        let along = tangent(index);
                        across = (across - along * along.dot(across)).normalized().unwrap_or(along.perpendiculars()[0]);
                        for out in circle.iter().map(|point| across * point.x + along.cross(across) * point.y) {
                            place(at(index) + out * *radius, out);
                        }
                    }
                    place(at(0) - tangent(0) * *radius, -tangent(0));
                    place(at(last) + tangent(last) * *radius, tangent(last));
                }
            }
        }
    }
}

/// A tube's first ring starts from this direction, and spins as the strand passes it. So it is along no axis or diagonal.
const ASKEW: Point = Vec3::new(0.31, 0.83, 0.46);

fn surface(rest: &[Point], triangles: &[[u32; 3]]) -> (Skin, usize, Vec<[u32; 3]>) {
    let (mut creases, mut sources) = (Creases::default(), Vec::new());
    let renumber = |triangle: &[u32; 3]| {
        let normal = area(triangle.map(|vertex| rest[vertex as usize])).normalized().unwrap_or(Vec3::Z);
        triangle.map(|source| {
            let vertex = creases.vertex([source; 3], normal, SMOOTH);
            sources.extend((vertex as usize == sources.len()).then_some(source));
            vertex
        })
    };
    let triangles = triangles.iter().map(renumber).collect();
    let count = sources.len();
    (Skin::Surface(sources), count, triangles)
}

fn tubes(segments: &[[u32; 2]], radius: f64) -> (Skin, usize, Vec<[u32; 3]>) {
    let sides = if segments.len() < MANY_SEGMENTS { SIDES } else { SIDES / 2 };
    let mut strands = Vec::<Vec<u32>>::new();
    for &[from, to] in segments {
        match strands.last_mut().filter(|strand| strand.last() == Some(&from)) {
            Some(strand) => strand.push(to),
            None => strands.push(vec![from, to]),
        }
    }
    let (mut count, mut triangles) = (0, Vec::new());
    for rings in strands.iter().map(Vec::len) {
        let tip = (count + rings * sides) as u32;
        for side in 0..sides {
            let at = |ring: usize, next: usize| (count + ring * sides + (side + next) % sides) as u32;
            for ring in 1..rings {
                triangles.push([at(ring - 1, 0), at(ring - 1, 1), at(ring, 1)]);
                triangles.push([at(ring - 1, 0), at(ring, 1), at(ring, 0)]);
            }
            triangles.extend([[tip, at(0, 1), at(0, 0)], [tip + 1, at(rings - 1, 0), at(rings - 1, 1)]]);
        }
        count += rings * sides + 2;
    }
    let circle = (0..sides).map(|side| on_circle(side * CHORDS / sides)).collect();
    (Skin::Tubes { strands, radius, circle }, count, triangles)
}
