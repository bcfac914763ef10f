//! The materials of cloth, and what gas and wind do to it.

use std::f64::consts::{FRAC_PI_2, PI};

use kinetra::prelude::*;
use kinetra::{Deformable, Fluid, Number};

use super::*;
use crate::support::*;

/// The square hanging from its top edge.
fn curtain(count: u32) -> Deformable {
    let cloth = sheet(count, 0.0).with_rotation(Quat::from_axis_angle(Vec3::X, FRAC_PI_2));
    let top = cloth.vertices_where(|at| at.z > 0.499);
    cloth.with_pins(top)
}

pub fn check_curtain<S: Number>(count: u32) {
    let (mut world, cloth) = alone::<S>(&curtain(count), awake());
    run(&mut world, 1.5, FRAME);
    assert_near(pin_force(&world, cloth).z, -GRAVITY, 0.02 * GRAVITY);
    assert_near(0.5 - lowest(&vertices(&world, cloth)), 1.0, 0.02);
    assert_near(top_speed(&world, cloth), 0.0, 0.02);
}

#[test]
fn inextensible_cloth_keeps_its_length_and_weighs_on_its_pins_at_any_resolution() {
    check_curtain::<f64>(10);
    check_curtain::<f64>(50);
}

#[test]
fn cloth_that_swings_down_from_level_comes_to_rest_in_air() {
    let cloth = sheet(10, 0.0);
    let edge = cloth.vertices_where(|at| at.y > 0.499);
    let (mut world, cloth) = alone::<f64>(&cloth.with_pins(edge).with_linear_damping(1.0), Settings::default());
    world.deformable_mut(cloth).unwrap().set_fluid(Fluid::AIR).unwrap();
    run(&mut world, 14.0, FRAME);
    assert!(world.deformable(cloth).unwrap().is_asleep());
    assert_near(lowest(&vertices(&world, cloth)), -1.0, 0.02);
    assert_near(pin_force(&world, cloth).z, -GRAVITY, 0.02 * GRAVITY);
}

#[test]
fn elastic_cloth_stretches_by_its_stiffness_at_any_resolution() {
    // A hanging strip of weight W stretches by W L / (2 k b).
    let stiffness = 200.0;
    for (count, substeps) in [(6, 16), (12, 32)] {
        let cloth = curtain(count).with_stretch_stiffness(stiffness).with_poissons_ratio(0.0).with_linear_damping(20.0);
        let (mut world, cloth) = alone::<f64>(&cloth.with_substeps(substeps), awake());
        run(&mut world, 1.5, FRAME);
        let bottom = vertices(&world, cloth)[..count as usize].iter().map(|it| it.z).sum::<f64>() / f64::from(count);
        let expected = GRAVITY / (2.0 * stiffness);
        assert_near(-0.5 - bottom, expected, 0.05 * expected);
    }
}

#[test]
fn a_clamped_strip_sags_as_a_plate_does() {
    // Two rows of pins clamp it, half way between them. Then the tip sags by q L⁴ / (8 B).
    let (bending, count) = (0.25, 22);
    let strip = Deformable::cloth_grid([0.42, 0.04], [count, 3]).unwrap().with_thickness(0.01).with_density(500.0);
    let root = strip.vertices_where(|at| at.x < -0.18);
    let strip = strip.with_pins(root).with_tethers(false).with_bending_stiffness(bending).with_linear_damping(9.0);
    let (mut world, strip) = alone::<f64>(&strip.with_substeps(128), awake().with_gravity([0.0, 0.0, -0.5]));
    run(&mut world, 2.0, FRAME);
    let expected = 2.5 * (0.41 * 0.41 * 0.41 * 0.41) / (8.0 * bending);
    assert_near(-vertices(&world, strip)[2 * count as usize - 1].z, expected, 0.05 * expected);
}

#[test]
fn a_level_sheet_falls_at_the_terminal_speed_of_its_drag() {
    let mut scene = Scene::new();
    scene.options.fluid = Fluid::new(1.2, 0.0);
    scene.add_deformable(sheet(5, 0.0).with_mass(0.2).with_drag(1.2).named("sheet")).unwrap();
    let (mut world, spawn) = spawn::<f64>(&scene, awake());
    run(&mut world, 1.0, FRAME);
    let sheet = world.deformable(world.spawned(spawn).unwrap().deformable("sheet").unwrap()).unwrap();
    let expected = (2.0 * 0.2 * GRAVITY / (1.2 * 1.2)).sqrt();
    assert_near(-sheet.linear_velocity().z, expected, 0.01 * expected);
}

