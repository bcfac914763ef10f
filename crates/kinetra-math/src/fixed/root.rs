//! The integer square root, by multiplications alone.

use super::Fixed;

/// `2¹⁴ / √x` in the middle of each 256th of the unit interval, from a quarter up: good to eight bits.
static INVERSE_ROOTS: [u16; 256] = {
    let (mut table, mut index) = ([0; 256], 64);
    while index < 256 {
        table[index] = ((1_u64 << 37) / (2 * index as u64 + 1)).isqrt() as u16;
        index += 1;
    }
    table
};

/// The square root, rounded down, of a number with 64 bits after the point.
pub(super) fn of_wide(square: u128) -> Fixed {
    if square == 0 || square >> 110 != 0 {
        return Fixed::from_magnitude(square.isqrt(), false);
    }
    let high_product = |a: u64, b: u64| ((u128::from(a) * u128::from(b)) >> 64) as u64;
    // As a fraction, `x` is from a quarter to one. `inverse` and `root` have 62 bits after the point.
    let shift = square.leading_zeros() & !1;
    let scaled = square << shift;
    let x = (scaled >> 64) as u64;
    let mut inverse = u64::from(INVERSE_ROOTS[(x >> 56) as usize]) << 48;
    // Newton's method for 1 / √x gives 15 bits and then 30, and a step for √x itself gives 59.
    for _ in 0..2 {
        inverse = high_product(inverse, (3 << 60) - high_product(high_product(x, inverse), inverse)) << 3;
    }
    let root = high_product(x, inverse);
    let shortfall = ((scaled >> 4).wrapping_sub(u128::from(root) * u128::from(root)) >> 34) as i64;
    let root = root.wrapping_add(((i128::from(shortfall) * i128::from((inverse >> 1) as i64)) >> 90) as u64);
    // At most 55 of those bits are kept, so the last is off by one at most.
    let root = root >> (shift / 2 - 2);
    let exceeds = |root: u64| u128::from(root) * u128::from(root) > square;
    Fixed((root + u64::from(!exceeds(root + 1)) - u64::from(exceeds(root))) as i64)
}
