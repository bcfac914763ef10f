//! Engines, gears, differentials and brakes.

use kinetra::vehicle::{Differential, Engine, Gearbox, Tyre};

use super::*;

fn manual() -> Gearbox {
    Gearbox::default().with_automatic(false)
}

#[test]
fn it_accelerates_as_torque_ratios_and_inertias_say_up_to_the_limiter() {
    let motor = Engine::default().with_idle_speed(0.0).with_peak_torque(100.0).with_torque_curve(vec![[0.0, 1.0]]);
    let vehicle =
        car().with_engine(motor).with_gearbox(Gearbox::default().with_ratios(vec![3.0]).with_final_ratio(4.0));
    let mut track =
        Track::level(&vehicle.map_wheels(|it| it.with_tyre(Tyre::default().with_rolling_resistance(0.0))), 0.0);
    track.drive().set_throttle(1.0).unwrap();
    track.run(4.0);
    let inertia = MASS + (4.0 * 1.2 + 0.15 * 144.0) / (RADIUS * RADIUS);
    let expected = 4.0 * 100.0 * 12.0 / RADIUS / inertia;
    assert_near(track.speed(), expected, 0.01 * expected);
    track.run(8.0);
    assert_near(track.get().engine_speed().into(), 680.0, 0.01);
    assert_near(track.speed(), 680.0 / 12.0 * RADIUS, 0.01);
}

#[test]
fn the_engine_follows_its_curve_and_a_manual_gearbox_its_driver() {
    let mut track = Track::level(&car().with_gearbox(manual()), 0.0);
    track.drive().set_throttle(1.0).unwrap();
    track.run(2.0);
    assert!(track.get().gear() == 0 && track.speed().abs() < 1e-4);
    assert_near(track.get().engine_speed().into(), 680.0, 0.01);
    track.drive().set_gear(2).unwrap();
    while track.speed() < 10.0 || track.get().engine_speed() < 340.0 {
        track.run(FRAME);
        assert!(track.world.time() < 20.0);
    }
    assert_eq!(track.get().gear(), 2);
    assert_near(track.get().engine_torque().into(), 180.0 * 0.96, 0.3);
    let spin = track.get().wheels().nth(2).unwrap().spin();
    assert_near((track.get().engine_speed() / spin).into(), 2.1 * 3.7, 0.01);

    track.drive().set_clutch(1.0).unwrap();
    let speed = track.speed();
    track.run(1.0);
    assert_near(track.speed(), speed - 0.012 * GRAVITY, 0.04);
    assert!(track.drive().set_gear(6).is_err() && track.drive().set_throttle(-1.0).is_err());
}

#[test]
fn an_automatic_goes_up_and_down_its_gears_in_order_and_then_reverses() {
    let mut track = Track::level(&car(), 0.0);
    let mut gears = vec![];
    for (throttle, seconds) in [(1.0, 60.0), (-0.3, 20.0)] {
        track.drive().set_throttle(throttle).unwrap();
        for _ in 0..(seconds / FRAME) as usize {
            track.run(FRAME);
            gears.push(track.get().gear());
            assert!((85.0..=690.0).contains(&track.get().engine_speed()));
        }
    }
    gears.dedup();
    assert_eq!(gears, [1, 2, 3, 4, 5, 4, 3, 2, 1, -1]);
    assert!(track.speed() < -1.0 && track.position().y.abs() < 1.0, "{:?}", track.position());
    assert!(track.drive().set_gear(1).is_err());
}

#[test]
fn limited_slip_pulls_away_with_one_wheel_on_ice_by_its_bias_ratio() {
    let strip =
        |y: f64, friction| Collider::cuboid([50.0, 2.0, 0.5]).unwrap().at([0.0, y, -0.5]).with_friction(friction);
    let split = Body::fixed().with_collider(strip(2.0, 0.05)).with_collider(strip(-2.0, 0.5));
    for bias in [1.0, 3.0] {
        let vehicle = car().map_wheels(|it| it.with_tyre(Tyre::default().with_rolling_resistance(0.0)));
        let differential = Differential::limited_slip([2], [3]).with_bias_ratio(bias).with_preload(0.0);
        let vehicle = if bias > 1.0 { vehicle.with_differential(differential) } else { vehicle };
        let mut track = Track::new(awake(), &split, &shell(), &vehicle);
        track.drive().set_throttle(1.0).unwrap();
        track.run(3.0);
        let (contacts, spins) = (track.contacts(), track.get().wheels().map(|it| it.spin()).collect::<Vec<_>>());
        assert!(spins[2] > 5.0 * spins[3]);
        assert_near((contacts[2].forward_force / contacts[2].load).into(), 0.08, 1e-3);
        assert_near((contacts[3].forward_force / contacts[2].forward_force).into(), bias, 0.1 * bias);
    }
}

