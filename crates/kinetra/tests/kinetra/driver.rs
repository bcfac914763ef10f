//! Fixed steps from frames of any length.

use kinetra::math::Real;
use kinetra::prelude::*;

use crate::support::*;

fn frame(driver: &mut Driver, world: &mut World<f64>, time: f64) -> u32 {
    let steps = driver.advance(time).unwrap();
    for _ in 0..steps {
        driver.step(world).unwrap();
    }
    steps
}

fn weightless() -> World<f64> {
    empty(Settings::default().with_gravity([0.0; 3]))
}

#[test]
fn uneven_frames_give_the_bits_of_even_steps_and_show_every_event() {
    let (mut driven, _) = with_floor::<f64>(Settings::default());
    driven.add_body(&cube(1.0, 1.0).at([0.0, 0.0, 2.0]).with_angular_velocity([1.0, 2.0, 0.0])).unwrap();
    let (mut plain, mut driver) = (driven.clone(), Driver::new(FRAME).unwrap());
    let (mut time, mut events) = (0.0, 0);
    for length in [0.003, 0.04, 0.0, 0.0171, 0.1].into_iter().cycle().take(100) {
        for _ in 0..driver.advance(length).unwrap() {
            driver.step(&mut driven).unwrap();
            plain.step(FRAME).unwrap();
            assert_eq!(driven.events(), plain.events());
            events += driven.events().len();
        }
        time += length;
        assert_near(driven.time() + driver.blend() * FRAME, time, 1e-9);
    }
    assert!(events > 2);
    assert_eq!(driven.state_hash(), plain.state_hash());
}

#[test]
fn frames_at_the_rate_of_the_steps_take_one_each_and_a_long_one_is_capped() {
    let (mut world, mut driver) = (weightless(), Driver::new(0.1).unwrap().with_max_steps(5).unwrap());
    assert!((0..1000).all(|_| frame(&mut driver, &mut world, 0.3 / 3.0) == 1));
    assert_eq!(frame(&mut driver, &mut world, 2.03), 5);
    assert_near(driver.dropped_time(), 1.5, 1e-12);
    assert_near(driver.blend(), 0.3, 1e-9);
    assert_eq!(frame(&mut driver, &mut world, 0.01), 0);
}

#[test]
fn steady_motion_is_drawn_exactly_one_step_late() {
    let (mut world, mut driver) = (weightless(), Driver::new(FRAME).unwrap());
    let lopsided = Body::dynamic().with_collider(Collider::sphere(0.2).unwrap().at([1.0, 0.0, 0.0]));
    let spinning = lopsided.with_linear_velocity([3.0, -5.0, 0.0]).with_angular_velocity([0.0, 0.0, 5.0]);
    let body = world.add_body(&spinning).unwrap();
    frame(&mut driver, &mut world, FRAME);
    for count in 1..200 {
        frame(&mut driver, &mut world, 0.007);
        let (time, pose) = (0.007 * f64::from(count), driver.pose(&world, body).unwrap());
        let (sine, cosine) = (5.0 * time).sine_cosine();
        assert!((pose.translation - Vec3::new(1.0 + 3.0 * time - cosine, -sine, 0.0)).length() < 1e-9);
        assert!((pose.rotation * Vec3::X - Vec3::new(cosine, sine, 0.0)).length() < 1e-9);
    }
}

#[test]
fn teleports_shifts_of_the_origin_and_reused_slots_do_not_smear() {
    let (mut world, mut driver) = (weightless(), Driver::new(0.1).unwrap());
    let body = world.add_body(&ball(0.1, 1.0).with_linear_velocity([1.0, 0.0, 0.0])).unwrap();
    frame(&mut driver, &mut world, 0.15);
    let drawn = |driver: &Driver, world: &World<f64>, body| driver.pose(world, body).unwrap().translation.x;
    assert_near(drawn(&driver, &world, body), 0.05, 1e-12);
    world.shift_origin([100.0, 0.0, 0.0]).unwrap();
    assert_near(drawn(&driver, &world, body), -99.95, 1e-12);
    world.body_mut(body).unwrap().set_position([7.0, 0.0, 0.0]).unwrap();
    assert_eq!(drawn(&driver, &world, body), 7.0);
    frame(&mut driver, &mut world, 0.1);
    assert_near(drawn(&driver, &world, body), 7.05, 1e-12);

    world.remove_body(body).unwrap();
    assert!(driver.pose(&world, body).is_err());
    assert_eq!(driver.poses(&world).count(), 0);
    let heir = world.add_body(&ball(0.1, 1.0).at([50.0, 0.0, 0.0])).unwrap();
    assert_eq!(drawn(&driver, &world, heir), 50.0);
}

#[test]
fn only_what_moved_is_listed_and_it_is_last_drawn_where_it_stopped() {
    let (mut world, _) = with_floor::<f64>(Settings::default());
    tower(&mut world, 5.0, 3);
    run(&mut world, 2.0, FRAME);
    let mut driver = Driver::new(FRAME).unwrap();
    let hero = world.add_character(&Character::default()).unwrap();
    let body = world.character(hero).unwrap().body();
    world.character_mut(hero).unwrap().walk([0.0, 6.0, 0.0]).unwrap();
    frame(&mut driver, &mut world, 1.5 * FRAME);
    let listed: Vec<_> = driver.poses(&world).collect();
    assert_eq!((listed.len(), listed[0].0), (1, body));
    assert_near(listed[0].1.translation.y, 0.05, 1e-9);

    world.character_mut(hero).unwrap().walk([0.0; 3]).unwrap();
    frame(&mut driver, &mut world, 4.0 * FRAME);
    assert_eq!(driver.poses(&world).collect::<Vec<_>>(), [(body, world.body(body).unwrap().pose())]);
    frame(&mut driver, &mut world, FRAME);
    assert_eq!(driver.poses(&world).count(), 0);
}

#[test]
fn bad_times_are_refused() {
    let mut driver = Driver::new(FRAME).unwrap();
    for time in [-1.0, f64::NAN, f64::INFINITY, f64::MAX] {
        assert!(Driver::new(time).is_err() && driver.advance(time).is_err());
    }
    assert!(Driver::new(0.0).is_err() && driver.clone().with_max_steps(0).is_err());
    assert_eq!(driver.advance(FRAME).unwrap(), 1);
}
