//! Soft solids.

use kinetra::Number;
use kinetra::prelude::*;

use super::*;
use crate::support::*;

/// Presses a cube on a slippery floor by 1%, and returns the Young's modulus and Poisson's ratio that it shows.
fn measure<S: Number>(count: u32, ratio: f64, substeps: u32) -> (f64, f64) {
    let (side, stress) = (0.4, 1000.0);
    let cube = block(side, count).with_youngs_modulus(1e5).with_poissons_ratio(ratio).with_linear_damping(30.0);
    let cube = cube.at([0.0, 0.0, side / 2.0 + 0.001]).with_friction(0.0).with_substeps(substeps);
    let (mut world, handle) = alone::<S>(&cube, weightless());
    world.add_body(&Body::fixed().with_collider(Collider::plane().with_friction(0.0))).unwrap();
    let before = vertices(&world, handle);
    let triangles = world.deformable(handle).unwrap().triangles().iter().copied();
    let top: Vec<_> = triangles.filter(|it| it.iter().all(|&vertex| before[vertex as usize].z > side)).collect();
    let force = Vec3::Z * (-stress * side * side / (3 * top.len()) as f64);
    for _ in 0..45 {
        let mut cube = world.deformable_mut(handle).unwrap();
        top.as_flattened().iter().for_each(|&vertex| cube.apply_force(vertex, force.cast()).unwrap());
        run(&mut world, FRAME, FRAME);
    }
    let after = vertices(&world, handle);
    let strain = |axis: usize| {
        let ends = before
            .iter()
            .zip(&after)
            .map(|(from, to)| (from[axis] - cube.pose.translation[axis], to[axis] - from[axis]));
        let outward = ends.filter(|it| it.0.abs() > side * 0.499).map(|(place, shift)| shift * place.signum());
        outward.sum::<f64>() / f64::from(count * count) / side
    };
    (-stress / strain(2), -strain(0) / strain(2))
}

pub fn check_modulus<S: Number>(count: u32, ratio: f64, substeps: u32) {
    let found = measure::<S>(count, ratio, substeps);
    assert_near(found.0, 1e5, 0.05e5);
    assert_near(found.1, ratio, 0.02);
}

#[test]
fn a_soft_cube_shows_its_youngs_modulus_and_poissons_ratio() {
    for (count, ratio, substeps) in [(3, 0.3, 16), (5, 0.3, 16), (5, 0.0, 16), (4, 0.45, 32), (7, 0.3, 32)] {
        check_modulus::<f64>(count, ratio, substeps);
    }
}

#[test]
fn a_solid_regains_its_shape_after_being_flattened_or_scrambled() {
    let cube = block(0.4, 4).with_damping(10.0);
    let flattened: fn(usize, Vec3<f64>) -> Vec3<f64> = |_, at| Vec3::new(at.x, at.y, 0.0);
    let mirrored = |_, at: Vec3<f64>| Vec3::new(at.x, at.y, -at.z);
    let scrambled = |k: usize, _| Vec3::from([7, 13, 29].map(|step| (k * step % 17) as f64 / 40.0));
    for spoil in [flattened, mirrored, scrambled] {
        let (mut world, handle) = alone::<f64>(&cube, weightless());
        let spoilt: Vec<_> = cube.vertices.iter().enumerate().map(|(k, &at)| spoil(k, at)).collect();
        world.deformable_mut(handle).unwrap().set_vertices(&spoilt).unwrap();
        run(&mut world, 2.0, FRAME);
        assert_near(world.deformable(handle).unwrap().volume(), 0.064, 0.001);
        let points = vertices(&world, handle);
        assert_near((points[63] - points[0]).length(), 0.4 * 3f64.sqrt(), 0.005);
    }
}

#[test]
fn a_solid_that_is_crushed_from_all_sides_does_not_collapse_to_a_point() {
    for ratio in [0.0, 0.3] {
        let cube = block(0.4, 4).with_poissons_ratio(ratio).with_damping(10.0);
        let (mut world, handle) = alone::<f64>(&cube, weightless());
        let crushed: Vec<_> = cube.vertices.iter().map(|&at| at * 0.2).collect();
        world.deformable_mut(handle).unwrap().set_vertices(&crushed).unwrap();
        run(&mut world, 2.0, FRAME);
        assert_near(world.deformable(handle).unwrap().volume(), 0.064, 0.001);
    }
}

#[test]
fn a_spinning_solid_keeps_both_momenta_under_its_own_damping() {
    let cube =
        block(0.4, 4).with_linear_velocity([1.0, 2.0, 3.0]).with_angular_velocity([0.0, 2.0, 4.0]).with_damping(5.0);
    let (masses, (mut world, handle)) = (cube.vertex_masses().unwrap(), alone::<f64>(&cube, weightless()));
    let spin = |world: &World<f64>| {
        let view = world.deformable(handle).unwrap();
        let parts = view.vertices().zip(view.velocities()).zip(&masses);
        parts.fold(Vec3::ZERO, |sum, ((at, velocity), &mass)| sum + (at - view.center_of_mass()).cross(velocity) * mass)
    };
    let before = spin(&world);
    run(&mut world, 1.0, FRAME);
    assert_near((center(&world, handle) - Vec3::new(1.0, 2.0, 3.0)).length(), 0.0, 1e-9);
    assert_near((spin(&world) - before).length() / before.length(), 0.0, 0.002);
}
