//! The engine, the clutch, the gearbox and the differentials at work.
//!
//! Open differentials make one shaft whose speed is the mean of the driven wheels', weighted by their shares of its
//! torque. The clutch is friction between that and the engine, and a limited-slip differential is friction too.

use kinetra_math::Scalar;
use kinetra_record::record;

use super::design::WheelDesign;
use super::{Controls, Differential, Vehicle, WheelData};
use crate::error::{Checked, not_negative, positive, require};

/// The clutch closes over this share of the engine's range of speeds, and then holds this many peak torques.
const CLOSING_RANGE: f64 = 0.3;
const CLUTCH_STRENGTH: i32 = 2;
/// An automatic gearbox changes between forward and reverse only below this speed (m/s).
const REVERSING_SPEED: f64 = 1.0;
/// It changes down only if the engine is then below this share of the speed at which it would change up.
const SHIFT_MARGIN: f64 = 0.9;

#[derive(Clone, Debug)]
pub(super) struct DriveDesign<S> {
    peak_torque: S,
    /// Speed (rad/s) and torque (N·m).
    curve: Vec<[S; 2]>,
    idle_speed: S,
    max_speed: S,
    inertia: S,
    braking_torque: S,
    /// From the engine to the wheels: reverse, neutral, first, and so on.
    ratios: Vec<S>,
    pub automatic: bool,
    shift_time: S,
    /// Engine speeds (rad/s).
    upshift: S,
    downshift: S,
    shaft: Shaft<S>,
    differentials: Vec<DifferentialDesign<S>>,
}

/// A weighted sum of wheels' speeds.
#[derive(Clone, Debug)]
struct Shaft<S> {
    /// A wheel, its weight, and that over its inertia.
    terms: Vec<(usize, S, S)>,
    /// Its inverse inertia.
    mobility: S,
}

#[derive(Clone, Debug)]
struct DifferentialDesign<S> {
    difference: Shaft<S>,
    /// The largest torque that it moves from side to side: a constant (N·m), and a share of the drive's.
    preload: S,
    locking: S,
}

#[derive(Clone, Debug)]
pub(super) struct Drivetrain<S> {
    pub engine_speed: S,
    /// −1 is reverse and 0 is neutral.
    pub gear: i32,
    /// Until the change of gear is done (s).
    shift_left: S,
    /// The torques of the engine, the clutch and the differentials (N·m). They are also the next step's first guess.
    pub engine_torque: S,
    clutch_torque: S,
    locking_torques: Vec<S>,
}

record!(reusing Drivetrain<S> {
    saved { engine_speed, gear, shift_left, engine_torque, clutch_torque, locking_torques }
});

/// The bounds of one step's torques (N·m).
pub(super) struct DriveLimits<S> {
    engine: [S; 2],
    clutch: S,
}

impl<S: Scalar> Shaft<S> {
    fn new(vehicle: &Vehicle, weights: impl Iterator<Item = (usize, f64)>) -> Self {
        let term =
            |(wheel, weight): (usize, f64)| (wheel, weight.cast(), (weight / vehicle.wheels[wheel].inertia).cast());
        let terms: Vec<(usize, S, S)> = weights.map(term).collect();
        Self { mobility: terms.iter().fold(S::ZERO, |sum, term| sum + term.1 * term.2), terms }
    }

    fn speed(&self, wheels: &[WheelData<S>]) -> S {
        self.terms.iter().fold(S::ZERO, |sum, &(wheel, weight, _)| sum + wheels[wheel].spin * weight)
    }

    fn turn(&self, wheels: &mut [WheelData<S>], impulse: S) {
        self.terms.iter().for_each(|&(wheel, _, response)| wheels[wheel].spin += impulse * response);
    }
}

