//! One world with one scene in it.

use std::sync::Arc;

use kinetra::math::Vec3;
use kinetra::{
    BodyHandle, DeformableHandle, Event, Keyframe, Number, Profile, Scene, Settings, SpawnHandle, World, WorldError,
};

use super::Controls;
use super::report::{DeformableOutcome, Frozen, Outcome};
use crate::coordinates::label;

#[derive(Clone)]
pub struct Simulation<S: Number> {
    pub world: World<S>,
    pub course: Course<S>,
    /// The sum over its steps, if the world is profiled.
    pub profile: Profile,
}

/// What a run does to a world between its steps, and notes of them.
#[derive(Clone)]
pub struct Course<S> {
    pub spawn: SpawnHandle,
    /// In `f64` whatever the world's number type, so that controls change at the same steps in each (s).
    timestep: f64,
    /// The controls' clock reads `start_time` and this many steps (s).
    start_time: f64,
    steps: u64,
    has_stepped: bool,
    controls: Option<Arc<Controls>>,
    ctrl: Vec<S>,
    /// Each body that stopped being finite, and the time at which it did.
    frozen: Vec<(BodyHandle, f64)>,
    frozen_deformables: Vec<(DeformableHandle, f64)>,
}

impl<S: Number> Course<S> {
    pub fn timestep(&self) -> S {
        S::from_f64(self.timestep)
    }

    /// Notes what a step has frozen, and readies the next.
    pub fn follow_step(&mut self, world: &mut World<S>) -> Result<(), WorldError> {
        for event in world.events() {
            match *event {
                Event::Frozen(body) => self.frozen.push((body, world.time())),
                Event::DeformableFrozen(handle) => self.frozen_deformables.push((handle, world.time())),
                _ => {}
            }
        }
        (self.steps, self.has_stepped) = (self.steps + 1, true);
        self.set_controls(world)
    }

    /// Gives the actuators the file's controls for the coming step.
    fn set_controls(&mut self, world: &mut World<S>) -> Result<(), WorldError> {
        let Some(controls) = &self.controls else { return Ok(()) };
        let time = self.start_time + self.steps as f64 * self.timestep;
        controls.for_step(time, self.timestep, |actuator, control| self.ctrl[actuator] = S::from_f64(control));
        world.spawned_mut(self.spawn)?.set_ctrl(&self.ctrl)
    }
}

impl<S: Number> Simulation<S> {
    pub fn new(scene: &Scene, settings: Settings, controls: Option<Controls>) -> Result<Self, WorldError> {
        let mut world = World::with_settings(settings)?;
        let spawn = world.spawn(scene)?;
        Ok(Self::of(world, spawn, scene.options.timestep, controls))
    }

    /// It must be [started](Self::start_from) before it steps.
    pub fn of(world: World<S>, spawn: SpawnHandle, timestep: f64, controls: Option<Controls>) -> Self {
        let (controls, ctrl, frozen) = (controls.map(Arc::new), Vec::new(), Vec::new());
        Self {
            world,
            profile: Profile::default(),
            course: Course {
                spawn,
                timestep,
                start_time: 0.0,
                steps: 0,
                has_stepped: false,
                controls,
                ctrl,
                frozen,
                frozen_deformables: Vec::new(),
            },
        }
    }

    pub fn start_at(&mut self, start: &Keyframe) -> Result<(), WorldError> {
        self.world.set_time(start.time)?;
        self.world.spawned_mut(self.course.spawn)?.set_keyframe(start)?;
        self.start_from(start.time)
    }

    /// A time that is a whole number of steps counts as those, so that a resumed run gets the very same controls.
    pub fn start_from(&mut self, time: f64) -> Result<(), WorldError> {
        let steps = time / S::from_f64(self.course.timestep).to_f64();
        let is_whole = (0.0..1e15).contains(&steps) && (steps - steps.round()).abs() < 1e-4;
        (self.course.start_time, self.course.steps) = if is_whole { (0.0, steps.round() as u64) } else { (time, 0) };
        self.course.ctrl = self.world.spawned(self.course.spawn)?.ctrl().to_vec();
        self.course.set_controls(&mut self.world)
    }

