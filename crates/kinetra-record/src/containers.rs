//! Lists, options and pointers.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Part, Read, Reader, Record, Value, Writer, plain_part};

/// Reads a list of the same length over `items`.
fn read_list_over<T: Part>(items: &mut [T], value: &Value, reader: &mut Reader) -> Read {
    for (index, value) in value.list_of(items.len())?.iter().enumerate() {
        items[index].read_over(value, reader).map_err(|fault| fault.at(index))?;
    }
    Ok(())
}

fn read_items<T: Record>(values: &[Value], reader: &mut Reader) -> Read<Vec<T>> {
    let mut items = Vec::new();
    for (index, value) in values.iter().enumerate() {
        items.push(T::read_from(value, reader).map_err(|fault| fault.at(index))?);
    }
    Ok(items)
}

impl<T: Part> Part for Vec<T> {
    /// It takes as much room as `from` has, so that it grows no more often than that does.
    #[inline]
    fn copy_from(&mut self, from: &Self) {
        if self.capacity() < from.capacity() {
            self.reserve_exact(from.capacity() - self.len());
        }
        T::copy_list(self, from);
    }

    fn is_blank(&self) -> bool {
        self.is_empty()
    }

    fn write_to(&self, out: &mut Writer) {
        out.items(self);
    }

    fn read_over(&mut self, value: &Value, reader: &mut Reader) -> Read {
        read_list_over(self, value, reader)
    }
}

impl<T: Record> Record for Vec<T> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        read_items(value.list()?, reader)
    }
}

impl<T: Part, const N: usize> Part for [T; N] {
    #[inline]
    fn copy_from(&mut self, from: &Self) {
        self.iter_mut().zip(from).for_each(|(to, from)| to.copy_from(from));
    }

    fn write_to(&self, out: &mut Writer) {
        out.items(self);
    }

    fn read_over(&mut self, value: &Value, reader: &mut Reader) -> Read {
        read_list_over(self, value, reader)
    }
}

impl<T: Record, const N: usize> Record for [T; N] {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        read_items(value.list_of(N)?, reader)?.try_into().map_err(|_| value.is_not("of the right length"))
    }
}

impl<A: Record, B: Record> Part for (A, B) {
    plain_part!();

    fn write_to(&self, out: &mut Writer) {
        out.list(2);
        self.0.write_to(out);
        self.1.write_to(out);
    }
}

impl<A: Record, B: Record> Record for (A, B) {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        let both = value.list_of(2)?;
        Ok((A::read_from(&both[0], reader)?, B::read_from(&both[1], reader)?))
    }
}

/// A list of keys with their values.
impl<K: Record + Ord, V: Record> Part for BTreeMap<K, V> {
    plain_part!();

    fn write_to(&self, out: &mut Writer) {
        out.list(self.len());
        self.iter().for_each(|(key, value)| (key.clone(), value.clone()).write_to(out));
    }
}

impl<K: Record + Ord, V: Record> Record for BTreeMap<K, V> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        let mut map = Self::new();
        for (key, value) in Vec::read_from(value, reader)? {
            crate::ensure(map.insert(key, value).is_none(), "a key is there twice")?;
        }
        Ok(map)
    }
}

impl<T: Record> Part for Option<T> {
    #[inline]
    fn copy_from(&mut self, from: &Self) {
        match (self, from) {
            (Some(to), Some(from)) => to.copy_from(from),
            (to, from) => to.clone_from(from),
        }
    }

    fn is_blank(&self) -> bool {
        self.is_none()
    }

    fn write_to(&self, out: &mut Writer) {
        match self {
            Some(value) => value.write_to(out),
            None => out.null(),
        }
    }

    crate::read_by_replacing!();
}

impl<T: Record> Record for Option<T> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        if matches!(value, Value::Null) { Ok(None) } else { T::read_from(value, reader).map(Some) }
    }
}

impl<T: Record + 'static> Part for Arc<T> {
    #[inline]
    fn copy_from(&mut self, from: &Self) {
        if !Arc::ptr_eq(self, from) {
            *self = from.clone();
        }
    }

    fn write_to(&self, out: &mut Writer) {
        out.shared(Arc::as_ptr(self).addr(), &|out| T::write_to(self, out));
    }

    crate::read_by_replacing!();
}

impl<T: Record + 'static> Record for Arc<T> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        reader.shared(value, |value, reader| T::read_from(value, reader).map(Arc::new))
    }
}

impl<T: Record + 'static> Part for Arc<[T]> {
    plain_part!();

    fn write_to(&self, out: &mut Writer) {
        out.shared(Arc::as_ptr(self).addr(), &|out| out.items(self));
    }
}

impl<T: Record + 'static> Record for Arc<[T]> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        reader.shared(value, |value, reader| Vec::read_from(value, reader).map(Arc::from))
    }
}
