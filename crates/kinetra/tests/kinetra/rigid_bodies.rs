//! Single rigid bodies against closed forms.

use kinetra::math::{MassProperties, Real};
use kinetra::prelude::*;
use kinetra::{BodyKind, LockedAxes};

use crate::support::*;

#[test]
fn a_thrown_body_follows_the_parabola() {
    let mut world = empty::<f64>(awake());
    let body = world.add_body(&ball(0.1, 2.0).with_linear_velocity([3.0, 0.0, 4.0])).unwrap();
    run(&mut world, 1.0, FRAME);
    assert_near(velocity(&world, body).z, 4.0 - GRAVITY, 1e-12);
    assert_near(position(&world, body).x, 3.0, 1e-12);
    // Semi-implicit Euler is ahead of the parabola by g t h / 2, for a substep h.
    assert_near(position(&world, body).z, 4.0 - GRAVITY / 2.0 * (1.0 + FRAME / 4.0), 1e-12);
}

#[test]
fn a_tumbling_box_keeps_its_energy_and_angular_momentum() {
    let mut world = empty::<f32>(awake().with_gravity([0.0; 3]));
    let slab = Body::dynamic().with_collider(Collider::cuboid([0.05, 0.2, 0.45]).unwrap().with_mass(1.0));
    let body = world.add_body(&slab.with_angular_velocity([0.5, 0.5, 10.0])).unwrap();
    let measure = |world: &World<f32>| {
        let body = world.body(body).unwrap();
        let rates = body.pose().rotation.inverse() * body.angular_velocity();
        (body.kinetic_energy(), (body.mass_properties().inertia * rates).length(), rates)
    };
    let (energy, momentum, _) = measure(&world);
    let mut wobbled = false;
    for _ in 0..60 * 240 {
        world.step(1.0 / 240.0).unwrap();
        let (now, size, rates) = measure(&world);
        assert!((now / energy - 1.0).abs() < 0.01 && (size / momentum - 1.0).abs() < 0.005 && rates.z > 9.5);
        wobbled |= rates.x < -0.4;
    }
    assert!(wobbled, "the gyroscopic torque turns the rates about z");
}

#[test]
fn a_ball_rebounds_to_the_square_of_its_restitution() {
    for height in [1.0, 1.004, 1.009, 1.013, 1.02] {
        let peaks = |restitution: f64, count: usize| {
            let mut world = empty::<f32>(awake());
            world.add_body(&Body::fixed().with_collider(Collider::plane().with_restitution(restitution))).unwrap();
            let shape = Collider::sphere(0.1).unwrap().with_restitution(restitution);
            let body = world.add_body(&Body::dynamic().with_collider(shape).at([0.0, 0.0, height + 0.1])).unwrap();
            let (mut peaks, mut rising) = (Vec::new(), false);
            for _ in 0..240 * 30 {
                world.step(1.0 / 240.0).unwrap();
                if std::mem::replace(&mut rising, velocity(&world, body).z > 0.0) && !rising && peaks.len() < count {
                    peaks.push((position(&world, body).z - 0.1) / height);
                }
            }
            assert_eq!(peaks.len(), count);
            peaks
        };
        assert_near(peaks(0.8, 1)[0], 0.64, 0.64 * 0.03);
        let perfect = peaks(1.0, 20);
        assert!(perfect.iter().all(|peak| (0.9..=1.02).contains(peak)), "{perfect:?}");
    }
}

#[test]
fn a_sliding_box_stops_in_the_same_distance_in_every_direction() {
    for heading in [0.0_f64, 0.4, 0.785, 2.0] {
        let (mut world, _) = with_floor::<f64>(awake());
        let (sine, cosine) = heading.sine_cosine();
        let slab = Body::dynamic().with_collider(Collider::cuboid([0.5, 0.5, 0.1]).unwrap()).at([0.0, 0.0, 0.1]);
        let body = world.add_body(&slab.with_linear_velocity([5.0 * cosine, 5.0 * sine, 0.0])).unwrap();
        run(&mut world, 2.0, FRAME);
        let (end, distance) = (position(&world, body), 25.0 / (2.0 * 0.5 * GRAVITY));
        assert_near(end.x * cosine + end.y * sine, distance, 0.015 * distance);
        assert_near(end.y * cosine - end.x * sine, 0.0, 0.005);
    }
}

#[test]
fn friction_holds_a_squeezed_capsule_and_lets_go_when_the_grip_is_light() {
    let slip = |squeeze: f32, seconds: usize| {
        let mut world = empty::<f32>(awake());
        let capsule = Collider::capsule(0.004, 0.03).unwrap().with_mass(0.045).with_friction(0.7);
        let held = world.add_body(&Body::dynamic().with_collider(capsule)).unwrap();
        let pad = Collider::cuboid([0.005, 0.02, 0.02]).unwrap().with_mass(0.1).with_friction(0.7);
        let pad =
            Body::dynamic().with_collider(pad).with_locked_axes(LockedAxes::ROTATION | LockedAxes::Y | LockedAxes::Z);
        let pads =
            [-1.0, 1.0].map(|side| (side as f32, world.add_body(&pad.clone().at([side * 0.009, 0.0, 0.0])).unwrap()));
        for _ in 0..500 * seconds {
            for (side, pad) in pads {
                world.body_mut(pad).unwrap().apply_force([-side * squeeze, 0.0, 0.0]).unwrap();
            }
            world.step(0.002).unwrap();
        }
        -position(&world, held).z
    };
    assert_near(slip(12.0, 60), 0.0, 5e-5);
    assert!(slip(0.25, 1) > 0.05);
}

