//! Drag and lift under the impulse solver.

use std::f64::consts::PI;

use kinetra::prelude::*;
use kinetra::{Fluid, FluidEllipsoid, SpawnHandle};

use crate::support::*;

fn immersed(body: Body, fluid: Fluid, settings: Settings) -> (World<f64>, SpawnHandle) {
    let mut scene = Scene::new();
    scene.options.fluid = fluid;
    scene.add_body(body);
    spawn(&scene, settings)
}

fn final_velocity(body: Body, fluid: Fluid) -> Vec<f64> {
    let (mut world, spawn) = immersed(body, fluid, awake());
    run(&mut world, 5.0, FRAME);
    world.spawned(spawn).unwrap().qvel()
}

#[test]
fn a_box_falls_at_its_terminal_speed_however_light_it_is() {
    for mass in [8.0, 1e-4] {
        let speed = -final_velocity(cube(0.2, mass), Fluid::new(1000.0, 0.0))[2];
        assert_near(0.5 * 1000.0 * 0.04 * speed * speed / (mass * GRAVITY), 1.0, 1e-9);
    }
}

#[test]
fn a_sphere_sinks_by_stokess_law_however_thick_the_fluid() {
    for viscosity in [5.0, 1e6] {
        let sphere =
            ball(0.1, 1.0).with_fluid_ellipsoid(FluidEllipsoid::new([0.1; 3])).with_angular_velocity([3.0, 0.0, 0.0]);
        let qvel = final_velocity(sphere, Fluid::new(0.0, viscosity));
        assert_near(-qvel[2] * 6.0 * PI * viscosity * 0.1 / GRAVITY, 1.0, 1e-9);
        assert_near(qvel[3], 0.0, 1e-9);
    }
}

#[test]
fn spin_bends_a_balls_flight() {
    let shape = FluidEllipsoid::new([0.1; 3]).with_drag(0.0, 0.0, 0.0);
    let body = ball(0.1, 0.5).with_fluid_ellipsoid(shape).with_linear_velocity([20.0, 0.0, 0.0]);
    let (mut world, spawn) = immersed(body.with_angular_velocity([0.0, 0.0, 50.0]), Fluid::new(1.2, 0.0), awake());
    world.step(1e-6).unwrap();
    // A sphere's added mass, which is half of what it displaces, takes back half of Magnus's lift.
    let lift = 0.5 * 1.2 * (4.0 / 3.0 * PI * 1e-3) * 50.0 * 20.0;
    assert_near(world.spawned(spawn).unwrap().qvel()[1] / 1e-6, lift / 0.5, 1e-4);
}

#[test]
fn a_new_wind_wakes_a_body_and_carries_it_along() {
    let (mut world, spawn) =
        immersed(cube(0.2, 0.01), Fluid::new(1.2, 50.0), Settings::default().with_gravity([0.0; 3]));
    run(&mut world, 1.0, FRAME);
    assert!(world.bodies().all(|body| body.is_asleep()));
    world.spawned_mut(spawn).unwrap().set_wind([3.0, 0.0, 0.0]).unwrap();
    run(&mut world, 1.0, FRAME);
    assert_near(world.spawned(spawn).unwrap().qvel()[0], 3.0, 1e-9);
}
