//! A constraint for each point of a patch, and from their forces the patch's.

use kinetra_math::{Motion, Scalar, Vec3, Wrench, with_compact_instructions};
use kinetra_optimizer::{Law, MOST_ROWS, Touch};
use kinetra_scene::FrictionCone;

use super::island::{Grip, Island, Side, Solutions, coefficients};
use crate::body::BodyData;
use crate::contact::{ContactModel, PatchForces, turned};
use crate::store::NONE;
use crate::{BodyKind, Number};

/// A point that has rows.
#[derive(Default)]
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
    acceleration: Option<Motion<S>>,
    /// The sum of their inverse masses.
    weight: S,
}

type Held<S> = ([usize; 2], Vec3<S>);

/// Names a point from one evaluation to the next. Joints have the keys below these.
#[inline(always)]
fn key_of(patch: u32, feature: u32) -> u32 {
    ((patch % 4000 + 1) << 14) | (feature.wrapping_mul(0x9E37_79B1) >> 18)
}

impl<S: Number> Solutions<S> {
    /// It is filled in place, since a copy would wait for its many small stores.
    #[inline(always)]
    fn add_point(&mut self) -> &mut PointRows<S> {
        self.points.push(PointRows::default());
        self.points.last_mut().expect("one was just added")
    }
}

impl<S: Number> Island<'_, S> {
    /// Each patch comes after its island.
    pub fn add_patches(&mut self, patches: &[(u32, u32)]) {
        if patches.is_empty() {
            return;
        }
        if self.is_alone { self.add_patches_as::<true>(patches) } else { self.add_patches_as::<false>(patches) }
    }

    #[inline(never)]
    fn add_patches_as<const ALONE: bool>(&mut self, patches: &[(u32, u32)]) {
        with_compact_instructions(
            self.state.settings.instruction_set,
            #[inline(always)]
            || {
                for &(_, patch) in patches {
                    self.add_patch::<ALONE>(patch);
                }
            },
        );
    }

    #[inline(always)]
    fn add_patch<const ALONE: bool>(&mut self, index: u32) {
        let place = self.out.patches.len();
        let (patch, tie) = (&self.state.contacts.patches[index], &self.state.contacts.ties[index as usize]);
        let bodies = tie.bodies;
        let (first, second) = (&self.state.bodies[bodies[0]], &self.state.bodies[bodies[1]]);
        let (model, apart) = (self.state.contact_model(index), second.pose.translation - first.pose.translation);
        let (normal, mut least_gap, mut sides) = (model.frame[0], S::MAX, None);
        for point in 0..usize::from(tie.point_count).min(4) {
            let it = patch.point(point);
            let anchors = [turned(first.pose.rotation, it.anchors[0]), apart + second.pose.rotation * it.anchors[1]];
            let gap = normal.dot(anchors[1] - anchors[0]) + it.offset;
            least_gap = gap.smaller(least_gap);
            let violation = gap - S::from_f64(model.softness.margin);
            if violation >= S::ZERO {
                continue;
            }
            let (position, mut relative) = ((anchors[0] + anchors[1]) * S::HALF, Relative::default());
            let (row, mut held) = (self.row_count(), ([0; 2], Vec3::ZERO));
            if ALONE {
                self.hold_at(second, position - apart, 1, (&mut held, &mut relative));
                self.hold_at(first, position, 0, (&mut held, &mut relative));
            } else {
                let sides = sides.get_or_insert_with(|| [self.side(bodies[0]), self.side(bodies[1])]);
                if let Some(side) = &sides[0] {
                    self.push_at(side, position - side.pivot, -S::ONE, &model, &mut relative);
                }
                if let Some(side) = &sides[1] {
                    self.push_at(side, position - (apart + side.pivot), S::ONE, &model, &mut relative);
                }
            }
            let (law, compliance, offsets) = self.law_at(&model, violation, &relative, patch.surface_velocity);
            if ALONE {
                let [normal, first, second] = model.frame;
                let axes = [normal.cast(), first.cast(), second.cast()];
                let (key, touch) =
                    (key_of(index, patch.features[point]), Touch { bodies: held.0, arm: held.1.cast(), axes });
                let (problem, compliance, [a, b, c, d, e, f]) =
                    (&mut self.out.articulated, compliance.to_f64(), offsets);
                if model.rows == 3 && self.state.settings.optimizer.cone != FrictionCone::Elliptic {
                    let friction = [model.friction[0].to_f64(), model.friction[1].to_f64()];
                    problem.add_pyramid(key, touch, friction, compliance, [a.to_f64(), b.to_f64(), c.to_f64()]);
                } else {
                    let offsets = [a.to_f64(), b.to_f64(), c.to_f64(), d.to_f64(), e.to_f64(), f.to_f64()];
                    problem.add_contact(key, touch, law.cast(), compliance, &offsets[..model.rows]);
                }
            } else {
                self.out.problem.add(law, compliance, &offsets[..model.rows]);
            }
            if self.moment.reports {
                let it = self.out.add_point();
                (it.patch, it.point, it.rows, it.position) = (place, point, row..row + model.rows, position);
                (it.frame, it.approach_speed) = (model.frame, -normal.dot(relative.velocity.linear));
            }
        }
        if self.moment.reports {
            self.out.patches.push((index, PatchForces::ZERO));
            self.out.patches[place].1.least_gap = least_gap;
        }
    }

    /// Counts a side of a point of an articulation that is alone, the second side first. `offset` leads from the body's
    /// origin. `held` gets the bodies and the arm of its [`Touch`].
    #[inline(always)]
    fn hold_at(
        &self,
        body: &BodyData<S>,
        offset: Vec3<S>,
        side: usize,
        (held, relative): (&mut Held<S>, &mut Relative<S>),
    ) {
        let velocity = if body.kind == BodyKind::Fixed {
            return;
        } else if body.node == NONE {
            body.velocity.at(offset - body.center_offset())
        } else {
            let (tree, link) = (&self.state.trees[body.tree], body.link as usize);
            let (pivot, velocity) = tree.workspace.link_pivot(link);
            if held.0[1] == 0 {
                held.1 = offset - pivot;
            }
            held.0[side] = tree.workspace.link_body(link);
            relative.weight += tree.weights.links[link][0];
            velocity.at(offset - pivot)
        };
        relative.velocity = if side == 1 { velocity } else { relative.velocity - velocity };
    }

    /// Makes a point's rows push one side, which `arm` leads from.
    #[inline(always)]
    fn push_at(&mut self, side: &Side<S>, arm: Vec3<S>, sign: S, model: &ContactModel<S>, relative: &mut Relative<S>) {
        relative.velocity += side.velocity.at(arm) * sign;
        relative.weight += side.weights[0];
        if let Some(acceleration) = side.acceleration {
            *relative.acceleration.get_or_insert(Motion::ZERO) += acceleration.at(arm) * sign;
        }
        let Grip::Rows(span) = side.grip else { return };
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

    /// A point's law, its compliance, and its rows' offsets.
    #[inline(always)]
    fn law_at(
        &self,
        model: &ContactModel<S>,
        violation: S,
        relative: &Relative<S>,
        belt: Vec3<S>,
    ) -> (Law<S>, S, [S; MOST_ROWS]) {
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
        let mut pressing = normal.dot(velocity.linear) * damping + S::from_f64(gains.stiffness) * violation;
        let mut slipping = Motion { linear: velocity.linear + belt, ..velocity } * friction_damping;
        if let Some(acceleration) = acceleration {
            (pressing, slipping) = (pressing + normal.dot(acceleration.linear), slipping + acceleration);
        }
        let Motion { angular: turning, linear: sliding } = slipping;
        let mut offsets = [pressing, first.dot(sliding), second.dot(sliding), S::ZERO, S::ZERO, S::ZERO];
        if model.rows > 3 {
            (offsets[3], offsets[4], offsets[5]) = (normal.dot(turning), first.dot(turning), second.dot(turning));
        }
        (law, compliance, offsets)
    }
}

