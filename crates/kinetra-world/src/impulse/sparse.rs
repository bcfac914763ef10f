//! Rows that reach into articulations: whitened Jacobians over a list of indices into the group's velocities.
//!
//! A block's rows lie side by side in fours, which any processor's lanes hold. A sweep finds all their speeds at once,
//! follows its own impulses through the rows' couplings, and changes the velocities once at the end.

use std::ops::Range;

use kinetra_dynamics::internal::link_support;
use kinetra_math::{InstructionSet, Motion, Row, Scalar, Wrench};

use super::bodies::{Side, SolverBody};
use super::group::LentTree;
use super::patch::{RowSpace, SLIDE};
use super::rigid::Rigid;
use super::schedule::Edge;
use crate::constraint::COORDINATES;
use crate::state::State;
use crate::store::NONE;
use crate::{BodyKind, Number};

/// An entry of each of four rows.
type Four<S> = [S; 4];
/// A number for each row of the largest block.
type ByRow<S> = [Four<S>; COORDINATES.div_ceil(4)];

/// What one side of a block acts on.
#[derive(Clone, Copy, Debug)]
pub(super) enum End {
    Immovable,
    Rigid { row: usize },
    Link { tree: usize, link: usize },
}

/// Rows that share one list of indices: those of side 0, then those that only side 1 has.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub ends: [End; 2],
    indices: Range<usize>,
    row_count: usize,
    /// How many row numbers are left out before [`SLIDE`], for a patch of fewer than four points.
    skipped: usize,
    /// Where its entries begin: those of its first four rows at each index, then of the next four.
    values: usize,
    /// Where its couplings begin: those of each row with all.
    couplings: usize,
    /// Where each side's wrenches begin, if it is a link.
    wrenches: [usize; 2],
    /// How many indices side 0 has, and how many of the first of those side 1 has too.
    first_width: usize,
    shared: usize,
}

impl Block {
    /// The index in the group of a tree that it acts on.
    pub fn tree(&self) -> usize {
        match self.ends {
            [End::Link { tree, .. }, _] | [_, End::Link { tree, .. }] => tree,
            _ => unreachable!("a block has a link at one end"),
        }
    }

    /// The velocities that are not in the solver's array. It holds a link's whole velocity, but a body's change.
    pub fn drifts<S: Scalar>(&self, sides: &[Side<S>; 2]) -> [Motion<S>; 2] {
        [0, 1].map(|side| if matches!(self.ends[side], End::Link { .. }) { Motion::ZERO } else { sides[side].velocity })
    }

    pub fn has_rigid_end(&self) -> bool {
        self.ends.iter().any(|end| matches!(end, End::Rigid { .. }))
    }

    #[inline(always)]
    fn fours(&self) -> usize {
        self.row_count.div_ceil(4)
    }

    /// The places in its list of indices that belong to articulations.
    #[inline(always)]
    fn linked_places(&self) -> Range<usize> {
        match self.ends {
            [End::Rigid { .. }, _] => self.first_width..self.indices.len(),
            [_, End::Rigid { .. }] => 0..self.first_width,
            _ => 0..self.indices.len(),
        }
    }
}

#[derive(Default)]
pub(super) struct Blocks<S> {
    set: InstructionSet,
    indices: Vec<u32>,
    values: Vec<Four<S>>,
    couplings: Vec<Four<S>>,
    /// By component, for eight rows at a time.
    wrenches: Vec<[Row<S>; 6]>,
    walk: Vec<Row<S>>,
}

/// How much of a block a piece of work concerns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Whole,
    /// The points of a patch.
    Points,
    /// It pushes, and reads no speed.
    Pushes,
    /// The same, and a rigid side is left alone.
    PushesOnLinks,
}

/// A block's rows, while they are worked on.
pub(super) struct OpenBlock<'a, S> {
    couplings: &'a [Four<S>],
    fours: usize,
    skipped: usize,
    /// The speeds of this many fours are kept current.
    followed: usize,
    speeds: ByRow<S>,
    impulses: ByRow<S>,
    pushed: bool,
}

/// Two sums side by side halve the chain of additions.
#[inline(always)]
pub(super) fn dot<S: Scalar>(a: &[S], b: &[S]) -> S {
    let ((a_pairs, a_rest), (b_pairs, b_rest)) = (a.as_chunks::<2>(), b.as_chunks::<2>());
    let sums =
        a_pairs.iter().zip(b_pairs).fold([S::ZERO; 2], |sums, (a, b)| [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1]]);
    a_rest.iter().zip(b_rest).fold(sums[0] + sums[1], |sum, (&a, &b)| sum + a * b)
}

#[inline(always)]
fn add_scaled<S: Scalar>(sum: &mut Four<S>, four: &Four<S>, scale: S) {
    *sum = [sum[0] + four[0] * scale, sum[1] + four[1] * scale, sum[2] + four[2] * scale, sum[3] + four[3] * scale];
}

