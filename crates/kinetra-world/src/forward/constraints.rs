//! A constraint's locks, limits and motors as soft rows. A ball is MuJoCo's `connect`, and a fixed one its `weld`.

use kinetra_math::{Motion, Quat, Vec3, Wrench};
use kinetra_optimizer::Law;
use kinetra_scene::ConstraintAxis;
use kinetra_scene::internal::ConstraintCoordinates;

use super::island::{Island, Side};
use super::results::Reading;
use crate::Number;
use crate::constraint::{Anchoring, COORDINATES, ConstraintData, Gauge, MotorData, Signature};

const ROTATION_VECTOR: usize = ConstraintCoordinates::ROTATION_VECTOR;

/// A coordinate, and the wrench of a unit force on it on each body.
#[derive(Clone, Copy)]
struct Row<S> {
    position: S,
    wrenches: [Wrench<S>; 2],
    /// `J̇ v`.
    drift: S,
}

/// Each side that may move, and the way from its centre to its pivot.
type Ends<S> = [Option<(Side<S>, Vec3<S>)>; 2];

/// Whether the coordinate is one of three that hold the orientation together.
fn is_welded<S: Number>(data: &ConstraintData<S>, coordinate: usize) -> bool {
    let rotation = ROTATION_VECTOR..ROTATION_VECTOR + 3;
    rotation.contains(&coordinate) && data.coordinates[rotation].iter().all(|it| it.range == [S::ZERO; 2])
}

/// The row of each coordinate that has one, without its drift.
///
/// A weld's are MuJoCo's: the vector part of the quaternion from the target, times the torque scale.
fn measure<S: Number>(data: &ConstraintData<S>, at: &Anchoring<S>) -> [Row<S>; COORDINATES] {
    let mut rows = [Row { position: S::ZERO, wrenches: [Wrench::ZERO; 2], drift: S::ZERO }; COORDINATES];
    let gauge = Gauge::new(at, data.signature);
    for coordinate in data.signature.rows() {
        let row = &mut rows[coordinate];
        if is_welded(data, coordinate) {
            let (target, mut axis) = (at.rotations[0] * at.target_orientation, Vec3::ZERO);
            let error = target.inverse() * at.rotations[1];
            axis[coordinate - ROTATION_VECTOR] = data.torque_scale;
            let torque = target * (axis * error.w + error.vector().cross(axis)) * S::HALF;
            row.position = error.vector().dot(axis);
            row.wrenches = [-torque, torque].map(|torque| Wrench { torque, force: Vec3::ZERO });
        } else {
            let measure = gauge.measure(coordinate, data.coordinates[coordinate].forces.position);
            (row.position, row.wrenches) = (measure.position, measure.wrenches);
        }
    }
    rows
}

fn power<S: Number>(motions: &[Motion<S>; 2], wrenches: &[Wrench<S>; 2]) -> S {
    motions[0].dot(wrenches[0]) + motions[1].dot(wrenches[1])
}

