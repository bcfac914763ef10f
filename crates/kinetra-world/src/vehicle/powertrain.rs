//! What a vehicle's engine, gearbox and differentials are like.

use crate::settings::setters;

/// An engine. It never stalls: a clutch opens by itself as it nears its idle speed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Engine {
    /// Its torque at full throttle is this times [`Self::torque_curve`] (N·m). Default 180.
    pub peak_torque: f64,
    /// Points of (speed over [`Self::max_speed`], torque over [`Self::peak_torque`]), by rising speed. The curve is
    /// straight between them, and level beyond them.
    pub torque_curve: Vec<[f64; 2]>,
    /// In rad/s. At zero it is an electric motor, whose clutch never slips. Default 85, about 800 rpm.
    pub idle_speed: f64,
    /// Where its limiter cuts in (rad/s). Default 680, about 6,500 rpm.
    pub max_speed: f64,
    /// Of all that turns with it (kg·m²). Default 0.15.
    pub inertia: f64,
    /// With the throttle closed, its drag rises from nothing at idle to this share of the peak torque. Default 0.25.
    pub braking: f64,
}

/// A gearbox. A ratio is the speed of the input over that of the output.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gearbox {
    /// Of the forward gears, from the first; each lower than the last. Default: five, from 3.4 to 0.85.
    pub ratios: Vec<f64>,
    /// Of the reverse gear, as a positive number. Default 3.2.
    pub reverse_ratio: f64,
    /// Applies to every gear. Default 3.7.
    pub final_ratio: f64,
    /// Whether it chooses its gears. Default true.
    pub automatic: bool,
    /// How long a change of gear interrupts the drive (s). Default 0.2.
    pub shift_time: f64,
    /// It changes up above this share of the engine's highest speed. Default 0.85.
    pub upshift: f64,
    /// It changes down below this share. Default 0.4.
    pub downshift: f64,
}

/// A limited-slip differential: friction against the difference between the mean speeds of two sets of wheels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Differential {
    /// The wheels on each side: one for an axle, several for a centre differential.
    pub sides: [Vec<usize>; 2],
    /// The slower side gets up to this many times the other's torque. At 1 it is open. Default 3.
    pub bias_ratio: f64,
    /// It also holds this difference between the two torques (N·m). A large one locks it. Default 50.
    pub preload: f64,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            peak_torque: 180.0,
            torque_curve: vec![[0.1, 0.65], [0.35, 0.92], [0.65, 1.0], [1.0, 0.8]],
            idle_speed: 85.0,
            max_speed: 680.0,
            inertia: 0.15,
            braking: 0.25,
        }
    }
}

impl Engine {
    setters!(
        with_peak_torque peak_torque: f64,
        with_torque_curve torque_curve: Vec<[f64; 2]>,
        with_idle_speed idle_speed: f64,
        with_max_speed max_speed: f64,
        with_inertia inertia: f64,
        with_braking braking: f64,
    );
}

impl Default for Gearbox {
    fn default() -> Self {
        Self {
            ratios: vec![3.4, 2.1, 1.45, 1.1, 0.85],
            reverse_ratio: 3.2,
            final_ratio: 3.7,
            automatic: true,
            shift_time: 0.2,
            upshift: 0.85,
            downshift: 0.4,
        }
    }
}

impl Gearbox {
    setters!(
        with_ratios ratios: Vec<f64>,
        with_reverse_ratio reverse_ratio: f64,
        with_final_ratio final_ratio: f64,
        with_automatic automatic: bool,
        with_shift_time shift_time: f64,
        with_upshift upshift: f64,
        with_downshift downshift: f64,
    );
}

impl Differential {
    /// Between two sets of wheels, with the defaults.
    pub fn limited_slip(first: impl Into<Vec<usize>>, second: impl Into<Vec<usize>>) -> Self {
        Self { sides: [first.into(), second.into()], bias_ratio: 3.0, preload: 50.0 }
    }

    setters!(with_bias_ratio bias_ratio: f64, with_preload preload: f64);
}
