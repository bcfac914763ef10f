//! Checking the arguments and results of a call.

use kinetra_math::{Real, Scalar};

use crate::DynamicsError;

pub(crate) type Checked = Result<(), DynamicsError>;

#[inline(always)]
pub(crate) fn size<T>(array: &'static str, values: &[T], expected: usize) -> Checked {
    let found = values.len();
    if found == expected { Ok(()) } else { Err(DynamicsError::WrongLength { array, expected, found }) }
}

/// An input has the right length and is finite.
#[inline(always)]
pub(crate) fn input<S: Scalar>(array: &'static str, values: &[S], expected: usize) -> Checked {
    size(array, values, expected)?;
    if all_finite(values, S::ZERO) { Ok(()) } else { each_finite(array, values, S::is_finite) }
}

pub(crate) fn each_finite<T: Copy>(array: &'static str, values: &[T], is_finite: impl Fn(T) -> bool) -> Checked {
    let first = values.iter().position(|&value| !is_finite(value));
    first.map_or(Ok(()), |index| Err(DynamicsError::NotFinite { array, index }))
}

#[inline(always)]
pub(crate) fn output<S: Scalar>(values: &[S]) -> Checked {
    if all_finite(values, S::ZERO) { Ok(()) } else { Err(DynamicsError::Overflow) }
}

/// Whether every value is finite, lane by lane.
#[inline(always)]
pub(crate) fn all_finite<R: Real>(values: &[R], zero: R) -> R::Mask {
    let largest = zero.splat(R::Scalar::MAX);
    let mut finite = zero.less(largest);
    for value in values {
        finite = finite & value.abs().less_or_equal(largest);
    }
    finite
}
