//! Fixed point against exact integer arithmetic.

use kinetra_math::{Fixed, FixedError, Scalar, Vec3};
use proptest::prelude::*;

use crate::support::seeded;

const UNIT: i128 = 1 << 32;

/// Of every size, from one step to the edge of the range.
fn numbers() -> impl Strategy<Value = Fixed> {
    (any::<i64>(), 0..63).prop_map(|(bits, shift)| Fixed::from_bits(bits >> shift))
}

fn exact(value: Fixed) -> i128 {
    value.to_bits().into()
}

/// `found` is the nearest number to `numerator / denominator` steps, or saturated with its sign.
#[track_caller]
fn assert_nearest(found: Fixed, numerator: i128, denominator: i128) {
    if (numerator / denominator).abs() >= i128::from(i64::MAX) {
        assert_eq!(exact(found).signum(), numerator.signum() * denominator.signum());
        assert!(!found.is_finite());
    } else {
        assert!(2 * (exact(found) * denominator - numerator).abs() <= denominator.abs(), "{found}");
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn arithmetic_gives_the_nearest_number_or_saturates(a in numbers(), b in numbers()) {
        assert_nearest(a + b, exact(a) + exact(b), 1);
        assert_nearest(a - b, exact(a) - exact(b), 1);
        assert_nearest(a * b, exact(a) * exact(b), UNIT);
        if b != Fixed::ZERO {
            assert_nearest(a / b, exact(a) * UNIT, exact(b));
        }
    }

    #[test]
    fn rounding_is_alike_for_both_signs(a in numbers(), b in numbers()) {
        assert_eq!(-a * b, -(a * b));
        assert_eq!(-a * Fixed::HALF, -(a * Fixed::HALF));
        assert_eq!(-a / Fixed::TWO, -(a / Fixed::TWO));
    }

    #[test]
    fn the_square_root_rounds_down(a in numbers()) {
        let (root, square) = (exact(a.abs().sqrt()), exact(a.abs()) * UNIT);
        assert!(root * root <= square && square < (root + 1) * (root + 1));
    }

    #[test]
    fn roots_are_exact_at_squares_and_just_below(a in numbers()) {
        let a = (a.abs() * Fixed::HALF).max(Fixed::EPSILON);
        assert_eq!([a.hypot(Fixed::ZERO), a.hypot(Fixed::EPSILON)], [a; 2]);
        // (2n²)² + (2n)² is one less than (2n² + 1)².
        let n = (a.to_bits() >> 1).isqrt();
        assert_eq!(Fixed::from_bits(2 * n * n).hypot(Fixed::from_bits(2 * n)).to_bits(), 2 * n * n);
    }

    #[test]
    fn vector_products_round_once(a in [numbers(), numbers(), numbers()], b in [numbers(), numbers(), numbers()]) {
        let (a, b) = (Vec3::from(a) * Fixed::HALF, Vec3::from(b));
        let product = |i: usize, j: usize| exact(a[i]) * exact(b[j]);
        assert_nearest(a.dot(b), product(0, 0) + product(1, 1) + product(2, 2), UNIT);
        assert_nearest(a.cross(b).z, product(0, 1) - product(1, 0), UNIT);
        assert_eq!(exact(a.length()), a.to_array().map(|it| exact(it).pow(2)).iter().sum::<i128>().isqrt());
    }

    #[test]
    fn text_is_exact_and_parses_back(a in numbers()) {
        assert_eq!(a.to_string().parse(), Ok(a));
        assert_eq!(format!("{a:.40}").parse(), Ok(a));
        // With 53 bits or fewer it is an `f64` too, whose digits the standard library prints exactly.
        let short = Fixed::from_bits(a.to_bits() >> 10);
        assert_eq!(format!("{short:+50.34}"), format!("{:+50.34}", short.to_f64()));
        assert_eq!(format!("{:e}", short.to_f64()).parse(), Ok(short));
    }

    #[test]
    fn whole_parts_and_remainders_agree_with_floating_point(eighths in -4000..4000_i32, divisor in 1..50_i32) {
        let (a, b) = (Fixed::from_ratio(eighths.into(), 8), Fixed::from_ratio(divisor.into(), 4));
        let (x, y) = (f64::from(eighths) / 8.0, f64::from(divisor) / 4.0);
        let found = [a.floor(), a.ceil(), a.round(), a.trunc(), a.fract(), a % b].map(f64::from);
        assert_eq!(found, [x.floor(), x.ceil(), x.round(), x.trunc(), x.fract(), x % y]);
    }

    #[test]
    fn conversion_from_floating_point_rounds_to_nearest(significand in -1.0..1.0, halvings in 0..70) {
        let steps: f64 = significand * (1_u128 << 63) as f64 / (1_u128 << halvings) as f64;
        let number = Fixed::from_f64(steps / UNIT as f64);
        assert_eq!(number.to_bits(), steps.round() as i64);
        assert_eq!(number.to_f64(), steps.round() / UNIT as f64);
    }
}

#[test]
fn what_is_out_of_range_is_not_finite() {
    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 2.2e9, -2.2e9, 1e300] {
        assert!(!Fixed::from_f64(value).is_finite(), "{value}");
    }
    assert!(!(Fixed::ONE / Fixed::ZERO).is_finite());
    assert!(!(Fixed::ZERO / Fixed::ZERO).is_finite());
    assert!(Fixed::MAX.is_finite() && (-Fixed::MAX).is_finite());
    assert!(!(Fixed::MAX + Fixed::EPSILON).is_finite());
    let lowest = Fixed::from_bits(i64::MIN);
    for huge in [lowest, Fixed::MIN, Fixed::MAX] {
        let vector = Vec3::repeat(huge);
        assert!(
            vector.length_squared() > Fixed::MAX && vector.length() > Fixed::MAX && vector.dot(-vector) < Fixed::MIN
        );
    }
    assert!(!lowest.is_finite() && -lowest > Fixed::MAX && lowest.abs() > Fixed::MAX);
    assert!(!(Fixed::ONE % Fixed::ZERO).is_finite() && !Fixed::from_ratio(1, 0).is_finite());
    assert!(![Fixed::MAX, Fixed::MAX, Fixed::MIN].iter().sum::<Fixed>().is_finite());
    assert_eq!((1..=5).map(Fixed::from_int).product::<Fixed>(), Fixed::from(120));
    let refused = [Fixed::try_from(1_i64 << 31), Fixed::try_from(-1_i64 << 31), f32::NAN.try_into(), "3e9".parse()];
    assert_eq!(refused, [Err(FixedError::OutOfRange); 4]);
}

