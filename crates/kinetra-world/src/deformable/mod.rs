//! Cloth, rope, rods and soft solids in a world. `kinetra-deformable` solves them.
//!
//! They take their substeps after the rigid step. The bodies that they touch get the last step's load as a force in
//! that step, and afterwards only the difference from the new load.

mod coupling;
mod distance;
mod edit;
mod ray;
mod step;
mod stored;
mod surroundings;
mod view;

pub use distance::{CompliantDistanceMut, CompliantDistanceRef};
pub use edit::DeformableMut;
use kinetra_deformable::{Clamp, Medium, OutOfRange, SoftBody};
use kinetra_math::{Pose, Scalar, Vec3, Wrench};
use kinetra_scene::internal::{Prepared, Resolved, prepare_deformable};
use kinetra_scene::{Deformable, Fluid};
pub use ray::DeformableHit;
pub(crate) use step::Scratch;
pub use view::DeformableRef;

use crate::error::{Checked, applicable, finite_vector};
use crate::state::State;
use crate::store::Arena;
use crate::{BodyHandle, CompliantDistanceHandle, DeformableHandle, Event, Number, World, WorldError};

#[derive(Clone, Debug, Default)]
pub(crate) struct Deformables<S> {
    all: Arena<DeformableData<S>>,
    distances: Arena<distance::DistanceData<S>>,
    /// By node, and then by body.
    loads: Vec<Load<S>>,
}

/// What deformables applied to a body in the last step in which it was awake.
#[derive(Clone, Copy, Debug)]
struct Load<S> {
    node: u32,
    body: BodyHandle,
    /// In the world's axes, about its centre of mass.
    wrench: Wrench<S>,
}

#[derive(Clone, Debug, Default)]
struct DeformableData<S> {
    /// `None` while an island has it, and in a free slot.
    soft: Option<SoftBody<S>>,
    /// In the order of their particles.
    pins: Vec<PinData<S>>,
    /// If one body has all the pins, its pose after the last step.
    carrier: Option<Pose<S>>,
    substeps: Option<u32>,
    enabled: bool,
    /// For how long it has been at rest (s).
    rest_time: S,
    /// While it sleeps, a hash of what is around it.
    asleep_among: Option<u64>,
    user_data: u64,
}

#[derive(Clone, Copy, Debug)]
struct PinData<S> {
    particle: u32,
    /// `None` is the world.
    body: Option<BodyHandle>,
    /// In that body's frame, as is the clamp.
    point: Vec3<S>,
    clamp: Option<Clamp<S>>,
    /// What it applied to that body over the last step (N).
    force: Vec3<S>,
}

impl<S: Scalar> DeformableData<S> {
    fn soft(&self) -> &SoftBody<S> {
        self.soft.as_ref().expect("a deformable is lent only within a step")
    }

    fn soft_mut(&mut self) -> &mut SoftBody<S> {
        self.soft.as_mut().expect("a deformable is lent only within a step")
    }

    fn tether(&mut self) {
        let pinned: Vec<_> = self.pins.iter().map(|pin| pin.particle).collect();
        self.soft_mut().tether(&pinned);
    }

    /// The body that has all its pins.
    fn carrying_body(&self) -> Option<u32> {
        let body = self.pins.first()?.body?;
        self.pins.iter().all(|pin| pin.body == Some(body)).then_some(body.0.index)
    }
}

impl<S: Scalar> Deformables<S> {
    fn is_empty(&self) -> bool {
        self.all.slots() == 0 && self.distances.slots() == 0
    }

    /// Whether a deformable or a compliant distance holds this node.
    pub fn hold(&self, node: u32) -> bool {
        self.loads.binary_search_by_key(&node, |load| load.node).is_ok()
    }

    pub fn awake_particles(&self) -> usize {
        let awake = self.all.indices().map(|index| &self.all[index]).filter(|it| it.asleep_among.is_none());
        awake.map(|it| it.soft().positions.len()).sum()
    }
}

fn out_of_range(OutOfRange(what): OutOfRange) -> WorldError {
    WorldError::InvalidValue { what, requirement: "within the range of the world's number type" }
}

