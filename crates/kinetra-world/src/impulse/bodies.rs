//! Rigid bodies as the solver sees them.
//!
//! The solver works on each body's *change* of velocity since the step began, in *whitened* coordinates: with
//! `W Wᵀ = M⁻¹`, the change is `W δ`. A constraint row with Jacobian `J` then needs the one vector `j = Wᵀ Jᵀ`:
//! its speed is `J v₀ + j · δ`, an impulse `λ` adds `j λ` to `δ`, and its inverse effective mass is `j · j`.
//! Kinematic bodies, conveyor belts and locked axes need no further code, and a fast stack loses no digits.

use kinetra_math::{Motion, Pose, Quat, Real, Row, Scalar, Sym3, Vec3, Wrench};

use crate::body::{BodyData, motion_from, pose_from};
use crate::range::least_moment;

/// A velocity, a displacement or a Jacobian of one body in whitened coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Whitened<R> {
    pub angular: Vec3<R>,
    pub linear: Vec3<R>,
}

impl<R: Real> Whitened<R> {
    #[inline(always)]
    pub fn from_columns(c: [R; 8]) -> Self {
        Self { angular: Vec3::new(c[0], c[1], c[2]), linear: Vec3::new(c[3], c[4], c[5]) }
    }

    #[inline(always)]
    pub fn to_columns(self) -> [R; 8] {
        let Self { angular: a, linear: l } = self;
        [a.x, a.y, a.z, l.x, l.y, l.z, l.x.zero(), l.x.zero()]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.angular.dot(other.angular) + self.linear.dot(other.linear)
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: Self, scale: R) {
        self.angular += other.angular * scale;
        self.linear += other.linear * scale;
    }
}

/// A body's `W`, in world axes. It is zero for a locked axis, and for a body that does not move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Whitening<R> {
    /// The angular block is upper triangular: its diagonal, then its elements xy, xz and yz.
    pub(super) diagonal: Vec3<R>,
    pub(super) upper: Vec3<R>,
    pub(super) linear: Vec3<R>,
}

impl<R: Real> Whitening<R> {
    #[inline(always)]
    pub(super) fn torque(&self, t: Vec3<R>) -> Vec3<R> {
        let (d, u) = (self.diagonal, self.upper);
        Vec3::new(d.x * t.x, u.x * t.x + d.y * t.y, u.y * t.x + u.z * t.y + d.z * t.z)
    }

    #[inline(always)]
    pub(super) fn force(&self, force: Vec3<R>) -> Vec3<R> {
        self.linear.scale(force)
    }

    /// `Wᵀ wrench`, for a wrench about the centre of mass.
    #[inline(always)]
    pub(super) fn wrench(&self, wrench: Wrench<R>) -> Whitened<R> {
        Whitened { angular: self.torque(wrench.torque), linear: self.force(wrench.force) }
    }

    /// `W change`.
    #[inline(always)]
    pub(super) fn motion(&self, change: Whitened<R>) -> Motion<R> {
        let (d, u, a) = (self.diagonal, self.upper, change.angular);
        let angular = Vec3::new(d.x * a.x + u.x * a.y + u.y * a.z, d.y * a.y + u.z * a.z, d.z * a.z);
        Motion { angular, linear: self.linear.scale(change.linear) }
    }
}

impl<S: Scalar> Whitening<S> {
    /// From the inertia's Cholesky factor, `I = L Lᵀ`: `W = L⁻ᵀ`. Leaving out a locked axis's row and column gives
    /// the inverse inertia of the body as it is held.
    #[inline]
    pub fn of(body: &BodyData<S>) -> Self {
        let (turns, slides) = body.freedom();
        let Sym3 { xx, yy, zz, xy, xz, yz } = body.world_inertia();
        // Rounding can take the last pivots of a needle to zero or below.
        let least_pivot = least_moment(xx + yy + zz);
        let inverse_root = |pivot: S, free: S| pivot.larger(least_pivot).sqrt().inverse_or_zero() * free;
        let dx = inverse_root(xx, turns.x);
        let (lyx, lzx) = (xy * dx, xz * dx);
        let dy = inverse_root(yy - lyx * lyx, turns.y);
        let lzy = (yz - lyx * lzx) * dy;
        let dz = inverse_root(zz - lzx * lzx - lzy * lzy, turns.z);
        let wxy = -(dx * lyx * dy);
        Self {
            diagonal: Vec3::new(dx, dy, dz),
            upper: Vec3::new(wxy, -((dx * lzx + wxy * lzy) * dz), -(dy * lzy * dz)),
            linear: slides * body.mass.mass.sqrt().inverse_or_zero(),
        }
    }

    /// The change of velocity that an impulse about the centre of mass makes.
    pub fn response(&self, impulse: Wrench<S>) -> Motion<S> {
        self.motion(self.wrench(impulse))
    }

    /// `Wᵀ wrench`, as plain numbers.
    #[inline]
    pub fn row(&self, wrench: Wrench<S>) -> [S; 6] {
        let Whitened { angular: a, linear: l } = self.wrench(wrench);
        [a.x, a.y, a.z, l.x, l.y, l.z]
    }

    /// `W change`, from plain numbers.
    #[inline]
    pub fn unwhitened(&self, &[a, b, c, x, y, z]: &[S; 6]) -> Motion<S> {
        self.motion(Whitened { angular: Vec3::new(a, b, c), linear: Vec3::new(x, y, z) })
    }
}

