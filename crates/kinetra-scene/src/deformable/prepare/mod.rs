//! Turns a deformable into particles and sound elements, so that a solver needs no mesh processing of its own.

mod cloth;
mod lines;
mod repairs;
mod solid;
mod stiffness;
mod tethers;
mod weld;

use std::f64::consts::PI;
use std::ops::Range;

use kinetra_math::{Quat, Vec3};

use repairs::Repairs;
pub use stiffness::Stiffness;
pub use tethers::Tether;

use super::{Deformable, DeformableMass, Elements, check};
use crate::error::Item;
use crate::{ItemKind, SceneError, Warning};

const NONE: u32 = u32::MAX;

/// A valid deformable's mesh. Its *particles* are its vertices, welded. What its kind does not have is empty.
#[derive(Clone, Debug, Default)]
pub struct Prepared {
    /// The middle of its bounds, in the scene's frame (m).
    pub origin: Vec3<f64>,
    /// Of each particle at rest, from the origin, in the scene's axes (m).
    pub positions: Vec<Vec3<f64>>,
    /// Of each particle at the start, in the scene's axes (m/s).
    pub velocities: Vec<Vec3<f64>>,
    /// Of each particle (kg). All are positive, those of pinned particles too.
    pub masses: Vec<f64>,
    /// The particle of each of the user's vertices. Particles are in the order of their first vertices.
    pub particle_of_vertex: Vec<u32>,
    /// Every edge once. Those of rods run from root to tip, strand by strand.
    pub edges: Vec<Edge>,
    /// Of cloth: one for each edge that has two triangles.
    pub hinges: Vec<Hinge>,
    /// Those of cloth, or the surface of a solid. They are wound alike, and anticlockwise from outside if it is closed.
    pub triangles: Vec<[u32; 3]>,
    /// Of a solid. Each has `(b − a) × (c − a) · (d − a) > 0`.
    pub tetrahedra: Vec<[u32; 4]>,
    /// Of rods: the edges of each strand.
    pub strands: Vec<Range<u32>>,
    /// Of rods: the orientation of each edge at rest, in the scene's axes, with z along the edge and without twist.
    pub frames: Vec<Quat<f64>>,
    /// What a solid or closed cloth encloses at rest (m³). Zero for the others.
    pub volume: f64,
    /// Its material.
    pub stiffness: Stiffness,
    /// Whether it asks for [`tethers`](Self::tethers).
    pub tethered: bool,
    /// At most one for each particle, in the order of the particles.
    pub pins: Vec<PreparedPin>,
    /// What was repaired.
    pub warnings: Vec<Warning>,
}

/// Two particles that an element joins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Its ends.
    pub particles: [u32; 2],
    /// At rest (m). It is positive.
    pub length: f64,
    /// Of cloth: that of the one or two triangles beside it (m²).
    pub area: f64,
    /// Of cloth: half the cotangents of the angles opposite it, which is the width that it stands for over its length.
    /// It is 1 along the threads of a square grid and 0 on its diagonals, and may be negative beside obtuse angles.
    pub cotangent_weight: f64,
}

/// Two triangles of cloth that share an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hinge {
    /// The edge's ends `a` and `b`, then `c` and `d` opposite it, so that the triangles are `a b c` and `b a d`.
    pub particles: [u32; 4],
    /// The index of that edge.
    pub edge: u32,
    /// At rest, from the normal of `a b c` to that of `b a d`, about `b − a` (rad). Zero is flat.
    pub angle: f64,
}

/// A valid [`Pin`](crate::Pin).
#[derive(Clone, Debug, PartialEq)]
pub struct PreparedPin {
    /// What it holds.
    pub particle: u32,
    /// The name of its body. `None` is the world.
    pub body: Option<String>,
    /// Of a clamp: the edge whose orientation it holds, which starts at the particle unless that is a strand's tip.
    pub clamped_edge: Option<u32>,
}

/// Checks a deformable, and repairs and indexes its mesh, in about linear time.
pub fn prepare_deformable(it: &Deformable) -> Result<Prepared, SceneError> {
    prepare(Item::new(ItemKind::Deformable, &it.name), it)
}

pub(super) fn prepare(item: Item, it: &Deformable) -> Result<Prepared, SceneError> {
    prepare_as(item, it, false)
}

