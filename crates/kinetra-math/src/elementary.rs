//! Trigonometry from the four basic operations, so that it is the same on every platform and in lanes.

use std::f64::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, PI};

use crate::{Real, Scalar};

/// Evaluates a polynomial in `x` from its coefficients, highest power first (Horner's rule).
macro_rules! polynomial {
    ($x:expr; $highest:expr $(, $lower:expr)*) => {{
        let sum = $x.constant($highest);
        $(let sum = sum * $x + $x.constant($lower);)*
        sum
    }};
}

/// Whether the number type resolves more than nine decimal digits by a wide margin.
#[inline(always)]
fn is_double<R: Real>() -> bool {
    R::Scalar::EPSILON < R::Scalar::from_f64(1e-12)
}

/// Reduces to ±π/4 (Cody and Waite's split of π/2), then sums Taylor's series.
#[inline(always)]
pub(crate) fn sine_cosine<R: Real>(angle: R) -> (R, R) {
    let quadrant = (angle * angle.constant(2.0 * FRAC_1_PI)).nearest_whole();
    // The leading parts have few enough bits for their products with `quadrant` to be exact.
    let r = if is_double::<R>() {
        (angle - quadrant * angle.constant(1.570_796_326_734_125_6))
            - quadrant * angle.constant(6.077_100_506_506_192e-11)
    } else {
        let r = angle - quadrant * angle.constant(1.570_312_5);
        // Fixed point would keep only nine bits of the last part, so a power of two moves between the factors.
        let last = (quadrant * angle.constant(1.0 / 65_536.0)) * angle.constant(65_536.0 * 7.549_789_954_891_882e-8);
        (r - quadrant * angle.constant(4.837_512_969_970_703e-4)) - last
    };
    let r2 = r * r;
    let (sine_tail, cosine_tail) = if is_double::<R>() {
        // Split in two, which halves the chain of dependent operations.
        let r8 = (r2 * r2) * (r2 * r2);
        let sine_low = polynomial!(r2; 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0);
        let sine_high = polynomial!(r2; -1.0 / 1_307_674_368_000.0, 1.0 / 6_227_020_800.0, -1.0 / 39_916_800.0);
        let cosine_low = polynomial!(r2; 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5);
        let cosine_high = polynomial!(r2;
            1.0 / 20_922_789_888_000.0, -1.0 / 87_178_291_200.0, 1.0 / 479_001_600.0, -1.0 / 3_628_800.0);
        (sine_low + r8 * sine_high, cosine_low + r8 * cosine_high)
    } else {
        (
            polynomial!(r2; -1.0 / 39_916_800.0, 1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0),
            polynomial!(r2; -1.0 / 3_628_800.0, 1.0 / 40_320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5),
        )
    };
    let (sine, cosine) = (r + (r * r2) * sine_tail, r.one() + r2 * cosine_tail);

    // Turn by `quarter` right angles, one of −2..=2. Multiplying by its sine and cosine, which are 0 or ±1, is
    // exact and leaves a scalar no branch to mispredict.
    let quarter = quadrant - (quadrant * r.constant(0.25)).nearest_whole() * r.constant(4.0);
    let quarter_cosine = r.one() - quarter.abs();
    let quarter_sine = quarter * (r.one() + quarter_cosine);
    (sine * quarter_cosine + cosine * quarter_sine, cosine * quarter_cosine - sine * quarter_sine)
}

/// Reduces to a tangent of at most tan(π/16) by symmetry and one halving of the angle, then sums Gregory's series.
#[inline(always)]
pub(crate) fn arctangent<R: Real>(y: R, x: R) -> R {
    let (zero, one) = (x.zero(), x.one());
    let steep = x.abs().less(y.abs());
    let (short, long) = (R::select(steep, x.abs(), y.abs()), R::select(steep, y.abs(), x.abs()));
    let tangent = short / R::select(long.less_or_equal(zero), one, long);
    let upper = x.constant(std::f64::consts::SQRT_2 - 1.0).less(tangent);
    let tangent = R::select(upper, (tangent - one) / (tangent + one), tangent);
    let t = tangent / (one + (one + tangent * tangent).sqrt());
    let t2 = t * t;
    let tail = polynomial!(t2;
        1.0 / 21.0, -1.0 / 19.0, 1.0 / 17.0, -1.0 / 15.0, 1.0 / 13.0, -1.0 / 11.0, 1.0 / 9.0, -1.0 / 7.0, 0.2, -1.0 / 3.0);
    let half = t + (t * t2) * tail;
    let angle = (half + half) + R::select(upper, x.constant(FRAC_PI_4), zero);
    let angle = R::select(steep, x.constant(FRAC_PI_2) - angle, angle);
    let angle = R::select(x.less(zero), x.constant(PI) - angle, angle);
    R::select(y.less(zero), -angle, angle)
}
