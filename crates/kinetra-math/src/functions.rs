//! Elementary functions that give the same bits on every platform, unlike the methods of `f32` and `f64`.
//!
//! In floating point they are the `libm` crate's, which are made of the basic operations that IEEE 754 rounds
//! exactly. In fixed point they use integers alone. Outside its domain a function's result is not finite.

use libm::Libm;

use crate::{Fixed, Real, Scalar};

mod hidden {
    /// What each number type supplies.
    pub trait Functions: Sized {
        fn sin_cos_of(x: Self) -> (Self, Self);
        fn tan_of(x: Self) -> Self;
        fn asin_of(x: Self) -> Self;
        fn acos_of(x: Self) -> Self;
        fn atan2_of(y: Self, x: Self) -> Self;
        fn exp_of(x: Self) -> Self;
        fn exp_m1_of(x: Self) -> Self;
        fn tanh_of(x: Self) -> Self;
        fn ln_of(x: Self) -> Self;
        fn log2_of(x: Self) -> Self;
        fn log10_of(x: Self) -> Self;
        fn pow_of(base: Self, exponent: Self) -> Self;
        fn cbrt_of(x: Self) -> Self;
        fn hypot_of(x: Self, y: Self) -> Self;
    }
}

pub(crate) use hidden::Functions;

macro_rules! from_libm {
    ($($method:ident $function:ident($($argument:ident),*)),*) => {
        from_libm!(@for f32: $($method $function($($argument),*)),*);
        from_libm!(@for f64: $($method $function($($argument),*)),*);
    };
    (@for $float:ty: $($method:ident $function:ident($($argument:ident),*)),*) => {
        impl Functions for $float {
            fn sin_cos_of(x: Self) -> (Self, Self) {
                Libm::<Self>::sincos(x)
            }

            $(fn $method($($argument: Self),*) -> Self {
                Libm::<Self>::$function($($argument),*)
            })*
        }
    };
}

from_libm!(
    tan_of tan(x), asin_of asin(x), acos_of acos(x), atan2_of atan2(y, x), exp_of exp(x), exp_m1_of expm1(x),
    tanh_of tanh(x), ln_of log(x), log2_of log2(x), log10_of log10(x), pow_of pow(x, y), cbrt_of cbrt(x),
    hypot_of hypot(x, y)
);

/// Defines each as a function of any number type, and as a method of [`Fixed`].
macro_rules! functions {
    ($(#[doc = $doc:literal] $name:ident($first:ident $(, $second:ident)?) -> $result:ty = $body:expr;)*) => {
        $(
            #[doc = $doc]
            pub fn $name<S: Scalar>($first: S $(, $second: S)?) -> $result {
                $body
            }
        )*

        const _: () = {
            type S = Fixed;

            impl Fixed {$(
                #[doc = $doc]
                pub fn $name(self $(, $second: Self)?) -> $result {
                    $name(self $(, $second)?)
                }
            )*}
        };
    };
}

functions! {
    /// The sine of an angle in radians.
    sin(angle) -> S = S::sin_cos_of(angle).0;
    /// The cosine of an angle in radians.
    cos(angle) -> S = S::sin_cos_of(angle).1;
    /// The sine and the cosine of an angle in radians.
    sin_cos(angle) -> (S, S) = S::sin_cos_of(angle);
    /// The tangent of an angle in radians.
    tan(angle) -> S = S::tan_of(angle);
    /// The angle in −π/2..=π/2 that has this sine.
    asin(sine) -> S = S::asin_of(sine);
    /// The angle in 0..=π that has this cosine.
    acos(cosine) -> S = S::acos_of(cosine);
    /// The angle in −π/2..=π/2 that has this tangent.
    atan(tangent) -> S = S::atan2_of(tangent, S::ONE);
    /// The angle in −π..=π from the x axis to a point, whose y comes first. Zero at the origin.
    atan2(y, x) -> S = S::atan2_of(y, x);
    /// e to this power.
    exp(x) -> S = S::exp_of(x);
    /// One less than e to this power, which in floating point keeps its digits near zero.
    exp_m1(x) -> S = S::exp_m1_of(x);
    /// The hyperbolic tangent.
    tanh(x) -> S = S::tanh_of(x);
    /// The natural logarithm.
    ln(x) -> S = S::ln_of(x);
    /// The logarithm to base 2.
    log2(x) -> S = S::log2_of(x);
    /// The logarithm to base 10.
    log10(x) -> S = S::log10_of(x);
    /// A number to a power, which must be whole if the number is negative.
    pow(base, exponent) -> S = S::pow_of(base, exponent);
    /// The square root. In fixed point it is rounded down, and is zero for a negative number.
    sqrt(x) -> S = Real::sqrt(x);
    /// The cube root.
    cbrt(x) -> S = S::cbrt_of(x);
    /// The length of a vector in a plane, even where its square would leave the range.
    hypot(x, y) -> S = S::hypot_of(x, y);
}
