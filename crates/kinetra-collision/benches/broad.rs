//! Both broad phases, in a step where every box moves. Near-linear means that items per second hold up with the count.

use std::hint::black_box;

use divan::Bencher;
use divan::counter::ItemsCount;
use kinetra_collision::Aabb;
use kinetra_collision::broad::{Bvh, SweepAndPrune};
use kinetra_math::{Quat, Vec3};

const COUNTS: [u32; 3] = [10_000, 30_000, 100_000];

#[derive(Clone, Copy, Debug)]
enum Layout {
    Cloud,
    PlaneX,
    PlaneY,
    PlaneZ,
    PlaneTilted,
    LineX,
    LineY,
    LineZ,
    LineDiagonal,
}

use Layout::*;
const LAYOUTS: [Layout; 9] = [Cloud, PlaneX, PlaneY, PlaneZ, PlaneTilted, LineX, LineY, LineZ, LineDiagonal];

/// Three numbers in 0..1 that look random.
fn scatter(seed: u32) -> Vec3<f32> {
    let mixed = (0..3).fold(u64::from(seed) + 1, |bits, _| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    Vec3::from([1, 22, 43].map(|shift| (mixed >> shift & 0x1f_ffff) as f32 / 2_097_152.0))
}

/// Metre cubes in random order, each overlapping about one other whatever the count, and how each moves in a step.
fn boxes(layout: Layout, count: u32) -> Vec<(Vec3<f32>, Vec3<f32>)> {
    let diagonal = Vec3::repeat(1.0).normalized().unwrap_or(Vec3::Z);
    let (dimensions, axis) = match layout {
        Cloud => (3, Vec3::Z),
        PlaneX => (2, Vec3::X),
        PlaneY => (2, Vec3::Y),
        PlaneZ => (2, Vec3::Z),
        PlaneTilted => (2, diagonal),
        LineX => (1, Vec3::X),
        LineY => (1, Vec3::Y),
        LineZ => (1, Vec3::Z),
        LineDiagonal => (1, diagonal),
    };
    let side = 2.0 * (1..).find(|side: &u32| side.pow(dimensions) >= count).unwrap_or(1) as f32;
    let shape = [Vec3::Z, Vec3::X + Vec3::Y, Vec3::repeat(1.0)][dimensions as usize - 1];
    let place = |seed: u32| Quat::between(Vec3::Z, axis) * (scatter(seed) - Vec3::repeat(0.5)).scale(shape);
    (0..count).map(|item| (place(item) * side, place(item + count) * 0.1)).collect()
}

/// Times `step` on boxes that swing to and fro.
fn run(bencher: Bencher, layout: Layout, count: u32, mut step: impl FnMut(&[Aabb<f32>]) -> usize) {
    let (boxes, mut steps) = (boxes(layout, count), 0_i32);
    let mut advance = || {
        steps += 1;
        let swing = (steps % 32 - 16).abs() as f32;
        let centers = boxes.iter().map(|&(center, motion)| center + motion * swing);
        centers.map(|center| Aabb::new(center, center).expanded(0.5)).collect::<Vec<_>>()
    };
    assert!(step(&advance()) > count as usize / 8, "the boxes should overlap");
    let advance = std::cell::RefCell::new(advance);
    let bencher = bencher.counter(ItemsCount::new(count)).with_inputs(|| advance.borrow_mut()());
    bencher.bench_local_refs(|aabbs| black_box(step(aabbs)));
}

#[divan::bench(consts = COUNTS, args = LAYOUTS, sample_count = 16, sample_size = 1)]
fn hierarchy<const COUNT: u32>(bencher: Bencher, layout: Layout) {
    let mut bvh = Bvh::default();
    run(bencher, layout, COUNT, |aabbs| {
        let mut pairs = 0;
        bvh.set_many((0..).zip(aabbs.iter().copied()));
        bvh.pairs(|_, _| pairs += 1);
        pairs
    });
}

/// The calls that suit a step in which few boxes move. In this random order, a large tree misses the cache.
#[divan::bench(consts = COUNTS, args = [Cloud, PlaneZ, LineX], sample_count = 16, sample_size = 1)]
fn hierarchy_item_by_item<const COUNT: u32>(bencher: Bencher, layout: Layout) {
    let mut bvh = Bvh::default();
    run(bencher, layout, COUNT, |aabbs| {
        let mut pairs = 0;
        (0..).zip(aabbs).for_each(|(item, aabb)| bvh.set(item, aabb));
        (0..).zip(aabbs).for_each(|(item, aabb)| bvh.overlapping(aabb, |other| pairs += usize::from(item < other)));
        pairs
    });
}

#[divan::bench(consts = COUNTS, args = LAYOUTS, sample_count = 16, sample_size = 1)]
fn sweep_and_prune<const COUNT: u32>(bencher: Bencher, layout: Layout) {
    let mut sweep = SweepAndPrune::default();
    run(bencher, layout, COUNT, |aabbs| {
        let mut pairs = 0;
        sweep.pairs((0..).zip(aabbs).map(|(item, &aabb)| (item, aabb, true)), |_, _| pairs += 1);
        pairs
    });
}

fn main() {
    divan::main();
}
