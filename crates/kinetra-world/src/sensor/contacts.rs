//! Touch and contact sensors.

use std::cmp::Ordering;

use kinetra_collision::internal::ray_cast;
use kinetra_collision::{Interior, Shape, ShapeView};
use kinetra_math::{Mat3, Motion, Scalar, Vec3, Wrench};
use kinetra_scene::{ContactChoice, SensorField};

use super::plan::{Form, Part, Probe, Target};
use super::{Reader, Work};
use crate::{ContactPoint, Number};

/// Up to this many, looking at every patch of the world is quicker than walking the pairs of a scene.
const PATCHES_PER_LINK: usize = 4;

/// A point of contact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample<S> {
    colliders: [u32; 2],
    pub bodies: [u32; 2],
    /// Its place among the points of these colliders.
    number: usize,
    pub position: Vec3<S>,
    /// From the first party to the second.
    normal: Vec3<S>,
    gap: S,
    /// On the second party, about the point.
    pub wrench: Wrench<S>,
    /// For the sensor that is being read: whether it matches, and if so whether its parties are the other way round.
    matched: Option<bool>,
}

impl<S: Scalar> Sample<S> {
    fn reversed(self, reverse: bool) -> Self {
        let Self { colliders: [a, b], bodies: [c, d], normal, wrench, .. } = self;
        if reverse {
            Self { colliders: [b, a], bodies: [d, c], normal: -normal, wrench: -wrench, ..self }
        } else {
            self
        }
    }
}

/// A body's bit in [`Work::touched`].
#[inline(always)]
fn bit_of(body: u32) -> u64 {
    1 << (body % 64)
}

/// A quick test for the usual shapes of sites. For others it says no.
#[inline(always)]
fn is_plainly_within<S: Scalar>(shape: &Shape<S>, point: Vec3<S>) -> bool {
    match shape.view() {
        ShapeView::Sphere { radius } => point.length_squared() < radius * radius,
        ShapeView::Capsule { radius, half_height } => {
            Vec3 { z: (point.z.abs() - half_height).larger(S::ZERO), ..point }.length_squared() < radius * radius
        }
        ShapeView::Cuboid { half_extents } => (point.abs() - half_extents).max_component() < S::ZERO,
        _ => false,
    }
}

/// Whether a line passes a round shape's axis by more than its radius.
#[inline(always)]
fn plainly_misses<S: Scalar>(shape: &Shape<S>, from: Vec3<S>, along: Vec3<S>) -> bool {
    let (ShapeView::Sphere { radius } | ShapeView::Capsule { radius, .. }) = shape.view() else { return false };
    let moment = from.x * along.y - from.y * along.x;
    moment * moment > radius * radius * (along.x * along.x + along.y * along.y) + S::TINY
}

/// Of two parties, MuJoCo puts that with the lower rank first.
fn rank<S: Scalar>(shape: &Shape<S>) -> u8 {
    match shape.view() {
        ShapeView::Plane => 0,
        ShapeView::HeightField(_) => 1,
        ShapeView::Sphere { .. } => 2,
        ShapeView::Capsule { .. } => 3,
        ShapeView::Ellipsoid { .. } => 4,
        ShapeView::Cylinder { .. } => 5,
        ShapeView::Cuboid { .. } => 6,
        _ => 7,
    }
}

