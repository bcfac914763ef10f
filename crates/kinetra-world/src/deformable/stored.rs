//! Deformables in a saved world.

use kinetra_math::{Scalar, Vec3};
use kinetra_record::{Part, Read, Reader, Record, Stored, Value, Writer, ensure, record};

use super::distance::DistanceData;
use super::{DeformableData, Deformables, Load, PinData};
use crate::rollback::ensure_pose;
use crate::state::State;
use crate::store::Vacant;
use crate::{BodyHandle, Number};

record!(Load<S> { saved { node, body, wrench } });
record!(PinData<S> { saved { particle, body, point, clamp } cached { force: Vec3::ZERO } });
record!(reusing DeformableData<S> {
    saved { soft, pins, carrier, substeps, enabled, rest_time, asleep_among, user_data }
    check |it: &mut Self| it.settle()
});

impl<S: Scalar> Vacant for DeformableData<S> {
    fn vacant() -> Read<Self> {
        Ok(Self::default())
    }
}

impl<S: Scalar> Vacant for DistanceData<S> {
    fn vacant() -> Read<Self> {
        Ok(Self::default())
    }
}

/// A world that never had any writes nothing of them.
impl<S: Stored> Part for Deformables<S> {
    fn copy_from(&mut self, from: &Self) {
        let Self { all, distances, loads } = self;
        all.copy_from(&from.all);
        distances.copy_from(&from.distances);
        loads.copy_from(&from.loads);
    }

    fn is_blank(&self) -> bool {
        self.is_empty()
    }

    fn write_to(&self, out: &mut Writer) {
        out.begin();
        out.field("all", &self.all);
        out.field("distances", &self.distances);
        out.field("loads", &self.loads);
        out.end();
    }

    kinetra_record::read_by_replacing!();
}

impl<S: Stored> Record for Deformables<S> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        let mut fields = kinetra_record::Fields::of(value)?;
        let (all, distances) = (fields.read("all", reader)?, fields.read("distances", reader)?);
        let loads = fields.read("loads", reader)?;
        fields.finish().map(|()| Self { all, distances, loads })
    }
}

fn ensure_substeps(substeps: Option<u32>) -> Read {
    ensure(substeps.is_none_or(|count| (1..=1024).contains(&count)), "the substeps are not from 1 to 1024")
}

impl<S: Scalar> DeformableData<S> {
    fn settle(&mut self) -> Read {
        let fits = |pin: &PinData<S>| {
            let clamps = pin.clamp.is_none_or(|clamp| (clamp.segment as usize) < self.soft().model.segments.len());
            clamps && (pin.particle as usize) < self.soft().positions.len()
        };
        let in_order = self.pins.is_sorted_by(|a, b| a.particle < b.particle);
        ensure(self.soft.is_some() && in_order && self.pins.iter().all(fits), "its pins do not fit its description")?;
        self.carrier.map_or(Ok(()), ensure_pose)?;
        self.tether();
        ensure_substeps(self.substeps)
    }
}

impl<S: Number> State<S> {
    /// After reading: checks each handle.
    pub fn settle_deformables(&self) -> Read {
        let Deformables { all, distances, .. } = &self.deformables;
        distances.indices().try_for_each(|index| ensure_substeps(distances[index].substeps))?;
        let pinned = all.indices().flat_map(|index| &all[index].pins).map(|pin| pin.body);
        let is_there = |body: BodyHandle| self.bodies.find(body.0).is_some();
        let mut held = pinned.chain(distances.indices().flat_map(|index| distances[index].ends)).flatten();
        ensure(held.all(is_there), "the body of a pin or of a compliant distance is not there")
    }
}
