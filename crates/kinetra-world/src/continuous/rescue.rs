//! Bodies that the solver has carried through something, as when a blow gives them their speed within a step.
//!
//! A small ball inside each collider is swept along the way that it came. If that meets a fixed or kinematic
//! surface, the body is moved out along the normal. It keeps its velocity and its progress along the surface, and the
//! next step's contact does the rest.

use kinetra_collision::internal::{self as collision, inner_ball, time_of_impact};
use kinetra_collision::{ImpactOptions, Shape, ShapeView, Sweep};
use kinetra_math::{Pose, Quat, Vec3};

use super::{Scratch, ball_bounds};
use crate::query::with_scratch;
use crate::state::State;
use crate::workers::{Workers, ahead};
use crate::{BodyKind, Number};

/// The swept ball has this share of the inner radius, so a body that rests or slides never touches with it.
const BALL_SHARE: f64 = 0.5;
/// A body is left this share of its inner radius from the surface, as an open gap stops it more firmly than an overlap.
const SPARE_SHARE: f64 = 0.01;
/// A body that is moved out of one surface may be in another. After this many, it stays where it met the last.
const MOST_SURFACES: usize = 4;

/// A convex part of a collider.
struct Solid<'a, S> {
    shape: &'a Shape<S>,
    /// At the end of the step.
    rotation: Quat<S>,
    /// The ball inside it, and where that was and is.
    ball: Shape<S>,
    from: Vec3<S>,
    to: Vec3<S>,
}

/// Where a ball's path first meets a surface, and the shifts that would mend that (m).
struct Crossing<S> {
    fraction: S,
    obstacle: u32,
    /// Out along the normal.
    outward: Vec3<S>,
    /// Back to where it met the surface.
    backward: Vec3<S>,
}

impl<S: Number> State<S> {
    /// Comes after bodies have moved, and before their colliders follow.
    pub fn rescue_fast_bodies(&mut self, scratch: &mut Scratch<S>, workers: Workers) {
        let Scratch { pairs, added, suspects, rescues, .. } = scratch;
        self.settle_anticipated(added);
        if !self.sweeps() {
            return;
        }
        suspects.clear();
        suspects.extend(pairs.iter().map(|&([_, second], _)| self.colliders[second].body));
        suspects.sort_unstable();
        let pieces = workers.collect(self.awake.len(), 128, rescues, &|range, rescues| {
            rescues.clear();
            with_scratch(|scratch| {
                for node in ahead(&self.awake.members()[range], |node| self.bodies[node].prefetch()) {
                    let body = &self.bodies[node];
                    // Small bodies get no allowance for the margin here: one may be squeezed through a patch.
                    let is_fast = body.top_speed() * self.clock.dt > body.core * S::from_f64(BALL_SHARE);
                    if body.kind == BodyKind::Dynamic && (is_fast || suspects.binary_search(&node).is_ok()) {
                        rescues.extend(self.rescue(node, &mut scratch.collision).map(|shift| (node, shift)));
                    }
                }
            });
        });
        for &(body, shift) in pieces.iter().flatten() {
            self.bodies[body].pose.translation += shift;
        }
    }

    /// The shift that brings a body back to the side that it came from, if it needs one.
    fn rescue(&self, body: u32, scratch: &mut collision::Scratch<S>) -> Option<Vec3<S>> {
        let (mut shift, free) = (None, self.bodies[body].freedom().1);
        for round in 1..=MOST_SURFACES {
            let (so_far, mut first) = (shift.unwrap_or(Vec3::ZERO), None);
            self.colliders_of(body).for_each(|collider| self.find_crossing(collider, so_far, &mut first, scratch));
            let Some(Crossing { outward, backward, .. }) = first else { break };
            shift = Some(so_far + if round < MOST_SURFACES { outward } else { backward }.scale(free));
        }
        shift.filter(|shift| shift.is_finite())
    }

    /// Makes `first` the earliest crossing of a collider, on its way to `shift` beyond where it now is.
    fn find_crossing(
        &self,
        index: u32,
        shift: Vec3<S>,
        first: &mut Option<Crossing<S>>,
        scratch: &mut collision::Scratch<S>,
    ) {
        let collider = &self.colliders[index];
        let mut end = self.bodies[collider.body].pose * collider.pose;
        end.translation += shift;
        let is_sane = (end.translation - collider.world_pose.translation).abs().max_component() < S::from_f64(1e8);
        if collider.trigger || collider.hooked || !is_sane {
            return;
        }
        let mut sweep = |shape: &Shape<S>, poses: [Pose<S>; 2]| {
            let ((center, core), rotation) = (inner_ball(shape), poses[1].rotation);
            let (from, to, radius) = (poses[0] * center, poses[1] * center, core * S::from_f64(BALL_SHARE));
            let Ok(ball) = Shape::sphere(radius) else { return };
            let solid = Solid { shape, rotation, ball, from, to };
            self.broad.trees[0].overlapping(&ball_bounds(from, to, radius), |obstacle| {
                if !self.colliders[obstacle].hooked
                    && self.may_collide([obstacle, index])
                    && let Some(found) = self.crossing(&solid, obstacle, scratch)
                    && first.as_ref().is_none_or(|first| (found.fraction, obstacle) < (first.fraction, first.obstacle))
                {
                    *first = Some(found);
                }
            });
        };
        match collider.shape.view() {
            ShapeView::Compound(children) => {
                children.iter().for_each(|(pose, child)| sweep(child, [collider.world_pose * *pose, end * *pose]));
            }
            _ => sweep(&collider.shape, [collider.world_pose, end]),
        }
    }

    fn crossing(
        &self,
        solid: &Solid<'_, S>,
        obstacle: u32,
        scratch: &mut collision::Scratch<S>,
    ) -> Option<Crossing<S>> {
        let (Solid { shape, rotation, ball, from, to }, data) = (solid, &self.colliders[obstacle]);
        let (path, own) =
            (self.path_behind(obstacle).sweep, Sweep::new(Pose::from_translation(*from)).with_translation(*to - *from));
        let impact = time_of_impact(&data.shape, &path, ball, &own, ImpactOptions::default(), scratch)?;
        // The surface goes on with its obstacle to the end of the step.
        let (then, end) = (path.pose_at(impact.fraction), path.pose_at(S::ONE));
        let (point, local_normal) = (then.inverse_point(impact.point), then.rotation.inverse() * impact.normal);
        let normal = end.rotation * local_normal;
        let height = |pose: Pose<S>, at: Vec3<S>| local_normal.dot(pose.inverse_point(at) - point);
        // It comes out until it only touches, but no farther from the surface than it began.
        let (upright, (center, core)) =
            (Pose::from_rotation(Quat::between(normal, Vec3::Z) * *rotation), inner_ball(shape));
        let clear = (upright * center).z - shape.aabb(upright).min.z;
        let wanted = clear.smaller(height(data.world_pose, *from).larger(core)) + core * S::from_f64(SPARE_SHARE);
        let met = end * then.inverse_point(*from + (*to - *from) * impact.fraction);
        let outward = normal * (wanted - height(end, *to)).larger(S::ZERO);
        Some(Crossing { fraction: impact.fraction, obstacle, outward, backward: met - *to })
    }
}
