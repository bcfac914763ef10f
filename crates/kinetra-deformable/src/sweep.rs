//! One visit to each element of a body, block by block.

use std::sync::{Mutex, PoisonError};

use kinetra_math::{InstructionSet, Kernel, LaneScratch, Lanes, Row, Scalar};

use crate::elements::{Kind, hinge, strand, tetrahedron, triangle};
use crate::model::{Block, Model};
use crate::particle::Slot;
use crate::step::Threads;

#[derive(Clone, Copy)]
pub(crate) struct Sweep<'a, S> {
    pub model: &'a Model<S>,
    /// Substeps in a second.
    pub rate: S,
    pub instruction_set: InstructionSet,
    pub threads: Option<&'a Threads<'a>>,
}

impl<S: Scalar> Sweep<'_, S> {
    /// `scratch` has an entry for each block.
    pub fn run(self, slots: &mut [Slot<S>], spins: &mut [Row<S>], scratch: &mut [LaneScratch]) {
        self.blocks(&self.model.blocks, slots, spins, scratch);
        if !self.model.seams.groups.is_empty() {
            self.blocks(std::slice::from_ref(&self.model.seams), slots, spins, scratch);
        }
    }

    fn blocks(self, blocks: &[Block<S>], slots: &mut [Slot<S>], spins: &mut [Row<S>], scratch: &mut [LaneScratch]) {
        if let [block] = blocks {
            let kernel = BlockSweep { sweep: self, block, slots, spins, scratch: &mut scratch[0] };
            return S::dispatch(self.instruction_set, kernel);
        }
        let mut rest = (slots, spins);
        let kernels = blocks.iter().zip(scratch).map(|(block, scratch)| {
            let (slots, spins) = std::mem::take(&mut rest);
            let (slots, spins) = (slots.split_at_mut(block.particle_count), spins.split_at_mut(block.segment_count));
            rest = (slots.1, spins.1);
            BlockSweep { sweep: self, block, slots: slots.0, spins: spins.0, scratch }
        });
        let Some(threads) = self.threads else {
            return kernels.for_each(|kernel| S::dispatch(self.instruction_set, kernel));
        };
        let kernels = Mutex::new(kernels);
        threads(blocks.len(), &|| {
            let next = kernels.lock().unwrap_or_else(PoisonError::into_inner).next();
            next.into_iter().for_each(|kernel| S::dispatch(self.instruction_set, kernel));
        });
    }
}

struct BlockSweep<'a, S> {
    sweep: Sweep<'a, S>,
    block: &'a Block<S>,
    slots: &'a mut [Slot<S>],
    spins: &'a mut [Row<S>],
    scratch: &'a mut LaneScratch,
}

impl<S: Scalar> Kernel<S> for BlockSweep<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes<Scalar = S>>(self, zero: L) {
        let Self { sweep, block, slots, spins, scratch } = self;
        let (constants, rate) = (sweep.model.constants, zero.splat(sweep.rate));
        for group in &block.groups {
            match group.kind {
                Kind::Triangle => triangle::solve(group, &constants, rate, slots),
                Kind::Hinge => hinge::solve(group, rate, slots),
                Kind::Tetrahedron => tetrahedron::solve(group, &constants, rate, slots),
                Kind::Strand => strand::solve(group, &constants, rate, slots, spins, scratch.get()),
            }
        }
    }
}
