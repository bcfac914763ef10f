//! Pins, clamps and tethers.
//!
//! A pinned particle is put where its body is predicted to be. Elements then see it with a share of that body's mass,
//! and what they push it by goes to the body. The shares keep the body's many pins from overshooting together: Tonge,
//! Benevolenski and Voroshilov, *Mass Splitting for Jitter-Free Parallel Rigid Body Simulation* (2012).

use kinetra_math::{Quat, Row, Scalar, Vec3, Wrench};

use crate::elements::strand::{Spin, angle_between, turned};
use crate::particle::{Particles, Slot, softness};
use crate::step::Substep;
use crate::{Model, Proxies};

/// Holds the orientation of a rod's segment.
#[derive(Clone, Copy, Debug)]
pub struct Clamp<S> {
    pub segment: u32,
    /// In the frame of what holds it.
    pub frame: Quat<S>,
}

/// A pin during a step.
#[derive(Clone, Debug)]
pub struct Anchor<S> {
    /// In its body's model.
    particle: u32,
    proxy: u32,
    /// In the proxy's frame: where it is to be when the step ends, and how far it has to go.
    point: Vec3<S>,
    way: Vec3<S>,
    clamp: Option<Clamp<S>>,
    /// The clamp's stiffness, its share of the body's inverse inertia, and the turn at which it would be relaxed.
    grip: S,
    turning_weight: S,
    relaxed: Vec3<S>,
    /// What it has given its proxy in this step (N·s).
    pub impulse: Vec3<S>,
}

/// What the anchors of one body act on.
pub(crate) struct Held<'a, S> {
    pub model: &'a Model<S>,
    /// The island's index of the body's first particle.
    pub first: usize,
    pub particles: &'a mut Particles<S>,
    pub spins: &'a mut [Row<S>],
    pub proxies: &'a mut Proxies<S>,
}

impl<S: Scalar> Anchor<S> {
    /// `point` and the clamp's frame are in the proxy's frame.
    pub fn new(particle: u32, proxy: u32, point: Vec3<S>, clamp: Option<Clamp<S>>) -> Self {
        let (way, relaxed, impulse) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO);
        Self { particle, proxy, point, way, clamp, grip: S::ZERO, turning_weight: S::ZERO, relaxed, impulse }
    }

    pub(crate) fn particle(&self) -> usize {
        self.particle as usize
    }

    /// Anchors can move each other if they have this in common.
    pub(crate) fn root_coordinate(&self, proxies: &Proxies<S>) -> Option<usize> {
        proxies.columns(self.proxy).first().map(|column| column.0 as usize)
    }

    /// Gives the particle its share of a body that has `sharing` anchors.
    pub(crate) fn begin_step(&mut self, held: &mut Held<'_, S>, sharing: S) {
        let (proxy, model) = (&held.proxies.all[self.proxy as usize], held.model);
        let (slot, arm) = (&mut held.particles.slots[held.first + self.particle()], proxy.axes * self.point);
        let along = |axis: Vec3<S>| Wrench::from_force_at(axis, arm);
        let mobilities = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| proxy.response(along(axis)).dot(along(axis)));
        let share = |mobility: S| mobility * model.root_mass * sharing * model.root_mass;
        let weight = share(mobilities[0] + mobilities[1] + mobilities[2]);
        *slot = Slot::new(slot.get().predicted, weight / (S::ONE + weight * model.masses[self.particle()]), Vec3::ZERO);
        self.turning_weight = share(proxy.turning_mobility() * model.spacing) * model.spacing;

        // A pin that was moved takes the whole step to get there. One that merely gave under its load does not.
        let way = self.point - proxy.pose.inverse_point(slot.get().predicted);
        if !proxy.is_movable() || way.abs().max_component() > model.spacing * S::from_f64(0.1) {
            self.way = way;
        }
    }

    pub(crate) fn place(&mut self, held: &mut Held<'_, S>, substep: &Substep<S>) {
        let (proxy, index) = (&held.proxies.all[self.proxy as usize], held.first + self.particle());
        let target = proxy.point(self.point - self.way * (S::ONE - substep.progress));
        let particle = held.particles.slots[index].get();
        let change = target - particle.predicted;
        held.particles.strides[index] += change;
        held.particles.slots[index] = Slot::new(target, particle.weight, change * -held.model.masses[self.particle()]);

        // A spring to a given orientation is more inertia, and a shift of the prediction.
        let Some(Clamp { segment, frame }) = self.clamp else { return };
        let (segment, model) = (segment as usize, held.model);
        let spin = Spin::from_columns(held.spins[segment]);
        let yielding = softness(model.clamp_periods[segment], substep.rate) + self.turning_weight;
        self.grip = S::ONE / yielding.larger(S::from_f64(1e-5));
        let (error, stiffening) = (angle_between(spin.frame, proxy.pose.rotation * frame), spin.stiffening + self.grip);
        let shift = error * (self.grip / (model.inertias[segment] + stiffening));
        self.relaxed = spin.turn + error;
        held.spins[segment] =
            Spin { frame: turned(spin.frame, shift), turn: spin.turn + shift, stiffening }.to_columns();
    }

    /// Hands the substep's load to the proxy.
    pub(crate) fn pass_on(&mut self, held: &mut Held<'_, S>, substep: &Substep<S>) {
        let (particle, model) = (held.particles.slots[held.first + self.particle()].get(), held.model);
        let force = particle.push - particle.correction() * model.masses[self.particle()];
        self.impulse += force * (substep.rate * model.root_mass) * model.root_mass;
        let proxy = &held.proxies.all[self.proxy as usize];
        if proxy.is_movable() {
            let mut push = Wrench::from_force_at(force, particle.predicted - proxy.pose.translation);
            if let Some(clamp) = self.clamp {
                let strain = Spin::from_columns(held.spins[clamp.segment as usize]).turn - self.relaxed;
                push.torque += strain * (self.grip * model.spacing) * model.spacing;
            }
            held.proxies.push(self.proxy, push, model.root_mass);
        }
    }
}

/// Keeps a particle within reach of a pinned one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tether<S> {
    pub particle: u32,
    pub anchor: u32,
    /// In metres.
    pub length: S,
}

pub(crate) fn solve_tethers<S: Scalar>(tethers: &[Tether<S>], slots: &mut [Slot<S>]) {
    for &Tether { particle, anchor, length } in tethers {
        let (free, held) = (slots[particle as usize].get(), slots[anchor as usize].get());
        let line = free.to(&held);
        let square = line.length_squared();
        if square > length * length {
            let distance = square.sqrt();
            let pull = line * ((distance - length) / (distance * (free.weight + held.weight)));
            slots[particle as usize].push(pull);
            slots[anchor as usize].push(-pull);
        }
    }
}
