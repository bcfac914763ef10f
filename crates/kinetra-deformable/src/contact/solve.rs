//! Keeping particles and facets out of shapes, with Coulomb friction.

use kinetra_collision::internal::{self as collision, closest_point, part_near_triangle, parts_near_point};
use kinetra_collision::{ClosestPoint, ShapeView};
use kinetra_math::{Motion, Scalar, Vec3, Wrench};

use super::{AtConvex, AtFacet, AtParts, Contacts, MOST_FACES, Obstacle, Plane, Rub};
use crate::mutual::shares_in_facet;
use crate::particle::{Particles, split_motion};
use crate::step::Substep;
use crate::{Member, Proxies, Proxy, SoftBody};

/// How far friction remembers that a particle has slipped, as a share of the spacing.
const MOST_LAG: f64 = 1e-3;
/// The share of that which a substep makes up. All of it would shake the body.
const LAG_MADE_UP: f64 = 0.3;

/// One body against one obstacle in one substep.
struct Press<'a, S> {
    body: &'a SoftBody<S>,
    obstacle: &'a Obstacle<S>,
    proxy: &'a Proxy<S>,
    particles: &'a mut Particles<S>,
    substep: &'a Substep<S>,
    is_still: bool,
    /// How far a particle may get from where its plane was made (m).
    play: S,
    /// How far the proxy has been moved from its prediction, and the sum of this body's pushes on it.
    correction: Motion<S>,
    push: Wrench<S>,
    touched: bool,
}

impl<S: Scalar> Contacts<S> {
    pub fn solve(
        &mut self,
        members: &mut [Member<S>],
        obstacles: &[Obstacle<S>],
        proxies: &mut Proxies<S>,
        particles: &mut Particles<S>,
        substep: &Substep<S>,
    ) {
        // What cannot give way has the last word.
        for movable in [true, false] {
            for meeting in &self.meetings {
                let (member, obstacle) = (&mut members[meeting.member], &obstacles[meeting.obstacle]);
                let (proxy, model) = (&proxies.all[obstacle.proxy as usize], &member.body.model);
                if proxy.is_movable() != movable {
                    continue;
                }
                let mut press = Press {
                    body: &member.body,
                    obstacle,
                    proxy,
                    particles,
                    substep,
                    is_still: obstacle.proxy == Proxies::<S>::GROUND,
                    play: model.radius.larger(model.spacing * S::from_f64(0.02)) * S::HALF,
                    correction: proxies.correction(obstacle.proxy),
                    push: Wrench::ZERO,
                    touched: false,
                };
                for contact in &mut self.at_facets[meeting.at_facets.clone()] {
                    press.at_facet(contact, &mut self.collision);
                }
                press.at_convex(&mut self.at_convex[meeting.at_convex.clone()], meeting.rub);
                for contact in &mut self.at_parts[meeting.at_parts.clone()] {
                    press.at_parts(contact, &mut self.faces);
                }
                let Press { push, touched, .. } = press;
                member.outcome.touched |= touched;
                if movable && touched {
                    proxies.push(obstacle.proxy, push, model.root_mass);
                }
            }
        }
    }
}

