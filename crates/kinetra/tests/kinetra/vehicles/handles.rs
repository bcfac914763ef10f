//! Vehicles as part of a world's state.

use kinetra::Number;
use kinetra::math::Fixed;
use kinetra::vehicle::{Differential, Engine, Gearbox, Wheel};

use super::*;

/// Where four seconds of a turn end, in a world that is turned by `turn` but whose chassis keeps the world's axes.
fn lap<S: Number>(turn: Quat<f64>) -> Vec3<f64> {
    let mut world = empty::<S>(Settings::default().with_gravity(turn * Vec3::Z * -GRAVITY));
    world.add_body(&road().with_rotation(turn)).unwrap();
    let mut chassis = shell().at(turn * Vec3::Z * HEIGHT);
    chassis.colliders[0].pose.rotation = turn;
    let chassis = world.add_body(&chassis).unwrap();
    let vehicle =
        car().with_differential(Differential::limited_slip([2], [3])).with_axes(turn * Vec3::X, turn * Vec3::Z);
    let vehicle = world.add_vehicle(chassis, &vehicle).unwrap();
    world.vehicle_mut(vehicle).unwrap().set_throttle(S::HALF).unwrap();
    world.vehicle_mut(vehicle).unwrap().set_steering(S::from_f64(0.3)).unwrap();
    run(&mut world, 2.0, FRAME);
    let (mut twin, mut shifted, origin) = (world.clone(), world.clone(), Vec3::new(30.0, -20.0, 5.0));
    shifted.shift_origin(origin.cast()).unwrap();
    [&mut world, &mut twin, &mut shifted].into_iter().for_each(|world| run(world, 2.0, FRAME));
    assert_eq!(world.state_hash(), twin.state_hash());
    assert!((position(&shifted, chassis) + origin - position(&world, chassis)).length() < 0.005);
    turn.inverse() * position(&world, chassis)
}

#[test]
fn clones_shifted_origins_other_axes_and_all_number_types_agree() {
    let exact = lap::<f64>(Quat::IDENTITY);
    assert!(exact.x > 5.0 && exact.y > 2.0, "{exact:?}");
    let y_up = Quat::new(0.5, -0.5, -0.5, -0.5);
    for end in [lap::<f32>(Quat::IDENTITY), lap::<Fixed>(Quat::IDENTITY), lap::<f32>(y_up)] {
        assert!((end - exact).length() < 0.01, "{end:?} {exact:?}");
    }
}

#[test]
fn a_moving_vehicle_allocates_nothing() {
    let mut track = Track::level(&car().with_cast(WheelCast::Cylinder), 10.0);
    track.drive().set_steering(0.1).unwrap();
    track.cruise(10.0, 4.0);
    assert_eq!(allocation_counter::measure(|| track.cruise(10.0, 2.0)).count_total, 0);
}

#[test]
fn it_leaves_its_chassis_behind_and_goes_with_it() {
    let mut track = Track::level(&car(), 0.0);
    let chassis = track.get().chassis();
    track.run(2.0);
    track.world.remove_vehicle(track.vehicle).unwrap();
    track.run(2.0);
    assert_near(position(&track.world, chassis).z, 0.25, 0.005);
    assert!(track.world.vehicle(track.vehicle).is_err());

    track.vehicle = track.world.add_vehicle(chassis, &car()).unwrap();
    track.run(3.0);
    assert_near(track.position().z, HEIGHT, 1e-3);
    track.world.remove_body(chassis).unwrap();
    let heir = track.world.add_body(&shell()).unwrap();
    assert!(track.world.vehicle_mut(track.vehicle).is_err() && track.world.vehicles().count() == 0);
    track.run(2.0);
    assert_near(position(&track.world, heir).z, 0.25, 0.005);
}

#[test]
fn bad_input_is_refused() {
    let mut track = Track::level(&car(), 0.0);
    let chassis = track.get().chassis();
    for (bad, words) in [
        (Vehicle::new([]), "number of wheels"),
        (Vehicle::new([Wheel::at([f64::NAN; 3])]), "position"),
        (car().map_wheels(|wheel| wheel.with_radius(0.0)), "wheel \"0\": the radius"),
        (car().map_wheels(|wheel| wheel.with_inertia(0.0)), "inertia"),
        (car().map_wheels(|wheel| wheel.with_drive(-1.0)), "drive"),
        (car().map_wheels(|wheel| wheel.with_max_steering(2.0)), "steering"),
        (car().map_wheels(|wheel| wheel.with_tyre(wheel.tyre.with_peak_slip_angle(0.0))), "slip angle"),
        (car().map_wheels(|wheel| wheel.with_suspension(wheel.suspension.with_frequency(1e30))), "stiffness"),
        (car().with_anti_roll_bar([0, 4], 1.0), "anti-roll"),
        (car().with_differential(Differential::limited_slip([2], [2])), "sides"),
        (car().with_differential(Differential::limited_slip([2], [9])), "sides"),
        (car().with_engine(Engine::default().with_torque_curve(vec![])), "curve"),
        (car().with_engine(Engine::default().with_idle_speed(900.0)), "idle"),
        (car().with_gearbox(Gearbox::default().with_ratios(vec![1.0, 2.0])), "ratios"),
        (car().with_axes([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]), "axes"),
    ] {
        let message = track.world.add_vehicle(chassis, &bad).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(track.world.add_vehicle(track.road, &car()).is_err());
    assert_eq!(track.world.vehicles().count(), 1);
    let mut controls = track.drive();
    assert!(
        controls.set_throttle(f32::NAN).is_err()
            && controls.set_brake(-0.1).is_err()
            && controls.set_steering(1.1).is_err()
    );
}
