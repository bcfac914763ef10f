//! Asking for memory before it is needed. A large step waits on its caches more than it computes.

const CACHE_LINE: usize = 64;

/// Hints that `item` is about to be used. It changes no result, and does nothing except on x86-64.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    prefetch_start(item, size_of::<T>());
}

/// [`prefetch`] for `bytes` from the start of `item`, which may be any address.
#[inline(always)]
pub fn prefetch_start<T>(item: *const T, bytes: usize) {
    let first = item.cast::<i8>();
    for line in 0..bytes.div_ceil(CACHE_LINE) {
        fetch(first.wrapping_add(line * CACHE_LINE));
    }
    if bytes > align_of::<T>() && align_of::<T>() < CACHE_LINE {
        fetch(first.wrapping_add(bytes - 1));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn fetch_with(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        fetch_with(sse2, address);
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn fetch(_: *const i8) {}
