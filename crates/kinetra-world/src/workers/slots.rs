//! An array in which threads change different items.

#![expect(unsafe_code, reason = "safe code can share an array out only in stretches, and only by halving it in turn")]

use std::marker::PhantomData;
use std::ops::Range;

use kinetra_math::prefetch_start;

pub(crate) struct Slots<'a, T> {
    first: *mut T,
    count: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it gives out pointers alone, and whoever follows one keeps to items of their own.
unsafe impl<T: Send> Sync for Slots<'_, T> {}

impl<'a, T> Slots<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { first: items.as_mut_ptr(), count: items.len(), borrow: PhantomData }
    }

    #[inline(always)]
    pub fn at(&self, index: u32) -> *mut T {
        assert!((index as usize) < self.count, "an index is out of range");
        self.first.wrapping_add(index as usize)
    }

    #[inline]
    pub fn within(&self, range: Range<usize>) -> *mut [T] {
        assert!(range.start <= range.end && range.end <= self.count, "a range is out of range");
        std::ptr::slice_from_raw_parts_mut(self.first.wrapping_add(range.start), range.len())
    }

    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch_start(self.first.wrapping_add(index as usize), size_of::<T>());
    }
}
