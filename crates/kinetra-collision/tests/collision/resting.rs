//! Shapes at rest get full manifolds, which keep their points and features.

use std::f64::consts::FRAC_PI_2;

use kinetra_collision::internal::PairCache;
use kinetra_collision::{ConvexMethod, Shape};
use kinetra_math::{Pose, Quat, Scalar, Vec3};

use crate::samples::{CONVEX_KINDS, Samples, Touch, Tracked, V, in_every_type, reach};
use crate::terrain::{cube_corners, field, grid};

fn prism(sides: u32, radius: f64, half_height: f64) -> Shape<f64> {
    let turned = |k: u32| Quat::from_axis_angle(Vec3::Z, f64::from(k) * 4.0 * FRAC_PI_2 / f64::from(sides));
    let corners = (0..sides).flat_map(|k| [half_height, -half_height].map(|z| turned(k) * Vec3::new(radius, 0.0, z)));
    Shape::convex_hull(&corners.collect::<Vec<_>>()).unwrap()
}

/// Level floors of every kind, with the height of their tops.
fn floors() -> Vec<(Shape<f64>, f64)> {
    vec![
        (Shape::plane(), 0.0),
        (Shape::cuboid([3.0, 3.0, 0.5]).unwrap(), 0.5),
        (prism(7, 3.0, 0.5), 0.5),
        (Shape::cylinder(3.0, 0.5).unwrap(), 0.5),
        (grid(2, 4.0, |_, _| 0.0), 0.0),
        (grid(24, 0.11, |_, _| 0.0), 0.0),
        (field(24, 0.11, |_, _| 0.0), 0.0),
    ]
}

/// Of a convex polygon whose corners come in any order.
fn area(touch: &Touch) -> f64 {
    let at: Vec<V> = touch.points.iter().map(|point| point.0).collect();
    let by_diagonals = |[a, b, c, d]: [usize; 4]| (at[a] - at[b]).cross(at[c] - at[d]).length() / 2.0;
    [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2]].map(by_diagonals).into_iter().fold(0.0, f64::max)
}

#[test]
fn shapes_rest_on_every_floor_without_jitter() {
    fn check<S: Scalar>(shape: &Shape<f64>, rotation: Quat<f64>, count: usize, extent: f64) {
        let mut samples = Samples::new(7);
        for (index, (floor, top)) in floors().iter().enumerate() {
            let rotation = Quat::from_axis_angle(Vec3::Z, 0.4) * rotation;
            let height = top + reach(shape, Pose::from_rotation(rotation), -Vec3::Z) - 0.002;
            let (mut pair, mut first) = (Tracked::<S>::new(floor, shape), None);
            for _ in 0..8 {
                let shaken = Quat::from_rotation_vector(samples.vector(-1e-5, 1e-5)) * rotation;
                let pose = Pose::new(Vec3::new(0.313, -0.171, height) + samples.vector(-1e-5, 1e-5), shaken);
                let (touches, _) = pair.collide(pose, 0.02, ConvexMethod::Auto);
                let label = format!("{} floor {index}, {count} points over {extent}: {touches:?}", S::NAME);
                let [touch] = &touches[..] else { panic!("{label}") };
                assert!((touch.normal - Vec3::Z).length() < 1e-4 && touch.points.len() == count, "{label}");
                assert!(
                    touch.points.iter().all(|at| (at.1 + 0.002).abs() < 5e-5 && (at.0.z - top).abs() < 5e-5),
                    "{label}"
                );
                let span = (touch.points[0].0 - touch.points[count - 1].0).length();
                assert!(if count == 4 { area(touch) } else { span } >= 0.99 * extent, "{label}");
                assert_eq!(first.get_or_insert(touch.features()), &touch.features(), "{label}");
            }
        }
    }
    let (upright, lying) = (Quat::IDENTITY, Quat::from_axis_angle(Vec3::X, FRAC_PI_2));
    let (cylinder, cone) = (Shape::cylinder(0.3, 0.4).unwrap(), Shape::cone(0.3, 0.2).unwrap());
    in_every_type!(check, &Shape::cuboid([0.3, 0.2, 0.1]).unwrap(), upright, 4, 0.24);
    in_every_type!(check, &prism(8, 0.3, 0.2), upright, 4, 0.18);
    in_every_type!(check, &cylinder, upright, 4, 0.18);
    in_every_type!(check, &cone, upright, 4, 0.18);
    in_every_type!(check, &cylinder, lying, 2, 0.8);
    in_every_type!(check, &cone, Quat::between(Vec3::new(0.8, 0.0, 0.6), -Vec3::Z), 2, 0.5);
    in_every_type!(check, &Shape::capsule(0.2, 0.4).unwrap(), lying, 2, 0.8);
    in_every_type!(check, &Shape::sphere(0.2).unwrap(), upright, 1, 0.0);
    in_every_type!(check, &Shape::ellipsoid([0.3, 0.2, 0.1]).unwrap(), upright, 1, 0.0);
}

