use kinetra_collision::{CastOptions, Shape};
use kinetra_math::{Pose, Quat, Scalar, Vec3};

use super::in_each_type;
use super::oracle::assert_near;
use super::samples::{KINDS, PLANE, Samples, floor};

#[test]
fn a_cast_stops_at_the_gap_and_is_clear_until_then() {
    fn check<S: Scalar>(error: f64) {
        let (mut samples, mut counts) = (Samples::new(), [0; 3]);
        for (index, of_a, of_b) in (0..8 * KINDS * KINDS).map(|index| (index, index % KINDS, index / KINDS % KINDS)) {
            if of_a == PLANE && of_b == PLANE {
                continue;
            }
            let (a, b, at_a, direction) =
                (samples.shape(of_a), samples.shape(of_b), samples.pose(0.5), samples.direction());
            let start = Pose::from_translation(direction * -4.0) * samples.pose(1.3);
            let (gap, limit) = ([0.0, 0.05][index % 2], samples.number(2.0, 9.0));
            let apart = |travel: f64| {
                a.distance(at_a, &b, Pose::from_translation(direction * travel) * start, f64::MAX).unwrap().unwrap()
            };
            let options = CastOptions::default().with_gap(S::from_f64(gap)).with_max_distance(S::from_f64(limit));
            let hit = a
                .cast::<S>()
                .unwrap()
                .cast_shape(at_a.cast(), &b.cast().unwrap(), start.cast(), direction.cast(), options)
                .unwrap();
            let (end, mut travel) = (hit.map_or(limit, |hit| hit.distance.to_f64()), 0.0);
            while travel < end {
                let room = apart(travel).distance - gap;
                assert!(room > -error, "kinds {of_a} and {of_b} are {room} apart after {travel} of {end}");
                travel += room.max(0.02);
            }
            counts[hit.map_or(0, |_| 1 + usize::from(end > 0.0))] += 1;
            let Some(hit) = hit else { continue };
            assert!(end <= limit + error && apart(end).distance < gap + error);
            if end > 0.0 {
                assert_near(apart(end).distance, gap, error);
                assert_near(hit.separation.to_f64(), gap, error);
                let (point, normal) = (hit.point.cast(), hit.normal.cast());
                assert!(normal.dot(direction) < error);
                let moved = Pose::from_translation(direction * end) * start;
                assert_near(a.closest_point(at_a, point, 1.0).unwrap().unwrap().distance.max(0.0), 0.0, error);
                assert_near(
                    b.closest_point(moved, point + normal * gap, 1.0).unwrap().unwrap().distance.max(0.0),
                    0.0,
                    error,
                );
            }
        }
        assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
    }
    in_each_type!(check);
}

#[test]
fn casts_are_accurate_against_huge_boxes_and_from_kilometres_away() {
    fn check<S: Scalar>(_: f64) {
        let drop = |ground: &Shape<f64>, shape: &Shape<f64>, start: [f64; 3]| {
            let (ground, shape, start) =
                (ground.cast::<S>().unwrap(), shape.cast().unwrap(), Pose::from_translation(start));
            let hit = ground
                .cast_shape(Pose::IDENTITY, &shape, start.cast(), -Vec3::Z, CastOptions::default())
                .unwrap()
                .unwrap();
            assert!(hit.normal.z.to_f64() > 0.9999, "{hit:?}");
            hit.distance.to_f64()
        };
        let corners = [[-3.0, -2.0, 0.0], [3.0, -2.0, 0.0], [0.0, 4.0, 0.0]].map(Vec3::from);
        let triangle = Shape::triangle_mesh(&corners, &[[0, 1, 2]]).unwrap();
        let shapes = [Shape::sphere(0.5), Shape::capsule(0.2, 0.3), Shape::cuboid([0.5; 3]), Shape::cylinder(0.3, 0.5)];
        for shape in shapes.map(Result::unwrap) {
            for half in [5.0, 50.0, 500.0] {
                for [x, y] in [[0.0, 0.0], [0.31, -0.77], [0.5, 0.5]] {
                    assert_near(
                        drop(&Shape::cuboid([half; 3]).unwrap(), &shape, [x * half, y * half, half + 2.0]),
                        1.5,
                        5e-4,
                    );
                }
            }
            assert_near(drop(&triangle, &shape, [0.1, 0.2, 6000.0]), 5999.5, 1e-2);
        }
    }
    in_each_type!(check);
}

