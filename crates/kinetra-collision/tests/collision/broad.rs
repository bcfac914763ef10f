//! Both broad phases, and the hierarchy's queries, against brute force.

use kinetra_collision::Aabb;
use kinetra_collision::broad::{Bvh, SweepAndPrune};
use kinetra_math::{Fixed, Scalar, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Boxes on a coarse lattice, so that many touch exactly; squashed into lines and planes by `spread`.
fn aabb(spread: [i32; 3]) -> impl Strategy<Value = Aabb<f64>> {
    let size = prop_oneof![30 => 0..4, 1 => 0..200];
    ([0..=spread[0], 0..=spread[1], 0..=spread[2]], [size.clone(), size.clone(), size]).prop_map(|(corner, size)| {
        let min = Vec3::from(corner.map(f64::from)) * 0.5;
        Aabb { min, max: min + Vec3::from(size.map(f64::from)) * 0.5 }
    })
}

type Edit = (u32, Option<Aabb<f64>>);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop_oneof![Just([30, 30, 30]), Just([0, 900, 0]), Just([80, 0, 80]), Just([0, 0, 0])].prop_flat_map(|spread| {
        prop::collection::vec((0..500_u32, prop::option::weighted(0.85, aabb(spread))), 1..1500)
    })
}

fn apply<S: Scalar>(edits: &[Edit]) -> (Bvh<S>, Vec<(u32, Aabb<S>)>) {
    let (mut bvh, mut boxes) = (Bvh::default(), std::collections::BTreeMap::new());
    for &(item, aabb) in edits {
        if let Some(aabb) = aabb {
            let aabb = Aabb { min: aabb.min.cast(), max: aabb.max.cast() };
            bvh.set(item, &aabb);
            boxes.insert(item, aabb);
        } else {
            bvh.remove(item);
            boxes.remove(&item);
        }
    }
    // Then most of them drift, for long enough that subtrees wear out.
    for step in 0..edits.len() as u32 % 24 {
        let moving = boxes.iter_mut().filter(|(item, _)| !(**item + step).is_multiple_of(5));
        bvh.set_many(moving.map(|(&item, aabb)| {
            let shift = Vec3::from([2, 3, 7].map(|period| f64::from(item % period) * 0.125 - 0.125)).cast();
            *aabb = Aabb::new(aabb.min + shift, aabb.max + shift);
            (item, *aabb)
        }));
    }
    assert_eq!(bvh.len(), boxes.len());
    (bvh, boxes.into_iter().collect())
}

fn check_pairs<S: Scalar>(edits: &[Edit]) {
    let (bvh, boxes) = apply::<S>(edits);
    let active = |item: u32| !item.is_multiple_of(3);
    let wanted = |a: u32, b: u32| a < b && (active(a) || active(b));
    let (mut expected, mut by_tree, mut by_sweep) = (vec![], vec![], vec![]);
    for &(a, aabb) in &boxes {
        expected.extend(boxes.iter().filter(|(b, other)| wanted(a, *b) && aabb.overlaps(*other)).map(|(b, _)| (a, *b)));
        bvh.overlapping(&aabb, |b| by_tree.extend(wanted(a, b).then_some((a, b))));
    }
    SweepAndPrune::default().pairs(boxes.iter().map(|&(item, aabb)| (item, aabb, active(item))), |a, b| {
        by_sweep.push((a.min(b), a.max(b)))
    });
    let (mut within, mut across, mut copy) = (vec![], vec![], Bvh::default());
    bvh.pairs(|a, b| within.extend(wanted(a.min(b), a.max(b)).then_some((a.min(b), a.max(b)))));
    bvh.pairs_with(&copy, |_, _| panic!("an empty tree has no pairs"));
    copy.set_many(boxes.iter().copied());
    bvh.pairs_with(&copy, |a, b| across.extend(wanted(a, b).then_some((a, b))));
    for mut found in [within, across] {
        found.sort_unstable();
        assert_eq!(found, expected);
    }
    by_tree.sort_unstable();
    by_sweep.sort_unstable();
    assert_eq!(by_tree, expected);
    assert_eq!(by_sweep, expected);
}

fn entry_time(aabb: &Aabb<f64>, origin: Vec3<f64>, direction: Vec3<f64>) -> Option<f64> {
    let (mut enter, mut leave) = (0.0_f64, 50.0_f64);
    for axis in 0..3 {
        let (low, high) = (aabb.min[axis] - origin[axis], aabb.max[axis] - origin[axis]);
        if direction[axis] != 0.0 {
            enter = enter.max((low / direction[axis]).min(high / direction[axis]));
            leave = leave.min((low / direction[axis]).max(high / direction[axis]));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enter <= leave).then_some(enter)
}

fn check_casts<S: Scalar>(edits: &[Edit], origin: Vec3<f64>, direction: Vec3<f64>) {
    let ((bvh, _), (_, boxes)) = (apply::<S>(edits), apply::<f64>(edits));
    let time = |item: u32| entry_time(&boxes.iter().find(|entry| entry.0 == item).unwrap().1, origin, direction);
    let point = Aabb { min: origin.cast(), max: origin.cast() };
    let mut visited = vec![];
    bvh.cast(&point, direction.cast(), S::from_int(50), |item, limit| {
        visited.push(item);
        limit
    });
    assert!(boxes.iter().all(|(item, _)| time(*item).is_none() || visited.contains(item)));

    let mut first = f64::INFINITY;
    bvh.cast(&point, direction.cast(), S::from_int(50), |item, limit| {
        first = first.min(time(item).unwrap_or(first));
        limit.smaller(S::from_f64(first))
    });
    assert_eq!(first, boxes.iter().filter_map(|(item, _)| time(*item)).fold(f64::INFINITY, f64::min));

    let distance = |aabb: &Aabb<f64>| (origin.max(aabb.min).min(aabb.max) - origin).length();
    let mut nearest = f64::INFINITY;
    bvh.near(&point, S::MAX, |item, _| {
        nearest = nearest.min(distance(&boxes.iter().find(|entry| entry.0 == item).unwrap().1));
        S::from_f64(nearest)
    });
    assert_eq!(nearest, boxes.iter().map(|(_, aabb)| distance(aabb)).fold(f64::INFINITY, f64::min));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn both_broad_phases_find_the_pairs_of_brute_force(edits in edits()) {
        check_pairs::<f32>(&edits);
        check_pairs::<Fixed>(&edits);
    }

    #[test]
    fn casts_and_distance_queries_miss_nothing(edits in edits(), origin in [-4..20, -4..20, -4..20], direction in [-2..3, -2..3, -2..3]) {
        let (origin, direction) = (Vec3::from(origin.map(f64::from)) * 0.5, Vec3::from(direction.map(f64::from)));
        check_casts::<f32>(&edits, origin, direction);
        check_casts::<Fixed>(&edits, origin, direction);
    }
}
