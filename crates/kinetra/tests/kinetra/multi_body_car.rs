//! `models/car.xml`, whose suspension, steering and wheels are links.

use kinetra::SpawnHandle;
use kinetra::math::Real;
use kinetra::prelude::*;

use crate::support::*;

fn command(world: &mut World<f32>, car: SpawnHandle, steering: f32, speed: f32) {
    let spin = speed / 0.33;
    world.spawned_mut(car).unwrap().set_ctrl(&[steering, spin, spin, spin, spin]).unwrap();
}

#[test]
fn it_stands_drives_steers_and_brakes() {
    let scene = sample("car.xml");
    assert_eq!(scene.warnings, []);
    for dt in [0.004, FRAME] {
        let (mut world, car) = spawn::<f32>(&scene, Settings::default());
        let chassis = world.spawned(car).unwrap().body("chassis").unwrap();
        let joint =
            |world: &World<f32>, name: &str| f64::from(world.spawned(car).unwrap().joint_position(name).unwrap());
        run(&mut world, 2.0, dt);
        assert!((position(&world, chassis) - Vec3::Z * 0.55).length() < 0.003, "{:?}", position(&world, chassis));

        // Each hub gives 500 N·m less 8 of friction, and has an inertia of 0.4 m r² and its armature.
        let acceleration = 4.0 * 492.0 / 0.33 / (1200.0 + 4.0 * (0.4 * 20.0 + 0.3 / (0.33 * 0.33)));
        command(&mut world, car, 0.0, 30.0);
        run(&mut world, 3.0, dt);
        assert_near(velocity(&world, chassis).x, 3.0 * acceleration, 0.3);
        run(&mut world, 6.0, dt);
        assert!((velocity(&world, chassis) - Vec3::X * 30.0).length() < 0.3, "{:?}", velocity(&world, chassis));
        assert_near(position(&world, chassis).z, 0.55, 0.005);

        command(&mut world, car, 0.0, 5.0);
        run(&mut world, 7.0, dt);
        command(&mut world, car, 0.3, 5.0);
        run(&mut world, 4.0, dt);
        let cotangent = |angle: f64| angle.sine_cosine().1 / angle.sine_cosine().0;
        let radius = 2.6 * cotangent(joint(&world, "front_left_steering")) + 0.8;
        assert_near(joint(&world, "front_left_steering"), 0.3, 0.01);
        assert_near(2.6 * cotangent(joint(&world, "front_right_steering")) - 0.8, radius, 0.1);
        let body = world.body(chassis).unwrap();
        let forward = body.linear_velocity().dot(body.pose().rotation * Vec3::X);
        assert_near((forward / body.angular_velocity().z).into(), radius, 0.03 * radius);
        assert!(joint(&world, "rear_right_suspension") > 0.01 && joint(&world, "rear_left_suspension") < -0.01);

        command(&mut world, car, 0.0, 0.0);
        let start = position(&world, chassis);
        run(&mut world, 5.0, dt);
        assert!(velocity(&world, chassis).length() < 1e-3, "{:?}", velocity(&world, chassis));
        assert_near((position(&world, chassis) - start).length(), 25.0 / (2.0 * acceleration), 0.4);
    }
}

#[test]
fn it_drives_and_steers_under_rk4_as_in_mujoco() {
    let scene = sample("car.xml");
    let (mut world, car) = spawn::<f64>(&scene, Settings::from(&scene.options).with_integrator(Integrator::Rk4));
    let chassis = world.spawned(car).unwrap().body("chassis").unwrap();
    // Where MuJoCo 4.2.0 has the chassis after 4 s straight ahead, and after 4 s more in a bend.
    for (steering, expected) in [(0.0, [21.60221, 0.0, 0.549283]), (0.2, [33.75412, 18.74376, 0.550148])] {
        world.spawned_mut(car).unwrap().set_ctrl(&[steering, 20.0, 20.0, 20.0, 20.0]).unwrap();
        run(&mut world, 4.0, scene.options.timestep);
        assert_near((position(&world, chassis) - expected.into()).length(), 0.0, 1e-3);
    }
}