#[test]
fn a_light_brake_slows_it_by_its_torque_and_the_handbrake_locks_the_rear() {
    let mut track = Track::level(&car().with_gearbox(manual()), 20.0);
    track.drive().set_brake(0.2).unwrap();
    track.run(2.0);
    let force = 0.2 * 2.0 * (2400.0 + 800.0) / RADIUS + 0.012 * MASS * GRAVITY;
    assert_near(track.speed(), 20.0 - 2.0 * force / (MASS + 4.0 * 1.2 / (RADIUS * RADIUS)), 0.05);
    track.drive().set_brake(0.0).unwrap();
    track.drive().set_handbrake(1.0).unwrap();
    track.run(0.3);
    assert_eq!(track.get().wheels().map(|wheel| wheel.spin() == 0.0).collect::<Vec<_>>(), [false, false, true, true]);
}

#[test]
fn the_default_car_does_not_spin_when_it_brakes_in_a_bend() {
    for brake in [0.2, 0.4, 0.6] {
        let mut track = Track::level(&car(), 30.0);
        track.drive().set_steering(0.04).unwrap();
        track.cruise(30.0, 2.0);
        track.drive().set_throttle(0.0).unwrap();
        track.drive().set_brake(brake).unwrap();
        while track.chassis().linear_velocity().length() > 2.0 {
            track.run(FRAME);
            let velocity = track.chassis().pose().rotation.inverse() * track.chassis().linear_velocity();
            assert!(velocity.y.abs() < 0.2 * velocity.x && track.world.time() < 15.0, "{brake} {velocity:?}");
        }
    }
}

#[test]
fn a_wheel_is_drawn_steered_and_rolled() {
    let mut track = Track::level(&car().with_ackermann(0.0), 0.0);
    track.drive().set_steering(-1.0).unwrap();
    track.cruise(1.0, 2.0);
    let pose = |track: &Track| track.get().wheels().next().unwrap().local_pose();
    let before = pose(&track);
    assert!((before.translation - Vec3::new(1.3, 0.8, -0.2)).length() < 0.01);
    assert!((before.rotation * Vec3::Y - Quat::from_axis_angle(Vec3::Z, -0.55) * Vec3::Y).length() < 1e-5);
    track.run(FRAME);
    let turned = (before.rotation.inverse() * pose(&track).rotation).to_rotation_vector() * 60.0;
    assert!(turned.y > 2.0 && (turned - Vec3::Y * track.get().wheels().next().unwrap().spin()).length() < 1e-3);
}

#[test]
fn it_drives_alike_under_every_solver() {
    let journey = |settings: Settings| {
        let mut track = Track::new(settings, &road(), &shell(), &car());
        track.run(2.0);
        assert_near(track.position().z, HEIGHT, 0.01);
        track.drive().set_throttle(0.5).unwrap();
        track.run(3.0);
        let fastest = track.speed();
        track.drive().set_throttle(0.0).unwrap();
        track.drive().set_brake(1.0).unwrap();
        track.run(3.0);
        assert_near(track.speed(), 0.0, 0.01);
        (fastest, track.position().x)
    };
    let (speed, distance) = journey(awake());
    assert!(speed > 3.0);
    for (solver, integrator) in
        [(Solver::Newton, Integrator::Euler), (Solver::Newton, Integrator::Rk4), (Solver::Pgs, Integrator::Euler)]
    {
        let found = journey(awake().with_solver(solver).with_integrator(integrator));
        assert_near(found.0, speed, 0.03 * speed);
        assert_near(found.1, distance, 0.03 * distance);
    }
}