impl<S: Number> Island<'_, S> {
    /// The change of the wrenches comes from a central difference, which serves every kind of coordinate.
    fn rows_with_drift(&self, data: &ConstraintData<S>, at: &Anchoring<S>) -> [Row<S>; COORDINATES] {
        let (velocities, drifts) = (self.state.velocities(data), data.bodies.map(|body| self.drift(body)));
        let [a, b] = velocities;
        let fastest = a.angular.abs().max(b.angular.abs()).max((b.linear - a.linear).abs()).max_component();
        let span = S::TOLERANCE.sqrt() * S::from_f64(0.1) / fastest.larger(S::ONE);
        let [before, after] = [-span, span].map(|time| {
            let turns = velocities.map(|velocity| Quat::from_rotation_vector(velocity.angular * time));
            measure(data, &at.moved(turns, velocities.map(|velocity| velocity.linear * time)))
        });
        let mut rows = measure(data, at);
        for coordinate in data.signature.rows() {
            let change =
                power(&velocities, &after[coordinate].wrenches) - power(&velocities, &before[coordinate].wrenches);
            rows[coordinate].drift = change / (span + span) + power(&drifts, &rows[coordinate].wrenches);
        }
        let gear = &mut rows[ConstraintAxis::Gear as usize];
        gear.position += power(&velocities, &gear.wrenches) * self.moment.elapsed;
        rows
    }

    pub fn add_constraint(&mut self, constraint: u32) {
        let data = &self.state.constraints.all[constraint];
        let at = self.state.anchoring(data, data.signature);
        let ends = data
            .bodies
            .map(|body| self.side(body).map(|side| (side, side.pivot - self.state.bodies[body].center_offset())));
        let weights = [0, 1].map(|kind| ends.iter().flatten().fold(S::ZERO, |sum, (side, _)| sum + side.weights[kind]));
        if data.signature == Signature::BALL {
            return self.add_ball((constraint, data), &at, &ends, weights[0]);
        }
        let rows = self.rows_with_drift(data, &at);
        let locked = || data.signature.rows().take(data.signature.locked_count());
        let violation = |coordinate: usize| rows[coordinate].position - data.row_range(coordinate)[0];
        let weight = |row: &Row<S>| weights[usize::from(row.wrenches[1].force == Vec3::ZERO)];

        // All its locks take one impedance, from how far they are off together.
        let gains =
            self.gains(&data.softness, locked().fold(S::ZERO, |sum, it| sum + violation(it) * violation(it)).sqrt());
        for coordinate in locked() {
            let row = &rows[coordinate];
            self.push_along(&ends, row, S::ONE);
            let index = self.add_spring(Law::Equality, gains, violation(coordinate), weight(row));
            if is_welded(data, coordinate) {
                let torque = (at.rotations[0] * at.target_orientation).inverse() * row.wrenches[1].torque;
                let reading = |axis| Reading::Bound { constraint, coordinate: ROTATION_VECTOR + axis };
                (0..3).for_each(|axis| self.tap(reading(axis), index, torque[axis]));
            } else {
                self.tap(Reading::Bound { constraint, coordinate }, index, S::ONE);
            }
        }

        for coordinate in data.signature.rows().skip(data.signature.locked_count()) {
            let (row, reading) = (&rows[coordinate], Reading::Bound { constraint, coordinate });
            let push = |island: &mut Self, sign| island.push_along(&ends, row, sign);
            self.add_limits((row.position, data.row_range(coordinate)), (&data.softness, weight(row)), reading, push);
            if let Some(index) = data.motors[coordinate].and_then(|it| self.add_motor(&ends, row, &it)) {
                self.tap(Reading::Motor { constraint, coordinate }, index, S::ONE);
            }
        }
    }

    /// The rows of a ball with no limit and no motor, which closes most loops. Its drift has a closed form.
    fn add_ball(
        &mut self,
        (constraint, data): (u32, &ConstraintData<S>),
        at: &Anchoring<S>,
        ends: &Ends<S>,
        weight: S,
    ) {
        let (velocities, gains) = (self.state.velocities(data), self.gains(&data.softness, at.gap.length()));
        let [first, second] = [0, 1].map(|side| {
            let (spin, arm) = (velocities[side].angular, at.arms[side]);
            self.drift(data.bodies[side]).at(arm).linear + spin.cross(spin.cross(arm))
        });
        for (coordinate, axis) in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().enumerate() {
            let wrenches = [Wrench::from_force_at(-axis, at.arms[0]), Wrench::from_force_at(axis, at.arms[1])];
            let row = Row { position: at.gap[coordinate], wrenches, drift: second[coordinate] - first[coordinate] };
            self.push_along(ends, &row, S::ONE);
            let index = self.add_spring(Law::Equality, gains, row.position, weight);
            self.tap(Reading::Bound { constraint, coordinate }, index, S::ONE);
        }
    }

    fn push_along(&mut self, ends: &Ends<S>, row: &Row<S>, sign: S) {
        for (end, wrench) in ends.iter().zip(row.wrenches) {
            if let Some((side, to_pivot)) = end {
                self.push_on(side, (wrench * sign).at(*to_pivot));
            }
        }
        self.acceleration += row.drift * sign;
    }

    /// A motor acts with the position and velocity at the end of the step, so that any gain is stable. Its force then
    /// falls by `dt · (damping + dt · stiffness)` per unit of acceleration, which is a row's law.
    fn add_motor(&mut self, ends: &Ends<S>, row: &Row<S>, motor: &MotorData<S>) -> Option<usize> {
        let dt = self.moment.dt;
        let compliance =
            Some((dt * (motor.damping + dt * motor.stiffness)).inverse_or_zero()).filter(|&it| it > S::ZERO)?;
        let at_rest = motor.stiffness * (motor.target - row.position) + motor.push;
        self.push_along(ends, row, S::ONE);
        Some(self.add_row(Law::Bounded(motor.limit), compliance, S::ONE / dt, -at_rest * compliance))
    }
}
