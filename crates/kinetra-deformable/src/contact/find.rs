//! Finding the particles and facets that may touch a shape in the coming step.

use kinetra_collision::internal::{closest_point, has_parts, parts_near_triangle};
use kinetra_collision::{Aabb, ClosestPoint, ShapeView};
use kinetra_math::{Pose, Scalar, Vec3};

use super::{AtConvex, AtFacet, AtParts, Contacts, Gap, Meeting, Obstacle};
use crate::mutual::shares_in_facet;
use crate::particle::Particles;
use crate::{Anchor, Member, Proxies, Step};

/// A particle, and what is nearest to it, in a shape's frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting<S> {
    position: Vec3<S>,
    normal: Vec3<S>,
    /// `MAX` if it is far.
    distance: S,
}

/// One member against one obstacle.
#[derive(Clone, Copy)]
struct Search<'a, S> {
    member: &'a Member<S>,
    obstacle: &'a Obstacle<S>,
    particles: &'a Particles<S>,
    step: &'a Step<'a, S>,
    shape_from_island: Pose<S>,
    /// What is farther than this from the shape will not touch it (m).
    reach: S,
}

impl<S: Scalar> Search<'_, S> {
    fn gap(&self, distance: S) -> Gap<S> {
        let radius = self.member.body.model.radius;
        let overlap = (radius - distance).larger(S::ZERO);
        Gap { at_start: radius - overlap, growth: self.step.recovery(overlap) }
    }

    fn position(&self, particle: u32) -> Vec3<S> {
        self.particles.get(self.member.particles.start as u32 + particle).predicted
    }
}

impl<S: Scalar> Contacts<S> {
    pub fn find(
        &mut self,
        members: &[Member<S>],
        anchors: &[Anchor<S>],
        obstacles: &[Obstacle<S>],
        proxies: &Proxies<S>,
        particles: &Particles<S>,
        step: &Step<S>,
    ) {
        self.meetings.clear();
        self.at_convex.clear();
        self.at_parts.clear();
        self.at_facets.clear();
        for (index, member) in members.iter().enumerate().filter(|(_, member)| !member.obstacles.is_empty()) {
            self.pinned.clear();
            self.pinned.resize(member.particles.len(), false);
            anchors[member.anchors.clone()].iter().for_each(|anchor| self.pinned[anchor.particle()] = true);
            let reach = reach(member, &obstacles[member.obstacles.clone()], proxies, step);
            for (place, obstacle) in member.obstacles.clone().map(|place| (place, &obstacles[place])) {
                let shape_from_island = (proxies.all[obstacle.proxy as usize].start() * obstacle.pose).inverse();
                let search = Search { member, obstacle, particles, step, shape_from_island, reach };
                let firsts = [self.at_convex.len(), self.at_parts.len(), self.at_facets.len()];
                if self.find_particles(&search) && !matches!(obstacle.shape.view(), ShapeView::Plane) {
                    self.find_facets(&search);
                }
                let ends = [self.at_convex.len(), self.at_parts.len(), self.at_facets.len()];
                if ends != firsts {
                    let [at_convex, at_parts, at_facets] = [0, 1, 2].map(|kind| firsts[kind]..ends[kind]);
                    let rub = obstacle.rub(0, &member.body);
                    self.meetings.push(Meeting { member: index, obstacle: place, rub, at_convex, at_parts, at_facets });
                }
            }
        }
    }

