//! Fixed point against exact integer arithmetic.

use kinetra_math::{Fixed, Real, Scalar};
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
        assert_eq!(exact(found), i128::from(i64::MAX) * numerator.signum() * denominator.signum());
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
