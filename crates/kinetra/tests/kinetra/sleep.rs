//! What sleeps, and what must wake it.

use kinetra::math::Real;
use kinetra::prelude::*;
use kinetra::{ColliderHandle, WorldError};

use crate::support::*;

#[test]
fn an_island_sleeps_whole_and_wakes_whole() {
    let (mut world, _) = with_floor::<f32>(Settings::default());
    let (near, far) = (tower(&mut world, 0.0, 3), tower(&mut world, 5.0, 3));
    let mut slept = Vec::new();
    for _ in 0..120 {
        world.step(1.0 / 60.0).unwrap();
        slept.extend(world.events().iter().filter(|event| matches!(event, Event::Slept(_))).copied());
    }
    assert_eq!(slept, near.iter().chain(&far).map(|&body| Event::Slept(body)).collect::<Vec<_>>());
    assert_eq!((world.step(1.0 / 60.0).unwrap().islands, world.moved_bodies().len()), (0, 0));

    world.body_mut(near[2]).unwrap().apply_impulse([0.1, 0.0, 0.0]).unwrap();
    world.step(1.0 / 60.0).unwrap();
    assert_eq!(world.events(), near.iter().map(|&body| Event::Woke(body)).collect::<Vec<_>>());
    assert_eq!(world.moved_bodies().len(), 3);
    assert!(far.iter().all(|&body| world.body(body).unwrap().is_asleep()));
}

#[test]
fn a_sleeper_wakes_when_its_pedestal_goes() {
    type Edit = fn(&mut World<f32>, BodyHandle, ColliderHandle) -> Result<(), WorldError>;
    let edits: [Edit; 6] = [
        |world, body, _| world.remove_body(body),
        |world, _, collider| world.remove_collider(collider),
        |world, _, collider| world.collider_mut(collider)?.set_shape(Shape::cuboid([0.1; 3])?),
        |world, body, _| world.body_mut(body)?.set_position([5.0, 0.0, 0.0]),
        |world, _, collider| world.collider_mut(collider).map(|mut it| it.set_filter(Filter::new(2, 2))),
        |world, body, _| world.body_mut(body).map(|mut it| it.set_enabled(false)),
    ];
    for edit in edits {
        let mut world = empty::<f32>(Settings::default());
        let pedestal = world.add_body(&Body::fixed().with_collider(Collider::cuboid([0.5; 3]).unwrap())).unwrap();
        let collider = world.body(pedestal).unwrap().colliders().next().unwrap();
        let sleeper = world.add_body(&cube(0.5, 1.0).at([0.0, 0.0, 0.75])).unwrap();
        run(&mut world, 1.0, FRAME);
        assert!(world.body(sleeper).unwrap().is_asleep());
        edit(&mut world, pedestal, collider).unwrap();
        world.step(1.0 / 60.0).unwrap();
        assert!(world.events().contains(&Event::Woke(sleeper)));
        assert_near(velocity(&world, sleeper).z, -GRAVITY * FRAME, 1e-5);
    }
}

#[test]
fn a_falling_body_and_a_slow_pusher_wake_what_they_reach() {
    let (mut world, _) = with_floor::<f32>(Settings::default());
    let (struck, pushed) = (tower(&mut world, 0.0, 1)[0], tower(&mut world, 5.0, 1)[0]);
    run(&mut world, 1.0, FRAME);
    world.add_body(&ball(0.2, 1.0).at([0.0, 0.0, 2.0])).unwrap();
    let pusher = Body::kinematic().with_collider(Collider::cuboid([0.5; 3]).unwrap()).at([3.95, 0.0, 0.6]);
    world.add_body(&pusher.with_linear_velocity([0.01, 0.0, 0.0])).unwrap();
    run(&mut world, 0.5, FRAME);
    assert!(!world.body(struck).unwrap().is_asleep());
    run(&mut world, 9.5, FRAME);
    assert_near(position(&world, pushed).x, 5.05, 0.002);
}

#[test]
fn a_ball_does_not_fall_asleep_at_the_top_of_a_gentle_slope() {
    let (sine, cosine) = 0.5_f64.to_radians().sine_cosine();
    let (mut world, _) = with_floor::<f32>(Settings::default().with_gravity([-GRAVITY * sine, 0.0, -GRAVITY * cosine]));
    let rolling = ball(0.1, 1.0).at([0.0, 0.0, 0.1]).with_linear_velocity([0.2, 0.0, 0.0]);
    let body = world.add_body(&rolling.with_angular_velocity([0.0, 2.0, 0.0])).unwrap();
    while world.time() < 10.0 && position(&world, body).x >= 0.0 {
        world.step(1.0 / 60.0).unwrap();
    }
    assert_near(world.time(), 6.54, 6.54 * 0.03);
}

#[test]
fn the_last_move_of_a_kinematic_body_wakes_what_it_reaches() {
    let (mut world, _) = with_floor::<f32>(Settings::default());
    let sleeper = tower(&mut world, 0.0, 1)[0];
    let ram = Body::kinematic().with_collider(Collider::cuboid([0.5; 3]).unwrap()).at([-1.05, 0.0, 0.6]);
    let ram = world.add_body(&ram).unwrap();
    run(&mut world, 1.0, FRAME);
    world.body_mut(ram).unwrap().move_to(Pose::from_translation([-0.85, 0.0, 0.6])).unwrap();
    run(&mut world, 1.0, FRAME);
    assert!(position(&world, sleeper).x > 0.149);
}

#[test]
fn a_shower_of_bodies_and_a_ray_find_sleepers() {
    let (mut world, _) = with_floor::<f32>(Settings::default());
    let sleepers: Vec<_> = (0..100).map(|index| tower(&mut world, 2.0 * f64::from(index), 1)[0]).collect();
    run(&mut world, 1.0, FRAME);
    assert!(world.moved_bodies().is_empty());
    let ray = Ray::new([4.0, 0.0, 5.0], [0.0, 0.0, -1.0]);
    assert_eq!(world.cast_ray(&ray, &QueryFilter::default()).unwrap().unwrap().party.body, sleepers[2]);
    let drops = (0..100).map(|index| world.add_body(&cube(0.4, 1.0).at([2.0 * f64::from(index), 0.0, 3.0])).unwrap());
    let drops: Vec<_> = drops.collect();
    run(&mut world, 2.0, FRAME);
    drops.into_iter().for_each(|drop| assert_near(position(&world, drop).z, 1.2, 0.005));
}

#[test]
fn a_sleeper_that_is_removed_is_not_reported_as_waking() {
    let (mut world, _) = with_floor::<f32>(Settings::default());
    let stack = tower(&mut world, 0.0, 2);
    run(&mut world, 1.0, FRAME);
    world.remove_body(stack[1]).unwrap();
    world.step(1.0 / 60.0).unwrap();
    assert!(matches!(world.events(), &[Event::Woke(body), Event::ContactEnded(_)] if body == stack[0]));
}