impl<S: Scalar> DriveDesign<S> {
    /// The wheels' inertias have been checked.
    pub fn new(vehicle: &Vehicle) -> Checked<Self> {
        let Vehicle { engine, gearbox, wheels, .. } = vehicle;
        let peak_torque = not_negative("the engine's peak torque", engine.peak_torque.cast())?;
        let max_speed: S = positive("the engine's highest speed", engine.max_speed.cast())?;
        let valid = (0.0..engine.max_speed).contains(&engine.idle_speed);
        require(valid, "the engine's idle speed", "from zero, and below its highest speed")?;
        let valid = !engine.torque_curve.is_empty() && engine.torque_curve.is_sorted_by(|a, b| a[0] < b[0]);
        require(valid, "the torque curve", "one point or more, by rising speed")?;
        let point = |&[speed, torque]: &[f64; 2]| -> Checked<_> {
            let speed = not_negative("a speed of the torque curve", (speed * engine.max_speed).cast())?;
            Ok([speed, not_negative("a torque of the torque curve", (torque * engine.peak_torque).cast())?])
        };

        let valid = !gearbox.ratios.is_empty() && gearbox.ratios.is_sorted_by(|a, b| a > b);
        require(valid, "the gears' ratios", "one or more, each lower than the last")?;
        let valid = 0.0 <= gearbox.downshift && gearbox.downshift < gearbox.upshift && gearbox.upshift <= 1.0;
        require(valid, "downshift and upshift", "from 0 to 1, and in that order")?;
        let final_ratio = positive("the final ratio", gearbox.final_ratio)?;
        let overall = |ratio: &f64| positive::<S>("a gear's ratio", (ratio * final_ratio).cast());
        let ratios = [overall(&gearbox.reverse_ratio).map(|ratio| -ratio), Ok(S::ZERO)];

        let shares = wheels.iter().map(|wheel| not_negative("a wheel's share of the drive", wheel.drive));
        let total = not_negative("the sum of the shares of the drive", shares.sum::<Checked<f64>>()?)?;
        let driven = wheels.iter().enumerate().filter(|(_, wheel)| wheel.drive > 0.0);
        let differential = |differential| DifferentialDesign::new(differential, vehicle, total);
        Ok(Self {
            peak_torque,
            curve: engine.torque_curve.iter().map(point).collect::<Checked<_>>()?,
            idle_speed: engine.idle_speed.cast(),
            max_speed,
            inertia: positive("the engine's inertia", engine.inertia.cast())?,
            braking_torque: not_negative("the engine's braking", (engine.braking * engine.peak_torque).cast())?,
            ratios: ratios.into_iter().chain(gearbox.ratios.iter().map(overall)).collect::<Checked<_>>()?,
            automatic: gearbox.automatic,
            shift_time: not_negative("the shift time", gearbox.shift_time.cast())?,
            upshift: max_speed * gearbox.upshift.cast(),
            downshift: max_speed * gearbox.downshift.cast(),
            shaft: Shaft::new(vehicle, driven.map(|(index, wheel)| (index, wheel.drive / total))),
            differentials: vehicle.differentials.iter().map(differential).collect::<Checked<_>>()?,
        })
    }

    pub fn top_gear(&self) -> i32 {
        self.ratios.len() as i32 - 2
    }

    fn ratio(&self, gear: i32) -> S {
        if self.shaft.terms.is_empty() { S::ZERO } else { self.ratios[(gear + 1) as usize] }
    }

    fn full_torque(&self, speed: S) -> S {
        let next = self.curve.partition_point(|point| point[0] < speed);
        let (low, high) = (self.curve[next.saturating_sub(1)], self.curve[next.min(self.curve.len() - 1)]);
        low[1] + (high[1] - low[1]) * ((speed - low[0]) * (high[0] - low[0]).inverse_or_zero())
    }
}

