//! The terms from which the entries of a matrix follow.
//!
//! After Singh, Russell and Wensing, "Efficient Analytical Derivatives of Rigid-Body Dynamics using Spatial Vector
//! Algebra" (2022), and Echeandia and Wensing, "Numerical Methods to Compute the Coriolis Matrix and Christoffel
//! Symbols for Rigid-Body Systems" (2021). With `I`, `B` and `f` summed over all that a joint carries, entry `(i, j)` is
//!
//! ~~~text
//! Sᵢ · (Iᵢ Xⱼ + Bᵢ Yⱼ)         if joint j carries joint i, or is the same
//! Sᵢ · (Iⱼ Xⱼ + Bⱼ Yⱼ + Zⱼ)    if joint i carries joint j
//! ~~~
//!
//! and otherwise zero. With `v` the velocity of joint `j`'s outer side, and `u` and `a` the motion of its inner:
//!
//! ~~~text
//!                 X                       Y        Z
//! by position     a × S + u × (u × S)     u × S    S ×* f
//! by velocity     (u + v) × S             S        0
//! Coriolis        v × S                   S / 2    0
//! mass            S                       0        0
//! ~~~
//!
//! A body's `B y` is `v ×* I y − I (v × y) + y ×* I v`, twice that of the papers. The linear part of `y` cancels in it.

use kinetra_math::{Mat3, Motion, Real, RigidInertia, Sym3, Vec3, Wrench};

use super::Quantity;
use super::record::{Flat, flat};
use super::sweep::{Axis, BodyMotion};

/// What adds up over bodies, about the origin.
#[derive(Clone, Copy)]
pub(super) struct Composite<R> {
    inertia: RigidInertia<R>,
    /// The rate of change of `inertia.rotational`.
    rotational_rate: Sym3<R>,
    momentum: Wrench<R>,
    /// `f`: the wrench that the motion takes.
    wrench: Wrench<R>,
}

/// The terms of row `i`.
#[derive(Clone, Copy)]
pub(super) struct RowTerms<R> {
    /// `S`.
    pub unit: Motion<R>,
    /// `I S`.
    pub momentum: Wrench<R>,
    /// The angular part of `Bᵀ S`, which has no other.
    pub coupling: Vec3<R>,
}

/// The terms of column `j`.
#[derive(Clone, Copy)]
pub(super) struct ColumnTerms<R> {
    /// `X`.
    pub acceleration: Motion<R>,
    /// The angular part of `Y`.
    pub spin: Vec3<R>,
    /// `I X + B Y + Z`.
    pub wrench: Wrench<R>,
}

flat! {
    Composite { inertia, rotational_rate, momentum, wrench }
    RowTerms { unit, momentum, coupling }
}

impl<R: Real> Composite<R> {
    /// Of one body, whose inertia is given in its own frame.
    #[inline(always)]
    pub fn of_body(BodyMotion { pose, velocity, acceleration }: BodyMotion<R>, inertia: RigidInertia<R>) -> Self {
        let inertia = inertia.in_parent(pose);
        let (Motion { angular, linear }, Mat3 { x, y, z }) = (velocity, inertia.rotational.to_matrix());
        // With J the rotational inertia and h the moment, the rate is A + Aᵀ for A = [ω]× J + (v · h) 1 − v hᵀ.
        let half = Mat3::from_columns(angular.cross(x), angular.cross(y), angular.cross(z))
            - Mat3::outer(linear, inertia.moment);
        let growth = linear.dot(inertia.moment);
        let rotational_rate =
            Sym3::from_upper(half + half.transpose()) + Sym3::from_diagonal(Vec3::repeat(growth + growth));
        let momentum = inertia * velocity;
        Self { inertia, rotational_rate, momentum, wrench: inertia * acceleration + velocity.cross_wrench(momentum) }
    }

    #[inline(always)]
    pub fn row(&self, unit: Motion<R>) -> RowTerms<R> {
        let Wrench { torque, force } = self.momentum;
        let coupling =
            self.rotational_rate * unit.angular + torque.cross(unit.angular) + (force + force).cross(unit.linear);
        RowTerms { unit, momentum: self.inertia * unit, coupling }
    }

    #[inline(always)]
    pub fn column(&self, quantity: Quantity, axis: &Axis<R>) -> ColumnTerms<R> {
        let Axis { unit, velocity, parent_velocity, parent_acceleration } = *axis;
        let like = unit.angular.x;
        let (acceleration, spin) = match quantity {
            Quantity::ByPosition => {
                let rate = parent_velocity.cross(unit);
                (parent_acceleration.cross(unit) + parent_velocity.cross(rate), rate.angular)
            }
            Quantity::ByVelocity => ((parent_velocity + velocity).cross(unit), unit.angular),
            Quantity::Coriolis => (velocity.cross(unit), unit.angular * like.constant(0.5)),
            Quantity::Mass => (unit, Vec3::repeat(like.zero())),
        };
        let Wrench { torque, force } = self.momentum;
        let mut wrench = self.inertia * acceleration
            + Wrench { torque: self.rotational_rate * spin + spin.cross(torque), force: spin.cross(force + force) };
        if quantity == Quantity::ByPosition {
            wrench += unit.cross_wrench(self.wrench);
        }
        ColumnTerms { acceleration, spin, wrench }
    }
}