/// Prepares cloth as the boundary of a volume: it has to be closed, and may have cavities.
pub(super) fn prepare_boundary(item: Item, it: &Deformable) -> Result<Prepared, SceneError> {
    prepare_as(item, it, true)
}

fn prepare_as(item: Item, it: &Deformable, is_boundary: bool) -> Result<Prepared, SceneError> {
    let pose = item.pose(it.pose)?;
    check::values(item, it)?;
    let mut repairs = Repairs::new(item);
    let welded = weld::weld(it, &mut repairs);
    let mut mesh = Prepared::default();
    match &it.elements {
        Elements::Cloth(triangles) => {
            mesh.triangles = cloth::repair(&it.vertices, &welded, triangles, is_boundary, &mut repairs)?
        }
        Elements::Rope(segments) => mesh.edges = lines::rope(&welded, segments, &mut repairs),
        Elements::Rods(strands) => (mesh.edges, mesh.strands) = lines::rods(&welded, strands, &mut repairs)?,
        Elements::Solid(tetrahedra) => {
            (mesh.tetrahedra, mesh.triangles) = solid::repair(&it.vertices, &welded, tetrahedra, &mut repairs)?;
        }
    }
    if mesh.edges.is_empty() && mesh.triangles.is_empty() {
        return Err(item.error(format_args!("it has no {} of any size; give it one", it.elements.noun())));
    }
    let used = mesh.keep_used_vertices(&it.vertices, &welded, &mut repairs);

    let (low, high) = bounds(mesh.positions.iter().copied());
    let middle = (low + high) / 2.0;
    mesh.origin = pose * middle;
    mesh.positions.iter_mut().for_each(|position| *position = pose.rotation * (*position - middle));
    match it.elements {
        Elements::Cloth(_) => mesh.measure_cloth(item, is_boundary || it.pressure.is_some())?,
        Elements::Solid(_) => mesh.measure_solid(),
        Elements::Rope(_) | Elements::Rods(_) => mesh.measure_lines(),
    }
    mesh.spread_mass(it);
    mesh.masses.iter().try_for_each(|&mass| item.positive("mass of a vertex", mass))?;
    mesh.set_velocities(it);
    mesh.place_pins(item, it, &used)?;
    mesh.stiffness = Stiffness::new(item, it)?;
    mesh.tethered = it.tethers.unwrap_or(mesh.tetrahedra.is_empty() && mesh.stiffness.stretch_compliance == 0.0);
    mesh.warnings = [it.repairs.clone(), repairs.into_warnings()].concat();
    Ok(mesh)
}

impl Prepared {
    /// Numbers the particles, and tells which vertices are in an element.
    fn keep_used_vertices(&mut self, vertices: &[Vec3<f64>], welded: &[u32], repairs: &mut Repairs) -> Vec<bool> {
        let mut corners: Vec<&mut u32> = self.edges.iter_mut().flat_map(|edge| &mut edge.particles).collect();
        corners.extend(self.triangles.as_flattened_mut().iter_mut().chain(self.tetrahedra.as_flattened_mut()));
        let mut particles = vec![NONE; vertices.len()];
        corners.iter().for_each(|corner| particles[**corner as usize] = 0);
        for (particle, &vertex) in particles.iter_mut().zip(vertices).filter(|(particle, _)| **particle != NONE) {
            *particle = self.positions.len() as u32;
            self.positions.push(vertex);
        }
        corners.into_iter().for_each(|corner| *corner = particles[*corner as usize]);

        for (vertex, &first) in welded.iter().enumerate() {
            let mut particle = particles[first as usize];
            if particle == NONE {
                repairs.note("vertex", vertex, "is in no element, and is reported where the vertex before it is");
                particle = self.particle_of_vertex.last().copied().unwrap_or(0);
            }
            self.particle_of_vertex.push(particle);
        }
        welded.iter().map(|&first| particles[first as usize] != NONE).collect()
    }

