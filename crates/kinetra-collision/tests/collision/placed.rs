//! Contacts and penetration in the world's frame.

use kinetra_collision::{ConvexMethod, QueryError, Shape};
use kinetra_math::{Pose, Quat, Scalar, Vec3};

use crate::samples::{CONVEX_KINDS, METHODS, Samples, gap, in_every_type};

#[test]
fn moving_by_the_depth_parts_the_pair_and_less_does_not() {
    fn check<S: Scalar>() {
        let (mut samples, mut overlaps) = (Samples::new(40), 0);
        for round in 0..3 * CONVEX_KINDS * CONVEX_KINDS {
            let size = [1e-3, 1.0, 1e3][round / (CONVEX_KINDS * CONVEX_KINDS)];
            let shapes = [round, round / CONVEX_KINDS].map(|kind| samples.convex(kind % CONVEX_KINDS, size));
            let [at_a, at_b] = [(); 2].map(|()| Pose::new(samples.vector(-0.6, 0.6) * size, samples.rotation()));
            let [a, b] = shapes.each_ref().map(|shape| shape.cast::<S>().unwrap());
            let test = |shift: Vec3<f64>, method| {
                a.penetration(at_a.cast(), &b, Pose::new(at_b.translation + shift, at_b.rotation).cast(), method)
                    .unwrap()
            };
            let (least, tolerance) = (test(Vec3::ZERO, ConvexMethod::GjkEpa), 1e-4 * size);
            for method in METHODS {
                let (found, label) = (test(Vec3::ZERO, method), format!("{} {method:?} round {round}", S::NAME));
                assert_eq!(found.is_some(), least.is_some(), "{label}");
                let (Some(found), Some(least)) = (found, least) else { continue };
                let (normal, depth) = (found.normal.cast::<f64>(), found.depth.to_f64());
                let along = gap(&shapes[0], &shapes[1], at_a.inverse_mul(at_b), at_a.rotation.inverse() * normal);
                assert!((along + depth).abs() < tolerance, "{label}: {along} {found:?}");
                assert!(((found.points[0] - found.points[1]).cast() - normal * depth).length() < tolerance, "{label}");
                assert_eq!(test(normal * (depth + tolerance), method), None, "{label}");
                if method != ConvexMethod::Mpr {
                    assert!((depth - least.depth.to_f64()).abs() < tolerance, "{label}: {found:?} {least:?}");
                    assert!(test(normal * (depth - 10.0 * tolerance), method).is_some(), "{label}");
                }
                overlaps += 1;
            }
        }
        assert!(overlaps > 300, "only {overlaps} overlaps were tried");
    }
    in_every_type!(check);
}

#[test]
fn contacts_are_given_in_the_frame_of_the_poses() {
    let wall = Pose::new(Vec3::new(5.0, 0.0, 0.0), Quat::between(Vec3::Z, -Vec3::X));
    let (ball, at) = (Shape::sphere(0.5).unwrap(), Pose::from_translation([4.6, 2.0, 3.0]));
    let manifolds = ball.contacts(at, &Shape::plane(), wall, 0.0, ConvexMethod::Auto).unwrap();
    let overlap = ball.penetration(at, &Shape::plane(), wall, ConvexMethod::Auto).unwrap().unwrap();
    let [contact] = manifolds[0].points() else { panic!("{manifolds:?}") };
    let found = [manifolds[0].normal(), contact.points[0], contact.points[1]];
    let expected = [Vec3::X, Vec3::new(5.1, 2.0, 3.0), Vec3::new(5.0, 2.0, 3.0)];
    assert!(found.iter().zip(expected).all(|(&found, expected)| (found - expected).length() < 1e-12), "{found:?}");
    assert!((overlap.depth - 0.1_f64).abs() < 1e-12 && overlap.points == contact.points, "{overlap:?}");
}

#[test]
fn bad_poses_and_margins_are_errors() {
    let (ball, method) = (Shape::sphere(1.0).unwrap(), ConvexMethod::Auto);
    for bad in [Pose::from_translation([f64::NAN, 0.0, 0.0]), Pose::from_rotation([0.0; 4].into())] {
        assert_eq!(ball.contacts(bad, &ball, Pose::IDENTITY, 0.0, method), Err(QueryError::InvalidPose));
        assert_eq!(ball.penetration(Pose::IDENTITY, &ball, bad, method), Err(QueryError::InvalidPose));
    }
    for margin in [-1.0, f64::NAN, f64::INFINITY] {
        let found = ball.contacts(Pose::IDENTITY, &ball, Pose::IDENTITY, margin, method);
        assert!(matches!(found, Err(QueryError::InvalidLength { name: "margin", .. })), "{found:?}");
    }
}
