//! Deformables push back on bodies and links.

use kinetra::prelude::*;
use kinetra::{CompliantDistance, Deformable, Number};

use super::*;
use crate::support::*;

pub fn check_hammock<S: Number>(settings: Settings, dt: f64) {
    let (mut world, cloth) = alone::<S>(&hammock(11).with_damping(10.0), settings);
    let load = world.add_body(&cube(0.3, 2.0).at([0.0, 0.0, 1.2]).with_damping(2.0, 2.0)).unwrap();
    run(&mut world, 2.5, dt);
    assert_near(position(&world, load).z, 1.1, 0.06);
    assert_near(velocity(&world, load).length(), 0.0, 0.02);
    assert_near(pin_force(&world, cloth).z, -3.0 * GRAVITY, 0.06 * GRAVITY);
}

#[test]
fn a_hammock_carries_a_box_and_its_pins_bear_both_weights_under_every_solver() {
    solvers(awake()).into_iter().for_each(|(settings, dt)| check_hammock::<f64>(settings, dt));
}

#[test]
fn a_soft_body_that_hits_a_rigid_one_conserves_momentum_under_every_solver() {
    for (settings, dt) in solvers(weightless()) {
        let (mut world, soft) =
            alone::<f64>(&block(0.3, 4).with_mass(3.0).with_linear_velocity([2.0, 0.0, 0.0]), settings);
        let rigid = world.add_body(&cube(0.4, 2.0).at([0.5, 0.08, 0.03])).unwrap();
        for _ in 0..(0.5 / dt) as usize {
            run(&mut world, dt, dt);
            let momentum = world.deformable(soft).unwrap().linear_velocity() * 3.0 + velocity(&world, rigid) * 2.0;
            assert!((momentum - Vec3::X * 6.0).length() < 1e-9, "{momentum:?}");
        }
        // From a wholly inelastic collision to a wholly elastic one.
        assert_near(velocity(&world, rigid).x, 1.8, 0.6);
    }
}

#[test]
fn a_rope_pulls_a_sprung_arm_down_by_its_weight_under_every_solver() {
    for (settings, dt) in solvers(awake()) {
        let mut scene = Scene::new();
        let joint = Joint::hinge(Vec3::Y).with_spring(200.0, 0.0).with_damping(15.0);
        let rod = Collider::capsule_between([0.0; 3], [0.9, 0.0, 0.0], 0.02).unwrap().with_mass(1.0);
        scene.add_body(Body::link(joint).named("arm").with_collider(rod).with_gravity_compensation(1.0));
        let rope = Deformable::rope_between([1.0, 0.0, 0.0], [1.0, 0.0, -1.0], 8, 0.01).unwrap().with_mass(0.5);
        scene.add_deformable(rope.with_pins_on("arm", [0]).with_linear_damping(6.0)).unwrap();
        let (mut world, spawn) = spawn::<f64>(&scene, settings);
        run(&mut world, 2.0, dt);
        let arm = world.spawned(spawn).unwrap().link("arm").unwrap().pose().rotation.to_rotation_vector();
        assert_near(arm.y, 0.5 * GRAVITY / 200.0, 0.01 * 0.5 * GRAVITY / 200.0);
    }
}

/// Two fingers on slides press on a soft block of 0.5 kg. Returns how far it has slipped, and its strain.
fn grip(force: f64, settings: Settings, dt: f64) -> (f64, f64) {
    let mut scene = Scene::new();
    for (name, side) in [("left", -1.0), ("right", 1.0)] {
        let pad = Collider::cuboid([0.01, 0.1, 0.1]).unwrap().with_mass(0.2).with_friction(0.5);
        let joint = Joint::slide(Vec3::X * -side).named(name).with_damping(20.0);
        scene.add_body(Body::link(joint).at([side * 0.061, 0.0, 0.0]).with_collider(pad));
        scene.add_actuator(Actuator::torque(name).with_initial_control(force));
    }
    scene
        .add_deformable(block(0.1, 3).with_mass(0.5).with_youngs_modulus(2e4).with_friction(0.5).with_damping(10.0))
        .unwrap();
    let (mut world, spawn) = spawn::<f64>(&scene, settings);
    let block = world.spawned(spawn).unwrap().deformables()[0];
    run(&mut world, 1.0, dt);
    let points = vertices(&world, block);
    (-center(&world, block).z, 1.0 - (points[14] - points[12]).length() / 0.1)
}

#[test]
fn a_gripper_holds_a_soft_block_only_if_friction_can_bear_it() {
    for (settings, dt) in solvers(awake()) {
        // It needs 4.9 N from each finger. A free block's strain at 10 N would be 5%; friction stiffens it a little.
        let (slip, strain) = grip(10.0, settings, dt);
        assert_near(slip, 0.0, 0.01);
        assert_near(strain, 0.045, 0.01);
        assert!(grip(3.0, settings, dt).0 > 0.2);
    }
}

#[test]
fn a_soft_block_rests_on_a_crate_of_a_fifth_of_its_mass() {
    let (mut world, _) = with_floor::<f64>(awake());
    let light = world.add_body(&cube(0.4, 5.0).at([0.0, 0.0, 0.2])).unwrap();
    let heavy = world.add_deformable(&block(0.3, 4).at([0.0, 0.0, 0.6]).with_damping(10.0)).unwrap();
    let mut deepest = 0.2f64;
    for _ in 0..150 {
        run(&mut world, FRAME, FRAME);
        deepest = deepest.min(position(&world, light).z);
    }
    assert_near(deepest, 0.2, 0.01);
    assert_near((center(&world, heavy) - Vec3::Z * 0.55).length(), 0.0, 0.01);
    assert_near(top_speed(&world, heavy), 0.0, 0.02);
}

#[test]
fn a_compliant_distance_yields_by_its_compliance_at_any_number_of_substeps() {
    for substeps in [2, 8, 32] {
        let mut world = empty::<f64>(awake());
        let load = world.add_body(&ball(0.1, 1.0).at([0.0, 0.0, -1.0])).unwrap();
        let link = world
            .add_compliant_distance(None, load, &CompliantDistance::new(1.0, 1e-3).with_substeps(substeps))
            .unwrap();
        run(&mut world, 30.0, FRAME);
        assert_near(-position(&world, load).z - 1.0, 9.81e-3, 9.81e-5);
        assert_near(world.compliant_distance(link).unwrap().tension(), GRAVITY, 0.01 * GRAVITY);
    }
}

#[test]
fn a_chain_of_compliant_distances_falls_asleep_and_wakes_for_an_edit() {
    let mut world = empty::<f64>(Settings::default());
    let loads = [-1.0, -2.0].map(|z| world.add_body(&ball(0.1, 1.0).at([0.0, 0.0, z])).unwrap());
    let link = CompliantDistance::new(1.0, 1e-3).with_damping(30.0);
    let upper = world.add_compliant_distance(None, loads[0], &link).unwrap();
    world.add_compliant_distance(loads[0], loads[1], &link).unwrap();
    run(&mut world, 3.0, FRAME);
    assert!(loads.iter().all(|&load| world.body(load).unwrap().is_asleep()));
    // Sleep stops them at up to 0.02 m/s, and they swing at 20 rad/s.
    assert_near(position(&world, loads[1]).z, -2.0 - 3e-3 * GRAVITY, 1e-3);
    world.compliant_distance_mut(upper).unwrap().set_length(1.1).unwrap();
    world.remove_body(loads[1]).unwrap();
    run(&mut world, 3.0, FRAME);
    assert_near(world.compliant_distance(upper).unwrap().extension(), 1e-3 * GRAVITY, 3e-4);
}
