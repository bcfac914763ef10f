//! What a vehicle is like. The defaults suit a car of about 1,200 kg.

use kinetra_collision::Filter;
use kinetra_math::Vec3;

use super::powertrain::{Differential, Engine, Gearbox};
use crate::settings::setters;

/// A description of the wheels and the drive of a chassis. Positions and axes are in the chassis's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vehicle {
    /// One or more. Others refer to them by index.
    pub wheels: Vec<Wheel>,
    /// Default: none.
    pub anti_roll_bars: Vec<AntiRollBar>,
    /// What drives it.
    pub engine: Engine,
    /// Between the engine and the wheels.
    pub gearbox: Gearbox,
    /// Those that limit slip. Default: none, so that every differential is open.
    pub differentials: Vec<Differential>,
    /// The way that it faces. Default: x.
    pub forward: Vec3<f64>,
    /// The way that its suspension compresses. Default: z.
    pub up: Vec3<f64>,
    /// At 1, the default, all wheels turn about one point. At 0, the wheels of an axle stay parallel.
    pub ackermann: f64,
    /// How long the steering takes from straight to full lock (s). Default 0.25.
    pub steering_time: f64,
    /// What keeps a two-wheeler up. Default: nothing.
    pub balance: Option<Balance>,
    /// How wheels find the ground.
    pub cast: WheelCast,
    /// What wheels meet.
    pub filter: Filter,
}

/// How a wheel finds the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WheelCast {
    /// A ray below the hub: the cheapest, but it drops into cracks and meets a kerb all at once.
    #[default]
    Ray,
    /// A sphere of the wheel's radius, which rolls over edges.
    Sphere,
    /// A cylinder of the wheel's radius and width.
    Cylinder,
}

/// A wheel, with its suspension and its tyre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wheel {
    /// Where its hub is when the vehicle rests on level ground (m).
    pub position: Vec3<f64>,
    /// In metres. Default 0.33.
    pub radius: f64,
    /// For [`WheelCast::Cylinder`] (m). Default 0.2.
    pub width: f64,
    /// About its axle (kg·m²). Its mass counts as the chassis's. Default 1.2.
    pub inertia: f64,
    /// Its angle at full left lock, before Ackermann's correction (rad); negative for a rear wheel. Default 0.
    pub max_steering: f64,
    /// Its share of the drive, relative to the other wheels'. Default 0.
    pub drive: f64,
    /// Under the full brake (N·m). Default 2,000.
    pub brake_torque: f64,
    /// Under the full handbrake (N·m). Default 0.
    pub handbrake_torque: f64,
    /// What it hangs from.
    pub suspension: Suspension,
    /// How it grips.
    pub tyre: Tyre,
}

/// A spring and a damper, which are tuned to the wheel's share of the chassis when the vehicle is added.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suspension {
    /// Of that share on the spring (Hz). Default 1.5.
    pub frequency: f64,
    /// At 1 it just fails to oscillate. Default 0.4.
    pub damping_ratio: f64,
    /// How far the wheel rises from rest to its bump stop (m). Default 0.12.
    pub bump: f64,
    /// How far it hangs below its place at rest (m). Default 0.12.
    pub droop: f64,
}

/// A tyre. Its grip rises with slip to a peak, and then falls to that of sliding.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tyre {
    /// The coefficient of friction at the peak, and at rest. Default 1.
    pub friction: f64,
    /// The coefficient from four times the peak's slip. Default 0.8.
    pub sliding_friction: f64,
    /// A material with less friction than this gives less grip, in proportion. Default 0.5, the default material's.
    pub road_friction: f64,
    /// The slip ratio at the peak. Default 0.12.
    pub peak_slip_ratio: f64,
    /// The slip angle at the peak (rad). Default 0.14.
    pub peak_slip_angle: f64,
    /// The force against rolling, per unit of load. Default 0.012.
    pub rolling_resistance: f64,
}

/// A spring against the difference between two wheels' compressions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AntiRollBar {
    /// The two wheels.
    pub wheels: [usize; 2],
    /// The force on each, per unit of that difference (N/m).
    pub stiffness: f64,
}

/// A rider: a torque about the heading, which leans the vehicle as its turn needs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balance {
    /// Full lock turns no tighter than this lean allows (rad). Default 0.6.
    pub max_lean: f64,
    /// The time constant with which the lean follows the steering (s). Default 0.15.
    pub response_time: f64,
    /// The largest torque, per unit of the chassis's mass (N·m/kg). Default 10.
    pub strength: f64,
}

impl Vehicle {
    /// A vehicle with these wheels, and the defaults.
    pub fn new(wheels: impl IntoIterator<Item = Wheel>) -> Self {
        Self {
            wheels: wheels.into_iter().collect(),
            anti_roll_bars: Vec::new(),
            engine: Engine::default(),
            gearbox: Gearbox::default(),
            differentials: Vec::new(),
            forward: Vec3::X,
            up: Vec3::Z,
            ackermann: 1.0,
            steering_time: 0.25,
            balance: None,
            cast: WheelCast::default(),
            filter: Filter::default(),
        }
    }

