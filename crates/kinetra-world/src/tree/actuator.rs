//! An actuator's force and activation, whatever it pushes on.

use kinetra_math::{Scalar, functions};
use kinetra_record::overlay;
use kinetra_scene::{Activation, Actuator};

use super::build::{bounds, number};
use super::drive::Line;
use crate::error::Checked;

/// See [`Actuator`]. A missing bound is at the end of the number range.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ActuatorData<S> {
    pub gear: S,
    /// The gain and the bias: a constant, a part per unit of length, and a part per unit of velocity.
    pub gain: [S; 3],
    pub bias: [S; 3],
    control_range: [S; 2],
    pub(super) force_range: [S; 2],
    /// The same, after the gear.
    pub(super) geared_range: [S; 2],
    pub(super) speed_limit: S,
    /// The length of a full turn, for a servo whose target lies on a circle; otherwise zero.
    pub(super) period: S,
    dynamics: Option<Dynamics<S>>,
    pub control: S,
    /// What it last applied, before the gear.
    pub force: S,
    /// Its force on its transmission in the present substep of the impulse solver.
    pub(super) line: Line<S>,
}

overlay!(ActuatorData<S> {
    saved { control, gain, bias }
    cached { force, line }
    derived { gear, control_range, force_range, geared_range, speed_limit, period, dynamics }
});

#[derive(Clone, Copy, Debug)]
struct Dynamics<S> {
    /// Its place among its owner's activations.
    index: usize,
    /// That of a filter (1/s). `None` for an integrator.
    inverse_lag: Option<S>,
    exact: bool,
    early: bool,
    enabled: bool,
    range: [S; 2],
}

/// An actuator's own coordinate and force, before its gear.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ActuatorReading<S> {
    pub length: S,
    pub velocity: S,
    pub force: S,
    /// The derivative of its force on its transmission by that one's velocity.
    pub slope: S,
}

impl<S: Scalar> Dynamics<S> {
    /// `activation` after `dt` at `rate`. An exact filter's rate decays on the way.
    fn next(&self, activation: S, rate: S, dt: S, exact: bool) -> S {
        let duration = match self.inverse_lag.filter(|_| exact) {
            Some(inverse_lag) if inverse_lag > S::ZERO => -functions::exp_m1(-dt * inverse_lag) / inverse_lag,
            _ => dt,
        };
        (activation + rate * duration).clamped(self.range[0], self.range[1])
    }
}

impl<S: Scalar> ActuatorData<S> {
    /// Its activation, if it has one, is at `index`.
    pub fn new(actuator: &Actuator, index: usize) -> Checked<Self> {
        let switched = |what, values: [f64; 3]| -> Checked<_> {
            let [a, b, c] = values.map(|value| number(what, if actuator.enabled { value } else { 0.0 }));
            Ok([a?, b?, c?])
        };
        let force_range = actuator.force_range.map(|[low, high]| {
            // A disabled one gives no force, and keeps its bounds for when it is given gains.
            if actuator.enabled { [low, high] } else { [low.min(0.0), high.max(0.0)] }
        });
        let geared = force_range.map(|range| range.map(|force| force * actuator.gear));
        let dynamics = actuator.activation.map(|activation| Dynamics {
            index,
            inverse_lag: match activation {
                Activation::Filter(lag) | Activation::ExactFilter(lag) => Some(S::from_f64(1.0 / lag.max(1e-7))),
                _ => None,
            },
            exact: matches!(activation, Activation::ExactFilter(_)),
            early: actuator.acts_early,
            enabled: actuator.enabled,
            range: bounds(actuator.activation_range),
        });
        Ok(Self {
            gear: number("the gear", actuator.gear)?,
            gain: switched("the gain", [actuator.gain, actuator.gain_slopes[0], actuator.gain_slopes[1]])?,
            bias: switched("the bias", actuator.bias)?,
            control_range: bounds(actuator.control_range),
            force_range: bounds(force_range),
            geared_range: bounds(geared.map(|[a, b]| [a.min(b), a.max(b)])),
            speed_limit: bounds(actuator.speed_limit.map(|speed| [speed; 2]))[1],
            period: S::ZERO,
            dynamics,
            control: number("the control", actuator.initial_control)?,
            force: S::ZERO,
            line: Line::default(),
        })
    }

