//! The two traits that every algorithm is generic over.

use std::fmt::{Debug, Display};
use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign};

use crate::functions::Functions;
use crate::{InstructionSet, Kernel, Lanes, elementary};

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// The outcome of a comparison: a `bool`, or one per lane.
#[doc(hidden)]
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> + sealed::Sealed {
    /// Whether it holds in some lane.
    fn any(self) -> bool;
    /// Whether it holds in every lane.
    fn all(self) -> bool;
}

impl sealed::Sealed for bool {}

impl Mask for bool {
    #[inline(always)]
    fn any(self) -> bool {
        self
    }

    #[inline(always)]
    fn all(self) -> bool {
        self
    }
}

/// Arithmetic without branching, which every [`Scalar`] has. No other crate can implement it.
///
/// Names differ from those of `f64`'s own methods wherever the results could, so that a call on a concrete type
/// cannot reach the platform's version by accident.
// SIMD lanes implement it too, and the hidden items are for them. A lane value carries the proof that the processor
// has its instructions, so constants are made from an existing value: `x.constant(0.5)`.
pub trait Real:
    Copy
    + Debug
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + sealed::Sealed
{
    /// The number in one lane.
    #[doc(hidden)]
    type Scalar: Scalar;
    /// What comparisons give.
    #[doc(hidden)]
    type Mask: Mask;

    /// `value` in every lane. The value of `self` is ignored.
    #[doc(hidden)]
    fn splat(self, value: Self::Scalar) -> Self;
    /// `self < other`; false for NaN.
    #[doc(hidden)]
    fn less(self, other: Self) -> Self::Mask;
    /// `self <= other`; false for NaN.
    #[doc(hidden)]
    fn less_or_equal(self, other: Self) -> Self::Mask;
    /// `if_true` where `mask` holds, else `if_false`.
    #[doc(hidden)]
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;
    /// The absolute value.
    fn abs(self) -> Self;
    /// The square root, correctly rounded in floating point.
    fn sqrt(self) -> Self;

    /// A literal in every lane. The value of `self` is ignored.
    #[doc(hidden)]
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        self.splat(Self::Scalar::from_f64(value))
    }

    /// Zero in every lane. The value of `self` is ignored.
    #[doc(hidden)]
    #[inline(always)]
    fn zero(self) -> Self {
        self.splat(Self::Scalar::ZERO)
    }

    /// One in every lane. The value of `self` is ignored.
    #[doc(hidden)]
    #[inline(always)]
    fn one(self) -> Self {
        self.splat(Self::Scalar::ONE)
    }

    /// The smaller of the two; `other` if they are equal or either is NaN.
    #[inline(always)]
    fn smaller(self, other: Self) -> Self {
        Self::select(self.less(other), self, other)
    }

    /// The larger of the two; `other` if they are equal or either is NaN.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        Self::select(other.less(self), self, other)
    }

    /// The nearest value in `low..=high`.
    #[inline(always)]
    fn clamped(self, low: Self, high: Self) -> Self {
        self.larger(low).smaller(high)
    }

    /// `1 / self` where `self` is positive and that is finite, else zero: the inverse of a mass or a length.
    #[doc(hidden)]
    #[inline(always)]
    fn inverse_or_zero(self) -> Self {
        let invertible = self.splat(Self::Scalar::TINY).less(self);
        Self::select(invertible, self.one() / Self::select(invertible, self, self.one()), self.zero())
    }

    /// `a x + b y + c z`. Fixed point rounds it once, which is faster too.
    #[doc(hidden)]
    #[inline(always)]
    fn sum_of_products([a, b, c]: [Self; 3], [x, y, z]: [Self; 3]) -> Self {
        a * x + b * y + c * z
    }

    /// `a b − c d`. Fixed point rounds it once.
    #[doc(hidden)]
    #[inline(always)]
    fn difference_of_products([a, b]: [Self; 2], [c, d]: [Self; 2]) -> Self {
        a * b - c * d
    }

    /// `√(self² + other²)`. Fixed point keeps every bit of the squares, so it holds at any size.
    #[doc(hidden)]
    #[inline(always)]
    fn hypotenuse(self, other: Self) -> Self {
        (self * self + other * other).sqrt()
    }

    /// [`Self::hypotenuse`] in three dimensions.
    #[doc(hidden)]
    #[inline(always)]
    fn root_of_squares([x, y, z]: [Self; 3]) -> Self {
        (x * x + y * y + z * z).sqrt()
    }

    /// The nearest whole number, ties to even. In floating point, for sizes up to `0.5 / EPSILON`.
    #[doc(hidden)]
    #[inline(always)]
    fn nearest_whole(self) -> Self {
        // Adding 1.5 / EPSILON pushes the fraction out of the significand.
        let shift = self.constant(1.5 / Self::Scalar::EPSILON.to_f64());
        (self + shift) - shift
    }

    /// The sine and cosine of an angle in radians, to within two [`Scalar::EPSILON`] for angles up to 10⁴.
    #[doc(hidden)]
    #[inline(always)]
    fn sine_cosine(self) -> (Self, Self) {
        elementary::sine_cosine(self)
    }

    /// The angle of the point (`x`, `self`) from the x axis, in −π..=π; zero at the origin.
    #[doc(hidden)]
    #[inline(always)]
    fn arctangent(self, x: Self) -> Self {
        elementary::arctangent(self, x)
    }
}