#[test]
fn a_tumbling_shape_keeps_its_deepest_point_on_every_floor() {
    fn check<S: Scalar>() {
        let mut samples = Samples::new(8);
        for (index, (floor, top)) in floors().iter().enumerate() {
            for round in 0..12 * CONVEX_KINDS {
                let shape = samples.convex(round % CONVEX_KINDS, 0.3);
                let mut pose = Pose::new(samples.vector(-0.4, 0.4), samples.rotation());
                let wanted = [-0.01, -0.001, 0.0, 0.01][samples.below(4)];
                pose.translation.z += top + wanted + reach(&shape, pose, -Vec3::Z);
                let (touches, bound) = Tracked::<S>::new(floor, &shape).afresh(pose, 0.02, ConvexMethod::Auto);
                let label = format!("{} floor {index} round {round}, {wanted}: {touches:?}", S::NAME);
                let [touch] = &touches[..] else { panic!("{label}") };
                assert!((touch.normal - Vec3::Z).length() < 1e-3, "{label}");
                assert!((touch.separation() - wanted).abs() < 0.6e-3 && bound <= wanted.max(0.0) + 1e-5, "{label}");
            }
        }
    }
    in_every_type!(check);
}

#[test]
fn equal_shapes_stack_on_four_steady_points() {
    fn check<S: Scalar>(shape: &Shape<f64>, least_area: f64) {
        let (mut samples, mut pair, mut first) = (Samples::new(9), Tracked::<S>::new(shape, shape), None);
        for _ in 0..50 {
            let shaken = Quat::from_rotation_vector(samples.vector(-2e-5, 2e-5));
            let pose = Pose::new(Vec3::Z * 0.999 + samples.vector(-2e-5, 2e-5), shaken);
            let touch = &pair.collide(pose, 0.02, ConvexMethod::Auto).0[0];
            assert!(touch.points.len() == 4 && area(touch) > 0.99 * least_area, "{touch:?}");
            assert_eq!(first.get_or_insert(touch.features()), &touch.features(), "{} {touch:?}", S::NAME);
        }
    }
    in_every_type!(check, &Shape::cuboid([0.5; 3]).unwrap(), 1.0);
    in_every_type!(check, &Shape::cylinder(0.5, 0.5).unwrap(), 0.5);
    in_every_type!(check, &prism(8, 0.5, 0.5), 0.5);
}

