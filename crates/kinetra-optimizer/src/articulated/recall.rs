//! Remembering from one solve to the next which part of its law, or *zone*, each constraint was in.
//!
//! What stuck or slid in the last step mostly does so again. The last acceleration tells that far less well, since a
//! stiff row's zones are narrow. So the first Newton step takes the recalled zones, and is often the only one.

/// What names an edge or a cone in both solves. Two that share one cost an iteration at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(u32);

impl Key {
    pub const NONE: Self = Self(0);

    /// One of a constraint's up to 16 parts.
    #[inline(always)]
    pub fn new(constraint: u32, part: usize) -> Self {
        Self((constraint << 6) | ((part as u32) << 2))
    }

    /// An entry of the list: itself with a zone's code, from 1 to 3.
    #[inline(always)]
    pub fn with(self, code: u8) -> u32 {
        self.0 | u32::from(code)
    }

    /// An entry for a whole constraint: four bits in the place of its part, which is zero, and no code.
    #[inline(always)]
    pub fn with_set(self, bits: u8) -> u32 {
        self.0 | u32::from(bits) << 2
    }
}

/// Reads a list, quickly while keys come in its order.
pub(super) struct Recall<'a> {
    entries: &'a [u32],
    next: usize,
}

impl<'a> Recall<'a> {
    #[inline(always)]
    pub fn new(entries: &'a [u32]) -> Self {
        Self { entries, next: 0 }
    }

    /// The code of its zone, or zero.
    #[inline(always)]
    pub fn find(&mut self, key: Key) -> u8 {
        self.find_entry(key, !3).map_or(0, |entry| (entry & 3) as u8)
    }

    /// The bits that [`Key::with_set`] was given.
    #[inline(always)]
    pub fn find_set(&mut self, key: Key) -> Option<u8> {
        self.find_entry(key, !(15 << 2)).map(|entry| (entry >> 2 & 15) as u8)
    }

    #[inline(always)]
    fn find_entry(&mut self, key: Key, mask: u32) -> Option<u32> {
        let matches = |entry: &u32| entry & mask == key.0;
        if !self.entries.get(self.next).is_some_and(matches) {
            self.next = self.entries.iter().position(matches)?;
        }
        self.next += 1;
        Some(self.entries[self.next - 1])
    }
}
