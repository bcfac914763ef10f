//! A gap along a normal bounds a signed distance from below, and a point on each shape bounds it from above. So an
//! answer that has both proves itself.

use kinetra_collision::{Shape, ShapeView};
use kinetra_math::{Pose, Scalar, Vec3};

use super::in_each_type;
use super::oracle::{assert_near, extent, level, parts};
use super::samples::{KINDS, PLANE, Samples};

#[test]
fn the_closest_point_of_a_convex_shape_proves_itself() {
    fn check<S: Scalar>(error: f64) {
        let (mut samples, mut inside) = (Samples::new(), 0);
        let directions: Vec<_> = (0..200).map(|_| samples.direction()).collect();
        for index in 0..2400 {
            let (shape, pose) = (samples.shape(index % (PLANE + 1)), samples.pose(2.0));
            // Many lie on an axis, or at the centre, where the nearest point is not unique.
            let point = samples.direction() * [0.0, 0.05, 0.3, 0.7, 3.0][index % 5];
            let found =
                shape.cast::<S>().unwrap().closest_point(pose.cast(), (pose * point).cast(), S::MAX).unwrap().unwrap();
            let (at, normal) = (pose.inverse_point(found.point.cast()), pose.rotation.inverse() * found.normal.cast());
            let distance = found.distance.to_f64();
            assert_near(level(&shape, at), 0.0, error);
            assert_near((at + normal * distance - point).length(), 0.0, error);
            assert_near(normal.dot(point) - extent(&shape, normal), distance, error);
            assert!(directions.iter().all(|&along| along.dot(point) - extent(&shape, along) < distance + error));
            inside += usize::from(distance < 0.0);
        }
        assert!(inside > 600);
    }
    in_each_type!(check);
}

#[test]
fn the_closest_point_among_parts_is_that_of_brute_force() {
    fn check<S: Scalar>(error: f64) {
        let mut samples = Samples::new();
        for kind in (PLANE + 1..KINDS).cycle().take(30) {
            let shape = samples.shape(kind);
            let (converted, parts) = (shape.cast::<S>().unwrap(), parts(&shape));
            for _ in 0..60 {
                let (point, limit) = (samples.point(1.3), samples.number(0.0, 1.0));
                let dot = Shape::sphere(1e-9).unwrap();
                let to_part = |(_, pose, part): &(_, Pose<f64>, Shape<f64>)| {
                    part.distance(*pose, &dot, Pose::from_translation(point), f64::MAX).unwrap().unwrap().distance
                };
                let expected = parts.iter().map(to_part).fold(f64::MAX, f64::min);
                let Some(found) = converted.closest_point(Pose::IDENTITY, point.cast(), S::from_f64(limit)).unwrap()
                else {
                    assert!(expected > limit - error);
                    continue;
                };
                let (at, distance) = (found.point.cast(), found.distance.to_f64());
                assert!(distance <= limit + error);
                assert_near((at + found.normal.cast() * distance - point).length(), 0.0, error);
                let (_, pose, part) = parts.iter().find(|part| part.0 == found.part).unwrap();
                assert_near(level(part, pose.inverse_point(at)), 0.0, error);
                if matches!(shape.view(), ShapeView::HeightField(_)) && expected < 0.0 {
                    assert!(distance <= expected + error);
                } else {
                    assert_near(distance, expected, error);
                }
            }
        }
    }
    in_each_type!(check);
}

#[test]
fn a_point_in_terrain_is_pushed_up_and_not_to_the_side_of_its_cell() {
    let slope =
        Shape::height_field(&(0..441).map(|at| 0.075 * f64::from(at % 21 - 10)).collect::<Vec<_>>(), 21, [0.1; 2], 2.0);
    let found = slope.unwrap().closest_point(Pose::IDENTITY, [0.0, 0.03, -0.5], 0.0).unwrap().unwrap();
    assert_near(found.distance, -0.4, 1e-12);
    assert_near((found.normal - Vec3::new(-0.6, 0.0, 0.8)).length(), 0.0, 1e-12);
}

#[test]
fn distances_and_overlaps_of_every_pair_prove_themselves_and_miss_no_part() {
    fn check<S: Scalar>(error: f64) {
        let (mut samples, mut counts) = (Samples::new(), [0; 3]);
        for (of_a, of_b) in (0..6 * KINDS * KINDS).map(|index| (index % KINDS, index / KINDS % KINDS)) {
            if of_a == PLANE && of_b == PLANE {
                continue;
            }
            let (a, b, at_a, at_b) = (samples.shape(of_a), samples.shape(of_b), samples.pose(1.4), samples.pose(1.4));
            let (parts_a, parts_b, limit) = (parts(&a), parts(&b), samples.number(0.0, 2.0));
            let mut expected = f64::MAX;
            for ((_, in_a, a), (_, in_b, b)) in parts_a.iter().flat_map(|a| parts_b.iter().map(move |b| (a, b))) {
                let found = a.distance(at_a * *in_a, b, at_b * *in_b, expected.max(0.0)).unwrap();
                expected = expected.min(found.map_or(expected, |found| found.distance));
            }
            let (a, b) = (a.cast::<S>().unwrap(), b.cast::<S>().unwrap());
            let overlaps = a.overlaps(at_a.cast(), &b, at_b.cast()).unwrap();
            assert!(overlaps == (expected < 0.0) || expected.abs() < error, "kinds {of_a} and {of_b}");
            let Some(found) = a.distance(at_a.cast(), &b, at_b.cast(), S::from_f64(limit)).unwrap() else {
                assert!(expected > limit - error, "kinds {of_a} and {of_b}");
                counts[0] += 1;
                continue;
            };
            let (distance, normal, points) =
                (found.distance.to_f64(), found.normal.cast(), found.points.map(Vec3::cast));
            // The polytope that finds a depth only approaches a curved shape.
            let error = if expected < 0.0 { error.max(-2e-3 * expected) } else { error };
            assert_near(distance, expected, error);
            assert_near((points[1] - points[0]).length(), distance.abs(), error);
            assert_near((points[1] - points[0]).dot(normal), distance, error);
            for (side, (parts, pose, outward)) in
                [(&parts_a, at_a, normal), (&parts_b, at_b, -normal)].into_iter().enumerate()
            {
                let (_, local, part) = parts.iter().find(|part| part.0 == found.parts[side]).unwrap();
                let pose = pose * *local;
                let (at, outward) = (pose.inverse_point(points[side]), pose.rotation.inverse() * outward);
                assert_near(level(part, at), 0.0, error);
                assert_near(extent(part, outward), at.dot(outward), error);
            }
            counts[1 + usize::from(overlaps)] += 1;
        }
        assert!(counts.iter().all(|&count| count > 80), "{counts:?}");
    }
    in_each_type!(check);
}

#[test]
fn two_planes_are_apart_only_if_they_face_each_other() {
    let (plane, above) = (Shape::<f64>::plane(), Pose::from_translation([1.0, 2.0, 3.0]));
    let ceiling = Pose::new(above.translation, [0.0, 1.0, 0.0, 0.0].into());
    assert!(plane.overlaps(Pose::IDENTITY, &plane, above).unwrap());
    assert_eq!(plane.distance(Pose::IDENTITY, &plane, ceiling, 5.0).unwrap().unwrap().distance, 3.0);
}
