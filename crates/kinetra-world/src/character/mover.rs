//! Moving a character's capsule among obstacles that hold still meanwhile.

use kinetra_collision::{CastOptions, Shape};
use kinetra_math::{Pose, Vec3};

use super::Scratch;
use super::description::{Physique, Posture};
use super::planes::Planes;
use crate::nearby::Touch;
use crate::range::resolution_at;
use crate::state::State;
use crate::{BodyKind, Number};

/// A motion gives up after meeting this many surfaces.
const MOST_TURNS: usize = 8;
const MOST_ESCAPE_ROUNDS: usize = 4;
const ESCAPE_SWEEPS: usize = 8;
/// Shares of the skin. An overlap is undone as far as the first, which is more than a sliding cast needs to pass
/// seams. The edge of a step may come as near as the second, since a slow character must edge over it.
const CLEARANCE: f64 = 0.85;
const EDGE_CLEARANCE: f64 = 0.5;
/// A body with less than this share of a character's mass is not stepped onto. The character gives way to it only
/// if it presses harder than its strength, and by the second share of its skin in a step.
const LIGHT_SHARE: f64 = 0.1;
const EASING: f64 = 0.5;

pub(super) struct Mover<'a, S> {
    pub state: &'a State<S>,
    pub scratch: &'a mut Scratch<S>,
    pub physique: &'a Physique<S>,
    pub posture: &'a Posture<S>,
    pub collider: u32,
    pub up: Vec3<S>,
    /// Of the body, whose origin is at the feet.
    pub pose: Pose<S>,
}

impl<'a, S: Number> Mover<'a, S> {
    fn capsule(&self) -> (&'a Shape<S>, Pose<S>) {
        (&self.posture.capsule, self.pose * self.posture.pose)
    }

    /// Finds the colliders within `reach` that are `wanted` and that its own may meet.
    pub fn look_around(&mut self, reach: S, wanted: impl Fn(u32) -> bool) {
        let ((shape, pose), state, collider) = (self.capsule(), self.state, self.collider);
        let aabb = shape.aabb(pose).expanded(reach + self.physique.skin * S::TWO);
        self.scratch.nearby.gather(state, aabb, &|other| wanted(other) && state.may_meet([collider, other]));
    }

    /// Lists the surfaces within `margin` in the scratch's `touches`.
    pub fn feel(&mut self, margin: S) {
        let capsule = self.capsule();
        self.scratch.nearby.touches(self.state, capsule, margin, &mut self.scratch.touches);
    }

    pub fn is_walkable(&self, normal: Vec3<S>) -> bool {
        normal.dot(self.up) >= self.physique.slope_cosine
    }

    /// How far a point is above the feet (m).
    pub fn height_of(&self, point: Vec3<S>) -> S {
        (point - self.pose.translation).dot(self.up)
    }

    /// A shorter motion is lost in the rounding of positions and casts (m).
    pub fn least_motion(&self) -> S {
        let rounding = resolution_at(self.pose.translation) + self.posture.height * S::EPSILON;
        rounding * S::from_int(4) + self.physique.skin * S::from_f64(1e-4)
    }

    fn is_light(&self, touch: &Touch<S>) -> bool {
        let body = self.state.owner(touch.collider);
        body.kind == BodyKind::Dynamic && body.mass.mass < self.physique.mass * S::from_f64(LIGHT_SHARE)
    }

    /// The force with which the solver has just pressed a collider against it (N).
    fn pressure(&self, touch: &Touch<S>) -> S {
        let contacts = &self.state.contacts;
        let pairs = contacts.graph.edges(self.collider).filter(|&(_, other)| other == touch.collider);
        let patches = pairs.flat_map(|(pair, _)| contacts.patches_of(pair));
        patches.fold(S::ZERO, |sum, patch| sum + contacts.patches[patch].forces.pressure())
    }

    /// What is in the way of a motion, and the share of the motion that is free.
    pub fn obstacle(&mut self, motion: Vec3<S>) -> Option<(Touch<S>, S)> {
        let (direction, capsule) = (motion.normalized()?, self.capsule());
        let length = motion.dot(direction);
        let options = CastOptions::default().with_max_distance(length).with_gap(self.physique.skin).with_sliding(true);
        let hit = self.scratch.nearby.cast(self.state, capsule, direction, options, S::ZERO)?;
        Some((hit, (hit.distance * length.inverse_or_zero()).smaller(S::ONE)))
    }

    /// Goes as far as the [`Self::obstacle`].
    fn advance(&mut self, motion: Vec3<S>) -> Option<(Touch<S>, S)> {
        let obstacle = self.obstacle(motion);
        match obstacle {
            Some((hit, _)) if hit.distance <= self.least_motion() => {}
            Some((_, share)) => self.pose.translation += motion * share,
            None => self.pose.translation += motion,
        }
        obstacle
    }

    /// Moves, and slides along whatever it meets. Returns those planes.
    pub fn slide(&mut self, mut motion: Vec3<S>) -> Planes<S> {
        let mut planes = Planes::NONE;
        for _ in 0..MOST_TURNS {
            let Some((hit, share)) = self.advance(planes.clip(motion)) else { break };
            motion = motion * (S::ONE - share);
            planes.add(hit.normal);
            self.scratch.hits.push(hit);
        }
        planes
    }