impl<S: Scalar> DifferentialDesign<S> {
    fn new(differential: &Differential, vehicle: &Vehicle, total_drive: f64) -> Checked<Self> {
        let Differential { sides, bias_ratio, preload } = differential;
        let mut all = sides.concat();
        all.sort_unstable();
        let valid = all.is_sorted_by(|a, b| a < b) && all.last() < Some(&vehicle.wheels.len());
        let requirement = "wheels of the vehicle, at least one on each side and none twice";
        require(valid && sides.iter().all(|side| !side.is_empty()), "a differential's sides", requirement)?;
        require(bias_ratio.is_finite() && *bias_ratio >= 1.0, "a differential's bias ratio", "finite and at least 1")?;
        let drive: f64 = all.iter().map(|&wheel| vehicle.wheels[wheel].drive).sum();
        let share = if drive > 0.0 { drive / total_drive } else { 0.0 };
        let weights = |side: usize, sign: f64| sides[side].iter().map(move |&it| (it, sign / sides[side].len() as f64));
        Ok(Self {
            difference: Shaft::new(vehicle, weights(0, 1.0).chain(weights(1, -1.0))),
            preload: not_negative("a differential's preload", (preload / 2.0).cast())?,
            locking: (share * (bias_ratio - 1.0) / (bias_ratio + 1.0) / 2.0).cast(),
        })
    }
}

impl<S: Scalar> Drivetrain<S> {
    /// In the lowest gear that suits the wheels' speed if it is automatic, and else in neutral.
    pub fn new(design: &DriveDesign<S>, wheels: &[WheelData<S>]) -> Self {
        let spin = design.shaft.speed(wheels);
        let suitable = (1..design.top_gear()).find(|&gear| spin * design.ratio(gear) <= design.upshift);
        let gear = if design.automatic { suitable.unwrap_or(design.top_gear()) } else { 0 };
        Self {
            engine_speed: (spin * design.ratio(gear)).clamped(design.idle_speed, design.max_speed),
            gear,
            shift_left: S::ZERO,
            engine_torque: S::ZERO,
            clutch_torque: S::ZERO,
            locking_torques: vec![S::ZERO; design.differentials.len()],
        }
    }

    pub fn idle(&mut self, design: &DriveDesign<S>) {
        (self.engine_speed, self.shift_left) = (design.idle_speed, S::ZERO);
        (self.engine_torque, self.clutch_torque) = (S::ZERO, S::ZERO);
        self.locking_torques.fill(S::ZERO);
    }

    pub fn fits(&self, design: &DriveDesign<S>) -> bool {
        (-1..=design.top_gear()).contains(&self.gear) && self.locking_torques.len() == design.differentials.len()
    }

    pub fn shift(&mut self, design: &DriveDesign<S>, gear: i32) {
        if gear != self.gear {
            (self.gear, self.shift_left) = (gear, design.shift_time);
        }
    }

    /// Changes gear if it is automatic, and returns the controls as the engine and the brakes get them.
    ///
    /// Gears follow the vehicle's `speed` (m/s) and not the wheels', which would hunt as they spin and lock.
    pub fn choose_gear(
        &mut self,
        design: &DriveDesign<S>,
        wheels: &[WheelDesign<S>],
        speed: S,
        controls: Controls<S>,
    ) -> Controls<S> {
        let Controls { throttle, brake, .. } = controls;
        if !design.automatic {
            return controls;
        }
        let wants_reverse = if throttle == S::ZERO { self.gear < 0 } else { throttle < S::ZERO };
        let opposing_speed = if wants_reverse { speed } else { -speed };
        let must_stop = wants_reverse != (self.gear < 0) && opposing_speed > S::from_f64(REVERSING_SPEED);
        let spin = design.shaft.terms.iter().fold(S::ZERO, |sum, term| sum + speed * term.1 / wheels[term.0].radius);
        let gear = match self.gear {
            _ if wants_reverse != must_stop => -1,
            ..=0 => 1,
            gear if self.shift_left > S::ZERO => gear,
            gear if gear < design.top_gear() && spin * design.ratio(gear) > design.upshift => gear + 1,
            gear => {
                let slow = gear > 1 && spin * design.ratio(gear) < design.downshift;
                gear - i32::from(slow && spin * design.ratio(gear - 1) < design.upshift * S::from_f64(SHIFT_MARGIN))
            }
        };
        self.shift(design, gear);
        if must_stop {
            return Controls { throttle: S::ZERO, brake: brake.larger(throttle.abs()), ..controls };
        }
        Controls { throttle: throttle.abs(), ..controls }
    }

