//! Finding all of a vehicle's forces together, by Gauss–Seidel sweeps against its velocity at the end of the step.

use kinetra_math::{Motion, Vec3, Wrench};

use super::design::WheelDesign;
use super::drivetrain::adjust;
use super::rows::{Partner, Row};
use super::steering::Lean;
use super::tyre::{TyreDesign, oppose};
use super::{Controls, Scratch, VehicleData, WheelData};
use crate::Number;
use crate::range::resolution_at;
use crate::state::State;

const MOST_SWEEPS: usize = 32;
/// Sweeps end once they change no speed by more than this (m/s).
const SETTLED: f64 = 1e-5;
/// A spring's force is that of its length this far through the step: near the mean, and stable however stiff.
const SPRING_LEAD: f64 = 0.65;
/// The share of an error of position that a step undoes, and the highest speed at which it does (m/s).
const CORRECTION: f64 = 0.2;
const MOST_CORRECTION: f64 = 0.5;
/// A tyre that grips below this speed is tied to its place on the ground (m/s).
const ANCHOR_SPEED: f64 = 0.1;
/// The tie's compliance, as a share of the row's mobility. Rigid ties would fight each other.
const ANCHOR_GIVE: f64 = 0.02;
/// A wheel in the air is slowed as if it had this share of its load at rest.
const BEARING_LOAD: f64 = 0.1;

/// Indices of a wheel's rows and forces.
pub(super) const ALONG: usize = 0;
pub(super) const ACROSS: usize = 1;
pub(super) const LOAD: usize = 2;

/// What is fixed for a wheel on the ground during one step.
pub(super) struct Tread<S> {
    rows: [Row<S>; 3],
    /// The suspension's travel per unit of travel along the normal.
    leverage: S,
    /// The least speed along the normal that the bump stop allows (m/s).
    least_speed: S,
    /// The largest friction per unit of load.
    grip: S,
    /// See [`TyreDesign::give`].
    give: [S; 2],
    /// For a tyre that is anchored, the speeds that take it back to its place (m/s).
    pull: Option<[S; 2]>,
    /// Whether friction was within its limit in the last sweep.
    holds: bool,
}

impl<S: Number> Tread<S> {
    fn new(
        state: &State<S>,
        partners: &[Partner<S>],
        wheel: &WheelData<S>,
        design: &WheelDesign<S>,
        [axle, up]: [Vec3<S>; 2],
    ) -> Option<Self> {
        let (footprint, dt) = (wheel.footprint.as_ref()?, state.clock.dt);
        let (touch, chassis) = (&footprint.touch, &state.bodies[partners[0].body]);
        let ground = partners.iter().position(|partner| partner.body == footprint.party.body.0.index)?;
        let along = axle.cross(touch.normal).normalized()?;
        let directions = [along, touch.normal.cross(along), touch.normal];
        let rows = directions.map(|direction| Row::new(state, partners, ground, footprint, direction));
        let velocity = chassis.velocity_at(touch.point) - footprint.velocity;
        let correct = |error: S| {
            (error * S::from_f64(CORRECTION) / dt).clamped(-S::from_f64(MOST_CORRECTION), S::from_f64(MOST_CORRECTION))
        };

        // Forces act evenly through a step, so stopping takes half a step's travel.
        let (facing, approach) = (touch.normal.dot(up), (-velocity.dot(touch.normal)).larger(S::ZERO));
        let room = (design.bump - wheel.compression) * facing;
        let least_speed =
            if room < S::ZERO { correct(-room) } else { (approach * S::HALF - room / dt).smaller(S::ZERO) };

        let pull = (velocity.length() < S::from_f64(ANCHOR_SPEED)).then(|| {
            let strayed = footprint.anchor.map_or(Vec3::ZERO, |anchor| footprint.on_collider - anchor);
            let strayed = state.placed_shape(touch.collider).1.rotation * strayed;
            let rounding = resolution_at(touch.point) * S::TWO;
            [ALONG, ACROSS].map(|axis| {
                let error = strayed.dot(directions[axis]);
                correct(error - error.clamped(-rounding, rounding)) * rows[axis].chassis_share
            })
        });
        let combined = design.tyre.combined(wheel.slip);
        Some(Self {
            rows,
            leverage: S::ONE / facing,
            least_speed,
            grip: design.tyre.grip(combined, state.surface_at(touch).friction),
            give: design.tyre.give(combined, velocity.dot(along)),
            pull,
            holds: false,
        })
    }

    /// The rate at which the suspension compresses, at the end of the step (m/s).
    fn compression_rate(&self, partners: &[Partner<S>]) -> S {
        -self.rows[LOAD].speed(partners) * self.leverage
    }
}

/// One vehicle's sweeps.
struct Sweeper<'a, S> {
    designs: &'a [WheelDesign<S>],
    partners: &'a mut [Partner<S>],
    treads: &'a mut [Option<Tread<S>>],
    controls: Controls<S>,
    dt: S,
    /// The largest change of a speed in this sweep (m/s).
    change: S,
}

