//! A step of the soft bodies that may touch each other or the same rigid bodies.

use std::ops::Range;

use kinetra_math::{LaneScratch, Scalar, Vec3};

use crate::anchor::{Held, solve_tethers};
use crate::contact::Contacts;
use crate::elements::strand::{Spin, turned};
use crate::mutual::Mutual;
use crate::particle::{Particles, Slot};
use crate::rigid::Turning;
use crate::step::Substep;
use crate::support::{Given, solve_supports};
use crate::sweep::Sweep;
use crate::{Anchor, Member, Obstacle, Outcome, Proxies, SoftBody, Step, Support, Tie};

/// A particle that is farther than this from its island's origin is lost (m).
const FARTHEST: f64 = 1e8;

/// The most sweeps over the contacts in a substep. More than one is for layers that are pressed into each other, and
/// for a light body that is pressed against its supports.
const MOST_ROUNDS: u32 = 12;

/// The most sweeps over the supports alone, before those.
const FIRST_SUPPORT_ROUNDS: u32 = 4;

/// What a world fills in, has solved, and reads back. No result depends on an earlier use.
#[derive(Default)]
pub struct Island<S> {
    /// Of its frame, in the world. The axes are the world's.
    pub origin: Vec3<S>,
    pub substeps: u32,
    pub members: Vec<Member<S>>,
    pub proxies: Proxies<S>,
    pub anchors: Vec<Anchor<S>>,
    pub obstacles: Vec<Obstacle<S>>,
    pub ties: Vec<Tie<S>>,
    pub supports: Vec<Support<S>>,
    /// By support.
    given: Vec<Given<S>>,
    particles: Particles<S>,
    /// By particle, for drag.
    axes: Vec<Vec3<S>>,
    contacts: Contacts<S>,
    mutual: Mutual<S>,
    lanes: Vec<LaneScratch>,
    vectors: Vec<Vec3<S>>,
    /// By whitened coordinate.
    numbers: Vec<S>,
}

impl<S: Scalar> Island<S> {
    /// Whether threads can share the work on one of its bodies.
    pub fn is_divisible(&self) -> bool {
        self.members.iter().any(|member| member.body.model.blocks.len() > 1)
    }

    pub fn clear(&mut self, origin: Vec3<S>) {
        (self.origin, self.substeps) = (origin, 1);
        self.members.clear();
        self.proxies.clear();
        self.anchors.clear();
        self.obstacles.clear();
        self.ties.clear();
        self.supports.clear();
    }

    /// Adds a body, whose anchors and obstacles are those pushed since the last was added.
    pub fn add_member(&mut self, body: SoftBody<S>) {
        let ends = |last: &Member<S>| (last.anchors.end, last.obstacles.end, last.particles.end);
        let (anchors, obstacles, particles) = self.members.last().map_or((0, 0, 0), ends);
        self.members.push(Member {
            anchors: anchors..self.anchors.len(),
            obstacles: obstacles..self.obstacles.len(),
            particles: particles..particles + body.positions.len(),
            offset: body.origin - self.origin,
            turning: Turning::default(),
            outcome: Outcome::default(),
            body,
        });
    }

    pub(crate) fn solve(&mut self, step: &Step<S>) {
        let count = S::from_int(self.substeps as i32);
        let (h, rate) = (step.dt / count, count / step.dt);
        self.load(step, h);
        self.share_bodies_among_anchors();
        self.contacts.find(&self.members, &self.anchors, &self.obstacles, &self.proxies, &self.particles, step);
        self.mutual.begin_step(&self.members, step);
        for done in 1..=self.substeps {
            let substep = Substep { h, rate, progress: S::from_int(done as i32) / count, left: self.substeps - done };
            self.proxies.predict(substep.progress, S::ONE / count, h, rate);
            self.particles.predict(step.gravity * h * h);
            self.deform(step, &substep);
            self.collide(step, &substep);
            for member in 0..self.members.len() {
                self.for_anchors(member, |anchor, held| anchor.pass_on(held, &substep));
            }
            self.ties.iter_mut().for_each(|tie| tie.solve(&mut self.proxies, &substep, &mut self.numbers));
            solve_supports(&self.supports, &mut self.given, &mut self.proxies, &substep);
        }
        self.store(step, rate);
    }

    fn load(&mut self, step: &Step<S>, h: S) {
        self.particles.slots.clear();
        self.particles.strides.clear();
        for Member { body, offset, particles, turning, .. } in &mut self.members {
            *turning = Turning::of(body);
            body.damp(turning, step.dt);
            let slots = body.positions.iter().zip(&body.model.weights);
            self.particles.slots.extend(slots.map(|(&at, &weight)| Slot::new(at + *offset, weight, Vec3::ZERO)));
            self.particles.strides.extend(body.velocities.iter().map(|&velocity| velocity * h));
            if body.feels_fluid() {
                body.axes(&mut self.vectors);
                self.axes.resize(particles.start, Vec3::ZERO);
                self.axes.extend_from_slice(&self.vectors);
            }
            if self.lanes.len() < body.model.blocks.len() {
                self.lanes.resize_with(body.model.blocks.len(), LaneScratch::default);
            }
            for row in &mut body.spins {
                let Spin { frame, turn, stiffening } = Spin::from_columns(*row);
                *row = Spin { frame: turned(frame, turn * h), turn: turn * h, stiffening }.to_columns();
            }
        }
    }

