//! A constraint for each point of a patch, and from their forces the patch's.

use kinetra_math::{Motion, Vec3, Wrench, with_compact_instructions};
use kinetra_optimizer::{Law, MOST_ROWS};
use kinetra_scene::FrictionCone;

use super::island::{Island, Side, Solutions, coefficients};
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

/// The second side less the first, at a point.
#[derive(Default)]
struct Relative<S> {
    velocity: Motion<S>,
    /// As [`Side::acceleration`].
    acceleration: Motion<S>,
    /// The sum of their inverse masses.
    weight: S,
}

impl<S: Number> Island<'_, S> {
    /// Each patch comes after its island.
    pub fn add_patches(&mut self, patches: &[(u32, u32)]) {
        with_compact_instructions(
            self.state.settings.instruction_set,
            #[inline(always)]
            || {
                for &(_, patch) in patches {
                    self.add_patch(patch);
                }
            },
        );
    }

    #[inline(always)]
    fn add_patch(&mut self, index: u32) {
        let (patch, bodies) = (&self.state.contacts.patches[index], self.state.contacts.ties[index as usize].bodies);
        let (first, second) = (&self.state.bodies[bodies[0]], &self.state.bodies[bodies[1]]);
        let (model, apart) = (self.state.contact_model(index), second.pose.translation - first.pose.translation);
        let (normal, mut least_gap, mut sides, mut has_sides) = (model.frame[0], S::MAX, [None; 2], false);
        for point in 0..patch.point_count() {
            let it = patch.point(point);
            let anchors = [first.pose.rotation * it.anchors[0], apart + second.pose.rotation * it.anchors[1]];
            let gap = normal.dot(anchors[1] - anchors[0]) + it.offset;
            least_gap = gap.smaller(least_gap);
            let violation = gap - S::from_f64(model.softness.margin);
            if violation >= S::ZERO {
                continue;
            }
            if !std::mem::replace(&mut has_sides, true) {
                sides = [self.side(bodies[0]), self.side(bodies[1])];
            }
            let (position, mut relative) = ((anchors[0] + anchors[1]) * S::HALF, Relative::default());
            if let Some(side) = &sides[0] {
                self.push_at(side, position - side.pivot, -S::ONE, &model, &mut relative);
            }
            if let Some(side) = &sides[1] {
                self.push_at(side, position - (apart + side.pivot), S::ONE, &model, &mut relative);
            }
            let row = self.out.problem.row_count();
            self.add_point(&model, violation, &relative, patch.surface_velocity);
            let (patch, rows) = (self.out.patches.len(), row..row + model.rows);
            let approach_speed = -normal.dot(relative.velocity.linear);
            self.out.points.push(PointRows { patch, point, rows, position, frame: model.frame, approach_speed });
        }
        self.out.patches.push((index, PatchForces { least_gap, ..PatchForces::ZERO }));
    }

    /// Makes a point's rows push one side, which `arm` leads from.
    #[inline(always)]
    fn push_at(&mut self, side: &Side<S>, arm: Vec3<S>, sign: S, model: &ContactModel<S>, relative: &mut Relative<S>) {
        relative.velocity += side.velocity.at(arm) * sign;
        relative.weight += side.weights[0];
        if let Some(acceleration) = side.acceleration {
            relative.acceleration += acceleration.at(arm) * sign;
        }
        let Some(span) = side.span else { return };
        let (axes, problem) =
            ([model.frame[0] * sign, model.frame[1] * sign, model.frame[2] * sign], &mut self.out.problem);
        let force = |axis: usize| coefficients(Wrench::from_force_at(axes[axis], arm));
        let torque = |axis: usize| coefficients(Wrench { torque: axes[axis], force: Vec3::ZERO });
        match model.rows {
            1 => problem.add_term(span, 0, &[force(0)]),
            3 => problem.add_term(span, 0, &[force(0), force(1), force(2)]),
            rows => problem.add_term(span, 0, &[force(0), force(1), force(2), torque(0), torque(1), torque(2)][..rows]),
        }
    }

    #[inline(always)]
    fn add_point(&mut self, model: &ContactModel<S>, violation: S, relative: &Relative<S>, belt: Vec3<S>) {
        let (options, gains) = (&self.state.settings.optimizer, self.gains(&model.softness, violation));
        let (friction, compliance) = (model.friction, S::from_f64(gains.give) * relative.weight);
        let (square, damping) = (friction[0] * friction[0], S::from_f64(gains.damping));
        let (ratio, mut friction_damping) = (square / S::from_f64(options.impedance_ratio), damping);
        let (law, compliance) = if model.rows == 1 {
            (Law::Unilateral, compliance)
        } else if options.cone == FrictionCone::Elliptic {
            if let Some(solref) = model.friction_solref {
                friction_damping = S::from_f64(self.gains(&model.softness.with_solref(solref), violation).damping);
            }
            (Law::Ellipse { friction, ratio }, compliance)
        } else {
            (Law::Pyramid { friction }, S::TWO * ratio * (S::ONE + square) * compliance)
        };

        let (&Relative { velocity, acceleration, .. }, [normal, first, second]) = (relative, model.frame);
        let pressing =
            normal.dot(acceleration.linear + velocity.linear * damping) + S::from_f64(gains.stiffness) * violation;
        let sliding = acceleration.linear + (velocity.linear + belt) * friction_damping;
        let (problem, along) = (&mut self.out.problem, [pressing, first.dot(sliding), second.dot(sliding)]);
        match model.rows {
            1 => problem.add(law, compliance, &[pressing]),
            3 => problem.add(law, compliance, &along),
            rows => {
                let turning = acceleration.angular + velocity.angular * friction_damping;
                let about = [normal.dot(turning), first.dot(turning), second.dot(turning)];
                problem.add(law, compliance, &[along, about].as_flattened()[..rows]);
            }
        }
    }

    /// A patch has one wrench of friction, about its centre of pressure.
    pub fn sum_patches(&mut self) {
        let Solutions { points, patches, problem, .. } = &mut *self.out;
        for points in points.chunk_by(|a, b| a.patch == b.patch) {
            let (sum, mut friction, mut moment) = (&mut patches[points[0].patch].1, Wrench::ZERO, Vec3::ZERO);
            for it in points {
                let own = &problem.forces[it.rows.clone()];
                let forces: [S; MOST_ROWS] = std::array::from_fn(|row| own.get(row).copied().unwrap_or(S::ZERO));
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
