//! A set of indices that costs only as much to walk as it has members.

use kinetra_record::{Fields, Part, Read, Reader, Record, Value, Writer, ensure, read_by_replacing, reusing_clone};

use super::{NONE, grown};

#[derive(Debug, Default)]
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

    /// Lists the same members in another order.
    pub fn reorder(&mut self, members: impl Iterator<Item = u32>) {
        let count = self.len();
        self.clear();
        members.for_each(|index| _ = self.insert(index));
        debug_assert_eq!(self.len(), count, "the members are not the same");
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

reusing_clone!(ActiveList { members, places });

/// Who is in it is its meaning, and their order is cached.
impl Part for ActiveList {
    read_by_replacing!();

    fn is_blank(&self) -> bool {
        self.members.is_empty()
    }

    fn write_to(&self, out: &mut Writer) {
        out.begin();
        out.key("members");
        out.list(self.len());
        (0..self.places.len() as u32).filter(|&index| self.contains(index)).for_each(|index| index.write_to(out));
        if out.begin_cache() {
            out.field("order", &self.members);
            out.end();
        }
        out.end();
    }
}

impl Record for ActiveList {
    fn read_from(value: &Value, reader: &mut Reader) -> Read<Self> {
        let (mut fields, mut list) = (Fields::of(value)?, Self::default());
        let members: Vec<u32> = fields.read("members", reader)?;
        let order: Option<Vec<u32>> = fields.cache(reader)?.map(|mut it| it.read("order", reader)).transpose()?;
        for &index in order.as_ref().unwrap_or(&members) {
            ensure(list.insert(reader.plausible(index)?), "a member is there twice")?;
        }
        let same = members.len() == list.len() && members.iter().all(|&index| list.contains(index));
        ensure(same, "the order is not of the members")?;
        fields.finish().map(|()| list)
    }
}
