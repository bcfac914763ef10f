//! The solid that a mesh stands for, even if it is not closed.

use kinetra_math::{Mat3, Pose, Quat, Vec3};

use super::holes;
use crate::query::{Interior, closest_point, ray_cast_all};
use crate::shape::Kind;
use crate::{Aabb, Shape, ShapeError};

/// How many rays vote on whether a point is inside a mesh that is not closed.
const RAYS: usize = 16;
/// How many triangles propose their normals as axes.
const PROPOSALS: usize = 24;

/// A mesh, centred and turned so that its flat faces lie square to the axes.
pub(super) struct Solid {
    mesh: Shape<f64>,
    /// The triangles with an area, by their part numbers.
    triangles: Vec<Option<[Vec3<f64>; 3]>>,
    closed: bool,
    directions: Vec<Vec3<f64>>,
    pub mesh_from_solid: Pose<f64>,
    pub bounds: Aabb<f64>,
    /// The diagonal of the mesh's bounds (m).
    pub size: f64,
    /// Lengths below this are the rounding of a file in single precision (m).
    pub resolution: f64,
}

impl Solid {
    pub fn new(vertices: &[Vec3<f64>], indices: &[[u32; 3]]) -> Result<Self, ShapeError> {
        let mut mesh = Shape::triangle_mesh(vertices, indices)?;
        let closed = mesh.mass_properties(1.0).mass != 0.0;
        let mut triangles = with_area(&mesh);
        if !closed {
            let mut capped: Vec<_> = triangles.iter().flatten().copied().collect();
            capped.extend(holes::caps(&capped));
            let indices: Vec<_> = (0..capped.len() as u32).map(|part| [3 * part, 3 * part + 1, 3 * part + 2]).collect();
            mesh = Shape::triangle_mesh(capped.as_flattened(), &indices)?;
            triangles = with_area(&mesh);
        }
        let given_bounds = mesh.aabb(Pose::IDENTITY);
        let mesh_from_solid = Pose::new(given_bounds.center(), axes(&triangles));
        let local = |vertex| mesh_from_solid.inverse_point(vertex);
        triangles.iter_mut().flatten().for_each(|corners| *corners = corners.map(local));
        let size = (given_bounds.max - given_bounds.min).length();
        // A Fibonacci spiral, which favours no axis.
        let direction = |index: usize| {
            let z = (2 * index + 1) as f64 / RAYS as f64 - 1.0;
            Quat::from_axis_angle(Vec3::Z, 2.399_963 * index as f64 + 0.37) * Vec3::new((1.0 - z * z).sqrt(), 0.0, z)
        };
        Ok(Self {
            closed,
            directions: (0..RAYS).map(|index| direction(index * 7 % RAYS)).collect(),
            bounds: Aabb::of_points(triangles.iter().flatten().flatten().copied()),
            resolution: 1e-6 * (size + mesh.outer_radius().min(100.0 * size)),
            mesh,
            triangles,
            mesh_from_solid,
            size,
        })
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3<f64>; 3]> {
        self.triangles.iter().flatten().copied()
    }

    /// From the surface (m).
    pub fn distance(&self, point: Vec3<f64>) -> f64 {
        closest_point(&self.mesh, self.mesh_from_solid * point, f64::MAX).map_or(0.0, |closest| closest.distance)
    }

    /// By a vote among rays. A closed mesh counts windings, so that its shells may overlap. Any other counts
    /// crossings, so that its triangles may face either way.
    pub fn contains(&self, point: Vec3<f64>) -> bool {
        let (rays, needed) = if self.closed { (3, 2) } else { (RAYS, RAYS * 3 / 4) };
        let (origin, mut votes) = (self.mesh_from_solid * point, [0, 0]);
        for &direction in &self.directions[..rays] {
            let mut winding = 0_i32;
            let turned = self.mesh_from_solid.rotation * direction;
            ray_cast_all(&self.mesh, origin, turned, f64::MAX, Interior::Solid, |hit, limit| {
                let outward = self.triangles[hit.part as usize].is_some_and(|at| area_vector(&at).dot(direction) > 0.0);
                winding += if outward { 1 } else { -1 };
                limit
            });
            votes[usize::from(if self.closed { winding != 0 } else { winding % 2 != 0 })] += 1;
            if votes[1] >= needed || votes[0] > rays - needed {
                break;
            }
        }
        votes[1] >= needed
    }
}

/// The corners of each triangle, unless it has no area.
fn with_area(shape: &Shape<f64>) -> Vec<Option<[Vec3<f64>; 3]>> {
    let Kind::Mesh(mesh) = &shape.0 else { return Vec::new() };
    (0..).zip(&mesh.normals).map(|(part, &normal)| (normal != Vec3::ZERO).then(|| mesh.corners(part))).collect()
}

/// The normal of a flat polygon, as long as twice its area.
pub(super) fn area_vector(corners: &[Vec3<f64>]) -> Vec3<f64> {
    corners.windows(2).fold(Vec3::ZERO, |sum, edge| sum + (edge[0] - corners[0]).cross(edge[1] - corners[0]))
}

/// The mesh's own axes, unless others have far more of its area square to them.
fn axes(triangles: &[Option<[Vec3<f64>; 3]>]) -> Quat<f64> {
    let mut areas: Vec<_> = triangles.iter().flatten().map(|corners| area_vector(corners)).collect();
    areas.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    let facing = |axis: Vec3<f64>| -> f64 {
        areas
            .iter()
            .map(|area| (area.dot(axis).abs(), area.length()))
            .filter(|(along, all)| *along > 0.9999 * all)
            .map(|(along, _)| along)
            .sum()
    };
    let best_beside = |other: Vec3<f64>| {
        let normals = areas.iter().filter_map(|area| area.normalized()).filter(|normal| normal.dot(other).abs() < 0.01);
        normals.take(PROPOSALS).map(|normal| (normal, facing(normal))).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let Some((z, _)) = best_beside(Vec3::ZERO) else { return Quat::IDENTITY };
    let x = best_beside(z).and_then(|(x, _)| (x - z * x.dot(z)).normalized()).unwrap_or(z.perpendiculars()[0]);
    let (own, proposed) =
        (facing(Vec3::X) + facing(Vec3::Y) + facing(Vec3::Z), facing(x) + facing(z.cross(x)) + facing(z));
    let total: f64 = areas.iter().map(|area| area.length()).sum();
    if proposed > own + 0.1 * total { Quat::from_matrix(Mat3::from_columns(x, z.cross(x), z)) } else { Quat::IDENTITY }
}