    /// Returns whether any is within an edge of the reach.
    fn find_particles(&mut self, search: &Search<'_, S>) -> bool {
        let (Search { member, obstacle, reach, .. }, model) = (*search, &*search.member.body.model);
        let (limit, axes) = (reach + model.longest_edge, search.shape_from_island.rotation.to_matrix());
        let (bounds, mut any) = (obstacle.shape.aabb(Pose::IDENTITY).expanded(limit), false);
        let unseen = Sighting { position: Vec3::ZERO, normal: Vec3::ZERO, distance: S::MAX };
        self.sightings.resize(self.sightings.len().max(member.particles.len()), unseen);
        for &own in &model.skin.particles {
            let position = search.shape_from_island.translation + axes * search.position(own);
            let within = bounds.contains(Aabb::new(position, position));
            let Some(nearest) = within.then(|| closest_point(&obstacle.shape, position, limit)).flatten() else {
                self.sightings[own as usize] = Sighting { position, ..unseen };
                continue;
            };
            (self.sightings[own as usize], any) =
                (Sighting { position, normal: nearest.normal, distance: nearest.distance }, true);
            if nearest.distance > reach || self.pinned[own as usize] {
                continue;
            }
            let (particle, gap) = (member.particles.start as u32 + own, search.gap(nearest.distance));
            if has_parts(&obstacle.shape) {
                let (seen, clearance) = (obstacle.pose * position, nearest.distance - model.radius);
                self.at_parts.push(AtParts {
                    particle,
                    gap,
                    seen,
                    clearance,
                    faces: Default::default(),
                    face_count: 0,
                });
            } else {
                self.at_convex.push(AtConvex { particle, plane: obstacle.plane(&nearest), gap, grip: None });
            }
        }
        any
    }

    /// Where the shape curves too sharply for the particles alone to keep it out, the facets take part.
    fn find_facets(&mut self, search: &Search<'_, S>) {
        let (Search { member, obstacle, reach, .. }, model) = (*search, &*search.member.body.model);
        // The shape rises between two corners by at most half of what it falls away from either's plane.
        let tolerance = model.radius.larger(model.spacing * S::from_f64(0.02));
        for facet in &model.skin.facets {
            let seen = facet.corners.map(|corner| &self.sightings[corner as usize]);
            if seen.iter().all(|it| it.distance == S::MAX) {
                continue;
            }
            let (mut lowest, mut falls_away) = (-S::MAX, false);
            for from in seen.iter().filter(|it| it.distance < S::MAX) {
                let heights = seen.map(|to| from.distance + from.normal.dot(to.position - from.position));
                falls_away |= (0..3).any(|k| seen[k].distance > heights[k] + tolerance);
                lowest = lowest.larger(heights[0].smaller(heights[1]).smaller(heights[2]));
            }
            if !falls_away || lowest > reach || facet.corners.iter().any(|&corner| self.pinned[corner as usize]) {
                continue;
            }
            let (corners, Self { at_facets, collision, .. }) = (seen.map(|it| it.position), &mut *self);
            parts_near_triangle(&obstacle.shape, corners, reach, collision, &mut |nearest: ClosestPoint<S>| {
                at_facets.push(AtFacet {
                    corners: facet.corners.map(|corner| member.particles.start as u32 + corner),
                    shares: shares_in_facet(corners, nearest.point + nearest.normal * nearest.distance, model),
                    part: nearest.part,
                    plane: obstacle.plane(&nearest),
                    rub: obstacle.rub(nearest.part, &member.body),
                    gap: search.gap(nearest.distance),
                    drift: S::ZERO,
                });
            });
        }
    }
}

/// How far a body's particles may come towards any obstacle, with its radius. One that is struck may strike another.
fn reach<S: Scalar>(member: &Member<S>, obstacles: &[Obstacle<S>], proxies: &Proxies<S>, step: &Step<S>) -> S {
    let (body, velocities) = (&member.body, member.body.velocity_bounds());
    let center = member.offset + body.bounds.center();
    let approaches = obstacles.iter().map(|obstacle| {
        let proxy = &proxies.all[obstacle.proxy as usize];
        let swing = (center - proxy.start().translation).length() + body.bounds.half_extents().length();
        let swing = swing.smaller(obstacle.pose.translation.length() + obstacle.shape.outer_radius());
        (proxy.path().linear - velocities.center() * step.dt).length() + proxy.path().angular.length() * swing
    });
    let own = (velocities.half_extents().length() + step.gravity.length() * step.dt) * step.dt;
    body.model.radius + body.model.spacing * S::from_f64(0.25) + own + approaches.fold(S::ZERO, S::larger)
}
