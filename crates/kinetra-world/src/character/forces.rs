//! A character's stage before the solver: following edits, and trading forces with the bodies around it.

use kinetra_math::{Motion, Vec3, Wrench};

use super::planes::Planes;
use super::{CharacterData, Scratch};
use crate::nearby::Touch;
use crate::state::State;
use crate::{BodyMut, Number};

/// A character's weight presses no harder than a landing at this speed in each step would (m/s). That spares only
/// ground of a few kilograms, which would otherwise shoot away once it slipped.
const MOST_SINKING: i32 = 3;

impl<S: Number> State<S> {
    pub fn brace_characters(&mut self, scratch: &mut Scratch<S>) {
        if self.characters.slots() == 0 {
            return;
        }
        self.for_characters(|state, character| {
            character.follow_edits(state);
            character.change_posture(state, scratch);
            character.weigh_on_ground(state);
            character.push_obstacles(state);
            character.meet_bodies(state, scratch);
        });
    }
}

impl<S: Number> CharacterData<S> {
    fn follow_edits(&mut self, state: &mut State<S>) {
        let pose = state.bodies[self.body.0.index].pose;
        if pose.translation != self.pose.translation {
            self.leave_ground(state);
            self.forget_motion();
        }
        if pose.rotation != self.pose.rotation {
            self.up = pose.rotation * Vec3::Z;
        }
        self.pose = pose;
        self.footing = self.footing.filter(|it| state.colliders.find(it.ground.party.collider.0).is_some());
        if let Some(footing) = &mut self.footing {
            let ground = &state.bodies[footing.ground.party.body.0.index];
            footing.start_pose = ground.pose;
            if !ground.is_movable() {
                self.carrier = ground.velocity_at(footing.ground.point) + footing.belt;
            }
        }
    }

    /// Wakes what it stood on, which no longer has its weight.
    pub(super) fn leave_ground(&mut self, state: &mut State<S>) {
        if let Some(ground) = self.footing.take().and_then(|it| state.bodies.find(it.ground.party.body.0)) {
            state.wake(state.bodies[ground].node);
        }
    }

    fn change_posture(&mut self, state: &mut State<S>, scratch: &mut Scratch<S>) {
        if self.crouched == self.wants_to_crouch {
            return;
        }
        let (body, collider) = (self.body.0.index, self.collider.0.index);
        if self.crouched {
            let growth = self.physique.postures[0].height - self.posture().height;
            let mut mover = self.mover(state, scratch);
            mover.look_around(growth, |_| true);
            if mover.obstacle(self.up * growth).is_some() {
                return;
            }
        }
        self.crouched = self.wants_to_crouch;
        state.colliders[collider].set_shape(self.posture().capsule.clone());
        state.colliders[collider].pose = self.posture().pose;
        state.measure_extent(body);
        state.place_collider(collider);
    }

    /// The character and its ground collide inelastically in each step. So ground that is held comes to bear its
    /// whole weight, and a loose pebble gets no more than the character's speed.
    fn weigh_on_ground(&mut self, state: &mut State<S>) {
        let (dt, mass, gravity) = (state.clock.dt, self.physique.mass, self.gravity(state));
        let Some(footing) = &mut self.footing else { return };
        let (ground, point) = (&mut state.bodies[footing.ground.party.body.0.index], footing.ground.point);
        if state.awake.contains(ground.node) {
            let speed = ground.velocity_at(point).dot(self.up);
            let slowest = footing.free_speed.smaller(speed - S::from_int(MOST_SINKING));
            let falling = (footing.free_speed - gravity * dt).larger(slowest);
            let approach = (speed - falling).larger(S::ZERO);
            let change = approach / (S::ONE + ground.mobility(point, self.up) * mass);
            footing.free_speed = falling + change;
            ground.applied += Wrench::from_force_at(self.up * -(change * mass / dt), ground.arm_to(point));
        }
    }