    fn share_bodies_among_anchors(&mut self) {
        let mut counts = std::mem::take(&mut self.numbers);
        counts.clear();
        counts.resize(self.proxies.coordinate_count(), S::ZERO);
        self.anchors.iter().filter_map(|it| it.root_coordinate(&self.proxies)).for_each(|root| counts[root] += S::ONE);
        for member in 0..self.members.len() {
            self.for_anchors(member, |anchor, held| {
                let sharing = anchor.root_coordinate(held.proxies).map_or(S::ONE, |root| counts[root]);
                anchor.begin_step(held, sharing);
            });
        }
        counts.fill(S::ZERO);
        self.numbers = counts;
    }

    fn for_anchors(&mut self, member: usize, mut visit: impl FnMut(&mut Anchor<S>, &mut Held<'_, S>)) {
        let (Member { body, anchors, particles: own, .. }, particles) =
            (&mut self.members[member], &mut self.particles);
        let mut held = Held {
            model: &body.model,
            first: own.start,
            particles,
            spins: &mut body.spins,
            proxies: &mut self.proxies,
        };
        self.anchors[anchors.clone()].iter_mut().for_each(|anchor| visit(anchor, &mut held));
    }

    /// All that acts within each body.
    fn deform(&mut self, step: &Step<S>, substep: &Substep<S>) {
        for member in 0..self.members.len() {
            let Member { body, particles: own, .. } = &self.members[member];
            for &(particle, acceleration) in &body.loads {
                self.particles.nudge(own.start + particle as usize, acceleration * substep.h * substep.h);
            }
            if body.feels_fluid() {
                body.drag_particles(&self.axes[own.clone()], &mut self.particles, own.start, substep);
            }
            self.for_anchors(member, |anchor, held| anchor.place(held, substep));

            let Member { body, particles: own, anchors, turning, .. } = &mut self.members[member];
            let (slots, model, rate) = (&mut self.particles.slots[own.clone()], &*body.model, substep.rate);
            let sweep = Sweep { model, rate, instruction_set: step.instruction_set, threads: step.threads };
            sweep.run(slots, &mut body.spins, &mut self.lanes);
            solve_tethers(&body.tethers, slots);
            if let Some(gas) = &body.gas {
                gas.solve(model, slots, rate, &mut self.vectors);
            }
            if model.side > S::ZERO && Range::is_empty(anchors) {
                turning.cancel_torque(&model.masses, slots, &self.particles.strides[own.clone()]);
            }
        }
    }

    fn collide(&mut self, step: &Step<S>, substep: &Substep<S>) {
        let Self { members, obstacles, proxies, particles, contacts, mutual, supports, given, .. } = self;
        given.clear();
        given.resize(supports.len(), Given::default());
        mutual.prepare(members, particles, step, substep);
        // Supports first take back what held up the old load, which would otherwise strike the particles.
        for _ in 0..FIRST_SUPPORT_ROUNDS {
            if !solve_supports(supports, given, proxies, substep) {
                break;
            }
        }
        for _ in 0..MOST_ROUNDS {
            mutual.solve(members, particles);
            contacts.solve(members, obstacles, proxies, particles, substep);
            if !solve_supports(supports, given, proxies, substep) && !mutual.is_pinched(particles) {
                break;
            }
        }
    }

    fn store(&mut self, step: &Step<S>, rate: S) {
        for Member { body, particles: own, offset, outcome, .. } in &mut self.members {
            let (particles, own) = (&self.particles, own.start as u32..own.end as u32);
            let is_sound = |index: u32| {
                let size = particles.get(index).position().abs() + (particles.travel(index) * rate).abs();
                size.x + size.y + size.z < S::from_f64(FARTHEST)
            };
            outcome.failed = !own.clone().all(is_sound) || !body.spins.as_flattened().iter().all(|it| it.is_finite());
            body.loads.clear();
            if outcome.failed {
                body.spins.fill(Spin { frame: Default::default(), turn: Vec3::ZERO, stiffening: S::ZERO }.to_columns());
                body.align_segments();
                body.stop();
                continue;
            }
            let mut travel = Vec3::ZERO;
            for ((index, position), velocity) in own.zip(&mut body.positions).zip(&mut body.velocities) {
                let end = particles.get(index).position() - *offset;
                travel = travel.max((end - *position).abs());
                (*position, *velocity) = (end, particles.travel(index) * rate);
            }
            for row in &mut body.spins {
                let Spin { frame, turn, stiffening } = Spin::from_columns(*row);
                *row = Spin { frame: turned(frame, -turn), turn: turn * rate, stiffening }.to_columns();
            }
            (outcome.travel, body.grace) = (travel.max_component(), (body.grace - step.dt).larger(S::ZERO));
            body.measure();
        }
    }
}
