//! Lanes of `f32` and `f64`, over `fearless_simd`.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign};

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8, f32x16, f64x2, f64x4, f64x8};
use fearless_simd::{mask32x4, mask32x8, mask32x16, mask64x2, mask64x4, mask64x8};

use crate::real::sealed::Sealed;
use crate::{InstructionSet, Kernel, Lanes, Mask, Real, Row};

/// A vector or a mask of `fearless_simd`, with our operations and no others.
#[derive(Clone, Copy, Debug)]
struct Wide<V>(V);

impl<V> Sealed for Wide<V> {}

macro_rules! binary_operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<V: $operator<Output = V>> $operator for Wide<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

binary_operators!(Add add, Sub sub, Mul mul, Div div, BitAnd bitand, BitOr bitor);

crate::vector::assign_operators!([V: Copy + Add<Output = V>] Wide<V>: AddAssign add_assign +);
crate::vector::assign_operators!([V: Copy + Sub<Output = V>] Wide<V>: SubAssign sub_assign -);
crate::vector::assign_operators!([V: Copy + Mul<Output = V>] Wide<V>: MulAssign mul_assign *);

impl<V: Neg<Output = V>> Neg for Wide<V> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<V: Not<Output = V>> Not for Wide<V> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Repeats a statement for each of the listed values of a constant. A loop might not be unrolled.
macro_rules! unrolled {
    ($index:ident in [$($value:literal)*] $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}

/// Eight vectors hold a row-major table of `LANES` rows. One round of interleaving vector `k` with vector `k + 4`
/// rotates the bits of each element's index left by one, so three rounds of its inverse make the table
/// column-major, and three rounds of it turn the table back.
macro_rules! lanes {
    ($vector:ident, $mask:ident, $scalar:ty, $count:literal, [$($lane:literal)*]) => {
        impl<T: Simd> Mask for Wide<$mask<T>> {
            #[inline(always)]
            fn any(self) -> bool {
                self.0.any_true()
            }

            #[inline(always)]
            fn all(self) -> bool {
                self.0.all_true()
            }
        }

        impl<T: Simd> Real for Wide<$vector<T>> {
            type Scalar = $scalar;
            type Mask = Wide<$mask<T>>;

            #[inline(always)]
            fn splat(self, value: $scalar) -> Self {
                Self($vector::splat(self.0.simd, value))
            }

            #[inline(always)]
            fn less(self, other: Self) -> Self::Mask {
                Wide(self.0.simd_lt(other.0))
            }

            #[inline(always)]
            fn less_or_equal(self, other: Self) -> Self::Mask {
                Wide(self.0.simd_le(other.0))
            }

            #[inline(always)]
            fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
                Self(mask.0.select(if_true.0, if_false.0))
            }

            #[inline(always)]
            fn abs(self) -> Self {
                Self(self.0.abs())
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                Self(self.0.sqrt())
            }
        }

        impl<T: Simd> Lanes for Wide<$vector<T>> {
            const LANES: usize = $count;

            #[inline(always)]
            fn vectorized<O>(self, body: impl FnOnce() -> O) -> O {
                self.0.simd.vectorize(body)
            }

            #[inline(always)]
            fn load(self, values: &[$scalar]) -> Self {
                Self($vector::from_slice(self.0.simd, values))
            }

            #[inline(always)]
            fn as_slice(&self) -> &[$scalar] {
                self.0.as_slice()
            }

            #[inline(always)]
            fn as_mut_slice(&mut self) -> &mut [$scalar] {
                self.0.as_mut_slice()
            }

            #[inline(always)]
            fn gather(self, row: impl Fn(usize) -> Row<$scalar>) -> [Self; 8] {
                let rows = [$(row($lane)),*];
                let mut table = [self; 8];
                unrolled!(k in [0 1 2 3 4 5 6 7] {
                    table[k] = Self($vector::from_rows(self.0.simd, &rows, k));
                });
                unrolled!(_round in [0 1 2] {
                    let before = table;
                    unrolled!(k in [0 1 2 3] {
                        (table[k].0, table[k + 4].0) = before[2 * k].0.deinterleave(before[2 * k + 1].0);
                    });
                });
                table
            }

            #[inline(always)]
            fn scatter(mut table: [Self; 8], mut put: impl FnMut(usize, Row<$scalar>)) {
                unrolled!(_round in [0 1 2] {
                    let before = table;
                    unrolled!(k in [0 1 2 3] {
                        (table[2 * k].0, table[2 * k + 1].0) = before[k].0.interleave(before[k + 4].0);
                    });
                });
                let mut rows = [[0.0; 8]; $count];
                unrolled!(k in [0 1 2 3 4 5 6 7] {
                    table[k].0.to_rows(&mut rows, k);
                });
                $(put($lane, rows[$lane]);)*
            }
        }
    };
}

