//! A constraint for each point of a patch, and from their forces the patch's.

use kinetra_math::{Vec3, Wrench};
use kinetra_optimizer::{Law, MOST_ROWS, Reference};
use kinetra_scene::FrictionCone;

use super::island::{Island, Solutions};
use crate::Number;
use crate::contact::{ContactModel, PatchForces};

/// A point that has rows.
pub(super) struct PointRows<S> {
    /// Its patch's index in [`Solutions::patches`], and its own in the patch.
    patch: usize,
    point: usize,
    rows: std::ops::Range<usize>,
    /// From the first body's origin.
    position: Vec3<S>,
    frame: [Vec3<S>; 3],
    approach_speed: S,
}

impl<S: Number> Island<'_, S> {
    pub fn add_patch(&mut self, index: u32) {
        let (patch, bodies) = (&self.state.contacts.patches[index], self.state.contacts.ties[index as usize].bodies);
        let ([first, second], model) = (bodies.map(|body| &self.state.bodies[body]), self.state.contact_model(index));
        let (normal, weight, apart) =
            (model.frame[0], self.weights(bodies)[0], second.pose.translation - first.pose.translation);
        let (centers, mut least_gap) = ([first.center_offset(), apart + second.center_offset()], S::MAX);
        for point in 0..patch.point_count() {
            let it = patch.point(point);
            let anchors = [first.pose.rotation * it.anchors[0], apart + second.pose.rotation * it.anchors[1]];
            let gap = normal.dot(anchors[1] - anchors[0]) + it.offset;
            least_gap = gap.smaller(least_gap);
            let violation = gap - S::from_f64(model.softness.margin);
            if violation >= S::ZERO {
                continue;
            }
            let position = (anchors[0] + anchors[1]) * S::HALF;
            let arms = [position - centers[0], position - centers[1]];
            self.begin();
            for (side, sign) in [(0, -S::ONE), (1, S::ONE)] {
                let axes = model.frame.map(|axis| axis * sign);
                self.push_on(bodies[side], 0, axes.map(|axis| Wrench::from_force_at(axis, arms[side])));
                if model.rows > 3 {
                    self.push_on(bodies[side], 3, axes.map(|torque| Wrench { torque, force: Vec3::ZERO }));
                }
            }
            (1..3).for_each(|row| self.speeds[row] += patch.surface_velocity.dot(model.frame[row]));
            let row = self.add_point(&model, violation, weight);
            let approach_speed = normal.dot(first.velocity.at(arms[0]).linear - second.velocity.at(arms[1]).linear);
            let (patch, rows) = (self.out.patches.len(), row..row + model.rows);
            self.out.points.push(PointRows { patch, point, rows, position, frame: model.frame, approach_speed });
        }
        self.out.patches.push((index, PatchForces { least_gap, ..PatchForces::ZERO }));
    }

    fn add_point(&mut self, model: &ContactModel<S>, violation: S, weight: S) -> usize {
        let (options, gains) = (&self.state.settings.optimizer, self.gains(&model.softness, violation));
        let mut references = [Reference { damping: S::from_f64(gains.damping), push: S::ZERO }; MOST_ROWS];
        references[0].push = S::from_f64(gains.stiffness) * violation;
        let (friction, compliance) = (model.friction, S::from_f64(gains.give) * weight);
        let square = friction[0] * friction[0];
        let ratio = square / S::from_f64(options.impedance_ratio);
        let (law, compliance) = if model.rows == 1 {
            (Law::Unilateral, compliance)
        } else if options.cone == FrictionCone::Elliptic {
            if let Some(solref) = model.friction_solref {
                let damping = S::from_f64(self.gains(&model.softness.with_solref(solref), violation).damping);
                references[1..].iter_mut().for_each(|reference| reference.damping = damping);
            }
            (Law::Ellipse { friction, ratio }, compliance)
        } else {
            (Law::Pyramid { friction }, S::TWO * ratio * (S::ONE + square) * compliance)
        };
        self.add(law, compliance, &mut references[..model.rows])
    }

    /// A patch has one wrench of friction, about its centre of pressure.
    pub fn sum_patches(&mut self) {
        let Solutions { points, patches, problem, .. } = &mut *self.out;
        for points in points.chunk_by(|a, b| a.patch == b.patch) {
            let (sum, mut friction, mut moment) = (&mut patches[points[0].patch].1, Wrench::ZERO, Vec3::ZERO);
            for it in points {
                let mut forces = [S::ZERO; MOST_ROWS];
                forces[..it.rows.len()].copy_from_slice(&problem.forces[it.rows.clone()]);
                let ([normal, first, second], arm) = (it.frame, it.position - points[0].position);
                friction += Wrench::from_force_at(first * forces[1] + second * forces[2], arm);
                friction.torque += normal * forces[3] + first * forces[4] + second * forces[5];
                moment += arm * forces[0];
                sum.mean[it.point] = forces[0];
                if forces[0] > S::ZERO {
                    sum.approach_speed = it.approach_speed.larger(sum.approach_speed);
                }
            }
            (sum.last, sum.mean_friction) = (sum.mean, friction.force);
            sum.last_friction = friction.at(moment * sum.pressure().inverse_or_zero());
        }
    }
}
