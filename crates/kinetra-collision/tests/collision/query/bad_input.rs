use kinetra_collision::{CastOptions, ImpactOptions, QueryError, Ray, Shape, Sweep};
use kinetra_math::{Pose, Quat, Scalar, Vec3};

use super::in_each_type;
use super::samples::{KINDS, Samples};

#[test]
fn bad_input_is_a_typed_error() {
    let (ball, home) = (Shape::sphere(1.0).unwrap(), Pose::IDENTITY);
    let (ray, cast, rest, touch) =
        (Ray::new([0.0; 3], Vec3::X), CastOptions::default(), Sweep::new(home), ImpactOptions::default());
    for bad in [f64::NAN, f64::INFINITY, -1e300] {
        let vector = Vec3::new(0.0, bad, 0.0);
        for pose in [Pose::from_translation(vector), Pose::from_rotation(Quat::new(0.0, 0.0, 0.0, 0.0))] {
            assert_eq!(ball.cast_ray(pose, &ray), Err(QueryError::InvalidPose));
            assert_eq!(ball.cast_ray_all(pose, &ray), Err(QueryError::InvalidPose));
            assert_eq!(ball.closest_point(pose, Vec3::X, 1.0), Err(QueryError::InvalidPose));
            assert_eq!(ball.overlaps(home, &ball, pose), Err(QueryError::InvalidPose));
            assert_eq!(ball.distance(pose, &ball, home, 1.0), Err(QueryError::InvalidPose));
            assert_eq!(ball.cast_shape(home, &ball, pose, Vec3::X, cast), Err(QueryError::InvalidPose));
            assert_eq!(ball.time_of_impact(&rest, &ball, &Sweep::new(pose), touch), Err(QueryError::InvalidPose));
        }
        assert!(matches!(ball.cast_ray(home, &Ray::new(vector, Vec3::X)), Err(QueryError::InvalidVector { .. })));
        assert!(matches!(ball.closest_point(home, vector, 1.0), Err(QueryError::InvalidVector { .. })));
        assert!(matches!(
            ball.time_of_impact(&rest.with_translation(vector), &ball, &rest, touch),
            Err(QueryError::InvalidVector { .. })
        ));
        assert_eq!(
            ball.time_of_impact(&rest.with_rotation(vector), &ball, &rest, touch),
            Err(QueryError::InvalidRotation)
        );
        assert!(matches!(
            ball.cast_shape(home, &ball, home, Vec3::X, cast.with_gap(bad)),
            Err(QueryError::InvalidLength { .. })
        ));
    }
    for direction in [Vec3::ZERO, Vec3::new(1.0, f64::NAN, 0.0), Vec3::new(f64::INFINITY, 0.0, 0.0)] {
        assert_eq!(ball.cast_ray(home, &Ray::new(Vec3::X, direction)), Err(QueryError::InvalidDirection));
        assert_eq!(ball.cast_shape(home, &ball, home, direction, cast), Err(QueryError::InvalidDirection));
    }
    for limit in [f64::NAN, -1.0] {
        assert!(matches!(ball.cast_ray(home, &ray.with_max_distance(limit)), Err(QueryError::InvalidLength { .. })));
        assert!(matches!(ball.distance(home, &ball, home, limit), Err(QueryError::InvalidLength { .. })));
    }
    let far = Ray::new([-3.0, 0.0, 0.0], [1e-300, 0.0, 0.0]).with_max_distance(f64::INFINITY);
    assert_eq!(ball.cast_ray(home, &far).unwrap().unwrap().distance, 2.0);
}

#[test]
fn coincident_and_remote_shapes_give_finite_answers() {
    fn check<S: Scalar>(error: f64) {
        let mut samples = Samples::new();
        let shapes: Vec<_> = (0..KINDS).map(|kind| samples.shape(kind).cast::<S>().unwrap()).collect();
        let sound = |length: S, point: Vec3<S>, normal: Vec3<S>| {
            assert!(
                length.is_finite() && point.is_finite() && (normal.cast::<f64>().length() - 1.0).abs() < error,
                "{length} {point:?} {normal:?}"
            );
        };
        for (offset, a) in [0.0, 9e7].into_iter().flat_map(|offset| shapes.iter().map(move |a| (offset, a))) {
            let (home, pose) = (Pose::IDENTITY, Pose::from_translation([0.0, 0.0, offset]).cast::<S>());
            let at = a.closest_point(home, pose.translation, S::MAX).unwrap().unwrap();
            sound(at.distance, at.point, at.normal);
            for hit in a.cast_ray_all(home, &Ray::new(pose.translation, -Vec3::Z)).unwrap() {
                sound(hit.distance, Vec3::ZERO, hit.normal);
            }
            for b in &shapes {
                let apart = a.distance(home, b, pose, S::MAX).unwrap().unwrap();
                sound(apart.distance, apart.points[1], apart.normal);
                if let Some(hit) = a.cast_shape(home, b, pose, -Vec3::Z, CastOptions::default()).unwrap() {
                    sound(hit.distance, hit.point, hit.normal);
                }
                let wild =
                    Sweep::new(pose).with_translation(-pose.translation).with_rotation(Vec3::X * S::from_int(9000));
                if let Some(found) = a.time_of_impact(&Sweep::new(home), b, &wild, ImpactOptions::default()).unwrap() {
                    assert!(found.fraction >= S::ZERO && found.fraction <= S::ONE);
                    sound(found.separation, found.point, found.normal);
                }
            }
        }
    }
    in_each_type!(check);
}

#[test]
fn a_triangle_without_area_is_never_hit() {
    let vertices =
        [[0.0, 0.0, 1.0], [1.0, 0.0, 1.0], [2.0, 0.0, 1.0], [0.0, -1.0, 0.0], [3.0, -1.0, 0.0], [0.0, 2.0, 0.0]];
    let mesh = Shape::triangle_mesh(&vertices.map(Vec3::from), &[[0, 1, 2], [1, 1, 1], [3, 4, 5]]).unwrap();
    let hit = mesh.cast_ray(Pose::IDENTITY, &Ray::new([1.0, 0.0, 2.0], -Vec3::Z)).unwrap().unwrap();
    assert_eq!((hit.distance, hit.part), (2.0, 2));
    assert_eq!(mesh.closest_point(Pose::IDENTITY, [1.0, 0.0, 2.0], 9.0).unwrap().unwrap().part, 2);
}
