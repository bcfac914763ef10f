//! The operators. Overflow is a branch that is all but never taken, which costs less than a select in every result.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

use super::{FRACTION_BITS, Fixed, UNIT};

/// Marks the path that calls it as rare.
#[cold]
#[inline(always)]
fn rarely() {}

/// The sum of two exact products, saturating.
#[inline(always)]
pub(super) fn wide_sum(a: i128, b: i128) -> i128 {
    a.checked_add(b).unwrap_or_else(|| {
        rarely();
        a
    })
}

impl Fixed {
    /// The exact product, with 64 bits after the point.
    #[inline(always)]
    pub(super) fn times(self, other: Self) -> i128 {
        i128::from(self.0).wrapping_mul(i128::from(other.0))
    }

    /// The nearest number to one with 64 bits after the point.
    #[inline(always)]
    pub(super) fn from_wide(wide: i128) -> Self {
        // Adding one less to what is negative rounds its ties away from zero too.
        let half = (UNIT as u64 / 2).wrapping_sub((wide as u128 >> 127) as u64);
        let rounded = wide.wrapping_add(half.into());
        let high = (rounded >> 64) as i64;
        if high == i64::from(high as i32) {
            return Self((rounded >> FRACTION_BITS) as i64);
        }
        rarely();
        Self::saturated(wide < 0)
    }
}

impl Add for Fixed {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (sum, wrapped) = self.0.overflowing_add(other.0);
        if wrapped {
            rarely();
            return Self::saturated(sum >= 0);
        }
        Self(sum)
    }
}

impl Sub for Fixed {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let (difference, wrapped) = self.0.overflowing_sub(other.0);
        if wrapped {
            rarely();
            return Self::saturated(difference >= 0);
        }
        Self(difference)
    }
}

impl Mul for Fixed {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::from_wide(self.times(other))
    }
}

impl Div for Fixed {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        let divisor = u128::from(other.0.unsigned_abs());
        let dividend = (u128::from(self.0.unsigned_abs()) << FRACTION_BITS) + divisor / 2;
        Self::from_magnitude(dividend.checked_div(divisor).unwrap_or(u128::MAX), (self.0 < 0) != (other.0 < 0))
    }
}

/// Exact, and with the sign of the dividend. Not finite for a divisor of zero.
impl Rem for Fixed {
    type Output = Self;

    fn rem(self, other: Self) -> Self {
        let remainder = self.0.checked_rem(other.0).filter(|_| self.is_finite());
        remainder.map_or(Self::saturated(self.0 < 0), Self)
    }
}

impl Neg for Fixed {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

crate::vector::assign_operators!([] Fixed:
    AddAssign add_assign +, SubAssign sub_assign -, MulAssign mul_assign *, DivAssign div_assign /, RemAssign rem_assign %);

macro_rules! fold {
    ($($fold:ident $method:ident: $start:ident $operator:ident),*) => {$(
        /// Once it has saturated, it stays so.
        impl $fold for Fixed {
            fn $method<I: Iterator<Item = Self>>(numbers: I) -> Self {
                numbers.fold(Self::$start, |all, next| match (all.is_finite(), next.is_finite()) {
                    (true, true) => all.$operator(next),
                    (true, false) => next,
                    (false, _) => all,
                })
            }
        }

        impl<'a> $fold<&'a Fixed> for Fixed {
            fn $method<I: Iterator<Item = &'a Self>>(numbers: I) -> Self {
                numbers.copied().$method()
            }
        }
    )*};
}

fold!(Sum sum: ZERO add, Product product: ONE mul);