    pub fn step(&mut self) -> Result<(), WorldError> {
        self.world.step(self.course.timestep())?;
        self.world.profile().into_iter().for_each(|profile| self.profile += profile);
        self.course.follow_step(&mut self.world)
    }

    pub fn time(&self) -> f64 {
        self.world.time()
    }

    /// `qpos` and `qvel`.
    pub fn coordinates(&self) -> Result<(Vec<f64>, Vec<f64>), WorldError> {
        let spawned = self.world.spawned(self.course.spawn)?;
        Ok((widened(spawned.qpos()), widened(spawned.qvel())))
    }

    /// Those of every deformable, in the scene's order.
    pub fn vertices(&self) -> Result<Vec<[f64; 3]>, WorldError> {
        let mut vertices = Vec::new();
        for &handle in self.world.spawned(self.course.spawn)?.deformables() {
            vertices.extend(self.world.deformable(handle)?.vertices().map(triple));
        }
        Ok(vertices)
    }

    fn deformable_outcome(&self, handle: DeformableHandle) -> Result<DeformableOutcome, WorldError> {
        let deformable = self.world.deformable(handle)?;
        Ok(DeformableOutcome {
            name: deformable.description().name.clone(),
            center_of_mass: triple(deformable.center_of_mass()),
            total_pin_force: triple(deformable.total_pin_force()),
            vertices: deformable.vertices().map(triple).collect(),
            velocities: deformable.velocities().map(triple).collect(),
        })
    }

    pub fn sensordata(&self) -> Result<Vec<f64>, WorldError> {
        Ok(widened(self.world.spawned(self.course.spawn)?.sensordata().to_vec()))
    }

    /// What the sensors read at the present state, whereas [`Self::sensordata`] is a step behind.
    pub fn present_sensordata(&self) -> Result<Vec<f64>, WorldError> {
        if self.sensordata()?.is_empty() {
            return Ok(Vec::new());
        }
        // A copy's next step reads them as any row's are read, under any solver.
        let mut copy = self.clone();
        copy.step()?;
        copy.sensordata()
    }

    pub fn outcome(&self) -> Result<Outcome, WorldError> {
        let (qpos, qvel) = self.coordinates()?;
        let bodies = self.world.spawned(self.course.spawn)?.bodies().enumerate();
        let frozen = bodies.filter_map(|(index, (name, handle))| {
            let &(_, time) = self.course.frozen.iter().find(|&&(body, _)| body == handle)?;
            Some(Frozen { body: label(name, "body", index), time })
        });
        let deformables = self.world.spawned(self.course.spawn)?.deformables();
        let mut frozen: Vec<_> = frozen.collect();
        for &(handle, time) in &self.course.frozen_deformables {
            frozen.push(Frozen { body: self.world.deformable(handle)?.description().name.clone(), time });
        }
        let unfrozen = self.world.bodies().filter(|body| body.is_enabled());
        Ok(Outcome {
            time: self.time(),
            qpos,
            qvel,
            act: widened(self.world.spawned(self.course.spawn)?.act()),
            sensordata: if self.course.has_stepped { self.sensordata()? } else { self.present_sensordata()? },
            hash: format!("{:016x}", self.world.state_hash()),
            kinetic_energy: unfrozen.fold(0.0, |sum, body| sum + body.kinetic_energy().to_f64()),
            deformables: deformables.iter().map(|&it| self.deformable_outcome(it)).collect::<Result<_, _>>()?,
            frozen,
        })
    }
}

fn triple<S: Number>(vector: Vec3<S>) -> [f64; 3] {
    vector.cast().to_array()
}

fn widened<S: Number>(values: Vec<S>) -> Vec<f64> {
    values.into_iter().map(S::to_f64).collect()
}