#[test]
fn the_wind_of_its_scene_carries_a_weightless_sheet() {
    let mut scene = Scene::new();
    scene.options.fluid = Fluid::new(1.2, 0.0);
    scene.add_deformable(sheet(5, 0.0).with_mass(0.2).with_drag(1.0).named("sheet")).unwrap();
    let (mut world, spawn) = spawn::<f64>(&scene, awake().with_gravity([0.0; 3]));
    world.spawned_mut(spawn).unwrap().set_wind([0.0, 0.0, 2.0]).unwrap();
    run(&mut world, 1.0, FRAME);
    // What it lacks of the wind's speed falls as 1 / (1 / U + ½ ρ C t / σ).
    let sheet = world.deformable(world.spawned(spawn).unwrap().deformable("sheet").unwrap()).unwrap();
    assert_near(sheet.linear_velocity().z, 2.0 - 1.0 / 3.5, 0.02);
}

#[test]
fn wind_lifts_a_hanging_sheet_to_where_drag_and_weight_balance() {
    // Across the sheet, ½ ρ (U cos θ)² = σ g sin θ.
    let (mut world, cloth) = alone::<f64>(&curtain(6).with_linear_damping(4.0), awake());
    let speed = (GRAVITY * 0.5 / (0.6 * 0.75)).sqrt();
    world.deformable_mut(cloth).unwrap().set_fluid(Fluid::new(1.2, 0.0).with_wind([0.0, speed, 0.0])).unwrap();
    run(&mut world, 5.0, FRAME);
    let center = center(&world, cloth);
    assert_near(libm::atan2(center.y, 0.5 - center.z), PI / 6.0, 0.01);
}

/// A ball as it is drawn: with the vertices of its seam twice, and those of its poles many times.
fn render_ball(radius: f64) -> Deformable {
    let (rings, sectors) = (10, 16);
    let vertex = |ring: u32, sector: u32| {
        let (tilt, turn) = (PI * f64::from(ring) / f64::from(rings), 2.0 * PI * f64::from(sector) / f64::from(sectors));
        Vec3::new(libm::sin(tilt) * libm::cos(turn), libm::sin(tilt) * libm::sin(turn), libm::cos(tilt)) * radius
    };
    let vertices = (0..=rings).flat_map(|ring| (0..=sectors).map(move |sector| vertex(ring, sector)));
    let corners = (0..rings).flat_map(|ring| (0..sectors).map(move |sector| ring * (sectors + 1) + sector));
    let triangles = corners.flat_map(|a| [[a, a + sectors + 1, a + sectors + 2], [a, a + sectors + 2, a + 1]]);
    Deformable::cloth(vertices, triangles).with_mass(0.4)
}

pub fn check_inflated_balls<S: Number>() {
    let volumes = [Vec3::ZERO, Vec3::new(1000.0, 0.0, 0.0)].map(|place| {
        let (mut world, _) = with_floor::<S>(awake());
        let ball = render_ball(0.2).with_stretch_stiffness(2e4).with_pressure(2000.0).at(place + Vec3::Z * 0.21);
        let ball = world.add_deformable(&ball).unwrap();
        let at_rest = world.deformable(ball).unwrap().volume().to_f64();
        run(&mut world, 3.0, FRAME);
        let points = vertices(&world, ball);
        assert!(points.chunks(17).all(|ring| ring[0] == ring[16]), "the seam has opened");
        // It rocks on its pole, and the next vertices are 6 cm from that.
        let drift = center(&world, ball) - place;
        assert_near(drift.x.abs() + drift.y.abs(), 0.0, 0.01);
        let volume = world.deformable(ball).unwrap().volume().to_f64();
        assert!(volume > at_rest);
        volume
    });
    assert_near(volumes[1], volumes[0], 0.01 * volumes[0]);
}

#[test]
fn an_inflated_render_mesh_holds_its_air_and_its_place_near_and_far() {
    check_inflated_balls::<f64>();
}

#[test]
fn an_inflated_ball_in_space_neither_drifts_nor_spins_up() {
    let (mut world, ball) = alone::<f64>(&render_ball(0.2).with_pressure(2000.0).with_damping(10.0), weightless());
    run(&mut world, 2.0, FRAME);
    assert_near(center(&world, ball).length(), 0.0, 1e-9);
    assert_near(top_speed(&world, ball), 0.0, 1e-3);
}

#[test]
fn gas_stretches_a_shell_until_its_tension_bears_the_pressure() {
    // A sphere's strain is p r (1 − ν) / (2 k), and the gas loses three times that share of its absolute pressure.
    let (gauge, radius, stiffness) = (3000.0, 0.2, 2e4);
    let ball =
        render_ball(radius).with_mass(4.0).with_stretch_stiffness(stiffness).with_pressure(gauge).with_damping(30.0);
    let (mut world, ball) = alone::<f64>(&ball.with_substeps(400), weightless());
    let at_rest = world.deformable(ball).unwrap().volume();
    run(&mut world, 0.4, FRAME);
    let per_pascal = 3.0 * radius * 0.7 / (2.0 * stiffness);
    let expected = gauge * per_pascal / (1.0 + 101_325.0 * per_pascal);
    assert_near(world.deformable(ball).unwrap().volume() / at_rest - 1.0, expected, 0.05 * expected);
}
