//! Soft bodies in snapshots and in saved worlds.

use std::sync::Arc;

use kinetra_collision::Aabb;
use kinetra_math::Scalar;
use kinetra_record::{Fault, Fields, Part, Read, Reader, Record, Stored, Value, Writer, ensure, record};
use kinetra_scene::Deformable;
use kinetra_scene::internal::prepare_deformable;

use crate::pressure::Gas;
use crate::{Clamp, Medium, Model, SoftBody, TieLaw};

/// A model is stored as its description. The order of its particles and segments is there too, as the body's lists
/// depend on it.
impl<S: Stored> Part for Model<S> {
    kinetra_record::plain_part!();

    fn write_to(&self, out: &mut Writer) {
        out.begin();
        if out.is_for_file() {
            out.field("description", &self.source);
            out.field("particle_of_vertex", &self.particle_of_vertex);
            out.field("segments", &self.segments);
        }
        out.end();
    }
}

impl<S: Stored> Record for Model<S> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        let mut fields = Fields::of(value)?;
        let source: Deformable = fields.read("description", reader)?;
        let mesh = prepare_deformable(&source).map_err(Fault::new)?;
        let model =
            Self::build(&source, &mesh).map_err(|error| Fault::new(format_args!("{} is out of range", error.0)))?.model;
        let (particles, segments): (Vec<u32>, Vec<[u32; 2]>) =
            (fields.read("particle_of_vertex", reader)?, fields.read("segments", reader)?);
        ensure(
            particles == model.particle_of_vertex && segments == model.segments,
            "its particles are in another order",
        )?;
        fields.finish().map(|()| model)
    }
}

record!(Medium<S> { saved { density, viscosity, wind } });
record!(Gas<S> { saved { gauge, excess, period } });
record!(Clamp<S> { saved { segment, frame } });
record!(TieLaw<S> { saved { length, compliance, damping } });

// Its owner knows its pins, and makes its tethers.
record!(reusing SoftBody<S> {
    saved {
        origin, positions, velocities, spins, loads, gas, grace, medium, drag, damping, linear_damping, surface, filter,
        self_collision, model,
    }
    derived { tethers: Arc::default(), bounds: Aabb::default(), clusters: Vec::new() }
    check |body: &mut Self| body.settle()
});

impl<S: Scalar> SoftBody<S> {
    fn settle(&mut self) -> Read {
        let count = self.model.rest.len();
        let fits = [self.positions.len(), self.velocities.len(), self.spins.len()]
            == [count, count, self.model.segments.len()];
        ensure(
            fits && self.loads.iter().all(|load| (load.0 as usize) < count),
            "its lists do not fit its description",
        )?;
        let finite = self.positions.iter().chain(&self.velocities).chain([&self.origin]).all(|it| it.is_finite());
        ensure(finite, "a position or a velocity is not finite")?;
        self.measure_bounds();
        Ok(())
    }
}
