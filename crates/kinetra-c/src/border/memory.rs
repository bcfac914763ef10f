//! The caller's arrays, strings and definitions.

use std::ffi::{CStr, c_char, c_void};

use super::{Failure, Outcome};
use crate::status::KinetraStatus;

/// What a pointer argument points to, unless it is null.
macro_rules! need {
    ($pointer:ident) => {
        $pointer.as_deref_mut().ok_or_else(|| $crate::border::Failure::null(stringify!($pointer)))?
    };
}

fn check_array<T>(name: &str, first: *const T, count: usize) -> Outcome {
    if count > 0 && first.is_null() {
        Err(Failure::null(name))
    } else if count > 0 && !first.is_aligned() {
        Err(Failure::invalid(format!("`{name}` is not aligned for its type")))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::invalid(format!("`{name}` cannot have {count} items; was a negative number passed?")))
    } else {
        Ok(())
    }
}

/// An array to read. An empty one may be null.
pub(crate) unsafe fn items<'a, T>(name: &str, first: *const T, count: usize) -> Outcome<&'a [T]> {
    check_array(name, first, count)?;
    Ok(if count == 0 { &[] } else { std::slice::from_raw_parts(first, count) })
}

pub(crate) unsafe fn text<'a>(name: &str, first: *const c_char) -> Outcome<&'a str> {
    if first.is_null() {
        return Err(Failure::null(name));
    }
    CStr::from_ptr(first).to_str().map_err(|error| Failure::invalid(format!("`{name}` is not UTF-8: {error}")))
}

/// An array to write, which may be uninitialised, and may be one that the call has finished reading.
pub(crate) struct Buffer<'a, T> {
    name: &'static str,
    first: *mut T,
    capacity: usize,
    count: Option<&'a mut usize>,
}

impl<'a, T> Buffer<'a, T> {
    /// One whose length the caller knows.
    pub unsafe fn row(name: &'static str, first: *mut T, capacity: usize) -> Outcome<Self> {
        check_array(name, first, capacity).map(|()| Self { name, first, capacity, count: None })
    }

    /// One whose length the caller is told.
    pub unsafe fn list(name: &'static str, first: *mut T, capacity: usize, count: &'a mut usize) -> Outcome<Self> {
        Ok(Self { count: Some(count), ..Self::row(name, first, capacity)? })
    }

    /// Writes as many as fit, and counts all.
    pub fn fill(self, items: &mut dyn Iterator<Item = T>) -> Outcome {
        let mut needed = 0;
        for item in items {
            if needed < self.capacity {
                // SAFETY: the caller of `row` vouched for `capacity` items.
                unsafe { self.first.add(needed).write(item) };
            }
            needed += 1;
        }
        if let Some(count) = self.count {
            *count = needed;
        }
        if needed <= self.capacity {
            return Ok(());
        }
        let message = format!("`{}` has room for {}; give it room for {needed}", self.name, self.capacity);
        Err(Failure::new(KinetraStatus::ShortBuffer, message))
    }
}

impl Buffer<'_, c_char> {
    /// Writes a string and its terminator. One that does not fit is cut between characters, and still terminated.
    pub fn fill_text(self, text: &str) -> Outcome {
        let kept = text.floor_char_boundary(self.capacity.saturating_sub(1));
        let bytes = text[..kept].bytes().chain(std::iter::repeat_n(0, text.len() + 1 - kept));
        self.fill(&mut bytes.map(|byte| byte as c_char))
    }
}

/// What a callback is given back.
#[derive(Clone, Copy)]
pub(crate) struct Context(pub *mut c_void);

// SAFETY: it is never read here, and the header says of each callback on which threads it is called.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

impl Context {
    /// A closure that calls this captures the whole, which may cross threads, and not the pointer alone.
    pub fn pointer(self) -> *mut c_void {
        self.0
    }
}

/// A struct that later versions may lengthen. The caller's is as long as its header made it, and says so in `size`.
///
/// # Safety
///
/// It begins with `size: u32`, has no padding, and is valid whatever its bytes.
pub(crate) unsafe trait Definition: Copy {
    fn set_defaults(&mut self);

    fn defaults() -> Self {
        // SAFETY: it is valid whatever its bytes.
        let mut definition: Self = unsafe { std::mem::zeroed() };
        definition.set_defaults();
        definition
    }

    /// Writes as much as the caller's has.
    unsafe fn write(self, to: *mut Self, size: usize) -> Outcome {
        check_size(to, size, size_of::<Self>())?;
        to.cast::<u8>().copy_from((&raw const self).cast(), size);
        to.cast::<u32>().write_unaligned(size as u32);
        Ok(())
    }

    /// Writes over one that the caller has initialised.
    unsafe fn overwrite(self, to: *mut Self) -> Outcome {
        self.write(to, stated_size(to)?)
    }

    /// The caller's, with this one's values where that has no field.
    unsafe fn overlaid(mut self, from: *const Self) -> Outcome<Self> {
        (&raw mut self).cast::<u8>().copy_from(from.cast(), stated_size(from)?);
        Ok(self)
    }

    unsafe fn read(from: *const Self) -> Outcome<Self> {
        Self::defaults().overlaid(from)
    }

    unsafe fn read_or_defaults(from: *const Self) -> Outcome<Self> {
        if from.is_null() { Ok(Self::defaults()) } else { Self::read(from) }
    }

    /// The items of an array, which are as far apart as the first is long.
    unsafe fn read_all(name: &str, first: *const Self, count: usize) -> Outcome<Vec<Self>> {
        check_array(name, first.cast::<u32>(), count)?;
        let stride = if count == 0 { 0 } else { stated_size(first)? };
        let read = |index: usize| {
            let item = first.byte_add(index * stride);
            if item.cast::<u32>().read() as usize != stride {
                return Err(Failure::invalid(format!("`{name}[{index}]` has not been initialised like the first")));
            }
            Self::read(item)
        };
        (0..count).map(read).collect()
    }
}

unsafe fn stated_size<T>(definition: *const T) -> Outcome<usize> {
    let size = if definition.is_null() { 0 } else { definition.cast::<u32>().read_unaligned() as usize };
    check_size(definition, size, size_of::<T>()).map(|()| size)
}

fn check_size<T>(definition: *const T, size: usize, known: usize) -> Outcome {
    let name = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default();
    if definition.is_null() {
        Err(Failure::new(KinetraStatus::NullPointer, format!("the pointer to the {name} is null")))
    } else if size == 0 || !size.is_multiple_of(4) || size > known {
        Err(Failure::invalid(format!(
            "the {name} has a size of {size}, and this library's has {known}; \
             begin with its `init` function, and use a library that is no older than the header"
        )))
    } else {
        Ok(())
    }
}

/// Implements [`Definition`], from how to set the defaults that are not zero.
macro_rules! definition {
    ($type:ty, $it:ident => $set_defaults:expr) => {
        const _: () = assert!(std::mem::offset_of!($type, size) == 0);

        // SAFETY: its fields are numbers, pointers and `MaybeUninit`. `.ci/c-api` refuses padding in the header.
        unsafe impl $crate::border::Definition for $type {
            fn set_defaults(&mut self) {
                let $it = self;
                $set_defaults;
            }
        }
    };
}
