//! The hull builder, on clouds that are degenerate, noisy and large.

use kinetra_collision::{ConvexMethod, Shape, ShapeError, ShapeView};
use kinetra_math::{Pose, Quat, Scalar, Vec3};

use crate::samples::{Samples, Tracked, V, in_every_type, reach};
use crate::terrain::cube_corners;

/// Checks that the hull holds every point and that its faces are flat, convex and cover it. Gives its counts of
/// vertices and faces.
fn check(points: &[V]) -> [usize; 2] {
    let shape = Shape::convex_hull(points).unwrap();
    let ShapeView::ConvexHull(hull) = shape.view() else { panic!("not a hull") };
    let size = 2.0 * shape.aabb(Pose::IDENTITY).half_extents().max_component();
    let tolerance = 3e-5 * size;
    assert!(hull.vertices().iter().all(|vertex| points.contains(vertex)));
    for (normal, corners) in hull.faces() {
        let at = |k: usize| hull.vertices()[corners[k % corners.len()] as usize];
        assert!((normal.length() - 1.0).abs() < 1e-12 && corners.len() >= 3);
        assert!(points.iter().all(|&point| normal.dot(point - at(0)) <= tolerance), "a point is outside");
        for k in 0..corners.len() {
            assert!(normal.dot(at(k) - at(0)).abs() <= tolerance, "a face is not flat");
            assert!((at(k + 1) - at(k)).cross(at(k + 2) - at(k + 1)).dot(normal) > 0.0, "a face is not convex");
        }
    }
    let (mut samples, center) = (Samples::new(34), shape.mass_properties(1.0).center);
    for _ in 0..40 {
        let way = points[samples.below(points.len())] + points[samples.below(points.len())] * 0.37 - center * 1.37;
        let is_pierced = |(normal, corners): (V, &[u32])| {
            let at = |k: usize| hull.vertices()[corners[k % corners.len()] as usize] - center;
            let exit = way * (normal.dot(at(0)) / normal.dot(way));
            let is_inside =
                |k: usize| normal.cross(at(k + 1) - at(k)).normalized().unwrap().dot(exit - at(k)) >= -tolerance;
            normal.dot(way) > 0.0 && (0..corners.len()).all(is_inside)
        };
        assert!(hull.faces().any(is_pierced), "the faces leave a gap");
    }
    [hull.vertices().len(), hull.faces().len()]
}

#[test]
fn points_without_volume_are_an_error() {
    let line: Vec<_> = (0..20).map(|k| Vec3::new(0.1, 0.2, 0.3) * f64::from(k)).collect();
    let tilt = Quat::from_rotation_vector(Vec3::new(0.3, 0.5, 0.7));
    let plane: Vec<_> = (0..25).map(|k| tilt * Vec3::new(f64::from(k % 5), f64::from(k / 5), 0.0)).collect();
    let speck = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 1e-23);
    for points in [&[][..], &[Vec3::X], &line, &plane, &speck] {
        assert_eq!(Shape::convex_hull(points), Err(ShapeError::Flat));
    }
}

#[test]
fn repeated_corners_and_lattices_make_a_plain_cube() {
    assert_eq!(check(&cube_corners(0.5).repeat(50)), [8, 6]);
    let mut samples = Samples::new(30);
    for scale in [1e-3, 1.0, 1e3] {
        let turn = Quat::from_rotation_vector(samples.vector(-2.0, 2.0));
        let lattice = (0..216).map(|k| turn * Vec3::from([k % 6, k / 6 % 6, k / 36].map(f64::from)) * scale);
        assert_eq!(check(&lattice.map(|point| point.cast::<f32>().cast()).collect::<Vec<_>>()), [8, 6]);
    }
}

#[test]
fn any_cloud_gives_a_valid_hull() {
    let mut samples = Samples::new(31);
    for round in 0..240 {
        let scale = [1e-3, 1.0, 1e3][samples.below(3)];
        let pose = Pose::new(samples.vector(-1.0, 1.0) * [0.0, 30.0][samples.below(2)], samples.rotation());
        let (count, noise) = (12 + samples.below(150), [0.0, 1e-12, 1e-7, 1e-6, 1e-4][samples.below(5)]);
        let mut point = |k: usize| {
            let (inside, side) = (samples.vector(-1.0, 1.0), if k.is_multiple_of(2) { 1.0 } else { -1.0 });
            let point = match round % 6 {
                0 => inside,
                1 => samples.direction(),
                2 => inside.scale(Vec3::new(1.0, 1.0, 1e-3)),
                3 => inside.scale(Vec3::new(1.0, 3e-3, 3e-3)),
                4 => inside.scale(Vec3::new(1.0, 1.0, 0.0)).normalized().unwrap() + Vec3::Z * side,
                _ => Vec3::from(inside.to_array().map(|x| (2.0 * x).round())),
            };
            pose * (point + samples.vector(-noise, noise)) * scale
        };
        check(&(0..count).map(&mut point).collect::<Vec<_>>());
    }
}

#[test]
fn a_hull_of_five_thousand_points_finds_its_lowest_vertex() {
    fn lowest<S: Scalar>(hull: &Shape<f64>) {
        let (mut samples, mut pair) = (Samples::new(33), Tracked::<S>::new(&Shape::plane(), hull));
        for _ in 0..300 {
            let pose = Pose::new(Vec3::Z * 2.0, samples.rotation());
            let height = pair.afresh(pose, 0.0, ConvexMethod::Auto).1;
            assert!((height + reach(hull, pose, -Vec3::Z)).abs() < 1e-6, "{} {pose:?}", S::NAME);
        }
    }
    let mut samples = Samples::new(32);
    let points: Vec<_> = (0..5000).map(|_| samples.direction().scale(Vec3::new(1.0, 0.6, 0.3))).collect();
    assert!(check(&points)[0] > 4900);
    in_every_type!(lowest, &Shape::convex_hull(&points).unwrap());
    let turned = |k: i32| Quat::from_axis_angle(Vec3::Z, f64::from(k / 2) * std::f64::consts::TAU / 500.0);
    let drum: Vec<_> = (0..1000).map(|k| turned(k) * Vec3::new(1.0, 0.0, f64::from(k % 2))).collect();
    assert_eq!(check(&drum), [1000, 502]);
    in_every_type!(lowest, &Shape::convex_hull(&drum).unwrap());
}
