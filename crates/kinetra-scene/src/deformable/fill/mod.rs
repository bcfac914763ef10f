//! Filling a closed surface with tetrahedra.

mod lattice;
mod stuffing;
mod surface;

use kinetra_math::Vec3;

use lattice::Lattice;
use surface::Surface;

use super::Deformable;
use super::prepare::{bounds, corners, prepare_boundary, signed_volume};
use crate::error::Item;
use crate::{ItemKind, SceneError};

/// A fill has missed a part of the shape if it has less than this share of its volume.
const LEAST_SHARE: f64 = 0.8;

/// A shape to fill.
trait Region {
    fn contains(&self, point: Vec3<f64>) -> bool;
    /// The share of the way from a point outside to one inside at which the surface is.
    fn entry(&self, outside: Vec3<f64>, inside: Vec3<f64>) -> f64;
}

/// About the origin, with this radius.
struct Ball(f64);

impl Region for Ball {
    fn contains(&self, point: Vec3<f64>) -> bool {
        point.length() < self.0
    }

    fn entry(&self, outside: Vec3<f64>, inside: Vec3<f64>) -> f64 {
        let way = inside - outside;
        let nearest = -outside.dot(way) / way.length_squared();
        let half_chord_squared = (self.0 * self.0 - (outside + way * nearest).length_squared()) / way.length_squared();
        nearest - half_chord_squared.max(0.0).sqrt()
    }
}

impl Deformable {
    /// A solid that fills a closed triangle mesh, with about twelve tetrahedra to a cube of side `cell_size` (m).
    ///
    /// Its outer vertices lie on the mesh, and no tetrahedron is a sliver. Sharp edges are blunted, and what is thinner
    /// than a cell may be lost; it is refused if a fifth of the volume is. The mesh is repaired as cloth is. A piece
    /// that faces inward, in one that faces outward, is a cavity.
    pub fn filled(
        vertices: impl IntoIterator<Item = impl Into<Vec3<f64>>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
        cell_size: f64,
    ) -> Result<Self, SceneError> {
        fill_mesh(&Self::cloth(vertices, triangles), cell_size)
    }

    /// A solid ball about the origin, [`filled`](Self::filled) with cells of this size (m).
    pub fn solid_sphere(radius: f64, cell_size: f64) -> Result<Self, SceneError> {
        let item = Item::new(ItemKind::Deformable, "");
        item.positive("radius", radius)?;
        let lattice = Lattice::around(item, Vec3::repeat(radius), cell_size)?;
        fill(item, &lattice, &Ball(radius), 4.0 / 3.0 * std::f64::consts::PI * radius * radius * radius)
    }
}

fn fill_mesh(shell: &Deformable, cell_size: f64) -> Result<Deformable, SceneError> {
    let item = Item::new(ItemKind::Deformable, "");
    let mesh = prepare_boundary(item, shell)?;
    let lattice = Lattice::around(item, bounds(mesh.positions.iter().copied()).1, cell_size)?;
    let mut solid = fill(item, &lattice, &Surface::new(&mesh, &lattice)?, mesh.volume)?;
    solid.vertices.iter_mut().for_each(|vertex| *vertex += mesh.origin);
    solid.repairs = mesh.warnings;
    Ok(solid)
}

fn fill(item: Item, lattice: &Lattice, region: &dyn Region, volume: f64) -> Result<Deformable, SceneError> {
    let (vertices, tetrahedra) = stuffing::stuff(lattice, region);
    let share = tetrahedra.iter().map(|&it| signed_volume(corners(&vertices, it))).sum::<f64>() / volume;
    if share >= LEAST_SHARE {
        return Ok(Deformable::solid(vertices, tetrahedra));
    }
    let percent = 100.0 * share.abs();
    Err(item
        .error(format_args!("its tetrahedra would fill only {percent:.0}% of its volume; give a smaller cell size")))
}
