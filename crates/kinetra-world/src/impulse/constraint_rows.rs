//! The law of a constraint, for lanes of rigid bodies and for links alike.
//!
//! The locked rows are solved together, through an `L D Lᵀ` of their couplings. Carrying that elimination on to the
//! other rows gives each limit and motor the inertia that it has with the locks holding, so a light, long lever
//! stops as firmly as a heavy one.

use kinetra_math::{Lanes, Real, Scalar};

use super::patch::RowSpace;
use super::softness::{MOTOR_LOAD_LENGTH, Pass, Substep, two_sided};
use crate::constraint::{ConstraintData, CoordinateForces, MotorData, Signature};

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct ConstraintRow<R> {
    pub coordinate: usize,
    /// The part of its speed that the solver does not change.
    pub drift: R,
    pub position: R,
    /// One over its pivot.
    mass: R,
    /// Within a sweep, its speed and then the change of its impulse.
    work: R,
    /// A locked row's error after elimination, or the impulse that a motor would give at rest.
    bias: R,
    bound_impulse: R,
    /// The sum of its impulses in the substeps so far.
    total: R,
    range: [R; 2],
    motor_impulse: R,
    motor: MotorData<R>,
}

impl<R: Real> ConstraintRow<R> {
    #[inline(always)]
    pub fn blank(zero: R) -> Self {
        Self {
            coordinate: 0,
            drift: zero,
            position: zero,
            mass: zero,
            work: zero,
            bias: zero,
            bound_impulse: zero,
            total: zero,
            range: [zero; 2],
            motor_impulse: zero,
            motor: MotorData { target: zero, stiffness: zero, push: zero, damping: zero, limit: zero },
        }
    }

    /// Takes a coordinate of each lane's constraint, which `data` gives, for a step.
    #[inline(always)]
    pub fn load<'a>(
        &mut self,
        signature: Signature,
        coordinate: usize,
        substep: R::Scalar,
        data: impl Fn(usize) -> &'a ConstraintData<R::Scalar>,
    ) where
        R: Lanes,
    {
        let (zero, none, substep) = (self.total.zero(), R::Scalar::ZERO, self.total.splat(substep));
        let [position, bound, motor_force, low, high, ..] = zero.gather(
            #[inline(always)]
            |lane| {
                let (forces, [low, high]) =
                    (data(lane).coordinates[coordinate].forces, data(lane).row_range(coordinate));
                [forces.position, forces.bound, forces.motor, low, high, none, none, none]
            },
        );
        (self.coordinate, self.position, self.bound_impulse) = (coordinate, position, bound * substep);
        (self.total, self.range[0]) = (zero, low);
        if signature.is_limited(coordinate) || signature.is_driven(coordinate) {
            let [target, stiffness, push, damping, limit, ..] = zero.gather(
                #[inline(always)]
                |lane| {
                    let motor = data(lane).motors[coordinate].unwrap_or_default();
                    [motor.target, motor.stiffness, motor.push, motor.damping, motor.limit, none, none, none]
                },
            );
            (self.range[1], self.motor_impulse) = (high, motor_force * substep);
            self.motor = MotorData {
                target,
                stiffness: stiffness * substep,
                push: push * substep,
                damping: (damping + stiffness * substep) * substep,
                limit: limit * substep,
            };
        }
    }

    /// What the step leaves in one lane, which `get` reads, and the load under which a contact would give as far.
    #[inline(always)]
    pub fn unload(
        &self,
        locked: bool,
        substep: &Substep<R::Scalar>,
        step_rate: R::Scalar,
        get: impl Fn(&R) -> R::Scalar,
    ) -> (CoordinateForces<R::Scalar>, R::Scalar) {
        let (position, bound, mean) =
            (get(&self.position), get(&self.bound_impulse) * substep.rate, get(&self.total) * step_rate);
        let below = get(&self.range[0]) - position;
        if locked {
            return (
                CoordinateForces { bound, motor: R::Scalar::ZERO, mean, position },
                below.abs() * substep.load_per_sag,
            );
        }
        let beyond = below.larger(position - get(&self.range[1])).larger(R::Scalar::ZERO);
        let frequency_squared = get(&self.motor.stiffness) * substep.rate * get(&self.mass).inverse_or_zero();
        let load = (beyond * substep.load_per_sag).larger(frequency_squared * R::Scalar::from_f64(MOTOR_LOAD_LENGTH));
        (CoordinateForces { bound, motor: get(&self.motor_impulse) * substep.rate, mean, position }, load)
    }
}

/// The rows of one constraint, or of a batch with one signature.
pub(super) struct ConstraintRows<'a, R> {
    pub signature: Signature,
    pub rows: &'a mut [ConstraintRow<R>],
    /// The lower triangle, row by row. The columns of locked rows hold `L`, and the rest their Schur complement.
    pub factors: &'a mut [R],
}

#[inline(always)]
pub(super) const fn triangle(rows: usize) -> usize {
    rows * (rows + 1) / 2
}

