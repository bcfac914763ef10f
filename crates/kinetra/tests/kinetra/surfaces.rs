//! Materials and filters, against closed forms.

use kinetra::prelude::*;
use kinetra::{CombineRule, ContactPair, Exclusion};

use crate::shapes::*;
use crate::support::*;

fn rubbing(friction: f64) -> Material {
    Material::default().with_friction(friction)
}

fn on_ground(ground: Collider, body: &Body) -> (World<f64>, BodyHandle) {
    let mut world = empty(Settings::default());
    world.add_body(&Body::fixed().with_collider(ground)).unwrap();
    let body = world.add_body(body).unwrap();
    (world, body)
}

/// A flat box that slides along x at 6 m/s.
fn sled(material: Material, x: f64, y: f64) -> Body {
    let collider = Collider::cuboid([0.2, 0.2, 0.05]).unwrap().with_material(material).named("sled");
    Body::dynamic().with_collider(collider).at([x, y, 0.05]).with_linear_velocity([6.0, 0.0, 0.0])
}

/// The coefficient of friction that a body's deceleration shows.
fn measured_friction(world: &mut World<f64>, body: BodyHandle) -> f64 {
    run(world, 0.1, FRAME);
    let before = velocity(world, body).x;
    run(world, 0.3, FRAME);
    (before - velocity(world, body).x) / (0.3 * GRAVITY)
}

#[test]
fn coefficients_combine_by_the_later_rule_unless_one_has_priority() {
    use CombineRule::*;
    for (rules, priority, expected) in [
        ([Average, Average], 0, 0.5),
        ([GeometricMean, Average], 0, 0.4),
        ([GeometricMean, Min], 0, 0.2),
        ([Multiply, Min], 0, 0.16),
        ([Multiply, Max], 0, 0.8),
        ([Max, Max], 1, 0.2),
    ] {
        let both =
            |value, rule| rubbing(value).with_friction_rule(rule).with_restitution(value).with_restitution_rule(rule);
        let (ground, material) = (both(0.2, rules[0]).with_priority(priority), both(0.8, rules[1]));
        let (mut world, sled) = on_ground(Collider::plane().with_material(ground), &sled(material, 0.0, 0.0));
        assert_near(measured_friction(&mut world, sled), expected, 0.002);

        let ball = Body::dynamic().with_collider(Collider::sphere(0.1).unwrap().with_material(material));
        let ball = ball.at([0.0, 5.0, 0.21]).with_linear_velocity([0.0, 0.0, -2.0]).with_gravity_compensation(1.0);
        let ball = world.add_body(&ball).unwrap();
        run(&mut world, 0.2, FRAME);
        assert_near(velocity(&world, ball).z / 2.0, expected, 0.002);
    }
}

#[test]
fn each_triangle_rubs_as_its_own_material() {
    let materials = [0.1, 0.7].map(|friction| rubbing(friction).with_priority(1));
    let halves: Vec<u16> = (0..128).map(|triangle| triangle / 64).collect();
    for shape in [flat_mesh(8, 1.0), flat_field(8, 1.0)] {
        for (y, expected) in [(-1.9, 0.1), (2.1, 0.7)] {
            let ground = shape.clone().with_materials(&materials, &halves).unwrap();
            let (mut world, sled) = on_ground(ground.into(), &sled(rubbing(0.5), -3.0, y));
            assert_near(measured_friction(&mut world, sled), expected, 0.005);
        }
    }
}

#[test]
fn a_ball_falls_through_a_hole_in_a_height_field() {
    let holes: Vec<_> = (0..18).map(|triangle| triangle / 2 == 4).collect();
    for (x, falls) in [(0.0, true), (1.0, false)] {
        let ground = flat_field(3, 1.0).with_holes(&holes).unwrap();
        let (mut world, ball) = on_ground(ground.into(), &ball(0.2, 1.0).at([x, 0.0, 3.0]));
        run(&mut world, 2.0, FRAME);
        assert_near(position(&world, ball).z, if falls { 3.0 - 2.0 * GRAVITY } else { 0.2 }, 0.05);
    }
}

#[test]
fn rolling_friction_slows_a_ball_steadily_and_then_holds_it() {
    let (radius, lever, speed) = (0.2, 0.01, 1.0);
    let ball = Collider::sphere(radius).unwrap().with_material(rubbing(1.0).with_rolling_friction(lever));
    let ball = Body::dynamic().with_collider(ball).at([0.0, 0.0, radius]).with_linear_velocity([speed, 0.0, 0.0]);
    let (mut world, ball) = on_ground(Collider::plane(), &ball.with_angular_velocity([0.0, speed / radius, 0.0]));
    // About the point of contact, the torque `lever m g` acts on the inertia `7/5 m r²`.
    let slowing = 5.0 / 7.0 * lever * GRAVITY / radius;
    assert_near(measured_friction(&mut world, ball) * GRAVITY, slowing, 0.01 * slowing);
    run(&mut world, 4.0, FRAME);
    assert!(world.body(ball).unwrap().is_asleep());
    assert_near(position(&world, ball).x, speed * speed / (2.0 * slowing), 0.02);
}

