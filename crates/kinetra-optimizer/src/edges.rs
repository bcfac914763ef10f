//! The constraints as Newton's method sees them: their forces, cost and curvature along its way.
//!
//! An *edge* is a spring whose force is clamped. A constraint of one row is one edge, and a pyramid is two for each
//! row of friction. Edges are evaluated eight at a time; only elliptic cones go one by one.

use kinetra_math::{Chunk, Lanes, Mask, Scalar};

use crate::rows::{Block, Rows, vectorized, with_row_count};
use crate::{Law, MOST_ROWS};

#[derive(Clone, Copy, Debug)]
struct Eight<S> {
    stiffness: Chunk<S>,
    /// The bounds of the force.
    low: Chunk<S>,
    high: Chunk<S>,
    /// The acceleration less the reference, and its change along the direction.
    excess: Chunk<S>,
    change: Chunk<S>,
    force: Chunk<S>,
    /// Zero while it is a spring, and else the sign of the bound that it is at.
    side: Chunk<S>,
    /// The curvature that the Hessian has for it, and what it lacks.
    held: Chunk<S>,
    lack: Chunk<S>,
}

#[derive(Clone, Copy, Debug)]
struct Cone<S> {
    block: usize,
    excess: [S; MOST_ROWS],
    change: [S; MOST_ROWS],
    cost: S,
    /// The curvature that the Hessian has for it.
    held: [[S; MOST_ROWS]; MOST_ROWS],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Edges<S> {
    eights: Vec<Eight<S>>,
    cones: Vec<Cone<S>>,
}

/// What the Hessian lacks: blocks, and one after another their curvatures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lacking<S> {
    pub blocks: Vec<u32>,
    pub curvatures: Vec<S>,
}

/// Walks the edges and the cones along with the blocks.
#[derive(Default)]
struct Cursor {
    edge: usize,
    cone: usize,
}

impl Cursor {
    /// The next `COUNT` edges, which are in one chunk.
    #[inline(always)]
    fn edges<const COUNT: usize>(&mut self) -> (usize, usize) {
        let first = self.edge.next_multiple_of(COUNT);
        self.edge = first + COUNT;
        (first / 8, first % 8 / COUNT * COUNT)
    }

    #[inline(always)]
    fn cone(&mut self) -> usize {
        self.cone += 1;
        self.cone - 1
    }
}

/// Visits each block: as one edge, as the pair of edges of each row of a pyramid, or as a cone.
macro_rules! for_each_block {
    ($rows:expr, |$index:pat_param, $block:ident, $count:ident|
        single |$chunk:ident, $lane:ident| $single:block
        pyramid |$friction:ident, $next:ident| $pyramid:block
        cone |$number:ident| $cone:block
    ) => {{
        let mut cursor = Cursor::default();
        for ($index, $block) in $rows.blocks.iter().enumerate() {
            if $block.rows == 1 {
                let ($chunk, $lane) = cursor.edges::<1>();
                $single
            } else if let Law::Pyramid { friction: $friction } = &$block.law {
                let mut $next = || cursor.edges::<2>();
                with_row_count!(@ $block, $count, $pyramid, 3 4)
            } else {
                let $number = cursor.cone();
                with_row_count!(@ $block, $count, $cone, 3 4)
            }
        }
    }};
}

#[inline(always)]
fn first<S, const N: usize>(values: &[S; MOST_ROWS]) -> &[S; N] {
    values.first_chunk().expect("no constraint has more rows")
}

#[inline(always)]
fn padded<S: Scalar, const N: usize>(values: &[S; N]) -> [S; MOST_ROWS] {
    let mut all = [S::ZERO; MOST_ROWS];
    all[..N].copy_from_slice(values);
    all
}

impl<S: Scalar> Eight<S> {
    /// Edges that give no force.
    const IDLE: Self = {
        let zero = Chunk::ZERO;
        Self {
            stiffness: Chunk([S::ONE; 8]),
            low: zero,
            high: zero,
            excess: zero,
            change: zero,
            force: zero,
            side: zero,
            held: zero,
            lack: zero,
        }
    };

    /// The force at `excess`, and where it is at its lower bound and at its upper.
    #[inline(always)]
    fn law<L: Lanes<Scalar = S>>(&self, excess: L) -> (L, L::Mask, L::Mask) {
        let (spring, low, high) =
            (-(self.stiffness.lanes(excess) * excess), self.low.lanes(excess), self.high.lanes(excess));
        let (is_low, is_high) = (spring.less_or_equal(low), high.less_or_equal(spring));
        (L::select(is_low, low, L::select(is_high, high, spring)), is_low, is_high)
    }

    #[inline(always)]
    fn cost<L: Lanes<Scalar = S>>(&self, excess: L, force: L) -> L {
        -(force * (excess + force * excess.constant(0.5) / self.stiffness.lanes(excess)))
    }
}

