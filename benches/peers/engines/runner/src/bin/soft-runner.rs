//! Steps one soft body in Rapier, with its default solver, and prints the time and the vertices as one line of JSON.

use std::error::Error;
use std::num::NonZeroU8;
use std::process::ExitCode;
use std::time::Instant;

use rapier3d::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

const USAGE: &str = "usage: soft-runner SCENE.json --threads 1..255";

/// As `soft_scenes.py` writes it. Units are SI and z is up.
#[derive(Deserialize)]
struct Scene {
    steps: usize,
    dt: f32,
    gravity: [f32; 3],
    friction: f32,
    /// The radius of a fixed ball at the origin. Without one there is a floor at z = 0.
    ball: Option<f32>,
    radius: f32,
    mass: f32,
    vertices: Vec<[f32; 3]>,
    body: Body,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Body {
    /// A square grid of vertices.
    Cloth {
        count: usize,
        edge_hertz: f32,
    },
    Solid {
        tetrahedra: Vec<[u32; 4]>,
        young: f32,
        poisson: f32,
        neo_hookean: bool,
    },
}

fn soft_body(scene: &Scene) -> SoftBodyBuilder {
    let vertices: Vec<_> = scene.vertices.iter().copied().map(Vector::from_array).collect();
    let body = match scene.body {
        Body::Cloth { count, edge_hertz } => {
            SoftBodyBuilder::cloth(Vector::ZERO, Vector::X, Vector::Y, count, count).positions(vertices).material(
                SoftBodyMaterial { edge_softness: SpringCoefficients::new(edge_hertz, 1.0), ..Default::default() },
            )
        }
        Body::Solid { ref tetrahedra, young, poisson, neo_hookean } => SoftBodyBuilder::new(vertices)
            .cells(tetrahedra.clone())
            .cell_model(if neo_hookean { SoftBodyCellModel::NeoHookean } else { SoftBodyCellModel::Corotational })
            .material(SoftBodyMaterial { young_modulus: young, poisson_ratio: poisson, ..Default::default() }),
    };
    let surface = ColliderBuilder::ball(scene.radius).density(0.0).friction(scene.friction);
    body.mass(scene.mass).particle_radius(scene.radius).surface_collider(surface).can_sleep(false)
}

fn run() -> Result<Value, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [Some(path), Some("--threads"), Some(threads)] = arguments.iter().map(|it| it.to_str()).collect::<Vec<_>>()[..]
    else {
        return Err(USAGE.into());
    };
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let scene: Scene = serde_json::from_str(&text).map_err(|error| format!("{path}: {error}"))?;

    let mut world = PhysicsWorld::new();
    world.gravity = Vector::from_array(scene.gravity);
    world.integration_parameters.dt = scene.dt;
    world.configure_thread_pool(threads.parse::<NonZeroU8>().map_err(|_| USAGE)?.get().into())?;
    let floor = || ColliderBuilder::cuboid(10.0, 10.0, 1.0).translation(-Vector::Z);
    world.insert(
        RigidBodyBuilder::fixed(),
        scene.ball.map_or_else(floor, ColliderBuilder::ball).friction(scene.friction),
    );
    let body = world.insert_soft_body(soft_body(&scene));

    let start = Instant::now();
    (0..scene.steps).for_each(|_| world.step());
    let step_seconds = start.elapsed().as_secs_f64();
    let vertices: Vec<_> = world.soft_bodies[body].particle_positions().map(|it| it.to_array()).collect();
    Ok(json!({ "step_seconds": step_seconds, "vertices": vertices }))
}

fn main() -> ExitCode {
    run()
        .map(|report| println!("{report}"))
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
