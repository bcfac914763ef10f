use kinetra_collision::{Interior, Ray, Shape, ShapeView};
use kinetra_math::{Pose, Scalar, Vec3};

use super::in_each_type;
use super::oracle::{assert_near, extent, level, lowest, parts};
use super::samples::{CONVEX_KINDS, KINDS, Samples, torus};

fn cast<S: Scalar>(
    shape: &Shape<S>,
    origin: Vec3<f64>,
    direction: Vec3<f64>,
    interior: Interior,
) -> Option<(f64, Vec3<f64>, u32)> {
    let hit =
        shape.cast_ray(Pose::IDENTITY, &Ray::new(origin.cast(), direction.cast()).with_interior(interior)).unwrap()?;
    Some((hit.distance.to_f64(), hit.normal.cast(), hit.part))
}

#[test]
fn a_hit_is_on_the_surface_and_nothing_lies_before_it() {
    fn check<S: Scalar>(error: f64) {
        let (mut samples, mut hits, mut misses) = (Samples::new(), [0; KINDS], 0);
        for kind in (0..12 * KINDS).map(|index| index % KINDS) {
            let shape = samples.shape(kind);
            let (converted, parts) = (shape.cast::<S>().unwrap(), parts(&shape));
            for _ in 0..40 {
                let (direction, max_distance) = (samples.direction(), samples.number(1.0, 8.0));
                let origin = samples.point(0.8) - direction * samples.number(-0.5, 4.0);
                let ray = Ray::new(origin.cast(), direction.cast()).with_max_distance(S::from_f64(max_distance));
                let hit = converted.cast_ray(Pose::IDENTITY, &ray).unwrap();
                let end = hit.map_or(max_distance, |hit| hit.distance.to_f64());
                assert!(end <= max_distance + error);
                for (part, pose, piece) in &parts {
                    let level_at = |distance: f64| level(piece, pose.inverse_point(origin + direction * distance));
                    let least = lowest(end, level_at);
                    if let ShapeView::TriangleMesh(_) = piece.view() {
                        assert!(level_at(least) > 1e-9 || least > end - 10.0 * error, "passed through triangle {part}");
                    } else {
                        assert!(end == 0.0 || level_at(least) > -error, "passed through part {part} of kind {kind}");
                    }
                    let Some(hit) = hit.filter(|hit| hit.part == *part) else { continue };
                    assert!(level_at(end) < error, "hit nothing in kind {kind}");
                    let normal = pose.rotation.inverse() * hit.normal.cast();
                    assert_near(normal.length(), 1.0, error);
                    assert!(hit.normal.cast().dot(direction) < error);
                    if end > 0.0 {
                        assert_near(
                            extent(piece, normal),
                            normal.dot(pose.inverse_point(origin + direction * end)),
                            error,
                        );
                        hits[kind] += 1;
                    }
                }
                misses += usize::from(hit.is_none());
            }
        }
        assert!(hits.iter().all(|&count| count > 40) && misses > 500, "{hits:?} {misses}");
    }
    in_each_type!(check);
}

#[test]
fn a_ray_from_inside_stops_leaves_or_passes_as_asked() {
    fn check<S: Scalar>(error: f64) {
        let (mut samples, mut inside) = (Samples::new(), 0);
        for kind in (0..400).map(|index| index % CONVEX_KINDS) {
            let (shape, origin, direction) = (samples.shape(kind), samples.point(0.3), samples.direction());
            if level(&shape, origin) < -0.01 {
                let converted = shape.cast::<S>().unwrap();
                let (distance, normal, _) = cast(&converted, origin, direction, Interior::Solid).unwrap();
                assert!(distance == 0.0 && (normal + direction).length() < error);
                assert_eq!(cast(&converted, origin, direction, Interior::Ignored), None);
                let (distance, normal, _) = cast(&converted, origin, direction, Interior::Hollow).unwrap();
                assert_near(level(&shape, origin + direction * distance), 0.0, error);
                assert_near(extent(&shape, normal), normal.dot(origin + direction * distance), error);
                assert!(normal.dot(direction) > 0.0);
                inside += 1;
            }
        }
        assert!(inside > 100);

        let ground = Shape::height_field(&[1.0; 9], 3, [1.0; 2], 0.5).unwrap().cast::<S>().unwrap();
        let buried = Vec3::new(0.25, 0.5, 0.75);
        for (direction, way_out) in [(Vec3::Z, 0.25), (-Vec3::Z, 0.25), (-Vec3::X, 1.25), (Vec3::Y, 0.5)] {
            assert_eq!(cast(&ground, buried, direction, Interior::Solid).unwrap().0, 0.0);
            assert_eq!(cast(&ground, buried, direction, Interior::Ignored), None);
            let (distance, normal, _) = cast(&ground, buried, direction, Interior::Hollow).unwrap();
            assert_near(distance, way_out, error);
            assert_near(normal.dot(direction), 1.0, error);
        }
    }
    in_each_type!(check);
}

