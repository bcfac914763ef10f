//! Reading the sensors of spawned scenes.
//!
//! A step's readings are of the state that it began in. Those that need no forces are taken from that state. The
//! others come from the solver's evaluation of it; the impulse solver makes none, and gives means over the step.

mod contacts;
mod coordinates;
mod frames;
mod loads;
mod plan;
mod shapes;
mod view;

use std::sync::Arc;

use kinetra_math::{Motion, Scalar, Wrench};
use kinetra_record::{Part, overlay};
use kinetra_scene::SensorKind;
pub(crate) use plan::SensorPlan;
use plan::{Probe, Target};

use crate::state::State;
use crate::{Number, SpawnRef};

/// The sensors of one spawned scene.
#[derive(Clone, Debug)]
pub(crate) struct Sensors<S> {
    plan: Arc<SensorPlan<S>>,
    values: Vec<S>,
    work: Work<S>,
}

overlay!(Sensors<S> { saved { values } kept { plan, work } });

/// What the sensors of a scene share in one reading. A list is empty unless a sensor needs it.
#[derive(Clone, Debug, Default)]
struct Work<S> {
    time: S,
    /// How long before the present poses the forces and accelerations hold (s).
    lag: S,
    /// Whether a solver has just evaluated the awake articulations.
    is_evaluated: bool,
    /// What the solver keeps of the actuators, while they are evaluated.
    kept_forces: Vec<S>,
    /// By link, of the point that it turns about. Early in a step of the impulse solver it is the velocity.
    accelerations: Vec<Motion<S>>,
    /// By link, the wrench from its parent, about its origin. Until that is known it is the applied wrench.
    loads: Vec<Wrench<S>>,
    contacts: Vec<contacts::Sample<S>>,
    /// Has the bit of each body with one of those, by its index modulo 64.
    touched: u64,
    sights: Vec<shapes::Sight<S>>,
    /// For [`kinetra_dynamics::internal::Workspace::link_accelerations`].
    tree_motions: Vec<Motion<S>>,
    /// By link of an articulation, the scene's link if that is felt.
    tree_links: Vec<u32>,
}

impl<S: Scalar> Sensors<S> {
    pub fn new(plan: SensorPlan<S>) -> Box<Self> {
        let values = vec![S::ZERO; plan.probes.last().map_or(0, |probe| probe.values.end)];
        Box::new(Self { plan: Arc::new(plan), values, work: Work::default() })
    }
}

impl<S: Number> Sensors<S> {
    pub fn copy(to: &mut Option<Box<Self>>, from: &Option<Box<Self>>) {
        match (to, from) {
            (Some(to), Some(from)) if Arc::ptr_eq(&to.plan, &from.plan) => to.copy_from(from),
            (to, from) => *to = from.clone(),
        }
    }
}

/// A scene as its sensors see it.
#[derive(Clone, Copy)]
struct Reader<'a, S> {
    state: &'a State<S>,
    spawn: SpawnRef<'a, S>,
    plan: &'a SensorPlan<S>,
}

impl<S: Number> State<S> {
    /// Notes what a step changes before its sensors are read: the time, the velocities and the user's wrenches.
    pub fn prepare_sensors(&mut self) {
        self.for_sensors(&|reader, _, work| {
            (work.time, work.lag, work.is_evaluated) = (reader.state.clock.reading(), S::ZERO, false);
            reader.note_motions(work);
        });
    }

    /// Reads every sensor, when a solver has evaluated the present state.
    pub fn read_sensors(&mut self) {
        self.for_sensors(&|reader, values, work| {
            work.is_evaluated = true;
            reader.find_sights(&mut work.sights);
            reader.find_accelerations(work);
            reader.find_forces(work);
            values.fill(S::ZERO);
            reader.plan.probes.iter().for_each(|probe| reader.read_probe(probe, values, work));
        });
    }

    /// Reads the sensors that need no forces, at the start of a step of the impulse solver.
    pub fn read_state_sensors(&mut self) {
        for place in 0..self.sensing.len() {
            self.evaluate_drives(self.sensing.members()[place]);
        }
        self.for_sensors(&|reader, values, work| {
            reader.find_sights(&mut work.sights);
            reader.read(false, values, work);
        });
    }