/// What constraints need of a body beyond its pose and velocity, as two rows. All zeros if it does not move.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct SolverBody<S>(pub [Row<S>; 2]);

/// One side of a constraint at the start of the step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Side<R> {
    pub pose: Pose<R>,
    /// At the centre of mass.
    pub velocity: Motion<R>,
    /// From the body's origin to its centre of mass, in world axes.
    pub center_offset: Vec3<R>,
    pub whitening: Whitening<R>,
    /// The share of gravity that it feels.
    pub gravity_scale: R,
    /// Of the body, or of a link's whole articulation; zero if forces do not move it (1/kg).
    pub inverse_mass: R,
}

/// The least inverse effective mass to give a row of force.
///
/// Joints and locks can leave a row all but no way to move, and its impulse would then be noise over noise.
#[inline(always)]
pub(super) fn least_coupling<R: Real>([a, b]: &[Side<R>; 2]) -> R {
    let (low, high) = (a.inverse_mass.smaller(b.inverse_mass), a.inverse_mass.larger(b.inverse_mass));
    R::select(low.zero().less(low), low, high) * low.constant(0.01)
}

/// The same for a constraint, which has rows of torque too. A body of many metres yields less to those than to a force.
#[inline(always)]
pub(super) fn least_joint_coupling<R: Real>(sides: &[Side<R>; 2]) -> R {
    let mut least = least_coupling(sides);
    for side in sides {
        for root in side.whitening.diagonal.to_array() {
            let share = root * root * root.constant(0.1);
            least = R::select(root.zero().less(root), share.smaller(least), least);
        }
    }
    least
}

impl<R: Real> Side<R> {
    /// From [`BodyData::pose_row`], [`BodyData::velocity_row`] and the two rows of a [`SolverBody`].
    #[inline(always)]
    pub fn from_columns(p: [R; 8], v: [R; 8], w: [R; 8], c: [R; 8]) -> Self {
        Self {
            pose: pose_from(p),
            velocity: motion_from(v),
            center_offset: Vec3::new(c[3], c[4], c[5]),
            whitening: Whitening {
                diagonal: Vec3::new(w[0], w[1], w[2]),
                upper: Vec3::new(w[3], w[4], w[5]),
                linear: Vec3::new(c[0], c[1], c[2]),
            },
            gravity_scale: c[6],
            inverse_mass: c[7],
        }
    }
}

impl<S: Scalar> Side<S> {
    pub const WORLD: Self = Self {
        pose: Pose::IDENTITY,
        velocity: Motion::ZERO,
        center_offset: Vec3::ZERO,
        whitening: Whitening { diagonal: Vec3::ZERO, upper: Vec3::ZERO, linear: Vec3::ZERO },
        gravity_scale: S::ZERO,
        inverse_mass: S::ZERO,
    };
}

impl<S: Scalar> SolverBody<S> {
    pub const IMMOVABLE: Self = Self([[S::ZERO; 8]; 2]);

    /// With the body's whitened acceleration under gravity and the applied wrench.
    #[inline]
    pub fn new(body: &BodyData<S>, gravity: Vec3<S>, dt: S) -> (Self, Whitened<S>) {
        let whitening = Whitening::of(body);
        let Whitening { diagonal: d, upper: u, linear: l } = whitening;
        let c = body.center_offset();
        let rows = [
            [d.x, d.y, d.z, u.x, u.y, u.z, S::ZERO, S::ZERO],
            [l.x, l.y, l.z, c.x, c.y, c.z, body.gravity_scale, body.mass.mass.inverse_or_zero()],
        ];
        let weight = (l * body.mass.mass).scale(gravity * body.gravity_scale);
        let (angular_kept, linear_kept) = body.kept_by_damping(dt);
        let applied = whitening.wrench(body.applied);
        (
            Self(rows),
            Whitened { angular: applied.angular * angular_kept, linear: (applied.linear + weight) * linear_kept },
        )
    }

    /// A link, whose response comes from its articulation instead.
    pub fn link(body: &BodyData<S>, inverse_mass: S) -> Self {
        let (c, zero) = (body.center_offset(), S::ZERO);
        Self([[zero; 8], [zero, zero, zero, c.x, c.y, c.z, body.gravity_scale, inverse_mass]])
    }

    #[inline(always)]
    pub fn side(&self, body: &BodyData<S>) -> Side<S> {
        Side::from_columns(body.pose_row(), body.velocity_row(), self.0[0], self.0[1])
    }
}

impl<R: Real> Side<R> {
    /// The turn (a rotation vector) and the shift of the centre of mass, `elapsed` seconds into the step.
    #[inline(always)]
    pub fn travel(&self, elapsed: R, displacement: Whitened<R>) -> Motion<R> {
        self.velocity * elapsed + self.whitening.motion(displacement)
    }

    /// The body's pose after a [`Self::travel`].
    #[inline(always)]
    pub fn pose_after(&self, travel: Motion<R>) -> Pose<R> {
        let turn = Quat::from_rotation_vector(travel.angular);
        let shift = travel.linear - (turn * self.center_offset - self.center_offset);
        Pose::new(self.pose.translation + shift, (turn * self.pose.rotation).renormalized())
    }
}
