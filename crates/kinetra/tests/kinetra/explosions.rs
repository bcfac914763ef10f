//! Blasts.

use kinetra::Explosion;
use kinetra::prelude::*;

use crate::shapes::*;
use crate::support::*;

#[test]
fn a_blast_falls_off_with_the_distance_to_each_nearest_point() {
    let mut world = empty::<f64>(weightless().with_sleep(true));
    let twins = ball(0.5, 1.0).with_collider(Collider::sphere(0.5).unwrap().with_mass(1.0).at([0.0, 1.0, 0.0]));
    let places = [[1.0, 0.0, 0.0], [0.0, 3.5, 0.0], [0.0, 0.0, -5.6], [-2.0, 0.0, 0.0]];
    let bodies = [ball(0.5, 2.0), twins, ball(0.5, 2.0), ball(0.5, 2.0)];
    let [near, far, beyond, spared] =
        [0, 1, 2, 3].map(|it| world.add_body(&bodies[it].clone().at(places[it])).unwrap());
    world.add_body(&Body::fixed().with_collider(Collider::sphere(0.1).unwrap()).at([0.0, 1.0, 0.0])).unwrap();
    run(&mut world, 1.0, FRAME);
    let blast = Explosion::new([0.0; 3], 5.0, 10.0).with_full_radius(1.0);
    assert_eq!(world.explode(&blast, &QueryFilter::default().without_body(spared)).unwrap(), 2);
    assert!((velocity(&world, near) - Vec3::new(5.0, 0.0, 0.0)).length() < 1e-12);
    assert!((velocity(&world, far) - Vec3::new(0.0, 2.5, 0.0)).length() < 1e-12);
    let asleep = [near, far, beyond, spared].map(|body| world.body(body).unwrap().is_asleep());
    assert_eq!(asleep, [false, false, true, true]);
}

#[test]
fn a_blast_spins_a_box_that_it_strikes_off_centre_and_swings_a_link() {
    let mut scene = Scene::new();
    let door = Collider::cuboid([0.05, 0.5, 0.5]).unwrap().with_mass(6.0).at([0.0, 0.5, 0.0]);
    scene.add_body(Body::link(Joint::hinge([0.0, 0.0, 1.0])).with_collider(door).at([-1.05, -0.8, 0.0]));
    let (mut world, door) = spawn::<f64>(&scene, weightless());
    let cube = world.add_body(&cube(1.0, 6.0).at([1.5, 0.25, 0.0])).unwrap();
    world.explode(&Explosion::new([0.0; 3], 2.0, 8.0), &QueryFilter::default()).unwrap();
    assert_near(world.body(cube).unwrap().angular_velocity().z, 4.0 * 0.25, 1e-12);
    assert_near(world.spawned(door).unwrap().qvel()[0], 4.0 * 0.8 / (6.0 * (1.0 / 3.0 + 0.01 / 12.0)), 1e-9);
}

#[test]
fn a_blast_inside_a_body_pushes_it_and_a_bad_one_changes_nothing() {
    let mut world = empty::<f32>(weightless());
    let body = world.add_body(&cube(1.0, 2.0)).unwrap();
    world.add_body(&ball(0.01, 1e-6).at([2.0, 0.0, 0.0])).unwrap();
    let (all, before) = (QueryFilter::default(), world.state_hash());
    for (x, radius, impulse) in [(f32::NAN, 1.0, 1.0), (1.0, 0.0, 1.0), (1.0, 1.0, f32::INFINITY), (1.0, 5.0, 1e36)] {
        assert!(world.explode(&Explosion::new([x, 0.0, 0.0], radius, impulse), &all).is_err());
    }
    assert_eq!(world.state_hash(), before);
    world.explode(&Explosion::new([0.0, 0.0, -0.2], 1.0, 4.0), &all).unwrap();
    assert!((velocity(&world, body) - Vec3::new(0.0, 0.0, 2.0)).length() < 1e-6);
}
