//! The rigid part of a soft body's motion.

use kinetra_math::{Scalar, Sym3, Vec3};

use crate::SoftBody;
use crate::particle::Slot;

/// A body's inverse inertia about its centre of mass. Arms are measured in its size, to suit fixed point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Turning<S> {
    /// From the body's origin.
    pub center: Vec3<S>,
    /// The inverses of its size (1/m) and of the trace of its second moment.
    scale: S,
    unit: S,
    inverse: Sym3<S>,
}

impl<S: Scalar> Turning<S> {
    pub fn of(body: &SoftBody<S>) -> Self {
        let center = body.mean(&body.positions);
        let scale = body.bounds.half_extents().max_component().larger(body.model.spacing).inverse_or_zero();
        let mut spread = Sym3::ZERO;
        for (&position, &mass) in body.positions.iter().zip(&body.model.masses) {
            let arm = (position - center) * scale;
            spread += Sym3::outer(arm * mass, arm);
        }
        // A straight strand has no inertia about itself.
        let unit = (spread.xx + spread.yy + spread.zz).inverse_or_zero();
        let inertia = Sym3::from_diagonal(Vec3::repeat(S::from_f64(1.0 + 1e-5))) - spread * unit;
        Self { center, scale, unit, inverse: inertia.inverse() }
    }

    /// The angular velocity that has the same moment as some momenta, each with its arm (m).
    #[inline]
    pub fn rate(&self, momenta: impl Iterator<Item = (Vec3<S>, Vec3<S>)>) -> Vec3<S> {
        let moment = momenta.fold(Vec3::ZERO, |sum, (arm, momentum)| sum + (arm * self.scale).cross(momentum));
        self.inverse * moment * self.unit * self.scale
    }

    /// Takes the net torque out of the pushes that a free body's own elements have given.
    ///
    /// Each element sees the particles where those before it left them, so their torques do not quite cancel. Under a
    /// lasting stress, as in an inflated ball, the rest would spin the body up.
    pub fn cancel_torque(&self, masses: &[S], slots: &mut [Slot<S>], strides: &[Vec3<S>]) {
        let start = |slot: &Slot<S>, stride: &Vec3<S>| slot.get().predicted - *stride;
        let starts = || slots.iter().zip(strides).map(|(slot, stride)| start(slot, stride));
        let moment = starts().zip(masses).fold(Vec3::ZERO, |sum, (at, &mass)| sum + at * mass);
        let center = moment / S::from_int(masses.len() as i32);
        let turn = self.rate(starts().zip(slots.iter()).map(|(at, slot)| (at - center, slot.get().push)));
        for ((slot, stride), &mass) in slots.iter_mut().zip(strides).zip(masses) {
            slot.push((start(slot, stride) - center).cross(turn) * mass);
        }
    }
}
