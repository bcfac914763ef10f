use kinetra_collision::{Impact, ImpactOptions, Shape, Sweep};
use kinetra_math::{Pose, Quat, Real, Scalar, Vec3};

use super::in_each_type;
use super::oracle::assert_near;
use super::samples::{KINDS, PLANE, Samples, floor};

/// A start, a translation and a rotation.
type Motion = (Pose<f64>, Vec3<f64>, Vec3<f64>);

const AT_REST: Motion = (Pose::IDENTITY, Vec3::ZERO, Vec3::ZERO);

fn sweep<S: Scalar>((start, translation, rotation): Motion) -> Sweep<S> {
    Sweep::new(start.cast()).with_translation(translation.cast()).with_rotation(rotation.cast())
}

fn shifting(start: [f64; 3], translation: [f64; 3]) -> Motion {
    (Pose::from_translation(start), translation.into(), Vec3::ZERO)
}

/// As a world asks: with a gap of half a millimetre, and ignoring grazes of five.
fn impact<S: Scalar>(a: &Shape<f64>, of_a: Motion, b: &Shape<f64>, of_b: Motion) -> Option<Impact<S>> {
    let options = ImpactOptions::default().with_gap(S::from_f64(5e-4)).with_graze(S::from_f64(5e-3));
    a.cast::<S>().unwrap().time_of_impact(&sweep(of_a), &b.cast().unwrap(), &sweep(of_b), options).unwrap()
}

#[test]
fn tumbling_shapes_stop_at_the_gap_and_are_clear_until_then() {
    fn check<S: Scalar>(error: f64) {
        let (mut samples, mut counts) = (Samples::new(), [0; 2]);
        for (index, of_a, of_b) in (0..5 * KINDS * KINDS).map(|index| (index, index % KINDS, index / KINDS % KINDS)) {
            let (a, b, direction) = (samples.shape(of_a), samples.shape(of_b), samples.direction());
            let start = Pose::from_translation(direction * -4.0) * samples.pose(1.5);
            let motions = [
                (samples.pose(0.5), samples.point(1.0), samples.point([0.0, 1.5][index % 2])),
                (start, direction * samples.number(1.0, 8.0), samples.point([0.0, 0.5, 4.0][index % 3])),
            ];
            let (centers, gap) = ([samples.point(0.3), samples.point(0.3)], [0.0, 0.01][index / 2 % 2]);
            let pose = |side: usize, time: f64| {
                let (start, translation, rotation) = motions[side];
                let turned = Quat::from_rotation_vector(rotation * time) * start.rotation;
                Pose::new(start * centers[side] + translation * time - turned * centers[side], turned)
            };
            let room =
                |time: f64| a.distance(pose(0, time), &b, pose(1, time), f64::MAX).unwrap().unwrap().distance - gap;
            if (of_a == PLANE && of_b == PLANE) || room(0.0) < 0.01 {
                continue;
            }
            let [sweep_a, sweep_b] = [0, 1].map(|side| sweep::<S>(motions[side]).with_center(centers[side].cast()));
            let options = ImpactOptions::default().with_gap(S::from_f64(gap));
            let found = a.cast().unwrap().time_of_impact(&sweep_a, &b.cast().unwrap(), &sweep_b, options).unwrap();
            let (end, mut time) = (found.map_or(1.0, |found| found.fraction.to_f64()), 0.0);
            while time < end {
                let room = room(time);
                // Parts that come within the gap and never touch are no impact.
                assert!(room + gap > -error, "kinds {of_a} and {of_b} are {room} apart at {time} of {end}");
                time += (room / 25.0).max(0.004);
            }
            counts[usize::from(found.is_some())] += 1;
            let Some(found) = found else { continue };
            assert!(room(end) < error, "kinds {of_a} and {of_b} stop {} apart", room(end));
            assert_near(found.separation.to_f64(), gap, error);
            let (point, normal) = (found.point.cast(), found.normal.cast());
            assert!(a.closest_point(pose(0, end), point, error).unwrap().is_some());
            assert!(b.closest_point(pose(1, end), point + normal * gap, 2.0 * error).unwrap().is_some());
        }
        assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
    }
    in_each_type!(check);
}