    /// Where its activation is, if it has one.
    pub fn activation_index(&self) -> Option<usize> {
        self.dynamics.map(|dynamics| dynamics.index)
    }

    fn clamped_control(&self) -> S {
        self.control.clamped(self.control_range[0], self.control_range[1])
    }

    /// The rate of its activation; zero if it has none.
    pub fn activation_rate(&self, act: &[S]) -> S {
        match self.dynamics.filter(|dynamics| dynamics.enabled) {
            Some(Dynamics { index, inverse_lag: Some(inverse_lag), .. }) => {
                (self.clamped_control() - act[index]) * inverse_lag
            }
            Some(_) => self.clamped_control(),
            None => S::ZERO,
        }
    }

    /// Moves its activation on. `stable` makes any filter exact.
    pub fn advance(&self, act: &mut [S], rate: S, dt: S, length: S, stable: bool) {
        if let Some(dynamics) = &self.dynamics {
            let next = dynamics.next(act[dynamics.index], rate, dt, dynamics.exact || stable);
            act[dynamics.index] = self.nearest_turn(next, length);
        }
    }

    /// Whether its activation is on its way somewhere.
    pub fn is_changing(&self, act: &[S]) -> bool {
        self.dynamics.is_some_and(|Dynamics { index, inverse_lag, range, .. }| {
            let rate = self.activation_rate(act);
            let has_room = if rate > S::ZERO { act[index] < range[1] } else { act[index] > range[0] };
            has_room && rate.abs() > inverse_lag.map_or(S::ZERO, |it| it * S::TOLERANCE * (S::ONE + act[index].abs()))
        })
    }

    #[inline(always)]
    fn nearest_turn(&self, target: S, length: S) -> S {
        match self.period > S::ZERO {
            true => target - self.period * ((target - length) / self.period).nearest_whole(),
            false => target,
        }
    }

    #[inline(never)]
    fn activation(&self, it: &Dynamics<S>, act: &[S], dt: S) -> S {
        if it.early { it.next(act[it.index], self.activation_rate(act), dt, it.exact) } else { act[it.index] }
    }

    /// The unbounded force at rest, and its changes per unit of length and of velocity. One that acts early looks
    /// `dt` ahead.
    #[inline(always)]
    pub fn law(&self, act: &[S], length: S, dt: S) -> [S; 3] {
        let input = self.dynamics.as_ref().map_or(self.clamped_control(), |it| self.activation(it, act, dt));
        let input = self.nearest_turn(input, length);
        let [constant, per_length, per_speed] = [0, 1, 2].map(|term| self.gain[term] * input + self.bias[term]);
        [constant + per_length * length, per_length, per_speed]
    }

    /// At a position and a velocity of its transmission, with its force not yet bounded.
    #[inline(always)]
    pub fn unbounded_reading(&self, act: &[S], position: S, velocity: S, dt: S) -> ActuatorReading<S> {
        let (length, velocity) = (self.gear * position, self.gear * velocity);
        let [at_rest, _, per_speed] = self.law(act, length, dt);
        ActuatorReading {
            length,
            velocity,
            force: at_rest + per_speed * velocity,
            slope: self.gear * self.gear * per_speed,
        }
    }

    #[inline]
    pub fn bounded(&self, force: S) -> S {
        force.clamped(self.force_range[0], self.force_range[1])
    }

    /// Advances its activation by a substep, and sets its line. Feedback that steadies the transmission is taken at
    /// the end of the substep, so that no gain is too high for it.
    #[inline]
    pub(super) fn aim(&mut self, act: &mut [S], position: S, velocity: S, substep: S) {
        let gear = self.gear;
        self.advance(act, self.activation_rate(act), substep, gear * position, true);
        let [at_rest, per_length, per_speed] = self.law(act, gear * position, S::ZERO);
        let (offset, slope) = (gear * at_rest, -(gear * gear * (per_speed + per_length.smaller(S::ZERO) * substep)));
        self.line = if slope > S::ZERO { Line { offset, slope } } else { Line::constant(offset - slope * velocity) };
    }
}