#[test]
fn torsional_friction_slows_a_spinning_ball() {
    let radius = 0.2;
    for lever in [0.0, 0.005] {
        let ball = Collider::sphere(radius).unwrap().with_material(rubbing(1.0).with_torsional_friction(lever));
        let ball = Body::dynamic().with_collider(ball).at([0.0, 0.0, radius]).with_angular_velocity([0.0, 0.0, 10.0]);
        let (mut world, ball) = on_ground(Collider::plane(), &ball);
        run(&mut world, 2.0, FRAME);
        let expected = 10.0 - 2.0 * lever * GRAVITY / (0.4 * radius * radius);
        assert_near(world.body(ball).unwrap().angular_velocity().z, expected, 0.03);
    }
}

#[test]
fn a_belt_brings_a_box_up_to_its_speed_and_keeps_it_awake() {
    // The velocity is in the collider's frame.
    let belt = Collider::plane().with_material(rubbing(0.5).with_surface_velocity([2.0, 0.0, 0.0]));
    let belt = belt.with_rotation(Quat::between(Vec3::X, Vec3::Y));
    let (mut world, parcel) = on_ground(belt, &cube(0.4, 1.0).at([0.0, 0.0, 0.2]));
    run(&mut world, 0.3, FRAME);
    assert_near(velocity(&world, parcel).y, 0.3 * 0.5 * GRAVITY, 0.02);
    run(&mut world, 3.0, FRAME);
    assert!((velocity(&world, parcel) - Vec3::new(0.0, 2.0, 0.0)).length() < 1e-4);
}

fn falls(world: &mut World<f64>, body: BodyHandle) -> bool {
    run(world, 1.0, FRAME);
    position(world, body).z < -1.0
}

#[test]
fn two_colliders_touch_only_if_their_filters_agree() {
    for (ground, filter, touch) in [
        (Filter::new(1, 2), Filter::new(2, 1), true),
        (Filter::new(1, 2), Filter::new(2, 4), false),
        (Filter::new(1, 4), Filter::new(2, 1), false),
        (Filter::mjcf(1, 0), Filter::mjcf(0, 1), true),
        (Filter::mjcf(1, 2), Filter::mjcf(1, 2), false),
    ] {
        let ball = Body::dynamic().with_collider(Collider::sphere(0.1).unwrap().with_filter(filter));
        let (mut world, ball) = on_ground(Collider::plane().with_filter(ground), &ball.at([0.0, 0.0, 0.1]));
        assert_eq!(falls(&mut world, ball), !touch, "{ground:?} and {filter:?}");
    }
}

#[test]
fn a_new_filter_or_exclusion_drops_a_sleeping_body() {
    let (mut world, floor) = with_floor::<f64>(Settings::default());
    let [filtered, excluded, forgiven] =
        [0.0, 1.0, 2.0].map(|x| world.add_body(&ball(0.1, 1.0).at([x, 0.0, 0.1])).unwrap());
    assert!(!falls(&mut world, filtered) && world.body(filtered).unwrap().is_asleep());
    world.collider_mut(first_collider(&world, filtered)).unwrap().set_filter(Filter::new(1, 0));
    world.set_excluded(floor, excluded, true).unwrap();
    world.set_excluded(floor, forgiven, true).unwrap();
    world.set_excluded(forgiven, floor, false).unwrap();
    assert_eq!([filtered, excluded, forgiven].map(|body| falls(&mut world, body)), [true, true, false]);
}

#[test]
fn a_scenes_exclusion_parts_two_bodies_and_its_pair_overrides_filters_and_materials() {
    let mut scene = Scene::new();
    scene.add_body(Body::fixed().named("floor").with_collider(Collider::plane().named("floor")));
    scene.add_body(ball(0.1, 1.0).named("ghost").at([0.0, 3.0, 0.1]));
    let mut shy = sled(rubbing(0.9), 0.0, 0.0).named("sled");
    shy.colliders[0].filter = Filter::new(0, 0);
    scene.add_body(shy);
    scene.exclusions.push(Exclusion::new("floor", "ghost"));
    scene.pairs.push(ContactPair::new("floor", "sled", rubbing(0.15)));
    let (mut world, spawned) = spawn::<f64>(&scene, awake());
    let [ghost, sled] = ["ghost", "sled"].map(|name| world.spawned(spawned).unwrap().body(name).unwrap());
    assert_near(measured_friction(&mut world, sled), 0.15, 0.002);
    assert!(falls(&mut world, ghost));
}
