//! Triangles with normals, and how they are made.

use std::sync::Arc;

use kinetra_math::{Real, Vec3};
use rustc_hash::FxHashMap;

use crate::id::new_id;
use crate::piece::{CHORDS, Piece, Round};
use crate::{Point, Pose};

/// Half the side of the square that stands for a plane (m).
const PLANE_REACH: f64 = 50.0;

/// Triangles are shaded as one surface if the cosine between their normals is above this. That is 37°.
const SMOOTH: f64 = 0.8;

/// Triangles to draw. There is at least one, every number is finite, and every normal is of unit length.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) id: u64,
    pub(crate) form: Form,
    pub(crate) positions: Vec<[f32; 3]>,
    pub(crate) normals: Vec<[f32; 3]>,
    pub(crate) triangles: Arc<[[u32; 3]]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    #[default]
    Closed,
    Sheet,
    Plane,
}

impl Mesh {
    /// No other mesh has it. A deformable's mesh keeps it, and its triangles, as its positions and normals change.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Where each vertex is (m).
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// The normal at each vertex. A sharp edge has a vertex for each of its sides.
    pub fn normals(&self) -> &[[f32; 3]] {
        &self.normals
    }

    /// Indices of vertices, anticlockwise from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    pub(crate) fn box_corners(&self) -> [Point; 8] {
        box_corners(bounds(&self.positions).map(|corner| Vec3::from(corner).cast()))
    }
}

/// The least and the greatest of each coordinate.
pub(crate) fn bounds<const N: usize>(points: &[[f32; N]]) -> [[f32; N]; 2] {
    let (mut min, mut max) = ([f32::MAX; N], [f32::MIN; N]);
    for (point, axis) in points.iter().flat_map(|point| (0..N).map(move |axis| (point, axis))) {
        (min[axis], max[axis]) = (min[axis].smaller(point[axis]), max[axis].larger(point[axis]));
    }
    [min, max]
}

pub(crate) fn box_corners(ends: [Point; 2]) -> [Point; 8] {
    std::array::from_fn(|corner| Vec3::new(ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z))
}

pub(crate) fn narrowed(point: Point) -> [f32; 3] {
    point.cast().to_array()
}

pub(crate) fn unit(direction: Point) -> [f32; 3] {
    narrowed(direction.normalized().unwrap_or(Vec3::Z))
}

/// Twice the area, along the normal.
pub(crate) fn area([a, b, c]: [Point; 3]) -> Point {
    (b - a).cross(c - a)
}

/// Gives each corner of a surface a vertex, which it shares with the corners at the same point that face its way.
#[derive(Default)]
pub(crate) struct Creases {
    /// By point: its latest vertex.
    latest: FxHashMap<[u32; 3], u32>,
    /// By vertex: the normal of its first triangle, and the point's vertex before it.
    vertices: Vec<(Point, Option<u32>)>,
}

impl Creases {
    /// Vertices are numbered as they are first given out. `smooth` is the least cosine within one vertex.
    pub fn vertex(&mut self, point: [u32; 3], normal: Point, smooth: f64) -> u32 {
        let latest = self.latest.get(&point).copied();
        let mut earlier = std::iter::successors(latest, |&vertex| self.vertices[vertex as usize].1);
        earlier.find(|&vertex| self.vertices[vertex as usize].0.dot(normal) > smooth).unwrap_or_else(|| {
            let vertex = self.vertices.len() as u32;
            self.vertices.push((normal, latest));
            self.latest.insert(point, vertex);
            vertex
        })
    }
}

#[derive(Default)]
pub(crate) struct MeshBuilder {
    form: Form,
    /// Positions, and normals of any length.
    vertices: Vec<(Point, Point)>,
    triangles: Vec<[u32; 3]>,
    /// Only for loose triangles, which never share a mesh with other pieces.
    creases: Creases,
}

impl MeshBuilder {
    pub fn add(&mut self, pose: Pose, piece: Piece) {
        match piece {
            Piece::Round(round) => self.add_round(pose, round),
            Piece::Face(corners) => self.add_face(pose, corners),
            Piece::Triangle(corners) => self.add_loose(corners.map(|corner| pose * corner)),
            Piece::Plane => {
                let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
                self.add_face(pose, &corners.map(|[x, y]| Vec3::new(x, y, 0.0) * PLANE_REACH));
                self.form = Form::Plane;
            }
        }
    }

    /// `None` if there is nothing to see, or it is beyond the range of `f32`.
    pub fn finish(self) -> Option<Arc<Mesh>> {
        let positions: Vec<_> = self.vertices.iter().map(|vertex| narrowed(vertex.0)).collect();
        let is_sound = !self.triangles.is_empty() && positions.as_flattened().iter().all(|it| it.is_finite());
        let normals = self.vertices.iter().map(|vertex| unit(vertex.1)).collect();
        let triangles = self.triangles.into();
        is_sound.then(|| Arc::new(Mesh { id: new_id(), form: self.form, positions, normals, triangles }))
    }

    fn add_round(&mut self, pose: Pose, round: Round) {
        let (rings, first) = (round.rings(), self.vertices.len());
        for ring in &rings {
            self.vertices.extend((0..CHORDS).map(|it| (pose * ring.point(it), pose.rotation * ring.normal(it))));
        }
        for (upper, chord) in (1..rings.len()).flat_map(|ring| (0..CHORDS).map(move |chord| (ring, chord))) {
            let at = |ring: usize, next: usize| (first + ring * CHORDS + (chord + next) % CHORDS) as u32;
            self.add_triangle([at(upper - 1, 0), at(upper - 1, 1), at(upper, 1)]);
            self.add_triangle([at(upper - 1, 0), at(upper, 1), at(upper, 0)]);
        }
    }

    fn add_face(&mut self, pose: Pose, corners: &[Point]) {
        let first = self.vertices.len() as u32;
        let fan = corners.windows(2).skip(1).map(|edge| area([corners[0], edge[0], edge[1]]));
        let normal = pose.rotation * fan.fold(Vec3::ZERO, |sum, area| sum + area);
        self.vertices.extend(corners.iter().map(|&corner| (pose * corner, normal)));
        (2..corners.len() as u32).for_each(|corner| self.add_triangle([first, first + corner - 1, first + corner]));
    }

    /// Leaves it out if two of its corners are one.
    fn add_triangle(&mut self, triangle: [u32; 3]) {
        let [a, b, c] = triangle.map(|vertex| self.vertices[vertex as usize].0);
        if a != b && b != c && c != a {
            self.triangles.push(triangle);
        }
    }

    fn add_loose(&mut self, corners: [Point; 3]) {
        let area = area(corners);
        let Some(normal) = area.normalized() else { return };
        let triangle = corners.map(|corner| {
            let vertex = self.creases.vertex(narrowed(corner).map(|it| (it + 0.0).to_bits()), normal, SMOOTH);
            match self.vertices.get_mut(vertex as usize) {
                Some(shared) => shared.1 += area,
                None => self.vertices.push((corner, area)),
            }
            vertex
        });
        self.triangles.push(triangle);
        self.form = Form::Sheet;
    }
}