impl<S: Scalar> Edges<S> {
    /// Starts at these excesses, by row, with the way back to the rows' offsets as the direction.
    #[inline(never)]
    pub fn start(&mut self, rows: &Rows<S>, excesses: &[S]) {
        let Self { eights, cones } = self;
        eights.clear();
        cones.clear();
        let mut set = |(chunk, lane): (usize, usize), stiffness, [low, high]: [S; 2], [excess, offset]: [S; 2]| {
            if chunk == eights.len() {
                eights.push(Eight::IDLE);
            }
            let it = &mut eights[chunk];
            (it.stiffness.0[lane], it.low.0[lane], it.high.0[lane]) = (stiffness, low, high);
            (it.excess.0[lane], it.change.0[lane]) = (excess, offset);
        };
        for_each_block!(rows, |index, block, N|
            single |chunk, lane| {
                let values = [excesses[block.first_row], rows.offsets[block.first_row]];
                set((chunk, lane), block.stiffness, block.law.bounds(), values);
            }
            pyramid |friction, next| {
                let both = [block.of::<N>(excesses), block.of::<N>(&rows.offsets)];
                for row in 1..N {
                    let (chunk, lane) = next();
                    for (lane, slope) in [(lane, friction[row - 1]), (lane + 1, -friction[row - 1])] {
                        let values = [both[0][0] + slope * both[0][row], both[1][0] + slope * both[1][row]];
                        set((chunk, lane), block.stiffness, [S::ZERO, S::MAX], values);
                    }
                }
            }
            cone |_number| {
                let (excess, change) = (padded(block.of::<N>(excesses)), padded(block.of::<N>(&rows.offsets)));
                cones.push(Cone { block: index, excess, change, cost: S::ZERO, held: Default::default() });
            }
        );
    }

    /// Right after [`Self::start`]: the cost at the excesses, and at the offsets.
    pub fn first_costs<L: Lanes<Scalar = S>>(&self, rows: &Rows<S>, zero: L) -> [S; 2] {
        let mut costs = vectorized!(zero, {
            let (mut warm, mut cold) = (zero, zero);
            for it in &self.eights {
                let (excess, offset) = (it.excess.lanes(zero), it.change.lanes(zero));
                warm += it.cost(excess, it.law(excess).0);
                cold += it.cost(offset, it.law(offset).0);
            }
            [Chunk::of(warm).sum(), Chunk::of(cold).sum()]
        });
        self.add_first_costs_of_cones(rows, &mut costs);
        costs
    }

    #[inline(never)]
    fn add_first_costs_of_cones(&self, rows: &Rows<S>, costs: &mut [S; 2]) {
        for (cone, block) in self.cones.iter().map(|cone| (cone, &rows.blocks[cone.block])) {
            for (cost, excess) in costs.iter_mut().zip([&cone.excess, &cone.change]) {
                *cost += with_row_count!(@ block, N, block.law.respond::<N>(block.stiffness, first(excess)).cost, 3 4);
            }
        }
    }

    /// Right after [`Self::start`]: goes to the offsets.
    pub fn start_cold(&mut self) {
        self.eights.iter_mut().for_each(|it| it.excess = it.change);
        self.cones.iter_mut().for_each(|cone| cone.excess = cone.change);
    }

    /// Takes the change of each row along a new direction.
    #[inline(never)]
    pub fn aim(&mut self, rows: &Rows<S>, changes: &[S]) {
        for_each_block!(rows, |_, block, N|
            single |chunk, lane| { self.eights[chunk].change.0[lane] = changes[block.first_row] }
            pyramid |friction, next| {
                let change = block.of::<N>(changes);
                for row in 1..N {
                    let ((chunk, lane), across) = (next(), friction[row - 1] * change[row]);
                    let edges = &mut self.eights[chunk].change.0;
                    (edges[lane], edges[lane + 1]) = (change[0] + across, change[0] - across);
                }
            }
            cone |number| { self.cones[number].change = padded(block.of::<N>(changes)) }
        );
    }

    /// The slope and the curvature of the constraints' cost, at `length` along the direction.
    pub fn derivatives<L: Lanes<Scalar = S>>(&self, rows: &Rows<S>, length: S, zero: L) -> (S, S) {
        let sums = vectorized!(zero, {
            let (mut slope, mut curvature) = (zero, zero);
            for it in &self.eights {
                let change = it.change.lanes(zero);
                let (force, is_low, is_high) = it.law(it.excess.lanes(zero) + change * zero.splat(length));
                slope -= force * change;
                curvature += L::select(is_low | is_high, zero, it.stiffness.lanes(zero) * change * change);
            }
            (Chunk::of(slope).sum(), Chunk::of(curvature).sum())
        });
        if self.cones.is_empty() { sums } else { self.add_derivatives_of_cones(rows, length, sums) }
    }

