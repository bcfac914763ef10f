//! Contacts of soft bodies with each other and with themselves: of corners with triangles, and of edges with edges.
//!
//! A search lists the pairs that come within a margin of touching if all particles keep their velocities. It is
//! repeated whenever they stray from those paths by that margin, so no pair is missed at any speed.

mod nearest;
mod search;

use kinetra_collision::Aabb;
use kinetra_math::{Scalar, Vec3};
pub(crate) use nearest::shares_in_facet;

use crate::particle::{Particles, split_motion};
use crate::step::Substep;
use crate::{Member, Step};

/// The margin, as a share of the finest spacing.
const MARGIN: f64 = 0.2;

/// The share of their gap by which features may be left to overlap.
const PINCH: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Features {
    /// A corner, then a triangle.
    CornerTriangle,
    /// The edges of two triangles. Their ends are left to the corners.
    Edges,
    /// Two edges, of which one at least is a strand's.
    Segments,
}

/// The nearest points of two features.
struct Nearest<S> {
    /// The vector from the second point to the first is the sum of the corners times these.
    shares: [S; 4],
    /// That vector's direction and its length (m).
    normal: Vec3<S>,
    distance: S,
    /// Whether neither point is at the rim of its feature.
    inner: bool,
}

impl Features {
    /// How many of the four corners are the first feature's.
    fn split(self) -> usize {
        if self == Self::CornerTriangle { 1 } else { 2 }
    }

    /// `spacing` is about the size of the features (m).
    #[inline]
    fn nearest<S: Scalar>(self, corners: [Vec3<S>; 4], spacing: S) -> Nearest<S> {
        let scale = S::ONE / spacing;
        let from_second = |k: usize| (corners[k] - corners[1]) * scale;
        let (a, c, d) = (from_second(0), from_second(2), from_second(3));
        let shares = if self == Self::CornerTriangle {
            let [of_b, of_c, of_d] = nearest::in_triangle(c, d, a);
            [S::ONE, -of_b, -of_c, -of_d]
        } else {
            let [first, second] = nearest::on_segments(a, c, d - c);
            [first, S::ONE - first, second - S::ONE, -second]
        };
        let line = a * shares[0] + c * shares[2] + d * shares[3];
        let (length, inner) = (line.length(), shares.iter().all(|&share| share != S::ZERO));
        Nearest { shares, normal: line * length.inverse_or_zero(), distance: length * spacing, inner }
    }
}

#[derive(Clone, Copy, Debug)]
struct Pair<S> {
    features: Features,
    corners: [u32; 4],
    /// Of the island's couples.
    couple: u32,
    /// How far apart they keep at the start of the step, and how much farther at its end (m).
    gap: S,
    growth: S,
    /// They cannot touch before the odometer shows this.
    due: S,
    /// In the last substep, if they were near then.
    normal: Vec3<S>,
}

/// A pair as one substep sees it.
#[derive(Clone, Copy, Debug)]
struct Touch<S> {
    corners: [u32; 4],
    couple: u32,
    shares: [S; 4],
    /// On each corner, to part the two by a unit of length.
    pushes: [S; 4],
    normal: Vec3<S>,
    /// At the start of the substep, and the depth beyond which it is pinched (m).
    clearance: S,
    tolerance: S,
}

/// Two members that may touch, or one twice.
#[derive(Clone, Copy, Debug)]
struct Couple<S> {
    members: [usize; 2],
    friction: S,
    /// The first's unit of mass over the second's.
    mass_ratio: S,
    spacing: S,
}

#[derive(Default)]
pub(crate) struct Mutual<S> {
    couples: Vec<Couple<S>>,
    pairs: Vec<Pair<S>>,
    touches: Vec<Touch<S>>,
    margin: S,
    /// A bound on how far any two particles have moved against each other since the search (m).
    odometer: S,
    /// Each particle's path as the search saw it: from the start of that substep to the end of the step.
    paths: Vec<[Vec3<S>; 2]>,
    /// The substeps in those paths; zero before the first search of a step.
    horizon: u32,
    trees: search::Trees<S>,
}

/// The diagonal of the box around some vectors.
fn spread<S: Scalar>(vectors: impl Iterator<Item = Vec3<S>>) -> S {
    let bounds = vectors.map(|vector| Aabb::new(vector, vector)).reduce(Aabb::union);
    bounds.map_or(S::ZERO, |bounds| split_motion(bounds.max - bounds.min).1)
}

impl<S: Scalar> Mutual<S> {
    pub fn begin_step(&mut self, members: &[Member<S>], step: &Step<S>) {
        self.couples.clear();
        (self.margin, self.horizon) = (S::MAX, 0);
        for (first, a) in members.iter().map(|member| &member.body).enumerate().filter(|_| step.contacts) {
            for (second, b) in members.iter().map(|member| &member.body).enumerate().skip(first) {
                if if first == second { a.self_collision } else { a.filter.collides_with(b.filter) } {
                    let (root_ratio, spacing) =
                        (a.model.root_mass / b.model.root_mass, a.model.spacing.smaller(b.model.spacing));
                    let friction = a.surface.combine(&b.surface).friction;
                    self.couples.push(Couple {
                        members: [first, second],
                        friction,
                        mass_ratio: root_ratio * root_ratio,
                        spacing,
                    });
                    self.margin = self.margin.smaller(spacing * S::from_f64(MARGIN));
                }
            }
        }
    }

