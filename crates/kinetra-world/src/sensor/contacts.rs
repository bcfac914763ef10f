//! Touch and contact sensors.

use std::cmp::Ordering;

use kinetra_collision::internal::ray_cast;
use kinetra_collision::{Interior, Shape, ShapeView};
use kinetra_math::{Mat3, Motion, Scalar, Vec3, Wrench};
use kinetra_scene::{ContactChoice, SensorField};

use super::Reader;
use super::plan::{Form, Link, Part, Probe, Target};
use crate::{ContactPoint, Number};

/// Up to this many, looking at every patch of the world is quicker than walking the pairs of a scene.
const PATCHES_PER_LINK: usize = 4;

/// A point of contact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample<S> {
    colliders: [u32; 2],
    bodies: [u32; 2],
    /// Its place among the points of these colliders.
    number: usize,
    position: Vec3<S>,
    /// From the first party to the second.
    normal: Vec3<S>,
    gap: S,
    /// On the second party, about the point.
    wrench: Wrench<S>,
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
    /// Calls `visit` once for each patch at a link that is `wanted`, with the link on each side.
    #[inline]
    pub(super) fn for_patches(self, wanted: impl Fn(&Link<S>) -> bool, mut visit: impl FnMut(u32, [Option<usize>; 2])) {
        let (state, contacts) = (self.state, &self.state.contacts);
        let links = |patch: u32| {
            let link = |body| self.spawn.link_of(body).filter(|&link| wanted(&self.plan.links[link]));
            let [first, second] = contacts.ties[patch as usize].bodies;
            [link(first), link(second)]
        };
        // A robot that is about alone has far fewer patches than pairs.
        if contacts.patches.slots() as usize <= PATCHES_PER_LINK * self.plan.links.len() {
            let found = contacts.patches.indices().map(|patch| (patch, links(patch)));
            return found.filter(|(_, links)| *links != [None; 2]).for_each(|(patch, links)| visit(patch, links));
        }
        for link in (0..self.plan.links.len()).filter(|&link| wanted(&self.plan.links[link])) {
            let Some(body) = self.spawn.body_index(link) else { continue };
            for (pair, _) in state.colliders_of(body).flat_map(|collider| contacts.graph.edges(collider)) {
                for (patch, links) in contacts.patches_of(pair).map(|patch| (patch, links(patch))) {
                    if links[0].or(links[1]) == Some(link) {
                        visit(patch, links);
                    }
                }
            }
        }
    }

    /// Lists the points of contact of the links that sensors watch.
    pub(super) fn find_contacts(self, samples: &mut Vec<Sample<S>>) {
        let state = self.state;
        samples.clear();
        if !self.plan.needs_contacts {
            return;
        }
        let visit = |patch: u32, _| {
            let (tie, contact) = (&state.contacts.ties[patch as usize], state.contact(patch));
            if !(tie.touching || state.has_fresh_contacts()) {
                return;
            }
            let (colliders, bodies, normal) = (state.contacts.pairs[tie.pair].colliders, tie.bodies, contact.normal());
            let ranked = |side: usize| (rank(&state.colliders[colliders[side]].shape), colliders[side]);
            let reverse = ranked(0) > ranked(1);
            contact.for_active_points(normal, |ContactPoint { position, separation: gap, .. }, wrench| {
                let sample =
                    Sample { colliders, bodies, number: samples.len(), position, normal, gap, wrench, matched: None };
                samples.push(sample.reversed(reverse));
            });
        };
        self.for_patches(|link| link.is_watched, visit);
    }

    /// A point outside a site counts too if the site is straight out from it, since a soft contact sinks in.
    #[inline(always)]
    pub(super) fn touch(self, part: &Part<S>, samples: &[Sample<S>]) -> Option<S> {
        let body = self.spawn.body_index(part.link)?;
        let first = samples.iter().position(|sample| sample.bodies[0] == body || sample.bodies[1] == body)?;
        self.touch_on(body, part, &samples[first..])
    }

    fn touch_on(self, body: u32, part: &Part<S>, samples: &[Sample<S>]) -> Option<S> {
        let mut sum = S::ZERO;
        for sample in samples {
            if sample.bodies[0] != body && sample.bodies[1] != body {
                continue;
            }
            let force = sample.wrench.force.dot(sample.normal);
            let counts = force > S::ZERO
                && match &part.form {
                    Form::Site(Some(zone)) => {
                        let pose = self.frame(part)?.pose;
                        let normal = if sample.bodies[1] == body { -sample.normal } else { sample.normal };
                        let (from, along) = (pose.inverse_point(sample.position), pose.rotation.inverse() * normal);
                        ray_cast(zone, from, along, S::MAX, Interior::Solid).is_some()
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
