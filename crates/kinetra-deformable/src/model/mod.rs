//! What a soft body has that never changes: its elements at rest, their colours, and its skin.

mod layout;
mod skin;

use std::f64::consts::PI;

use kinetra_math::{Quat, Scalar, Vec3};
use kinetra_scene::Deformable;
use kinetra_scene::internal::Prepared;
use layout::Layout;
pub(crate) use skin::{Facet, Skin};

use crate::elements::{Batches, Constants, Element, Kind, Rest, hinge, strand, tetrahedron, triangle};

/// Names what does not fit the number type.
#[derive(Clone, Copy, Debug)]
pub struct OutOfRange(pub &'static str);

/// Particles that follow each other, with the elements that touch no others. Indices count from the block's first.
#[derive(Clone, Debug)]
pub(crate) struct Block<S> {
    pub particle_count: usize,
    pub segment_count: usize,
    pub groups: Vec<Batches<S>>,
}

/// Particles are numbered in an order of its own.
#[derive(Clone, Debug)]
pub struct Model<S> {
    pub source: Deformable,
    pub(crate) blocks: Vec<Block<S>>,
    /// The elements between blocks.
    pub(crate) seams: Block<S>,
    pub(crate) constants: Constants<S>,
    pub(crate) skin: Skin,
    /// From the origin that it was made at (m).
    pub(crate) rest: Vec<Vec3<S>>,
    /// In the unit of mass, and their inverses.
    pub(crate) masses: Vec<S>,
    pub(crate) weights: Vec<S>,
    /// The area that each particle shows to a wind, over its mass (m²/kg).
    pub(crate) exposures: Vec<S>,
    /// The drag of a ball with the same surface, over the viscosity, the speed and the body's mass (m/kg).
    pub(crate) stokes_drag: S,
    /// Of each segment, in the unit of mass times the square of the spacing.
    pub(crate) inertias: Vec<S>,
    /// Of each segment: the period of a clamp at its end (s).
    pub(crate) clamp_periods: Vec<S>,
    /// Every edge, if it has tethers.
    pub(crate) tethered_edges: Vec<[u32; 2]>,
    /// The square root of the unit of mass, which may itself be too small for fixed point (√kg).
    pub root_mass: S,
    /// The mean length of an edge, and the largest (m).
    pub spacing: S,
    pub longest_edge: S,
    /// The side of a cube of the volume that it encloses at rest (m); zero if it is open.
    pub side: S,
    pub radius: S,
    /// The particle of each of the user's vertices, and of each particle of the prepared mesh.
    pub particle_of_vertex: Vec<u32>,
    pub particle_of_prepared: Vec<u32>,
    /// The first vertex of each particle that is in an element.
    pub vertex_of_particle: Vec<u32>,
    /// The skin, by the user's vertices.
    pub triangles: Vec<[u32; 3]>,
    pub segments: Vec<[u32; 2]>,
}

/// A new model, with what its body starts from.
pub(crate) struct Built<S> {
    pub model: Model<S>,
    pub velocities: Vec<Vec3<S>>,
    pub frames: Vec<Quat<S>>,
}

impl<S: Scalar> Model<S> {
    pub(crate) fn build(source: &Deformable, mesh: &Prepared) -> Result<Built<S>, OutOfRange> {
        let layout = Layout::new(mesh);
        let rest = Rest::new(source, mesh, &layout.particles, &layout.strands);
        let slots = |particles: [u32; 3]| particles.map(|particle| layout.slots[particle as usize]);
        let mut facets: Vec<_> = mesh.triangles.iter().copied().map(slots).collect();
        facets.extend(rest.segments.iter().map(|&[a, b]| [a, b, b]));
        let (blocks, seams) = sort_into_blocks(elements(&rest, mesh, &layout), &layout);

        let particle_of_vertex: Vec<_> = mesh.particle_of_vertex.iter().map(|&it| layout.slots[it as usize]).collect();
        let vertices = first_vertices(source, &particle_of_vertex, layout.slots.len());
        let (areas, total_mass) = (rest.areas(&facets), rest.unit_mass * rest.masses.len() as f64);
        let shown = if mesh.volume > 0.0 { 0.5 } else { 1.0 };
        let surface = areas.iter().sum::<f64>() * if mesh.triangles.is_empty() { PI } else { 2.0 * shown };
        let cast = |values: &mut dyn Iterator<Item = f64>| values.map(S::from_f64).collect::<Vec<_>>();
        let edges = mesh.edges.iter().filter(|_| mesh.tethered);
        let model = Self {
            source: source.clone(),
            blocks,
            seams,
            constants: Constants::new(&rest),
            skin: Skin::new(&facets, &rest.positions),
            rest: rest.positions.iter().map(|position| position.cast()).collect(),
            masses: cast(&mut rest.masses.iter().map(|mass| mass / rest.unit_mass)),
            weights: cast(&mut rest.masses.iter().map(|mass| rest.unit_mass / mass)),
            exposures: cast(&mut areas.iter().zip(&rest.masses).map(|(area, mass)| shown * area / mass)),
            stokes_drag: S::from_f64(3.0 * (PI * surface).sqrt() / total_mass).smaller(S::MAX),
            inertias: cast(&mut (0..rest.segments.len()).map(|segment| strand::inertia(&rest, segment))),
            clamp_periods: cast(&mut (0..rest.segments.len()).map(|segment| strand::clamp_period(&rest, segment))),
            tethered_edges: edges.map(|edge| edge.particles.map(|it| layout.slots[it as usize])).collect(),
            root_mass: S::from_f64(rest.unit_mass.sqrt()),
            spacing: S::from_f64(rest.spacing),
            longest_edge: S::from_f64(mesh.edges.iter().fold(0.0, |most, edge| edge.length.max(most))),
            side: S::from_f64(libm::cbrt(mesh.volume)),
            radius: S::from_f64(source.radius),
            particle_of_vertex,
            triangles: mesh.triangles.iter().map(|&it| slots(it).map(|slot| vertices[slot as usize])).collect(),
            segments: rest.segments.iter().map(|it| it.map(|slot| vertices[slot as usize])).collect(),
            particle_of_prepared: layout.slots,
            vertex_of_particle: vertices,
        };
        model.check()?;
        let velocities = layout.particles.iter().map(|&particle| mesh.velocities[particle as usize].cast()).collect();
        Ok(Built { model, velocities, frames: rest.frames.iter().map(|frame| frame.cast()).collect() })
    }

    fn check(&self) -> Result<(), OutOfRange> {
        let invertible = |value: &S| value.is_finite() && *value > S::TINY.sqrt();
        let masses = self.masses.iter().chain(&self.weights).chain([&self.root_mass]).all(invertible);
        let mut groups = self.blocks.iter().chain([&self.seams]).flat_map(|block| &block.groups);
        let sizes = invertible(&self.spacing) && self.radius.is_finite() && self.rest.iter().all(|it| it.is_finite());
        match (masses && self.exposures.iter().all(|it| it.is_finite()), sizes && groups.all(Batches::is_finite)) {
            (false, _) => Err(OutOfRange("the mass of each vertex")),
            (_, false) => Err(OutOfRange("the size of each element")),
            _ => Ok(()),
        }
    }

    /// A force or an impulse over a particle's mass.
    pub fn over_mass(&self, particle: usize, vector: Vec3<S>) -> Vec3<S> {
        vector / self.root_mass * self.weights[particle] / self.root_mass
    }

    /// The mass of the whole (kg).
    pub fn total_mass(&self) -> S {
        S::from_int(self.masses.len() as i32) * self.root_mass * self.root_mass
    }
}

fn elements(rest: &Rest, mesh: &Prepared, layout: &Layout) -> Vec<Element> {
    let slot = |particle: u32| layout.slots[particle as usize];
    let mut elements = Vec::new();
    if mesh.stiffness.bending > 0.0 {
        elements.extend(mesh.hinges.iter().map(|it| hinge::at_rest(rest, it.particles.map(slot), it.angle)));
    }
    if mesh.tetrahedra.is_empty() {
        elements.extend(mesh.triangles.iter().map(|it| triangle::at_rest(rest, it.map(slot))));
    }
    elements.extend(mesh.tetrahedra.iter().map(|it| tetrahedron::at_rest(rest, it.map(slot))));
    let mut first_segment = 0;
    for particles in &layout.strands {
        elements.push(strand::at_rest(rest, particles, first_segment));
        first_segment += particles.len() - 1;
    }
    elements
}

fn sort_into_blocks<S: Scalar>(elements: Vec<Element>, layout: &Layout) -> (Vec<Block<S>>, Block<S>) {
    let mut firsts = vec![[0, 0]];
    for (block, &[particles, segments]) in layout.blocks.iter().enumerate() {
        firsts.push([firsts[block][0] + particles as u32, firsts[block][1] + segments as u32]);
    }
    let block_of = |&particle: &u32| firsts.partition_point(|first| first[0] <= particle) - 1;
    let (mut inner, mut seams) = (vec![Vec::new(); layout.blocks.len()], Vec::new());
    for mut element in elements {
        let (block, count) = (block_of(&element.indices[0]), element.particles().len());
        if element.particles().iter().all(|particle| block_of(particle) == block) {
            element
                .indices
                .iter_mut()
                .enumerate()
                .for_each(|(k, index)| *index -= firsts[block][usize::from(k >= count)]);
            inner[block].push(element);
        } else {
            seams.push(element);
        }
    }
    let block = |(mut elements, &[particle_count, segment_count]): (Vec<Element>, &[usize; 2])| {
        // Hinges come before triangles, so that the stiffer have the last word.
        let group = |element: &Element| (element.kind != Kind::Hinge, element.indices.len());
        elements.sort_by_key(group);
        let groups = elements.chunk_by(|a, b| group(a) == group(b)).map(Batches::new).collect();
        Block { particle_count, segment_count, groups }
    };
    (inner.into_iter().zip(&layout.blocks).map(block).collect(), block((seams, &[layout.slots.len(), 0])))
}

/// For each particle, the first of the user's vertices that is this particle and is in an element.
fn first_vertices(source: &Deformable, particle_of_vertex: &[u32], count: usize) -> Vec<u32> {
    use kinetra_scene::Elements::{Cloth, Rods, Rope, Solid};
    let used = match &source.elements {
        Cloth(triangles) => triangles.concat(),
        Rope(segments) => segments.concat(),
        Rods(strands) => strands.concat(),
        Solid(tetrahedra) => tetrahedra.concat(),
        _ => Vec::new(),
    };
    let mut vertices = vec![u32::MAX; count];
    for vertex in used {
        let first = &mut vertices[particle_of_vertex[vertex as usize] as usize];
        *first = vertex.min(*first);
    }
    vertices
}
