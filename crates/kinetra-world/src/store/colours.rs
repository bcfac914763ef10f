//! Graph colouring: edges of one colour share no moving body, so lanes and threads can solve them at once.
//!
//! An edge keeps its colour for life. The order of solving is then steady, and depends only on the edge's own bodies.

use kinetra_record::{Read, ensure, reusing_clone};

use super::{NONE, grown};

/// The number of colours. An edge that finds none free gets this number, and is solved in sequence.
pub(crate) const COLOURS: u8 = 64;
/// In place of a colour, for an edge at a link. Links share their velocities, so such edges are solved in sequence.
pub(crate) const LINKED: u8 = u8::MAX;

#[derive(Debug, Default)]
pub(crate) struct Colours {
    /// By body, a bit for each colour in use.
    used: Vec<u64>,
}

reusing_clone!(Colours { used });

impl Colours {
    /// Takes a colour for an edge between two bodies, of which one that does not move is [`NONE`].
    ///
    /// Edges to such bodies take the last colours: what is solved last holds best, and the ground should.
    pub fn take(&mut self, bodies: [u32; 2]) -> u8 {
        let moving = || bodies.into_iter().filter(|&body| body != NONE);
        let free = !moving().fold(0, |used, body| used | *grown(&mut self.used, body, 0));
        if free == 0 {
            return COLOURS;
        }
        let colour = if bodies.contains(&NONE) { free.ilog2() } else { free.trailing_zeros() };
        moving().for_each(|body| self.used[body as usize] |= 1 << colour);
        colour as u8
    }

    /// Takes the colour that a file gives an edge, which is `linked` if it is at a link.
    pub fn claim(&mut self, bodies: [u32; 2], colour: u8, linked: bool) -> Read {
        ensure(if linked { colour == LINKED } else { colour <= COLOURS }, "an edge's colour is out of range")?;
        for body in bodies.into_iter().filter(|&body| body != NONE && colour < COLOURS) {
            let used = grown(&mut self.used, body, 0);
            ensure(*used >> colour & 1 == 0, "two edges at a body have one colour")?;
            *used |= 1 << colour;
        }
        Ok(())
    }

    pub fn release(&mut self, bodies: [u32; 2], colour: u8) {
        for body in bodies.into_iter().filter(|&body| body != NONE && colour < COLOURS) {
            self.used[body as usize] &= !(1 << colour);
        }
    }
}
