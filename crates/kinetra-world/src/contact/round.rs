//! Short ways to the fresh contacts of balls and capsules, which most robots are made of. They work in the world's
//! axes.

use kinetra_collision::ShapeView;
use kinetra_math::{Quat, Scalar, Vec3};

use super::fresh::is_zero;
use super::{Pair, Patch, PatchPoint};
use crate::Number;
use crate::collider::ColliderData;
use crate::state::State;
use crate::store::NONE;

/// A capsule, or with no height a ball (m).
#[derive(Clone, Copy)]
struct Round<S> {
    radius: S,
    half_height: Option<S>,
}

impl<S: Scalar> Round<S> {
    #[inline(always)]
    fn of(collider: &ColliderData<S>) -> Option<Self> {
        match collider.shape.view() {
            ShapeView::Sphere { radius } => Some(Self { radius, half_height: None }),
            ShapeView::Capsule { radius, half_height } => Some(Self { radius, half_height: Some(half_height) }),
            _ => None,
        }
    }

    /// From its centre to the upper end of its core.
    #[inline(always)]
    fn half_core(self, rotation: Quat<S>) -> Vec3<S> {
        self.half_height.map_or(Vec3::ZERO, |half_height| z_axis(rotation) * half_height)
    }
}

#[inline(always)]
pub(super) fn z_axis<S: Scalar>(Quat { w, x, y, z }: Quat<S>) -> Vec3<S> {
    Vec3::new(x * z + w * y, y * z - w * x, S::HALF - (x * x + y * y)) * S::TWO
}

/// At most the distance between the segments `±first` and `apart ± second`, and about that.
#[inline(always)]
fn between_segments<S: Scalar>(apart: Vec3<S>, [first, second]: [Vec3<S>; 2]) -> S {
    let (squares, mixed) = ([first.length_squared(), second.length_squared()], first.dot(second));
    let (along, share) = ([first.dot(apart), second.dot(apart)], |over: S, under: S| {
        (over / (under + S::TINY)).clamped(-S::ONE, S::ONE)
    });
    let on_lines = share(along[0] * squares[1] - along[1] * mixed, (squares[0] * squares[1] - mixed * mixed).abs());
    let on_second = share(on_lines * mixed - along[1], squares[1]);
    let gap = apart + second * on_second - first * share(along[0] + on_second * mixed, squares[0]);
    // Their gap along any direction is a bound, however rough the search for the best.
    (gap.dot(apart) - gap.dot(first).abs() - gap.dot(second).abs()) / (gap.length() + S::TINY)
}

impl<S: Number> State<S> {
    /// Deals with a pair that is still apart, or that still has a patch against a plane. False for any other.
    #[inline(always)]
    pub(super) fn renew_round(&mut self, index: u32) -> bool {
        let Pair { colliders, first_patch, watch, .. } = self.contacts.pairs[index];
        let (a, b) = (&self.colliders[colliders[0]], &self.colliders[colliders[1]]);
        let Some(round) = Round::of(b) else { return false };
        let (apart, core) =
            (b.world_pose.translation - a.world_pose.translation, round.half_core(b.world_pose.rotation));
        let distance = if matches!(a.shape.view(), ShapeView::Plane) {
            let normal = z_axis(a.world_pose.rotation);
            let (middle, rise) = (normal.dot(apart) - round.radius, normal.dot(core));
            if first_patch != NONE {
                return self.renew_on_plane(index, round, [normal, core], [middle + rise, middle - rise]);
            }
            middle - rise.abs()
        } else if let Some(other) = Round::of(a).filter(|_| first_patch == NONE) {
            between_segments(apart, [other.half_core(a.world_pose.rotation), core]) - (round.radius + other.radius)
        } else {
            return false;
        };
        // One whose sides are still goes the long way, which may stop watching it.
        let slack = distance - self.detection_distance(colliders);
        let is_apart = slack > S::ZERO && colliders.iter().any(|&it| self.contacts.travel[it as usize] > S::ZERO);
        if is_apart {
            self.contacts.watches[watch as usize].slack = slack;
        }
        is_apart
    }

    /// `rise` is its [half core](Round::half_core) in the world, and `gaps` are those under the upper and the lower end of
    /// that. The points are those of the long way.
    #[inline(always)]
    fn renew_on_plane(&mut self, index: u32, round: Round<S>, [normal, rise]: [Vec3<S>; 2], gaps: [S; 2]) -> bool {
        let Pair { colliders, first_patch, watch, .. } = self.contacts.pairs[index];
        let (a, b) = (&self.colliders[colliders[0]], &self.colliders[colliders[1]]);
        let (margin, tie) = (self.detection_distance(colliders), &mut self.contacts.ties[first_patch as usize]);
        let is_plain = is_zero(a.surface.surface_velocity)
            && is_zero(b.surface.surface_velocity)
            && self.rules.explicit_pair(colliders).is_none();
        if !(is_plain && tie.next == NONE && (gaps[0] <= margin || gaps[1] <= margin)) {
            return false;
        }
        let (first, second) = (&self.bodies[a.body].pose, &self.bodies[b.body].pose);
        let (up, core) = (z_axis(a.pose.rotation), round.half_core(b.pose.rotation));
        let lowest = b.pose.translation - second.rotation.inverse() * normal * round.radius;
        let patch = &mut self.contacts.patches[first_patch];
        *patch = Patch::new(up, a.surface.combine(&b.surface), Vec3::ZERO, [0; 2]);
        let (center, mut count) = (b.world_pose.translation - first.translation, 0);
        for (feature, &gap) in (0..1 + u32::from(round.half_height.is_some())).zip(&gaps) {
            if gap <= margin {
                let (on_second, end) =
                    if feature == 0 { (lowest + core, center + rise) } else { (lowest - core, center - rise) };
                let end = if is_zero(first.rotation.vector()) { end } else { first.rotation.inverse() * end };
                let anchors = [end - up * (gap + round.radius), on_second];
                patch.set_point(count.into(), PatchPoint { anchors, gap, offset: S::ZERO }, feature);
                count += 1u8;
            }
        }
        (tie.point_count, tie.expected_load, tie.restless) = (count, S::ZERO, false);
        (self.contacts.pairs[index].allowance, self.contacts.watches[watch as usize].slack) = (-S::ONE, -S::ONE);
        true
    }
}
