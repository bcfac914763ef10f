//! The time of one call of the narrow phase in `f32`, on pairs like those in a pile: `cargo bench --bench contacts`.
//!
//! With a row's name as its argument, as in `"box, box Stacked"`, it runs that row's default method long enough to profile.

use std::hint::black_box;
use std::time::Instant;

use kinetra_collision::internal::{PairCache, Scratch, collide};
use kinetra_collision::{ConvexMethod, Shape, ShapeError};
use kinetra_math::{Pose, Quat, Vec3};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const PAIRS: usize = 2000;
const STEPS: usize = 8;
const MARGIN: f32 = 0.02;

struct Random(TestRng);

impl Random {
    fn vector(&mut self) -> Vec3<f32> {
        [(); 3].map(|()| self.0.next_u32() as f32 / 2_147_483_648.0 - 1.0).into()
    }

    fn direction(&mut self) -> Vec3<f32> {
        self.vector().normalized().unwrap_or(Vec3::Z)
    }

    fn hull(&mut self, vertices: usize) -> Result<Shape<f32>, ShapeError> {
        let points: Vec<_> = (0..vertices).map(|_| self.direction().scale(Vec3::new(0.7, 0.6, 0.5))).collect();
        Shape::convex_hull(&points)
    }
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    /// Level, one on the other.
    Stacked,
    /// At random, overlapping by a millimetre.
    Touching,
    /// At random, 10 cm apart.
    Near,
}

/// The poses of `b` for each pair, step by step. It turns by about a milliradian a step.
fn poses([a, b]: [&Shape<f32>; 2], layout: Layout, random: &mut Random) -> Vec<[Pose<f32>; STEPS]> {
    let (mut scratch, mut out) = (Scratch::default(), Vec::new());
    let path = |_| {
        let mut pose = match layout {
            Layout::Stacked => Pose::from_translation(Vec3::Z * 2.0 + random.vector() * 0.4),
            _ => Pose::new(random.direction() * 1.2, Quat::from_rotation_vector(random.vector() * 3.0)),
        };
        let wanted = if matches!(layout, Layout::Near) { 0.1 } else { -0.001 };
        out.clear();
        let distance =
            collide(a, b, &pose, 3.0, ConvexMethod::GjkEpa, &mut PairCache::default(), &mut scratch, &mut out);
        pose.translation += out[0].normal * (wanted - distance);
        [(); STEPS]
            .map(|()| Pose::new(pose.translation, Quat::from_rotation_vector(random.vector() * 5e-4) * pose.rotation))
    };
    (0..PAIRS).map(path).collect()
}

/// Nanoseconds for a call, at best of several runs. Each pair keeps its cache if `warm`.
fn time([a, b]: [&Shape<f32>; 2], poses: &[[Pose<f32>; STEPS]], method: ConvexMethod, warm: bool) -> f64 {
    let (mut caches, mut scratch, mut out) = (vec![PairCache::default(); PAIRS], Scratch::default(), Vec::new());
    let run = |step: usize| {
        let start = Instant::now();
        for (path, cache) in poses.iter().zip(&mut caches) {
            *cache = if warm { *cache } else { PairCache::default() };
            out.clear();
            black_box((collide(a, b, &path[step % STEPS], MARGIN, method, cache, &mut scratch, &mut out), &out));
        }
        start.elapsed().as_secs_f64() * 1e9 / PAIRS as f64
    };
    (0..2 * STEPS).map(run).fold(f64::MAX, f64::min)
}

fn main() -> Result<(), ShapeError> {
    let mut random = Random(TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]));
    let (cube, capsule, ball) = (Shape::cuboid([0.5; 3])?, Shape::capsule(0.3, 0.4)?, Shape::sphere(0.5)?);
    let (small, large, cylinder) = (random.hull(16)?, random.hull(32)?, Shape::cylinder(0.5, 0.5)?);
    let terrain = Shape::height_field(&[0.0; 41 * 41], 41, [0.5; 2], 1.0)?;
    let (all, loose) = ([Layout::Stacked, Layout::Touching, Layout::Near], [Layout::Touching, Layout::Near]);
    let cases = [
        ("sphere, sphere", [&ball, &ball], &loose[..]),
        ("sphere, box", [&ball, &cube], &loose),
        ("capsule, capsule", [&capsule, &capsule], &loose),
        ("capsule, box", [&capsule, &cube], &loose),
        ("box, box", [&cube, &cube], &all),
        ("box, hull", [&cube, &large], &loose),
        ("hull, hull", [&small, &large], &loose),
        ("cylinder, cylinder", [&cylinder, &cylinder], &all),
        ("height field, box", [&terrain, &cube], &[Layout::Stacked]),
    ];
    let only = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    println!("{:<20}{:<10}{:>8}{:>10}{:>8}{:>8}{:>8}", "ns per call", "", "Auto", "Auto cold", "GjkEpa", "Sat", "Mpr");
    for (name, shapes, layouts) in cases {
        for &layout in layouts {
            if only.as_ref().is_some_and(|only| *only != format!("{name} {layout:?}")) {
                continue;
            }
            let poses = poses(shapes, layout, &mut random);
            if let Some(only) = &only {
                let runs = (0..60).map(|_| time(shapes, &poses, ConvexMethod::Auto, true));
                println!("{only:<30}{:>8.0}", runs.fold(f64::MAX, f64::min));
                continue;
            }
            let methods = [ConvexMethod::Auto, ConvexMethod::GjkEpa, ConvexMethod::Sat, ConvexMethod::Mpr];
            let [auto, epa, sat, mpr] = methods.map(|method| time(shapes, &poses, method, true));
            let (cold, layout) = (time(shapes, &poses, ConvexMethod::Auto, false), format!("{layout:?}"));
            println!("{name:<20}{layout:<10}{auto:>8.0}{cold:>10.0}{epa:>8.0}{sat:>8.0}{mpr:>8.0}");
        }
    }
    Ok(())
}