impl<S: Number> Reader<'_, S> {
    /// Calls `visit` once for each patch at a link that is watched.
    #[inline(always)]
    fn for_patches(self, visit: &mut dyn FnMut(u32)) {
        let (state, contacts) = (self.state, &self.state.contacts);
        let watched = |body| self.spawn.link_of(body).filter(|&link| self.plan.links[link].is_watched);
        let first_link = |patch: u32| {
            let [first, second] = contacts.ties[patch as usize].bodies;
            watched(second).or_else(|| watched(first))
        };
        // A robot that is about alone has far fewer patches than pairs.
        if contacts.patches.slots() as usize <= PATCHES_PER_LINK * self.plan.links.len() {
            return contacts.patches.indices().filter(|&patch| first_link(patch).is_some()).for_each(visit);
        }
        for link in (0..self.plan.links.len()).filter(|&link| self.plan.links[link].is_watched) {
            let Some(body) = self.spawn.body_index(link) else { continue };
            for (pair, _) in state.colliders_of(body).flat_map(|collider| contacts.graph.edges(collider)) {
                contacts.patches_of(pair).filter(|&patch| first_link(patch) == Some(link)).for_each(&mut *visit);
            }
        }
    }

    /// Lists the points of contact of the links that sensors watch.
    pub(super) fn find_contacts(self, Work { contacts: samples, touched, .. }: &mut Work<S>) {
        let state = self.state;
        samples.clear();
        *touched = 0;
        if !self.plan.needs_contacts {
            return;
        }
        self.for_patches(&mut |patch| {
            let (tie, contact) = (&state.contacts.ties[patch as usize], state.contact(patch));
            if !(tie.touching || state.has_fresh_contacts()) {
                return;
            }
            let (colliders, bodies, normal) = (state.contacts.pairs[tie.pair].colliders, tie.bodies, contact.normal());
            let ranked = |side: usize| (rank(&state.colliders[colliders[side]].shape), colliders[side]);
            let reverse = ranked(0) > ranked(1);
            *touched |= bit_of(bodies[0]) | bit_of(bodies[1]);
            contact.for_active_points(normal, |ContactPoint { position, separation: gap, .. }, wrench| {
                let sample =
                    Sample { colliders, bodies, number: samples.len(), position, normal, gap, wrench, matched: None };
                samples.push(sample.reversed(reverse));
            });
        });
    }

    /// A point outside a site counts too if the site is straight out from it, since a soft contact sinks in.
    #[inline(always)]
    pub(super) fn touch(self, part: &Part<S>, work: &Work<S>) -> Option<S> {
        let body = self.spawn.body_index(part.link).filter(|&body| work.touched & bit_of(body) != 0)?;
        self.touch_on(body, part, &work.contacts)
    }

    fn touch_on(self, body: u32, part: &Part<S>, samples: &[Sample<S>]) -> Option<S> {
        let (mut sum, pose) = (S::ZERO, self.frame(part)?.pose());
        for sample in samples {
            if sample.bodies[0] != body && sample.bodies[1] != body {
                continue;
            }
            let force = sample.wrench.force.dot(sample.normal);
            let counts = force > S::ZERO
                && match &part.form {
                    Form::Site(Some(zone)) => {
                        let from = pose.inverse_point(sample.position);
                        is_plainly_within(zone, from) || {
                            let normal = if sample.bodies[1] == body { -sample.normal } else { sample.normal };
                            let along = pose.rotation.inverse() * normal;
                            !plainly_misses(zone, from, along)
                                && ray_cast(zone, from, along, S::MAX, Interior::Solid).is_some()
                        }
                    }
                    _ => true,
                };
            sum += if counts { force } else { S::ZERO };
        }
        Some(sum)
    }

    fn is_party(self, target: &Target<S>, sample: &Sample<S>, side: usize) -> bool {
        match target {
            Target::Subtree(links) => self.spawn.link_of(sample.bodies[side]).is_some_and(|link| links.contains(&link)),
            Target::Part(part) => match part.form {
                Form::Collider(index) => self.spawn.collider_index(index) == Some(sample.colliders[side]),
                Form::Site(_) => self.holds(part, sample.position) == Some(true),
                _ => self.spawn.body_index(part.link) == Some(sample.bodies[side]),
            },
            _ => true,
        }
    }

    pub(super) fn read_contacts(
        self,
        probe: &Probe<S>,
        choice: ContactChoice,
        values: &mut [S],
        samples: &mut [Sample<S>],
    ) {
        let mut found = 0;
        for index in 0..samples.len() {
            let sample = &mut samples[index];
            let fits =
                |side| self.is_party(&probe.target, sample, side) && self.is_party(&probe.reference, sample, 1 - side);
            sample.matched = if fits(0) { Some(false) } else { fits(1).then_some(true) };
            if sample.matched.is_some() {
                samples.swap(found, index);
                found += 1;
            }
        }
        let key = |it: &Sample<S>| {
            let ([a, b], [c, d]) = (it.bodies, it.colliders);
            let first = match choice {
                ContactChoice::Deepest => it.gap,
                ContactChoice::Strongest => -it.wrench.force.length(),
                _ => S::ZERO,
            };
            (if first.is_finite() { first } else { S::ZERO }, a.min(b), a.max(b), c.min(d), c.max(d), it.number)
        };
        let matched = &mut samples[..found];
        matched.sort_unstable_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(Ordering::Equal));
        let mut slots = values.chunks_mut(probe.fields.iter().map(|field| field.size()).sum());
        if choice == ContactChoice::Net {
            if let (Some(slot), Some(net)) = (slots.next(), net(matched)) {
                self.fill_slot(&probe.fields, (&net, Mat3::IDENTITY), found, slot);
            }
            return;
        }
        for (slot, sample) in slots.zip(&*matched) {
            let (reverse, tangent) = (sample.matched == Some(true), self.tangent(sample));
            let (sample, tangent) = (sample.reversed(reverse), if reverse { -tangent } else { tangent });
            let axes = Mat3::from_columns(sample.normal, tangent, sample.normal.cross(tangent));
            self.fill_slot(&probe.fields, (&sample, axes), found, slot);
        }
    }

    /// MuJoCo's first tangent: the world's y or z, or the axis of a capsule on a plane, made square to the normal.
    fn tangent(self, &Sample { colliders, bodies, normal, .. }: &Sample<S>) -> Vec3<S> {
        let [first, second] = colliders.map(|collider| &self.state.colliders[collider]);
        let across = |axis: Vec3<S>| (axis - normal * normal.dot(axis)).normalized();
        if let (ShapeView::Plane, ShapeView::Capsule { .. }) = (first.shape.view(), second.shape.view()) {
            let axis = (self.state.bodies[bodies[1]].pose.rotation * second.pose.rotation) * Vec3::Z;
            return across(axis).or(across(Vec3::X)).unwrap_or(Vec3::Y);
        }
        across(if normal.y.abs() < S::HALF { Vec3::Y } else { Vec3::Z }).unwrap_or(Vec3::X)
    }

    fn fill_slot(self, fields: &[SensorField], (sample, axes): (&Sample<S>, Mat3<S>), found: usize, slot: &mut [S]) {
        let relative = || -> Motion<S> {
            let [first, second] = sample.bodies.map(|body| &self.state.bodies[body]);
            second.velocity.at(second.arm_to(sample.position)) - first.velocity.at(first.arm_to(sample.position))
        };
        let mut first = 0;
        for field in fields {
            let vector = match field {
                SensorField::Found => Vec3::X * S::from_int(found as i32),
                SensorField::Distance => Vec3::X * sample.gap,
                SensorField::Force => axes.transpose_mul(sample.wrench.force),
                SensorField::Torque => axes.transpose_mul(sample.wrench.torque),
                SensorField::Normal => axes.x,
                SensorField::Tangent => axes.y,
                SensorField::Velocity => axes.transpose_mul(relative().linear),
                SensorField::AngularVelocity => axes.transpose_mul(relative().angular),
                _ => sample.position,
            };
            slot[first..][..field.size()].copy_from_slice(&vector.to_array()[..field.size()]);
            first += field.size();
        }
    }
}

/// One point with the effect of all, at their centroid by the size of their forces.
fn net<S: Scalar>(samples: &[Sample<S>]) -> Option<Sample<S>> {
    let (first, weight) = (samples.first()?, |it: &Sample<S>| it.wrench.force.length());
    let total = samples.iter().fold(S::ZERO, |sum, it| sum + weight(it));
    let moment = samples.iter().fold(Vec3::ZERO, |sum, it| sum + (it.position - first.position) * weight(it));
    let position = if total > S::ZERO { first.position + moment * total.inverse_or_zero() } else { Vec3::ZERO };
    let wrench = samples
        .iter()
        .fold(Wrench::ZERO, |sum, it| sum + it.reversed(it.matched == Some(true)).wrench.at(position - it.position));
    Some(Sample { position, wrench, gap: S::ZERO, ..*first })
}
