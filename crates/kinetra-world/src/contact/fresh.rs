//! Contacts as the Newton and PGS solvers need them: made afresh at every evaluation, and each with a softness.

use kinetra_collision::internal::{Surface, part_surface};
use kinetra_collision::{ShapeView, Softness};
use kinetra_math::{Quat, Scalar, Vec3};
use kinetra_optimizer::{mix_in_series, mix_on_average};
use kinetra_scene::{SoftnessRule, Solver};

use super::round::z_axis;
use crate::Number;
use crate::collider::ColliderData;
use crate::state::State;

/// A friction coefficient that a contact has a row for is at least this, as in MuJoCo.
const LEAST_FRICTION: f64 = 1e-5;

/// All that is the same for each point of a patch.
pub(crate) struct ContactModel<S> {
    pub softness: Softness,
    /// For the friction rows of an elliptic cone, if they have their own.
    pub friction_solref: Option<[f64; 2]>,
    /// 1, 3, 4 or 6.
    pub rows: usize,
    /// Along each tangent, about the normal, and about each tangent.
    pub friction: [S; 5],
    /// The normal and two tangents, in the world.
    pub frame: [Vec3<S>; 3],
}

/// `rotation * vector`, for the rotation of a pair's first body. That is mostly the ground, and has none.
#[inline(always)]
pub(crate) fn turned<S: Scalar>(rotation: Quat<S>, vector: Vec3<S>) -> Vec3<S> {
    if is_zero(rotation.vector()) { vector } else { rotation * vector }
}

/// It may miss a zero that is negative.
#[inline(always)]
pub(super) fn is_zero<S: Scalar>(vector: Vec3<S>) -> bool {
    vector.x.bits() | vector.y.bits() | vector.z.bits() == S::ZERO.bits()
}

impl<S: Number> State<S> {
    /// Whether pairs are collided at every evaluation, and as far as their own margins.
    #[inline]
    pub fn has_fresh_contacts(&self) -> bool {
        self.settings.solver != Solver::Impulse
    }

    /// How near two colliders must be to have fresh contacts (m).
    #[inline(always)]
    pub fn detection_distance(&self, colliders: [u32; 2]) -> S {
        let (a, b) = (&self.colliders[colliders[0]].surface, &self.colliders[colliders[1]].surface);
        // As `Surface::reach`, but in the world's number type: adhesion needs it in fixed point too.
        let reach = |it: &Surface<S>| S::from_f64(it.softness.margin) + S::from_f64(it.gap).larger(S::ZERO);
        self.rules.explicit_surface(colliders).map_or(reach(a) + reach(b), reach).larger(S::ZERO)
    }

    /// What a collider's bounding box needs beyond the usual margin (m).
    #[inline]
    pub fn detection_padding(&self, collider: &ColliderData<S>) -> S {
        match self.has_fresh_contacts() {
            true => S::from_f64(collider.surface.reach().max(self.rules.widest_reach)),
            false => S::ZERO,
        }
    }

    #[inline(always)]
    pub fn contact_model(&self, index: u32) -> ContactModel<S> {
        let (patch, tie) = (&self.contacts.patches[index], &self.contacts.ties[index as usize]);
        let indices = self.contacts.pairs[tie.pair].colliders;
        let colliders = [&self.colliders[indices[0]], &self.colliders[indices[1]]];
        let [sliding, torsional, rolling] = patch.frictions();
        let mut friction = [sliding, sliding, torsional, rolling, rolling];
        let (softness, condim, friction_solref) = match self.rules.explicit_pair(indices) {
            Some(pair) => {
                if let Some(second) = pair.second_friction {
                    [friction[1], friction[4]] = second.map(S::from_f64);
                }
                (pair.surface.softness, pair.surface.condim, pair.friction_solref)
            }
            None => {
                let a = part_surface(&colliders[0].shape, patch.parts[0]).unwrap_or(&colliders[0].surface);
                let b = part_surface(&colliders[1].shape, patch.parts[1]).unwrap_or(&colliders[1].surface);
                (mix(a, b, self.settings.optimizer.softness_rule), a.combined_condim(b), None)
            }
        };
        let needed = || friction.iter().rposition(|&it| it > S::ZERO).map_or(1, |last| [3, 3, 4, 6, 6][last]);
        let rows = condim.map_or_else(needed, usize::from);
        friction.iter_mut().for_each(|it| *it = it.larger(S::from_f64(LEAST_FRICTION)));
        let frame = frame(turned(self.bodies[tie.bodies[0]].pose.rotation, patch.normal()), colliders);
        ContactModel { softness, friction_solref, rows, friction, frame }
    }
}

#[inline(always)]
fn mix<S>(a: &Surface<S>, b: &Surface<S>, rule: SoftnessRule) -> Softness {
    let (first, second) = (&a.softness, &b.softness);
    let mut mixed = if a.priority >= b.priority { *first } else { *second };
    // Most surfaces are alike, and mixing changes nothing.
    let same = |a: &[f64], b: &[f64]| a.iter().zip(b).fold(0, |bits, (a, b)| bits | (a.to_bits() ^ b.to_bits())) == 0;
    let alike =
        same(&first.solref, &second.solref) & same(&first.solimp, &second.solimp) & (rule != SoftnessRule::Series);
    if a.priority == b.priority && !alike {
        let mix = if rule == SoftnessRule::Series { mix_in_series } else { mix_on_average };
        (mixed.solref, mixed.solimp) = mix([first.solref, second.solref], [&first.solimp, &second.solimp]);
    }
    mixed.margin = first.margin + second.margin;
    mixed
}

/// MuJoCo's tangents. A pyramid, and friction that differs by direction, depend on them.
#[inline(always)]
fn frame<S: Number>(normal: Vec3<S>, [a, b]: [&ColliderData<S>; 2]) -> [Vec3<S>; 3] {
    let across = |hint: Vec3<S>| Some(hint - normal * normal.dot(hint));
    let is_long = |rest: &Vec3<S>| rest.length_squared() > S::TOLERANCE * S::TOLERANCE;
    let own = match (a.shape.view(), b.shape.view()) {
        (ShapeView::Plane, ShapeView::Capsule { .. }) => {
            across(z_axis(b.world_pose.rotation)).filter(is_long).or_else(|| across(Vec3::X).filter(is_long))
        }
        _ => None,
    };
    let usual = || if normal.y.abs() < S::HALF { Vec3::Y - normal * normal.y } else { Vec3::Z - normal * normal.z };
    let rest = own.unwrap_or_else(usual);
    let first = rest * (S::ONE / rest.length());
    [normal, first, normal.cross(first)]
}
