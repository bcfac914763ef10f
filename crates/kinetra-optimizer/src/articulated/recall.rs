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
        let matches = |entry: &u32| entry & !3 == key.0;
        if !self.entries.get(self.next).is_some_and(matches) {
            let Some(place) = self.entries.iter().position(matches) else { return 0 };
            self.next = place;
        }
        self.next += 1;
        (self.entries[self.next - 1] & 3) as u8
    }
}