fn checked_medium<S: Scalar>(fluid: &Fluid) -> Checked<Medium<S>> {
    Medium::new(fluid).ok_or(WorldError::InvalidValue { what: "the fluid", requirement: "finite, and not negative" })
}

/// A deformable that has been checked and converted, so that adding it cannot fail.
struct NewDeformable<S> {
    data: DeformableData<S>,
    /// For each pin, the scene's index of its body. Until it is added, its pins are on the world.
    pin_bodies: Vec<Option<usize>>,
}

impl<S: Number> NewDeformable<S> {
    fn new(source: &Deformable, mesh: &Prepared, pin_bodies: &[Option<usize>], fluid: &Fluid) -> Checked<Self> {
        let convert = || {
            let mut soft = S::new_soft_body(source, mesh).map_err(out_of_range)?;
            soft.medium = checked_medium(fluid)?;
            let mut pins = Vec::new();
            for (pin, &body) in mesh.pins.iter().zip(pin_bodies) {
                let particle = soft.model.particle_of_prepared[pin.particle as usize];
                let point = finite_vector("each pin", soft.origin + soft.positions[particle as usize])?;
                let clamp = pin.clamped_edge.map(|segment| Clamp { segment, frame: soft.frame(segment as usize) });
                pins.push((PinData { particle, body: None, point, clamp, force: Vec3::ZERO }, body));
            }
            pins.sort_by_key(|pin| pin.0.particle);
            let ((pins, pin_bodies), Deformable { substeps, user_data, .. }) = (pins.into_iter().unzip(), source);
            let (substeps, user_data) = (*substeps, *user_data);
            let mut data =
                DeformableData { soft: Some(soft), pins, substeps, enabled: true, user_data, ..Default::default() };
            data.tether();
            Ok(Self { data, pin_bodies })
        };
        convert().map_err(|error: WorldError| error.within("deformable", &source.name))
    }
}

impl<S: Scalar> PinData<S> {
    /// Goes from the world to a body at `pose`.
    fn move_onto(&mut self, body: BodyHandle, pose: Pose<S>) {
        (self.body, self.point) = (Some(body), pose.inverse_point(self.point));
        self.clamp.iter_mut().for_each(|clamp| clamp.frame = pose.rotation.inverse() * clamp.frame);
    }
}

/// The deformables and compliant distances of a scene, ready to add.
pub(crate) struct DeformablePlan<S> {
    deformables: Vec<NewDeformable<S>>,
    distances: Vec<(distance::DistanceData<S>, [Option<usize>; 2])>,
}

/// What they became, in the scene's order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spawned {
    pub deformables: Vec<DeformableHandle>,
    pub distances: Vec<CompliantDistanceHandle>,
}

impl<S: Number> DeformablePlan<S> {
    /// `hosts` has, for each of the scene's bodies, the one that it is simulated as and its pose in that.
    pub fn new(scene: &Resolved, hosts: &[(usize, Pose<f64>)]) -> Checked<Self> {
        let fluid = &scene.scene.options.fluid;
        let deformables =
            scene.deformables.iter().map(|it| NewDeformable::new(it.deformable, &it.prepared, &it.pin_bodies, fluid));
        let distances = scene.distances.iter().map(|it| {
            let anchor =
                |side: usize| it.bodies[side].map_or(Pose::IDENTITY, |body| hosts[body].1) * it.distance.anchors[side];
            Ok((distance::DistanceData::new(it.distance, [anchor(0), anchor(1)])?, it.bodies))
        });
        Ok(Self { deformables: deformables.collect::<Checked<_>>()?, distances: distances.collect::<Checked<_>>()? })
    }

    /// `bodies` has the handle of each of the scene's.
    pub fn carry_out(self, bodies: &[BodyHandle], state: &mut State<S>) -> Spawned {
        let deformables = self.deformables.into_iter().map(|it| state.insert_deformable(it, bodies)).collect();
        let place = |(data, ends): (_, [Option<usize>; 2])| {
            state.insert_distance(data, ends.map(|end| end.map(|it| bodies[it])))
        };
        Spawned { deformables, distances: self.distances.into_iter().map(place).collect() }
    }
}

