//! How a wheel's forces move the chassis and the ground.

use kinetra_math::{Motion, Scalar, Vec3, Wrench};

use super::{Footprint, WheelData};
use crate::Number;
use crate::body::BodyData;
use crate::impulse::Whitening;
use crate::state::State;
use crate::store::NONE;

/// Ground with less than this share of the chassis's mass feels less of the wheels' forces, in proportion, so that
/// a stone does not leave a tyre like a bullet.
const LIGHT_GROUND: f64 = 0.1;

/// A body as the wheels see it.
#[derive(Clone, Copy)]
pub(super) struct Partner<S> {
    pub body: u32,
    /// Its expected velocity at the end of the step.
    pub velocity: Motion<S>,
    /// The share of the wheels' forces that it gets.
    pub share: S,
    /// `None` if it is not expected to yield.
    whitening: Option<Whitening<S>>,
}

impl<S: Number> Partner<S> {
    pub fn chassis(state: &State<S>, index: u32) -> Self {
        let body = &state.bodies[index];
        let weight = state.tuning.gravity * (body.gravity_scale * body.mass.mass);
        let (whitening, wrench) = (Whitening::of(body), Wrench { force: body.applied.force + weight, ..body.applied });
        let velocity = body.velocity + whitening.response(wrench * state.clock.dt);
        Self { body: index, velocity, share: S::ONE, whitening: Some(whitening) }
    }

    /// Whatever else acts on the ground is taken to act as it did in the last step.
    pub fn ground(state: &State<S>, index: u32, chassis: &BodyData<S>, wheels: &[WheelData<S>]) -> Self {
        let body = &state.bodies[index];
        let mut ground = Self { body: index, velocity: body.velocity, share: S::ZERO, whitening: None };
        if body.node == NONE {
            return ground;
        }
        ground.share = (body.mass.mass / (chassis.mass.mass * S::from_f64(LIGHT_GROUND))).smaller(S::ONE);
        let speed = body.velocity.linear.length() + body.velocity.angular.length() * body.extent;
        let rests = speed <= state.tuning.sleep_speed && footholds(state, index) >= 3;
        if state.awake.contains(body.node) && !rests {
            let whitening = Whitening::of(body);
            let footprints = || wheels.iter().flat_map(|it| &it.footprint).filter(|it| it.party.body.0.index == index);
            let change = footprints().map(|it| it.ground_change).find(|&it| it != Motion::ZERO).unwrap_or(Motion::ZERO);
            let reaction = footprints().fold(Wrench::ZERO, |sum, it| sum + it.reaction);
            ground.velocity += change - whitening.response(reaction * state.clock.dt);
            ground.whitening = Some(whitening);
        }
        ground
    }
}

/// At how many points a body presses on something with friction. Three hold it in every direction.
fn footholds<S: Number>(state: &State<S>, body: u32) -> usize {
    let contacts = &state.contacts;
    let pairs = state.colliders_of(body).flat_map(|collider| contacts.graph.edges(collider));
    let patches = pairs.flat_map(|(pair, _)| contacts.patches_of(pair)).map(|patch| &contacts.patches[patch]);
    let gripping = patches.filter(|patch| patch.friction() > S::ZERO && patch.forces.pressure() > S::ZERO);
    gripping.map(|patch| patch.point_count()).sum()
}

impl<S: Scalar> Partner<S> {
    pub fn response(&self, impulse: Wrench<S>) -> Motion<S> {
        self.whitening.map_or(Motion::ZERO, |whitening| whitening.response(impulse) * self.share)
    }
}

/// One direction at a wheel's footprint.
#[derive(Clone, Copy)]
pub(super) struct Row<S> {
    pub direction: Vec3<S>,
    /// Of a unit force, on the chassis and on the ground.
    pub wrenches: [Wrench<S>; 2],
    responses: [Motion<S>; 2],
    /// The ground's index among the partners. The chassis is the first.
    pub ground: usize,
    /// The belt's part of the speed.
    drift: S,
    /// The change of speed per unit of impulse (1/kg), and the chassis's share of that.
    pub mobility: S,
    pub chassis_share: S,
}

impl<S: Number> Row<S> {
    pub fn new(
        state: &State<S>,
        partners: &[Partner<S>],
        ground: usize,
        footprint: &Footprint<S>,
        direction: Vec3<S>,
    ) -> Self {
        let bodies = [0, ground].map(|side| &state.bodies[partners[side].body]);
        let arms = bodies.map(|body| body.arm_to(footprint.touch.point));
        let wrenches = [Wrench::from_force_at(direction, arms[0]), Wrench::from_force_at(-direction, arms[1])];
        let responses = [partners[0].response(wrenches[0]), partners[ground].response(wrenches[1])];
        let own = responses[0].dot(wrenches[0]);
        let mobility = own + responses[1].dot(wrenches[1]);
        let drift = (bodies[1].velocity.at(arms[1]).linear - footprint.velocity).dot(direction);
        Self {
            direction,
            wrenches,
            responses,
            ground,
            drift,
            mobility,
            chassis_share: own * mobility.inverse_or_zero(),
        }
    }

    /// The chassis's over the ground's, at the end of the step (m/s).
    #[inline]
    pub fn speed(&self, partners: &[Partner<S>]) -> S {
        partners[0].velocity.dot(self.wrenches[0]) + partners[self.ground].velocity.dot(self.wrenches[1]) + self.drift
    }

    #[inline]
    pub fn push(&self, partners: &mut [Partner<S>], impulse: S) {
        partners[0].velocity += self.responses[0] * impulse;
        partners[self.ground].velocity += self.responses[1] * impulse;
    }
}
