//! Contacts of soft bodies with each other and with themselves: of corners with triangles, and of edges with edges.
//!
//! A search lists the pairs that come within a margin of touching if all particles keep their velocities. It is
//! repeated whenever they stray from those paths by that margin, so no pair is missed at any speed.

mod nearest;
mod search;

use kinetra_collision::Aabb;
use kinetra_math::{Scalar, Vec3};
pub(crate) use nearest::shares_in_facet;

use crate::island::Substep;
use crate::particle::{Particles, split_motion};
use crate::{Member, Step};

/// The margin, as a share of the finest spacing.
const MARGIN: f64 = 0.2;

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
        let [a, c, d] = [0, 2, 3].map(|k| (corners[k] - corners[1]) * scale);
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
    /// In the last substep, if they touched then.
    normal: Vec3<S>,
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

    pub fn solve(
        &mut self,
        members: &mut [Member<S>],
        particles: &mut Particles<S>,
        step: &Step<S>,
        substep: &Substep<S>,
    ) {
        if self.couples.is_empty() {
            return;
        }
        if self.horizon == 0 || self.strayed(particles, substep) {
            self.search(members, particles, step, substep);
        }
        let before = self.odometer;
        self.odometer += spread((0..particles.slots.len() as u32).map(|index| particles.travel(index)));
        for pair in self.pairs.iter_mut().filter(|pair| pair.due <= self.odometer) {
            let couple = &self.couples[pair.couple as usize];
            if pair.solve(couple, particles, before, substep.progress) {
                couple.members.iter().for_each(|&member| members[member].outcome.touched = true);
            }
        }
    }

    fn strayed(&self, particles: &Particles<S>, substep: &Substep<S>) -> bool {
        let progress = S::from_int((self.horizon - substep.left) as i32) / S::from_int(self.horizon as i32);
        let paths = particles.slots.iter().zip(&self.paths);
        spread(paths.map(|(slot, &[start, end])| slot.get().position() - (start + (end - start) * progress)))
            > self.margin
    }
}

impl<S: Scalar> Pair<S> {
    /// Returns whether they touched. `odometer` is what that showed at the start of the substep.
    fn solve(&mut self, couple: &Couple<S>, particles: &mut Particles<S>, odometer: S, progress: S) -> bool {
        // The start of the substep tells which side each is on.
        let starts = self.corners.map(|corner| particles.start(corner));
        let Nearest { shares, mut normal, mut distance, inner } = self.features.nearest(starts, couple.spacing);
        let gap = self.gap + self.growth * progress;
        if inner && std::mem::replace(&mut self.normal, Vec3::ZERO).dot(normal) < S::ZERO {
            (normal, distance) = (-normal, -distance);
        }
        self.due = odometer + (distance - self.gap - self.growth);
        if !inner && self.features == Features::Edges {
            return false;
        }
        let units = [0, 1, 2, 3].map(|k| if k < self.features.split() { S::ONE } else { couple.mass_ratio });
        let (mut travel, mut weight) = (Vec3::ZERO, S::ZERO);
        for k in 0..4 {
            travel += particles.travel(self.corners[k]) * shares[k];
            weight += particles.get(self.corners[k]).weight * units[k] * shares[k] * shares[k];
        }
        let depth = gap - distance - travel.dot(normal);
        // Beside a pin, the free corners have too short a lever to do any good.
        if depth <= S::ZERO || weight < S::from_f64(0.01) * couple.mass_ratio.smaller(S::ONE) {
            return false;
        }
        self.normal = normal;
        let (way, slip) = split_motion(normal * travel.dot(normal) - travel);
        let push = (normal * depth + way * slip.smaller(couple.friction * depth)) / weight;
        for k in 0..4 {
            particles.slots[self.corners[k] as usize].push(push * (shares[k] * units[k]));
        }
        true
    }
}