    /// Sets the step's bounds, and applies the last step's torques as a first guess.
    pub fn start(
        &mut self,
        design: &DriveDesign<S>,
        wheels: &mut [WheelData<S>],
        controls: &Controls<S>,
        dt: S,
    ) -> DriveLimits<S> {
        let (ratio, shifting) = (design.ratio(self.gear), self.shift_left > S::ZERO);
        if shifting && ratio != S::ZERO {
            // The engine is brought to the new gear's speed, so that closing the clutch does not skid the wheels.
            let matched = (design.shaft.speed(wheels) * ratio).clamped(design.idle_speed, design.max_speed);
            self.engine_speed += (matched - self.engine_speed) * (dt / self.shift_left.larger(dt));
        }
        self.shift_left = (self.shift_left - dt).larger(S::ZERO);
        let throttle = if shifting { S::ZERO } else { controls.throttle };
        let range = design.max_speed - design.idle_speed;
        let drag = design.braking_torque * ((self.engine_speed - design.idle_speed) / range);
        let torque = design.full_torque(self.engine_speed) * throttle - drag * (S::ONE - throttle);

        let above_idle = self.engine_speed.larger(design.shaft.speed(wheels) * ratio) - design.idle_speed;
        let mut clutch = design.peak_torque * S::from_int(CLUTCH_STRENGTH);
        if design.idle_speed > S::ZERO {
            clutch *= (above_idle / (range * S::from_f64(CLOSING_RANGE))).smaller(S::ONE);
            clutch = clutch.smaller(above_idle * design.inertia / dt + torque.larger(S::ZERO));
        }
        clutch *= if shifting || ratio == S::ZERO { S::ZERO } else { S::ONE - controls.clutch };

        self.engine_speed += (self.engine_torque - self.clutch_torque) * dt / design.inertia;
        design.shaft.turn(wheels, self.clutch_torque * ratio * dt);
        for (differential, &torque) in design.differentials.iter().zip(&self.locking_torques) {
            differential.difference.turn(wheels, torque * dt);
        }
        DriveLimits { engine: [-drag, torque], clutch }
    }

    /// One sweep. Returns the largest change of a shaft's speed at the wheels (rad/s).
    pub fn sweep(&mut self, design: &DriveDesign<S>, wheels: &mut [WheelData<S>], limits: &DriveLimits<S>, dt: S) -> S {
        let (ratio, engine_mobility) = (design.ratio(self.gear), dt / design.inertia);
        // The engine is a motor that aims at its highest speed, which makes the limiter exact.
        let wanted = (design.max_speed - self.engine_speed) * engine_mobility.inverse_or_zero();
        self.engine_speed += adjust(&mut self.engine_torque, wanted, limits.engine) * engine_mobility;

        let shaft_mobility = design.shaft.mobility * ratio * dt;
        let slip = self.engine_speed - design.shaft.speed(wheels) * ratio;
        let wanted = slip * (engine_mobility + shaft_mobility * ratio).inverse_or_zero();
        let change = adjust(&mut self.clutch_torque, wanted, [-limits.clutch, limits.clutch]);
        self.engine_speed -= change * engine_mobility;
        design.shaft.turn(wheels, change * ratio * dt);

        let mut largest = (change * shaft_mobility).abs();
        for (differential, torque) in design.differentials.iter().zip(&mut self.locking_torques) {
            let (shaft, mobility) = (&differential.difference, differential.difference.mobility * dt);
            let limit = differential.preload + differential.locking * (self.clutch_torque * ratio).abs();
            let change = adjust(torque, -shaft.speed(wheels) * mobility.inverse_or_zero(), [-limit, limit]);
            shaft.turn(wheels, change * dt);
            largest = largest.larger((change * mobility).abs());
        }
        largest
    }

    pub fn finish(&mut self, design: &DriveDesign<S>) {
        self.engine_speed = self.engine_speed.larger(design.idle_speed);
    }
}

/// Changes `value` by as much of `wanted` as its bounds allow, and returns that.
pub(super) fn adjust<S: Scalar>(value: &mut S, wanted: S, [low, high]: [S; 2]) -> S {
    let old = *value;
    *value = (old + wanted).clamped(low, high);
    *value - old
}
