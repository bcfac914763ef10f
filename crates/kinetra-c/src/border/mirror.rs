//! Copying fields between C's structs and the engine's descriptions. Neither depends on a world's number type.

use std::mem::MaybeUninit;

use kinetra::math::{Pose, Vec3};

use super::{Failure, Outcome};
use crate::values::{KINETRA_UNSET, KinetraPose, KinetraVec3, optional};

/// A C type that stands for the engine's `T`. What it has no field for is left as it is.
pub(crate) trait Mirror<T> {
    fn reflect(&mut self, from: &T);

    fn apply(&self, to: &mut T) -> Outcome;

    fn applied(&self, mut to: T) -> Outcome<T> {
        self.apply(&mut to).map(|()| to)
    }

    fn of(from: &T) -> Self
    where
        Self: Default,
    {
        let mut mirror = Self::default();
        mirror.reflect(from);
        mirror
    }
}

/// Implements [`Mirror`] from a list of fields. One with another place in the engine's type says `field = its.path`.
macro_rules! mirror {
    (@at $value:ident $field:ident) => { $value.$field };
    (@at $value:ident $field:ident $($path:ident)+) => { $value$(.$path)+ };
    ($mirror:ty, $engine:ty { $($field:ident $(= $($path:ident).+)?),* $(,)? }) => {
        impl $crate::border::Mirror<$engine> for $mirror {
            fn reflect(&mut self, from: &$engine) {
                $($crate::border::Mirror::reflect(&mut self.$field, &mirror!(@at from $field $($($path)+)?));)*
            }

            fn apply(&self, to: &mut $engine) -> $crate::border::Outcome {
                $($crate::border::Mirror::apply(&self.$field, &mut mirror!(@at to $field $($($path)+)?))?;)*
                Ok(())
            }
        }
    };
}

/// Implements [`Mirror`] for a type that converts each way without fail.
macro_rules! mirror_by {
    ($($mirror:ty, $engine:ty, $reflect:expr, $apply:expr;)*) => {$(
        impl $crate::border::Mirror<$engine> for $mirror {
            fn reflect(&mut self, from: &$engine) {
                const REFLECT: fn($engine) -> $mirror = $reflect;
                *self = REFLECT(*from);
            }

            fn apply(&self, to: &mut $engine) -> $crate::border::Outcome {
                const APPLY: fn($mirror) -> $engine = $apply;
                *to = APPLY(*self);
                Ok(())
            }
        }
    )*};
}

mirror_by! {
    f64, f64, |it| it, |it| it;
    i32, i32, |it| it, |it| it;
    u32, u32, |it| it, |it| it;
    u64, u64, |it| it, |it| it;
    u32, usize, |it| it as u32, |it| it as usize;
    u32, bool, u32::from, |it| it != 0;
    u32, Option<u32>, |it| it.unwrap_or(0), |it| (it != 0).then_some(it);
    f64, Option<f64>, |it| it.unwrap_or(KINETRA_UNSET), optional;
    KinetraVec3, Vec3<f64>, Into::into, Into::into;
    KinetraPose, Pose<f64>, Into::into, Into::into;
}

/// An enum from C may hold any number, so it arrives as `MaybeUninit`, which the header shows as the enum itself.
fn raw_choice<E>(choice: &MaybeUninit<E>) -> u32 {
    const { assert!(size_of::<E>() == 4) };
    // SAFETY: it has four bytes, which C has written.
    unsafe { choice.as_ptr().cast::<u32>().read() }
}

/// The option at the place of an enum from C, whose values count from zero.
pub(crate) fn choice<E, T: Copy>(chosen: &MaybeUninit<E>, options: &[T]) -> Outcome<T> {
    let (index, name) = (raw_choice(chosen), std::any::type_name::<E>().rsplit(':').next().unwrap_or_default());
    options.get(index as usize).copied().ok_or_else(|| Failure::invalid(format!("{index} is not a {name}")))
}

/// Implements [`Mirror`] between two enums whose variants have the same names. List them in C's order.
macro_rules! mirror_enum {
    ($mirror:ident, $engine:ident { $($variant:ident),* $(,)? }) => {
        const _: () = {
            let mut place = 0;
            $(assert!($mirror::$variant as u32 == place); place += 1;)*
            let _ = (place, |all: $mirror| match all { $($mirror::$variant)|* => () });
        };

        impl $crate::border::Mirror<$engine> for std::mem::MaybeUninit<$mirror> {
            fn reflect(&mut self, from: &$engine) {
                let place = [$($engine::$variant),*].iter().position(|variant| variant == from);
                self.write([$($mirror::$variant),*][place.expect("C has every variant")]);
            }

            fn apply(&self, to: &mut $engine) -> $crate::border::Outcome {
                $crate::border::choice(self, &[$($engine::$variant),*]).map(|chosen| *to = chosen)
            }
        }
    };
}