/// A row that others make redundant is left with rounding errors, which must not count as mobility.
#[inline(always)]
pub(super) fn least_pivot<R: Real>(own_coupling: R, least_coupling: R) -> R {
    least_coupling.larger(own_coupling * own_coupling.splat(R::Scalar::TOLERANCE * R::Scalar::from_f64(0.1)))
}

impl<R: Real> ConstraintRows<'_, R> {
    /// Applies `share` times the accumulated impulses.
    #[inline(always)]
    pub fn apply(&self, space: &mut impl RowSpace<R>, share: R) {
        let locked = self.signature.locked_count();
        for (index, row) in self.rows.iter().enumerate() {
            space.push(
                index,
                if index < locked { row.bound_impulse } else { row.bound_impulse + row.motor_impulse } * share,
            );
        }
    }

    /// Follows new Jacobians and positions. No pivot is less than `least_coupling`.
    #[inline(always)]
    pub fn factor(&mut self, space: &impl RowSpace<R>, least_coupling: R) {
        let locked = self.signature.locked_count();
        for index in 0..self.rows.len() {
            let (earlier, own) = self.factors.split_at_mut(triangle(index));
            for (column, entry) in own[..=index].iter_mut().enumerate() {
                *entry = space.coupling(index, column);
            }
            let least = least_pivot(own[index], least_coupling);
            let mut error = self.rows[index].position - self.rows[index].range[0];
            for column in 0..locked.min(index) {
                let (entry, factor) = (own[column], own[column] * self.rows[column].mass);
                for later in column + 1..index {
                    own[later] -= entry * earlier[triangle(later) + column];
                }
                own[index] -= entry * factor;
                own[column] = factor;
                if index < locked {
                    error -= factor * self.rows[column].bias;
                }
            }
            own[index] = own[index].larger(least);
            let row = &mut self.rows[index];
            row.mass = own[index].inverse_or_zero();
            row.bias = if index < locked {
                error
            } else {
                row.motor.stiffness * (row.motor.target - row.position) + row.motor.push
            };
        }
    }

    /// One sweep. Returns the largest correction of a speed, if asked to `measure`.
    #[inline(always)]
    pub fn solve(
        &mut self,
        space: &mut impl RowSpace<R>,
        pass: Pass,
        substep: &Substep<R::Scalar>,
        measure: bool,
    ) -> R {
        let (locked, count, zero) = (self.signature.locked_count(), self.rows.len(), self.factors[0].zero());
        let (softness, mut residual) = (substep.joint.broadcast(zero), zero);
        for index in 0..count {
            let (factors, mut speed) =
                (&self.factors[triangle(index)..][..=index], space.speed(index) + self.rows[index].drift);
            for (column, (&factor, other)) in factors.iter().zip(&self.rows[..index]).enumerate() {
                speed = if column < locked { speed - factor * other.work } else { speed + factor * other.work };
            }
            let row = &mut self.rows[index];
            row.work = speed;
            if index >= locked {
                let (response, before) = (factors[index], row.bound_impulse + row.motor_impulse);
                if self.signature.is_driven(row.coordinate) {
                    let (MotorData { damping, limit, .. }, coasting) =
                        (row.motor, speed - response * row.motor_impulse);
                    row.motor_impulse =
                        ((row.bias - damping * coasting) / (zero.one() + damping * response)).clamped(-limit, limit);
                    speed = coasting + response * row.motor_impulse;
                }
                if self.signature.is_limited(row.coordinate) {
                    let gaps = [row.position - row.range[0], row.range[1] - row.position];
                    row.bound_impulse = two_sided(pass, substep, softness, gaps, speed, row.mass, row.bound_impulse);
                }
                row.work = row.bound_impulse + row.motor_impulse - before;
            }
            if measure {
                residual = (if index < locked { row.work } else { row.work * factors[index] }).abs().larger(residual);
            }
        }
        for index in (0..locked).rev() {
            let row = &self.rows[index];
            let mut change =
                -(row.mass * if pass == Pass::Push { row.work + row.bias * softness.bias_rate } else { row.work });
            for later in index + 1..count {
                change -= self.factors[triangle(later) + index] * self.rows[later].work;
            }
            self.rows[index].work = change;
        }
        for (index, row) in self.rows.iter_mut().enumerate() {
            let mut change = row.work;
            if index < locked {
                if pass == Pass::Push {
                    change -= (row.bound_impulse + change) * softness.leak;
                }
                row.bound_impulse += change;
            }
            space.push(index, change);
        }
        residual
    }

    /// Moves the positions on by a substep. `travel` holds the displacement in it, less what the drifts account for.
    #[inline(always)]
    pub fn advance(&mut self, travel: impl Fn(usize) -> R, substep: R) {
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.position += travel(index) + row.drift * substep;
        }
    }

    /// Adds the impulses of the substep that ends to the step's.
    #[inline(always)]
    pub fn end_substep(&mut self) {
        let locked = self.signature.locked_count();
        for (index, row) in self.rows.iter_mut().enumerate() {
            row.total += if index < locked { row.bound_impulse } else { row.bound_impulse + row.motor_impulse };
        }
    }
}
