//! The lists from which conversions are made. A field is `name`, or `name = path.in.rust`.

/// A field of `$it`.
macro_rules! fields {
    ($it:ident, $name:ident) => { $it.$name };
    ($it:ident, $name:ident = $($path:ident).+) => { $it.$($path).+ };
}

/// Both conversions for a struct whose dataclass has the same name. `$start` is any value of it.
///
/// After a `+`, two functions give and take the fields that have no counterpart in Rust.
macro_rules! described {
    ($(
        $class:ident = $start:expr; { $($name:ident $(= $($path:ident).+)?),* $(,)? }
        $(+ [$($extra:ident),*] $give:expr, $take:expr;)?
    )*) => {$(
        impl $crate::convert::ToPython for $class {
            fn to_python<'py>(
                &self,
                target: $crate::convert::Target<'_, 'py>,
            ) -> $crate::error::Outcome<$crate::convert::Object<'py>> {
                $(let ($($extra,)*) = $give(self);)?
                $crate::convert::Target { in_description: true, ..target }.instance(stringify!($class), &[
                    $((stringify!($name), &$crate::convert::fields!(self, $name $(= $($path).+)?)),)*
                    $($((stringify!($extra), &$extra),)*)?
                ])
            }
        }

        impl $crate::convert::Described for $class {
            fn read_over(&mut self, object: &$crate::convert::Object) -> $crate::error::Outcome {
                let class = stringify!($class);
                $crate::convert::require_class(object, class)?;
                $($crate::convert::fields!(self, $name $(= $($path).+)?) =
                    $crate::convert::field(object, class, stringify!($name))?;)*
                $($take(self, $($crate::convert::field(object, class, stringify!($extra))?),*);)?
                Ok(())
            }
        }

        impl $crate::convert::FromPython for $class {
            fn from_python(object: &$crate::convert::Object) -> $crate::error::Outcome<Self> {
                let mut description: Self = $start;
                $crate::convert::Described::read_over(&mut description, object).map(|()| description)
            }
        }
    )*};
}

/// The conversion to Python of a struct that a world gives.
macro_rules! reported {
    ($($type:ident $(<$number:ident>)? as $class:ident { $($name:ident $(= $($path:ident).+)?),* $(,)? })*) => {$(
        impl<$($number: $crate::world::Precision)?> $crate::convert::ToPython for $type<$($number)?> {
            fn to_python<'py>(
                &self,
                target: $crate::convert::Target<'_, 'py>,
            ) -> $crate::error::Outcome<$crate::convert::Object<'py>> {
                target.instance(stringify!($class), &[
                    $((stringify!($name), &$crate::convert::fields!(self, $name $(= $($path).+)?)),)*
                ])
            }
        }
    )*};
}

/// Both conversions for an enum. A variant is its name in Python, or a tuple of that and what it holds.
macro_rules! choices {
    ($($type:ident { $($name:literal $variant:ident $(($content:ident))? $({ $($part:ident),* })?),* $(,)? })*) => {$(
        impl $crate::convert::ToPython for $type {
            #[allow(unreachable_patterns)]
            fn to_python<'py>(
                &self,
                target: $crate::convert::Target<'_, 'py>,
            ) -> $crate::error::Outcome<$crate::convert::Object<'py>> {
                match self {
                    $(Self::$variant $(($content))? $({ $($part),* })? => {
                        $crate::convert::macros::choice(target, &[&$name, $($content)? $($($part),*)?])
                    })*
                    _ => Err($crate::error::invalid(format_args!("{self:?} has no name in Python"))),
                }
            }
        }

        impl $crate::convert::FromPython for $type {
            fn from_python(object: &$crate::convert::Object) -> $crate::error::Outcome<Self> {
                let (name, parts) = $crate::convert::macros::chosen(object)?;
                match (name.as_str(), &parts[..]) {
                    $(($name, [$($content)? $($($part),*)?]) => Ok(Self::$variant
                        $(($crate::convert::FromPython::from_python($content)?))?
                        $({ $($part: $crate::convert::FromPython::from_python($part)?),* })?
                    ),)*
                    _ => Err($crate::convert::macros::refusal(object, &[
                        $(&[$name, $(stringify!($content))? $($(stringify!($part)),*)?]),*
                    ])),
                }
            }
        }
    )*};
}

pub(crate) use {choices, described, fields, reported};

use super::{FromPython, Object, Target, ToPython, items};
use crate::error::{Error, Outcome, invalid, wrong_type};

pub fn choice<'py>(target: Target<'_, 'py>, parts: &[&dyn ToPython]) -> Outcome<Object<'py>> {
    if let [name] = parts { name.to_python(target) } else { target.tuple(parts) }
}

/// A variant's name, and what it holds.
pub fn chosen<'py>(object: &Object<'py>) -> Outcome<(String, Vec<Object<'py>>)> {
    let parts = items(object).unwrap_or_else(|_| vec![object.clone()]);
    match parts.first().map(String::from_python) {
        Some(Ok(name)) => Ok((name, parts[1..].to_vec())),
        _ => Err(wrong_type(object, "a name, or a tuple that begins with one")),
    }
}

pub fn refusal(object: &Object, variants: &[&[&str]]) -> Error {
    let spell = |parts: &&[&str]| match parts {
        [name] => format!("'{name}'"),
        _ => format!("('{}', {})", parts[0], parts[1..].join(", ")),
    };
    invalid(format_args!("{object:?} is none of {}", variants.iter().map(spell).collect::<Vec<_>>().join(", ")))
}