impl<S: Scalar> Press<'_, S> {
    /// Where a particle is, and where it began the substep, in the proxy's frame.
    #[inline(always)]
    fn track(&self, particle: u32) -> (Vec3<S>, Vec3<S>) {
        let (position, travel) = (self.particles.get(particle).position(), self.particles.travel(particle));
        if self.is_still {
            return (position, position - travel);
        }
        let arm = position - self.proxy.pose.translation;
        let now = self.proxy.axes.transpose_mul(arm - self.correction.at(arm).linear);
        (now, now - self.proxy.axes.transpose_mul(travel - (self.proxy.stride + self.correction).at(arm).linear))
    }

    fn at_convex(&mut self, contacts: &mut [AtConvex<S>], rub: Rub<S>) {
        let is_flat = matches!(self.obstacle.shape.view(), ShapeView::Plane);
        // A light body gives way to the first particles, and so shortchanges the last. In one order they would creep.
        let (count, backward) = (contacts.len(), self.proxy.is_movable() && self.substep.left % 2 == 1);
        for place in 0..count {
            let AtConvex { particle, plane, gap, grip } =
                &mut contacts[if backward { count - 1 - place } else { place }];
            let ((now, start), gap) = (self.track(*particle), gap.at(self.substep.progress));
            if (now - plane.point).dot(plane.normal) >= gap {
                continue;
            }
            // The start of the substep is still on the right side of a thin shape.
            let aside = (start - plane.point).cross(plane.normal).abs().max_component();
            if aside > self.play && !is_flat && start.is_finite() {
                let nearest = closest_point(&self.obstacle.shape, self.obstacle.pose.inverse_point(start), S::MAX);
                *plane = nearest.map_or(*plane, |nearest| self.obstacle.plane(&nearest));
            }
            let mut from = start;
            if self.proxy.is_movable() && rub.belt == Vec3::ZERO {
                // Supports move the body after friction has acted. What that leaves is made up in later substeps.
                let (way, lag) = split_motion(grip.unwrap_or(start) - start);
                let lag = way * lag.smaller(self.body.model.spacing * S::from_f64(MOST_LAG));
                (*grip, from) = (Some(start + lag), start + lag * S::from_f64(LAG_MADE_UP));
            }
            self.resolve([(*particle, S::ONE)], (now, now - from), plane, gap, &rub);
        }
    }

    fn at_parts(&mut self, contact: &mut AtParts<S>, faces: &mut Vec<ClosestPoint<S>>) {
        let (now, start) = self.track(contact.particle);
        if (now - contact.seen).length() > contact.clearance && start.is_finite() {
            self.find_faces(contact, start, (now - start).length() + self.play, faces);
        }
        for (plane, rub) in &contact.faces[..contact.face_count] {
            let (now, start) = self.track(contact.particle);
            let gap = contact.gap.at(self.substep.progress);
            self.resolve([(contact.particle, S::ONE)], (now, now - start), plane, gap, rub);
        }
    }

    /// Keeps the nearest faces that a particle may reach within `range` of `start`.
    fn find_faces(&self, contact: &mut AtParts<S>, start: Vec3<S>, range: S, faces: &mut Vec<ClosestPoint<S>>) {
        let (obstacle, limit) = (self.obstacle, self.body.model.radius + range + range);
        faces.clear();
        parts_near_point(&obstacle.shape, obstacle.pose.inverse_point(start), limit, &mut |face| faces.push(face));
        (contact.seen, contact.face_count) = (start, 0);
        contact.clearance = if faces.is_empty() { range + range } else { range };
        let nearer =
            |a: ClosestPoint<S>, b: ClosestPoint<S>| if (b.distance, b.part) < (a.distance, a.part) { b } else { a };
        while let Some(face) = faces.iter().copied().reduce(nearer).filter(|_| contact.face_count < MOST_FACES) {
            contact.faces[contact.face_count] = (obstacle.plane(&face), obstacle.rub(face.part, self.body));
            contact.face_count += 1;
            // What does not rise above this face is hidden by it, as the edges of its flat neighbours are.
            let least = self.play * S::from_f64(0.25);
            faces.retain(|other| other.part != face.part && (other.point - face.point).dot(face.normal) > least);
        }
    }

    fn at_facet(&mut self, contact: &mut AtFacet<S>, scratch: &mut collision::Scratch<S>) {
        let (model, gap) = (&*self.body.model, contact.gap.at(self.substep.progress));
        let tracks = [self.track(contact.corners[0]), self.track(contact.corners[1]), self.track(contact.corners[2])];
        let moves = tracks.iter().map(|&(now, start)| (now - start).abs().max_component());
        contact.drift += moves.fold(S::ZERO, S::larger);
        if tracks.iter().all(|&(now, _)| (now - contact.plane.point).dot(contact.plane.normal) >= gap) {
            return;
        }
        if contact.drift > self.play && contact.drift.is_finite() {
            let corners = tracks.map(|(_, start)| self.obstacle.pose.inverse_point(start));
            let Some(nearest) = part_near_triangle(&self.obstacle.shape, contact.part, corners, scratch) else {
                return;
            };
            contact.shares = shares_in_facet(corners, nearest.point + nearest.normal * nearest.distance, model);
            (contact.plane, contact.drift) = (self.obstacle.plane(&nearest), S::ZERO);
        }
        let [a, b, c] = contact.shares;
        let now = tracks[0].0 * a + tracks[1].0 * b + tracks[2].0 * c;
        let start = tracks[0].1 * a + tracks[1].1 * b + tracks[2].1 * c;
        let corners = [(contact.corners[0], a), (contact.corners[1], b), (contact.corners[2], c)];
        self.resolve(corners, (now, now - start), &contact.plane, gap, &contact.rub);
    }

    /// Solves the contact of a point that is a blend of particles. It is at `now`, and has come by `travel`.
    #[inline(always)]
    fn resolve<const N: usize>(
        &mut self,
        blend: [(u32, S); N],
        (now, travel): (Vec3<S>, Vec3<S>),
        plane: &Plane<S>,
        gap: S,
        rub: &Rub<S>,
    ) {
        let depth = gap - (now - plane.point).dot(plane.normal);
        if depth <= S::ZERO {
            return;
        }
        self.touched = true;
        let weights = blend.iter().map(|&(particle, share)| self.particles.get(particle).weight * share * share);
        let weight = weights.fold(S::ZERO, |sum, weight| sum + weight);
        let slip = travel - rub.belt * self.substep.h;
        let (way, slip) = split_motion(plane.normal * slip.dot(plane.normal) - slip);
        let push = if self.proxy.is_movable() {
            let arm = self.proxy.axes * now;
            let pressing = self.oppose(arm, plane.normal, depth, weight, S::MAX);
            let rubbing = self.oppose(arm, way, slip, weight, rub.friction * pressing);
            self.proxy.axes * (plane.normal * pressing + way * rubbing)
        } else {
            let push = (plane.normal * depth + way * slip.smaller(rub.friction * depth)) * weight.inverse_or_zero();
            if self.is_still { push } else { self.proxy.axes * push }
        };
        for (particle, share) in blend {
            self.particles.slots[particle as usize].push(push * share);
        }
    }

    /// Gives the proxy its half of the push, of at most `most`, that parts the two by `distance`. Returns that push.
    #[inline(always)]
    fn oppose(&mut self, arm: Vec3<S>, direction: Vec3<S>, distance: S, weight: S, most: S) -> S {
        let (unit, root) = (Wrench::from_force_at(self.proxy.axes * -direction, arm), self.body.model.root_mass);
        let response = self.proxy.response(unit) * root * root;
        let push = (distance * (weight + response.dot(unit)).inverse_or_zero()).smaller(most);
        self.correction += response * push;
        self.push += unit * push;
        push
    }
}
