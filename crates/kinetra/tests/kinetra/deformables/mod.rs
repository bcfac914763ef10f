//! Cloth, rope, rods and soft solids.

mod cloth;
mod collisions;
mod coupling;
mod lifecycle;
mod solids;
mod state;
mod strands;

use kinetra::prelude::*;
use kinetra::{Deformable, DeformableHandle, Number};

use crate::support::{awake, empty};

/// A square of cloth of 1 m² and 1 kg, level, at this height.
fn sheet(vertices_a_side: u32, height: f64) -> Deformable {
    Deformable::cloth_grid([1.0; 2], [vertices_a_side; 2]).unwrap().with_mass(1.0).at([0.0, 0.0, height])
}

/// The same, pinned along two opposite edges.
fn hammock(vertices_a_side: u32) -> Deformable {
    let cloth = sheet(vertices_a_side, 1.0);
    let edges = cloth.vertices_where(|at| at.x.abs() > 0.499);
    cloth.with_pins(edges)
}

fn block(side: f64, vertices_a_side: u32) -> Deformable {
    Deformable::solid_box([side / 2.0; 3], [vertices_a_side; 3]).unwrap()
}

fn weightless() -> Settings {
    awake().with_gravity([0.0; 3])
}

fn alone<S: Number>(deformable: &Deformable, settings: Settings) -> (World<S>, DeformableHandle) {
    let mut world = empty(settings);
    let handle = world.add_deformable(deformable).unwrap();
    (world, handle)
}

fn vertices<S: Number>(world: &World<S>, deformable: DeformableHandle) -> Vec<Vec3<f64>> {
    world.deformable(deformable).unwrap().vertices().map(Vec3::cast).collect()
}

fn center<S: Number>(world: &World<S>, deformable: DeformableHandle) -> Vec3<f64> {
    world.deformable(deformable).unwrap().center_of_mass().cast()
}

fn pin_force<S: Number>(world: &World<S>, deformable: DeformableHandle) -> Vec3<f64> {
    world.deformable(deformable).unwrap().total_pin_force().cast()
}

fn top_speed<S: Number>(world: &World<S>, deformable: DeformableHandle) -> f64 {
    world.deformable(deformable).unwrap().velocities().map(|it| it.cast::<f64>().length()).fold(0.0, f64::max)
}

fn lowest(points: &[Vec3<f64>]) -> f64 {
    points.iter().map(|it| it.z).fold(f64::MAX, f64::min)
}

/// For each solver, the settings and a step that suits it.
fn solvers(settings: Settings) -> [(Settings, f64); 4] {
    let newton = settings.with_solver(kinetra::Solver::Newton);
    let runge_kutta = newton.with_integrator(kinetra::Integrator::Rk4);
    [(settings, 1.0 / 60.0), (newton, 0.004), (runge_kutta, 0.004), (settings.with_solver(kinetra::Solver::Pgs), 0.004)]
}
