//! To and from integers, floating point and decimal text.

use std::fmt;
use std::str::FromStr;

use super::{FRACTION_BITS, Fixed, UNIT};

/// Why a [`Fixed`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FixedError {
    /// The number is too large, or is NaN.
    #[error("the number is not between -2147483648 and 2147483648, the range of fixed point")]
    OutOfRange,
    /// The text is not a number.
    #[error("the text is not a decimal number, such as -1.25 or 3e-4")]
    NotANumber,
}

impl Fixed {
    /// A whole number. `i32::MIN` is just out of range.
    #[inline(always)]
    pub const fn from_int(value: i32) -> Self {
        Self((value as i64) << FRACTION_BITS)
    }

    /// The nearest number to a fraction, such as a sixtieth of a second. Not finite if it is out of range.
    pub const fn from_ratio(numerator: i64, denominator: i64) -> Self {
        let divisor = denominator.unsigned_abs() as u128;
        let dividend = ((numerator.unsigned_abs() as u128) << FRACTION_BITS) + divisor / 2;
        match dividend.checked_div(divisor) {
            Some(magnitude) => Self::from_magnitude(magnitude, (numerator < 0) != (denominator < 0)),
            None => Self::saturated(numerator < 0),
        }
    }

    /// The nearest number; not finite if `value` is out of range or NaN, where `try_from` gives an error.
    ///
    /// It decodes the IEEE 754 fields, so that no floating-point instruction is involved.
    #[inline(always)]
    pub const fn from_f64(value: f64) -> Self {
        let bits = value.to_bits();
        let significand = ((bits & ((1 << 52) - 1)) | (1 << 52)) as u128;
        let shift = ((bits >> 52) & 0x7ff) as i32 - 1075 + FRACTION_BITS as i32;
        let magnitude = match shift {
            ..-54 => 0,
            -54..0 => (significand + (1 << (-shift - 1))) >> -shift,
            0..12 => significand << shift,
            _ => u128::MAX,
        };
        // The sign of a NaN differs between processors.
        Self::from_magnitude(magnitude, bits >> 63 == 1 && bits << 1 <= f64::INFINITY.to_bits() << 1)
    }

    /// The nearest `f64`, which is exact up to 2²¹. What has saturated gives ±2³¹.
    #[inline(always)]
    pub const fn to_f64(self) -> f64 {
        self.0 as f64 / UNIT as f64
    }

    /// The largest whole number not above it.
    #[inline(always)]
    pub const fn floor_to_int(self) -> i32 {
        (self.0 >> FRACTION_BITS) as i32
    }

    fn in_range(self) -> Result<Self, FixedError> {
        if self.is_finite() { Ok(self) } else { Err(FixedError::OutOfRange) }
    }

    /// Its size rounded to at most 32 decimal places, which are exact: the whole part, and the digits after it.
    fn decimal(self, places: u32) -> (u64, u128) {
        let (whole, fraction) = (self.0.unsigned_abs() >> FRACTION_BITS, self.0.unsigned_abs() as u32);
        let digits = (((u128::from(fraction) * 5_u128.pow(places)) << 1 >> (FRACTION_BITS - places)) + 1) >> 1;
        if digits == 10_u128.pow(places) { (whole + 1, 0) } else { (whole, digits) }
    }

    /// Writes the formatter's number of places, or else the fewest from `least_places` up that parse to the same.
    fn write(self, formatter: &mut fmt::Formatter<'_>, least_places: u32) -> fmt::Result {
        if !self.is_finite() {
            return formatter.pad_integral(self.0 >= 0, "", "inf");
        }
        let suffices = |&places: &u32| {
            let (whole, digits) = self.decimal(places);
            Self::from_int(whole as i32) + Self::from_ratio(digits as i64, 10_i64.pow(places)) == self.abs()
        };
        let places = formatter.precision().unwrap_or_else(|| (least_places..10).find(suffices).unwrap_or(10) as usize);
        let exact_places = places.min(FRACTION_BITS as usize);
        let text = match self.decimal(exact_places as u32) {
            (whole, _) if places == 0 => whole.to_string(),
            (whole, digits) => format!("{whole}.{digits:0exact_places$}{}", "0".repeat(places - exact_places)),
        };
        formatter.pad_integral(self.0 >= 0, "", &text)
    }
}

macro_rules! from_small_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Fixed {
            fn from(value: $integer) -> Self {
                Self::from_int(value.into())
            }
        }
    )*};
}

from_small_integers!(i8, u8, i16, u16, i32);

macro_rules! from_large_integers {
    ($($integer:ty),*) => {$(
        impl TryFrom<$integer> for Fixed {
            type Error = FixedError;

            fn try_from(value: $integer) -> Result<Self, FixedError> {
                Self::from_int(value.try_into().map_err(|_| FixedError::OutOfRange)?).in_range()
            }
        }
    )*};
}

from_large_integers!(u32, i64, u64, usize);

impl TryFrom<f64> for Fixed {
    type Error = FixedError;

    fn try_from(value: f64) -> Result<Self, FixedError> {
        Self::from_f64(value).in_range()
    }
}

impl TryFrom<f32> for Fixed {
    type Error = FixedError;

    fn try_from(value: f32) -> Result<Self, FixedError> {
        f64::from(value).try_into()
    }
}

impl From<Fixed> for f64 {
    fn from(value: Fixed) -> Self {
        value.to_f64()
    }
}

/// The nearest number to a decimal of any length, with an optional sign and exponent.
impl FromStr for Fixed {
    type Err = FixedError;

    fn from_str(text: &str) -> Result<Self, FixedError> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (number, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let exponent: i32 = exponent.parse().map_err(|_| FixedError::NotANumber)?;
        let (before, after) = number.split_once('.').unwrap_or((number, ""));
        let digits = before.bytes().chain(after.bytes());
        if before.len() + after.len() == 0 || !digits.clone().all(|digit| digit.is_ascii_digit()) {
            return Err(FixedError::NotANumber);
        }
        // A tie has 33 places, so later ones cannot change which way it rounds.
        let (mut whole, mut places) = (0_u128, [0; 33]);
        let first_power = before.len() as i64 - 1 + i64::from(exponent);
        for (digit, index) in digits.map(|digit| u128::from(digit - b'0')).zip(0..) {
            match first_power - index {
                10.. if digit > 0 => return Err(FixedError::OutOfRange),
                power @ 0..10 => whole += digit * 10_u128.pow(power as u32),
                power @ -33..0 => places[(-power - 1) as usize] = digit,
                _ => {}
            }
        }
        let half_steps = places.iter().rfold(0, |later, digit| ((digit << (FRACTION_BITS + 1)) + later) / 10);
        Self::from_magnitude((whole << FRACTION_BITS) + half_steps.div_ceil(2), text.starts_with('-')).in_range()
    }
}

/// The shortest decimal that parses to the same number, unless a precision is given. What has saturated is `inf`.
impl fmt::Display for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(formatter, 0)
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(formatter, 1)
    }
}
