//! Times ray casts and convex distances beside Parry's, in `f32` and in turns, and checks that the answers agree.
//!
//! Run with `cargo run --release` from this folder. An argument keeps only the rows whose names contain it.

mod proof;
mod shapes;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use fastrand::Rng;
use kinetra_collision::Interior;
use kinetra_collision::internal::{Scratch, distance, ray_cast};
use kinetra_math::{Pose, Quat, Vec3};
use parry3d::query::{DefaultQueryDispatcher, QueryDispatcher, Ray};
use shapes::Twin;

/// Enough that the processor cannot learn the branches.
const CASES: usize = 20_000;
const ROUNDS: usize = 7;
/// Answers farther apart than this disagree (m).
const AGREEMENT: f32 = 2e-3;

/// Prints a row, and says whether all our answers stand. Each side gives the distance for a case's number. Where
/// they disagree, `is_proven` says whether ours is right.
fn race(
    name: &str,
    mut ours: impl FnMut(usize) -> Option<f32>,
    mut theirs: impl FnMut(usize) -> Option<f32>,
    is_proven: impl Fn(usize) -> bool,
) -> bool {
    if std::env::args().nth(1).is_some_and(|wanted| !name.contains(&wanted)) {
        return true;
    }
    let (mut disagreeing, mut unproven) = (0, 0);
    for case in 0..CASES {
        let (ours, theirs) = (ours(case), theirs(case));
        if ours.zip(theirs).map_or(ours != theirs, |(a, b)| (a - b).abs() > AGREEMENT) {
            disagreeing += 1;
            unproven += usize::from(!is_proven(case));
        }
    }
    let (mut our_time, mut their_time) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        our_time = our_time.min(nanoseconds(&mut ours));
        their_time = their_time.min(nanoseconds(&mut theirs));
    }
    println!("{name:34} {our_time:10.1} {their_time:10.1} {:8.2} {disagreeing:8} {unproven:8}", their_time / our_time);
    unproven == 0
}

fn nanoseconds(query: &mut impl FnMut(usize) -> Option<f32>) -> f64 {
    let start = Instant::now();
    for case in 0..CASES {
        black_box(query(case));
    }
    start.elapsed().as_secs_f64() * 1e9 / CASES as f64
}

/// `aim` gives a ray's origin and a point on it.
fn race_rays(shape: &Twin, mut aim: impl FnMut() -> (Vec3<f32>, Vec3<f32>)) -> bool {
    let rays: Vec<_> =
        (0..CASES).map(|_| aim()).map(|(from, to)| (from, (to - from).normalized().unwrap_or(Vec3::Z))).collect();
    let turned: Vec<_> =
        rays.iter().map(|&(from, along)| Ray::new(shapes::vector(from), shapes::vector(along))).collect();
    // Neither side may know the kind of shape in advance, nor skip the normal.
    race(
        &format!("ray: {}", shape.name),
        |case| {
            black_box(&ray_cast(black_box(&shape.ours), rays[case].0, rays[case].1, 100.0, Interior::Solid))
                .map(|hit| hit.distance)
        },
        |case| {
            black_box(&black_box(&shape.theirs).cast_local_ray_and_get_normal(&turned[case], 100.0, true))
                .map(|hit| hit.time_of_impact)
        },
        |case| proof::ray(shape, rays[case].0, rays[case].1),
    )
}

/// The shapes are apart, from nearly touching to a few sizes away: Parry's distance does not measure depth.
fn race_distances(a: &Twin, b: &Twin, rng: &mut Rng) -> bool {
    let place = || {
        Pose::new(shapes::direction(rng) * (0.8 + 3.0 * rng.f32()), Quat::from_rotation_vector(shapes::point(rng, 3.0)))
    };
    let apart = |pose: &Pose<f32>| a.ours.overlaps(Pose::IDENTITY, &b.ours, *pose) == Ok(false);
    let poses: Vec<_> = std::iter::repeat_with(place).filter(apart).take(CASES).collect();
    let (turned, mut scratch): (Vec<_>, _) = (poses.iter().copied().map(shapes::pose).collect(), Scratch::default());
    race(
        &format!("distance: {}, {}", a.name, b.name),
        |case| {
            black_box(&distance(black_box(&a.ours), black_box(&b.ours), poses[case], f32::MAX, &mut scratch))
                .map(|found| found.distance)
        },
        |case| {
            let found = DefaultQueryDispatcher.distance(&turned[case], black_box(&*a.theirs), black_box(&*b.theirs));
            black_box(&found).as_ref().ok().map(|found| found.distance)
        },
        |case| proof::separation(a, b, poses[case]),
    )
}

fn main() -> ExitCode {
    let (rng, mut agree) = (&mut Rng::with_seed(1), true);
    let convex = shapes::convex(rng);
    println!(
        "{:34} {:>10} {:>10} {:>8} {:>8} {:>8}",
        "query", "ours (ns)", "Parry (ns)", "speed-up", "disagree", "unproven"
    );
    for shape in convex.iter().chain(&[shapes::ring(32), shapes::ring(360)]) {
        agree &= race_rays(shape, || (shapes::direction(rng) * 4.0, shapes::point(rng, 0.7)));
    }
    for shape in [shapes::terrain(33), shapes::terrain(513)] {
        let mut near = |z: f32| shapes::point(rng, 1.0).scale(Vec3::new(3.0, 3.0, 0.05)) + Vec3::Z * z;
        agree &= race_rays(&shape, || (near(0.3), near(-0.16)));
    }
    for (a, b) in [
        (0, 0),
        (0, 2),
        (2, 0),
        (0, 3),
        (0, 5),
        (1, 1),
        (1, 2),
        (2, 2),
        (2, 3),
        (3, 3),
        (3, 4),
        (2, 5),
        (5, 5),
        (6, 6),
        (7, 7),
    ] {
        agree &= race_distances(&convex[a], &convex[b], rng);
    }
    if !agree {
        eprintln!("error: some of our answers disagree with Parry's and are unproven");
    }
    ExitCode::from(u8::from(!agree))
}