/// A vector as the `k`-th stretch of a row-major table.
trait Stretch<T: Simd>: SimdBase<T> {
    #[inline(always)]
    fn from_rows(simd: T, rows: &[Row<Self::Element>], k: usize) -> Self {
        Self::from_slice(simd, &rows.as_flattened()[k * Self::LEN..][..Self::LEN])
    }

    #[inline(always)]
    fn to_rows(self, rows: &mut [Row<Self::Element>], k: usize) {
        self.store_slice(&mut rows.as_flattened_mut()[k * Self::LEN..][..Self::LEN]);
    }
}

impl<T: Simd> Stretch<T> for f32x4<T> {}
impl<T: Simd> Stretch<T> for f32x8<T> {}
impl<T: Simd> Stretch<T> for f64x2<T> {}
impl<T: Simd> Stretch<T> for f64x4<T> {}
impl<T: Simd> Stretch<T> for f64x8<T> {}

/// Two rows to a vector. Joining them in registers avoids a wide load of two narrow stores, which stalls.
impl<T: Simd> Stretch<T> for f32x16<T> {
    #[inline(always)]
    fn from_rows(simd: T, rows: &[Row<f32>], k: usize) -> Self {
        simd.combine_f32x8(f32x8::load_array(simd, rows[2 * k]), f32x8::load_array(simd, rows[2 * k + 1]))
    }

    #[inline(always)]
    fn to_rows(self, rows: &mut [Row<f32>], k: usize) {
        let (low, high) = self.simd.split_f32x16(self);
        (rows[2 * k], rows[2 * k + 1]) = (low.to_array(), high.to_array());
    }
}

lanes!(f32x4, mask32x4, f32, 4, [0 1 2 3]);
lanes!(f32x8, mask32x8, f32, 8, [0 1 2 3 4 5 6 7]);
lanes!(f32x16, mask32x16, f32, 16, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]);
lanes!(f64x2, mask64x2, f64, 2, [0 1]);
lanes!(f64x4, mask64x4, f64, 4, [0 1 2 3]);
lanes!(f64x8, mask64x8, f64, 8, [0 1 2 3 4 5 6 7]);

/// The target's 128-bit instructions, if it has any.
#[inline(always)]
fn baseline() -> Option<impl Simd> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return Level::new().as_sse2();
    #[cfg(target_arch = "aarch64")]
    return Level::new().as_neon();
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return Level::new().as_wasm_simd128();
    #[cfg(not(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        all(target_arch = "wasm32", target_feature = "simd128")
    )))]
    return None::<fearless_simd::Fallback>;
}

pub(crate) fn detect() -> InstructionSet {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if Level::new().as_avx512().is_some() {
        return InstructionSet::Avx512;
    } else if Level::new().as_avx2().is_some() {
        return InstructionSet::Avx2;
    }
    if baseline().is_some() { InstructionSet::Baseline } else { InstructionSet::Scalar }
}

