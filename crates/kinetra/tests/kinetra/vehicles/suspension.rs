//! Springs, dampers, stops and bars.

use kinetra::vehicle::{Suspension, Wheel};

use super::*;

#[test]
fn it_rests_level_at_its_design_height_wherever_its_weight_is() {
    let axles = |xs: &[f64]| Vehicle::new(xs.iter().flat_map(|&x| [0.8, -0.8].map(|y| Wheel::at([x, y, -0.2]))));
    let tricycle = Vehicle::new([[1.5, 0.0, -0.2], [-0.5, 0.8, -0.2], [-0.5, -0.6, -0.2]].map(Wheel::at));
    for (vehicle, cast) in [axles(&[0.8, -1.8]), axles(&[1.6, -0.7, -1.6]), tricycle].into_iter().zip(CASTS) {
        let mut track =
            Track::new(Settings::default(), &road(), &shell().at([0.0, 0.0, 0.8]), &vehicle.with_cast(cast));
        track.drive().set_brake(1.0).unwrap();
        track.run(6.0);
        assert!(track.chassis().is_asleep());
        assert_near(track.position().z, HEIGHT, 5e-4);
        assert_near(track.contacts().iter().map(|contact| f64::from(contact.load)).sum(), MASS * GRAVITY, 1.0);
        for wheel in track.get().wheels() {
            assert_near(wheel.compression().into(), 0.0, 1e-3);
            assert_near(wheel.pose().translation.z.into(), RADIUS, 1e-3);
        }
    }
}

#[test]
fn it_bounces_as_a_damped_oscillator() {
    let springs = Suspension::default().with_frequency(1.2).with_damping_ratio(0.2);
    let vehicle = car().map_wheels(|wheel| wheel.with_suspension(springs));
    let mut track = Track::new(awake(), &road(), &shell().at([0.0, 0.0, HEIGHT - 0.05]), &vehicle);
    let (rate, root) = (1.2 * std::f64::consts::TAU, 0.96f64.sqrt());
    let mut envelope = -0.05;
    for tick in 1..=120 {
        track.run(FRAME);
        envelope *= (1.0 - 0.1 * rate * FRAME) / (1.0 + 0.1 * rate * FRAME);
        let (sine, cosine) = (rate * root * f64::from(tick) * FRAME).sine_cosine();
        assert_near(track.position().z - HEIGHT, envelope * (cosine + 0.2 / root * sine), 0.002);
    }
}

#[test]
fn the_bump_stops_take_a_hard_landing_and_stiff_springs_stay_calm() {
    for (cast, frequency) in CASTS.into_iter().zip([1.5, 1.0, 40.0]) {
        let vehicle = car().map_wheels(|wheel| wheel.with_suspension(Suspension::default().with_frequency(frequency)));
        let mut track =
            Track::new(Settings::default(), &road(), &shell().at([0.0, 0.0, 4.0]), &vehicle.with_cast(cast));
        let (mut lowest, mut rebound) = (4.0, 0.0);
        for _ in 0..480 {
            track.run(FRAME);
            lowest = track.position().z.min(lowest);
            rebound = if lowest < HEIGHT { track.position().z.max(rebound) } else { 0.0 };
        }
        assert!(lowest > HEIGHT - 0.125 && (frequency > 2.0 || lowest < HEIGHT - 0.1), "{lowest}");
        assert!(rebound < 1.0 && track.chassis().is_asleep(), "{rebound}");
    }
}

#[test]
fn anti_roll_bars_add_their_stiffness_to_the_springs() {
    for bar in [0.0, 30_000.0] {
        let mut vehicle =
            car().map_wheels(|wheel| wheel.with_tyre(wheel.tyre.with_friction(0.0).with_sliding_friction(0.0)));
        vehicle.anti_roll_bars.clear();
        let mut track = Track::level(&vehicle.with_anti_roll_bar([0, 1], bar).with_anti_roll_bar([2, 3], bar), 0.0);
        let chassis = track.get().chassis();
        for _ in 0..180 {
            track.world.body_mut(chassis).unwrap().apply_torque([1000.0, 0.0, 0.0]).unwrap();
            track.run(FRAME);
        }
        let rate = 1.5 * std::f64::consts::TAU;
        // The footprints move under the centre of mass as it rolls, which takes m g h off the stiffness.
        let stiffness = 4.0 * 0.64 * (MASS / 4.0 * rate * rate + 2.0 * bar) - MASS * GRAVITY * HEIGHT;
        assert_near((track.chassis().pose().rotation * Vec3::Y).z.into(), 1000.0 / stiffness, 10.0 / stiffness);
    }
}

#[test]
fn a_cast_shape_bridges_a_crack_that_a_ray_drops_into() {
    for cast in CASTS {
        let slab = |x: f64| Collider::cuboid([5.0, 5.0, 0.5]).unwrap().at([x, 0.0, -0.5]);
        let cracked = Body::fixed().with_collider(slab(-3.0)).with_collider(slab(7.1));
        let mut track =
            Track::new(awake(), &cracked, &shell().with_linear_velocity([1.2, 0.0, 0.0]), &car().with_cast(cast));
        let mut dropped = false;
        for _ in 0..60 {
            track.run(FRAME);
            dropped |= track.get().wheels().any(|wheel| wheel.compression() < -0.02);
        }
        assert!(track.position().x > 0.9, "{:?}", track.position());
        assert_eq!(dropped, cast == WheelCast::Ray);
    }
}
