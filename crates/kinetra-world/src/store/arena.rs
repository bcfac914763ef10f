//! Slots that are reused, with keys that notice.

use std::ops::{Index, IndexMut};

/// A slot, and which of its successive owners is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub index: u32,
    pub generation: u32,
}

/// A removed item stays in its slot until the slot is reused.
#[derive(Clone, Debug)]
pub(crate) struct Arena<T> {
    items: Vec<T>,
    /// Odd while the slot is in use.
    generations: Vec<u32>,
    free: Vec<u32>,
}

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

    /// All slots, used or not.
    pub fn slots_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    pub fn contains(&self, index: u32) -> bool {
        self.generations[index as usize] % 2 == 1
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
