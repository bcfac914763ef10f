//! Stacks that must hold with the default settings.

use kinetra::Number;
use kinetra::math::Fixed;
use kinetra::prelude::*;

use crate::support::*;

fn stack_stands<S: Number>() {
    let (mut world, floor) = with_floor::<S>(awake());
    let boxes = tower(&mut world, 0.0, 20);
    run(&mut world, 5.0, FRAME);
    for (level, &body) in boxes.iter().enumerate() {
        let moved = (position(&world, body) - Vec3::new(0.0, 0.0, 0.5 + level as f64)).length();
        assert!(moved < 0.02 && velocity(&world, body).length() < 0.005, "{}: box {level} moved {moved}", S::NAME);
    }
    assert_near(world.body(floor).unwrap().contact_wrench().force.z.to_f64(), -20.0 * GRAVITY, 1.0);
}

#[test]
fn a_tower_of_twenty_stands_in_every_number_type() {
    stack_stands::<f32>();
    stack_stands::<f64>();
    stack_stands::<Fixed>();
}

#[test]
fn a_light_cube_carries_a_heavy_one_dropped_on_it() {
    for (mass, overlap) in [(100.0, 0.005), (1000.0, 0.02)] {
        let (mut world, floor) = with_floor::<f32>(awake());
        world.add_body(&cube(0.5, 1.0).at([0.0, 0.0, 0.25])).unwrap();
        let heavy = world.add_body(&cube(0.5, mass).at([0.0, 0.0, 0.85])).unwrap();
        run(&mut world, 10.0, FRAME);
        let end = position(&world, heavy);
        assert!((end.z - 0.75).abs() < overlap && end.x.abs().max(end.y.abs()) < 0.02, "{end:?}");
        assert!(velocity(&world, heavy).length() < 1e-3);
        let weight = (mass + 1.0) * GRAVITY;
        assert_near(world.body(floor).unwrap().contact_wrench().force.z.into(), -weight, 0.01 * weight);
    }
}

#[test]
fn only_a_hard_island_takes_more_substeps() {
    let (mut world, _) = with_floor::<f32>(awake());
    let easy = tower(&mut world, 0.0, 3);
    let mut alone = world.clone();
    tower(&mut world, 5.0, 20);
    run(&mut world, 1.0, FRAME);
    run(&mut alone, 1.0, FRAME);
    assert!(world.step(1.0 / 60.0).unwrap().substeps > 4);
    assert_eq!(alone.step(1.0 / 60.0).unwrap().substeps, 4);
    assert!(easy.iter().all(|&body| world.body(body).unwrap().pose() == alone.body(body).unwrap().pose()));
}

#[test]
fn a_step_size_that_changes_every_frame_leaves_a_stack_at_rest() {
    let (mut world, _) = with_floor::<f32>(awake());
    let top = tower(&mut world, 0.0, 10)[9];
    let mut settled = Vec3::ZERO;
    for frame in 0..600 {
        world.step(1.0 / [60.0, 144.0, 30.0, 240.0, 45.0, 500.0, 90.0][frame * frame % 13 % 7]).unwrap();
        if frame <= 300 {
            settled = position(&world, top);
        } else {
            assert!((position(&world, top) - settled).length() < 5e-4 && velocity(&world, top).length() < 2e-3);
        }
    }
}

#[test]
fn more_iterations_leave_a_smaller_residual() {
    let residual = |iterations| {
        let (mut world, _) = with_floor::<f64>(awake().with_iterations(iterations).with_max_substeps(4));
        tower(&mut world, 0.0, 4);
        world.step(FRAME).unwrap().residual
    };
    assert!(residual(1) > 1e-4 && residual(200) < residual(1) / 100.0, "{} and {}", residual(1), residual(200));
}

#[test]
fn far_from_the_origin_a_stack_behaves_as_at_it() {
    fn outcome<S: Number>(x: f64, shift: bool) -> Vec<Vec3<f64>> {
        let (mut world, _) = with_floor::<S>(Settings::default());
        let mut bodies = tower(&mut world, x, 10);
        bodies.push(world.add_body(&ball(0.1, 1.0).with_gravity_compensation(1.0).at([x, 3.0, 1.0])).unwrap());
        run(&mut world, 4.0, FRAME);
        if shift {
            world.shift_origin(Vec3::new(x, 0.0, 0.0).cast()).unwrap();
            world.step(S::from_f64(FRAME)).unwrap();
            assert!(world.events().is_empty() && world.moved_bodies().is_empty());
        }
        world.body_mut(bodies[10]).unwrap().set_linear_velocity(Vec3::new(0.01, 0.0, 0.0).cast()).unwrap();
        run(&mut world, 10.0, FRAME);
        bodies.iter().map(|&body| position(&world, body) - Vec3::X * if shift { 0.0 } else { x }).collect()
    }
    let near = outcome::<f64>(0.0, false);
    assert_near(near[10].x, 0.1, 1e-6);
    for far in [outcome::<f64>(1e7, false), outcome::<f32>(8192.0, true)] {
        assert!(near.iter().zip(&far).all(|(&a, &b)| (a - b).length() < 1e-3), "{near:?} and {far:?}");
    }
}