    /// Takes back as much of a `motion` as has brought it within its skin of something ahead.
    pub fn back_off(&mut self, motion: Vec3<S>) {
        let (Some(direction), skin) = (motion.normalized(), self.physique.skin) else { return };
        self.feel(skin);
        let ahead = self.scratch.touches.iter().filter(|touch| touch.normal.dot(direction) < -S::HALF);
        let excess = ahead.map(|touch| (skin * S::from_f64(CLEARANCE) - touch.distance) / -touch.normal.dot(direction));
        self.pose.translation -= direction * excess.fold(S::ZERO, S::larger).smaller(motion.length());
    }

    /// Makes a level `motion`: over ground with the normal `floor`, up what is walkable, and along what is not.
    ///
    /// With a `foothold`, the point that it stands on, it also rises to the top of a step, and is left to
    /// [descend](Self::descend) onto it.
    pub fn walk(&mut self, mut motion: Vec3<S>, mut floor: Vec3<S>, mut foothold: Option<Vec3<S>>) {
        let (up, mut walls) = (self.up, Planes::NONE);
        for _ in 0..MOST_TURNS {
            // Seen from above, a wall runs along its crease with the floor.
            let tilt = floor / floor.dot(up);
            let outlines =
                walls.normals().iter().filter_map(|&wall: &Vec3<S>| (wall - tilt * wall.dot(up)).normalized());
            let level = outlines.collect::<Planes<S>>().clip(motion);
            if walls.normals().len() > 1 && level.length() <= self.least_motion() {
                break;
            }
            let Some((hit, share)) = self.advance(level - up * level.dot(tilt)) else { break };
            motion = motion * (S::ONE - share);
            if self.is_walkable(hit.normal) {
                floor = hit.normal;
            } else if let Some(top) = foothold.and_then(|foothold| self.step_up(&hit, foothold)) {
                (floor, foothold, walls) = (up, Some(top), Planes::NONE);
            } else {
                walls.add(hit.normal);
                self.scratch.hits.push(hit);
            }
        }
    }

    /// Rises to the top of the step that was hit, if it is one and there is headroom. Returns a point on that top.
    fn step_up(&mut self, hit: &Touch<S>, foothold: Vec3<S>) -> Option<Vec3<S>> {
        let highest = self.height_of(foothold) + self.physique.step_height + self.physique.skin * S::from_f64(0.125);
        if self.height_of(hit.point) > highest || self.is_light(hit) {
            return None;
        }
        let top = self.ledge(hit)?.point;
        let rise = self.height_of(top);
        if rise > highest || rise <= self.least_motion() || self.obstacle(self.up * rise).is_some() {
            return None;
        }
        self.pose.translation += self.up * rise;
        Some(top)
    }

    /// Sinks by up to `depth`, sliding down what is steep, until something holds it up. Returns that.
    pub fn descend(&mut self, depth: S) -> Option<super::footing::Support<S>> {
        let (mut motion, mut planes) = (self.up * -depth, Planes::NONE);
        for _ in 0..MOST_TURNS {
            let (hit, share) = self.advance(planes.clip(motion))?;
            if let Some(support) = self.support() {
                return Some(support);
            }
            motion = motion * (S::ONE - share);
            planes.add(hit.normal);
            self.scratch.hits.push(hit);
        }
        None
    }

    /// Gets out of what it overlaps. Where it cannot leave everything, fixed bodies win, and then kinematic ones.
    pub fn escape(&mut self) {
        let (skin, least) = (self.physique.skin, self.least_motion());
        let clearance = skin * S::from_f64(CLEARANCE);
        for round in 0..MOST_ESCAPE_ROUNDS {
            self.feel(skin);
            let mut touches = std::mem::take(&mut self.scratch.touches);
            touches.retain_mut(|touch| {
                if self.is_walkable(touch.normal) || touch.distance >= clearance {
                    return true;
                }
                if !self.is_light(touch) {
                    return touch.distance <= skin * S::from_f64(EDGE_CLEARANCE) || self.ledge(touch).is_none();
                }
                // The solver pushes a light body out. If that one is jammed, it is the character that must ease off.
                touch.distance = clearance - skin * S::from_f64(EASING);
                round == 0 && !self.is_walkable(-touch.normal) && self.pressure(touch) > self.physique.strength
            });
            let pressing = || touches.iter().filter(|touch| touch.distance < clearance - least);
            let shift = if pressing().next().is_some() { self.way_out(&touches, clearance) } else { Vec3::ZERO };
            let (up, slope_cosine) = (self.up, self.physique.slope_cosine);
            self.scratch.hits.extend(pressing().filter(|touch| touch.normal.dot(up) < slope_cosine));
            self.scratch.touches = touches;
            if shift.length() <= least {
                return;
            }
            self.pose.translation += shift;
        }
    }

    fn way_out(&self, touches: &[Touch<S>], clearance: S) -> Vec3<S> {
        let firmness = |touch: &Touch<S>| match self.state.owner(touch.collider).kind {
            BodyKind::Fixed => 2,
            BodyKind::Kinematic => 1,
            _ => 0,
        };
        let mut shift = Vec3::ZERO;
        for rank in (0..ESCAPE_SWEEPS).flat_map(|_| 0..3) {
            for touch in touches.iter().filter(|touch| firmness(touch) == rank) {
                let depth = (clearance - touch.distance - touch.normal.dot(shift)).larger(S::ZERO);
                // Ground lifts it straight up, or it would creep down a slope.
                let way =
                    if self.is_walkable(touch.normal) { self.up / touch.normal.dot(self.up) } else { touch.normal };
                shift += way * depth;
            }
        }
        shift
    }
}
