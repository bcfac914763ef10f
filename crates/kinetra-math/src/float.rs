//! `f32` and `f64` as number types.

use crate::real::sealed::Sealed;
use crate::{InstructionSet, Kernel, Real, Scalar, simd};

macro_rules! float_scalar {
    ($float:ident, tolerance: $tolerance:expr, tiny: $tiny:expr, dispatch: $dispatch:path, $dispatch_chunks:path) => {
        impl Sealed for $float {}

        impl Real for $float {
            type Scalar = Self;
            type Mask = bool;

            #[inline(always)]
            fn splat(self, value: Self) -> Self {
                value
            }

            #[inline(always)]
            fn less(self, other: Self) -> bool {
                self < other
            }

            #[inline(always)]
            fn less_or_equal(self, other: Self) -> bool {
                self <= other
            }

            #[inline(always)]
            fn select(mask: bool, if_true: Self, if_false: Self) -> Self {
                if mask { if_true } else { if_false }
            }

            #[inline(always)]
            fn abs(self) -> Self {
                $float::abs(self)
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                $float::sqrt(self)
            }
        }

        impl Scalar for $float {
            const NAME: &'static str = stringify!($float);
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const TWO: Self = 2.0;
            const HALF: Self = 0.5;
            const PI: Self = std::$float::consts::PI;
            const EPSILON: Self = $float::EPSILON;
            const TOLERANCE: Self = $tolerance;
            const TINY: Self = $tiny;
            const MAX: Self = $float::MAX;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as $float
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn from_int(value: i32) -> Self {
                value as $float
            }

            #[inline(always)]
            fn floor_to_int(self) -> i32 {
                let truncated = self as i32;
                truncated.saturating_sub(i32::from(self < truncated as $float))
            }

            #[inline(always)]
            fn is_finite(self) -> bool {
                $float::is_finite(self)
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                self.to_bits() as u64
            }

            #[inline(always)]
            fn dispatch<K: Kernel<Self>>(set: InstructionSet, kernel: K) -> K::Output {
                $dispatch(set, kernel)
            }

            #[inline(always)]
            fn dispatch_chunks<K: Kernel<Self>>(set: InstructionSet, kernel: K) -> K::Output {
                $dispatch_chunks(set, kernel)
            }
        }
    };
}

float_scalar!(f32, tolerance: 3.5e-4, tiny: 1e-30, dispatch: simd::dispatch_f32, simd::dispatch_f32_chunks);
float_scalar!(f64, tolerance: 1.5e-8, tiny: 1e-200, dispatch: simd::dispatch_f64, simd::dispatch_f64_chunks);
