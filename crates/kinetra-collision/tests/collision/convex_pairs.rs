//! Every pair of convex shapes, under every method, against their support functions.

use kinetra_collision::internal::{PairCache, Scratch, collide};
use kinetra_collision::{ConvexMethod, Shape};
use kinetra_math::{Fixed, Pose, Quat, Scalar, Vec3};

use crate::samples::{CONVEX_KINDS, METHODS, Samples, Touch, Tracked, V, gap, highest, in_every_type, reach};
use crate::terrain::{field, grid};

/// Features are kept until another is better by a thousandth of the half thickness; two such choices can add up.
const SLACK: f64 = 2.0 / 1024.0;

struct Case {
    a: Shape<f64>,
    b: Shape<f64>,
    a_from_b: Pose<f64>,
    size: f64,
}

impl Case {
    /// Deep, grazing or apart, and often with the centres lined up.
    fn new(samples: &mut Samples, kinds: [usize; 2], size: f64) -> Self {
        let (a, b) = (samples.convex(kinds[0], size), samples.convex(kinds[1], size));
        let offset = samples.vector(-1.2, 1.2) * size;
        let offset = [offset, offset, offset, Vec3::Z * offset.z, Vec3::new(offset.x, 0.0, offset.z)][samples.below(5)];
        let mut a_from_b = Pose::new(offset, samples.rotation());
        if samples.below(2) == 0 {
            let (touches, distance) = Tracked::<f64>::new(&a, &b).afresh(a_from_b, 9.0 * size, ConvexMethod::GjkEpa);
            let wanted = [0.0, 1e-4, -1e-4, 1e-2, -1e-2][samples.below(5)] * size;
            a_from_b.translation += touches[0].normal * (wanted - distance);
        }
        Self { a, b, a_from_b, size }
    }

    fn gap(&self, direction: V) -> f64 {
        gap(&self.a, &self.b, self.a_from_b, direction)
    }

    /// The normal parts the shapes by the depth given, and each point is on both surfaces.
    fn check(&self, samples: &mut Samples, touch: &Touch, method: ConvexMethod, label: &str) {
        let (tolerance, separation) = (SLACK * self.size, touch.separation());
        let along = self.gap(touch.normal);
        assert!((along - separation).abs() <= tolerance, "{label}: gap {along} along {touch:?}");
        if method != ConvexMethod::Mpr {
            let best = highest(samples, touch.normal, |direction| self.gap(direction));
            assert!(best <= separation + tolerance, "{label}: {best} beats {touch:?}");
        }
        // The normal of MPR need not join two points of the surfaces.
        let aside = if method == ConvexMethod::Mpr { 1.0 } else { 0.0 };
        for &(on_a, separation, _) in &touch.points {
            for (shape, pose, point) in
                [(&self.a, Pose::IDENTITY, on_a), (&self.b, self.a_from_b, on_a + touch.normal * separation)]
            {
                let outside = highest(samples, touch.normal, |way| point.dot(way) - reach(shape, pose, way));
                assert!(outside <= aside * separation.abs() + 2.0 * tolerance, "{label}: {outside} outside, {touch:?}");
            }
        }
    }
}

fn methods_agree<S: Scalar>(seed: u8, rounds: usize) {
    let mut samples = Samples::new(seed);
    for round in 0..rounds * CONVEX_KINDS * CONVEX_KINDS {
        let kinds = [round % CONVEX_KINDS, round / CONVEX_KINDS % CONVEX_KINDS];
        let size = [1.0, 1e-3, 1e3, 0.05][samples.below(4)];
        let case = Case::new(&mut samples, kinds, size);
        let (margin, tolerance) = (0.2 * size, SLACK * size);
        let (exact, distance) =
            Tracked::<f64>::new(&case.a, &case.b).afresh(case.a_from_b, 9.0 * size, ConvexMethod::GjkEpa);
        let (mut forward, mut backward) = (Tracked::<S>::new(&case.a, &case.b), Tracked::<S>::new(&case.b, &case.a));
        for method in METHODS {
            let label = format!("{} {method:?} round {round} kinds {kinds:?} size {size} {:?}", S::NAME, case.a_from_b);
            let (touches, bound) = forward.afresh(case.a_from_b, margin, method);
            assert!(bound <= distance.max(0.0) + 1e-5 * size, "{label}: bound {bound} above {distance}");
            if (distance - margin).abs() <= tolerance {
                continue;
            }
            assert_eq!(touches.len(), usize::from(distance < margin), "{label}: {exact:?}");
            let Some(touch) = touches.first() else { continue };
            case.check(&mut samples, touch, method, &label);
            let swapped = backward.afresh(case.a_from_b.inverse(), margin, method).0[0].separation();
            for found in [touch.separation(), swapped] {
                let is_least = method != ConvexMethod::Mpr || distance > tolerance;
                assert!(found <= distance + tolerance, "{label}: {found} for {distance}");
                assert!(!is_least || found >= distance - tolerance, "{label}: {found} for {distance}");
            }
        }
    }
}

