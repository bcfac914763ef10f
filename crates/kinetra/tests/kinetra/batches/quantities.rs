//! What each quantity means.

use kinetra::RayScan;
use kinetra::math::{Real, sin_cos};

use super::*;
use crate::support::*;

#[test]
fn a_written_parameter_acts_as_one_in_the_file_does() {
    let changes = [
        ("gravity", -6.0, Quantity::Gravity),
        ("friction", 0.15, Quantity::Friction),
        ("center", -0.03, Quantity::MassCenter),
        ("mass", 9.0, Quantity::Mass),
        ("moment", 0.055, Quantity::Inertia),
        ("armature", 0.08, Quantity::Armature),
        ("damping", 1.5, Quantity::Damping),
        ("loss", 0.9, Quantity::FrictionLoss),
        ("stiffness", 90.0, Quantity::Stiffness),
        ("kp", 20.0, Quantity::Gain),
    ];
    for solver in [Solver::Newton, Solver::Impulse] {
        let start = |scene: &Scene| spawn::<f64>(scene, Settings::from(&scene.options).with_solver(solver));
        let finish = |(mut world, handle): (World<f64>, SpawnHandle)| {
            world.spawned_mut(handle).unwrap().set_ctrl(&[0.5, 1.0]).unwrap();
            step_alone(&mut world, 40);
            row(&world, handle, Quantity::Qpos)
        };
        let apart = |a: &[f64], b: &[f64]| a.iter().zip(b).fold(0.0, |most, (a, b)| (a - b).abs().larger(most));
        let usual = finish(start(&yard()));
        for (name, value, quantity) in changes {
            let (described, (mut edited, handle)) = (start(&yard_with(&[(name, value)])), start(&yard()));
            if solver == Solver::Newton {
                // The weights of its soft constraints are found here, and must be found again.
                edited.forward().unwrap();
            }
            give(&mut edited, handle, &[quantity, Quantity::Bias].map(|it| (it, row(&described.0, handle, it))));
            let (found, expected) = (finish((edited, handle)), finish(described));
            let (error, effect) = (apart(&found, &expected), apart(&usual, &expected));
            assert!(effect > 1e-4 && error < 1e-3 * effect, "{solver}, {name}: {error} of {effect}");
        }
    }
}

#[test]
fn lasting_forces_act_in_every_step() {
    for solver in [Solver::Newton, Solver::Impulse] {
        let mut scene = Scene::new();
        scene.add_body(ball(0.5, 2.0).named("ball").at([0.0, 5.0, 0.0]));
        let slider = Collider::sphere(0.1).unwrap().with_mass(4.0);
        scene.add_body(Body::link(Joint::slide([1.0, 0.0, 0.0])).named("slider").with_collider(slider));
        let settings = Settings::default().with_solver(solver).with_gravity([0.0; 3]);
        let mut batch = Batch::<f64>::with_settings(&scene, 2, settings).unwrap();
        let (forces, mut wrenches) = ([[6.0, 0.0, 0.0, 0.0, 0.0, 0.0, 8.0]; 2], [[0.0; 12]; 2]);
        (wrenches[1][2], wrenches[1][4], wrenches[1][9]) = (0.2, 1.0, 12.0);
        batch.write(Quantity::JointForces, forces.as_flattened(), Some(&[true, false])).unwrap();
        batch.write(Quantity::AppliedWrenches, wrenches.as_flattened(), None).unwrap();
        batch.step(0.01, 60).unwrap();
        batch.step(0.01, 40).unwrap();
        // The ball's moment is 0.2 kg·m².
        let speeds = [[3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0], [0.0, 0.5, 0.0, 0.0, 0.0, 1.0, 3.0]];
        let check = |batch: &Batch<f64>, quantity| {
            rows(batch, quantity).into_iter().zip(speeds.as_flattened()).for_each(|(a, &b)| assert_near(a, b, 1e-9));
        };
        check(&batch, Quantity::Qvel);
        if solver == Solver::Newton {
            check(&batch, Quantity::Qacc);
        }
        assert_eq!(rows(&batch, Quantity::AppliedWrenches), wrenches.as_flattened());

        batch.write(Quantity::JointForces, &[0.0; 14], None).unwrap();
        batch.write(Quantity::AppliedWrenches, &[0.0; 24], None).unwrap();
        batch.step(0.01, 10).unwrap();
        check(&batch, Quantity::Qvel);
    }
}

