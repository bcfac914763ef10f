//! The lists by which a type becomes a [`Part`](crate::Part).

/// Makes a struct a [`Record`](crate::Record). Each field is in one of these groups, which come in this order:
///
/// - `saved`: what it means. These are hashed and compared.
/// - `added`: the same, for a field that older files lack. It is then its type's default.
/// - `cached`, with the value to start from without it: what only lets a run go on to the bit.
/// - `derived`, with a value: what follows from the rest. Reading leaves it to `check` or to the owner. It is copied by
///   `clone_from`, so a struct there that owns memory needs `reusing_clone!`.
///
/// `check` names a function of `&mut Self` that is called after reading, and refuses what could cause a panic.
/// Start with `reusing` if a field owns memory: a copy then goes field by field.
///
/// ```
/// #[derive(Clone)]
/// struct Rope<S> {
///     points: Vec<[S; 3]>,
///     slack: Option<S>,
///     tension: S,
///     count: usize,
/// }
///
/// kinetra_record::record!(reusing Rope<S> {
///     saved { points as "knots" }
///     added { slack }
///     cached { tension: S::ZERO }
///     derived { count: 0 }
///     check |rope: &mut Self| {
///         rope.count = rope.points.len();
///         kinetra_record::ensure(rope.count > 1, "a rope has fewer than two points")
///     }
/// });
/// ```
#[macro_export]
macro_rules! record {
    (reusing $name:ident $(<$number:ident>)? { $($groups:tt)* }) => {
        $crate::record!(@make reusing $name $(<$number>)? { $($groups)* });
    };
    ($name:ident $(<$number:ident>)? { $($groups:tt)* }) => {
        $crate::record!(@make plain $name $(<$number>)? { $($groups)* });
    };
    (@copy plain [$($field:ident)*] [$($derived:ident)*]) => {
        $crate::copy_in_one_go!();
    };
    (@copy reusing [$($field:ident)*] [$($derived:ident)*]) => {
        fn copy_from(&mut self, from: &Self) {
            $($crate::Part::copy_from(&mut self.$field, &from.$field);)*
            $(self.$derived.clone_from(&from.$derived);)*
        }
    };
    (@make $copy:ident $name:ident $(<$number:ident>)? {
        saved { $($saved:ident $(as $key:literal)?),* $(,)? }
        $(added { $($added:ident $(as $added_key:literal)?),* $(,)? })?
        $(cached { $($cached:ident: $cold:expr),* $(,)? })?
        $(derived { $($derived:ident: $blank:expr),* $(,)? })?
        $(check $check:expr)?
    }) => {
        impl<$($number: $crate::Stored)?> $crate::Part for $name<$($number)?> {
            $crate::record!(@copy $copy [$($saved)* $($($added)*)? $($($cached)*)?] [$($($derived)*)?]);
            $crate::read_by_replacing!();

            #[inline(never)]
            fn write_to(&self, out: &mut $crate::Writer) {
                $crate::write_fields! {
                    self out [$($saved $($key)?),*] [$($($added $($added_key)?),*)?] $([$($cached)*])?
                }
            }
        }

        impl<$($number: $crate::Stored)?> $crate::Record for $name<$($number)?> {
            #[inline(never)]
            #[allow(unused_mut, clippy::redundant_closure_call)]
            fn read_from(value: &$crate::Value, reader: &mut $crate::Reader) -> $crate::Read<Self> {
                let mut fields = $crate::Fields::of(value)?;
                let mut it = Self {
                    $($saved: fields.read($crate::key!($saved $($key)?), reader)?,)*
                    $($($added: match fields.find($crate::key!($added $($added_key)?)) {
                        Some(_) => fields.read($crate::key!($added $($added_key)?), reader)?,
                        None => Default::default(),
                    },)*)?
                    $($($cached: $cold,)*)?
                    $($($derived: $blank,)*)?
                };
                $(if let Some(mut cache) = fields.cache(reader)? {
                    $(it.$cached = cache.read(stringify!($cached), reader)?;)*
                })?
                fields.finish()?;
                $(($check)(&mut it)?;)?
                Ok(it)
            }
        }
    };
}

