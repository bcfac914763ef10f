//! Energy and the cost of steps, for the plots.

use std::collections::VecDeque;

use anyhow::Result;
use kinetra::math::Vec3;
use kinetra::{BodyKind, Number, Profile, World};

use super::hand::mechanisms;
use crate::subject::Reading;

/// Two minutes at 144 frames a second.
const MOST_READINGS: usize = 17_280;

pub struct Meter {
    readings: VecDeque<Reading>,
    /// Of the steps since the last reading.
    profile: Profile,
    /// Of each deformable's vertices (kg).
    vertex_masses: Vec<Vec<f64>>,
    /// In joules.
    first_gravitational_energy: f64,
    typical_weight: f64,
}

impl Meter {
    pub fn new<S: Number>(world: &World<S>) -> Result<Self> {
        let masses: Vec<_> = mechanisms(world).into_iter().map(|it| it.1).collect();
        // Each kilogram has a say, so a robot among pebbles sets the scale.
        let typical_mass = masses.iter().map(|mass| mass * mass).sum::<f64>() / masses.iter().sum::<f64>();
        let mut meter = Self {
            readings: VecDeque::new(),
            profile: Profile::default(),
            vertex_masses: world.deformables().map(|it| it.description().vertex_masses()).collect::<Result<_, _>>()?,
            first_gravitational_energy: 0.0,
            typical_weight: if typical_mass > 0.0 { 9.81 * typical_mass } else { 10.0 },
        };
        meter.first_gravitational_energy = meter.energies(world)[1];
        Ok(meter)
    }

    pub fn readings(&self) -> &VecDeque<Reading> {
        &self.readings
    }

    /// In newtons, on Earth.
    pub fn typical_weight(&self) -> f64 {
        self.typical_weight
    }

    pub fn count_step<S: Number>(&mut self, world: &World<S>) {
        if let Some(profile) = world.profile() {
            self.profile += profile;
        }
    }

    pub fn forget_after(&mut self, tick: u64) {
        while self.readings.pop_back_if(|it| it.tick > tick).is_some() {}
    }

    pub fn take_reading<S: Number>(&mut self, world: &World<S>, tick: u64, first_tick: u64) {
        let (profile, steps) = (&self.profile, self.profile.steps());
        if steps == 0 {
            return;
        }
        let [kinetic_energy, gravitational_energy] = self.energies(world);
        self.readings.push_back(Reading {
            tick,
            time: world.time(),
            kinetic_energy,
            gravitational_energy: gravitational_energy - self.first_gravitational_energy,
            stages: profile.stages().map(|(name, time)| (name, time.as_secs_f64() / steps as f64)).collect(),
            counts: profile.counts().map(|(name, count)| (name, count / steps)).collect(),
        });
        self.profile = Profile::default();
        while self.readings.len() > MOST_READINGS || self.readings[0].tick < first_tick {
            self.readings.pop_front();
        }
    }

    /// Kinetic and gravitational (J).
    fn energies<S: Number>(&self, world: &World<S>) -> [f64; 2] {
        let (mut kinetic, mut moment) = (0.0, Vec3::<f64>::ZERO);
        for body in world.bodies().filter(|it| matches!(it.kind(), BodyKind::Dynamic | BodyKind::Link)) {
            kinetic += if body.is_enabled() { body.kinetic_energy().to_f64() } else { 0.0 };
            moment += body.center_of_mass().cast() * (body.mass_properties().mass * body.gravity_scale()).to_f64();
        }
        for (deformable, masses) in world.deformables().zip(&self.vertex_masses) {
            let doubled = deformable.velocities().zip(masses).map(|(it, mass)| mass * it.length_squared().to_f64());
            kinetic += if deformable.is_enabled() { 0.5 * doubled.sum::<f64>() } else { 0.0 };
            moment += deformable.center_of_mass().cast() * deformable.mass().to_f64();
        }
        [kinetic, -moment.dot(world.settings().gravity)]
    }
}