#[test]
fn rows_agree_with_the_views_by_name() {
    let scene = yard();
    let mut batch = varied_batch::<f64>(&scene, Settings::from(&scene.options), &[0, 1]);
    batch.step(DT, 30).unwrap();
    let (world, spawned) = (&batch.worlds()[1], batch.worlds()[1].spawned(batch.spawn()).unwrap());
    let part = |quantity, name| {
        rows(&batch, quantity)[batch.width(quantity)..][batch.columns(quantity, name).unwrap()].to_vec()
    };
    let numbers = |a: Vec3<f64>, b: Vec3<f64>| [a.to_array(), b.to_array()].concat();
    for name in ["foot", "crate", "paddle"] {
        let body = world.body(spawned.body(name).unwrap()).unwrap();
        let pose = [&body.position().to_array()[..], &body.pose().rotation.to_array()].concat();
        part(Quantity::LinkPoses, name).iter().zip(pose).for_each(|(&a, b)| assert_near(a, b, 1e-15));
        let velocity = numbers(body.angular_velocity(), body.linear_velocity());
        part(Quantity::LinkVelocities, name).iter().zip(velocity).for_each(|(&a, b)| assert_near(a, b, 1e-15));
        assert_eq!(
            part(Quantity::ContactWrenches, name),
            numbers(body.contact_wrench().torque, body.contact_wrench().force)
        );
    }
    let trunk = world.body(spawned.body("trunk").unwrap()).unwrap();
    assert_eq!(part(Quantity::LinkCenters, "trunk"), trunk.center_of_mass().to_array());
    assert_eq!(part(Quantity::Mass, "trunk"), [trunk.mass_properties().mass]);
    assert_eq!(part(Quantity::KinematicPoses, "paddle"), part(Quantity::LinkPoses, "paddle"));
    assert_eq!(part(Quantity::Qpos, "ankle"), [spawned.joint_position("ankle").unwrap()]);
    assert_eq!(part(Quantity::Qvel, "ankle"), [spawned.joint_velocity("ankle").unwrap()]);
    assert_eq!(part(Quantity::Act, "ankle"), spawned.act());
    assert_eq!(part(Quantity::Sensors, "load"), spawned.sensor("load").unwrap());
    assert_eq!(part(Quantity::ActuatorForces, "ankle"), [spawned.actuator_force("ankle").unwrap()]);
    assert_eq!(batch.columns(Quantity::Act, "hip").unwrap_err().to_string(), r#"there is no actuator named "hip""#);
}

#[test]
fn a_height_scan_sees_the_ground_and_not_the_robot() {
    let mut scene = yard();
    scene.add_body(Body::fixed().with_collider(Collider::cuboid([0.2, 0.2, 0.1]).unwrap().at([5.0, 1.0, 0.0])));
    let mut batch = Batch::<f64>::new(&scene, 2).unwrap();
    let mut qpos = rows(&batch, Quantity::Qpos);
    // The second faces +y, with its nose down by 0.3 rad.
    let turn =
        Quat::from_rotation_vector(Vec3::Z * std::f64::consts::FRAC_PI_2) * Quat::from_rotation_vector(Vec3::Y * 0.3);
    qpos[batch.width(Quantity::Qpos)..][..7].copy_from_slice(&[&[5.0, 0.0, 1.0][..], &turn.to_array()].concat());
    batch.write(Quantity::Qpos, &qpos, None).unwrap();
    let check = |scan: RayScan<f64>, expected: &[f64]| {
        let mut distances = vec![0.0; expected.len()];
        batch.scan(&scan, &mut distances, None).unwrap();
        distances.iter().zip(expected).for_each(|(&a, &b)| assert_near(a, b, 1e-12));
    };
    let grid = RayScan::on_link("trunk", 3.0).unwrap().with_grid([0.0, 0.0, 0.5], [3, 1], 1.0).unwrap();
    check(grid.with_yaw_only(true), &[0.7, 0.7, 0.7, 1.5, 1.5, 1.4]);
    let (sin, cos) = sin_cos(0.3);
    let rays = RayScan::on_site("eye", 3.0).unwrap().with_ray([0.0; 3], [0.0, 0.0, -2.0]).unwrap();
    check(rays.with_ray([0.0; 3], Vec3::Z).unwrap(), &[0.3, 3.0, (1.0 - 0.1 * sin) / cos + 0.1, 3.0]);
    let unknown = batch.scan(&RayScan::on_site("ear", 1.0).unwrap(), &mut [], None);
    assert_eq!(unknown.unwrap_err().to_string(), r#"there is no site named "ear""#);
}

#[test]
fn steady_calls_allocate_nothing() {
    let scene = yard();
    let mut batch = varied_batch::<f64>(&scene, Settings::from(&scene.options), &[0, 1, 2, 3, 4]);
    let mut arrays: Vec<_> = Quantity::ALL.iter().map(|&quantity| (quantity, rows(&batch, quantity))).collect();
    let (given, mut distances) = (arrays.clone(), [0.0; 20]);
    let scan = RayScan::on_link("trunk", 3.0).unwrap().with_grid([0.0; 3], [2, 2], 0.5).unwrap();
    let mut episode = || {
        batch.reset(None).unwrap();
        for (quantity, rows) in given.iter().filter(|(quantity, _)| quantity.is_writable()) {
            assert_eq!(batch.write(*quantity, rows, None).unwrap(), 0);
        }
        batch.forward(None).and_then(|()| batch.step(DT, 20)).unwrap();
        arrays.iter_mut().for_each(|(quantity, rows)| batch.read(*quantity, rows, None).unwrap());
        batch.scan(&scan, &mut distances, None).unwrap();
    };
    assert!(allocation_counter::measure(|| (0..3).for_each(|_| episode())).count_total > 0, "the counter counts");
    assert_eq!(allocation_counter::measure(episode).count_total, 0);
}
