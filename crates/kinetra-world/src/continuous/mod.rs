//! Continuous collision: what keeps fast bodies from passing through things.
//!
//! Before the solver, [`anticipate`] gives it the contacts that fast pairs will make during the step. After it,
//! [`rescue`] catches the bodies that gained their speed within the step. Neither takes time from a body.

mod anticipate;
mod blow;
mod rescue;

use kinetra_collision::{Aabb, Sweep};
use kinetra_math::{Pose, Scalar, Vec3};

use crate::body::BodyData;
use crate::collider::ColliderData;
use crate::contact::Patch;
use crate::state::State;
use crate::{BodyKind, Number};

/// A body is fast if it may move by this share of its inner radius in a step.
const FAST_SHARE: f64 = 0.5;
/// A path that overlaps something by less than this only grazes it (m).
const GRAZE: f64 = 0.001;

#[derive(Default)]
pub(crate) struct Scratch<S> {
    /// The fast pairs, each after its colliders.
    pairs: Vec<([u32; 2], u32)>,
    pieces: Vec<anticipate::Piece<S>>,
    /// The patches that were added, and each as it is when its sides meet.
    added: Vec<(u32, Patch<S>)>,
    suspects: Vec<u32>,
    rescues: Vec<Vec<(u32, Vec3<S>)>>,
}

impl<S: Scalar> BodyData<S> {
    /// No point of it is faster than this (m/s).
    #[inline]
    fn top_speed(&self) -> S {
        self.velocity.linear.length() + self.velocity.angular.length() * self.extent
    }
}

impl<S: Scalar> ColliderData<S> {
    /// A sweep about the point that its body turns about.
    fn sweep_from(&self, start: Pose<S>, body: &BodyData<S>, shift: Vec3<S>, turn: Vec3<S>) -> Sweep<S> {
        let center = self.pose.inverse_point(body.local_center());
        Sweep::new(start).with_translation(shift).with_rotation(turn).with_center(center)
    }
}

/// A collider's motion over a step.
pub(crate) struct Path<S> {
    pub sweep: Sweep<S>,
    /// How far the point that it turns about moves (m).
    pub shift: Vec3<S>,
    /// How far its outline moves, at most, by turning (m).
    pub swing: S,
}

impl<S: Scalar> Path<S> {
    fn new(collider: &ColliderData<S>, body: &BodyData<S>, shift: Vec3<S>, turn: Vec3<S>) -> Self {
        let swing = turn.length() * (collider.reach + collider.swing);
        Self { sweep: collider.sweep_from(collider.world_pose, body, shift, turn), shift, swing }
    }

    /// No point of the one's outline moves farther than this against the other's (m). `None` if that is absurd.
    pub fn travel_against(&self, other: &Self) -> Option<S> {
        let travel = (self.shift - other.shift).abs().dot(Vec3::repeat(S::ONE)) + self.swing + other.swing;
        (travel < S::from_f64(1e8)).then(|| (self.shift - other.shift).length() + self.swing + other.swing)
    }
}

/// The box around a ball that goes from one point to another.
fn ball_bounds<S: Scalar>(from: Vec3<S>, to: Vec3<S>, radius: S) -> Aabb<S> {
    Aabb::new(from.min(to), from.max(to)).expanded(radius)
}

impl<S: Number> State<S> {
    /// The path that a collider will take in this step if its body keeps its velocity.
    fn path_ahead(&self, collider: u32) -> Path<S> {
        let collider = &self.colliders[collider];
        let body = &self.bodies[collider.body];
        Path::new(collider, body, body.velocity.linear * self.clock.dt, body.velocity.angular * self.clock.dt)
    }

    /// The path that a collider took, when its body has been moved and it has not yet followed.
    pub fn path_behind(&self, collider: u32) -> Path<S> {
        let data = &self.colliders[collider];
        let body = &self.bodies[data.body];
        let (start, end) = (data.world_pose, body.pose * data.pose);
        if body.kind == BodyKind::Kinematic && body.velocity.angular.length() * self.clock.dt > S::from_int(3) {
            // Its poses alone would not tell of more than half a turn.
            return self.path_ahead(collider);
        } else if start == end {
            return Path::new(data, body, Vec3::ZERO, Vec3::ZERO);
        }
        let center = data.pose.inverse_point(body.local_center());
        let shift = (end.translation - start.translation) + (end.rotation * center - start.rotation * center);
        Path::new(data, body, shift, (end.rotation * start.rotation.inverse()).to_rotation_vector())
    }

    /// How far a shape of this inner radius may move against another in a step, and need no sweep (m).
    ///
    /// Within half the margin, two shapes always have a patch.
    #[inline]
    fn safe_travel(&self, core: S) -> S {
        (core * S::from_f64(FAST_SHARE)).larger(self.tuning.contact_margin * S::HALF)
    }

    /// Whether a body may move, in a step at its present velocity, farther than is safe.
    #[inline]
    fn is_fast(&self, body: &BodyData<S>) -> bool {
        body.top_speed() * self.clock.dt > self.safe_travel(body.core)
    }

    fn sweeps(&self) -> bool {
        self.settings.continuous && self.settings.contacts
    }
}
