//! Running one generic kernel on whichever SIMD lanes the processor has.

use std::any::Any;

use crate::{Fixed, Real, Scalar};

/// The most lanes that any [`Lanes`] type has.
pub const MAX_LANES: usize = 16;

/// Eight numbers that belong to one item. Rows are what lanes gather from and scatter to, by transposition.
pub type Row<S> = [S; 8];

/// A ceiling on the SIMD instructions to use. Results are the same bits under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// One number at a time.
    Scalar,
    /// 128 bits: SSE2, NEON or WebAssembly SIMD.
    Baseline,
    /// 256 bits.
    Avx2,
    /// 512 bits.
    #[default]
    Avx512,
}

impl InstructionSet {
    /// Every set, narrowest first.
    pub const ALL: &'static [Self] = &[Self::Scalar, Self::Baseline, Self::Avx2, Self::Avx512];

    /// The widest set that this processor has.
    pub fn detect() -> Self {
        crate::simd::detect()
    }
}

/// Code that is generic over the lane type; [`Scalar::dispatch`] chooses one at run time.
pub trait Kernel<S: Scalar> {
    /// What the kernel returns.
    type Output;

    /// The body, which must be `#[inline(always)]` or call [`Lanes::vectorized`]. `zero` is zero in every lane.
    fn run<L: Lanes<Scalar = S>>(self, zero: L) -> Self::Output;
}

/// Moving numbers into and out of lanes. A scalar is one lane wide.
#[doc(hidden)]
pub trait Lanes: Real {
    /// The number of lanes.
    const LANES: usize;

    /// Calls `body`, an `#[inline(always)]` closure, with this type's instructions enabled. It starts a kernel
    /// on another thread or in a function that is not inlined.
    fn vectorized<T>(self, body: impl FnOnce() -> T) -> T;
    /// Lanes from exactly [`Self::LANES`] numbers. The value of `self` is ignored.
    fn load(self, values: &[Self::Scalar]) -> Self;
    /// The lanes.
    fn as_slice(&self) -> &[Self::Scalar];
    /// The lanes, to change.
    fn as_mut_slice(&mut self) -> &mut [Self::Scalar];
    /// Element `k` of the result holds element `k` of `row(lane)` in each lane. The value of `self` is ignored.
    fn gather(self, row: impl Fn(usize) -> Row<Self::Scalar>) -> [Self; 8];
    /// The inverse of [`Self::gather`]: calls `put(lane, row)` for each lane.
    fn scatter(columns: [Self; 8], put: impl FnMut(usize, Row<Self::Scalar>));
}

macro_rules! one_lane {
    ($($scalar:ty),*) => {$(
        impl Lanes for $scalar {
            const LANES: usize = 1;

            #[inline(always)]
            fn vectorized<T>(self, body: impl FnOnce() -> T) -> T {
                body()
            }

            #[inline(always)]
            fn load(self, values: &[Self]) -> Self {
                values[0]
            }

            #[inline(always)]
            fn as_slice(&self) -> &[Self] {
                std::slice::from_ref(self)
            }

            #[inline(always)]
            fn as_mut_slice(&mut self) -> &mut [Self] {
                std::slice::from_mut(self)
            }

            #[inline(always)]
            fn gather(self, row: impl Fn(usize) -> Row<Self>) -> [Self; 8] {
                row(0)
            }

            #[inline(always)]
            fn scatter(columns: [Self; 8], mut put: impl FnMut(usize, Row<Self>)) {
                put(0, columns);
            }
        }
    )*};
}

one_lane!(f32, f64, Fixed);

/// Reusable memory whose type depends on the lane type, which is known only inside a [`Kernel`].
///
/// A clone is empty.
#[derive(Debug, Default)]
pub struct LaneScratch(Option<Box<dyn Any + Send + Sync>>);

impl LaneScratch {
    /// The memory of the last call if it had the same type, else a new default value.
    pub fn get<T: Any + Send + Sync + Default>(&mut self) -> &mut T {
        self.0.take_if(|held| !(**held).is::<T>());
        let held = self.0.get_or_insert_with(|| Box::new(T::default()));
        (**held).downcast_mut().expect("a value of another type was just dropped")
    }
}

impl Clone for LaneScratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}