    /// Reads the others, at its end.
    pub fn read_force_sensors(&mut self) {
        self.for_sensors(&|reader, values, work| {
            work.lag = reader.state.clock.dt * S::HALF;
            reader.find_mean_accelerations(work);
            reader.find_forces(work);
            reader.read(true, values, work);
        });
    }

    #[expect(clippy::type_complexity, reason = "a name for the closure's type would say less")]
    fn for_sensors(&mut self, read: &dyn Fn(Reader<S>, &mut [S], &mut Work<S>)) {
        for place in 0..self.sensing.len() {
            let index = self.sensing.members()[place];
            let Some(mut sensors) = self.spawns[index].sensors.take() else { continue };
            let Sensors { plan, values, work } = &mut *sensors;
            read(Reader { state: self, spawn: self.spawn_ref(index), plan }, values, work);
            self.spawns[index].sensors = Some(sensors);
        }
    }
}

impl<S: Number> Reader<'_, S> {
    fn find_forces(self, work: &mut Work<S>) {
        self.find_contacts(work);
        self.find_loads(work);
    }

    /// Reads the sensors that need forces, or the others.
    fn read(self, with_forces: bool, values: &mut [S], work: &mut Work<S>) {
        for probe in self.plan.probes.iter().filter(|probe| probe.needs_forces == with_forces) {
            values[probe.values.clone()].fill(S::ZERO);
            self.read_probe(probe, values, work);
        }
    }

    /// Its values begin as zeros, and stay so if its body has been removed.
    #[inline(always)]
    fn read_probe(self, probe: &Probe<S>, values: &mut [S], work: &mut Work<S>) {
        let values = &mut values[probe.values.clone()];
        match (probe.kind, &probe.target) {
            (SensorKind::Touch, Target::Part(part)) => values[0] = self.touch(part, work).unwrap_or(S::ZERO),
            (SensorKind::Force | SensorKind::Torque, Target::Part(part)) => {
                _ = self.read_load(probe.kind, part, values, work)
            }
            (SensorKind::Position | SensorKind::Velocity, &Target::Joint { index, .. }) if values.len() == 1 => {
                values[0] = self.read_coordinate(probe.kind, index).unwrap_or(S::ZERO)
            }
            _ => _ = self.measure(probe, values, work),
        }
        if let Some(bound) = probe.bound {
            values.iter_mut().for_each(|value| *value = value.clamped(-bound, bound));
        }
    }

    fn measure(self, probe: &Probe<S>, values: &mut [S], work: &mut Work<S>) -> Option<()> {
        use SensorKind::*;
        match (probe.kind, &probe.target) {
            (Idle(_), _) => {}
            (Clock, _) => values[0] = work.time,
            (KineticEnergy, _) => values[0] = self.kinetic_energy(),
            (PotentialEnergy, _) => values[0] = self.potential_energy(),
            (Contacts { choice, .. }, _) => self.read_contacts(probe, choice, values, &mut work.contacts),
            (kind, Target::Scene) => self.read_subtree(kind, 0..self.plan.links.len(), values),
            (kind, Target::Subtree(links)) => self.read_subtree(kind, links.clone(), values),
            (kind, &Target::Joint { index, margin }) => self.read_joint(kind, index, margin, values)?,
            (kind, &Target::Tendon { index, margin }) => values[0] = self.read_tendon(kind, index, margin, work)?,
            (kind, &Target::Actuator(index)) => values[0] = self.read_actuator(kind, index),
            (Rangefinder, Target::Part(part)) => self.read_ray(part, &probe.fields, &work.sights, values)?,
            (Inside, Target::Part(part)) => {
                let inside = self.holds(probe.reference.part()?, self.frame(part)?.position())?;
                values[0] = S::from_int(inside.into());
            }
            (Distance | DistanceNormal | NearestPoints, Target::Part(part)) => self.read_gap(probe, part, values)?,
            (_, Target::Part(part)) => self.read_frame(probe, part, values, work)?,
        }
        Some(())
    }
}
