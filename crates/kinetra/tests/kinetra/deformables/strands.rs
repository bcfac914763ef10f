//! Rope and rods.

use std::f64::consts::PI;

use kinetra::{Deformable, Elements, Number};

use super::*;
use crate::support::*;

pub fn check_catenary<S: Number>() {
    // It starts as a V. The catenary z = a cosh(x / a) with a = 0.4 has this length between x = ±0.5.
    let (a, segments) = (0.4, 40);
    let length = 2.0 * a * libm::sinh(0.5 / a);
    let depth = (length * length - 1.0).sqrt() / 2.0;
    let points = (0..=segments)
        .map(|k| f64::from(k) / f64::from(segments) - 0.5)
        .map(|x| [x, 0.0, depth * (2.0 * x.abs() - 1.0)]);
    let rope = Deformable::rope(points, 0.005).with_pins([0, segments]).with_linear_damping(6.0);
    let (mut world, rope) = alone::<S>(&rope, awake());
    run(&mut world, 3.0, FRAME);
    let sag = a * (libm::cosh(0.5 / a) - 1.0);
    let errors = vertices(&world, rope).into_iter().map(|it| (it.z - (a * (libm::cosh(it.x / a) - 1.0) - sag)).abs());
    assert_near(errors.fold(0.0, f64::max) / sag, 0.0, 0.01);
    let (force, weight) =
        (world.deformable(rope).unwrap().pin_force(0).unwrap().unwrap(), 1000.0 * PI * 25e-6 * GRAVITY);
    assert_near(force.x.to_f64(), weight * a, 0.01 * weight * a);
}

#[test]
fn a_hanging_rope_is_a_catenary() {
    check_catenary::<f64>();
}

pub fn check_cantilever<S: Number>(segments: u32, (youngs_modulus, density): (f64, f64), substeps: u32) {
    let (length, radius) = (0.5, 0.005);
    let rod = Deformable::rod_between([0.0; 3], [length, 0.0, 0.0], segments, radius).unwrap().with_clamps([0]);
    let rod = rod.with_youngs_modulus(youngs_modulus).with_density(density).with_linear_damping(20.0);
    let (mut world, rod) = alone::<S>(&rod.with_substeps(substeps), awake());
    run(&mut world, 1.5, FRAME);
    // q L⁴ / (8 E I), with q = ρ g π r² and I = π r⁴ / 4.
    let expected = density * GRAVITY * (length * length * length * length) / (2.0 * youngs_modulus * radius * radius);
    assert_near(-vertices(&world, rod)[segments as usize].z / expected, 1.0, 0.05);
}

#[test]
fn a_clamped_rod_sags_as_beam_theory_says_however_stiff_and_fine() {
    let (nylon, steel) = ((2e9, 1100.0), (2e11, 7800.0));
    for (segments, material, substeps) in [(10, nylon, 16), (40, nylon, 16), (20, nylon, 1), (20, steel, 16)] {
        check_cantilever::<f64>(segments, material, substeps);
    }
}

#[test]
fn a_rod_twists_by_its_torque() {
    let (length, radius, modulus, torque) = (0.5, 0.01, 1e8, 0.3);
    let rod = Deformable::rod_between([0.0; 3], [length, 0.0, 0.0], 20, radius).unwrap().with_shear_modulus(modulus);
    let (mut world, rod) = alone::<f64>(&rod.with_youngs_modulus(2.0 * modulus).with_clamps([0]), weightless());
    let knob = world.add_body(&ball(0.1, 1.0).at([length + 0.2, 0.0, 0.0]).with_damping(20.0, 20.0)).unwrap();
    world.deformable_mut(rod).unwrap().clamp(20, knob).unwrap();
    for _ in 0..480 {
        world.body_mut(knob).unwrap().apply_torque([torque, 0.0, 0.0]).unwrap();
        world.step(1.0 / 240.0).unwrap();
    }
    let expected = torque * length / (modulus * PI * (radius * radius * radius * radius) / 2.0);
    assert_near(world.body(knob).unwrap().pose().rotation.to_rotation_vector().x, expected, 0.05 * expected);
}

#[test]
fn a_light_rope_swings_a_load_of_a_thousand_times_its_mass_without_stretching() {
    let rope =
        Deformable::rope_between([0.0; 3], [1.0, 0.0, 0.0], 20, 0.002).unwrap().with_mass(0.01).with_tethers(false);
    let (mut world, rope) = alone::<f64>(&rope.with_pins([0]), awake().with_contacts(false));
    let load = world.add_body(&ball(0.1, 10.0).at([1.0, 0.0, 0.0])).unwrap();
    world.deformable_mut(rope).unwrap().pin(20, load).unwrap();
    let (mut longest, mut farthest) = (0.0f64, 0.0f64);
    for _ in 0..120 {
        run(&mut world, FRAME, FRAME);
        (longest, farthest) = (longest.max(position(&world, load).length()), farthest.min(position(&world, load).x));
    }
    assert_near(longest, 1.0, 0.02);
    assert_near(farthest, -1.0, 0.05);
}

#[test]
fn a_curled_rod_keeps_its_shape_and_a_net_hangs_together() {
    let helix = (0..30).map(|k| f64::from(k) * 0.5).map(|it| [0.05 * libm::cos(it), 0.05 * libm::sin(it), 0.01 * it]);
    let spring = Deformable::rods([helix], 0.002).with_clamps([0]);
    let (mut world, rod) = alone::<f64>(&spring, weightless());
    run(&mut world, 0.5, FRAME);
    assert!(vertices(&world, rod).iter().zip(&spring.vertices).all(|(&now, &before)| (now - before).length() < 1e-9));

    // A ring, hung from one of its corners, with a tail at the opposite one.
    let points = [[0.0, 0.0, 0.0], [0.3, 0.0, -0.4], [0.0, 0.0, -0.8], [-0.3, 0.0, -0.4], [0.5, 0.0, -0.8]];
    let net = Deformable::new(points, Elements::Rope(vec![[0, 1], [1, 2], [2, 3], [3, 0], [2, 4]])).with_tethers(false);
    let (mut world, net) = alone::<f64>(&net.with_pins([0]).with_linear_damping(6.0), awake());
    run(&mut world, 4.0, FRAME);
    assert_near(vertices(&world, net)[4].z, -1.5, 0.005);
}

#[test]
fn a_rope_that_is_pulled_beyond_its_length_stays_straight_and_still() {
    let rope = Deformable::rope_between([0.0; 3], [1.0, 0.0, 0.0], 20, 0.005).unwrap().with_pins([0, 20]);
    let (mut world, rope) = alone::<f64>(&rope.with_damping(10.0), awake());
    run(&mut world, 0.2, FRAME);
    world.deformable_mut(rope).unwrap().move_pin(20, [1.2, 0.0, 0.3]).unwrap();
    run(&mut world, 1.5, FRAME);
    assert_near(vertices(&world, rope).iter().map(|it| (it.z - it.x / 4.0).abs()).fold(0.0, f64::max), 0.0, 0.01);
    assert_near(top_speed(&world, rope), 0.0, 0.02);
}
