//! A world's appearance, its overlays and its recordings.

mod appearance;
mod mesh_files;
mod overlays;
mod player;
mod recording;

use kinetra::Number;
use kinetra::draw::{Appearance, Figure, Mesh};
use kinetra::prelude::*;

use crate::support::{cube, with_floor};

fn figures<S: Number>(world: &World<S>) -> Vec<Figure> {
    let mut appearance = Appearance::new();
    appearance.update(world);
    assert!(appearance.warnings().is_empty(), "{:?}", appearance.warnings());
    appearance.figures().to_vec()
}

fn widened(point: [f32; 3]) -> Vec3<f64> {
    Vec3::from(point).cast()
}

/// By the divergence theorem, so it is right only for a closed mesh whose triangles face outward.
fn volume(mesh: &Mesh) -> f64 {
    let corners = mesh.triangles().iter().map(|it| it.map(|vertex| widened(mesh.positions()[vertex as usize])));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// A floor, a falling crate, a car, a character, cloth, rope and a soft block.
fn one_of_everything() -> World<f64> {
    let (mut world, _) = with_floor(Settings::default());
    world.add_body(&cube(0.4, 2.0).named("crate").at([0.0, 0.0, 0.5]).with_angular_velocity([1.0, 2.0, 30.0])).unwrap();
    let shell = Collider::cuboid([2.0, 0.85, 0.3]).unwrap().with_mass(1200.0).with_color([0.8, 0.1, 0.2, 0.5]);
    let chassis = world.add_body(&Body::dynamic().at([0.0, 5.0, 0.53]).with_collider(shell)).unwrap();
    let car = world.add_vehicle(chassis, &Vehicle::car(2.6, 1.6, 0.2)).unwrap();
    world.vehicle_mut(car).unwrap().set_throttle(1.0).unwrap();
    world.add_character(&Character::at([0.0, -5.0, 0.0])).unwrap();
    let cloth = Deformable::cloth_grid([1.0, 1.0], [5, 5]).unwrap().at([3.0, 0.0, 2.0]).with_pins([0, 4]);
    let rope = Deformable::rope((0..9).map(|index| [-3.0, 0.1 * f64::from(index), 2.0]), 0.02).with_pins([0]);
    let block = Deformable::solid_box([0.2; 3], [3; 3]).unwrap().at([0.0, 2.0, 0.3]);
    for deformable in [cloth.named("cloth"), rope.named("rope"), block.named("block")] {
        world.add_deformable(&deformable).unwrap();
    }
    world
}