#[test]
fn methods_agree_in_double_precision() {
    methods_agree::<f64>(1, 12);
}

#[test]
fn methods_agree_in_single_precision() {
    methods_agree::<f32>(2, 30);
}

#[test]
fn methods_agree_in_fixed_point() {
    methods_agree::<Fixed>(3, 12);
}

#[test]
fn a_warm_cache_follows_a_moving_pair() {
    fn check<S: Scalar>() {
        let mut samples = Samples::new(4);
        for round in 0..2 * CONVEX_KINDS * CONVEX_KINDS {
            let kinds = if round % 2 == 0 { [6, 6] } else { [round / 2 % CONVEX_KINDS, round / 2 / CONVEX_KINDS] };
            let mut case = Case::new(&mut samples, kinds, 1.0);
            let (mut warm, mut cold) = (Tracked::<S>::new(&case.a, &case.b), Tracked::<f64>::new(&case.a, &case.b));
            let turn = Quat::from_rotation_vector(samples.vector(-0.01, 0.01));
            for step in 0..12 {
                case.a_from_b.rotation = turn * case.a_from_b.rotation;
                let (exact, distance) = cold.afresh(case.a_from_b, 9.0, ConvexMethod::GjkEpa);
                let wanted = [-0.002, -0.002, -0.001, -0.002, 0.01, 0.05][step % 6];
                case.a_from_b.translation += exact[0].normal * (wanted - distance);
                let distance = cold.afresh(case.a_from_b, 9.0, ConvexMethod::GjkEpa).1;
                let (touches, bound) = warm.collide(case.a_from_b, 0.02, ConvexMethod::Auto);
                let label = format!("{} round {round} step {step} kinds {kinds:?}", S::NAME);
                assert!(bound <= distance.max(0.0) + 1e-5, "{label}: bound {bound} above {distance}");
                assert_eq!(touches.len(), usize::from(distance < 0.02), "{label}");
                touches.iter().for_each(|touch| case.check(&mut samples, touch, ConvexMethod::Auto, &label));
            }
        }
    }
    in_every_type!(check);
}

#[test]
fn a_small_shape_meets_a_huge_box_squarely() {
    fn check<S: Scalar>() {
        let (mut samples, ground) = (Samples::new(5), Shape::cuboid([500.0, 500.0, 1.0]).unwrap());
        for round in 0..20 * CONVEX_KINDS {
            let shape = samples.convex(round % CONVEX_KINDS, 0.2);
            let mut pose = Pose::new(samples.vector(-400.0, 400.0), samples.rotation());
            let wanted = [-0.01, -0.001, 0.0, 0.001, 0.01][samples.below(5)];
            pose.translation.z += 1.0 + wanted + reach(&shape, pose, -Vec3::Z);
            let (touches, _) = Tracked::<S>::new(&ground, &shape).afresh(pose, 0.02, ConvexMethod::Auto);
            let label = format!("{} round {round}: {wanted} {touches:?}", S::NAME);
            assert!((touches[0].normal - Vec3::Z).length() < 1e-5, "{label}");
            assert!((touches[0].separation() - wanted).abs() < 1e-3, "{label}");
        }
    }
    in_every_type!(check);
}

#[test]
fn a_cylinder_grazes_a_box_edge_near_the_origin_and_far_from_it() {
    fn check<S: Scalar>(method: ConvexMethod, shift: f64) {
        let (cylinder, cuboid) = (Shape::cylinder(0.5, 0.925).unwrap(), Shape::cuboid([0.05, 0.75, 0.5]).unwrap());
        let upright = Pose::new(Vec3::new(10.97, 0.925, 61.02 - shift), Quat::between(Vec3::Z, Vec3::Y));
        let relative = upright.cast::<S>().inverse_mul(Pose::from_translation([11.5, 0.75, 60.5 - shift]).cast());
        let (touches, _) = Tracked::<S>::new(&cylinder, &cuboid).afresh(relative.cast(), 0.02, method);
        let normal = upright.rotation * touches[0].normal;
        assert!((touches[0].separation() + 0.01958).abs() < 1e-4, "{touches:?}");
        assert!((normal - Vec3::new(0.9991, 0.0, -0.0416)).length() < 0.5_f64.to_radians(), "{normal:?}");
    }
    for method in [ConvexMethod::Auto, ConvexMethod::GjkEpa, ConvexMethod::Sat] {
        in_every_type!(check, method, 0.0);
        in_every_type!(check, method, 60.0);
    }
}

