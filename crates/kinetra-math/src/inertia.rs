//! Mass properties, and rigid and articulated spatial inertia (Featherstone 2008, §2.13 and §7.1).

use std::ops::{AddAssign, Mul, SubAssign};

use crate::vector::{conversions, vector_space};
use crate::{Mat3, Motion, Pose, Real, Scalar, Sym3, Transform, Vec3, Wrench};

/// How much mass a body has and where it is, in some frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MassProperties<R> {
    /// Mass (kg).
    pub mass: R,
    /// The centre of mass (m).
    pub center: Vec3<R>,
    /// The inertia tensor about the centre of mass, in the frame's axes (kg·m²).
    pub inertia: Sym3<R>,
}

conversions!(MassProperties { mass, center, inertia });

impl<S: Scalar> MassProperties<S> {
    /// No mass.
    pub const ZERO: Self = Self { mass: S::ZERO, center: Vec3::ZERO, inertia: Sym3::ZERO };

    /// The same body, described in the parent's frame.
    pub fn in_parent(self, parent_from_child: Pose<S>) -> Self {
        Self {
            mass: self.mass,
            center: parent_from_child * self.center,
            inertia: self.inertia.rotated(parent_from_child.rotation.to_matrix()),
        }
    }

    /// The same shape at `factor` times the density.
    pub fn scaled(self, factor: S) -> Self {
        Self { mass: self.mass * factor, center: self.center, inertia: self.inertia * factor }
    }

    /// Two bodies of one frame, welded together.
    pub fn combined(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        if self.mass == S::ZERO {
            return Self { inertia: self.inertia + other.inertia, ..other };
        }
        let (share, offset) = (other.mass / mass, other.center - self.center);
        let inertia = self.inertia + other.inertia + Sym3::point_inertia(offset) * (self.mass * share);
        Self { mass, center: self.center + offset * share, inertia }
    }
}

/// The spatial inertia of a rigid body about a frame's origin: ten numbers, which add.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RigidInertia<R> {
    /// Mass (kg).
    pub mass: R,
    /// Mass times the centre of mass (kg·m).
    pub moment: Vec3<R>,
    /// The inertia tensor about the origin (kg·m²).
    pub rotational: Sym3<R>,
}

vector_space!(RigidInertia { mass, moment, rotational });

impl<R: Real> RigidInertia<R> {
    /// Re-expresses an inertia given in the child's frame in the parent's.
    #[inline(always)]
    pub fn in_parent(self, parent_from_child: Transform<R>) -> Self {
        let Transform { rotation, translation } = parent_from_child;
        Self { mass: self.mass, moment: rotation * self.moment, rotational: self.rotational.rotated(rotation) }
            .translated(translation)
    }

    /// The inertia of the same body moved by `offset`.
    #[inline(always)]
    pub fn translated(self, offset: Vec3<R>) -> Self {
        let moment = self.moment + offset * self.mass;
        // The second moment Σ m r rᵀ grows by (old moment) offsetᵀ + offset (new moment)ᵀ.
        let Sym3 { xx, yy, zz, xy, xz, yz } =
            Sym3::from_upper(Mat3::outer(self.moment, offset) + Mat3::outer(offset, moment));
        let growth = Sym3 { xx: yy + zz, yy: xx + zz, zz: xx + yy, xy: -xy, xz: -xz, yz: -yz };
        Self { mass: self.mass, moment, rotational: self.rotational + growth }
    }
}

impl<R: Real> From<MassProperties<R>> for RigidInertia<R> {
    #[inline(always)]
    fn from(MassProperties { mass, center, inertia }: MassProperties<R>) -> Self {
        Self { mass, moment: center * mass, rotational: inertia + Sym3::point_inertia(center) * mass }
    }
}

/// The momentum of a motion.
impl<R: Real> Mul<Motion<R>> for RigidInertia<R> {
    type Output = Wrench<R>;

    #[inline(always)]
    fn mul(self, motion: Motion<R>) -> Wrench<R> {
        Wrench {
            torque: self.rotational * motion.angular + self.moment.cross(motion.linear),
            force: motion.linear * self.mass - self.moment.cross(motion.angular),
        }
    }
}

/// The inertia that a link shows when others hang from it by joints: a general symmetric 6 × 6 matrix.
///
/// ~~~text
/// | angular    coupling |
/// | couplingᵀ  linear   |
/// ~~~
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ArticulatedInertia<R> {
    /// Torque per angular acceleration (kg·m²).
    pub angular: Sym3<R>,
    /// Torque per linear acceleration (kg·m).
    pub coupling: Mat3<R>,
    /// Force per linear acceleration (kg).
    pub linear: Sym3<R>,
}

vector_space!(ArticulatedInertia { angular, coupling, linear });

impl<R: Real> ArticulatedInertia<R> {
    /// `a bᵀ`, for parallel `a` and `b`.
    #[inline(always)]
    pub fn outer(a: Wrench<R>, b: Wrench<R>) -> Self {
        Self {
            angular: Sym3::outer(a.torque, b.torque),
            coupling: Mat3::outer(a.torque, b.force),
            linear: Sym3::outer(a.force, b.force),
        }
    }

    /// Re-expresses an inertia given in the child's frame in the parent's.
    #[inline(always)]
    pub fn in_parent(self, parent_from_child: Transform<R>) -> Self {
        let Transform { rotation, translation } = parent_from_child;
        Self {
            angular: self.angular.rotated(rotation),
            coupling: rotation * self.coupling * rotation.transpose(),
            linear: self.linear.rotated(rotation),
        }
        .translated(translation)
    }

    /// The inertia of the same bodies moved by `offset`. With `P = [offset]×`:
    ///
    /// ~~~text
    /// coupling' = coupling + P linear
    /// angular'  = angular + P couplingᵀ + (P coupling'ᵀ)ᵀ
    /// ~~~
    #[inline(always)]
    pub fn translated(self, offset: Vec3<R>) -> Self {
        #[inline(always)]
        fn crossed<R: Real>(p: Vec3<R>, m: Mat3<R>) -> Mat3<R> {
            Mat3::from_columns(p.cross(m.x), p.cross(m.y), p.cross(m.z))
        }
        let coupling = self.coupling + crossed(offset, self.linear.to_matrix());
        let growth = crossed(offset, self.coupling.transpose()) + crossed(offset, coupling.transpose()).transpose();
        Self { angular: self.angular + Sym3::from_upper(growth), coupling, linear: self.linear }
    }
}

impl<R: Real> From<RigidInertia<R>> for ArticulatedInertia<R> {
    #[inline(always)]
    fn from(RigidInertia { mass, moment, rotational }: RigidInertia<R>) -> Self {
        Self { angular: rotational, coupling: Mat3::skew(moment), linear: Sym3::from_diagonal(Vec3::repeat(mass)) }
    }
}

/// The wrench that an acceleration takes.
impl<R: Real> Mul<Motion<R>> for ArticulatedInertia<R> {
    type Output = Wrench<R>;

    #[inline(always)]
    fn mul(self, motion: Motion<R>) -> Wrench<R> {
        Wrench {
            torque: self.angular * motion.angular + self.coupling * motion.linear,
            force: self.coupling.transpose_mul(motion.angular) + self.linear * motion.linear,
        }
    }
}
