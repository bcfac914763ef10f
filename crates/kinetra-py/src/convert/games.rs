//! Characters and vehicles.

use kinetra::math::Vec3;
use kinetra::vehicle::{AntiRollBar, Balance, Differential, Engine, Gearbox, Suspension, Tyre, Wheel, WheelCast};
use kinetra::{Character, Vehicle};

use super::{choices, described};

choices!(WheelCast { "ray" Ray, "sphere" Sphere, "cylinder" Cylinder });

described! {
    Character = Character::default(); {
        position, up, radius, height, crouched_height, skin, step_height, max_slope, snap_distance, mass, strength,
        gravity, filter, user_data,
    }
    Vehicle = Vehicle::new([]); {
        wheels, anti_roll_bars, engine, gearbox, differentials, forward, up, ackermann, steering_time, balance, cast,
        filter,
    }
    Wheel = Wheel::at(Vec3::ZERO); {
        position, radius, width, inertia, max_steering, drive, brake_torque, handbrake_torque, suspension, tyre,
    }
    Suspension = Suspension::default(); { frequency, damping_ratio, bump, droop }
    Tyre = Tyre::default(); {
        friction, sliding_friction, road_friction, peak_slip_ratio, peak_slip_angle, rolling_resistance,
    }
    AntiRollBar = Vehicle::new([]).with_anti_roll_bar([0, 1], 0.0).anti_roll_bars.remove(0); { wheels, stiffness }
    Engine = Engine::default(); { peak_torque, torque_curve, idle_speed, max_speed, inertia, braking }
    Gearbox = Gearbox::default(); { ratios, reverse_ratio, final_ratio, automatic, shift_time, upshift, downshift }
    Differential = Differential::limited_slip([], []); { sides, bias_ratio, preload }
    Balance = Balance::default(); { max_lean, response_time, strength }
}