    /// Shares its strength among the bodies that stopped it in the last step, to bring them to its own speed.
    fn push_obstacles(&self, state: &mut State<S>) {
        let (dt, mut strength) = (state.clock.dt, self.physique.strength);
        let ground = self.footing.map(|footing| footing.ground.party.body);
        for hit in self.hits.iter().filter(|hit| Some(hit.party.body) != ground) {
            let Some(index) = state.bodies.find(hit.party.body.0) else { continue };
            let Some(way) = self.level(-hit.normal).normalized() else { continue };
            let body = &mut state.bodies[index];
            // Above its centre of mass, a push would tip a crate over.
            let point = hit.point - self.up * body.arm_to(hit.point).dot(self.up).larger(S::ZERO);
            let shortfall = (self.carrier + self.walk - body.velocity_at(point)).dot(way);
            if body.is_movable() && body.enabled && shortfall > S::ZERO && self.walk.dot(way) > S::ZERO {
                let force = (shortfall * (body.mobility(point, way) * dt).inverse_or_zero()).smaller(strength);
                strength -= force;
                body.applied += Wrench::from_force_at(way * force, body.arm_to(point));
                state.stir(index);
            }
        }
    }

    /// Takes the blows of the bodies that are about to hit it, and chooses the velocity that the solver will see:
    /// its own, but for any part that is towards a body.
    fn meet_bodies(&mut self, state: &mut State<S>, scratch: &mut Scratch<S>) {
        let (dt, margin) = (state.clock.dt, state.tuning.contact_margin);
        let mut own = self.velocity - self.carrier;
        let mut mover = self.mover(state, scratch);
        let reach = margin + (own.length() + self.carrier.length()) * dt;
        mover.look_around(reach, |other| state.owner(other).is_movable());
        let speed = |&other: &u32| (state.owner(other).velocity_at(self.pose.translation) - self.carrier).length();
        let fastest = mover.scratch.nearby.colliders().iter().map(speed).fold(S::ZERO, S::larger);
        mover.feel(margin + self.physique.skin + (own.length() + fastest) * dt);

        let planes: Planes<S> = scratch.touches.iter().map(|touch| touch.normal).collect();
        own = planes.clip(own);
        for touch in &scratch.touches {
            own += self.take_blow(state, touch, own);
        }
        let mut linear = self.carrier + planes.clip(own);
        // Its ground may be carrying it against a body that is about to jam. So it does not even follow a body, unless
        // another follows it.
        for touch in &scratch.touches {
            let followed = scratch.touches.iter().any(|other| other.normal.dot(touch.normal) < -S::HALF);
            let speed = state.owner(touch.collider).velocity_at(touch.point).dot(touch.normal);
            let retreat = if followed { speed.smaller(S::ZERO) } else { S::ZERO };
            linear += touch.normal * (retreat - linear.dot(touch.normal)).larger(S::ZERO);
        }
        let body = &mut state.bodies[self.body.0.index];
        body.velocity = Motion { angular: Vec3::ZERO, linear };
        (body.target, body.aimed) = (None, false);
        if body.velocity != Motion::ZERO {
            state.stir(self.body.0.index);
        }
    }

    /// Gives way to a body as far as its strength cannot stop it, and takes that momentum from it. The solver does
    /// the rest. Returns the change of its velocity, which was `own` over its ground.
    fn take_blow(&mut self, state: &mut State<S>, touch: &Touch<S>, own: Vec3<S>) -> Vec3<S> {
        let (dt, mass, index) = (state.clock.dt, self.physique.mass, state.colliders[touch.collider].body);
        let (body, level) = (&state.bodies[index], self.level(touch.normal));
        let approach = (body.velocity_at(touch.point) - self.carrier - own).dot(touch.normal);
        let underfoot = self.footing.is_some_and(|footing| footing.ground.party.body.0.index == index);
        if underfoot || approach * dt <= (touch.distance - self.physique.skin).larger(S::ZERO) {
            return Vec3::ZERO;
        }
        let mobility = body.mobility(touch.point, touch.normal) + level.length_squared() / mass;
        let withstood = if self.footing.is_some() { self.physique.strength * dt } else { S::ZERO };
        let impulse = approach * mobility.inverse_or_zero() - withstood / level.length().larger(S::from_f64(0.01));
        if impulse <= S::ZERO
            || (BodyMut { state, index }).apply_impulse_at(touch.normal * -impulse, touch.point).is_err()
        {
            return Vec3::ZERO;
        }
        let change = level * (impulse / mass);
        self.shove += change;
        change
    }
}
