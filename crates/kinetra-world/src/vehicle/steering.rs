//! Turning the wheels, and leaning into the turn.

use kinetra_math::{Scalar, Vec3};

use super::VehicleData;
use super::design::tangent;
use crate::body::BodyData;

/// What a rider wants of the chassis in this step.
pub(super) struct Lean<S> {
    /// Level, and backwards: a turn about it leans to the left.
    pub axis: Vec3<S>,
    /// In rad/s.
    pub rate: S,
    pub max_torque: S,
}

impl<S: Scalar> VehicleData<S> {
    /// Sets the wheels' angles. `speed` is forward, over the ground (m/s).
    pub(super) fn steer(&mut self, chassis: &BodyData<S>, speed: S, gravity: Vec3<S>, dt: S) -> Option<Lean<S>> {
        let most = self.design.steering_rate * dt;
        self.steering += (self.controls.steering - self.steering).clamped(-most, most);
        let leaning = self.lean(chassis, speed, gravity, dt);
        for (wheel, design) in self.wheels.iter_mut().zip(&self.design.wheels) {
            let (sine, cosine) = match leaning {
                Some((_, share)) => (tangent(design.max_steering) * share, S::ONE),
                None => (design.max_steering * self.steering).sine_cosine(),
            };
            // Ackermann's condition: cot δ falls by the wheel's offset to the left over its distance ahead.
            wheel.steering_angle = sine.arctangent(cosine - design.ackermann * sine);
        }
        leaning.map(|(lean, _)| lean)
    }

    /// The lean at which gravity balances the turn, `tan θ = v² κ / g`, and the share of full lock for that turn.
    fn lean(&self, chassis: &BodyData<S>, speed: S, gravity: Vec3<S>, dt: S) -> Option<(Lean<S>, S)> {
        let (balance, rotation) = (self.design.balance?, chassis.pose.rotation * self.design.frame);
        let vertical = (-gravity).normalized()?;
        let left = vertical.cross(rotation * Vec3::X).normalized()?;
        let up = rotation * Vec3::Z;
        let lean = up.dot(left).arctangent(up.dot(vertical));

        let (at_full_lock, most) = (speed * speed * balance.max_curvature, gravity.length() * balance.max_lean_tangent);
        let share = self.steering * if at_full_lock > most { most / at_full_lock } else { S::ONE };
        let wanted = (at_full_lock * share).arctangent(gravity.length());
        let rate = (wanted - lean) / balance.response_time.larger(dt + dt);
        let lean_left = Lean { axis: vertical.cross(left), rate, max_torque: balance.strength * chassis.mass.mass };
        // On the ground, a leaning wheel's angle is larger than it is about the steering axis.
        Some((lean_left, share * lean.sine_cosine().1.abs()))
    }
}