/// The kernels take most of a build. With `KINETRA_LANES` set to `avx512`, `avx2`, `baseline` or `scalar`, they are
/// compiled for that set and for scalars alone, which changes no result.
const fn is_compiled(set: &str) -> bool {
    match option_env!("KINETRA_LANES") {
        Some(only) => only.as_bytes().eq_ignore_ascii_case(set.as_bytes()),
        None => true,
    }
}

macro_rules! dispatcher {
    ($name:ident, $scalar:ty, $bits512:ident, $bits256:ident, $bits128:ident) => {
        #[inline]
        pub(crate) fn $name<K: Kernel<$scalar>>(set: InstructionSet, kernel: K) -> K::Output {
            // Only a constant condition on its own keeps code from being compiled.
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if const { is_compiled("avx512") } {
                if let Some(simd) = Level::new().as_avx512().filter(|_| set >= InstructionSet::Avx512) {
                    return start(Wide($bits512::splat(simd, 0.0)), kernel);
                }
            }
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if const { is_compiled("avx2") } {
                if let Some(simd) = Level::new().as_avx2().filter(|_| set >= InstructionSet::Avx2) {
                    return start(Wide($bits256::splat(simd, 0.0)), kernel);
                }
            }
            if const { is_compiled("baseline") } {
                if let Some(simd) = baseline().filter(|_| set >= InstructionSet::Baseline) {
                    return start(Wide($bits128::splat(simd, 0.0)), kernel);
                }
            }
            start::<$scalar, K>(0.0, kernel)
        }
    };
}

dispatcher!(dispatch_f32, f32, f32x16, f32x8, f32x4);
dispatcher!(dispatch_f64, f64, f64x8, f64x4, f64x2);

macro_rules! chunk_dispatcher {
    ($name:ident, $scalar:ty, $eight:ident) => {
        #[inline]
        pub(crate) fn $name<K: Kernel<$scalar>>(set: InstructionSet, kernel: K) -> K::Output {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if const { is_compiled("avx512") } {
                if let Some(simd) = Level::new().as_avx512().filter(|_| set >= InstructionSet::Avx512) {
                    return start(Wide($eight::splat(simd, 0.0)), kernel);
                }
            }
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if const { is_compiled("avx2") } {
                if let Some(simd) = Level::new().as_avx2().filter(|_| set >= InstructionSet::Avx2) {
                    return start(Wide($eight::splat(simd, 0.0)), kernel);
                }
            }
            let _ = set;
            start(Wide($eight::splat(narrowest(), 0.0)), kernel)
        }
    };
}

chunk_dispatcher!(dispatch_f32_chunks, f32, f32x8);
chunk_dispatcher!(dispatch_f64_chunks, f64, f64x8);

/// Calls `body`, an `#[inline(always)]` closure of scalar code, with AVX's three-operand instructions if `set` allows
/// and the processor has them. That saves about a fifth of its instructions, and changes no result.
#[inline(always)]
#[allow(clippy::collapsible_if, reason = "only a constant condition on its own keeps code from being compiled")]
pub fn with_compact_instructions<T>(set: InstructionSet, body: impl FnOnce() -> T) -> T {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if const { is_compiled("avx2") || is_compiled("avx512") } {
        if let Some(simd) = Level::new().as_avx2().filter(|_| set >= InstructionSet::Avx2) {
            return simd.vectorize(body);
        }
    }
    #[inline(never)]
    fn apart<T>(body: impl FnOnce() -> T) -> T {
        body()
    }
    let _ = set;
    apart(body)
}

/// Instructions that every processor of the target has.
#[inline(always)]
fn narrowest() -> impl Simd {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
    return baseline().expect("128-bit lanes are part of this architecture");
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
    return fearless_simd::Fallback::new();
}

#[inline(never)]
fn start<L: Lanes, K: Kernel<L::Scalar>>(proof: L, kernel: K) -> K::Output {
    proof.vectorized(
        #[inline(always)]
        || kernel.run(proof.zero()),
    )
}
