//! Sticking, sliding and cornering.

use kinetra::vehicle::Tyre;

use super::*;

fn on_slope(degrees: f64, heading: f64, vehicle: &Vehicle) -> Track {
    let slope = Pose::from_rotation(Quat::from_axis_angle(Vec3::Y, degrees.to_radians()));
    let chassis =
        shell().with_pose(slope * Pose::new(Vec3::Z * HEIGHT, Quat::from_axis_angle(Vec3::Z, heading.to_radians())));
    Track::new(awake(), &road().with_pose(slope), &chassis, vehicle)
}

#[test]
fn a_braked_car_does_not_creep_along_or_across_a_slope() {
    for cast in CASTS {
        for heading in [0.0, 90.0, 215.0] {
            let mut track = on_slope(10.0, heading, &car().with_cast(cast));
            track.drive().set_brake(1.0).unwrap();
            track.run(3.0);
            let start = track.position();
            track.run(60.0);
            assert_near((track.position() - start).length(), 0.0, 1e-4);
        }
    }
}

#[test]
fn a_steady_pull_through_a_rope_does_not_make_it_creep() {
    let mut track = on_slope(10.0, 180.0, &car());
    let downhill = Quat::from_axis_angle(Vec3::Y, 10f64.to_radians());
    let roller = track.world.add_body(&ball(0.5, 800.0).at(downhill * Vec3::new(5.0, 0.0, 0.5))).unwrap();
    let chassis = track.get().chassis();
    track.world.add_constraint(chassis, roller, &Constraint::rope(5.0)).unwrap();
    track.drive().set_brake(1.0).unwrap();
    track.run(10.0);
    let start = track.position();
    track.run(20.0);
    assert_near((track.position() - start).length(), 0.0, 1e-4);
    let held: f32 = track.contacts().iter().map(|contact| contact.forward_force).sum();
    assert_near(held.into(), 2000.0 * GRAVITY * 0.17365, 10.0);
}

#[test]
fn unbraked_it_rolls_down_a_slope_as_its_wheels_inertia_allows() {
    let mut track = on_slope(10.0, 0.0, &car().map_wheels(|wheel| wheel.with_drive(0.0)));
    track.run(4.0);
    let acceleration = GRAVITY * (0.17365 - 0.012 * 0.98481) * MASS / (MASS + 4.0 * 1.2 / (RADIUS * RADIUS));
    assert_near(track.speed(), 4.0 * acceleration, 0.02);
}

#[test]
fn locked_wheels_stop_it_in_the_distance_of_sliding_friction_whatever_its_heading() {
    let distance = |heading: f64, ground: f64| {
        let chassis =
            shell().with_rotation(Quat::from_axis_angle(Vec3::Z, heading)).with_linear_velocity([20.0, 0.0, 0.0]);
        let road = Body::fixed().with_collider(Collider::plane().with_friction(ground));
        let mut track =
            Track::new(Settings::default(), &road, &chassis, &car().map_wheels(|it| it.with_brake_torque(1e4)));
        track.drive().set_brake(1.0).unwrap();
        track.run(1.0);
        assert!(track.get().wheels().all(|wheel| wheel.spin() == 0.0));
        assert_near(track.contacts()[0].slip_ratio.into(), -1.0, 1e-3);
        track.run(14.0);
        assert!(track.chassis().is_asleep() && track.position().y.abs() < 0.05);
        track.position().x
    };
    let (straight, expected) = (distance(0.0, 0.5), 400.0 / (2.0 * 0.8 * GRAVITY));
    assert_near(straight, expected, 0.01 * expected);
    assert_near(distance(0.001, 0.5), straight, 0.001 * straight);
    assert_near(distance(0.7, 1.0), straight, 0.01 * straight);
    assert_near(distance(0.0, 0.125), 4.0 * expected, 0.04 * expected);
}

#[test]
fn at_a_crawl_it_turns_about_the_point_that_all_its_wheels_face() {
    let mut track = Track::level(&car(), 1.0);
    track.drive().set_steering(1.0).unwrap();
    track.cruise(1.0, 5.0);
    let radius = 2.6 / tangent(0.55);
    let angles: Vec<f64> = track.get().wheels().map(|wheel| wheel.steering_angle().into()).collect();
    assert_near(2.6 / tangent(angles[0]), radius - 0.8, 1e-4);
    assert_near(2.6 / tangent(angles[1]), radius + 0.8, 1e-4);
    assert_near(track.speed() / f64::from(track.chassis().angular_velocity().z), radius, 0.01 * radius);
}

#[test]
fn in_a_steady_bend_each_tyre_follows_its_curve() {
    let mut track = Track::level(&car(), 15.0);
    track.drive().set_steering(0.1).unwrap();
    track.cruise(15.0, 8.0);
    let mut side_force = 0.0;
    for contact in track.contacts() {
        let (slip, force) =
            (f64::from(contact.combined_slip), Vec3::new(contact.forward_force, contact.side_force, 0.0));
        assert!(slip > 0.15 && slip < 1.0 && contact.slip_angle < 0.0);
        assert_near((force.length() / contact.load).into(), slip * (2.0 - slip), 0.005);
        side_force += f64::from(contact.side_force);
    }
    assert_near(side_force, MASS * track.speed() * f64::from(track.chassis().angular_velocity().z), 0.02 * side_force);
}

#[test]
fn it_is_stable_from_a_crawl_to_a_hundred_metres_a_second_at_any_step() {
    let free = car().map_wheels(|wheel| wheel.with_drive(0.0).with_tyre(Tyre::default().with_rolling_resistance(0.0)));
    for dt in [1.0 / 30.0, FRAME, 1.0 / 500.0] {
        for speed in [0.02, 0.3, 3.0, 30.0, 100.0] {
            let nudged = shell().with_linear_velocity([speed, 0.01 * speed, 0.0]);
            let mut track = Track::new(awake(), &road(), &nudged, &free);
            run(&mut track.world, 5.0, dt);
            assert_near(track.speed(), speed, 0.01 * speed);
            assert_near(track.chassis().angular_velocity().length().into(), 0.0, 2e-3);
            assert!(track.contacts().iter().all(|contact| contact.combined_slip < 0.01));
        }
    }
}
