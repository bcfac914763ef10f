//! The public functions against the standard library's.
#![expect(clippy::disallowed_methods, reason = "the platform's functions are the reference here")]

use kinetra_math::functions::*;
use kinetra_math::{Fixed, Scalar};

/// The error may be `steps` of the type's resolution at the result, and never less than what the reference resolves.
#[track_caller]
fn assert_follows<S: Scalar>(found: impl Fn(S) -> S, reference: impl Fn(f64) -> f64, arguments: &[f64], steps: f64) {
    for &argument in arguments {
        let argument = S::from_f64(argument);
        let (found, expected) = (found(argument).to_f64(), reference(argument.to_f64()));
        let resolution = S::EPSILON.to_f64() * if S::IS_FIXED_POINT { 1.0 } else { 2.0 * expected.abs() };
        let bound = steps * resolution + 4.0 * f64::EPSILON * expected.abs();
        assert!((found - expected).abs() <= bound, "{} at {argument}: {found}, not {expected}", S::NAME);
    }
}

fn between(low: f64, high: f64) -> Vec<f64> {
    (0..=1009).map(|step| low + (high - low) * f64::from(step) / 1009.0).collect()
}

fn follow_the_standard_library<S: Scalar>() {
    let sizes: Vec<f64> = between(-22.0, 21.4).into_iter().map(f64::exp).collect();
    assert_follows::<S>(sin, f64::sin, &between(-1e4, 1e4), 2.0);
    assert_follows::<S>(cos, f64::cos, &between(-7.0, 7.0), 2.0);
    assert_follows::<S>(tan, f64::tan, &between(-1.0, 1.0), 8.0);
    assert_follows::<S>(asin, f64::asin, &between(-1.0, 1.0), 5.0);
    assert_follows::<S>(acos, f64::acos, &between(-1.0, 1.0), 5.0);
    assert_follows::<S>(atan, f64::atan, &sizes, 4.0);
    assert_follows::<S>(|y| atan2(y, -S::TWO), |y| y.atan2(-2.0), &between(-9.0, 9.0), 4.0);
    assert_follows::<S>(exp, f64::exp, &between(-30.0, 21.4), 1.0);
    assert_follows::<S>(exp_m1, f64::exp_m1, &between(-1e-3, 1.0), 1.0);
    assert_follows::<S>(tanh, f64::tanh, &between(-15.0, 15.0), 2.0);
    assert_follows::<S>(ln, f64::ln, &sizes, 1.0);
    assert_follows::<S>(log2, f64::log2, &sizes, 1.0);
    assert_follows::<S>(log10, f64::log10, &sizes, 1.0);
    assert_follows::<S>(sqrt, f64::sqrt, &sizes, 1.0);
    assert_follows::<S>(|x| cbrt(-x), |x| -x.cbrt(), &sizes, 1.0);
    assert_follows::<S>(|x| hypot(x, S::ONE), |x| x.hypot(1.0), &sizes, 1.0);
    assert_follows::<S>(|x| pow(x, S::from_f64(-0.75)), |x| x.powf(-0.75), &sizes, 1.0);
    assert_follows::<S>(|x| pow(S::from_f64(1.5), x), |x| 1.5_f64.powf(x), &between(-60.0, 52.0), 1.0);
    assert_follows::<S>(|x| pow(x, S::from_int(3)), |x| x * x * x, &between(-1000.0, 1000.0), 1.0);
}

#[test]
fn every_function_follows_the_standard_library() {
    follow_the_standard_library::<f32>();
    follow_the_standard_library::<f64>();
    follow_the_standard_library::<Fixed>();
}

#[test]
fn round_results_are_exact_and_bad_arguments_are_not_finite() {
    fn check<S: Scalar>() {
        let n = S::from_int;
        assert_eq!([exp(n(0)), ln(n(1)), log2(n(1024)), log10(n(1000)), cbrt(n(-27))], [1, 0, 10, 3, -3].map(n));
        let powers = [(10, 9), (-2, 5), (0, 0), (0, 3)].map(|(base, exponent)| pow(n(base), n(exponent)));
        assert_eq!(powers, [1_000_000_000, -32, 1, 0].map(n));
        assert_eq!((pow(n(-2), n(-3)), pow(n(9), S::HALF), exp(-S::MAX)), (S::from_f64(-0.125), n(3), n(0)));
        let outside =
            [ln(n(0)), ln(n(-1)), asin(n(2)), acos(n(-2)), exp(n(1000)), exp_m1(S::MAX), sin(S::MAX + S::MAX)];
        let powers = [pow(n(-2), S::HALF), pow(n(0), n(-1)), pow(n(10), n(400)), pow(S::MAX, S::MAX)];
        assert!(outside.iter().chain(&powers).all(|result| !result.is_finite()), "{outside:?} {powers:?}");
    }
    check::<f32>();
    check::<f64>();
    check::<Fixed>();
}
