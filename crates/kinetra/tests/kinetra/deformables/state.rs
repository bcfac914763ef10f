//! The same results in each number type, on any lanes and threads, and after a snapshot.

use kinetra::math::{Fixed, InstructionSet};
use kinetra::prelude::*;
use kinetra::{CompliantDistance, Deformable, Fluid, Number};

use super::*;
use crate::support::*;

/// Every kind of deformable and of contact. The cloth has two blocks of particles.
fn everything<S: Number>(settings: Settings) -> World<S> {
    let mut scene = Scene::new();
    scene.options.fluid = Fluid::AIR.with_wind([2.0, 1.0, 0.0]);
    scene.add_body(Body::fixed().with_collider(Collider::plane()));
    let load = scene.add_body(cube(0.3, 1.0).at([0.0, 0.0, 1.155]));
    scene.add_compliant_distance(None, load, CompliantDistance::new(1.15, 0.01)).unwrap();
    scene.add_body(
        Body::link(Joint::hinge(Vec3::Y))
            .named("head")
            .at([3.0, 0.0, 1.0])
            .with_collider(Collider::sphere(0.1).unwrap()),
    );
    let strands = (0..19).map(|k| (0..5).map(move |along| [3.1 + 0.03 * f64::from(along), 0.004 * f64::from(k), 1.0]));
    let hair = Deformable::rods(strands, 0.001).with_youngs_modulus(1e7);
    let roots = hair.roots();
    let rope = Deformable::rope_between([5.7, 0.0, 0.32], [6.3, 0.0, 0.32], 8, 0.01).unwrap().with_self_collision(true);
    let cloth = hammock(33).with_bending_stiffness(1e-4);
    for deformable in [cloth, hair.with_clamps_on("head", roots), block(0.3, 3).at([6.0, 0.0, 0.155]), rope] {
        scene.add_deformable(deformable.with_substeps(4)).unwrap();
    }
    spawn(&scene, settings).0
}

fn hash_after<S: Number>(mut world: World<S>, steps: u32) -> u64 {
    run(&mut world, f64::from(steps) * FRAME, FRAME);
    world.state_hash()
}

fn check_lanes_and_threads<S: Number>() {
    let expected = hash_after(everything::<S>(awake().with_instruction_set(InstructionSet::Scalar)), 8);
    for (&set, threads) in InstructionSet::ALL.iter().zip([2, 1, 3, 1]) {
        assert_eq!(hash_after(everything::<S>(awake().with_instruction_set(set).with_threads(threads)), 8), expected);
    }
}

#[test]
fn lanes_and_threads_change_no_bit() {
    check_lanes_and_threads::<f64>();
}

#[test]
fn a_snapshot_and_a_saved_world_go_on_to_the_bit() {
    let mut world = everything::<f64>(Settings::default());
    run(&mut world, 0.1, FRAME);
    let (snapshot, bytes, before) = (world.snapshot(), world.to_bytes(), world.state_hash());
    run(&mut world, 0.1, FRAME);
    let expected = world.state_hash();
    assert_ne!(expected, before);
    let first = world.deformables().next().unwrap().handle();
    world.remove_deformable(first).unwrap();
    world.restore(&snapshot);
    assert_eq!(hash_after(world, 6), expected);
    assert_eq!(hash_after(World::<f64>::from_bytes(&bytes).unwrap(), 6), expected);
}

#[test]
fn a_steady_step_allocates_nothing() {
    let (mut world, _) = alone::<f64>(&hammock(7).with_self_collision(true).with_damping(10.0), awake());
    world.add_body(&cube(0.3, 1.0).at([0.0, 0.0, 1.16])).unwrap();
    world
        .add_deformable(&Deformable::rod_between([0.0; 3], [1.0, 0.0, 0.0], 5, 0.01).unwrap().with_clamps([0]))
        .unwrap();
    run(&mut world, 1.0, FRAME);
    assert_eq!(allocation_counter::measure(|| run(&mut world, 0.2, FRAME)).count_total, 0);
}

fn check_closed_forms<S: Number>() {
    cloth::check_curtain::<S>(10);
    cloth::check_inflated_balls::<S>();
    strands::check_catenary::<S>();
    strands::check_cantilever::<S>(20, (2e9, 1100.0), 16);
    solids::check_modulus::<S>(3, 0.3, 16);
    coupling::check_hammock::<S>(awake(), FRAME);
}

#[test]
fn f32_meets_the_closed_forms() {
    check_closed_forms::<f32>();
    check_lanes_and_threads::<f32>();
}

#[test]
fn fixed_point_meets_the_closed_forms() {
    check_closed_forms::<Fixed>();
}

#[test]
fn fixed_point_and_f32_drape_cloth_over_every_shape() {
    collisions::check_draping::<Fixed>();
    collisions::check_draping::<f32>();
}

#[test]
fn fixed_point_bends_a_real_hair_as_f64_does() {
    // 80 µm thick: each vertex weighs 3e-8 kg, about a hundred steps of the number.
    let hair = Deformable::rod_between([0.0; 3], [0.08, 0.0, 0.0], 16, 4e-5).unwrap().with_youngs_modulus(4e9);
    let hair = hair.with_density(1300.0).with_clamps([0]).with_linear_damping(20.0);
    fn tip<S: Number>(hair: &Deformable) -> Vec3<f64> {
        let (mut world, hair) = alone::<S>(hair, awake());
        run(&mut world, 1.0, FRAME);
        vertices(&world, hair)[16]
    }
    assert_near(tip::<Fixed>(&hair).z / tip::<f64>(&hair).z, 1.0, 0.01);
}
