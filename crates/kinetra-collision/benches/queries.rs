//! The queries that have no peer in the comparison with Parry, and convex decomposition.

use std::hint::black_box;

use divan::Bencher;
use kinetra_collision::internal::{Scratch, closest_point, shape_cast, time_of_impact};
use kinetra_collision::{CastOptions, DecompositionOptions, ImpactOptions, Shape, Sweep};
use kinetra_math::{Pose, Quat, Real, Vec3};

/// A ring of 2 `steps`² triangles, with radii of 10 m and 3 m.
fn ring(steps: u32) -> (Vec<Vec3<f32>>, Vec<[u32; 3]>) {
    let vertex = |index: u32| {
        let angle = |step: u32| std::f32::consts::TAU * step as f32 / steps as f32;
        let (sine, cosine) = angle(index % steps).sine_cosine();
        Quat::from_axis_angle(Vec3::Z, angle(index / steps)) * Vec3::new(10.0 + 3.0 * cosine, 0.0, 3.0 * sine)
    };
    let cell = |index: u32| {
        let at = |i: u32, j: u32| (index / steps + i) % steps * steps + (index + j) % steps;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
    };
    ((0..steps * steps).map(vertex).collect(), (0..steps * steps).flat_map(cell).collect())
}

/// Times a query on a large mesh, from poses 1.5 m above its top.
fn above_mesh<T>(bencher: Bencher, mut query: impl FnMut(&Shape<f32>, Pose<f32>) -> Option<T>) {
    let (vertices, triangles) = ring(128);
    let (mesh, mut angle) = (Shape::triangle_mesh(&vertices, &triangles).unwrap(), 0.0);
    bencher.bench_local(|| {
        angle = (angle + 2.4) % std::f32::consts::TAU;
        let pose =
            Pose::from_rotation(Quat::from_axis_angle(Vec3::Z, angle)) * Pose::from_translation([10.0, 0.0, 4.5]);
        black_box(query(&mesh, pose).expect("the mesh is in reach"))
    });
}

#[divan::bench]
fn closest_point_on_mesh(bencher: Bencher) {
    above_mesh(bencher, |mesh, pose| closest_point(mesh, pose.translation, f32::MAX));
}

#[divan::bench]
fn capsule_cast_at_mesh(bencher: Bencher) {
    let (capsule, mut scratch) = (Shape::capsule(0.3, 0.6).unwrap(), Scratch::default());
    let options = CastOptions::default().with_gap(0.02).with_sliding(true);
    above_mesh(bencher, |mesh, pose| shape_cast(mesh, &capsule, pose, -Vec3::Z, options, &mut scratch));
}

#[divan::bench]
fn impact_of_tumbling_box_on_mesh(bencher: Bencher) {
    let (cube, mut scratch) = (Shape::cuboid([0.1; 3]).unwrap(), Scratch::default());
    let options = ImpactOptions::default().with_gap(5e-4).with_graze(5e-3);
    above_mesh(bencher, |mesh, pose| {
        let sweep = Sweep::new(pose).with_translation([0.0, 0.0, -2.0]).with_rotation([0.3, 0.4, 0.0]);
        time_of_impact(mesh, &Sweep::new(Pose::IDENTITY), &cube, &sweep, options, &mut scratch)
    });
}

#[divan::bench(args = [32, 224], sample_count = 1)]
fn decomposition_of_ring(bencher: Bencher, steps: u32) {
    let (vertices, triangles) = ring(steps);
    bencher.bench(|| Shape::convex_decomposition(&vertices, &triangles, DecompositionOptions::default()).unwrap());
}

/// Shows that a warm query allocates nothing.
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}
