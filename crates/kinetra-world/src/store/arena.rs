//! Slots that are reused, with keys that notice.

use std::ops::{Index, IndexMut};

use kinetra_record::{Fields, Part, Read, Reader, Record, Value, Writer, ensure, reusing_clone, stored_as};

/// A slot, and which of its successive owners is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub index: u32,
    pub generation: u32,
}

stored_as!(Key: [u32; 2], into |key| [key.index, key.generation], from |[index, generation]| Ok(Self { index, generation }));

/// A removed item stays in its slot until the slot is reused.
#[derive(Debug)]
pub(crate) struct Arena<T> {
    items: Vec<T>,
    /// Odd while the slot is in use.
    generations: Vec<u32>,
    free: Vec<u32>,
}

reusing_clone!(Arena<T> { items, generations, free });

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { items: Vec::new(), generations: Vec::new(), free: Vec::new() }
    }
}

impl<T> Arena<T> {
    pub fn insert(&mut self, item: T) -> u32 {
        if let Some(index) = self.free.pop() {
            self.items[index as usize] = item;
            self.generations[index as usize] += 1;
            return index;
        }
        self.items.push(item);
        self.generations.push(1);
        self.free.reserve(self.generations.capacity());
        self.items.len() as u32 - 1
    }

    pub fn remove(&mut self, index: u32) {
        let generation = &mut self.generations[index as usize];
        debug_assert!(*generation % 2 == 1, "slot {index} is already free");
        *generation = generation.wrapping_add(1);
        // A slot that has run out of generations is retired, so that no old key can match again.
        if *generation != 0 {
            self.free.push(index);
        }
    }

    pub fn key(&self, index: u32) -> Key {
        Key { index, generation: self.generations[index as usize] }
    }

    /// The key's index, if its item is still there.
    pub fn find(&self, key: Key) -> Option<u32> {
        (self.generations.get(key.index as usize) == Some(&key.generation) && key.generation % 2 == 1)
            .then_some(key.index)
    }

    /// One more than the largest index ever used.
    pub fn slots(&self) -> u32 {
        self.items.len() as u32
    }

    /// What is in a slot, used or not. [`NONE`](super::NONE) has none.
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.items.get(index as usize)
    }

    /// All slots, used or not.
    pub fn slots_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn contains(&self, index: u32) -> bool {
        self.generations[index as usize] % 2 == 1
    }

    /// [`Self::contains`], for any number at all.
    pub fn holds(&self, index: u32) -> bool {
        index < self.slots() && self.contains(index)
    }

    pub fn indices(&self) -> impl Iterator<Item = u32> {
        (0..self.slots()).filter(|&index| self.contains(index))
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}

/// An item that can be saved in an arena.
pub(crate) trait Vacant: Sized {
    /// What fills a free slot after reading. It must own nothing large, and refer to nothing.
    fn vacant() -> Read<Self>;
}

impl<T: Clone> Arena<T> {
    /// Becomes a copy of `from`, whose items `copy` copies.
    pub fn copy_with(&mut self, from: &Self, copy: impl FnOnce(&mut Vec<T>, &Vec<T>)) {
        copy(&mut self.items, &from.items);
        self.generations.copy_from(&from.generations);
        self.free.copy_from(&from.free);
    }

    /// Writes each item that is in use, and all that later handles depend on.
    pub fn write_with(&self, out: &mut Writer, write: impl Fn(&T, &mut Writer)) {
        out.begin();
        out.key("items");
        out.list(self.items.len());
        for (index, item) in (0..).zip(&self.items) {
            if self.contains(index) { write(item, out) } else { out.null() }
        }
        out.field("generations", &self.generations);
        out.field("free", &self.free);
        out.end();
    }

    /// Calls `read` with each slot that is in use, in order.
    pub fn read_with(
        value: &Value,
        reader: &mut Reader,
        vacant: T,
        mut read: impl FnMut(u32, &Value, &mut Reader) -> Read<T>,
    ) -> Read<Self> {
        let (values, generations, free) = read_slots(value, reader)?;
        let mut items = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let item = if generations[index] % 2 == 1 { read(index as u32, value, reader) } else { Ok(vacant.clone()) };
            items.push(item.map_err(|fault| fault.at(index).within("items"))?);
        }
        Ok(Self { items, generations, free })
    }
}

/// An arena's items, still to be read, with its generations and its free list.
fn read_slots<'a>(value: &'a Value, reader: &mut Reader) -> Read<(&'a [Value<'a>], Vec<u32>, Vec<u32>)> {
    let mut fields = Fields::of(value)?;
    let (generations, mut free): (Vec<u32>, Vec<u32>) =
        (fields.read("generations", reader)?, fields.read("free", reader)?);
    let items = fields.take("items")?.list_of(generations.len()).map_err(|fault| fault.within("items"))?;
    let agree = |(item, generation): (&Value, &u32)| matches!(item, Value::Null) == generation.is_multiple_of(2);
    ensure(items.iter().zip(&generations).all(agree), "a slot's generation does not say whether it is in use")?;
    let mut listed = free.clone();
    listed.sort_unstable();
    let reusable = (0..).zip(&generations).filter(|&(_, &generation)| generation % 2 == 0 && generation != 0);
    ensure(reusable.map(|slot| slot.0).eq(listed), "the free list is not that of the free slots")?;
    free.reserve(generations.capacity());
    fields.finish().map(|()| (items, generations, free))
}

impl<T: Record + Vacant> Part for Arena<T> {
    kinetra_record::read_by_replacing!();

    fn copy_from(&mut self, from: &Self) {
        self.copy_with(from, Vec::copy_from);
    }

    fn is_blank(&self) -> bool {
        self.items.is_empty()
    }

    fn write_to(&self, out: &mut Writer) {
        self.write_with(out, T::write_to);
    }
}

impl<T: Record + Vacant> Record for Arena<T> {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        Self::read_with(value, reader, T::vacant()?, |_, value, reader| T::read_from(value, reader))
    }
}
