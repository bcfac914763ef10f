//! A set of indices that costs only as much to walk as it has members.

use super::{NONE, grown};

#[derive(Clone, Debug, Default)]
pub(crate) struct ActiveList {
    members: Vec<u32>,
    places: Vec<u32>,
}

impl ActiveList {
    /// Adds `index`, and says whether it is new.
    pub fn insert(&mut self, index: u32) -> bool {
        let place = grown(&mut self.places, index, NONE);
        let new = *place == NONE;
        if new {
            *place = self.members.len() as u32;
            self.members.push(index);
        }
        new
    }

    pub fn remove(&mut self, index: u32) {
        if let Some(place) = self.place(index) {
            self.members.swap_remove(place as usize);
            if let Some(&moved) = self.members.get(place as usize) {
                self.places[moved as usize] = place;
            }
            self.places[index as usize] = NONE;
        }
    }

    pub fn clear(&mut self) {
        for index in self.members.drain(..) {
            self.places[index as usize] = NONE;
        }
    }

    /// Where `index` is in [`Self::members`].
    #[inline(always)]
    pub fn place(&self, index: u32) -> Option<u32> {
        self.places.get(index as usize).copied().filter(|&place| place != NONE)
    }

    #[inline(always)]
    pub fn contains(&self, index: u32) -> bool {
        self.place(index).is_some()
    }

    #[inline(always)]
    pub fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.members.len()
    }
}