#[test]
fn a_ray_that_leaves_a_surface_does_not_hit_it() {
    let ground = Shape::height_field(&[1.0; 4], 2, [1.0; 2], 0.5);
    let shapes =
        [Shape::sphere(1.0), Shape::cuboid([1.0; 3]), Shape::capsule(0.5, 0.5), Shape::cylinder(1.0, 1.0), ground];
    for shape in shapes.map(Result::unwrap) {
        assert_eq!(cast(&shape, Vec3::Z, Vec3::Z, Interior::Solid), None);
        let (distance, normal, _) = cast(&shape, Vec3::Z, -Vec3::Z, Interior::Ignored).unwrap();
        assert_eq!((distance, normal), (0.0, Vec3::Z));
    }
}

#[test]
fn small_shapes_are_hit_from_far_away() {
    fn check<S: Scalar>(_: f64) {
        let (size, far) = (0.004, 2000.0);
        let corners = [-size, size].map(|x| [-size, size].map(|y| [-size, size].map(|z| Vec3::new(x, y, z))));
        let shapes = [
            Shape::sphere(size),
            Shape::capsule(size, size),
            Shape::cylinder(size, size),
            Shape::cone(2.0 * size, size),
            Shape::cuboid([size; 3]),
            Shape::ellipsoid([size, 2.0 * size, 3.0 * size]),
            Shape::convex_hull(corners.as_flattened().as_flattened()),
        ];
        for shape in shapes.map(|shape| shape.unwrap().cast::<S>().unwrap()) {
            let (distance, normal, _) = cast(&shape, Vec3::X * far, -Vec3::X, Interior::Solid).unwrap();
            assert_near(distance, far - size, 2.5e-4);
            assert!(normal.x > 0.7);
            assert_eq!(cast(&shape, Vec3::new(far, 2.1 * size, 0.0), -Vec3::X, Interior::Solid), None);
        }
    }
    in_each_type!(check);
}

#[test]
fn no_ray_slips_between_triangles() {
    fn check<S: Scalar>(error: f64) {
        let mut samples = Samples::new();
        for scale in [0.01, 1.0, 300.0] {
            let heights: Vec<_> = (0..144).map(|_| samples.number(0.0, 0.2 * scale)).collect();
            let terrain = Shape::height_field(&heights, 12, [0.7 * scale, 0.9 * scale], scale).unwrap();
            let ShapeView::HeightField(field) = terrain.view() else { panic!() };
            let corners: Vec<_> = (0..242).flat_map(|part| field.triangle(part).unwrap()).collect();
            let triangles: Vec<_> = (0..242).map(|part| [0, 1, 2].map(|corner| 3 * part + corner)).collect();
            let shapes =
                [Shape::triangle_mesh(&corners, &triangles).unwrap(), terrain].map(|shape| shape.cast::<S>().unwrap());
            for (index, ends) in corners.windows(2).enumerate() {
                let target = ends[0] + (ends[1] - ends[0]) * [0.0, 0.5, 0.3][index / 3 % 3];
                if index % 3 == 2 || target.abs().max_component() > 3.5 * scale {
                    continue;
                }
                for direction in [-Vec3::Z, (samples.point(0.4) - Vec3::Z).normalized().unwrap()] {
                    for shape in &shapes {
                        let hit = cast(shape, target - direction * (20.0 * scale), direction, Interior::Solid);
                        assert_near(hit.unwrap().0, 20.0 * scale, error * scale.max(1.0));
                    }
                }
            }
        }
    }
    in_each_type!(check);
}

#[test]
fn all_hits_come_in_order_and_in_the_world_frame() {
    let (vertices, triangles) = torus(2.0, 0.5, [96, 48]);
    let pose = Samples::new().pose(5.0);
    let ray = Ray::new(pose * Vec3::new(-4.0, 0.01, 0.01), pose.rotation * (Vec3::X * 3.0));
    let ring = Shape::triangle_mesh(&vertices, &triangles).unwrap();
    let hits = ring.cast_ray_all(pose, &ray).unwrap();
    assert_eq!(hits.len(), 4);
    for (hit, distance) in hits.iter().zip([1.5, 2.5, 5.5, 6.5]) {
        assert_near(hit.distance, distance, 2e-3);
        assert_near(hit.normal.dot(pose.rotation * Vec3::X), -1.0, 5e-3);
    }
    assert_eq!(ring.cast_ray(pose, &ray).unwrap(), Some(hits[0]));
    assert_eq!(ring.cast_ray_all(pose, &ray.with_max_distance(5.0)).unwrap(), hits[..2]);

    let ridges = Shape::height_field(&[[0.0, 1.0, 0.0, 1.0, 0.0]; 2].concat(), 5, [1.0; 2], 2.0).unwrap();
    let hits = ridges.cast_ray_all(Pose::IDENTITY, &Ray::new([-3.0, 0.125, 0.5], Vec3::X)).unwrap();
    assert_eq!(hits.iter().map(|hit| hit.distance).collect::<Vec<_>>(), [1.5, 3.5]);
}
