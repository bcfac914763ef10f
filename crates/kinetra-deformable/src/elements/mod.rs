//! The constraints that make a material.

mod batches;
pub mod hinge;
pub mod strand;
pub mod tetrahedron;
pub mod triangle;

pub(crate) use batches::{Batches, Element, Kind, Pack};
use kinetra_math::{Quat, Scalar, Vec3};
use kinetra_scene::Deformable;
use kinetra_scene::internal::{Prepared, Stiffness};

/// A longer period gives no force worth having (s).
const LONGEST_PERIOD: f64 = 1e4;

/// A sheet that cannot shear cannot drape, and its threads would stretch instead. So where a sheet is to do neither, its
/// shear gets this softness, and gives way first. As a compliance, it vanishes with the substep.
const RIGID_SHEAR_SOFTNESS: f64 = 16.0;

/// A body at rest, in the model's order of particles.
pub(crate) struct Rest {
    pub positions: Vec<Vec3<f64>>,
    /// In kilograms, and their mean.
    pub masses: Vec<f64>,
    pub unit_mass: f64,
    /// The mean length of an edge (m).
    pub spacing: f64,
    pub segments: Vec<[u32; 2]>,
    /// Of each segment, with z along it.
    pub frames: Vec<Quat<f64>>,
    radius: f64,
    /// The body's own axes, which the threads of cloth follow.
    axes: Quat<f64>,
    stiffness: Stiffness,
    poissons_ratio: f64,
    is_closed: bool,
}

impl Rest {
    pub fn new(source: &Deformable, mesh: &Prepared, order: &[u32], strands: &[Vec<u32>]) -> Self {
        let positions: Vec<_> = order.iter().map(|&particle| mesh.positions[particle as usize]).collect();
        let segments: Vec<_> = strands.iter().flat_map(|it| it.windows(2)).map(|ends| [ends[0], ends[1]]).collect();
        let along = |&[a, b]: &[u32; 2]| (positions[b as usize] - positions[a as usize]).normalized();
        let of_rope = segments.iter().map(|ends| Quat::between(Vec3::Z, along(ends).unwrap_or(Vec3::Z)));
        Self {
            frames: if mesh.frames.is_empty() { of_rope.collect() } else { mesh.frames.clone() },
            masses: order.iter().map(|&particle| mesh.masses[particle as usize]).collect(),
            unit_mass: mesh.masses.iter().sum::<f64>() / order.len() as f64,
            spacing: mesh.edges.iter().map(|edge| edge.length).sum::<f64>() / mesh.edges.len() as f64,
            positions,
            segments,
            radius: source.radius,
            axes: source.pose.rotation.normalized().unwrap_or_default(),
            stiffness: mesh.stiffness,
            poissons_ratio: source.poissons_ratio,
            is_closed: mesh.volume > 0.0,
        }
    }

    fn edge(&self, from: u32, to: u32) -> Vec3<f64> {
        self.positions[to as usize] - self.positions[from as usize]
    }

    /// From a compliance (m/N).
    fn period(&self, compliance: f64) -> f64 {
        (compliance * self.unit_mass).sqrt().min(LONGEST_PERIOD)
    }

    /// Each particle's share of the area of the triangles, or of the outlines of the segments (m²).
    pub fn areas(&self, facets: &[[u32; 3]]) -> Vec<f64> {
        let mut areas = vec![0.0; self.positions.len()];
        for corners @ &[a, b, c] in facets {
            let (corners, share) = match b == c {
                true => (&corners[..2], self.edge(a, b).length() * self.radius),
                false => (&corners[..], self.edge(a, b).cross(self.edge(a, c)).length() / 6.0),
            };
            corners.iter().for_each(|&corner| areas[corner as usize] += share);
        }
        areas
    }
}

/// What all the elements of a body have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constants<S> {
    /// Of triangles (s).
    stretch_period: S,
    shear_period: S,
    least_shear_softness: S,
    poissons_ratio: S,
    /// Of tetrahedra: the shear modulus over the bulk modulus.
    shear_over_bulk: S,
    /// Of strands: the length that they measure in (m), and whether they resist bending or twisting.
    spacing: S,
    bends: bool,
}

impl<S: Scalar> Constants<S> {
    pub fn new(rest: &Rest) -> Self {
        let Stiffness { stretch_compliance, shear_compliance, bending, twist, lambda, mu, .. } = rest.stiffness;
        Self {
            // A triangle's area is half the square of its size.
            stretch_period: S::from_f64(rest.period(2.0 * stretch_compliance)),
            shear_period: S::from_f64(rest.period(2.0 * shear_compliance)),
            least_shear_softness: S::from_f64(if shear_compliance == 0.0 && !rest.is_closed {
                RIGID_SHEAR_SOFTNESS
            } else {
                0.0
            }),
            poissons_ratio: S::from_f64(rest.poissons_ratio),
            shear_over_bulk: S::from_f64(if mu > 0.0 { mu / (lambda + mu * 2.0 / 3.0) } else { 0.0 }),
            spacing: S::from_f64(rest.spacing),
            bends: bending > 0.0 || twist > 0.0,
        }
    }
}