/// Makes a struct a [`Part`](crate::Part) that is first built again from its description, and then read over.
///
/// Its lists keep their lengths, and so need no check. The groups are those of [`record!`], without values, and:
///
/// - `first`, at the start: as `saved`, but the owner reads it before the rest.
/// - `kept`, at the end: what never changes once it is built, and scratch on which no result depends. It is not
///   copied, so the owner must clone the whole unless both were built together.
#[macro_export]
macro_rules! overlay {
    ($name:ident $(<$number:ident $(: $bound:path)?>)? {
        $(first { $($first:ident),* $(,)? })?
        saved { $($saved:ident $(as $key:literal)?),* $(,)? }
        $(added { $($added:ident $(as $added_key:literal)?),* $(,)? })?
        $(cached { $($cached:ident),* $(,)? })?
        $(derived { $($derived:ident),* $(,)? })?
        $(kept { $($kept:ident),* $(,)? })?
        $(check $check:expr)?
    }) => {
        impl<$($number: $crate::Stored $(+ $bound)?)?> $crate::Part for $name<$($number)?> {
            fn copy_from(&mut self, from: &Self) {
                let Self {
                    $($($first,)*)? $($saved,)* $($($added,)*)? $($($cached,)*)? $($($derived,)*)? $($($kept: _,)*)?
                } = self;
                $($($crate::Part::copy_from($first, &from.$first);)*)?
                $($crate::Part::copy_from($saved, &from.$saved);)*
                $($($crate::Part::copy_from($added, &from.$added);)*)?
                $($($crate::Part::copy_from($cached, &from.$cached);)*)?
                $($(Clone::clone_from($derived, &from.$derived);)*)?
            }

            #[inline(never)]
            fn write_to(&self, out: &mut $crate::Writer) {
                $crate::write_fields! {
                    self out [$($($first,)*)? $($saved $($key)?),*] [$($($added $($added_key)?),*)?] $([$($cached)*])?
                }
            }

            #[inline(never)]
            #[allow(clippy::redundant_closure_call)]
            fn read_over(&mut self, value: &$crate::Value, reader: &mut $crate::Reader) -> $crate::Read {
                let mut fields = $crate::Fields::of(value)?;
                $($(fields.take(stringify!($first))?;)*)?
                $(fields.read_over($crate::key!($saved $($key)?), &mut self.$saved, reader)?;)*
                $($(fields.read_added($crate::key!($added $($added_key)?), &mut self.$added, reader)?;)*)?
                $(if let Some(mut cache) = fields.cache(reader)? {
                    $(cache.read_over(stringify!($cached), &mut self.$cached, reader)?;)*
                })?
                $(($check)(self)?;)?
                fields.finish()
            }
        }
    };
}