impl<S: Number> Sweeper<'_, S> {
    fn set_force(&mut self, wheel: &mut WheelData<S>, index: usize, axis: usize, force: S) {
        if let Some(Tread { rows, .. }) = &self.treads[index] {
            let impulse = (force - std::mem::replace(&mut wheel.forces[axis], force)) * self.dt;
            rows[axis].push(self.partners, impulse);
            self.change = self.change.larger((impulse * rows[axis].mobility).abs());
        }
    }

    /// The spring, the damper and the anti-roll bars, or the bump stop if that needs more.
    fn suspend(&mut self, wheels: &mut [WheelData<S>], index: usize) {
        let (Some(tread), design) = (&self.treads[index], &self.designs[index]) else { return };
        let (row, compression, lead) =
            (&tread.rows[LOAD], wheels[index].compression, self.dt * S::from_f64(SPRING_LEAD));
        let mobility = row.mobility * self.dt;
        let unloaded_speed = row.speed(self.partners) - mobility * wheels[index].forces[LOAD];
        let mut force = (tread.least_speed - unloaded_speed) * mobility.inverse_or_zero();
        if compression >= -design.droop {
            let (mut spring, mut stiffness) = (design.preload + design.stiffness * compression, design.stiffness);
            for &(other, bar) in &design.bars {
                let rate = self.treads[other].as_ref().map_or(S::ZERO, |tread| tread.compression_rate(self.partners));
                spring +=
                    bar * (compression - (wheels[other].compression + rate * lead).larger(-self.designs[other].droop));
                stiffness += bar;
            }
            let damping = (design.damping + stiffness * lead) * tread.leverage;
            force = force.larger((spring - damping * unloaded_speed) / (S::ONE + damping * mobility));
        }
        self.set_force(&mut wheels[index], index, LOAD, force.larger(S::ZERO));
    }

    /// The tyre and the brake at once: a light wheel between two rows would pass their forces on too slowly.
    fn roll(&mut self, wheel: &mut WheelData<S>, index: usize) {
        let (design, dt) = (&self.designs[index], self.dt);
        let (radius, spin_mobility, load) = (design.radius, dt / design.inertia, wheel.forces[LOAD]);
        let most_braking = design.brake_torque * self.controls.brake
            + design.handbrake_torque * self.controls.handbrake
            + design.tyre.rolling_resistance * radius * load.larger(design.preload * S::from_f64(BEARING_LOAD));
        let free_spin = wheel.spin - (wheel.braking - wheel.forces[ALONG] * radius) * spin_mobility;
        let locking = |traction: S| traction * radius - free_spin * spin_mobility.inverse_or_zero();

        let mut forces = [S::ZERO; 2];
        let mut braking = locking(S::ZERO).clamped(-most_braking, most_braking);
        if let Some(tread) = &mut self.treads[index] {
            let (limit, pull) = (tread.grip * load, tread.pull.unwrap_or([S::ZERO; 2]));
            let softening = S::ONE + if tread.pull.is_some() { S::from_f64(ANCHOR_GIVE) } else { S::ZERO };
            let (mut slip, mut rate) = ([S::ZERO; 2], [S::ZERO; 2]);
            for axis in [ALONG, ACROSS] {
                let (row, mobility) = (&tread.rows[axis], tread.rows[axis].mobility * dt);
                slip[axis] = row.speed(self.partners) - mobility * wheel.forces[axis] + pull[axis];
                rate[axis] = mobility * softening * limit + tread.give[axis];
            }
            let mut shares;
            (shares, tread.holds) = oppose(slip, rate);
            braking = locking(shares[ALONG] * limit);
            if braking.abs() > most_braking {
                braking = braking.clamped(-most_braking, most_braking);
                slip[ALONG] -= (free_spin + braking * spin_mobility) * radius;
                rate[ALONG] += spin_mobility * radius * radius * limit;
                (shares, tread.holds) = oppose(slip, rate);
            }
            forces = shares.map(|share| share * limit);
        }
        let spin = free_spin + (braking - forces[ALONG] * radius) * spin_mobility;
        let spin = if braking.abs() < most_braking { S::ZERO } else { spin };
        self.change = self.change.larger(((spin - wheel.spin) * radius).abs());
        (wheel.spin, wheel.braking) = (spin, braking);
        self.set_force(wheel, index, ALONG, forces[ALONG]);
        self.set_force(wheel, index, ACROSS, forces[ACROSS]);
    }

    /// `response` is the chassis's to a unit torque about the lean's axis, through the step.
    fn balance(&mut self, lean: &Lean<S>, response: Motion<S>, torque: &mut S) {
        let mobility = response.angular.dot(lean.axis);
        let wanted = (lean.rate - self.partners[0].velocity.angular.dot(lean.axis)) * mobility.inverse_or_zero();
        let change = adjust(torque, wanted, [-lean.max_torque, lean.max_torque]);
        self.partners[0].velocity += response * change;
        self.change = self.change.larger((change * mobility * self.designs[0].radius).abs());
    }
}

