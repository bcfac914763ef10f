//! Disjoint sets of indices, by union and find with path halving.

/// Each set is known by its least member.
#[derive(Debug, Default)]
pub(crate) struct Sets {
    /// By index, an earlier member of its set, or itself.
    parents: Vec<u32>,
}

impl Sets {
    /// Makes each of `0..count` a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    #[inline]
    pub fn least(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// An earlier member of the same set, if there is one.
    #[inline]
    pub fn earlier(&self, member: u32) -> Option<u32> {
        Some(self.parents[member as usize]).filter(|&parent| parent != member)
    }

    #[inline]
    pub fn join(&mut self, first: u32, second: u32) {
        let (a, b) = (self.least(first), self.least(second));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
