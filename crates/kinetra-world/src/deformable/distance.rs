//! Compliant distances between rigid bodies, which are solved with the deformables.

use kinetra_deformable::{Island, Tie, TieLaw};
use kinetra_math::{Scalar, Vec3};
use kinetra_record::record;
use kinetra_scene::CompliantDistance;
use kinetra_scene::internal::check_distance;

use super::coupling::Coupling;
use crate::error::{Checked, applicable, finite_vector, not_negative};
use crate::state::State;
use crate::{BodyHandle, CompliantDistanceHandle, Number, World, WorldError};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DistanceData<S> {
    /// `None` is the world.
    pub ends: [Option<BodyHandle>; 2],
    /// Each in its body's frame.
    anchors: [Vec3<S>; 2],
    law: TieLaw<S>,
    pub substeps: Option<u32>,
    pub tension: S,
}

record!(DistanceData<S> { saved { ends, anchors, law, substeps } cached { tension: S::ZERO } });

impl<S: Scalar> DistanceData<S> {
    pub fn new(source: &CompliantDistance, [a, b]: [Vec3<f64>; 2]) -> Checked<Self> {
        let convert = || {
            let law = TieLaw {
                length: not_negative("the length", source.length.cast())?,
                compliance: not_negative("the compliance", source.compliance.cast())?,
                damping: not_negative("the damping", source.damping.cast())?,
            };
            let anchors = [finite_vector("an anchor", a.cast())?, finite_vector("an anchor", b.cast())?];
            Ok(Self { ends: [None; 2], anchors, law, substeps: source.substeps, tension: S::ZERO })
        };
        convert().map_err(|error: WorldError| error.within("compliant distance", &source.name))
    }

    pub fn bodies(&self) -> impl Iterator<Item = u32> + use<S> {
        self.ends.into_iter().flatten().map(|body| body.0.index)
    }

    pub fn shift_origin(&mut self, origin: Vec3<S>) {
        self.ends.iter().zip(&mut self.anchors).filter(|(end, _)| end.is_none()).for_each(|(_, at)| *at -= origin);
    }
}

impl<S: Number> State<S> {
    pub(super) fn insert_distance(
        &mut self,
        data: DistanceData<S>,
        ends: [Option<BodyHandle>; 2],
    ) -> CompliantDistanceHandle {
        let index = self.deformables.distances.insert(DistanceData { ends, ..data });
        self.wake_distance(index);
        CompliantDistanceHandle(self.deformables.distances.key(index))
    }

    fn wake_distance(&mut self, index: u32) {
        self.deformables.distances[index].bodies().for_each(|body| self.wake(self.bodies[body].node));
    }

    fn delete_distance(&mut self, index: u32) {
        self.wake_distance(index);
        self.deformables.distances.remove(index);
    }

    fn for_distances(&mut self, wanted: impl Fn(&Self, &DistanceData<S>) -> bool, visit: fn(&mut Self, u32)) {
        for index in 0..self.deformables.distances.slots() {
            if self.deformables.distances.contains(index) && wanted(self, &self.deformables.distances[index]) {
                visit(self, index);
            }
        }
    }

    pub(super) fn remove_distances_at(&mut self, body: Option<BodyHandle>) {
        self.for_distances(|_, distance| distance.ends.contains(&body), Self::delete_distance);
    }

    /// A fixed body may have been moved.
    pub(super) fn wake_edited_distances(&mut self) {
        self.for_distances(|state, it| it.bodies().any(|body| state.edited.contains(body)), Self::wake_distance);
    }

    /// In the world.
    pub(super) fn distance_end(&self, index: u32, side: usize) -> Vec3<S> {
        let DistanceData { ends, anchors, .. } = self.deformables.distances[index];
        ends[side].map_or(anchors[side], |body| self.bodies[body.0.index].pose * anchors[side])
    }

    /// Returns the substeps that it asks for.
    pub(super) fn lend_distance(
        &mut self,
        index: u32,
        coupling: &mut Coupling<S>,
        island: &mut Island<S>,
    ) -> Option<u32> {
        let data = self.deformables.distances[index];
        let acts = data.bodies().all(|body| self.bodies[body].enabled);
        let ends = [0, 1].map(|side| {
            let (proxy, pose) = self.proxy_or_world(data.ends[side].map(|body| body.0.index), coupling, island);
            (proxy, pose * data.anchors[side])
        });
        // Between a point and itself it does nothing.
        island.ties.push(Tie { law: data.law, ends: if acts { ends } else { [ends[0]; 2] }, tension: S::ZERO });
        data.substeps
    }
}