/// Not inlined, so that the compiler sees four sums that end in one store, and puts them in lanes.
#[inline(never)]
fn find_speeds<S: Scalar>(values: &[Four<S>], indices: &[u32], velocities: &[S], speeds: &mut Four<S>) {
    let mut sum = [S::ZERO; 4];
    values.iter().zip(indices).for_each(|(four, &index)| add_scaled(&mut sum, four, velocities[index as usize]));
    *speeds = sum;
}

/// Of each of four rows with each of four others. Not inlined, as [`find_speeds`].
#[inline(never)]
fn find_couplings<S: Scalar>(first: &[Four<S>], second: &[Four<S>], couplings: &mut [Four<S>; 4]) {
    let mut sums = [[S::ZERO; 4]; 4];
    for (first, second) in first.iter().zip(second) {
        sums.iter_mut().zip(first).for_each(|(sum, &entry)| add_scaled(sum, second, entry));
    }
    *couplings = sums;
}

impl<S: Scalar> OpenBlock<'_, S> {
    #[inline(always)]
    fn place(&self, row: usize) -> usize {
        if row < SLIDE { row } else { row - self.skipped }
    }
}

impl<S: Scalar> RowSpace<S> for OpenBlock<'_, S> {
    #[inline(always)]
    fn speed(&self, row: usize) -> S {
        self.speeds.as_flattened()[self.place(row)]
    }

    #[inline(always)]
    fn push(&mut self, row: usize, impulse: S) {
        let place = self.place(row);
        self.impulses.as_flattened_mut()[place] += impulse;
        self.pushed |= impulse != S::ZERO;
        for (speeds, couplings) in self.speeds[..self.followed].iter_mut().zip(&self.couplings[place * self.fours..]) {
            add_scaled(speeds, couplings, impulse);
        }
    }

    #[inline(always)]
    fn coupling(&self, first: usize, second: usize) -> S {
        self.couplings.as_flattened()[4 * self.fours * self.place(first) + self.place(second)]
    }
}

impl<S: Number> Blocks<S> {
    pub fn clear(&mut self, set: InstructionSet) {
        self.set = set;
        self.indices.clear();
        self.values.clear();
        self.couplings.clear();
        self.wrenches.clear();
    }

    /// Makes room for an edge's rows, and gives its sides. `offsets` has each tree's first index.
    pub fn add(
        &mut self,
        edge: &Edge,
        (row_count, skipped): (usize, usize),
        state: &State<S>,
        (trees, offsets): (&[LentTree<S>], &[usize]),
        rigid: &Rigid<S>,
    ) -> (Block, [Side<S>; 2]) {
        let [(first_end, first), (second_end, second)] = [0, 1].map(|side| {
            if edge.bodies[side] == NONE {
                return (End::Immovable, Side::WORLD);
            }
            let (body, row) = (&state.bodies[edge.bodies[side]], edge.rows[side] as usize);
            match body.kind {
                BodyKind::Link => {
                    let end = End::Link { tree: row, link: body.link as usize };
                    (end, SolverBody::link(body, trees[row].tree.inverse_mass).side(body))
                }
                _ => (if row == 0 { End::Immovable } else { End::Rigid { row } }, rigid.bodies[row].side(body)),
            }
        });
        let (ends, start) = ([first_end, second_end], self.indices.len());
        let mut widths = [0; 2];
        for (end, width) in ends.into_iter().zip(&mut widths) {
            let before = self.indices.len();
            match end {
                End::Immovable => {}
                End::Rigid { row } => self.indices.extend((0..6).map(|column| 8 * row as u32 + column)),
                End::Link { tree, link } => {
                    let support = link_support(&trees[tree].tree.model, link);
                    self.indices.extend(support.iter().map(|dof| offsets[tree] as u32 + dof));
                }
            }
            *width = self.indices.len() - before;
        }
        let (first_indices, second_indices) = self.indices[start..].split_at(widths[0]);
        let shared = first_indices.iter().zip(second_indices).take_while(|(a, b)| a == b).count();
        self.indices.drain(start + widths[0]..start + widths[0] + shared);

        let mut block = Block {
            ends,
            indices: start..self.indices.len(),
            row_count,
            skipped,
            values: self.values.len(),
            couplings: self.couplings.len(),
            wrenches: [0; 2],
            first_width: widths[0],
            shared,
        };
        self.values.resize(block.values + block.fours() * block.indices.len(), [S::ZERO; 4]);
        self.couplings.resize(block.couplings + 4 * block.fours() * block.fours(), [S::ZERO; 4]);
        for side in (0..2).filter(|&side| matches!(ends[side], End::Link { .. })) {
            block.wrenches[side] = self.wrenches.len();
            self.wrenches.resize(self.wrenches.len() + row_count.div_ceil(8), [[S::ZERO; 8]; 6]);
        }
        self.walk.resize(self.walk.len().max(block.indices.len()), [S::ZERO; 8]);
        (block, [first, second])
    }