    /// Lists the touches of this substep.
    pub fn prepare(&mut self, members: &[Member<S>], particles: &Particles<S>, step: &Step<S>, substep: &Substep<S>) {
        self.touches.clear();
        if self.couples.is_empty() {
            return;
        }
        // But for gravity, which is the same for all, the strides are the last substep's motion.
        let last_motion = spread(particles.strides.iter().copied());
        self.odometer += last_motion;
        if self.horizon == 0 || self.strayed(particles, substep) {
            self.search(members, particles, step, substep);
        }
        let motion = spread((0..particles.slots.len() as u32).map(|index| particles.travel(index)));
        let range = motion.larger(last_motion) * S::TWO;
        for pair in self.pairs.iter_mut().filter(|pair| pair.due <= self.odometer + range) {
            let couple = &self.couples[pair.couple as usize];
            self.touches.extend(pair.touch(couple, particles, self.odometer, range, substep.progress));
        }
    }

    pub fn solve(&self, members: &mut [Member<S>], particles: &mut Particles<S>) {
        for touch in &self.touches {
            let couple = &self.couples[touch.couple as usize];
            if touch.solve(particles, couple.friction) {
                couple.members.iter().for_each(|&member| members[member].outcome.touched = true);
            }
        }
    }

    /// Whether some features are so deep in each other that the next substep might find them crossed.
    pub fn is_pinched(&self, particles: &Particles<S>) -> bool {
        self.touches.iter().any(|touch| touch.depth(touch.travel(particles)) > touch.tolerance)
    }

    fn strayed(&self, particles: &Particles<S>, substep: &Substep<S>) -> bool {
        let progress = S::from_int((self.horizon - substep.left) as i32) / S::from_int(self.horizon as i32);
        let paths = particles.slots.iter().zip(&self.paths);
        spread(paths.map(|(slot, &[start, end])| slot.get().position() - (start + (end - start) * progress)))
            > self.margin
    }
}

impl<S: Scalar> Pair<S> {
    /// `None` unless they are within `range` of touching. The start of the substep tells which side each is on.
    fn touch(
        &mut self,
        couple: &Couple<S>,
        particles: &Particles<S>,
        odometer: S,
        range: S,
        progress: S,
    ) -> Option<Touch<S>> {
        let [a, b, c, d] = self.corners;
        let starts = [particles.start(a), particles.start(b), particles.start(c), particles.start(d)];
        let Nearest { shares, mut normal, mut distance, inner } = self.features.nearest(starts, couple.spacing);
        if std::mem::replace(&mut self.normal, Vec3::ZERO).dot(normal) < S::ZERO && inner {
            (normal, distance) = (-normal, -distance);
        }
        self.due = odometer + (distance - self.gap - self.growth);
        let gap = self.gap + self.growth * progress;
        if distance - gap > range || (!inner && self.features == Features::Edges) {
            return None;
        }
        let (mut pushes, mut weight) = (shares, S::ZERO);
        pushes[self.features.split()..].iter_mut().for_each(|push| *push *= couple.mass_ratio);
        for k in 0..4 {
            weight += particles.get(self.corners[k]).weight * pushes[k] * shares[k];
        }
        // Beside a pin, the free corners have too short a lever to do any good.
        if weight < S::from_f64(0.01) * couple.mass_ratio.smaller(S::ONE) {
            return None;
        }
        self.normal = normal;
        let (Self { corners, couple, .. }, mass) = (*self, S::ONE / weight);
        pushes.iter_mut().for_each(|push| *push *= mass);
        let tolerance = gap * S::from_f64(PINCH);
        Some(Touch { corners, couple, shares, pushes, normal, clearance: distance - gap, tolerance })
    }
}

impl<S: Scalar> Touch<S> {
    /// How far the first point has come against the second in this substep.
    #[inline(always)]
    fn travel(&self, particles: &Particles<S>) -> Vec3<S> {
        let part = |k: usize| particles.travel(self.corners[k]) * self.shares[k];
        (part(0) + part(1)) + (part(2) + part(3))
    }

    #[inline(always)]
    fn depth(&self, travel: Vec3<S>) -> S {
        -(self.clearance + travel.dot(self.normal))
    }

    /// Returns whether they pressed.
    fn solve(&self, particles: &mut Particles<S>, friction: S) -> bool {
        let travel = self.travel(particles);
        let depth = self.depth(travel);
        if depth > S::ZERO {
            let (way, slip) = split_motion(self.normal * travel.dot(self.normal) - travel);
            let change = self.normal * depth + way * slip.smaller(friction * depth);
            for k in 0..4 {
                particles.slots[self.corners[k] as usize].push(change * self.pushes[k]);
            }
        }
        depth > S::ZERO
    }
}