impl<S: Number> World<S> {
    /// Joins two different bodies or links. `None` is the world. It goes when either body is removed.
    pub fn add_compliant_distance(
        &mut self,
        body_a: impl Into<Option<BodyHandle>>,
        body_b: impl Into<Option<BodyHandle>>,
        distance: &CompliantDistance,
    ) -> Result<CompliantDistanceHandle, WorldError> {
        let ends = [body_a.into(), body_b.into()];
        ends.into_iter().flatten().try_for_each(|body| body.find(&self.state.bodies).map(drop))?;
        applicable(ends[0] != ends[1], "both ends are on the same body", "give two different bodies")?;
        check_distance(distance)?;
        Ok(self.state.insert_distance(DistanceData::new(distance, distance.anchors)?, ends))
    }

    /// Removes a compliant distance, and wakes its bodies.
    pub fn remove_compliant_distance(&mut self, distance: CompliantDistanceHandle) -> Result<(), WorldError> {
        distance.find(&self.state.deformables.distances).map(|index| self.state.delete_distance(index))
    }

    /// A compliant distance, to read.
    pub fn compliant_distance(
        &self,
        distance: CompliantDistanceHandle,
    ) -> Result<CompliantDistanceRef<'_, S>, WorldError> {
        Ok(CompliantDistanceRef { state: &self.state, index: distance.find(&self.state.deformables.distances)? })
    }

    /// Every compliant distance.
    pub fn compliant_distances(&self) -> impl Iterator<Item = CompliantDistanceRef<'_, S>> {
        self.state.deformables.distances.indices().map(|index| CompliantDistanceRef { state: &self.state, index })
    }

    /// A compliant distance, to change.
    pub fn compliant_distance_mut(
        &mut self,
        distance: CompliantDistanceHandle,
    ) -> Result<CompliantDistanceMut<'_, S>, WorldError> {
        Ok(CompliantDistanceMut { index: distance.find(&self.state.deformables.distances)?, state: &mut self.state })
    }
}

/// A view of a [`CompliantDistance`] in a world.
#[derive(Clone, Copy)]
pub struct CompliantDistanceRef<'a, S> {
    state: &'a State<S>,
    index: u32,
}

impl<S: Number> std::fmt::Debug for CompliantDistanceRef<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("CompliantDistanceRef").field("ends", &self.ends()).finish_non_exhaustive()
    }
}

impl<S: Number> CompliantDistanceRef<'_, S> {
    /// Its handle.
    pub fn handle(self) -> CompliantDistanceHandle {
        CompliantDistanceHandle(self.state.deformables.distances.key(self.index))
    }

    /// Its two points, in the world (m).
    pub fn ends(self) -> [Vec3<S>; 2] {
        [0, 1].map(|side| self.state.distance_end(self.index, side))
    }

    /// How much longer it is than without load (m).
    pub fn extension(self) -> S {
        let [a, b] = self.ends();
        (b - a).length() - self.state.deformables.distances[self.index].law.length
    }

    /// How hard it pulled at the end of the last step (N); negative if it pushed.
    pub fn tension(self) -> S {
        self.state.deformables.distances[self.index].tension
    }
}

/// A [`CompliantDistance`] in a world, to change. Each change wakes its bodies.
pub struct CompliantDistanceMut<'a, S> {
    state: &'a mut State<S>,
    index: u32,
}

impl<S: Number> std::fmt::Debug for CompliantDistanceMut<'_, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<S: Number> CompliantDistanceMut<'_, S> {
    /// The same, to read.
    pub fn get(&self) -> CompliantDistanceRef<'_, S> {
        CompliantDistanceRef { state: self.state, index: self.index }
    }

    fn law(&mut self) -> &mut TieLaw<S> {
        self.state.wake_distance(self.index);
        &mut self.state.deformables.distances[self.index].law
    }

    /// Sets its length without load (m).
    pub fn set_length(&mut self, length: S) -> Result<(), WorldError> {
        not_negative("the length", length).map(|length| self.law().length = length)
    }

    /// Sets its extension per force (m/N).
    pub fn set_compliance(&mut self, compliance: S) -> Result<(), WorldError> {
        not_negative("the compliance", compliance).map(|compliance| self.law().compliance = compliance)
    }
}