/// Gives patches the forces of their points' rows. A patch has one wrench of friction, about its centre of pressure.
pub(super) fn sum_patches<S: Scalar, T: Scalar>(
    points: &[PointRows<S>],
    by_row: &[T],
    patches: &mut [(u32, PatchForces<S>)],
) {
    let mut rest = points;
    while let [start, others @ ..] = rest {
        let (sum, mut moment) = (&mut patches[start.patch].1, Vec3::ZERO);
        let mut friction = start.take_forces(by_row, sum);
        rest = others;
        while let Some((it, others)) = rest.split_first().filter(|(it, _)| it.patch == start.patch) {
            let arm = it.position - start.position;
            friction += it.take_forces(by_row, sum).at(-arm);
            (moment, rest) = (moment + arm * sum.mean[it.point], others);
        }
        if moment != Vec3::ZERO {
            friction = friction.at(moment * sum.pressure().inverse_or_zero());
        }
        (sum.mean_friction, sum.last_friction) = (friction.force, friction);
    }
}

impl<S: Scalar> PointRows<S> {
    /// Gives its patch its normal force, and returns its friction.
    #[inline(always)]
    fn take_forces<T: Scalar>(&self, by_row: &[T], patch: &mut PatchForces<S>) -> Wrench<S> {
        let (forces, [normal, first, second], mut friction) = (&by_row[self.rows.clone()], self.frame, Wrench::ZERO);
        (patch.mean[self.point], patch.last[self.point]) = (forces[0].cast(), forces[0].cast());
        if patch.mean[self.point] > S::ZERO {
            patch.approach_speed = self.approach_speed.larger(patch.approach_speed);
        }
        if let [_, along, across, turning @ ..] = forces {
            friction.force = first * along.cast() + second * across.cast();
            if !turning.is_empty() {
                turning.iter().zip([normal, first, second]).for_each(|(it, axis)| friction.torque += axis * it.cast());
            }
        }
        friction
    }
}