#[test]
fn a_sliding_cast_crosses_seams_and_stops_at_walls() {
    fn check<S: Scalar>(error: f64) {
        let cube = Shape::cuboid([0.5; 3]).unwrap();
        let tiles =
            (0..64).map(|at| (Pose::from_translation([f64::from(at % 8), f64::from(at / 8), -0.5]), cube.clone()));
        let grounds = [
            floor(16, 0.5),
            Shape::height_field(&[0.0; 1089], 33, [0.5; 2], 1.0).unwrap(),
            Shape::compound(tiles).unwrap(),
        ];
        let shapes = [Shape::capsule(0.3, 0.6), Shape::cuboid([0.3, 0.3, 0.9]), Shape::cylinder(0.3, 0.9)];
        for ground in grounds.map(|ground| ground.cast::<S>().unwrap()) {
            for shape in shapes.iter().map(|shape| shape.as_ref().unwrap().cast::<S>().unwrap()) {
                for (gap, height) in [(0.02, 0.02), (0.02, 0.017), (0.0, 0.0)] {
                    let start =
                        Pose::new(Vec3::new(1.1, 1.2, 0.9 + height), Quat::from_axis_angle(Vec3::Z, 0.3)).cast();
                    let cast = |direction: [f64; 3], sliding: bool| {
                        let options = CastOptions::default()
                            .with_max_distance(S::from_int(5))
                            .with_gap(S::from_f64(gap))
                            .with_sliding(sliding);
                        let hit =
                            ground.cast_shape(Pose::IDENTITY, &shape, start, Vec3::from(direction).cast(), options);
                        hit.unwrap().map(|hit| hit.distance.to_f64())
                    };
                    assert_eq!(cast([1.0, 0.4, 0.0], true), None, "{shape:?} at {height}");
                    assert_eq!(cast([1.0, 0.0, 0.5], true), None);
                    assert_near(cast([1.0, 0.0, 0.5], false).unwrap(), 0.0, error);
                    assert_near(cast([1.0, 0.0, -0.1], true).unwrap(), 0.0, error);
                }
            }
        }
        let slab = Shape::cuboid([9.0, 9.0, 0.5]).unwrap();
        let room = Shape::compound([
            (Pose::from_translation([0.0, 0.0, -0.5]), slab),
            (Pose::from_translation([3.0, 0.0, 0.5]), cube),
        ]);
        let (ball, start) = (Shape::sphere(0.3).unwrap().cast().unwrap(), Pose::from_translation([0.0, 0.0, 0.32]));
        let options =
            CastOptions::default().with_gap(S::from_f64(0.02)).with_max_distance(S::from_f64(2.181)).with_sliding(true);
        let hit = room
            .unwrap()
            .cast::<S>()
            .unwrap()
            .cast_shape(Pose::IDENTITY, &ball, start.cast(), Vec3::X, options)
            .unwrap()
            .unwrap();
        assert_near(hit.distance.to_f64(), 2.18, error);
        assert_eq!((hit.parts, hit.normal), ([1, 0], -Vec3::X));
    }
    in_each_type!(check);
}

#[test]
fn a_shape_falls_through_a_hole_that_it_fits() {
    let holes: Vec<_> = (0..18).map(|part| part / 2 == 4).collect();
    let ground = Shape::height_field(&[0.0; 16], 4, [1.0; 2], 1.0).unwrap().with_holes(&holes).unwrap();
    let drop = |radius: f64| {
        let (ball, start) = (Shape::sphere(radius).unwrap(), Pose::from_translation([0.0, 0.0, 3.0]));
        ground.cast_shape(Pose::IDENTITY, &ball, start, -Vec3::Z, CastOptions::default()).unwrap()
    };
    assert_eq!(drop(0.49), None);
    assert_near(drop(1.3).unwrap().distance, 1.8, 1e-9);
}
