//! Actuators that belong to no articulation: those that adhere, and those that move nothing.

use kinetra_math::{Vec3, Wrench};
use kinetra_record::overlay;
use kinetra_scene::Integrator;
use kinetra_scene::internal::{Resolved, Target};

use crate::error::Checked;
use crate::route::Route;
use crate::state::State;
use crate::store::NONE;
use crate::tree::{ActuatorData, ActuatorReading, axes_of};
use crate::{BodyHandle, Number};

/// Under the impulse solver, surfaces adhere this far beyond their own margins and gaps (m).
const TOUCH_DISTANCE: f64 = 1e-3;

#[derive(Clone, Debug)]
pub(crate) struct LooseActuator<S> {
    pub(super) spawn: u32,
    /// Its place in the scene's `ctrl`.
    pub(super) index: usize,
    pub(super) data: ActuatorData<S>,
    pub(super) act: [S; 1],
    /// Of its transmission. The position never changes.
    position: S,
    velocity: S,
    /// The body that adheres.
    pub(super) body: Option<BodyHandle>,
}

overlay!(LooseActuator<S> { saved { data as "actuator", act } cached { velocity } derived { spawn, index, position, body } });

#[derive(Default)]
pub(crate) struct Adhesion<S> {
    bonds: Vec<Bond<S>>,
    /// Each body that was pulled, and what was applied to it before.
    pulled: Vec<(u32, Wrench<S>)>,
}

/// A point where a body adheres to another.
#[derive(Clone, Copy)]
struct Bond<S> {
    /// The one that adheres, and the other.
    bodies: [u32; 2],
    position: Vec3<S>,
    /// Towards the other.
    normal: Vec3<S>,
}

impl<S: Number> LooseActuator<S> {
    /// It is yet to be given its spawn and its body.
    pub(super) fn new(scene: &Resolved, index: usize) -> Checked<Self> {
        let it = &scene.actuators[index];
        let route = match it.target {
            Target::Tendon(tendon) => Some(Route::path(&scene.tendons[tendon].legs, &mut |body| body)?),
            target => Route::of_target(target, axes_of::<S>(it.actuator)?, &mut |body| body)?,
        };
        let position = route.map_or(S::ZERO, |route| {
            let poses = scene.placement(&scene.initial.qpos).bodies;
            route.trace(&|body| poses[body].cast().into(), &mut |_| {})
        });
        let data = ActuatorData::new(it.actuator, 0).map_err(|error| error.within("actuator", &it.actuator.name))?;
        Ok(Self { spawn: NONE, index, data, act: [S::ZERO], position, velocity: S::ZERO, body: None })
    }

    /// At its present control and activation, looking `dt` ahead if it acts early.
    pub fn reading(&self, dt: S) -> ActuatorReading<S> {
        let reading = self.data.unbounded_reading(&self.act, self.position, self.velocity, dt);
        ActuatorReading { force: self.data.bounded(reading.force), ..reading }
    }
}

impl<S: Number> State<S> {
    /// Where a spawn's actuator is among the loose ones, if it is.
    pub(super) fn loose_place(&self, spawn: u32, index: usize) -> Option<usize> {
        self.loose.binary_search_by_key(&(spawn, index), |it| (it.spawn, it.index)).ok()
    }

    /// Wakes the body that a loose actuator holds, and what that touches.
    pub(super) fn wake_adherent(&mut self, place: usize) {
        if let Some(body) = self.loose[place].body.and_then(|body| body.find(&self.bodies).ok()) {
            self.stir(body);
            self.for_colliders(body, Self::wake_touching);
        }
    }

    /// Notes the loose actuators' forces, and applies adhesion at the present contacts for a step of `dt`.
    pub fn adhere(&mut self, Adhesion { bonds, pulled }: &mut Adhesion<S>, dt: S) {
        pulled.clear();
        for place in 0..self.loose.len() {
            if self.loose[place].data.is_changing(&self.loose[place].act) {
                self.wake_adherent(place);
            }
            let body = self.loose[place].body.and_then(|body| body.find(&self.bodies).ok());
            bonds.clear();
            body.into_iter().for_each(|body| self.find_bonds(body, bonds));
            let share = S::from_int(bonds.len() as i32).inverse_or_zero();
            let closing = bonds.iter().fold(S::ZERO, |sum, &Bond { bodies, position, normal }| {
                let [own, other] = bodies.map(|body| self.bodies[body].velocity.at(position - self.center_of(body)));
                sum + normal.dot(own.linear - other.linear)
            });
            let it = &mut self.loose[place];
            it.velocity = closing * share;
            it.data.force = it.reading(dt).force;
            let force = it.data.gear * it.data.force * share;
            for &Bond { bodies, position, normal } in bonds.iter() {
                pulled.extend(bodies.map(|body| (body, self.bodies[body].applied)));
                self.pull_if_awake(bodies[0], normal * force, position);
                self.pull_if_awake(bodies[1], -(normal * force), position);
            }
        }
    }

    /// Takes back what [`Self::adhere`] applied, when no step has used it up.
    pub fn release(&mut self, adhesion: &Adhesion<S>) {
        adhesion.pulled.iter().rev().for_each(|&(body, before)| self.bodies[body].applied = before);
    }

    /// Only the integrators of the first order take a filter by Euler's method.
    pub fn advance_loose_activations(&mut self) {
        let exact =
            !self.has_fresh_contacts() || matches!(self.settings.integrator, Integrator::Rk4 | Integrator::Verlet);
        for LooseActuator { data, act, .. } in &mut self.loose {
            let rate = data.activation_rate(act);
            data.advance(act, rate, self.clock.dt, S::ZERO, exact);
        }
    }

    fn center_of(&self, body: u32) -> Vec3<S> {
        self.bodies[body].pose.translation + self.bodies[body].center_offset()
    }

    fn pull_if_awake(&mut self, body: u32, force: Vec3<S>, position: Vec3<S>) {
        let (node, offset) = (self.bodies[body].node, position - self.center_of(body));
        if node != NONE && self.awake.contains(node) {
            self.bodies[body].applied += Wrench::from_force_at(force, offset);
        }
    }

    fn find_bonds(&self, body: u32, bonds: &mut Vec<Bond<S>>) {
        let pairs = self.colliders_of(body).flat_map(|collider| self.contacts.graph.edges(collider));
        for patch in pairs.flat_map(|(pair, _)| self.contacts.patches_of(pair)) {
            let ([first, second], contact) = (self.contacts.ties[patch as usize].bodies, self.contact(patch));
            let (other, normal) = if first == body { (second, contact.normal()) } else { (first, -contact.normal()) };
            let colliders = self.contacts.pairs[self.contacts.ties[patch as usize].pair].colliders;
            let reach = self.detection_distance(colliders) + S::from_f64(TOUCH_DISTANCE);
            let near = contact.points().filter(|point| self.has_fresh_contacts() || point.separation < reach);
            bonds.extend(near.map(|point| Bond { bodies: [body, other], position: point.position, normal }));
        }
    }
}