#[test]
fn coincident_shapes_have_a_depth_and_a_normal_that_parts_them() {
    fn check<S: Scalar>(a: &Shape<f64>, b: &Shape<f64>, offset: f64, depth: Option<f64>) {
        let pose = Pose::from_translation([offset; 3]);
        for method in METHODS {
            let touch = &Tracked::<S>::new(a, b).afresh(pose, 0.0, method).0[0];
            let label = format!("{} {method:?} {a:?} {touch:?}", S::NAME);
            assert!((gap(a, b, pose, touch.normal) - touch.separation()).abs() < SLACK, "{label}");
            assert!(depth.is_none_or(|depth| (touch.separation() + depth).abs() < 1e-5), "{label}");
        }
    }
    let (cube, small) = (Shape::cuboid([0.5; 3]).unwrap(), Shape::cuboid([0.05; 3]).unwrap());
    in_every_type!(check, &cube, &Shape::sphere(1.0).unwrap(), 0.5, Some(1.0));
    in_every_type!(check, &cube, &cube, 0.0, Some(1.0));
    in_every_type!(check, &cube, &small, 0.0, Some(0.55));
    let mut samples = Samples::new(6);
    for kind in 0..CONVEX_KINDS {
        let shape = samples.convex(kind, 1.0);
        in_every_type!(check, &shape, &shape, 0.0, None);
    }
}

#[test]
fn needles_and_plates_of_unlike_sizes_have_the_right_depth() {
    fn check<S: Scalar>() {
        let mut samples = Samples::new(77);
        for round in 0..20 * CONVEX_KINDS * CONVEX_KINDS {
            let sizes = [[1e-3, 1.0, 1e3][samples.below(3)], [1.0, 30.0][samples.below(2)]];
            let [a, b] = [(round, sizes[0]), (round / CONVEX_KINDS, sizes[1])].map(|(kind, size)| {
                let proportions = Vec3::from([(); 3].map(|()| [1.0, 0.7, 0.01][samples.below(3)]));
                samples.with_sizes(kind % CONVEX_KINDS, proportions * size)
            });
            let (large, small) = (a.outer_radius().max(b.outer_radius()), a.outer_radius().min(b.outer_radius()));
            let (mut pose, mut exact) =
                (Pose::new(samples.vector(-1.2, 1.2) * large, samples.rotation()), Tracked::<f64>::new(&a, &b));
            let (touches, distance) = exact.afresh(pose, 9.0 * large, ConvexMethod::GjkEpa);
            pose.translation +=
                touches[0].normal * ([0.0, 1e-4, -1e-4, 1e-2, -1e-3][samples.below(5)] * small - distance);
            let (touches, distance) = exact.afresh(pose, 9.0 * large, ConvexMethod::GjkEpa);
            let tolerance = SLACK * small + 40.0 * S::EPSILON.to_f64().max(1e-9) * large.max(1.0);
            let label = format!("{} round {round}, {distance}", S::NAME);
            assert!((gap(&a, &b, pose, touches[0].normal) - distance).abs() <= tolerance, "{label}: {touches:?}");
            let mut pair = Tracked::<S>::new(&a, &b);
            for _ in ["cold", "warm"] {
                let (touches, _) = pair.collide(pose, distance.max(0.0) + 2.0 * tolerance, ConvexMethod::Auto);
                assert!(
                    touches.len() == 1 && (touches[0].separation() - distance).abs() <= tolerance,
                    "{label}: {touches:?}"
                );
            }
        }
    }
    in_every_type!(check);
}

#[test]
fn a_pose_that_is_not_finite_ends_without_a_panic_and_leaves_the_scratch_usable() {
    let mut samples = Samples::new(78);
    let mut shapes: Vec<_> = (0..CONVEX_KINDS).map(|kind| samples.convex(kind, 1.0)).collect();
    let compound = Shape::compound([(Pose::IDENTITY, shapes[6].clone())]).unwrap();
    shapes.extend([compound, Shape::plane(), grid(2, 1.0, |x, _| x), field(2, 1.0, |x, _| x)]);
    let bad =
        [f64::NAN, f64::INFINITY].map(|x| [Pose::from_translation([x, 0.0, 0.0]), Pose::from_rotation([x; 4].into())]);
    let (mut scratch, mut out) = (Scratch::default(), Vec::new());
    for (a, b) in shapes.iter().flat_map(|a| shapes[..CONVEX_KINDS].iter().map(move |b| (a, b))) {
        for (method, pose) in
            METHODS.into_iter().flat_map(|method| bad.as_flattened().iter().map(move |pose| (method, pose)))
        {
            collide(a, b, pose, 0.02, method, &mut PairCache::default(), &mut scratch, &mut out);
            out.clear();
            let good = Pose::from_translation([0.1, 0.05, 0.02]);
            let reused = collide(a, b, &good, 0.02, method, &mut PairCache::default(), &mut scratch, &mut out);
            assert_eq!(reused, Tracked::<f64>::new(a, b).afresh(good, 0.02, method).1);
        }
    }
}
