//! Turning rows of eight numbers into eight vectors, and back.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, f64x2, f64x4, f64x8};

use crate::Row;

/// Repeats a statement for each of the listed values of a constant. A loop might not be unrolled.
macro_rules! unrolled {
    ($index:ident in [$($value:literal)*] $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}

/// There are as many rows as lanes.
pub(crate) trait Transpose<T: Simd>: SimdBase<T> {
    fn from_rows(simd: T, rows: &[Row<Self::Element>]) -> [Self; 8];
    fn to_rows(columns: [Self; 8], rows: &mut [Row<Self::Element>]);
}

/// Eight vectors hold the table row by row. One round of interleaving vector `k` with vector `k + 4` rotates the bits of
/// each element's index left by one, so three rounds of its inverse give the columns, and three rounds of it the rows.
macro_rules! by_interleaving {
    ($vector:ident, $load:ident, $store:ident) => {
        impl<T: Simd> Transpose<T> for $vector<T> {
            #[inline(always)]
            fn from_rows(simd: T, rows: &[Row<Self::Element>]) -> [Self; 8] {
                let mut table = [Self::splat(simd, 0.0); 8];
                unrolled!(k in [0 1 2 3 4 5 6 7] {
                    table[k] = $load(simd, rows, k);
                });
                unrolled!(_round in [0 1 2] {
                    let before = table;
                    unrolled!(k in [0 1 2 3] {
                        (table[k], table[k + 4]) = before[2 * k].deinterleave(before[2 * k + 1]);
                    });
                });
                table
            }

            #[inline(always)]
            fn to_rows(mut table: [Self; 8], rows: &mut [Row<Self::Element>]) {
                unrolled!(_round in [0 1 2] {
                    let before = table;
                    unrolled!(k in [0 1 2 3] {
                        (table[2 * k], table[2 * k + 1]) = before[k].interleave(before[k + 4]);
                    });
                });
                unrolled!(k in [0 1 2 3 4 5 6 7] {
                    $store(table[k], rows, k);
                });
            }
        }
    };
}

/// The `k`-th stretch of a table that is as long as a vector.
#[inline(always)]
fn load<T: Simd, V: SimdBase<T>>(simd: T, rows: &[Row<V::Element>], k: usize) -> V {
    V::from_slice(simd, &rows.as_flattened()[k * V::LEN..][..V::LEN])
}

#[inline(always)]
fn store<T: Simd, V: SimdBase<T>>(vector: V, rows: &mut [Row<V::Element>], k: usize) {
    vector.store_slice(&mut rows.as_flattened_mut()[k * V::LEN..][..V::LEN]);
}

/// Joining two rows in registers avoids a wide load of two narrow stores, which stalls.
#[inline(always)]
fn load_two<T: Simd>(simd: T, rows: &[Row<f32>], k: usize) -> f32x16<T> {
    simd.combine_f32x8(f32x8::load_array(simd, rows[2 * k]), f32x8::load_array(simd, rows[2 * k + 1]))
}

#[inline(always)]
fn store_two<T: Simd>(vector: f32x16<T>, rows: &mut [Row<f32>], k: usize) {
    let (low, high) = vector.simd.split_f32x16(vector);
    (rows[2 * k], rows[2 * k + 1]) = (low.to_array(), high.to_array());
}

by_interleaving!(f32x4, load, store);
by_interleaving!(f64x2, load, store);
by_interleaving!(f32x16, load_two, store_two);
by_interleaving!(f64x8, load, store);

/// AVX2 shuffles slowly between the halves of a vector. So each half is loaded from a row of its own, and squares are
/// transposed within halves.
macro_rules! by_halves {
    ($vector:ident of $half:ident, $side:literal [$($row:literal)*], $squares:tt, $rounds:tt, $pairs:tt) => {
        impl<T: Simd> Transpose<T> for $vector<T> {
            #[inline(always)]
            fn from_rows(simd: T, rows: &[Row<Self::Element>]) -> [Self; 8] {
                let mut table = [Self::splat(simd, 0.0); 8];
                unrolled!(square in $squares {
                    $(
                        let low = $half::from_slice(simd, &rows[$row][square * $side..][..$side]);
                        let high = $half::from_slice(simd, &rows[$row + $side][square * $side..][..$side]);
                        table[square * $side + $row] = low.combine(high);
                    )*
                });
                by_halves!(@squares table, $side, $squares, $rounds, $pairs);
                table
            }

            #[inline(always)]
            fn to_rows(mut table: [Self; 8], rows: &mut [Row<Self::Element>]) {
                by_halves!(@squares table, $side, $squares, $rounds, $pairs);
                unrolled!(square in $squares {
                    $(
                        let (low, high) = table[square * $side + $row].split();
                        low.store_slice(&mut rows[$row][square * $side..][..$side]);
                        high.store_slice(&mut rows[$row + $side][square * $side..][..$side]);
                    )*
                });
            }
        }
    };
    (@squares $table:ident, $side:literal, $squares:tt, $rounds:tt, $pairs:tt) => {
        unrolled!(_round in $rounds {
            let before = $table;
            unrolled!(square in $squares {
                unrolled!(k in $pairs {
                    let first = square * $side;
                    // Sorting the halves undoes the part of an interleave that crosses them, and the compiler drops both.
                    let (low, high) = before[first + k].interleave(before[first + k + $side / 2]);
                    let (low, high) = (low.split(), high.split());
                    $table[first + 2 * k] = low.0.combine(high.0);
                    $table[first + 2 * k + 1] = low.1.combine(high.1);
                });
            });
        });
    };
}

by_halves!(f32x8 of f32x4, 4 [0 1 2 3], [0 1], [0 1], [0 1]);
by_halves!(f64x4 of f64x2, 2 [0 1], [0 1 2 3], [0], [0]);
