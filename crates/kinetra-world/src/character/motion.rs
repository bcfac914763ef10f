//! A character's stage after the solver: riding its ground, then walking, jumping and falling.

use kinetra_math::{Motion, Pose, Quat, Vec3};

use super::footing::Support;
use super::mover::Mover;
use super::planes::Planes;
use super::{CharacterData, CharacterHit, Footing, Ground, Scratch};

use crate::body::BodyData;
use crate::nearby::Touch;
use crate::query::reported_material;
use crate::state::State;
use crate::{BodyKind, Number};

/// Two hits on one collider whose normals have this cosine are reported as one.
const SAME_HIT: f64 = 0.99;

impl<S: Number> State<S> {
    /// All are carried before any walks, so that those on one platform see each other where they are on it.
    pub fn move_characters(&mut self, scratch: &mut Scratch<S>) {
        if self.characters.slots() == 0 {
            return;
        }
        // The broad phase does not know how far characters have come in this step.
        let mut farthest = S::ZERO;
        self.for_characters(|state, character| {
            let body = &mut state.bodies[character.body.0.index];
            (body.pose, body.velocity.linear) = (character.pose, character.carrier);
        });
        self.for_characters(|state, character| {
            character.hits.clear();
            farthest = farthest.larger(character.ride(state, scratch));
        });
        self.for_characters(|state, character| {
            character.go(state, scratch, farthest);
            farthest = farthest.larger(character.velocity.length() * state.clock.dt);
        });
    }
}

impl<S: Number> CharacterData<S> {
    /// Moves with its ground, or in the air with the velocity that that had. Returns how far (m).
    fn ride(&mut self, state: &mut State<S>, scratch: &mut Scratch<S>) -> S {
        let dt = state.clock.dt;
        let (shift, turn) = match &self.footing {
            Some(footing) => self.ground_motion(state, footing),
            None => (self.carrier * dt, None),
        };
        let (mut pose, length) = (self.pose, shift.length());
        if shift != Vec3::ZERO {
            let mut mover = self.mover(state, scratch);
            mover.scratch.hits.clear();
            // What travels with it has already moved, and would seem to be in the way.
            let is_left_behind = |other: u32| {
                (state.owner(other).velocity_at(pose.translation) * dt - shift).length() > length * S::HALF
            };
            let ground = self.footing.map(|footing| footing.ground.party.body.0.index);
            let is_apart = |other: u32| Some(state.colliders[other].body) != ground;
            mover.look_around(length, |other| is_apart(other) && is_left_behind(other));
            let planes = mover.slide(shift);
            mover.look_around(S::ZERO, |other| is_apart(other) && state.owner(other).is_movable());
            mover.back_off(mover.pose.translation - pose.translation);
            pose = mover.pose;
            self.carrier = planes.clip(self.carrier);
            self.report_hits(state, &scratch.hits);
        }
        if let Some(turn) = turn {
            pose.rotation = (turn * pose.rotation).renormalized();
            pose.rotation = (Quat::between(pose.rotation * Vec3::Z, self.up) * pose.rotation).renormalized();
        }
        state.bodies[self.body.0.index].pose = pose;
        length
    }

    /// Ground that is lighter than the character drags it along only as friction would, and else slips from under it.
    fn outweighs(&self, ground: &BodyData<S>) -> bool {
        ground.kind == BodyKind::Dynamic && ground.mass.mass < self.physique.mass
    }

    /// How this step's motion of the ground shifts the feet, and turns them about the up axis.
    fn ground_motion(&self, state: &State<S>, footing: &Footing<S>) -> (Vec3<S>, Option<Quat<S>>) {
        let (from, to) = (footing.start_pose, state.bodies[footing.ground.party.body.0.index].pose);
        if self.outweighs(&state.bodies[footing.ground.party.body.0.index]) {
            let rise = (to * from.inverse_point(footing.ground.point) - footing.ground.point).dot(self.up);
            return (self.level(self.carrier) * state.clock.dt + self.up * rise, None);
        }
        let shift = (to.translation - from.translation) + footing.belt * state.clock.dt;
        if from.rotation == to.rotation {
            return (shift, None);
        }
        let (tumble, point) = (to.rotation * from.rotation.inverse(), footing.ground.point);
        let turn = Quat::from_axis_angle(self.up, tumble.to_rotation_vector().dot(self.up));
        let (arm, leg) = (point - from.translation, self.pose.translation - point);
        (shift + (tumble * arm - arm) + (turn * leg - leg), Some(turn))
    }

    fn go(&mut self, state: &mut State<S>, scratch: &mut Scratch<S>, farthest: S) {
        let (dt, gravity, physique) = (state.clock.dt, self.gravity(state), &*self.physique);
        let stride = self.level(self.walk + self.shove) * dt;
        let leap = (self.rise - gravity * dt * S::HALF) * dt;
        let climb = stride.length() / physique.slope_cosine + physique.step_height + physique.radius;
        let mut mover = self.mover(state, scratch);
        mover.scratch.hits.clear();
        mover.look_around(climb + leap.abs() + physique.snap_distance + farthest, |_| true);
        mover.escape();
        let (support, rise) = match &self.footing {
            Some(footing) => (self.go_on_ground(&mut mover, footing, stride), S::ZERO),
            None => self.go_in_air(&mut mover, stride, leap, self.rise - gravity * dt),
        };
        if let Some(support) = support.filter(|support| support.sunk > mover.least_motion()) {
            mover.pose.translation += self.up * support.sunk;
        }
        let pose = mover.pose;
        self.report_hits(state, &scratch.hits);
        self.rise = rise;
        self.shove = self.level(scratch.hits.iter().map(|hit| hit.normal).collect::<Planes<S>>().clip(self.shove));
        match support {
            Some(support) => self.stand_on(state, &support, stride != Vec3::ZERO),
            None => self.leave_ground(state),
        }
        self.place_body(state, pose);
    }

