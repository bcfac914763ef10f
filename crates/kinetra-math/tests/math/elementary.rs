//! Trigonometry against the standard library's.
#![expect(clippy::disallowed_methods, reason = "the platform's functions are the reference here")]

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use kinetra_math::{Fixed, Real, Scalar};

/// Evenly spread over `−limit..=limit`.
fn sweep(limit: f64) -> impl Iterator<Item = f64> {
    (-20_011..=20_011).map(move |step| limit * f64::from(step) / 20_011.0)
}

/// The largest error for angles up to `limit`, in units of the type's epsilon.
fn sine_cosine_error<S: Scalar>(limit: f64) -> f64 {
    let error = |angle: S| {
        let (sine, cosine) = angle.sine_cosine();
        (sine.to_f64() - angle.to_f64().sin()).abs().max((cosine.to_f64() - angle.to_f64().cos()).abs())
    };
    sweep(limit).map(S::from_f64).map(error).max_by(f64::total_cmp).unwrap() / S::EPSILON.to_f64()
}

#[test]
fn sine_and_cosine_are_within_two_epsilon() {
    for limit in [1e-3, 7.0, 1e4] {
        let errors = [sine_cosine_error::<f32>, sine_cosine_error::<f64>, sine_cosine_error::<Fixed>].map(|f| f(limit));
        assert!(errors.iter().all(|&error| error <= 2.0), "up to {limit}: {errors:?}");
    }
}

#[test]
fn sine_and_cosine_are_exact_at_zero_and_symmetric() {
    fn check<S: Scalar>() {
        assert_eq!(S::ZERO.sine_cosine(), (S::ZERO, S::ONE));
        for angle in sweep(20.0).map(S::from_f64) {
            let (sine, cosine) = angle.sine_cosine();
            assert_eq!((-angle).sine_cosine(), (-sine, cosine));
        }
    }
    check::<f32>();
    check::<f64>();
    check::<Fixed>();
}

#[test]
fn the_arctangent_is_within_four_epsilon_all_round() {
    fn check<S: Scalar>() {
        for radius in [1e-3, 1.0, 1e5] {
            for angle in sweep(PI - 1e-3) {
                let (y, x) = (S::from_f64(radius * angle.sin()), S::from_f64(radius * angle.cos()));
                let error = (y.arctangent(x).to_f64() - y.to_f64().atan2(x.to_f64())).abs() / S::EPSILON.to_f64();
                assert!(error <= 4.0, "{}: {error} epsilon at ({x}, {y})", S::NAME);
            }
        }
    }
    check::<f32>();
    check::<f64>();
    check::<Fixed>();
}

#[test]
fn the_arctangent_is_exact_on_axes_and_diagonals() {
    let cases = [(0.0, 0.0, 0.0), (0.0, 2.0, 0.0), (2.0, 0.0, FRAC_PI_2), (0.0, -2.0, PI), (-3.0, 3.0, -FRAC_PI_4)];
    for (y, x, angle) in cases {
        assert_eq!(y.arctangent(x), angle);
    }
}

#[test]
fn rounding_agrees_with_the_standard_library() {
    fn check<S: Scalar>() {
        for value in (-4000..4000).map(|eighths| f64::from(eighths) / 8.0) {
            assert_eq!(S::from_f64(value).nearest_whole().to_f64(), value.round_ties_even());
            assert_eq!(S::from_f64(value).floor_to_int(), value.floor() as i32);
        }
        assert_eq!((S::MAX.floor_to_int(), (-S::MAX).floor_to_int()), (i32::MAX, i32::MIN));
    }
    check::<f32>();
    check::<f64>();
    check::<Fixed>();
}
