//! Rigid bodies, and links as far as they are like them.

mod correction;
mod edit;
mod lifecycle;
mod motion;
mod stored;
mod view;

use std::mem::offset_of;

pub use correction::BodyState;
pub use edit::BodyMut;
use kinetra_math::{MassProperties, Motion, Pose, Quat, Real, Row, Scalar, Sym3, Vec3, Wrench, prefetch_start};
use kinetra_scene::LockedAxes;
pub(crate) use lifecycle::NewBody;
pub use view::BodyRef;

use crate::error::{Checked, require};
use crate::rules::Family;
use crate::sleep::Rest;
use crate::store::NONE;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing.
    Fixed,
    /// Its user, by a velocity or a target. Nothing can stop it.
    Kinematic,
    /// Forces and contacts.
    Dynamic,
    /// Forces and contacts, through the joints of its articulation.
    Link,
}

/// How hard a node was to solve, which sets its island's substeps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strain<S> {
    /// The recent peak of a constraint's force over its effective mass (m/s²).
    pub load: S,
    /// The recent peak of the fastest motion that an articulation's substeps must resolve (rad/s).
    pub frequency: S,
    /// How often its substeps were last doubled.
    pub level: u8,
}

/// The solver's fields come first, to share cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct BodyData<S> {
    pub pose: Pose<S>,
    /// In the world's axes, at [`Self::center_offset`].
    pub velocity: Motion<S>,
    /// In the body's frame.
    pub mass: MassProperties<S>,
    /// For the next step, in the world's axes and about the centre of mass.
    pub applied: Wrench<S>,
    pub gravity_scale: S,
    /// Rates of decay (1/s).
    pub angular_damping: S,
    pub linear_damping: S,
    /// Its own locks and the world's.
    pub locked: LockedAxes,
    pub own_locks: LockedAxes,
    pub kind: BodyKind,
    pub enabled: bool,
    /// Whether its inertia is the same about every axis, so that it feels no gyroscopic torque.
    pub isotropic: bool,
    pub can_sleep: bool,
    /// Whether it is swept against moving bodies too.
    pub continuous: bool,
    pub mass_from_colliders: bool,
    /// [`NONE`] unless forces move it.
    pub node: u32,
    /// Its articulation and its index there, or [`NONE`].
    pub tree: u32,
    pub link: u32,
    pub first_collider: u32,
    /// No point of it is farther than this from its centre of mass (m).
    pub extent: S,
    /// The least inner radius of its solid colliders (m).
    pub core: S,
    pub strain: Strain<S>,
    pub rest: Rest<S>,
    /// The pose that a kinematic body is to reach in the next step, and whether its velocity came from such a pose.
    pub target: Option<Pose<S>>,
    pub aimed: bool,
    /// Of a rigid body's centre of mass, in the world's axes, as Newton or PGS last found it.
    pub acceleration: Motion<S>,
    pub family: Family,
    /// The spawned scene that it belongs to, or [`NONE`].
    pub spawn: u32,
    pub user_data: u64,
}

/// A pose as lanes gather and scatter it.
#[inline(always)]
pub(crate) fn pose_row<R: Real>(Pose { translation: t, rotation: q }: Pose<R>) -> [R; 8] {
    [t.x, t.y, t.z, q.w, q.x, q.y, q.z, q.z.zero()]
}

#[inline(always)]
pub(crate) fn pose_from<R: Real>([x, y, z, w, i, j, k, _]: [R; 8]) -> Pose<R> {
    Pose::new(Vec3::new(x, y, z), Quat::new(w, i, j, k))
}

#[inline(always)]
pub(crate) fn motion_row<R: Real>(Motion { angular: a, linear: l }: Motion<R>) -> [R; 8] {
    [a.x, a.y, a.z, l.x, l.y, l.z, l.z.zero(), l.z.zero()]
}

#[inline(always)]
pub(crate) fn motion_from<R: Real>([a, b, c, x, y, z, ..]: [R; 8]) -> Motion<R> {
    Motion { angular: Vec3::new(a, b, c), linear: Vec3::new(x, y, z) }
}

impl<S: Scalar> BodyData<S> {
    #[inline(always)]
    pub fn pose_row(&self) -> Row<S> {
        pose_row(self.pose)
    }

    #[inline(always)]
    pub fn velocity_row(&self) -> Row<S> {
        motion_row(self.velocity)
    }

    /// Hints that its pose and velocity are about to be used.
    #[inline(always)]
    pub fn prefetch_motion(&self) {
        prefetch_start(self, offset_of!(Self, mass));
    }