    /// Each element gives equal shares of its mass to its corners.
    fn spread_mass(&mut self, it: &Deformable) {
        let mut volumes = vec![0.0; self.positions.len()];
        let mut share = |corners: &[u32], volume: f64| {
            corners.iter().for_each(|&corner| volumes[corner as usize] += volume / corners.len() as f64);
        };
        match it.elements {
            Elements::Cloth(_) => {
                let volume = |triangle| area_vector(corners(&self.positions, triangle)).length() * 2.0 * it.radius;
                self.triangles.iter().for_each(|triangle| share(triangle, volume(*triangle)));
            }
            Elements::Solid(_) => {
                self.tetrahedra.iter().for_each(|it| share(it, signed_volume(corners(&self.positions, *it))));
            }
            Elements::Rope(_) | Elements::Rods(_) => {
                self.edges.iter().for_each(|edge| share(&edge.particles, PI * it.radius * it.radius * edge.length));
            }
        }
        let density = match it.mass {
            DeformableMass::Density(density) => density,
            DeformableMass::Total(mass) => mass / volumes.iter().sum::<f64>(),
            DeformableMass::PerVertex(mass) => {
                volumes.fill(0.0);
                self.particle_of_vertex.iter().for_each(|&particle| volumes[particle as usize] += 1.0);
                mass
            }
        };
        self.masses = volumes.into_iter().map(|volume| volume * density).collect();
    }

    fn set_velocities(&mut self, it: &Deformable) {
        let moment = self.positions.iter().zip(&self.masses).fold(Vec3::ZERO, |sum, (&at, &mass)| sum + at * mass);
        let center = moment / self.masses.iter().sum::<f64>();
        let velocity = |&at: &Vec3<f64>| it.linear_velocity + it.angular_velocity.cross(at - center);
        self.velocities = self.positions.iter().map(velocity).collect();
    }

    fn place_pins(&mut self, item: Item, it: &Deformable, used: &[bool]) -> Result<(), SceneError> {
        let mut edge_at = vec![None; self.positions.len()];
        for end in [1, 0] {
            (0..).zip(&self.edges).for_each(|(index, edge)| edge_at[edge.particles[end] as usize] = Some(index));
        }
        let mut pins: Vec<Option<PreparedPin>> = vec![None; self.positions.len()];
        for pin in &it.pins {
            let refuse = |problem| item.error(format_args!("its vertex {} is pinned {problem}", pin.vertex));
            if !used[pin.vertex as usize] {
                return Err(refuse("and is in no element; remove the pin"));
            }
            let particle = self.particle_of_vertex[pin.vertex as usize];
            let placed = pins[particle as usize].get_or_insert_with(|| PreparedPin {
                particle,
                body: pin.body.clone(),
                clamped_edge: None,
            });
            if placed.body != pin.body {
                return Err(refuse("to two different bodies; remove one pin"));
            }
            if pin.clamped {
                placed.clamped_edge = edge_at[particle as usize];
            }
        }
        self.pins = pins.into_iter().flatten().collect();
        Ok(())
    }

    /// The first of the user's vertices that is this particle, to name it in an error.
    fn vertex_of(&self, particle: u32) -> usize {
        let is_it = |&other: &u32| other == particle;
        self.particle_of_vertex.iter().position(is_it).unwrap_or(0)
    }
}

impl Edge {
    /// An edge that is yet to be measured.
    fn joining(particles: [u32; 2]) -> Self {
        Self { particles, length: 0.0, area: 0.0, cotangent_weight: 0.0 }
    }

    fn between(positions: &[Vec3<f64>], particles: [u32; 2]) -> Self {
        let [a, b] = corners(positions, particles);
        Self { length: (b - a).length(), ..Self::joining(particles) }
    }
}

pub(super) fn corners<const N: usize>(positions: &[Vec3<f64>], element: [u32; N]) -> [Vec3<f64>; N] {
    element.map(|corner| positions[corner as usize])
}

pub(super) fn bounds(points: impl Iterator<Item = Vec3<f64>>) -> (Vec3<f64>, Vec3<f64>) {
    points.fold((Vec3::repeat(f64::MAX), Vec3::repeat(f64::MIN)), |(low, high), at| (low.min(at), high.max(at)))
}

pub(super) fn area_vector([a, b, c]: [Vec3<f64>; 3]) -> Vec3<f64> {
    (b - a).cross(c - a) / 2.0
}

pub(super) fn signed_volume([a, b, c, d]: [Vec3<f64>; 4]) -> f64 {
    (b - a).cross(c - a).dot(d - a) / 6.0
}

pub(super) fn sorted<const N: usize>(mut element: [u32; N]) -> [u32; N] {
    element.sort_unstable();
    element
}