#[test]
fn forces_and_impulses_act_at_their_points() {
    let mut world = empty::<f64>(awake().with_gravity([0.0; 3]));
    let body = world.add_body(&cube(1.0, 6.0)).unwrap();
    world.body_mut(body).unwrap().apply_impulse_at([0.0, 3.0, 0.0], [0.5, 0.0, 0.0]).unwrap();
    let read = world.body(body).unwrap();
    assert_near(read.linear_velocity().y, 0.5, 1e-12);
    assert_near(read.angular_velocity().z, 1.5, 1e-12);
    assert_near(read.velocity_at([0.5, 0.0, 0.0]).y, 1.25, 1e-12);

    world.body_mut(body).unwrap().apply_force_at([0.0, -30.0, 0.0], [0.5, 0.0, 0.0]).unwrap();
    run(&mut world, 0.3, 0.1);
    assert_near(world.body(body).unwrap().kinetic_energy(), 0.0, 1e-20);
}

#[test]
fn damping_and_gravity_scale_set_the_terminal_velocity() {
    let mut world = empty::<f64>(awake());
    let body = world.add_body(&ball(0.1, 1.0).with_damping(2.0, 1.0).with_angular_velocity([0.0, 0.0, 1.0])).unwrap();
    world.body_mut(body).unwrap().set_gravity_scale(0.5).unwrap();
    run(&mut world, 8.0, FRAME);
    assert_near(velocity(&world, body).z, -0.5 * GRAVITY / 2.0, 1e-5);
    assert_near(world.body(body).unwrap().angular_velocity().z, libm::exp(-8.0), 3e-5);
}

#[test]
fn a_planar_world_stays_in_its_plane() {
    let (mut world, _) = with_floor::<f32>(awake().with_locked_axes(LockedAxes::PLANAR_XZ));
    let bodies: Vec<_> = (0..12)
        .map(|index| {
            let (x, y) = (0.3 * f64::from(index % 3), 0.05 * f64::from(index % 4));
            let body = if index % 2 == 0 { cube(0.5, 1.0) } else { ball(0.3, 1.0) };
            (y, world.add_body(&body.at([x, y, 0.5 + 0.7 * f64::from(index)])).unwrap())
        })
        .collect();
    run(&mut world, 4.0, FRAME);
    for (y, body) in bodies {
        let pose = world.body(body).unwrap().pose();
        assert_eq!((pose.translation.y, pose.rotation.x, pose.rotation.z), (y as f32, 0.0, 0.0));
        assert!((0.2..3.0).contains(&pose.translation.z));
    }
}

#[test]
fn a_kinematic_lift_reaches_its_targets_and_carries_a_box() {
    let mut world = empty::<f32>(Settings::default());
    let lift = world.add_body(&Body::kinematic().with_collider(Collider::cuboid([2.0, 2.0, 0.1]).unwrap())).unwrap();
    let cargo = world.add_body(&cube(0.5, 5.0).at([0.0, 0.0, 0.35])).unwrap();
    run(&mut world, 1.0, FRAME);
    assert!(world.body(cargo).unwrap().is_asleep());
    for frame in 1..=120 {
        let time = frame as f32 / 60.0;
        let target = Pose::from_translation([0.5 * time * time, 0.0, 0.25 * time * time]);
        world.body_mut(lift).unwrap().move_to(target).unwrap();
        world.step(1.0 / 60.0).unwrap();
        assert_eq!(world.body(lift).unwrap().pose(), target);
    }
    assert!((position(&world, cargo) - Vec3::new(2.0, 0.0, 1.35)).length() < 0.01);
    world.step(1.0 / 60.0).unwrap();
    assert_eq!(velocity(&world, lift), Vec3::ZERO);
}

#[test]
fn a_body_changes_kind_mass_and_colliders_while_running() {
    let (mut world, floor) = with_floor::<f64>(awake());
    let body = world.add_body(&cube(1.0, 2.0).at([0.0, 0.0, 3.0])).unwrap();
    let weight = |world: &mut World<f64>| {
        run(world, 2.0, FRAME);
        -world.body(floor).unwrap().contact_wrench().force.z / GRAVITY
    };
    world.body_mut(body).unwrap().set_kind(BodyKind::Fixed).unwrap();
    assert_eq!((weight(&mut world), position(&world, body).z), (0.0, 3.0));
    world.body_mut(body).unwrap().set_kind(BodyKind::Dynamic).unwrap();
    assert_near(weight(&mut world), 2.0, 1e-3);

    let hat = world.add_collider(body, &Collider::sphere(0.2).unwrap().with_mass(3.0).at([0.0, 0.0, 0.7])).unwrap();
    assert_near(world.body(body).unwrap().mass_properties().center.z, 0.42, 1e-12);
    assert_near(weight(&mut world), 5.0, 1e-3);
    world.remove_collider(hat).unwrap();
    assert_near(weight(&mut world), 2.0, 1e-3);

    let heavier = MassProperties { mass: 7.0, ..world.body(body).unwrap().mass_properties() };
    world.body_mut(body).unwrap().set_mass_properties(heavier).unwrap();
    assert_near(weight(&mut world), 7.0, 1e-3);
    world.body_mut(body).unwrap().set_enabled(false);
    assert_eq!(weight(&mut world), 0.0);
    world.body_mut(body).unwrap().set_enabled(true);
    assert_near(weight(&mut world), 7.0, 1e-3);
}