    /// Takes `wrench(row, side)`, the wrench of a unit impulse about that side's centre of mass.
    #[inline(always)]
    pub fn aim(&mut self, block: &Block, sides: &[Side<S>; 2], wrench: impl Fn(usize, usize) -> Wrench<S>) {
        let width = block.indices.len();
        for side in (0..2).filter(|&side| !matches!(block.ends[side], End::Immovable)) {
            for place in 0..block.row_count {
                let wrench = wrench(if place + block.skipped < SLIDE { place } else { place + block.skipped }, side);
                if let End::Rigid { .. } = block.ends[side] {
                    let values = &mut self.values[block.values + place / 4 * width + side * block.first_width..];
                    let row = sides[side].whitening.row(wrench);
                    values.iter_mut().zip(row).for_each(|(four, entry)| four[place % 4] = entry);
                } else {
                    let (Wrench { torque: t, force: f }, eights) =
                        (wrench, &mut self.wrenches[block.wrenches[side] + place / 8]);
                    eights.iter_mut().zip([t.x, t.y, t.z, f.x, f.y, f.z]).for_each(|(eight, it)| eight[place % 8] = it);
                }
            }
        }
    }

    /// Follows the articulations' new factors, with the wrenches of the last [`Self::aim`].
    pub fn linearise(&mut self, block: &Block, trees: &[LentTree<S>]) {
        let (width, fours) = (block.indices.len(), block.fours());
        let values = &mut self.values[block.values..][..fours * width];
        for (side, end) in block.ends.into_iter().enumerate() {
            let End::Link { tree, link } = end else { continue };
            // The entries that add to side 0's, and where the others go.
            let (shared, own) =
                if side == 0 { (0, 0..block.first_width) } else { (block.shared, block.first_width..width) };
            let (tree, walk) = (&*trees[tree].tree, &mut self.walk[..shared + own.len()]);
            for four in 0..fours {
                if four % 2 == 0 {
                    let count = (4 * (fours - four)).min(8);
                    let wrenches = (&self.wrenches[block.wrenches[side] + four / 2], count);
                    tree.workspace.link_rows_in_lanes((link, tree.masses[link].center), wrenches, walk, self.set);
                }
                let half = |eight: &Row<S>| eight.as_chunks::<4>().0[four % 2];
                let ((common, rest), values) = (walk.split_at(shared), &mut values[four * width..]);
                for (value, eight) in values.iter_mut().zip(common) {
                    value.iter_mut().zip(half(eight)).for_each(|(value, entry)| *value += entry);
                }
                values[own.clone()].iter_mut().zip(rest).for_each(|(value, eight)| *value = half(eight));
            }
        }

        let (couplings, mut tile) = (&mut self.couplings[block.couplings..], [[S::ZERO; 4]; 4]);
        for first in 0..fours {
            for second in 0..=first {
                find_couplings(&values[first * width..][..width], &values[second * width..][..width], &mut tile);
                for row in 0..4 {
                    couplings[(4 * first + row) * fours + second] = tile[row];
                    if second < first {
                        couplings[(4 * second + row) * fours + first] =
                            [tile[0][row], tile[1][row], tile[2][row], tile[3][row]];
                    }
                }
            }
        }
    }

    /// Calls `work` with a block's rows, and then applies its impulses to `velocities`.
    #[inline(always)]
    pub fn open<T>(
        &self,
        block: &Block,
        reach: Reach,
        velocities: &mut [S],
        work: impl FnOnce(&mut OpenBlock<S>) -> T,
    ) -> T {
        let (indices, fours) = (&self.indices[block.indices.clone()], block.fours());
        let values = |four: usize| &self.values[block.values + four * indices.len()..][..indices.len()];
        let (followed, pushed) = match reach {
            Reach::Whole => (fours, fours),
            Reach::Points => (1, 1),
            Reach::Pushes | Reach::PushesOnLinks => (0, fours),
        };
        let (couplings, zeros) = (&self.couplings[block.couplings..], [[S::ZERO; 4]; _]);
        let mut space = OpenBlock {
            couplings,
            fours,
            skipped: block.skipped,
            followed,
            speeds: zeros,
            impulses: zeros,
            pushed: false,
        };
        (0..followed).for_each(|four| find_speeds(values(four), indices, velocities, &mut space.speeds[four]));
        let result = work(&mut space);
        if space.pushed {
            let places = if reach == Reach::PushesOnLinks { block.linked_places() } else { 0..indices.len() };
            for (four, &[a, b, c, d]) in space.impulses[..pushed].iter().enumerate() {
                for (entries, &index) in values(four)[places.clone()].iter().zip(&indices[places.clone()]) {
                    velocities[index as usize] += (entries[0] * a + entries[2] * c) + (entries[1] * b + entries[3] * d);
                }
            }
        }
        result
    }
}