impl<S: Number> World<S> {
    /// Adds cloth, rope, rods or a soft solid, in a vacuum. [`Deformable::validate`] tells what is repaired in its mesh.
    ///
    /// Pins that name a body need a scene. Here, use [`DeformableMut::pin`].
    pub fn add_deformable(&mut self, deformable: &Deformable) -> Result<DeformableHandle, WorldError> {
        let mesh = prepare_deformable(deformable)?;
        let remedy = "spawn both in one scene, or add it first and then pin it by the body's handle";
        applicable(mesh.pins.iter().all(|pin| pin.body.is_none()), "a pin names a body", remedy)?;
        let new = NewDeformable::new(deformable, &mesh, &vec![None; mesh.pins.len()], &Fluid::VACUUM)?;
        Ok(self.state.insert_deformable(new, &[]))
    }

    /// Removes a deformable, and wakes what it touched.
    pub fn remove_deformable(&mut self, deformable: DeformableHandle) -> Result<(), WorldError> {
        let index = deformable.find(&self.state.deformables.all)?;
        self.state.disturb_deformable(index);
        self.state.deformables.all[index] = DeformableData::default();
        self.state.deformables.all.remove(index);
        Ok(())
    }

    /// Removes those of a scene's deformables and compliant distances that are still there.
    pub(crate) fn remove_spawned(&mut self, spawned: &Spawned) {
        spawned.deformables.iter().for_each(|&it| drop(self.remove_deformable(it)));
        spawned.distances.iter().for_each(|&it| drop(self.remove_compliant_distance(it)));
    }
}

impl<S: Number> State<S> {
    fn deformable_handle(&self, index: u32) -> DeformableHandle {
        DeformableHandle(self.deformables.all.key(index))
    }

    fn insert_deformable(
        &mut self,
        NewDeformable { mut data, pin_bodies }: NewDeformable<S>,
        bodies: &[BodyHandle],
    ) -> DeformableHandle {
        for (pin, body) in data.pins.iter_mut().zip(pin_bodies) {
            if let Some(body) = body.map(|body| bodies[body]) {
                pin.move_onto(body, self.bodies[body.0.index].pose);
            }
        }
        let index = self.deformables.all.insert(data);
        self.note_carrier(index);
        self.deformable_handle(index)
    }

    fn note_carrier(&mut self, index: u32) {
        let data = &mut self.deformables.all[index];
        data.carrier = data.carrying_body().map(|body| self.bodies[body].pose);
    }

    fn wake_deformable(&mut self, index: u32) {
        self.deformables.all[index].rest_time = S::ZERO;
        if self.deformables.all[index].asleep_among.take().is_some() {
            self.events.push(Event::DeformableWoke(self.deformable_handle(index)));
        }
    }

    /// Calls `visit` for each deformable, with the state to change.
    fn for_deformables(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        for index in 0..self.deformables.all.slots() {
            if self.deformables.all.contains(index) {
                visit(self, index);
            }
        }
    }

    /// Does nothing if the deformable has been removed.
    pub fn set_wind_around(&mut self, deformable: DeformableHandle, wind: Vec3<S>) {
        let Ok(index) = deformable.find(&self.deformables.all) else { return };
        if std::mem::replace(&mut self.deformables.all[index].soft_mut().medium.wind, wind) != wind {
            self.wake_deformable(index);
        }
    }

    pub fn wake_deformables(&mut self) {
        self.for_deformables(Self::wake_deformable);
    }

    /// Lets go of a body that is being removed.
    pub fn unpin_from(&mut self, body: u32) {
        let body = Some(self.body_handle(body));
        self.remove_distances_at(body);
        self.for_deformables(|state, index| {
            let data = &mut state.deformables.all[index];
            if data.pins.extract_if(.., |pin| pin.body == body).count() > 0 {
                data.tether();
                state.note_carrier(index);
                state.wake_deformable(index);
            }
        });
    }

    pub fn shift_deformables(&mut self, origin: Vec3<S>) {
        self.deformables.distances.slots_mut().iter_mut().for_each(|distance| distance.shift_origin(origin));
        self.for_deformables(|state, index| {
            let data = &mut state.deformables.all[index];
            data.soft_mut().origin -= origin;
            data.pins.iter_mut().filter(|pin| pin.body.is_none()).for_each(|pin| pin.point -= origin);
            data.carrier.iter_mut().for_each(|pose| pose.translation -= origin);
        });
    }
}
