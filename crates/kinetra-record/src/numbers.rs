//! Numbers, truth values and text.

use std::path::PathBuf;

use kinetra_math::Fixed;

use crate::{Read, Reader, Record, Value, Writer};

/// `$take` is `None` for a value of the wrong kind or out of range.
macro_rules! simple {
    ($($type:ty, $what:literal, |$it:ident, $out:ident| $write:expr, |$value:ident| $take:expr;)*) => {$(
        impl crate::Part for $type {
            crate::plain_part!();

            fn is_blank(&self) -> bool {
                *self == <$type>::default()
            }

            #[inline]
            fn write_to(&self, $out: &mut Writer) {
                let $it = self;
                $write
            }
        }

        impl Record for $type {
            fn read_from($value: &Value, _: &mut Reader) -> Read<Self> {
                $take.ok_or_else(|| $value.is_not($what))
            }
        }
    )*};
}

macro_rules! held {
    ($value:ident, $kind:ident) => {
        if let Value::$kind(held) = *$value { Some(held) } else { None }
    };
}

fn integer<T: TryFrom<u64> + TryFrom<i64>>(value: &Value) -> Option<T> {
    match *value {
        Value::Whole(whole) => whole.try_into().ok(),
        Value::Negative(negative) => negative.try_into().ok(),
        _ => None,
    }
}

simple! {
    bool, "true or false", |it, out| out.bool(*it), |value| held!(value, Bool);
    u8, "a whole number below 2^8", |it, out| out.whole((*it).into()), |value| integer(value);
    u16, "a whole number below 2^16", |it, out| out.whole((*it).into()), |value| integer(value);
    u32, "a whole number below 2^32", |it, out| out.whole((*it).into()), |value| integer(value);
    u64, "a whole number", |it, out| out.whole(*it), |value| integer(value);
    usize, "an index or a count", |it, out| out.whole(*it as u64), |value| integer(value);
    i32, "an integer of 32 bits", |it, out| out.signed((*it).into()), |value| integer(value);
    f32, "an f32", |it, out| out.single(*it), |value| held!(value, Single);
    f64, "an f64", |it, out| out.double(*it), |value| held!(value, Double);
    Fixed, "a fixed-point number", |it, out| out.fixed(*it), |value| held!(value, Fixed);
    String, "a text", |it, out| out.text(it), |value| held!(value, Text).map(String::from);
    PathBuf, "a path", |it, out| out.text(&it.to_string_lossy()), |value| held!(value, Text).map(PathBuf::from);
}