#[test]
fn parallel_edges_touch_at_both_ends_of_what_they_share() {
    fn check<S: Scalar>(a: &Shape<f64>, b: &Shape<f64>, offset: [f64; 2], separation: f64) {
        let pose = Pose::from_translation([offset[0], offset[1], 0.3]);
        let touch = &Tracked::<S>::new(a, b).afresh(pose, 0.02, ConvexMethod::Auto).0[0];
        let mut heights: Vec<_> = touch.points.iter().map(|point| point.0.z).collect();
        heights.sort_by(f64::total_cmp);
        assert!(heights.len() == 2 && (heights[0] + 0.2).abs() < 1e-3 && (heights[1] - 0.5).abs() < 1e-3, "{touch:?}");
        assert!(touch.points.iter().all(|point| (point.1 - separation).abs() < 1e-4), "{touch:?}");
    }
    let (capsule, cylinder) = (Shape::capsule(0.25, 0.5).unwrap(), Shape::cylinder(0.25, 0.5).unwrap());
    let cube = Shape::cuboid([0.5; 3]).unwrap();
    for (a, b) in [(&capsule, &capsule), (&cylinder, &cylinder), (&capsule, &cylinder)] {
        in_every_type!(check, a, b, [0.294, 0.392], -0.01);
    }
    in_every_type!(check, &cube, &capsule, [0.644, 0.692], -0.01);
    in_every_type!(check, &cube, &cylinder, [0.644, 0.692], -0.01);
    in_every_type!(check, &cube, &cube, [1.006, 1.008], 0.01);
}

#[test]
fn a_small_box_stands_at_the_rim_of_a_wide_cylinder() {
    let (table, cube) = (Shape::cylinder(2.0, 0.5).unwrap(), Shape::cuboid([0.02; 3]).unwrap());
    for step in 0..16 {
        let at = Quat::from_axis_angle(Vec3::Z, f64::from(step) * 0.1) * Vec3::new(1.96, 0.0, 0.519);
        let touch =
            &Tracked::<f32>::new(&table, &cube).afresh(Pose::from_translation(at), 0.02, ConvexMethod::Auto).0[0];
        assert!(touch.points.len() == 4 && area(touch) > 0.99 * 0.04 * 0.04, "{touch:?}");
    }
}

#[test]
fn the_cache_of_a_pair_is_small() {
    assert!(size_of::<PairCache<f32>>() <= 32);
}

#[test]
fn boxes_overlap_in_the_same_patch_as_their_hulls() {
    let (mut samples, mut compared) = (Samples::new(17), 0);
    for round in 0..1500 {
        let halves = [(); 2].map(|()| [Vec3::repeat(0.5), samples.vector(0.2, 1.0)][round % 2]);
        let boxes = halves.map(|half| Shape::cuboid(half).unwrap());
        let hulls = halves.map(|half| {
            Shape::convex_hull(&cube_corners(1.0).iter().map(|at| at.scale(half)).collect::<Vec<_>>()).unwrap()
        });
        let yaw = [samples.between(-3.0, 3.0), FRAC_PI_2 / 2.0, 0.0][samples.below(3)];
        let rotation = Quat::from_axis_angle(Vec3::Z, yaw)
            * Quat::between(Vec3::Z, [Vec3::X, -Vec3::Y, Vec3::Z][samples.below(3)]);
        let mut offset = samples.vector(-0.3, 0.3).scale(Vec3::new(1.0, samples.below(2) as f64, 0.0));
        offset.z = halves[0].z + reach(&boxes[1], Pose::from_rotation(rotation), -Vec3::Z) - 0.002;
        let pose = Pose::new(offset * [1.0, -1.0][samples.below(2)], rotation);
        let fast = &Tracked::<f32>::new(&boxes[0], &boxes[1]).afresh(pose, 0.02, ConvexMethod::Auto).0[0];
        let general = &Tracked::<f64>::new(&hulls[0], &hulls[1]).afresh(pose, 0.02, ConvexMethod::GjkEpa).0[0];
        assert!((fast.normal - general.normal).length() < 1e-5, "{fast:?} {general:?}");
        if general.points.len() == 4 && fast.points.len() == 4 {
            // Of more than four corners, the two may keep different ones.
            let ratio = area(fast) / area(general);
            assert!(
                (0.7..1.0 / 0.7).contains(&ratio) && (yaw != 0.0 || (ratio - 1.0).abs() < 0.01),
                "{fast:?} {general:?}"
            );
            compared += 1;
        }
    }
    assert!(compared > 1400, "only {compared} patches had four corners");
}
