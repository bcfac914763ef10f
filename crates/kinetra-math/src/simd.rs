//! Lanes of `f32` and `f64`, over `fearless_simd`.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, MulAssign, Neg, Not, Sub, SubAssign};

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f32x8, f32x16, f64x2, f64x4, f64x8};
use fearless_simd::{mask32x4, mask32x8, mask32x16, mask64x2, mask64x4, mask64x8};

use crate::real::sealed::Sealed;
use crate::transpose::Transpose;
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
                let [a, b, c, d, e, f, g, h] = $vector::from_rows(self.0.simd, &[$(row($lane)),*]);
                [Self(a), Self(b), Self(c), Self(d), Self(e), Self(f), Self(g), Self(h)]
            }

            #[inline(always)]
            fn scatter([a, b, c, d, e, f, g, h]: [Self; 8], mut put: impl FnMut(usize, Row<$scalar>)) {
                let mut rows = [[0.0; 8]; $count];
                $vector::to_rows([a.0, b.0, c.0, d.0, e.0, f.0, g.0, h.0], &mut rows);
                $(put($lane, rows[$lane]);)*
            }
        }
    };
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
