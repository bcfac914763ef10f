//! Vectors, rotations, poses and tensors.

use std::f64::consts::FRAC_PI_2;

use kinetra_math::{Fixed, Mat3, Quat, Scalar, Sym3, Transform, Vec3};
use proptest::prelude::*;

use crate::support::{assert_close, directions, poses, rotations, seeded, tensors, vectors};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_turn_follows_rodrigues_formula(axis in directions(), angle in -7.0..7.0, v in vectors()) {
        let (sine, cosine) = libm::sincos(angle);
        let expected = v * cosine + axis.cross(v) * sine + axis * (axis.dot(v) * (1.0 - cosine));
        assert_close(Quat::from_axis_angle(axis, angle) * v, expected);
        assert_close(Quat::from_rotation_vector(axis * angle).to_matrix() * v, expected);
    }

    #[test]
    fn quaternions_and_matrices_agree(a in rotations(), b in rotations()) {
        assert_close((a * b).to_matrix(), a.to_matrix() * b.to_matrix());
        assert_close(a.inverse().to_matrix(), a.to_matrix().transpose());
        assert_close(Quat::from_matrix(a.to_matrix()), a);
    }

    #[test]
    fn the_logarithm_inverts_the_exponential_at_any_size(axis in directions(), exponent in -12.0..0.49) {
        let angle = libm::exp10(exponent);
        let turn = Quat::from_rotation_vector(axis * angle);
        assert_close(turn.to_rotation_vector() / angle, axis);
        assert_close(Quat::from(turn.to_array().map(|part| -part)).to_rotation_vector() / angle, axis);
    }

    #[test]
    fn the_turn_between_directions_takes_one_to_the_other(from in directions(), other in directions()) {
        for to in [other, from, -from] {
            assert_close(Quat::between(from, to) * from, to);
        }
        assert_close(Quat::between(from, other) * from.cross(other), from.cross(other));
    }

    #[test]
    fn perpendiculars_make_a_right_handed_frame(z in directions()) {
        let [x, y] = z.perpendiculars();
        let frame = Mat3::from_columns(x, y, z);
        assert_close(frame * frame.transpose(), Mat3::IDENTITY);
        assert_close(x.cross(y), z);
    }

    #[test]
    fn poses_compose_and_invert(a in poses(), b in poses(), point in vectors()) {
        assert_close((a * b) * point, a * (b * point));
        assert_close(a.inverse() * (a * point), point);
        assert_close(a.inverse_mul(b) * point, a.inverse_point(b * point));
        assert_close((Transform::from(a) * Transform::from(b)) * point, a * (b * point));
        assert_close(Transform::from(a).inverse_point(point), a.inverse() * point);
    }

    #[test]
    fn a_tensor_times_its_inverse_is_the_identity(tensor in tensors()) {
        assert_close(tensor.to_matrix() * tensor.inverse().to_matrix(), Mat3::IDENTITY);
    }

    #[test]
    fn principal_axes_rebuild_the_tensor(tensor in tensors()) {
        let (moments, axes) = tensor.principal_axes();
        assert_close(Sym3::from_diagonal(moments).rotated(axes.to_matrix()), tensor);
    }
}

#[test]
fn a_quarter_turn_about_z_takes_x_to_y() {
    assert_close(Quat::from_axis_angle(Vec3::Z, FRAC_PI_2) * Vec3::X, Vec3::Y);
    assert_eq!(Vec3::<f64>::X.cross(Vec3::Y), Vec3::Z);
}

#[test]
fn a_singular_tensor_is_inverted_where_it_has_rank() {
    let inverse = Sym3::from_diagonal(Vec3::new(2.0, 0.0, 4.0)).inverse();
    assert_eq!(inverse, Sym3::from_diagonal(Vec3::new(0.5, 0.0, 0.25)));
}

#[test]
fn normalising_works_where_the_square_would_leave_the_range() {
    fn check<S: Scalar>(scales: [S; 2]) {
        for scale in scales {
            let vector = Vec3::new(S::from_int(3), S::ZERO, S::from_int(-4)) * scale;
            let turn = Quat::new(S::ZERO, vector.x, vector.y, vector.z);
            for unit in [vector.normalized().unwrap(), turn.normalized().unwrap().vector()] {
                assert!((unit.cast() - Vec3::new(0.6, 0.0, -0.8)).length() < 2.0 * S::EPSILON.to_f64(), "{unit:?}");
            }
        }
        assert_eq!(Vec3::<S>::ZERO.normalized(), None);
        assert_eq!(Vec3::new(S::ONE, S::from_f64(f64::INFINITY), S::ONE).normalized(), None);
        assert_eq!(Quat::from([S::ZERO; 4]).normalized(), None);
    }
    check([1e-30_f32, 1e30]);
    check([1e-300, 1e300]);
    check([Fixed::EPSILON, Fixed::from_int(100_000_000)]);
}