/// A single number that code may branch on: `f32`, `f64` or [`Fixed`](crate::Fixed).
pub trait Scalar: Lanes<Scalar = Self, Mask = bool> + PartialOrd + Default + Display + Functions {
    /// `"f32"`, `"f64"` or `"fixed"`.
    const NAME: &'static str;
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// 2.
    const TWO: Self;
    /// 0.5.
    const HALF: Self;
    /// π.
    const PI: Self;
    /// The gap between 1 and the next number.
    const EPSILON: Self;
    /// About the square root of [`Self::EPSILON`]: the relative error to expect of an iterative method.
    #[doc(hidden)]
    const TOLERANCE: Self;
    /// Anything above this can be inverted without overflow.
    #[doc(hidden)]
    const TINY: Self;
    /// The largest finite value. Use it, never infinity, for "no limit".
    const MAX: Self;
    /// Whether its resolution is the same at every size.
    #[doc(hidden)]
    const IS_FIXED_POINT: bool = false;

    /// The nearest value. [`Fixed`](crate::Fixed) converts with integer operations alone.
    fn from_f64(value: f64) -> Self;
    /// The nearest `f64`.
    fn to_f64(self) -> f64;
    /// The nearest value to a whole number.
    fn from_int(value: i32) -> Self;
    /// The largest whole number not above `self`, saturating; zero for NaN.
    fn floor_to_int(self) -> i32;
    /// False for NaN, the infinities and a saturated [`Fixed`](crate::Fixed).
    fn is_finite(self) -> bool;
    /// The representation, for hashing and exact comparison.
    fn bits(self) -> u64;

    /// The nearest value of another number type.
    #[inline(always)]
    fn cast<T: Scalar>(self) -> T {
        match (&self as &dyn std::any::Any).downcast_ref() {
            Some(&same) => same,
            None => T::from_f64(self.to_f64()),
        }
    }

    /// Runs `kernel` on the lanes of `set`, or on the widest below it that this processor has.
    #[doc(hidden)]
    fn dispatch<K: Kernel<Self>>(set: InstructionSet, kernel: K) -> K::Output;

    /// Runs `kernel` on eight lanes, with the instructions of `set`. It is for floating point alone.
    #[doc(hidden)]
    fn dispatch_chunks<K: Kernel<Self>>(_set: InstructionSet, _kernel: K) -> K::Output {
        unreachable!("a world in fixed point refuses the solvers that work on chunks")
    }
}