    #[inline(never)]
    fn add_derivatives_of_cones(&self, rows: &Rows<S>, length: S, (mut slope, mut curvature): (S, S)) -> (S, S) {
        for (cone, block) in self.cones.iter().map(|cone| (cone, &rows.blocks[cone.block])) {
            with_row_count!(@ block, N, {
                let (mut excess, change) = (*first::<S, N>(&cone.excess), first::<S, N>(&cone.change));
                (0..N).for_each(|row| excess[row] += change[row] * length);
                let (own_slope, own_curvature) = block.law.derivatives(block.stiffness, &excess, change);
                (slope, curvature) = (slope + own_slope, curvature + own_curvature);
            }, 3 4);
        }
        (slope, curvature)
    }

    /// Goes `length` along the direction. Writes the forces by row, and what the Hessian then lacks, which it is taken
    /// to be given. Returns the constraints' cost, and whether each force went in a straight line.
    pub fn advance<L: Lanes<Scalar = S>>(
        &mut self,
        rows: &Rows<S>,
        length: S,
        (forces, lacking): (&mut [S], &mut Lacking<S>),
        zero: L,
    ) -> (S, bool) {
        let (cost, switched) = vectorized!(zero, {
            let (mut cost, mut switched) = (zero, zero.less(zero));
            for it in &mut self.eights {
                let excess = it.excess.lanes(zero) + it.change.lanes(zero) * zero.splat(length);
                let (force, is_low, is_high) = it.law(excess);
                let side = L::select(is_low, -zero.one(), L::select(is_high, zero.one(), zero));
                let held = L::select(is_low | is_high, zero, it.stiffness.lanes(zero));
                switched = switched | zero.less((side - it.side.lanes(zero)).abs());
                cost += it.cost(excess, force);
                it.lack = Chunk::of(held - it.held.lanes(zero));
                (it.excess, it.force) = (Chunk::of(excess), Chunk::of(force));
                (it.side, it.held) = (Chunk::of(side), Chunk::of(held));
            }
            (Chunk::of(cost).sum(), switched.any())
        });
        self.collect(rows, length, forces, lacking);
        (self.cones.iter().fold(cost, |sum, cone| sum + cone.cost), !switched && lacking.blocks.is_empty())
    }

    #[inline(never)]
    fn collect(&mut self, rows: &Rows<S>, length: S, forces: &mut [S], lacking: &mut Lacking<S>) {
        lacking.blocks.clear();
        lacking.curvatures.clear();
        let mut lack = |index: usize, curvature: &[S]| {
            lacking.blocks.push(index as u32);
            lacking.curvatures.extend_from_slice(curvature);
        };
        for_each_block!(rows, |index, block, N|
            single |chunk, lane| {
                let it = &self.eights[chunk];
                forces[block.first_row] = it.force.0[lane];
                if it.lack.0[lane] != S::ZERO {
                    lack(index, &[it.lack.0[lane]]);
                }
            }
            pyramid |friction, next| {
                let (mut force, mut curvature, mut lacks) = ([S::ZERO; N], [[S::ZERO; N]; N], false);
                for row in 1..N {
                    let ((chunk, lane), friction) = (next(), friction[row - 1]);
                    let Eight { force: Chunk(edges), lack: Chunk(more), .. } = &self.eights[chunk];
                    force[0] += edges[lane] + edges[lane + 1];
                    force[row] = (edges[lane] - edges[lane + 1]) * friction;
                    let (sum, across) = (more[lane] + more[lane + 1], (more[lane] - more[lane + 1]) * friction);
                    curvature[0][0] += sum;
                    (curvature[0][row], curvature[row][0], curvature[row][row]) = (across, across, sum * friction * friction);
                    lacks |= more[lane] != S::ZERO || more[lane + 1] != S::ZERO;
                }
                *block.of_mut(forces) = force;
                if lacks {
                    lack(index, curvature.as_flattened());
                }
            }
            cone |number| {
                if let Some(curvature) = self.cones[number].advance::<N>(block, length, block.of_mut(forces)) {
                    lack(index, curvature.as_flattened());
                }
            }
        );
    }
}

impl<S: Scalar> Cone<S> {
    /// Returns the change of its curvature, if any.
    #[inline(always)]
    fn advance<const N: usize>(&mut self, block: &Block<S>, length: S, force: &mut [S; N]) -> Option<[[S; N]; N]> {
        (0..N).for_each(|row| self.excess[row] += self.change[row] * length);
        let response = block.law.respond::<N>(block.stiffness, first(&self.excess));
        let (mut lack, mut lacks) = (response.curvature, false);
        (*force, self.cost) = (response.force, response.cost);
        for (lack, held) in lack.iter_mut().zip(&mut self.held) {
            for (lack, held) in lack.iter_mut().zip(held) {
                *lack -= std::mem::replace(held, *lack);
                lacks |= *lack != S::ZERO;
            }
        }
        lacks.then_some(lack)
    }
}