/// Makes an enum a [`Record`](crate::Record). Its variants are listed as patterns: `A, B(content), C { x, y }`.
#[macro_export]
macro_rules! variants {
    ($name:ident $(<$number:ident>)? { $($variant:ident $(($content:ident))? $({ $($field:ident),* })?),* $(,)? }) => {
        impl<$($number: $crate::Stored)?> $crate::Part for $name<$($number)?> {
            $crate::plain_part!();

            #[inline(never)]
            fn write_to(&self, out: &mut $crate::Writer) {
                match self {
                    $(Self::$variant $(($content))? $({ $($field),* })? => {
                        $crate::variants!(@write out $variant $(($content))? $({ $($field)* })?)
                    })*
                }
            }
        }

        impl<$($number: $crate::Stored)?> $crate::Record for $name<$($number)?> {
            #[inline(never)]
            #[allow(unused_variables)]
            fn read_from(value: &$crate::Value, reader: &mut $crate::Reader) -> $crate::Read<Self> {
                let (name, value) = value.variant()?;
                match name {
                    $(stringify!($variant) => {
                        $(let $content = $crate::Record::read_from(value, reader)?;)?
                        $(
                            let mut fields = $crate::Fields::of(value)?;
                            $(let $field = fields.read(stringify!($field), reader)?;)*
                            fields.finish()?;
                        )?
                        Ok(Self::$variant $(($content))? $({ $($field),* })?)
                    })*
                    _ => Err($crate::Fault::unknown(name)),
                }
            }
        }
    };
    (@write $out:ident $variant:ident) => {
        $out.text(stringify!($variant))
    };
    (@write $out:ident $variant:ident ($content:ident)) => {{
        $out.variant(stringify!($variant));
        $crate::Part::write_to($content, $out);
    }};
    (@write $out:ident $variant:ident { $($field:ident)* }) => {{
        $out.variant(stringify!($variant));
        $out.begin();
        $($out.field(stringify!($field), $field);)*
        $out.end();
    }};
}

/// Makes a type a [`Record`](crate::Record) that is stored as another. `from` gives a [`Read`](crate::Read).
#[macro_export]
macro_rules! stored_as {
    ($name:ident $(<$number:ident>)?: $other:ty, into $into:expr, from $from:expr $(,)?) => {
        impl<$($number: $crate::Stored)?> $crate::Part for $name<$($number)?> {
            $crate::plain_part!();

            fn write_to(&self, out: &mut $crate::Writer) {
                let into: fn(&Self) -> $other = $into;
                $crate::Part::write_to(&into(self), out);
            }
        }

        impl<$($number: $crate::Stored)?> $crate::Record for $name<$($number)?> {
            fn read_from(value: &$crate::Value, reader: &mut $crate::Reader) -> $crate::Read<Self> {
                let from: fn($other) -> $crate::Read<Self> = $from;
                from($crate::Record::read_from(value, reader)?)
            }
        }
    };
}

/// Implements `Clone` with a `clone_from` that reuses memory, which a derived one does not.
#[macro_export]
macro_rules! reusing_clone {
    ($name:ident $(<$item:ident>)? { $($field:ident),* $(,)? }) => {
        impl<$($item: Clone)?> Clone for $name<$($item)?> {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, from: &Self) {
                $(self.$field.clone_from(&from.$field);)*
            }
        }
    };
}

/// The methods of [`Part`](crate::Part), but for writing, of a [`Record`](crate::Record) that is copied by cloning.
#[macro_export]
macro_rules! plain_part {
    () => {
        $crate::copy_in_one_go!();
        $crate::read_by_replacing!();
    };
}

/// [`Part::read_over`](crate::Part::read_over) of a [`Record`](crate::Record).
#[macro_export]
macro_rules! read_by_replacing {
    () => {
        fn read_over(&mut self, value: &$crate::Value, reader: &mut $crate::Reader) -> $crate::Read {
            $crate::Record::read_from(value, reader).map(|read| *self = read)
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! copy_in_one_go {
    () => {
        #[inline]
        fn copy_list(to: &mut Vec<Self>, from: &[Self]) {
            from.clone_into(to);
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! key {
    ($field:ident) => {
        stringify!($field)
    };
    ($field:ident $key:literal) => {
        $key
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! write_fields {
    (
        $self:ident $out:ident [$($saved:ident $($key:literal)?),* $(,)?] [$($added:ident $($added_key:literal)?),*]
        $([$($cached:ident)*])?
    ) => {
        $out.begin();
        $($out.field($crate::key!($saved $($key)?), &$self.$saved);)*
        $($out.added_field($crate::key!($added $($added_key)?), &$self.$added);)*
        $(if $out.begin_cache() {
            $($out.field(stringify!($cached), &$self.$cached);)*
            $out.end();
        })?
        $out.end();
    };
}