#[test]
fn fast_spheres_meet_thin_walls_and_each_other_and_pass_a_corner() {
    fn check<S: Scalar>(_: f64) {
        let (ball, step) = (Shape::sphere(0.05).unwrap(), 100.0 / 60.0);
        for (wall, half_thickness) in [(Shape::cuboid([5.0, 5.0, 0.001]).unwrap(), 0.001), (floor(8, 0.5), 0.0)] {
            let found = impact::<S>(&wall, AT_REST, &ball, shifting([1.0, 1.0, 1.0], [0.0, 0.0, -step])).unwrap();
            assert_near(found.fraction.to_f64() * step, 0.9495 - half_thickness, 5e-5);
            assert_near((found.point.cast() - Vec3::new(1.0, 1.0, half_thickness)).length(), 0.0, 1e-4);
            assert_near(found.normal.z.to_f64(), 1.0, 1e-6);
        }
        let (left, right) =
            (shifting([999.0, 0.0, 0.0], [step, 0.0, 0.0]), shifting([1001.0, 0.0, 0.0], [-step, 0.0, 0.0]));
        assert_near(impact::<S>(&ball, left, &ball, right).unwrap().fraction.to_f64() * 2.0 * step, 1.8995, 5e-5);

        let cube = Shape::cuboid([0.5; 3]).unwrap();
        let passing = |spare: f64| {
            let nearest = Vec3::repeat(0.5) + Vec3::repeat(1.0).normalized().unwrap() * (0.05 + spare);
            let along = Vec3::new(1.0, 1.0, -2.0).normalized().unwrap() * step;
            impact::<S>(&cube, AT_REST, &ball, (Pose::from_translation(nearest - along * 0.5), along, Vec3::X * 9.0))
        };
        assert!(passing(0.02).is_none() && passing(-0.01).is_some());
    }
    in_each_type!(check);
}

#[test]
fn a_spinning_blade_meets_a_thin_post() {
    fn check<S: Scalar>(_: f64) {
        let (blade, post) = (Shape::cuboid([1.0, 0.002, 0.05]).unwrap(), Shape::cylinder(0.001, 1.0).unwrap());
        for turn in [0.5, 3.0, 20.0] {
            let (sine, cosine) = 0.3.sine_cosine();
            let spinning = (Pose::IDENTITY, Vec3::ZERO, Vec3::Z * turn);
            let beside = |radius: f64| shifting([radius * cosine, radius * sine, 0.0], [0.0; 3]);
            for found in
                [impact::<S>(&blade, spinning, &post, beside(0.9)), impact(&post, beside(0.9), &blade, spinning)]
            {
                let (still_to_turn, _) = (0.3 - found.unwrap().fraction.to_f64() * turn).sine_cosine();
                assert_near(0.9 * still_to_turn, 0.0035, 1e-4);
            }
            assert_eq!(impact::<S>(&blade, spinning, &post, beside(1.021)), None);
        }
    }
    in_each_type!(check);
}

#[test]
fn sliding_and_rolling_lose_no_time() {
    fn check<S: Scalar>(_: f64) {
        let cube = Shape::cuboid([0.1; 3]).unwrap();
        let tiles = (0..20).map(|at| (Pose::from_translation([0.2 * f64::from(at), 1.0, -0.1]), cube.clone()));
        let terrain = Shape::height_field(&[0.0; 1089], 33, [0.25; 2], 1.0).unwrap();
        let grounds = [Shape::plane(), floor(16, 0.25), terrain, Shape::compound(tiles).unwrap()];
        let (wheel, on_its_side) = (Shape::cylinder(0.1, 0.05).unwrap(), Quat::between(Vec3::Z, Vec3::Y));
        for ground in &grounds {
            for height in [0.002, 0.0004, 0.0, -0.003] {
                let (start, travel) = (Vec3::new(1.03, 1.0, 0.1 + height), Vec3::X * 0.5);
                let sliding = (Pose::from_translation(start), travel, Vec3::Z * 0.3);
                let rolling = (Pose::new(start, on_its_side), travel, Vec3::Y * 5.0);
                assert_eq!(impact::<S>(ground, AT_REST, &cube, sliding), None);
                assert_eq!(impact::<S>(&Shape::sphere(0.1).unwrap(), rolling, ground, AT_REST), None);
                assert_eq!(impact::<S>(ground, AT_REST, &wheel, rolling), None, "at {height}");
            }
        }
    }
    in_each_type!(check);
}

#[test]
fn a_bead_that_touches_a_wall_is_not_carried_through_it() {
    fn check<S: Scalar>(_: f64) {
        let bead = Shape::sphere(0.0025).unwrap();
        for (wall, top) in [(Shape::cuboid([0.1, 0.1, 0.001]).unwrap(), 0.001), (floor(2, 0.05), 0.0)] {
            for depth in [-0.0002, 0.0, 0.001] {
                let (height, rising) = (top + 0.0025 - depth, shifting([0.0; 3], [0.0, 0.0, 0.01]));
                let found = impact::<S>(&wall, rising, &bead, shifting([0.03, 0.02, height], [0.0; 3])).unwrap();
                let fraction = found.fraction.to_f64();
                assert!(fraction > 0.0 && top + 0.01 * fraction < height - 5e-4 && found.normal.z.to_f64() > 0.999);
                assert_eq!(impact::<S>(&wall, AT_REST, &bead, shifting([0.03, 0.02, height], [0.0, 0.0, 0.01])), None);
            }
        }
    }
    in_each_type!(check);
}
