//! Balance.

use super::*;

fn bike(lean: f64, speed: f64, vehicle: &Vehicle) -> Track {
    let turn = Quat::from_axis_angle(Vec3::X, -lean);
    let frame = Body::dynamic().with_collider(Collider::cuboid([0.8, 0.15, 0.3]).unwrap().with_mass(250.0));
    let frame = frame.with_pose(Pose::new(turn * Vec3::Z * 0.63, turn)).with_linear_velocity([speed, 0.0, 0.0]);
    Track::new(Settings::default(), &road(), &frame, vehicle)
}

/// To the left (rad).
fn lean(track: &Track) -> f64 {
    let rotation = track.chassis().pose().rotation;
    (-(rotation * Vec3::Y).z).arctangent((rotation * Vec3::Z).z).into()
}

#[test]
fn it_rights_itself_at_any_speed_and_falls_without_its_rider() {
    let mut vehicle = Vehicle::two_wheeler(1.4, 0.3);
    for speed in [0.0, 2.0, 30.0] {
        let mut track = bike(0.3, speed, &vehicle);
        track.run(3.0);
        assert_near(lean(&track), 0.0, 1e-3);
        assert_eq!(track.chassis().is_asleep(), speed == 0.0);
    }
    vehicle.balance = None;
    let mut track = bike(0.05, 0.0, &vehicle);
    track.run(3.0);
    assert!(lean(&track) > 1.4);
}

#[test]
fn it_turns_at_the_lean_that_balances_the_turn() {
    for cast in CASTS {
        for (speed, steering) in [(3.0, 1.0), (12.0, -1.0), (25.0, 0.5)] {
            let mut track = bike(0.0, speed, &Vehicle::two_wheeler(1.4, 0.3).with_cast(cast));
            track.drive().set_steering(steering).unwrap();
            track.cruise(speed, 8.0);
            let sideways = track.speed() * f64::from(track.chassis().angular_velocity().z);
            assert!(sideways * f64::from(steering) > 1.0, "{sideways}");
            assert_near(lean(&track), sideways.arctangent(GRAVITY), 0.05);
            assert!(lean(&track).abs() < 0.62);
            track.drive().set_steering(0.0).unwrap();
            track.cruise(speed, 4.0);
            assert!(lean(&track).abs() < 1e-3 && track.chassis().angular_velocity().length() < 0.01);
        }
    }
}