    /// Hints that what every step reads of it is about to be.
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_start(self, offset_of!(Self, rest));
    }

    /// Whether it is of a kind that forces move.
    #[inline(always)]
    pub fn is_movable(&self) -> bool {
        matches!(self.kind, BodyKind::Dynamic | BodyKind::Link)
    }

    pub fn is_in_tree(&self) -> bool {
        self.tree != NONE
    }

    /// The point that it turns about, in its frame: its centre of mass if forces move it, else its origin.
    #[inline(always)]
    pub fn local_center(&self) -> Vec3<S> {
        if self.is_movable() { self.mass.center } else { Vec3::ZERO }
    }

    /// From its origin to [`Self::local_center`], in the world's axes.
    #[inline(always)]
    pub fn center_offset(&self) -> Vec3<S> {
        self.pose.rotation * self.local_center()
    }

    /// From [`Self::local_center`] to a point of the world.
    #[inline]
    pub fn arm_to(&self, point: Vec3<S>) -> Vec3<S> {
        (point - self.pose.translation) - self.center_offset()
    }

    pub fn origin_velocity(&self) -> Motion<S> {
        self.velocity.at(-self.center_offset())
    }

    /// A spin whose effect at the centre of mass overflows is given without that effect.
    pub fn set_origin_velocity(&mut self, velocity: Motion<S>) {
        let choices = [velocity.at(self.center_offset()), velocity];
        self.velocity = choices.into_iter().find(|it| it.is_finite()).unwrap_or(self.velocity);
        self.hold_locked_axes();
    }

    #[inline]
    pub fn world_inertia(&self) -> Sym3<S> {
        if self.isotropic { self.mass.inertia } else { self.mass.inertia.rotated(self.pose.rotation.to_matrix()) }
    }

    /// The shares of its angular and linear velocity that outlast a step.
    #[inline]
    pub fn kept_by_damping(&self, dt: S) -> (S, S) {
        let kept = |rate: S| if rate > S::ZERO { S::ONE / (S::ONE + rate * dt) } else { S::ONE };
        (kept(self.angular_damping), kept(self.linear_damping))
    }

    /// One for each axis that it may turn about, and for each that it may slide along; zero for the others.
    #[inline]
    pub fn freedom(&self) -> (Vec3<S>, Vec3<S>) {
        let free = |[x, y, z]: [bool; 3]| {
            let share = |locked| if locked { S::ZERO } else { S::ONE };
            Vec3::new(share(x), share(y), share(z))
        };
        (free(self.locked.rotation()), free(self.locked.translation()))
    }

    pub fn apply_locks(&mut self, of_world: LockedAxes) {
        self.locked = self.own_locks | of_world;
        self.hold_locked_axes();
    }

    pub fn hold_locked_axes(&mut self) {
        if self.kind == BodyKind::Dynamic {
            let (turns, slides) = self.freedom();
            self.velocity =
                Motion { angular: self.velocity.angular.scale(turns), linear: self.velocity.linear.scale(slides) };
        }
    }

    /// Keeps the velocity of each of its points.
    pub fn set_mass(&mut self, mass: MassProperties<S>) {
        let moved_center = mass.center != self.mass.center;
        let velocity = self.origin_velocity();
        let Sym3 { xx, yy, zz, xy, xz, yz } = mass.inertia;
        (self.mass, self.isotropic) = (mass, xx == yy && yy == zz && [xy, xz, yz] == [S::ZERO; 3]);
        if moved_center {
            self.set_origin_velocity(velocity);
        }
    }

    pub fn shift_origin(&mut self, origin: Vec3<S>) {
        self.pose.translation -= origin;
        if let Some(target) = &mut self.target {
            target.translation -= origin;
        }
    }
}

/// `needs_mass` holds for a dynamic rigid body, which has no joint to lend it any.
pub(crate) fn check_mass<S: Scalar>(mass: &MassProperties<S>, needs_mass: bool) -> Checked {
    require(mass.is_finite() && mass.mass >= S::ZERO, "the mass properties", "finite, and the mass not negative")?;
    let is_near = S::IS_FIXED_POINT || mass.center.length_squared().is_finite();
    require(is_near, "the centre of mass", "near enough for the square of its distance to be finite")?;
    let requirement = "positive; give it a collider with a density, or mass properties";
    require(!needs_mass || mass.mass > S::TINY, "a dynamic body's mass", requirement)?;
    let (moments, _) = mass.inertia.principal_axes();
    let least = -(moments.max_component() * S::TOLERANCE);
    require(moments.min_component() >= least, "the inertia", "without a negative principal moment")
}
