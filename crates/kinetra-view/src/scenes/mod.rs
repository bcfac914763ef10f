//! The built-in scenes.

mod deformables;
mod players;
mod rigid;

use anyhow::Result;
use kinetra::draw::Color;
use kinetra::prelude::*;

pub struct BuiltIn {
    pub name: &'static str,
    pub summary: &'static str,
    /// Where the camera first looks, and from how far (m).
    pub target: [f64; 3],
    pub distance: f64,
    pub build: fn() -> Result<World<f64>>,
}

pub static SCENES: [BuiltIn; 8] = [
    BuiltIn {
        name: "stacks",
        summary: "A wrecking ball swings at a pyramid and two towers",
        target: [0.0, 0.0, 2.2],
        distance: 15.0,
        build: rigid::stacks,
    },
    BuiltIn {
        name: "ragdolls",
        summary: "Limp humanoids tumble down a staircase",
        target: [1.5, 0.0, 1.5],
        distance: 9.0,
        build: rigid::ragdolls,
    },
    BuiltIn {
        name: "car",
        summary: "A car to drive over a jump and through a wall of crates",
        target: [0.0, 0.0, 0.5],
        distance: 11.0,
        build: players::car,
    },
    BuiltIn {
        name: "character",
        summary: "A character to walk over stairs, a turntable and a seesaw",
        target: [0.0, 0.0, 0.9],
        distance: 9.0,
        build: players::character,
    },
    BuiltIn {
        name: "cloth",
        summary: "A flag in the wind, a sheet over a ball, and a loaded hammock",
        target: [0.0, 0.0, 1.0],
        distance: 5.5,
        build: deformables::cloth,
    },
    BuiltIn {
        name: "hair",
        summary: "Hair on a head that spins and nods",
        target: [0.0, 0.0, 0.34],
        distance: 1.2,
        build: deformables::hair,
    },
    BuiltIn {
        name: "soft",
        summary: "Soft blocks and balls fall over two bars",
        target: [0.0, 0.0, 0.6],
        distance: 4.0,
        build: deformables::soft_bodies,
    },
    BuiltIn {
        name: "robot-pile",
        summary: "A quadruped stands while boxes, balls and capsules rain on it",
        target: [0.0, 0.0, 0.15],
        distance: 2.0,
        build: rigid::robot_in_a_pile,
    },
];

const PALETTE: [Color; 6] = [
    [0.89, 0.36, 0.29, 1.0],
    [0.96, 0.68, 0.26, 1.0],
    [0.47, 0.72, 0.42, 1.0],
    [0.25, 0.66, 0.72, 1.0],
    [0.33, 0.49, 0.82, 1.0],
    [0.63, 0.45, 0.78, 1.0],
];
const STONE: Color = [0.66, 0.67, 0.7, 1.0];
const STEEL: Color = [0.25, 0.27, 0.31, 1.0];

fn color(index: u32) -> Color {
    PALETTE[index as usize % PALETTE.len()]
}

/// With a floor, for the impulse solver at so many steps a second.
fn stage(rate: f64) -> Scene {
    let mut scene = Scene::new();
    scene.options.timestep = 1.0 / rate;
    scene.add_body(Body::fixed().with_collider(Collider::plane().with_color([0.8, 0.8, 0.78, 1.0])));
    scene
}

fn world_of(scene: &Scene) -> Result<World<f64>> {
    Ok(World::from_scene(scene)?.0)
}

/// A fixed box.
fn stone(half_extents: [f64; 3], center: [f64; 3]) -> Result<Body> {
    Ok(Body::fixed().at(center).with_collider(Collider::cuboid(half_extents)?.with_color(STONE)))
}

/// A fixed bar.
fn bar(from: [f64; 3], to: [f64; 3], radius: f64) -> Result<Body> {
    Ok(Body::fixed().with_collider(Collider::capsule_between(from, to, radius)?.with_color(STEEL)))
}

/// A loose box, as light as an empty crate.
fn loose_box(half_extents: [f64; 3], center: [f64; 3], color: Color) -> Result<Body> {
    Ok(Body::dynamic().at(center).with_collider(Collider::cuboid(half_extents)?.with_density(60.0).with_color(color)))
}