impl<S: Number> VehicleData<S> {
    /// Lists the bodies at work, and what each wheel has to work with.
    pub(super) fn prepare(&self, state: &State<S>, Scratch { partners, treads, spins, .. }: &mut Scratch<S>) {
        let chassis = &state.bodies[self.chassis.0.index];
        partners.clear();
        partners.push(Partner::chassis(state, self.chassis.0.index));
        for body in self.wheels.iter().flat_map(|wheel| &wheel.footprint).map(|it| it.party.body.0.index) {
            if partners.iter().all(|partner| partner.body != body) {
                partners.push(Partner::ground(state, body, chassis, &self.wheels));
            }
        }
        treads.clear();
        treads.extend(self.wheels.iter().zip(&self.design.wheels).map(|(wheel, design)| {
            let axes = wheel.axes(chassis, &self.design);
            Tread::new(state, partners, wheel, design, [axes * Vec3::Y, axes * Vec3::Z])
        }));
        spins.clear();
        spins.extend(self.wheels.iter().map(|wheel| wheel.spin));
    }

    /// Starts from the last step's forces.
    pub(super) fn solve(&mut self, scratch: &mut Scratch<S>, controls: Controls<S>, lean: Option<&Lean<S>>, dt: S) {
        let (design, wheels, Scratch { partners, treads, .. }) = (&*self.design, &mut self.wheels[..], scratch);
        let limits = self.drivetrain.start(&design.drive, wheels, &controls, dt);
        let mut sweeper = Sweeper { designs: &design.wheels, partners, treads, controls, dt, change: S::ZERO };
        for (index, (wheel, own)) in wheels.iter_mut().zip(&design.wheels).enumerate() {
            for (axis, force) in std::mem::take(&mut wheel.forces).into_iter().enumerate() {
                sweeper.set_force(wheel, index, axis, force);
            }
            wheel.spin += (wheel.braking - wheel.forces[ALONG] * own.radius) * (dt / own.inertia);
        }
        let torque = lean.map_or(Vec3::ZERO, |lean| lean.axis * dt);
        let leaning = sweeper.partners[0].response(Wrench { torque, force: Vec3::ZERO });
        self.lean_torque = if lean.is_some() { self.lean_torque } else { S::ZERO };
        sweeper.partners[0].velocity += leaning * self.lean_torque;

        for _ in 0..MOST_SWEEPS {
            sweeper.change = self.drivetrain.sweep(&design.drive, wheels, &limits, dt) * design.wheels[0].radius;
            if let Some(lean) = lean {
                sweeper.balance(lean, leaning, &mut self.lean_torque);
            }
            (0..wheels.len()).for_each(|index| sweeper.suspend(wheels, index));
            wheels.iter_mut().enumerate().for_each(|(index, wheel)| sweeper.roll(wheel, index));
            if sweeper.change <= S::from_f64(SETTLED) {
                break;
            }
        }
        self.drivetrain.finish(&design.drive);
    }

    /// Moves the wheels on to the end of the step, notes their reactions, and returns their wrench on the chassis.
    pub(super) fn conclude(
        &mut self,
        state: &State<S>,
        Scratch { partners, treads, spins, .. }: &Scratch<S>,
    ) -> Wrench<S> {
        let (chassis, dt, mut total) = (&state.bodies[self.chassis.0.index], state.clock.dt, Wrench::ZERO);
        for (index, (wheel, design)) in self.wheels.iter_mut().zip(&self.design.wheels).enumerate() {
            let turned = wheel.angle + wheel.spin * dt;
            wheel.angle = turned - (turned / (S::PI + S::PI)).nearest_whole() * (S::PI + S::PI);
            // The torque that speeds a wheel up does not reach the ground.
            total.torque -=
                wheel.axes(chassis, &self.design) * Vec3::Y * ((wheel.spin - spins[index]) * design.inertia / dt);
            let (Some(tread), Some(footprint)) = (&treads[index], &mut wheel.footprint) else {
                wheel.lift();
                continue;
            };
            let wrench = |side: usize| {
                (0..3).fold(Wrench::ZERO, |sum, axis| sum + tread.rows[axis].wrenches[side] * wheel.forces[axis])
            };
            total += wrench(0);
            footprint.reaction = wrench(1) * partners[tread.rows[LOAD].ground].share;

            let (rolling, rim) = (tread.rows[ALONG].speed(partners), wheel.spin * design.radius);
            wheel.slip = TyreDesign::slip([rim - rolling, tread.rows[ACROSS].speed(partners)], rolling);
            wheel.compression += tread.compression_rate(partners) * dt;
            let travel = tread.rows[ALONG].direction * rim + state.belt_velocity(&footprint.touch);
            let travel = state.placed_shape(footprint.touch.collider).1.rotation.inverse() * (travel * dt);
            let anchor = footprint.anchor.unwrap_or(footprint.on_collider) + travel;
            footprint.anchor = (tread.holds && tread.pull.is_some()).then_some(anchor);
        }
        total
    }
}