    /// A car whose hubs are `hub_depth` below the chassis's origin (m): front left, front right, rear left and rear
    /// right. The front wheels steer and have an anti-roll bar; the rear ones drive and have the handbrake.
    ///
    /// Its front brakes lock first and its rear tyres are the stiffer, so it runs wide rather than spinning.
    pub fn car(wheelbase: f64, track: f64, hub_depth: f64) -> Self {
        let wheel = |x: f64, y: f64| Wheel::at([x * wheelbase / 2.0, y * track / 2.0, -hub_depth]);
        let front = [1.0, -1.0].map(|y| wheel(1.0, y).with_max_steering(0.55).with_brake_torque(2400.0));
        let stiff = Tyre::default().with_peak_slip_angle(0.09);
        let rear = [1.0, -1.0].map(|y| wheel(-1.0, y).with_drive(1.0).with_tyre(stiff));
        let rear = rear.map(|wheel| wheel.with_brake_torque(800.0).with_handbrake_torque(3000.0));
        Self::new(front.into_iter().chain(rear)).with_anti_roll_bar([0, 1], 10_000.0)
    }

    /// A motorcycle of about 250 kg with its rider, whose hubs are `hub_depth` below the chassis's origin (m): the
    /// front, then the rear.
    pub fn two_wheeler(wheelbase: f64, hub_depth: f64) -> Self {
        let wheel = |x: f64| Wheel::at([x * wheelbase / 2.0, 0.0, -hub_depth]).with_width(0.12).with_inertia(0.5);
        let front = wheel(1.0).with_max_steering(0.5).with_brake_torque(400.0);
        let rear = wheel(-1.0).with_drive(1.0).with_brake_torque(130.0).with_handbrake_torque(600.0);
        let engine = Engine::default().with_peak_torque(36.0).with_inertia(0.03);
        Self::new([front, rear]).with_engine(engine).with_steering_time(0.6).with_balance(Balance::default())
    }

    setters!(
        with_engine engine: Engine,
        with_gearbox gearbox: Gearbox,
        with_ackermann ackermann: f64,
        with_steering_time steering_time: f64,
        with_cast cast: WheelCast,
        with_filter filter: Filter,
    );

    /// With each wheel changed.
    #[must_use]
    pub fn map_wheels(self, change: impl FnMut(Wheel) -> Wheel) -> Self {
        Self { wheels: self.wheels.into_iter().map(change).collect(), ..self }
    }

    /// For a chassis with other axes. The wheels, and the axes that they were placed by, are turned to these.
    #[must_use]
    pub fn with_axes(self, forward: impl Into<Vec3<f64>>, up: impl Into<Vec3<f64>>) -> Self {
        let (forward, up) = (forward.into(), up.into());
        let frames = super::design::frame(forward, up).ok().zip(super::design::frame(self.forward, self.up).ok());
        let turn = frames.map(|(new, old)| new * old.inverse()).unwrap_or_default();
        Self { forward, up, ..self.map_wheels(|wheel| Wheel { position: turn * wheel.position, ..wheel }) }
    }

    /// With one more of its [`anti_roll_bars`](Self::anti_roll_bars).
    #[must_use]
    pub fn with_anti_roll_bar(mut self, wheels: [usize; 2], stiffness: f64) -> Self {
        self.anti_roll_bars.push(AntiRollBar { wheels, stiffness });
        self
    }

    /// With one more of its [`differentials`](Self::differentials).
    #[must_use]
    pub fn with_differential(mut self, differential: Differential) -> Self {
        self.differentials.push(differential);
        self
    }

    /// With this [`balance`](Self::balance).
    #[must_use]
    pub fn with_balance(self, balance: Balance) -> Self {
        Self { balance: Some(balance), ..self }
    }
}

impl Wheel {
    /// A wheel that neither steers nor drives, with its hub at `position`.
    pub fn at(position: impl Into<Vec3<f64>>) -> Self {
        Self {
            position: position.into(),
            radius: 0.33,
            width: 0.2,
            inertia: 1.2,
            max_steering: 0.0,
            drive: 0.0,
            brake_torque: 2000.0,
            handbrake_torque: 0.0,
            suspension: Suspension::default(),
            tyre: Tyre::default(),
        }
    }

    setters!(
        with_radius radius: f64,
        with_width width: f64,
        with_inertia inertia: f64,
        with_max_steering max_steering: f64,
        with_drive drive: f64,
        with_brake_torque brake_torque: f64,
        with_handbrake_torque handbrake_torque: f64,
        with_suspension suspension: Suspension,
        with_tyre tyre: Tyre,
    );
}

impl Default for Suspension {
    fn default() -> Self {
        Self { frequency: 1.5, damping_ratio: 0.4, bump: 0.12, droop: 0.12 }
    }
}

impl Suspension {
    setters!(
        with_frequency frequency: f64,
        with_damping_ratio damping_ratio: f64,
        with_bump bump: f64,
        with_droop droop: f64,
    );
}

impl Default for Tyre {
    fn default() -> Self {
        Self {
            friction: 1.0,
            sliding_friction: 0.8,
            road_friction: 0.5,
            peak_slip_ratio: 0.12,
            peak_slip_angle: 0.14,
            rolling_resistance: 0.012,
        }
    }
}

impl Tyre {
    setters!(
        with_friction friction: f64,
        with_sliding_friction sliding_friction: f64,
        with_road_friction road_friction: f64,
        with_peak_slip_ratio peak_slip_ratio: f64,
        with_peak_slip_angle peak_slip_angle: f64,
        with_rolling_resistance rolling_resistance: f64,
    );
}

impl Default for Balance {
    fn default() -> Self {
        Self { max_lean: 0.6, response_time: 0.15, strength: 10.0 }
    }
}

impl Balance {
    setters!(with_max_lean max_lean: f64, with_response_time response_time: f64, with_strength strength: f64);
}
