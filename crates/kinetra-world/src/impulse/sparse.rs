//! Rows that reach into articulations: whitened Jacobians over a list of indices into the group's velocities.

use std::ops::Range;

use kinetra_dynamics::internal::link_support;
use kinetra_math::{Motion, Scalar, Wrench};

use super::bodies::{Side, SolverBody};
use super::group::LentTree;
use super::patch::RowSpace;
use super::rigid::Rigid;
use super::schedule::Edge;
use crate::state::State;
use crate::store::NONE;
use crate::{BodyKind, Number};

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
    /// Where its rows begin, one after another.
    values: usize,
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
}

#[derive(Default)]
pub(super) struct Blocks<S> {
    indices: Vec<u32>,
    values: Vec<S>,
    /// The velocities at one block's indices.
    local: Vec<S>,
    walk: Vec<[S; 3]>,
}

/// A block's rows, with the velocities that they act on.
pub(super) struct OpenBlock<'a, S> {
    values: &'a [S],
    local: &'a mut [S],
}

/// Two sums side by side halve the chain of additions.
#[inline(always)]
pub(super) fn dot<S: Scalar>(a: &[S], b: &[S]) -> S {
    let ((a_pairs, a_rest), (b_pairs, b_rest)) = (a.as_chunks::<2>(), b.as_chunks::<2>());
    let sums =
        a_pairs.iter().zip(b_pairs).fold([S::ZERO; 2], |sums, (a, b)| [sums[0] + a[0] * b[0], sums[1] + a[1] * b[1]]);
    a_rest.iter().zip(b_rest).fold(sums[0] + sums[1], |sum, (&a, &b)| sum + a * b)
}

impl<S: Scalar> OpenBlock<'_, S> {
    #[inline(always)]
    fn row(&self, row: usize) -> &[S] {
        &self.values[row * self.local.len()..][..self.local.len()]
    }
}

impl<S: Scalar> RowSpace<S> for OpenBlock<'_, S> {
    #[inline(always)]
    fn speed(&self, row: usize) -> S {
        dot(self.row(row), self.local)
    }

    #[inline(always)]
    fn push(&mut self, row: usize, impulse: S) {
        if impulse != S::ZERO {
            let values = &self.values[row * self.local.len()..];
            self.local.iter_mut().zip(values).for_each(|(velocity, &entry)| *velocity += entry * impulse);
        }
    }

    #[inline(always)]
    fn coupling(&self, first: usize, second: usize) -> S {
        dot(self.row(first), self.row(second))
    }
}

impl<S: Number> Blocks<S> {
    pub fn clear(&mut self) {
        self.indices.clear();
        self.values.clear();
    }

    /// Makes room for an edge's rows, and gives its sides. `offsets` has each tree's first index.
    pub fn add(
        &mut self,
        edge: &Edge,
        row_count: usize,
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

        let (indices, values) = (start..self.indices.len(), self.values.len());
        self.values.resize(values + row_count * indices.len(), S::ZERO);
        self.walk.resize(self.walk.len().max(indices.len()), [S::ZERO; 3]);
        (Block { ends, indices, values, first_width: widths[0], shared }, [first, second])
    }

    /// Computes `rows` from `wrench(row, side)`, the wrench of a unit impulse about that side's centre of mass.
    pub fn fill(
        &mut self,
        block: &Block,
        rows: &[usize],
        trees: &[LentTree<S>],
        sides: &[Side<S>; 2],
        wrench: impl Fn(usize, usize) -> Wrench<S>,
    ) {
        let (width, values) = (block.indices.len(), &mut self.values[block.values..]);
        for (side, end) in block.ends.into_iter().enumerate() {
            // The entries that add to side 0's, and where the others go.
            let (shared, own) = if side == 0 { (0, 0) } else { (block.shared, block.first_width) };
            match end {
                End::Immovable => {}
                End::Rigid { .. } => {
                    for &row in rows {
                        let columns = sides[side].whitening.wrench(wrench(row, side)).to_columns();
                        values[row * width + own..][..6].copy_from_slice(&columns[..6]);
                    }
                }
                End::Link { tree, link } => {
                    let tree = &*trees[tree].tree;
                    let center = tree.workspace.link_transform(link).rotation * tree.masses[link].center;
                    let length = link_support(&tree.model, link).len();
                    for three in rows.chunks(3) {
                        let wrenches =
                            [0, 1, 2].map(|k| three.get(k).map_or(Wrench::ZERO, |&row| wrench(row, side).at(-center)));
                        tree.workspace.link_rows(link, wrenches, &mut self.walk);
                        let (common, rest) = self.walk[..length].split_at(shared);
                        for (k, &row) in three.iter().enumerate() {
                            let row = &mut values[row * width..][..width];
                            row.iter_mut().zip(common).for_each(|(value, entry)| *value += entry[k]);
                            row[own..].iter_mut().zip(rest).for_each(|(value, entry)| *value = entry[k]);
                        }
                    }
                }
            }
        }
    }

    /// Calls `work` with a block's rows and its share of `velocities`, and stores that share again.
    #[inline(always)]
    pub fn open<T>(&mut self, block: &Block, velocities: &mut [S], work: impl FnOnce(&mut OpenBlock<S>) -> T) -> T {
        let indices = &self.indices[block.indices.clone()];
        self.local.clear();
        self.local.extend(indices.iter().map(|&index| velocities[index as usize]));
        let result = work(&mut OpenBlock { values: &self.values[block.values..], local: &mut self.local });
        indices.iter().zip(&self.local).for_each(|(&index, &velocity)| velocities[index as usize] = velocity);
        result
    }
}
