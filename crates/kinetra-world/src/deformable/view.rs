//! Reading a deformable.

use kinetra_collision::{Aabb, Filter};
use kinetra_deformable::SoftBody;
use kinetra_math::{Quat, Vec3};
use kinetra_scene::Deformable;

use super::{DeformableData, PinData};
use crate::error::{Checked, require};
use crate::state::State;
use crate::{DeformableHandle, Number, World, WorldError};

/// A view of cloth, rope, rods or a soft solid.
///
/// Vertices have the numbers that its description gave them, and vectors are in the world's frame.
#[derive(Clone, Copy)]
pub struct DeformableRef<'a, S> {
    pub(super) state: &'a State<S>,
    pub(super) index: u32,
}

impl<S: Number> World<S> {
    /// A deformable, to read.
    pub fn deformable(&self, deformable: DeformableHandle) -> Result<DeformableRef<'_, S>, WorldError> {
        Ok(DeformableRef { state: &self.state, index: deformable.find(&self.state.deformables.all)? })
    }

    /// Every deformable.
    pub fn deformables(&self) -> impl Iterator<Item = DeformableRef<'_, S>> {
        self.state.deformables.all.indices().map(|index| DeformableRef { state: &self.state, index })
    }
}

impl<S: Number> std::fmt::Debug for DeformableRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("DeformableRef");
        fields.field("handle", &self.handle()).field("vertices", &self.vertex_count()).finish_non_exhaustive()
    }
}

impl<'a, S: Number> DeformableRef<'a, S> {
    fn data(self) -> &'a DeformableData<S> {
        &self.state.deformables.all[self.index]
    }

    pub(super) fn soft(self) -> &'a SoftBody<S> {
        self.data().soft()
    }

    pub(super) fn particle(self, vertex: u32) -> Checked<usize> {
        require((vertex as usize) < self.vertex_count(), "the vertex", "less than the number of vertices")?;
        Ok(self.soft().model.particle_of_vertex[vertex as usize] as usize)
    }

    /// The place of a particle's pin, or where it would go.
    pub(super) fn find_pin(self, particle: usize) -> Result<usize, usize> {
        self.data().pins.binary_search_by_key(&particle, |pin| pin.particle as usize)
    }

    fn by_vertex(self, values: &'a [Vec3<S>]) -> impl ExactSizeIterator<Item = Vec3<S>> + 'a {
        self.soft().model.particle_of_vertex.iter().map(|&particle| values[particle as usize])
    }

    /// Its handle.
    pub fn handle(self) -> DeformableHandle {
        self.state.deformable_handle(self.index)
    }

    /// What it was made from, with its name and its colour. Later edits are not in it.
    pub fn description(self) -> &'a Deformable {
        &self.soft().model.source
    }

    /// The number of its vertices.
    pub fn vertex_count(self) -> usize {
        self.soft().model.particle_of_vertex.len()
    }

    /// Where a vertex is (m).
    pub fn vertex(self, vertex: u32) -> Result<Vec3<S>, WorldError> {
        Ok(self.soft().origin + self.soft().positions[self.particle(vertex)?])
    }

    /// Where each vertex is (m).
    pub fn vertices(self) -> impl ExactSizeIterator<Item = Vec3<S>> + 'a {
        self.local_vertices().map(move |position| self.origin() + position)
    }

    /// A point that stays near it (m). It jumps from time to time.
    pub fn origin(self) -> Vec3<S> {
        self.soft().origin
    }

    /// Each vertex from the [`origin`](Self::origin) (m). These keep their digits however far out it is.
    pub fn local_vertices(self) -> impl ExactSizeIterator<Item = Vec3<S>> + 'a {
        self.by_vertex(&self.soft().positions)
    }

    /// The velocity of each vertex (m/s).
    pub fn velocities(self) -> impl ExactSizeIterator<Item = Vec3<S>> + 'a {
        self.by_vertex(&self.soft().velocities)
    }

    /// Fills a list with each vertex's unit normal, to the side from which the [`triangles`](Self::triangles) turn
    /// anticlockwise. It is zero inside a solid. Rope and rods give their tangents instead.
    pub fn normals(self, normals: &mut Vec<Vec3<S>>) {
        let soft = self.soft();
        soft.axes(normals);
        let particles = normals.len();
        normals.reserve(self.vertex_count());
        soft.model.particle_of_vertex.iter().for_each(|&particle| normals.push(normals[particle as usize]));
        normals.drain(..particles);
    }

    /// The triangles of cloth or of a solid's surface, as repaired. Welded vertices go by the first of them.
    pub fn triangles(self) -> &'a [[u32; 3]] {
        &self.soft().model.triangles
    }

    /// The segments of rope and rods.
    pub fn segments(self) -> &'a [[u32; 2]] {
        &self.soft().model.segments
    }

    /// The orientation of each of the [`segments`](Self::segments), with z along it. It shows a rod's twist.
    pub fn segment_frames(self) -> impl ExactSizeIterator<Item = Quat<S>> + 'a {
        (0..self.segments().len()).map(move |segment| self.soft().frame(segment))
    }

    /// The box around its vertices and its radius.
    pub fn aabb(self) -> Aabb<S> {
        let bounds = self.soft().bounds.expanded(self.soft().model.radius);
        Aabb::new(bounds.min + self.origin(), bounds.max + self.origin())
    }

    /// Its mass (kg).
    pub fn mass(self) -> S {
        self.soft().model.total_mass()
    }

    /// Where its centre of mass is (m).
    pub fn center_of_mass(self) -> Vec3<S> {
        self.origin() + self.soft().mean(&self.soft().positions)
    }

    /// The velocity of its centre of mass (m/s).
    pub fn linear_velocity(self) -> Vec3<S> {
        self.soft().mean(&self.soft().velocities)
    }

    /// What a solid or closed cloth encloses (m³). Zero for the others.
    pub fn volume(self) -> S {
        self.soft().volume()
    }

    /// As [`Deformable::pressure`].
    pub fn pressure(self) -> Option<S> {
        self.soft().pressure()
    }

    /// What a vertex applied to its pin over the last step, its own weight included (N); `None` if it has no pin.
    pub fn pin_force(self, vertex: u32) -> Result<Option<Vec3<S>>, WorldError> {
        Ok(self.find_pin(self.particle(vertex)?).ok().map(|place| self.data().pins[place].force))
    }

    /// The sum of [`Self::pin_force`] over all its pins (N).
    pub fn total_pin_force(self) -> Vec3<S> {
        self.data().pins.iter().fold(Vec3::ZERO, |sum, PinData { force, .. }| sum + *force)
    }

    /// What it may touch.
    pub fn filter(self) -> Filter {
        self.soft().filter
    }

    /// Whether it is asleep.
    pub fn is_asleep(self) -> bool {
        self.data().asleep_among.is_some()
    }

    /// Whether it takes part in the simulation.
    pub fn is_enabled(self) -> bool {
        self.data().enabled
    }

    /// The user's own.
    pub fn user_data(self) -> u64 {
        self.data().user_data
    }
}
