//! Reading state back from a file that may hold anything.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

use crate::{Fault, Part, Read, Record, Value, ensure};

/// What all the records of one file share.
pub struct Reader<'a> {
    /// While a shared item is read, only those before it.
    shared: &'a [Value<'a>],
    made: FxHashMap<(usize, TypeId), Box<dyn Any>>,
    depth: usize,
    with_cache: bool,
    size: usize,
    /// How many more numbers may be made that the file does not hold.
    spare_numbers: usize,
}

impl<'a> Reader<'a> {
    /// For a file of `size` bytes.
    pub fn new(shared: &'a [Value<'a>], with_cache: bool, size: usize) -> Self {
        Self {
            shared,
            made: FxHashMap::default(),
            depth: 0,
            with_cache,
            size,
            spare_numbers: size.saturating_add(1 << 24),
        }
    }

    /// Whether cached fields are read, and must then be there.
    pub fn has_cache(&self) -> bool {
        self.with_cache
    }

    /// Takes from the whole file's allowance of numbers that it need not hold. False if too few are left.
    pub fn allow_numbers(&mut self, count: usize) -> bool {
        self.spare_numbers.checked_sub(count).map(|left| self.spare_numbers = left).is_some()
    }

    /// Refuses an index of more things than the file has bytes, so that no table is grown to reach it.
    pub fn plausible(&self, index: u32) -> Read<u32> {
        ensure((index as usize) < self.size, "an index is out of range").map(|()| index)
    }

    /// What `read` makes of the shared item whose index is `value`. It is called once for each item.
    pub fn shared<T: Any + Clone>(&mut self, value: &Value, read: fn(&Value, &mut Reader) -> Read<T>) -> Read<T> {
        let index = usize::read_from(value, self)?;
        let key = (index, TypeId::of::<T>());
        if let Some(made) = self.made.get(&key).and_then(|made| made.downcast_ref::<T>()) {
            return Ok(made.clone());
        }
        let all = self.shared;
        ensure(index < all.len() && self.depth < 8, "a shared item is missing, or does not come before its holder")?;
        (self.shared, self.depth) = (&all[..index], self.depth + 1);
        let made = read(&all[index], self);
        (self.shared, self.depth) = (all, self.depth - 1);
        made.inspect(|made| drop(self.made.insert(key, Box::new(made.clone()))))
    }
}

/// The fields of a record, each of which must be taken.
pub struct Fields<'a> {
    fields: &'a [(&'a str, Value<'a>)],
    /// A bit for each.
    taken: u128,
}

impl<'a> Fields<'a> {
    /// Those of `value`, if it is a record.
    pub fn of(value: &'a Value<'a>) -> Read<Self> {
        match value {
            Value::Record(fields) if fields.len() < 128 => Ok(Self { fields, taken: 0 }),
            _ => Err(value.is_not("a record")),
        }
    }

    /// A field, if it is there.
    pub fn find(&mut self, name: &str) -> Option<&'a Value<'a>> {
        let next = self.taken.trailing_ones() as usize;
        let is_next = self.fields.get(next).is_some_and(|field| field.0 == name);
        let index = if is_next { next } else { self.fields.iter().position(|field| field.0 == name)? };
        self.taken |= 1 << index;
        Some(&self.fields[index].1)
    }

    /// A field.
    pub fn take(&mut self, name: &str) -> Read<&'a Value<'a>> {
        self.find(name).ok_or_else(|| Fault::new("it is missing").within(name))
    }

    /// Makes something of a field.
    pub fn read<T: Record>(&mut self, name: &str, reader: &mut Reader) -> Read<T> {
        T::read_from(self.take(name)?, reader).map_err(|fault| fault.within(name))
    }

    /// Reads a field over `part`.
    pub fn read_over(&mut self, name: &str, part: &mut impl Part, reader: &mut Reader) -> Read {
        part.read_over(self.take(name)?, reader).map_err(|fault| fault.within(name))
    }

    /// The same for a field that older files lack.
    pub fn read_added(&mut self, name: &str, part: &mut impl Part, reader: &mut Reader) -> Read {
        self.find(name).map_or(Ok(()), |value| part.read_over(value, reader).map_err(|fault| fault.within(name)))
    }

    /// The cached fields, unless the file's caches are being discarded.
    pub fn cache(&mut self, reader: &Reader) -> Read<Option<Self>> {
        reader.with_cache.then(|| Self::of(self.take("cache")?)).transpose()
    }

    /// Fails if a field is left, but for a cache.
    pub fn finish(mut self) -> Read {
        self.find("cache");
        self.fields.get(self.taken.trailing_ones() as usize).map_or(Ok(()), |field| Err(Fault::unknown(field.0)))
    }
}