#[test]
fn text_is_short_and_bad_text_is_refused() {
    let number = |text: &str| text.parse::<Fixed>().unwrap();
    assert_eq!(format!("{} {} {:?}", number("9.81"), number("-.3e3"), number("+2.")), "9.81 -300 2.0");
    assert_eq!(
        format!("{:.2} {:07.1} {}", number("0.999"), number("-1.26"), Fixed::ONE / Fixed::ZERO),
        "1.00 -0001.3 inf"
    );
    assert_eq!([number("1e-999"), number("0e999"), number("1.164e-10")], [Fixed::ZERO; 3]);
    assert_eq!(number("1.16415321826934814453125e-10"), Fixed::EPSILON);
    for text in ["", "-", ".", "1e", "e3", "1.2.3", "--1", " 1", "0x10", "NaN", "½"] {
        assert_eq!(text.parse::<Fixed>(), Err(FixedError::NotANumber), "{text:?}");
    }
}

#[test]
fn the_inverse_of_a_mass_is_finite_or_zero() {
    fn check<S: Scalar>() {
        assert_eq!(S::TWO.inverse_or_zero(), S::HALF);
        assert_eq!([S::ZERO, S::TINY, -S::ONE].map(S::inverse_or_zero), [S::ZERO; 3]);
        let largest = (S::TINY * S::from_f64(1.25)).inverse_or_zero();
        assert!(largest.is_finite() && largest > S::ONE);
    }
    check::<f32>();
    check::<f64>();
    check::<Fixed>();
}