    fn go_on_ground(&self, mover: &mut Mover<S>, footing: &Footing<S>, stride: Vec3<S>) -> Option<Support<S>> {
        let start = mover.pose.translation;
        // The up axis may have been turned since.
        let floor = if mover.is_walkable(footing.floor) { footing.floor } else { self.up };
        mover.walk(stride, floor, Some(start + (footing.ground.point - self.pose.translation)));
        let (aloft, hit_count) = (mover.pose, mover.scratch.hits.len());
        let climbed = -mover.height_of(start).smaller(S::ZERO);
        let support = mover.descend(climbed + self.physique.snap_distance + self.physique.skin);
        // Ground that it could only reach by sliding down something steep is ground to fall to.
        let strayed = self.level(mover.pose.translation - aloft.translation).length();
        let support = support.filter(|_| strayed <= self.physique.skin * S::from_f64(0.25));
        if support.is_none() {
            mover.pose = aloft;
            mover.scratch.hits.truncate(hit_count);
        }
        support
    }

    /// Returns what it lands on, and what the ceiling leaves of its speed upward, `rise`.
    fn go_in_air(&self, mover: &mut Mover<S>, stride: Vec3<S>, leap: S, mut rise: S) -> (Option<Support<S>>, S) {
        mover.walk(stride, self.up, None);
        if leap < S::ZERO {
            if let Some(support) = mover.descend(-leap) {
                return (Some(support), rise);
            }
        } else {
            let first = mover.scratch.hits.len();
            mover.slide(self.up * leap);
            if let Some(ceiling) = mover.scratch.hits[first..].iter().find(|hit| mover.is_walkable(-hit.normal)) {
                rise = rise.smaller(self.rise_of(mover.state, ceiling));
            }
        }
        (mover.support().filter(|support| rise <= self.rise_of(mover.state, &support.touch)), rise)
    }

    /// The speed of a surface along the up axis, relative to what carries the character (m/s).
    fn rise_of(&self, state: &State<S>, touch: &Touch<S>) -> S {
        (state.owner(touch.collider).velocity_at(touch.point) - self.carrier).dot(self.up)
    }

    fn stand_on(&mut self, state: &mut State<S>, Support { touch, floor, .. }: &Support<S>, walking: bool) {
        let (party, belt, body) =
            (state.party(touch.collider), state.belt_velocity(touch), state.owner(touch.collider));
        let ground = Ground {
            party,
            part: touch.part,
            point: touch.point,
            normal: touch.normal,
            velocity: body.velocity_at(touch.point) + belt,
            angular_velocity: body.velocity.angular,
            material: reported_material(state.surface_at(touch)),
        };
        let (start_pose, node) = (body.pose, body.node);
        let mut carrier = ground.velocity;
        if self.outweighs(body) {
            // It follows the body's underside. Following the top of a ball would roll both ever faster.
            let underside = touch.point - self.up * (body.arm_to(touch.point).dot(self.up) * S::TWO);
            let slip = self.level(body.velocity_at(underside) + belt - self.carrier);
            let share = (self.gravity(state) * state.clock.dt * slip.length().inverse_or_zero()).smaller(S::ONE);
            carrier = self.level(self.carrier) + slip * share + self.up * carrier.dot(self.up);
        }
        let same = self.footing.filter(|footing| footing.ground.party.body == party.body);
        let free_speed = same.map_or(self.carrier.dot(self.up) + self.rise, |footing| footing.free_speed);
        if same.is_none() || walking {
            self.leave_ground(state);
            state.wake(node);
        }
        self.footing = Some(Footing { ground, floor: *floor, belt, start_pose, free_speed });
        (self.carrier, self.rise) = (carrier, S::ZERO);

        let braking = self.gravity(state).larger(self.physique.strength / self.physique.mass) * state.clock.dt;
        self.shove = self.shove * (S::ONE - braking * self.shove.length().inverse_or_zero()).larger(S::ZERO);
        if self.shove.length() <= S::TOLERANCE {
            self.shove = Vec3::ZERO;
        }
    }

    fn place_body(&mut self, state: &mut State<S>, pose: Pose<S>) {
        let (index, rate) = (self.body.0.index, S::ONE / state.clock.dt);
        let turn = (pose.rotation * self.pose.rotation.inverse()).to_rotation_vector();
        let turn = if pose.rotation == self.pose.rotation { Vec3::ZERO } else { turn };
        let mut velocity = Motion { angular: turn, linear: pose.translation - self.pose.translation } * rate;
        if pose.is_finite() && velocity.is_finite() {
            (self.pose, self.velocity) = (pose, velocity.linear);
        } else {
            velocity = Motion::ZERO;
            self.forget_motion();
        }
        (state.bodies[index].pose, state.bodies[index].velocity) = (self.pose, velocity);
        if velocity != Motion::ZERO {
            state.stir(index);
            state.for_colliders(index, State::wake_touching);
        }
    }

    fn report_hits(&mut self, state: &State<S>, touches: &[Touch<S>]) {
        for &Touch { collider, part, point, normal, .. } in touches {
            let party = state.party(collider);
            if !self.hits.iter().any(|hit| hit.party == party && hit.normal.dot(normal) > S::from_f64(SAME_HIT)) {
                self.hits.push(CharacterHit { party, part, point, normal });
            }
        }
    }
}
