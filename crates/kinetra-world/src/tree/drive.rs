//! What the actuators of a joint or a tendon do together in a substep.

use kinetra_math::Scalar;
use kinetra_record::record;

use super::ActuatorData;

/// One over a number of either sign, or zero if that is tiny.
pub(super) fn signed_inverse<S: Scalar>(value: S) -> S {
    if value < S::ZERO { -(-value).inverse_or_zero() } else { value.inverse_or_zero() }
}

/// A force that falls with the joint's velocity at the end of the substep: `offset − slope · velocity`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Line<S> {
    pub offset: S,
    pub slope: S,
}

impl<S: Scalar> Line<S> {
    pub fn constant(force: S) -> Self {
        Self { offset: force, slope: S::ZERO }
    }

    #[inline]
    pub fn at(self, velocity: S) -> S {
        self.offset - self.slope * velocity
    }
}

/// The joint's force is `line`, within `range`, and never such that it drives past `speed_limit`.
///
/// Forward dynamics applies `assumed`, the piece of that law which the joint is expected to stay on. Where the law
/// has other pieces, a solver row adds the difference.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DriveLaw<S> {
    line: Line<S>,
    range: [S; 2],
    speed_limit: S,
    pub assumed: Line<S>,
}

record!(Line<S> { saved { offset, slope } });
record!(DriveLaw<S> { saved { line, range, speed_limit, assumed } });

impl<S: Scalar> DriveLaw<S> {
    /// `last_force` is the joint's in the last substep, and `range` bounds the sum. Each actuator must be aimed.
    pub fn new(actuators: &[ActuatorData<S>], range: [S; 2], velocity: S, last_force: S) -> Self {
        let (mut sum, mut bounds, mut speed_limit) = (Line::default(), [S::ZERO; 2], S::MAX);
        let mut feedback = false;
        for actuator in actuators {
            let (mut line, mut own) = (actuator.line, actuator.geared_range);
            let now = line.at(velocity).clamped(own[0], own[1]);
            // One row can follow only one actuator's bounds exactly. Another that is at its own stays there.
            if line.slope == S::ZERO || feedback && now != line.at(velocity) {
                (line, own) = (Line::constant(now), [now; 2]);
            }
            feedback |= line.slope > S::ZERO;
            sum = Line { offset: sum.offset + line.offset, slope: sum.slope + line.slope };
            bounds = [(bounds[0] + own[0]).larger(-S::MAX), (bounds[1] + own[1]).smaller(S::MAX)];
            speed_limit = speed_limit.smaller(actuator.speed_limit);
        }
        let range = bounds.map(|bound| bound.clamped(range[0], range[1]));
        let force = sum.at(velocity).clamped(range[0], range[1]);
        let flat_out = velocity.abs() > speed_limit * S::from_f64(0.95) && (force > S::ZERO) == (velocity > S::ZERO);
        let assumed = match flat_out {
            true => Line::constant(last_force.clamped(force.smaller(S::ZERO), force.larger(S::ZERO))),
            false if force == sum.at(velocity) => sum,
            false => Line::constant(force),
        };
        Self { line: sum, range, speed_limit, assumed }
    }

    /// For a tendon, whose row applies all of it. `range` bounds the sum before the gears.
    pub fn for_row(actuators: &[ActuatorData<S>], range: [S; 2], velocity: S) -> Self {
        // Scaling the forces alike scales their geared sum alike.
        let forces = actuators.iter().map(|it| (it.line.at(velocity), it.line.at(velocity) * signed_inverse(it.gear)));
        let (geared, plain) = forces.fold((S::ZERO, S::ZERO), |sums, it| (sums.0 + it.0, sums.1 + it.1));
        let gear = match actuators {
            [first, rest @ ..] if plain == S::ZERO || rest.iter().all(|it| it.gear == first.gear) => first.gear,
            _ => geared * signed_inverse(plain),
        };
        let [a, b] = range.map(|bound| bound * gear);
        let range = if range[1] < S::MAX { [a.smaller(b), a.larger(b)] } else { range };
        Self { assumed: Line::default(), ..Self::new(actuators, range, velocity, S::ZERO) }
    }

    /// Its force at a velocity, whatever the speed limit.
    pub fn force_at(&self, velocity: S) -> S {
        self.line.at(velocity).clamped(self.range[0], self.range[1])
    }

    /// Whether its force depends on the velocity.
    pub fn has_feedback(&self) -> bool {
        self.line.slope > S::ZERO || self.speed_limit < S::MAX
    }

    /// Whether the joint could leave the assumed piece.
    pub fn needs_row(&self) -> bool {
        let bounded = self.range[0] > -S::MAX || self.range[1] < S::MAX;
        self.speed_limit < S::MAX || self.line.slope > S::ZERO && bounded
    }

    /// The impulse to add to that of the assumed force, given the `velocity` that the joint has without it and the
    /// change of that velocity per unit of impulse.
    pub fn correction(&self, velocity: S, response: S, substep: S) -> S {
        let Self { line, range: [low, high], speed_limit, assumed } = *self;
        let force = line.at(velocity).clamped(low, high);
        if force == assumed.at(velocity) && velocity.abs() <= speed_limit {
            return S::ZERO;
        }
        // Take the assumed force out again, with the inertia that its slope lent the joint.
        let own_share = (S::ONE - substep * assumed.slope * response).larger(S::TOLERANCE);
        let (coasting, mobility) =
            ((velocity - response * substep * assumed.offset) / own_share, response * substep / own_share);
        let mut force = (line.at(coasting) / (S::ONE + line.slope * mobility)).clamped(low, high);
        if speed_limit < S::MAX {
            let to_reach = |speed: S| (speed - coasting) * mobility.inverse_or_zero();
            force = force.clamped(to_reach(-speed_limit).smaller(S::ZERO), to_reach(speed_limit).larger(S::ZERO));
        }
        (force - assumed.at(coasting + mobility * force)) * substep
    }
}
